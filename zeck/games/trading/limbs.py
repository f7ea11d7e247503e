"""Folds in long whole numbers, for the answers that a float cannot hold. ``long_folds.py`` chooses their length.

A long number is a row of *limbs*, the digits of base 2^40, lowest first. Stages are as in ``folds.py``.
"""

from zeck.support.compilation import Array, inlined, kernel

from .folds import Stage

LIMB_BITS = 40
#: Of a node's children together, so that their sum, or a remainder with the next limb, fits in a word.
MOST_WEIGHT = 2**22
_MASK = 2**LIMB_BITS - 1


@inlined
def _carry_and_divide(rows: Array, node: int, place: int, divisor: int) -> None:
    """Bring the limbs of the sum ``rows[node, place]`` back into range, and divide it, rounding down."""
    top = rows.shape[2] - 1
    for limb in range(top):
        rows[node, place, limb + 1] += rows[node, place, limb] >> LIMB_BITS
        rows[node, place, limb] &= _MASK
    if divisor > 1:
        remainder = 0
        for limb in range(top, -1, -1):
            digits = (remainder << LIMB_BITS) + rows[node, place, limb]
            rows[node, place, limb] = digits // divisor
            remainder = digits - divisor * rows[node, place, limb]


@kernel
def residues(
    stage: Stage, rows: Array, at_the_end: Array, average: bool, shed: Array, weights: Array
) -> None:
    """Fill ``rows[node, turn · ring + r]``, which starts at 0, with the weight of the games of length r modulo ring.

    It is the children's ``average``, or else their sum. They count alike unless there are ``weights[turn, edge]``.
    The lowest ``shed[node]`` limbs are left out, and a parent sheds at least as many as its child. So rounding
    only ever loses weight.
    """
    first, edges, begin, end = stage
    turns, limbs = max(len(weights), 1), rows.shape[2]
    ring = rows.shape[1] // turns
    for node in range(begin, end):
        for turn in range(turns):
            here, after, total = turn * ring, (turns - 1 - turn) * ring, 0
            if first[node] == first[node + 1]:
                for limb in range(limbs):
                    rows[node, here, limb] = at_the_end[limb]
            for edge in range(first[node], first[node + 1]):
                child, weight = edges[edge], weights[turn, edge] if len(weights) else 1
                lost = shed[node] - shed[child]
                total += weight
                for residue in range(ring):
                    longer = here + (residue + 1 if residue + 1 < ring else 0)
                    for limb in range(limbs - lost):
                        rows[node, longer, limb] += weight * rows[child, after + residue, limb + lost]
            for residue in range(ring):
                _carry_and_divide(rows, node, here + residue, total if average else 1)


@inlined
def _waits_better(rows: Array, one: int, other: int) -> bool:
    limb = rows.shape[2] - 1
    while limb and rows[one, 1, limb] == rows[other, 1, limb]:
        limb -= 1
    return rows[one, 1, limb] > rows[other, 1, limb]


@kernel
def chances_against_random(stage: Stage, rows: Array, certain: Array) -> None:
    """Fill ``rows[node]``, which starts at 0, with the best chance of a win for the player to move, then the other.

    A chance of 1 is ``certain``. If every division leaves no remainder, the chances are exact.
    """
    first, edges, begin, end = stage
    limbs = rows.shape[2]
    for node in range(begin, end):
        count = first[node + 1] - first[node]
        if not count:
            for limb in range(limbs):
                rows[node, 1, limb] = certain[limb]
            continue
        best = edges[first[node]]
        for edge in range(first[node], first[node + 1]):
            child = edges[edge]
            best = child if _waits_better(rows, child, best) else best
            for limb in range(limbs):
                rows[node, 1, limb] += rows[child, 0, limb]
        for limb in range(limbs):
            rows[node, 0, limb] = rows[best, 1, limb]
        _carry_and_divide(rows, node, 1, count)

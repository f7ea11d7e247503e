"""Folds in long whole numbers, for the answers that a float cannot hold. ``long_folds.py`` chooses their length.

``limbs.py`` defines a long number and a sum, and ``folds.py`` a stage.
"""

import numpy as np

from zeck.support.compilation import Array, inlined, kernel

from .folds import Stage
from .limbs import add_multiple, carry, divide, divide_by_limb


@inlined
def _sum_children(
    stage: Stage, node: int, turn: int, rows: Array, shed: Array, weights: Array, sums: Array, total: Array
) -> bool:
    """Overwrite ``sums[r]`` with the children's weighted residues, one move longer, and ``total`` with their weight.

    Returns whether any has weight. None has, if the players never come to this node on this turn.
    """
    first, edges, _, _ = stage
    _, turns, ring, _ = rows.shape
    sums[:], total[:], has_weight = 0, 0, False
    for edge in range(first[node], first[node + 1]):
        child = edges[edge]
        after, lost = rows[child, turns - 1 - turn], shed[node] - shed[child]
        for place in range(weights.shape[2]):
            factor = int(weights[turn, edge, place]) if len(weights) else 1
            if not factor:
                continue
            total[place] += factor
            has_weight = True
            for residue in range(ring):
                longer = residue + 1 if residue + 1 < ring else 0
                add_multiple(sums[longer, place:], after[residue, lost:], factor)
    return has_weight


@inlined
def _divide_each(sums: Array, total: Array, rows: Array, node: int, turn: int) -> None:
    carry(total)
    for residue in range(len(sums)):
        carry(sums[residue])
        divide(sums[residue], total, rows[node, turn, residue])


@kernel
def residues(
    stage: Stage, rows: Array, at_the_end: Array, average: bool, shed: Array, weights: Array
) -> None:
    """Fill ``rows[node, turn, r]``, which starts at 0, with the weight of the games of length r modulo ``ring``.

    It is the children's ``average``, or else their sum. They count alike unless there are ``weights[turn, edge]``.
    The lowest ``shed[node]`` limbs are left out, and a parent sheds at least as many as its child. So rounding
    only ever loses weight.
    """
    first, _, begin, end = stage
    _, turns, ring, limbs = rows.shape
    total = np.empty(weights.shape[2] + 1, np.int64)
    sums = np.empty((ring, limbs + len(total)), np.int64)
    for node in range(begin, end):
        for turn in range(turns):
            if first[node] == first[node + 1]:
                for limb in range(limbs):
                    rows[node, turn, 0, limb] = at_the_end[limb]
            elif _sum_children(stage, node, turn, rows, shed, weights, sums, total):
                if not average:
                    total[0] = 1  # so that the division leaves the sum
                _divide_each(sums, total, rows, node, turn)


@inlined
def _is_greater(one: Array, other: Array) -> bool:
    limb = len(one) - 1
    while limb and one[limb] == other[limb]:
        limb -= 1
    return one[limb] > other[limb]


@kernel
def chances_against_random(stage: Stage, rows: Array, certain: Array) -> None:
    """Fill ``rows[node]``, which starts at 0, with the best chance of a win for the player to move, then the other.

    A chance of 1 is ``certain``. If every division leaves no remainder, the chances are exact.
    """
    first, edges, begin, end = stage
    limbs = len(certain)
    total = np.empty(limbs + 1, np.int64)
    for node in range(begin, end):
        count = first[node + 1] - first[node]
        if not count:
            for limb in range(limbs):
                rows[node, 1, limb] = certain[limb]
            continue
        best = edges[first[node]]
        total[:] = 0
        for edge in range(first[node], first[node + 1]):
            child = edges[edge]
            best = child if _is_greater(rows[child, 1], rows[best, 1]) else best
            for limb in range(limbs):
                total[limb] += rows[child, 0, limb]
        for limb in range(limbs):
            rows[node, 0, limb] = rows[best, 1, limb]
        carry(total)
        divide_by_limb(total, count, rows[node, 1])

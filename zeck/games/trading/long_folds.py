"""Residues to 13 digits however small their excess, and exact chances against a random player, on a graph.

``long_kernels.py`` has the kernels. ``lengths`` runs from that of the shortest game to that of the longest.
"""

import math
import sys
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from zeck.games.laws import proved_excess
from zeck.support.compilation import Array
from zeck.support.memory import require_memory

from . import long_kernels
from .folds import WIDE_BITS
from .limbs import LIMB_BITS, as_limbs, from_limbs, limbs_for
from .search import Graph

#: In place of weights, where a node's children count alike.
ALIKE = np.empty((0, 0, 1), np.int32)
_FIRST_LIMBS = 4


def players_excess(graph: Graph, lengths: range, z: int, weights: Array) -> dict[int, Fraction]:
    """P(length ≡ r) − 1/z. The precision doubles until it is proved enough.

    The players choose by the long numbers ``weights[turn, edge]``, or at random if there are none.
    """
    no_shed, size = np.zeros(len(graph.first) - 1, np.int32), _FIRST_LIMBS
    while True:
        whole = 2 ** (LIMB_BITS * size - 1)
        chances = _residues(graph, lengths, z, as_limbs(whole, size), True, no_shed, weights)
        error = 1 - Fraction(sum(chances.values()), whole)
        # A true gap is a multiple of the grain, which is slow to find. It is needed only to prove that a gap is 0.
        may_tie = 0 < error < sys.float_info.min
        grain = Fraction(1, z * _common_total(graph, weights) ** lengths[-1]) if may_tie else Fraction(0)
        if excess := proved_excess(chances, z, error, grain):
            return excess
        size *= 2


def uniform_excess(
    graph: Graph, lengths: range, z: int, games: int, rough_counts: Array
) -> dict[int, Fraction]:
    """The same for the uniform measure, given the number of games, and roughly that from each node."""
    bits = np.frexp(rough_counts[:, 0])[1] + WIDE_BITS * rough_counts[:, 1]
    needed, size = (bits + 1).astype(np.int32) // LIMB_BITS + 1, _FIRST_LIMBS
    while True:
        shed = (needed - size).clip(min=0)
        counts = _residues(graph, lengths, z, as_limbs(1, size), False, shed, ALIKE)
        error = 1 - Fraction(sum(counts.values()) << LIMB_BITS * int(shed[-1]), games)
        if excess := proved_excess(counts, z, error, Fraction(1, z * games)):
            return excess
        size *= 2


def chances_against_random(graph: Graph, longest: int) -> tuple[Fraction, Fraction]:
    """The best chance of a win for the player to move, and for the other."""
    # This is a multiple of every denominator, since the random player has at most every other move.
    certain = _common_total(graph) ** ((longest + 1) // 2)
    at_the_end = as_limbs(certain, limbs_for(certain.bit_length()))
    moving, waiting = map(from_limbs, _fold(graph, long_kernels.chances_against_random, (2,), at_the_end))
    return Fraction(moving, certain), Fraction(waiting, certain)


def _residues(
    graph: Graph, lengths: range, z: int, at_the_end: Array, average: bool, shed: Array, weights: Array
) -> dict[int, int]:
    """The weight of each residue that can occur."""
    ring = min(z, len(lengths))  # enough to tell the lengths apart
    shape = len(weights) or 1, ring
    first_turn = _fold(graph, long_kernels.residues, shape, at_the_end, average, shed, weights)[0]
    return {length % z: from_limbs(first_turn[length % ring]) for length in lengths[:ring]}


def _common_total(graph: Graph, weights: Array = ALIKE) -> int:
    """The least common multiple of the total weights, or else the numbers, of the moves from each node."""
    moves = np.diff(graph.first)
    if len(weights):
        sums = np.add.reduceat(weights, graph.first[:-1][moves > 0], axis=1, dtype=np.int64)
        totals = [from_limbs(total) for total in np.unique(np.concatenate(sums), axis=0)]
    else:
        totals = np.flatnonzero(np.bincount(moves)).tolist()
    return math.lcm(*filter(None, totals))


def _fold(
    graph: Graph, kernel: Callable[..., None], shape: tuple[int, ...], at_the_end: Array, *arguments: Any
) -> Array:
    """Give each node an array of long numbers, and return the start's."""
    nodes, words = len(graph.first) - 1, math.prod(shape) * len(at_the_end)
    require_memory(4 * nodes * words, f"long numbers for each of {nodes:,} positions", "use a smaller start")
    rows = np.zeros((nodes, *shape, len(at_the_end)), np.int32)
    return graph.fold(kernel, rows, at_the_end, *arguments, words=words)[-1]

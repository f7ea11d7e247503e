"""Residues to 13 digits however small their excess, and exact chances against a random player, on a graph.

``limbs.py`` has the kernels. ``longest`` is the length of the longest game.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from zeck.games.laws import proved_excess
from zeck.support.compilation import Array
from zeck.support.memory import require_memory

from . import limbs
from .folds import WIDE_BITS
from .limbs import LIMB_BITS
from .search import Graph

#: In place of weights, where a node's children count alike.
ALIKE = np.empty((0, 0), np.int32)
_FIRST_LIMBS = 4


def players_excess(graph: Graph, longest: int, z: int, weights: Array) -> dict[int, Fraction]:
    """P(length ≡ r) − 1/z. The precision doubles until it is proved enough.

    The players choose by the whole numbers ``weights[turn, edge]``, or at random if there are none.
    """
    grain = Fraction(1, z * _common_total(graph, weights) ** longest)
    ring, turns = min(z, longest + 1), len(weights) or 1
    no_shed, size = np.zeros(len(graph.first) - 1, np.int32), _FIRST_LIMBS
    while True:
        whole = 2 ** (LIMB_BITS * size - 1)
        by_turn = _fold(graph, limbs.residues, turns * ring, _as_limbs(whole, size), True, no_shed, weights)
        chances = by_turn[:ring]
        if excess := proved_excess(dict(enumerate(chances)), z, 1 - Fraction(sum(chances), whole), grain):
            return excess
        size *= 2


def uniform_excess(
    graph: Graph, longest: int, z: int, games: int, rough_counts: Array
) -> dict[int, Fraction]:
    """The same for the uniform measure, given the number of games, and roughly that from each node."""
    bits = np.frexp(rough_counts[:, 0])[1] + WIDE_BITS * rough_counts[:, 1]
    needed, size = (bits + 1).astype(np.int32) // LIMB_BITS + 1, _FIRST_LIMBS
    while True:
        shed = (needed - size).clip(min=0)
        weights = _fold(graph, limbs.residues, min(z, longest + 1), _as_limbs(1, size), False, shed, ALIKE)
        error = 1 - Fraction(sum(weights) << LIMB_BITS * int(shed[-1]), games)
        if excess := proved_excess(dict(enumerate(weights)), z, error, Fraction(1, z * games)):
            return excess
        size *= 2


def chances_against_random(graph: Graph, longest: int) -> tuple[Fraction, Fraction]:
    """The best chance of a win for the player to move, and for the other."""
    # This is a multiple of every denominator, since the random player has at most every other move.
    certain = _common_total(graph) ** ((longest + 1) // 2)
    size = certain.bit_length() // LIMB_BITS + 1
    moving, waiting = _fold(graph, limbs.chances_against_random, 2, _as_limbs(certain, size))
    return Fraction(moving, certain), Fraction(waiting, certain)


def _common_total(graph: Graph, weights: Array = ALIKE) -> int:
    """The least common multiple of the total weights, or else the numbers, of the moves from each node."""
    totals = np.diff(graph.first)
    if len(weights):
        totals = np.add.reduceat(weights, graph.first[:-1][totals > 0], axis=1, dtype=np.int64)
    different = np.flatnonzero(np.bincount(totals.ravel()))
    return math.lcm(*different[different > 0].tolist())


def _as_limbs(number: int, size: int) -> Array:
    return np.array([(number >> LIMB_BITS * place) % 2**LIMB_BITS for place in range(size)], np.int64)


def _fold(
    graph: Graph, kernel: Callable[..., None], numbers: int, at_the_end: Array, *arguments: Any
) -> list[int]:
    """Give each node so many long numbers, and return the start's."""
    nodes, words = len(graph.first) - 1, numbers * len(at_the_end)
    if np.diff(graph.first).max() > limbs.MOST_WEIGHT:
        raise ValueError(f"a position has over {limbs.MOST_WEIGHT:,} moves; use a smaller start")
    require_memory(8 * nodes * words, f"long numbers for each of {nodes:,} positions", "use a smaller start")
    rows = np.zeros((nodes, numbers, len(at_the_end)), np.int64)
    graph.fold(kernel, rows, at_the_end, *arguments, words=words)
    return [sum(limb << LIMB_BITS * place for place, limb in enumerate(row)) for row in rows[-1].tolist()]

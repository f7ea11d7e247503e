"""Exact counts, laws and moments from any position, by a backward pass."""

import math
from fractions import Fraction

import numpy as np

from zeck.probability.law import Law
from zeck.probability.moments import Moments

from .fibonacci import fibs_up_to
from .kernels.backward_pass import BackwardPass
from .kernels.fill import LIMB_BITS, fill_counts, fill_powers, fill_weights
from .rules import Position

# Any value gives the same moments. One near the true splits per combine keeps cancellation small.
_DRIFT = {"random": 0.25, "uniform": 1.25}


def count_games(start: Position, with_splits: bool = True) -> int:
    """The number of complete games, or of those with no split."""
    backward = BackwardPass(start, "counting games")
    # At most b^m games, by induction on m: each of the b − 1 bins offers one move that lowers the bound m
    # by one, and the combines Ck, which lower it by k, together weigh less than one more.
    left = backward.moves_left() if with_splits else backward.combines_left()
    limbs = (left * math.log2(len(fibs_up_to(start.n)))).astype(int) // LIMB_BITS + 1
    row = backward.start_row(fill_counts, np.int64, limbs, with_splits)
    return sum(limb << (LIMB_BITS * place) for place, limb in enumerate(row))


def length_law(start: Position, measure: str) -> Law:
    """The law of the length, in floats."""
    return _law(BackwardPass(start, "the length law", measure), measure)


def extreme_lengths(start: Position) -> tuple[int, int]:
    """The lengths of a shortest and a longest game."""
    return _law(BackwardPass(start, "finding the extreme lengths"), "uniform").support()


def _law(backward: BackwardPass, measure: str) -> Law:
    # Tilting by powers of two rounds nothing, and keeps both tails and the counts within a float's range.
    per_combine, per_split = (1, 4) if measure == "random" else (1 / 4, 1 / 4)
    weights = np.array([per_split if move.is_split else per_combine for move in backward.moves], float)
    widths = backward.moves_left() - backward.combines_left() + 1
    row = backward.start_row(fill_weights, float, widths, weights, _scales(backward, measure), 1)
    fewest, most = np.flatnonzero(row)[[0, -1]].tolist()
    untilted = [Fraction(row[s]) / Fraction(per_split) ** s for s in range(fewest, most + 1)]
    return Law.from_weights(backward.combines + fewest, untilted, measure)


def length_moments(start: Position, measure: str) -> Moments:
    """The moments of the length, from five power sums at each position."""
    backward, drift = BackwardPass(start, "the moments", measure), _DRIFT[measure]
    weights = np.ones(len(backward.moves)) if measure == "random" else backward.level_weights()
    sums = backward.start_row(fill_powers, float, 5, weights, _scales(backward, measure), drift)
    return Moments.from_power_sums(backward.combines * (1 + drift), sums)


def _scales(backward: BackwardPass, measure: str) -> np.ndarray:
    """What a position's sum is multiplied by, for each number of legal moves."""
    choices = np.arange(len(backward.moves) + 1).clip(min=1)
    return 1 / choices if measure == "random" else np.ones(len(choices))

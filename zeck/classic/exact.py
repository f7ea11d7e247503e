"""Exact counts, laws and moments, from a sweep over every position."""

import math
from fractions import Fraction

import numpy as np

from zeck.games.solver import solve
from zeck.probability.law import Law, Moments
from zeck.support.checks import bounded, brief, measure_name, whole_number

from .fibonacci import fibs_up_to
from .kernels.backward_pass import USE_THE_SAMPLER, BackwardPass
from .kernels.fill import LIMB_BITS, fill_counts, fill_powers, fill_weights
from .kernels.layout import count_sums
from .lengths import longest_length, shortest_length
from .rules import zeckendorf_game

_LARGEST_FRACTION_N = 120
# Any value gives the same moments. One near the true splits per combine keeps cancellation small.
_DRIFT = {"random": 0.25, "uniform": 1.25}


def count_positions(n: int) -> int:
    """The number of positions: the partitions of ``n`` into Fibonacci numbers (OEIS A003107).

    >>> count_positions(100)
    97075
    """
    n = bounded(n, "N", 1, 10**6)
    return count_sums(n, fibs_up_to(n))[n]


def count_games(n: int) -> int:
    """The number of complete games on ``n``.

    >>> count_games(18)
    650056938
    """
    return _count(whole_number(n), with_splits=True)


def count_shortest_games(n: int) -> int:
    """The number of games with no split.

    >>> count_shortest_games(18)
    57338
    """
    return _count(whole_number(n), with_splits=False)


def _count(n: int, with_splits: bool) -> int:
    backward = BackwardPass(n, "counting games")
    # At most b^m games, by induction on m: each of the b − 1 bins offers one move that lowers the bound m
    # by one, and the combines Ck, which lower it by k, together weigh less than one more.
    left = backward.moves_left() if with_splits else backward.combines_left()
    limbs = (left * math.log2(len(fibs_up_to(n)))).astype(int) // LIMB_BITS + 1
    row = backward.start_row(fill_counts, np.int64, limbs, with_splits)
    return sum(limb << (LIMB_BITS * place) for place, limb in enumerate(row))


def length_law(n: int, measure: str = "random", exact: bool = False) -> Law:
    """The law of the length of a game on ``n``, under ``"random"`` play or ``"uniform"`` over games.

    Every probability, however small, is right to about 13 digits. With ``exact=True`` they are Fractions,
    from the plain solver, for N up to 120.

    >>> law = length_law(18)
    >>> law.support(), round(law.mean(), 6)
    ((16, 29), 18.955782)
    >>> length_law(5, exact=True).pmf(4)
    Fraction(3, 4)
    """
    n, measure = whole_number(n), measure_name(measure)
    backward = BackwardPass(n, "the length law")
    if exact:
        if n > _LARGEST_FRACTION_N:
            raise ValueError(
                f"N = {n} has {brief(count_positions(n))} positions, and laws in Fractions stop at "
                f"N = {_LARGEST_FRACTION_N}; leave out exact=True for floats; {USE_THE_SAMPLER}"
            )
        return solve(zeckendorf_game(n)).length_law(measure, exact=True)

    # Tilting by powers of two rounds nothing, and keeps both tails and the counts within a float's range.
    per_combine, per_split = (1, 4) if measure == "random" else (1 / 4, 1 / 4)
    weights = np.array([per_split if move.is_split else per_combine for move in backward.moves], float)
    widths = backward.moves_left() - backward.combines_left() + 1
    row = backward.start_row(fill_weights, float, widths, weights, _scales(backward, measure), 1)
    shortest = shortest_length(n)
    untilted = [Fraction(row[s]) / Fraction(per_split) ** s for s in range(longest_length(n) - shortest + 1)]
    return Law.from_weights(shortest, untilted, measure)


def length_moments(n: int, measure: str = "random") -> Moments:
    """Mean, variance, skewness and excess kurtosis of the length, in far less memory than the law needs.

    >>> round(length_moments(100, "uniform").var, 6)
    22.238046
    """
    n, measure = whole_number(n), measure_name(measure)
    backward, drift = BackwardPass(n, "the moments"), _DRIFT[measure]
    weights = np.ones(len(backward.moves)) if measure == "random" else backward.level_weights()
    total, *sums = backward.start_row(fill_powers, float, 5, weights, _scales(backward, measure), drift)
    a, b, c, d = (Fraction(power_sum) / Fraction(total) for power_sum in sums)
    mean = shortest_length(n) * (1 + drift) + a
    central = b - a**2, c - 3 * a * b + 2 * a**3, d - 4 * a * c + 6 * a**2 * b - 3 * a**4
    return Moments.from_central(mean, *map(float, central))


def _scales(backward: BackwardPass, measure: str) -> np.ndarray:
    """What a position's sum is multiplied by, for each number of legal moves."""
    choices = np.arange(len(backward.moves) + 1).clip(min=1)
    return 1 / choices if measure == "random" else np.ones(len(choices))

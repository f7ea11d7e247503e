"""The uniform measure in the limit, by a heuristic: typical move frequencies maximise entropy."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.special import entr

from zeck.classic.rules import Move, combine, split

PHI = (1 + math.sqrt(5)) / 2
_BINS, _ROUNDS = 90, 600
_SUMS = PHI ** -(np.arange(1, _BINS + 1) + 1.0)  # a_k / N


def best_frequencies(tilt: float = 0) -> dict[Move, float]:
    """The moves per unit of N that maximise entropy + tilt·splits, given c_k + s_k − s_(k+1) = a_k / N.

    At the optimum c_k = s_k c_(k−1) / (L e^tilt), where L is the total. Newton's method fails on this,
    since the c_k fall faster than geometrically, so it is iterated with damping.
    """
    combines, splits = _SUMS.copy(), np.zeros(_BINS)
    for _ in range(_ROUNDS):
        both = _SUMS + np.append(splits[1:], 0)
        scale = (1 + splits.sum()) * math.exp(tilt)
        combine_share = np.append(1, combines[:-1] / (combines[:-1] + scale))
        combines = (combines + both * combine_share) / 2
        splits = (splits + both * (1 - combine_share)) / 2
    return _by_move(combines, splits)


def shortest_frequencies() -> dict[Move, float]:
    """The moves per unit of N in a game with no splits."""
    return _by_move(_SUMS, np.zeros(_BINS))


def growth(frequencies: dict[Move, float]) -> float:
    """The number of orders in which moves of these frequencies can be played, as a factor per unit of N."""
    return math.exp(entr(list(frequencies.values())).sum() - entr(sum(frequencies.values())))


def _by_move(combines: NDArray[np.float64], splits: NDArray[np.float64]) -> dict[Move, float]:
    bins = range(1, _BINS + 1)
    return {combine(k): float(combines[k - 1]) for k in bins} | {
        split(k): float(splits[k - 1]) for k in bins[1:]
    }

"""Whether a sample fits a discrete law."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc

from zeck.support.interrupts import uninterrupted

_LEAST_EXPECTED = 10


class FitTest(NamedTuple):
    """The result of :meth:`Law.fit_test`."""

    #: How far the sample is from the law, by the measure that ``method`` names.
    statistic: float
    #: The chance of a sample at least this far off, if the law is right.
    pvalue: float
    #: ``"chi-squared"``; ``"Kolmogorov"`` for too small a sample, or one above 1 / ``law.error``;
    #: or ``"impossible length"``.
    method: str


def fit_test(seen: NDArray[Any], probabilities: NDArray[np.float64], possible: bool, error: float) -> FitTest:
    """Test how often each length was seen against its probability. Neighbours are pooled until each cell expects ten.

    The probabilities may be ``error`` from the true law, in total variation. A sample large enough to
    show that would fail the chi-squared test, so it gets Kolmogorov's, which can allow for it.
    """
    if not possible:
        return FitTest(math.inf, 0.0, "impossible length")
    size = int(seen.sum())
    expected = probabilities * size
    if len(starts := _cell_starts(expected)) > 1 and size * error <= 1:
        seen, expected = np.add.reduceat(seen, starts), np.add.reduceat(expected, starts)
        statistic = float(((seen - expected) ** 2 / expected).sum())
        return FitTest(statistic, float(chdtrc(len(starts) - 1, statistic)), "chi-squared")
    with uninterrupted():
        from scipy.stats import kstwo  # slow to load, and seldom needed

    # With both cdfs compared at the lengths themselves, the continuous law's p-value errs on the safe side.
    gap = float(abs((seen - expected).cumsum()).max() / size)
    return FitTest(gap, float(kstwo.sf(gap - error, size)), "Kolmogorov")


def _cell_starts(expected: NDArray[np.float64]) -> list[int]:
    """Where each cell begins. What is left at the end joins the last one."""
    starts, total = [0], 0.0
    for place, count in enumerate(expected.tolist(), start=1):
        if (total := total + count) >= _LEAST_EXPECTED:
            starts.append(place)
            total = 0.0
    return starts[:-1]

"""The moments of a length."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction


@dataclass(frozen=True)
class Moments:
    """Mean, variance, skewness and excess kurtosis (0 for a normal law) of a length.

    A length that cannot vary has no skewness or kurtosis, and they are then NaN, as in SciPy.

    ``error`` is 0 unless a tolerance was given. These are then, up to rounding, the moments of the length
    given that play stays within a set of games whose probability is at least 1 − ``error``. So it bounds
    a probability, and not the error of a moment: with w the longest length minus the shortest, the mean
    is right to ``error`` · w and the variance to ``error`` · w², and both are usually far closer.
    It is not a field, so ``astuple``, ``asdict``, ``==`` and ``repr`` see the four moments alone.
    """

    mean: float
    var: float
    skew: float
    kurtosis: float
    error = 0.0

    @classmethod
    def from_central(cls, mean: float, second: float, third: float, fourth: float) -> "Moments":
        """Standardise the central moments."""
        if second == 0:
            return cls(float(mean), 0.0, math.nan, math.nan)
        skew, kurtosis = third / second / math.sqrt(second), fourth / second / second - 3
        return cls(float(mean), float(second), float(skew), float(kurtosis))

    @classmethod
    def from_power_sums(cls, centre: float, sums: Sequence[float]) -> "Moments":
        """Standardise the sums of weight · (length − centre)^j, for j from 0 to 4."""
        a, b, c, d = (Fraction(power_sum) / Fraction(sums[0]) for power_sum in sums[1:])
        central = b - a**2, c - 3 * a * b + 2 * a**3, d - 4 * a * c + 6 * a**2 * b - 3 * a**4
        return cls.from_central(centre + a, *map(float, central))

    def with_error(self, error: float) -> "Moments":
        """The same moments, as those of a computation that left out this probability."""
        moments = replace(self)
        if error:
            object.__setattr__(moments, "error", error)
        return moments

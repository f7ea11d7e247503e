"""The moments of a length."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Moments:
    """Mean, variance, skewness and excess kurtosis (0 for a normal law) of a length.

    A length that cannot vary has no skewness or kurtosis, and they are then NaN, as in SciPy.
    """

    mean: float
    var: float
    skew: float
    kurtosis: float

    @classmethod
    def from_central(cls, mean: float, second: float, third: float, fourth: float) -> "Moments":
        """Standardise the central moments."""
        if second == 0:
            return cls(float(mean), 0.0, math.nan, math.nan)
        skew, kurtosis = third / second / math.sqrt(second), fourth / second / second - 3
        return cls(float(mean), float(second), float(skew), float(kurtosis))

"""The law of a game's length, and its moments."""

import math
import numbers
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from zeck.support.checks import whole_number

if TYPE_CHECKING:
    import pandas as pd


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
        return cls(float(mean), float(second), float(third / second**1.5), float(fourth / second**2 - 3))


class Law:
    """A probability law on the lengths ``shortest``, ``shortest + 1``, ...

    An exact law answers in Fractions, and any other in floats. ``pmf``, ``logpmf`` and ``cdf`` take
    a length or an array of lengths.

    >>> law = zeck.Law.from_weights(2, [1, 3], exact=True)
    >>> law.support(), law.pmf(3), law.mean()
    ((2, 3), Fraction(3, 4), Fraction(11, 4))
    """

    def __init__(
        self,
        shortest: int,
        probabilities: ArrayLike | Sequence[Fraction],
        measure: str | None = None,
        logs: ArrayLike | None = None,
    ) -> None:
        #: The probability of each of ``lengths``.
        self.probabilities: NDArray[Any] = np.array(probabilities)
        if (
            self.probabilities.ndim != 1
            or not abs(self.probabilities.sum() - 1) < 1e-9
            or self.probabilities.min() < 0
        ):
            raise ValueError("probabilities must be non-negative and sum to 1; Law.from_weights scales them")
        self.probabilities.flags.writeable = False
        #: Every length from the shortest to the longest.
        self.lengths: NDArray[np.int64] = shortest + np.arange(len(self.probabilities))
        #: ``"random"`` or ``"uniform"``, where the law comes from one of them.
        self.measure = measure
        #: Whether the probabilities are Fractions.
        self.exact = self.probabilities.dtype == object
        self._zero = Fraction(0) if self.exact else 0.0
        with np.errstate(divide="ignore"):
            self._logs = np.log(self.probabilities.astype(float)) if logs is None else np.asarray(logs)

    @classmethod
    def from_weights(
        cls, shortest: int, weights: Sequence[int | Fraction], measure: str | None = None, exact: bool = False
    ) -> "Law":
        """The law proportional to whole or fractional weights, which may be far too large for floats."""
        total = sum(weights)
        shares = [Fraction(weight) / total for weight in weights]
        logs = [math.log(p.numerator) - math.log(p.denominator) if p else -math.inf for p in shares]
        return cls(shortest, shares if exact else [float(p) for p in shares], measure, logs)

    @classmethod
    def from_sample(cls, lengths: ArrayLike, measure: str | None = None) -> "Law":
        """The share of a sample that has each length."""
        sample = np.asarray(lengths)
        if sample.size == 0:
            raise ValueError("an empty sample has no law")
        shortest, longest = int(sample.min()), int(sample.max())
        counts, _ = np.histogram(sample, longest - shortest + 1, (shortest - 0.5, longest + 0.5))
        return cls(shortest, counts / sample.size, measure)

    def support(self) -> tuple[int, int]:
        """The shortest and the longest length."""
        return int(self.lengths[0]), int(self.lengths[-1])

    def pmf(self, k: ArrayLike) -> Any:
        """P(length = k)."""
        return _elementwise(lambda x: self._entry(self.probabilities, x, self._zero), k)

    def logpmf(self, k: ArrayLike) -> Any:
        """The natural logarithm of ``pmf(k)``, which for a game's law stays finite where that underflows."""
        return _elementwise(lambda x: self._entry(self._logs, x, -math.inf), k)

    def cdf(self, k: ArrayLike) -> Any:
        """P(length ≤ k)."""
        longest = self.support()[1]
        return _elementwise(lambda x: self._entry(self._cumulative, min(x, longest) // 1, self._zero), k)

    def mean(self) -> Any:
        """The expected length."""
        return self.support()[0] + self._mean_excess

    def var(self) -> Any:
        """The variance."""
        return self._central(2)

    def std(self) -> float:
        """The standard deviation."""
        return math.sqrt(self.var())

    def skew(self) -> float:
        """The skewness; NaN if only one length occurs."""
        return self.moments().skew

    def kurtosis(self) -> float:
        """The excess kurtosis; NaN if only one length occurs."""
        return self.moments().kurtosis

    def moments(self) -> Moments:
        """Mean, variance, skewness and excess kurtosis together, as floats."""
        return Moments.from_central(self.mean(), self._central(2), self._central(3), self._central(4))

    def mod(self, z: int) -> tuple[Any, ...]:
        """P(length ≡ 0), ..., P(length ≡ z − 1) modulo ``z``."""
        z = whole_number(z, "Z")
        shares = [self._zero] * z
        for length, probability in zip(self.lengths.tolist(), self.probabilities.tolist(), strict=True):
            shares[length % z] += probability
        return tuple(shares)

    def to_series(self) -> "pd.Series":
        """The probabilities as a pandas Series indexed by length."""
        import pandas as pd

        return pd.Series(self.probabilities.copy(), pd.Index(self.lengths, name="length"), name="probability")

    @cached_property
    def _cumulative(self) -> NDArray[Any]:
        running = np.cumsum(self.probabilities)
        return running / running[-1]

    @cached_property
    def _mean_excess(self) -> Any:
        return sum(extra * p for extra, p in enumerate(self.probabilities.tolist()))

    def _central(self, power: int) -> Any:
        return sum(
            (extra - self._mean_excess) ** power * p for extra, p in enumerate(self.probabilities.tolist())
        )

    def _entry(self, values: NDArray[Any], k: Any, outside: Any) -> Any:
        shortest, longest = self.support()
        return values.item(int(k) - shortest) if shortest <= k <= longest and k % 1 == 0 else outside

    def __repr__(self) -> str:
        shortest, longest = self.support()
        return (
            f"<Law on {shortest}..{longest}: mean {float(self.mean()):.4f}, variance {float(self.var()):.4f}>"
        )

    def _repr_png_(self) -> tuple[bytes, dict[str, Any]]:
        from zeck.figures.laws import law_plot
        from zeck.figures.style import png_output

        return png_output(law_plot(self))


def _elementwise(function: Callable[[Any], Any], k: ArrayLike) -> Any:
    points = np.asarray(k, dtype=object)
    if not all(isinstance(x, numbers.Real) and x == x for x in points.flat):
        raise TypeError(f"a length must be a number or an array of numbers, not {k!r}")
    values = [function(x) for x in points.flat]
    return np.array(values).reshape(points.shape) if points.ndim else values[0]

"""A law that is known only to within a proved error."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import numbers
from .law import Law, plain


class CertifiedLaw(Law):
    """The law of the length, given that play stays within a set of games of probability at least 1 − ``error``.

    So every probability that it gives, of any event, is within ``error`` of the true one.

    **What it cannot know is NaN**: a ``pmf``, ``logpmf``, ``cdf``, ``sf`` or share of ``mod`` that might be
    positive but is no larger than ``error``, and a ``ppf`` that far out in either tail. ``to_series`` and
    ``to_scipy`` follow suit. ``mod`` gives a share as exactly 1/z unless it certainly is not.

    ``lengths`` and ``probabilities`` hold just the lengths that were kept, from ``first`` on. They are finite
    and sum to 1, and the moments and ``rvs`` come from them. No game is outside ``bounds``, and ``sharp``
    says that games reach both.

    >>> law = zeck.length_law(100, tolerance=1e-6)
    >>> law.support(), law.sf([120, 170, 223]).round(4).tolist()
    ((97, 223), [0.266, nan, 0.0])
    """

    def __init__(
        self,
        first: int,
        probabilities: ArrayLike,
        measure: str | None = None,
        *,
        error: float,
        bounds: tuple[int, int],
        sharp: bool,
    ) -> None:
        super().__init__(first, np.asarray(probabilities, float), measure)
        if not (0 < error < 1 and bounds[0] <= first and self.lengths[-1] <= bounds[1]):
            raise ValueError("the error must be between 0 and 1, and the lengths must lie within the bounds")
        self.error, self.bounds, self.sharp = error, bounds, sharp

    def support(self) -> tuple[int, int]:
        """The shortest and the longest length of all games, kept or not. It is an error if they are unknown."""
        if not self.sharp:
            raise ValueError(
                "a law with a tolerance leaves out the shortest and the longest games from this position; "
                f"their lengths lie within law.bounds, {self.bounds}, and shortest_length and "
                "longest_length find them"
            )
        return self.bounds

    def pmf(self, k: ArrayLike) -> Any:
        """P(length = k), or NaN if that is lost in the error."""
        (low, high), points = self.bounds, self._points(k)
        return self._known(super().pmf(k), (low <= points) & (points <= high) & (points == np.floor(points)))

    def logpmf(self, k: ArrayLike) -> Any:
        """The natural logarithm of ``pmf(k)``."""
        with np.errstate(divide="ignore"):
            return plain(np.log(self.pmf(k)))

    def cdf(self, k: ArrayLike) -> Any:
        """P(length ≤ k), or NaN if that is lost in the error."""
        return self._known(super().cdf(k), self._points(k) >= self.bounds[0])

    def sf(self, k: ArrayLike) -> Any:
        """P(length > k), or NaN if that is lost in the error."""
        return self._known(super().sf(k), self._points(k) < self.bounds[1])

    def ppf(self, q: ArrayLike) -> Any:
        """The least length k with ``cdf(k) ≥ q``, or NaN if q is within the error of 0 or 1."""
        lengths, chances = super().ppf(q), numbers(q, "q").astype(float)
        ends = ((chances == 0) | (chances == 1)) & self.sharp
        lengths = np.where(ends, np.where(chances == 0, self.bounds[0] - 1, self.bounds[1]), lengths)
        unknown = (np.minimum(chances, 1 - chances) <= self.error) & ~ends
        return plain(np.where(unknown, math.nan, lengths) if unknown.any() else lengths)

    @property
    def _bounds(self) -> tuple[int, int]:
        return self.bounds

    def _level_ties(self, shares: list[float]) -> list[float]:
        # A true share is at least the part that was kept, and at most that and the error. Any value between
        # is within the error of it, so a share that may be the fair one is given as the fair one.
        (low, high), fair, kept = self.bounds, 1 / len(shares), (1 - self.error) * np.array(shares)
        levelled = np.where((kept <= fair) & (fair <= kept + self.error), fair, super()._level_ties(shares))
        possible = (np.arange(len(shares)) - low) % len(shares) <= high - low
        return np.where(possible, self._known(levelled, True), 0.0).tolist()

    def _points(self, k: ArrayLike) -> Any:
        """``k`` in floats, however large it is."""
        points = numbers(k, "a length")
        near = np.clip(
            np.array(points, object if points.dtype == object else float), *np.add(self.bounds, (-1, 1))
        )
        return np.asarray(near, float)

    def _known(self, chances: Any, possible: Any) -> Any:
        return plain(np.where(possible & (chances <= self.error), math.nan, chances))

    def __repr__(self) -> str:
        low, high = self.bounds
        return (
            f"<Law {'on' if self.sharp else 'within'} {low}..{high}: mean {self.mean():.4f}, "
            f"variance {self.var():.4f}, error {self.error:.2g}>"
        )

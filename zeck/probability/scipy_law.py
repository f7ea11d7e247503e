"""A law as a SciPy distribution. SciPy's own ``rv_discrete(values=...)`` takes 1 − cdf for the upper tail."""

from dataclasses import astuple
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import special, stats

if TYPE_CHECKING:
    from .law import Law

_ROUNDING = 1e-13


class Length(stats.rv_discrete):
    """The distribution on ``low``..``high`` that asks ``law`` for every answer."""

    def __new__(cls, *_arguments: Any, **_options: Any) -> "Length":
        return super().__new__(cls)

    def __init__(self, law: "Law", low: int, high: int) -> None:
        self.law = law
        super().__init__(low, high, name="length")

    def _updated_ctor_param(self) -> dict[str, Any]:
        """SciPy asks this of a subclass with a constructor of its own, to freeze it."""
        return {"law": self.law, "low": self.a, "high": self.b}

    def _pmf(self, k: Any) -> Any:
        return np.asarray(self.law.pmf(k), float)

    def _logpmf(self, k: Any) -> Any:
        return self.law.logpmf(k)

    def _cdf(self, k: Any) -> Any:
        return np.asarray(self.law.cdf(k), float)

    def _sf(self, k: Any) -> Any:
        return np.asarray(self.law.sf(k), float)

    def _logcdf(self, k: Any) -> Any:
        if self.law.error:
            return np.log(self._cdf(k))
        return np.logaddexp.accumulate(self._logpmf(self.law.lengths))[(k - self.a).astype(int)]

    def _logsf(self, k: Any) -> Any:
        if self.law.error:
            return np.log(self._sf(k))
        return np.logaddexp.accumulate(self._logpmf(self.law.lengths[::-1]))[::-1][
            (k - self.a).astype(int) + 1
        ]

    def _ppf(self, q: Any) -> Any:
        return self.law.ppf(q)

    def _isf(self, q: Any) -> Any:
        # A tail that is unknown is smaller than every q that has an answer.
        tails, nearer = np.nan_to_num(self._sf(self.law.lengths)), np.minimum(q, 1 - q)
        lengths = self.law.lengths[(-tails).searchsorted(-q - _ROUNDING * nearer)]
        return np.where(nearer > self.law.error, lengths, np.nan)

    def _rvs(self, size: Any = None, random_state: Any = None) -> Any:
        return self.law.rvs(size, random_state)

    def _stats(self) -> tuple[float, ...]:
        return astuple(self.law.moments())

    def _munp(self, n: int) -> Any:
        return self.expect(lambda k: k.astype(float) ** n)

    def _entropy(self) -> Any:
        return special.entr(self.law.probabilities.astype(float)).sum()

    def expect(self, func: Any = None, args: Any = (), loc: float = 0, *limits: Any, **options: Any) -> Any:
        """A sum over every length. SciPy's own stops where the terms look small, or after a thousand."""
        kept = stats.rv_discrete(values=(self.law.lengths, self.law.probabilities.astype(float)))
        return kept.expect(func, args, loc, *limits, **options)

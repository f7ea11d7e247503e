"""A law as a SciPy distribution. SciPy's own ``rv_discrete(values=...)`` takes 1 − cdf for the upper tail."""

from dataclasses import astuple
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import stats

if TYPE_CHECKING:
    from .law import Law


def frozen(law: "Law", low: int, high: int) -> Any:
    """The frozen distribution on ``low``..``high`` that asks ``law`` for every answer."""

    class Length(stats.rv_discrete):
        def _pmf(self, k: Any) -> Any:
            return np.asarray(law.pmf(k), float)

        def _logpmf(self, k: Any) -> Any:
            return law.logpmf(k)

        def _cdf(self, k: Any) -> Any:
            return np.asarray(law.cdf(k), float)

        def _sf(self, k: Any) -> Any:
            return np.asarray(law.sf(k), float)

        def _ppf(self, q: Any) -> Any:
            return law.ppf(q)

        def _isf(self, q: Any) -> Any:
            # A tail that is unknown is smaller than every q that has an answer.
            tails = np.nan_to_num(self._sf(law.lengths))
            known = np.minimum(q, 1 - q) > law.error
            return np.where(known, law.lengths[(-tails).searchsorted(-q)], np.nan)

        def _rvs(self, size: Any = None, random_state: Any = None) -> Any:
            draws = random_state.uniform(size=size)
            return law.lengths[law.probabilities.astype(float).cumsum()[:-1].searchsorted(draws)]

        def _stats(self) -> tuple[float, ...]:
            return astuple(law.moments())

    return Length(low, high, name="length")()

"""The means and covariances of the number of times that each move is played."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from zeck.support.interrupts import uninterrupted

from .moments import ROUNDING_PER_MOVE

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class MoveMoments:
    """How often each move is played, from :func:`move_moments`. The errors are 0 unless a tolerance was given."""

    #: A Series, indexed by the moves' names. Its sum is the mean length.
    mean: "pd.Series"
    #: A DataFrame, with those names on both axes. Its sum is the variance of the length.
    cov: "pd.DataFrame"
    #: The probability of the games left out.
    error: float = 0.0
    #: Bounds for every entry. They allow for a game left out being as long as a game can be, and all of one move.
    mean_error: float = 0.0
    cov_error: float = 0.0

    @classmethod
    def of(
        cls, names: Sequence[Any], mean: ArrayLike, cov: ArrayLike, error: float = 0, longest: int = 0
    ) -> "MoveMoments":
        """Label the arrays, which leave out this probability of games no longer than ``longest``.

        :meta private:
        """
        with uninterrupted():
            import pandas as pd

        index = pd.Index(names, name="move", tupleize_cols=False)
        doubt = error and error + longest * ROUNDING_PER_MOVE
        # Mixing in the games left out moves a covariance by at most doubt · longest². A pass also keeps their
        # spread at the time of leaving, which is at most a quarter of that for each unit of probability kept.
        errors = doubt * longest, doubt * longest**2 * (1 + 1 / (4 - 4 * error))
        covariances = pd.DataFrame(cov, index, index, float, copy=False)
        return cls(pd.Series(mean, index, float), covariances, error, *errors)

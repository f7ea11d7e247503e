"""The stored laws and moments of random play at large N: how they are made, and how a law is read back."""

from decimal import ROUND_CEILING, Context
from functools import cache

import pandas as pd

from zeck.classic.certified import certify, length_law, length_moments
from zeck.classic.rules import Position
from zeck.probability.law import Law
from zeck.support.checks import brief, in_runs, whole_number

from .rebuild import Recipe, Rows
from .store import table

#: The N whose certified laws are stored.
CERTIFIED_SIZES = (
    *range(350, 500, 50),
    *range(500, 1000, 100),
    *range(1000, 2000, 200),
    *range(2000, 5000, 500),
    *range(5000, 10_001, 1000),
)
_MOMENT_SIZES = (
    600,
    800,
    *(step * scale for scale in (100, 1000) for step in (10, 15, 20, 30, 50, 70)),
    10**5,
)
_TOLERANCE = 1e-9
_DECIMALS = 12  # with fewer, rounding hundreds of probabilities would add more than the tolerance


def _rounded_up(error: float) -> float:
    return float(Context(prec=2, rounding=ROUND_CEILING).create_decimal(error))


def _laws(n: int) -> Rows:
    law = length_law(Position.start(n), _TOLERANCE)
    rounded = law.probabilities.round(_DECIMALS)
    # The stored error also covers the distance that rounding moves the law.
    error = _rounded_up(law.error + abs(rounded / rounded.sum() - law.probabilities).sum() / 2)
    first, last = rounded.nonzero()[0][[0, -1]]
    for place in range(first, last + 1):
        yield n, int(law.lengths[place]), float(rounded[place]), error


def _moments(n: int) -> Rows:
    moments = length_moments(Position.start(n), _TOLERANCE)
    size, shape = (moments.mean, moments.var), (moments.skew, moments.kurtosis)
    yield n, *(round(x, 6) for x in size), *(round(x, 9) for x in shape), _rounded_up(moments.error)


RECIPES = (
    Recipe("certified_laws", "n length probability error", CERTIFIED_SIZES, _laws),
    Recipe("certified_moments", "n mean var skew kurtosis error", _MOMENT_SIZES, _moments),
)


@cache
def _stored_laws() -> dict[int, pd.DataFrame]:
    return dict(iter(table("certified_laws").groupby("n")))


def stored_certified_law(n: int) -> Law:
    """The law that ``length_law(n, tolerance=1e-9)`` computes, read at once from the stored table.

    ``CERTIFIED_SIZES`` lists the N that it holds.

    >>> round(stored_certified_law(10_000).mean(), 3)
    12148.874
    """
    if (n := whole_number(n)) not in _stored_laws():
        raise ValueError(
            f"certified laws are stored for N = {in_runs(CERTIFIED_SIZES)}, so N = {brief(n)} must be "
            f"computed, with length_law(n, tolerance={_TOLERANCE})"
        )
    rows = _stored_laws()[n]
    first, error = int(rows["length"].iloc[0]), float(rows["error"].iloc[0])
    return certify(Position.start(n), first, rows["probability"].to_numpy(), error)

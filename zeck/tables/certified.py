"""How the tables of random play past the exact laws are made."""

from zeck.classic.certified import length_law, length_moments
from zeck.classic.rules import Position

from .laws import CERTIFIED_SIZES
from .rebuild import Recipe, Rows, rounded_up

_MOMENT_SIZES = (
    600,
    800,
    *(step * scale for scale in (100, 1000) for step in (10, 15, 20, 30, 50, 70)),
    10**5,
)
_TOLERANCE = 1e-9
_DECIMALS = 12  # with fewer, rounding hundreds of probabilities would add more than the tolerance


def _laws(n: int) -> Rows:
    law = length_law(Position.start(n), _TOLERANCE)
    rounded = law.probabilities.round(_DECIMALS)
    # The stored error also covers the distance that rounding moves the law.
    error = rounded_up(law.error + abs(rounded / rounded.sum() - law.probabilities).sum() / 2)
    first, last = rounded.nonzero()[0][[0, -1]]
    for place in range(first, last + 1):
        yield n, int(law.lengths[place]), float(rounded[place]), error


def _moments(n: int) -> Rows:
    moments = length_moments(Position.start(n), _TOLERANCE)
    size, shape = (moments.mean, moments.var), (moments.skew, moments.kurtosis)
    yield n, *(round(x, 6) for x in size), *(round(x, 9) for x in shape), rounded_up(moments.error)


RECIPES = (
    Recipe("certified_laws", "n length probability error", CERTIFIED_SIZES, _laws),
    Recipe("certified_moments", "n mean var skew kurtosis error", _MOMENT_SIZES, _moments),
)

"""How the tables that come from a forward pass are made, and the limits that it leads to."""

import zeck
from zeck.classic.engine import levelled_zeckendorf_game
from zeck.games.measures import BASIC_MEASURES
from zeck.probability.digits import rounded_up
from zeck.probability.moments import ERRORS, Moments
from zeck.tables.laws import CERTIFIED_SIZES
from zeck.tables.rebuild import Recipe, Rows

_STEPS = (10, 15, 20, 30, 50, 70)
_MOMENT_SIZES = (600, 800, *(step * scale for scale in (100, 1000) for step in _STEPS), 10**5)
_SPLIT_WEIGHTS = (0.5, 0.7, 1, 1.5, 2, 3, 5, 10, 20, 50, 100, 1000)
_TOLERANCE = 1e-9
_DECIMALS = 12  # with fewer, rounding hundreds of probabilities would add more than the tolerance
_PLACES = {"mean": 6, "var": 6, "skew": 9, "kurtosis": 9}


def _laws(n: int) -> Rows:
    law = zeck.length_law(n, tolerance=_TOLERANCE)
    rounded = law.probabilities.round(_DECIMALS)
    # The stored error also covers the distance that rounding moves the law.
    error = rounded_up(law.error + abs(rounded / rounded.sum() - law.probabilities).sum() / 2)
    first, last = rounded.nonzero()[0][[0, -1]]
    for place in range(first, last + 1):
        yield n, int(law.lengths[place]), float(rounded[place]), error


def _moments(n: int) -> Rows:
    moments = zeck.length_moments(n, tolerance=_TOLERANCE)
    rounded = [round(getattr(moments, name), places) for name, places in _PLACES.items()]
    error = rounded_up(moments.error)
    yield n, *rounded, error, *_moment_errors(n, rounded, error)


def _moment_errors(n: int, rounded: list[float], error: float) -> list[float]:
    """The bounds that follow from the rest of a row. They cover its rounding too."""
    moments = Moments(*rounded).with_error(error, levelled_zeckendorf_game(n).bounds)
    return [
        rounded_up(getattr(moments, f"{name}_error") + 10**-places / 2) for name, places in _PLACES.items()
    ]


def _add_moment_errors(n: int, piece: str) -> Rows | None:
    """Version 2 stored no bounds."""
    _, *cells = piece.strip().split(",")
    if len(cells) > len(_PLACES) + 1:
        return None
    *rounded, error = map(float, cells)
    return iter([(n, *rounded, error, *_moment_errors(n, rounded, error))])


def _limits(measure: str) -> Rows:
    limit = zeck.limit_constants(measure)
    errors = (rounded_up(error + 5e-13) for error in (limit.mean_error, limit.var_error))
    yield measure, round(limit.mean, 12), round(limit.var, 12), *errors


def _split_weights(weight: float) -> Rows:
    limit = zeck.limit_constants({"split": weight}, up_to=2584)
    errors = (rounded_up(error + 1e-8) for error in (limit.mean_error, limit.var_error))
    yield weight, round(limit.mean, 8), round(limit.var, 8), *errors


RECIPES = (
    Recipe("certified_laws", "n length probability error", CERTIFIED_SIZES, _laws),
    Recipe(
        "certified_moments",
        " ".join(["n", *_PLACES, *ERRORS]),
        _MOMENT_SIZES,
        _moments,
        added=4,
        migrate=_add_moment_errors,
    ),
    Recipe("limits", "measure mean var mean_error var_error", BASIC_MEASURES, _limits),
    Recipe("split_weights", "weight mean var mean_error var_error", _SPLIT_WEIGHTS, _split_weights),
)

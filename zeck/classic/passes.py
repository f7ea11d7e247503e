"""What one backward pass finds from a start: Grundy values, counts, laws and moments."""

import math
from collections import Counter
from fractions import Fraction

import numpy as np

from zeck.games.laws import law_from_powers
from zeck.games.measures import BASIC_MEASURES, Measure, read_measure
from zeck.games.trading.limbs import from_limbs
from zeck.games.trading.table import Table
from zeck.probability.law import Law
from zeck.probability.moments import Moments

from .fibonacci import fibs_up_to
from .kernels import fill
from .kernels.backward_pass import BackwardPass
from .rules import Position

POWER_SUMS = 5
# Any value gives the same moments. One near the true splits per combine keeps cancellation small.
_DRIFT = {"random": 0.25, "uniform": 1.25}


def grundy_counts(n: int) -> list[int]:
    """How many positions of the game on ``n`` have Grundy value 0, 1, 2, ...

    >>> zeck.grundy_counts(5)
    [3, 2, 1]
    """
    counts: Counter[int] = Counter()
    for layer in BackwardPass(Position.start(n), "solving the game").layers(fill.grundy_values, np.uint8, 1):
        counts.update(dict(enumerate(np.bincount(layer.rows[:, 0]).tolist())))
    return [counts[value] for value in range(len(counts))]


def solving(start: Position) -> BackwardPass:
    """The pass that finds who wins."""
    theorem = (
        "there is no need, since Player 2 wins for every N > 2 by a theorem of Baird-Smith, Epstein, Flint "
        "and Miller (Chapter 7), so the Grundy value is 0 and no first move wins"
    )
    return BackwardPass(start, "solving the game", instead=theorem if start.is_start else "")


def grundy_around(start: Position) -> dict[Position, int]:
    """The Grundy values of the start and of its children."""
    backward, wanted = solving(start), [start, *start.options().values()]
    return {
        position: backward.row(layer, position)[0]
        for layer in backward.layers(fill.grundy_values, np.uint8, 1)
        for position in wanted
        if sum(position.heights) == layer.pieces
    }


def count_games(start: Position, with_splits: bool) -> int:
    """The number of games, or of those with no split."""
    backward = BackwardPass(start, "counting games")
    row = backward.start_row(fill.counts, np.int64, count_widths(backward, with_splits), with_splits)
    return from_limbs(row, fill.LIMB_BITS)


def count_widths(backward: BackwardPass, with_splits: bool) -> np.ndarray:
    """For each number of pieces, the limbs that a count of games can need."""
    # At most b^m games, by induction on m: each of the b − 1 bins offers one move that lowers the bound m
    # by one, and the combines Ck, which lower it by k, together weigh less than one more.
    left = backward.moves_left() if with_splits else backward.combines_left()
    return (left * math.log2(len(fibs_up_to(backward.n)))).astype(int) // fill.LIMB_BITS + 1


def law_widths(backward: BackwardPass, measure: str) -> np.ndarray:
    """For each number of pieces, the floats in a law's row. Each player has two more, which bound the rest."""
    lengths = backward.moves_left() - backward.combines_left() + 1
    return lengths if measure in BASIC_MEASURES else (lengths + 2) * len(read_measure(measure).players)


def law(backward: BackwardPass, measure: str) -> Law:
    """The law under random play or the uniform measure.

    Every game from the start has the same number of combines, so entry s of a row weighs the games with s splits.
    """
    # To tilt is to multiply by a factor for each move. The splits' is divided out below, and the combines' cancels.
    # Tilting by powers of two rounds nothing, and keeps both tails and the counts within a float's range.
    per_combine, per_split = (1, 4) if measure == "random" else (1 / 4, 1 / 4)
    weights = np.array([per_split if move.is_split else per_combine for move in backward.moves], float)
    widths = law_widths(backward, measure)
    shift = 1  # a split moves its child's row one entry along
    row = backward.start_row(fill.weighted_sums, float, widths, weights, _scales(backward, measure), shift)
    fewest_splits, most_splits = np.flatnonzero(row)[[0, -1]].tolist()
    untilted = [Fraction(row[s]) / Fraction(per_split) ** s for s in range(fewest_splits, most_splits + 1)]
    return Law.from_weights(backward.combines + fewest_splits, untilted, measure)


def moments(backward: BackwardPass, measure: str) -> Moments:
    """The same two measures' moments, from five power sums: their means are known well enough to centre those."""
    weights = np.ones(len(backward.moves)) if measure == "random" else backward.level_weights()
    sums = backward.start_row(
        fill.power_sums, float, POWER_SUMS, weights, _scales(backward, measure), _DRIFT[measure]
    )
    return Moments.from_power_sums(backward.combines * (1 + _DRIFT[measure]), sums)


def law_of_players(backward: BackwardPass, measure: Measure) -> tuple[Law, bool]:
    """The law, and whether even its least probabilities kept their digits: they do down to about 10^−530."""
    players = measure.preferences(Table(tuple(move.trade for move in backward.moves)))
    takes = np.array([move.takes for move in backward.moves], np.int64).reshape(-1, 2)
    widths = law_widths(backward, measure)
    fewest, end, *row = backward.start_row(fill.chances, float, widths, players, takes)
    if np.isnan(chances := np.array(row[int(fewest) : int(end)])).any():
        raise measure.stuck()
    mantissas, exponents = np.frexp(chances)
    found = law_from_powers(backward.combines + int(fewest), mantissas, exponents, measure)
    return found, chances[chances > 0].min() > fill.FAINTEST * 2**70


def _scales(backward: BackwardPass, measure: str) -> np.ndarray:
    """What a position's sum is multiplied by, for each number of legal moves."""
    choices = np.arange(len(backward.moves) + 1).clip(min=1)
    return 1 / choices if measure == "random" else np.ones(len(choices))

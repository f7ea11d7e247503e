"""The mean and variance of the number of splits, divided by N, as N grows. Numerical, and not proved."""

from dataclasses import dataclass, field

from zeck.classic.rules import Move
from zeck.support.checks import bounded, measure_name
from zeck.support.progress import Progress

from .chain import MOST_BINS, truncated_chain
from .entropy import best_frequencies, growth, shortest_frequencies

_TILT = 1e-3


@dataclass(frozen=True)
class LimitConstants:
    """Splits per unit of N in the limit. Add 1 to ``mean`` for moves; ``var`` serves for both."""

    mean: float
    var: float
    #: Estimates of the numerical error. They do not cover the heuristic behind the uniform constants.
    mean_error: float
    var_error: float
    #: How the values were found.
    method: str
    #: How often each move is played, per unit of N.
    frequencies: dict[Move, float] = field(repr=False)
    #: For the uniform measure, the predicted factor by which the number of games grows with each unit of N.
    games_growth: float | None = None
    #: The same for shortest games.
    shortest_games_growth: float | None = None


def limit_constants(measure: str = "random", bins: int = 13) -> LimitConstants:
    """The limits of mean / N and variance / N for the number of splits.

    For random play they come from a Markov chain cut off at ``bins`` bins, from 9 to 16, in a few seconds.
    Each error is the change from one bin fewer, plus the change from dropping more of the rare states.
    For the uniform measure they come from a heuristic that maximises entropy.

    >>> round(zeck.limit_constants("uniform").mean, 5)
    1.41533
    """
    bins = bounded(bins, "bins", 9, MOST_BINS)
    return _from_chain(bins) if measure_name(measure) == "random" else _from_entropy()


def _from_chain(bins: int) -> LimitConstants:
    chains = []
    with Progress("Markov chain", 3, "chains") as bar:
        for size, cutoff in ((bins, 1e-8), (bins - 1, 1e-10), (bins, 1e-10)):
            chains.append(truncated_chain(size, cutoff))
            bar.update()
    *rougher, best = chains
    return LimitConstants(
        best.mean,
        best.var,
        sum(abs(chain.mean - best.mean) for chain in rougher),
        sum(abs(chain.var - best.var) for chain in rougher),
        f"Markov chain on bins 2 to {bins}, with {best.states:,} states",
        best.frequencies,
    )


def _from_entropy() -> LimitConstants:
    def splits(frequencies: dict[Move, float]) -> float:
        return sum(rate for move, rate in frequencies.items() if move.is_split)

    def slope(tilt: float) -> float:
        return (splits(best_frequencies(tilt)) - splits(best_frequencies(-tilt))) / (2 * tilt)

    frequencies = best_frequencies()
    mean, fine, rough = splits(frequencies), slope(_TILT), slope(2 * _TILT)
    # The combines must add up to 1; what they miss by measures the iteration's error.
    missed = abs(sum(frequencies.values()) - mean - 1)
    return LimitConstants(
        mean,
        fine,
        max(missed, 1e-12),
        abs(rough - fine),
        "heuristic: maximum entropy",
        frequencies,
        growth(frequencies),
        growth(shortest_frequencies()),
    )

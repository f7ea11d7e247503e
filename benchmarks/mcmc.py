"""Time, peak memory and lag-1 autocorrelation of uniform games by the Markov chain. Takes five minutes."""

import resource
import time

import numpy as np

from zeck import Game
from zeck.classic import mcmc

JOBS = (10**4, 1000), (10**6, 1)  # in order of memory, since the peak is that of the whole process


def statistics(game: Game) -> list[float]:
    """The length, then the mean turn of the moves of each index, which is what the chain is slowest to forget."""
    indices = np.array([move.k for move in game])
    return [len(game), *np.bincount(indices, np.arange(len(game)))[1:] / np.bincount(indices)[1:]]


def main() -> None:
    mcmc.sample_games(10, 1, 0)  # compile
    for n, size in JOBS:
        began = time.perf_counter()
        games = mcmc.sample_games(n, size, n)
        seconds, peak = time.perf_counter() - began, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        line = f"{size:5,} at N = {n:<9,} {seconds:6.1f} s {peak / 2**20:5.2f} GiB"
        if size > 1:
            length, *turns = (
                np.corrcoef(x[:-1], x[1:])[0, 1] for x in np.transpose([*map(statistics, games)])
            )
            line += (
                f"   lag-1 autocorrelation: length {length:.2f}, turns of the moves at most {max(turns):.2f}"
            )
        print(line, flush=True)
        del games


if __name__ == "__main__":
    main()

"""Random games under both measures."""

import threading
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zeck.support.block_sampler import Filler, sample_in_blocks
from zeck.support.checks import bounded, measure_name, whole_number
from zeck.support.progress import Progress
from zeck.support.seeds import Seed, root_seed, stream

from .game import Game, require_room_for_games
from .kernels import random_play, uniform_play
from .kernels.backward_pass import BackwardPass, refuse_past_limit
from .lengths import length_bound
from .rules import Move

_MOVES_PER_CALL = 2**22
_UNIFORM_JOB = "uniform sampling"


def sample_lengths(
    n: int, size: int, measure: str = "random", rng: Seed = None, client: Any = None
) -> NDArray[np.int64]:
    """The lengths of ``size`` independent games on ``n``.

    Random play takes constant memory, for N up to 10^12. The uniform measure first weighs every position,
    so it reaches N of a few hundred. ``rng`` is a seed or a NumPy Generator, and the same seed gives the same
    sample on any number of threads, or on the workers of a Dask ``client``.

    >>> sample_lengths(3, 5, rng=1)
    array([2, 2, 2, 2, 2])
    """
    n, measure = whole_number(n), measure_name(measure)
    if measure == "uniform":
        refuse_past_limit(n, _UNIFORM_JOB)
        return sample_in_blocks(partial(_uniform_filler, n), 16 * n, size, rng, client)
    bounded(n, "N", 1, 10**12, "one game would take hours, and limit_constants gives the mean and variance")
    return sample_in_blocks(partial(_random_filler, n), n + 16, size, rng, client)


def sample_game(n: int, measure: str = "random", rng: Seed = None) -> Game:
    """One game on ``n``, with all its moves.

    >>> sample_game(3, rng=1)
    Game.parse(3, 'C1 C2')
    """
    return sample_games(n, 1, measure, rng)[0]


def sample_games(n: int, size: int, measure: str = "random", rng: Seed = None) -> list[Game]:
    """``size`` independent games. Under the uniform measure this weighs the positions only once."""
    n, size, measure = whole_number(n), whole_number(size, "size", 0), measure_name(measure)
    source = stream(root_seed(rng), 0)
    require_room_for_games(n, size)
    if measure == "uniform":
        backward = BackwardPass(n, _UNIFORM_JOB)
        weights, record = uniform_play.weigh(backward), np.empty(length_bound(n), np.uint8)

        def moves() -> Iterator[Move]:
            return (
                backward.moves[move] for move in record[: uniform_play.walk(weights, source, record)].tolist()
            )
    else:
        record = np.empty(min(_MOVES_PER_CALL, 3 * n), np.uint8)

        def moves() -> Iterator[Move]:
            codes = (record[:played].tolist() for played in _play_in_stages(n, source, record))
            return map(random_play.move_of, chain.from_iterable(codes))

    with Progress("Sampling", size, "games") as bar:
        games = []
        for _ in range(size):
            games.append(Game(n, moves()))
            bar.update()
    return games


def _play_in_stages(n: int, rng: np.random.Generator, record: NDArray[np.uint8]) -> Iterator[int]:
    """Play one random game in calls short enough for Ctrl-C, and yield the moves that each call made."""
    game = random_play.new_game(n)
    while played := random_play.play(game, rng, random_play.menu(), _MOVES_PER_CALL, record):
        yield played


def _random_filler(n: int) -> Filler:
    menu = random_play.menu()

    def fill(lengths: NDArray[Any], rng: Any, stop: threading.Event, report: Callable[[float], Any]) -> None:
        if n <= _MOVES_PER_CALL // 2:
            random_play.play_games(n, rng, menu, lengths)
            report(len(lengths))
            return
        lengths[:] = 0
        for game in range(len(lengths)):
            for played in _play_in_stages(n, rng, np.empty(0, np.uint8)):
                lengths[game] += played
                report(played / (1.216 * n))  # about this share of the game
                if stop.is_set():
                    return

    return fill


def _uniform_filler(n: int) -> Filler:
    weights = uniform_play.weigh(BackwardPass(n, _UNIFORM_JOB))

    def fill(lengths: NDArray[Any], rng: Any, _stop: threading.Event, report: Callable[[float], Any]) -> None:
        uniform_play.walk_games(weights, rng, np.empty(length_bound(n), np.uint8), lengths)
        report(len(lengths))

    return fill

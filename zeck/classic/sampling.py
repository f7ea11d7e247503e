"""Random games from any position, under both measures."""

from collections.abc import Iterator
from functools import partial
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from zeck.support.block_sampler import Filler, Lengths, Sampler, in_one_call
from zeck.support.checks import bounded
from zeck.support.seeds import Seed, root_seed, stream

from .game import require_room_for_games
from .kernels import random_play, uniform_play
from .kernels.backward_pass import BackwardPass
from .lengths import length_bound
from .rules import Move, Position

LARGEST_N = 10**12
_MOVES_PER_CALL = 2**22
_MOVES_PER_N = 1.216  # in a typical random game; it paces the progress bar
_SETTING_UP, _UNIFORM_COST = (
    16,
    16,
)  # in random moves: the start of a game, and each unit of N in a uniform one
_UNIFORM_JOB = "uniform sampling"


def sampler(start: Position, measure: str) -> Sampler:
    """How to draw the lengths of games from this position."""
    if measure == "uniform":
        return Sampler(
            partial(_uniform_filler, BackwardPass(start, _UNIFORM_JOB, measure)), _UNIFORM_COST * start.n
        )
    bounded(
        start.n,
        "N",
        1,
        LARGEST_N,
        "one game would take hours, and limit_constants gives the mean and variance",
    )
    return Sampler(partial(_random_filler, start), start.n + _SETTING_UP)


def move_lists(start: Position, size: int, measure: str, rng: Seed) -> Iterator[Iterator[Move]]:
    """The moves of ``size`` games. Each game must be read to its end before the next."""
    source, longest = stream(root_seed(rng), 0), length_bound(start.n) + 1
    backward = BackwardPass(start, _UNIFORM_JOB, measure) if measure == "uniform" else None
    require_room_for_games(sum(start.heights), size)
    if backward:
        weights, record = uniform_play.weigh(backward), np.empty(longest, np.uint8)
        for _ in range(size):
            yield (
                backward.moves[move] for move in record[: uniform_play.walk(weights, source, record)].tolist()
            )
    else:
        record = np.empty(min(_MOVES_PER_CALL, longest), np.uint8)
        for _ in range(size):
            codes = (record[:played].tolist() for played in _play_in_stages(start, source, record))
            yield map(random_play.move_of, chain.from_iterable(codes))


def _play_in_stages(start: Position, rng: np.random.Generator, record: NDArray[np.uint8]) -> Iterator[int]:
    """Play one random game in calls short enough for Ctrl-C, and yield the moves that each call made."""
    game = random_play.new_game(start.heights)
    while played := random_play.play(game, rng, random_play.menu(), _MOVES_PER_CALL, record):
        yield played


def _random_filler(start: Position) -> Filler:
    if start.n <= _MOVES_PER_CALL // 2:
        return in_one_call(random_play.play_games, random_play.new_game(start.heights), random_play.menu())

    def fill(rng: np.random.Generator, lengths: Lengths) -> Iterator[float]:
        lengths[:] = 0
        for game in range(len(lengths)):
            for played in _play_in_stages(start, rng, np.empty(0, np.uint8)):
                lengths[game] += played
                yield played / (_MOVES_PER_N * start.n)

    return fill


def _uniform_filler(backward: BackwardPass) -> Filler:
    return in_one_call(uniform_play.walk_games, uniform_play.weigh(backward), length_bound(backward.n))

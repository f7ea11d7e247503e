"""Random play of any table, in constant memory.

Each trade counts the kinds of which it lacks pieces, and those that lack none are kept in an unordered list.
A move then looks only at the trades that take a kind that it changed.
"""

from collections.abc import Iterator
from itertools import accumulate, chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from zeck.support.block_sampler import MOVES_PER_BLOCK, Filler, Lengths, Sampler
from zeck.support.compilation import inlined, kernel
from zeck.support.memory import MemoryWatch
from zeck.support.seeds import stream

from .pieces import Pieces
from .table import Table, repeated

Array = NDArray[Any]
_MOVES_PER_CALL, _TRIAL = 2**20, 2**16
_GAME, _LENGTH, _OFF_THE_EDGE = 0, 1, 2  # the places of a run's state


class Lists(NamedTuple):
    """Lists of pairs, end to end: list i is ``pairs[first[i]:first[i + 1]]``."""

    first: Array
    pairs: Array


class Rules(NamedTuple):
    """A table and a start as the kernel reads them, with kinds and trades by number."""

    start: Array  # [kind]: how many
    takes: Lists  # for each trade: a kind, and how many
    changes: Lists  # likewise
    takers: Lists  # for each kind: a trade, and how many it takes
    tier: Array  # [trade]: 1 for a last resort, and otherwise 0
    reaches_edge: Array  # [trade]
    repeat: bool


class State(NamedTuple):
    """A game in progress."""

    heights: Array  # [kind]
    lacking: Array  # [trade]
    slot: Array  # [trade]: its place in the list, if it is there
    legal: Array  # [tier]: the list
    listed: Array  # [tier]: the list's length


def _lists(rows: list[list[tuple[int, int]]]) -> Lists:
    first = np.array([0, *accumulate(map(len, rows))])
    return Lists(first, np.array([*chain.from_iterable(rows)], np.int64).reshape(-1, 2))


class RandomPlay:
    """Random games from a start, for a table under which they end."""

    def __init__(self, table: Table, start: Pieces) -> None:
        table.require_inside(start)
        self._table, trades = table, table.trades
        kinds = {piece: number for number, piece in enumerate(table.kinds(start))}
        takers: list[list[tuple[int, int]]] = [[] for _ in kinds]
        for number, trade in enumerate(trades):
            for piece, count in trade.takes.counts:
                takers[kinds[piece]].append((number, count))
        self._rules = Rules(
            np.array([start.count(piece) for piece in kinds], np.int64),
            _lists([[(kinds[piece], count) for piece, count in trade.takes.counts] for trade in trades]),
            _lists([[(kinds[piece], more) for piece, more in trade.change.items()] for trade in trades]),
            _lists(takers),
            np.array([trade.last_resort for trade in trades], np.int64),
            np.array([not table.edge.isdisjoint(dict(trade.gives.counts)) for trade in trades], bool),
            table.repeat,
        )

    def _stages(
        self, rng: np.random.Generator, lengths: Lengths, budget: int, record: Array
    ) -> Iterator[Array]:
        """Play in calls short enough for Ctrl-C, and yield the games finished and the moves made by each."""
        trades, run = len(self._rules.tier), np.zeros(3, np.int64)
        shapes = len(self._rules.start), trades, trades, (2, trades), 2
        state = State(*(np.zeros(shape, np.int64) for shape in shapes))
        while True:
            finished = run[_GAME]
            played = _play(self._rules, state, run, rng, lengths, budget, record)
            if run[_OFF_THE_EDGE]:
                self._table.require_inside(self._table.trades[run[_OFF_THE_EDGE] - 1].gives)
            yield np.array([run[_GAME] - finished, played])
            if run[_GAME] == len(lengths):
                return

    def _fill(self, rng: np.random.Generator, lengths: Lengths) -> Iterator[float]:
        return (games for games, _ in self._stages(rng, lengths, _MOVES_PER_CALL, np.empty((0, 2), np.int64)))

    def filler(self) -> Filler:
        """Fills a block with the lengths of random games."""
        return self._fill

    def sampler(self) -> Sampler:
        """How to draw lengths. The start of one game, always the same, says what a game costs."""
        stages = self._stages(stream(0, 0), np.empty(1, np.int64), _TRIAL, np.empty((0, 2), np.int64))
        finished, played = next(stages).tolist()
        return Sampler(self.filler, played + len(self._rules.tier) + 1 if finished else MOVES_PER_BLOCK)

    def games(self, size: int, rng: np.random.Generator) -> Iterator[list[str]]:
        """The moves of ``size`` games."""
        names = [trade.write(self._table.name) for trade in self._table.trades]
        record = np.empty((_TRIAL, 2), np.int64)
        memory = MemoryWatch("listing the moves of a game", "sample_lengths gives lengths without the moves")
        for _ in range(size):
            moves = []
            for _, played in self._stages(rng, np.empty(1, np.int64), len(record), record):
                moves += [repeated(names[trade], times) for trade, times in record[:played].tolist()]
                memory.check()
            yield moves


@inlined
def _add(rules: Rules, state: State, kind: int, more: int) -> None:
    """Change one height, and bring the lists of legal trades up to date."""
    heights, lacking, slot, legal, listed = state
    old = heights[kind]
    heights[kind] = old + more
    for entry in range(rules.takers.first[kind], rules.takers.first[kind + 1]):
        trade, count = rules.takers.pairs[entry, 0], rules.takers.pairs[entry, 1]
        if (old >= count) != (old + more >= count):
            lacking[trade] += 1 if more < 0 else -1
            tier = rules.tier[trade]
            if not lacking[trade]:
                legal[tier, listed[tier]], slot[trade] = trade, listed[tier]
                listed[tier] += 1
            elif lacking[trade] == 1 and more < 0:
                listed[tier] -= 1
                last = legal[tier, listed[tier]]
                legal[tier, slot[trade]], slot[last] = last, slot[trade]


@inlined
def _set_up(rules: Rules, state: State) -> None:
    state.listed[0] = state.listed[1] = 0
    for trade in range(len(state.lacking)):
        state.lacking[trade] = rules.takes.first[trade + 1] - rules.takes.first[trade]
    for kind in range(len(rules.start)):
        state.heights[kind] = 0
        if rules.start[kind]:
            _add(rules, state, kind, rules.start[kind])


@inlined
def _most_times(rules: Rules, state: State, trade: int) -> int:
    most = 2**62
    for entry in range(rules.takes.first[trade], rules.takes.first[trade + 1]):
        most = min(most, state.heights[rules.takes.pairs[entry, 0]] // rules.takes.pairs[entry, 1])
    return most


@inlined
def _count_moves(rules: Rules, state: State, tier: int) -> int:
    moves = 0
    for place in range(state.listed[tier]):
        moves += _most_times(rules, state, state.legal[tier, place])
    return moves


@inlined
def _repeating_move(rules: Rules, state: State, tier: int, number: int) -> tuple[int, int]:
    """The move with this number, as a place in the list and how many times that trade is played."""
    place = 0
    while number >= _most_times(rules, state, state.legal[tier, place]):
        number -= _most_times(rules, state, state.legal[tier, place])
        place += 1
    return place, number + 1


@kernel
def _play(
    rules: Rules, state: State, run: Array, rng: Any, lengths: Array, budget: int, record: Array
) -> int:
    """Play on until ``lengths`` is full or ``budget`` moves are made, and return how many were.

    Each move's trade and times go to ``record`` unless it is empty.
    """
    played = 0
    while run[_GAME] < len(lengths) and played < budget:
        if not run[_LENGTH]:
            _set_up(rules, state)
        tier = 0 if state.listed[0] else 1
        if not state.listed[tier]:
            lengths[run[_GAME]] = run[_LENGTH]
            run[_GAME], run[_LENGTH] = run[_GAME] + 1, 0
            continue
        if rules.repeat:
            place, times = _repeating_move(
                rules, state, tier, rng.integers(0, _count_moves(rules, state, tier))
            )
        else:
            place, times = int(rng.random() * state.listed[tier]), 1
        trade = state.legal[tier, place]
        if rules.reaches_edge[trade]:
            run[_OFF_THE_EDGE] = trade + 1
            break
        for entry in range(rules.changes.first[trade], rules.changes.first[trade + 1]):
            _add(rules, state, rules.changes.pairs[entry, 0], times * rules.changes.pairs[entry, 1])
        if len(record):
            record[played, 0], record[played, 1] = trade, times
        played, run[_LENGTH] = played + 1, run[_LENGTH] + 1
    return played

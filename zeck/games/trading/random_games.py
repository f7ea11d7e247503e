"""Random games of any table, as lengths or as moves."""

from collections.abc import Iterator
from itertools import accumulate, chain

import numpy as np

from zeck.games.measures import Measure
from zeck.support.block_sampler import LENGTHS_ONLY, MOVES_PER_BLOCK, Lengths, Sampler
from zeck.support.compilation import Array
from zeck.support.memory import MemoryWatch, require_memory
from zeck.support.numerals import format_count
from zeck.support.seeds import stream

from .pieces import Pieces
from .random_play import GAME, OFF_THE_EDGE, STUCK, Lists, State, Trades, play
from .table import Table, repeated

_MOVES_PER_CALL, _TRIAL = 2**20, 2**16
# Under "pairs", choosing a move takes a step for each piece that a move could take.
_MOST_PICKS, _PICKS_PER_CALL = 10**7, 2**24
MOST_OF_A_KIND = 2**62
_BYTES_PER_MOVE = 16  # a pointer, and as much again, since a list may take half of the memory


def as_lists(rows: list[list[tuple[int, int]]]) -> Lists:
    """Lists of pairs, for a kernel."""
    first = np.array([0, *accumulate(map(len, rows))])
    return Lists(first, np.array([*chain.from_iterable(rows)], np.int64).reshape(-1, 2))


def as_arrays(table: Table, start: Pieces) -> Trades:
    """A table and a start, for a kernel. A count is cut down to ``MOST_OF_A_KIND``."""
    kinds, trades = {piece: number for number, piece in enumerate(table.kinds(start))}, table.trades
    takers: list[list[tuple[int, int]]] = [[] for _ in kinds]
    for number, trade in enumerate(trades):
        for piece, count in trade.takes.counts:
            takers[kinds[piece]].append((number, count))
    return Trades(
        np.array([min(start.count(piece), MOST_OF_A_KIND) for piece in kinds], np.int64),
        as_lists([[(kinds[piece], count) for piece, count in trade.takes.counts] for trade in trades]),
        as_lists([[(kinds[piece], more) for piece, more in trade.change.items()] for trade in trades]),
        as_lists(takers),
        np.array([trade.last_resort for trade in trades], np.int64),
        np.array([not table.edge.isdisjoint(dict(trade.gives.counts)) for trade in trades], bool),
        table.repeat,
    )


def describe(table: Table, start: Pieces, heights: Array) -> str:
    """A kernel's position, as text."""
    return table.describe(Pieces(dict(zip(table.kinds(start), heights.tolist(), strict=True))))


def why_too_many_picks(table: Table, start: Pieces, measure: Measure) -> str:
    """Nothing, unless one move would take too long to choose."""
    if _picks(table, start, measure) > _MOST_PICKS:
        return f"under 'pairs', it weighs moves that take at most {_MOST_PICKS:,} pieces"
    return ""


def _picks(table: Table, start: Pieces, measure: Measure) -> int:
    """The most pieces that a move could take, if the players count the ways to pick them, and otherwise 1."""
    if not measure.counts_pairs or not table.trades:
        return 1
    if table.repeat:
        return start.value // table.kinds(start)[0]
    return max(len(trade.takes) for trade in table.trades)


class RandomPlay:
    """Random games from a start, for a table under which they end."""

    def __init__(self, table: Table, start: Pieces, measure: Measure) -> None:
        self._table, self._start, self._arrays = table, start, as_arrays(table, start)
        self._measure = measure
        self._players = None if measure == "random" else measure.preferences(table)
        self._moves_per_call = min(_MOVES_PER_CALL, _PICKS_PER_CALL // max(_picks(table, start, measure), 1))

    def _stages(
        self, rng: np.random.Generator, lengths: Lengths, budget: int, record: Array
    ) -> Iterator[tuple[int, int]]:
        """Play in calls short enough for Ctrl-C, and yield the games finished and the moves made by each."""
        trades = len(self._arrays.tier)
        state = State(
            heights=np.zeros(len(self._arrays.start), np.int64),
            lacking=np.zeros(trades, np.int64),
            slot=np.zeros(trades, np.int64),
            legal=np.zeros((2, trades), np.int64),
            listed=np.zeros(2, np.int64),
            run=np.zeros(4, np.int64),
            running=np.zeros(trades),
        )
        run, budget = state.run, min(budget, self._moves_per_call)
        while True:
            finished = run[GAME]
            played = play(self._arrays, self._players, state, rng, lengths, budget, record)
            if run[OFF_THE_EDGE]:
                self._table.require_inside(self._table.trades[run[OFF_THE_EDGE] - 1].gives)
            if run[STUCK]:
                raise self._measure.stuck(describe(self._table, self._start, state.heights))
            yield int(run[GAME] - finished), played
            if run[GAME] == len(lengths):
                return

    def _fill(self, rng: np.random.Generator, lengths: Lengths) -> Iterator[float]:
        return (games for games, _ in self._stages(rng, lengths, _MOVES_PER_CALL, np.empty((0, 2), np.int64)))

    def sampler(self) -> Sampler:
        """How to draw lengths. The start of one game, always the same, says what a game costs."""
        stages = self._stages(stream(0, 0), np.empty(1, np.int64), _TRIAL, np.empty((0, 2), np.int64))
        length = 0
        for _, played in stages:
            length += played
            if length >= _TRIAL:
                return Sampler(lambda: self._fill, MOVES_PER_BLOCK)
        return Sampler(lambda: self._fill, length + len(self._arrays.tier) + 1)

    def games(self, size: int, rng: np.random.Generator) -> Iterator[list[str]]:
        """The moves of ``size`` games."""
        names, record = list(map(str, self._table.moves)), np.empty((_TRIAL, 2), np.int64)
        fewest = size * self._table.fewest_moves(self._start)
        require_memory(
            fewest * _BYTES_PER_MOVE, f"listing at least {format_count(fewest)} moves", LENGTHS_ONLY
        )
        memory = MemoryWatch("listing the moves of a game", LENGTHS_ONLY)
        for _ in range(size):
            moves = []
            for _, played in self._stages(rng, np.empty(1, np.int64), len(record), record):
                moves += [repeated(names[trade], times) for trade, times in record[:played].tolist()]
                memory.check()
            yield moves

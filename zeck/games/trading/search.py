"""Drive the walks: who wins from a position, and the graph of every position that play can reach."""

import math
from array import array
from collections.abc import Callable, Sequence
from itertools import compress, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from zeck.games.explore import TooManyPositionsError
from zeck.support.compilation import Array
from zeck.support.memory import MemoryWatch, require_memory
from zeck.support.numerals import format_count
from zeck.support.progress import CancellableProgress

from . import hashing, walks
from .folds import Stage
from .pieces import Pieces
from .random_games import MOST_OF_A_KIND, as_arrays, as_lists
from .random_play import Lists
from .ranks import Integers, Ranking
from .table import Table

INSTEAD = "use a smaller start, sample_lengths for random play, or zeck.solver with a larger max_positions"
# The most ranks for each job, which keeps a byte or a 32-bit number for each.
MOST_DECIDED, MOST_EXPLORED = 2**34, 2**31 - 1
# What one call of a kernel may do, so that Ctrl-C is heard: moves tried, positions finished, and edges.
_BUDGET, _NODES, EDGES_AT_ONCE = 2**23, 2**17, 2**22
_EDGES_PER_STAGE = 2**22
_FIRST_DEPTH = 256
# In moves tried, which takes seconds. More are allowed if more positions may be met.
_MOST_WORK, _WORK_PER_POSITION = 2**27, 128


class Graph(NamedTuple):
    """Positions by number, the start last. ``folds.py`` describes the arrays."""

    first: NDArray[np.int64]
    edges: NDArray[np.int32]
    #: The game's table, or a part of it that has every trade that an edge plays.
    table: Table

    def stages(self, words: int = 1) -> list[Stage]:
        """The graph, with each run of nodes that one call of a kernel takes, if an edge carries so many words."""
        step = max(_EDGES_PER_STAGE // words, 1)
        cuts = np.searchsorted(self.first, range(0, len(self.edges), step)).tolist()
        ends = sorted({0, *cuts, len(self.first) - 1})
        return [(self.first, self.edges, begin, end) for begin, end in pairwise(ends)]

    def fold(self, kernel: Callable[..., None], values: Array, *arguments: Any, words: int = 1) -> Array:
        """Have a kernel fill each node's row of ``values`` from its children's, a stage at a time."""
        with CancellableProgress("Solving", len(values)) as bar:
            for first, edges, begin, end in self.stages(words):
                kernel((first, edges, begin, end), values, *arguments)
                bar.update(end - begin)
        return values


class Walk:
    """The arrays of a walk, with a mark for each rank."""

    def __init__(self, ranking: Ranking, mark: type[np.integer] = np.int8, most: int = MOST_DECIDED) -> None:
        if ranking.size > most:
            size = format_count(int(ranking.size)) if ranking.size < math.inf else "too many to number"
            raise TooManyPositionsError(
                f"play reaches too many positions to list one by one, and the ways to divide the start into pieces "
                f"({size}) are past the limit of {most:,}; {INSTEAD}"
            )
        job = f"solving a game with {format_count(int(ranking.size))} possible positions"
        require_memory(int(ranking.size) * np.dtype(mark).itemsize, job, INSTEAD)
        self.marks = np.zeros(int(ranking.size), mark)
        self.layout, self._ranking = ranking.layout(), ranking
        row = ranking.row(ranking.start)
        value = row[-2]
        most_moves = (value // self.layout.needs.sum(axis=1)).sum() if self.layout.repeat else 0
        self.children = np.empty((max(most_moves, len(self.layout.spans)), 3), np.int64)
        self._stack = np.empty((_FIRST_DEPTH, len(row)), np.int64)

    def begin(self, position: Pieces) -> int:
        """Put a position on the empty stack, and return its rank."""
        self._stack[0] = self._ranking.row(position)
        return int(self._stack[0, -1])

    def stack(self, depth: int) -> Integers:
        """The stack, with room above this depth."""
        if depth == len(self._stack):
            require_memory(2 * self._stack.nbytes, "following so long a game", INSTEAD)
            self._stack = np.pad(self._stack, ((0, depth), (0, 0)))
        return self._stack

    def is_lost(self, position: Pieces, misere: bool) -> bool:
        """Whether the player to move loses. The marks are outcomes, and serve the next call too."""
        rank, depth = self.begin(position), 1
        at_the_end = walks.WON if misere else walks.LOST
        with CancellableProgress("Solving", unit="moves") as bar:
            while not self.marks[rank]:
                stack = self.stack(depth)
                depth = walks.decide(
                    self.layout, stack, depth, self.children, _BUDGET, self.marks, at_the_end
                )
                if depth:
                    bar.update(_BUDGET)
        return bool(self.marks[rank] == walks.LOST)


def ranked_graph(ranking: Ranking) -> Graph:
    """Every position that play can reach, and every move, in memory that grows with the ranks."""
    walk = Walk(ranking, np.int32, MOST_EXPLORED)
    walk.begin(ranking.start)

    def advance(depth: int, *rest: Any) -> tuple[int, int, int]:
        return walks.explore(walk.layout, walk.stack(depth), depth, walk.children, walk.marks, *rest)

    return Graph(*_gather(advance, len(walk.children)), ranking.table)


def try_hashing(table: Table, start: Pieces, most: int) -> Graph | str:
    """The same for any table under which play ends, or why the game has too many positions or moves for that."""
    found = try_hashing_all(table, [start], most)
    return found if isinstance(found, str) else found[0]


def try_hashing_all(table: Table, starts: Sequence[Pieces], most: int) -> tuple[Graph, list[int]] | str:
    """One graph from at most ``most`` starts, and the node of each; or why the game is too large."""
    most = min(most, MOST_EXPLORED - 2)
    require_memory(32 * most, f"room for {most:,} positions", "pass a smaller max_positions")
    one_of_each = Pieces({piece for start in starts for piece, _ in start.counts})
    trades = as_arrays(table, one_of_each)
    changes = np.split(trades.changes.pairs, trades.changes.first[1:-1])
    trades = trades._replace(changes=as_lists([sorted(pairs.tolist()) for pairs in changes]))  # to be merged
    kind_of = {piece: kind for kind, piece in enumerate(table.kinds(one_of_each))}
    held = as_lists([[(kind_of[p], min(n, MOST_OF_A_KIND)) for p, n in start.counts] for start in starts])
    kinds = len(kind_of)

    # There is room for the blank index, and for one position too many.
    seen = hashing.Seen(
        positions=Lists(np.zeros(most + 3, np.int64), np.empty((len(held.pairs) + kinds, 2), np.int64)),
        slots=np.zeros(2 ** (most.bit_length() + 1), np.int32),
        numbers=np.zeros(most + 2, np.int32),
        heights=np.zeros(kinds, np.int64),
        tally=np.array([1, 0, 0]),
    )
    indexes = np.empty(len(starts), np.int32)
    hashing.meet(held, seen, indexes)
    stack = np.pad(indexes, (0, most + 1))
    tally, most_work = seen.tally, max(_MOST_WORK, _WORK_PER_POSITION * most)
    too_large = ""

    def advance(depth: int, *rest: Any) -> tuple[int, int, int]:
        nonlocal seen, too_large
        first, pairs = seen.positions
        work_before = tally[hashing.WORK]
        depth, nodes, filled = hashing.explore(trades, seen, stack, depth, *rest)
        is_stalled = depth and not nodes and tally[hashing.WORK] == work_before
        if tally[hashing.OFF_THE_EDGE]:
            table.require_inside(table.trades[tally[hashing.OFF_THE_EDGE] - 1].gives)
        if tally[hashing.NEXT] - 1 > most:
            too_large = f"this game has more than {most:,} positions"
        elif first[tally[hashing.NEXT]] + kinds > len(pairs):
            pairs = np.pad(pairs, ((0, len(pairs) + kinds + _FIRST_DEPTH), (0, 0)))
            seen = seen._replace(positions=Lists(first, pairs))
        elif tally[hashing.WORK] > most_work or is_stalled:
            too_large = "this game has too many moves to list"
        return (0, 0, 0) if too_large else (depth, nodes, filled)

    first, edges = _gather(advance, len(table.trades), depth=len(starts))
    if too_large:
        return too_large
    is_held = np.zeros(kinds, bool)
    is_held[seen.positions.pairs[: seen.positions.first[tally[hashing.NEXT]], 0]] = True
    graph = Graph(first, edges, table.taking_only(set(compress(kind_of, is_held))))
    return graph, (seen.numbers[indexes] - 1).tolist()


def _gather(
    advance: Callable[..., tuple[int, int, int]], most_moves: int, depth: int = 1
) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    """Call a kernel until its stack is empty, and join what it lists: each position's degree, and the edges."""
    memory = MemoryWatch("listing this game's moves", INSTEAD)
    degrees, edges = np.empty(_NODES, np.int32), np.empty(max(EDGES_AT_ONCE, most_moves), np.int32)
    # These grow in place, where joining NumPy's arrays would need the memory twice over.
    first, all_edges = array("q", [0]), array("i")
    with CancellableProgress("Exploring") as bar:
        while depth:
            depth, nodes, filled = advance(depth, len(first) - 1, degrees, edges)
            first.frombytes((first[-1] + degrees[:nodes].cumsum(dtype=np.int64)).tobytes())
            all_edges.frombytes(edges[:filled].view(np.uint8).data)
            memory.check()
            bar.update(nodes)
    return np.frombuffer(first, np.int64), np.frombuffer(all_edges, np.int32)

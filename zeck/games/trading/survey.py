"""What can be found out quickly about a table and a start. The choice among the table's methods rests on it.

A position's *rank* is its number among all the ways to divide the start's value into pieces (``ranks.py``).
A game is *sparse* if play reaches so few of those that it is better to find them by hashing (``hashing.py``).
"""

import math
from collections.abc import Iterable
from typing import Any, cast

from zeck.games.algorithm import MAX_POSITIONS, Question
from zeck.games.explore import TooManyPositionsError
from zeck.games.measures import AnyMeasure, Measure, read_measure
from zeck.games.ruleset import Engine, Ruleset
from zeck.support.lazy import lazy_property

from . import search
from .cycles import find_cycle
from .levels import SAMPLE, LevelledGame
from .many_starts import ManyStarts
from .pieces import Pieces
from .random_games import MOST_OF_A_KIND, why_too_many_picks
from .ranks import Ranking, why_not_ranked
from .table import Table

FEW_POSITIONS = 20_000  # the plain solver finds out within a second or two whether there are more
FLOAT_BITS = 900  # in the exponent, with room for sums
# A game is sparse only past this many ranks, and only where play reaches under one in so many.
_FEW_RANKS, _RANKS_PER_POSITION = 2**24, 2**10


def is_a_table(ruleset: object) -> bool:
    """Whether this is a ruleset that can be seen as a table of trades."""
    return isinstance(ruleset, Ruleset) and bool(ruleset.engine and ruleset.engine.survey)


def survey_of(ruleset: Ruleset, max_positions: int = MAX_POSITIONS) -> "Survey":
    """The survey of a ruleset for which ``is_a_table`` holds."""
    assert ruleset.engine and ruleset.engine.survey
    return ruleset.engine.survey(ruleset, max_positions)


class Survey:
    """Facts about one game, each found when it is first needed. None depends on the order of the questions."""

    levelled_type = LevelledGame

    def __init__(self, ruleset: Ruleset, max_positions: int) -> None:
        self.ruleset, self.max_positions = ruleset, max_positions
        self._graph: search.Graph | None = None
        self._failures: dict[int, str] = {}  # why hashing stopped, by the most positions allowed
        self._many: dict[tuple[Any, ...], ManyStarts] = {}

    # The game as a table.

    def as_table(self) -> tuple[Table, Pieces]:
        """The whole table, and the start. Moves come in the same order as the ruleset's."""
        return cast(Table, self._engine.table), self.ruleset.start

    @lazy_property
    def in_play(self) -> tuple[Table, Pieces]:
        """The part of the table, and of the start, that play can use."""
        table, start = self.as_table()
        table.require_inside(start)
        start = table.in_play(start)
        return table.within_reach(start), start

    def levelled(self, given: AnyMeasure) -> LevelledGame:
        """The game under these players, laid out for a forward pass."""
        if self.why_no_kernel:
            raise ValueError(f"a forward pass needs a table with no cycle of trades; {SAMPLE}")
        measure = read_measure(given)
        if measure.has_weights:
            measure.require_moves(self._engine.all_moves(self.ruleset))
        return self.levelled_type(*self.in_play, measure)

    def many(self, starts: tuple[Any, ...]) -> ManyStarts:
        """The game from these starts, in place of its own."""
        if starts not in self._many:
            self._many = {starts: self._as_many(starts)}
        return self._many[starts]

    def _as_many(self, starts: tuple[Any, ...]) -> ManyStarts:
        table, _ = self.as_table()
        return ManyStarts(table, starts, self.max_positions)

    def as_game(self, moves: Iterable[Any]) -> Any:
        """What ``sample_games`` gives for these moves."""
        return list(moves)

    # Whether the kernels serve.

    @lazy_property
    def why_no_kernel(self) -> str:
        """Why no kernel can take the table, or nothing. They all rely on play coming to an end."""
        table, _ = self.in_play
        return "the table has a cycle of trades" if find_cycle(table) else ""

    @property
    def why_plain_is_better(self) -> str:
        """Why the game is best left to the plain solver, or nothing."""
        return ""

    def is_better_followed(self, measure: Measure) -> bool:
        """Whether to list only what these players reach, in plain Python, and not the whole graph."""
        return not measure.uses_every_move and not self.has_a_modest_graph

    def why_not_simulated(self, measure: Measure) -> str:
        """Why the kernel that plays games cannot play these, or nothing."""
        table, start = self.in_play
        if table.repeat:
            fits = table.never_gains and start.value * len(table.trades) < MOST_OF_A_KIND
        else:
            fits = self._counts_fit
        if not fits:
            return "a count of pieces or of moves could pass 64 bits"
        return why_too_many_picks(table, start, measure) or self.why_no_kernel

    def check_sample(self, question: Question) -> None:
        """Refuse a sample that is past a limit of the game's own. A table has none."""

    def check_fractions(self, question: Question) -> None:
        """The same for a job that the plain solver does in Fractions."""

    def why_pairs_overflow(self, measure: Measure, bits: int = FLOAT_BITS) -> str:
        """Nothing, unless the measure counts the ways to pick a move's pieces, and a kernel could not."""
        if not measure.counts_pairs:
            return ""
        if not self._counts_fit:
            return "the ways to pick a move's pieces depend on a count that passes 62 bits"
        if self.bits_of_ways >= bits:
            return "the ways to pick a move's pieces could be too many for a float"
        return ""

    @property
    def bits_of_ways(self) -> int:
        """The ways to pick one move's pieces are at most 2 to this power."""
        (table, _), held = self.in_play, self._most_held
        taken = held if table.repeat else max((len(trade.takes) for trade in table.trades), default=0)
        return min(held, taken * held.bit_length())

    @property
    def _counts_fit(self) -> bool:
        """Whether kernels get the start's true counts. One that is cut down has fewer ways to pick its pieces."""
        _, start = self.in_play
        return all(count < MOST_OF_A_KIND for _, count in start.counts)

    @property
    def _most_held(self) -> int:
        """A bound on how many of one piece a position can hold."""
        table, start = self.in_play
        return start.value if table.never_gains else MOST_OF_A_KIND

    # How large the game is.

    @property
    def why_not_ranked(self) -> str:
        """Why the positions have no ranks, or nothing."""
        return why_not_ranked(*self.in_play)

    @lazy_property
    def ranking(self) -> Ranking:
        return Ranking(*self.in_play)

    @property
    def ranks(self) -> float:
        """How many positions there could be. It is infinite if they cannot be ranked."""
        return math.inf if self.why_not_ranked else self.ranking.size

    @lazy_property
    def is_sparse(self) -> bool:
        return self.ranks > _FEW_RANKS and self.reaches_at_most(self._most_if_sparse)

    @property
    def is_hashed(self) -> bool:
        """Whether hashing is the better way to find the positions, or the only one."""
        return self.ranks > search.MOST_DECIDED or self.is_sparse

    @property
    def is_small(self) -> bool:
        """Whether an exact answer is so quick that a tolerance would gain nothing."""
        return self.reaches_at_most(min(FEW_POSITIONS, self.max_positions))

    @property
    def can_be_listed(self) -> bool:
        return self.reaches_at_most(self.max_positions)

    @property
    def has_a_modest_graph(self) -> bool:
        """Whether there are at most ``max_positions`` positions, as far as is known without ranking each."""
        return self.can_be_listed if self.is_hashed else self.ranks <= self.max_positions

    def reaches_at_most(self, positions: int) -> bool:
        found = self._search(positions)
        return isinstance(found, search.Graph) and len(found.first) - 1 <= positions

    def hashed_graph(self) -> search.Graph:
        """Every position that play reaches. More than ``max_positions`` is an error."""
        found = self._search(self.max_positions)
        if isinstance(found, str):
            raise TooManyPositionsError(f"{found}; {search.INSTEAD}")
        return found

    def count_by_hashing(self) -> int | None:
        """The number of positions, if a kernel can find it. More than ``max_positions`` is an error."""
        return None if self.why_no_kernel else len(self.hashed_graph().first) - 1

    @property
    def _most_if_sparse(self) -> int:
        return int(min(self.ranks / _RANKS_PER_POSITION, self.max_positions))

    def _search(self, positions: int) -> search.Graph | str:
        """The graph, if it is known or has at most so many positions; or else why it was not found."""
        positions = min(positions, self.max_positions)
        if self._graph is None and positions not in self._failures:
            found = search.try_hashing(*self.in_play, positions)
            if isinstance(found, str):
                self._failures[positions] = found
            else:
                self._graph = found
        return self._graph or self._failures[positions]

    @property
    def _engine(self) -> Engine:
        return cast(Engine, self.ruleset.engine)

"""The Zeckendorf game as a table of trades, with what is known of it without a search.

A backward pass visits every partition of N that has no more pieces than the start. Play from N ones reaches them
all, but play from a late position may reach very few, and then a method that follows the moves is better.
"""

from collections.abc import Iterable
from functools import cache
from typing import Any

from zeck.games.algorithm import Question
from zeck.games.explore import has_few_positions
from zeck.games.measures import Measure
from zeck.games.trading.many_starts import ManyStarts
from zeck.games.trading.pieces import Pieces
from zeck.games.trading.ranks import Ranking
from zeck.games.trading.survey import Survey
from zeck.games.trading.table import Table
from zeck.support.lazy import lazy_property
from zeck.support.memory import refuse_past_limit

from . import random_games
from .fibonacci import fibs_up_to
from .game import Game, require_room_for_games
from .kernels.backward_pass import INSTEAD, LARGEST_BACKWARD_N
from .kernels.layout import count_partitions
from .levels import LevelledZeckendorfGame
from .rules import Move, Position, legal_moves

_ALWAYS_QUICK_N, _LARGEST_FRACTION_N = 100, 120
_NEARLY_OVER = 2000  # positions

_read_move = cache(Move.parse)


def _table_up_to(n: int) -> Table:
    return Table(tuple(move.trade for move in legal_moves([2] * len(fibs_up_to(n)))))


class ZeckendorfSurvey(Survey):
    """The survey of the game from one position."""

    levelled_type = LevelledZeckendorfGame
    why_no_kernel = why_not_ranked = ""  # play always ends, and keeps its value

    @property
    def start(self) -> Position:
        return self.ruleset.start

    def as_table(self) -> tuple[Table, Pieces]:
        return _table_up_to(self.start.n), self.start.pieces

    def _as_many(self, starts: tuple[Position, ...]) -> ManyStarts:
        table = _table_up_to(max(start.n for start in starts))
        many = ManyStarts(table, [start.pieces for start in starts], self.max_positions)
        many.why_no_kernel = self.why_no_kernel
        return many

    def as_game(self, moves: Iterable[Any]) -> Any:
        return self.game_of(map(_read_move, moves))

    def game_of(self, moves: Iterable[Move]) -> Game | list[Move]:
        """A Game if play began with N ones, and otherwise a list."""
        return Game(self.start.n, moves) if self.start.is_start else list(moves)

    # Which method is best.

    @property
    def why_plain_is_better(self) -> str:
        if self._is_quick_or_from_ones or not self.is_small:
            return ""
        return f"play reaches at most {_NEARLY_OVER:,} positions"

    @property
    def why_no_backward_pass(self) -> str:
        """Why a pass over every partition would be wasteful, or nothing."""
        if self._is_quick_or_from_ones:
            return ""
        if self.is_small or (not self._reaches_many and self.is_sparse):
            return "it would visit every partition of N, and play reaches few of them"
        return ""

    def is_better_followed(self, measure: Measure) -> bool:
        # From N ones the graph is ranked far past max_positions, and too large an N is refused at once.
        return not self.start.is_start and super().is_better_followed(measure)

    def why_not_simulated(self, measure: Measure) -> str:
        # With many pieces, plain Python would be no better, so check_sample refuses the job.
        if self.start.n > random_games.LARGEST_SAMPLED_N and sum(self.start.heights) <= LARGEST_BACKWARD_N:
            return "the pieces are few, and too large for its bins"
        return ""

    def check_sample(self, question: Question) -> None:
        if question.name == "sample_lengths":
            random_games.sampler(self.start)  # refuses too large an N
        else:
            require_room_for_games(sum(self.start.heights), question.size)

    def check_fractions(self, question: Question) -> None:
        if question.in_fractions and self.start.is_start:
            way = INSTEAD["random" if question.measure.players else question.measure]
            job = "finding the distribution in exact fractions"
            instead = f"leave out exact=True for floats, or {way}"
            refuse_past_limit(job, "N", self.start.n, _LARGEST_FRACTION_N, count_partitions, instead)

    # How large the game is.

    @lazy_property
    def is_small(self) -> bool:
        return not self.start.is_start and has_few_positions(self.ruleset, _NEARLY_OVER)

    @property
    def can_be_listed(self) -> bool:
        return self.is_small

    @property
    def has_a_modest_graph(self) -> bool:
        return self.start.n <= LARGEST_BACKWARD_N and count_partitions(self.start.n) <= self.max_positions

    @property
    def is_hashed(self) -> bool:
        return not self._reaches_many and super().is_hashed

    @lazy_property
    def ranking(self) -> Ranking:
        if self._reaches_many:
            n, instead = self.start.n, "use a smaller N"
            refuse_past_limit("solving the game", "N", n, LARGEST_BACKWARD_N, count_partitions, instead)
        return super().ranking

    @property
    def _is_quick_or_from_ones(self) -> bool:
        return self.start.is_start or self.start.n <= _ALWAYS_QUICK_N

    @lazy_property
    def _reaches_many(self) -> bool:
        """Whether the ones alone show that hashing is no use."""
        ones = min(self.start.heights[0], LARGEST_BACKWARD_N)
        return self.start.is_start or count_partitions(ones) > self.max_positions

"""The ordered game as a ruleset, with the engine that answers for it at compiled speed."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from zeck.games.engine import Engine
from zeck.games.names import ByMove
from zeck.games.ruleset import Ruleset
from zeck.games.solver import Solution
from zeck.probability.law import Law
from zeck.questions import length_law as any_length_law
from zeck.support.block_sampler import Sampler
from zeck.support.checks import refuse_past_limit

from . import exact, ranks, sampling
from .rules import Move, Row, first_row, options, shortest_length

_LARGEST_PLAIN_N = 22


def ruleset(n: int) -> Ruleset[Row]:
    """The game from a row of ``n`` ones, for any of zeck's questions or a board.

    >>> zeck.winner(ordered.ruleset(18))
    2
    """
    return Ruleset(first_row(n), OrderedEngine(), _label)


def length_law(n: int, measure: str = "random", exact: bool = False) -> Law:
    """The law of the length, from the plain solver, for n up to 22.

    >>> round(ordered.length_law(10).mean(), 6)
    13.748147
    """
    return any_length_law(ruleset(n), measure, exact)


def _label(row: Row) -> str:
    return " ".join(map(str, row))


def _is_start(rules: Ruleset) -> bool:
    return set(rules.start) == {1}


@dataclass(frozen=True)
class OrderedEngine(Engine):
    """Kernels for perfect play from any row, and for longest games and random play from a row of ones."""

    def __call__(self, row: Row) -> Mapping[Move, Row]:
        return ByMove(options(row))

    def solve(self, rules: Ruleset) -> Solution:
        if _is_start(rules):
            job, n = "the plain solver on the ordered game", len(rules.start)
            refuse_past_limit(job, "n", n, _LARGEST_PLAIN_N, ranks.count_positions, exact.INSTEAD)
        return super().solve(rules)

    def winner(self, rules: Ruleset) -> int:
        return 1 if self.winning_moves(rules) else 2

    def winning_moves(self, rules: Ruleset) -> list[Any]:
        return exact.winning_moves(rules.start)

    def shortest_length(self, rules: Ruleset) -> int:
        return shortest_length(len(rules.start)) if _is_start(rules) else super().shortest_length(rules)

    def longest_length(self, rules: Ruleset) -> int:
        return exact.longest_length(len(rules.start)) if _is_start(rules) else super().longest_length(rules)

    def count_positions(self, rules: Ruleset) -> int:
        return ranks.count_positions(len(rules.start)) if _is_start(rules) else super().count_positions(rules)

    def sampler(self, rules: Ruleset, measure: str, max_moves: int) -> Sampler:
        if measure == "random" and _is_start(rules):
            return sampling.sampler(len(rules.start))
        return super().sampler(rules, measure, max_moves)

"""The engine that answers for every table of trades at compiled speed."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from zeck.games.engine import Engine
from zeck.games.explore import has_few_positions
from zeck.games.ruleset import Ruleset
from zeck.games.seating import Seating
from zeck.probability.law import Law
from zeck.probability.moments import Moments
from zeck.support.block_sampler import Filler, Sampler
from zeck.support.seeds import Seed, root_seed, stream

from . import search
from .cycles import find_cycle
from .graph import Graph
from .pieces import Pieces
from .ranks import Ranking
from .sampling import RandomPlay
from .table import Table

FEW_POSITIONS = 20_000  # the plain solver finds out within a second or two whether there are more
_ALWAYS_FITS = 2**28  # ranks
_MOST_PLAYERS = 64
_UNIFORM_COST = 2**10  # as a Sampler counts it


def _in_play(rules: Ruleset[Pieces]) -> tuple[Table, Pieces]:
    """The part of a trading game's table, and of its start, that play can use."""
    table: Table = rules.moves.table  # type: ignore[attr-defined]
    table.require_inside(rules.start)
    start = table.in_play(rules.start)
    return table.within_reach(start), start


def _ranking(rules: Ruleset[Pieces]) -> Ranking:
    return Ranking(*_in_play(rules))


def _graph(rules: Ruleset[Pieces]) -> Graph:
    return search.game_graph(_ranking(rules))


def _uniform_filler(rules: Ruleset[Pieces]) -> Filler:
    return _graph(rules).uniform_filler()


def _random_play(rules: Ruleset[Pieces]) -> RandomPlay | None:
    """The compiled sampler, if play must end and no count of pieces or of moves can pass 64 bits."""
    table, start = _in_play(rules)
    if table.repeat:
        fits = table.never_gains and start.value * len(table.trades) < 2**62
    else:
        fits = all(count < 2**62 for _, count in start.counts)
    return RandomPlay(table, start) if fits and not find_cycle(table) else None


@dataclass(frozen=True)
class TradingEngine(Engine):
    """Kernels for random play of any table, and for solving one in which no trade gains value."""

    table: Table

    def __call__(self, pieces: Pieces) -> Mapping[str, Pieces]:
        return self.table.options(Pieces(pieces))

    as_position = Pieces

    def suits(self, rules: Ruleset) -> bool:
        """Ranks count positions that play may not reach, so where they are many the plain solver has a try.

        If play soon reaches many, the engine has the job after all, or refuses it. But where value is lost and the
        ranks are past its limit, as in the Bergman game, they say little, and the plain solver goes on.
        """
        table, start = _in_play(rules)
        if not table.never_gains or find_cycle(table) or not table.edge.isdisjoint(table.kinds(start)):
            return False
        if (size := Ranking(table, start).size) <= _ALWAYS_FITS:
            return True
        return (table.keeps_value or size <= search.MOST_DECIDED) and not has_few_positions(
            rules, FEW_POSITIONS
        )

    def winner(self, rules: Ruleset) -> int:
        return 1 if self.can_force_win(rules, Seating(2, 0b01)) else 2

    def grundy(self, rules: Ruleset) -> int:
        return _graph(rules).grundy()

    def winning_moves(self, rules: Ruleset) -> list[Any]:
        return search.winning_moves(_ranking(rules), misere=False)

    def misere_moves(self, rules: Ruleset) -> list[Any]:
        return search.winning_moves(_ranking(rules), misere=True)

    def can_force_win(self, rules: Ruleset, seating: Seating) -> bool:
        if seating.players == 2 and seating.team != 0b11:
            return search.is_lost(_ranking(rules), seating.misere) == (seating.team == 0b10)
        if seating.players > _MOST_PLAYERS:
            return super().can_force_win(rules, seating)
        return _graph(rules).can_force_win(seating)

    def shortest_length(self, rules: Ruleset) -> int:
        return _graph(rules).support()[0]

    def longest_length(self, rules: Ruleset) -> int:
        return _graph(rules).support()[1]

    def count_positions(self, rules: Ruleset) -> int:
        return _graph(rules).size

    def count_games(self, rules: Ruleset) -> int:
        return _graph(rules).count_games()

    def count_shortest_games(self, rules: Ruleset) -> int:
        return _graph(rules).count_games(shortest_only=True)

    def length_law(self, rules: Ruleset, measure: str, exact: bool) -> Law:
        return super().length_law(rules, measure, exact) if exact else _graph(rules).length_law(measure)

    def length_moments(self, rules: Ruleset, measure: str) -> Moments:
        return _graph(rules).length_moments(measure)

    def sampler(self, rules: Ruleset, measure: str, max_moves: int) -> Sampler:
        if measure == "uniform":
            return Sampler(partial(_uniform_filler, rules), _UNIFORM_COST)
        play = _random_play(rules)
        return play.sampler() if play else super().sampler(rules, measure, max_moves)

    def games(self, rules: Ruleset, size: int, measure: str, rng: Seed, max_moves: int) -> Iterator[Any]:
        if measure == "uniform":
            return map(partial(_named, rules), _graph(rules).uniform_games(size, stream(root_seed(rng), 0)))
        if play := _random_play(rules):
            return play.games(size, stream(root_seed(rng), 0))
        return super().games(rules, size, measure, rng, max_moves)


def _named(rules: Ruleset[Pieces], slots: list[int]) -> list[str]:
    """The moves of a game that is given by their places among the legal ones."""
    position, moves = rules.start, []
    for slot in slots:
        move, position = list(rules.options(position).items())[slot]
        moves.append(move)
    return moves

"""A game's solver. It checks a question's arguments, has a method chosen, and keeps the answer.

``methods.py`` has the table of methods and the choice, and ``plain.py`` the method that serves any ruleset.
"""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import compress
from typing import TYPE_CHECKING, Any, Generic, NoReturn, cast

from zeck.probability.law import Law
from zeck.probability.moments import Moments
from zeck.probability.move_moments import MoveMoments
from zeck.support.block_sampler import Lengths
from zeck.support.checks import bounded, flag, probability, whole_number
from zeck.support.interrupts import uninterrupted
from zeck.support.rows import listed
from zeck.support.seeds import Seed

from .algorithm import MAX_MOVES, MAX_POSITIONS, START, Algorithm, GaveUp, Question
from .explore import Listing
from .measures import AnyMeasure, Measure, read_measure
from .methods import EXACT, SAMPLES, Method, choose, method_named, methods_meant
from .plain import PlainSolver
from .plan import Plan
from .ruleset import P, Ruleset
from .samples import PlainSimulation
from .seating import TWO_PLAYERS, Seating

if TYPE_CHECKING:
    import networkx as nx

_PLAIN = method_named("plain solver")
# A seed must give the same sample from solve as from the functions, so it keeps every sampler.
_ONCE_LISTED = (_PLAIN, *(method for method in EXACT if set(method.questions) <= set(SAMPLES)))


def solve(ruleset: Ruleset[P], max_positions: int = MAX_POSITIONS) -> "Solution[P]":
    """Visit every position of a ruleset in plain Python, and return a :class:`Solution` to ask questions of.

    A cycle, an unhashable position or more than ``max_positions`` positions is an error.

    >>> take_1_or_2 = zeck.Ruleset(10, lambda heap: {take: heap - take for take in (1, 2) if take <= heap})
    >>> solution = zeck.solve(take_1_or_2)
    >>> solution.winner(), solution.winning_moves(), solution.count_games()
    (1, [1], 89)
    """
    if not isinstance(ruleset, Ruleset):
        raise TypeError(f"solve takes a zeck.Ruleset(start, moves), not {ruleset!r}")
    solution = Solution(ruleset, max_positions, _ONCE_LISTED)
    solution._plain.accept_the_size()
    return solution


def listed_starts(starts: Iterable[P], max_positions: int) -> list[P]:
    """The starts as a list. More than ``max_positions`` is an error."""
    most = whole_number(max_positions, "max_positions")
    return listed(starts, "starts", most, "pass a larger max_positions to allow more")


class Solution(Generic[P]):
    """The answers for one game, from :func:`solver` or :func:`solve`. It keeps what it has worked out.

    Each question is both a method and a function. Where a method takes a position, the default is the start.
    For a table of trades, the Zeckendorf game or the ordered game, it may be any position that the rules cover.
    For other moves, it must be one that play can reach.
    """

    def __init__(
        self, ruleset: Ruleset[P], max_positions: int = MAX_POSITIONS, methods: tuple[Method, ...] = EXACT
    ) -> None:
        #: The rules.
        self.ruleset = ruleset
        #: The most positions that may be listed one by one.
        self.max_positions = whole_number(max_positions, "max_positions")
        self._methods = methods
        algorithms = ruleset.engine.algorithms if ruleset.engine else _plain_algorithms
        self._algorithms = algorithms(ruleset, self.max_positions)
        self._plain = cast(PlainSolver[P], self._algorithms[_PLAIN.name])
        self._answers: dict[Question, Any] = {}

    # Perfect play.

    def winner(self, *, misere: bool = False) -> int:
        """The player, 1 or 2, who can force a win. See :func:`zeck.winner`."""
        return self._ask(Question("winner", seating=_two_players(misere)))

    def is_lost(self, position: P = START, *, misere: bool = False) -> bool:
        """Whether the player to move loses against perfect play."""
        return self._ask(Question("winner", position, _two_players(misere))) == 2

    def grundy(self, position: P = START) -> int:
        """The Grundy value. See :func:`zeck.grundy`."""
        return self._ask(Question("grundy", position))

    def winning_moves(self, position: P = START, *, misere: bool = False) -> list[Any]:
        """The moves after which the opponent loses against perfect play. See :func:`zeck.winning_moves`."""
        return self._ask(Question("winning_moves", position, _two_players(misere)), then=list)

    def can_force_win(self, players: int, team: int | Iterable[int], *, misere: bool = False) -> bool:
        """Whether a team wins against all the other players. See :func:`zeck.can_force_win`."""
        return self._ask(Question("can_force_win", seating=Seating.read(players, team, misere)))

    def chance_against_random(self, position: P = START, *, moving: bool = True) -> Fraction:
        """The best chance of beating an opponent who plays at random, for the player to move or the other."""
        side = 0 if flag(moving, "moving") else 1
        return self._ask(Question("chance_against_random", position), then=lambda chances: chances[side])

    def lost_starts(self, starts: Iterable[Any], *, misere: bool = False) -> list[Any]:
        """Those of many starts that the first player loses. See :func:`zeck.lost_starts`."""
        given, seating = listed_starts(starts, self.max_positions), _two_players(misere)
        if not given:
            return []
        question = Question("lost_starts", starts=tuple(map(self.ruleset.read, given)), seating=seating)
        return self._ask(question, then=lambda lost: list(compress(given, lost)))

    # Lengths and counts.

    def shortest_length(self, position: P = START) -> int:
        """The length of a shortest game. See :func:`zeck.shortest_length`."""
        return self._ask(Question("shortest_length", position))

    def longest_length(self, position: P = START) -> int:
        """The length of a longest game. See :func:`zeck.longest_length`."""
        return self._ask(Question("longest_length", position))

    def shortest_game(self) -> list[Any]:
        """The moves of one shortest game."""
        return self._ask(Question("shortest_game"), then=list)

    def longest_game(self) -> list[Any]:
        """The moves of one longest game."""
        return self._ask(Question("longest_game"), then=list)

    def perfect_length(self, position: P = START, *, misere: bool = False) -> int:
        """The length of a game in which the winner hurries and the loser delays. See :func:`zeck.perfect_length`."""
        return self._ask(Question("perfect_length", position, _two_players(misere)))

    def count_positions(self) -> int:
        """The number of positions that play can reach. See :func:`zeck.count_positions`."""
        return self._ask(Question("count_positions"))

    def count_games(self, position: P = START) -> int:
        """The number of complete games. See :func:`zeck.count_games`."""
        return self._ask(Question("count_games", position))

    def count_shortest_games(self) -> int:
        """The number of games of the shortest length. See :func:`zeck.count_shortest_games`."""
        return self._ask(Question("count_shortest_games"))

    # Laws.

    def length_law(
        self, measure: AnyMeasure = "random", exact: bool = False, *, tolerance: float | None = None
    ) -> Law:
        """The law of the length under a measure. See :func:`zeck.length_law`."""
        exact = flag(exact, "exact")
        if exact and tolerance is not None:
            raise ValueError("a law cannot both be exact and have a tolerance; leave out one of them")
        measure, tolerance = self._measure(measure), _tolerance(tolerance)
        return self._ask(Question("length_law", measure=measure, in_fractions=exact, tolerance=tolerance))

    def length_moments(self, measure: AnyMeasure = "random", *, tolerance: float | None = None) -> Moments:
        """Mean, variance, skewness and excess kurtosis of the length. See :func:`zeck.length_moments`."""
        measure, tolerance = self._measure(measure), _tolerance(tolerance)
        return self._ask(Question("length_moments", measure=measure, tolerance=tolerance))

    def move_moments(self, measure: AnyMeasure = "random", *, tolerance: float | None = None) -> MoveMoments:
        """The means and covariances of the number of times that each move is played. See :func:`zeck.move_moments`."""
        measure, tolerance = self._measure(measure), _tolerance(tolerance)
        return self._ask(Question("move_moments", measure=measure, tolerance=tolerance), then=deepcopy)

    def residue_excess(self, z: int, measure: AnyMeasure = "random") -> tuple[float, ...]:
        """P(length ≡ r) − 1/m for each residue r modulo m = ``z``. See :func:`zeck.residue_excess`."""
        z = bounded(z, "the modulus", 1, 10**6, "length_law gives the chance of each length")
        question = Question("residue_excess", measure=self._measure(measure), modulus=z)
        return self._ask(question, then=lambda excess: _in_floats(excess, z))

    # Samples.

    def sample_lengths(
        self,
        size: int,
        measure: AnyMeasure = "random",
        rng: Seed = None,
        client: Any = None,
        *,
        method: str | None = None,
        max_moves: int = MAX_MOVES,
    ) -> Lengths:
        """The lengths of ``size`` independent games. See :func:`zeck.sample_lengths`."""
        question = self._sampling("sample_lengths", size, measure, rng, method, max_moves)
        return self._ask(replace(question, client=client))

    def sample_game(
        self,
        measure: AnyMeasure = "random",
        rng: Seed = None,
        *,
        method: str | None = None,
        max_moves: int = MAX_MOVES,
    ) -> Any:
        """One game. See :func:`zeck.sample_game`."""
        question = self._sampling("sample_games", 1, measure, rng, method, max_moves)
        return self._ask(question, then=lambda games: games[0])

    def sample_games(
        self,
        size: int,
        measure: AnyMeasure = "random",
        rng: Seed = None,
        *,
        method: str | None = None,
        max_moves: int = MAX_MOVES,
    ) -> list[Any]:
        """``size`` independent games. See :func:`zeck.sample_games`."""
        return self._ask(self._sampling("sample_games", size, measure, rng, method, max_moves))

    # What only the plain solver's list of positions can give.

    @property
    def positions(self) -> list[P]:
        """A new list of every position that play can reach. Moves lead to earlier ones, so the start is last."""
        return self._listing().positions.copy()

    def games(self) -> Iterator[list[Any]]:
        """The moves of every complete game, one game at a time. There are ``count_games()`` of them."""
        yield from self._listing().every_game()

    def graph(self) -> "nx.MultiDiGraph":
        """The game graph. Nodes are positions with ``label`` and ``grundy``; edge keys are moves."""
        with uninterrupted():
            import networkx as nx

        graph, listing = nx.MultiDiGraph(), self._listing()
        for number, position in enumerate(listing.positions):
            graph.add_node(position, label=self.ruleset.describe(position), grundy=listing.grundy[number])
            for move, child in listing.edges(number):
                graph.add_edge(position, listing.positions[child], key=move)
        return graph

    def __repr__(self) -> str:
        if not self._plain.has_listed:
            return f"<Solution from {self.ruleset.describe(self.ruleset.start):.80}>"
        positions, winner = len(self._plain.listing.positions), self._plain.winner(Question("winner"))
        return f"<Solution: {positions:,} positions, Player {winner} wins>"

    # The way from a question to its answer.

    def _ask(self, question: Question, then: Callable[[Any], Any] | None = None) -> Any:
        """The answer, or what ``then`` makes of it. A caller who could change a kept answer must get a copy."""
        if question.position is not START:
            answer = self._answer_at_a_position(question)
        elif question.name in SAMPLES:
            # A cluster's workers are sent the rules, and not all that has been worked out here.
            source = self if question.client is None else self._starting_at(self.ruleset.start)
            answer = source._answer(question, self._allowed(question))
        else:
            if question not in self._answers:
                self._answers[question] = self._answer(question, self._methods)
            answer = self._answers[question]
        return then(answer) if then else answer

    def _allowed(self, question: Question) -> tuple[Method, ...]:
        """The solver's methods, or those that the question names. A solver that has only one keeps to it."""
        if question.method is None:
            return self._methods
        named = methods_meant(question.method)
        if len(self._methods) > 1:
            return named
        if self._methods[0] not in named:
            raise ValueError(
                f"this solver uses only the method {self._methods[0].name!r}, "
                f"so it cannot use {question.method!r}; leave out one of them"
            )
        return self._methods

    def _plan(self, question: Question) -> Plan:
        """How the question would be answered."""
        methods, name, passed_over = self._allowed(question), None, dict[str, str]()
        try:
            method, passed_over = choose(question, methods, self._algorithms)
            name = method.name
            size, memory = self._algorithms[name].needs(question)
        except ValueError as error:
            return Plan(question.name, name, passed_over, refusal=str(error))
        return Plan(question.name, name, passed_over, size, memory)

    def _answer(self, question: Question, methods: tuple[Method, ...]) -> Any:
        """Choose a method, and call its algorithm's function of the question's name, as ``PlainSolver.length_law``."""
        method = choose(question, methods, self._algorithms).method
        answer = getattr(self._algorithms[method.name], question.name)(question)
        if not isinstance(answer, GaveUp):
            return answer
        later = methods[methods.index(method) + 1 :]
        if not later:
            raise ValueError(f"the method {method.name!r} cannot answer {question.name}: {answer.reason}")
        return self._answer(question, later)

    def _answer_at_a_position(self, question: Question) -> Any:
        solution, position = self._holding(question.position)
        question = replace(question, position=position)
        if position is START:
            return solution._ask(question)
        return getattr(self._plain, question.name)(question)

    def _holding(self, position: P) -> "tuple[Solution[P], P]":
        """A solution that can answer for a position, and what it calls that position."""
        if position is START:
            return self, START
        position = self.ruleset.read(position)
        # Only an engine can tell whether its moves are right for a position that they did not lead to.
        if not self.ruleset.engine:
            self._listing()
            return self, position
        plain = self._plain
        may_answer = self._methods[0] is _PLAIN or (_PLAIN in self._methods and plain.may_stand_in)
        if may_answer and plain.has_listed and position in plain.listing.numbers:
            return self, position
        return self._starting_at(position), START

    def _starting_at(self, position: P) -> "Solution[P]":
        return Solution(replace(self.ruleset, start=position), self.max_positions, self._methods)

    def _listing(self) -> Listing[P]:
        if _PLAIN not in self._methods:
            raise ValueError(f"the method {self._methods[0].name!r} lists no positions; use {_PLAIN.name!r}")
        return self._plain.listing

    # Checking the arguments.

    def _measure(self, given: AnyMeasure) -> Measure:
        """The measure, with the moves that it names checked against this game."""
        measure, engine = read_measure(given), self.ruleset.engine
        if measure.has_weights:
            measure.require_moves(engine.all_moves(self.ruleset) if engine else self._plain.all_moves())
        return measure

    def _sampling(
        self, name: str, size: int, measure: AnyMeasure, rng: Seed, method: str | None, max_moves: int
    ) -> Question:
        return Question(
            name,
            size=whole_number(size, "size", 0),
            measure=self._measure(measure),
            rng=rng,
            max_moves=whole_number(max_moves, "max_moves"),
            method=method,
        )


def plan(solution: Solution, ask: Callable[[Solution], object]) -> Plan:
    """The plan for the question that ``ask`` puts to a solution."""
    try:
        ask(_Listener(solution.ruleset, solution.max_positions, solution._methods))
    except _Asked as asked:
        return solution._plan(asked.question)
    raise TypeError("no question was asked")


class _Listener(Solution):
    """Checks a question's arguments as any solution does, and stops where that would begin to answer."""

    def _ask(self, question: Question, then: Callable[[Any], Any] | None = None) -> NoReturn:
        raise _Asked(question)


@dataclass(eq=False)
class _Asked(Exception):
    question: Question


def _plain_algorithms(ruleset: Ruleset, max_positions: int) -> Mapping[str, Algorithm]:
    """The methods of a ruleset that has no engine, as when its moves are a function of the caller's own."""
    plain = PlainSolver(ruleset, max_positions)
    return {"plain solver": plain, "plain simulation": PlainSimulation(plain)}


def _two_players(misere: bool) -> Seating:
    return replace(TWO_PLAYERS, misere=True) if flag(misere, "misere") else TWO_PLAYERS


def _tolerance(given: float | None) -> float | None:
    return None if given is None else probability(given, "the tolerance")


def _in_floats(excess: dict[int, Fraction], z: int) -> tuple[float, ...]:
    if any(0 < abs(gap) < sys.float_info.min for gap in excess.values()):
        raise ValueError(
            "this excess is too small for a float; use length_law(game, measure, exact=True).mod(z)"
        )
    gaps = [-1 / z] * z  # that of a residue that never occurs
    for residue, gap in excess.items():
        gaps[residue] = float(gap)
    return tuple(gaps)

"""One idea of a player: it ranks the moves, and picks among the best legal ones by weight."""

import difflib
import heapq
import math
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from zeck.support.checks import one_of

from .names import words
from .trading.pieces import Pieces, Trade
from .trading.table import Table

#: Weights, "pairs", strategies and unlike players are measures too, and need more work.
BASIC_MEASURES = ("random", "uniform")
STRATEGIES = ("combine largest", "combine smallest", "split largest", "split smallest")
#: What a caller may give as a measure.
AnyMeasure = str | Mapping[Any, float] | tuple[str | Mapping[Any, float], str | Mapping[Any, float]]
MoveWeights = Mapping[Any, Fraction | int]
Weigher = Callable[[Any, Iterable[Any], int], MoveWeights]
_NEEDS_PIECES = "is for games whose moves trade pieces, as trading_game makes; here, give weights by name"
_KINDS = {("combine",), ("combines",), ("split",), ("splits",)}
_HEAVIEST = 10**20  # so that a move's chance stays far inside a float's range


class Player(NamedTuple):
    """One way to play. ``weights`` are by the words of a move's name or kind."""

    name: str
    weights: Mapping[tuple[str, ...], Fraction] = {}
    #: Each key of ``weights`` as it was typed, for errors.
    typed: Mapping[tuple[str, ...], str] = {}

    def rank(self, move: object) -> tuple[int, ...]:
        """Of the legal moves, only those of the lowest rank are played."""
        trade = _trade(move)
        if self.name not in STRATEGIES:
            return (bool(trade and trade.last_resort),)
        if not trade:
            raise ValueError(f"{self.name!r} {_NEEDS_PIECES}")
        kind, size = self.name.split()
        piece, _ = trade.takes.counts[-1]  # the largest that it takes
        return trade.last_resort, trade.kind != kind, -piece if size == "largest" else piece

    def weight(self, move: object) -> Fraction | int:
        """The weight for the move's name, or else for its kind, or else 1."""
        keys = _keys(move) if self.weights else ()
        return next((self.weights[key] for key in keys if key in self.weights), 1)

    def whole_weights(self, moves: Iterable[object]) -> list[int]:
        """Whole numbers in the proportions of the moves' weights."""
        unit = math.lcm(*(weight.denominator for weight in self.weights.values()))
        return [int(unit * self.weight(move)) for move in moves]


class Preferences(NamedTuple):
    """The players as kernels read them. There is one row if they play alike, and otherwise Player 1's comes first."""

    rank: NDArray[np.int64]  # [player, trade]: from 0, the best; last resorts come last
    weight: NDArray[np.float64]  # [player, trade]
    pairs: NDArray[np.bool_]  # [player]: whether a weight is multiplied by the ways to pick the pieces


class Measure(str):
    """A measure, from :func:`read_measure`. It is equal to its name."""

    #: Those who move in turn: one if they play alike, and none for the uniform measure.
    players: tuple[Player, ...]

    @property
    def has_weights(self) -> bool:
        return any(player.weights for player in self.players)

    @property
    def counts_pairs(self) -> bool:
        """Whether some player weighs a move by the ways to pick its pieces."""
        return any(player.name == "pairs" for player in self.players)

    @property
    def uses_every_move(self) -> bool:
        """If not, play may keep to a small part of the game, and it is wasteful to list the whole."""
        return all(player.name not in STRATEGIES and all(player.weights.values()) for player in self.players)

    def require_moves(self, moves: Iterable[object]) -> None:
        """Refuse a weight that is for none of these moves. They are read only as far as is needed."""
        unknown = {key for player in self.players for key in player.weights}
        if not unknown:
            return
        spellings: dict[object, str] = {}
        for move in moves:
            if move in spellings:
                continue
            spellings[move] = "".join(words(move))
            unknown.difference_update(_keys(move))
            if _trade(move):
                unknown -= _KINDS  # a table may be weighed by either kind, even if it has none of one
            if not unknown:
                return
        key = min(unknown)
        typed = next(player.typed[key] for player in self.players if key in player.typed)
        examples = heapq.nlargest(4, spellings, key=lambda move: _likeness("".join(key), spellings[move]))
        moves = f"its moves include {', '.join(map(str, examples))}" if examples else "it has no moves"
        raise ValueError(
            f"in the measure {self!r}, {typed!r} names no move of this game, and no kind of move "
            f"such as 'split'; {moves}"
        )

    def weigher(self, describe: Callable[[Any], str]) -> Weigher:
        """A function from a position, its moves and the number played so far, to the moves that may be played."""

        @cache
        def view(turn: int, move: Any) -> tuple[tuple[int, ...], Fraction | int]:
            return self.players[turn].rank(move), self.players[turn].weight(move)

        def weigh(position: Any, moves: Iterable[Any], played: int) -> MoveWeights:
            turn = played % len(self.players)
            seen = {move: view(turn, move) for move in moves}
            best = min((rank for rank, _ in seen.values()), default=())
            weights = {move: weight for move, (rank, weight) in seen.items() if rank == best and weight}
            if seen and not weights:
                raise self.stuck(describe(position))
            if self.players[turn].name == "pairs":
                return {move: _ways(position, move) for move in weights}
            return weights

        return weigh

    def preferences(self, table: Table) -> Preferences:
        """What a kernel needs, for the table's trades in their order."""
        ranks = [_numbered([player.rank(move) for move in table.moves]) for player in self.players]
        weights = [[player.weight(move) for move in table.moves] for player in self.players]
        return Preferences(
            np.array(ranks, np.int64),
            np.array(weights, float),
            np.array([player.name == "pairs" for player in self.players]),
        )

    def stuck(self, position: str = "") -> ValueError:
        """The error for play that cannot go on."""
        message = f"under {self!r}, play reaches a position where every legal move has weight 0"
        where = f": {position}" if position else ""
        return ValueError(f"{message}{where}; use a small positive weight instead")


def read_measure(value: Any) -> Measure:
    """Any measure, from its name or from its parts.

    >>> read_measure(("Combine_Largest", {"split": 3})) == read_measure("combine largest against split=3")
    True
    """
    if isinstance(value, Measure):
        return value
    sides = re.split(r"(?i)\s(?:against|vs\.?)\s", value) if isinstance(value, str) else value
    sides = sides if isinstance(sides, tuple | list) else [sides]
    if len(sides) not in (1, 2):
        raise ValueError(f"a measure gives one way to play, or Player 1's and Player 2's, not {value!r}")
    players = {player.name: player for player in map(_read_player, sides)}
    if "uniform" in players and len(sides) > 1:
        raise ValueError(
            "'uniform' makes whole games equally likely, so one player cannot follow it; use 'random' for a player"
        )
    measure = Measure(" against ".join(players))
    measure.players = () if "uniform" in players else tuple(players.values())
    return measure


def random_or_uniform(value: Any, job: str) -> Measure:
    """The measure, for a job that can take no other."""
    if (measure := read_measure(value)) not in BASIC_MEASURES:
        raise ValueError(f"{job} takes only 'random' or 'uniform'; for {measure!r}, use length_law")
    return measure


def _read_player(way: Any) -> Player:
    if hasattr(way, "items"):
        given = list(way.items())
    elif isinstance(way, str) and "=" in way:
        given = [part.partition("=")[::2] for part in re.split("[,;]", way) if part.strip()]
    else:
        try:
            return Player(one_of(way, (*BASIC_MEASURES, "pairs", *STRATEGIES), "measure"))
        except (TypeError, ValueError) as error:
            raise type(error)(
                f"{error}; you may also give weights, such as {{'split': 3}} or 'split=3'"
            ) from None
    weights = {words(move): _read_weight(move, weight) for move, weight in given}
    name = ", ".join(f"{str(move).strip()}={str(weight).strip()}" for move, weight in given)
    if len(weights) < len(given) or any(key and _plural(key) in weights for key in weights):
        raise ValueError(f"the weights {name} name one move or kind twice; give it one weight")
    return Player(name or "random", weights, {words(move): str(move).strip() for move, _ in given})


def _likeness(one: str, other: str) -> float:
    return difflib.SequenceMatcher(a=one, b=other).ratio()


def _read_weight(move: object, weight: object) -> Fraction:
    """Read from its digits, so that 0.1 is a tenth."""
    with suppress(ValueError, ZeroDivisionError):
        fraction = Fraction(str(weight))
        if fraction == 0 or Fraction(1, _HEAVIEST) <= fraction <= _HEAVIEST:
            return fraction
    raise ValueError(f"the weight of {move!r} must be 0, or a number from 1e-20 to 1e20, not {weight!r}")


def _numbered(ranks: list[tuple[int, ...]]) -> list[int]:
    """Each rank's place among the different ones, from 0."""
    place = {rank: number for number, rank in enumerate(sorted(set(ranks)))}
    return [place[rank] for rank in ranks]


def _trade(move: object) -> Trade | None:
    trade = getattr(move, "trade", None)
    return trade if isinstance(trade, Trade) else None


def _keys(move: object) -> tuple[tuple[str, ...], ...]:
    """A move's name and its kind. If it is no trade, its kind is the first word of its name."""
    name, trade = words(getattr(move, "once", move)), _trade(move)
    kind = (trade.kind,) if trade else name[:1]
    return (name,) if kind == name else (name, kind, _plural(kind))


def _plural(kind: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(word + "s" for word in kind)


def _ways(position: Any, move: object) -> int:
    """The number of ways to pick the pieces that a move takes."""
    held = getattr(position, "pieces", position)  # a Position has Pieces, and a table's position is one
    trade, times = _trade(move), getattr(move, "times", 1)
    if not trade or not isinstance(held, Pieces):
        raise ValueError(f"'pairs' {_NEEDS_PIECES}")
    return math.prod(math.comb(held.count(piece), times * count) for piece, count in trade.takes.counts)


RANDOM = read_measure("random")

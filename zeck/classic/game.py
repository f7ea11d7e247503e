"""A complete game: a sequence of legal moves from N ones to the Zeckendorf decomposition."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from itertools import accumulate

from zeck.support.checks import instance
from zeck.support.memory import require_memory
from zeck.support.numerals import format_count
from zeck.support.progress import watch

from .rules import Move, Position, checked_n

# A move's name, or else any run of characters that are not separators, to be reported as a non-move.
_TOKEN = re.compile(r"""[CScs][ _]?[\d₀-₉]+|[^\s,;.'"()\[\]→>-]+""")
_BYTES_PER_MOVE = 32


@dataclass(frozen=True, init=False)
class Game:
    """A complete game on ``n``. Every move is checked; ``len`` and iteration give the moves.

    >>> game = zeck.Game.parse(4, "c1, c1 s2")
    >>> len(game), game.splits, game.winner, str(game)
    (3, 1, 1, 'C1 C1 S2')
    """

    n: int
    moves: tuple[Move, ...]

    def __init__(self, n: int, moves: Iterable[Move | str]) -> None:
        n = checked_n(n)
        if isinstance(moves, Mapping | Set) or not isinstance(moves, Iterable):
            raise TypeError(f"the moves must be a list in order, or text such as 'C1 C1 S2', not {moves!r}")
        moves = _TOKEN.findall(moves) if isinstance(moves, str) else moves
        heights = [n]
        played = []
        for number, name in enumerate(watch(moves, "Playing"), start=1):
            try:
                move = Move.parse(name)
            except ValueError as error:
                raise ValueError(f"move {number}: {error}") from None
            if not move.is_legal(heights):
                raise ValueError(f"move {number}, {move}, is illegal {Position(heights).describe_choices()}")
            move._change(heights)
            played.append(move)
        if (end := Position(heights)).moves():
            raise ValueError(
                f"the game is unfinished: it stops {end.describe_choices()}; "
                f"to play on from there, use zeck.board({format_count(n)}, moves=...)"
            )
        object.__setattr__(self, "n", n)
        object.__setattr__(self, "moves", tuple(played))

    @classmethod
    def parse(cls, n: int, text: str | None = None) -> "Game":
        """Read a game on ``n`` from its move names, in either case, with spaces, commas or arrows between."""
        if isinstance(n, str) and text is None:
            raise TypeError("N is missing; give it before the moves, as in Game.parse(4, 'C1 C1 S2')")
        if not isinstance(text, str):
            raise TypeError(f"the moves must be text such as 'C1 C1 S2', not {text!r}")
        return cls(n, text)

    @property
    def splits(self) -> int:
        """The number of splits."""
        return sum(move.is_split for move in self.moves)

    @property
    def winner(self) -> int:
        """The player who moves last, 1 or 2."""
        return 1 if len(self) % 2 else 2

    def counts(self) -> Counter[str]:
        """How often each move is played, by name or by ``Move``."""
        return Counter(map(str, self.moves))

    def positions(self) -> Iterator[Position]:
        """The start, then the position after each move."""
        return accumulate(self.moves, Position.play, initial=Position.start(self.n))

    def __len__(self) -> int:
        return len(self.moves)

    def __iter__(self) -> Iterator[Move]:
        return iter(self.moves)

    def __getitem__(self, index: int) -> Move:
        return self.moves[index]

    def __str__(self) -> str:
        return " ".join(map(str, self.moves))

    def __repr__(self) -> str:
        if len(self) > 200:
            return f"<Game on {self.n:,} with {len(self):,} moves>"
        return f"Game.parse({self.n}, '{self}')"

    def _repr_html_(self) -> str:
        from zeck.figures.move_list import game_html

        return game_html(self)


def checked_game(game: Game) -> Game:
    """A game, for a function that takes the moves of no other ruleset."""
    return instance(game, Game, "game", "sample_game(18), as this function is only for the Zeckendorf game")


def require_room_for_games(n: int, games: int = 1) -> int:
    """The bytes that a list of the games' moves can take. Too many is an error."""
    needed = (3 * n + 10) * games * _BYTES_PER_MOVE
    how_many = "1 game" if games == 1 else f"{format_count(games)} games"
    require_memory(
        needed,
        f"listing the moves of {how_many} on N = {format_count(n)}",
        "shortest_length, longest_length and sample_lengths give lengths without the moves",
    )
    return needed

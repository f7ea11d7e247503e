"""The board of the Zeckendorf game."""

from zeck.classic.engine import zeckendorf_game
from zeck.classic.fibonacci import fibs_up_to
from zeck.classic.rules import Position, combine, split
from zeck.figures.svg import bin_svg
from zeck.questions import winning_moves
from zeck.support.seeds import Seed

from .board import Board, Column


def board(
    start: int | Position, opponent: str = "perfect", player: int = 1, rng: Seed = None
) -> Board[Position]:
    """Play the game on N, or from any position, by clicking the moves under the bins.

    The opponent is ``"person"``, ``"random"`` or ``"perfect"``, and you are ``player`` 1 or 2.
    A perfect answer or a hint takes under a second up to N = 250.
    """
    rules = zeckendorf_game(start)
    bins = len(fibs_up_to(rules.start.n))

    def columns(position: Position) -> list[Column]:
        heights = (*position.heights, *[0] * bins)
        return [
            (
                bin_svg(k, heights[k - 1]),
                [] if k == bins else [combine(k), split(k)] if k > 1 else [combine(1)],
            )
            for k in range(1, bins + 1)
        ]

    return Board(rules, opponent, player, columns=columns, winning_moves=winning_moves, rng=rng)

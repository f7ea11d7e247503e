"""The board of the ordered game."""

from zeck.figures.palette import GREY, INK, PALE
from zeck.figures.svg import svg
from zeck.support.seeds import Seed
from zeck.widgets.board import Board, Column

from .engine import ruleset
from .exact import winning_moves
from .rules import Row, moves


def _columns(row: Row) -> list[Column]:
    at = {move.place: [move] for move in moves(row)}
    tile = (
        f'<rect x="24" y="4" width="38" height="38" rx="6" fill="{PALE}" stroke="{INK}"/>'
        '<text x="43" y="29" font-size="17">{term}</text>'
        f'<text x="43" y="56" font-size="10" fill="{GREY}">place {{place}}</text>'
    )
    return [
        (svg(86, 62, f"place {place} holds {term}", tile.format(term=term, place=place)), at.get(place, []))
        for place, term in enumerate(row, start=1)
    ]


def board(n: int, opponent: str = "perfect", player: int = 1, rng: Seed = None) -> Board[Row]:
    """Play the ordered game. The button under a term acts on it and on its right-hand neighbour.

    The arguments are those of :func:`zeck.board`. A perfect answer takes under a second up to n = 30.
    """
    return Board(ruleset(n), opponent, player, columns=_columns, winning_moves=winning_moves, rng=rng)

"""A game as a line of HTML."""

from itertools import islice

from zeck.classic.game import Game

from .palette import COMBINE, SPLIT

_MOST_MOVES = 300


def game_html(game: Game) -> str:
    """A game as a line of coloured moves."""
    underline = {"C": f"solid {COMBINE}", "S": f"dotted {SPLIT}"}
    chips = " ".join(
        f'<span style="border-bottom:3px {underline[move.kind]}">{move}</span>'
        for move in islice(game, _MOST_MOVES)
    )
    rest = f" … and {len(game) - _MOST_MOVES:,} more" if len(game) > _MOST_MOVES else ""
    return (
        f"<div>Game on N = {game.n:,}: length {len(game):,}, splits {game.splits:,}, "
        f"won by Player {game.winner}."
        f'<div style="font-family:monospace;line-height:1.9">{chips}{rest}</div></div>'
    )

"""Small SVG and HTML pictures of bins, positions and games. They need no plotting library."""

from html import escape
from itertools import islice

from zeck.classic.fibonacci import fib
from zeck.classic.game import Game
from zeck.classic.rules import Position
from zeck.support.checks import brief

from .palette import COMBINE, FAINT, INK, SPLIT

BIN_WIDTH = 58
_PIECE, _MOST_PIECES = 9, 12
_MOST_MOVES = 300


def svg(width: float, height: float, description: str, body: str) -> str:
    """An SVG picture on a white ground, which stays legible on a dark theme."""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" aria-label="{escape(description)}" '
        f'font-family="sans-serif" font-size="13" text-anchor="middle" fill="{INK}">'
        f'<rect width="{width}" height="{height}" fill="white"/>{body}</svg>'
    )


def _stack(x: int, rows: int, height: int, label: str) -> str:
    """A stack of pieces over its label. One too tall to draw fades out, and its number tells the rest."""
    floor, middle, drawn = 24 + rows * _PIECE, x + BIN_WIDTH // 2, min(height, rows)
    pieces = "".join(
        f'<rect x="{x + 12}" y="{floor - (i + 1) * _PIECE}" width="{BIN_WIDTH - 24}" height="{_PIECE - 2}" '
        f'rx="3" fill="{FAINT if height > rows and i >= rows - 2 else "#666"}"/>'
        for i in range(drawn)
    )
    count = f'<text x="{middle}" y="{floor - drawn * _PIECE - 6}">{brief(height)}</text>' if height else ""
    return (
        f'{pieces}{count}<path d="M{x + 6} {floor - 8}v9h{BIN_WIDTH - 12}v-9" fill="none" stroke="{INK}"/>'
        f'<text x="{middle}" y="{floor + 19}">{label}</text>'
    )


def _bin_label(k: int) -> str:
    value = f"={fib(k)}" if k < 12 else ""
    return f'F<tspan dy="3" font-size="9">{k}</tspan><tspan dy="-3">{value}</tspan>'


def heap_svg(height: int, label: str) -> str:
    """One stack of ``height`` counters with a label under it."""
    return svg(
        BIN_WIDTH,
        52 + _MOST_PIECES * _PIECE,
        f"{label}: {height}",
        _stack(0, _MOST_PIECES, height, escape(label)),
    )


def bin_svg(k: int, height: int) -> str:
    """Bin ``k`` alone, for the board."""
    body = _stack(0, _MOST_PIECES, height, _bin_label(k))
    return svg(BIN_WIDTH, 52 + _MOST_PIECES * _PIECE, f"bin {k} holds {height}", body)


def position_svg(position: Position, bins: int = 0, rows: int = 0) -> str:
    """A position's bins side by side; ``bins`` and ``rows`` ask for at least that much room."""
    heights = (*position.heights, *[0] * (bins - len(position.heights)))
    rows = min(max(*heights, rows, 2), _MOST_PIECES)
    body = "".join(_stack(i * BIN_WIDTH, rows, h, _bin_label(i + 1)) for i, h in enumerate(heights))
    return svg(len(heights) * BIN_WIDTH, 52 + rows * _PIECE, f"The position {position}", body)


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

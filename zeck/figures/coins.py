"""Pieces as coins in bins, drawn as SVG. The lines take the colour of the text, and so suit any theme."""

from html import escape

from zeck.classic.fibonacci import fib, fibs_up_to
from zeck.classic.rules import Position
from zeck.support.checks import brief

from .palette import COINS, INK

WIDTH = 64
_INSIDE, _LOWEST, _TALLEST, _RIM, _FOOT = 56, 56, 212, 22, 24
_RADII = 9, 12.5, 13.7, 17, 20, 23, 25


def _grid(k: int) -> tuple[float, int]:
    """The radius of the coins in bin k, and how many lie side by side."""
    radius = _RADII[min(k, len(_RADII)) - 1]
    return radius, int(_INSIDE // (2 * radius))


def depth_for(k: int, coins: int) -> float:
    """How deep bin k must be to show this many coins, up to a limit."""
    radius, across = _grid(k)
    return min(max(min(-(-coins // across), _TALLEST) * 2 * radius, _LOWEST), _TALLEST)


def coin(x: float, y: float, k: int, text: str, radius: float = 0) -> str:
    """A coin of the colour of bin k, and by default of its size."""
    radius = radius or _grid(k)[0] - 0.7
    size = min(radius * 1.15, 3 * radius / max(len(text), 1))
    return (
        f'<g data-piece="{k}"><circle cx="{x:g}" cy="{y:g}" r="{radius:g}" fill="{COINS[(k - 1) % len(COINS)]}" '
        f'stroke="#0005"/><text x="{x:g}" y="{y + 0.36 * size:.1f}" font-size="{size:.1f}" fill="{INK}" '
        f'font-family="sans-serif" font-weight="600" text-anchor="middle">{text}</text></g>'
    )


def svg(width: float, height: float, description: str, body: str) -> str:
    """An SVG picture, with a description for a reader who cannot see it."""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}" height="{height:g}" '
        f'viewBox="0 0 {width:g} {height:g}" role="img" aria-label="{escape(description)}" '
        f'font-family="sans-serif" font-size="11" text-anchor="middle" fill="currentColor">{body}</svg>'
    )


def _stack(k: int, count: int, depth: float, text: str, label: str, description: str) -> str:
    """As many of the coins as fit, under their number and over a label."""
    (radius, across), floor = _grid(k), _RIM + depth
    drawn = min(count, int(depth / (2 * radius) + 1e-9) * across)
    coins = ""
    for row, first in enumerate(range(0, drawn, across)):
        abreast, y = min(drawn - first, across), floor - radius * (2 * row + 1)
        coins += "".join(coin(WIDTH / 2 + radius * (2 * i - abreast + 1), y, k, text) for i in range(abreast))
    top = floor - 2 * radius * -(-drawn // across)
    number = f'<text x="{WIDTH / 2:g}" y="{top - 5:g}" opacity="0.75">{brief(count)}</text>' * (
        count > across
    )
    cup = (
        f'<path d="M2 {_RIM + 4}v{depth - 8:g}q0 6 6 6h{WIDTH - 16}q6 0 6 -6v{8 - depth:g}" fill="none" '
        'stroke="currentColor" stroke-opacity="0.55" stroke-width="1.5" stroke-linecap="round"/>'
    )
    foot = f'<text x="{WIDTH / 2:g}" y="{floor + 17:g}">{label}</text>'
    return svg(WIDTH, floor + _FOOT, description, cup + coins + number + foot)


def heap_picture(size: int, most: int, label: str) -> str:
    """A heap of plain counters, in a bin that would hold ``most``."""
    return _stack(1, size, depth_for(1, most), "", escape(label), f"{label}: {size}")


def _bin(k: int, height: int, depth: float) -> str:
    value = brief(fib(k))
    label = (
        f'F<tspan dy="3" font-size="8">{k}</tspan><tspan dy="-3">{f" = {value}" * (len(value) < 4)}</tspan>'
    )
    return _stack(k, height, depth, value, label, f"bin {k} holds {brief(height)}")


def bin_pictures(position: Position) -> list[str]:
    """Every bin of a position's game, each deep enough for any position of that game."""
    terms = fibs_up_to(position.n)
    depth = max(depth_for(k, position.n // term) for k, term in enumerate(terms, start=1))
    return [
        _bin(k, height, depth)
        for k, height in enumerate((*position.heights, *[0] * len(terms))[: len(terms)], start=1)
    ]


def position_svg(position: Position) -> str:
    """A position's bins side by side, on a white ground."""
    bins = list(enumerate(position.heights, start=1))
    depth = max(depth_for(k, height) for k, height in bins)
    row = "".join(
        f'<g transform="translate({(k - 1) * WIDTH})">{_bin(k, height, depth)}</g>' for k, height in bins
    )
    body = f'<rect width="100%" height="100%" fill="white"/><g color="{INK}">{row}</g>'
    return svg(len(bins) * WIDTH, _RIM + depth + _FOOT, f"The position {position}", body)

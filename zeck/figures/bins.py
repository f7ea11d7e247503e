"""Figures of bins, moves and single games."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from zeck.classic.fibonacci import fib, fibs_up_to
from zeck.classic.game import Game
from zeck.classic.rules import Move, Position
from zeck.support.checks import instance

from .graph import move_colour
from .palette import FAINT, GREY, INK, MOVE_COLOURS
from .style import canvas, colour_key, legend_above, styled, whole_ticks


def _draw_bins(
    axes: Axes, heights: Sequence[int], bins: int, left: float, marked: Sequence[int], colour: str
) -> None:
    """Stacks of pieces over their values. The top pieces of the bins in ``marked`` take the colour."""
    pieces = [(k, i, i >= h - marked.count(k)) for k, h in enumerate(heights, start=1) for i in range(h)]
    xs, ys, lit = zip(*pieces, strict=True)
    axes.bar(
        left + np.array(xs),
        0.8,
        0.72,
        np.array(ys) + 0.15,
        color=[colour if on else FAINT for on in lit],
        ec=INK,
        lw=0.4,
    )
    axes.hlines(np.zeros(bins), left + np.arange(bins) + 0.56, left + np.arange(bins) + 1.44, INK, lw=1.2)
    for k in range(1, bins + 1):
        axes.annotate(
            str(fib(k)), (left + k, 0), (0, -3), textcoords="offset points", ha="center", va="top", size=8
        )
    axes.set_axis_off()


@styled
def move_examples(examples: Mapping[Move, Position]) -> Figure:
    """Each move's position before and after, with the pieces that it takes and gives coloured."""
    alt = f"Bins before and after each of the moves {', '.join(map(str, examples))}."
    figure, panels = canvas(alt, -(-len(examples) // 2), 2, height=3.2)
    for axes, (move, position) in zip(panels.flat, examples.items(), strict=False):
        _draw_bins(axes, position.heights, 5, 0, move.takes, move_colour(move))
        _draw_bins(axes, position.play(move).heights, 5, 6.5, move.gives, move_colour(move))
        axes.annotate("", (6.9, 1), (5.6, 1), arrowprops={"arrowstyle": "-|>", "color": INK})
        takes, gives = (" + ".join(str(fib(k)) for k in side) for side in (move.takes, move.gives))
        axes.set(title=f"{move}:  {takes} → {gives}", xlim=(-0.2, 12.7), ylim=(-1, 3.2))
    colour_key(figure, MOVE_COLOURS)
    return figure


@styled
def filmstrip(game: Game) -> Figure:
    """The position after each move of a short game, with the new pieces coloured."""
    if len(game) > 30:
        raise ValueError(
            f"a filmstrip shows up to 30 moves, not {len(game):,}; use game_timeline or zeck.Replay"
        )
    positions, bins = list(game.positions()), len(fibs_up_to(game.n))
    rows = -(-len(positions) // 5)
    tallest = [max(max(p.heights) for p in positions[5 * row : 5 * row + 5]) + 1.6 for row in range(rows)]
    figure, panels = canvas(
        f"The bins after each move of the game {game}.",
        rows,
        5,
        0.4 + 0.35 * rows + 0.14 * sum(tallest),
        height_ratios=tallest,
    )
    for axes in panels.flat:
        axes.set_axis_off()
    for step, (axes, position, move) in enumerate(zip(panels.flat, positions, [None, *game], strict=False)):
        _draw_bins(axes, position.heights, bins, 0, move.gives if move else (), move_colour(move))
        axes.set(xlim=(0, bins + 1), ylim=(-1.5, tallest[step // 5] - 1.5))
        axes.set_title(f"{step}. {move}" if move else "start", size=9)
    colour_key(figure, MOVE_COLOURS)
    return figure


@styled
def position_plot(position: Position) -> Figure:
    """The bins of one position, with its legal moves."""
    figure, axes = canvas(f"The bins of the position {position}.", height=2.2)
    bins = len(fibs_up_to(position.n))
    _draw_bins(axes, position.heights, bins, 0, (), GREY)
    axes.set(xlim=(bins / 2 - 6, bins / 2 + 7), ylim=(-1, max(*position.heights, 5) + 0.2))
    axes.set_title(
        f"{position}: "
        + (f"you may play {', '.join(map(str, position.moves()))}" if position.moves() else "over")
    )
    return figure


@styled
def game_timeline(game: Game) -> Figure:
    """A game's moves in order: a square for Ck and a diamond for Sk, at height k."""
    instance(game, Game, "game", "sample_game(18)")
    title = f"N = {game.n:,}: length {len(game):,}, splits {game.splits:,}"
    figure, axes = canvas(f"The moves of one game in order. {title}.", height=2.8)
    size = float(np.clip(200 / max(len(game), 1), 2, 5))
    for (name, colour), marker in zip(MOVE_COLOURS.items(), "sD", strict=True):
        marks = [(t, move.k) for t, move in enumerate(game, start=1) if move_colour(move) == colour]
        axes.plot(*np.reshape(marks, (-1, 2)).T, marker, ms=size, mew=0, color=colour, label=name)
    indices = range(1, max(len(fibs_up_to(game.n)), 2))
    axes.set(xlabel="move number", xlim=(-0.01 * len(game), 1.01 * len(game) + 1))
    axes.set(ylabel="index k", ylim=(0.3, indices[-1] + 0.7), yticks=indices[:: 1 + len(indices) // 12])
    axes.set_title(title, loc="left")
    whole_ticks(axes.xaxis)
    legend_above(figure)
    return figure


@styled
def construction(games: Sequence[Game], kept: Sequence[int]) -> Figure:
    """Games of each length, one a row, lined up at the end. The last ``kept`` moves of each are outlined."""
    longest = max(map(len, games))
    figure, axes = canvas(
        f"{len(games)} games on N = {games[0].n}, one of each length, which share ever shorter endings.",
        height=1.3 + 0.3 * len(games),
    )
    for game, shared in zip(games, kept, strict=True):
        for back, move in enumerate(reversed(game.moves), start=1):
            axes.barh(len(game), 0.92, 0.72, back - 0.46, color=move_colour(move), alpha=0.75)
            axes.text(back, len(game), str(move), ha="center", va="center_baseline", size=8)
        axes.barh(len(game), shared + 0.02, 0.82, 0.49, fill=False, ec=INK, lw=1.2 * bool(shared))
    axes.set(
        xlim=(max(longest, 1) + 0.7, 0.3),
        xlabel="moves from the end",
        ylabel="length",
        yticks=list(map(len, games)),
    )
    whole_ticks(axes.xaxis)
    colour_key(figure, MOVE_COLOURS)
    return figure

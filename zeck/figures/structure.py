"""Figures of decompositions, levels and the extreme lengths (Chapters 1 to 3)."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from zeck.classic.game import Game

from .graph import move_colour
from .palette import COMBINE, FAINT, GREY, INK, MEASURE_COLOURS, MEASURE_NAMES, MOVE_COLOURS, PALE, SPLIT
from .style import canvas, colour_key, legend_above, styled, whole_ticks


@styled
def decompositions(terms: Mapping[int, Sequence[int]]) -> Figure:
    """For each number, a bar cut into the terms of its decomposition."""
    figure, axes = canvas(
        f"The numbers {min(terms)} to {max(terms)} as bars cut into Fibonacci numbers.", height=2.9
    )
    for n, parts in terms.items():
        lefts = np.cumsum([0, *parts[:-1]])
        axes.barh(n, parts, 0.78, lefts, color=[FAINT, PALE], ec=INK, lw=0.6)
        for left, part in zip(lefts, parts, strict=True):
            if part >= max(terms) / 75:
                axes.text(left + part / 2, n, str(part), ha="center", va="center_baseline", size=8)
    axes.set(
        yticks=list(terms), ylim=(max(terms) + 0.6, min(terms) - 0.6), ylabel="number", xlabel="running total"
    )
    whole_ticks(axes.xaxis)
    return figure


@styled
def level_climb(games: Mapping[str, tuple[Game, Sequence[int]]], ceiling: int) -> Figure:
    """The level after each move of some named games, and the level at which all of them end."""
    alt = f"The level rises with every move, and each game ends at level {ceiling}."
    figure, panels = canvas(alt, 1, len(games), 3, sharex=True, sharey=True)
    for axes, (name, (game, levels)) in zip(panels, games.items(), strict=True):
        axes.axhline(ceiling, color=GREY, ls=":")
        points = np.column_stack([range(len(levels)), levels])
        colours = [move_colour(move) for move in game]
        axes.add_collection(LineCollection(list(pairwise(points)), colors=colours, lw=2))
        axes.plot(len(game), ceiling, "o", color=INK, clip_on=False)
        axes.set(xlabel="moves played", xlim=(0, ceiling + 1), ylim=(0, 1.05 * ceiling + 1))
        axes.set_title(f"{name}: {len(game)}", loc="left")
        whole_ticks(axes.xaxis, axes.yaxis)
    panels[0].set_ylabel(f"level, N = {game.n}")
    colour_key(figure, MOVE_COLOURS)
    return figure


@styled
def slack(gaps: pd.Series) -> Figure:
    """By how much the bound exceeds the longest length, against N."""
    figure, axes = canvas(
        "The bound's excess over the longest length: small, and zero at a few N.", height=2.8
    )
    axes.vlines(gaps.index, 0, gaps, GREY, lw=1.6)
    sharp = gaps[gaps == 0]
    axes.plot(sharp.index, sharp, "o", color=INK, clip_on=False, label="the bound is sharp")
    axes.set(xlabel="N", ylabel="bound − longest length", ylim=(0, None), xlim=(0, None))
    whole_ticks(axes.yaxis)
    legend_above(figure)
    return figure


@styled
def lattice_paths(paths: Mapping[str, Sequence[int]], columns: int, title: str = "") -> Figure:
    """Named sequences of heights, each drawn as a path of up and down steps."""
    rows = -(-len(paths) // columns)
    figure, panels = canvas(
        f"{len(paths)} paths of up and down steps that never go below zero.",
        rows,
        columns,
        0.6 + 1.15 * rows,
        sharey=True,
        squeeze=False,
    )
    for axes, (name, heights) in zip(panels.flat, paths.items(), strict=False):
        axes.fill_between(range(len(heights)), heights, color=COMBINE, alpha=0.15, lw=0)
        axes.plot(heights, "o-", color=COMBINE, ms=3, clip_on=False)
        axes.set_title(name, size=9, loc="left")
        axes.grid(color=PALE)
        whole_ticks(axes.xaxis, axes.yaxis)
    tallest = max(max(heights) for heights in paths.values())
    panels[0, 0].set(ylim=(0, tallest + 0.5), yticks=range(0, tallest + 1, 1 + tallest // 4))
    figure.supxlabel("moves that touch the bin", size=10)
    figure.supylabel("height of the bin", size=10)
    if title:
        figure.suptitle(title, size=10.5)
    return figure


@styled
def count_against_bound(logs: pd.DataFrame) -> Figure:
    """Base-10 logarithms of the ``exact`` number of shortest games and of the ``bound``, against N."""
    figure, (left, right) = canvas(
        "The number of shortest games, and the Catalan bound far below it.", 1, 2, 3.1
    )
    left.plot(logs.exact, color=COMBINE, label="shortest games")
    left.plot(logs.bound, color=INK, drawstyle="steps-post", lw=1.2, label="Catalan bound")
    left.set(xlabel="N", ylabel=r"$\log_{10}$ of the number")
    right.plot(logs.exact - logs.bound, ".", color=GREY, ms=3)
    right.set(xlabel="N", ylabel=r"$\log_{10}$ (shortest games ÷ bound)")
    whole_ticks(left.xaxis, right.xaxis)
    legend_above(figure)
    return figure


@styled
def length_range(lengths: pd.DataFrame) -> Figure:
    """The ``shortest`` and ``longest`` lengths against N, and the mean under each measure between them."""
    figure, axes = canvas(
        "A wedge of possible lengths that widens with N, with the two mean lengths inside it."
    )
    axes.fill_between(lengths.index, lengths.shortest, lengths.longest, color=PALE)
    axes.plot(lengths.longest, color=SPLIT, label="longest")
    for measure in ("uniform", "random"):
        axes.plot(
            lengths[measure], "--", color=MEASURE_COLOURS[measure], label=f"mean, {MEASURE_NAMES[measure]}"
        )
    axes.plot(lengths.shortest, color=COMBINE, label="shortest")
    axes.set(xlabel="N", ylabel="length (moves)", xlim=(0, None), ylim=(0, None))
    legend_above(figure)
    return figure

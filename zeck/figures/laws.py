"""Figures of one or more laws of the length."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from zeck.probability.law import Law

from .palette import GREY, INK, MEASURE_COLOURS, MEASURE_NAMES
from .style import canvas, legend_above, styled


def colour_of(law: Law) -> str:
    """The colour of the law's measure."""
    return MEASURE_COLOURS.get(law.measure or "", GREY)


def name_of(law: Law) -> str:
    """The name of the law's measure."""
    return MEASURE_NAMES.get(law.measure or "", "law")


def draw_law(axes: Axes, law: Law, label: str | None = None, normal: bool = True, bins: int = 150) -> None:
    """Bars for a law on existing axes, and the normal curve with its mean and variance.

    Lengths too unlikely to see are left out, and neighbours are pooled if more than ``bins`` remain.
    """
    heights = law.probabilities.astype(float)
    first, last = np.flatnonzero(heights > heights.max() * 1e-4)[[0, -1]]
    pool = -(-(last - first + 1) // bins)
    starts = np.arange(first, last + 1, pool)
    pooled = np.add.reduceat(heights[: last + 1], starts) / pool
    centres = law.lengths[starts] + (pool - 1) / 2
    width = pool * (0.85 if len(starts) < 50 else 1)
    axes.bar(centres, pooled, width, color=colour_of(law), alpha=0.8, lw=0, label=label or name_of(law))
    if normal and law.var():
        mean, std = float(law.mean()), law.std()
        x = np.linspace(mean - 4 * std, mean + 4 * std, 200)
        curve = np.exp(-(((x - mean) / std) ** 2) / 2) / (std * np.sqrt(2 * np.pi))
        axes.plot(x, curve, color=INK, lw=1.2, label="normal curve")
    if len(starts) < 4:
        axes.update_datalim([(max(centres[0] - 2, 0), 0), (centres[-1] + 2, 0)])
    axes.set(
        xlabel="length of the game (moves)", ylabel="probability" if pool == 1 else "probability per length"
    )
    axes.xaxis.set_major_locator(
        MaxNLocator(4 if centres[-1] > 9999 else 6, integer=True, steps=[1, 2, 5, 10])
    )
    axes.xaxis.set_major_formatter("{x:,.0f}")


@styled
def law_plot(*laws: Law, title: str = "", normal: bool = True) -> Figure:
    """Laws on one pair of axes, each with its normal curve."""
    described = " and ".join(f"{name_of(law)} (mean {float(law.mean()):.1f})" for law in laws)
    figure, axes = canvas(f"Bar chart of the probability of each length of game: {described}.", height=3.2)
    for law in laws:
        draw_law(axes, law, normal=normal)
    axes.set_title(title, loc="left")
    legend_above(figure)
    return figure


@styled
def law_panels(laws: Mapping[str, Law], columns: int = 2) -> Figure:
    """Laws in separate titled panels, each with its normal curve."""
    rows = -(-len(laws) // columns)
    alt = f"Bar charts of the length of a game against the normal curve: {'; '.join(laws)}."
    figure, panels = canvas(alt, rows, columns, 0.9 + 2.1 * rows, squeeze=False)
    for axes, (title, law) in zip(panels.flat, laws.items(), strict=False):
        draw_law(axes, law, bins=90)
        axes.set_title(title, loc="left")
    legend_above(figure)
    return figure

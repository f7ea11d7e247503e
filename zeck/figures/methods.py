"""Figures of the two methods that reach large N (Chapter 5)."""

from collections.abc import Sequence

from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from .palette import COMBINE, FAINT, GREY, MEASURE_COLOURS, SPLIT
from .style import canvas, legend_above, styled, whole_ticks


@styled
def positions_by_level(every: Sequence[int], kept: Sequence[int], n: int) -> Figure:
    """How many positions each level has, and how many of them the trimmed sweep keeps."""
    figure, axes = canvas(
        f"At N = {n:,}, random play keeps to a thin band of the positions on each level.", height=3.2
    )
    axes.fill_between(range(len(every)), every, color=FAINT, lw=0, label=f"all {sum(every):,} positions")
    axes.fill_between(
        range(len(kept)), kept, color=MEASURE_COLOURS["random"], lw=0, label=f"the {sum(kept):,} kept"
    )
    axes.set(
        yscale="log", ylim=(1, None), xlim=(0, len(every)), xlabel="level", ylabel="positions on the level"
    )
    axes.set_title(f"N = {n:,}", loc="left")
    legend_above(figure)
    return figure


@styled
def meeting_chains(from_shortest: ArrayLike, from_longest: ArrayLike, n: int, settled: int) -> Figure:
    """The length after each sweep of two chains: all of it, and from the sweep ``settled`` on."""
    figure, (whole, late) = canvas(
        "Two chains start from the extreme lengths, meet, and stay together.", 1, 2, 3.1
    )
    for name, colour, lengths in (("shortest", COMBINE, from_shortest), ("longest", SPLIT, from_longest)):
        [line] = whole.plot(lengths, color=colour, lw=1.2, label=f"from a {name} game")
        late.plot(*line.get_xydata()[settled:].T, color=colour, lw=1.2)
    whole.axvline(settled, color=GREY, ls=":", lw=1)
    for axes, title in ((whole, f"N = {n:,}"), (late, "magnified")):
        axes.set(xlabel="sweeps", ylabel="length (moves)")
        axes.set_title(title, loc="left")
        axes.yaxis.set_major_formatter("{x:,.0f}")
        whole_ticks(axes.xaxis)
    legend_above(figure)
    return figure

"""The one style of every figure, and how a figure becomes a file."""

import io
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import LogLocator, MaxNLocator, ScalarFormatter
from matplotlib.transforms import Bbox
from PIL import Image, ImageOps

from .layout import Frames, boxes_of, holds, unmoved, whole
from .palette import MEASURE_COLOURS, MEASURE_MARKERS, MEASURE_NAMES
from .pixels import with_palette

WIDTH = 7.2
_DPI, _SCREEN_DPI, _PRINT_DPI = 140, 100, 200
_STYLE: list[str | Path] = ["default", Path(__file__).with_name("zeck.mplstyle")]
# Saving gives a figure that has no layout the default one, which would move a caller's axes.
_SAVING: list[Any] = [*_STYLE, {"figure.constrained_layout.use": False}]

A = ParamSpec("A")
# matplotlib's settings are global, so two threads that each restored them could leave ours in force.
_ONE_AT_A_TIME = threading.RLock()
# matplotlib remembers the sizes of texts and formulas for each canvas, so figures take turns on one.
_CANVAS = FigureCanvasAgg()


def styled(draw: Callable[A, Figure]) -> Callable[A, Figure]:
    """Draw in the paper's style without touching the caller's matplotlib settings."""

    @wraps(draw)
    def draw_in_style(*args: A.args, **kwargs: A.kwargs) -> Figure:
        with _ONE_AT_A_TIME:
            with matplotlib.style.context(_STYLE):
                figure = draw(*args, **kwargs)
                is_interactive = matplotlib.is_interactive()
            # Jupyter turns this on at pyplot's first use, and shows no later plot without it.
            matplotlib.interactive(is_interactive)
        return figure

    return draw_in_style


class PaperFigure(Figure):
    """A figure that shows itself, with its alt text, as the last line of a cell."""

    def draw(self, renderer: RendererBase) -> None:
        """An axis writes × 10⁶ for 1e6. One that needs no power has plain numbers, since a formula is slow to set."""
        for axis in (axis for axes in self.axes for axis in (axes.xaxis, axes.yaxis)):
            formatter = axis.get_major_formatter()
            if isinstance(formatter, ScalarFormatter):
                formatter.set_locs(list(axis.get_majorticklocs()))
                if formatter.get_offset():
                    formatter.set_useMathText(True)
        super().draw(renderer)

    def _repr_png_(self) -> tuple[bytes, dict[str, Any]]:
        return png_output(self)


def canvas(
    alt: str, rows: int = 1, columns: int = 1, height: float = 3.4, **options: Any
) -> tuple[Figure, Any]:
    """A page-wide figure and its axes. ``alt`` describes it to a reader who cannot see it."""
    figure = PaperFigure(figsize=(WIDTH, height))
    figure.set_label(alt)
    return figure, figure.subplots(rows, columns, **options)


def look(measure: str) -> dict[str, Any]:
    """The colour, marker and label of a measure, as keywords for ``plot``."""
    return {
        "color": MEASURE_COLOURS[measure],
        "marker": MEASURE_MARKERS[measure],
        "label": MEASURE_NAMES[measure],
    }


def verbatim(text: object) -> str:
    """A caller's text, with its dollar signs kept from starting mathematics."""
    return str(text).replace("$", r"\$")


def write_on(axes: Axes, x: float, y: float, text: object, size: float = 9.5, **options: Any) -> None:
    """Write a name or a number, as it is, in the middle of a box, a bar or a coin."""
    axes.text(x, y, str(text), ha="center", va="center_baseline", size=size, parse_math=False, **options)


def whole_ticks(*axes: Axis) -> None:
    """Put ticks at whole numbers only."""
    for axis in axes:
        axis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))


def plain_log_ticks(*axes: Axis) -> None:
    """Label a log axis 10, 20, 50, 100 if it is short, and 10, 100, 1,000 if it is not too long for that."""
    for axis in axes:
        low, high = axis.get_view_interval()
        if high / low < 2e4:
            axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high / low < 300 else (1,)))
            axis.set_major_formatter("{x:,g}")
            axis.set_minor_formatter("")


def error_bars(axes: Axes, x: Any, y: Any, error: Any, measure: str) -> None:
    """Estimates from samples, as open markers with bars of two standard errors."""
    style: dict[str, Any] = look(measure) | {"label": f"{MEASURE_NAMES[measure]}, sampled, ± 2 s.e."}
    axes.errorbar(x, y, 2 * error, ls="", mfc="white", capsize=2, lw=1, **style)


def colour_key(figure: Figure, colours: Mapping[str, str]) -> None:
    """A legend over the figure that names each colour."""
    keys = [Patch(color=colour, label=verbatim(name)) for name, colour in colours.items()]
    figure.legend(handles=keys, loc="outside upper center", ncols=len(keys))


def legend_above(figure: Figure, columns: int = 4) -> None:
    """One legend over all the panels, with each label once."""
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
    figure.legend(entries.values(), entries.keys(), loc="outside upper center", ncols=columns)


def render(figure: Figure, file_format: str = "png", dpi: int = _DPI) -> bytes:
    """The whole figure as the bytes of a file, with no date in it."""
    boxes: list[Bbox] = []

    def measure_once(drawn: Any) -> None:  # in the format's own fonts
        boxes[:] = boxes or boxes_of(figure, drawn.renderer)

    with _ONE_AT_A_TIME, matplotlib.style.context(_SAVING):
        listener = figure.canvas.mpl_connect("draw_event", measure_once)
        try:
            file = _saved(figure, file_format, dpi)
        finally:
            figure.canvas.mpl_disconnect(listener)
        needed = whole(figure, boxes)
        return file if holds(figure.bbox_inches, needed) else _saved(figure, file_format, dpi, needed)


def _saved(figure: Figure, file_format: str, dpi: int, box: Bbox | None = None) -> bytes:
    buffer = io.BytesIO()
    unstamped = {"png": {"Software": None}, "pdf": {"CreationDate": None}, "svg": {"Date": None}}
    with unmoved(figure) if box else nullcontext():
        figure.savefig(
            buffer, format=file_format, dpi=dpi, bbox_inches=box, metadata=unstamped.get(file_format)
        )
    return buffer.getvalue()


def raster(figure: Figure, dpi: int = _DPI, frames: Frames | None = None) -> Image.Image:
    """The whole figure's pixels, sooner than :func:`render` gives them.

    As one of a slider's ``frames`` it has the size of the first, and shrinks if it needs more room.
    """
    if not isinstance(figure, Figure):
        raise TypeError(f"a matplotlib Figure is needed here, not {figure!r}")
    if figure.canvas.manager:
        sys.modules["matplotlib.pyplot"].close(figure)  # or Jupyter would show it a second time
    frames = frames or Frames()

    def draw() -> list[Bbox]:
        _CANVAS.draw()
        return boxes_of(figure, _CANVAS.get_renderer())

    with _ONE_AT_A_TIME, matplotlib.style.context(_SAVING), _on_the_canvas(figure, dpi):
        needed = whole(figure, frames.draw(figure, draw))
        room = frames.room(figure, needed)
        box = Bbox.union([room, needed])
        if holds(figure.bbox_inches, box):
            return Image.fromarray(np.asarray(_CANVAS.buffer_rgba())).convert("RGB")
        picture = Image.open(io.BytesIO(_saved(figure, "png", dpi, box))).convert("RGB")
    return ImageOps.pad(picture, (int(room.width * dpi), int(room.height * dpi)), color="white")


@contextmanager
def _on_the_canvas(figure: Figure, dpi: int) -> Iterator[None]:
    own = {"dpi": figure.dpi, "facecolor": figure.get_facecolor(), "canvas": figure.canvas}
    _CANVAS.figure = figure
    figure.set(canvas=_CANVAS, dpi=dpi, facecolor="white")
    try:
        yield
    finally:
        figure.set(**own)


def png_output(figure: Figure, dpi: int = _DPI, frames: Frames | None = None) -> tuple[bytes, dict[str, Any]]:
    """A PNG for a notebook, and its Jupyter metadata."""
    buffer, picture = io.BytesIO(), raster(figure, dpi, frames)
    with_palette(picture).save(buffer, "png")
    return buffer.getvalue(), {"alt": figure.get_label(), "width": round(picture.width / dpi * _SCREEN_DPI)}


def for_print(figure: Figure) -> dict[str, bytes]:
    """A finer PNG and a PDF of a figure that has been drawn, by their endings. They keep the layout that it got."""
    with _ONE_AT_A_TIME, matplotlib.style.context(_SAVING), unmoved(figure):
        return {"png": png_output(figure, _PRINT_DPI)[0], "pdf": render(figure, "pdf", _PRINT_DPI)}

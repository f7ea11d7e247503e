"""The room that a figure takes, and one layout for all the frames of a slider."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import combinations
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import Collection
from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.spines import Spine
from matplotlib.transforms import Bbox

_MARGIN = 0.04  # in inches, as matplotlib's layout leaves
#: A figure's size, and where its axes and its own texts stand.
Places = tuple[tuple[Any, ...], ...]


def parts_of(figure: Figure | SubFigure) -> Iterator[Artist]:
    """The axes, legends and texts that stand on a figure itself, or on its subfigures."""
    for part in figure.get_children():
        if isinstance(part, SubFigure):
            yield from parts_of(part)
        elif part is not figure.patch and part.get_visible():
            yield part


def boxes_of(figure: Figure, renderer: RendererBase) -> list[Bbox]:
    """The box round each part of a figure that has just been drawn, labels and all, in inches."""
    found = [[box for box in _boxes(part, renderer) if box and any(box.size)] for part in parts_of(figure)]
    return [Bbox.union(boxes).transformed(figure.dpi_scale_trans.inverted()) for boxes in found if boxes]


def _boxes(part: Artist, renderer: RendererBase) -> Iterator[Bbox | None]:
    if not isinstance(part, Axes):
        yield part.get_tightbbox(renderer)
        return
    yield part.get_tightbbox(renderer, bbox_extra_artists=list(filter(_may_overhang, part.get_children())))
    for axis in (part.xaxis, part.yaxis):  # matplotlib 3.10 leaves out the length of their labels
        if part.axison and axis.get_visible() and axis.label.get_visible() and axis.label.get_text():
            yield axis.label.get_tightbbox(renderer)


def _may_overhang(child: Artist) -> bool:
    """Whether something in a panel may pass its edge. The panel measures each axis itself, with its spine."""
    # Words and insets may have a box to clip them, and not heed it.
    is_a_mark = isinstance(child, Patch | Line2D | Collection)
    is_clipped = is_a_mark and child.get_clip_on() and child.get_clip_box() is not None
    return child.get_visible() and not is_clipped and not isinstance(child, Axis | Spine)


def whole(figure: Figure, boxes: list[Bbox]) -> Bbox:
    """The figure's own box, enlarged for any of these that passes its edge."""
    page = figure.bbox_inches
    return Bbox.union([page, *(box.padded(_MARGIN) for box in boxes if not holds(page, box))])


def holds(outer: Bbox, inner: Bbox) -> bool:
    """Whether one box lies in another."""
    return outer.contains(*inner.min) and outer.contains(*inner.max)


def _is_tidy(figure: Figure, boxes: list[Bbox]) -> bool:
    """Whether the boxes keep clear of the figure's edge, and of each other."""
    roomy = [box.padded(_MARGIN / 4) for box in boxes]
    inside = all(holds(figure.bbox_inches, box) for box in roomy)
    return inside and not any(a.overlaps(b) for a, b in combinations(roomy, 2))


def _places(figure: Figure) -> Places:
    """What a layout depends on, and what it decides."""
    return (
        tuple(figure.get_size_inches()),
        tuple(axes.get_position(original=True).bounds for axes in figure.axes),
        tuple(text.get_position() for text in figure.texts),
    )


def _with_room_for_both(earlier: Places, now: Places) -> Places:
    """A layout whose axes keep the margins of each, so that frames do not go to and fro between the two."""
    size, of_axes, of_texts = now
    shared = [
        Bbox.intersection(Bbox.from_bounds(*one), Bbox.from_bounds(*other))
        for one, other in zip(earlier[1], of_axes, strict=True)
    ]
    return size, tuple(box.bounds if box else own for box, own in zip(shared, of_axes, strict=True)), of_texts


def _put(figure: Figure, where: Places) -> None:
    """Give a figure the places of another."""
    _, of_axes, of_texts = where
    for axes, bounds in zip(figure.axes, of_axes, strict=True):
        is_in_layout = axes.get_in_layout()
        axes.set_position(bounds)
        axes.set_in_layout(is_in_layout)
    for text, position in zip(figure.texts, of_texts, strict=True):
        text.set_position(position)


@contextmanager
def unmoved(figure: Figure) -> Iterator[None]:
    """Meanwhile, drawing a figure does not lay it out, provided that no layout is matplotlib's default."""
    engine = figure.get_layout_engine()
    figure.set_layout_engine(None)
    try:
        yield
    finally:
        figure.set_layout_engine(engine)


class Frames:
    """What the frames of one slider share, so that the picture holds still and is seldom laid out again."""

    def __init__(self) -> None:
        self._rooms: dict[tuple[float, ...], Bbox] = {}
        self._layouts: dict[Places, Places] = {}

    def draw(self, figure: Figure, draw: Callable[[], list[Bbox]]) -> list[Bbox]:
        """Draw a frame as an earlier one was laid out, if that leaves it tidy, and otherwise lay it out."""
        before = _places(figure)
        if figure.get_layout_engine() and before in self._layouts:
            _put(figure, self._layouts[before])
            with unmoved(figure):
                boxes = draw()
            if _is_tidy(figure, boxes):
                return boxes
        boxes = draw()
        if _is_tidy(figure, boxes):
            places = _places(figure)
            self._layouts[before] = _with_room_for_both(self._layouts.get(before, places), places)
        return boxes

    def room(self, figure: Figure, needed: Bbox) -> Bbox:
        """The box that the first frame of this size needed."""
        return self._rooms.setdefault(tuple(figure.get_size_inches()), needed)

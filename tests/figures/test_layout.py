"""Nothing of a figure is cropped, and a slider's frames hold still. Each test reads the pixels."""

import io
import shutil
import subprocess

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from PIL import Image

from zeck.figures.layout import Frames
from zeck.figures.style import canvas, png_output, raster, render, styled

LONG = "a long run of words, " * 7
RED = {"color": "red"}
OVERHANGS = {
    "x label": lambda axes: axes.set_xlabel("length (moves)", **RED),
    "y label": lambda axes: axes.set_ylabel(LONG[:70], **RED),
    "title": lambda axes: axes.set_title(LONG, **RED),
    "title of the figure": lambda axes: axes.figure.suptitle(LONG, **RED),
    "ticks": lambda axes: axes.set_xticks([0], [LONG[:20]], rotation=90, **RED),
    "text wholly outside": lambda axes: axes.figure.text(1.2, -0.3, "a note", **RED),
    "mark that is not clipped": lambda axes: axes.plot([1, 1.5], [1, 1], clip_on=False, scalex=False, **RED),
    "inset": lambda axes: axes.inset_axes((1.1, 0.2, 0.3, 0.3), facecolor="red"),
    "legend": lambda axes: axes.legend(["a line"], loc=(1.2, 0.5), labelcolor="red"),
    "legend out of the layout": lambda axes: axes.legend(
        ["a line"], loc=(1.2, 0.5), labelcolor="red"
    ).set_in_layout(False),
}


def plain(overhang, layout=None):
    figure = Figure(figsize=(6, 2.6), layout=layout)
    axes = figure.subplots()
    axes.plot([0, 1])
    OVERHANGS[overhang](axes)
    return figure


def from_pdf(figure):
    if not shutil.which("pdftoppm"):
        pytest.skip("needs Poppler")
    made = subprocess.run(
        ["pdftoppm", "-r", "140"], input=render(figure, "pdf"), capture_output=True, check=True
    )
    return made.stdout


FILES = {"page": lambda figure: png_output(figure)[0], "png": render, "pdf": from_pdf}


def red_size(picture):
    red, green, _ = np.asarray(picture.convert("RGB"), int).T
    return np.ptp(np.nonzero(red - green > 60), axis=1)


def has_clear_edges(picture):
    pixels = np.asarray(picture.convert("L"))
    return min(pixels[[0, -1]].min(), pixels[:, [0, -1]].min()) > 250


@pytest.mark.parametrize(
    ("overhang", "layout", "file"),
    [(overhang, None, "page") for overhang in OVERHANGS]
    + [(overhang, None, file) for overhang in ("x label", "legend") for file in ("png", "pdf")]
    + [("title", "constrained", file) for file in FILES],
)
def test_what_passes_a_figures_edge_is_shown_whole(overhang, layout, file):
    picture = Image.open(io.BytesIO(FILES[file](plain(overhang, layout))))
    roomy = io.BytesIO()
    plain(overhang).savefig(roomy, dpi=140, bbox_inches=Figure((6, 2.6)).bbox_inches.padded(3))
    assert has_clear_edges(picture)
    assert red_size(picture) == pytest.approx(red_size(Image.open(roomy)), rel=0.03, abs=3)


def test_an_enlarged_figure_keeps_its_scale_on_the_page_and_is_left_as_it_was():
    figure = plain("legend")
    before = figure.axes[0].get_position().bounds
    render(figure, "pdf")
    png, facts = png_output(figure)
    assert facts["width"] == round(Image.open(io.BytesIO(png)).width / 1.4) > 600
    assert (figure.get_layout_engine(), figure.axes[0].get_position().bounds) == (None, before)


@pytest.mark.parametrize("order", [list, reversed])
def test_frames_have_one_size_whatever_overhangs(order):
    frames = Frames()
    pictures = [raster(plain(overhang), frames=frames) for overhang in order(["x label", "title", "legend"])]
    assert len({picture.size for picture in pictures}) == 1
    assert all(has_clear_edges(picture) and red_size(picture).all() for picture in pictures)


def test_only_an_axis_that_needs_a_power_of_ten_is_set_as_mathematics():
    @styled
    def tiny():
        figure, axes = canvas("")
        axes.plot([0, 1], [0, 3e-9])
        return figure

    raster(figure := tiny())
    assert figure.axes[0].yaxis.get_offset_text().get_text() == r"$\times\mathdefault{10^{−9}}\mathdefault{}$"
    assert "0.4" in [label.get_text() for label in figure.axes[0].get_xticklabels()]


@styled
def two_panels(left="1", right="1"):
    figure, panels = canvas("Two panels", 1, 2, 2)
    figure.suptitle("Both")
    for axes, tick in zip(panels, (left, right), strict=True):
        axes.set(facecolor="blue", xticks=[])
        axes.set_yticks([0.5], [tick], **RED)
    return figure


def blue(picture):
    return (np.asarray(picture) == (0, 0, 255)).all(axis=2)


def test_a_frame_that_fits_the_last_layout_keeps_it(monkeypatch):
    frames = Frames()
    first = raster(two_panels("1,000"), frames=frames)
    assert not np.array_equal(blue(first), blue(raster(two_panels("1"))))
    monkeypatch.setattr(ConstrainedLayoutEngine, "execute", lambda *_: pytest.fail("laid out again"))
    assert np.array_equal(blue(first), blue(raster(two_panels("1"), frames=frames)))
    assert np.array_equal(first, raster(two_panels("1,000"), frames=frames))


def test_frames_that_need_room_on_different_sides_settle_on_one_layout(monkeypatch):
    frames, each = Frames(), [{"left": "1,000,000"}, {"right": "1,000,000"}]
    for wide in each:
        raster(two_panels(**wide), frames=frames)
    monkeypatch.setattr(ConstrainedLayoutEngine, "execute", lambda *_: pytest.fail("laid out again"))
    assert np.array_equal(*(blue(raster(two_panels(**wide), frames=frames)) for wide in each))


@pytest.mark.parametrize("panel", ["left", "right"])
def test_a_frame_that_would_be_cropped_or_overlap_is_laid_out_again(panel):
    frames, wide = Frames(), {panel: "1,000,000"}
    raster(two_panels(), frames=frames)
    assert np.array_equal(raster(two_panels(**wide), frames=frames), raster(two_panels(**wide)))

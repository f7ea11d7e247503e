import numpy as np
from PIL import Image

import zeck
from zeck.figures.pixels import with_palette
from zeck.figures.style import canvas, raster


def errors(picture):
    return np.abs(np.asarray(with_palette(picture).convert("RGB"), int) - np.asarray(picture)).max(axis=2)


def test_a_plot_needs_few_colours():
    picture = raster(zeck.law_plot(zeck.length_law(18)))
    assert len(with_palette(picture).getcolors()) < 64 and errors(picture).max() <= 20


def test_a_small_pale_fill_keeps_its_colour():
    picture = raster(zeck.game_graph(8))
    picture.paste((243, 244, 245), (2, 2, 6, 6))
    assert errors(picture)[:8, :8].max() == 0


def test_a_thin_grey_line_takes_no_tint_from_a_colour_near_it():
    picture = Image.new("RGB", (1000, 20), "white")
    picture.paste((124, 124, 124), (0, 10, 1000, 12))
    picture.putpixel((5, 5), (127, 106, 129))
    assert errors(picture)[10:12].max() == 0


def test_a_colour_scale_is_not_cut_into_bands():
    figure, axes = canvas("")
    axes.imshow([np.arange(256)], aspect="auto")
    assert errors(raster(figure))[200, 200:800].max() <= 4


def test_a_picture_with_more_fills_than_a_palette_has_colours():
    blocks = np.random.default_rng(0).integers(100, 140, (30, 30, 3), np.uint8)
    picture = Image.fromarray(blocks.repeat(4, axis=0).repeat(4, axis=1))
    assert len(with_palette(picture).getcolors()) == 256 and errors(picture).max() <= 6


def test_a_picture_too_small_to_have_a_fill():
    assert errors(Image.new("RGB", (2, 1), "teal")).max() == 0

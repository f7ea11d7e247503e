"""A picture in few colours, so that its file is small."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Pixels = NDArray[np.uint32]  # each has its red, green and blue in one word
_MOST_COLOURS = 256
# How far a colour may move, of 255 in red, green or blue: if it fills an area, and if it only smooths edges.
_FILL_ERROR, _EDGE_ERROR = 0.9, 20
# A colour that covers this many pixels counts as a fill, since a change would show even in a thin line.
_LINE_PIXELS = 1000


def with_palette(picture: Image.Image) -> Image.Image:
    """An RGB picture in at most 256 colours. A colour that only smooths edges gives way to one near it."""
    pixels = np.frombuffer(picture.tobytes("raw", "RGBX"), np.uint32)
    # A figure has few runs of one colour, and fewer colours, so the work is done on those.
    starts = np.append(0, np.flatnonzero(pixels[1:] != pixels[:-1]) + 1)
    lengths = np.diff(starts, append=len(pixels))
    colours, colour_of_run = np.unique(pixels[starts], return_inverse=True)
    allowed = np.full(len(colours), _EDGE_ERROR, np.float32)
    allowed[colour_of_run[_fills(pixels, picture.width, starts, lengths)]] = _FILL_ERROR
    allowed[np.bincount(colour_of_run, lengths) >= _LINE_PIXELS] = _FILL_ERROR

    channels = colours.view(np.uint8).reshape(-1, 4)[:, :3]
    chosen, nearest = _choose(channels, allowed)
    small = Image.frombytes("P", picture.size, np.repeat(nearest[colour_of_run], lengths).tobytes())
    small.putpalette(channels[chosen].tobytes())
    return small


def _fills(
    pixels: Pixels, width: int, starts: NDArray[np.intp], lengths: NDArray[np.intp]
) -> NDArray[np.intp]:
    """The runs whose middle is that of a square of 3 by 3 in one colour."""
    runs = np.flatnonzero(lengths >= 3)
    middles = starts[runs] + lengths[runs] // 2
    above_and_below = [row + column for row in (-width, width) for column in (-1, 0, 1)]
    neighbours = pixels.take(middles + np.array(above_and_below)[:, None], mode="clip")
    return runs[(neighbours == pixels[middles]).all(axis=0)]


def _choose(channels: NDArray[np.uint8], allowed: NDArray[np.float32]) -> tuple[list[int], NDArray[np.uint8]]:
    """A palette, and each colour's place in it. Each entry is the colour that those before it serve worst."""
    planes = np.array(channels.T, np.int16, order="C")
    gaps, nearest = np.full(len(allowed), 256, np.int16), np.zeros(len(allowed), np.uint8)
    chosen: list[int] = []
    while len(chosen) < _MOST_COLOURS:
        worst = int((gaps / allowed).argmax())
        if gaps[worst] <= allowed[worst]:
            break
        new_gaps = abs(planes - planes[:, [worst]]).max(axis=0)
        nearest[new_gaps < gaps] = len(chosen)
        gaps = np.minimum(gaps, new_gaps)
        chosen.append(worst)
    return chosen, nearest

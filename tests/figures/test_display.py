import io
from xml.etree import ElementTree

from PIL import Image

import zeck
from zeck import Position


def test_positions_games_and_laws_display_themselves():
    for position in (Position.start(1), Position([10**30, 2, 0, 1])):
        assert ElementTree.fromstring(position._repr_svg_()).get("aria-label") == f"The position {position}"
    html = zeck.sample_game(10**4, rng=1)._repr_html_()
    assert "more" in html and len(html) < 30_000
    png, facts = zeck.length_law(18)._repr_png_()
    assert (
        Image.open(io.BytesIO(png)).convert("RGBA").getpixel((0, 0)) == (255, 255, 255, 255)
        and "19.0" in facts["alt"]
    )

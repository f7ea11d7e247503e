"""What a Page shows: its captions, its stills, and what is left of them in a saved notebook."""

import copy
import shutil
import subprocess
import sys
from base64 import b64decode
from io import BytesIO

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from PIL import Image

import zeck
from zeck import nim, variants
from zeck.figures.style import canvas
from zeck.paper import Page, say
from zeck.paper.stills import WIDGET, captions_of, leave_stills, widget_name
from zeck.publisher.chapters import find_chapters, read_notebook


@pytest.fixture
def outputs(monkeypatch):
    shown = []

    def display(data, raw=False, metadata=None):
        shown.append({"data": data if raw else {"text/markdown": data.data}, "metadata": metadata or {}})

    monkeypatch.setattr("zeck.paper.page.display", display)
    return shown


def rendered(output):
    html = MarkdownIt().use(dollarmath_plugin).render(output["data"]["text/markdown"])
    page = BeautifulSoup(html, "html.parser")
    return page.text.strip(), {tag.name for tag in page.find_all()} - {"p"}


@pytest.mark.parametrize(
    ("typed", "read", "tags"),
    [
        ("a<b and c>d", "a<b and c>d", set()),
        ("<script>alert(1)</script> <!-- x -->", "<script>alert(1)</script> <!-- x -->", set()),
        ("*so* $a<b$ and c<i>d", "so a< b and c<i>d", {"em", "span"}),
        ("`a<b>` and ``c`<d>``", "a<b> and c`<d>", {"code"}),
        ("```\n<b>\n\n<i>\n```\n<u>", "<b>\n\n<i>\n\n<u>", {"pre", "code"}),
        ("```\n<b>", "<b>", {"pre", "code"}),
        ("> ```\n<b>", "<b>", {"blockquote", "pre", "code"}),
        (r"\[a<b\]", "[a<b]", set()),
        ("`one\n\n<b>\n\ntwo`", "`one\n<b>\ntwo`", set()),
        (r"\<b> costs \$5 <i> \$6", "<b> costs $5 <i> $6", set()),
        ("pyproject.toml", "pyproject.toml", set()),
        ("<https://oeis.org/A000045>", "https://oeis.org/A000045", {"a"}),
    ],
)
def test_a_sentence_reads_as_typed(outputs, typed, read, tags):
    say(typed)
    assert rendered(outputs[0]) == (read, tags)


def test_captions_and_settings_read_as_typed(outputs):
    word = "2*3*4 <b> $x$ `y`"
    Page("X").slider("words", lambda my_rule: canvas("")[0], "If a<b and c>d.", my_rule=([word, "b"], word))
    assert rendered(outputs[1])[0] == "Figure X.1. If a<b and c>d."
    leave_stills({"cells": [{"outputs": outputs}]})
    assert rendered(outputs[1])[0].startswith(
        f"Figure X.1. If a<b and c>d. Shown for my rule = {word}. This is"
    )


@pytest.mark.parametrize(
    ("make", "alt"),
    [
        (lambda: zeck.board(10**6, "person"), "Moves: C1"),
        (
            lambda: zeck.Board(zeck.Ruleset(500, lambda n: {f"${k}": k for k in range(n)}), "person"),
            "$0;  $1",
        ),
        (lambda: zeck.Replay(zeck.game_of_length(60, 100)), "length 100"),
    ],
)
def test_a_widget_of_any_size_supplies_its_own_still(outputs, make, alt):
    Page().widget("large", make(), caption="Play it.")
    leave_stills({"cells": [{"outputs": outputs}]})
    picture, caption = outputs
    assert picture["data"].keys() == {"image/png", "text/plain"} and alt in picture["data"]["text/plain"]
    assert "Play it. This is a still" in rendered(caption)[0]


def test_saving_leaves_other_packages_outputs_alone():
    marks = [{"live": value} for value in (True, None, "feed", "widget-1")]
    marks += [{"captions": value} for value in (None, ["still"], {"still": "a", "live": "b"})]
    theirs = [
        {"data": {WIDGET: {}, "text/markdown": "x", "image/png": ""}, "metadata": mark} for mark in marks
    ]
    data, metadata = zeck.board(5)._repr_mimebundle_()
    notebook = {"cells": [{"outputs": [*copy.deepcopy(theirs), {"data": data, "metadata": metadata}]}]}
    leave_stills(notebook)
    assert notebook["cells"][0]["outputs"][:-2] == theirs and WIDGET not in data


@pytest.mark.parametrize(
    "make",
    [
        lambda: zeck.board(9),
        lambda: zeck.board(variants.quilt(9)),
        lambda: zeck.Board(nim.fibonacci_nim(20)),
        lambda: zeck.Board(9, columns=lambda position: [("<b>HTML</b>", position.moves())]),
        lambda: zeck.Replay(zeck.game_of_length(7, 8)),
    ],
)
def test_a_lone_widget_is_saved_as_a_png_and_one_line_on_how_to_wake_it(make):
    data, metadata = make()._repr_mimebundle_()
    outputs = [{"data": data, "metadata": metadata}]
    for _ in range(2):
        leave_stills({"cells": [{"outputs": outputs}]})
    picture, line = outputs
    assert (
        picture["data"].keys() == {"image/png", "text/plain"} and "Run All" in line["data"]["text/markdown"]
    )
    pixels_by_shade = Image.open(BytesIO(b64decode(picture["data"]["image/png"]))).convert("L").histogram()
    ink, paper = sum(pixels_by_shade[:128]), pixels_by_shade[255]
    assert 200 < ink < paper


def test_a_widget_saved_in_format_4_is_still_recognised():
    data = {"text/html": "<div><svg/></div>", "text/plain": "Any words"}
    assert widget_name({"data": data, "metadata": {"live": "widget-2"}}) == "widget-2"


def test_a_slider_that_cannot_reach_n_says_so_once_in_its_caption(outputs):
    Page("X").slider("small", lambda N: canvas("")[0], "Small games.", N=(range(4, 16), 120))
    _, caption = outputs
    assert [text.partition("games. ")[2] for text in caption["metadata"]["captions"].values()] == [
        "Shown for N = 15 (the nearest to 120).",
        "It starts at N = 15 (the nearest to 120).",
    ]


def test_every_saved_widget_of_the_paper_is_recognised():
    saved = [
        o for path in find_chapters() for cell in read_notebook(path).cells for o in cell.get("outputs", [])
    ]
    for key, recognise in (("live", widget_name), ("captions", captions_of)):
        marked = [output for output in saved if key in output.get("metadata", {})]
        assert marked and all(map(recognise, marked))


@pytest.mark.slow
@pytest.mark.large
def test_nbconvert_keeps_the_stills(pytestconfig, tmp_path):
    template = shutil.copy(pytestconfig.rootpath / "docs/template.ipynb", tmp_path)
    subprocess.run([sys.executable, "-m", "nbconvert", "--execute", "--to", "html", template], check=True)
    page = BeautifulSoup((tmp_path / "template.html").read_bytes(), "html.parser")
    pictures = page.select(".jp-OutputArea img")
    assert [picture["src"][:14] for picture in pictures] == ["data:image/png"] * 2
    assert not page.select(".jupyter-widgets")
    assert "Shown for N = 20." in page.text

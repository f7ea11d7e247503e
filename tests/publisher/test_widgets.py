"""The widgets of a reader's notebook, on its site in a real browser."""

import re
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image

from zeck.publisher.build import build
from zeck.publisher.chapters import Notebook, read_notebook
from zeck.publisher.site.pages import notebook_page

pytestmark = [pytest.mark.browser, pytest.mark.slow]
expect = pytest.importorskip("playwright.sync_api").expect
CODE = r"""import zeck
from zeck.figures.style import canvas
from zeck.paper import Page, say
page = Page()
page.slider(
    "law",
    lambda rule, N: canvas(f'"<b>{N}"')[1].set_title(N).figure,
    "If a<b and c>d, $a<b$ *so* <script>document.title = 'run'</script>",
    rule=([r"<i>\(x\)", "large"], r"<i>\(x\)"),
    N=(lambda rule: [1, 10**6, 10**12] if rule == "large" else range(1, 6), 1),
)
say("Then x<y and z>w.")
starts = {f"<b>  {n}": zeck.Position.start(n) for n in range(9, 14)}
page.widget("board", zeck.Board(zeck.zeckendorf_game(9), "person", starts=starts), caption="Play.")
page.widget("replay", zeck.Replay(zeck.game_of_length(34, 40)), caption="Watch.")"""
TEXT = f"""<span class="screen-only">Drag it.</span>

<details><summary>Answer</summary>

Forty-two.

</details>

$${" + ".join(map(str, range(100, 120)))}$$

|{"1.215542961777|" * 8}
|{"-|" * 8}"""

PARAGRAPHS = "\n\n$$\\sum_k k$$\n\nMore." * 30
LONG = f"""> **Lemma 1.** So.{PARAGRAPHS}

Here we use Lemma 1 and Figure 2.{PARAGRAPHS}

A sum ${" + ".join(["a_k"] * 30)}$, and one term $\\left({"x" * 70}\\right)$."""


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    cells = [
        new_markdown_cell("# A study"),
        new_code_cell(CODE),
        new_markdown_cell(TEXT),
        new_markdown_cell(LONG),
        new_markdown_cell("## Last\n\n## Very last"),
    ]
    nbformat.write(new_notebook(cells=cells), folder / "study.ipynb")
    build(folder / "out", [folder / "study.ipynb"])
    return next(
        path for path in (folder / "out/site").glob("*.html") if "zeck-widget" in path.read_text("utf-8")
    )


def widgets(page, path=None):
    if path:
        page.goto(path.as_uri())
    expect(page.locator("figure.zeck-live")).to_have_count(3)
    return page.locator(".zeck-slider"), *page.locator(".zeck-board").all()


def test_a_readers_text_stays_text(page, study):
    slider, board, _ = widgets(page, study)
    caption = page.locator(".zeck-live-caption").first
    expect(caption.locator("mjx-container")).to_have_count(1)
    assert "If a<b and c>d," in caption.inner_text() and "<script>" in caption.inner_text()
    assert page.title() != "run" and caption.locator("em").inner_text() == "so"
    expect(page.get_by_text("Then x<y and z>w.", exact=True)).to_be_visible()
    expect(slider.get_by_role("button").first).to_have_text(r"<i>\(x\)")
    expect(slider.locator("img")).to_have_attribute("alt", '"<b>1"')
    expect(board.get_by_label("Game")).to_have_value("<b>  9")


def values(page):
    return page.locator(".zeck :is(input, select)").evaluate_all("controls => controls.map(c => c.value)")


def go_back_to_study(page, study):
    """The search page changes its address as it starts, which Playwright can take for the end of going back."""
    page.go_back()
    page.wait_for_url(lambda url: url.startswith(study.as_uri()))


@pytest.mark.parametrize("way", ["back", "reload", "link"])
def test_the_address_keeps_each_setting_and_the_game(page, study, way):
    slider, board, replay = widgets(page, study)
    board.get_by_label("Game").select_option(index=3)
    expect(board.get_by_role("img", name="bin 1 holds 12")).to_be_visible()
    board.get_by_role("button", name="C1", exact=True).click()
    board.get_by_label("Opponent").select_option("random")
    expect(board.locator("code")).to_have_text(re.compile("C1 .."))
    moves = board.locator("code").inner_text()
    for thumb in (replay, slider):
        thumb.get_by_role("slider").press("End")
    expect(page).to_have_url(re.compile(r"law\.N=5$"))
    if way == "back":
        page.goto(study.with_name("search.html").as_uri())
        go_back_to_study(page, study)
    elif way == "reload":
        page.reload()
    else:
        address, page = page.url, page.context.new_page()
        page.goto(address)
    slider, board, replay = widgets(page)
    expect(slider.locator("img")).to_have_attribute("alt", '"<b>5"')
    expect(slider).to_be_in_viewport()
    expect(replay).to_contain_text("After move 40 of 40")
    expect(board.locator("code")).to_have_text(moves)
    assert values(page) == ["4", "5", "<b>  12", "random", "1", "40"]


def test_a_garbled_address_gives_the_nearest_setting(page, study):
    asked = "law.rule=none law.N=4.4 board.game=0 board.opponent=me board.player=3 board.moves=0-7-0 replay.move=length"
    page.goto(study.as_uri() + "?" + "&".join(f"study-{part}" for part in asked.split()))
    _, board, _ = widgets(page)
    expect(board.locator("code")).to_have_text("C1")
    assert values(page) == ["3", "4", "<b>  9", "person", "1", "0"]


def height_of(page, element):
    """Its place on the screen, once the page has stopped scrolling."""
    page.wait_for_function("arrival.isSettled")
    last = None
    while last != (last := element.bounding_box()["y"]):
        page.wait_for_timeout(150)
    return last


@pytest.mark.parametrize(
    ("fragment", "leaves_the_page"), [("#very-last", False), ("#lemma-1", False), ("#very-last", True)]
)
def test_back_returns_to_where_the_reader_was(new_page, study, fragment, leaves_the_page):
    page = new_page(reduced_motion="reduce")
    page.goto(study.as_uri() + fragment)
    link = page.get_by_role("link", name="Lemma 1")
    height_of(page, link)
    page.get_by_text("Answer").click()
    link.scroll_into_view_if_needed()
    before = height_of(page, link)
    if leaves_the_page:
        link.evaluate("link => link.href = 'search.html'")
    link.click()
    expect(page.locator("#zeck-query" if leaves_the_page else "#lemma-1")).to_be_in_viewport()
    go_back_to_study(page, study)
    assert height_of(page, link) == pytest.approx(before, abs=2)


def test_a_link_to_a_figure_does_not_reload_the_page(page, address):
    page.goto(address.removesuffix("index.html") if address.startswith("http") else f"{address}?from=mail")
    _, board, _ = widgets(page)
    board.evaluate("board => board.dataset.same = 'yes'")
    page.get_by_role("link", name="Figure 2").click()
    expect(board).to_be_in_viewport()
    expect(board).to_have_attribute("data-same", "yes")


def test_only_a_winning_move_is_praised(new_page, study):
    page = new_page(reduced_motion="reduce")
    _, board, _ = widgets(page, study)
    status = board.get_by_role("status")
    board.get_by_label("Opponent").select_option("perfect")
    while "wins" not in status.inner_text():
        board.locator(".zeck-moves button:enabled").first.click()
        expect(board).to_have_attribute("aria-busy", "false")
    board.get_by_label("You are").select_option("2")
    expect(board).to_have_attribute("aria-busy", "false")
    expect(status.locator("b")).to_have_text("Player 2 wins.")
    board.get_by_role("button", name="Undo").click()
    expect(board).to_have_attribute("aria-busy", "false")
    board.locator(".zeck-moves button:enabled").first.click()
    expect(status.locator("b")).to_have_text("Player 2 wins: well played!")


def test_on_a_phone_a_long_formula_breaks_or_has_a_cue(new_page, study):
    page = new_page(390)
    widgets(page, study)
    page.wait_for_function("arrival.isSettled")
    paragraph = page.locator("p", has_text="A sum")
    cut_off = paragraph.locator(".math").evaluate_all("all => all.map(box => box.scrollWidth > 390)")
    assert cut_off == [False, True] and paragraph.locator(".zeck-cue").count() == 1
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_an_enlarged_figure_opens_on_the_part_that_was_tapped(new_page, study):
    page = new_page(390)
    slider, *_ = widgets(page, study)
    width = slider.locator("img").bounding_box()["width"]
    slider.locator("img").click(position={"x": 0.6 * width, "y": 50})
    large = page.locator(".zeck-enlarged img").bounding_box()
    assert large["x"] + 0.6 * large["width"] == pytest.approx(390 / 2, abs=3)


def test_buttons_step_a_slider_and_stop_at_its_ends(new_page, study):
    page = new_page(390)
    slider, *_ = widgets(page, study)
    back, onward = (slider.get_by_role("button", name=f"{way} N") for way in ("Previous", "Next"))
    expect(back).to_be_disabled()
    onward.click()
    expect(slider.locator("img")).to_have_attribute("alt", '"<b>2"')
    for _ in range(5):
        page.keyboard.press("Enter")
    expect(slider.locator("img")).to_have_attribute("alt", '"<b>5"')
    expect(onward).to_be_disabled()
    back.click()
    expect(slider.get_by_role("textbox")).to_have_value("4")
    assert slider.get_by_role("slider").bounding_box()["width"] > 120


def test_a_typed_number_meets_the_newest_choices_and_fits_its_box(new_page, study):
    slider, *_ = widgets(new_page(390), study)
    slider.evaluate(
        """slider => {
          slider.querySelector("button:last-child").click();
          Object.assign(slider.querySelector("[type=text]"), {value: "9e11"}).dispatchEvent(new Event("change"));
        }"""
    )
    expect(slider).to_contain_text(f"The nearest N on this slider is {10**12}.")
    expect(slider.get_by_role("textbox")).to_have_value(str(10**12))
    assert slider.get_by_role("textbox").evaluate("box => box.scrollWidth <= box.clientWidth")


@pytest.fixture(params=["from disk", "served"])
def address(request, study):
    if request.param == "from disk":
        yield study.as_uri()
        return
    handler = partial(SimpleHTTPRequestHandler, directory=study.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{study.name}"
        server.shutdown()


def test_a_sliders_download_is_the_setting_on_show(page, study, address):
    def saved(scope):
        with page.expect_download() as download:
            scope.get_by_role("link", name="PNG").click(delay=200)
        picture = Image.open(download.value.path(), formats=["png"])
        return download.value.suggested_filename, picture.convert("RGB").tobytes()

    def frame(number):
        return Image.open(study.parents[1] / f"live/study/study-law/{number}.webp").convert("RGB").tobytes()

    page.goto(address)
    slider, *_ = widgets(page)
    caption = page.locator(".zeck-live-caption").first
    assert caption.get_by_role("link", name="PDF").get_attribute("href") == "figures/study-law.pdf"
    assert saved(caption) == ("study-law_rule=-i-x-_N=1.png", frame(0))
    slider.get_by_role("button", name="large").click()
    expect(slider.get_by_role("slider")).to_have_attribute("max", "2")
    slider.get_by_role("textbox").fill("1e6")  # and the click on the link ends the typing
    assert saved(caption) == ("study-law_rule=large_N=1000000.png", frame(6))
    expect(caption).to_contain_text("of rule = large, N = 1000000")
    expect(caption.get_by_role("link")).to_have_count(1)  # the PDF is of the first setting
    slider.locator("img").click()
    assert saved(page.locator(".zeck-enlarged")) == ("study-law_rule=large_N=1000000.png", frame(6))


@pytest.mark.large
def test_a_slider_with_another_still_opens_on_its_own_first_frame(page, tmp_path):
    code = """from zeck.figures.style import canvas
from zeck.paper import Page
Page().slider("s", lambda N: canvas("frame")[0], "A.", still=canvas("still", height=7)[0], N=([1, 2], 1))"""
    nbformat.write(new_notebook(cells=[new_code_cell(code)]), tmp_path / "own.ipynb")
    build(tmp_path / "out", [tmp_path / "own.ipynb"])
    page.goto((tmp_path / "out/site/index.html").as_uri())
    assert page.get_by_alt_text("frame").evaluate("image => image.naturalHeight < image.naturalWidth / 2")
    expect(page.locator("figcaption").get_by_role("link")).to_have_text(["PNG"])


def test_the_frames_and_graphs_of_version_0_3_still_play(page, study, tmp_path):
    out = shutil.copytree(study.parents[1], tmp_path / "out")
    for frame in list(out.glob("live/*/*/*.webp")):
        Image.open(frame).save(frame.with_suffix(".png"))
        frame.unlink()
    for graph in list(out.glob("live/*/*/[0-9].json")):
        graph.with_suffix(".js").write_text(f"document.currentScript.data = {graph.read_text()};")
        graph.unlink()
    shutil.rmtree(out / "site/live")
    document = notebook_page(
        read_notebook(out / "notebooks/study.ipynb"), Notebook(out / "notebooks/study.ipynb"), False
    )
    for name, content in document.files.items():
        (out / "site" / name).parent.mkdir(parents=True, exist_ok=True)
        (out / "site" / name).write_bytes(content)
    slider, board, _ = widgets(page, out / "site" / study.name)
    slider.get_by_role("slider").press("End")
    expect(slider.get_by_role("img", name="<b>5")).to_be_visible()
    expect(board.get_by_role("img", name="bin 1 holds 9")).to_be_visible()


def test_a_printed_page_has_stills_and_answers_and_no_digit_is_lost(new_page, study):
    page = new_page(color_scheme="dark")
    slider, *_ = widgets(page, study)
    slider.get_by_role("slider").press("End")
    expect(page.locator("table")).to_have_attribute("style", re.compile("--ems"))
    page.set_viewport_size({"width": 657, "height": 900})
    page.emulate_media(media="print")
    expect(page.locator("figure img:visible")).to_have_count(3)
    expect(page.locator(".zeck:visible")).to_have_count(0)
    expect(page.get_by_text("N = 1.")).to_be_visible()
    expect(page.get_by_text("Drag it.")).to_be_hidden()
    assert page.get_by_text("Forty-two.").evaluate("answer => answer.checkVisibility()")
    for wide in (page.locator("table"), page.locator("div.math mjx-math").first):
        assert 500 < wide.evaluate("wide => wide.getBoundingClientRect().right") <= 657


def test_a_lost_frame_is_reported(chromium, study, tmp_path):
    site = shutil.copytree(study.parent, tmp_path / "site")
    next(site.glob("live/*/*law/1.js")).unlink()
    with chromium.new_page() as page:
        slider, *_ = widgets(page, site / study.name)
        slider.get_by_role("slider").press("ArrowRight")
        expect(slider).to_contain_text("N = 2 could not be loaded.")
        expect(slider.locator("img")).to_be_hidden()
        expect(page.get_by_role("link", name="PNG")).to_have_count(0)
        slider.get_by_role("slider").press("ArrowRight")
        expect(slider.get_by_role("img", name="<b>3")).to_be_visible()
        expect(slider).not_to_contain_text("could not be loaded")


def test_a_board_takes_clicks_while_pieces_fly_and_keys_as_they_come(page, study):
    _, board, _ = widgets(page, study)
    flying = board.evaluate(
        """async board => {
          const seen = [];
          for (const name of ["C1", "C1", "C2", "Undo", "S2"]) {
            seen.push(board.querySelector(".zeck-flying") !== null);
            [...board.querySelectorAll("button")].find(b => b.textContent.startsWith(name)).click();
            await new Promise(resume => setTimeout(resume));
          }
          return seen;
        }"""
    )
    assert all(flying[1:]) and board.locator("code").inner_text() == "C1 C1 S2"
    board.get_by_label("Opponent").select_option("perfect")
    board.get_by_label("You are").select_option("2")
    for _ in range(4):
        board.get_by_label("Game").press("ArrowDown")
    expect(board.get_by_role("img", name="bin 1 holds 11")).to_be_visible()
    expect(board.get_by_label("Game")).to_have_value("<b>  13")


def test_a_phone_scrolls_past_a_slider_reads_the_bins_and_closes_the_contents(new_page, study):
    page = new_page(390, has_touch=True, is_mobile=True)
    slider, _, replay = widgets(page, study)
    touch = page.context.new_cdp_session(page)
    for thumb in (slider.get_by_role("slider"), replay.get_by_role("slider")):
        thumb.evaluate("thumb => thumb.scrollIntoView({block: 'center', behavior: 'instant'})")
        area, top = thumb.bounding_box(), page.evaluate("scrollY")
        x, y = area["x"] + 0.9 * area["width"], area["y"] + area["height"] / 2
        for step, kind in enumerate(["touchStart", *["touchMove"] * 4, "touchEnd"]):
            points = [{"x": x + step, "y": y - 12 * step}] * (kind != "touchEnd")
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        page.wait_for_function(f"scrollY > {top}")
        assert thumb.input_value() == "0"
        thumb.tap()
        expect(thumb).not_to_have_value("0")
    sizes = page.locator(".zeck-column .zeck-label").evaluate_all(
        "labels => labels.map(label => parseFloat(getComputedStyle(label).fontSize) * label.getScreenCTM().a)"
    )
    assert len(sizes) > 12 and min(sizes) >= 11
    page.locator(".secondary-toggle:visible").tap()
    page.get_by_role("dialog").get_by_role("link", name="Very last").tap()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.get_by_role("heading", name="Very last")).to_be_in_viewport()

"""JupyterLab and the site in a real browser. Everything is served from loopback or read from disk."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from inspect import ismodule
from pydoc import locate
from urllib.parse import unquote, urlparse
from urllib.request import url2pathname

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

import zeck
from zeck import nim, ordered
from zeck.paper.chapters import find_chapters
from zeck.paper.site import make_site

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
LAB_SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}
pytestmark = [
    pytest.mark.browser,
    pytest.mark.slow,
    pytest.mark.skipif(not CHROMIUM, reason="the browser tests need Chromium on the PATH"),
]
playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=120_000)


@pytest.fixture
def page():
    """A page that may load nothing from outside; attempts are listed in ``page.outside``."""
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(viewport={"width": 1300, "height": 1000})
        page.set_default_timeout(120_000)
        page.outside = []

        def refuse(route):
            page.outside.append(route.request.url)
            route.abort()

        page.route(lambda url: urlparse(url).hostname not in (None, "127.0.0.1"), refuse)
        yield page
        browser.close()


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """A JupyterLab server on a copy of the notebooks: a function that runs one, or some code, in a page."""
    home, token = tmp_path_factory.mktemp("lab"), secrets.token_hex()
    folder = shutil.copytree(find_chapters()[0].parent, home / "notebooks")
    for plugin, choice in LAB_SETTINGS.items():
        path = home / f"config/lab/user-settings/@jupyterlab/{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(choice))
    environment = os.environ | {
        f"JUPYTER_{name.upper()}_DIR": str(home / name) for name in ("config", "data", "runtime")
    }
    options = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", f"--IdentityProvider.token={token}"),
        *("--LabApp.expose_app_in_browser=True", "--LabApp.news_url=", "--LabApp.extension_manager=readonly"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL) as server:
        try:
            while not (info := next(home.glob("runtime/jpserver-*.json"), None)) or not info.stat().st_size:
                assert server.poll() is None, "JupyterLab did not start"
                time.sleep(0.2)
            url = json.loads(info.read_text())["url"]

            def run(page, name, code=None):
                if code:
                    metadata = nbformat.read(find_chapters()[0], 4).metadata
                    nbformat.write(
                        new_notebook(cells=[new_code_cell(code)], metadata=metadata), folder / name
                    )
                page.goto(f"{url}lab/workspaces/{secrets.token_hex(4)}/tree/{name}?token={token}")
                page.wait_for_function(
                    "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle'"
                )
                page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")

            yield run
        finally:
            server.terminate()


def test_a_slider_changes_its_figure_in_place(page, lab):
    lab(page, "2-shortest-games.ipynb")
    image, handle = page.locator("img.widget-image"), page.locator(".noUi-handle")
    expect(handle).to_be_visible()
    seen = {image.screenshot()}
    image.evaluate("element => element.dataset.original = 'yes'")
    for x, shown in ((1299, "89"), (0, "1")):
        before = image.get_attribute("src")
        handle.hover()
        page.mouse.down()
        page.mouse.move(x, handle.bounding_box()["y"], steps=5)
        page.mouse.up()
        expect(page.locator(".widget-readout")).to_have_text(shown)
        expect(image).not_to_have_attribute("src", before)
        seen.add(image.screenshot())
    expect(image).to_have_attribute("data-original", "yes")
    assert len(seen) == 3 and image.count() == 1
    assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0 and not page.outside


def test_a_whole_game_on_the_board(page, lab):
    lab(page, "board.ipynb", "import zeck\nzeck.board(10, opponent='perfect', player=2, rng=1)")
    board = page.locator(".zeck-board")
    moves, status = board.locator("code"), board.get_by_role("status")

    def click(name):
        board.get_by_role("button", name=name, exact=True).click()

    expect(moves).to_have_text("C1")
    expect(board.get_by_role("img", name="bin 1 holds 8")).to_be_visible()
    click("C1")
    expect(moves).not_to_have_text("C1")
    click("Undo")
    expect(moves).to_have_text("C1")
    while "wins" not in status.inner_text():
        before = moves.inner_text()
        click("Hint")
        click(board.get_by_text("Winning:").inner_text().removeprefix("Winning: ").split(", ")[0])
        expect(moves).not_to_have_text(before)
    assert zeck.Game.parse(10, moves.inner_text()).winner == 2 and "Player 2 wins" in status.inner_text()


def test_long_work_shows_a_bar_and_can_be_interrupted(page, lab):
    lab(page, "long.ipynb", "import zeck\nzeck.sample_lengths(10**11, 2)")
    expect(page.locator(".widget-hprogress")).to_be_visible()
    page.evaluate("void jupyterapp.commands.execute('notebook:interrupt-kernel')")
    expect(page.get_by_text("KeyboardInterrupt").first).to_be_visible()
    expect(page.locator(".widget-hprogress")).to_be_hidden()


def test_a_replay_plays_to_the_end(page, lab):
    lab(page, "replay.ipynb", "import zeck\nzeck.Replay(zeck.Game.parse(4, 'C1 C1 S2'))")
    page.get_by_role("button", name="Next", exact=True).click()
    expect(page.get_by_text("After move 1 of 3, C1.")).to_be_visible()
    page.locator(".widget-play button").first.click()
    expect(page.get_by_text("After move 3 of 3, S2. Player 1 wins.")).to_be_visible()


@pytest.fixture(scope="module")
def site(executed, tmp_path_factory):
    made = {}
    for path in find_chapters():
        notebook, figures = executed(path)
        made[f"notebooks/{path.name}"] = nbformat.writes(notebook).encode()
        made |= {f"figures/{figure.name}": figure.read_bytes() for figure in figures.iterdir()}
    folder = tmp_path_factory.mktemp("site")
    for name, content in make_site(made).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


@pytest.mark.parametrize("name", ["index", *(path.stem for path in find_chapters()[1:]), "references", "api"])
def test_a_page_of_the_site_is_whole_at_phone_width(page, site, name):
    faults = []
    page.on("requestfailed", lambda request: faults.append(request.url))
    page.on("pageerror", lambda error: faults.append(error.message))
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto((site / f"{name}.html").as_uri())
    if name not in ("references", "api"):
        page.evaluate("MathJax.startup.promise")
        assert page.locator("mjx-container").count() > 10 and page.locator("mjx-merror").count() == 0
        assert page.locator("figure img").count() == page.locator("figcaption", has_text="Figure").count() > 1
        assert page.locator("a.download[href$='.ipynb']").count() == 1
        assert "$" not in page.locator("article").inner_text()
    if name == "api":
        public = {
            f"{package.__name__}.{name}" for package in (zeck, nim, ordered) for name in package.__all__
        }
        documented = page.evaluate("[...document.querySelectorAll('dt[id]')].map(term => term.id)")
        assert {name for name in public - set(documented) if not ismodule(locate(name))} == set()
    assert page.evaluate("[...document.images].filter(i => !i.naturalWidth || !i.alt).map(i => i.src)") == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    for link in map(urlparse, page.evaluate("[...document.querySelectorAll('a[href]')].map(a => a.href)")):
        if link.scheme == "file":
            target = site / url2pathname(link.path)
            assert target.is_file() and (
                not link.fragment or f'id="{unquote(link.fragment)}"'.encode() in target.read_bytes()
            )
    assert not faults and not page.outside


def test_the_site_can_be_searched_from_disk(page, site):
    page.goto((site / "search.html").as_uri() + "?q=Dyck")
    expect(page.locator("#search-results a[href^='2-shortest-games']").first).to_be_visible()
    assert not page.outside

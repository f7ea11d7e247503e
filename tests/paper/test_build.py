"""``zeck paper`` on small notebooks of the tests' own, and the package as an installed wheel."""

import os
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from zeck.paper.build import build
from zeck.paper.chapters import find_chapters
from zeck.paper.output import Output

DRAW = """
import zeck
from zeck.figures.bins import position_plot
from zeck.paper.page import Page
print(repr(N))
Page("1").figure("bins", position_plot(zeck.Position.start(N)), "Ones.")
"""


@pytest.fixture
def paper(tmp_path):
    """Build chapter 1 of a two-notebook paper, or all of it."""
    source = tmp_path / "source"
    source.mkdir()

    def run(code=DRAW, settings=None, chapters=("1",), text="Text."):
        cells = [
            new_markdown_cell(f"# One\n\n{text}"),
            new_code_cell("N = 3", metadata={"tags": ["parameters"]}),
        ]
        metadata = {"kernelspec": {"name": "python3", "language": "python", "display_name": "Python 3"}}
        nbformat.write(
            new_notebook(cells=[*cells, new_code_cell(code)], metadata=metadata), source / "1-one.ipynb"
        )
        opening = [new_markdown_cell("# Opening"), new_markdown_cell("## References")]
        nbformat.write(new_notebook(cells=opening, metadata=metadata), source / "0-opening.ipynb")
        build(tmp_path / "out dir", chapters, settings, source=source)
        return tmp_path / "out dir"

    return run


@pytest.mark.slow
def test_a_chapter_is_built_with_another_n_and_rebuilt_beside_the_users_files(paper):
    out = paper()
    (out / "figures" / "1-mine.png").write_text("mine")
    paper(settings={"n": "1e1"})
    assert nbformat.read(out / "notebooks" / "1-one.ipynb", 4).cells[-1].outputs[0].text == "10\n"
    assert sorted(path.name for path in (out / "figures").iterdir()) == [
        "1-bins.pdf",
        "1-bins.png",
        "1-mine.png",
    ]
    assert (out / "figures" / "1-bins.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("assert N == 4", "AssertionError.*N == 4"),
        ("import warnings; warnings.warn('careful')", "warned.*careful"),
        ("import os; os._exit(1)", "Kernel died"),
        ("raise SystemExit(0)", "stopped"),
    ],
)
def test_a_failure_names_the_notebook_and_the_cause(paper, tmp_path, code, cause):
    with pytest.raises(ValueError, match=f"1-one.ipynb.*{cause}"):
        paper(code)
    assert not list((tmp_path / "out dir").iterdir())


@pytest.mark.slow
def test_a_warning_from_the_site_fails_the_build(paper):
    with pytest.raises(ValueError, match=r"(?s)site did not build.*9-missing"):
        paper(chapters=(), text="[a broken link](9-missing.ipynb)")


@pytest.mark.parametrize("name", ["5", "05", "Gaussian", "5-gaussian", "notebooks/5-gaussian.ipynb"])
def test_a_chapter_may_be_named_several_ways(name):
    assert [path.name for path in find_chapters([name])] == ["5-gaussian.ipynb"]


def test_only_our_own_unedited_files_are_replaced_or_removed(tmp_path):
    Output(tmp_path).publish({"site/a": b"1", "site/b": b"1", "site/c": b"1", "other": b"1"})
    (tmp_path / "site/b").write_text("edited")
    (tmp_path / "site/theirs").write_text("theirs")
    (tmp_path / "site/link").symlink_to(tmp_path / "other")
    for name in ("site/b", "site/theirs", "site/link", "site", "other/inside"):
        with pytest.raises(ValueError, match="move it"):
            Output(tmp_path).publish({"site/a": b"2", name: b"2"})
        assert (tmp_path / "site/a").read_text() == "1"
    Output(tmp_path).publish({"site/a": b"2"}, replacing=("site/",))
    left = {path.name: path.read_text() for path in (tmp_path / "site").iterdir()}
    assert left == {"a": "2", "b": "edited", "theirs": "theirs", "link": "1"}


def python(code, **options):
    return subprocess.run(
        [sys.executable, *code], capture_output=True, text=True, check=True, **options
    ).stdout


def test_importing_loads_nothing_heavy_and_the_core_knows_no_relative():
    code = (
        "import sys, zeck; print('numpy' in sys.modules); [getattr(zeck, name) for name in zeck.__all__];"
        "print(any(name.startswith(('zeck.nim', 'zeck.ordered')) for name in sys.modules))"
    )
    assert python(["-c", code]).split() == ["False", "False"]


@pytest.mark.slow
def test_an_installed_wheel_works_elsewhere_with_no_writable_cache(pytestconfig, tmp_path):
    python(["-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=pytestconfig.rootpath)
    [wheel] = tmp_path.glob("*.whl")
    python(["-m", "zipfile", "-e", wheel, tmp_path / "installed"])
    # A file where each cache folder would go stops even the superuser from writing there.
    for folder in {path.parent for path in (tmp_path / "installed").rglob("*.py")}:
        (folder / "__pycache__").touch()
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    environment |= {
        "PYTHONPATH": str(tmp_path / "installed"),
        "XDG_CACHE_HOME": str(wheel),
        "MPLCONFIGDIR": str(tmp_path),
    }
    options = {"cwd": tmp_path, "env": environment}
    assert str(tmp_path) in python(["-c", "from zeck.support.paths import DATA; print(DATA)"], **options)
    python(["-m", "zeck", "paper", "--out", "out", "-c", "2", "-N", "13"], **options)
    assert "510 shortest games" in (tmp_path / "out/notebooks/2-shortest-games.ipynb").read_text(
        encoding="utf-8"
    )

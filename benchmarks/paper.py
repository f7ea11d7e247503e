"""How long the paper takes, from a fresh clone of the last commit and then after each kind of edit. Takes 6 minutes.

It needs git, make, pandoc and TeX, and a machine that is otherwise idle.
"""

import os
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

ROOT = Path(__file__).parents[1]
CHAPTER = "notebooks/2-shortest-games.ipynb"
FIGURES = "zeck/chapters/shortest_games.py"
# So that the clone installs and compiles everything, and draws every frame.
LEFT_OUT = ("CONDA_PREFIX", "NUMBA_CACHE_DIR", "PYTHONPATH", "ZECK_DRAFT")


def make(clone: Path, target: str) -> dict[str, float]:
    """The seconds until make printed a line with each first word."""
    variables = {name: value for name, value in os.environ.items() if name not in LEFT_OUT}
    began, seconds = time.perf_counter(), {}
    with subprocess.Popen(
        ["make", target], cwd=clone, env=variables, stdout=subprocess.PIPE, text=True
    ) as run:
        for line in run.stdout:
            seconds[line.split(" ")[0]] = time.perf_counter() - began
    if run.returncode:
        raise SystemExit(f"make {target} failed")
    return seconds | {"end": time.perf_counter() - began}


def edit(clone: Path, cell_type: str, addition: str) -> None:
    notebook = nbformat.read(clone / CHAPTER, 4)
    cell = [cell for cell in notebook.cells if cell.cell_type == cell_type][1]
    cell.source += addition
    nbformat.write(notebook, clone / CHAPTER)


def report(job: str, seconds: float) -> None:
    print(f"{job:68} {seconds:6.1f} s", flush=True)


def report_one_chapter(changed: str, seconds: dict[str, float]) -> None:
    chapter = seconds["[1/1]"] - seconds["Running"]
    report(f"make paper after {changed} is changed: its chapter", chapter)
    report(f"make paper after {changed} is changed: the rest", seconds["end"] - chapter)


def main() -> None:
    with TemporaryDirectory() as folder:
        subprocess.run(["git", "clone", "--quiet", ROOT, clone := Path(folder, "zeck")], check=True)
        first = make(clone, "paper")
        report("A fresh clone: installed", first["Running"])
        report("A fresh clone: something to read", first["Meanwhile,"])
        report("A fresh clone: everything", first["end"])
        report("make paper with nothing changed", make(clone, "paper")["end"])
        report("make pdf straight after make paper", make(clone, "pdf")["end"])
        edit(clone, "markdown", " Indeed.")
        report("make paper after one word is changed", make(clone, "paper")["end"])
        edit(clone, "markdown", " Truly.")
        report("make pdf after one word is changed", make(clone, "pdf")["end"])
        edit(clone, "code", "\n# changed")
        report_one_chapter("one cell of code", make(clone, "paper"))
        with (clone / FIGURES).open("a", encoding="utf-8") as module:
            module.write("# changed\n")
        report_one_chapter("the code of its figures", make(clone, "paper"))
        size = sum(path.stat().st_size for path in (clone / "build/site").rglob("*") if path.is_file())
        print(f"The site, with its PDFs: {size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()

"""Refresh the outputs saved in a checkout's notebooks: ``python -m zeck.paper.refresh [CHAPTER ...]``."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from zeck.support.files import write_atomically
from zeck.support.paths import NOTEBOOKS

from .chapters import find_chapters
from .execute import execute

_README_FIGURE = "5-laws.png"


def refresh(chapters: list[str]) -> None:
    """Run each notebook and save it in place, with the README's copy of its figure."""
    for notebook in find_chapters(chapters):
        print(notebook.name, flush=True)
        with TemporaryDirectory() as figures:
            write_atomically(notebook, nbformat.writes(execute(notebook, Path(figures))).encode() + b"\n")
            if (figure := Path(figures, _README_FIGURE)).exists():
                write_atomically(NOTEBOOKS.parent / "docs" / _README_FIGURE, figure.read_bytes())


if __name__ == "__main__":
    refresh(sys.argv[1:])

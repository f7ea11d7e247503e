"""Refresh the outputs saved in a checkout's notebooks: ``python -m zeck.paper.refresh [CHAPTER ...]``."""

import sys
from pathlib import Path

from zeck.support.files import write_atomically
from zeck.support.paths import ROOT

from .chapters import find_chapters
from .execute import Executed, execute

_README_FIGURE = "5-laws.png"


def refresh(chapters: list[str]) -> None:
    """Run each notebook and save it in place, with the README's copy of its figure."""

    def keep(path: Path, executed: Executed) -> None:
        write_atomically(path, executed.content)
        if figure := executed.files.get(f"figures/{_README_FIGURE}"):
            write_atomically(ROOT / "docs" / _README_FIGURE, figure)
        print(path.name, flush=True)

    execute({path: {} for path in find_chapters(chapters)}, keep, live=False)


if __name__ == "__main__":
    refresh(sys.argv[1:])

"""Finding notebooks: the paper's chapters and neighbours, or a reader's own."""

from collections.abc import Iterable
from pathlib import Path

import nbformat

from zeck.support.paths import NOTEBOOKS

_NEIGHBOURS = "neighbours"


def find_chapters(names: Iterable[str] = ()) -> list[Path]:
    """The notebooks that these numbers, letters or titles name, in reading order; all of them if none is given."""
    notebooks = sorted(
        [*NOTEBOOKS.glob("?-*.ipynb"), *NOTEBOOKS.glob(f"{_NEIGHBOURS}/n?-*.ipynb")], key=_name
    )
    chosen = set()
    for name in names:
        word = "-".join(Path(name).name.lower().removesuffix(".ipynb").replace("_", " ").split())
        word = word.lstrip("0") or word[:1]
        matches = [
            path
            for path in notebooks
            if word in (path.stem.lower(), *path.stem.lower().split("-", 1))
            or word == path.parent.name == _NEIGHBOURS
        ]
        if not matches:
            raise ValueError(
                f"there is no chapter {name!r}; choose from {', '.join(p.stem for p in notebooks)}"
            )
        chosen.update(matches)
    return sorted(chosen, key=_name) or notebooks


def _name(path: Path) -> str:
    """A path itself would sort without regard to case on Windows."""
    return path.name


def is_chapter(notebook: Path) -> bool:
    """Whether this is one of the paper's own notebooks."""
    return notebook.resolve().parent in (NOTEBOOKS.resolve(), NOTEBOOKS.resolve() / _NEIGHBOURS)


def find_notebooks(paths: Iterable[Path]) -> list[Path]:
    """These notebooks, and those in these folders."""
    found: dict[str, Path] = {}
    for path in paths:
        if not path.exists():
            raise ValueError(
                f"there is no notebook or folder {path}; a chapter of the paper is chosen with -c"
            )
        notebooks = sorted(path.glob("[!.]*.ipynb")) if path.is_dir() else [path]
        if not notebooks or notebooks[0].suffix != ".ipynb":
            raise ValueError(f"{path} is neither an .ipynb notebook nor a folder that holds one")
        for notebook in notebooks:
            if not (other := found.setdefault(notebook.name.lower(), notebook)).samefile(notebook):
                raise ValueError(
                    f"{other} and {notebook} have the same name; build them into different folders"
                )
    return list(found.values())


def read_notebook(path: Path) -> nbformat.NotebookNode:
    """A Python notebook, or an error that names the file."""
    try:
        notebook = nbformat.read(path, 4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path} is not a Jupyter notebook: {str(error).splitlines()[0]}") from None
    if (language := notebook.metadata.get("kernelspec", {}).get("language", "python")).lower() != "python":
        raise ValueError(f"{path} is in {language}, and zeck runs notebooks in Python")
    return notebook


def figure_names(notebook: nbformat.NotebookNode) -> list[str]:
    """The names of the figures in a notebook's outputs."""
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return [output.metadata.figure for output in outputs if "figure" in output.get("metadata", {})]

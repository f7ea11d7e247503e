"""The paper's notebooks, and the parameters that each one takes."""

import ast
from collections.abc import Iterable, Mapping
from pathlib import Path

import nbformat

from zeck.support.checks import parse_whole_number
from zeck.support.paths import NOTEBOOKS


def find_chapters(names: Iterable[str] = (), folder: Path = NOTEBOOKS) -> list[Path]:
    """The notebooks that these numbers, letters or titles name, in reading order; all of them if none is given."""
    notebooks = sorted(folder.glob("?-*.ipynb"))
    chosen = set()
    for name in names:
        word = "-".join(Path(name).name.lower().removesuffix(".ipynb").replace("_", " ").split())
        word = word.lstrip("0") or word[:1]
        matches = [
            path for path in notebooks if word in (path.stem.lower(), *path.stem.lower().split("-", 1))
        ]
        if not matches:
            raise ValueError(
                f"there is no chapter {name!r}; choose from {', '.join(p.stem for p in notebooks)}"
            )
        chosen.update(matches)
    return sorted(chosen) or notebooks


def parameter_names(notebook: Path) -> list[str]:
    """The names that the notebook's parameters cell sets."""
    cells = [
        cell for cell in nbformat.read(notebook, 4).cells if "parameters" in cell.metadata.get("tags", [])
    ]
    nodes = [node for cell in cells for node in ast.walk(ast.parse(cell.source))]
    return [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]


def assign_parameters(notebooks: list[Path], settings: Mapping[str, str]) -> dict[Path, dict[str, int]]:
    """Give each setting to the notebooks that take it. papermill would only warn of one that none takes."""
    known = {notebook: parameter_names(notebook) for notebook in notebooks}
    values = {}
    for typed, text in settings.items():
        name = typed.strip().upper()
        if not any(name in names for names in known.values()):
            takes = ", ".join(sorted({name for names in known.values() for name in names}))
            where = ", ".join(notebook.name for notebook in notebooks)
            raise ValueError(f"unknown parameter {typed!r} for {where}; the parameters are {takes}")
        values[name] = parse_whole_number(text, name, 0 if name == "SEED" else 1)
    return {
        notebook: {name: values[name] for name in names if name in values}
        for notebook, names in known.items()
    }


def figure_names(notebook: Path) -> list[str]:
    """The names of the figures in a notebook's saved outputs."""
    outputs = [output for cell in nbformat.read(notebook, 4).cells for output in cell.get("outputs", [])]
    return [output.metadata.figure for output in outputs if "figure" in output.get("metadata", {})]

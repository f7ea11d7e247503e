"""Build the paper, or a reader's notebooks: executed notebooks, figures and the site."""

import base64
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from zeck.support.files import sole_writer

from .chapters import figure_names, read_notebook
from .execute import Executed, execute
from .output import Output
from .parameters import assign_parameters
from .site import make_site
from .site.pages import files_beside

_PICTURES = {"image/png": "png", "image/jpeg": "jpg", "image/svg+xml": "svg", "application/pdf": "pdf"}


def build(
    out: Path,
    notebooks: list[Path],
    settings: Mapping[str, Any] | None = None,
    report: Callable[[str], None] = print,
) -> None:
    """Run the notebooks into ``out``, and then make ``out/site`` from every notebook that zeck has built there."""
    jobs = assign_parameters(notebooks, settings or {})
    if out.exists() and not out.is_dir():
        raise ValueError(f"{out} is a file where a folder is needed; move it, or choose another folder")
    with sole_writer(out / ".zeck-lock", out):
        output = Output(out)
        expected = [name for path in notebooks for name in _figure_files(figure_names(read_notebook(path)))]
        output.require_free([*(f"notebooks/{path.name}" for path in notebooks), *expected, "site/index.html"])
        owners: dict[str, Path] = {}
        finished: list[Path] = []

        def keep(path: Path, executed: Executed) -> None:
            files = (
                executed.files
                | _loose_figures(executed.notebook, path.stem)
                | files_beside(executed.notebook, path)
            )
            for name in files:
                if owners.setdefault(name, path) != path:
                    raise ValueError(
                        f"{owners[name].name} and {path.name} both make {name}; rename one figure"
                    )
            earlier = output.written(f"notebooks/{path.name}")
            before = [read_notebook(notebook) for notebook in earlier]
            stale = [
                name
                for old in before
                for name in (*_figure_files(figure_names(old)), *_loose_figures(old, path.stem))
            ]
            output.publish(
                files | {f"notebooks/{path.name}": executed.content}, (f"live/{path.stem}/", *stale)
            )
            finished.append(path)
            report(f"[{len(finished)}/{len(notebooks) + 1}] {path.name}")

        report(f"Running {len(notebooks)} notebook{'s' * (len(notebooks) > 1)}")
        execute(jobs, keep)
        site = make_site(out, output.written("notebooks/"))
        output.publish({f"site/{name}": content for name, content in site.items()}, replacing=("site/",))
    report(f"[{len(notebooks) + 1}/{len(notebooks) + 1}] Done: open {out / 'site' / 'index.html'}")


def _figure_files(names: list[str]) -> list[str]:
    return [f"figures/{name}.{end}" for name in names for end in ("png", "pdf")]


def _loose_figures(notebook: NotebookNode, stem: str) -> dict[str, bytes]:
    """The pictures that a notebook shows without a Page, numbered in order."""
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    files = {}
    loose = [output.data for output in outputs if "data" in output and "figure" not in output.metadata]
    for number, data in enumerate((data for data in loose if data.keys() & _PICTURES), start=1):
        for kind in data.keys() & _PICTURES:
            content = data[kind].encode() if kind == "image/svg+xml" else base64.b64decode(data[kind])
            files[f"figures/{stem}-{number}.{_PICTURES[kind]}"] = content
    return files

"""Build the paper: executed notebooks, figures and the site."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from zeck.support.paths import NOTEBOOKS

from .chapters import assign_parameters, figure_names, find_chapters
from .execute import execute
from .output import Output
from .site import make_site


def build(
    out: Path,
    chapters: Iterable[str] = (),
    settings: Mapping[str, str] | None = None,
    report: Callable[[str], None] = print,
    source: Path = NOTEBOOKS,
) -> None:
    """Run the chosen chapters into ``out/notebooks`` and ``out/figures``. If all were run, make ``out/site``."""
    notebooks = find_chapters(chapters, source)
    parameters = assign_parameters(notebooks, settings or {})
    with_site = notebooks == find_chapters((), source)
    output = Output(out)
    output.require_free(
        [f"notebooks/{notebook.name}" for notebook in notebooks]
        + [
            f"figures/{name}.{end}"
            for notebook in notebooks
            for name in figure_names(notebook)
            for end in ("png", "pdf")
        ]
        + ["site/index.html"] * with_site
    )

    out.mkdir(parents=True, exist_ok=True)  # fail now, and not after the first chapter

    made: dict[str, bytes] = {}
    steps = len(notebooks) + with_site
    for step, notebook in enumerate(notebooks, start=1):
        report(f"[{step}/{steps}] {notebook.name}")
        with TemporaryDirectory() as figures:
            executed = execute(notebook, Path(figures), parameters[notebook])
            files = {f"figures/{path.name}": path.read_bytes() for path in Path(figures).iterdir()}
        files[f"notebooks/{notebook.name}"] = nbformat.writes(executed).encode() + b"\n"
        output.publish(files, replacing=(f"figures/{notebook.name[:2]}",))
        made |= files
    if with_site:
        report(f"[{steps}/{steps}] site")
        output.publish(
            {f"site/{name}": content for name, content in make_site(made).items()}, replacing=("site/",)
        )
    report(f"Done: open {out / 'site' / 'index.html' if with_site else out / 'notebooks'}")

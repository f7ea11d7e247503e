"""Run notebooks side by side through papermill, each in a kernel of its own, and tidy the results."""

import logging
import os
import re
from collections.abc import Callable, Mapping
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
import papermill
from click import unstyle
from nbclient.exceptions import CellTimeoutError

from zeck.support.compilation import thread_count
from zeck.support.threads import GLANCE
from zeck.widgets.live import LIVE_VARIABLE

from .chapters import is_chapter, read_notebook
from .kernels import Kernels
from .page import FIGURES_VARIABLE, NOTEBOOK_VARIABLE
from .stills import WIDGET, leave_stills

_CELL_TIMEOUT = 1800  # seconds, for the paper's own chapters
_MOST_AT_ONCE = 4  # a chapter takes up to a gigabyte
_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


class NotebookError(ValueError):
    """A notebook could not be run. The message names it and the cause."""


@dataclass(frozen=True)
class Executed:
    """A notebook with its outputs, and the files that it made, as ``figures/...`` and ``live/...``."""

    notebook: nbformat.NotebookNode
    files: dict[str, bytes]

    @property
    def content(self) -> bytes:
        """The notebook as a file."""
        return nbformat.writes(self.notebook).encode() + b"\n"


def execute(
    jobs: Mapping[Path, Mapping[str, Any]], keep: Callable[[Path, Executed], None], live: bool = True
) -> None:
    """Run each notebook with its parameters, and pass it to ``keep`` as it finishes. One failure stops them all.

    With ``live``, each widget also exports what the site needs.
    """
    # These would log a traceback for each failure that is reported in one line.
    for library in ("papermill", "asyncio"):
        logging.getLogger(library).setLevel(logging.CRITICAL)
    kernels = Kernels()
    with ThreadPoolExecutor(min(thread_count(), _MOST_AT_ONCE)) as pool:
        try:
            running = {pool.submit(_run, path, jobs[path], kernels, live): path for path in jobs}
            while running:
                for done in wait(running, GLANCE, FIRST_COMPLETED).done:
                    keep(running.pop(done), done.result())
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            kernels.stop()


def _run(source: Path, parameters: Mapping[str, Any], kernels: Kernels, live: bool) -> Executed:
    strict = is_chapter(source)
    with TemporaryDirectory(ignore_cleanup_errors=True) as name:
        scratch, made = Path(name), Path(name, "made")
        (made / "figures").mkdir(parents=True)
        settings = {FIGURES_VARIABLE: made / "figures", NOTEBOOK_VARIABLE: source.stem, "ZECK_NO_PROGRESS": 1}
        settings |= {LIVE_VARIABLE: made / "live" / source.stem if live else ""}
        environment = os.environ | {key: str(value) for key, value in settings.items()}
        # A reader's notebook runs beside its own files.
        manager = kernels.manager(
            scratch if strict else source.resolve().parent, environment, scratch / "log"
        )
        nbformat.write(read_notebook(source), scratch / "in.ipynb")
        try:
            notebook = papermill.execute_notebook(
                scratch / "in.ipynb",
                None,
                dict(parameters),
                kernel_name="zeck",
                language="python",
                kernel_manager_class=manager,
                progress_bar=False,
                request_save_on_cell_execute=False,
                execution_timeout=_CELL_TIMEOUT if strict else None,
                shutdown_kernel="immediate",
            )
        except papermill.PapermillExecutionError as error:
            cause = error.evalue or _failing_line(error.traceback)
            raise NotebookError(f"{source.name}, cell {error.exec_count}: {error.ename}: {cause}") from None
        except (CellTimeoutError, RuntimeError) as error:
            last_words = (
                (scratch / "log").read_text(encoding="utf-8", errors="replace").strip().splitlines()[-1:]
            )
            raise NotebookError(": ".join([source.name, str(error).splitlines()[0], *last_words])) from None
        # papermill answers a cell that exits by returning what it has so far.
        if any(cell.metadata.papermill.status != "completed" for cell in notebook.cells):
            raise NotebookError(f"{source.name} was stopped before its last cell")
        files = {
            path.relative_to(made).as_posix(): path.read_bytes() for path in made.rglob("*") if path.is_file()
        }
    if strict:
        _refuse_warnings(notebook, source.name)
    return Executed(_tidy(notebook), files)


def _failing_line(traceback: list[str]) -> str:
    """The line that IPython's traceback points at, which is all that a bare ``assert`` has to say."""
    pointed_at = re.findall(r"^-*> *\d+ +(.*)", unstyle("\n".join(traceback)), re.MULTILINE)
    return pointed_at[-1] if pointed_at else ""


def _refuse_warnings(notebook: nbformat.NotebookNode, name: str) -> None:
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if output.get("name") == "stderr":
                raise NotebookError(f"{name}, cell {cell.execution_count} warned: {output.text.strip()}")


def _tidy(notebook: nbformat.NotebookNode) -> nbformat.NotebookNode:
    """Drop timestamps and widget state, which would make every run differ, and fold the cells that ask for it."""
    notebook.metadata, notebook.nbformat_minor = nbformat.from_dict(_METADATA), 5
    for number, cell in enumerate(notebook.cells):
        cell.id, tags = f"cell-{number}", cell.metadata.get("tags", [])
        folded = "hide-input" in tags or cell.metadata.get("jupyter", {}).get("source_hidden")
        cell.metadata = nbformat.from_dict({"tags": tags} if tags else {})
        if folded:
            cell.metadata.jupyter = nbformat.from_dict({"source_hidden": True})
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(WIDGET, None)
        if cell.cell_type == "code":
            cell.outputs = _with_streams_joined(cell.outputs)
    leave_stills(notebook)
    return notebook


def _with_streams_joined(outputs: list[Any]) -> list[Any]:
    """How printed text is cut into outputs depends on the timing."""
    joined: list[Any] = []
    for output in outputs:
        if output.output_type == "stream" and joined and joined[-1].get("name") == output.name:
            joined[-1].text += output.text
        else:
            joined.append(output)
    return joined

"""Make an executed notebook into a page: folds, captioned figures, and the data of its widgets."""

import base64
import json
import re
from collections.abc import Callable
from html import escape
from io import BytesIO
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote
from zlib import crc32

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_output
from PIL import Image

_TITLE = re.compile(r"^# +(.+)", re.MULTILINE)
# What a Markdown link, a reference or an HTML attribute points to, unless that is a notebook or an address.
_TARGET = re.compile(
    r"""(\]\(|^\[[^\]]+\]: *|\b(?:src|href)=["'])(?![^\s)"']*\.ipynb)([^\s):"'#]{1,200})(?=[\s)"']|$)""",
    re.MULTILINE,
)


def title_of(notebook: NotebookNode, name: str) -> str:
    """The title in a notebook's first text. One that has none is given its file's name."""
    text = next((cell for cell in notebook.cells if cell.cell_type == "markdown"), None)
    if text and (title := _TITLE.search(text.source)):
        return title[1].strip()
    notebook.cells.insert(0, new_markdown_cell(f"# {Path(name).stem}"))
    return Path(name).stem


def files_beside(notebook: NotebookNode, path: Path) -> dict[str, bytes]:
    """The pictures and other files that a notebook's text points to, named as the build folder keeps them."""
    texts = [cell.source for cell in notebook.cells if cell.cell_type == "markdown"]
    targets = {
        match[2]: path.parent / unquote(match[2]) for text in texts for match in _TARGET.finditer(text)
    }
    return {_kept_as(target, path): file.read_bytes() for target, file in targets.items() if file.is_file()}


def _kept_as(target: str, notebook: Path) -> str:
    name = re.sub(r"[^\w.-]", "-", Path(unquote(target)).name)
    return f"live/{notebook.stem}/files/{crc32(target.encode()):08x}/{name}"


def as_page(
    notebook: NotebookNode, path: Path, built: Path, relink: Callable[[str], str]
) -> dict[str, bytes]:
    """Change the notebook in place, and return the files of the build folder that its page uses."""
    files: dict[str, bytes] = {}

    def point_inside(match: re.Match[str]) -> str:
        if not (kept := built / _kept_as(match[2], path)).is_file():
            return match[0]
        files[name := "/".join(kept.parts[-3:])] = kept.read_bytes()
        return match[1] + name

    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = _TARGET.sub(point_inside, relink(cell.source))
            for name, bundle in cell.pop("attachments", {}).items():
                kind, data = next(iter(bundle.items()))
                cell.source = cell.source.replace(f"attachment:{name}", f"data:{kind};base64,{data}")
        elif cell.cell_type == "code":
            cell.outputs = _outputs(cell.outputs, f"live/{path.stem}", built, files)
            _fold(cell)
    download = (
        f'<a class="zeck-download" href="notebooks/{quote(path.name)}" download>Download this notebook</a>'
    )
    first_text = next(cell for cell in notebook.cells if cell.cell_type == "markdown")
    first_text.source = _TITLE.sub(lambda title: f"{title[0]}\n\n{download}\n", first_text.source, count=1)
    return files


def _fold(cell: NotebookNode) -> None:
    """A fold says what it holds: the comment on its first line, which JupyterLab shows too."""
    if cell.metadata.get("jupyter", {}).get("source_hidden"):
        comment = re.match(r"# *(.+?)\.?$", cell.source, re.MULTILINE)
        label = comment[1] if comment else "Code"
        cell.metadata.update(
            tags=["hide-input"], mystnb={"code_prompt_show": label, "code_prompt_hide": label}
        )


def _outputs(outputs: list[Any], live: str, built: Path, files: dict[str, bytes]) -> list[Any]:
    """Join each figure and the caption after it into one, and put each widget's data beside its still."""
    joined, queue = [], iter(outputs)
    for output in queue:
        metadata = output.get("metadata", {})
        widget = _widget(f"{live}/{metadata['live']}", built, files) if "live" in metadata else ""
        if "figure" in metadata and (caption := next(queue, None)):
            output = new_output(
                "display_data", {"text/markdown": _figure(output, caption, widget, built, files)}
            )
        elif widget:
            still = f'<div class="zeck-still">{output.data["text/html"]}</div>'
            output = new_output("display_data", {"text/html": f"<figure>{widget}{still}</figure>"})
        joined.append(output)
    return joined


def _widget(folder: str, built: Path, files: dict[str, bytes]) -> str:
    if not (built / folder / "widget.json").is_file():
        return ""
    files |= {
        f"{folder}/{file.name}": file.read_bytes() for file in (built / folder).iterdir() if file.is_file()
    }
    data = json.loads(files.pop(f"{folder}/widget.json"))
    if "refused" in data:
        return f"<p><em>{escape(data['refused'])} It is live in JupyterLab.</em></p>"
    text = json.dumps(data | {"folder": quote(folder)}, separators=(",", ":")).replace("<", "\\u003c")
    return f'<script type="application/json" class="zeck-widget">{text}</script>'


def _figure(output: Any, caption: Any, widget: str, built: Path, files: dict[str, bytes]) -> str:
    stem = f"figures/{output.metadata.figure}"
    files[f"{stem}.png"] = base64.b64decode(output.data["image/png"])
    saved = [end for end in ("png", "pdf") if (built / f"{stem}.{end}").is_file()]
    files |= {f"{stem}.{end}": (built / f"{stem}.{end}").read_bytes() for end in saved}
    width, height = Image.open(BytesIO(files[f"{stem}.png"])).size
    alt, png = escape(" ".join(output.metadata["image/png"]["alt"].split())), f"{quote(stem)}.png"
    image = f'<a class="zeck-still" href="{png}"><img src="{png}" alt="{alt}" width="{width}" height="{height}"></a>'

    links = " · ".join(f'<a href="{quote(stem)}.{end}">{end.upper()}</a>' for end in saved)
    texts = caption.metadata.get("captions") or {"only": caption.data["text/markdown"]}
    captions = ""
    for kind, text in texts.items():
        offer = f"<small>{'First setting: ' * (kind == 'live')}{links}</small>"
        captions += f'<div class="zeck-{kind}-caption">\n\n{" ".join(text.split())} {offer}\n\n</div>'
    return f"<figure>{widget}{image}<figcaption>{captions}</figcaption></figure>"

"""Which pages the site has, and their sources for Sphinx."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

import nbformat
from nbformat.v4 import new_markdown_cell

from zeck.paper.chapters import find_chapters, read_notebook
from zeck.widgets.live import as_script

from .manual import manual_pages
from .pages import as_page, title_of

_RESERVED = ("index", "search", "genindex", "api", "references")
# From disk a browser shows these instead of saving them, so each is also offered to a script that saves it.
_SHOWN_AS_TEXT = (".ipynb", ".cff", "LICENSE")


@dataclass
class Contents:
    """What Sphinx is told, and what is added to its output."""

    title: str
    #: Whether the site is the paper alone, and so may have no warning.
    strict: bool
    #: The pages in reading order, as ``name.html``.
    pages: list[str] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)


def write_sources(source: Path, built: Path, paths: list[Path]) -> Contents:
    """With every chapter among the notebooks, the site is the paper and its manual. Otherwise it is the notebooks."""
    chapters = [path.name for path in find_chapters()]
    is_paper = set(chapters) <= {path.name for path in paths}
    paths = sorted(paths, key=lambda path: path.name not in chapters)
    notebooks = {path.name: read_notebook(path) for path in paths}
    titles = {name: title_of(notebook, name) for name, notebook in notebooks.items()}
    has_front = is_paper or len(paths) == 1
    contents = Contents(
        titles[paths[0].name] if has_front else "Notebooks", is_paper and len(paths) == len(chapters)
    )

    manual, contents.files = manual_pages() if is_paper else ({}, {})
    page_of = {paths[0].name: "index"} if has_front else {}
    for path in paths[has_front:]:
        slug = re.sub(r"[^A-Za-z0-9_-]+", "-", path.stem).strip("-") or "notebook"
        while slug.lower() in map(str.lower, (*_RESERVED, *manual, *page_of.values())):
            slug += "-2"
        page_of[path.name] = slug

    def relink(text: str) -> str:
        """Point each link to a notebook at its page. One that is not on this site is left as text."""

        def link(match: re.Match[str]) -> str:
            page = page_of.get(unquote(match[2]))
            return f"[{match[1]}]({page}.ipynb{(match[3] or '').lower()})" if page else match[1]

        return re.sub(
            r"\[([^\]]*)\]\((?:\./|\.\./notebooks/|notebooks/)?([^):/]+\.ipynb)(#[^)]*)?\)", link, text
        )

    others = [page for page in page_of.values() if page != "index"]
    parts = {"Notebooks": others}
    if is_paper:
        references = notebooks[chapters[0]].cells.pop()
        for name in chapters:  # the theme has its own link to the next page
            notebooks[name].cells = [
                cell for cell in notebooks[name].cells if not cell.source.startswith("**Next:**")
            ]
        manual = {"references": references.source[1:]} | manual
        parts = {
            "Chapters": [page_of[name] for name in chapters[1:] if name[0].isdigit()],
            "Appendices": [page_of[name] for name in chapters if not name[0].isdigit()] + ["references"],
            "Your notebooks": others[len(chapters) - 1 :],
            "Using zeck": [*list(manual)[1:-1], "api", *list(manual)[-1:]],
        }
    else:
        (source / "api.rst").unlink()
    tree = "\n\n".join(
        "\n".join(
            ["```{toctree}", *[":hidden:"] * has_front, ":maxdepth: 1", f":caption: {title}", *names, "```"]
        )
        for title, names in parts.items()
        if names
    )

    for path in paths:
        notebook = notebooks[path.name]
        contents.files |= as_page(notebook, path, built, relink)
        contents.files[f"notebooks/{path.name}"] = path.read_bytes()
        if page_of[path.name] == "index":
            notebook.cells.append(new_markdown_cell(tree))
        nbformat.write(notebook, source / f"{page_of[path.name]}.ipynb")
    for name, content in list(contents.files.items()):
        if name.startswith("files/"):  # Sphinx looks for what a page points to
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            (source / name).write_bytes(content)
        elif name.endswith(_SHOWN_AS_TEXT) and not name.startswith("live/"):
            contents.files[f"{name}.js"] = as_script(content.decode()).encode()
    for name, text in (manual | ({} if has_front else {"index": f"# Notebooks\n\n{tree}"})).items():
        (source / f"{name}.md").write_text(relink(text), encoding="utf-8")
    contents.pages = [
        f"{name}.html" for name in ("index", *(name for names in parts.values() for name in names))
    ]
    return contents

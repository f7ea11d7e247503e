"""Which pages the site has, and their sources for Sphinx."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from itertools import chain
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
_NOTEBOOK_LINK = re.compile(
    r"\[([^\]]*)\]\((?:\./|\.\./)?(?:notebooks/)?(?:neighbours/)?([^):/]+\.ipynb)(#[^)]*)?\)"
)

# The pages of each titled part, in order.
Parts = dict[str, list[str]]


@dataclass
class Contents:
    """What Sphinx is told, and what is added to its output."""

    title: str
    #: Whether the site is the whole paper and no more, and so may have no warning.
    strict: bool
    #: The pages in reading order, as ``name.html``.
    pages: list[str]
    files: dict[str, bytes]


def write_sources(source: Path, built: Path, paths: list[Path]) -> Contents:
    """With every numbered chapter there, the site is the paper and its manual. Otherwise it is the notebooks."""
    every, names = [path.name for path in find_chapters()], [path.name for path in paths]
    chapters = [name for name in every if name in names]
    is_paper = all(name in names for name in every if name[0].isdigit())
    paths = sorted(paths, key=lambda path: (path.name not in chapters, path.name))
    notebooks = {path.name: read_notebook(path) for path in paths}
    titles = [title_of(notebook, name) for name, notebook in notebooks.items()]
    has_front = is_paper or len(paths) == 1

    texts, files = manual_pages() if is_paper else ({}, {})
    page_of = _page_names(list(notebooks), has_front, taken=texts)
    parts = {"Notebooks": list(page_of.values())[has_front:]}
    if is_paper:
        parts = _parts_of_the_paper(parts["Notebooks"], len(chapters) - 1, manual=list(texts))
        texts["references"] = notebooks[chapters[0]].cells.pop().source[1:]
        for chapter in map(notebooks.__getitem__, chapters):  # the theme has its own link to the next page
            chapter.cells = [cell for cell in chapter.cells if not cell.source.startswith("**Next:**")]
    else:
        (source / "api.rst").unlink()
    if has_front:
        notebooks[paths[0].name].cells.append(new_markdown_cell(_table_of_contents(parts, hidden=True)))
    else:
        texts["index"] = f"# Notebooks\n\n{_table_of_contents(parts, hidden=False)}"

    relink = partial(_relink, page_of)
    for name, text in texts.items():
        (source / f"{name}.md").write_text(relink(text), encoding="utf-8")
    for path in paths:
        files |= as_page(notebooks[path.name], path, built, relink) | {
            f"notebooks/{path.name}": path.read_bytes()
        }
        nbformat.write(notebooks[path.name], source / f"{page_of[path.name]}.ipynb")
    for name, content in list(files.items()):
        if name.startswith("files/"):  # Sphinx looks for what a page points to
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            (source / name).write_bytes(content)
        elif name.endswith(_SHOWN_AS_TEXT) and not name.startswith("live/"):
            files[f"{name}.js"] = as_script(content.decode()).encode()
    pages = [f"{name}.html" for name in chain(["index"], *parts.values())]
    return Contents(titles[0] if has_front else "Notebooks", set(names) == set(every), pages, files)


def _page_names(notebooks: list[str], has_front: bool, taken: Iterable[str]) -> dict[str, str]:
    """A plain name for each notebook's page, unlike that of any other page."""
    page_of = {notebooks[0]: "index"} if has_front else {}
    for name in notebooks[has_front:]:
        page = re.sub(r"[^A-Za-z0-9_-]+", "-", Path(name).stem).strip("-") or "notebook"
        while page.lower() in map(str.lower, (*_RESERVED, *taken, *page_of.values())):
            page += "-2"
        page_of[name] = page
    return page_of


def _parts_of_the_paper(pages: list[str], chapters: int, manual: list[str]) -> Parts:
    """The first of the pages are the paper's own after the opening, and any others a reader's own."""
    return {
        "Chapters": [page for page in pages[:chapters] if page[0].isdigit()],
        "Appendices": [page for page in pages[:chapters] if page[0].isupper()] + ["references"],
        "Neighbours": [page for page in pages[:chapters] if page[0].islower()],
        "Your notebooks": pages[chapters:],
        "Using zeck": [*manual[:-1], "api", manual[-1]],
    }


def _table_of_contents(parts: Parts, hidden: bool) -> str:
    options = [":hidden:"] * hidden + [":maxdepth: 1"]
    return "\n\n".join(
        "\n".join(["```{toctree}", *options, f":caption: {title}", *pages, "```"])
        for title, pages in parts.items()
        if pages
    )


def _relink(page_of: dict[str, str], text: str) -> str:
    """Point each link to a notebook at its page. One that is not on this site is left as text."""

    def link(match: re.Match[str]) -> str:
        words, notebook, anchor = match.groups("")
        page = page_of.get(unquote(notebook))
        return f"[{words}]({page}.ipynb{anchor.lower()})" if page else words

    return _NOTEBOOK_LINK.sub(link, text)

"""Sphinx settings for the site. Nothing here may make a page fetch from the network."""

import json
from html import escape
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

import zeck
from zeck.publisher.run.startup import collect_garbage_seldom

collect_garbage_seldom()

project = "zeck"
author = ""
extensions = ["sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx-mathjax-offline"]
templates_path = ["templates"]

autodoc_member_order = "bysource"
autodoc_typehints = "none"
autodoc_default_options = {"members": True}

html_theme = "sphinx_book_theme"
html_theme_options = {
    "use_download_button": False,
    "use_fullscreen_button": False,
    "article_header_start": ["toggle-primary-sidebar.html", "edition.html"],
    "home_page_in_toc": True,
    "navbar_persistent": [],
    "footer_content_items": [],
}
html_context = {"default_mode": "auto"}
html_static_path = ["static"]
html_css_files = ["widgets.css", "cells.css", "paper.css", "cover.css", "print.css"]
_SCRIPTS = (
    "math.js",
    "mathjax/tex-chtml-full.js",
    "widgets.js",
    "files.js",
    "address.js",
    "place.js",
    "fit.js",
    "players.js",
    "page.js",
)
html_js_files = [(name, {"defer": "defer"}) for name in _SCRIPTS]
html_copy_source = html_show_copyright = False


def _point_to_function(
    _app: object, _what: str, name: str, _object: object, _options: object, lines: list[str]
) -> None:
    """A question's method shares its function's docstring, which the page gives once."""
    question = name.removeprefix("zeck.Solution.")
    if question in dir(zeck):
        lines[:] = [f"As :func:`zeck.{question}`.", ""]


def _import_first(
    _app: object, _what: str, _name: str, _object: object, _options: object, lines: list[str]
) -> None:
    """Open each example with the imports that it needs, so that it can be pasted."""
    examples = [number for number, line in enumerate(lines) if line.lstrip().startswith(">>> ")]
    code = " ".join(lines[number] for number in examples)
    imports = []
    if "zeck.paper." in code:
        imports.append("import zeck.paper")
    elif "zeck." in code:
        imports.append("import zeck")
    imports += [f"from zeck import {part}" for part in ("nim", "ordered", "variants") if f"{part}." in code]
    if examples:
        indent = lines[examples[0]].partition(">")[0]
        lines[examples[0] : examples[0]] = [f"{indent}>>> {line}" for line in imports]


def _escape_titles(_app: Sphinx, _page: str, _template: str, context: dict[str, Any], _tree: object) -> None:
    """The theme writes these into the page as they are."""
    context.update({key: escape(context[key]) for key in ("pagetitle", "root_title") if key in context})
    context["theme_logo"] = {"text": escape(context["docstitle"])}


def setup(app: Sphinx) -> None:
    site = json.loads(Path(app.srcdir, "site.json").read_bytes())
    app.config.html_title = site["title"]
    app.config.exclude_patterns = [] if site["has_api"] else ["api.rst"]

    def leave_room(_app: Sphinx, page: str, _template: str, context: dict[str, Any], _tree: object) -> None:
        """Mark where a page's text goes. One that is made from Markdown gets it later."""
        if page in site["outlines"]:
            context.update(body="", toc=site["outlines"][page])
        if "body" in context:
            context["body"] = f"<!-- text -->{context['body']}<!-- text -->"

    app.connect("html-page-context", leave_room, priority=0)
    app.connect("html-page-context", _escape_titles, priority=999)
    app.connect("autodoc-process-docstring", _point_to_function)
    app.connect("autodoc-process-docstring", _import_first)

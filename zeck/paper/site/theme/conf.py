"""Sphinx settings for the site. Nothing here may make a page fetch from the network."""

from sphinx.application import Sphinx

project = "zeck"
author = ""
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx-mathjax-offline"]
templates_path = ["templates"]

myst_enable_extensions = ["dollarmath", "amsmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 2
nb_execution_mode = "off"
nb_ipywidgets_js: dict[str, str] = {}
nb_render_markdown_format = "myst"
autodoc_member_order = "bysource"
autodoc_typehints = "none"
autodoc_default_options = {"members": True}

html_theme = "sphinx_book_theme"
html_theme_options = {
    "use_download_button": False,
    "home_page_in_toc": True,
    "navbar_persistent": [],
    "footer_content_items": [],
}
html_context = {"default_mode": "auto"}
html_static_path = ["static"]
html_css_files = ["widgets.css", "paper.css"]
html_js_files = [(name, {"defer": "defer"}) for name in ("widgets.js", "players.js", "page.js")]
html_copy_source = html_show_copyright = False


def _import_first(
    _app: object, _what: str, _name: str, _object: object, _options: object, lines: list[str]
) -> None:
    """Open each example with the imports that it needs, so that it can be pasted."""
    examples = [number for number, line in enumerate(lines) if line.lstrip().startswith(">>> ")]
    code = " ".join(lines[number] for number in examples)
    imports = ["import zeck"] * ("zeck." in code) + [
        f"from zeck import {p}" for p in ("nim", "ordered", "variants") if f"{p}." in code
    ]
    if examples:
        indent = lines[examples[0]].partition(">")[0]
        lines[examples[0] : examples[0]] = [f"{indent}>>> {line}" for line in imports]


def setup(app: Sphinx) -> None:
    app.connect("autodoc-process-docstring", _import_first)

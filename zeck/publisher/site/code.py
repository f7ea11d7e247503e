"""Code on a page. It stays plain text until the last step, since its colours would triple a page's elements."""

import re
from collections.abc import Collection
from functools import cache, lru_cache
from html import escape
from itertools import pairwise

from bs4 import BeautifulSoup
from bs4.element import PreformattedString
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import TextLexer, get_lexer_by_name
from pygments.util import ClassNotFound

_FORMATTER = HtmlFormatter(nowrap=True)
_DOT = '<span class="o">.</span>'
_WORD = re.compile(r'<span class="n">(\w+)</span>')
_DOTTED = re.compile(f"{_WORD.pattern}(?:{re.escape(_DOT)}{_WORD.pattern})+")


@cache
def _lexer(language: str) -> Lexer:
    try:
        return get_lexer_by_name(language)
    except ClassNotFound:
        return TextLexer()


@lru_cache(maxsize=4096)  # a first build makes the site twice
def _coloured(code: str, language: str) -> str:
    return highlight(code, _lexer(language), _FORMATTER)


def code_block(code: str, language: str) -> str:
    """Code in the theme's markup. It will be left plain if the language is unknown."""
    name, text = _lexer(language).aliases[0], escape(code.strip("\n"))
    block = f'<div class="highlight"><pre data-language="{name}">{text}\n</pre></div>'
    return f'<div class="highlight-{name} notranslate">{block}</div>'


def in_colour(body: BeautifulSoup, names: Collection[str], api: str) -> str:
    """A page's text as HTML, with its code coloured, and these ``names`` in it linked to the page ``api``."""
    for block in body.find_all("pre", attrs={"data-language": True}):
        html = _coloured(block.text, str(block.attrs.pop("data-language")))
        block.clear()
        block.append(PreformattedString(html))  # which is written as it is

    def linked(dotted: re.Match[str]) -> str:
        spans = dotted[0].split(_DOT)
        for place, (owner, word) in enumerate(pairwise(_WORD.findall(dotted[0])), start=1):
            for name in (f"{owner}.{word}", f"zeck.{owner}.{word}"):
                if name in names:
                    spans[place] = f'<a class="zeck-name" href="{api}#{name}">{spans[place]}</a>'
        return _DOT.join(spans)

    return _DOTTED.sub(linked, str(body))

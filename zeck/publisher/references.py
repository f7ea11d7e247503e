"""The works in a BibTeX file. pybtex reads it, pylatexenc decodes its text, and citeproc-py writes each reference.

Only the fields named here are ever shown, so a reader's notes, abstracts and paths stay private. An entry is judged
only once it is cited.
"""

import re
from dataclasses import dataclass, field
from functools import cache, cached_property
from html import escape
from itertools import chain
from pathlib import Path
from typing import Any
from unicodedata import normalize

import citeproc
from citeproc.source.json import CiteProcJSON
from pybtex.database import Entry, Person
from pybtex.database.input.bibtex import Parser, UndefinedMacro
from pybtex.errors import capture
from pybtex.exceptions import PybtexError
from pybtex.scanner import PybtexSyntaxError
from pylatexenc import latex2text

from zeck.support.paths import NOTEBOOKS

BIBLIOGRAPHY = NOTEBOOKS / "references.bib"
ORIGINAL = "cheigh"
PREFACE = (
    "The note after an entry says how much of the work we saw, since we could read few of them in full. "
    "Of a paper on arXiv we saw only the abstract, unless its note says more. "
    "Most details of publication come from citations, and some preprints may have been published without our knowing. "
    "Where we worked out a game’s rules from an abstract, or reworded a theorem, the text says so too."
)

# Each variable of references.csl, and the fields of BibTeX or biblatex that may give it.
_VARIABLES = {
    "title": ["title"],
    "container-title": ["journal", "journaltitle", "booktitle"],
    "collection-title": ["series"],
    "volume": ["volume"],
    "issue": ["number", "issue"],
    "chapter-number": ["chapter"],
    "edition": ["edition"],
    "genre": ["type"],
    "medium": ["howpublished"],
    "publisher": ["publisher", "school", "institution", "organization"],
    "page": ["pages", "eid"],
    "note": ["note"],
}
_SHOWN = {
    *chain(*_VARIABLES.values()),
    "subtitle",
    "author",
    "editor",
    "year",
    "date",
    "url",
    "doi",
    "eprint",
}
_GENRES = {"phdthesis": "PhD thesis", "mastersthesis": "Master’s thesis", "techreport": "technical report"}
_NOT_INHERITED = ("title", "subtitle", "note", "url", "doi", "eprint", "zeck_seen")
# Each archive's name, and its address for a work.
_ARCHIVES = {
    "arxiv": ("arXiv", "https://arxiv.org/abs/"),
    "jstor": ("JSTOR", "https://www.jstor.org/stable/"),
    "pubmed": ("PMID", "https://pubmed.ncbi.nlm.nih.gov/"),
}
_ARXIV_NUMBER = re.compile(r"(\d{4}\.\d{4,5}|[\w.-]+/\d{7})(v\d+)?")
_ON_THE_WEB = ("http://", "https://", "ftp://")
# What is not text to TeX: a formula or an address.
_VERBATIM = re.compile(
    r"(?<!\\)\$(?P<math>.+?)\$|\\\((?P<also_math>.+?)\\\)|\\(?P<link>url|href)\s*\{(?P<address>[^{}]*)\}"
)
_SET_ASIDE = "\N{OBJECT REPLACEMENT CHARACTER}"
_FONTS = "it em bf sc sl rm sf tt itshape bfseries scshape upshape texttt textsf textup textnormal mbox relax protect"


@dataclass(frozen=True, order=True)
class Reference:
    """All that is shown of a work. References go in order of authors, and then of years."""

    place: tuple[str, ...]
    html: str
    #: The note on how much of the work we saw.
    seen: str
    key: str = field(compare=False)
    url: str = field(compare=False)

    def as_html(self, with_note: bool) -> str:
        """Its paragraph in a list."""
        return (
            f'{self.html} <span class="zeck-seen">{self.seen}</span>'
            if with_note and self.seen
            else self.html
        )


@dataclass
class Work:
    """An entry, with what it takes from its ``crossref``."""

    key: str
    entry: Entry
    #: Why it could not be read whole, if it could not.
    fault: str = ""
    #: Whether a later entry has the same key. As in BibTeX, the first counts.
    is_repeated: bool = False

    def field(self, *names: str) -> str:
        """The first of these fields that is not empty, as it was typed."""
        return next((self.entry.fields[name] for name in names if self.entry.fields.get(name)), "")

    @cached_property
    def url(self) -> str:
        """Its address, unless that is a place on someone's disk."""
        address = _without_markup(self.field("url"))
        return address if address.startswith(_ON_THE_WEB) else ""

    @cached_property
    def reference(self) -> Reference:
        """A ValueError says why there is none."""
        if self.fault:
            raise ValueError(self.fault)
        variables = self._variables()
        if not variables:
            raise ValueError("it has no author, title or address")
        source = CiteProcJSON([{"id": "work", "type": "article", **variables}])
        listing = citeproc.CitationStylesBibliography(_style(), source, citeproc.formatter.html)
        listing.register(citeproc.Citation([citeproc.CitationItem("work")]))
        [html] = map(str, listing.bibliography())
        return Reference(self._place(), html, _as_html(self.field("zeck_seen")), self.key, self.url)

    def _year(self) -> str:
        """A number, or words such as "to appear"."""
        return _as_html(self.field("year") or self.field("date").partition("-")[0])

    def _place(self) -> tuple[str, ...]:
        """An unsigned work goes by its field ``key``, or else by its title."""
        persons = self.entry.persons.get("author") or self.entry.persons.get("editor", [])
        names = [*map(str, persons)] or [self.field("key", "title")]
        words = [*map(_as_html, names), self._year()]
        return tuple(normalize("NFD", word).lower().replace("ł", "l") for word in words)

    def _variables(self) -> dict[str, Any]:
        typed = {variable: self.field(*names) for variable, names in _VARIABLES.items()}
        typed["title"] = ": ".join(filter(None, [typed["title"], self.field("subtitle")]))
        typed["genre"] = _GENRES.get(typed["genre"] or self.entry.type, typed["genre"])
        variables: dict[str, Any] = {variable: _as_html(text) for variable, text in typed.items()}
        variables |= {role: [*map(_name, self.entry.persons.get(role, []))] for role in ("author", "editor")}
        variables |= {"issued": self._year() and {"literal": self._year()}, "URL": self._link()}
        return {variable: value for variable, value in variables.items() if value}

    def _link(self) -> str:
        eprint = re.sub(r"(?i)^arxiv:", "", _without_markup(self.field("eprint")))
        unnamed = "arxiv" if _ARXIV_NUMBER.fullmatch(eprint) else ""
        archive = self.field("eprinttype", "archiveprefix").lower() or unnamed
        if eprint and archive in _ARCHIVES:
            name, address = _ARCHIVES[archive]
            return _anchor(address + eprint, f"{name}:{eprint}")
        if self.url:
            return _anchor(self.url, self.url.partition("//")[2])
        if doi := _without_markup(self.field("doi")).rpartition("doi.org/")[2]:
            return _anchor(f"https://doi.org/{doi}", f"doi:{doi}")
        return ""


@cache
def works() -> dict[str, Work]:
    """The paper's own."""
    return read_works(BIBLIOGRAPHY)


def read_works(file: Path) -> dict[str, Work]:
    """The entries of a BibTeX file, by key."""
    reader = _Reader()
    with capture():  # or one faulty entry would stop the reading
        reader.parse_string(file.read_text(encoding="utf-8", errors="replace"))
    found = {
        key: Work(key, entry, reader.faults.get(key, ""), key.lower() in reader.repeated)
        for key, entry in reader.data.entries.items()
    }
    by_lower_key = {key.lower(): work for key, work in found.items()}
    for work in found.values():
        if parent := work.field("crossref"):
            _inherit(work, by_lower_key.get(parent.lower(), Work(parent, Entry("misc"), "it is missing")))
    return found


class _Reader(Parser):
    """Notes which entry each fault is in."""

    def __init__(self) -> None:
        super().__init__()
        self.faults: dict[str, str] = {}
        self.repeated: set[str] = set()

    def process_entry(self, entry_type: str, key: str | None, fields: list[Any]) -> None:
        if key and key in self.data.entries:
            self.repeated.add(key.lower())
        super().process_entry(entry_type, key, fields)

    def handle_error(self, error: PybtexError) -> None:
        if not isinstance(error, PybtexSyntaxError):  # a repeated field, whose first value counts
            return
        place = error.parser
        if isinstance(error, UndefinedMacro) and place.current_field_name.lower() not in _SHOWN:
            return  # such as month=June, which Crossref writes
        self.faults.setdefault(place.current_entry_key, str(error))


def _inherit(work: Work, parent: Work) -> None:
    if parent.fault:
        work.fault = f"its crossref {parent.key} cannot be read: {parent.fault}"
    inherited = {
        name: text for name, text in parent.entry.fields.items() if name.lower() not in _NOT_INHERITED
    }
    inherited["booktitle"] = parent.field("booktitle", "title")
    for name, text in inherited.items():
        work.entry.fields[name] = work.field(name) or text
    for role, persons in parent.entry.persons.items():
        work.entry.persons.setdefault(role, persons)


@cache
def _style() -> citeproc.CitationStylesStyle:
    return citeproc.CitationStylesStyle(str(Path(__file__).with_suffix(".csl")), validate=False)


def _name(person: Person) -> dict[str, str]:
    given = _as_html(" ".join(person.bibtex_first_names))
    parts = {
        "given": re.sub(r"-\w", lambda part: part[0].upper(), given),  # citeproc-py misreads Chi-kwong
        "non-dropping-particle": _as_html(" ".join(person.prelast_names)),
        "family": _as_html(" ".join(person.last_names)),
        "suffix": _as_html(" ".join(person.lineage_names)),
    }
    return {part: text for part, text in parts.items() if text}


def _anchor(address: str, words: str) -> str:
    return f'<a href="{escape(address)}">{escape(words)}</a>'


def _without_markup(address: str) -> str:
    r"""An address as a browser needs it. Exporters write ``\_`` in one, and people write ``\url{...}`` round it."""
    return re.sub(r"\\url\b|[\\{}\s]", "", address)


@cache
def _decoder() -> latex2text.LatexNodes2Text:
    known = latex2text.get_default_latex_context_db()
    fonts = [latex2text.MacroTextSpec(name, discard=False) for name in _FONTS.split()]
    logos = [latex2text.MacroTextSpec(name, name) for name in ("TeX", "LaTeX", "BibTeX")]
    known.add_context_category("more", fonts + logos)
    return latex2text.LatexNodes2Text(known)


def _as_html(latex: str) -> str:
    """A field's text, with its accents on their letters, its formulas marked, and its addresses as links."""
    set_aside = iter([_verbatim(part) for part in _VERBATIM.finditer(latex)])
    text = _VERBATIM.sub(_SET_ASIDE, latex)
    if "\N{REPLACEMENT CHARACTER}" in text:
        raise ValueError("the file is not in UTF-8")
    for command in re.findall(r"\\([a-zA-Z]+)", text):
        if (
            _decoder().latex_context.get_macro_spec(command) is None
        ):  # its meaning would be dropped in silence
            raise ValueError(f"\\{command} is not a known command")
    text = _decoder().latex_to_text(re.sub(r"(?<!\\)[%&#$]", r"\\\g<0>", text))
    return re.sub(_SET_ASIDE, lambda _: next(set_aside), escape(text.strip(), quote=False))


def _verbatim(part: re.Match[str]) -> str:
    if not part["link"]:
        return rf'<span class="math">\({escape(part["math"] or part["also_math"])}\)</span>'
    address = _without_markup(part["address"])
    shown = _anchor(address, address) if address.startswith(_ON_THE_WEB) else escape(address)
    return shown if part["link"] == "url" else ""  # the words of an \href follow it

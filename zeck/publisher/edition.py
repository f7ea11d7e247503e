"""Which paper this is, for its title page and its citation."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from importlib import metadata

import yaml

from zeck.support.numerals import in_words
from zeck.support.paths import ROOT

from .source import origin

CITATION = "CITATION.cff"


@dataclass(frozen=True)
class Author:
    """A person or an entity. What CITATION.cff does not give is empty."""

    name: str
    #: The name as BibTeX reads it.
    bibtex: str
    affiliation: str = ""
    email: str = ""


@dataclass(frozen=True)
class Edition:
    """The commit may go on to say "with uncommitted changes". It and the repository are empty if unknown."""

    title: str
    authors: tuple[Author, ...]
    version: str
    year: int
    commit: str
    repository: str

    @property
    def author(self) -> str:
        """All the names."""
        return in_words(author.name for author in self.authors) if self.authors else ""

    @property
    def dateline(self) -> str:
        """The year, the version and any commit, as they stand under a title."""
        commit = f", commit {self.commit}" if self.commit else ""
        return f"{self.year}, version {self.version}{commit}"


def edition(of_checkout: bool = True) -> Edition:
    """That of the zeck which is running. Unless it is ``of_checkout``, it has nothing from git.

    Where CITATION.cff is silent, the version is the package's, the year is this one, and the repository is git's.
    """
    try:
        facts = yaml.load((ROOT / CITATION).read_bytes(), yaml.BaseLoader)  # every value as it was typed
    except yaml.YAMLError as error:
        raise ValueError(f"{CITATION} is not YAML: {error}") from None
    if not (isinstance(facts, dict) and facts.get("title") and isinstance(facts.get("authors"), list)):
        raise ValueError(f"{CITATION} needs a title and a list of authors")
    try:
        released = date.fromisoformat(facts.get("date-released") or date.today().isoformat())
    except ValueError:
        raise ValueError(f"date-released in {CITATION} must be a date such as 2025-03-31") from None
    commit, remote = origin(ROOT) if of_checkout else ("", "")
    return Edition(
        facts["title"],
        tuple(map(_author, facts["authors"])),
        facts.get("version") or metadata.version("zeck"),
        released.year,
        commit,
        facts.get("repository-code", remote),
    )


def _author(facts: Mapping[str, str]) -> Author:
    def joined(separator: str, *parts: str | None) -> str:
        return separator.join(part for part in parts if part)

    if not isinstance(facts, Mapping):
        raise ValueError(f"an author in {CITATION} needs name or family-names, as in - name: {facts}")
    family = joined(" ", facts.get("name-particle"), facts.get("family-names"))
    given, suffix = facts.get("given-names"), facts.get("name-suffix")
    if family:
        name = joined(" ", given, family, suffix)
        bibtex = joined(", ", family, suffix, given)
    else:
        name = facts.get("name") or given or facts.get("alias", "")
        bibtex = f"{{{name}}}"  # the braces keep BibTeX from splitting it
    if not name:
        raise ValueError(f"an author in {CITATION} has neither name nor family-names")
    return Author(name, bibtex, facts.get("affiliation", ""), facts.get("email", ""))

"""The site's pages on using zeck, from the same files that a clone has."""

import posixpath
import re

import yaml

from zeck.support.paths import DATA, ROOT

# Each file, with its page and the title that it takes there.
_PAGES = {
    "README.md": ("install", "Install and run"),
    "docs/commands.md": ("commands", None),
    "docs/notebooks.md": ("notebooks", None),
    "docs/rulesets.md": ("rulesets", None),
    "data/README.md": ("tables", None),
    "docs/claims.md": ("claims", None),
    "docs/performance.md": ("performance", None),
    "docs/development.md": ("development", None),
    "CHANGELOG.md": ("changelog", None),
}


def manual_pages() -> tuple[dict[str, str], dict[str, bytes]]:
    """Markdown by page, and the files that those pages offer."""
    pages: dict[str, str] = {}
    files: dict[str, bytes] = {}

    def offer(path: str, text: str) -> str:
        files[path] = (ROOT / path).read_bytes()
        return f'<a href="{path}" download>{text}</a>'

    for file, (page, title) in _PAGES.items():

        def link(match: re.Match[str], folder: str = posixpath.dirname(file)) -> str:
            text, target, anchor = match.groups("")
            path = posixpath.normpath(posixpath.join(folder, target))
            if path.startswith("notebooks/"):
                return match[0]
            if path in _PAGES or path == "CITATION.cff":
                return f"[{text}]({_PAGES.get(path, ['cite'])[0]}.md{anchor})"
            return offer(path, text)

        text = re.sub(r"\[([^\]]+)\]\(([^):#]+)(#[^)]*)?\)", link, (ROOT / file).read_text(encoding="utf-8"))
        text = re.sub(r"<!-- not on the site -->.*?<!-- end -->", "", text, flags=re.DOTALL)
        pages[page] = re.sub(r"\A# .*", f"# {title}", text) if title else text
    for table in sorted(DATA.glob("*.csv")):
        download = (
            offer(f"data/{table.name}", f"Download {table.name}")
            + f" ({table.stat().st_size / 1000:,.1f} kB)"
        )
        pages["tables"] = pages["tables"].replace(f"## {table.stem}\n", f"## {table.stem}\n\n{download}\n")
    pages["cite"] = _citation() + f"\n\nReference managers read {offer('CITATION.cff', 'CITATION.cff')}.\n"
    return pages, files


def _citation() -> str:
    facts = yaml.safe_load((ROOT / "CITATION.cff").read_text(encoding="utf-8"))
    author, original = facts["authors"][0]["name"], facts["references"][0]
    names = ", ".join(person["family-names"] for person in original["authors"])
    return f"""# How to cite

{facts["message"]}

- {author}, *{facts["title"]}*, version {facts["version"]}. {facts["abstract"]}
- {names}, *{original["title"]}*, {original["year"]}, <{original["url"]}>.

```bibtex
@software{{zeck,
  author  = {{{{{author}}}}},
  title   = {{{facts["title"]}}},
  version = {{{facts["version"]}}}
}}
```"""

"""The facts on which a step of the build depends. While they all hold, its files need not be made again.

jupyter-cache does not fit: it knows a notebook's code, but not the package, the data or the libraries, and it
would keep a second copy of each file that the build folder holds already.
"""

import json
import os
import platform
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from zeck.support.lazy import FIRST_IMPORT
from zeck.support.paths import DATA

#: Each fact, by its name.
Facts = dict[str, str]

PACKAGE = Path(__file__).parents[1]
_NAMES = "names of files"
_resolved = cache(Path.resolve)  # every chapter reads the same thousands of files


def digest(value: Any) -> str:
    """A hash of anything that JSON can hold."""
    return sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def digest_of_files(paths: Iterable[Path], top: Path) -> str:
    """A hash of the files' contents, and of their names within ``top``."""
    return digest({path.relative_to(top).as_posix(): sha256(path.read_bytes()).hexdigest() for path in paths})


def files_in(top: Path) -> Iterator[Path]:
    """A folder's files at any depth, apart from caches, hidden files and editors' backups."""
    for folder, inner, files in os.walk(top):
        inner[:] = filter(_counts, inner)
        yield from (Path(folder, name) for name in filter(_counts, files))


def _counts(name: str) -> bool:
    return not name.startswith((".", "#")) and not name.endswith("~") and name != "__pycache__"


def libraries() -> Facts:
    """The version of Python and of each library. One that is installed later leaves these facts true."""
    return {"Python": f"{sys.version} {platform.machine()}"} | _versions(tuple(sys.path))


@cache
def _versions(folders: tuple[str, ...]) -> Facts:
    """The name of a library's record has its version. What the record holds may not be readable."""
    records = [record for folder in folders for record in sorted(Path(folder).glob("*.*-info"))]
    named = [record.stem.partition("-") for record in reversed(records)]
    return {f"library {name}": version for name, _, version in named}


def software() -> Facts:
    """The libraries, each file of the package and of its tables, and which files those are."""
    files = {name: sha256(path.read_bytes()).hexdigest() for name, path in _files().items()}
    return libraries() | files | {_NAMES: digest(sorted(files))}


def narrowed(facts: Facts, read: Iterable[Path]) -> Facts:
    """The facts, less those of the files that were not read. A new file still counts, since it may be looked for."""
    read = {_resolved(path) for path in read if "__pycache__" not in path.parts}
    files = {name: _resolved(path) for name, path in _files().items()}
    unread = {name for name, path in files.items() if path not in read}
    ours = tuple(f"{_resolved(top)}{os.sep}" for top in (PACKAGE, DATA))
    # Such as a file that is gone again. No later build has such a fact, so the step is not reused.
    unknown = {name: "unknown" for name in map(str, read - set(files.values())) if name.startswith(ours)}
    return {name: value for name, value in facts.items() if name not in unread} | unknown


def _files() -> dict[str, Path]:
    tops = {"zeck": PACKAGE, "data": DATA}
    return {
        f"{name}/{path.relative_to(top).as_posix()}": path
        for name, top in tops.items()
        for path in files_in(top)
    }


class Watch:
    """Notices a write to the package or its tables, even if the file is then put back."""

    def __init__(self) -> None:
        # Of a file that was written since zeck began to load, Python may hold the old text.
        now = time.time()
        self._times = {name: times for name, times in _times().items() if not FIRST_IMPORT < times[0] <= now}

    def saw_change(self, facts: Iterable[str]) -> bool:
        """Whether one of the files among these facts may have been read as it no longer is."""
        times = _times()
        return any(times.get(name) != self._times.get(name) for name in facts)


def _times() -> dict[str, tuple[float, float]]:
    times = {}
    for name, path in _files().items():
        with suppress(FileNotFoundError):
            status = path.stat()
            times[name] = status.st_mtime, status.st_ctime
    return times

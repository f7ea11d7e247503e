"""Writing files so that an interruption, or a second run, never leaves half of one."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout


def write_atomically(path: Path, content: bytes) -> None:
    """Write beside ``path``, then rename. A file that is replaced keeps its permissions and its owners."""
    path = path.resolve()  # write through a link, and keep it
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.draft")
    try:
        with draft.open("wb") as file:
            if path.exists():
                if hasattr(os, "chown"):
                    with suppress(PermissionError):
                        os.chown(draft, -1, path.stat().st_gid)
                        os.chown(draft, path.stat().st_uid, -1)
                shutil.copymode(path, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def sole_writer(lock: Path, target: Path) -> Iterator[None]:
    """Refuse at once if another run is writing ``target``. A run that dies lets go of its lock."""
    lock.parent.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(lock, timeout=0).acquire()
    except Timeout:
        raise ValueError(f"another zeck is writing {target}; wait for it, or choose another folder") from None
    with held:
        try:
            yield
        finally:
            with suppress(OSError):  # Windows removes it on release
                lock.unlink()

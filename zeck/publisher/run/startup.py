"""What a chapter's kernel runs first, before it imports anything of zeck. It lists each file that the kernel reads."""

import gc
import os
import sys
from typing import Any

#: In the kernel's folder: the files, with a zero byte after each.
LIST = "read"
#: Stands in the list for whatever another process may have read.
UNSEEN = "*"
_NEW_PROCESS = {
    "os.exec",
    "os.fork",
    "os.forkpty",
    "os.posix_spawn",
    "os.spawn",
    "os.system",
    "subprocess.Popen",
}
# multiprocessing announces no new process, but it imports one of these to start the first.
_LAUNCHERS = "multiprocessing.popen_"


def collect_garbage_seldom() -> None:
    """A figure or a page is thousands of small objects, and Python would spend a tenth of its time on them."""
    gc.set_threshold(50_000)


def start() -> None:
    """The kernel runs this file by its path, since to import it would load zeck."""
    collect_garbage_seldom()
    listed = os.open(LIST, os.O_WRONLY | os.O_CREAT | os.O_APPEND)

    def notice(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int):
            file = os.path.abspath(arguments[0])  # noqa: PTH100
        elif event == "exec":  # a module, whose source is not opened if Python has it compiled
            file = getattr(arguments[0], "co_filename", "")
        elif event in _NEW_PROCESS or (event == "import" and arguments[0].startswith(_LAUNCHERS)):
            file = UNSEEN
        else:
            return
        os.write(listed, os.fsencode(file) + b"\0")

    sys.addaudithook(notice)

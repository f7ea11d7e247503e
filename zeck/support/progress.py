"""Progress bars for long work, in a terminal or in Jupyter. Setting ``ZECK_NO_PROGRESS`` turns them off."""

import math
import os
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

T = TypeVar("T")
_DELAY, _BATCH = 1, 4096


class Progress:
    """A bar that appears after a second, and vanishes at the end of its ``with`` block.

    tqdm's own delay will not do: in Jupyter it builds its widgets at once, which slows every short call.
    """

    def __init__(self, description: str, total: int | None = None, unit: str = "positions") -> None:
        self.done: float = 0
        scaled = total is None or total > 9999 or unit == "games"
        self._look: dict[str, Any] = {
            "desc": description,
            "total": total,
            "unit": f" {unit}",
            "unit_scale": scaled,
        }
        in_jupyter = "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")
        watched = in_jupyter or (sys.stderr is not None and sys.stderr.isatty())
        self._due = time.monotonic() + _DELAY if watched and "ZECK_NO_PROGRESS" not in os.environ else None
        self._bar: Any = None
        self._lock = threading.Lock()

    def update(self, amount: float = 1) -> None:
        """Count some work as done. Any thread may call this."""
        if self._due is None:
            return
        with self._lock:
            self.done = min(self.done + amount, self._look["total"] or math.inf)
            if self._bar is not None:
                self._bar.update(self.done - self._bar.n)
            elif time.monotonic() > self._due:
                from tqdm.auto import tqdm

                self._bar = tqdm(**self._look, initial=self.done, leave=False)

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *_error: object) -> None:
        if self._bar is not None:
            self._bar.total = None  # or Jupyter would leave an unfinished bar behind, in red
            self._bar.close()


def watch(items: Iterable[T], description: str, total: int | None = None, unit: str = "moves") -> Iterator[T]:
    """The items, with a bar that counts them in batches, for loops whose steps are very short."""
    queue = iter(items)
    with Progress(description, total, unit) as bar:
        for first in queue:
            yield first
            yield from islice(queue, _BATCH - 1)
            bar.update(_BATCH)

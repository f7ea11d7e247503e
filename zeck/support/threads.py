"""Run independent jobs on this machine's threads."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from itertools import islice
from typing import Any, TypeVar

J = TypeVar("J")
GLANCE = 0.05  # seconds; on Windows, a wait with no timeout does not hear Ctrl-C


def in_threads(work: Callable[[J], Iterable[Any]], jobs: Sequence[J], threads: int) -> None:
    """Run the generator ``work(job)`` to its end for every job.

    After Ctrl-C or an error, each thread stops at its next ``yield``, so that should never be far off.
    """
    stop, queue, lock = threading.Event(), iter(jobs), threading.Lock()

    def next_job() -> list[J]:
        with lock:
            return list(islice(queue, 1))

    def steps() -> Iterator[Any]:
        while taken := next_job():
            yield from work(taken[0])

    def take_steps() -> None:
        for _ in steps():
            if stop.is_set():
                return

    with ThreadPoolExecutor(threads) as pool:
        try:
            running = {pool.submit(take_steps) for _ in jobs[:threads]}
            while running:
                finished, running = wait(running, GLANCE, FIRST_EXCEPTION)
                for thread in finished:
                    thread.result()
        finally:
            stop.set()

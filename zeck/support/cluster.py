"""Run independent jobs on this machine's threads or on a Dask cluster."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from itertools import islice
from typing import Any, TypeVar

from .checks import whole_number
from .compilation import thread_count
from .progress import Progress

J = TypeVar("J")
R = TypeVar("R")


def in_threads(work: Callable[[J, threading.Event], None], jobs: Sequence[J]) -> None:
    """Call ``work(job, stop)`` for every job.

    ``stop`` is set on Ctrl-C or an error. A job that can last over half a second must watch it.
    """
    stop, queue, lock = threading.Event(), iter(jobs), threading.Lock()

    def take_jobs() -> None:
        while not stop.is_set():
            with lock:
                taken = list(islice(queue, 1))
            if not taken:
                return
            work(taken[0], stop)

    with ThreadPoolExecutor(thread_count()) as pool:
        try:
            for finished in as_completed([pool.submit(take_jobs) for _ in jobs[: thread_count()]]):
                finished.result()
        finally:
            stop.set()


def as_finished(work: Callable[[J], R], jobs: Iterable[J], client: Any = None) -> Iterator[tuple[J, R]]:
    """Yield each job with its result: in order here, or as a Dask client's workers finish them."""
    if client is None:
        yield from ((job, work(job)) for job in jobs)
        return
    require_client(client)
    import distributed

    futures = {client.submit(work, job, pure=False): job for job in jobs}
    try:
        for future in distributed.as_completed(futures, loop=client.loop):
            yield futures[future], future.result()
    finally:
        client.cancel(list(futures))


def sweep(function: Callable[[int], R], sizes: Iterable[int], client: Any = None) -> dict[int, R]:
    """``{n: function(n)}`` for each size, computed here or on the workers of a Dask ``client``.

    >>> import zeck
    >>> sweep(zeck.count_games, range(4, 8))
    {4: 2, 5: 3, 6: 8, 7: 18}
    """
    sizes = list(dict.fromkeys(whole_number(n) for n in sizes))
    results = {}
    with Progress("Sweeping", len(sizes), "sizes") as bar:
        for n, result in as_finished(function, sizes, client):
            results[n] = result
            bar.update()
    return {n: results[n] for n in sizes}


def require_client(client: Any) -> None:
    """Raise a TypeError unless this is a Dask client."""
    if not hasattr(client, "nthreads"):
        raise TypeError(f"client must be a dask.distributed.Client or None, not {client!r}")

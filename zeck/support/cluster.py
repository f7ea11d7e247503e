"""Run independent jobs here, or on a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from .checks import whole_number
from .progress import Progress

J = TypeVar("J")
R = TypeVar("R")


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

    >>> zeck.sweep(zeck.count_games, range(4, 8))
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

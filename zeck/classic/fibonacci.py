"""Fibonacci numbers, indexed F_1 = 1, F_2 = 2, F_3 = 3, F_4 = 5, and sums of them."""

from collections.abc import Iterator
from functools import lru_cache

from zeck.support.checks import bounded, whole_number
from zeck.support.memory import require_memory


def fib(k: int) -> int:
    """The Fibonacci number F_k, for k up to 10 million. Most tables, the OEIS among them, call it F_(k+1).

    >>> [zeck.fib(k) for k in range(1, 7)]
    [1, 2, 3, 5, 8, 13]
    """
    return _by_doubling(bounded(k, "k", 1, 10**7, "F_k has about 0.209 k digits"))


@lru_cache(maxsize=32)  # neighbouring moves, and every position, ask for the same terms
def _by_doubling(k: int) -> int:
    """In the usual numbering f, each step goes from f(m) and f(m + 1) to f(2m) and f(2m + 1)."""
    low, high = 0, 1
    for bit in f"{k:b}":
        low, high = low * (2 * high - low), low**2 + high**2
        if bit == "1":
            low, high = high, low + high
    return high


def require_room_for_terms(n: int) -> None:
    """Refuse to list about as many numbers as ``n`` has digits, if they would not fit in memory."""
    require_memory(
        n.bit_length() ** 2 // 8, f"listing terms of {n.bit_length():,} bits", "use zeckendorf_indices"
    )


def fibs_up_to(n: int) -> list[int]:
    """All of F_1, F_2, ... that are at most ``n``."""
    terms, term, above = [], 1, 2
    while term <= n:
        terms.append(term)
        term, above = above, term + above
    return terms


def _greedy_terms(n: int) -> Iterator[tuple[int, int]]:
    k, term, above = 1, 1, 2
    while above <= n:
        k, term, above = k + 1, above, term + above
    while n:
        if term <= n:
            n -= term
            yield k, term
        k, term, above = k - 1, above - term, term


def zeckendorf(n: int) -> tuple[int, ...]:
    """The non-consecutive Fibonacci numbers that sum to ``n``, largest first.

    >>> zeck.zeckendorf(100)
    (89, 8, 3)
    """
    require_room_for_terms(n := whole_number(n))
    return tuple(term for _, term in _greedy_terms(n))


def zeckendorf_indices(n: int) -> tuple[int, ...]:
    """The indices of the terms of ``zeckendorf(n)``. There are Z(N) of them, with sum Z_I(N).

    >>> zeck.zeckendorf_indices(100)
    (10, 5, 3)
    """
    return tuple(k for k, _ in _greedy_terms(whole_number(n)))


def lazy_heights(n: int) -> list[int]:
    """The way to write ``n`` with heights 0 and 1 and no two empty bins in a row below the top.

    >>> lazy_heights(18)  # 2 + 3 + 5 + 8
    [0, 1, 1, 1, 1]
    """
    top = total = 0
    term, above = 1, 2
    while total < n:
        top += 1
        total += term
        term, above = above, term + above
    # The empty bins are not adjacent, so they are the Zeckendorf terms of the surplus.
    empty = {k for k, _ in _greedy_terms(total - n)}
    return [int(k not in empty) for k in range(1, top + 1)]

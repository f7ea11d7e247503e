"""Fibonacci numbers, indexed F_1 = 1, F_2 = 2, F_3 = 3, F_4 = 5, and sums of them."""

from collections.abc import Iterator

from zeck.support.checks import whole_number


def fib(k: int) -> int:
    """The Fibonacci number F_k. Most tables, the OEIS among them, call it F_(k+1).

    >>> [zeck.fib(k) for k in range(1, 7)]
    [1, 2, 3, 5, 8, 13]
    """
    below, term = 1, 1
    for _ in range(whole_number(k, "k") - 1):
        below, term = term, below + term
    return term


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
    return tuple(term for _, term in _greedy_terms(whole_number(n)))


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
    top, total, term, above = 0, 0, 1, 2
    while total < n:
        top, total, term, above = top + 1, total + term, above, term + above
    # The empty bins are not adjacent, so they are the Zeckendorf terms of the surplus.
    empty = {k for k, _ in _greedy_terms(total - n)}
    return [int(k not in empty) for k in range(1, top + 1)]

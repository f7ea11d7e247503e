"""The law of the length on an explored game graph, by passing weight forward from the start."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zeck.probability.law import Law
from zeck.support.progress import Progress

Children = list[tuple[int, ...]]
# The weight of the ways to reach a position in first, first + 1, ... moves.
Row = tuple[int, NDArray[Any]]


def exact_law(children: Children, measure: str) -> Law:
    """The law in Fractions. Weights are kept whole by giving every move a common denominator."""
    random = measure == "random"
    unit = math.lcm(*{len(options) for options in children if options}) if random else 1
    share = (lambda row, options: row * (unit // options)) if random else (lambda row, _: row)
    shortest, row = _flow(children, np.array([1], dtype=object), 0, np.add, share)
    return Law.from_weights(shortest, [Fraction(w, unit**k) for k, w in enumerate(row)], measure, exact=True)


def float_law(children: Children, measure: str) -> Law:
    """The law in floats. Weights are kept as logarithms, which neither overflow nor underflow."""
    random = measure == "random"
    share = (lambda row, options: row - math.log(options)) if random else (lambda row, _: row)
    shortest, row = _flow(children, np.zeros(1), -math.inf, np.logaddexp, share)
    logs = row - np.logaddexp.reduce(row)
    return Law(shortest, np.exp(logs), measure, logs)


def _flow(
    children: Children,
    one: NDArray[Any],
    zero: float,
    add: np.ufunc,
    share: Callable[[NDArray[Any], int], NDArray[Any]],
) -> Row:
    finished = -1
    waiting: dict[int, list[Row]] = {len(children) - 1: [(0, one)]}

    def merge(rows: list[Row]) -> Row:
        first = min(start for start, _ in rows)
        total = np.full(max(start + len(row) for start, row in rows) - first, zero, one.dtype)
        for start, row in rows:
            window = total[start - first : start - first + len(row)]
            add(window, row, out=window)
        return first, total

    with Progress("Length law", len(children)) as bar:
        for number in reversed(range(len(children))):
            first, row = merge(waiting.pop(number))
            if options := children[number]:
                onward = first + 1, share(row, len(options))
                for child in options:
                    waiting.setdefault(child, []).append(onward)
            else:
                waiting[finished] = [merge([*waiting.get(finished, []), (first, row)])]
            bar.update()
    return waiting[finished][0]

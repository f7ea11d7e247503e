"""Explore a ruleset into a list of positions in which every move leads to an earlier one."""

import reprlib
import time
from collections.abc import Iterator, Mapping
from typing import Any

from zeck.support.memory import available_memory
from zeck.support.progress import Progress

from .ruleset import P, Ruleset

_LOOK_AROUND_EVERY = 0.02  # seconds


def explore(ruleset: Ruleset[P], max_positions: int) -> tuple[dict[P, int], list[tuple[int, ...]]]:
    """Number the positions that play can reach, the start last, and list each one's children by number.

    The search keeps its own stack, so that a long game cannot exhaust Python's.
    """
    numbers: dict[P, int] = {}
    children: list[tuple[int, ...]] = []
    path: dict[P, tuple[tuple[P, ...], Iterator[P]]] = {}
    stack: list[P] = []
    reserve, next_look = 0, time.monotonic() + _LOOK_AROUND_EVERY
    _require_hashable(ruleset.start)

    with Progress("Exploring") as bar:

        def enter(position: P) -> None:
            nonlocal reserve, next_look
            found = len(numbers) + len(stack) + 1
            if found > max_positions:
                raise ValueError(
                    f"this game has more than {max_positions:,} positions, or never ends; "
                    "use a smaller start, or pass a larger max_positions"
                )
            # By the clock, and not by the count, since a few positions can be very large.
            if time.monotonic() > next_look:
                bar.update(found - bar.done)
                reserve = reserve or available_memory() // 2
                if available_memory() < reserve:
                    raise ValueError(
                        f"this game has too many positions: the first {found:,} took half of the "
                        "available memory; use a smaller start"
                    )
                next_look = time.monotonic() + _LOOK_AROUND_EVERY
            options = _options(ruleset, position)
            path[position] = options, iter(options)
            stack.append(position)

        enter(ruleset.start)
        while stack:
            options, unvisited = path[stack[-1]]
            for child in unvisited:
                if child in numbers:
                    continue
                if child in path:
                    cycle = [*stack[stack.index(child) :], child]
                    raise ValueError(f"play can go round in a cycle: {_describe(ruleset, cycle)}")
                enter(child)
                break
            else:
                del path[stack[-1]]
                children.append(tuple([numbers[child] for child in options]))
                numbers[stack.pop()] = len(children) - 1
    return numbers, children


def _options(ruleset: Ruleset[P], position: P) -> tuple[P, ...]:
    moves = ruleset.moves(position)
    if not isinstance(moves, Mapping):
        raise TypeError(
            "moves must return a dict of {name of move: next position}, empty when play is over, "
            f"but at {ruleset.describe(position)} it returned {reprlib.repr(moves)}"
        )
    options = tuple(moves.values())
    for option in options:
        _require_hashable(option)
    return options


def _require_hashable(position: Any) -> None:
    try:
        hash(position)
    except TypeError:
        raise TypeError(
            f"the position {reprlib.repr(position)} is not hashable; "
            "use tuples for lists, and frozensets for sets"
        ) from None


def _describe(ruleset: Ruleset[P], cycle: list[P]) -> str:
    names = [ruleset.describe(position) for position in cycle]
    if len(names) > 30:
        names[15:-10] = [f"({len(names) - 25:,} more)"]
    return " → ".join(names)

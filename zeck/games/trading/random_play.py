"""The kernel for random play of any table, in constant memory.

Each trade counts the kinds of which it lacks pieces, and those that lack none are kept in an unordered list.
A move then looks only at the trades that take a kind that it changed.
"""

from typing import Any, NamedTuple

from numpy.typing import NDArray

from zeck.support.compilation import inlined, kernel

Array = NDArray[Any]
GAME, LENGTH, OFF_THE_EDGE = 0, 1, 2  # the places of a run's state


class Lists(NamedTuple):
    """Lists of pairs, end to end: list i is ``pairs[first[i]:first[i + 1]]``."""

    first: Array
    pairs: Array


class Rules(NamedTuple):
    """A table and a start as the kernel reads them, with kinds and trades by number."""

    start: Array  # [kind]: how many
    takes: Lists  # for each trade: a kind, and how many
    changes: Lists  # likewise
    takers: Lists  # for each kind: a trade, and how many it takes
    tier: Array  # [trade]: 1 for a last resort, and otherwise 0
    reaches_edge: Array  # [trade]
    repeat: bool


class State(NamedTuple):
    """A game in progress."""

    heights: Array  # [kind]
    lacking: Array  # [trade]
    slot: Array  # [trade]: its place in the list, if it is there
    legal: Array  # [tier]: the list
    listed: Array  # [tier]: the list's length


@inlined
def _add(rules: Rules, state: State, kind: int, more: int) -> None:
    """Change one height, and bring the lists of legal trades up to date."""
    heights, lacking, slot, legal, listed = state
    old = heights[kind]
    heights[kind] = old + more
    for entry in range(rules.takers.first[kind], rules.takers.first[kind + 1]):
        trade, count = rules.takers.pairs[entry, 0], rules.takers.pairs[entry, 1]
        if (old >= count) != (old + more >= count):
            lacking[trade] += 1 if more < 0 else -1
            tier = rules.tier[trade]
            if not lacking[trade]:
                legal[tier, listed[tier]], slot[trade] = trade, listed[tier]
                listed[tier] += 1
            elif lacking[trade] == 1 and more < 0:
                listed[tier] -= 1
                last = legal[tier, listed[tier]]
                legal[tier, slot[trade]], slot[last] = last, slot[trade]


@inlined
def _set_up(rules: Rules, state: State) -> None:
    state.listed[0] = state.listed[1] = 0
    for trade in range(len(state.lacking)):
        state.lacking[trade] = rules.takes.first[trade + 1] - rules.takes.first[trade]
    for kind in range(len(rules.start)):
        state.heights[kind] = 0
        if rules.start[kind]:
            _add(rules, state, kind, rules.start[kind])


@inlined
def _most_times(rules: Rules, state: State, trade: int) -> int:
    most = 2**62
    for entry in range(rules.takes.first[trade], rules.takes.first[trade + 1]):
        most = min(most, state.heights[rules.takes.pairs[entry, 0]] // rules.takes.pairs[entry, 1])
    return most


@inlined
def _count_moves(rules: Rules, state: State, tier: int) -> int:
    moves = 0
    for place in range(state.listed[tier]):
        moves += _most_times(rules, state, state.legal[tier, place])
    return moves


@inlined
def _repeating_move(rules: Rules, state: State, tier: int, number: int) -> tuple[int, int]:
    """The move with this number, as a place in the list and how many times that trade is played."""
    place = 0
    while number >= _most_times(rules, state, state.legal[tier, place]):
        number -= _most_times(rules, state, state.legal[tier, place])
        place += 1
    return place, number + 1


@kernel
def play(rules: Rules, state: State, run: Array, rng: Any, lengths: Array, budget: int, record: Array) -> int:
    """Play on until ``lengths`` is full or ``budget`` moves are made, and return how many were.

    Each move's trade and times go to ``record`` unless it is empty.
    """
    played = 0
    while run[GAME] < len(lengths) and played < budget:
        if not run[LENGTH]:
            _set_up(rules, state)
        tier = 0 if state.listed[0] else 1
        if not state.listed[tier]:
            lengths[run[GAME]] = run[LENGTH]
            run[GAME], run[LENGTH] = run[GAME] + 1, 0
            continue
        if rules.repeat:
            place, times = _repeating_move(
                rules, state, tier, rng.integers(0, _count_moves(rules, state, tier))
            )
        else:
            place, times = int(rng.random() * state.listed[tier]), 1
        trade = state.legal[tier, place]
        if rules.reaches_edge[trade]:
            run[OFF_THE_EDGE] = trade + 1
            break
        for entry in range(rules.changes.first[trade], rules.changes.first[trade + 1]):
            _add(rules, state, rules.changes.pairs[entry, 0], times * rules.changes.pairs[entry, 1])
        if len(record):
            record[played, 0], record[played, 1] = trade, times
        played, run[LENGTH] = played + 1, run[LENGTH] + 1
    return played

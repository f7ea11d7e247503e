"""The kernel that plays the games of any players of any table.

A *kind* is a piece's place among the table's different pieces, and its *height* is how many of it there are.
A trade's *tier* says whether it is a last resort. Each trade counts the kinds of which it *lacks* pieces, and those
that lack none are kept in an unordered list. A move then looks only at the trades that take a kind that it changed.
At 1 + 1 + 3, for example, the heights are [2, 0, 1]; 1 + 1 → 2 is listed, and 1 + 2 → 3 lacks one kind.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import uint64

from zeck.games.measures import Preferences
from zeck.support.compilation import Array, inlined, kernel

GAME, LENGTH, OFF_THE_EDGE, STUCK = 0, 1, 2, 3  # the places of ``State.run``
_ORDINARY, _LAST_RESORT = 0, 1  # the tiers
HUGE = 2**62  # more than any count or rank
_UP, _DOWN = 2.0**256, 2.0**-256


class Lists(NamedTuple):
    """Lists of pairs, end to end: list i is ``pairs[first[i]:first[i + 1]]``."""

    first: Array
    pairs: Array


class Trades(NamedTuple):
    """A table and a start as kernels read them, with kinds and trades by number."""

    start: Array  # [kind]: how many
    takes: Lists  # for each trade: a kind, and how many
    changes: Lists  # likewise, for what it adds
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
    run: Array  # the number of the game, its length so far, and what stopped it
    running: Array  # [place in the list]: the total weight up to there


@inlined
def entries(lists: Lists, number: int) -> range:
    """Where one list lies. An unsigned index spares a test for counting from the end."""
    return range(uint64(lists.first[uint64(number)]), uint64(lists.first[uint64(number + 1)]))


@inlined
def _add(trades: Trades, state: State, kind: int, more: int) -> None:
    """Change one height, and bring the lists of legal trades up to date."""
    heights, lacking, slot, legal, listed, _, _ = state
    old = heights[uint64(kind)]
    heights[uint64(kind)] = old + more
    for entry in entries(trades.takers, kind):
        trade, count = uint64(trades.takers.pairs[entry, 0]), trades.takers.pairs[entry, 1]
        if (old >= count) != (old + more >= count):
            lacking[trade] += 1 if more < 0 else -1
            tier = uint64(trades.tier[trade])
            if not lacking[trade]:
                legal[tier, uint64(listed[tier])] = trade
                slot[trade] = listed[tier]
                listed[tier] += 1
            elif lacking[trade] == 1 and more < 0:
                # The last in the list takes its place.
                listed[tier] -= 1
                last, place = uint64(legal[tier, uint64(listed[tier])]), slot[trade]
                legal[tier, uint64(place)] = last
                slot[last] = place


@inlined
def _set_up(trades: Trades, state: State) -> None:
    state.listed[_ORDINARY] = state.listed[_LAST_RESORT] = 0
    for trade in range(len(state.lacking)):
        state.lacking[trade] = trades.takes.first[trade + 1] - trades.takes.first[trade]
    for kind in range(len(trades.start)):
        state.heights[kind] = 0
        if trades.start[kind]:
            _add(trades, state, kind, trades.start[kind])


@inlined
def most_times(trades: Trades, heights: Array, trade: int) -> int:
    most = HUGE
    for entry in entries(trades.takes, trade):
        most = min(most, heights[trades.takes.pairs[entry, 0]] // trades.takes.pairs[entry, 1])
    return most


@inlined
def _count_moves(trades: Trades, state: State, tier: int) -> int:
    moves = 0
    for place in range(state.listed[tier]):
        moves += most_times(trades, state.heights, state.legal[tier, place])
    return moves


@inlined
def _repeating_move(trades: Trades, state: State, tier: int, number: int) -> tuple[int, int]:
    """The move with this number, as a place in the list and how many times that trade is played."""
    place = 0
    while number >= most_times(trades, state.heights, state.legal[tier, place]):
        number -= most_times(trades, state.heights, state.legal[tier, place])
        place += 1
    return place, number + 1


@inlined
def ways_to_pick(trades: Trades, heights: Array, trade: int, times: int) -> float:
    """The number of ways to pick the pieces that a move takes."""
    first, takes = trades.takes
    low, high = uint64(first[trade]), uint64(first[uint64(trade + 1)] - 1)
    if (high - low + 1) * takes[low, 1] * times == 2 and takes[low, 1] == takes[high, 1]:
        # Two pieces, as in most tables. With no loop, sampling takes half the time.
        alike = 1.0 * (low == high)
        return heights[uint64(takes[low, 0])] * (heights[uint64(takes[high, 0])] - alike) * (1 - alike / 2)
    ways = 1.0
    for entry in entries(trades.takes, trade):
        for taken in range(times * takes[entry, 1]):
            ways *= (heights[takes[entry, 0]] - taken) / (taken + 1)
    return ways


@inlined
def _once_more(
    trades: Trades, heights: Array, trade: int, times: int, ways: float, scale: int
) -> tuple[float, int]:
    """From the ways to play a trade ``times`` − 1 times, those to play it ``times`` times. Each is ways·_UP^scale."""
    for entry in entries(trades.takes, trade):
        held, count = heights[trades.takes.pairs[entry, 0]], trades.takes.pairs[entry, 1]
        for taken in range((times - 1) * count, times * count):
            ways *= (held - taken) / (taken + 1)
            if ways > _UP:
                ways, scale = ways * _DOWN, scale + 1
            elif ways < 1 and scale > 0:
                ways, scale = ways * _UP, scale - 1
    return ways, scale


@inlined
def _worth(gap: int) -> float:
    """What a scaled number is worth beside one whose scale is higher by ``gap``."""
    return 1.0 if gap == 0 else _DOWN if gap == 1 else 0.0


@inlined
def _move_by_many_ways(trades: Trades, state: State, tier: int, chance: float) -> tuple[int, int]:
    """The move that ``chance`` picks under "pairs", where the ways to pick its pieces may be too many for a float."""
    total, top = 0.0, 0
    for place in range(state.listed[tier]):
        trade = state.legal[tier, place]
        most = most_times(trades, state.heights, trade) if trades.repeat else 1
        ways, scale = 1.0, 0
        for times in range(1, most + 1):
            ways, scale = _once_more(trades, state.heights, trade, times, ways, scale)
            if scale > top:
                total, top = total * _worth(scale - top), scale
            total += ways * _worth(top - scale)
    left = chance * total
    for place in range(state.listed[tier]):
        trade = state.legal[tier, place]
        most = most_times(trades, state.heights, trade) if trades.repeat else 1
        ways, scale = 1.0, 0
        for times in range(1, most + 1):
            ways, scale = _once_more(trades, state.heights, trade, times, ways, scale)
            left -= ways * _worth(top - scale)
            if left < 0:
                return place, times
    return state.listed[tier] - 1, most  # only by rounding


@inlined
def _weighted_move(
    trades: Trades, state: State, tier: int, players: Preferences, turn: int, chance: float
) -> tuple[int, int]:
    """The move that ``chance`` picks, as in ``_repeating_move``. It is played 0 times if none has weight."""
    heights, _, _, legal, listed, _, running = state
    best, total, chosen = HUGE, 0.0, 0
    for place in range(listed[tier]):
        trade: Any = uint64(legal[tier, place])
        most = most_times(trades, heights, trade) if trades.repeat else 1
        if players.pairs[turn]:
            total += ways_to_pick(trades, heights, trade, 1)
        elif players.rank[turn, trade] < best:  # the earlier trades are out of the running
            best, chosen = players.rank[turn, trade], place
            total = most * players.weight[turn, trade]
        elif players.rank[turn, trade] == best:
            total += most * players.weight[turn, trade]
        running[place] = total
    if players.pairs[turn] and (trades.repeat or total == np.inf):
        return _move_by_many_ways(trades, state, tier, chance)
    if not total:
        return chosen, 0

    # This loop has no branch, since the processor could not foresee where it would stop.
    target, passed = chance * total, 0.0
    for place in range(uint64(chosen), uint64(listed[tier] - 1)):
        is_passed = running[place] <= target
        chosen += is_passed
        passed = running[place] if is_passed else passed
    if not trades.repeat:
        return chosen, 1
    trade = legal[tier, chosen]
    times = 1 + int((target - passed) / players.weight[turn, trade])
    return chosen, min(times, most_times(trades, heights, trade))


@kernel
def play(
    trades: Trades, players: Any, state: State, rng: Any, lengths: Array, budget: int, record: Array
) -> int:
    """Play on until ``lengths`` is full or ``budget`` moves are made, and return how many were.

    ``players`` are ``Preferences``, or None for random play.
    Advances ``state``, and overwrites ``lengths[game]``, and ``record[move]`` with a trade and its times unless
    that is empty.
    """
    run, played = state.run, 0
    while run[GAME] < len(lengths) and played < budget:
        if not run[LENGTH]:
            _set_up(trades, state)
        tier = _ORDINARY if state.listed[_ORDINARY] else _LAST_RESORT
        game_over = state.listed[tier] == 0
        if game_over:
            lengths[run[GAME]] = run[LENGTH]
            run[GAME] += 1
            run[LENGTH] = 0
            continue
        if players is not None:
            turn = run[LENGTH] & 1 if len(players.pairs) == 2 else 0
            place, times = _weighted_move(trades, state, tier, players, turn, rng.random())
            if not times:
                run[STUCK] = 1
                break
        elif trades.repeat:
            choice = rng.integers(0, _count_moves(trades, state, tier))
            place, times = _repeating_move(trades, state, tier, choice)
        else:
            place, times = int(rng.random() * state.listed[tier]), 1
        trade = state.legal[tier, place]
        if trades.reaches_edge[trade]:
            run[OFF_THE_EDGE] = trade + 1
            break
        for entry in entries(trades.changes, trade):
            _add(trades, state, trades.changes.pairs[entry, 0], times * trades.changes.pairs[entry, 1])
        if len(record):
            record[played, 0], record[played, 1] = trade, times
        played += 1
        run[LENGTH] += 1
    return played

"""Kernels that say what each edge of a graph stands for: its move, and how likely the players are to make it.

A graph keeps no positions, so each kernel hands them down from the start again, as the *heights* of
``random_play.py``. Stages are as in ``folds.py``.
"""

import numpy as np

from zeck.games.measures import Preferences
from zeck.support.compilation import Array, inlined, kernel

from .folds import Stage
from .limbs import divide_by_limb, multiply
from .random_play import HUGE, Trades, entries, most_times, ways_to_pick

UNMET = -1  # in place of a move's number


@inlined
def _hand_down(trades: Trades, first: Array, edges: Array, node: int, heights: Array, played: Array) -> int:
    """Write each legal move's trade and times in ``played``, give each child its heights, and count the moves."""
    here, changes, count = heights[node], trades.changes.pairs, 0
    for tier in range(2):
        for trade in range(len(trades.tier)):
            most = most_times(trades, here, trade) if trades.tier[trade] == tier else 0
            if not trades.repeat:
                most = min(most, 1)
            for times in range(1, most + 1):
                child = edges[first[node] + count]
                played[count, 0], played[count, 1] = trade, times
                count += 1
                for kind in range(len(here)):
                    heights[child, kind] = here[kind]
                for entry in entries(trades.changes, trade):
                    heights[child, changes[entry, 0]] += times * changes[entry, 1]
        if count:  # so no last resort is legal
            break
    return count


@inlined
def _most_moves(stage: Stage) -> int:
    """A loop compiles a second or two sooner than NumPy's ``diff`` and ``max``."""
    first, _, begin, end = stage
    most = 0
    for node in range(begin, end):
        most = max(most, first[node + 1] - first[node])
    return most


@kernel
def label_edges(trades: Trades, stage: Stage, heights: Array, numbers: Array, labels: Array) -> None:
    """Overwrite ``labels[edge]`` with the number of its move, parents first.

    Each node overwrites its children's ``heights[node, kind]``. A move that is ``UNMET`` in
    ``numbers[trade, times − 1]`` gets the next number there.
    """
    first, edges, begin, end = stage
    played = np.empty((_most_moves(stage), 2), np.int64)
    met = np.count_nonzero(numbers != UNMET)
    for node in range(end - 1, begin - 1, -1):
        for move in range(_hand_down(trades, first, edges, node, heights, played)):
            trade, times = played[move, 0], played[move, 1]
            if numbers[trade, times - 1] == UNMET:
                numbers[trade, times - 1] = met
                met += 1
            labels[first[node] + move] = numbers[trade, times - 1]


@kernel
def weigh_edges(
    trades: Trades, players: Preferences, stage: Stage, heights: Array, reached: Array, shares: Array
) -> int:
    """Overwrite ``shares[turn, edge]`` with each move's chance, parents first.

    Each node overwrites its children's ``heights[node, kind]``, and marks ``reached[node, turn]`` where play can go.
    Returns a node that play reaches and cannot leave, or else −1.
    """
    first, edges, begin, end = stage
    turns = len(shares)
    played = np.empty((_most_moves(stage), 2), np.int64)
    for node in range(end - 1, begin - 1, -1):
        edge, count = first[node], _hand_down(trades, first, edges, node, heights, played)
        for turn in range(turns):
            if not count or not reached[node, turn]:
                continue
            best, total = HUGE, 0.0
            for move in range(count):
                best = min(best, players.rank[turn, played[move, 0]])
            for move in range(count):
                trade, times = played[move, 0], played[move, 1]
                weight = players.weight[turn, trade] if players.rank[turn, trade] == best else 0.0
                if players.pairs[turn]:
                    weight *= ways_to_pick(trades, heights[node], trade, times)
                shares[turn, edge + move] = weight
                total += weight
                if weight > 0:
                    reached[edges[edge + move], turns - 1 - turn] = True
            if not total:
                return node
            for move in range(count):
                shares[turn, edge + move] /= total
    return -1


@inlined
def _multiply_by_ways(weight: Array, trades: Trades, heights: Array, trade: int, times: int) -> None:
    """``ways_to_pick`` in long numbers. Each step leaves a product of binomial coefficients, so it is exact."""
    for entry in entries(trades.takes, trade):
        held, count = heights[trades.takes.pairs[entry, 0]], trades.takes.pairs[entry, 1]
        for taken in range(times * count):
            multiply(weight, held - taken)
            if taken:
                divide_by_limb(weight, taken + 1, weight)


@kernel
def weigh_edges_exactly(
    trades: Trades, pairs: Array, by_trade: Array, stage: Stage, heights: Array, shares: Array, weights: Array
) -> None:
    """Fill ``weights[turn, edge]``, which starts at 0, with long numbers in the proportions of ``shares``.

    ``by_trade[turn, trade]`` is a trade's own weight, and ``pairs`` is that of ``Preferences``.
    """
    first, edges, begin, end = stage
    played = np.empty((_most_moves(stage), 2), np.int64)
    for node in range(end - 1, begin - 1, -1):
        for move in range(_hand_down(trades, first, edges, node, heights, played)):
            edge, trade, times = first[node] + move, played[move, 0], played[move, 1]
            for turn in range(len(shares)):
                if not shares[turn, edge]:
                    continue
                for limb in range(weights.shape[2]):
                    weights[turn, edge, limb] = by_trade[turn, trade, limb]
                if pairs[turn]:
                    _multiply_by_ways(weights[turn, edge], trades, heights[node], trade, times)

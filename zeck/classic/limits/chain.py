"""Random play in the limit: the Markov chain of bins 2..K while bin 1 never empties."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, gmres, splu

from zeck.classic.fibonacci import fib
from zeck.classic.lengths import level
from zeck.classic.rules import Move, combine, split

# A state packs the heights of bins 2, 3, ... into this many bits each. High bins are never tall.
_BITS = np.array([6, 5, 4, 4, 4, 4, 4, 3, 3, 3, 3, 3, 3, 3, 3])
MOST_BINS = len(_BITS) + 1


@dataclass(frozen=True)
class Truncation:
    """What the chain on bins 2..``bins`` gives, per unit of N."""

    bins: int
    states: int
    mean: float
    var: float
    frequencies: dict[Move, float]


class _Rules:
    """The moves on packed states. Pieces that leave the top bin vanish."""

    def __init__(self, bins: int) -> None:
        self.bins = bins
        self.moves = [combine(k) for k in range(1, bins + 1)] + [split(k) for k in range(2, bins + 1)]
        bits = _BITS[: bins - 1, None]
        self.shifts, self.masks = bits.cumsum(axis=0) - bits, 2**bits - 1
        changes = np.array(
            [[m.gives.count(k) - m.takes.count(k) for m in self.moves] for k in range(1, bins + 1)]
        )
        self.ones_used, self.steps = -changes[0], (changes[1:] << self.shifts).sum(axis=0)
        self.gains = [1 if move.is_split else move.k for move in self.moves]

    def heights(self, states: NDArray[np.int64]) -> NDArray[np.int64]:
        """Rows of heights for bins 1..K."""
        return np.vstack([np.full(len(states), 2), states >> self.shifts & self.masks])

    def legal(self, states: NDArray[np.int64]) -> NDArray[np.bool_]:
        """A row for each move, saying where it is legal."""
        h = self.heights(states)
        return np.array([(h[a - 1] > 0) & (h[b - 1] > (a == b)) for a, b in (m.takes for m in self.moves)])

    def levels(self, states: NDArray[np.int64]) -> NDArray[np.int64]:
        """The level, which every move raises unless a piece vanishes."""
        return np.array([level([0] * k + [1]) for k in range(self.bins)]) @ self.heights(states)


def _likely_states(rules: _Rules, cutoff: float) -> NDArray[np.int64]:
    """Follow the chain from empty bins, level by level, and keep what it visits with chance over ``cutoff``."""
    arriving = defaultdict(list, {0: [(np.zeros(1, np.int64), np.ones(1))]})
    visited = []
    # The bins count like an odometer. After a lap and a half, the empty start is forgotten.
    for step in range(4 * fib(rules.bins + 1) + 100):
        candidates, chances = map(np.concatenate, zip(*arriving.pop(step), strict=True))
        states, slots = np.unique(candidates, return_inverse=True)
        mass = np.bincount(slots, chances)
        likely = (mass > cutoff) & (rules.heights(states)[1:] < rules.masks).all(axis=0)
        states, legal = states[likely], rules.legal(states[likely])
        shares = mass[likely] / legal.sum(axis=0)
        visited.append(states)
        for where, change, gain in zip(legal, rules.steps, rules.gains, strict=True):
            arriving[step + gain].append((states[where] + change, shares[where]))
    return np.unique(np.concatenate(visited))


def truncated_chain(bins: int, cutoff: float) -> Truncation:
    """Solve the chain that keeps bins 2..``bins``, and the states likelier than ``cutoff``.

    The stationary law gives μ, the splits for each one drawn from bin 1. The Poisson equation for the
    reward (splits) − μ·(ones drawn) then gives the variance. Counting ones, not combines, avoids a bias
    of order φ^−K from the combines that the vanished pieces never make.
    """
    rules = _Rules(bins)
    states = _likely_states(rules, cutoff)
    # Moves to a dropped state are dropped too, and then any state left with no move.
    while True:
        move, source = np.nonzero(rules.legal(states))
        children = states[source] + rules.steps[move]
        target = states.searchsorted(children) % len(states)
        move, source, target = (column[states[target] == children] for column in (move, source, target))
        choices = np.bincount(source, minlength=len(states))
        if choices.all():
            break
        states = states[choices > 0]
    rank = rules.levels(states).argsort(kind="stable").argsort()
    chance, source, target = 1 / choices[source], rank[source], rank[target]

    # In order of level the chain runs forward, except when a piece vanishes and a new lap starts.
    # So one triangular solve plays a whole lap, and GMRES needs only a few of them.
    size, onward = len(states), source < target
    forward, back = (
        sparse.csc_array((chance[m], (source[m], target[m])), (size, size)) for m in (onward, ~onward)
    )
    lap = splu(
        sparse.eye_array(size, format="csc") - forward, "NATURAL", diag_pivot_thresh=0, relax=1, panel_size=1
    )
    even = np.full(size, 1 / size)
    entries = _solve(lambda x: x - back.T @ lap.solve(x, "T") + even * x.sum(), even)
    flow = lap.solve(entries, "T")[source] * chance

    is_split = np.array([m.is_split for m in rules.moves])[move]
    flow /= flow @ rules.ones_used[move]
    mean = flow[is_split].sum()
    reward = is_split - mean * rules.ones_used[move]
    per_lap = lap.solve(np.bincount(source, chance * reward, size))
    value = _solve(lambda x: x - lap.solve(back @ x) + entries @ x, per_lap)
    var = flow @ (reward + value[target] - value[source]) ** 2
    frequencies = dict(zip(rules.moves, np.bincount(move, flow, len(rules.moves)).tolist(), strict=True))
    return Truncation(bins, size, float(mean), float(var), frequencies)


def _solve(
    apply: Callable[[NDArray[np.float64]], NDArray[np.float64]], right: NDArray[np.float64]
) -> NDArray[np.float64]:
    solution, failed = gmres(
        LinearOperator((len(right), len(right)), apply, dtype=float), right, rtol=1e-11, maxiter=20
    )
    if failed:
        raise ArithmeticError("the chain's linear system did not converge")
    return solution

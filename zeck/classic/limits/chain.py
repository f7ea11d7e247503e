"""Random play in the limit: the Markov chain of bins 2..K while bin 1 never empties."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, gmres, splu

from zeck.classic.fibonacci import fib
from zeck.classic.lengths import piece_level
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

    def heights(self, states: NDArray[np.int64]) -> NDArray[np.int64]:
        """Rows of heights for bins 1..K."""
        return np.vstack([np.full(len(states), 2), states >> self.shifts & self.masks])

    def legal(self, states: NDArray[np.int64]) -> NDArray[np.bool_]:
        """A row for each move, saying where it is legal."""
        h = self.heights(states)
        return np.array([(h[a - 1] > 0) & (h[b - 1] > (a == b)) for a, b in (m.takes for m in self.moves)])

    def levels(self, states: NDArray[np.int64]) -> NDArray[np.int64]:
        """The level, which every move raises unless a piece vanishes."""
        return np.array([piece_level(k + 1) for k in range(self.bins)]) @ self.heights(states)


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
        for where, change, move in zip(legal, rules.steps, rules.moves, strict=True):
            arriving[step + move.gain].append((states[where] + change, shares[where]))
    return np.unique(np.concatenate(visited))


class _Transitions(NamedTuple):
    """Every move between the states that are kept, which are numbered in order of level."""

    states: int
    move: NDArray[np.int64]
    source: NDArray[np.int64]
    target: NDArray[np.int64]
    chance: NDArray[np.float64]


def _transitions(rules: _Rules, states: NDArray[np.int64]) -> _Transitions:
    """Moves to a dropped state are dropped too, and then any state left with no move."""
    move, source = np.nonzero(rules.legal(states))
    children = states[source] + rules.steps[move]
    target = states.searchsorted(children) % len(states)
    move, source, target = (column[states[target] == children] for column in (move, source, target))
    choices = np.bincount(source, minlength=len(states))
    if not choices.all():
        return _transitions(rules, states[choices > 0])
    rank = rules.levels(states).argsort(kind="stable").argsort()
    return _Transitions(len(states), move, rank[source], rank[target], 1 / choices[source])


class _Laps:
    """The chain's two linear systems.

    In order of level the chain runs forward, except when a piece vanishes and a new lap starts. So one
    triangular solve plays a whole lap, and GMRES needs only a few of them.
    """

    def __init__(self, chain: _Transitions) -> None:
        size, _, source, target, chance = self._chain = chain
        forward, self._back = (
            sparse.csc_array((chance[part], (source[part], target[part])), (size, size))
            for part in (source < target, source >= target)
        )
        unplayed = sparse.eye_array(size, format="csc") - forward
        self._lap = splu(unplayed, "NATURAL", diag_pivot_thresh=0, relax=1, panel_size=1)
        even = np.full(size, 1 / size)
        # The law of the state in which a lap starts is the one that a lap leaves unchanged.
        self._entries = _solve(lambda x: x - self._back.T @ self._lap.solve(x, "T") + even * x.sum(), even)

    def flow(self) -> NDArray[np.float64]:
        """How often each transition is made in a lap."""
        return self._lap.solve(self._entries, "T")[self._chain.source] * self._chain.chance

    def value(self, reward: NDArray[np.float64]) -> NDArray[np.float64]:
        """The Poisson equation: from each state, the total to come of a reward that averages zero."""
        size, _, source, _, chance = self._chain
        per_lap = self._lap.solve(np.bincount(source, chance * reward, size))
        return _solve(lambda x: x - self._lap.solve(self._back @ x) + self._entries @ x, per_lap)


def truncated_chain(bins: int, cutoff: float) -> Truncation:
    """Solve the chain that keeps bins 2..``bins``, and the states likelier than ``cutoff``.

    The stationary law gives μ, the splits for each one drawn from bin 1. The Poisson equation for the
    reward (splits) − μ·(ones drawn) then gives the variance. Counting ones, not combines, avoids a bias
    of order φ^−K from the combines that the vanished pieces never make.
    """
    rules = _Rules(bins)
    chain = _transitions(rules, _likely_states(rules, cutoff))
    laps = _Laps(chain)
    is_split = np.array([move.is_split for move in rules.moves])[chain.move]
    ones_used = rules.ones_used[chain.move]

    flow = laps.flow()
    flow /= flow @ ones_used
    mean = flow[is_split].sum()
    reward = is_split - mean * ones_used
    value = laps.value(reward)
    var = flow @ (reward + value[chain.target] - value[chain.source]) ** 2
    frequencies = np.bincount(chain.move, flow, len(rules.moves)).tolist()
    return Truncation(
        bins, chain.states, float(mean), float(var), dict(zip(rules.moves, frequencies, strict=True))
    )


def _solve(
    apply: Callable[[NDArray[np.float64]], NDArray[np.float64]], right: NDArray[np.float64]
) -> NDArray[np.float64]:
    solution, failed = gmres(
        LinearOperator((len(right), len(right)), apply, dtype=float), right, rtol=1e-11, maxiter=20
    )
    if failed:
        raise ArithmeticError("the chain's linear system did not converge")
    return solution

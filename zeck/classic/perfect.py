"""Perfect play, from the Grundy value of every position."""

from collections import Counter

import numpy as np

from zeck.support.checks import whole_number

from .kernels.backward_pass import BackwardPass
from .kernels.fill import fill_grundy
from .rules import Move, Position


def winner(n: int) -> int:
    """The player, 1 or 2, who can force a win, found by solving the game. At N = 1, Player 1 cannot move.

    >>> [winner(n) for n in range(1, 7)]
    [2, 1, 2, 2, 2, 2]
    """
    return 1 if grundy(Position.start(n)) else 2


def grundy(position: Position) -> int:
    """The Grundy value of a position. It is 0 exactly when the player to move loses.

    >>> grundy(Position([3, 1]))
    1
    """
    return _values_around(position)[position]


def winning_moves(position: Position) -> list[Move]:
    """The moves after which the opponent loses against perfect play.

    >>> winning_moves(Position([3, 1]))
    [C2]
    """
    values = _values_around(position)
    return [move for move, child in position.options().items() if values[child] == 0]


def grundy_counts(n: int) -> list[int]:
    """How many positions of the game on ``n`` have Grundy value 0, 1, 2, ...

    >>> grundy_counts(5)
    [3, 2, 1]
    """
    counts: Counter[int] = Counter()
    for layer in BackwardPass(whole_number(n), "solving the game").layers(fill_grundy, np.uint8, 1):
        counts.update(dict(enumerate(np.bincount(layer.rows[:, 0]).tolist())))
    return [counts[value] for value in range(len(counts))]


def _values_around(position: Position) -> dict[Position, int]:
    """The Grundy values of a position and of its children."""
    if not isinstance(position, Position):
        raise TypeError(f"position must be a zeck.Position, such as Position.start(18), not {position!r}")
    backward = BackwardPass(position.n, "solving the game")
    values: dict[Position, int] = {}
    wanted = [position, *position.options().values()]
    for layer in backward.layers(fill_grundy, np.uint8, 1):
        values |= {p: backward.row(layer, p)[0] for p in wanted if sum(p.heights) == layer.pieces}
        if position in values:
            break
    return values

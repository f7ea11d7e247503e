"""The prefix and suffix classes of games (Theorem 1.12), as reconstructed in Chapter 5."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zeck.probability.law import Law
from zeck.support.checks import measure_name, one_of
from zeck.support.progress import watch

from .game import Game
from .rules import Move, combine, legal_moves, split

KINDS = ("prefix", "suffix")


def representative(game: Game, kind: str) -> Game:
    """The shortest game of the class: Sk C(k-1) (prefix) or C(k-1) Sk (suffix) is folded into Ck throughout.

    >>> str(zeck.representative(zeck.Game.parse(4, "C1 C1 S2"), "suffix"))
    'C1 C2'
    """
    if not isinstance(game, Game):
        raise TypeError(f"game must be a zeck.Game, such as Game.parse(4, 'C1 C1 S2'), not {game!r}")
    direction = 1 if one_of(kind, KINDS, "kind") == "prefix" else -1
    folded: list[Move] = []
    for move in game.moves[::direction]:
        while folded and not move.is_split and folded[-1] == split(move.k + 1):
            move = combine(folded.pop().k)
        folded.append(move)
    return Game(game.n, folded[::direction])


def class_law(game: Game, kind: str, measure: str = "random", exact: bool = False) -> Law:
    """The law of the length among the games in the same ``"prefix"`` or ``"suffix"`` class as ``game``.

    Each combine of the representative unfolds independently, so the law is a convolution of small ones.
    In floats, probabilities below 1e-300 read as zero.

    >>> zeck.class_law(zeck.Game.parse(4, "C1 C2"), "suffix", exact=True).to_series().to_dict()
    {2: Fraction(1, 2), 3: Fraction(1, 2)}
    """
    kind, measure = one_of(kind, KINDS, "kind"), measure_name(measure)
    shortest = representative(game, kind)
    factors = Counter(_unfoldings(shortest, kind, measure))
    most = sum((len(factor) - 1) * repeats for factor, repeats in factors.items())
    dtype = object if exact else float
    first, law = 0, np.array([Fraction(1)], dtype)
    for factor, repeats in factors.items():
        weights = [Fraction(1, choices) for choices in factor]
        step = np.array([weight / sum(weights) for weight in weights], dtype)
        first, law = _add_copies((first, law), (0, step), repeats)
    whole = np.full(most + 1, Fraction(0), dtype)
    whole[first : first + len(law)] = law / law.sum()
    return Law(len(shortest), whole, measure)


def _unfoldings(game: Game, kind: str, measure: str) -> Iterator[tuple[int, ...]]:
    """For each combine that can unfold, the reciprocal weight of each legal depth 0, 1, ..."""
    heights = [game.n]
    for move in watch(game, "Unfolding", len(game)):
        if not move.is_split:
            factor = [1]
            while (depth := len(factor)) < move.k:
                run = [*(split(move.k - i) for i in range(depth)), combine(move.k - depth)]
                choices = _choices_inside(run if kind == "prefix" else run[::-1], heights)
                if not choices:
                    break
                factor.append(choices if measure == "random" else 1)
            if len(factor) > 1:
                yield tuple(factor)
        move.apply(heights)


def _choices_inside(run: list[Move], start: list[int]) -> int:
    """The product of the numbers of legal moves at the positions inside a run, or 0 if it is illegal."""
    heights, product = start.copy(), 1
    for played, move in enumerate(run):
        if not move.is_legal(heights):
            return 0
        if played:
            product *= len(list(legal_moves(heights)))
        move.apply(heights)
    return product


# The probabilities of first, first + 1, ...
_Window = tuple[int, NDArray[Any]]


def _add_copies(total: _Window, step: _Window, copies: int) -> _Window:
    """Add independent copies of a variable by repeated doubling."""
    while copies:
        copies, odd = divmod(copies, 2)
        total = _convolve(total, step) if odd else total
        step = _convolve(step, step) if copies else step
    return total


def _convolve(a: _Window, b: _Window) -> _Window:
    # Direct sums keep the tails accurate, which an FFT would not; dropping underflow keeps them quick.
    law = np.convolve(a[1], b[1])
    first, last = np.flatnonzero(law)[[0, -1]]
    return a[0] + b[0] + first, law[first : last + 1]

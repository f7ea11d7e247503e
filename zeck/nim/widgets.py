"""Boards with drawn heaps. ``zeck.Board(ruleset)`` plays any of the other games."""

from zeck.figures.svg import heap_svg
from zeck.support.seeds import Seed
from zeck.widgets.board import Board, Column

from .fibonacci import Heap, fibonacci_nim
from .imitation import Piles, imitation_nim


def fibonacci_board(
    heap: int, factor: int = 2, opponent: str = "perfect", player: int = 1, rng: Seed = None
) -> Board[Heap]:
    """Play Fibonacci Nim. Each button takes that many counters."""
    rules = fibonacci_nim(heap, factor)
    return Board(
        rules,
        opponent,
        player,
        columns=lambda now: [(heap_svg(now.size, "heap"), [*rules.moves(now)])],
        rng=rng,
    )


def imitation_board(
    a: int, b: int, p: int = 1, m: int = 1, opponent: str = "perfect", player: int = 1, rng: Seed = None
) -> Board[Piles]:
    """Play Imitation Nim. A forbidden imitation is greyed out."""

    def columns(now: Piles) -> list[Column]:
        piles = {"short": now.short, "long": now.long}
        return [
            (heap_svg(size, name), [f"{name}-{take + 1}" for take in range(size)])
            for name, size in piles.items()
        ]

    return Board(imitation_nim(a, b, p, m), opponent, player, columns=columns, rng=rng)

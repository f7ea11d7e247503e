"""Random play of any ruleset, with no solving."""

import random
from collections.abc import Iterator
from typing import Any

import numpy as np

from zeck.support.block_sampler import Filler, Lengths
from zeck.support.memory import MemoryWatch
from zeck.support.seeds import python_random

from .ruleset import Ruleset


def random_moves(rules: Ruleset, source: random.Random, max_moves: int) -> Iterator[Any]:
    """The moves of one game in which each legal move is equally likely at each turn."""
    position, played = rules.start, 0
    memory = MemoryWatch("one random game", "check that play ends, and that positions stay small")
    while options := rules.options(position):
        if played == max_moves:
            raise ValueError(
                f"play had not ended after {max_moves:,} moves, at {rules.describe(position):.80}; "
                "if these rules do end, pass a larger max_moves"
            )
        move, position = source.choice(list(options.items()))
        played += 1
        memory.check()
        yield move


def random_filler(rules: Ruleset, max_moves: int) -> Filler:
    """Fills a block with the lengths of random games."""

    def fill(rng: np.random.Generator, lengths: Lengths) -> Iterator[float]:
        source = python_random(rng)
        for game in range(len(lengths)):
            length = 0
            for _ in random_moves(rules, source, max_moves):
                length += 1
                yield 0
            lengths[game] = length
            yield 1

    return fill

"""Random streams that depend on the seed alone, never on how the work is shared out."""

import random

import numpy as np

from .checks import whole_number

Seed = int | np.random.Generator | np.random.SeedSequence | None


def root_seed(rng: Seed) -> int:
    """Draw 128 bits from a seed or a Generator, from which all of one call's streams derive."""
    if not (rng is None or isinstance(rng, np.random.Generator | np.random.SeedSequence)):
        rng = whole_number(rng, "rng, if not a NumPy Generator,", 0)
    return int.from_bytes(np.random.default_rng(rng).bytes(16))


def stream(root: int, number: int) -> np.random.Generator:
    """The independent stream with this number."""
    return np.random.Generator(np.random.SFC64(np.random.SeedSequence(root, spawn_key=(number,))))


def python_random(rng: Seed) -> random.Random:
    """A seeded source that, unlike NumPy's, draws integers of any size."""
    return random.Random(root_seed(rng))

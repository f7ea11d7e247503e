"""Sampling in blocks, each with a random stream of its own, so that a seed alone fixes the sample."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .checks import brief, whole_number
from .memory import require_memory
from .parallel import as_finished, in_threads, require_client
from .progress import Progress
from .seeds import Seed, root_seed, stream

_MOVES_PER_BLOCK = 2**22
_BLOCKS_PER_TASK = 64

# Fills an array with lengths, stopping early if the event is set, and reports each batch of games done.
Filler = Callable[[NDArray[np.int64], np.random.Generator, threading.Event, Callable[[float], Any]], None]


def sample_in_blocks(
    prepare: Callable[[], Filler], moves_per_game: int, size: int, rng: Seed, client: Any = None
) -> NDArray[np.int64]:
    """Draw ``size`` lengths. ``prepare`` runs once here, or once for each task on a Dask cluster."""
    size = whole_number(size, "size", 0)
    require_memory(8 * size, f"a sample of {brief(size)} games", "draw several smaller samples")
    plan = _Plan(prepare, max(_MOVES_PER_BLOCK // moves_per_game, 1), size, root_seed(rng))
    blocks = range(-(-size // plan.block_size))
    with Progress("Sampling", size, "games") as bar:
        if client is None:
            return plan.draw(blocks, bar.update)
        require_client(client)
        step = max(min(len(blocks) // (4 * len(client.nthreads()) or 1), _BLOCKS_PER_TASK), 1)
        lengths = np.empty(size, np.int64)
        for task, part in as_finished(plan.draw, [blocks[b : b + step] for b in blocks[::step]], client):
            lengths[task.start * plan.block_size :][: len(part)] = part
            bar.update(len(part))
        return lengths


@dataclass(frozen=True)
class _Plan:
    prepare: Callable[[], Filler]
    block_size: int
    size: int
    root: int

    def draw(self, blocks: range, report: Callable[[float], Any] = float) -> NDArray[np.int64]:
        lengths = np.empty(
            min(blocks.stop * self.block_size, self.size) - blocks.start * self.block_size, np.int64
        )
        fill = self.prepare()
        # Compile on this thread, where Ctrl-C is heard.
        fill(lengths[:0], stream(self.root, 0), threading.Event(), report)

        def draw_block(block: int, stop: threading.Event) -> None:
            part = lengths[(block - blocks.start) * self.block_size :][: self.block_size]
            fill(part, stream(self.root, block), stop, report)

        in_threads(draw_block, blocks)
        return lengths

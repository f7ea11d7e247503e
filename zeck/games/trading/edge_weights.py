"""How likely the players are to play each edge of a graph. ``edges.py`` has the kernels."""

from itertools import chain

import numpy as np
from numpy.typing import NDArray

from zeck.games.measures import Measure
from zeck.support.memory import require_memory

from .edges import weigh_edges, weigh_edges_exactly
from .limbs import as_limbs, limbs_for
from .pieces import Pieces
from .random_games import as_arrays, describe
from .search import Graph

_INSTEAD = "use a smaller start, or sample_lengths"


class EdgeWeights:
    """The players' choices on the graph from a start."""

    def __init__(self, graph: Graph, start: Pieces, measure: Measure) -> None:
        self._graph, self._measure = graph, measure
        self._trades, self._players = as_arrays(graph.table, start), measure.preferences(graph.table)
        turns, nodes, edges = len(measure.players), len(graph.first) - 1, len(graph.edges)
        kinds = len(self._trades.start)
        require_memory(8 * (turns * edges + nodes * kinds), f"a chance for each of {edges:,} moves", _INSTEAD)
        self._heights = np.empty((nodes, kinds), np.int64)
        self._heights[-1] = self._trades.start
        reached = np.zeros((nodes, turns), bool)  # [node, player]: whether play comes there on that turn
        reached[-1, 0] = True
        #: [player, edge]: the chance that it is played from its node, or 0 if play never comes there on that turn.
        self.chances = np.zeros((turns, edges))
        for stage in reversed(graph.stages()):
            stuck_at = weigh_edges(self._trades, self._players, stage, self._heights, reached, self.chances)
            if stuck_at >= 0:
                raise measure.stuck(describe(graph.table, start, self._heights[stuck_at]))

    def in_whole_numbers(self, bits_of_ways: int) -> NDArray[np.int32]:
        """[player, edge]: long numbers in exactly the proportions of the chances. ``bits_of_ways`` is the survey's."""
        whole = [player.whole_weights(self._graph.table.moves) for player in self._measure.players]
        bits = max(chain(*whole), default=0).bit_length()
        if self._measure.counts_pairs:
            bits += bits_of_ways
            bits += bits_of_ways.bit_length()  # for each product on the way, before it is divided
        size, edges = limbs_for(bits), len(self._graph.edges)
        require_memory(4 * self.chances.size * size, f"a long weight for each of {edges:,} moves", _INSTEAD)
        by_trade = as_limbs(whole, size)
        weights = np.zeros((*self.chances.shape, size), np.int32)
        for stage in reversed(self._graph.stages(size)):
            weigh_edges_exactly(
                self._trades, self._players.pairs, by_trade, stage, self._heights, self.chances, weights
            )
        return weights

"""The means and covariances of the moves' counts, from the graph of a table.

Play is a Markov chain. So is a uniform game, in which a move's chance is its share of the games from its position.
One sweep from the start finds the chance of visiting each position. Then, for each move j, one sweep from the end
finds how many j are still to come. Together they give the mean number of pairs of a move i and a later move j.
"""

import numpy as np

from zeck.games.measures import Measure
from zeck.probability.move_moments import MoveMoments
from zeck.support.compilation import Array
from zeck.support.memory import require_memory
from zeck.support.progress import CancellableProgress

from . import folds
from .edges import UNMET, label_edges
from .pieces import Pieces
from .random_games import as_arrays
from .search import Graph
from .table import Table, repeated

INSTEAD = "use a smaller start, or count the moves of sample_games"
#: The name of a trade, and how many times it is played.
Move = tuple[str, int]


def move_moments(
    table: Table, start: Pieces, graph: Graph, measure: Measure, games: Array, shares: Array
) -> MoveMoments:
    """``games`` and ``shares`` give the chances of the moves, as for ``folds.moments``."""
    labels, met = _label_edges(start, graph)
    listed = _with_every_trade(met, table) if measure.players else met
    shape = len(graph.first) - 1, len(measure.players) or 1
    needed = 8 * (2 * shape[0] * shape[1] + 4 * len(listed) ** 2)
    require_memory(needed, f"counting {len(listed):,} different moves", INSTEAD)
    visits, to_come, stages = np.zeros(shape), np.empty(shape), graph.stages()
    visits[-1, 0] = 1
    for stage in reversed(stages):
        folds.visit(stage, visits, games, shares)

    mean = np.empty(len(met))
    pairs = np.zeros((len(met), len(met)))  # [j, i]: the mean number of pairs of an i and a later j
    with CancellableProgress("Move counts", len(met) * len(stages), "sweeps") as bar:
        for move in range(len(met)):
            for stage in stages:
                folds.count_move(stage, to_come, pairs[move], move, labels, visits, games, shares)
                bar.update()
            mean[move] = to_come[-1, 0]
    cov = pairs + pairs.T + np.diag(mean) - np.outer(mean, mean)
    np.fill_diagonal(cov, cov.diagonal().clip(min=0))  # a count that cannot vary may round to less
    return MoveMoments.of([repeated(*move) for move in listed], *_spread_out(mean, cov, met, listed))


def _with_every_trade(met: list[Move], table: Table) -> list[Move]:
    """As in a forward pass, players' moves are in the table's order, and one that is never legal has a count of 0."""
    order = {str(name): number for number, name in enumerate(table.moves)}
    return sorted({*met, *((name, 1) for name in order)}, key=lambda move: (order[move[0]], move[1]))


def _spread_out(mean: Array, cov: Array, met: list[Move], listed: list[Move]) -> tuple[Array, Array]:
    """The moments of the moves ``met``, in their places among those ``listed``."""
    place_of = {move: place for place, move in enumerate(listed)}
    places = np.array([place_of[move] for move in met], int)
    wide_mean, wide_cov = np.zeros(len(listed)), np.zeros((len(listed), len(listed)))
    wide_mean[places], wide_cov[np.ix_(places, places)] = mean, cov
    return wide_mean, wide_cov


def _label_edges(start: Pieces, graph: Graph) -> tuple[Array, list[Move]]:
    """The number of each edge's move, and those moves. They are numbered as they are met."""
    table = graph.table
    trades, nodes = as_arrays(table, start), len(graph.first) - 1
    kinds = len(trades.start)
    most_times = int(np.diff(graph.first).max()) if table.repeat else 1
    needed = 8 * nodes * kinds + 4 * len(graph.edges) + 4 * len(table.trades) * most_times
    require_memory(needed, f"naming each of {len(graph.edges):,} moves", INSTEAD)
    heights = np.empty((nodes, kinds), np.int64)
    heights[-1] = trades.start
    labels = np.empty(len(graph.edges), np.int32)
    numbers = np.full((len(table.trades), most_times), UNMET, np.int32)
    for stage in reversed(graph.stages()):
        label_edges(trades, stage, heights, numbers, labels)
    met = sorted(np.argwhere(numbers != UNMET).tolist(), key=lambda place: numbers[tuple(place)])
    return labels, [(str(table.moves[trade]), extra + 1) for trade, extra in met]

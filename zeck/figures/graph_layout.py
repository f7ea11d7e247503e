"""Lay out an acyclic graph in rows, in Sugiyama's manner. NetworkX does not route edges around nodes."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean
from typing import Any

import networkx as nx
import numpy as np

from zeck.support.interrupts import uninterrupted

Point = tuple[float, int]
_LANE = 0.07  # the width that an edge takes in a row, in inches
_PASSES = 12  # of which the last three heed the neighbours on both sides


@dataclass(frozen=True)
class _Waypoint:
    """Where an edge passes through a row."""

    edge: Any
    row: int


def arrange(
    graph: nx.MultiDiGraph, widths: dict[Any, float], gap: float, page: float
) -> tuple[dict[Any, Point], dict[Any, list[Point]]]:
    """The (x, row) of each node, and of each edge in every row from its source to its target.

    A narrow graph is spread out towards the width ``page``.
    """
    with uninterrupted():
        from scipy.optimize import isotonic_regression  # slow to load, and most figures do without it

    rows = [list(row) for row in nx.topological_generations(graph)]
    depth = {node: number for number, row in enumerate(rows) for node in row}
    above, below = defaultdict(list), defaultdict(list)
    paths = {}
    for edge in graph.edges:
        waypoints = [_Waypoint(edge, row) for row in range(depth[edge[0]] + 1, depth[edge[1]])]
        for waypoint in waypoints:
            rows[waypoint.row].append(waypoint)
        paths[edge] = [edge[0], *waypoints, edge[1]]
        for upper, lower in pairwise(paths[edge]):
            below[upper].append(lower)
            above[lower].append(upper)

    x: dict[Any, float] = defaultdict(float)

    def settle(row: list[Any], *sides: dict[Any, list[Any]]) -> None:
        """Put each node as near the mean of its neighbours as the others allow."""
        wanted = {}
        for node in row:
            neighbours = [x[other] for side in sides for other in side[node]]
            wanted[node] = fmean(neighbours) if neighbours else x[node]
        row.sort(key=wanted.__getitem__)
        room = np.array([widths[node] + gap if node in widths else _LANE for node in row])
        packed = room.cumsum() - room / 2
        places = isotonic_regression([wanted[node] for node in row] - packed).x + packed
        x.update(zip(row, places.tolist(), strict=True))

    for number in range(_PASSES):
        is_upward = number % 2 == 1
        for row in reversed(rows) if is_upward else rows:
            if number >= _PASSES - 3:
                settle(row, above, below)
            else:
                settle(row, below if is_upward else above)

    stretch = np.clip((page - max(widths.values())) / (max(x.values()) - min(x.values()) + gap), 1, 2.2)
    x = {node: place * stretch for node, place in x.items()}
    routes = {
        edge: [(x[node], depth[edge[0]] + i) for i, node in enumerate(path)] for edge, path in paths.items()
    }
    # Spread the edges along each box's side, in the order of where they go next.
    for node in graph:
        for edges, end, neighbour in ((graph.out_edges, 0, 1), (graph.in_edges, -1, -2)):
            ordered = sorted(edges(node, keys=True), key=lambda edge: x[paths[edge][neighbour]])
            for place, edge in enumerate(ordered, start=1):
                routes[edge][end] = x[node] + widths[node] * (place / (len(ordered) + 1) - 0.5), depth[node]
    return {node: (x[node], depth[node]) for node in graph}, routes

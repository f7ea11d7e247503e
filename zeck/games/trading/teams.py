"""Where a team can force a win, on a graph. A set of players is a row of words, with Player 1 in the lowest bit."""

import math

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from zeck.games.seating import Seating
from zeck.support.compilation import Array, kernel
from zeck.support.memory import require_memory

from .folds import Stage
from .search import Graph


def words_for(seating: Seating) -> int:
    """The length of a set's row."""
    return math.ceil(seating.players / 64)


def team_wins(graph: Graph, seating: Seating) -> NDArray[np.bool_]:
    """[node]: whether the team wins from there, with Player 1 to move."""
    nodes, words = len(graph.first) - 1, words_for(seating)
    require_memory(8 * nodes * words, f"the winners at each of {nodes:,} positions", "use a smaller start")
    team, at_the_end = (
        np.frombuffer(players.to_bytes(8 * words, "little"), "<u8")
        for players in (seating.team, seating.at_the_end)
    )
    wins = np.empty((nodes, words), uint64)
    graph.fold(_winning_turns, wins, seating.players, team, at_the_end, words=words)
    wins &= uint64(1)  # in place, to spare memory
    return wins[:, 0].astype(bool)


@kernel
def _winning_turns(stage: Stage, wins: Array, players: int, team: Array, at_the_end: Array) -> None:
    """Overwrite ``wins[node]`` with the players on whose turn the team wins, as ``Seating.wins`` finds them."""
    first, edges, begin, end = stage
    words, one = len(team), uint64(1)
    for node in range(begin, end):
        for word in range(words):
            # The player after a word's last is the next word's first, or else Player 1.
            following, last = (word + 1, uint64(63)) if word + 1 < words else (0, uint64((players - 1) % 64))
            some, every = uint64(0), ~uint64(0)
            for edge in range(first[node], first[node + 1]):
                child = edges[edge]
                after = (wins[child, word] >> one) | ((wins[child, following] & one) << last)
                some, every = some | after, every & after
            if first[node] == first[node + 1]:
                wins[node, word] = at_the_end[word]
            else:
                # One of the team needs some winning move, and an opponent must have only such moves.
                wins[node, word] = (some & team[word]) | every

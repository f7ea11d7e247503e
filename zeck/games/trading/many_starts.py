"""Which of many starts the player to move loses, from a search that they share.

If the positions can be ranked, a depth first search keeps its outcomes from one start to the next. Otherwise one
hashed graph is grown from all the starts. ``graphs.py`` enters both in the table of methods.
"""

import math
from collections import defaultdict
from collections.abc import Sequence

from zeck.games.explore import TooManyPositionsError
from zeck.games.seating import Seating
from zeck.support.lazy import lazy_property
from zeck.support.progress import CancellableProgress

from . import search
from .cycles import find_cycle
from .pieces import Pieces, covering
from .ranks import Ranking, why_not_ranked
from .table import Table
from .teams import team_wins

_FEW_RANKS = 2**28  # each takes a byte; past this, hashing is tried first


class ManyStarts:
    """Some starts of one table, with the facts that choose between the two searches, and the searches."""

    def __init__(self, table: Table, starts: Sequence[Pieces], max_positions: int) -> None:
        most = covering(starts)
        table.require_inside(most)
        taken = dict(table.in_play(most).counts)
        #: The trades that play could use, and the starts without the pieces that none of those takes.
        self.table = table.within_reach(most)
        self.starts = [Pieces({p: count for p, count in start.counts if p in taken}) for start in starts]
        self._richest = max(self.starts, key=lambda start: start.value)
        self._max_positions = max_positions

    @lazy_property
    def why_no_kernel(self) -> str:
        return "the table has a cycle of trades" if find_cycle(self.table) else ""

    @property
    def why_not_ranked(self) -> str:
        return why_not_ranked(self.table, self._richest)

    @lazy_property
    def ranking(self) -> Ranking:
        """That of the start with the most value."""
        return Ranking(self.table, self._richest)

    @property
    def is_hashed(self) -> bool:
        """Whether hashing is the better way, or the only one."""
        if self.why_not_ranked or self.ranking.size > search.MOST_DECIDED:
            return True
        return self.ranking.size > _FEW_RANKS and not isinstance(self._search, str)

    def hashed_graph(self) -> tuple[search.Graph, list[int]]:
        """Every position that play reaches, and the node of each start. More than ``max_positions`` is an error."""
        if isinstance(self._search, str):
            raise TooManyPositionsError(f"{self._search}; use smaller starts, or pass a larger max_positions")
        return self._search

    def lost_by_hashing(self, seating: Seating) -> list[bool]:
        graph, nodes = self.hashed_graph()
        return (~team_wins(graph, seating)[nodes]).tolist()

    def lost_by_ranks(self, misere: bool) -> list[bool]:
        """Trades lose value in multiples of some amount, and only starts that differ by one can share positions.

        With the black hole at 8 that makes eight groups. Each is searched in turn, in the ranks of its richest start.
        """
        loss = math.gcd(*(trade.gain for trade in self.table.trades))
        groups = defaultdict(list)
        # The richest go first, so that a job that is too large is refused at once.
        for start in sorted(self.starts, key=lambda start: start.value, reverse=True):
            groups[start.value % loss if loss else start.value].append(start)
        is_lost = {}
        with CancellableProgress("Solving", len(self.starts), "starts") as bar:
            for group in groups.values():
                walk = search.Walk(Ranking(self.table, group[0]))
                for start in reversed(group):
                    is_lost[start] = walk.is_lost(start, misere)
                    bar.update()
                del walk  # to make room for the next
        return [is_lost[start] for start in self.starts]

    @lazy_property
    def _search(self) -> tuple[search.Graph, list[int]] | str:
        return search.try_hashing_all(self.table, self.starts, self._max_positions)

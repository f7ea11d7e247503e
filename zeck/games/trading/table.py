"""The rules of a trading game, in plain Python."""

from collections import defaultdict, deque
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

from zeck.games.explore import TooManyPositionsError
from zeck.games.names import ByName
from zeck.support.numerals import format_count

from .pieces import Name, Pieces, Trade

_MOST_MOVES = 10**6
_SHOWN = 3  # trades, in a repr
_PRINTED = 30  # a variant has hundreds, to serve every n
_SEARCHED = 5000  # positions


class TradeName(str):
    """A move's name, which knows the trade that it plays, how many times, and the name for playing it once."""

    trade: Trade
    times: int
    once: str

    @classmethod
    def of(cls, trade: Trade, once: str, times: int = 1) -> "TradeName":
        name = cls(repeated(once, times))
        name.trade, name.times, name.once = trade, times, once
        return name


@dataclass(frozen=True, repr=False)
class Table:
    """Trades, in the order of the largest piece that each takes, and the options of :func:`zeck.trading_game`."""

    trades: tuple[Trade, ...]
    repeat: bool = False
    edge: frozenset[int] = frozenset()
    name: Name = str

    def options(self, pieces: Pieces) -> ByName[Pieces]:
        """Each legal move, with the position that it leads to."""
        self.require_inside(pieces)
        held = dict(pieces.counts)
        legal = []  # a trade, its name, its change, and the most times that a move may play it
        for piece in held:
            for trade, name, change in self._by_largest_taken.get(piece, ()):
                if most := min([held.get(taken, 0) // count for taken, count in trade.takes.counts]):
                    legal.append((trade, name, change, most if self.repeat else 1))
        ordinary = [move for move in legal if not move[0].last_resort]
        legal = ordinary or legal
        if self.repeat and (count := sum(most for *_, most in legal)) > _MOST_MOVES:
            raise TooManyPositionsError(
                f"this position has {format_count(count)} moves, and at most {_MOST_MOVES:,} are listed; "
                "use a smaller start"
            )
        return ByName(
            (name if times == 1 else TradeName.of(trade, name, times), pieces._after(change, times))
            for trade, name, change, most in legal
            for times in range(1, most + 1)
        )

    def require_inside(self, pieces: Pieces) -> None:
        """Refuse to go on from a piece whose trades were left out of the table."""
        for piece, _ in pieces.counts if self.edge else ():
            if piece in self.edge:
                raise ValueError(
                    f"play has reached the edge of the table, at the piece {self.name(piece)}, "
                    "whose trades are missing; use a smaller start, or a longer table"
                )

    def describe(self, pieces: Pieces) -> str:
        """A position as text."""
        return Pieces(pieces).write(self.name)

    def __repr__(self) -> str:
        shown = ", ".join(trade.write(self.name) for trade in self.trades[:_SHOWN])
        others = len(self.trades) - _SHOWN
        return f"<Table: {shown} and {others:,} more>" if others > 0 else f"<Table: {shown or 'no trades'}>"

    def __str__(self) -> str:
        """All the trades, one to a line.

        >>> print(variants.black_hole(10, hole=3).moves.table)
        Table of 3 trades:
          1 + 1 → 2
          1 + 2 → nothing
          2 + 2 → 1
        """
        title = "Table of 1 trade" if len(self.trades) == 1 else f"Table of {len(self.trades):,} trades"
        if self.repeat:
            title += ", any of which a move may repeat"
        lines = [f"{title}:" if self.trades else title]
        for trade in self.trades:
            line = replace(trade, label="").write(self.name)
            if trade.label:
                line = f"{trade.label}: {line}"
            lines.append(f"  {line} (last resort)" if trade.last_resort else f"  {line}")
        return "\n".join(lines)

    def excerpt(self, start: Pieces) -> str:
        """The same, but of a long table only the first trades that play from this start can reach."""
        if len(self.trades) <= _PRINTED:
            return str(self)
        title, *lines = str(self).splitlines()
        played = self._played_early(start)
        shown = [line for trade, line in zip(self.trades, lines, strict=True) if trade in played][:_PRINTED]
        rest = f"  and {len(lines) - len(shown):,} more, which print(game.moves.table) lists"
        return "\n".join([title, *shown, rest])

    def _played_early(self, start: Pieces) -> set[Trade]:
        """The trades that are legal in the positions nearest to the start. In a small game those are all."""
        one_at_a_time = replace(self, repeat=False, edge=frozenset())
        positions, played = {start}, set[Trade]()
        queue = deque(positions)
        while queue and len(positions) < _SEARCHED:
            options = one_at_a_time.options(queue.popleft())
            played.update(cast(TradeName, move).trade for move in options)
            queue.extend(child for child in options.values() if child not in positions)
            positions.update(options.values())
        return played

    @cached_property
    def moves(self) -> list[TradeName]:
        """The name of each trade."""
        return [TradeName.of(trade, trade.write(self.name)) for trade in self.trades]

    @cached_property
    def _by_largest_taken(self) -> dict[int, list[tuple[Trade, TradeName, dict[int, int]]]]:
        index = defaultdict(list)
        for trade, name in zip(self.trades, self.moves, strict=True):
            index[trade.takes.counts[-1][0]].append((trade, name, trade.change))
        return dict(index)

    @cached_property
    def keeps_value(self) -> bool:
        """Whether every trade gives the value that it takes."""
        return not any(trade.gain for trade in self.trades)

    @cached_property
    def never_gains(self) -> bool:
        """Whether no trade gives more than the value that it takes."""
        return all(trade.gain <= 0 for trade in self.trades)

    def within_reach(self, start: Pieces) -> "Table":
        """The table without the trades that play from ``start`` plainly cannot use."""
        value = start.value
        waiting = defaultdict(list)  # for a piece, the trades that take it, until it is found
        lacking = {}  # for a trade, how many of its kinds have not been found
        for number, trade in enumerate(self.trades):
            if not self.never_gains or trade.takes.value <= value:
                lacking[number] = len(trade.takes.counts)
                for piece, _ in trade.takes.counts:
                    waiting[piece].append(number)
        found = [piece for piece, _ in start.counts]
        while found:
            for number in waiting.pop(found.pop(), ()):
                lacking[number] -= 1
                if not lacking[number]:
                    found += [piece for piece, _ in self.trades[number].gives.counts]
        return self._keeping([self.trades[number] for number in lacking if not lacking[number]])

    def taking_only(self, pieces: set[int]) -> "Table":
        """The table without the trades that take any other piece."""
        return self._keeping([trade for trade in self.trades if pieces.issuperset(dict(trade.takes.counts))])

    def _keeping(self, trades: list[Trade]) -> "Table":
        """A table that loses nothing stays the same object, and so keeps the names that it has written."""
        return self if len(trades) == len(self.trades) else replace(self, trades=tuple(trades))

    def in_play(self, start: Pieces) -> Pieces:
        """The start without the pieces that no trade can take, which only look on."""
        taken = {piece for trade in self.within_reach(start).trades for piece, _ in trade.takes.counts}
        return Pieces({piece: count for piece, count in start.counts if piece in taken})

    def fewest_moves(self, start: Pieces) -> int:
        """A length that no game is below, since play goes on until every trade lacks one of its pieces."""
        if self.repeat:
            return 0
        most_lost: dict[int, int] = defaultdict(lambda: 1)
        for trade in self.trades:
            for piece, more in trade.change.items():
                most_lost[piece] = max(most_lost[piece], -more)
        to_lack = (
            min((start.count(p) - need) // most_lost[p] + 1 for p, need in t.takes.counts)
            for t in self.trades
        )
        return max([0, *to_lack])

    def kinds(self, start: Pieces) -> list[int]:
        """The different pieces in the start and the table, from the smallest."""
        sides = start, *(side for trade in self.trades for side in (trade.takes, trade.gives))
        return sorted({piece for side in sides for piece, _ in side.counts})


def repeated(name: str, times: int) -> str:
    """The name of the move that plays a trade some number of times."""
    return name if times == 1 else f"{times} × ({name})"

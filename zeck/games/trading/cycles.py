"""Prove that every game of a table ends, or name the trades that stand in the way."""

from functools import lru_cache

import numpy as np

from zeck.support.interrupts import uninterrupted

from .pieces import Pieces, Trade
from .table import Table


@lru_cache(64)
def find_cycle(table: Table) -> tuple[Trade, ...]:
    """Some trades that together give back all that they take. If there are none, every game ends.

    A linear programme looks for a weight of each piece such that every trade lowers the total by 1. Failing
    that, its dual names a cycle. Where no trade gains value, one that loses some is in no cycle, and the
    positions are finitely many, so the weights may be negative.
    """
    with uninterrupted():
        from scipy import optimize, sparse

    trades = tuple(trade for trade in table.trades if not (table.never_gains and trade.gain))
    if not trades:
        return ()
    column = {piece: number for number, piece in enumerate(table.kinds(Pieces(())), start=1)}
    entries = [(row, 0, -1) for row in range(len(trades))]  # the shortfall, which is to be zero
    entries += [
        (row, column[p], more) for row, trade in enumerate(trades) for p, more in trade.change.items()
    ]
    rows, columns, values = np.array(entries).T
    best = optimize.linprog(
        np.eye(1, len(column) + 1)[0],
        sparse.coo_array((values, (rows, columns)), shape=(len(trades), len(column) + 1)),
        np.full(len(trades), -1),
        bounds=[(0, None), *[(None if table.never_gains else 0, None)] * len(column)],
    )
    if not best.success:
        return trades
    shares = best.ineqlin.marginals * (best.fun > 0.5)
    return tuple(trade for trade, share in zip(trades, shares, strict=True) if share)

"""Read the stored tables."""

import re
from collections.abc import Collection
from functools import cache
from pathlib import Path

import pandas as pd

from zeck.probability.law import Law
from zeck.support.checks import brief, in_runs, measure_name, whole_number
from zeck.support.paths import DATA

#: The N whose laws, counts and Grundy values are stored.
STORED_SIZES = (*range(1, 201), 233, 300)

# Columns that pandas would otherwise round to floats or take for numbers.
_EXACT_COLUMNS = {"games": int, "shortest_games": int, "code": str, "left": str, "right": str}


def table_name(name: str, known: Collection[str]) -> str:
    """The known table that ``name`` spells."""
    clean = "_".join(str(name).lower().replace("-", " ").split()).removesuffix(".csv")
    if clean not in known:
        raise ValueError(f"there is no table {name!r}; the tables are {', '.join(known)}")
    return clean


def table(name: str, folder: str | Path = DATA) -> pd.DataFrame:
    """A stored table, with big integers as Python ints. ``data/README.md`` describes each one.

    ``folder`` may name the output of ``zeck data`` in place of the tables that ship with the package.

    >>> zeck.table("counts").set_index("n").games[30]
    365881075590442631674
    """
    paths = {path.stem: path for path in sorted(Path(folder).glob("*.csv"))}
    if not paths:
        raise ValueError(f"there are no tables in {folder}")
    path = paths[table_name(name, paths)]
    try:
        frame = pd.read_csv(path, dtype=dict.fromkeys(_EXACT_COLUMNS, str))
        # Before version 3.1, pandas reads a float's last digits wrongly. Python reads them right.
        floats = list(frame.select_dtypes(float))
        frame[floats] = pd.read_csv(path, usecols=floats, dtype=object).astype(float)
        if not all(re.fullmatch(r"[a-z0-9_]+", column) for column in frame):
            raise ValueError("its first row is not the names of the columns, with commas between")
        for column in _EXACT_COLUMNS.keys() & set(frame):
            frame[column] = pd.Series([_EXACT_COLUMNS[column](text) for text in frame[column]], dtype=object)
    except ValueError as error:
        raise ValueError(
            f"{path} is not as zeck data wrote it ({error}); a spreadsheet may have saved it"
        ) from None
    return frame


@cache
def _laws() -> dict[int, pd.DataFrame]:
    return dict(iter(table("laws").groupby("n")))


def stored_law(n: int, measure: str = "random") -> Law:
    """The law that ``length_law(n, measure)`` computes, read at once from the stored table.

    ``zeck.STORED_SIZES`` lists the N that it holds.
    """
    n, measure = whole_number(n), measure_name(measure)
    if n not in _laws():
        raise ValueError(
            f"laws are stored for N = {in_runs(STORED_SIZES)}, so N = {brief(n)} must be computed"
        )
    rows = _laws()[n]
    return Law(int(rows["length"].iloc[0]), rows[measure].to_numpy(), measure)

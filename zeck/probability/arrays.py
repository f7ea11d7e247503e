"""Turn what a caller passed into clean arrays of numbers, or say what is wrong with it."""

import math
import reprlib
from collections.abc import Iterator, Mapping, Set
from decimal import Decimal
from fractions import Fraction
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zeck.support.checks import listed

_LONGEST_LIST = 10**8


def numbers(values: Any, name: str) -> NDArray[Any]:
    """A number or numbers as an array. It holds Python objects if they are Fractions or too large for NumPy."""
    if isinstance(values, Mapping | Set):
        raise TypeError(
            f"a {type(values).__name__} has no order, so give a list; for counts by length, that is "
            "[counts[k] for k in range(shortest, longest + 1)] as weights, or list(counts.elements()) as a sample"
        )
    if isinstance(values, Iterator | range):
        values = listed(values, "numbers", _LONGEST_LIST)
    array = values.compressed() if isinstance(values, np.ma.MaskedArray) else np.asarray(values)
    if array.dtype == object:
        sound = all(isinstance(x, Real | Decimal) and x == x for x in array.flat)
    else:
        sound = array.dtype.kind in "iu" or (array.dtype.kind == "f" and not np.isnan(array).any())
    if not sound:
        raise TypeError(f"{name} must be a number or an array of numbers, not {reprlib.repr(values)}")
    return array


def fractions(values: Any, name: str) -> list[Fraction]:
    """A row of finite numbers, exactly, and with no NumPy integer left in them to overflow."""
    # NumPy would round a list that mixes large integers with floats.
    array = numbers(np.array(values, object) if isinstance(values, list | tuple) else values, name)
    row = [x.item() if isinstance(x, np.generic) else x for x in array.ravel().tolist()]
    if array.ndim != 1 or any(x in (math.inf, -math.inf) for x in row):
        raise ValueError(f"{name} for each length must be finite, in one row, unlike {reprlib.repr(values)}")
    return [Fraction(*map(int, x.as_integer_ratio())) for x in row]


def whole_sample(lengths: Any) -> NDArray[np.int64]:
    """A sample of lengths as a flat array."""
    sample = numbers(lengths, "a length").ravel()
    if not sample.size:
        raise ValueError("the sample is empty")
    if max(-float(sample.min()), float(sample.max())) > 2**53:
        raise ValueError("a length must be finite, and at most 2**53")
    whole = sample.astype(np.int64)
    if (between := sample[whole != sample]).size:
        raise ValueError(f"a length must be a whole number, but the sample holds {between[0]}")
    return whole

"""Arithmetic on long whole numbers, for kernels.

A long number is a row of *limbs*, the digits of base 2^30, lowest first. A *sum* is such a row in 64-bit words,
whose limbs may be out of range until it is carried. The caller leaves room for every result.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from zeck.support.compilation import Array, inlined

LIMB_BITS = 30
_BASE = 2**LIMB_BITS
_MASK = _BASE - 1
# Floats find a limb of a quotient to within 2^−20, so with this added the estimate is right or is one too large.
_MARGIN = 2.0**-10


def limbs_for(bits: int) -> int:
    """How many limbs hold 2 to this power."""
    return bits // LIMB_BITS + 1


def as_limbs(numbers: ArrayLike, size: int) -> Array:
    """A long number of so many limbs, or an array of them."""
    shifts = LIMB_BITS * np.arange(size, dtype=object)
    return (np.array(numbers, object)[..., None] >> shifts & _MASK).astype(np.int32)


def from_limbs(limbs: Iterable[int], bits: int = LIMB_BITS) -> int:
    """The value of a long number, or of a sum, whose limbs have so many bits."""
    return sum(int(limb) << bits * place for place, limb in enumerate(limbs))


@inlined
def carry(total: Array) -> None:
    """Bring the limbs of a sum back into range."""
    for limb in range(len(total) - 1):
        total[limb + 1] += total[limb] >> LIMB_BITS
        total[limb] &= _MASK


@inlined
def add_multiple(total: Array, number: Array, factor: int) -> None:
    """Add ``factor`` · ``number`` to a longer sum. The factor is no larger than a limb, and may be negative."""
    carried = 0
    for limb in range(len(number)):
        carried += total[limb] + factor * int(number[limb])
        total[limb] = carried & _MASK
        carried >>= LIMB_BITS
    total[len(number)] += carried


@inlined
def multiply(number: Array, factor: int) -> None:
    """Multiply in place, by a factor below 2^62."""
    low, high, below, carried = factor & _MASK, factor >> LIMB_BITS, 0, 0
    for limb in range(len(number)):
        carried += low * int(number[limb]) + high * below
        below = int(number[limb])
        number[limb] = carried & _MASK
        carried >>= LIMB_BITS


@inlined
def divide_by_limb(number: Array, divisor: int, quotient: Array) -> None:
    """Overwrite ``quotient``, rounding down. It may be ``number`` itself, or any row that can hold the result."""
    remainder = int(number[len(quotient)]) if len(number) > len(quotient) else 0
    for limb in range(len(quotient) - 1, -1, -1):
        digits = (remainder << LIMB_BITS) + int(number[limb])
        quotient[limb] = digits // divisor
        remainder = digits - divisor * int(quotient[limb])


@inlined
def _roughly(number: Array) -> float:
    """Its value in units of its top limb."""
    value = 0.0
    for limb in range(len(number)):
        value = value / _BASE + number[limb]
    return value


@inlined
def divide(total: Array, divisor: Array, quotient: Array) -> None:
    """Overwrite ``quotient`` by long division, rounding down. Both sums have been carried, and ``total`` is spent."""
    size = len(divisor)
    while not divisor[size - 1]:
        size -= 1
    if size == 1:
        divide_by_limb(total, divisor[0], quotient)
        return
    divisor = divisor[:size]
    scale = _BASE / _roughly(divisor)
    for limb in range(len(quotient) - 1, -1, -1):
        window = total[limb : limb + size + 1]
        digit = int(_roughly(window) * scale + _MARGIN)
        add_multiple(window, divisor, -digit)
        if window[size] < 0:
            add_multiple(window, divisor, 1)
            digit -= 1
        quotient[limb] = digit

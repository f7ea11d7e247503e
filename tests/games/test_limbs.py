"""The kernels' long arithmetic, against Python's integers."""

import numba
import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

from zeck.games.trading import limbs
from zeck.games.trading.limbs import LIMB_BITS, as_limbs, from_limbs

BASE = 2**LIMB_BITS
# Carries and wrong estimates are rare, except where limbs are nearly empty or nearly full.
a_limb = st.sampled_from([0, 1, BASE // 2, BASE - 2, BASE - 1]) | st.integers(0, BASE - 1)
numbers = st.lists(a_limb, max_size=6).map(lambda row: from_limbs(np.array(row, np.int64)))


@numba.njit
def divide(total, divisor, quotient):
    limbs.divide(total, divisor, quotient)


@numba.njit
def multiply_and_add(number, word, total, factor):
    limbs.multiply(number, word)
    limbs.add_multiple(total, number, factor)
    limbs.carry(total)


@settings(max_examples=500)
@given(numbers, numbers.filter(bool), st.sampled_from([0, 1, -1]) | numbers)
@example(BASE**6 - 1, BASE**6 - 1, -1)
@example(BASE - 1, BASE, -1)
def test_long_division_rounds_down(quotient, divisor, remainder):
    found = np.empty(6, np.int32)
    total = as_limbs(quotient * divisor + remainder % divisor, 13).astype(np.int64)
    divide(total, as_limbs(divisor, 7).astype(np.int64), found)
    assert found.tolist() == as_limbs(quotient, 6).tolist()


@given(numbers, st.sampled_from([0, BASE, 2**62 - 1]) | st.integers(0, 2**62 - 1), numbers, a_limb)
def test_products_and_sums_are_exact(number, word, other, factor):
    product, total = as_limbs(number, 9), as_limbs(other, 11).astype(np.int64)
    multiply_and_add(product, word, total, factor)
    assert product.tolist() == as_limbs(number * word, 9).tolist()
    assert total.tolist() == as_limbs(other + number * word * factor, 11).tolist()

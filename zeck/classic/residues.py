"""How far the length modulo m is from uniform, to 13 digits however small the gap."""

import math
from fractions import Fraction

import numpy as np

from zeck.games.laws import proved_excess
from zeck.games.trading.limbs import from_limbs

from .kernels import fill
from .kernels.backward_pass import BackwardPass
from .kernels.fill import LIMB_BITS
from .rules import Position

# A first guess at the bits that the gap loses for each unit of N: as for a normal law, but no more than seen at m = 2.
_NORMAL_BITS, _MOST_BITS = 6.4, 1.4


def residue_excess(start: Position, z: int, measure: str) -> dict[int, Fraction]:
    """P(length ≡ r) − 1/m for each r that can occur, where m = ``z``. Precision doubles until it is proved enough."""
    backward = BackwardPass(start, f"the length modulo {z}", measure)
    if z == 1 or (z == 2 and measure == "uniform" and start.is_start and start.n >= 4 and start.n % 2 == 0):
        return dict.fromkeys(range(z), Fraction(0))  # the exact tie of Chapter 4
    moves, longest = len(backward.moves), int(backward.moves_left()[backward.pieces])
    ring, limbs = _first_shape(backward, z, measure)
    average = measure == "random"

    while True:
        *cells, shed = backward.start_row(fill.residues, np.int64, ring * limbs + 1, ring, average)
        weights = [from_limbs(cells[r::ring], LIMB_BITS) for r in range(ring)]
        total = sum(weights)

        if average:
            # Rounding only loses weight, so what is missing bounds it. A true gap is a multiple of ``grain``.
            error = 1 - Fraction(total, 2 ** (LIMB_BITS * limbs - 1))
            grain = Fraction(1, z * math.lcm(*range(1, moves + 1)) ** longest)
        else:
            # Each move loses at most a unit for each child and residue, from a row that reaches its top limb.
            units_lost = longest * (moves + 1) * ring if shed else 0
            error = Fraction(units_lost, 2 ** (LIMB_BITS * (limbs - 1)))
            grain = Fraction(0)
        by_residue = {(backward.combines + splits) % z: weight for splits, weight in enumerate(weights)}
        if excess := proved_excess(by_residue, z, error, grain):
            return excess
        limbs *= 2


def first_width(backward: BackwardPass, z: int, measure: str) -> int:
    """The words in a position's row, at the first precision that is tried."""
    ring, limbs = _first_shape(backward, z, measure)
    return ring * limbs + 1


def _first_shape(backward: BackwardPass, z: int, measure: str) -> tuple[int, int]:
    """The residues that are kept, and the limbs of each."""
    longest = int(backward.moves_left()[backward.pieces])
    ring = min(z, longest - backward.combines + 1)  # a larger modulus would only add zeros
    limbs = math.ceil(1.1 + min(_NORMAL_BITS / z**2, _MOST_BITS) * backward.n / LIMB_BITS)
    if measure == "uniform":
        limbs += 1  # a count's top limb may be nearly empty
    return ring, limbs

"""The folds in long numbers, against the plain solver's Fractions."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import zeck
from zeck import trading_game, variants
from zeck.games.trading import long_folds, search


def assert_as_in_fractions(rules, moduli, measures=("random", "uniform")):
    compiled, plain = zeck.solver(rules, method="hashed graph"), zeck.solve(rules)
    for moving in True, False:
        assert compiled.chance_against_random(moving=moving) == plain.chance_against_random(moving=moving)
    for measure in measures:
        law = plain.length_law(measure, exact=True)
        for z in moduli:
            expected = [float(chance - Fraction(1, z)) for chance in law.mod(z)]
            assert compiled.residue_excess(z, measure) == pytest.approx(expected, rel=1e-13, abs=0)


@pytest.mark.parametrize(
    "rules",
    [zeck.zeckendorf_game(47), zeck.zeckendorf_game(46), variants.accelerated(22), variants.bergman(8)],
    ids=["an excess of 1e-19", "a tie", "many moves", "gains value"],
)
def test_long_numbers_give_what_fractions_do(rules, monkeypatch):
    monkeypatch.setattr(long_folds, "_FIRST_LIMBS", 2)  # so that the precision must grow
    monkeypatch.setattr(search, "_EDGES_PER_STAGE", 5000)
    assert_as_in_fractions(rules, (1, 2, 3, 7, 200))


@pytest.mark.parametrize(
    "measure",
    [{"split": 3}, {"split": 0.07, "combine": 2.5}, "pairs", ("pairs", {"split": 0.5}), "split largest"],
)
@pytest.mark.parametrize("rules", [zeck.zeckendorf_game(n) for n in (1, 4, 31)] + [variants.quilt(16)])
def test_so_do_they_for_any_players(rules, measure, monkeypatch):
    monkeypatch.setattr(long_folds, "_FIRST_LIMBS", 1)
    assert_as_in_fractions(rules, (1, 2, 3, 100), [measure])


def test_a_tie_that_rounding_hides_is_exactly_zero():
    """The length is even with chance 2/3 · 3/4."""
    rules = trading_game([3], [([3], []), ([3], [2]), ([2], []), ([2], [1]), ([1], [])])
    weights = {"3 → 2": 2, "2 → nothing": 3}
    assert zeck.explain(zeck.residue_excess, rules, 2, weights).method == "ranked graph"
    assert zeck.residue_excess(rules, 2, weights) == (0, 0)


@pytest.mark.parametrize(
    ("measure", "method"),
    [
        ({"split": 0.25}, "ranked graph"),
        (("pairs", "random"), "ranked graph"),
        ({"split": 1 / 3}, "plain solver"),
        ({"split": 1e7}, "plain solver"),
        ({"split": 0}, "plain solver"),
        ("combine largest", "plain solver"),
    ],
)
def test_long_weights_and_players_who_shun_moves_are_left_to_the_plain_solver(measure, method):
    assert zeck.explain(zeck.residue_excess, 100, 2, measure).method == method


def test_an_excess_far_below_the_first_precision_keeps_its_digits():
    # The excess is below 1e-100.
    assert_as_in_fractions(trading_game({1: 700}, [([1], []), ([1, 1], [])]), [2])


sides = st.lists(st.integers(1, 4), max_size=2).map(sorted).map(tuple)
trades = st.sets(st.tuples(sides, sides).filter(lambda trade: sum(trade[0]) > sum(trade[1])), max_size=6)


@settings(max_examples=25)
@given(st.lists(st.integers(1, 4), max_size=14), trades, st.booleans())
def test_any_small_table_agrees_with_fractions(start, trades, repeat):
    measures = ["random", "uniform"]
    if trades:
        measures.append(({"combine": 0.4}, {"split": 3}))
    assert_as_in_fractions(trading_game(start, sorted(trades), repeat=repeat), (2, 5), measures)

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
    [
        {"split": 3},
        {"split": 0.07, "combine": 2.5},
        {"split": 1 / 3},
        {"split": 1e20, "combine": 1e-20},
        "pairs",
        ("pairs", {"split": 0.1 + 0.2}),
        "split largest",
        ("combine largest", "random"),
    ],
)
@pytest.mark.parametrize("rules", [zeck.zeckendorf_game(n) for n in (1, 4, 31)] + [variants.quilt(16)])
def test_so_do_they_for_any_players(rules, measure, monkeypatch):
    monkeypatch.setattr(long_folds, "_FIRST_LIMBS", 1)
    assert_as_in_fractions(rules, (1, 2, 3, 100), [measure])


@pytest.mark.parametrize(
    "rules",
    [
        variants.generalised(40, c=1, k=2),
        variants.bergman(7),
        trading_game({1: 90}, [([1, 1], []), ([1, 1, 1], [])], repeat=True),
        trading_game({1: 10**18, 2: 10**17, 7: 5}, [([1, 1, 7], []), ([2, 2, 7], [6]), ([6, 1], [])]),
    ],
    ids=["three pieces a move", "gains value", "ways past 2^80", "counts past 2^30"],
)
def test_the_ways_to_pick_pieces_are_counted_exactly(rules):
    assert_as_in_fractions(rules, (2, 7), ["pairs", ("random", "pairs")])


@pytest.mark.parametrize("unit", [1, 10**15 + 37])
def test_a_tie_that_rounding_hides_is_exactly_zero(unit):
    """The length is even with chance 2/3 · 3/4."""
    rules = trading_game([3], [([3], []), ([3], [2]), ([2], []), ([2], [1]), ([1], [])])
    weights = {"3 → nothing": unit, "3 → 2": 2 * unit, "2 → nothing": 3 * unit, "2 → 1": unit}
    assert zeck.explain(zeck.residue_excess, rules, 2, weights).method == "ranked graph"
    assert zeck.residue_excess(rules, 2, weights) == (0, 0)
    # The nearest miss is no tie: the chance is 2/3 · 3u/(4u + 1).
    miss = 1 / (8 * unit + 2)
    excess = zeck.residue_excess(rules, 2, weights | {"2 → 1": unit + 1})
    assert excess == pytest.approx((-miss, miss), rel=1e-13, abs=0)


@pytest.mark.parametrize("game", [100, 200, variants.generalised(150, c=1, k=2)])
@pytest.mark.parametrize(
    "measure", [{"split": 1 / 3}, {"split": 1e7}, {"split": 0}, "pairs", ("combine largest", "random")]
)
def test_any_players_get_their_residues_from_the_graph(game, measure):
    assert zeck.explain(zeck.residue_excess, game, 2, measure).method == "ranked graph"


def test_a_strategy_is_followed_where_the_graph_is_too_large():
    solver = zeck.solver(variants.generalised(3000, c=1, k=2), max_positions=5000)
    (length,) = solver.sample_lengths(1, "combine largest")
    assert solver.residue_excess(2, "combine largest")[length % 2] == 0.5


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

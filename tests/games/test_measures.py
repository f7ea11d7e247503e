"""Weights, pairs, strategies and two players who differ. test_trading.py tries them on random tables."""

import json
import math
import pickle
from dataclasses import astuple
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import zeck
from zeck import ordered, variants
from zeck.games.measures import read_measure

REFERENCE = json.loads((Path(__file__).parents[1] / "reference/players.json").read_text(encoding="utf-8"))
MEASURES = {
    "split weight 3": {"split": 3},
    "C1 0.5, S2 2": {"C1": 0.5, "S2": 2},
    "pairs": "pairs",
    "combine largest against random": ("combine largest", "random"),
    "random against split smallest": ("random", "split smallest"),
}
HEAP = zeck.Ruleset(3, lambda heap: {take: heap - take for take in (1, 2) if take <= heap})

weights = st.dictionaries(
    st.sampled_from(["split", "combine", "C1", "C2", "S2", "S3", "C4"]), st.sampled_from([0.01, 0.5, 3, 1e4])
)
players = st.sampled_from(["random", "pairs", {"split": 0}, *zeck.STRATEGIES]) | weights


def plainly(start):
    return zeck.Ruleset(zeck.zeckendorf_game(start).start, lambda position: position.options())


@pytest.mark.parametrize("name", MEASURES)
def test_laws_and_samples_match_the_reference(name):
    measure = MEASURES[name]
    for n, row in REFERENCE["by N"].items():
        expected = row[name]
        law = zeck.length_law(int(n), measure)
        assert (law.mean(), law.var(), law.mod(2)[1]) == pytest.approx(tuple(expected.values()), abs=1e-9)
        assert zeck.length_moments(int(n), measure).var == pytest.approx(expected["var"], abs=1e-9)
        assert law.fit_test(zeck.sample_lengths(int(n), 20_000, measure, rng=1)).pvalue > 1e-4
    expected = REFERENCE["by N"]["30"][name]
    assert zeck.residue_excess(30, 2, measure)[1] == pytest.approx(expected["player_1_wins"] - 0.5, abs=1e-12)
    assert zeck.length_law(plainly(30), measure).mean() == pytest.approx(expected["mean"], abs=1e-9)
    as_a_table = {"1+1->2": 0.5, "2 + 2 → 1 + 3": 2} if name.startswith("C1") else measure
    table = variants.generalised(30, 1, 1)
    assert zeck.length_moments(table, as_a_table).var == pytest.approx(expected["var"], abs=1e-9)


@given(
    st.integers(1, 24) | st.lists(st.integers(1, 3), min_size=1, max_size=4).map(zeck.Position),
    players,
    players,
)
def test_the_backward_pass_gives_the_law_in_fractions(start, first, second):
    for measure in first, (first, second):
        try:
            exact = zeck.length_law(start, measure, exact=True)
        except ValueError:
            with pytest.raises(ValueError, match="every legal move has weight 0"):
                zeck.length_law(start, measure)
            continue
        law = zeck.length_law(start, measure)
        assert law.support() == exact.support()
        assert law.probabilities == pytest.approx(exact.probabilities.astype(float), rel=1e-12, abs=0)
        assert astuple(zeck.length_moments(start, measure)) == pytest.approx(
            astuple(exact.moments()), rel=1e-7, abs=1e-9, nan_ok=True
        )
        for z in 1, 2, 5:
            gaps = [float(chance - Fraction(1, z)) for chance in exact.mod(z)]
            assert zeck.residue_excess(start, z, measure) == pytest.approx(gaps, rel=1e-12, abs=0)
        assert exact.pmf(len(zeck.sample_game(start, measure, rng=1))) > 0


@pytest.mark.large
def test_a_probability_far_below_any_float_keeps_its_digits():
    measure = {"combine": 1e20, "split": 1e-20}
    law, exact = zeck.length_law(30, measure), zeck.length_law(30, measure, exact=True)
    assert law.logpmf(54) < -1800
    assert law.logpmf(law.lengths) == pytest.approx(exact.logpmf(exact.lengths), rel=1e-12, abs=1e-12)


def test_more_ways_than_a_float_holds_are_counted_in_whole_numbers():
    game = zeck.trading_game({1: 1100}, [([1] * 550, []), ([1] * 551, [])])
    assert zeck.length_law(game, "pairs").pmf(2) == pytest.approx(551 / 1101)
    assert set(zeck.sample_lengths(game, 30, "pairs", rng=1)) == {1, 2}


def test_any_ruleset_takes_weights_by_name_and_by_first_word():
    assert zeck.length_law(HEAP, {1: 0.1}, exact=True).pmf(3) == Fraction(1, 11) ** 2
    assert zeck.length_law(HEAP, ({"1": 3}, "random"), exact=True).pmf(3) == Fraction(3, 8)
    law = zeck.length_law(game := ordered.ruleset(8), {"swap": 5})
    assert law.mean() != pytest.approx(zeck.length_law(game).mean())
    assert law.fit_test(zeck.sample_lengths(game, 500, {"Swaps": 5}, rng=1)).pvalue > 1e-4
    assert zeck.sample_game(zeck.Ruleset(10**4, HEAP.moves), {1: 0}, rng=1) == [2] * 5000


@pytest.mark.parametrize(
    "typed",
    [{" SPLITS": 3.0, "c_1": Fraction(1, 2)}, "split = 3; C 1=1/2", pd.Series({"split": 3, "C1": 0.5})],
)
def test_weights_are_read_however_they_are_typed(typed):
    expected = zeck.length_law(12, {"split": np.int64(3), zeck.Move.parse("C1"): 0.5}, exact=True)
    assert zeck.length_law(12, typed, exact=True).probabilities.tolist() == expected.probabilities.tolist()


def test_a_weight_is_not_shared_with_a_move_whose_name_lacks_its_last_s():
    words = zeck.Ruleset(2, lambda left: {"cat": left - 1, "cats": 0} if left else {})
    assert zeck.length_law(words, {"cats": 3}, exact=True).pmf(1) == Fraction(3, 4)


def test_a_name_outranks_a_kind_and_may_be_too_high_to_occur():
    assert zeck.length_law(4, {"combine": 9, "C1": 2, "C40": 5}, exact=True).pmf(3) == Fraction(2, 11)


def test_a_law_and_its_plot_carry_the_measures_name():
    law = pickle.loads(pickle.dumps(zeck.length_law(12, ["Pairs", {"split": 3}])))
    assert law.measure == "pairs against split=3"
    assert (
        zeck.length_law(12, law.measure).mean() == zeck.length_law(12, str(law.measure)).mean() == law.mean()
    )
    assert zeck.law_plot(law).legends[0].get_texts()[0].get_text() == law.measure
    assert read_measure(("random", {})) == "random"


@pytest.mark.parametrize(
    "game", [12, variants.generalised(12, 1, 1), plainly(12)], ids=["main", "table", "plain"]
)
@pytest.mark.parametrize(
    ("measure", "message"),
    [
        ({"spilt": 3}, "'spilt' names no move"),
        (("random", {"S1": 3}), "'S1' names no move"),
        ({"split": -1}, "weight of 'split' must be .* not -1"),
        ({"split": math.nan}, "not nan"),
        ({"split": math.inf}, "not inf"),
        ({"split": True}, "not True"),
        ({"split": 1, "Split": 2}, "one move or kind twice"),
        ({"split": 3, "splits": 5}, "one move or kind twice"),
        (("random", "Combines=2, C1=1, combine=2"), "one move or kind twice"),
        ({"combine": 0}, "every legal move has weight 0"),
        (("random", {"combine": 0}), "every legal move has weight 0"),
        (("uniform", "random"), "whole games"),
        (("random",) * 3, "Player 1's and Player 2's"),
        ("pears", "'pairs'.*not 'pears'"),
    ],
)
def test_a_bad_measure_is_refused_with_its_cause(game, measure, message):
    for ask in zeck.length_law, zeck.length_moments, zeck.sample_game:
        with pytest.raises(ValueError, match=message):
            ask(game, measure)


@pytest.mark.parametrize(("typed", "shown"), [("merge", "C1, "), ("S1", "S10, ")])
def test_an_unknown_move_is_answered_with_similar_moves_or_else_the_first(typed, shown):
    with pytest.raises(ValueError, match=f"its moves include {shown}"):
        zeck.length_law(10, {typed: 2})


def test_what_cannot_take_players_says_so():
    for ask, message in [
        (lambda: zeck.stored_law(18, "pairs"), "stored_law takes only"),
        (lambda: zeck.class_law(zeck.sample_game(9, rng=1), "prefix", {"split": 3}), "class_law takes only"),
        (lambda: zeck.sample_lengths(18, 1, "pairs", method="mcmc"), "'pairs' is sampled exactly"),
        (lambda: zeck.sample_lengths(10**13, 1, "pairs"), "at most"),
        (lambda: zeck.residue_excess(1000, 2, {"split": 1 / 3}), "the limit is N = 800"),
        (lambda: zeck.length_law(HEAP, "pairs"), "trade pieces"),
        (lambda: zeck.length_law(HEAP, "split largest"), "trade pieces"),
    ]:
        with pytest.raises(ValueError, match=message):
            ask()


def test_a_trade_listed_again_is_refused_in_favour_of_a_weight():
    with pytest.raises(ValueError, match=r"1 \+ 2 → 3 is listed 3 times.*\{'1 \+ 2 → 3': 3\}"):
        zeck.trading_game([1, 2], [([1, 2], [3]), ([2, 1], [3])], last_resort=[([1, 2], [3])])


def test_the_length_of_a_perfect_game_matches_the_reference():
    expected = REFERENCE["perfect length, N = 1 to 20"]
    assert [zeck.perfect_length(n) for n in range(1, 21)] == expected
    assert [zeck.perfect_length(plainly(n)) for n in range(1, 21)] == expected
    for n, row in REFERENCE["by N"].items():
        assert zeck.perfect_length(int(n)) == row["perfect length"]

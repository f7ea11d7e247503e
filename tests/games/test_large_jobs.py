"""Many starts at once, uniform move counts, and moves of many pieces: each kernel against the plain solver."""

import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import zeck
from zeck import Position, trading_game, variants
from zeck.games.trading.survey import survey_of

from .test_trading import tables

GRID = [{1: ones, 5: fives} for ones in range(14) for fives in range(14)]


def plain(game):
    return zeck.solver(game, method="plain solver")


@settings(max_examples=60)
@given(tables() | tables(may_gain=True), st.data(), st.booleans())
def test_a_shared_search_finds_the_plain_solvers_lost_starts(table, data, misere):
    start, trades, options = table
    rules = trading_game([], trades, **options)
    starts = data.draw(st.lists(st.lists(st.sampled_from([*start, 99]), max_size=5), min_size=1, max_size=8))
    expected = [each for each in starts if zeck.solve(replace(rules, start=each)).is_lost(misere=misere)]
    assert zeck.lost_starts(rules, starts, misere=misere) == expected
    assert zeck.solver(rules, method="hashed graph").lost_starts(starts, misere=misere) == expected


def test_a_grid_with_the_black_hole_at_8_is_classified_by_one_search():
    rules = variants.black_hole(1, hole=8)
    assert zeck.explain(zeck.lost_starts, rules, GRID).method == "depth first search"
    assert zeck.lost_starts(rules, GRID) == zeck.lost_starts(rules.moves, iter(GRID))
    assert zeck.lost_starts(rules, GRID) == plain(rules).lost_starts(GRID)


@pytest.mark.parametrize(
    ("rules", "starts", "method"),
    [
        (variants.bergman(1), [{201: n} for n in range(8)], "hashed graph"),
        (variants.accelerated(1), [[1, 1, 832040], [2, 2, 514229, 832040], [1] * 7], "hashed graph"),
        (zeck.zeckendorf_game(1), [*range(1, 20), Position([3, 1])], "depth first search"),
        (zeck.zeckendorf_game(1), [5, Position([*[0] * 90, 2, 1])], "hashed graph"),
        (
            trading_game([], [([2, 2], [1, 3]), ([1, 3], [2, 2]), ([1, 1], [5])]),
            [[1, 1, 2], [3]],
            "plain solver",
        ),
    ],
)
def test_any_table_takes_many_starts(rules, starts, method):
    assert zeck.explain(zeck.lost_starts, rules, starts).method == method
    assert zeck.lost_starts(rules, starts) == plain(rules).lost_starts(starts)


def test_starts_that_reach_too_much_are_refused():
    with pytest.raises(ValueError, match="more than 50 positions; use smaller starts"):
        zeck.lost_starts(variants.bergman(1), [{201: 2}, {201: 9}], max_positions=50)


@settings(max_examples=40)
@given(tables() | tables(may_gain=True))
@pytest.mark.large
def test_uniform_move_counts_are_the_plain_solvers(table):
    start, trades, options = table
    rules = trading_game(start, trades, **options)
    found, expected = zeck.move_moments(rules, "uniform"), plain(rules).move_moments("uniform")
    assert list(found.mean.index) == list(expected.mean.index)
    assert np.allclose(found.mean, expected.mean, 0, 1e-12) and np.allclose(found.cov, expected.cov, 0, 1e-11)


@pytest.mark.parametrize("measure", ["random", "uniform"])
def test_move_counts_on_the_graph_add_up_to_the_stored_law(measure):
    assert zeck.explain(zeck.move_moments, 90, measure).method == "ranked graph"
    counts, law = zeck.move_moments(90, measure), zeck.stored_law(90, measure)
    assert (counts.mean.sum(), counts.cov.sum().sum()) == pytest.approx((law.mean(), law.var()), abs=1e-8)


@pytest.mark.parametrize("rules", [20, variants.bergman(6), variants.quilt(15)])
@pytest.mark.parametrize("measure", ["random", ("pairs", {"split": 3})])
def test_the_graph_and_the_forward_pass_count_the_same_moves_in_the_same_order(rules, measure):
    assert zeck.explain(zeck.move_moments, rules, measure).method.endswith("graph")
    found = zeck.move_moments(rules, measure)
    expected = zeck.solver(rules, method="forward pass").move_moments(measure)
    assert list(found.mean.index) == list(expected.mean.index)
    assert np.allclose(found.mean, expected.mean, 0, 1e-12) and np.allclose(found.cov, expected.cov, 0, 1e-11)


def test_a_hashed_graph_keeps_only_the_trades_whose_pieces_play_holds():
    rules = variants.bergman(8)
    positions = zeck.solve(rules).positions
    held = {piece for position in positions for piece in position}
    played = {move.trade for position in positions for move in rules.moves(position)}
    kept = set(survey_of(rules).hashed_graph().table.trades)
    assert kept == {trade for trade in rules.moves.table.trades if held >= set(trade.takes)}
    assert played <= kept and len(kept) < 30


@settings(max_examples=40)
@given(tables() | tables(may_gain=True), st.sampled_from(["random", ("random", "split largest")]))
def test_players_on_a_hashed_graph_count_the_moves_that_the_plain_solver_does(table, measure):
    start, trades, options = table
    rules = trading_game(start, trades, **options)
    found = zeck.solver(rules, method="hashed graph").move_moments(measure)
    expected = plain(rules).move_moments(measure)
    names = expected.mean.index
    assert np.allclose(found.mean[names], expected.mean, 0, 1e-12)
    assert np.allclose(found.cov.loc[names, names], expected.cov, 0, 1e-11)
    assert not found.mean.drop(names).any()


@pytest.mark.parametrize(("n", "measure"), [(200, "random"), (90, "combine largest"), (90, {"split": 0})])
def test_moves_are_counted_without_a_graph_that_is_large_or_that_play_would_hardly_use(n, measure):
    assert zeck.explain(zeck.move_moments, n, measure).method == "forward pass"


def test_too_large_a_count_of_moves_is_refused_at_once():
    with pytest.raises(ValueError, match="needs about"):
        zeck.move_moments(440, "uniform")


@pytest.mark.parametrize(
    "rules",
    [
        trading_game({1: 1300, 2: 1299}, [([1], []), ([2], [])], repeat=True),
        trading_game({1: 1301, 2: 1300}, [([1] * 650, []), ([2] * 650, [])]),
    ],
)
def test_pairs_past_a_floats_range_pick_moves_in_the_true_proportions(rules):
    assert zeck.explain(zeck.sample_games, rules, 1, "pairs").method == "table simulation"
    ways = {
        move: math.prod(math.comb(rules.start.count(p), move.times * n) for p, n in move.trade.takes.counts)
        for move in rules.moves(rules.start)
    }
    firsts, total = [game[0] for game in zeck.sample_games(rules, 1000, "pairs", rng=1)], sum(ways.values())
    likely = [move for move in ways if 200 * ways[move] > total]
    seen, expected = [firsts.count(move) for move in likely], [1000 * ways[move] / total for move in likely]
    if rules.moves.table.repeat:
        seen, expected = [*seen, 1000 - sum(seen)], [*expected, 1000 - sum(expected)]
    assert total > 2**1024 and stats.chisquare(seen, expected).pvalue > 1e-3


@pytest.mark.parametrize("n", [899, 900, 10**6])
def test_the_accelerated_game_is_simulated_by_a_kernel_past_900(n):
    assert zeck.explain(zeck.sample_lengths, variants.accelerated(n), 1, "pairs").method == "table simulation"


def test_a_seed_gives_the_accelerated_games_that_it_gave_in_version_3():
    assert zeck.sample_lengths(variants.accelerated(899), 2000, "pairs", rng=1).sum() == 142_442

"""The contract that every built-in game keeps, and the one interface on rules of a user's own."""

import pickle
from dataclasses import astuple, replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import zeck
from zeck import Position, Ruleset, nim, ordered, variants
from zeck.classic.engine import ZeckendorfEngine
from zeck.games import engine
from zeck.support.checks import MEASURES

GAMES = {
    "zeckendorf": zeck.zeckendorf_game(17),
    "zeckendorf in mid-game": zeck.zeckendorf_game(Position([3, 4, 0, 2, 1])),
    "zeckendorf with a forced split": zeck.zeckendorf_game(Position([0, 2, 0, 0, 3, 0, 1])),
    "zeckendorf in high bins": zeck.zeckendorf_game(Position([2, 0, 0, 0, 0, 0, 0, 1, 2, 0, 2, 1])),
    "ordered": ordered.ruleset(8),
    "ordered in mid-game": replace(ordered.ruleset(9), start=(3, 1, 2, 2, 1)),
    "generalised": variants.generalised(30, 2, 1),
    "nonconstant": variants.nonconstant(25),
    "accelerated": variants.accelerated(13),
    "reversed": variants.reversed_game(15),
    "quilt": variants.quilt(13),
    "bergman": variants.bergman(6),
    "fibonacci": nim.fibonacci_nim(14, 3),
    "imitation": nim.imitation_nim(4, 6, 2, 2),
    "blocking": nim.blocking_wythoff(3, 4, 2, 1),
    "moore": nim.moore_nim([2, 3, 3], 2, 2),
    "partizan": nim.partizan_subtraction(14, [1, 2], [1, 3]),
    "hexadecimal": nim.hexadecimal_game("0.3F0", 9),
}
QUESTIONS = (
    "winner",
    "winning_moves",
    "grundy",
    "shortest_length",
    "longest_length",
    "count_games",
    "count_shortest_games",
)
each_game = pytest.mark.parametrize("rules", GAMES.values(), ids=GAMES)


def agrees_with_the_plain_solver(game, solution):
    for question in QUESTIONS:
        assert getattr(zeck, question)(game) == getattr(solution, question)(), question
    assert zeck.count_positions(game) == len(solution.positions)
    for measure in MEASURES:
        exact, law = solution.length_law(measure, exact=True), zeck.length_law(game, measure)
        assert law.support() == exact.support()
        assert law.probabilities == pytest.approx(exact.probabilities.astype(float), rel=1e-12, abs=0)
        assert astuple(zeck.length_moments(game, measure)) == pytest.approx(
            astuple(exact.moments()), abs=1e-9, nan_ok=True
        )


@each_game
def test_fast_answers_are_the_plain_solvers(rules):
    agrees_with_the_plain_solver(rules, zeck.solve(rules))


@given(st.lists(st.integers(0, 3), min_size=1, max_size=5).filter(any))
def test_so_are_those_from_any_position(heights):
    agrees_with_the_plain_solver(Position(heights), zeck.solve(zeck.zeckendorf_game(Position(heights))))


@each_game
@pytest.mark.parametrize("measure", MEASURES)
def test_samples_fit_the_law_and_play_out(fits, rules, measure):
    solution = zeck.solve(rules)
    law = solution.length_law(measure)
    games = zeck.sample_games(rules, 600, measure, rng=1)
    assert fits(zeck.sample_lengths(rules, 3000, measure, rng=1), law)
    assert fits(solution.sample_lengths(3000, measure, rng=1), law)
    assert fits(np.array([len(game) for game in games]), law)
    assert law.support() == (len(solution.shortest_game()), len(solution.longest_game()))
    for moves in (
        *games[:5],
        solution.sample_game(measure, rng=1),
        solution.shortest_game(),
        solution.longest_game(),
    ):
        position = rules.start
        for move in moves:
            position = rules.moves(position)[move]
        assert not rules.moves(position)


@each_game
def test_a_ruleset_and_its_solution_can_be_pickled(rules):
    solution = zeck.solve(rules)
    rules_again, solution_again = pickle.loads(pickle.dumps((rules, solution)))
    assert type(engine.engine_for(rules_again)) is type(engine.engine_for(rules))
    assert rules_again.describe(rules.start) == rules.describe(rules.start)
    assert zeck.winning_moves(rules_again) == solution_again.winning_moves() == solution.winning_moves()


def test_the_kernels_answer_where_there_are_any(monkeypatch):
    monkeypatch.setattr(engine, "solve", pytest.fail)
    assert zeck.winner(ordered.ruleset(26)) == 1 and zeck.longest_length(ordered.ruleset(20)) == 168
    assert zeck.length_law(Position([118, 1])).mean() == pytest.approx(zeck.stored_law(120).mean() - 1)
    assert zeck.count_games(zeck.zeckendorf_game(18)) == 650056938
    sample = zeck.sample_lengths(ordered.ruleset(10**5), 3, rng=1)
    assert np.array_equal(sample, ordered.sample_lengths(10**5, 3, rng=1))


def test_a_late_position_of_a_huge_game_goes_to_the_plain_solver():
    late = Position([4, *[0] * 80, 1])
    assert (zeck.winner(late), zeck.count_games(late)) == (2, 2)
    assert (
        set(zeck.sample_lengths(late, 50, rng=1))
        == {len(g) for g in zeck.sample_games(late, 50, rng=1)}
        == {2, 3}
    )


def test_changed_moves_lose_the_engine_and_a_changed_start_keeps_it():
    rules = zeck.zeckendorf_game(9)
    no_splits = replace(rules, moves=lambda p: {m: q for m, q in rules.moves(p).items() if not m.is_split})
    assert zeck.longest_length(no_splits) == 7 < zeck.longest_length(rules)
    assert isinstance(engine.engine_for(Ruleset(Position([1, 4]), rules.moves)), ZeckendorfEngine)


def test_random_play_visits_only_the_positions_that_it_plays():
    moves = cache(lambda heap: {take: heap - take for take in (10**9, 10**10 + 1) if take <= heap})
    lengths = zeck.sample_lengths(Ruleset(10**13, moves), 3, rng=1)
    assert moves.cache_info().currsize <= lengths.sum() + 1 and lengths.min() > 1500


@pytest.mark.parametrize("step", [lambda p: p + 1, lambda p: (p + 1) % 3])
def test_play_that_does_not_end_is_an_error(step):
    rules = Ruleset(0, lambda p: {"on": step(p)})
    with pytest.raises(ValueError, match=r"not ended after 500 moves.*max_moves"):
        zeck.sample_lengths(rules, 2, max_moves=500)
    with pytest.raises(ValueError, match="not ended after 1,000,000 moves"):
        zeck.sample_game(rules)


def test_what_is_no_game_is_told_what_would_be():
    with pytest.raises(TypeError, match=r"whole number.*Position.*Ruleset"):
        zeck.winner([3, 1])


@each_game
def test_a_tolerance_is_kept_in_any_game(rules):
    exact, law = zeck.length_law(rules), zeck.length_law(rules, tolerance=0.01)
    assert abs(law.probabilities - exact.pmf(law.lengths)).max() <= law.error + 1e-12 and law.error <= 0.01
    assert zeck.length_moments(rules, tolerance=1e-12).mean == pytest.approx(exact.mean())


def test_a_markov_chain_draws_legal_games_of_the_main_game_only():
    game = zeck.sample_game(1000, "uniform", 1, method="mcmc")
    assert zeck.Game(1000, game) == game and 2250 < len(game) < 2420
    for other in (Position([3, 1]), ordered.ruleset(5), nim.fibonacci_nim(5)):
        with pytest.raises(ValueError, match="only for the Zeckendorf game"):
            zeck.sample_lengths(other, 2, "uniform", method="mcmc")
    with pytest.raises(ValueError, match="both be exact"):
        zeck.length_law(9, exact=True, tolerance=0.1)


def test_a_position_too_large_for_any_engine_is_refused_without_a_long_search(monkeypatch):
    monkeypatch.setattr(engine, "solve", pytest.fail)
    for question in (zeck.length_law, zeck.shortest_length, zeck.winner):
        with pytest.raises(ValueError, match="the limit is N = 800") as refusal:
            question(Position([998, 1]))
        assert "mcmc" not in str(refusal.value)
    with pytest.raises(ValueError, match="at most 1,000,000,000,000"):
        zeck.sample_lengths(Position([10**13, 1]), 1)


def test_a_tolerance_takes_nothing_away_from_a_small_game():
    assert zeck.length_law(Position([3, *[0] * 30, 1]), tolerance=1e-9).support() == (2, 2)

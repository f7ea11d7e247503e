"""Each variant against outside values, and against what is published about it."""

from dataclasses import replace

import numpy as np
import pytest

import zeck
from zeck import variants
from zeck.games.engine import Engine, engine_for


def ends(rules):
    return [position for position in zeck.solve(rules).positions if not rules.moves(position)]


def test_every_game_matches_the_reference(family):
    for name, rows in family["games"].items():
        game, *parameters = name.split()
        for n, winner, shortest, longest, games, mean, positions in rows:
            rules = getattr(variants, game)(n, *map(int, parameters))
            assert (zeck.winner(rules), zeck.count_games(rules)) == (winner, games), (name, n)
            assert (zeck.shortest_length(rules), zeck.longest_length(rules)) == (shortest, longest)
            assert zeck.count_positions(rules) == positions
            assert zeck.length_law(rules).mean() == pytest.approx(mean, abs=1e-9)


@pytest.mark.parametrize("measure", ["random", "uniform"])
def test_the_one_one_game_is_the_main_game_by_another_engine(measure):
    rules = variants.generalised(89, 1, 1)
    for question in (zeck.grundy, zeck.count_positions, zeck.count_games, zeck.count_shortest_games):
        assert question(rules) == question(89)
    law, expected = zeck.length_law(rules, measure), zeck.length_law(89, measure)
    assert law.support() == expected.support()
    assert law.probabilities == pytest.approx(expected.probabilities, rel=1e-12, abs=0)


def test_large_random_games_of_the_one_one_game_fit_the_certified_law(fits):
    sample = zeck.sample_lengths(variants.generalised(1000, 1, 1), 5000, rng=1)
    assert fits(sample, zeck.stored_law(1000, tolerance=1e-9))


@pytest.mark.parametrize(("c", "k"), [(1, 2), (1, 3), (2, 1), (2, 2), (3, 1)])
def test_the_parity_of_c_decides_the_generalised_game(c, k):
    assert {zeck.winner(variants.generalised(n, c, k)) for n in range(100, 112)} == {1 + c % 2}


@pytest.mark.parametrize(("c", "k"), [(1, 2), (2, 1), (2, 2), (3, 1)])
def test_nobody_wins_the_generalised_game_alone_among_c_plus_two(c, k):
    sizes, players = range(3 * c**2 + 6 * c + 3, 3 * c**2 + 6 * c + 13), c + 2
    rules = [variants.generalised(n, c, k) for n in sizes]
    assert not any(zeck.can_force_win(game, players, seat + 1) for game in rules for seat in range(players))


def test_the_nonconstant_game_has_one_end_and_either_winner():
    assert [list(end) for end in ends(variants.nonconstant(60))] == [[2, 2, 5, 17, 17, 17]]
    assert {zeck.winner(variants.nonconstant(n)) for n in range(2, 74)} == {1, 2}


def test_the_accelerated_game_is_won_by_player_1_and_has_short_games():
    assert [n for n in range(2, 81) if zeck.winner(variants.accelerated(n)) == 2] == [3, 4, 5, 9]
    for n in range(1, 56):
        assert zeck.shortest_length(variants.accelerated(n)) == zeck.zeckendorf_indices(n)[0] - 1


@pytest.mark.parametrize(("n", "mean"), [(10**3, 118), (10**5, 422), (10**7, 939)])
def test_the_accelerated_game_has_the_sampled_means_found_elsewhere(n, mean):
    assert zeck.sample_lengths(variants.accelerated(n), 1000, rng=1).mean() == pytest.approx(mean, rel=0.03)


def test_the_reversed_game_is_oeis_a389618(reference):
    expected = reference["reversed_player_2_wins_2_to_60_oeis_A389618"]
    assert [n for n in range(2, 61) if zeck.winner(variants.reversed_game(n)) == 2] == expected
    stored = zeck.table("family_winners").query("game == 'reversed' and 2 <= n <= 250")
    assert (stored.winner == 1).sum() == 170


def test_the_quilt_game_has_its_longest_games_and_several_ends(family):
    assert [zeck.longest_length(variants.quilt(n)) for n in range(1, 31)] == family["quilt_longest_1_to_30"]
    assert sorted(map(list, ends(variants.quilt(8)))) == [[1, 7], [3, 5]]


def test_the_bergman_game_ends_at_the_base_phi_expansion(family):
    golden = (1 + 5**0.5) / 2
    for n, chips in enumerate(family["bergman_chips_1_to_15_oeis_A055778"], start=1):
        rules = variants.bergman(n)
        position = rules.start
        for move in zeck.sample_game(rules, rng=n):
            position = rules.moves(position)[move]
        assert len(position) == chips and not rules.moves(position)
        assert sum(golden ** (piece - 201) for piece in position) == pytest.approx(n)


def test_the_bergman_game_stays_right_of_minus_two_n():
    for n in range(1, 11):
        assert min(min(position) for position in zeck.solve(variants.bergman(n)).positions) - 201 > 1 - 2 * n


@pytest.mark.parametrize("piece", [3, 4, 259])
def test_the_bergman_game_never_runs_off_its_tape_unnoticed(piece):
    rules = replace(variants.bergman(1), start=zeck.Pieces({piece: 9}))
    for question in (zeck.winner, zeck.sample_game, lambda game: zeck.sample_lengths(game, 5)):
        with pytest.raises(ValueError, match="edge of the table, at the piece φ"):
            question(rules)


def test_a_bergman_game_past_the_engines_probe_is_still_solved():
    assert type(engine_for(variants.bergman(17))) is Engine


def test_a_variants_moves_are_right_from_the_start_of_any_other_size():
    assert zeck.count_games(replace(variants.quilt(2), start=variants.quilt(20).start)) == 409880705314


def test_a_huge_game_is_sampled_and_its_exact_questions_are_refused():
    assert np.all(zeck.sample_lengths(variants.accelerated(10**12), 3, rng=1) > 1000)
    for n in (2000, 10**9):
        with pytest.raises(ValueError, match=r"possible positions.*sample_lengths"):
            zeck.winner(variants.reversed_game(n))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((0, 1, 1), "n must"),
        ((10**13, 1, 1), "n must be at most"),
        ((5, 0, 1), "c must"),
        ((5, 1, 1.5), "k must"),
    ],
)
def test_a_bad_size_is_named(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        variants.generalised(*arguments)

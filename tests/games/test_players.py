"""Misère play, and teams among more than two players."""

from functools import cache
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import zeck
from zeck import Position, nim, ordered, variants

GAMES = [
    zeck.zeckendorf_game(1),
    zeck.zeckendorf_game(14),
    zeck.zeckendorf_game(Position([3, 4, 0, 2, 1])),
    variants.quilt(11),
    variants.accelerated(10),
    variants.bergman(6),
    ordered.ruleset(7),
    nim.fibonacci_nim(12),
]


def by_minimax(rules, players, team, misere):
    @cache
    def wins(position, last):
        mover = last % players + 1
        if not (children := rules.moves(position).values()):
            return (last in team) != misere
        return (any if mover in team else all)(wins(child, mover) for child in children)

    return wins(rules.start, players)


@pytest.mark.parametrize("rules", GAMES)
@given(st.data(), st.sampled_from([2, 3, 4, 5, 63, 64, 65]), st.booleans())
def test_a_team_wins_as_by_minimax(rules, data, players, misere):
    team = data.draw(st.sets(st.integers(1, players), min_size=1))
    if data.draw(st.booleans()):
        team = set(range(1, players + 1)) - team or team
    expected = by_minimax(rules, players, team, misere)
    assert zeck.can_force_win(rules, players, team, misere=misere) is expected
    assert zeck.solve(rules).can_force_win(players, team, misere=misere) is expected


@pytest.mark.parametrize("players", [63, 64, 65, 127, 128, 129, 200, 10_000])
def test_a_turn_passes_round_any_table(players):
    """These games last from 150 to 300 moves, so they pass each word of players, and mostly go round."""
    forced = zeck.trading_game({1: 300}, [([1], [])])
    last = (300 - 1) % players + 1
    assert zeck.explain(zeck.can_force_win, forced, players, last).method == "ranked graph"
    assert zeck.can_force_win(forced, players, last)
    assert not zeck.can_force_win(forced, players, set(range(1, players + 1)) - {last})

    free = zeck.trading_game({1: 300}, [([1], []), ([1, 1], [])])
    compiled, plain, rng = zeck.solver(free), zeck.solve(free), np.random.default_rng(players)
    teams = [set(rng.choice(players, players - out, replace=False) + 1) for out in (1, 2, 5, 20, 40, 60)]
    answers = [compiled.can_force_win(players, team) for team in teams]
    assert answers == [plain.can_force_win(players, team) for team in teams]


@pytest.mark.parametrize("rules", GAMES)
def test_the_misere_winner_and_moves_are_those_of_minimax(rules):
    assert (zeck.winner(rules, misere=True) == 1) == by_minimax(rules, 2, {1}, True)
    children = rules.moves(rules.start).items()
    assert zeck.winning_moves(rules, misere=True) == [
        move for move, child in children if by_minimax(zeck.Ruleset(child, rules.moves), 2, {2}, True)
    ]


def test_misere_play_matches_the_reference(family):
    assert [n for n in range(2, 31) if zeck.winner(n, misere=True) == 1] == family[
        "misere_player_1_wins_2_to_30"
    ]


def test_nobody_wins_alone_among_three_from_5_or_in_tribonacci_from_7(family):
    for parameters, expected in family["lone_winners_of_three"].items():
        for n, winners in expected.items():
            rules = variants.generalised(int(n), *map(int, parameters.split()))
            assert [seat for seat in (1, 2, 3) if zeck.can_force_win(rules, 3, seat)] == winners


def test_the_winning_pairs_among_four_match_the_reference(family):
    pairs = [list(pair) for pair in combinations(range(1, 5), 2) if zeck.can_force_win(30, 4, pair)]
    assert pairs == family["winning_pairs_of_four_at_30"]


@pytest.mark.parametrize(("size", "players", "last"), [(2, 3, 4), (3, 5, 10), (4, 6, 12)])
def test_a_large_team_wins_in_any_seats_past_some_n(size, players, last):
    teams = list(combinations(range(1, players + 1), size))
    failing = [n for n in range(1, 25) if not all(zeck.can_force_win(n, players, team) for team in teams)]
    assert max(failing) == last


def test_a_team_may_be_any_collection():
    assert {
        zeck.can_force_win(30, 4.0, team) for team in ({2, 4}, [4, 2, 2], np.array([2, 4]), range(2, 5, 2))
    } == {True}


@pytest.mark.parametrize(
    ("players", "team", "cause"),
    [
        (1, {1}, "players must"),
        (3, set(), "at least one player"),
        (3, {0, 1}, "at least 1, not 0"),
        (3, {4}, "at most 3, not 4"),
        (3, "13", "must be a list"),
        (3, True, "not True"),
        (3, {1: True, 2: False}, "must be a set"),
    ],
)
def test_a_bad_seating_is_named(players, team, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        zeck.can_force_win(9, players, team)


def test_misere_is_not_misread_and_a_huge_game_is_refused():
    with pytest.raises(TypeError, match="True or False"):
        zeck.winner(9, misere="False")
    with pytest.raises(ValueError, match="the limit is N = 800"):
        zeck.can_force_win(10**30, 3, 1)

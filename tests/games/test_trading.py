"""Any table: the kernels against the plain solver, and that against rules written with no care for speed."""

import math
from collections import Counter
from dataclasses import astuple, replace
from itertools import count
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import optimize

import zeck
from zeck import Pieces, trading_game
from zeck.games.trading import cycles, random_games, search
from zeck.games.trading.pieces import Trade
from zeck.games.trading.table import Table

SMALL = [([1, 1], [2]), ([1, 2], [3]), ([2, 2], [1, 3])]
BLACK_HOLE = [([1, 1], [2]), ([1, 2], []), ([2, 2], [1])]


@st.composite
def tables(draw, may_gain=False):
    """Trades that each lower a random weighting of the pieces, so that play ends."""
    weights = dict(enumerate(draw(st.lists(st.integers(1, 30), min_size=12, max_size=12)), start=1))
    trades = []
    for takes in draw(st.lists(st.lists(st.integers(1, 4), min_size=1, max_size=3), min_size=2, max_size=9)):
        gives, left = [], draw(st.integers(0, 5)) if may_gain else sum(takes)
        while left:
            gives.append(draw(st.integers(1, left)))
            left -= gives[-1]
        if gain := sum(map(weights.get, gives)) - sum(map(weights.get, takes)):
            trades.append((takes, gives) if gain < 0 else (gives, takes))
    if trades and draw(st.booleans()):  # one trade loses a piece
        trades[0] = trades[0][0], trades[0][1][1:]
    trades = list({(tuple(sorted(takes)), tuple(sorted(gives))): 0 for takes, gives in trades})
    unit, ordinary = draw(st.sampled_from([1, 7])), draw(st.integers(1, 9))
    trades = [([unit * p for p in takes], [unit * p for p in gives]) for takes, gives in trades]
    start = [unit * p for p in draw(st.lists(st.integers(1, 4), min_size=3, max_size=7))]
    return start, trades[:ordinary], {"last_resort": trades[ordinary:], "repeat": draw(st.booleans())}


def by_the_definition(pieces, trades, last_resort, repeat):
    held = Counter(pieces)
    for tier in (trades, last_resort):
        if children := [
            sorted((held - Counter(times * takes) + Counter(times * gives)).elements())
            for takes, gives in {(tuple(sorted(takes)), tuple(sorted(gives))) for takes, gives in tier}
            for times in range(1, len(pieces) + 1 if repeat else 2)
            if Counter(times * takes) <= held
        ]:
            return sorted(children)
    return []


@given(tables() | tables(may_gain=True))
def test_the_moves_are_those_of_the_definition(table):
    start, trades, options = table
    rules = trading_game(start, trades, **options)
    for position in zeck.solve(rules).positions[-30:]:
        expected = by_the_definition(list(position), trades, **options)
        assert sorted(map(list, rules.moves(position).values())) == expected


@settings(max_examples=120)
@given(tables() | tables(may_gain=True), st.booleans())
def test_the_kernels_give_the_plain_solvers_answers(table, hashed):
    start, trades, options = table
    solution = zeck.solve(trading_game(start, trades, **options))
    rules = zeck.solver(solution.ruleset, method="hashed graph" if hashed else None)
    assert zeck.count_positions(rules) == len(solution.positions)
    for question in ("grundy", "shortest_length", "longest_length", "count_games", "count_shortest_games"):
        assert getattr(zeck, question)(rules) == getattr(solution, question)(), question
    for misere in (False, True):
        assert zeck.winner(rules, misere=misere) == solution.winner(misere=misere)
        assert zeck.winning_moves(rules, misere=misere) == solution.winning_moves(misere=misere)
        length = zeck.perfect_length(rules, misere=misere)
        assert length == solution.perfect_length(misere=misere)
        assert (length % 2 != misere) == (solution.winner(misere=misere) == 1)
        assert zeck.can_force_win(rules, 3, {1, 2}, misere=misere) == solution.can_force_win(
            3, {1, 2}, misere=misere
        )
    for measure in ("random", "uniform"):
        exact = solution.length_law(measure, exact=True)
        assert zeck.length_law(rules, measure).probabilities == pytest.approx(
            exact.probabilities.astype(float), rel=1e-12, abs=0
        )
        assert astuple(zeck.length_moments(rules, measure)) == pytest.approx(
            astuple(exact.moments()), abs=1e-9, nan_ok=True
        )
    assert zeck.explain(zeck.length_law, rules).method in ("hashed graph", "ranked graph")


@given(tables() | tables(may_gain=True), st.sampled_from(["random", "uniform"]))
def test_samples_fit_the_law_and_are_legal(table, measure):
    start, trades, options = table
    rules = trading_game(start, trades, **options)
    law = zeck.solve(rules).length_law(measure)
    assert law.fit_test(zeck.sample_lengths(rules, 1000, measure, rng=1)).pvalue > 1e-5
    for moves in zeck.sample_games(rules, 3, measure, rng=1):
        position = rules.start
        for move in moves:
            position = rules.moves(position)[move]
        assert not rules.moves(position)


@settings(max_examples=150)
@given(tables() | tables(may_gain=True), st.booleans(), st.data())
def test_the_kernels_play_as_any_players_do_in_plain_python(table, hashed, data):
    start, trades, options = table
    rules = trading_game(start, trades, **options)
    assume(trades)
    names = st.sampled_from([*rules.engine.table.moves, "split", "combine"])
    weights = st.dictionaries(names, st.sampled_from([0, 0.1, 0.5, 3, 1e6]), min_size=1, max_size=3)
    player = st.sampled_from(["pairs", "pairs", "random", *zeck.STRATEGIES]) | weights
    measure = data.draw(player | st.tuples(player, player))
    # Where a repeated trade gains value, the pieces have no bound that the kernels know of.
    is_bounded = rules.engine.table.never_gains or not options["repeat"]
    compiled = zeck.solver(rules, method="hashed graph" if hashed and is_bounded else None)
    try:
        exact = zeck.solve(rules).length_law(measure, exact=True)
    except ValueError:
        with pytest.raises(ValueError, match="every legal move has weight 0"):
            compiled.length_law(measure)
        return
    plain = zeck.Ruleset(rules.start, lambda pieces: rules.moves(pieces))
    for law in compiled.length_law(measure), zeck.solve(rules).length_law(measure):
        assert law.support() == exact.support()
        assert law.probabilities == pytest.approx(exact.probabilities.astype(float), rel=1e-12, abs=0)
    assert astuple(compiled.length_moments(measure)) == pytest.approx(
        astuple(exact.moments()), rel=1e-7, abs=1e-9, nan_ok=True
    )
    assert exact.fit_test(zeck.sample_lengths(rules, 2000, measure, rng=1)).pvalue > 1e-5
    if is_bounded:
        assert zeck.explain(zeck.length_law, compiled, measure).method in ("hashed graph", "ranked graph")
        assert zeck.explain(zeck.sample_lengths, rules, 2000, measure).method == "table simulation"
    if "→" not in str(measure) and zeck.count_positions(rules) > 1:
        assert exact.fit_test(zeck.sample_lengths(plain, 100, measure, rng=1)).pvalue > 1e-5


@pytest.mark.parametrize("hashed", [False, True])
def test_a_kernel_that_is_resumed_gives_the_same_answers(monkeypatch, hashed):
    rules = trading_game([1] * 40, SMALL, repeat=True)

    def answers():
        game = zeck.solver(rules, method="hashed graph" if hashed else None)
        laws = [zeck.length_law(game, measure).probabilities.tolist() for measure in ("random", "uniform")]
        sample = zeck.sample_lengths(rules, 50, rng=1).tolist()
        return laws, sample, game.count_games(), game.winning_moves(), game.grundy()

    whole = answers()
    for name in ("_BUDGET", "_NODES", "EDGES_AT_ONCE", "_FIRST_DEPTH"):
        monkeypatch.setattr(search, name, 2)
    if hashed:
        monkeypatch.setattr(search, "EDGES_AT_ONCE", 50)
    monkeypatch.setattr(search, "_EDGES_PER_STAGE", 50)
    monkeypatch.setattr(random_games, "_MOVES_PER_CALL", 3)
    assert answers() == whole


def test_counts_and_chances_past_the_range_of_floats_are_right():
    """A game climbs 2,400 steps by one or two at a time, so the counts are Fibonacci numbers and binomials."""
    steps, twos = 2400, np.array([0, 1, 700, 1200])
    rules = trading_game({1: 2 * steps}, [([1, 1], [2]), ([1, 1, 1, 1], [2, 2])])
    assert zeck.count_games(rules) == zeck.fib(steps) and zeck.count_shortest_games(rules) == 1
    expected = [math.log(math.comb(steps - k, k)) - math.log(zeck.fib(steps)) for k in twos.tolist()]
    assert zeck.length_law(rules, "uniform").logpmf(steps - twos) == pytest.approx(expected, abs=1e-10)
    assert zeck.length_law(rules).logpmf([steps // 2, steps]) == pytest.approx(
        np.log(0.5) * np.array([steps // 2, steps - 1])
    )
    assert zeck.length_moments(rules, "uniform").var == pytest.approx(zeck.length_law(rules, "uniform").var())


def test_a_long_game_needs_no_recursion_and_no_limit_on_its_moves():
    rules = trading_game({1: 3 * 10**6}, [([1, 1], [2])])
    assert (zeck.winner(rules), zeck.longest_length(rules)) == (2, 1_500_000)
    assert zeck.sample_lengths(rules, 2).tolist() == [1_500_000] * 2


@pytest.mark.parametrize(
    ("start", "trades", "positions"),
    [
        ([3], [([3], [2, 2]), ([2], [1, 1, 1])], 4),
        ([10**30] * 4 + [1], [([10**30] * 2, [2 * 10**30])], 3),
        ([1, 1, 2], [([2, 2], [1, 3]), ([1, 3], [2, 2])], 1),
    ],
    ids=["gains value", "huge pieces", "a cycle that cannot be played"],
)
def test_a_table_that_cannot_be_ranked_is_answered(start, trades, positions):
    rules = trading_game(start, trades)
    law = zeck.solve(rules).length_law()
    assert zeck.count_positions(rules) == positions == len(zeck.solve(rules).positions)
    assert zeck.length_law(rules, tolerance=1e-9).mean() == pytest.approx(law.mean())
    assert set(zeck.sample_lengths(rules, 20, rng=1)) <= set(law.lengths)


def test_counts_past_64_bits_are_played_in_plain_python():
    rules = trading_game({1: 10**30, 2: 3}, [([1, 2], [3])])
    assert zeck.sample_lengths(rules, 2).tolist() == [3, 3] and zeck.winner(rules) == 1


@pytest.mark.parametrize("twos", [10**12, 2**62 - 1, 2**62 + 5, 10**25])
def test_pairs_are_counted_among_any_number_of_pieces(twos):
    """A 7 goes with a 2, and so makes the game a move longer, once in 1,001 times."""
    rules = trading_game({1: 1000 * twos, 2: twos, 7: 1}, [([1, 7], []), ([2, 7], [6]), ([6, 1], [])])
    longer = pytest.approx(1 / 1001, rel=1e-10)
    assert zeck.length_law(rules, "pairs").pmf(2) == longer
    assert zeck.length_law(rules, "pairs", tolerance=1e-3).pmf(2) == longer
    assert zeck.length_moments(rules, "pairs").mean - 1 == longer
    assert zeck.move_moments(rules, "pairs").mean["2 + 7 → 6"] == longer
    assert zeck.residue_excess(rules, 2, "pairs")[0] + 0.5 == longer


def test_the_black_hole_game_is_lost_on_three_residues():
    for a in range(12):
        for b in range(12):
            lost = (a % 3, b % 3) in {(0, 0), (0, 1), (1, 0)}
            assert (zeck.winner(trading_game({1: a, 2: b}, BLACK_HOLE)) == 2) == lost


@pytest.mark.parametrize("start", [(2, 1, 1.0, np.int8(1)), Counter({1: 3, 2: 1, 9: 0}), iter([1, 2, 1, 1])])
def test_any_spelling_gives_the_same_start(start):
    assert trading_game(start, SMALL).start == Pieces([1, 1, 1, 2])


def test_a_table_is_the_same_however_it_is_spelt_and_so_is_a_move():
    rules = trading_game([1] * 6, {(1, 1): [2], (2, 1): {3: 1}, (2.0, 2): np.array([3, 1])})
    assert rules.moves == trading_game([], SMALL).moves
    assert rules.moves(rules.start)["1+1->2"] == Pieces([2, 1, 1, 1, 1])
    assert zeck.winner(replace(rules, start=(1, 1, 1))) == 2


@pytest.mark.parametrize(
    ("start", "trades", "cause"),
    [
        ([1, 1, 1], [([1, 1], [2]), ([2], [1, 1])], "for ever, .*: 1 \\+ 1 → 2, 2 → 1 \\+ 1$"),
        ([1], [([1], [1])], "cycle"),
        ([1, 5], [([5], [4]), ([1], [2, 2]), ([2], [1])], "cycle of trades .*: 1 → 2 \\+ 2, 2 → 1$"),
        ([1], [([], [1])], r"in the trade \(\[\], \[1\]\): a trade must take"),
        ([1], [([], [])], "a trade must take"),
        ([0], SMALL, "a piece must be a whole number of at least 1, not 0"),
        ([1], [([1, 1], [2.5])], r"in the trade .*not 2\.5"),
        ([1], [([1, -1], [])], "not -1"),
        ([True], SMALL, "not True"),
        (["1"], SMALL, "not '1'"),
        ({1: -2}, SMALL, "count must be"),
        (10, SMALL, r"\[1\] \* 10"),
        ("111", SMALL, "must be a list"),
        ([1], ([1, 1], [2]), "must be a list"),
        ([1], [([1], [2], [3])], "must be a pair"),
        ([1], None, "trades must be a list"),
    ],
)
def test_a_faulty_table_is_refused_with_the_cause(start, trades, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        trading_game(start, trades)


def test_faulty_options_are_refused():
    with pytest.raises(TypeError, match="True or False"):
        trading_game([1], SMALL, repeat="no")
    with pytest.raises(ValueError, match="different pieces differently"):
        trading_game([1], SMALL, name=lambda piece: piece % 2)


def test_a_seed_fixes_the_sample_on_a_cluster(cluster):
    client, rules = cluster(), trading_game({1: 300}, SMALL)
    for measure in ("random", "uniform"):
        here = zeck.sample_lengths(rules, 30_000, measure, rng=1)
        assert np.array_equal(zeck.sample_lengths(rules, 30_000, measure, rng=1, client=client), here)


def test_a_position_may_be_given_as_a_list_or_a_dict():
    rules = trading_game([1] * 6, SMALL)
    assert replace(rules, start=[1] * 6) == replace(rules, start={1: 6}) == rules
    solution = zeck.solve(rules)
    assert solution.is_lost([3, 3]) and not solution.is_lost((2, 1, 3))
    assert zeck.lost_starts(rules.moves, [[1], [1, 1], {1: 3}]) == [[1], {1: 3}]
    assert len(repr(rules)) < 300


def test_a_game_prints_its_trades():
    rules = trading_game([1] * 6, SMALL[:2], last_resort=SMALL[2:], repeat=True)
    assert str(rules).splitlines() == [
        "Start: 6×1",
        "Table of 3 trades, any of which a move may repeat:",
        "  1 + 1 → 2",
        "  2 + 2 → 1 + 3 (last resort)",
        "  1 + 2 → 3",
    ]
    assert "1 + 1 → 2" in repr(rules)


@pytest.mark.parametrize("game", [zeck.variants.quilt(6), zeck.variants.bergman(5)], ids=["quilt", "bergman"])
def test_a_long_table_prints_the_trades_that_play_reaches_and_says_where_the_rest_are(game):
    played = {move for position in zeck.solve(game).positions for move in game.moves(position)}
    _, title, *shown, rest = str(game).splitlines()
    assert {line.strip().removesuffix(" (last resort)") for line in shown} == played
    assert title == str(game.moves.table).splitlines()[0]
    assert (
        rest
        == f"  and {len(game.moves.table.trades) - len(played)} more, which print(game.moves.table) lists"
    )


def test_a_vast_game_prints_its_first_trades():
    assert "\n  2 + 3 → 5\n" in str(zeck.variants.accelerated(10**12))


def test_a_piece_that_only_looks_on_costs_nothing():
    assert zeck.explain(zeck.count_games, trading_game({1: 200, 10**9: 1}, SMALL)).method == "ranked graph"
    assert zeck.count_games(trading_game({1: 200, 10**9: 1}, SMALL)) == zeck.count_games(
        trading_game({1: 200}, SMALL)
    )


def counting_down(start):
    return trading_game(start, [([k], [k - 1] * (k > 1)) for k in range(1, max(start) + 1)])


@pytest.mark.parametrize("top", [21, 24, 25, 32])
def test_a_table_costs_what_play_reaches_and_not_what_could_be_ranked(top):
    game = zeck.solver(counting_down([top] * 4))
    assert zeck.explain(zeck.winner, game).method == "hashed graph"
    assert (game.count_positions(), game.longest_length(), game.winner()) == (
        math.comb(top + 4, 4),
        4 * top,
        2,
    )


@pytest.mark.parametrize("heaps", [(30, 40, 50), (30, 40, 51), (30, 40, 54)])
def test_nim_as_a_table_has_the_grundy_value_of_nim(heaps):
    nim = trading_game(heaps, [([k], [j] * (j > 0)) for k in range(1, 55) for j in range(k)])
    assert zeck.grundy(nim) == heaps[0] ^ heaps[1] ^ heaps[2]


def test_a_subtraction_game_on_millions_is_answered_or_refused_for_its_size():
    takes = [({1: take}, []) for take in (1, 3, 4)]
    assert zeck.winner(trading_game({1: 6 * 10**6}, takes)) == 1 + (6 * 10**6 % 7 in (0, 2))
    for ones in (10**8, 10**30):
        for question in (zeck.winner, zeck.solve):
            with pytest.raises(zeck.TooManyPositionsError, match="more than 1,000,000 positions; use"):
                question(trading_game({1: ones}, takes))


@given(tables() | tables(may_gain=True))
def test_no_game_has_fewer_moves_than_its_table_promises(table):
    start, trades, options = table
    rules = trading_game(start, trades, **options)
    assert rules.engine.table.fewest_moves(rules.start) <= zeck.solve(rules).shortest_length()


@pytest.mark.parametrize("ones", [10**5, 10**9, 10**19])
def test_a_game_with_a_huge_number_of_moves_is_refused_without_listing_them(monkeypatch, ones):
    made, after = count(), Pieces._after
    monkeypatch.setattr(Pieces, "_after", lambda *arguments: next(made) < 10**5 and after(*arguments))
    with pytest.raises(ValueError, match="positions"):
        zeck.solver(
            trading_game({1: ones}, [*SMALL, ([2, 3], [5]), ([3, 5], [8])], repeat=True), 10**5
        ).winner()
    assert next(made) < 10**5


def table_of(trades):
    return Table(tuple(map(Trade.read, trades)))


def can_all_be_played_at_no_loss(trades):
    """Whether some mixture with every one of these trades in it loses no piece. Floats serve for small numbers."""
    losses = [[-trade.change.get(piece, 0) for trade in trades] for piece in range(1, 5)]
    return optimize.linprog([0] * len(trades), losses, [0] * 4, bounds=(1, None)).success


sides = st.lists(st.integers(1, 4), max_size=3)


@given(st.lists(st.tuples(sides.filter(len), sides), min_size=1, max_size=7))
def test_the_search_in_whole_numbers_finds_a_cycle_just_when_no_weights_forbid_one(trades):
    table = table_of(trades)
    changes = [[trade.change.get(piece, 0) for piece in range(1, 5)] for trade in table.trades]
    ends = optimize.linprog([0] * 4, changes, [-1] * len(trades)).success
    for cycle in (cycles._cycle_among(table.trades), cycles.find_cycle(table)):
        assert not cycle if ends else can_all_be_played_at_no_loss(cycle)


@pytest.mark.parametrize(("steps", "factor"), [(70, 2), (8, 1000), (3, 10**6)])
def test_cycles_are_decided_where_weights_outgrow_floats(steps, factor):
    up = [([k], {k + 1: factor}) for k in range(1, steps)]
    down = [({steps + k: factor}, [steps + k + 1]) for k in range(steps - 1)]
    assert cycles.find_cycle(table_of(up)) == ()
    ring = [*up, *down, ([2 * steps - 1], [1])]
    assert len(cycles.find_cycle(table_of(ring))) == len(ring)
    assert cycles.find_cycle(table_of([*ring[:-1], ({2 * steps - 1: 10**6}, {1: 10**6 - 1})])) == ()


@pytest.mark.parametrize("weight", [-1, 0, 1])
def test_a_wrong_guess_in_floats_changes_no_answer(monkeypatch, weight):
    def guess(cost, matrix, *_, **__):
        blamed = SimpleNamespace(marginals=np.eye(1, matrix.shape[0])[0])
        return SimpleNamespace(success=True, x=np.full(len(cost), float(weight)), ineqlin=blamed)

    monkeypatch.setattr(optimize, "linprog", guess)
    find_cycle = cycles.find_cycle.__wrapped__
    assert find_cycle(table_of(SMALL)) == ()
    assert [trade.write() for trade in find_cycle(table_of([([1], [1, 1])]))] == ["1 → 1 + 1"]
    assert len(find_cycle(table_of([*SMALL[:2], ([3], [1, 2])]))) == 2


def test_ipython_is_given_one_line_for_a_cycle():
    with pytest.raises(ValueError, match="cycle") as caught:
        trading_game([1] * 9, [*SMALL, ([3], [1, 2])])
    assert caught.value._render_traceback_() == [f"CycleError: {caught.value}"]

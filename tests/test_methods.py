"""The table of methods: each against every other, what ``explain`` foresees, and the table in the docs."""

import tracemalloc
from collections import defaultdict
from dataclasses import astuple, replace
from itertools import combinations, product

import numpy as np
import pytest

import zeck
from zeck import Position, nim, ordered, trading_game, variants
from zeck.classic.exact import can_end_without_a_split
from zeck.games.methods import METHODS
from zeck.games.plain import PlainSolver
from zeck.games.trading.survey import is_a_table
from zeck.questions import QUESTIONS, SOLVER_QUESTIONS
from zeck.support.paths import ROOT

GAMES = {
    "zeckendorf": 14,
    "zeckendorf in mid-game": Position([3, 2, 0, 2, 1]),
    "zeckendorf with a forced split": Position([0, 2, 0, 0, 3]),
    "zeckendorf, over": Position([1, 0, 1]),
    "ordered": ordered.ruleset(7),
    "ordered in mid-game": replace(ordered.ruleset(9), start=(3, 1, 2, 2, 1)),
    "accelerated": variants.accelerated(11),
    "reversed": variants.reversed_game(12),
    "quilt": variants.quilt(11),
    "gains value": trading_game([3, 3, 2], [([3], [2, 2]), ([2], [1, 1, 1]), ([1, 2], [1, 1])]),
    "fibonacci nim": nim.fibonacci_nim(10, 3),
}
PLAYERS = ["random", {"split": 3}, ("pairs", "combine largest")]


def cases(game):
    """Each question with its arguments, under every measure that the game takes."""
    measures = ["uniform", *PLAYERS] if is_a_table(zeck.solver(game).ruleset) else ["uniform", "random"]
    for question in (zeck.winner, zeck.winning_moves, zeck.perfect_length):
        yield from ((question, (), {"misere": misere}) for misere in (False, True))
    starts = zeck.solve(zeck.solver(game).ruleset).positions[::-2]
    yield from ((zeck.lost_starts, (starts,), {"misere": misere}) for misere in (False, True))
    for players, team in ((2, 1), (2, 2), (2, {1, 2}), (3, {1, 2}), (70, range(1, 60))):
        yield from ((zeck.can_force_win, (players, team), {"misere": misere}) for misere in (False, True))
    for question in (zeck.grundy, zeck.shortest_length, zeck.longest_length):
        yield question, (), {}
    for question in (zeck.count_positions, zeck.count_games, zeck.count_shortest_games):
        yield question, (), {}
    yield from ((question, (), {}) for question in SOLVER_QUESTIONS)
    yield zeck.Solution.chance_against_random, (), {"moving": False}
    for measure in measures:
        for question in (zeck.length_law, zeck.length_moments, zeck.move_moments):
            yield question, (measure,), {}
            if measure != "uniform":
                yield question, (measure,), {"tolerance": 1e-13}
        yield zeck.length_law, (measure,), {"exact": True}
        yield zeck.residue_excess, (3, measure), {}
        yield zeck.sample_lengths, (300, measure, 1), {}
        yield zeck.sample_games, (60, measure, 1), {}


def agree(one, other):
    if isinstance(one, zeck.Law):
        lengths = np.union1d(one.lengths, other.lengths)
        return np.allclose(
            np.array(one.pmf(lengths), float), np.array(other.pmf(lengths), float), 1e-11, 1e-13
        )
    if isinstance(one, zeck.Moments):
        return np.allclose(astuple(one)[:4], astuple(other)[:4], 1e-7, 1e-9, equal_nan=True)
    if isinstance(one, zeck.MoveMoments):
        gaps = one.mean.sub(other.mean, fill_value=0), one.cov.sub(other.cov, fill_value=0).fillna(0)
        return all(np.allclose(gap, 0, atol=1e-9) for gap in gaps)
    return one == (pytest.approx(other, rel=1e-11, abs=0) if isinstance(one, tuple) else other)


def length_if_legal(rules, moves):
    position = rules.start
    for move in moves:
        position = rules.moves(position)[move]
    assert not rules.moves(position)
    return len(moves)


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_every_method_that_serves_a_case_agrees_with_every_other_and_the_rest_refuse(game):
    solvers = {method.name: zeck.solver(game, method=method.name) for method in METHODS}
    plain = solvers["plain solver"]
    for question, arguments, options in cases(game):
        answers = {}
        for name, solver in solvers.items():
            plan = zeck.explain(question, solver, *arguments, **options)
            if plan.refusal:
                with pytest.raises(ValueError, match=f"method '{name}' cannot answer") as refusal:
                    question(solver, *arguments, **options)
                assert str(refusal.value) == plan.refusal
            else:
                assert plan.method == name
                answers[name] = question(solver, *arguments, **options)
        chosen = answers[zeck.explain(question, game, *arguments, **options).method]
        unasked = question(zeck.solver(game), *arguments, **options)
        case = question.__name__, arguments, options
        if question in (zeck.sample_lengths, zeck.sample_games):
            assert list(unasked) == list(chosen), case
            for name, sample in answers.items():
                if question is zeck.sample_games:
                    assert {type(moves) for moves in sample} == {type(chosen[0])}, (name, case)
                    sample = [length_if_legal(plain.ruleset, moves) for moves in sample]
                assert plain.length_law(arguments[1]).fit_test(sample).pvalue > 1e-5, (name, case)
        elif question in (zeck.Solution.shortest_game, zeck.Solution.longest_game):
            length = getattr(plain, question.__name__.replace("game", "length"))()
            assert {length_if_legal(plain.ruleset, moves) for moves in answers.values()} == {length}, case
            assert unasked == chosen and "plain solver" in answers, case
        else:
            assert agree(unasked, chosen) and "plain solver" in answers, case
            for one, other in combinations(answers, 2):
                assert agree(answers[one], answers[other]), (one, other, case)


def test_those_cases_try_every_question_of_every_method():
    tried = {
        (method.name, question.__name__)
        for game, method in product((GAMES["zeckendorf"], GAMES["ordered"]), METHODS)
        for question, arguments, options in cases(game)
        if not zeck.explain(question, zeck.solver(game, method=method.name), *arguments, **options).refusal
    }
    assert tried == {(method.name, question) for method in METHODS for question in method.questions}
    every = {each.__name__ for each in (*QUESTIONS, *SOLVER_QUESTIONS)}
    assert {question for _, question in tried} | {"sample_game"} == every


@pytest.mark.parametrize("n", [1, 200, 10_000])
def test_the_extreme_games_from_ones_need_no_search(n):
    solver = zeck.solver(n)
    assert len(zeck.Game(n, solver.shortest_game())) == zeck.shortest_length(n)
    assert len(zeck.Game(n, solver.longest_game())) == zeck.longest_length(n)


@pytest.mark.parametrize(
    ("question", "arguments", "options", "method"),
    [
        (zeck.longest_length, (10**100,), {}, "formula"),
        (zeck.length_law, (150, "uniform"), {}, "backward pass"),
        (zeck.length_law, (10_000,), {"tolerance": 1e-9}, "forward pass"),
        (zeck.length_law, (variants.quilt(20),), {"tolerance": 1e-9}, "ranked graph"),
        (zeck.length_law, (variants.quilt(60),), {"tolerance": 1e-9}, "forward pass"),
        (zeck.length_law, (30,), {"tolerance": 1e-9}, "forward pass"),
        (zeck.length_law, (Position([28, 1]),), {"tolerance": 1e-9}, "backward pass"),
        (zeck.length_law, (60,), {"exact": True}, "plain solver"),
        (zeck.winner, (200,), {"misere": True}, "depth first search"),
        (zeck.winner, (ordered.ruleset(30),), {}, "retrograde analysis"),
        (zeck.sample_game, (10**6,), {}, "packed simulation"),
        (zeck.sample_lengths, (10**12, 5, "pairs"), {}, "table simulation"),
        (zeck.sample_lengths, (200, 5, "uniform"), {}, "rejection sampling"),
        (zeck.sample_lengths, (10**6, 5, "uniform"), {"method": "mcmc"}, "mcmc"),
        (zeck.sample_lengths, (variants.quilt(60), 5, "uniform"), {}, "weighted walk"),
        (zeck.winner, (zeck.Ruleset(1, pytest.fail),), {}, "plain solver"),
    ],
)
def test_a_job_is_explained_without_being_done(question, arguments, options, method):
    plan = zeck.explain(question, *arguments, **options)
    assert (plan.method, plan.refusal) == (method, None)
    assert plan.question == question.__name__ and method in str(plan) and plan.size in str(plan)


@pytest.mark.parametrize(
    ("question", "arguments", "options"),
    [
        (zeck.winner, (801,), {}),
        (zeck.winner, (801,), {"misere": True}),
        (zeck.perfect_length, (600,), {}),
        (zeck.length_law, (790,), {}),
        (zeck.length_law, (790, ("pairs", "random")), {}),
        (zeck.length_law, (121,), {"exact": True}),
        (zeck.length_law, (60_000,), {"tolerance": 1e-9}),
        (zeck.length_law, (300,), {"tolerance": 1e-30}),
        (zeck.length_law, (1000, "uniform"), {"tolerance": 1e-9}),
        (zeck.residue_excess, (800, 50), {}),
        (zeck.residue_excess, (801, 2, "split largest"), {}),
        (zeck.residue_excess, (400, 2, {"split": 3}), {}),
        (zeck.count_positions, (10**7,), {}),
        (zeck.sample_lengths, (10**13, 1), {}),
        (zeck.sample_lengths, (10, 10**14), {}),
        (zeck.sample_lengths, (1000, 1, "uniform"), {}),
        (zeck.sample_lengths, (10**7, 1, "uniform"), {"method": "mcmc"}),
        (zeck.sample_game, (10**12,), {}),
        (zeck.Solution.longest_game, (zeck.solver(10**12),), {}),
        (zeck.winner, (ordered.ruleset(51),), {}),
        (zeck.length_law, (ordered.ruleset(23),), {}),
        (zeck.winner, (zeck.solver(variants.bergman(9), 100),), {}),
    ],
)
def test_a_refusal_is_foreseen_in_the_same_words(question, arguments, options):
    plan = zeck.explain(question, *arguments, **options)
    with pytest.raises(ValueError) as refusal:
        question(*arguments, **options)
    free_memory = "too much for the"
    assert str(refusal.value).partition(free_memory)[0] == plan.refusal.partition(free_memory)[0]
    assert plan.refusal in str(plan)


def test_lost_starts_is_explained_in_each_form_that_it_takes():
    rules, starts = variants.bergman(9), [variants.bergman(9).start]
    for moves in (rules, rules.moves):
        assert zeck.explain(zeck.lost_starts, moves, starts).method == "hashed graph"
        assert "more than 10 positions" in zeck.explain(zeck.lost_starts, moves, starts, 10).refusal
        assert zeck.explain(zeck.lost_starts, moves, []).size == "no starts"
    assert zeck.explain(zeck.lost_starts, pytest.fail, range(5), misere=True).method == "plain solver"


def test_the_memory_of_a_large_law_is_foreseen():
    """docs/performance.md has the measured peak, 4.5 GiB."""
    plan = zeck.explain(zeck.length_law, 300, "uniform")
    assert "needs about 4." in plan.refusal if plan.refusal else 4 < plan.memory / 2**30 < 5


@pytest.mark.parametrize("game", [60, variants.accelerated(50)], ids=["zeckendorf", "accelerated"])
@pytest.mark.parametrize("measure", ["random", "uniform", "pairs", ("pairs", "random")], ids=str)
def test_the_memory_of_the_ranked_graph_covers_its_arrays(game, measure):
    solver = zeck.solver(game, method="ranked graph")
    for question in zeck.length_law, zeck.length_moments:
        foreseen = zeck.explain(question, solver, measure).memory
        question(zeck.solver(solver, method="ranked graph"), measure)  # compiles
        fresh = zeck.solver(solver, method="ranked graph")
        fresh.count_positions()  # finds the graph, with buffers of a fixed size
        tracemalloc.start()
        question(fresh, measure)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        graph = fresh._algorithms["ranked graph"].graph
        assert 0.8 < foreseen / (peak + graph.first.nbytes + graph.edges.nbytes) < 1.7


def test_an_estimate_is_given_only_to_one_who_asks():
    assert zeck.explain(zeck.sample_lengths, 1000, 5, "uniform").method == "rejection sampling"
    assert zeck.explain(zeck.length_law, 1000).method == "backward pass"
    with pytest.raises(ValueError, match="uses only the method 'mcmc', so it cannot use 'exact'"):
        zeck.solver(20, method="mcmc").sample_game("uniform", method="exact")
    with pytest.raises(ValueError, match="no tolerance was given; use 'backward pass' or"):
        zeck.solver(20, method="forward pass").length_law()


@pytest.mark.parametrize(
    ("method", "measure"),
    [
        ("Table-Simulation", "random"),
        ("packed simulation", "random"),
        ("mcmc", "uniform"),
        ("exact", "uniform"),
    ],
)
def test_a_method_means_the_same_in_a_sampler_as_in_a_solver(method, measure):
    solver = zeck.solver(20, method=method)
    expected = solver.sample_lengths(30, measure, 1).tolist()
    for game in 20, solver, zeck.solve(zeck.zeckendorf_game(20)):
        assert zeck.sample_lengths(game, 30, measure, 1, method=method).tolist() == expected
    plans = (
        zeck.explain(zeck.sample_game, solver, measure),
        zeck.explain(zeck.sample_game, 20, measure, method=method),
    )
    assert plans[0] == plans[1]


def test_a_sampler_refuses_a_method_that_cannot_serve():
    with pytest.raises(ValueError, match="'formula' cannot answer sample_lengths: it answers only"):
        zeck.sample_lengths(20, 3, method="formula")
    with pytest.raises(ValueError, match="it is for random play; use 'table simulation'"):
        zeck.sample_lengths(20, 3, "pairs", method="packed simulation")
    with pytest.raises(ValueError, match="method must be 'formula' or"):
        zeck.sample_lengths(20, 3, method="fastest")


def test_a_method_that_finds_its_answer_unsound_gives_way_or_refuses():
    rare = {"split": 1e-20}
    with pytest.raises(ValueError, match="too small for its floats"):
        zeck.solver(40, method="backward pass").length_law(rare)
    law, plain = zeck.length_law(40, rare), zeck.solver(40, method="plain solver").length_law(rare)
    assert law.logpmf(law.lengths) == pytest.approx(plain.logpmf(plain.lengths))


@pytest.mark.slow
def test_a_game_that_can_be_listed_is_not_refused_for_spreading():
    """The pass's forecast is far too high here, since it has only a loose bound on the levels to come."""
    rules = variants.bergman(15)
    counts = zeck.solver(rules, method="forward pass").move_moments()
    assert counts.mean.sum() == pytest.approx(zeck.length_moments(rules).mean)
    with pytest.raises(ValueError, match="play spreads"):
        zeck.move_moments(zeck.solver(rules, max_positions=1000))


def test_a_listing_does_not_answer_what_would_have_been_refused_without_it():
    rules = replace(ordered.ruleset(3), start=(1, 1, 55))
    solver = zeck.solver(rules)
    for _ in range(2):
        with pytest.raises(ValueError, match="n = 57"):
            solver.winning_moves((2, 55))
        assert (2, 55) in solver.positions
    assert zeck.solve(rules).winning_moves((2, 55)) == []


def test_a_solver_insists_at_every_position_and_lists_nothing():
    solver = zeck.solver(zeck.solver(10), method=" Depth-first_search")
    assert solver.is_lost(Position([3, 1])) == (zeck.winner(Position([3, 1])) == 2)
    for ask in (lambda: solver.grundy(Position([3, 1])), lambda: solver.positions, solver.longest_game):
        with pytest.raises(ValueError, match="the method 'depth first search'"):
            ask()


def test_what_is_no_method_or_no_question_is_told_what_would_be():
    with pytest.raises(ValueError, match="method must be 'formula' or"):
        zeck.solver(10, method="fastest")
    for question in ("winner", zeck.fib, ordered.winner, zeck.winner(5), zeck.length_law(5)):
        with pytest.raises(TypeError, match=r"the questions are zeck\.winner"):
            zeck.explain(question, 10)
    with pytest.raises(ValueError, match="measure must be"):
        zeck.explain(zeck.length_law, 10, "unifrom")


def test_a_table_with_a_cycle_is_left_to_plain_python():
    rules = trading_game([1, 1, 2], [([2, 2], [1, 3]), ([1, 3], [2, 2]), ([1, 1], [5])])
    plan = zeck.explain(zeck.winner, rules)
    assert plan.method == "plain solver" and set(plan.passed_over.values()) == {
        "the table has a cycle of trades"
    }


def test_a_game_with_no_split_is_foreseen_from_every_position():
    for n in range(1, 24):
        solution = zeck.solve(zeck.zeckendorf_game(n))
        for position in solution.positions:
            combines = sum(position.heights) - len(zeck.zeckendorf(n))
            assert can_end_without_a_split(position) == (solution.shortest_length(position) == combines)


def test_the_docs_print_the_table():
    rows = [
        f"| `{method.name}` | {method.textbook_name} | {method.games} | "
        f"{', '.join(f'`{question}`' for question in method.questions)} | {method.cost} |"
        for method in METHODS
    ]
    table = "\n".join(["|---|---|---|---|---|", *rows, "", ""])
    assert table in (ROOT / "docs/methods.md").read_text(encoding="utf-8"), f"the table should be:\n{table}"


def test_the_docs_say_where_each_method_is():
    files = defaultdict(set)
    for game in (10, ordered.ruleset(5)):
        rules = zeck.solver(game).ruleset
        for name, algorithm in rules.engine.algorithms(rules, 10).items():
            home = PlainSolver if isinstance(algorithm, PlainSolver) else type(algorithm)
            files[home.__module__.removeprefix("zeck.").replace(".", "/")].add(name)
    text = (ROOT / "docs/methods.md").read_text(encoding="utf-8")
    for file, names in files.items():
        listed = ", ".join(f"`{method.name}`" for method in METHODS if method.name in names)
        assert f"| `{file}.py` | {listed} |" in text

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex

from zeck.figures import limits
from zeck.figures.palette import COMBINE, SPLIT


def error_bars(axes):
    """Each simulated point as a row: N, the foot of its bar, the estimate, and the top of its bar."""
    [(points, _, [whiskers])] = axes.containers
    ends = np.array(whiskers.get_segments())[:, :, 1]
    return np.column_stack([points.get_xydata()[:, 0], ends[:, 0], points.get_xydata()[:, 1], ends[:, 1]])


@pytest.fixture(scope="module")
def evidence():
    exact = pd.DataFrame({"n": [10, 20], "measure": ["random", "uniform"], "mean": [1, 2], "var": [3, 4]})
    simulated = pd.DataFrame(
        {
            "n": [100, 200, 300],
            "mean": [0.1, 0.2, 0.3],
            "mean_error": [0.001, 0.002, 0.01],
            "var": [0.4, 0.5, 0.6],
            "var_error": [0.002, 0.001, 0.02],
        }
    )
    predicted = {"random": {"mean": 5, "var": 6}, "uniform": {"mean": 7, "var": 8}}
    return limits.evidence(exact, simulated, predicted).axes


def test_moves_and_splits_are_set_against_the_conjectured_value(series, key):
    per_n = pd.DataFrame({"splits": [0.1, 0.2], "moves": [1.1, 1.2]}, [10, 20])
    [axes] = limits.moves_or_splits(per_n, 0.215).axes
    assert key(axes)[SPLIT.lower()] == "splits alone"
    assert series(axes) == {
        "all moves": {10: 1.1, 20: 1.2},
        "splits alone": {10: 0.1, 20: 0.2},
        "0.215, from the conjecture": 0.215,
    }


def test_each_panel_of_evidence_has_its_own_measure_moment_and_limit(evidence, series):
    assert [
        (axes.get_title("left"), axes.get_ylabel(), series(axes)["predicted limit"]) for axes in evidence
    ] == [
        ("random play", "mean splits ÷ N", 5),
        ("random play", "variance ÷ N", 6),
        ("random play, magnified", "mean splits ÷ N", 5),
        ("random play, magnified", "variance ÷ N", 6),
        ("uniform measure", "mean splits ÷ N", 7),
        ("uniform measure", "variance ÷ N", 8),
    ]
    assert [axes.lines[0].get_xydata().tolist() for axes in evidence[:2]] == [[[10, 1]], [[10, 3]]]
    assert [axes.lines[0].get_label() for axes in evidence[:2]] == ["exact, random play"] * 2
    assert [series(axes)["exact, uniform measure"] for axes in evidence[4:]] == [{20: 2}, {20: 4}]


@pytest.mark.parametrize(
    ("panel", "expected"),
    [
        (0, [[100, 0.098, 0.1, 0.102], [200, 0.196, 0.2, 0.204], [300, 0.28, 0.3, 0.32]]),
        (1, [[100, 0.396, 0.4, 0.404], [200, 0.498, 0.5, 0.502]]),
        (2, [[200, 0.196, 0.2, 0.204]]),
        (3, [[200, 0.498, 0.5, 0.502]]),
    ],
)
def test_simulations_precise_enough_for_a_panel_have_bars_of_two_standard_errors(evidence, panel, expected):
    assert error_bars(evidence[panel]) == pytest.approx(np.array(expected))


def test_the_magnified_variance_is_set_against_the_limit_of_the_mean(evidence):
    [dotted] = [line for line in evidence[3].lines if line.get_linestyle() == ":"]
    [note] = evidence[3].texts
    assert (dotted.get_ydata()[0], note.xy[1], note.get_text()) == (5, 5, "if it equalled the mean")


def test_each_growth_rate_is_beside_its_own_limit(series):
    rates = pd.DataFrame({"bound": [0.5, 0.6], "games": [2, 3], "shortest_games": [0.8, 0.9]}, [10, 20])
    left, right = limits.growth_rates(rates, {"games": 4.8, "shortest_games": 1.7}, 1.39).axes
    assert series(left) == {"all games": {10: 2, 20: 3}, "predicted limit": 4.8}
    assert series(right) == {
        "shortest games": {10: 0.8, 20: 0.9},
        "Catalan bound": {10: 0.5, 20: 0.6},
        "ln 4": 1.39,
        "predicted limit": 1.7,
    }


def test_scaled_skewness_is_exact_for_each_measure_and_simulated_within_two_standard_errors():
    exact = pd.DataFrame({"n": [10, 20], "measure": ["uniform", "random"], "scaled": [-1, 2]})
    [axes] = limits.scaled_skewness(exact, pd.DataFrame({"n": [1000], "scaled": [3], "error": [0.25]})).axes
    drawn = {line.get_label(): line.get_xydata().tolist() for line in axes.lines}
    assert (drawn["random play"], drawn["uniform measure"]) == ([[20, 2]], [[10, -1]])
    assert error_bars(axes).tolist() == [[1000, 2.5, 3, 3.5]]


def test_each_moves_frequency_stands_over_its_name_beside_its_limit(key, series, fill):
    sampled = pd.DataFrame({"random": [1, 2, 3], "uniform": [4, 5, 6]}, ["C1", "S2", "C2"])
    predicted = pd.DataFrame({"uniform": [40, 50, 60], "random": [10, 20, 30]}, ["C1", "S2", "C2"])
    drawn = {}
    for axes in limits.move_frequencies(sampled, predicted, 9).axes:
        names, marks = [label.get_text() for label in axes.get_xticklabels()], series(axes)["predicted limit"]
        drawn[axes.get_title("left")] = {
            names[x := round(bar.get_center()[0])]: (key(axes)[fill(bar)], bar.get_height(), marks[x])
            for bar in axes.patches
        }
    combine, split = "combine, sampled at N = 9", "split, sampled at N = 9"
    assert (key(axes)[COMBINE.lower()], key(axes)[SPLIT.lower()]) == (combine, split)
    assert drawn == {
        "random play": {"C1": (combine, 1, 10), "S2": (split, 2, 20), "C2": (combine, 3, 30)},
        "uniform measure": {"C1": (combine, 4, 40), "S2": (split, 5, 50), "C2": (combine, 6, 60)},
    }


def test_the_shares_of_moves_are_stacked_under_their_names():
    shares = pd.DataFrame(
        [[0.5, 0.25, 0.25], [0.125, 0.25, 0.625]], [0, 1], ["C1", "other combines", "splits"]
    )
    figure = limits.move_timing({"random": shares, "uniform": shares.set_axis([1, 0]).sort_index()}, 9)
    [legend] = figure.legends
    colours = [to_hex(patch.get_facecolor(), True) for patch in legend.legend_handles]
    key = dict(zip(colours, (text.get_text() for text in legend.texts), strict=True))

    def at_the_start(axes):
        return {
            key[to_hex(band.get_facecolor()[0], True)]: {y for x, y in band.get_paths()[0].vertices if x == 0}
            for band in axes.collections
        }

    assert {axes.get_title(): at_the_start(axes) for axes in figure.axes} == {
        "random play, N = 9": {"C1": {0, 0.5}, "other combines": {0.5, 0.75}, "splits": {0.75, 1}},
        "uniform measure, N = 9": {"C1": {0, 0.125}, "other combines": {0.125, 0.375}, "splits": {0.375, 1}},
    }
    assert [to_hex(band.get_facecolor()[0]).upper() for band in figure.axes[0].collections] == [
        COMBINE,
        COMBINE,
        SPLIT,
    ]

import math

import pytest

import zeck
from zeck.classic.limits.chain import truncated_chain


@pytest.fixture(scope="module")
def limit():
    return zeck.limit_constants("random")


@pytest.mark.parametrize(
    ("bins", "mean", "var"), [(8, 0.219505, 0.228784), (9, 0.218003, 0.227063), (10, 0.217046, 0.226128)]
)
def test_truncated_chains_match_outside_values_per_combine(bins, mean, var):
    chain = truncated_chain(bins, 1e-10)
    combines = sum(rate for move, rate in chain.frequencies.items() if not move.is_split)
    assert (chain.mean / combines, chain.var / combines) == pytest.approx((mean, var), abs=1e-6)


def test_the_random_constants_match_outside_values(limit):
    assert limit.mean == pytest.approx(0.21555, abs=2e-5) and limit.mean_error < 2e-6
    assert limit.var == pytest.approx(0.2245, abs=2e-4) and limit.var_error < 2e-5


@pytest.mark.slow
def test_error_estimates_hold_under_a_finer_truncation(limit):
    finer = truncated_chain(14, 1e-11)
    for estimate in (limit, *(zeck.limit_constants(bins=bins) for bins in (9, 10, 11, 12))):
        assert abs(estimate.mean - finer.mean) < estimate.mean_error
        assert abs(estimate.var - finer.var) < estimate.var_error


def test_stored_simulations_agree_with_the_chain(limit):
    for row in zeck.table("simulations").query("n >= 1e6").itertuples():
        assert abs(row.mean - zeck.shortest_length(row.n) - limit.mean * row.n) < 4 * row.mean_error
        assert abs(row.var - limit.var * row.n) < 4 * limit.var * row.n * math.sqrt(2 / (row.sample_size - 1))
    n, games = 10**4, 4000
    stored, fresh = zeck.table("simulations").set_index("n").loc[n], zeck.sample_lengths(n, games, rng=1)
    assert abs(fresh.mean() - stored["mean"]) < 4 * math.sqrt(stored["var"] / games)
    assert fresh.var() / n == pytest.approx(limit.var, rel=4 * math.sqrt(2 / games))


def test_the_entropy_heuristic_matches_outside_values():
    limit = zeck.limit_constants("uniform")
    assert (limit.mean, limit.var) == pytest.approx((1.41533, 0.18152), abs=1e-5)
    assert limit.games_growth == pytest.approx(118.486, abs=1e-3)
    assert math.log(limit.shortest_games_growth) == pytest.approx(1.74104, abs=1e-5)
    assert "heuristic" in limit.method

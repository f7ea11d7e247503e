import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import zeck
from zeck import Law
from zeck.probability.normal import normal_quantiles


@given(st.integers(0, 50), st.lists(st.integers(1, 1000), min_size=2, max_size=12), st.booleans())
def test_a_law_agrees_with_scipy(shortest, weights, exact):
    law = Law.from_weights(shortest, weights, exact=exact)
    other = stats.rv_discrete(values=(law.lengths, np.array(weights) / sum(weights)))
    assert [law.mean(), law.var(), law.skew(), law.kurtosis()] == pytest.approx(
        other.stats(moments="mvsk"), abs=1e-5
    )
    points = np.arange(shortest - 2, shortest + 15, 0.5)
    assert law.pmf(points).astype(float) == pytest.approx(other.pmf(points))
    assert law.cdf(points).astype(float) == pytest.approx(other.cdf(points))
    assert law.mod(3) == pytest.approx([other.pmf(law.lengths[law.lengths % 3 == r]).sum() for r in range(3)])


def test_an_exact_law_answers_in_fractions():
    law = zeck.length_law(9, exact=True)
    answers = [law.pmf(8), law.pmf(0), law.cdf(8), law.cdf(99), law.mean(), law.var(), *law.mod(20)]
    assert {type(answer) for answer in answers} == {Fraction}


def test_lengths_far_outside_the_support():
    law = zeck.length_law(18)
    assert [law.cdf(k) for k in (-math.inf, -(10**30), 10**30, math.inf)] == [0, 0, 1, 1]
    assert (law.pmf(math.inf), law.logpmf(3)) == (0, -math.inf)
    with pytest.raises(TypeError, match="must be a number"):
        law.pmf("20")


def test_a_tail_too_small_for_a_float_keeps_its_place_and_its_logarithm():
    law = Law.from_weights(5, [10**500, 1])
    assert law.support() == (5, 6) and law.logpmf(6) == pytest.approx(-500 * math.log(10))


def test_editing_a_series_leaves_the_law_alone():
    law = zeck.stored_law(18)
    series = law.to_series()
    series[:] = 0
    assert law.cdf(29) == 1 and zeck.stored_law(18).pmf(16) > 0


def test_kolmogorov_distance_agrees_with_scipy():
    sample = zeck.sample_lengths(30, 500, rng=1)
    expected = stats.kstest(sample, stats.norm(sample.mean(), sample.std()).cdf).statistic
    assert zeck.kolmogorov_distance(Law.from_sample(sample)) == pytest.approx(expected)


def test_edgeworth_and_quantiles_on_a_binomial_law():
    law = Law(0, stats.binom.pmf(range(401), 400, 0.2))
    assert zeck.kolmogorov_distance(law, "lattice") == pytest.approx(
        law.skew() / (6 * math.tau**0.5), rel=0.02
    )
    assert zeck.kolmogorov_distance(law, "edgeworth") < 3e-4
    assert normal_quantiles(law)[0][200] == pytest.approx(stats.norm.isf(stats.binom.sf(200, 400, 0.2)))


@pytest.mark.parametrize("kind", ["prefix", "suffix"])
def test_class_laws_in_floats_match_fractions_and_keep_their_support(kind):
    game = zeck.sample_game(400, rng=2)
    floats, exact = zeck.class_law(game, kind), zeck.class_law(game, kind, exact=True)
    assert floats.probabilities == pytest.approx(exact.probabilities.astype(float), rel=1e-11, abs=0)
    long = zeck.sample_game(20_000, rng=2)
    law = zeck.class_law(long, kind)
    assert law.support()[0] == len(zeck.representative(long, kind)) and law.pmf(len(long)) > 1e-6


@pytest.mark.parametrize("probabilities", [[1, 3], [1.5, -0.5], [], [math.nan]])
def test_probabilities_must_make_a_law(probabilities):
    with pytest.raises(ValueError, match="sum to 1"):
        Law(0, probabilities)

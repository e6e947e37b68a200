import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.stats import skellam

from scoreline.models import davidson


def published(edge, nu):
    p = 1 / (1 + np.exp(-edge))
    parts = np.array([p, nu * np.sqrt(p * (1 - p)), 1 - p])
    return parts / parts.sum(axis=0)


@given(st.floats(-20, 20), st.floats(*davidson.DRAW_LIMITS))
def test_the_goal_rates_give_the_published_chances(edge, nu):
    margin = skellam(*davidson.goal_rates(edge, nu))
    assert davidson.chances(edge, nu) == pytest.approx(published(edge, nu), abs=1e-9)
    assert [margin.sf(0), margin.pmf(0), margin.cdf(-1)] == pytest.approx(published(edge, nu), abs=1e-8)


def test_any_mismatch_has_rates_that_the_kernel_takes():
    edges = np.array([-1e300, -40, 0, 0.5, 40, 1e300])
    for nu in davidson.DRAW_LIMITS:
        ours, theirs = davidson.goal_rates(edges, nu)
        assert ((ours > 0) & (ours < 50)).all()
        assert np.array_equal(theirs, davidson.goal_rates(-edges, nu)[0])


def test_calibration_finds_the_likeliest_slope_and_draw_parameter():
    rng = np.random.default_rng(0)
    edge = rng.normal(0.3, 1.5, 20_000)
    result = (rng.random(len(edge)) > published(1.3 * edge, 0.6).cumsum(axis=0)).sum(axis=0)
    best = minimize(lambda x: -np.log(np.choose(result, published(x[0] * edge, np.exp(x[1])))).mean(), [1, 0]).x
    found = davidson.calibrate(edge, 1 - result, 0.8, slope=True, draw=True)
    assert found == pytest.approx((best[0], np.exp(best[1])), abs=0.003)
    assert found == pytest.approx((1.3, 0.6), abs=0.04)
    assert davidson.calibrate(edge, 1 - result, 0.8, slope=False, draw=False) == (1, 0.8)

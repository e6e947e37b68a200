"""The sets of ratings that the kernel draws: each is normal, and together they cancel noise."""

from dataclasses import replace

import numpy as np
import pytest
from engine.cups import cup
from scipy import stats

from scoreline.engine import kernel
from scoreline.engine.compile.planner import Planner
from scoreline.engine.known import Known, Scenario
from scoreline.engine.running.counts import count, standard_errors
from scoreline.engine.running.runs import Runs
from scoreline.engine.strengths import Strengths

PAIRS = kernel.Size.DRAWS // 2


def even_league(teams, variance, legs=1):
    table = {"name": "league", "groups": {"X": [f"Team {number}" for number in range(teams)]}, "legs": legs}
    rules = cup(table, outcomes={"title": ["1X"]})
    return Scenario(rules, replace(Strengths.even(rules), covariance=variance * np.eye(2 * teams)), Known())


def errors_of_pools(teams, pools):
    """Return errors in standard deviations, by pool, rating and set."""
    player, errors = kernel.Player(Planner(even_league(teams, 0.01)).plan), []
    for key in range(pools):
        player.play(key, 1)
        errors.append(player.errors / 0.1)
    return np.array(errors, float)


@pytest.mark.parametrize("teams", [2, 5, 16, 20])
def test_sets_come_in_opposite_pairs_at_right_angles(teams):
    for errors in errors_of_pools(teams, 20):
        np.testing.assert_array_equal(errors[:, PAIRS:], -errors[:, :PAIRS])
        for first in range(0, PAIRS, 2 * teams):
            sets = errors[:, :PAIRS][:, first : first + 2 * teams]
            directions = sets / np.linalg.norm(sets, axis=0)
            np.testing.assert_allclose(directions.T @ directions, np.eye(sets.shape[1]), atol=1e-3)


@pytest.mark.parametrize("teams", [2, 16, 20])
@pytest.mark.parametrize("number", [0, 3, PAIRS - 1])
def test_each_set_is_normal(teams, number):
    errors = errors_of_pools(teams, 1000)[:, :, number]
    assert stats.kstest(errors.ravel(), "norm").pvalue > 1e-3
    assert stats.kstest((errors**2).sum(axis=1), stats.chi2(2 * teams).cdf).pvalue > 1e-3
    np.testing.assert_allclose(np.cov(errors.T), np.eye(2 * teams), atol=0.2)


@pytest.mark.parametrize(("teams", "legs"), [(20, 2), (24, 2), (14, 12)])
def test_a_whole_season_has_errors_near_those_of_independent_runs(teams, legs):
    """The last has so many matches that a chunk is short, and a pool may not outlast it."""
    scenario, runs = even_league(teams, 0.015 / legs, legs=legs), Runs(200_000, 1, threads=1)
    plan = Planner(scenario).plan
    assert 1 < plan.reuse <= plan.chunk
    chances = count(scenario, runs).reached() / runs.n
    errors = standard_errors(scenario, runs, chances)
    assert np.abs((chances - 1 / teams) / errors).max() < 4
    assert 1 < np.mean(errors / np.sqrt(chances * (1 - chances) / runs.n)) < 1.5

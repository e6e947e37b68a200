"""One match and one tie, where the answer can be written down."""

from dataclasses import replace

import numpy as np
import pytest
from engine.cups import assert_near, cup, final, league, scoring
from scipy import stats

import scoreline as sl

N = 400_000
GOALS = np.arange(128)


def grid(home, away, shared=0.0):
    both = shared * min(home, away)
    independent = np.outer(stats.poisson.pmf(GOALS, home - both), stats.poisson.pmf(GOALS, away - both))
    return sum(stats.poisson.pmf(z, both) * np.pad(independent, (z, 0))[:128, :128] for z in range(40))


def outcomes(home, away):
    return stats.skellam.sf(0, home, away), stats.skellam.pmf(0, home, away)


def champion(tournament, model, **keywords):
    return sl.simulate(tournament, model, n=N, seed=1, **keywords).stages.loc["A", "champion"]


@pytest.mark.parametrize("tournament", [league("AB"), final(extra_time="none")], ids=["fixture", "tie"])
@pytest.mark.parametrize(
    ("home", "away", "shared"), [(1.6, 0.9, 0), (1.6, 0.9, 0.3), (7, 0.02, 0.1), (50, 30, 0.5), (1e-6, 0.1, 0)]
)
def test_scores_follow_the_distribution_however_great_the_mismatch(tournament, home, away, shared):
    matches = sl.scorelines(tournament, replace(scoring(A=home, B=away), shared=shared), n=N, seed=2)
    ours, theirs = matches["home_score"], matches["away_score"]
    observed = np.bincount(ours.astype(int) * 128 + theirs, minlength=128**2).reshape(128, 128) / N
    assert (matches["home_team"] == "A").all()
    assert_near(observed, grid(home, away, shared), N, sigmas=5.5)
    assert ours.mean() == pytest.approx(home, abs=5 * (home / N) ** 0.5)
    assert np.cov(ours, theirs)[0, 1] == pytest.approx(shared * min(home, away), abs=6 * (home * away / N) ** 0.5)


def test_chances_are_unbiased_far_below_the_step_of_a_byte():
    n = 40_000_000
    win, draw = outcomes(1.7, 1.1)
    for tournament in (league("AB"), final(extra_time="none")):
        chance = sl.simulate(tournament, scoring(A=1.7, B=1.1), n=n, seed=3).stages.loc["A", "champion"]
        assert_near(chance, win + draw / 2, n, sigmas=4)


@pytest.mark.parametrize("shared", [0, 0.3])
def test_extra_time_is_a_third_of_a_match_and_then_a_coin_flip(shared):
    win, draw = outcomes(2.2 - 0.8 * shared, 0.8 - 0.8 * shared)
    late_win, late_draw = outcomes(2.2 / 3, 0.8 / 3)
    forecast = sl.simulate(final(), replace(scoring(A=2.2, B=0.8), shared=shared), n=N, seed=4)
    assert_near(forecast.stages.loc["A", "champion"], win + draw * (late_win + late_draw / 2), N)
    assert_near(forecast.endings.loc["final", ["extra_time", "penalties"]], [draw, draw * late_draw], N)


def test_golden_and_silver_goals():
    model, (win, draw) = scoring(A=4, B=2), outcomes(4, 2)
    goalless = np.exp(-2)
    assert_near(
        champion(final(extra_time="golden_goal"), model), win + draw * ((1 - goalless) * 2 / 3 + goalless / 2), N
    )
    half_win, half_draw = outcomes(4 / 6, 2 / 6)
    silver = half_win + half_draw * (half_win + half_draw / 2)
    assert_near(champion(final(extra_time="silver_goal"), model), win + draw * silver, N)
    assert_near(champion(final(), model, extra_time="none"), win + draw / 2, N)
    matches = sl.scorelines(final(extra_time="golden_goal"), model, n=5000, seed=1).query("extra_time")
    assert set((matches["home_score"] - matches["away_score"]).abs()) == {0, 1}


@pytest.mark.parametrize("rule", ["never", "normal_time", "extra_time"])
def test_two_legs(rule):
    up, down = np.exp([0.3, -0.3])
    first, second, extra = grid(1.5 * up, down)[:16, :16], grid(1.5 * down, up)[:16, :16], grid(0.5 * down, up / 3)
    a1, b1, a2, b2 = np.ix_(*[range(16)] * 4)
    lead = 100 * (a1 + a2 - b1 - b2) + (a2 - b1) * (rule != "never")
    chance = first[a1, b1] * second[a2, b2]
    level_with_goals = np.trace(extra) - extra[0, 0]
    late = np.tril(extra, -1).sum() + extra[0, 0] / 2 + level_with_goals * (1 if rule == "extra_time" else 0.5)
    expected = chance[lead > 0].sum() + chance[lead == 0].sum() * late
    assert_near(champion(final(legs=2, away_goals=rule), scoring(0.3, A=1.5, B=1)), expected, N)


@pytest.mark.parametrize(
    ("keys", "hosts", "net"),
    [
        ({}, None, 0),
        ({"host": "A"}, None, 1),
        ({"host": "B"}, None, -1),
        ({"host": "home"}, None, 1),
        ({"host": "Qatar"}, None, 0),
        ({"host": "B", "home_advantage": {"B": {"A": 0.75}}}, None, -0.25),
        ({"host": "A"}, "B", -1),
        ({"host": "A"}, "neutral", 0),
        ({}, ["A", "b"], 0),
        ({}, {"A": 0.5}, 0.5),
    ],
)
def test_the_net_share_of_home_advantage_applies(keys, hosts, net):
    tournament = cup({"name": "final", "ties": {"1": "A v B"}, "extra_time": "none"}, **keys)
    win, draw = outcomes(np.exp(0.4 * net), np.exp(-0.4 * net))
    assert_near(champion(tournament, scoring(0.4, A=1, B=1), hosts=hosts), win + draw / 2, N)


@pytest.mark.parametrize("size", [2, 3, 4, 5, 20])
def test_lots_are_fair(size):
    teams = [f"Team {k}" for k in range(size)]
    forecast = sl.simulate(league(teams), scoring(**dict.fromkeys(teams, 1e-9)), n=N, seed=5)
    assert_near(forecast.positions.filter(like="position_"), np.full((size, size), 1 / size), N, sigmas=6)


def test_limits_with_one_fraction_keep_the_tail_of_high_scores(monkeypatch):
    n = 10_000_000
    monkeypatch.setattr("scoreline.engine.compile.plan.SHORT_FORECAST", n)  # so that they serve one block each
    scores = sl.simulate(league("AB"), scoring(A=1.7, B=1e-9), n=n, seed=3, detail="scores").scores
    shares = scores.set_index("higher")["share"].reindex(range(12), fill_value=0)
    assert_near(shares, stats.poisson.pmf(range(12), 1.7), n, sigmas=7)  # a block's runs share the fraction


def test_expected_points_and_goals():
    win, draw = outcomes(1.8, 0.7)
    line = sl.simulate(league("AB", legs=2), scoring(A=1.8, B=0.7), n=N, seed=6).positions.loc["A"]
    assert line.filter(like="expected").tolist() == pytest.approx([2 * (3 * win + draw), 3.6, 1.4], abs=0.015)

"""Shots, expected goals and earlier odds as evidence."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from models.clubs import chances, goals_only, pyramid

import scoreline as sl
from scoreline.files import bundled
from scoreline.models.evidence._odds import goal_rates
from scoreline.models.evidence.odds import fair_chances
from scoreline.models.storage import write_constants

DAY = "2018-01-01"
NONE = {"weight": 0}


@pytest.fixture(scope="module")
def results():
    return pyramid(seasons=3)


def error(results, given, model=None):
    """Return how far the log rates of the matches after `DAY` are from the true ones."""
    later = results[results["date"] >= DAY]
    made = (model or sl.Poisson()).fit(given, DAY).predict(later)
    ratios = made.filter(like="expected").to_numpy() / later.filter(like="true").to_numpy()
    return np.sqrt(np.mean(np.log(ratios) ** 2))


def keeping(results, pattern):
    return goals_only(results).join(results.filter(regex=pattern))


@pytest.mark.sanitize
@given(st.floats(0.1, 6), st.floats(0.1, 6), st.floats(0.9, 1.02))
def test_odds_give_back_the_rates_that_they_were_made_from(home, away, margin):
    *outcomes, over = chances(home, away)
    win, _, loss = fair_chances(np.array([outcomes]) ** -margin).T
    over = fair_chances(np.array([[over, 1 - over]]) ** -margin)[:, 0]
    assert goal_rates(win - loss, over, 0.1).ravel() == pytest.approx([home, away], rel=1e-5)


def test_odds_that_no_rates_give_have_none():
    assert np.isnan(goal_rates(np.array([0.95, np.nan, 0.2]), np.array([0.15, 0.5, np.nan]), 0.1)).all()


@pytest.mark.parametrize(
    ("pattern", "evidence", "most"),
    [
        ("shots", "goals and shots", 0.9),
        ("on_target", "goals and shots", 0.95),
        ("shots$", "goals and shots", 0.95),
        ("xg", "goals and expected goals", 0.8),
        ("odds", "goals and odds", 0.4),
        ("odds_[a-z]+$", "goals and odds", 0.7),
        ("shots|odds", "goals, shots and odds", 0.4),
    ],
)
def test_each_kind_brings_the_ratings_nearer_the_truth(results, pattern, evidence, most):
    given = keeping(results, pattern)
    assert sl.Poisson().fit(given).evidence == evidence
    assert error(results, given) < most * error(results, goals_only(results))


def test_evidence_can_be_left_out(results):
    expected = sl.Poisson().fit(goals_only(results))
    for model in (sl.Poisson(goals_only=True), sl.Poisson(shots=NONE, expected_goals=NONE, earlier_odds=NONE)):
        assert model.fit(results).evidence == "goals"
        pd.testing.assert_frame_equal(model.fit(results).ratings, expected.ratings)
        np.testing.assert_array_equal(model.fit(results).rating_covariance([0]), expected.rating_covariance([0]))


def test_national_teams_use_goals_alone_unless_asked(results):
    assert sl.Poisson(preset="international").fit(results).evidence == "goals"
    assert "odds" in sl.Poisson(preset="international", earlier_odds={"weight": 3}).fit(results).evidence


def test_evidence_only_of_later_matches_is_not_named(results):
    late = results.copy()
    late.loc[late["date"] < DAY, late.filter(regex="shots|xg|odds").columns] = np.nan
    assert sl.Poisson().fit(late, DAY).to_saved() == sl.Poisson().fit(goals_only(results), DAY).to_saved()


def test_a_backtest_never_sees_the_odds_of_the_match_that_it_forecasts(results):
    last = results["date"] == results["date"].max()
    swapped = results.copy()
    swapped.loc[last, ["odds_home", "odds_away"]] = results.loc[last, ["odds_away", "odds_home"]].to_numpy()
    one, other = (sl.backtest(given, start="2018-04-01", refit="week") for given in (results, swapped))
    pd.testing.assert_frame_equal(one.predictions, other.predictions)


@pytest.mark.parametrize("value", [0, -3, 5000, np.inf, "n/a", ""])
@pytest.mark.parametrize("column", ["odds_home", "home_xg", "odds_over_2_5"])
def test_an_absurd_value_is_no_value(results, column, value):
    bad, blank = results.astype({column: object}), results.copy()
    bad.loc[bad.index[-20:], column], blank.loc[bad.index[-20:], column] = value, np.nan
    pd.testing.assert_frame_equal(sl.Poisson().fit(bad).ratings, sl.Poisson().fit(blank).ratings)


def test_a_slip_of_the_pen_in_the_shots_moves_little(results):
    given = keeping(results, "shots")
    slipped = given.copy()
    slipped.loc[given.index[-1], "home_shots"] = 99
    moved = sl.Poisson().fit(slipped).ratings["strength"] - sl.Poisson().fit(given).ratings["strength"]
    assert moved.abs().max() < 0.1


@pytest.mark.parametrize(
    ("constants", "message"),
    [
        ({"shots": {"wieght": 1}}, "closest: weight"),
        ({"earlier_odds": {"time_scale": 0}}, "earlier_odds.time_scale must be"),
        ({"prior": 3}, "prior must be a mapping"),
        ({"goals_only": "yes"}, "true or false"),
    ],
)
def test_bad_constants_are_refused(constants, message):
    with pytest.raises(sl.ScorelineError, match=message):
        sl.Poisson(**constants)


def test_the_command_says_what_it_used_and_takes_every_constant(results, command, tmp_path):
    results.to_csv(tmp_path / "results.csv", index=False)

    def fit(*options):
        run = command("fit", tmp_path / "results.csv", "--save", tmp_path / "model.json", *options)
        return " ".join(run.out.split()), sl.read_ratings(tmp_path / "model.json")

    assert "goals, shots, expected goals and odds" in fit()[0]
    assert "odds" not in fit("--goals-only")[0]
    assert fit("--without", "divisions")[1].membership is None
    model = sl.Poisson(shots={"power": 1}, prior={"promoted": 0.3}, doubt=0.1)
    write_constants(tmp_path / "constants.toml", model)
    for options in (
        ["--set", "shots.power=1,doubt=0.1", "--set", "prior.promoted=.3"],
        ["--constants", tmp_path / "constants.toml"],
    ):
        assert fit(*options)[1].constants == model.fit(results).constants
    assert "closest: power" in command("fit", tmp_path / "results.csv", "--set", "shots.powr=1").err


def test_everyday_help_leaves_the_rarer_constants_to_fit(command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    everyday, full = (command(name, "--help").out for name in ("predict", "fit"))
    assert "--goals-only" in everyday
    assert "--spread" in full
    assert "--spread" not in everyday
    sample = bundled("samples", "premier-league.csv")
    options = ["predict", "Arsenal", "Chelsea", "--results", sample, "--model", "bradley-terry"]
    assert command(*options).out != command(*options, "--spread", 0.1).out != ""

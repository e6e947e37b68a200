import functools

import numpy as np
import pandas as pd
import pytest
from models.invented import history, results

import scoreline as sl
from scoreline.evaluation.folds import make_folds
from scoreline.evaluation.holdout import played_matches

POOR = {"home_advantage": 0.7, "time_scale": 40, "strength_ridge": 500, "style_ridge": 0.2, "shared": 0.45}
# Fits this small only wait for each other on threads. The tests of backtests check that threads change no result.
tune = functools.partial(sl.tune, threads=1)


@pytest.fixture(scope="module")
def matches():
    return history(weeks=300, drift=0.01)


@pytest.fixture(scope="module")
def tuning(matches):
    return tune(matches)


@pytest.mark.parametrize("folds", ["forward", "random"])
@pytest.mark.parametrize("advantage", [0.05, 0.35])
def test_tuning_recovers_a_known_home_advantage(advantage, folds):
    matches = history(teams=30, weeks=300, home_advantage=advantage)
    tuned = tune(matches, sl.Poisson(home_advantage=0.2), only=["home_advantage"], folds=folds)
    assert tuned.model.home_advantage == pytest.approx(advantage, abs=0.035)
    assert tuned.gain > 2 * tuned.gain_error


@pytest.mark.parametrize("decay", ["time_scale", "half_life"])
def test_faster_drift_gets_faster_decay(decay):
    histories = [history(teams=30, weeks=400, drift=drift) for drift in (0.02, 0.001, 0)]
    fast, slow, none = (tune(matches, only=[decay, "strength_ridge"]).model.constants[decay] for matches in histories)
    assert 1.5 * fast < slow < none / 1.5


def test_a_poor_start_ends_as_well_as_a_good_one(matches, tuning):
    poor = tune(matches, sl.Poisson(**POOR))
    assert poor.loss == pytest.approx(tuning.loss, abs=2e-4)
    assert poor.gain > 0.1


def test_arrivals_are_tuned_only_where_there_are_any(matches, tuning):
    usual = ["home_advantage", "time_scale", "strength_ridge", "style_ridge", "shared"]
    one_league = tune(matches.assign(tournament="League"))
    assert [name.replace("half_life", "time_scale") for name in one_league.constants.index] == usual
    # Here two labels name cups, so the league is a random third of the matches. Two clubs miss it for four months,
    # which is to leave it and come back.
    assert list(tuning.constants.index[5:]) == ["importance.qualifier", "importance.world_cup", "prior.arrival_ridge"]


def test_the_curves_are_lowest_at_the_chosen_values(tuning):
    curves = tuning.curves.set_index(["constant", "value"])
    np.testing.assert_allclose(curves.loc[list(tuning.constants["chosen"].items()), "loss"], tuning.loss, rtol=1e-6)
    assert curves["excess"].min() > -2e-5
    assert curves.loc["home_advantage", "excess"].max() > 0.1


def test_a_fold_scores_a_plain_fit_on_earlier_matches(matches, tuning):
    fold = tuning.folds.loc[4]
    block = matches[matches["date"].between(fold["first_date"], fold["last_date"])]
    scores = tuning.model.fit(matches, fold["first_date"]).scores(block)
    home, away = block["home_score"].to_numpy(), block["away_score"].to_numpy()
    right = np.select([home > away, home == away, home < away], scores.outcomes)
    assert fold["tuned"] == pytest.approx(-np.mean(np.log(right) + np.log(scores.exactly(home, away)) / 4))
    assert tuning.gain == pytest.approx(np.average(tuning.folds["gain"], weights=tuning.folds["matches"]))
    assert (tuning.folds["first_date"][1:].to_numpy() > tuning.folds["last_date"][:-1].to_numpy()).all()


def test_random_folds_hold_out_each_match_once_and_follow_the_seed(matches):
    def held_out(seed):
        folds = make_folds(sl.Poisson(), played_matches(matches), "random", seed)
        assert all(sorted([*fold.held_out.rows, *fold.history.matches.rows]) == list(matches.index) for fold in folds)
        return np.concatenate([fold.held_out.rows for fold in folds]).tolist()

    assert held_out(1) == held_out(1) != held_out(2)
    assert sorted(held_out(1)) == list(range(600, 2400))


def test_a_rout_among_near_strangers_is_not_scored(matches):
    rout = results("A 1-0 B", "B 20-0 A").assign(date=pd.to_datetime(["2015-02-01", "2020-06-02"]))
    folds = make_folds(sl.Poisson(), played_matches(pd.concat([matches, rout])), "forward", None)
    assert max(fold.held_out.home_goals.max() for fold in folds) < 20


def test_as_of_hides_later_results(matches):
    earlier = matches[matches["date"] < "2018-01-01"]
    assert tune(matches, as_of="2018-01-01", only="time-scale").model == tune(earlier, only="time_scale").model


def test_only_the_named_constants_move(matches):
    tuned = tune(matches, sl.Poisson(shared=0.3), only=["importance"])
    assert tuned.constants.index.tolist() == ["importance.qualifier", "importance.world_cup"]
    assert (tuned.model.shared, tuned.model.home_advantage, tuned.model.strength_ridge) == (0.3, None, 30)


def test_an_optimum_on_a_bound_is_marked():
    tuned = tune(history(home_advantage=-0.5), only=["home_advantage", "strength_ridge"])
    assert tuned.constants["on_bound"].tolist() == [True, False]


@pytest.mark.parametrize(
    ("matches", "options", "message"),
    [
        (history(weeks=5), {}, "at least 80 played matches, and there are 40"),
        (history(), {"as_of": "2000-01-01"}, "there are 0"),
        (history(teams=40, weeks=8), {}, "the 160 matches leave 6"),
        (history(), {"only": ["importance.friendly"]}, "cannot be tuned"),
        (history(), {"only": []}, "at least one"),
        (history(), {"folds": "randon"}, "closest: random"),
        (history(), {"seed": 1}, "for random folds"),
    ],
)
def test_what_cannot_be_tuned_is_refused(matches, options, message):
    with pytest.raises(sl.ScorelineError, match=message):
        tune(matches, **options)


def test_the_form_of_decay_is_chosen_by_the_folds_and_not_by_the_start(matches, tuning):
    others = [name for name in tuning.constants.index if name not in ("time_scale", "half_life")]
    alone = {decay: tune(matches, only=[decay, *others]).loss for decay in ("time_scale", "half_life")}
    better, worse = sorted(alone, key=alone.get)
    tuned = tune(matches, sl.Poisson(**{worse: 20}))
    assert {better, worse} & tuned.model.constants.keys() == {better, worse} & set(tuned.constants.index) == {better}
    assert tuned.loss == pytest.approx(alone[better], abs=2e-5)

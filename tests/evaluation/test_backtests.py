from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context

import numpy as np
import pandas as pd
import pytest
from models.invented import history
from scipy import stats
from sklearn.metrics import brier_score_loss, log_loss
from threadpoolctl import threadpool_info, threadpool_limits

import scoreline as sl
from scoreline.models.base import FittedModel
from scoreline.models.fitting import Model
from scoreline.models.limits import Range

CHANCES = ["p_home", "p_draw", "p_away"]
MATCH = ["date", "home_team", "away_team"]


@pytest.fixture(scope="module")
def matches():
    return history(drift=0.01)


@pytest.fixture(scope="module")
def test(matches):
    return sl.backtest(matches, start="2016-01-01")


def outcomes(table):
    return (1 - np.sign(table["home_score"] - table["away_score"])).to_numpy(int)


@pytest.mark.parametrize(
    ("refit", "first", "last"),
    [("week", "2016-06-06", "2016-06-12"), ("month", "2016-06-01", "2016-06-30"), ("year", "2017-01-01", "2017-12-31")],
)
def test_each_period_is_forecast_by_a_fit_on_its_first_day(matches, refit, first, last):
    made = sl.backtest(matches, start="2016-01-01", refit=refit).predictions
    period = made[made["date"].between(first, last)]
    assert len(period) >= 8
    np.testing.assert_allclose(period[CHANCES], sl.Poisson().fit(matches, first).predict(period)[CHANCES], rtol=1e-12)


def test_both_ends_of_the_period_are_included(matches):
    made = sl.backtest(matches, start="2016-06-11", end="2016-06-25").predictions
    assert made["date"].dt.day.unique().tolist() == [11, 18, 25]


def test_changing_later_results_changes_no_earlier_prediction(matches, test):
    changed, later = matches.copy(), matches["date"] >= "2016-06-01"
    changed.loc[later, ["home_score", "away_score"]] = [0, 9]
    # So many later internationals would change the preset and the order of the teams, if they could be seen.
    nations = history(seed=1, teams=2, weeks=2000).replace({"Club 00": "Angola", "Club 01": "Wales"})
    again = sl.backtest(pd.concat([changed, nations.assign(date=pd.Timestamp("2017-03-01"))]), start="2016-01-01")
    count = (test.predictions["date"] < "2016-07-01").sum()
    assert again.predictions[CHANCES][:count].equals(test.predictions[CHANCES][:count])
    assert again.predictions["p_home"][count] != test.predictions["p_home"][count]


def test_scores_match_independent_ones(test):
    made, scores = test.predictions, test.summary.loc["poisson"]
    gaps = made[CHANCES].cumsum(axis=1) - np.eye(3)[outcomes(made)].cumsum(axis=1)
    assert scores["rps"] == pytest.approx((gaps**2).sum(axis=1).mean() / 2)
    assert scores["log_loss"] == pytest.approx(log_loss(outcomes(made), made[CHANCES]))
    assert scores["brier"] == pytest.approx(brier_score_loss(outcomes(made), made[CHANCES]))
    assert scores["rps"] < test.summary.loc["base rates", "rps"]


def test_exact_scores_of_independent_goals_match_scipy(matches):
    test = sl.backtest(matches, sl.Poisson(shared=0))
    made = test.predictions
    goals, rates = made.filter(like="_score").to_numpy(), made.filter(like="expected").to_numpy()
    assert test.summary["score_log_loss"].iloc[0] == pytest.approx(
        -stats.poisson.logpmf(goals, rates).sum(axis=1).mean()
    )
    expected = [stats.poisson.pmf([2, 1], rates).prod(axis=1).mean(), (goals == [2, 1]).all(axis=1).mean()]
    assert test.scorelines.loc["2-1"].tolist() == pytest.approx(expected)
    assert test.scorelines.sum().tolist() == pytest.approx([1, 1])


def test_forecasts_of_invented_matches_are_calibrated():
    table = sl.backtest(history(weeks=400), sl.Poisson(shared=0, strength_ridge=5)).calibration
    assert table["forecasts"].sum() == 3 * 300 * 8
    assert ((table["observed"] - table["predicted"]).abs() < 3.5 * table["standard_error"]).all()


def test_models_are_compared_match_by_match(matches):
    test = sl.backtest(matches, [sl.Poisson(), sl.Poisson(home_advantage=0)])
    made = test.predictions
    ours, theirs = (
        -np.log(np.choose(outcomes(made), made[[name + tail for name in CHANCES]].to_numpy().T))
        for tail in ("", "_poisson_2")
    )
    row = test.comparison.loc["poisson_2", "log_loss"]
    assert [row["difference"], row["standard_error"]] == pytest.approx(
        [np.mean(ours - theirs), stats.sem(ours - theirs)]
    )


def test_a_team_not_seen_before_gets_the_prior_and_is_counted(matches):
    debut = matches[-1:].assign(date=pd.Timestamp("2017-05-02"), home_team="New", away_team="Newer", neutral=True)
    test = sl.backtest(pd.concat([matches, debut]), start="2017-04-01")
    assert test.unseen == 1
    assert test.predictions["expected_home_goals"].iloc[-1] == pytest.approx(
        np.exp(sl.Poisson().fit(matches, "2017-05-01").base)
    )


def test_outside_predictions_are_found_either_way_round_and_a_day_off(matches, test):
    turned = {"home_team": "away_team", "away_team": "home_team", "p_home": "p_away", "p_away": "p_home"}
    theirs = test.predictions[MATCH + CHANCES][::-3].rename(columns=turned)
    theirs = theirs.assign(date=theirs["date"] + pd.Timedelta(days=1), **100 * theirs[CHANCES])
    table = sl.backtest(matches, start="2016-01-01", against={"theirs": theirs}).comparison.loc["theirs"]
    assert (table["matches"] == len(theirs)).all()
    assert table["difference"].abs().max() < 1e-12


def test_odds_lose_their_margin_and_are_scored_on_their_own_scores(matches, test):
    made = test.predictions[:5]
    odds = made[MATCH].assign(odds_home=1.8, odds_draw=3.6, odds_away=3.6, home_score_90=1, away_score_90=1)
    against = {"odds": odds, "american": odds.assign(odds_home=-125, odds_draw=260, odds_away=260)}
    comparison = sl.backtest(matches, start="2016-01-01", against=against).comparison
    row = comparison.loc["odds", "log_loss"]
    assert comparison.loc["american", "log_loss"]["theirs"] == pytest.approx(row["theirs"])
    assert [row["ours"], row["theirs"]] == pytest.approx([-np.log(made["p_draw"]).mean(), np.log(4)])


def test_outside_forecasts_without_a_result_are_named(matches, test):
    theirs = test.predictions[:50].replace("Club 03", "Club Three")
    with pytest.warns(sl.ScorelineWarning, match="theirs forecasts matches that have no result: .*Club Three"):
        sl.backtest(matches, start="2016-01-01", against={"theirs": theirs})


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"p_home": 0.5, "p_draw": 0.5, "p_away": 0.5}, "row 900: the chances add up to 1.5"),
        ({"p_home": 0.5, "p_draw": None, "p_away": 0.5}, "partly given"),
        ({"p_home": [0.2, 0.3], "p_draw": [0.3, 0.2], "p_away": 0.5}, "already has another forecast"),
        ({"odds_home": 0.8, "odds_draw": 2.6, "odds_away": 2.6}, "odds_home"),
        ({"odds_home": 15, "odds_draw": 22, "odds_away": 19}, "as decimal odds"),
        ({"tip": 1}, "needs p_home"),
        ({"date": "1999-01-01", "p_home": 1, "p_draw": 0, "p_away": 0}, "none of the 2 forecasts"),
    ],
)
def test_bad_outside_forecasts_are_refused(matches, columns, message):
    with pytest.raises(sl.ScorelineError, match=message):
        sl.backtest(matches, against={"theirs": matches.loc[[900, 900], MATCH].assign(**columns)})


def test_threads_and_processes_give_the_same_predictions(matches, test):
    steps = []
    alone = sl.backtest(matches, start="2016-01-01", threads=1, progress=lambda *step: steps.append(step))
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        apart = sl.backtest(matches, start="2016-01-01", executor=pool)
        assert sl.tune(matches, only="shared", executor=pool).model == sl.tune(matches, only="shared", threads=3).model
    assert alone.predictions.equals(test.predictions)
    assert apart.predictions.equals(test.predictions)
    assert steps[-1] == (16, 16)


def test_blas_has_one_thread_while_fits_run_and_its_own_afterwards(matches):
    def threads():
        return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}

    with threadpool_limits(2, "blas"):
        before, during = threads(), set()
        sl.backtest(matches, start="2016-01-01", progress=lambda *_: during.update(threads()))
        assert threads() == before
        assert during == ({1} if before else set())  # Apple's library cannot be limited


@dataclass(frozen=True, eq=False, kw_only=True)
class Level(FittedModel):
    name, ratings, to_saved = "level", None, None
    edge: float

    def goal_rates(self, home, away, advantage):
        return 1.4 * np.exp(self.edge * advantage), 1.4 * np.exp(-self.edge * advantage)


@dataclass(frozen=True, kw_only=True)
class AllEqual(Model):
    name = "level"
    edge: float = 0

    def rate(self, history, start=None):
        return Level(teams=history.matches.teams, edge=self.edge)

    def ranges(self, history):
        return {"edge": Range(-1, 1, self.edge)}


def test_a_new_model_needs_no_new_code_to_be_tuned_and_backtested(matches):
    tuned = sl.tune(matches, AllEqual()).model
    assert tuned.edge == pytest.approx(0.2, abs=0.07)
    assert sl.backtest(matches, [sl.Poisson(), tuned, AllEqual()]).summary["rps"][:3].is_monotonic_increasing


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"start": "2030-01-01"}, "0 matches to forecast .* the 960 results run from 2015-01-03"),
        ({"start": "2016-06-01", "end": "2016-01-01"}, "0 matches to forecast"),
        ({"start": "2015-01-01"}, "0 matches to fit before 2015-01-01"),
        ({"refit": "monthly"}, "closest: month"),
        ({"threads": 0}, "threads must be"),
        ({"against": "odds.csv"}, "forecasts by name"),
        ({"against": history()}, "forecasts by name"),
        ({"model": "poisson"}, "not yet fitted"),
    ],
)
def test_bad_backtests_are_refused(matches, options, message):
    with pytest.raises(sl.ScorelineError, match=message):
        sl.backtest(matches, **options)


def test_expected_goals_are_not_scored_as_results(matches):
    with pytest.raises(sl.ScorelineError, match="only against whole goals"):
        sl.backtest(matches.assign(home_score=matches["home_score"] + 0.3))


def test_the_model_beats_penaltyblog_on_real_internationals(real_data):
    results = sl.read_results(real_data / "international" / "results.csv")
    against = {"penaltyblog": real_data / "forecasts" / "matches-penaltyblog.csv"}
    table = sl.backtest(results, start="2018-01-01", against=against).comparison.loc["penaltyblog"]
    assert table.loc["rps", "matches"] == 7781
    assert table.loc["rps", "ours"] <= 0.1636
    assert table.loc["log_loss", "ours"] <= 0.8487

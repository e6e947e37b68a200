"""The coming round, timelines, points and finishes."""

import datetime
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from engine.cups import assert_near, cup, ratings_for
from engine.generated import league_format
from engine.reference import Reference, table_rates
from forecast.leagues import TOWNS, as_fixtures, as_results, season_of

import scoreline as sl

pytestmark = pytest.mark.filterwarnings("ignore::scoreline.ScorelineWarning")

TWO_SEASONS = pd.concat(
    [season_of(TOWNS[:8], "2023-08-05", seed=1), season_of(TOWNS[:8], "2024-08-03")], ignore_index=True
)


def test_the_coming_round_follows_the_calendar(league_sample):
    forecast = sl.season(league_sample, n=100, seed=1, as_of="2017-02-01")
    assert (forecast.stakes["date"].min().day, forecast.stakes["date"].max().day) == (1, 5)
    assert ("Chelsea", "Arsenal") in [(match.home, match.away) for match in forecast._simulation.coming_round]


def test_a_postponed_match_is_not_in_the_coming_round():
    rows = as_fixtures(TWO_SEASONS, "2024-09-01")
    rows.loc[57, ["home_score", "away_score"]] = np.nan
    forecast = sl.season(rows, n=100, seed=1)
    assert {match.date for match in forecast._simulation.coming_round} == {datetime.date(2024, 9, 7)}
    assert forecast._simulation.coming[-1].home == rows.loc[57, "home_team"]


def test_a_tournament_file_dates_its_fixtures():
    days = {
        datetime.date(2030, 1, 9): ["C v A"],
        datetime.date(2030, 1, 1): ["A v B"],
        datetime.date(2030, 1, 20): ["B v C"],
    }
    rules = cup(
        {"name": "league", "groups": {"X": list("ABC")}, "fixtures": {str(day): games for day, games in days.items()}}
    )
    assert sl.predict_fixtures(rules, ratings_for(rules))["date"].dt.day.tolist() == [1, 9, 20]
    assert set(sl.simulate(rules, ratings_for(rules), n=100).stakes["home_team"]) == {"A"}


def test_a_point_of_a_timeline_is_the_forecast_of_that_day():
    timeline = sl.season(TWO_SEASONS, n=3000, seed=1).timeline.set_index(["date", "team"])
    days = timeline.index.unique("date")
    assert len(days) == 15
    for day in days[[0, 6, -1]]:
        separate = sl.season(TWO_SEASONS, n=3000, seed=1, as_of=day).stages.drop(columns="group")
        pd.testing.assert_frame_equal(timeline.loc[day].sort_index(), separate.sort_index(), atol=0.002)
    changed = TWO_SEASONS.assign(home_score=TWO_SEASONS["home_score"].where(TWO_SEASONS["date"] < days[6], 7))
    other = sl.season(changed, n=3000, seed=1).timeline.set_index(["date", "team"]).sort_index()
    pd.testing.assert_frame_equal(other.loc[: days[6]], timeline.sort_index().loc[: days[6]])
    assert not other.loc[days[7]].equals(timeline.sort_index().loc[days[7]])


def test_a_timeline_has_a_point_for_each_round_of_a_long_season(league_sample):
    assert 34 <= sl.season(league_sample, n=10, seed=1).timeline["date"].nunique() <= 42


def test_needs_refuses_too_few_runs_for_its_margins():
    with pytest.raises(sl.ScorelineError, match="5 runs are too few to share among 9 margins"):
        sl.needs("Scotland", "world-cup-2026", n=5)


def test_a_split_with_no_tie_breaks_does_not_take_those_of_its_table():
    table, split = {"name": "league", "groups": {"X": list("ABCD")}}, {"name": "split", "split": [2, 2]}
    assert cup(table, split).groups[1].tie_breaks == ("points", "goal_difference", "goals")
    assert cup(table, split | {"tie_breaks": []}).groups[1].tie_breaks == ("points",)


def test_since_last_week():
    now, then = (sl.season(TWO_SEASONS, n=3000, seed=1, as_of=day) for day in ("2024-10-01", "2024-09-24"))
    moved = now.stages["champion"] - then.stages["champion"]
    pd.testing.assert_series_equal(now.since_last_week["champion"].sort_index(), moved.sort_index())


def test_the_timeline_of_a_cup_ends_with_its_champion():
    run = sl.play("copa-america-2024", seed=1)
    timeline = sl.simulate(
        "copa-america-2024", n=500, seed=1, played=as_results(run.matches, "2024-06-20", 0.7)
    ).timeline
    chances = timeline.query("team == @run.champion")["champion"]
    assert chances.iloc[0] == sl.simulate("copa-america-2024", n=500, seed=1).stages.loc[run.champion, "champion"]
    assert chances.iloc[-1] == 1


@pytest.mark.sanitize
@pytest.mark.parametrize("seed", range(4))
def test_points_and_finishes_agree_with_the_reference_and_the_forecast(seed):
    rules, n = league_format(seed), 30_000
    model = ratings_for(rules, seed)
    forecast = sl.simulate(rules, model, n=n, seed=1)
    runs, milestones = forecast.finishes(n), list(rules.milestones)
    by_team = runs.groupby("team", observed=True)
    np.testing.assert_allclose(by_team[milestones].mean().loc[forecast.stages.index], forecast.stages[milestones])
    np.testing.assert_allclose(
        by_team["points"].mean()[forecast.positions.index], forecast.positions["expected_points"]
    )
    points = forecast.points.set_index(["team", "points"])
    by_total = runs.groupby(["team", "points"], observed=True)
    np.testing.assert_allclose(by_total[milestones].mean().loc[points.index], points[milestones])
    np.testing.assert_allclose(by_total.size()[points.index] / n, points["share"])
    assert (points["survival"] + points["relegation"]).tolist() == pytest.approx([1] * len(points))

    reference, ratings, totals, titles = Reference(rules), model.ratings, Counter(), Counter()
    rates = table_rates(ratings["attack"].to_dict(), ratings["defense"].to_dict(), model.home_advantage)
    for _ in range(1500):
        champion = reference.play(rates)[rules.outcomes["champion"][0]]
        table = reference.tables[rules.tables[0]]
        totals.update(table.items())
        titles[champion, table[champion]] += 1
    assert_near([totals[total] / 1500 for total in points.index], points["share"], 1500)
    assert_near([titles[total] / 1500 for total in points.index], points["champion"] * points["share"], 1500)


def test_finishes_are_the_first_runs_of_a_long_forecast_and_have_a_limit():
    forecast = sl.simulate("euro-2024", n=120_000, seed=1)
    all_runs = forecast.finishes(120_000)
    pd.testing.assert_frame_equal(forecast.finishes(50), all_runs[: 50 * 24])
    assert (
        all_runs.groupby("team", observed=True)["champion"].mean()["Spain"] == forecast.stages.loc["Spain", "champion"]
    )
    with pytest.raises(sl.ScorelineError, match="from 1 to 120,000"):
        forecast.finishes(120_001)

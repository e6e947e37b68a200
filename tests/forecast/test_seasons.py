"""League seasons from a file of results."""

import io
import itertools

import numpy as np
import pandas as pd
import pytest
from engine.cups import results, scoring
from forecast.leagues import inferred, season_of

import scoreline as sl

pytestmark = pytest.mark.filterwarnings("ignore::scoreline.ScorelineWarning")


LAST, THIS = "ABCDEFGHIJ", "ABCDEFGHKL"


def forecast(played, **options):
    return sl.season(played, n=2000, seed=1, **options)


@pytest.mark.parametrize(("rounds", "winter_break"), list(itertools.product([1, 4, 10, 17], [0, 100])))
@pytest.mark.parametrize("teams", [THIS, LAST])
def test_the_current_season_is_found_and_its_fixtures_inferred(teams, rounds, winter_break):
    earlier = season_of(LAST, "2019-08-01", winter_break=winter_break)
    now = season_of(teams[::-1], "2020-07-20", rounds, winter_break)
    found = forecast(pd.concat([earlier, now]).sample(frac=1, random_state=1))
    assert inferred(found) == 90 - len(now)
    assert sorted(found.table.index) == list(teams)
    assert set(found.table["played"]) == {rounds}
    np.testing.assert_allclose(found.table.filter(like="position_").sum(), 1)
    assert found.table[["champion", "top_3", "bottom_2"]].sum().tolist() == pytest.approx([1, 3, 2])


def test_listed_and_postponed_fixtures_are_not_inferred_or_played_twice():
    rows = season_of(THIS, "2020-08-01").astype({"home_score": float, "away_score": float})
    postponed = rows[:1].assign(home_score=np.nan, away_score=np.nan, date=pd.Timestamp("2020-07-30"))
    rows.loc[50:, ["home_score", "away_score"]] = np.nan
    found = forecast(pd.concat([postponed, rows]))
    assert (
        inferred(found),
        len(found.tournament.fixtures),
        len(found._simulation.known.played),
    ) == (0, 90, 50)


def test_a_season_that_has_not_begun_rates_newcomers_by_the_prior():
    fixtures = season_of(THIS, "2020-08-01").assign(home_score=np.nan, away_score=np.nan)
    table = forecast(pd.concat([season_of(LAST, "2019-08-01"), fixtures])).table
    assert set(table["played"]) == {0}
    assert table.loc["K", "expected_points"] == pytest.approx(table.loc["L", "expected_points"], abs=1)


def test_later_results_do_not_reach_an_earlier_forecast():
    rows = pd.concat([season_of(LAST, "2019-08-01"), season_of(THIS, "2020-08-01")], ignore_index=True)
    changed = rows.assign(home_score=rows["home_score"].where(rows["date"] < "2019-10-01", 9))
    tables = [forecast(version, as_of="2019-10-01").table for version in (rows, changed)]
    pd.testing.assert_frame_equal(*tables)
    assert sorted(tables[0].index) == list(LAST)


def test_tie_breaks_and_deductions():
    rows = results("A 1-0 B; B 0-0 A; A 1-0 C; C 1-0 A; B 9-0 C; C 0-1 B", "2020-01-01")
    model = scoring(A=1, B=1, C=1)
    assert forecast(rows, model=model).table.index.tolist() == ["B", "A", "C"]
    assert forecast(rows, model=model, tie_break="head-to-head").table.index.tolist() == ["A", "B", "C"]
    table = forecast(rows, model=model, deductions={"b": 5}).table
    assert table["points"].to_dict() == table["expected_points"].to_dict() == {"A": 7, "C": 3, "B": 2}


def test_only_played_may_suppose_a_result_after_today(set_today):
    """A fixture's 0-0 would count as a draw, with ratings that are given as with a fit."""
    set_today("2020-01-03")
    rows, model = results("A 1-0 B; B 2-0 C; C 1-1 A; B 0-0 A", "2020-01-01"), scoring(A=1, B=1, C=1)
    for options in ({}, {"played": rows[:1]}):
        with pytest.raises(sl.ScorelineError, match="row 3: B 0-0 A is dated 2020-01-04, after today"):
            sl.season(rows, model, n=100, **options)
    assert forecast(rows, model=model, as_of="2020-01-04").table["played"].sum() == 6
    assert sl.season(rows[:3], model, n=100, played=rows[3:]).table["played"].sum() == 8


@pytest.mark.parametrize("seed", range(30))
def test_a_new_season_of_the_same_teams_is_not_joined_to_the_last_ones_second_half(seed):
    earlier = season_of("ABCD", "2019-08-01", winter_break=60)
    now = season_of(np.random.default_rng(seed).permutation(list("ABCD")), "2020-08-01", rounds=1)
    assert inferred(forecast(pd.concat([earlier, now]))) == 10


@pytest.mark.parametrize("start", [None, "2019-08-01"])
def test_play_offs_and_seasons_still_to_come_do_not_disturb_a_forecast(start):
    rows = season_of(LAST, "2019-08-01")
    later = [results("A 1-0 B; B 0-0 A; C 2-0 A", "2019-12-05"), season_of(THIS, "2020-08-01")]
    tables = [forecast(pd.concat([rows, *more]), as_of="2019-10-01", start=start).table for more in ([], later)]
    pd.testing.assert_frame_equal(*tables)


FULL = season_of(THIS, "2020-08-01")
TWO_LEAGUES = pd.concat([season_of("ABCD", "2020-08-01"), season_of("EFGH", "2020-08-01")])


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (TWO_LEAGUES, {}, "more than one league"),
        (TWO_LEAGUES.assign(tournament=["One"] * 12 + ["Two"] * 12), {}, r"several competitions \(One, Two\)"),
        (results("A 1-0 B; B 1-0 C; A 2-0 B"), {}, "A v B is played 2 times"),
        (pd.concat([season_of(LAST, "2019-08-01"), results("A 1-0 B; C 1-0 D", "2020-08-01")]), {}, "only 4 teams"),
        (pd.concat([season_of(LAST, "2019-08-01"), FULL[:7].query("away_team != 'L' != home_team")]), {}, "only 9"),
        (pd.concat([FULL, results("A 1-0 Z; Z 0-0 A", "2020-11-05")]), {}, "Z is in 2 of the season's matches"),
        (pd.concat([FULL[:45], FULL[45:].replace("A", "Z")]), {}, "matches of A end before those of Z begin"),
        (pd.concat([FULL, season_of(THIS, "2020-12-05")[:60]]), {"as_of": "2020-09-01"}, "`legs=`"),
        (season_of("ABCD", "2020-08-01"), {"deductions": {"Z": 3}}, "unknown team 'Z'"),
        (season_of("ABCD", "2020-08-01"), {"relegated": 4}, "cannot have 4 places"),
        (season_of("ABCD", "2020-08-01"), {"tie_break": "goals"}, "unknown tie-break"),
        (season_of("ABCD", "2020-08-01"), {"start": "2021-01-01"}, "no match from 2021-01-01"),
    ],
)
def test_what_is_not_one_league_season(rows, options, message):
    with pytest.raises(sl.ScorelineError, match=message):
        forecast(rows, **options)


def test_one_competition_of_several():
    rows = TWO_LEAGUES.assign(tournament=["One"] * 12 + ["Two"] * 12)
    assert sorted(forecast(rows, competition="two").table.index) == list("EFGH")


def test_the_premier_league_in_april(command, real_data):
    file = real_data / "results-files" / "fd_E0_2025-26.csv"
    run = command("season", file, "-n", 50_000, "--seed", 1, "--format", "csv")
    table = pd.read_csv(io.StringIO(run.out), index_col="team")
    assert "48 fixtures" in run.err
    assert table.loc[["Arsenal", "Man City"], "position_1"].sum() > 0.999
    assert table.loc[["Arsenal", "Man City"], "position_1"].min() > 0.2


def test_four_rounds_in_no_forecast_is_absurd(real_data):
    rows = sl.read_results(real_data / "results-files" / "fd_E0_2025-26.csv")[:40]
    table = sl.season(rows, sl.Poisson(goals_only=True).fit(rows), n=50_000, seed=1).table
    assert table["champion"].max() < 0.35
    assert table["relegation"].between(0.001, 0.6).all()
    assert table["expected_points"].between(30, 75).all()


def test_the_last_of_many_seasons(real_data):
    rows = sl.read_results(real_data / "results-files" / "fd_new_BRA_semicolon.csv")
    for as_of in [None, "2016-10-01", "2020-10-01", "2021-02-01", "2021-07-01", "2022-06-01"]:
        assert len(forecast(rows, as_of=as_of).table) == 20

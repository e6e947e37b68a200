"""Leagues with zones, with schedules that are no round robin, and with points for a shoot-out."""

from pathlib import Path

import pandas as pd
import pytest
from engine.cups import scoring
from forecast.leagues import TOWNS, as_fixtures, pairs_of, season_of

import scoreline as sl

pytestmark = pytest.mark.filterwarnings("ignore::scoreline.ScorelineWarning")

CASES, READERS_CASES = Path(__file__).parent / "cases", Path(__file__).parents[1] / "readers" / "cases"
POINTS = {
    "A": {"Dunhollow": 9, "Alderwick": 6, "Brindlemoor": 6, "Corvane": 3},
    "B": {"Hethering": 4, "Garrowby": 3, "Eskerby": 3, "Fenmarsh": 1},
}


def forecast(rows, **keywords):
    even = scoring(**dict.fromkeys({*rows["home_team"], *rows["away_team"]}, 1.3))
    return sl.season(rows, even, n=500, seed=1, **keywords)


def points_by_zone(table):
    return {zone: lines["points"].to_dict() for zone, lines in table.groupby("group")}


def season_under(name, start):
    """A season of draws under a built-in league's rules, two matches a day."""
    pairs = pairs_of(sl.read_tournament(name).rules_on(pd.Timestamp(start).date()))
    return pairs.assign(date=pd.Timestamp(start) + pd.to_timedelta(pairs.index // 2, "D"), home_score=1, away_score=1)


@pytest.mark.parametrize("across", ["Cross", "", "A"])
def test_a_column_of_groups_gives_a_table_for_each_zone(across):
    table = forecast(pd.read_csv(CASES / "zones.csv").replace("Cross", across)).table
    assert points_by_zone(table) == POINTS
    assert set(table["played"]) == {3}
    assert table.groupby("group")["first"].sum().tolist() == pytest.approx([1, 1])


def test_the_command_prints_them_one_after_the_other(command):
    lines = command("season", CASES / "zones.csv", "-n", 100).out.split("head-to-head")[-1].splitlines()
    assert [line[0] for line in lines if line[:1].isalnum()] == list("A1224B1234")


def test_one_run_shows_the_matches_across_zones(command):
    assert "Corvane 1-0 Garrowby" in command("play", CASES / "zones.csv").out.split("Across groups")[1]


def test_a_cups_matches_across_groups_count_in_both():
    even = scoring(**dict.fromkeys([*POINTS["A"], *POINTS["B"]], 1.3))
    found = sl.simulate(CASES / "zones.toml", even, n=100, played=CASES / "zones.csv")
    assert points_by_zone(found.standing) == POINTS
    assert set(found.standing["played"]) == {3}
    assert "12 of 16 matches played" in found.heading


def test_without_fixtures_each_zone_is_a_round_robin_of_the_legs_given():
    rows = pd.read_csv(CASES / "zones.csv").dropna()
    with pytest.raises(sl.ScorelineError, match="legs="):
        forecast(rows, as_of="2026-09-15")
    found = forecast(rows, as_of="2026-09-15", legs=1, top=2, relegated=1)
    assert found.tournament.match_count == 16
    assert found.table[["top_2", "relegation"]].sum().tolist() == pytest.approx([4, 2])


@pytest.mark.parametrize("size", [6, 7])
def test_rounds_or_stages_in_that_column_are_no_zones(size):
    rows = season_of(TOWNS[:size], "2024-08-03")
    parts = rows["home_team"].isin(TOWNS[:3]).map({True: "Top", False: "Bottom"}).where(rows.index > 24, "Regular")
    for groups in (rows["date"].astype(str), parts, "North"):
        assert "group" not in forecast(rows.assign(group=groups)).table


def test_the_conferences_of_the_rules_are_found_under_other_spellings():
    rows = season_under("mls", "2025-02-22").replace({"LA Galaxy": "Los Angeles Galaxy", "D.C. United": "DC United"})
    table = forecast(as_fixtures(rows, "2025-06-01"), league="mls").table
    assert table.loc[["DC United", "Los Angeles Galaxy"], "group"].tolist() == ["East", "West"]
    assert table[["supporters_shield", "first", "play_offs"]].sum().tolist() == pytest.approx([1, 2, 18])
    with pytest.raises(sl.ScorelineError, match=r"no zone of Major League Soccer has Ashby: .*aliases="):
        forecast(rows.replace("Toronto FC", "Ashby"), league="mls")
    renamed = rows.replace("Toronto FC", "Ashby")
    assert len(sl.season(renamed, n=10, league="mls", aliases={"Ashby": "Toronto FC"}).table) == 30


def test_a_schedule_that_is_no_round_robin_is_inferred_only_where_the_rules_settle_it(set_today):
    set_today("2028-01-01")
    rows = season_under("a-league", "2025-10-17")
    with pytest.raises(sl.ScorelineError, match=r"each team has 26 matches .* show 22 .* lists all the fixtures"):
        forecast(rows[:60], league="a-league")
    assert "Inferred 6 fixtures" in forecast(rows.drop(range(60, 66)), league="a-league").heading
    assert (
        "Inferred 90 fixtures"
        in forecast(season_under("mls", "2027-02-19").sample(120, random_state=1), league="mls").heading
    )


def test_a_new_calendar_begins_a_new_season():
    spring = season_under("j1-league", "2026-02-06")
    rows = pd.concat([spring, season_of(sorted(set(spring["home_team"])), "2026-08-07", rounds=5)]).assign(
        season="2026"
    )
    assert forecast(rows, league="j1-league").heading.startswith("J1 League 2026-27, 500 runs, with 50 of 380")


def test_a_postponed_match_that_is_listed_again_counts_once():
    rows = season_under("a-league", "2025-10-17")
    again = pd.concat([as_fixtures(rows[:1], "2025-01-01"), rows[1:], rows[:1].assign(date=pd.Timestamp("2026-01-20"))])
    assert set(forecast(again, league="a-league").table["played"]) == {26}


def test_a_leagues_rules_give_points_for_a_shoot_out(tmp_path):
    rules = tmp_path / "kicks.toml"
    rules.write_text('version = 1\nname = "Kicks"\nteams = 4\n[[stage]]\nname = "league"\nlegs = 2\nshoot_out_win = 2')
    found = sl.season(READERS_CASES / "shoot-out-points.csv", n=2000, seed=1, league=rules)
    assert found.table["points"].to_dict() == {"Dunhollow": 8, "Alderwick": 7, "Brindlemoor": 3, "Corvane": 0}
    assert found.table["expected_points"].sum() == pytest.approx(12 * 3)
    assert "a shoot-out gives 2 points and 1" in found.heading


@pytest.mark.parametrize("name", ["wsl", "own"])
def test_a_womens_league_never_gets_the_ratings_of_mens_clubs(name, tmp_path):
    (tmp_path / "own.toml").write_text('version = 1\nname = "Top"\nteams = 14\nsides = "women"\n[[stage]]\nname = "A"')
    clubs = ["Arsenal", "Chelsea", "Everton", "Liverpool", "Fulham", "Brentford", "Burnley", "Sunderland", "Watford"]
    rows = season_of(
        [*clubs, "Millwall", "Reading", "Southampton", "Portsmouth", "Aston Villa"], "2026-09-05", rounds=4
    )
    league = tmp_path / "own.toml" if name == "own" else name
    assert "as shipped" in sl.season(rows, "shipped", n=10).heading
    with pytest.raises(sl.ScorelineError, match="no ratings of women's clubs"):
        sl.season(rows, "shipped", n=10, league=league)
    assert "ratings fitted to the results" in sl.season(rows, n=10, league=league).heading


def test_a_negative_deduction_gives_points(command):
    run = command("season", READERS_CASES / "forfeit-winner.csv", "--deduct", "Dunhollow=-2", "--format", "csv")
    assert "\nDunhollow,1,3,11," in run.out

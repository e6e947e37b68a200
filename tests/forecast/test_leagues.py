"""Leagues by their own rules."""

import io
from collections import Counter

import pandas as pd
import pytest
from engine.cups import results, scoring
from forecast.leagues import TOWNS, as_fixtures, as_results, inferred, pairs_of, season_of

import scoreline as sl
from scoreline.forecast.tables.groups import overview

pytestmark = pytest.mark.filterwarnings("ignore::scoreline.ScorelineWarning")

LEAGUES = list(sl.tournaments().query("seasons != ''").index)
EVEN = scoring(**dict.fromkeys(TOWNS, 1.3))


def forecast(rows, model=EVEN, **keywords):
    return sl.season(rows, model, n=500, seed=1, **keywords)


@pytest.mark.parametrize("name", LEAGUES)
def test_every_built_in_league_replays_a_season_under_each_of_its_rules(name, set_today):
    set_today("2030-01-01")  # some rules are for seasons still to come
    league = sl.read_tournament(name)
    for file in league.files:
        if file.zones and file.teams != sum(map(len, file.zones.values())):
            continue  # the same rules with a team fewer, whose schedule is uneven
        fixtures = pairs_of(file).assign(home_score=0, away_score=0)
        even = scoring(**dict.fromkeys({*fixtures["home_team"], *fixtures["away_team"]}, 1.3))
        start = pd.Timestamp(file.since) + pd.Timedelta(days=40)
        listed = as_fixtures(fixtures.assign(date=start), start)
        run = sl.play(listed, even, seed=1, league=name)
        rows = as_results(run.matches, start, 0.25)
        if file.zones:  # a run lists their matches one zone after the other
            turns = run.matches.query("stage == 'league'").groupby("group", dropna=False, observed=True).cumcount()
            rows.loc[turns.index, "date"] = start + pd.to_timedelta(turns // 3, "D")
        rows["date"] += pd.to_timedelta(run.matches["tie"].notna().cumsum(), "D")
        finished = forecast(rows, even, league=name)
        assert "Default" not in finished.heading
        assert len(finished._simulation.known.results) == finished.tournament.match_count == len(run.matches)
        for outcome, teams in run.outcomes.items():
            assert finished.table.loc[teams, outcome].min() > 0
            assert finished.table[outcome].sum() == pytest.approx(len(teams))


def test_a_league_is_recognised_by_its_label():
    rows = results(
        "Ashby 1-0 Brill; Brill 6-0 Corby; Corby 1-0 Ashby; Brill 0-0 Ashby; Corby 0-6 Brill; Ashby 1-0 Corby",
        "2024-08-14",
    )
    for label in ("SP1", "Spain Primera División 2024/25", "la liga"):
        spanish = forecast(rows.assign(tournament=label))
        assert spanish.table["champion"].idxmax() == "Ashby"
        assert spanish.heading.startswith("La Liga 2024-25, ")
    plain = forecast(rows.assign(tournament="Serie A"))
    assert plain.table["champion"].idxmax() == "Brill"
    assert "Default rules, as no known league is named: teams meet twice;" in plain.heading
    assert "level teams by goal difference, goals, head-to-head" in plain.heading


def test_the_table_has_the_standing_and_the_range_of_points():
    rows = season_of(TOWNS[:20], "2024-08-10", rounds=10).assign(tournament="E0")
    found = sl.season(rows, n=20_000, seed=1, deductions={"Ashby": 2})
    table, points = found.table, found.finishes(20_000).groupby("team", observed=True)["points"]
    assert list(table.columns[:8]) == [
        "position",
        "played",
        "points",
        "goal_difference",
        "expected_points",
        "points_low",
        "points_high",
        "champion",
    ]
    assert table["points"].to_dict() == plain_points(rows) | {"Ashby": plain_points(rows)["Ashby"] - 2}
    assert table.sort_values("position")["points"].is_monotonic_decreasing
    for column, share in (("points_low", 0.1), ("points_high", 0.9)):
        assert (table[column] - points.quantile(share)).abs().max() <= 1


def plain_points(rows):
    points = Counter()
    for row in rows.dropna(subset="home_score").itertuples():
        for team, margin in (
            (row.home_team, row.home_score - row.away_score),
            (row.away_team, row.away_score - row.home_score),
        ):
            points[team] += 3 if margin > 0 else int(margin == 0)
    return dict(points)


def test_options_change_a_built_in_leagues_rules():
    rows = season_of(TOWNS[:18], "2024-08-10", rounds=10).assign(tournament="D1")
    assert list(forecast(rows).tournament.outcomes) == [
        "champion",
        "top_4",
        "top_6",
        "relegation_play_off",
        "relegation",
    ]
    changed = forecast(rows, top=5, relegated=3, tie_break="head-to-head")
    assert changed.table[list(changed.tournament.outcomes)].sum().round().to_dict() == {
        "champion": 1,
        "top_5": 5,
        "relegation": 3,
    }
    assert "level teams by head-to-head" in changed.heading


def test_a_built_in_league_is_a_file_to_start_from(command, tmp_path):
    file = tmp_path / "mine.toml"
    command("tournaments", "scottish-premiership", "-o", file)
    file.write_text(file.read_text().replace("legs = 1", 'legs = 1\ncarry = "half_rounded_up"'))
    rows = season_of(TOWNS[:12], "2024-08-03", legs=3)
    table = forecast(rows, league=file).table
    assert table["points"].to_dict() == {team: (points + 1) // 2 for team, points in plain_points(rows).items()}
    pd.testing.assert_frame_equal(sl.simulate(file, EVEN, n=500, seed=1, results=rows).table, table)


def test_an_odd_meeting_that_is_not_listed_has_no_host():
    found = forecast(season_of(TOWNS[:12], "2024-08-03", rounds=22, legs=3), league="swiss-super-league")
    assert "Inferred 66 fixtures that the results do not list; 66 with no home advantage" in found.heading


@pytest.mark.parametrize("labelled", [True, False])
def test_cup_matches_inform_the_ratings_and_stay_out_of_the_table(tmp_path, labelled):
    league = season_of(TOWNS[:10], "2024-08-10", rounds=8)
    ties = "; ".join(f"Ashby 5-0 {town}" for town in ["Brill", *TOWNS[10:16]])
    cup = results(ties, "2024-09-02").drop(columns="winner")
    for rows, name in ((league, "Second Division"), (cup, "County Cup")):
        (rows.assign(tournament=name) if labelled else rows).to_csv(tmp_path / f"{name}.csv", index=False)
    both = forecast([tmp_path / "County Cup.csv", tmp_path / "Second Division.csv"], None).table
    assert both["points"].to_dict() == plain_points(league)
    assert both.loc["Ashby", "expected_points"] > forecast(league, None).table.loc["Ashby", "expected_points"]


def test_a_winter_break_cuts_nothing():
    rows = season_of(TOWNS[:10], "2024-07-20", rounds=22, legs=4)
    rows.loc[90:, "date"] += pd.Timedelta(days=56)
    assert forecast(rows, legs=4).table["points"].to_dict() == plain_points(rows)
    last_season = season_of(TOWNS[:10], "2023-07-20", legs=4)
    assert forecast(pd.concat([last_season, rows])).table["points"].to_dict() == plain_points(rows)
    with pytest.raises(sl.ScorelineError, match="teams meet up to 3 times since 2024-07-20: say how often"):
        forecast(rows)


def test_a_column_of_seasons_settles_where_one_begins():
    halves = [
        season_of(TOWNS[:6], start, seed=k).assign(season=f"Term {k}")
        for k, start in enumerate(["2024-01-06", "2024-03-16"])
    ]
    assert forecast(pd.concat(halves)[:-9]).table["points"].to_dict() == plain_points(halves[1][:-9])


def test_a_whole_schedule_is_played_as_listed():
    rows = as_fixtures(season_of(TOWNS, "2024-09-14", rounds=8), "2024-10-10")
    found = forecast(rows)
    assert (inferred(found), found.tournament.match_count) == (0, 120)
    assert "relegation" not in found.table


ROUNDS = season_of(TOWNS[:12], "2024-08-03")
SWAPPED = ROUNDS.copy()
SWAPPED.loc[70, ["home_team", "away_team"]] = ROUNDS.loc[70, ["away_team", "home_team"]].to_numpy()


@pytest.mark.parametrize(
    ("rows", "keywords", "message"),
    [
        (SWAPPED[:80], {}, "row 70: .* is played 2 times, and .* never: if a ground was swapped"),
        (pd.concat([ROUNDS[:12], ROUNDS[12:18].replace("Dent", "Dent FC")]), {}, "Dent and Dent FC share one team's"),
        (pd.concat([ROUNDS[:12], ROUNDS[12:18].replace("Dent", "Dentdale Rovers")]), {}, "Dentdale Rovers"),
        (pd.concat([ROUNDS[:18], season_of(TOWNS[12:22], "2024-08-03", rounds=3)]), {}, "more than one league"),
        (season_of(TOWNS[:11], "2024-08-03", rounds=1), {}, "does not show who is in the league"),
        (
            season_of(TOWNS[:18], "2024-08-03", rounds=1),
            {"league": "la-liga"},
            "only 18 teams .* against 20 in La Liga",
        ),
        (
            season_of(TOWNS[:20], "2024-08-03", rounds=9),
            {"league": "scottish-premiership"},
            "has 20 teams, and Scottish Premiership has 12",
        ),
        (season_of(TOWNS[:20], "1980-08-03"), {"league": "serie-a"}, "hold from 2005-06"),
        (season_of(TOWNS, "2024-09-14", rounds=3)[:-2], {}, "do not seem to play a round robin"),
        (ROUNDS.assign(round=["Final" if row == 66 else "Regular" for row in ROUNDS.index]), {}, "may be two seasons"),
        (ROUNDS, {"league": "euro-2024"}, "names its own teams"),
    ],
)
def test_matches_that_do_not_fit_are_refused_with_the_cause(rows, keywords, message):
    with pytest.raises(sl.ScorelineError, match=message):
        forecast(rows, **keywords)


def test_play_offs_follow_the_places_that_really_entered():
    rows = season_of(TOWNS[:18], "2023-08-05", seed=3).assign(tournament="N1")
    order = forecast(rows).table.sort_values("position").index
    play_offs = results(
        f"{order[5]} 1-0 {order[8]}; {order[6]} 0-1 {order[7]}; {order[5]} 0-2 {order[7]}", "2024-05-20"
    )
    assert forecast(pd.concat([rows, play_offs.assign(tournament="N1")])).table.loc[order[7], "play_off_winner"] == 1


def test_a_split_may_begin_before_a_postponed_match():
    rows = season_of(TOWNS[:12], "2024-08-03", legs=3)
    rows["home_score"], rows["away_score"] = (3 * rows[side].isin(TOWNS[:6]) for side in ("home_team", "away_team"))
    found = forecast(pd.concat([rows[1:], results("Ashby 1-0 Brill", "2025-04-20")]), league="scottish-premiership")
    assert found.table.loc["Ashby", "played"] == 34 - ("Ashby" in rows.iloc[0].tolist())
    assert overview(found._simulation).loc[TOWNS[:6], "top_6"].tolist() == [1] * 6


@pytest.mark.parametrize(
    ("file", "league", "keywords", "first", "order", "outcomes"),
    [
        ("laliga_2014-15", "la-liga", {}, 16, "Deportivo, Granada, Eibar", {}),
        ("seriea_2018-19", "serie-a", {"deductions": {"Chievo Verona": 3}}, 14, "Parma, Cagliari, Fiorentina", {}),
        ("portugal_2024-25", "primeira-liga", {}, 16, "AVS, Farense", {}),
        ("brazil_2019", "brasileirao", {}, 2, "Santos, Palmeiras", {}),
        ("scotland_2023-24", "scottish-premiership", {}, 5, "Mirren, Dundee, Aberdeen, Hibernian, Motherwell", {}),
        ("scotland_2024-25", "scottish-premiership", {}, 6, "Mirren, Midlothian", {}),
        (
            "belgium_2023-24",
            "belgian-pro-league",
            {},
            1,
            "Club Brugge, Union, Anderlecht, Cercle, Genk",
            {"play_off_winner": "Gent"},
        ),
        ("belgium_2023-24", "belgian-pro-league", {"as_of": "2024-03-20"}, 7, "", {}),
        (
            "austria_2024-25",
            "austrian-bundesliga",
            {},
            2,
            "Salzburg, Austria Wien, Wolfsberg",
            {"relegation": "Klagenfurt"},
        ),
        (
            "austria_2025-26",
            "austrian-bundesliga",
            {},
            7,
            "Ried, Wolfsberg, Altach, Grazer",
            {"play_off_winner": "Rapid"},
        ),
        (
            "championship_2024-25",
            "championship",
            {},
            1,
            "Leeds, Burnley, Sheffield United",
            {"promotion": "Sunderland"},
        ),
        ("ligamx_2024-25", "liga-mx", {"as_of": "2024-12-16"}, 1, "Cruz Azul", {"champion": "América"}),
        ("ligamx_2024-25", "liga-mx", {}, 1, "Toluca", {"champion": "Toluca"}),
    ],
)
def test_real_seasons_end_in_their_true_order(real_data, file, league, keywords, first, order, outcomes):
    rows = sl.read_results(real_data / "competitions" / f"{file}.csv")
    if "as_of" in keywords:
        rows = rows[rows["date"] < keywords["as_of"]]
    table = forecast(rows, None, league=league, **keywords).table
    for position, name in enumerate(filter(None, order.split(", ")), first):
        assert table[f"position_{position}"].filter(like=name).max() == 1
    for outcome, name in outcomes.items():
        assert table[outcome].filter(like=name).tolist() == [1]
    if not order:  # wins decided who made the top six
        assert table["top_6"].filter(regex="Cercle|Genk|Gent").sort_index().tolist() == [1, 0, 1]


def test_major_league_soccer_is_played_as_listed(command, real_data):
    run = command("season", real_data / "competitions" / "mls_2024.csv", "-n", 100, "--format", "csv")
    table = pd.read_csv(io.StringIO(run.out))
    assert set(table["played"]) == {34}
    assert table["points"].max() == 74
    assert not table.filter(like="relegation").size

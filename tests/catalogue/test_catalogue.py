"""What each row is taken for: its competition, its season and its round."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from engine.cups import cup, results, scoring
from forecast import sweep
from forecast.leagues import TOWNS, as_fixtures, season_of

import scoreline as sl
from scoreline.catalogue.competitions import Catalogue
from scoreline.catalogue.labels import league_labelled, names_cup, names_play_off
from scoreline.models.divisions.membership import Origin
from scoreline.readers.matches.results import load_matches

pytestmark = pytest.mark.filterwarnings("ignore::scoreline.ScorelineWarning")

CASES = Path(__file__).parent / "cases"
EVEN = scoring(**dict.fromkeys(TOWNS, 1.3))
TEN = TOWNS[:10]
SEASON = season_of(TEN, "2024-08-10", winter_break=120)


def season(rows, model=None, **keywords):
    return sl.season(rows, model, n=200, seed=1, **keywords)


def played(forecast):
    return forecast.table["played"].sum() // 2


def has_note(forecast, text):
    return any(text in note for note in forecast.notes)


def saved(folder, **files):
    for name, rows in files.items():
        rows.to_csv(folder / f"{name}.csv", index=False)
    return [folder / f"{name}.csv" for name in files]


@pytest.mark.parametrize(
    ("label", "key"),
    [
        ("GER-Bundesliga", "bundesliga"),
        ("Germany: Bundesliga 2024/25", "bundesliga"),
        ("Bundesliga (Austria)", "austrian-bundesliga"),
        ("ITA-Serie A", "serie-a"),
        ("BRA Serie A", "brasileirao"),
        ("RUS-Premier League", None),
        ("Serie A", None),
    ],
)
def test_a_label_may_name_its_country(label, key):
    league = league_labelled(label)
    assert (league and league.key) == key


def test_the_words_of_cups_and_play_offs():
    cups = ["DFB-Pokal", "Supercoppa", "Taça de Portugal", "CL", "UEFA Europa League - Quali", "fa_cup.csv"]
    assert all(map(names_cup, cups))
    assert not any(map(names_cup, ["Championship", "Costa Rica Primera", "El Salvador", "Eliteserien", "E0.csv"]))
    assert all(map(names_play_off, ["Semifinals", "Play-in round 1", "Round of 16", "Wildcard"]))
    assert not any(map(names_play_off, ["Round 16", "Championship, Matchday 1", "Regular Season - 3"]))


def test_a_clausura_under_way():
    found = season("liga-mx", results=CASES / "mx-clausura-under-way.csv")
    assert found.heading.startswith("Liga MX Clausura 2026")
    assert played(found) == 18


def test_a_final_after_christmas_does_not_hide_the_next_season():
    apertura = season_of(TOWNS[:18], "2025-07-19", legs=1)
    final = results("Ashby 1-0 Brill", "2025-12-29")
    clausura = season_of(TOWNS[:18], "2026-01-09", rounds=2, legs=1)
    assert played(season(pd.concat([apertura, final, clausura]), EVEN, league="liga-mx")) == 18


def test_later_rounds_show_who_won_a_missing_play_in():
    found = season("liga-mx", results=CASES / "mx-play-in-row-missing.csv")
    assert has_note(found, "the results lack Huerta v Isla")
    assert found.table.loc[["Huerta", "Isla"], "play_offs"].tolist() == [1, 0]
    assert found.table.loc["Alba", "champion"] == 1


@pytest.mark.parametrize("keywords", [{"league": "brasileirao"}, {}, {"competition": "Brazil/Serie A"}])
def test_a_sponsors_name_drops_nothing(keywords):
    found = season(CASES / "bra-sponsor-label.csv", **keywords)
    assert played(found) == 140
    assert has_note(found, "Serie A Betano")


def test_a_league_goes_on_under_a_new_name():
    last = season_of(TOWNS[:20], "2023-08-12").assign(tournament="E0")
    now = season_of(TOWNS[3:23], "2024-08-10", rounds=4).assign(tournament="The Barclays")
    found = season(pd.concat([last, now]), EVEN, league="premier-league")
    assert played(found) == 40
    assert has_note(found, "The Barclays")


def test_a_cups_file_stays_out_of_the_table(league_sample, tmp_path):
    unnamed = tmp_path / "more.csv"
    unnamed.write_bytes((CASES / "fa-cup.csv").read_bytes())
    for file in (CASES / "fa-cup.csv", unnamed):
        found = season([league_sample, file], as_of="2017-02-01")
        assert found.table.loc["Arsenal", "points"] == 47
        assert has_note(found, f"left 1 match of {file.name} out")


@pytest.mark.parametrize("label", ["", "Top Division"])
@pytest.mark.parametrize("cut", ["by round", "by host", "the newest", "a gap"])
def test_one_league_in_several_files(tmp_path, label, cut):
    rows = SEASON[:70]
    parts = {"by round": rows.index // 5, "by host": rows["home_team"], "the newest": rows.index > 67}
    groups = [part for _, part in rows.groupby(parts.get(cut, rows.index == 30))]
    groups[0] = groups[0].assign(tournament=label)
    found = season(saved(tmp_path, **{f"part{k}": part for k, part in enumerate(groups)}), EVEN)
    assert played(found) == 70
    assert has_note(found, "in one table")


@pytest.mark.parametrize("day", ["2024-09-01", "2025-02-11", "2025-04-29"])
def test_real_cups_are_told_from_their_league_with_no_names_to_go_by(real_data, tmp_path, day):
    files = {"a": "england/2024-25/1-premierleague", "b": "england/2024-25/eflcup", "c": "england/2024-25/facup"}
    tables = {name: sl.read_results(real_data / f"openfootball/{file}.txt") for name, file in files.items()}
    bare = {
        name: rows[rows["date"] < day].iloc[:, :5]
        for name, rows in tables.items()
        if rows["date"].min() < pd.Timestamp(day)
    }
    assert played(season(saved(tmp_path, **bare))) == len(bare["a"])


def test_files_may_write_the_season_differently(tmp_path):
    files = saved(tmp_path, first=SEASON[:30].assign(season="2024/25"), second=SEASON[30:60].assign(season="2024"))
    assert played(season(files, EVEN)) == 60


def test_another_label_between_the_leagues_teams_is_never_passed_over_in_silence():
    other = results("Ashby 1-0 Brill; Corby 1-0 Dent", "2024-09-03").assign(tournament="Jubilee Bowl")
    found = season(pd.concat([SEASON[:40].assign(tournament="Top Division"), other]), EVEN)
    assert played(found) == 40
    assert has_note(found, "left 2 matches of Jubilee Bowl out of the table")


def test_two_divisions_in_files_without_labels(tmp_path):
    top, second = TOWNS[:20], TOWNS[20:]
    files = saved(
        tmp_path,
        a=season_of(top, "2023-08-12"),
        b=season_of(second, "2023-08-12"),
        c=season_of([*top[2:], *second[:2]], "2024-08-10", rounds=5),
        d=season_of([*top[:2], *second[2:]], "2024-08-10", rounds=5),
    )
    listings = Catalogue(load_matches(files)).listings.values()
    assert all(each.is_league for each in listings)
    assert pd.factorize(np.array([each.competition for each in listings]))[0].tolist() == [0, 1, 0, 1]
    assert played(season(files, EVEN, league="premier-league")) == 50
    assert played(season(files, EVEN, competition="d.csv")) == 25
    with pytest.raises(sl.ScorelineError, match=r"several competitions \(a.csv, b.csv\)"):
        season(files, EVEN)


def test_a_pause_does_not_begin_a_season():
    with pytest.raises(sl.ScorelineError, match=r"since 2019-07-13.*if the league splits.*`league=`"):
        season(CASES / "pause-then-split.csv")
    assert played(season(sl.read_results(CASES / "pause-then-split.csv")[:30])) == 30


def test_the_rounds_name_a_clausura():
    found = season(CASES / "apertura-clausura.csv")
    assert "Clausura 2026, 200 runs, with 9 of 15" in found.heading


@pytest.mark.parametrize(("as_of", "count"), [("2025-09-10", 15), (None, 30)])
def test_a_play_off_against_outsiders_is_no_part_of_the_league(as_of, count):
    found = season(CASES / "outside-play-off.csv", as_of=as_of)
    assert (len(found.table), played(found)) == (6, count)


def test_a_table_that_is_full_too_soon_is_pointed_out():
    assert has_note(season(CASES / "four-legs-halfway.csv"), "may meet again: if so, say how often with `legs=`")
    assert not has_note(season(CASES / "four-legs-halfway.csv", legs=4), "may meet again")
    assert not has_note(season(SEASON, EVEN), "may meet again")


def test_a_label_with_a_country_gets_its_leagues_rules():
    assert "relegation_play_off" in season(CASES / "label-with-country.csv").table


def test_a_league_that_is_not_known_gets_no_relegation(command, tmp_path):
    rows = season_of(TOWNS[:14], "2024-08-10", rounds=5)
    assert list(season(rows, EVEN).tournament.outcomes) == ["champion", "top_4", "bottom_3"]
    assert list(season(rows, EVEN, relegated=2).tournament.outcomes) == ["champion", "top_4", "relegation"]
    assert command("report", *saved(tmp_path, rows=rows), "-n", 200, "-o", tmp_path / "page.html").status == 0
    assert "relegat" not in (tmp_path / "page.html").read_text().partition("</style>")[2].partition("<script")[0]


@pytest.mark.parametrize("legs", [1, 2, 3])
@pytest.mark.parametrize("parts", [(6, 6), (4, 4, 4), (6,)])
def test_a_league_that_split_last_season_is_asked_for_its_rules(legs, parts):
    first, now = season_of(TOWNS[:12], "2023-07-22", legs=legs), season_of(TOWNS[1:13], "2024-07-20", rounds=5)
    split = [season_of(TOWNS[size * k : size * (k + 1)], "2024-03-16", legs=1) for k, size in enumerate(parts)]
    with pytest.raises(sl.ScorelineError, match="as after a split: give the league's rules with `league=`"):
        season(pd.concat([first, *split, now]), EVEN)
    assert played(season(pd.concat([first, *split, now]), EVEN, legs=2)) == 30


def test_a_season_that_was_broken_off_is_no_split():
    rows = pd.concat([season_of(TOWNS[:12], "2019-07-22", rounds=15), season_of(TOWNS[1:13], "2020-07-20", rounds=5)])
    assert played(season(rows, EVEN)) == 30


def test_two_teams_that_postponements_keep_apart_are_not_taken_for_one():
    rows = season_of(TOWNS[:14], "2024-08-10", rounds=4)
    early, late = (rows[["home_team", "away_team"]].eq(team).any(axis=1) for team in ("Ashby", "Neath"))
    rows = rows[~(early & (rows.index >= 14)) & ~(late & (rows.index < 14))][:-4]
    assert played(season(rows, EVEN)) == len(rows)


def test_a_whole_schedule_may_have_a_swapped_ground():
    rows = SEASON.copy()
    rows.loc[70, ["home_team", "away_team"]] = SEASON.loc[70, ["away_team", "home_team"]].to_numpy()
    assert played(season(rows, EVEN)) == 90


def test_a_cup_with_no_start_locks_in_its_own_results():
    found = sl.simulate(CASES / "school.toml", results=CASES / "school.csv", n=200, seed=1)
    assert "with 8 of 15 matches played" in found.heading
    assert found.stages.loc["Birch", "semi_final"] == 0


@pytest.mark.parametrize("more", ["Oak 1-0 Larch", "Oak 1-0 Maple"])
def test_results_that_are_not_plainly_its_own_only_rate_its_teams(more):
    rows = pd.concat([results(more, "2026-10-01"), sl.read_results(CASES / "school.csv")])
    found = sl.simulate(CASES / "school.toml", results=rows, n=200, seed=1)
    assert "played" not in found.heading
    assert has_note(found, "between its teams only rate them")


def test_a_large_group_is_played_as_its_rows_list_it():
    teams = [f"Town {number}" for number in range(36)]
    rules, ratings = cup({"name": "league", "groups": {"league": teams}}), scoring(**dict.fromkeys(teams, 1.3))
    rows = season_of(teams, "2024-09-17", rounds=8)
    for given, count in ((as_fixtures(rows, "2024-10-10"), 72), (rows, 144)):
        assert f"with {count} of 144 matches" in sl.simulate(rules, ratings, played=given, n=50).heading
    unfinished = sl.simulate(rules, ratings, played=rows[:72], as_of="2024-10-10", n=50)
    assert "of 630 matches" in unfinished.heading
    assert has_note(unfinished, "play a round robin, as it has no `fixtures`")


@pytest.mark.parametrize(("keys", "host"), [({}, "home"), ({"host": "neutral"}, "neutral")])
def test_a_large_group_that_the_rows_list_keeps_the_host_of_its_file(keys, host):
    teams = [f"Town {number}" for number in range(36)]
    rules = cup({"name": "league", "groups": {"league": teams}}, **keys)
    rows = as_fixtures(season_of(teams, "2024-09-17", rounds=8), "2024-10-10")
    assert set(sl.predict_fixtures(rules, "equal", played=rows)["host"]) == {host}


def test_check_shows_the_catalogue(command, league_sample):
    files = league_sample, CASES / "fa-cup.csv"
    league, other = json.loads(command("check", *files, "--format", "json").out)["competitions"]
    assert (league["kind"], league["tier"], league["guessed"]) == ("league", 1, False)
    assert {(each["teams"], each["played"]) for each in league["seasons"]} == {(20, 380)}
    assert (other["name"], other["kind"]) == ("fa-cup.csv", "cup")
    assert "fa-cup.csv (1 row): a cup, as its name is a cup's" in command("check", *files).out


def test_tiers_say_which_way_a_club_moved():
    last_top, last_second = season_of(TOWNS[:12], "2023-08-12"), season_of(TOWNS[12:24], "2023-08-12")
    for rows, team, goals in ((last_top, "Ashby", 9), (last_second, "Marlow", 0)):  # each against the way it goes
        for side, other in (("home", "away"), ("away", "home")):
            rows.loc[rows[f"{side}_team"] == team, [f"{side}_score", f"{other}_score"]] = goals, 1
    last = pd.concat([last_top.assign(tournament="E0"), last_second.assign(tournament="E1")])
    top, second = TOWNS[1:13], ["Ashby", *TOWNS[13:24]]
    now = [season_of(teams, "2024-08-10", 2).assign(tournament=f"E{k}") for k, teams in enumerate([top, second])]
    entered = sl.Poisson().fit(last).entering(top, league=True).entering(second, league=True)
    for model in (entered, sl.Poisson().fit(pd.concat([last, *now]))):
        origins = [model.membership.origin[model.teams.index(team)] for team in ("Ashby", "Marlow")]
        assert origins == [Origin.ABOVE, Origin.PROMOTED]


def test_sunderland_came_from_below(real_data):
    rows = sl.read_results(real_data / "clubs" / "england.csv")
    model = season(rows, competition="E0", as_of="2025-08-14").model
    assert model.membership.origin[model.teams.index("Sunderland")] == Origin.PROMOTED


@pytest.mark.parametrize(
    ("file", "every"),
    [("competitions/ligamx_2024-25.csv", 2), ("competitions/austria_2025-26.csv", 5), ("clubs/scotland.csv", 40)],
)
@pytest.mark.parametrize("bare", [False, True])
def test_a_real_league_cut_off_in_any_week_counts_its_matches(real_data, file, every, bare):
    found = {sweep.outcome(*cut[1:]).partition(":")[0] for cut in sweep.cuts(real_data / file, every, bare)}
    assert found - {"refused, and the teams are not all known"} == {"right"}


def test_check_begins_a_season_with_a_new_calendar(command, tmp_path):
    halves = season_of(TEN, "2026-02-07"), as_fixtures(season_of(TEN, "2026-08-08"), "2026-01-01")
    (file,) = saved(tmp_path, japan=pd.concat(halves).assign(tournament="J1 League"))
    (league,) = json.loads(command("check", file, "--format", "json").out)["competitions"]
    assert [each["first_date"] for each in league["seasons"]] == ["2026-02-07", "2026-08-08"]


@pytest.mark.parametrize("name", ["j1-league", "mls", "premier-league", "liga-mx"])
def test_the_catalogue_knows_the_calendars_of_the_rules(name):
    rules = sl.read_tournament(name)
    assert league_labelled(rules.labels[0]).new_calendars == rules.new_calendars

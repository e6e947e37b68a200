"""What the page says, read from its text."""

import html
import re
from pathlib import Path

import pandas as pd
import pytest
from engine.cups import cup, ratings_for, results

import scoreline as sl
from scoreline.engine.running.runs import Runs
from scoreline.report.page.layout import lay_out
from scoreline.report.page.words import aim

FINALS = "concacaf-nations-league-finals-2024"
COLUMNS = ["date", "home_team", "away_team", "home_score", "away_score", "winner"]
DASH = "\N{EN DASH}"


def played(*rows):
    return pd.DataFrame(rows, columns=COLUMNS).assign(neutral=True)


def sections(page):
    return re.findall(r'<section id="(\w+)"', page.text)


def test_the_page_is_whole_and_true_to_the_forecast(world_cup):
    assert all(link.startswith(("data:", "#")) for link in re.findall(r'(?:src|href)="([^"]*)"', world_cup.text))
    assert sections(world_cup) == ["races", "table", "matches", "groups", "bracket", "ratings", "method"]
    stages, table = world_cup.forecast.stages, world_cup.rows("table")
    assert [row[0] for row in table] == list(stages.index)
    assert table[0][1:] == [stages["group"].iloc[0], *(f"{chance:.1%}" for chance in stages.iloc[0, 1:])]


def test_every_match_to_come_is_listed_with_its_chances(world_cup):
    listed = {(row[1], row[5]): row[2:5] for row in world_cup.rows("matches") if len(row) == 7}
    assert len(listed) == 72
    for match in sl.predict_fixtures("world-cup-2026").itertuples():
        shown = [int(text.strip("<>%")) / 100 for text in listed[match.home_team, match.away_team]]
        assert shown == pytest.approx([match.p_home, match.p_draw, match.p_away], abs=0.01)


def test_what_no_run_gave_is_not_called_impossible(world_cup):
    assert world_cup.forecast.stages["champion"].min() == 0
    assert not re.search(r">\s*(0|100)%<", world_cup.text)


def test_each_open_place_of_the_bracket_adds_up(world_cup):
    places = world_cup.section("bracket").split('<div class="open')[1:]
    assert len(places) == 64
    for place in places:
        shares = re.findall(r'class="contender (?:others)?".*?([\d]+)%</span>', place)
        assert sum(map(int, shares)) == pytest.approx(100, abs=3)


def test_names_stay_text_and_paths_stay_out(report, odd_cup, odd_names, tmp_path):
    page = report(*odd_cup, "--assume", f"{odd_names[1]} beats {odd_names[0]}", "--title", "</title><i>Ours")
    assert page.count("<script") == page.count("</script") == page.count("</title") == 1
    assert f"assumes {odd_names[1]} beats {html.escape(odd_names[0])}." in page
    assert "<h1>&lt;/title&gt;&lt;i&gt;Ours</h1>" in page
    assert not any(secret in page for secret in (tmp_path.name, "ratings.csv", "played.csv", "cup.toml"))


def test_a_seed_gives_the_same_page_from_the_command_and_the_api(report, tmp_path):
    sl.write_report(sl.simulate(FINALS, n=2000, seed=7), tmp_path / "api.html", title="Who wins?", threads=1)
    assert report(FINALS, "--title", "Who wins?") == (tmp_path / "api.html").read_text("utf-8")


def test_the_command_plays_all_its_runs_once_though_later_matches_can_be_picked(report, monkeypatch):
    sizes, play = [], Runs.play
    monkeypatch.setattr(Runs, "play", lambda runs, plan: sizes.append(runs.n) or play(runs, plan))
    assert report("copa-america-2024").count("data-match=") == 24
    assert sizes.count(2000) == 1


def test_a_league_stands_in_its_true_order(league):
    table = league.rows("table")
    assert table[0][:5] == ["1", "Chelsea", "22", "+32", "55"]
    points = [int(row[4]) for row in table]
    assert points == sorted(points, reverse=True)
    assert league.text.count('class="played"') == 228
    assert "knock out" not in league.text
    assert league.forecast._simulation.situation.ratings.about not in league.text


def test_final_positions_and_charts_are_there_as_text(league):
    chelsea = league.rows("positions")[0]
    assert chelsea[:2] == ["Chelsea", f"{100 * league.forecast.table.loc['Chelsea', 'position_1']:.0f}"]
    title_race = league.rows("timeline")[: league.forecast.timeline["date"].nunique()]
    chelsea = league.forecast.timeline.query("team == 'Chelsea'")["champion"]
    assert [row[1] for row in title_race] == [f"{chance:.0%}" if chance >= 0.01 else "<1%" for chance in chelsea]


def test_a_league_moves_against_last_week_and_against_its_eve(league, league_file):
    week, start = (row for row in league.rows("moved") if row[0] == "Chelsea" and row[2] == league.rows("table")[0][6])
    with pytest.warns(sl.ScorelineWarning, match="Middlesbrough"):
        eve = sl.season(league_file, n=2000, seed=7, as_of="2016-08-13")
    before = sl.season(league_file, n=2000, seed=7, as_of="2017-01-25")
    assert [week[1], start[1]] == [f"{then.table.loc['Chelsea', 'champion']:.1%}" for then in (before, eve)]


def test_a_rising_chance_of_relegation_is_bad_news(league):
    tables = {re.search(r"<h4>(.*?)<", table)[1]: table for table in league.section("moved").split("<table")[1:]}
    for column, if_rising in [("Champion", "good"), ("Relegation", "bad")]:
        changes = re.findall(r'class="news (\w+)">(.)', tables[column])
        assert {sign for _, sign in changes} == {"+", "\N{MINUS SIGN}"}
        assert all((news == if_rising) == (sign == "+") for news, sign in changes)


def test_groups_show_the_real_table_and_who_is_through(publish):
    results = played(
        ("2024-06-14", "Germany", "Scotland", 0, 1, None),
        ("2024-06-15", "Hungary", "Switzerland", 1, 0, None),
        ("2024-06-19", "Germany", "Hungary", 0, 1, None),
        ("2024-06-19", "Scotland", "Switzerland", 2, 0, None),
    )
    page = publish("euro-2024", played=results)
    group = page.rows("groups")[:4]
    assert [row[1] for row in group] == ["Scotland Through", "Hungary Through", "Germany", "Switzerland"]
    assert group[0][2:5] == ["2", "+3", "6"]
    assert "3rd: Through if among the 4 best 3rd-placed teams" in page.words("groups")


def test_thirds_rank_by_the_rules_even_where_a_groups_teams_are_level(publish):
    best = {"position": 3, "places": ["T"], "tie_breaks": ["goals"]}
    groups = {"name": "group", "groups": {"X": list("ABCD"), "Y": list("EFGH"), "Z": list("IJKL")}, "best": [best]}
    rules = cup(groups, outcomes={"qualified": ["1X", "1Y", "1Z", "T"]})
    page = publish(rules, ratings_for(rules), played=results("A 1-0 B; C 0-0 D; E 2-2 F; G 2-2 H; I 1-0 J; K 0-0 L"))
    assert [(row[0], row[2]) for row in page.rows("groups")[12:]] == [("1", "Y"), ("2", "X"), ("2", "Z")]


def test_the_thirds_of_a_real_world_cup(publish, real_data):
    page = publish("world-cup-2026", played=real_data / "international" / "results.csv", as_of="2026-06-24")
    rows = page.rows("groups")
    assert [(row[1], row[4]) for row in rows[45:47]] == [("Ghana", "4"), ("Croatia", "3")]
    records = [(int(row[5]), int(row[4].replace("\N{MINUS SIGN}", "-"))) for row in rows[48:]]
    assert len(records) == 12
    assert records == sorted(records, reverse=True)


def test_a_shoot_out_is_marked_and_its_loser_is_out(publish):
    page = publish(FINALS, played=played(("2024-03-21", "Panama", "Mexico", 1, 1, "Panama")))
    assert "Panama won on penalties" in page.words("bracket")
    assert f"Panama 1{DASH}1 Mexico Panama won on penalties" in page.words("results")
    assert "Out in the semi-final Mexico" in page.words("table")
    assert "Mexico" not in [row[0] for row in page.rows("table")]


def test_a_shoot_out_that_only_the_next_match_tells_is_marked(publish):
    results = played(
        ("2024-03-21", "Panama", "Mexico", 1, 1, None),
        ("2024-03-21", "United States", "Jamaica", 3, 1, None),
        ("2024-03-24", "United States", "Mexico", 2, 0, None),
    )
    page = publish(FINALS, played=results)
    assert "Mexico won on penalties" in page.words("bracket")
    assert "United States are the champions." in page.text


def test_a_tie_whose_place_is_open_is_not_joined_to_the_next_round(publish, real_data, tmp_path):
    rules = (Path(__file__).parents[2] / "data/tournaments/champions-league-2025-26.toml").read_text("utf-8")
    (tmp_path / "undrawn.toml").write_text(re.sub(r"drawn\..*\n", "", rules), "utf-8")
    page = publish(tmp_path / "undrawn.toml", played=real_data / "competitions/ucl_2025-26.csv", as_of="2026-02-18")
    ties = re.findall(r'class="tie ?([^"]*)"', page.section("bracket"))
    assert ties[:8] == ["unplaced"] * 8
    assert "joined" not in ties[8]
    assert len(page.forecast._simulation.coming_round) == 4  # not the second legs too, though they follow within a week


@pytest.mark.filterwarnings("ignore:.* has hindsight")
def test_ratings_that_know_the_results_are_no_eve(tmp_path):
    results = played(("2024-03-21", "Panama", "Mexico", 0, 3, None))
    forecast, path = sl.simulate(FINALS, sl.shipped_ratings(), n=2000, played=results), tmp_path / "page.html"
    with pytest.raises(sl.ScorelineError, match="know matches up to"):
        sl.write_report(forecast, path, eve=sl.shipped_ratings())
    sl.write_report(forecast, path)
    assert not re.search('<section id="(moved|timeline)"', path.read_text("utf-8"))
    sl.write_report(forecast, path, eve=sl.shipped_ratings("2024-03-21"))
    assert re.search(r"Since the start.*Panama</a></th><td>[\d.]+%</td><td>0%", path.read_text("utf-8"), re.DOTALL)


def test_a_model_without_goals_has_a_page_without_scores(report, tmp_path):
    (tmp_path / "odds.csv").write_text("team,a\nUnited States,1.9\nMexico,3\nPanama,9\nJamaica,15\n")
    page = report(FINALS, "--odds", tmp_path / "odds.csv")
    assert "matched to bookmakers" in page
    assert page.count('aria-pressed="false" value') == 4
    assert "Expected goals" not in page
    assert "odds.csv" not in page


@pytest.mark.parametrize("name", ["world-cup-2026", "nations-league-2026-27", "champions-league-2025-26"])
def test_each_tie_stands_beside_those_that_feed_it(name):
    rules = sl.read_tournament(name)
    places = {place.tie.places[0]: place for places in lay_out(rules).values() for place in places}
    cells = [(place.column, place.row + row) for place in places.values() for row in range(place.rows)]
    assert len(places) == len(rules.ties)
    assert len(cells) == len(set(cells))
    assert all((column, 0) in cells for column in range(len(rules.rounds)))
    for place in places.values():
        for earlier in filter(None, map(places.get, place.tie.members)):
            assert earlier.column == place.column - 1
            assert place.row <= earlier.row < place.row + place.rows


def test_a_leagues_options_are_refused_for_a_cup(command, tmp_path):
    run = command("report", FINALS, "--top", 2, "-o", tmp_path / "page.html")
    assert run.status == 1
    assert "is a tournament" in run.err


def test_a_second_group_stage_shows_its_starting_points(publish):
    first = {"name": "first", "groups": {"A": ["Ayr", "Bury"], "B": ["Cork", "Derry"]}}
    second = {"name": "second", "groups": {"C": ["1A", "1B"]}, "starting_points": {"1A": 7}}
    rules = cup(first, second)
    page = publish(rules, ratings_for(rules), played=results("Ayr 1-0 Bury; Cork 1-0 Derry"))
    later = [row for row in page.rows("groups") if "Ayr" in " ".join(row)][-1]
    assert later[2:5] == ["0", "0", "7"]


def test_group_winners_who_need_no_play_off_are_not_out(publish):
    groups = {"name": "group", "groups": {"X": list("ABC"), "Y": list("DEF")}}
    rules = cup(groups, {"name": "play_off", "ties": {"1": "2X v 2Y"}}, outcomes={"qualified": ["1X", "1Y", "W1"]})
    page = publish(rules, ratings_for(rules), played=results("A 1-0 B; A 1-0 C"))
    winner = page.rows("groups")[0]
    assert (winner[1], winner[-1]) == ("A", "100%")
    assert "A are certain of qualifying." in page.text


def test_groups_that_lead_nowhere_have_a_page(publish):
    rules = cup({"name": "group", "groups": {"X": list("ABC"), "Y": list("DEF")}})
    assert len(publish(rules, ratings_for(rules)).rows("groups")) == 6


def test_groups_that_are_not_drawn_yet_have_no_cards(publish):
    assert "groups" not in sections(publish("world-cup-2022", redraw=True))


def test_a_large_open_draw_is_in_the_bracket_once_it_is_made(publish):
    pots = {"quarter_final": list("ABCDEFGH"), "semi_final": ["winners of quarter_final"]}
    pots["final"] = ["winners of semi_final"]
    rules = cup(*({"name": name, "pots": {"all": pot}} for name, pot in pots.items()))
    assert "Quarter-final" not in publish(rules, ratings_for(rules)).words("bracket")
    assert "Quarter-final" in publish(rules, ratings_for(rules), played=results("A 1-0 B")).words("bracket")


def test_no_total_is_enough_for_what_a_split_decides(publish):
    league = {"name": "league", "legs": 2, "groups": {"L": list("ABCDEFGH")}}
    split = {"name": "split", "split": [4, 4], "carry": ["half_rounded_up", "all"]}
    outcomes = {"champion": ["1 split"], "top_4": ["1-4 split"], "relegation": ["8 split"]}
    rules = cup(league, split, outcomes=outcomes)
    page = publish(rules, ratings_for(rules), n=10_000)
    assert re.findall("<h4>(.*?)</h4>", page.section("positions")) == ["Chance of the title"]
    assert "which the projected points allow for" in page.words("table")


def test_a_second_trophy_is_won_and_is_not_the_way_on(publish):
    groups = {"name": "group", "groups": {"X": ["A", "B"], "Y": ["C", "D"]}}
    shield, final = {"name": "shield_final", "ties": {"1": "2X v 2Y"}}, {"name": "final", "ties": {"2": "1X v 1Y"}}
    rules = cup(groups, shield, final, outcomes={"champion": ["W2"], "shield": ["W1"]})
    page = publish(rules, ratings_for(rules), played=results("A 1-0 B; C 1-0 D; B 1-0 D"))
    assert [row[1] for row in page.rows("groups")] == ["A Through", "B Out", "C Through", "D Out"]
    assert "Shield B Out in the shield final D" in page.words("table")


def test_the_main_table_drops_the_points_of_groups_that_are_over(publish):
    groups = {"name": "group", "groups": {"X": ["A", "B"], "Y": ["C", "D"]}}
    rules = cup(groups, {"name": "last_group", "legs": 2, "groups": {"Z": ["1X", "1Y"]}})
    page = publish(rules, ratings_for(rules), played=results("A 1-0 B; C 1-0 D; A 1-0 C"))
    assert {row[0]: len(row) for row in page.rows("table")} == {"A": 2, "C": 2}


def test_a_chance_is_of_a_play_off_or_of_winning_it():
    assert aim("play_off_winner", is_stage=False) == "winning the play-offs"
    assert aim("promotion_play_off", is_stage=False) == "a promotion play-off"


def test_a_numbered_round_takes_no_article():
    assert [aim(name, is_stage=True) for name in ("round_3", "round_of_16")] == [
        "reaching round 3",
        "reaching the round of 16",
    ]

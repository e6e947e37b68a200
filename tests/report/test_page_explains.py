"""What the page tells a reader who does not know the rules, and a section on its own."""

import itertools
import re
from pathlib import Path

import pandas as pd
import pytest
from engine.cups import cup, ratings_for, results
from forecast.leagues import TOWNS, as_fixtures, season_of

import scoreline as sl
from scoreline.tournament.schema import bundled_files, parse

DASH = "\N{EN DASH}"
SAID = {"relegation": "Down to the <county> league."}
OVERLAPS = """chart => {
  const names = [...chart.querySelectorAll(".end")].filter(name => name.checkVisibility());
  const boxes = names.map(name => name.getBoundingClientRect());
  return boxes.slice(1).some((box, place) => box.top < boxes[place].bottom - 0.1);
}"""


def dated(text, first_day="2026-03-01"):
    """Results, one a day."""
    table = results(text)
    return table.assign(date=pd.date_range(first_day, periods=len(table)), neutral=False)


def split_league(publish, played):
    """Six teams, of which an earlier letter always won 1-0."""
    pairs = list(itertools.combinations("ABCDEF", 2))
    fixtures = [f"{home} v {away}" for home, away in pairs]
    league = {"name": "league", "groups": {"L": list("ABCDEF")}, "fixtures": {"2026-04-12": fixtures}}
    split = {"name": "split", "split": [4, 2], "legs": 2, "carry": ["half_rounded_up", "all"]}
    split["tie_breaks"] = ["rounding", "earlier_place"]
    rules = cup(league, split, outcomes={"champion": ["1 split"], "relegation": ["6 split"]}, explanations=SAID)
    text = "; ".join(f"{home} 1-0 {away}" for home, away in pairs[:played])
    return publish(rules, ratings_for(rules), played=dated(text))


def test_a_league_says_when_it_splits_and_what_comes_then(publish, visit):
    tab = visit(split_league(publish, played=3).path, "#team=b")
    assert tab.locator("#split").inner_text() == (
        "The league splits after 5 matches, due on 12 April 2026, into a top 4 and a bottom 2. Each team stays in its "
        "part, whatever its points, and plays 6 more matches, or 2 more matches in the bottom 2. At the split, points "
        "are halved (rounding up), or kept in full in the bottom 2, which the projected points allow for. A heavy line "
        "marks the split."
    )
    assert "level on points are ordered by goal difference, then goals" in tab.locator("#table").inner_text()
    assert "Relegation: Down to the <county> league." in tab.locator("#table").inner_text()
    assert "After the split they have 6 more matches" in tab.locator(".own-matches:visible").inner_text()


def test_only_an_outcome_can_be_explained_and_every_built_in_play_off_is(tmp_path):
    (tmp_path / "cup.toml").write_text('version = 1\nbased_on = "euro-2024"\nexplanations.champions = "The cup."')
    with pytest.raises(sl.ScorelineError, match=r"outcome in `explanations`: 'champions'.*champion"):
        sl.read_tournament(tmp_path / "cup.toml")
    for path in bundled_files("leagues").values():
        for rules in parse(path.read_text("utf-8")):
            assert {name for name in rules.outcomes if "play_off" in name} <= set(rules.explanations), path.name


def test_a_league_says_that_it_has_split_and_halved_its_points(publish, visit):
    tab = visit(split_league(publish, played=15).path, "#team=b")
    assert tab.locator(".sortable td.points").all_inner_texts() == ["8", "6", "5", "3", "3", "0"]
    table = tab.locator("#table").inner_text()
    assert "The league split after 5 matches into a top 4 and a bottom 2." in table
    assert "The points shown are those from before the split, halved (rounding up)" in table
    assert "ordered by rounding, then place before the split" in table
    assert tab.locator(".own-matches:visible tbody tr").count() == 6
    assert not tab.locator(".own-matches:visible .note").count()


@pytest.fixture(scope="module")
def between_legs(publish):
    """One tie is over and one half played, and a draw will only order the legs of the final."""
    semi_finals = {"name": "semi_final", "legs": 2, "ties": {"1": "Ayr v Bury", "2": "Cork v Derry"}}
    final = {"name": "final", "legs": 2, "pots": {"F": ["W1", "W2"]}, "ties": {"3": "pot F v pot F"}}
    rules, played = cup(semi_finals, final), dated("Ayr 1-0 Bury; Bury 3-1 Ayr; Cork 0-3 Derry; Derry 0-0 Cork")
    played.loc[3, ["home_score", "away_score"]] = None
    return publish(rules, ratings_for(rules), played=played, as_of="2026-03-04")


def test_the_bracket_labels_legs_and_adds_them_up(between_legs, visit):
    tab = visit(between_legs.path)
    over, half_played, final = (" ".join(text.split()) for text in tab.locator(".tie").all_inner_texts())
    assert over == "Leg 1st 2nd Agg. Ayr 1 1 2 Bury 0 3 3"
    assert re.fullmatch(r"Tie 2 First leg To win Cork 0 \S+% Derry 3 \S+% Second leg at Derry on 4 Mar", half_played)
    assert "Winner of tie 1 or 2" in final
    assert tab.locator(".tie.feeds").count() == 2
    assert "won on aggregate" in tab.locator("#bracket > p").inner_text()


def test_matches_results_and_stories_say_which_leg_it_is(between_legs, visit):
    tab = visit(between_legs.path, "#team=cork")
    assert tab.locator("#round .when small").inner_text() == f"Second leg. The first ended 3{DASH}0 to Derry"
    remarks = tab.locator("#results small").all_inner_texts()
    assert remarks == ["First leg", f"Bury won 3{DASH}2 on aggregate", "First leg"]
    assert tab.locator(".story:visible header p").inner_text() == (
        f"In the semi-final they trail Derry 0{DASH}3 after the first leg. The second is away, on 4 March 2026."
    )


def test_a_point_of_the_timeline_includes_the_results_of_its_day(publish, visit):
    played = results("Panama 0-3 Mexico").assign(date="2024-03-21")
    tab = visit(publish("concacaf-nations-league-finals-2024", played=played).path, "#team=panama")
    rows = tab.locator(".story:visible .figures tbody tr").all_text_contents()
    assert re.fullmatch(r"20 Mar(\d\d?%){2}", rows[0])
    assert rows[1:] == ["21 Mar0%0%"]


@pytest.mark.parametrize("width", [340, 1200])
def test_a_chart_names_every_club_in_the_race_and_no_name_covers_another(league, visit, width):
    tab = visit(league.path, "#team=stoke-city", viewport={"width": width, "height": 800})
    for chart, outcome in zip(tab.locator("#timeline .chart").all(), ["champion", "top_4", "relegation"], strict=True):
        in_the_race = league.forecast.stages.query(f"{outcome} >= 0.02").index
        assert all(team in chart.inner_text() for team in [*in_the_race, "Stoke City"])
        assert not chart.evaluate(OVERLAPS)


def test_known_clubs_have_their_usual_names_and_others_keep_theirs(publish, visit):
    def page_of(teams):
        rules = cup({"name": "league", "groups": {"L": teams}})
        return publish(rules, ratings_for(rules), played=dated(f"{teams[0]} 1-0 {teams[1]}"))

    tab = visit(page_of(["Nott'm Forest", "Man City", "Wolves", "Fulham FC"]).path, "#team=manchester-city")
    assert tab.locator(".story:visible h2").inner_text() == "Manchester City"
    assert not re.search("Nott'm|Man City|Wolves|Fulham FC", tab.locator("body").evaluate("body => body.textContent"))
    assert "Wolverhampton" not in page_of(["Wolves", "Bears", "Foxes", "Otters"]).text


def test_a_match_shows_its_expected_goals(world_cup, visit):
    first = sl.predict_fixtures("world-cup-2026").iloc[0]
    goals = f"{first['expected_home_goals']:.1f} {DASH} {first['expected_away_goals']:.1f}"
    assert visit(world_cup.path).locator("#round td.score").first.inner_text() == goals


def test_a_table_alone_is_small_and_fits_the_frame_of_the_manuals_article(league, visit, tmp_path):
    sl.write_report(league.forecast, tmp_path / "table.html", only="table")
    assert (tmp_path / "table.html").stat().st_size < 200_000
    manual = (Path(__file__).parents[2] / "docs" / "page.md").read_text("utf-8")
    (tmp_path / "article.html").write_text("<!doctype html>" + re.search(r"```html\n(.*?)```", manual, re.DOTALL)[1])
    tab = visit(tmp_path / "article.html")
    (frame,) = tab.main_frame.child_frames
    for width in (1000, 336, 640):
        tab.set_viewport_size({"width": width, "height": 600})
        frame.wait_for_function(f"() => innerWidth === {width - 16} && innerHeight === document.body.offsetHeight")
        assert frame.evaluate("document.documentElement.scrollWidth") == width - 16
    assert frame.locator("section").count() == 1
    assert not frame.locator("a[href], nav").count()
    assert "1 February 2017" in frame.locator("header").inner_text()
    assert "scoreline" in frame.locator("footer").inner_text()
    frame.get_by_role("button", name="Team").click()
    assert frame.locator("tbody th").first.inner_text() == "Arsenal"


@pytest.mark.parametrize("only", ["races", "matches", "groups", "bracket", "ratings"])
def test_every_section_can_stand_alone(world_cup, visit, tmp_path, only):
    sl.write_report(world_cup.forecast, tmp_path / "part.html", only=only)
    assert visit(tmp_path / "part.html").locator("section").get_attribute("id") == only


def test_a_section_that_is_unknown_or_empty_is_refused(command, tmp_path):
    for only, message in [("tabel", "table"), ("results", "nothing for the section 'results': it has races, table")]:
        run = command("report", "euro-2024", "-n", 100, "--only", only, "-o", tmp_path / "page.html")
        assert run.status == 1
        assert message in " ".join(run.err.split())
    assert not (tmp_path / "page.html").exists()


def test_the_refusal_of_a_section_names_those_of_the_past_too(league, tmp_path):
    with pytest.raises(sl.ScorelineError, match="it has races, table, matches, timeline, moved, positions"):
        sl.write_report(league.forecast, tmp_path / "part.html", only="bracket")


@pytest.mark.filterwarnings("error:the page leaves out")
def test_a_timeline_alone_has_no_note_on_what_moved(tmp_path):
    rules = cup({"name": "group", "groups": {"A": ["A", "B", "C", "D"]}}, outcomes={"champion": ["1A"]})
    forecast = sl.simulate(rules, ratings_for(rules), n=500, played=dated("A 1-0 B; C 1-0 D; A 1-0 C"))
    sl.write_report(forecast, tmp_path / "part.html", only="timeline")
    with pytest.warns(sl.ScorelineWarning, match="leaves out the change since the start"):
        sl.write_report(forecast, tmp_path / "page.html")


def test_the_top_says_how_old_it_is_and_what_is_overdue(publish, visit, set_today):
    set_today("2026-10-21")  # after ten rounds on Saturdays, of which the file has eight
    season = as_fixtures(season_of(TOWNS[:8], "2026-08-15"), "2026-10-04")
    tab = visit(publish(season, deductions={TOWNS[0]: 6}).path)
    top = tab.locator("body > header").inner_text()
    assert "32 of 56 matches played, the latest on 3 October 2026. The ratings are up to that day too." in top
    assert "no result here for 8 matches due from 10 October 2026 to 17 October 2026" in top
    assert tab.locator("#overdue .when small").all_inner_texts() == ["No result yet"] * 8
    assert tab.locator("#round time").first.inner_text() == "Sat 24 Oct"
    assert tab.locator(".sortable th:has(.tag)").all_inner_texts() == [f"{TOWNS[0]} \N{MINUS SIGN}6 pts"]
    assert f"{TOWNS[0]} have had 6 points deducted." in tab.locator("#table").inner_text()


def test_the_top_says_when_the_ratings_are_older_than_the_results(publish, visit):
    page = publish("euro-2024", sl.shipped_ratings("2024-06-14"), played=dated("Germany 5-1 Scotland", "2024-06-14"))
    rated = page.forecast.model.last_match
    said = f"the latest on 14 June 2024. The ratings know results up to {rated.day} {rated:%B %Y}."
    assert said in visit(page.path).locator(".dateline").inner_text()

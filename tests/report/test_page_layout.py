"""The page on narrow screens, on paper, and without a mouse."""

import re

import pandas as pd
import pytest
from engine.cups import cup, ratings_for, results
from report.test_page_in_a_browser import printed

LONG_NAMES = ["Borussia Mönchengladbach", "Wolverhampton Wanderers", "Middlesbrough", "Southampton", "Kaiserslautern"]
BROKEN_WORDS = """() => {
  const broken = new Set(), range = document.createRange();
  const isOnOneLine = () => new Set([...range.getClientRects()].map(part => part.top)).size <= 1;
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let text; (text = texts.nextNode()); ) {
    if (!/\\p{L}{4}/u.test(text.data) || !text.parentNode.checkVisibility()) continue;
    range.selectNodeContents(text);
    if (isOnOneLine() || text.parentNode.closest(".unseen, .narrowing .long")) continue;
    for (const word of text.data.matchAll(/\\p{L}{4,}/gu)) {
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      if (!isOnOneLine()) broken.add(`${word[0]} in ${text.parentNode.closest("[class]").className}`);
    }
  }
  return [...broken];
}"""
IS_IN_VIEW = """() => {
  const { x, y, width } = document.activeElement.getClientRects()[0];
  return document.activeElement.contains(document.elementFromPoint(x + width / 2, y + 2));
}"""


@pytest.fixture(scope="module")
def long_names(publish, league_file):
    names = dict(zip(["Chelsea", "Arsenal", "Everton", "Burnley", "Watford"], LONG_NAMES, strict=True))
    names |= {"Middlesbrough": "Hoffenheim", "Southampton": "Heidenheim"}
    return publish(pd.read_csv(league_file).replace(names), as_of="2017-04-01")


@pytest.fixture(scope="module")
def groups_under_way(publish):
    played = pd.DataFrame(
        [("2026-06-11", "Mexico", "South Africa", 2, 0), ("2026-06-13", "Qatar", "Switzerland", 1, 1)],
        columns=["date", "home_team", "away_team", "home_score", "away_score"],
    )
    return publish("world-cup-2026", played=played)


@pytest.mark.parametrize(
    ("page", "team"), [("long_names", "borussia-monchengladbach"), ("groups_under_way", "switzerland")]
)
def test_no_word_breaks_and_no_figure_is_lost_at_any_width(request, visit, page, team):
    tab = visit(request.getfixturevalue(page).path, f"#team={team}")
    tab.locator("#round [aria-pressed]").first.click()
    tab.evaluate("document.querySelectorAll('details').forEach(fold => (fold.open = true))")
    for width in (320, 340, 360, 375, 721, 740, 768, 900, 1024):
        tab.set_viewport_size({"width": width, "height": 800})
        tab.evaluate("new Promise(requestAnimationFrame)")
        assert not (broken := tab.evaluate(BROKEN_WORDS)), f"at {width} pixels: {broken}"
        assert tab.evaluate("document.documentElement.scrollWidth") == width
        assert tab.locator(".sortable td.difference").first.is_visible()


def test_names_stand_above_figures_that_leave_them_no_room(publish, visit):
    league = {"name": "league", "legs": 2, "groups": {"L": LONG_NAMES}}
    outcomes = {f"top_{k}": [f"{j + 1}L" for j in range(k)] for k in (2, 3, 4)} | {
        f"only_{k}": [f"{k}L"] for k in (1, 2, 3, 4)
    }
    rules = cup(league, outcomes=outcomes)
    page = publish(rules, ratings_for(rules), played=results("Southampton 1-0 Middlesbrough"))
    tab = visit(page.path, viewport={"width": 320, "height": 700})
    assert tab.evaluate("document.documentElement.scrollWidth") == 320
    assert not tab.evaluate(BROKEN_WORDS)
    assert tab.locator(".sortable.stacked td.difference").first.is_visible()


def test_a_screen_reader_hears_which_position_each_chance_is_of(league, visit):
    heard = visit(league.path, "#team=everton").locator(".finishes:visible").aria_snapshot()
    chances = league.forecast.table.loc["Everton"]
    assert f"7th: {chances['position_7']:.0%}" in heard
    assert all(re.search(r'listitem: "\d+\w\w: \d+%"$', line) for line in heard.splitlines()[1:])


def test_picks_are_cleared_one_tab_away_and_the_focus_stays(world_cup, visit):
    tab = visit(world_cup.path)
    button = tab.locator("#round").get_by_title("Scotland beat Haiti")
    for way in ("beside the pick", "in the panel"):
        button.press("Enter")
        tab.locator('#picked[aria-busy="false"]').wait_for()
        if way == "beside the pick":
            tab.keyboard.press("Tab")
        else:
            tab.locator("nav a").last.press("Tab")
        assert tab.locator(":focus").inner_text().startswith("Clear")
        assert tab.evaluate(IS_IN_VIEW)
        tab.keyboard.press("Enter")
        tab.locator("#picked").wait_for(state="hidden")
        assert tab.locator(":focus").get_attribute("title") == "Scotland beat Haiti"


def test_a_focused_row_is_never_covered(world_cup, visit):
    tab = visit(world_cup.path, "#haiti.scotland=away", viewport={"width": 1000, "height": 600})
    tab.locator(".sortable tbody a").first.focus()
    for key in ["Tab"] * 30 + ["Shift+Tab"] * 30:
        tab.keyboard.press(key)
        assert tab.evaluate(IS_IN_VIEW)


def test_a_pick_is_named_on_every_sheet_and_no_table_is_cut(groups_under_way, visit):
    tab = visit(groups_under_way.path, "#haiti.scotland=away")
    tab.locator('#picked[aria-busy="false"]').wait_for()
    assert all("IfScotlandbeatHaiti." in sheet for sheet in printed(tab, "A4"))

    tab.emulate_media(media="print")
    overhang = (
        "all => all.map(it => it.getBoundingClientRect().right - it.closest('div').getBoundingClientRect().right)"
    )
    for width in (703, 725):  # of A4 and Letter, within their margins
        tab.set_viewport_size({"width": width, "height": 900})
        assert tab.locator("#picked").bounding_box()["y"] < 400
        assert max(tab.locator("#groups td:last-child, #groups .was, .sortable .was").evaluate_all(overhang)) <= 0.5
        assert tab.evaluate("document.documentElement.scrollWidth") == width

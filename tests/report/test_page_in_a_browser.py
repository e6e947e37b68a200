"""The page as a reader has it: on a desk, on a phone, in the dark, without scripts, and on paper."""

import re

import pytest
from engine.cups import cup, results

PHONE = {"width": 360, "height": 700}
# The least contrast between the text of a shaded cell and its shade, as WCAG measures it.
CONTRAST = """() => {
  const numbers = text => text.match(/rgba?\\(([^)]*)\\)/)[1].split(",").map(Number);
  const light = colour => [0.2126, 0.7152, 0.0722]
    .reduce((sum, weight, k) => sum + weight * ((colour[k] / 255 + 0.055) / 1.055) ** 2.4, 0.05);
  return Math.min(...[...document.querySelectorAll("section td.heat")].map(cell => {
    const style = getComputedStyle(cell);
    const [paper, shade] = [numbers(style.backgroundColor), numbers(style.backgroundImage + "rgba(0,0,0,0)")];
    const behind = light(paper.map((value, k) => value + (shade[k] - value) * (shade[3] ?? 1)));
    const ink = light(numbers(style.color));
    return Math.max(ink / behind, behind / ink);
  }));
}"""


def test_choosing_a_team_lights_it_up_and_tells_its_story(world_cup, visit):
    tab = visit(world_cup.path)
    assert not tab.locator(".story:visible").count()
    tab.get_by_label("Follow a team").select_option(label="Scotland")
    assert tab.url.endswith("#team=scotland")
    story = tab.locator(".story:visible")
    assert story.locator("h2").inner_text() == "Scotland"
    sides = story.locator(".own-matches tbody th").all_inner_texts()
    assert sorted(sides) == ["Brazil", "Haiti", "Morocco", "Scotland", "Scotland", "Scotland"]
    opponents = world_cup.forecast.opponents.loc["Scotland"].query("stage == 'round_of_32'").iloc[0]
    likeliest = f"{opponents['opponent']} {opponents['chance_if_there']:.0%}"
    assert story.locator(".opponents dd span").first.inner_text() == likeliest
    assert likeliest in tab.locator("#bracket .opponents").inner_text()
    assert "Haiti v Scotland" in story.locator(".stakes tbody th").first.inner_text()
    for section in ("table", "matches", "groups", "bracket", "ratings"):
        lit = tab.locator(f"#{section} .followed:visible").all_inner_texts()
        assert lit
        assert all("Scotland" in text for text in lit)

    tab.get_by_role("link", name="Bracket").click()
    assert tab.url.endswith("#team=scotland")
    tab.locator("#table").get_by_role("link", name="Curaçao").click()
    assert tab.locator(".story:visible h2").all_inner_texts() == ["Curaçao"]
    tab.get_by_role("link", name="Stop following").click()
    assert not tab.locator(".followed").count()


@pytest.mark.parametrize("address", ["#team=hull-city", "#team=Hull%20City"])
def test_a_link_opens_a_clubs_story(league, visit, address):
    story = visit(league.path, address).locator(".story:visible")
    line = league.forecast.table.loc["Hull City"]
    assert f"end on {line['points_low']:.0f} to {line['points_high']:.0f}" in story.inner_text()
    assert story.locator(".own-matches tbody tr").count() == 38 - line["played"]
    assert story.locator(".played").count() == 5
    assert "Relegation" in story.locator(".chart").inner_text()


def test_a_link_that_means_nothing_shows_the_plain_page(league, visit):
    tab = visit(league.path, '#team="]<b>&chelsea.arsenal=never&x=%')
    assert not tab.locator(".followed, #picked:visible").count()


def test_the_next_matches_are_the_next_days_in_order(league, visit):
    tab = visit(league.path)
    days = tab.locator("#matches .fixtures time").evaluate_all("times => times.map(time => time.dateTime)")
    assert days == sorted(days)
    assert len(days) == 152
    this_round = tab.locator("#round tbody tr").all_inner_texts()
    assert this_round[0].startswith("Wed 1 Feb")
    assert this_round[-1].startswith("Sun 5 Feb")
    assert any(re.match(r"Sat 4 Feb\s+Chelsea\s.*Arsenal", row, re.DOTALL) for row in this_round)


def test_names_stay_text_in_the_scripts(report, odd_cup, odd_names, tmp_path, visit):
    report(*odd_cup)
    tab = visit(tmp_path / "page.html")
    assert sorted(tab.locator(".sortable tbody th").all_inner_texts()) == sorted(odd_names)
    assert tab.locator("h1").inner_text() == "<b>Odd</b> Cup"
    tab.locator("#round button").first.click()
    for name in odd_names:
        tab.get_by_label("Follow a team").select_option(label=name)
        assert tab.locator(".story:visible h2").inner_text() == name
    assert tab.locator("#picked p").inner_text().startswith(f"If {odd_names[1]} beat {odd_names[2]}.")
    assert tab.locator("script").count() == 1


def test_without_scripts_the_whole_forecast_shows(league, visit):
    tab = visit(league.path, "#team=everton", java_script_enabled=False)
    shown = {"#table tbody tr": 20, "#matches .fixtures tbody tr": 152, "#results .played": 228, "#timeline .chart": 3}
    assert {what: tab.locator(f"{what}:visible").count() for what in shown} == shown
    assert tab.locator(".story:visible h2").inner_text() == "Everton"
    assert not tab.locator("select:visible, button:enabled:visible").count()


def test_a_phone_keeps_names_headings_and_columns_in_view(league, world_cup, visit):
    tab = visit(world_cup.path, "#team=scotland", viewport=PHONE)
    assert tab.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert tab.locator(".sortable td.count").first.is_visible()
    tab.locator(".sortable tbody tr").nth(35).scroll_into_view_if_needed()
    assert 0 < tab.locator(".sortable thead th").first.bounding_box()["y"] < 100

    tab = visit(league.path, viewport=PHONE)
    assert tab.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert tab.locator(".sortable td.count").first.inner_text() == "22"
    assert tab.locator("#positions .frame").evaluate("frame => (frame.scrollTo(999, 0), frame.scrollLeft)") > 100
    assert tab.locator("#positions tbody th").first.bounding_box()["x"] >= 0


def test_on_a_phone_the_bracket_starts_with_the_round_under_way(publish, tmp_path, visit):
    (tmp_path / "played.csv").write_text(
        "date,home_team,away_team,home_score,away_score,neutral\n"
        "2024-03-21,Panama,Mexico,0,3,true\n2024-03-21,United States,Jamaica,3,1,true\n"
    )
    page = publish("concacaf-nations-league-finals-2024", played=tmp_path / "played.csv")
    headings = visit(page.path, viewport=PHONE).locator(".round h3").all()
    assert max(headings, key=lambda heading: heading.bounding_box()["y"]).inner_text() == "Semi-final"


@pytest.mark.parametrize("colours", [{"color_scheme": "light"}, {"color_scheme": "dark"}, {"forced_colors": "active"}])
def test_shaded_figures_can_be_read_in_every_theme(league, visit, colours):
    tab = visit(league.path, **colours)
    assert tab.evaluate(CONTRAST) >= 4.5
    is_white = tab.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"
    assert is_white == (colours.get("color_scheme") != "dark")


def printed(tab, paper):
    """Return the text of each sheet, without its spaces."""
    sheets = pytest.importorskip("pypdfium2").PdfDocument(tab.pdf(format=paper))
    return [re.sub(r"\s", "", sheet.get_textpage().get_text_range()) for sheet in sheets]


@pytest.mark.parametrize(("paper", "width"), [("A4", 703), ("Letter", 725)])
def test_a_cup_prints_whole(world_cup, visit, paper, width):
    tab = visit(world_cup.path)
    sheets = printed(tab, paper)

    def sheet_with(*texts):
        return next((sheet for sheet in sheets if all(text.replace(" ", "") in sheet for text in texts)), None)

    assert sheet_with("Final", "Winner of tie 101", "Winner of tie 102")
    stages = world_cup.forecast.stages
    for name in stages["group"].unique():  # a card's heading and its twenty figures are on one sheet
        assert re.search(rf"Group{name}1st2nd3rd4thGothrough((?!Group)[^%]+%){{20}}", sheet_with(f"Group {name} 1st"))
    assert "Semi-" in sheet_with(stages.index[-1] + stages["group"].iloc[-1])  # the heading, on the table's last sheet

    tab.emulate_media(media="print")
    tab.set_viewport_size({"width": width, "height": 900})  # of the sheet, within its margins
    rights = tab.locator(".tie, table, .chart").evaluate_all("all => all.map(it => it.getBoundingClientRect().right)")
    assert max(rights) <= width


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_a_league_prints_its_results(league, visit, paper):
    text = "".join(printed(visit(league.path), paper))
    results = text[text.index("Resultssofar") : text.index("Howstrongtheteamsare")]
    assert len(re.findall("\\d\N{EN DASH}\\d", results)) == 228


def test_a_group_of_six_has_room_for_its_names(visit, publish):
    teams = ["Switzerland", "Kazakhstan", "Netherlands", "Montenegro", "Luxembourg", "Azerbaijan"]
    groups = {"name": "group", "groups": {"X": teams, "Y": ["Spain", "Italy"]}}
    page = publish(cup(groups, outcomes={"qualified": ["1X", "1Y"]}), played=results("Kazakhstan 1-0 Montenegro"))
    tab = visit(page.path)
    names = tab.locator("#groups tbody th a")
    for width in (375, 1280):
        tab.set_viewport_size({"width": width, "height": 800})
        assert names.evaluate_all("names => names.map(name => name.getClientRects().length)") == [1] * 8

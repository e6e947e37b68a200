"""Draws: their exact chances, reading them from results, and refusing those that cannot be."""

import functools
import itertools
import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from engine.cups import as_toml, assert_near, cup, ratings_for, results, scoring

import scoreline as sl

pytestmark = pytest.mark.filterwarnings("ignore::scoreline.ScorelineWarning")

N = 200_000
# The Champions League's round of 16 in 2022-23, group by group.
WINNERS = dict(
    zip(
        ["Napoli", "Porto", "Bayern", "Tottenham", "Chelsea", "Real Madrid", "Man City", "Benfica"],
        "IPGEESEP",
        strict=True,
    )
)
RUNNERS_UP = dict(
    zip(["Liverpool", "Brugge", "Inter", "Frankfurt", "Milan", "Leipzig", "Dortmund", "Paris"], "EBIGIGGF", strict=True)
)
COUNTRIES = WINNERS | RUNNERS_UP
GROUPS = {
    f"Group {letter}": list(pair)
    for letter, pair in zip("ABCDEFGH", zip(WINNERS, RUNNERS_UP, strict=True), strict=True)
}


def open_rounds(*names, after):
    earlier = [after, *names]
    return [{"name": name, "pots": {"all": [f"winners of {before}"]}} for before, name in itertools.pairwise(earlier)]


def round_of_16():
    tags = {
        "country": {c: [t for t in COUNTRIES if COUNTRIES[t] == c] for c in sorted(set(COUNTRIES.values()))},
        "first": GROUPS,
    }
    stage = {"name": "round_of_16", "legs": 2, "pots": {"second": list(RUNNERS_UP), "first": list(WINNERS)}}
    return cup(
        stage | {"apart": ["country", "first"]},
        *open_rounds("quarter_final", "semi_final", "final", after="round_of_16"),
        tags=tags,
    )


@functools.cache
def may_meet(runner_up, winner):
    return COUNTRIES[runner_up] != COUNTRIES[winner] and [winner, runner_up] not in GROUPS.values()


@functools.cache
def can_pair(runners_up, winners):
    first = min(runners_up, default=None)
    return not first or any(may_meet(first, w) and can_pair(runners_up - {first}, winners - {w}) for w in winners)


WHOLE = math.factorial(8) ** 8  # chances are whole numbers of this many parts, since fractions are slow to add


@functools.cache
def exact_parts(runners_up, winners):
    """UEFA's procedure by recursion: a runner-up, then one of the winners that leave a way to finish."""
    parts = {}
    for runner_up in runners_up:
        open_ = [w for w in winners if may_meet(runner_up, w) and can_pair(runners_up - {runner_up}, winners - {w})]
        for winner in open_:
            later = exact_parts(runners_up - {runner_up}, winners - {winner})
            for pair, part in {(runner_up, winner): WHOLE, **later}.items():
                parts[pair] = parts.get(pair, 0) + part // (len(runners_up) * len(open_))
    return parts


def exact_chances(runners_up, winners):
    return {pair: Fraction(part, WHOLE) for pair, part in exact_parts(runners_up, winners).items()}


def draw_table(rules, n=N, **keywords):
    model = None if isinstance(rules, str) else ratings_for(rules)
    return sl.simulate(rules, model, n=n, seed=1, detail="draw", **keywords).draw.set_index(["team", "opponent"])[
        "chance"
    ]


def fixtures(*pairs):
    return pd.DataFrame(pairs, columns=["home_team", "away_team"]).assign(
        date="2030-02-14", home_score=None, away_score=None
    )


@pytest.mark.sanitize
def test_the_round_of_16_has_the_chances_of_the_real_procedure():
    exact = exact_chances(frozenset(RUNNERS_UP), frozenset(WINNERS))
    assert exact["Liverpool", "Bayern"] == Fraction(1710866449567, 4608866304000)
    table = draw_table(round_of_16())
    assert len(table) == 2 * len(exact)
    assert_near(table[list(exact)], list(map(float, exact.values())), N)


@pytest.mark.sanitize
def test_the_rest_of_a_draw_that_has_begun_follows_the_same_procedure():
    table = draw_table(round_of_16(), played=fixtures(("Leipzig", "Man City"), ("Brugge", "Benfica")))
    exact = exact_chances(frozenset(RUNNERS_UP) - {"Leipzig", "Brugge"}, frozenset(WINNERS) - {"Man City", "Benfica"})
    assert table["Leipzig", "Man City"] == table["Benfica", "Brugge"] == 1
    assert_near(table[list(exact)], list(map(float, exact.values())), N)


@pytest.mark.parametrize(
    ("pairs", "message"),
    [
        ([("Liverpool", "Chelsea")], "Liverpool v Chelsea .* at most 1 of E together"),
        ([("Inter", "Bayern")], "Inter v Bayern .* at most 1 of Group C together"),
        ([("Napoli", "Porto")], "Napoli is in pot first and Porto is in pot first"),
        ([("Paris", "Bayern"), ("Paris", "Porto")], "Paris is already drawn with Bayern"),
        (
            [("Paris", "Porto"), ("Brugge", "Napoli"), ("Milan", "Benfica"), ("Liverpool", "Real Madrid")],
            "after Liverpool v Real Madrid .* cannot be finished",
        ),
    ],
)
def test_a_pairing_against_the_rules_is_named(pairs, message):
    with pytest.raises(sl.ScorelineError, match=message):
        draw_table(round_of_16(), n=10, played=fixtures(*pairs))


@pytest.mark.sanitize
def test_the_2022_world_cup_is_drawn_by_fifas_method():
    table = draw_table("world-cup-2022", redraw=True)
    published = {
        ("Qatar", "United States"): 0.125,
        ("England", "Germany"): 0.1177,
        ("Qatar", "Canada"): 0.165,
        ("Brazil", "Germany"): 0.143,
    }
    assert_near(table[list(published)], list(published.values()), N)
    assert table.groupby("team").sum().tolist() == pytest.approx([3] * 32)
    assert ("Brazil", "Uruguay") not in table
    pd.testing.assert_series_equal(
        draw_table("world-cup-2022", n=500).sort_index(), draw_table("world-cup-2022", n=500, redraw=True).sort_index()
    )


@pytest.mark.sanitize
def test_the_2026_world_cup_keeps_its_top_seeds_apart():
    runs = sl.simulate("world-cup-2026", n=10_000, seed=1, redraw=True).finishes(10_000)
    groups = runs.pivot(index="run", columns="team", values="group").astype(str)
    exact = dict(zip("CEFGHIJKL", [11.11, 11.11, 6.94, 12.10, 12.90, 6.94, 16.87, 8.13, 13.89], strict=True))
    assert_near(
        groups["Spain"].value_counts(normalize=True)[list(exact)], [share / 100 for share in exact.values()], 10_000
    )
    assert (groups["Spain"].isin(list("DEFGHI")) != groups["Argentina"].isin(list("DEFGHI"))).all()
    assert set(groups["United States"]) == {"D"}


def test_standard_errors_are_true_where_runs_share_a_draw():
    """One team is far stronger than the rest, so that much depends on who is drawn with it."""
    pots = {"1": ["A", "B", "C"], "2": ["D", "E", "F"]}
    stage = {"name": "group", "groups": dict.fromkeys("XYZ", ("pot 1", "pot 2")), "pots": pots, "barred": ["A v D"]}
    rules, model = cup(stage, outcomes={"first": ["1X", "1Y", "1Z"]}), scoring(A=4, B=1, C=1, D=1, E=1, F=1)
    forecasts = [sl.simulate(rules, model, n=20_000, seed=seed, threads=1) for seed in range(100)]
    spread, errors = np.std([each.stages.loc["E", "first"] for each in forecasts]), forecasts[0].errors["first"]
    assert errors["E"] == pytest.approx(spread, rel=0.2)
    assert errors["E"] > 2 * errors["D"]


def test_a_redrawn_forecast_shows_what_the_real_draw_did(command):
    redrawn, real = (sl.simulate("world-cup-2022", n=5000, seed=1, redraw=redraw) for redraw in (True, False))
    expected = real.stages["round_of_16"] - redrawn.stages["round_of_16"]
    pd.testing.assert_series_equal(redrawn.draw_effect["round_of_16"].sort_index(), expected.sort_index())
    assert "what the real draw did" in command("simulate", "world-cup-2022", "--redraw", "-n", 500).out


def test_in_an_open_draw_every_opponent_and_ground_is_as_likely():
    teams = [f"Team {k}" for k in range(6)]
    stages = [
        {"name": "first", "pots": {"all": teams}},
        {"name": "second", "pots": {"all": ["winners of first", "Late"]}},
    ]
    rules = cup(*stages, *open_rounds("final", after="second"), host="home")
    forecast = sl.simulate(rules, ratings_for(rules), n=N, seed=1)
    assert_near(forecast.draw["chance"], 1 / 5, N)
    assert_near(forecast.bracket.query("stage == 'first'")["chance"], 1 / 6, N)
    assert forecast.stages.loc["Late", ["first", "second"]].tolist() == [1, 1]


def knockout(size, redrawn):
    """An open draw, followed by more of them or by a fixed bracket."""
    stages, names = (
        [{"name": f"round_of_{size}", "pots": {"all": [f"Team {k}" for k in range(size)]}}],
        range(1, size // 2 + 1),
    )
    while size > 2:
        size //= 2
        later = range(names.stop, names.stop + size // 2)
        ties = {str(name): f"W{names[2 * k]} v W{names[2 * k + 1]}" for k, name in enumerate(later)}
        stages += (
            open_rounds(f"round_of_{size}", after=f"round_of_{2 * size}")
            if redrawn
            else [{"name": f"round_of_{size}", "ties": ties}]
        )
        names = later
    return cup(*stages, host="home" if redrawn else "neutral")


@pytest.mark.parametrize(
    ("size", "redrawn", "seed"),
    [*((16, False, seed) for seed in range(5)), (16, True, 0), (128, True, 0), (64, False, 0)],
)
def test_any_legal_draw_is_read_from_its_results(size, redrawn, seed):
    rules = knockout(size, redrawn)
    model = ratings_for(rules)
    run = sl.play(rules, model, seed)
    played = run.matches[["home_team", "away_team", "home_score", "away_score"]].assign(
        date=pd.date_range("2020-01-01", periods=size - 1)
    )
    played = played.assign(winner=run.matches["winner"].where(run.matches["penalties"] & (played.index % 2 == 0)))
    for count in (size // 4, size // 2 + 2):
        forecast = sl.simulate(rules, model, n=2000, seed=1, played=played[:count])
        met = forecast.opponents.set_index(["stage", "opponent"], append=True)["chance"]
        assert {met[m.home_team, m.stage, m.away_team] for m in run.matches[:count].itertuples()} == {1}
    assert sl.simulate(rules, model, n=100, seed=1, played=played[:-1]).pairings("round_of_2")["chance"].max() >= 0.25


def test_a_later_pairing_reveals_the_bracket_of_an_open_draw():
    rules = knockout(8, redrawn=False)
    first = "Team 0 1-0 Team 1; Team 2 1-0 Team 3; Team 4 1-0 Team 5; Team 6 1-0 Team 7"
    before, after = (
        sl.simulate(rules, ratings_for(rules), n=N, seed=1, played=results(text))
        for text in (first, f"{first}; Team 0 1-0 Team 4")
    )
    assert_near(before.pairings("round_of_4")["chance"], [1 / 3] * 6, N)
    assert after.pairings("round_of_4")["chance"].tolist() == [1, 1]
    assert [{match.home, match.away} for match in after._simulation.coming] == [{"Team 2", "Team 6"}]


def test_drawn_groups_are_read_from_some_of_their_fixtures():
    pots = {str(pot): [f"{land} club {pot}" for land in "NESW"] for pot in (1, 2, 3)}
    stage = {
        "name": "group",
        "pots": pots,
        "groups": {name: ["pot 1", "pot 2", "pot 3"] for name in "ABCD"},
        "apart": ["land"],
    }
    tags = {"land": {land: [f"{land} club {pot}" for pot in (1, 2, 3)] for land in "NESW"}}
    rules = cup(stage, tags=tags, outcomes={"through": [f"1{name}" for name in "ABCD"]})
    pairs = [("N club 1", "E club 2"), ("S club 3", "E club 1"), ("S club 2", "N club 3")]
    table = draw_table(rules, n=20_000, played=fixtures(*pairs))
    assert table[pairs].tolist() == [1, 1, 1]
    assert all(team[0] != opponent[0] and team[-1] != opponent[-1] for team, opponent in table.index)


def test_teams_of_one_earlier_group_are_kept_apart():
    groups = {name: [f"{name} {k}" for k in range(3)] for name in "ABCD"}
    pots = {"second": [f"2{name}" for name in groups], "first": [f"1{name}" for name in groups]}
    stages = [{"name": "group", "groups": groups}, {"name": "quarter_final", "pots": pots, "apart": ["group"]}]
    rules = cup(*stages, *open_rounds("semi_final", "final", after="quarter_final"))
    pairings = sl.simulate(rules, ratings_for(rules), n=20_000, seed=1).pairings("quarter_final")
    assert (pairings["team"].str[0] != pairings["opponent"].str[0]).all()
    assert len(pairings) == 54


@pytest.mark.sanitize
@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"apart": ["land"], "barred": ["D v E"]}, "cannot be made, by the rule: at most 1 of North together$"),
        ({"barred": [f"A v {team}" for team in "BCDEF"]}, "A and B are kept apart; with: A and C"),
        ({"least": {"South": 1}}, "at least 1 of South"),
        ({"apart": ["lands"]}, "unknown kind of tag in `apart` 'lands'"),
        ({"barred": ["A v Z"]}, "unknown team in the limits of the draw of 'first': 'Z'"),
        ({"ties": {"1": "pot all v pot all"}}, "pot all has 6 teams to draw, for 2 seats"),
        ({"ties": {"1": "pot al v A"}}, "unknown pot 'pot al'"),
        (
            {"ties": {"1": "A v B", "2": "pot all v C", "3": "pot all v pot all"}, "apart": ["land"]},
            "A and B cannot be drawn together",
        ),
        ({"pots": {"all": list("ABCDE")}}, "an even number of teams"),
    ],
)
def test_a_draw_that_cannot_be_made_is_refused_when_its_file_is_read(tmp_path, keys, message):
    tags = {"land": {"North": list("ABCD"), "South": list("EF")}}
    stage = {"name": "first", "pots": {"all": list("ABCDEF")}} | keys
    (tmp_path / "cup.toml").write_text(as_toml(stage, tags=tags, outcomes={"through": ["winners of first"]}))
    with pytest.raises(sl.ScorelineError, match=message):
        sl.read_tournament(tmp_path / "cup.toml")


def test_a_final_that_is_drawn_has_a_champion():
    semi_final = {"name": "semi_final", "pots": {"all": ["A", "B", "C", "D"]}}
    rules = cup(semi_final, {"name": "final", "pots": {"all": ["winners of semi_final"]}})
    stages = sl.simulate(rules, scoring(A=1, B=1, C=1, D=1), n=40_000, seed=1).stages
    assert_near(stages["champion"], 0.25, 40_000)

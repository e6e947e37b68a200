"""Groups worked by hand. `=` joins teams that scores cannot separate."""

import numpy as np
import pytest
from engine.cups import HEAD_TO_HEAD_FIRST, OVERALL_FIRST, as_toml, assert_near, league, ratings_for, results, scoring

import scoreline as sl

EURO_2004 = "Denmark 0-0 Italy; Sweden 5-0 Bulgaria; Bulgaria 0-2 Denmark; Italy 1-1 Sweden; Denmark 2-2 Sweden"
CIRCLE = "A 1-0 B; B 2-1 C; C 1-0 A"
NO_WAY_BACK = "A 1-0 B; B 1-0 C; C 1-0 A; A 3-0 D; B 1-0 D; C 2-1 D"

# The scores, the order with overall goal difference first, and the order with head-to-head first.
GROUPS = {
    "Euro 2020, F": (
        "Hungary 0-3 Portugal; Germany 0-1 France; Hungary 1-1 France; Germany 4-2 Portugal; Germany 2-2 Hungary; "
        "Portugal 2-2 France",
        "France Portugal Germany Hungary",
        "France Germany Portugal Hungary",
    ),
    "World Cup 1994, E": (
        "Italy 0-1 Eire; Norway 1-0 Mexico; Italy 1-0 Norway; Mexico 2-1 Eire; Italy 1-1 Mexico; Eire 0-0 Norway",
        "Mexico Eire Italy Norway",
        "Mexico Eire Italy Norway",
    ),
    "Euro 2004, C": (
        f"{EURO_2004}; Italy 2-1 Bulgaria",
        "Sweden Denmark Italy Bulgaria",
        "Sweden Denmark Italy Bulgaria",
    ),
    "with a rout": (
        f"{EURO_2004}; Italy 6-0 Bulgaria",
        "Italy Sweden Denmark Bulgaria",
        "Sweden Denmark Italy Bulgaria",
    ),
    "Euro 2024, E": (
        "Romania 3-0 Ukraine; Belgium 0-1 Slovakia; Slovakia 1-2 Ukraine; Belgium 2-0 Romania; Slovakia 1-1 Romania; "
        "Ukraine 0-0 Belgium",
        "Romania Belgium Slovakia Ukraine",
        "Romania Belgium Slovakia Ukraine",
    ),
    "a second mini-table": (f"{CIRCLE}; A 5-0 D; B 1-0 D; C 3-0 D", "A C B D", "B C A D"),
    "no second mini-table": (f"{CIRCLE}; A 2-1 D; B 1-0 D; C 1-0 D", "B=C A D", "B C A D"),
    "no way back": (NO_WAY_BACK, "A C B D", "A C B D"),
}


def assert_order(scores, order, **rules):
    tournament = league(sorted(order.replace("=", " ").split()), **rules)
    table = sl.simulate(tournament, ratings_for(tournament), n=20_000, seed=1, played=results(scores)).positions
    position = 1
    for tier in (part.split("=") for part in order.split()):
        chances = table.loc[tier, [f"position_{position + k}" for k in range(len(tier))]]
        assert chances.sum(axis=1).tolist() == pytest.approx([1] * len(tier), abs=1e-12)
        assert_near(chances, 1 / len(tier), 20_000)
        position += len(tier)


@pytest.mark.parametrize(("scores", "overall_first", "head_to_head_first"), GROUPS.values(), ids=GROUPS)
def test_worked_groups_under_both_families(scores, overall_first, head_to_head_first):
    assert_order(scores, overall_first, tie_breaks=OVERALL_FIRST)
    assert_order(scores, head_to_head_first, tie_breaks=HEAD_TO_HEAD_FIRST)


def test_la_liga_goes_back_to_head_to_head():
    steps = ["head_to_head_points", "head_to_head_goal_difference", "goal_difference", "goals"]
    assert_order(NO_WAY_BACK, "A B C D", tie_breaks=steps, restart=True)


def test_points_for_a_win_and_deductions():
    scores = "A 1-0 B; A 0-1 C; A 0-1 D; B 0-0 C; B 0-0 D; C 0-0 D"
    assert_order(scores, "C=D A B", tie_breaks=[])
    assert_order(scores, "C=D A=B", tie_breaks=[], win=2)
    assert_order(scores, "D A B C", tie_breaks=[], starting_points={"C": -4})


def test_routs_do_not_overflow_a_table():
    assert_order("A 127-0 B; A 127-0 C; B 127-126 C", "A B C")
    assert_order("A 100-0 B; B 90-0 C; C 100-0 A", "C A B")


@pytest.mark.parametrize("rate", [0.1, 3.5, 9])
def test_a_long_season_does_not_overflow_a_table(rate):
    """With more matches than a batch: few goals, over 255 of them with no rout, and routs."""
    rules, model = league("ABCDEFGH", legs=12), scoring(A=rate, **dict.fromkeys("BCDEFGH", 0.5))
    table = sl.simulate(rules, model, n=1024, seed=1).positions
    matches = sl.scorelines(rules, model, n=1024, seed=1)
    for team, line in table.iterrows():
        at_home = matches.loc[matches["home_team"] == team, ["home_score", "away_score"]]
        away = matches.loc[matches["away_team"] == team, ["away_score", "home_score"]]
        ours, theirs = np.concatenate([at_home, away]).T
        sums = [3 * np.sum(ours > theirs) + np.sum(ours == theirs), ours.sum(), theirs.sum()]
        assert line.filter(like="expected").tolist() == pytest.approx(np.divide(sums, 1024))


@pytest.mark.parametrize("step", ["head_to_head_away_goals", "away_goals", "away_wins"])
def test_away_matches_in_a_group_of_four_that_meets_twice(step):
    """A and B are level on points and goal difference. A scored once at B, and B dropped its points away."""
    at_home = "A 1-0 B; A 0-0 C; A 1-0 D; B 2-1 A; B 1-0 C; B 1-0 D"
    away = "C 0-1 A; D 0-1 A; C 0-0 B; D 0-1 B; C 1-0 D; D 0-1 C"
    assert_order(f"{at_home}; {away}", "A B C D", legs=2, tie_breaks=[step])


def test_the_old_champions_league_group():
    steps = ["head_to_head_points", "head_to_head_goal_difference", "head_to_head_away_goals", "goal_difference"]
    first = "Ash 1-0 Birch; Cedar 1-0 Elm; Ash 1-0 Cedar; Birch 1-0 Elm; Ash 1-0 Elm; Birch 1-0 Cedar"
    second = "Birch 2-1 Ash; Elm 0-1 Cedar; Cedar 0-1 Ash; Elm 0-1 Birch; Elm 0-1 Ash; Cedar 0-1 Birch"
    assert_order(f"{first}; {second}", "Ash Birch Cedar Elm", legs=2, tie_breaks=steps)


def test_fewest_goals_against(tmp_path):
    """Alderwick and Brindlemoor drew and won the rest. Brindlemoor scored more, and conceded more."""
    scores = results(
        "Alderwick 1-1 Brindlemoor; Corvane 0-0 Dunhollow; Alderwick 1-0 Corvane; Brindlemoor 4-3 Dunhollow; "
        "Alderwick 1-0 Dunhollow; Brindlemoor 2-1 Corvane",
        "2026-09-05",
    )
    rules = tmp_path / "youth.toml"
    rules.write_text(as_toml({"name": "league", "tie_breaks": ["head_to_head_points", "goals_against"]}, teams="any"))
    forecast = sl.season(scores, league=rules, n=100)
    assert list(forecast.table.index) == ["Alderwick", "Brindlemoor", "Corvane", "Dunhollow"]
    assert forecast.table.loc["Alderwick", "position_1"] == 1
    assert "level teams by head-to-head, goals against" in forecast.heading

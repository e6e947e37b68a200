"""Which of the shipped ratings a match gets: men's, women's or clubs'."""

import pandas as pd
import pytest
from engine.cups import cup, results

import scoreline as sl


def test_a_club_that_is_named_like_a_country_gets_the_ratings_of_clubs(command):
    run = command("predict", "Monaco", "Lyon")
    assert "Poisson (clubs)" in run.out
    assert f"{sl.shipped_ratings(sides='clubs').match('Monaco', 'Lyon').p_home:.1%}" in run.out


def test_a_misspelt_country_is_looked_for_among_countries(command):
    assert "closest: Italy" in command("predict", "Spain", "Itlay").err


@pytest.mark.parametrize("row", ["Spain,Japan,FIFA Women's World Cup", "Spain Women,Japan Women,Friendly"])
def test_womens_fixtures_get_the_womens_ratings(command, tmp_path, row):
    (tmp_path / "fixtures.csv").write_text(f"home_team,away_team,tournament\n{row}\n")
    run = command("predict", "--fixtures", tmp_path / "fixtures.csv")
    assert "women's national teams" in run.out
    assert f"{sl.shipped_ratings(sides='women').match('Spain', 'Japan').p_home:.1%}" in run.out


def test_womens_clubs_do_not_get_the_ratings_of_their_mens_sides(command, tmp_path):
    (tmp_path / "fixtures.csv").write_text("home_team,away_team,tournament\nArsenal,Chelsea,Women's Super League\n")
    assert "no ratings of women's clubs" in command("predict", "--fixtures", tmp_path / "fixtures.csv").err


def nations(label):
    return results("Spain 1-0 Japan; Japan 2-1 Spain; Spain 1-1 Japan", "2020-01-01").assign(tournament=label)


def a_final(**keys):
    return cup({"name": "final", "ties": {"1": "Spain v Japan"}}, **keys)


@pytest.mark.parametrize(("sides", "label"), [("women", "Kirin Cup"), ("men", "SheBelieves Cup")])
def test_a_cup_refuses_the_results_of_the_other_sex(sides, label):
    with pytest.raises(sl.ScorelineError, match=f"^{sides}'s results are needed"):
        sl.simulate(a_final(sides=sides), results=nations(label), n=10)


@pytest.mark.filterwarnings("ignore::scoreline.ScorelineWarning")
def test_a_cup_that_does_not_say_whose_it_is_goes_by_its_results():
    rows = nations("SheBelieves Cup")
    unsaid, said = (sl.simulate(a_final(**keys), results=rows, n=1000, seed=1) for keys in ({}, {"sides": "women"}))
    assert unsaid.stages.equals(said.stages)


def test_womens_names_find_the_womens_ratings(command):
    chance = sl.shipped_ratings(sides="women").match("Spain", "Italy").p_home
    assert f"{chance:.1%}" in command("predict", "Spain Women", "Italy Women").out


def test_the_latest_results_for_two_clubs_are_those_of_clubs(command, server):
    command("predict", "Arsenal", "Chelsea", "--results", "latest")
    assert any(path.endswith("E0.csv") for path in server.asked)
    assert "results.csv" not in server.asked


def test_ratings_of_clubs_are_updated_with_the_latest_results_of_clubs(command, server, league_sample, tmp_path):
    command("fit", league_sample, "--save", tmp_path / "clubs.json")
    command("fit", "--ratings", tmp_path / "clubs.json")
    assert any(path.endswith("E0.csv") for path in server.asked)
    assert "results.csv" not in server.asked


def test_a_built_in_mens_cup_is_not_turned_into_a_womens_one_by_its_results():
    with pytest.raises(sl.ScorelineError, match=r"^men's results are needed"):
        sl.simulate("world-cup-2022", results=nations("SheBelieves Cup"), n=10)


def test_a_cups_own_matches_as_results_update_the_shipped_ratings():
    rows = results("Germany 2-0 Scotland; Hungary 1-1 Switzerland", "2024-06-14").assign(neutral=True)
    given, played = (sl.simulate("euro-2024", n=1000, seed=1, **{name: rows}) for name in ("results", "played"))
    assert "as shipped" in given.heading
    assert given.model.ratings.loc["Germany", "strength"] > played.model.ratings.loc["Germany", "strength"]
    on_the_eve = [each.timeline[:24].set_index("team").sort_index() for each in (given, played)]
    pd.testing.assert_frame_equal(*on_the_eve)

"""What Elo and Bradley-Terry must do alike, as any model does."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from models.invented import history

import scoreline as sl
from scoreline.files import bundled

LEAGUE = bundled("samples", "premier-league.csv")
FINAL = """
version = 1
name = "Cup"
host = "Club 00"
[[stage]]
name = "final"
ties = { 1 = "Club 00 v Club 01" }
"""
each_model = pytest.mark.parametrize("model", [sl.Elo(), sl.BradleyTerry()], ids=lambda model: model.name)


def version_1(name):
    return Path(__file__).with_name(f"version-1-{name}.json")


@each_model
def test_the_kernel_plays_the_models_own_chances(tmp_path, model):
    (cup := tmp_path / "cup.toml").write_text(FINAL)
    fitted, runs = model.fit(history()), 400_000
    match = fitted.match("Club 00", "Club 01")
    played = sl.scorelines(cup, fitted, runs, 1, extra_time="none")
    margin = np.sign(played["home_score"] - played["away_score"])
    error = 4 * 0.5 / runs**0.5
    assert [(margin == side).mean() for side in (1, 0, -1)] == pytest.approx(match.outcomes, abs=error)
    assert sl.simulate(cup, fitted, runs, 1).stages["champion"]["Club 00"] == pytest.approx(match.p_advance, abs=error)
    assert sl.scorelines(cup, fitted, 100, 1)["extra_time"].any() == (model.name != "elo")
    assert sl.scorelines(cup, fitted, 100, 1, extra_time="full")["extra_time"].any()


@each_model
def test_later_results_leave_no_trace(model):
    matches = history()
    early, cut = model.fit(matches, "2016-01-01"), model.fit(matches[matches["date"] < "2016-01-01"], "2016-01-01")
    assert early.to_saved() == cut.to_saved()


@each_model
def test_a_saved_model_comes_back(tmp_path, model):
    fitted, fixtures = model.fit(history()), history(weeks=2)
    fitted.save(tmp_path / "model.json")
    loaded = sl.read_ratings(tmp_path / "model.json")
    assert loaded.ratings.equals(fitted.ratings)
    assert loaded.predict(fixtures, markets=True).equals(fitted.predict(fixtures, markets=True))
    with pytest.raises(sl.ScorelineError, match="a saved file keeps none"):
        _ = loaded.rating_history


@pytest.mark.parametrize("name", ["elo", "bradley-terry", "consensus"])
def test_version_1_stays_readable(name):
    fixture = pd.DataFrame({"home_team": ["Ajax"], "away_team": "Köln", "neutral": True})
    forecast = sl.read_ratings(version_1(name)).predict(fixture).iloc[0]
    assert forecast["p_home"] / forecast["p_away"] == pytest.approx(10)


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("elo", {"rating": [1, 2]}, "rating has 2 values for 3 teams"),
        ("elo", {"scale": 0}, "scale must be"),
        ("bradley-terry", {"rating": [0, float("nan"), 0]}, "rating of Köln"),
        ("bradley-terry", {"draw": 0}, "draw must be"),
        ("bradley-terry", {"uncertainty": {"error": [1]}}, "error has 1 values"),
        ("consensus", {"log_ability": [0, 0, 1500]}, "log_ability of Lyon"),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, name, change, message):
    (file := tmp_path / "model.json").write_text(json.dumps(json.loads(version_1(name).read_bytes()) | change))
    with pytest.raises(sl.ScorelineError, match=f"model.json: .*{message}"):
        sl.read_ratings(file)


@each_model
def test_backtests_and_tuning(tmp_path, model):
    matches = history(teams=8, weeks=100)
    scores = sl.backtest(matches, model, start="2016-01-01", refit="year").summary["rps"]
    assert scores[model.name] < scores["base rates"]
    tuning = sl.tune(matches, model, only="spread" if model.name != "elo" else "home_advantage", threads=1)
    tuning.save(tmp_path / "tuned.toml")
    assert tuning.gain > 0
    assert sl.read_constants(tmp_path / "tuned.toml") == tuning.model


def test_the_options_reach_the_models(command):
    results = sl.read_results(LEAGUE)
    for model, options in {
        "elo": (sl.Elo(k={"other": 12}, home_advantage=60), ["--k", "other=12", "--home-advantage", 60]),
        "bradley-terry": (sl.BradleyTerry(draws=False, dynamic=False), ["--without", "draws,dynamic"]),
    }.values():
        run = command("fit", LEAGUE, "--model", model.name, *options, "--format", "json")
        ratings = model.fit(results).ratings
        assert pd.DataFrame(json.loads(run.out)).set_index("team")[ratings.columns].equals(ratings)


def test_a_table_of_elo_ratings_on_the_command_line(command, tmp_path):
    (table := tmp_path / "elo.csv").write_text("Team,Elo\nPeru,1900\nChile,1600\n")
    run = command("predict", "Peru", "Chile", "--ratings", table, "--scale", 400, "--draw", 1, "--format", "json")
    assert json.loads(run.out)[0]["p_home"] == pytest.approx(10 / (11 + 10**0.5))
    assert "no home advantage" not in run.err


@pytest.mark.parametrize("name", ["elo", "bradley-terry", "poisson"])
def test_the_history_of_one_team(command, name):
    rows = json.loads(command("fit", LEAGUE, "--model", name, "--history", "arsenal", "--format", "json").out)
    assert {row["team"] for row in rows} == {"Arsenal"}
    assert len(rows) == {"elo": 4 * 38, "bradley-terry": 4, "poisson": 50}[name]


@pytest.mark.parametrize("listed", [{"rank": [40, 7, 9, 1]}, {"points": [1, 30, 20, 99]}])
def test_a_ranking_is_compared_among_the_teams_in_both(listed):
    theirs = pd.DataFrame({"team": ["Ajax", "Koln", "Lyon", "Roma"], **listed})
    with pytest.warns(sl.ScorelineWarning, match="left out Roma"):
        table = sl.compare_ranking(sl.read_ratings(version_1("elo")), theirs)
    assert table["difference"].to_dict() == {"Ajax": -2, "Lyon": 0, "Köln": 2}
    assert table.attrs["mean_squared_difference"] == pytest.approx(8 / 3)


def test_a_ranking_on_the_command_line(command, tmp_path):
    (file := tmp_path / "list.csv").write_text("Rank,Team\n1,Hull City\n2,Chelsea\n")
    assert "Mean squared rank difference 1.0, of 2 teams" in command("fit", LEAGUE, "--against", file).out
    file.write_text("Team,Shirt\nChelsea,blue\n")
    assert "needs a column rank or points" in command("fit", LEAGUE, "--against", file).err


def test_a_ranking_may_not_list_a_club_under_two_names():
    theirs = pd.DataFrame({"team": ["Man City", "Arsenal", "Manchester City"], "rank": [1, 2, 3]})
    with pytest.raises(sl.ScorelineError, match="Manchester City is already listed as Man City"):
        sl.compare_ranking(sl.shipped_ratings(sides="clubs"), theirs)

import json
from pathlib import Path

import pandas as pd
import pytest
from models.invented import history

import scoreline as sl
from scoreline.files import bundled

SAMPLE = bundled("samples", "premier-league.csv")
CUP = "concacaf-nations-league-finals-2024"


@pytest.fixture(autouse=True)
def _scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def records(run):
    assert run.status == 0, run.err
    return pd.DataFrame(json.loads(run.out))


def test_tuned_constants_are_saved_for_other_commands(command):
    chosen = records(command("tune", SAMPLE, "--only", "half_life,shared", "--save", "tuned.toml", "--format", "json"))
    command("fit", SAMPLE, "--constants", "tuned.toml", "--save", "fit.json")
    assert chosen["constant"].tolist() == ["half_life", "shared"]
    assert [sl.read_ratings("fit.json").constants[name] for name in chosen["constant"]] == chosen["chosen"].tolist()


def test_tune_says_when_an_optimum_is_on_a_bound(command):
    history(home_advantage=-0.5).to_csv("results.csv", index=False)
    assert "home_advantage is on the bound" in command("tune", "results.csv", "--only", "home_advantage").err


def test_a_backtest_ties_with_its_own_predictions_and_beats_poor_constants(command):
    command("backtest", SAMPLE, "--from", "2016-08-01", "--predictions", "own.csv")
    Path("poor.toml").write_text("strength_ridge = 10000")
    options = "--from 2016-08-01 --against own.csv --against poor.toml --table comparison --format json"
    table = records(command("backtest", SAMPLE, *options.split())).set_index(["metric", "against"]).loc["rps"]
    assert pd.read_csv("own.csv").columns[:6].tolist() == [
        "date",
        "home_team",
        "away_team",
        "p_home",
        "p_draw",
        "p_away",
    ]
    assert table.loc["own", ["matches", "difference"]].tolist() == pytest.approx([380, 0])
    assert table.loc["poor", "difference"] < -0.02


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [(["tune"], "Extra loss"), (["backtest"], "not seen before"), (["backtest", "--table", "scorelines"], "1-1")],
)
def test_text_fits_80_columns(command, arguments, expected):
    text = command(*arguments, SAMPLE).out
    assert expected in text
    assert max(map(len, text.splitlines())) <= 80


@pytest.fixture
def finals():
    """Invented results of a real cup."""
    rows = [
        "21,United States,Jamaica,0,1",
        "21,Panama,Mexico,2,0",
        "24,Mexico,United States,1,0",
        "24,Jamaica,Panama,3,1",
    ]
    Path("played.csv").write_text(
        "date,home,away,home_score,away_score\n" + "".join(f"2024-03-{row}\n" for row in rows)
    )
    return ["score", CUP, "--played", "played.csv", "-n", 1000, "--seed", 1]


def test_a_tournament_is_scored_from_its_eve(command, finals):
    Path("even.csv").write_text("team,champion\nUSA,0.25\nMexico,0.25\nPanama,0.25\nJamaica,0.25\n")
    table = records(command(*finals, "--against", "even.csv", "--format", "json")).set_index(["forecast", "stage"])
    title = sl.simulate(CUP, n=1000, seed=1).stages["champion"]
    assert table.loc["scoreline", "champion"]["brier"] == pytest.approx(
        ((title - (title.index == "Jamaica")) ** 2).mean()
    )
    assert table.loc["even", "all"]["brier"] == 0.1875


def test_a_tournament_is_not_scored_with_ratings_that_saw_it(command, finals):
    command("fit", "played.csv", "--save", "seen.json")
    run = command(*finals, "--ratings", "seen.json")
    assert run.status == 1
    assert "not before" in run.err

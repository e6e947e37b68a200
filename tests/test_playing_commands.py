"""simulate, play, needs and tournaments, as a user types them."""

import io
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import scoreline as sl

QUICK = ("-n", "5,000", "--seed", 1)
FINALS = "concacaf-nations-league-finals-2024"


def table(run):
    assert run.status == 0, run.err
    return pd.read_csv(io.StringIO(run.out), index_col=0)


def test_csv_is_the_table_of_the_api_and_nothing_else(command):
    run = command("simulate", "world-cup-2026", *QUICK, "--format", "csv")
    assert run.out.startswith("team,group,round_of_32,round_of_16,quarter_final,semi_final,final,champion\n")
    pd.testing.assert_frame_equal(table(run), sl.simulate("world-cup-2026", n=5000, seed=1).stages, rtol=1e-14)
    assert "as shipped, up to 2026-06-10; seed 1" in run.err


@pytest.mark.parametrize(
    "name",
    ["stages", "positions", "opponents", "finals", "semi-finals", "bracket", "scores", "endings", "odds", "errors"],
)
def test_every_table_as_text_and_json(command, name):
    text = command("simulate", "world-cup-2026", *QUICK, "--table", name).out
    assert max(map(len, text.splitlines())) <= 80
    assert " 100%" not in text
    assert " 0%" not in text
    assert len(json.loads(command("simulate", "world-cup-2026", *QUICK, "--table", name, "--format", "json").out)) > 5


def test_played_results_need_only_dates_teams_and_scores(command, tmp_path):
    (file := tmp_path / "played.csv").write_text("date,home,away,score\n2024-03-21,USA,Jamaica,3-1\n")
    assert table(command("simulate", FINALS, *QUICK, "--played", file, "--format", "csv")).loc["Jamaica", "final"] == 0
    assert "100%" in command("simulate", FINALS, *QUICK, "--played", file).out.split("United States")[1].split("\n")[0]
    before = command("simulate", FINALS, *QUICK, "--played", file, "--as-of", "2024-03-21", "--format", "csv")
    assert table(before).loc["Jamaica", "final"] > 0


@pytest.mark.usefixtures("rough_odds")
@pytest.mark.parametrize("rows", ["", "\n,,,\n", "2024-03-21,USA,Jamaica,\n", "2023-03-21,USA,Jamaica,3-1\n"])
def test_a_played_file_with_nothing_to_lock_in_gives_the_plain_forecast(command, tmp_path, rows):
    (file := tmp_path / "played.csv").write_text("date,home,away,score\n" + rows)
    (odds := tmp_path / "odds.csv").write_text("team,odds\nUSA,2\nMexico,3\nPanama,8\nJamaica,9\n")
    for arguments in (("simulate", FINALS, *QUICK), ("consensus", odds, "--tournament", FINALS)):
        run = command(*arguments, "--played", file, "--format", "csv")
        assert table(run).equals(table(command(*arguments, "--format", "csv")))
        assert "none is locked in" in run.err
        assert "venues" not in run.err


def test_ratings_that_lack_teams_name_them_all(command, tmp_path):
    (file := tmp_path / "ratings.csv").write_text("team,attack,defense\nUSA,0,0\nMexico,0,0\nJamaika,0,0\n")
    error = command("simulate", FINALS, "--ratings", file).err
    assert "lack 2 teams of Concacaf Nations League Finals 2024: Panama, Jamaica (closest: Jamaika)" in error


@pytest.mark.parametrize(("options", "title"), [(["--model", "elo"], "Elo"), (["--half-life", 1], "Poisson")])
def test_a_league_is_fitted_with_the_model_and_constants_given(command, tmp_path, options, title):
    league = (Path(__file__).parents[1] / "data" / "samples" / "premier-league.csv", "--as-of", "2017-02-01", *QUICK)
    changed, plain = (table(command("season", *league, "--format", "csv", *more)) for more in (options, []))
    assert (changed["expected_points"] - plain["expected_points"]).abs().max() > 0.3
    assert title in command("report", *league, *options, "--only", "races", "-o", tmp_path / "page.html").err
    assert "can only change a fit" in command("report", FINALS, *options, "-o", tmp_path / "page.html").err


def test_played_results_of_another_league_are_passed_over(command, tmp_path):
    (league := tmp_path / "league.csv").write_text("date,home,away,score\n2020-08-21,A,B,1-0\n2020-08-28,C,A,2-2\n")
    (other := tmp_path / "other.csv").write_text("date,home,away,score\n2020-08-29,X,Y,3-1\n")
    run = command("season", league, *QUICK, "--played", other, "--format", "csv")
    assert table(run)["played"].to_dict() == {"A": 2, "B": 1, "C": 1}
    assert "no row of" in run.err


def test_results_of_a_finished_tournament_give_the_forecast_of_its_eve(command, real_data):
    results = real_data / "international" / "results.csv"
    arguments = ("simulate", "world-cup-2026", "-n", 200_000, "--seed", 1, "--format", "csv")
    fitted = table(command(*arguments, "--results", results))
    pd.testing.assert_frame_equal(fitted, table(command(*arguments)), atol=2e-4)
    assert fitted.index[:2].tolist() == ["Spain", "Argentina"]
    assert fitted.loc["Spain", "champion"] == pytest.approx(0.135, abs=0.004)
    assert table(command(*arguments, "--fixed-ratings")).loc["Spain", "champion"] == pytest.approx(0.15, abs=0.005)


def test_results_of_a_tournament_under_way_are_locked_in(command, real_data):
    run = command(
        "simulate", "world-cup-2026", *QUICK, "--results", real_data / "results-files" / "martj42_2026-06-24_tail.csv"
    )
    assert "48 of 104 matches played" in run.out
    assert "up to 2026-06-23" in run.out


def test_a_what_if_shows_its_change(command):
    changed = table(command("simulate", FINALS, *QUICK, "--assume", "Jamaica beats USA", "--format", "csv"))
    plain = table(command("simulate", FINALS, *QUICK, "--format", "csv"))
    assert changed.loc["Jamaica", "final_change"] == pytest.approx(1 - plain.loc["Jamaica", "final"])
    assert (
        f"+{100 * changed.loc['Jamaica', 'final_change']:.1f}"
        in command("simulate", FINALS, *QUICK, "--assume", "Jamaica beats USA").out
    )


def test_another_host(command):
    def mexico(*hosts):
        return table(command("simulate", FINALS, *QUICK, "--format", "csv", *hosts)).loc["Mexico", "champion"]

    assert mexico() < mexico("--host", "neutral") < mexico("--host", "Mexico")
    assert mexico() < mexico("--host", "USA", "--host", "Mexico=0.5") < mexico("--host", "USA", "--host", "Mexico")


def test_play_tells_a_whole_tournament(command):
    text = command("play", "world-cup-2026", "--seed", 3).out
    assert text == command("play", "world-cup-2026", "--seed", 3).out
    for part in (
        "Group L",
        "Third place",
        "a.e.t.",
        "on penalties",
        f"Champion: {sl.play('world-cup-2026', seed=3).champion}",
    ):
        assert part in text
    assert len(table(command("play", "world-cup-2026", "--format", "csv"))) == 104


def test_needs(command):
    assert "Scotland against Haiti" in command("needs", "scotland", "world-cup-2026", *QUICK).out
    assert "closest: Scotland" in command("needs", "Scotlnd", "world-cup-2026").err


def test_a_printed_tournament_plays_like_the_built_in_one(command, tmp_path):
    assert "euro-2024" in command("tournaments").out
    command("tournaments", "euro-2024", "-o", tmp_path / "mine.toml")
    assert command("simulate", tmp_path / "mine.toml", *QUICK).out == command("simulate", "euro-2024", *QUICK).out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["wc-2026"], "world-cup-2026"),
        (["euro-2024", "-n", "0"], "n must be"),
        (["euro-2024", "-n", "10.000"], "'10.000' is not a whole number"),
        (["euro-2024", "-n", "1,5"], "'1,5' is not a whole number"),
        (["euro-2024", "-n", "many"], "'many' is not a whole number"),
        (["euro-2024", "--seed", "-1"], "seed must be"),
        ([FINALS, "--table", "positions"], "has no groups"),
    ],
)
def test_errors(command, arguments, message):
    run = command("simulate", *arguments)
    assert run.status != 0
    assert message in run.err
    assert not run.out


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_long_run_shows_a_bar_and_stops_on_ctrl_c():
    import pty

    ours, theirs = pty.openpty()
    arguments = [sys.executable, "-m", "scoreline", "simulate", "euro-2024", "-n", "1e12"]
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731 (a background job inherits it ignored)
    with subprocess.Popen(arguments, stderr=theirs, env=os.environ | {"TERM": "xterm"}, preexec_fn=restore) as process:
        os.close(theirs)
        try:
            shown = b""
            while b"Playing" not in shown:
                shown += os.read(ours, 4096)
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
        finally:
            process.kill()
            os.close(ours)


def test_csv_is_utf8_whatever_the_locale():
    arguments = [sys.executable, "-m", "scoreline", "simulate", "world-cup-2026", "-n", "10", "--format", "csv"]
    run = subprocess.run(arguments, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"}, check=True)
    assert "Curaçao" in run.stdout.decode()

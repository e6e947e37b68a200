import json
from datetime import date, timedelta
from unittest.mock import ANY

import pandas as pd
import pytest

FILE = """Our results

Day played,Home,Away,Score
01/02/2024,USA,Peru,1-1 (4-2)
01/02/2024,United States,Peru,1-1 (4-2)
Day played,Home,Away,Score
,,,
02/02/2024,Alderwick United FC,Peru,3-0
03/02/2024,Peru,Ald Utd,0-2
04/02/2024,[red]Hill,Dale,0-0
05/02/2024,Dale,Peru,
"""
OPTIONS = ["--columns", "date=Day played", "--date-format", "dmy"]


def test_the_account_of_a_file(saved, command):
    file = saved(FILE)
    run = command("check", file, *OPTIONS, "--format", "json")
    assert json.loads(run.out) == {
        **{"played": 4, "unplayed": 1, "teams": 6, "home_goals": 4, "away_goals": 3, "neutral": 0, "shootouts": 1},
        **{"first_date": "2024-02-01", "last_date": "2024-02-05", "last_result": "2024-02-04"},
        "passed_over": {"blank": 2, "titles": 1, "repeated_headers": 1, "repeats": 1, "unknown_sides": 0, "byes": 0},
        **{"awarded": 0, "cancelled": 0, "awarded_matches": [], "cancelled_matches": [], "withdrawn": []},
        **{"evidence": {}, "evidence_left_out": {}, "women": 0, "future_results": [], "possible_repeats": []},
        "encodings": {str(file): "utf-8"},
        "columns": {str(file): {"date": "Day played", "home_team": "Home", "away_team": "Away", "score": "Score"}},
        "aliases": {"USA": "United States"},
        "look_alikes": [["Alderwick United FC", "Ald Utd"]],
        "unconnected": [["[red]Hill", "Dale"]],
        "competitions": ANY,
    }
    assert "counted once" in run.err


def test_text_and_csv(saved, command):
    aliases = saved("Ald Utd,Alderwick United FC\n", "aliases.csv")
    text = " ".join(command("check", saved(FILE), *OPTIONS, "--aliases", aliases).out.split())
    assert "Ald Utd = Alderwick United FC" in text
    assert "Look-alike names none Unconnected teams ([red]Hill, Dale)" in text
    assert command("check", saved(FILE), *OPTIONS, "--format", "csv").out.splitlines()[1].startswith("4,1,6,4,3,")


def test_the_age_of_the_last_result(saved, command):
    assert "9 days ago" in command("check", saved(f"date,home,away,score\n{date.today() - timedelta(9)},A,B,1-0\n")).out


@pytest.mark.parametrize(
    ("options", "message"),
    [([], "no column for date"), (OPTIONS[:2], "--date-format"), (["--columns", "date"], "COLUMN=HEADING")],
)
def test_bad_input_stops_it(saved, command, options, message):
    run = command("check", saved(FILE), *options)
    assert (run.status, run.out) == (1, "")
    assert message in run.err


def test_real_files_give_their_totals(real_data, command):
    folder = real_data / "results-files"
    index = pd.read_csv(folder / "INDEX.csv", index_col="file").iloc[:, :7]
    index.loc["martj42_2026-06-24_tail.csv", ["played", "home_goals", "away_goals"]] -= [
        1,
        4,
        1,
    ]  # a 4-1 is there twice
    for name, totals in index.to_dict("index").items():
        found = json.loads(command("check", folder / name, "--format", "json").out)
        assert {key: found[key] for key in totals} == totals, name


@pytest.mark.parametrize(
    ("heading", "first_leg", "second_leg", "shootouts"),
    [
        ("pens", "1-0,", "1-0,4-3", 1),
        ("pens", "1-0,", "1-0,3-4", 1),
        ("note", "1-0,", "1-0 (4-3 pens),", 1),
        ("winner", "1-0,", "1-0,Porto", 1),
        ("winner", "1-0,Lyon", "1-0,Lyon", 1),
        ("winner", "1-0,Lyon", "1-0 (4-3 pens),Porto", 1),
        ("winner", "1-0,Lyon", "1-0,Porto", 0),  # each match's own winner
        ("winner", "3-0,", "1-0,Lyon", 0),  # on aggregate
    ],
)
def test_a_shoot_out_after_a_second_leg_is_counted(saved, checked, heading, first_leg, second_leg, shootouts):
    rows = f"date,home,away,score,{heading}\n2024-03-05,Lyon,Porto,{first_leg}\n2024-03-12,Porto,Lyon,{second_leg}\n"
    assert checked(saved(rows))["shootouts"] == shootouts

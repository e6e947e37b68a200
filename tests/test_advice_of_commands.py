"""Each refusal of a command that gives advice, and each way out that it names."""

import re
import shlex
from datetime import date

import pandas as pd
import pytest
from engine.cups import as_toml, results
from forecast.leagues import TOWNS, as_fixtures, season_of

import scoreline as sl

FOUR = ["Spain", "Italy", "Wales", "Peru"]
SEMIS = {"name": "semi_final", "ties": {"1": "Spain v Italy", "2": "Wales v Peru"}}
FINAL = {"name": "final", "ties": {"3": "W1 v W2"}}
DATES = {"start": date(2025, 6, 1), "end": date(2025, 6, 30)}
HISTORY = season_of(FOUR, "2024-08-03", legs=10).assign(neutral=False)
CUP = results("Spain 1-0 Italy; Wales 2-0 Peru; Spain 1-1 Wales, Wales", "2025-06-02").assign(neutral=True)
LEAGUE = season_of(TOWNS[:6], "2024-08-03")
AS_DIVISION = LEAGUE.assign(Div="X1").rename(columns={"date": "Date"})
POTS = {"name": "semi_final", "pots": {"1": ["W1", "W2"], "2": ["Chile", "Ghana"]}}


def league_rules(**keys):
    return as_toml({"name": "league", "legs": 2}, teams=6, calendar="autumn_to_spring", **keys)


def drawn_cup(**limits):
    tags = {"zone": {"South": ["Spain", "Chile", "Ghana"]}}
    last = {"name": "final", "ties": {"9": "W3 v W4"}}
    return as_toml(SEMIS | {"name": "first"}, POTS | limits, last, tags=tags)


def odds(**prices):
    return pd.DataFrame({"team": FOUR} | prices)


FILES = {
    "cup.toml": as_toml(SEMIS, FINAL, **DATES),
    "own.toml": as_toml(SEMIS, FINAL, **DATES).replace("Peru", "Ashby"),
    "youth.toml": as_toml(SEMIS, FINAL, name="U17 Cup", label="U17 Cup"),
    "group.toml": as_toml({"name": "group", "groups": {"A": FOUR}}),
    "three.toml": as_toml({"name": "group", "groups": {"A": FOUR[:3]}}),
    "pots.toml": as_toml(
        {"name": "group", "groups": {"A": FOUR[:2], "B": FOUR[2:]}, "pots": {"1": FOUR[::2], "2": FOUR[1::2]}},
        {"name": "final", "ties": {"1": "1A v 1B"}},
        **DATES,
    ),
    "apart.toml": drawn_cup(apart=["zone"]),
    "loose.toml": drawn_cup(),
    "unlisted.toml": league_rules(),
    "listed.toml": league_rules(divisions=["X1"]),
    "preset.toml": 'version = 1\nmodel = "poisson"\npreset = "league"\n',
    "history.csv": HISTORY,
    "u17.csv": HISTORY.assign(tournament="U17 Cup"),
    "spelt.csv": HISTORY.replace("Peru", "Ashbee"),
    "ashby.csv": HISTORY.replace("Peru", "Ashby"),
    "aliases.csv": "alias,name\nAshbee,Ashby\n",
    "cup.csv": CUP,
    "all.csv": pd.concat([HISTORY, CUP]),
    "old.csv": season_of(FOUR, "1899-01-07"),
    "first.csv": CUP.head(1),
    "upset.csv": results("Spain 0-1 Italy", "2025-06-02"),
    "no-winner.csv": CUP.drop(columns="winner"),
    "cancelled.csv": HISTORY.head(6).assign(status=lambda rows: (rows.isin(["Peru"]).any(axis=1)).map({True: "void"})),
    "awarded.csv": HISTORY.head(6).assign(status=lambda rows: (rows.isin(["Peru"]).any(axis=1)).map({True: "awarded"})),
    "league.csv": LEAGUE,
    "half.csv": LEAGUE.head(15),
    "listed.csv": as_fixtures(LEAGUE, LEAGUE.date[15]),
    "next.csv": as_fixtures(season_of(TOWNS[:6], "2025-08-02"), "2025-01-01"),
    "rounds.csv": LEAGUE.drop(columns="date").assign(round=LEAGUE.index // 3 + 1).head(18),
    "fixtures.csv": CUP[["home_team", "away_team", "neutral"]],
    "many.csv": "home,away\n" + "Spain,Italy\n" * 20_001,
    "odds.csv": odds(One=[2, 4, 6, 8]),
    "net.csv": odds(One=[1.05, 1.6, 4.5, 7]),
    "stray.csv": odds(One=[2, 4, 6, 8], Two=[2.1, 4, 6, 7], Three=[30, 40, 50, 60]),
    "mixed.csv": odds(One=["1/1", "3/1", "5/1", "7/1"], Two=[2.1, 4, 6, 7], Three=[2, 4, 6, 8]),
    "new-odds.csv": odds(One=[1.7, 99, 4, 5]).drop(index=1),
    "factors.csv": "team,attack,defense\nSpain,1.3,0.7\nItaly,1,1\nWales,0.7,1.3\n",
    "logs.csv": "team,attack,defense\nSpain,0.56,0.36\nItaly,0.3,0\nWales,-0.06,-0.26\n",
    "based.csv": "team,attack,defense,base\nSpain,1.3,0.7,0\nItaly,1,1,0\nWales,0.7,1.3,0\n",
}

CUP_NOW = "simulate cup.toml --as-of 2025-06-03"
ON_ODDS = "predict Spain Italy --tournament cup.toml --odds odds.csv"
# The command, its advice, and the commands that follow it. "+" stands for the command that was refused.
REFUSALS = [
    # Cups
    (CUP_NOW, "with --played, or among earlier ones with --results", "+ --results all.csv", "+ --played cup.csv"),
    ("simulate cup.toml cup.csv", "with .*--played", "simulate cup.toml --played cup.csv"),
    ("score cup.toml", "among earlier ones", "+ --results all.csv", "+ --played cup.csv"),
    ("score cup.toml --played no-winner.csv", "add a `winner` column", "score cup.toml --played cup.csv"),
    ("simulate pots.toml --redraw --played first.csv", "give no results", "simulate pots.toml --redraw"),
    (
        "simulate own.toml",
        "Give earlier results of them, --aliases .* or --ratings equal",
        *("+ --results ashby.csv", "+ --results spelt.csv --aliases aliases.csv", "+ --ratings equal"),
    ),
    ("simulate youth.toml", "--results, or give --ratings equal", "+ --results history.csv", "+ --ratings equal"),
    (
        "simulate group.toml --played cancelled.csv",
        "take it out of the tournament's file, or mark its matches as awarded",
        *("simulate three.toml --played cancelled.csv", "simulate group.toml --played awarded.csv"),
    ),
    ("simulate apart.toml", "loosen its limits, or give the results", "simulate loose.toml", "+ --played upset.csv"),
    ("simulate cup.toml --assume Spain", "as in 'Spain 2-1", "simulate cup.toml --assume 'Spain 2-1 Italy'"),
    ("simulate cup.toml --adjust Spain", "attack -10%", "simulate cup.toml --adjust 'Spain attack -10%'"),
    ("simulate cup.toml --table timeline", "among earlier ones", "+ --results all.csv", "+ --played cup.csv"),
    ("simulate pots.toml --table draw-effect", "with --redraw", "+ --redraw"),
    ("simulate cup.toml --legs 2", "is for a league's results", "simulate league.csv --legs 2"),
    ("simulate cup.toml --market-weight 0.5", "need --odds", "+ --odds odds.csv"),
    ("simulate cup.toml --odds odds.csv --host Spain", "need --market-weight", "+ --market-weight 0.5"),
    ("simulate cup.toml --threads 1 --scheduler nowhere", "but not both", "simulate cup.toml --threads 1"),
    ("simulate cup.toml --plot-kind survival", "needs --plot FILE", "+ --plot plot.svg"),
    # Leagues
    ("season unlisted.toml", "give its results with --results", "+ --results league.csv"),
    ("season listed.toml --source open", "no open source: give its results with --results", "+ --results league.csv"),
    ("season unlisted.toml league.csv --league unlisted.toml", "leave out --league", "season unlisted.toml league.csv"),
    ("season league.csv --league cup.toml", "simulate it", "simulate cup.toml"),
    ("season rounds.csv --as-of 2024-09-01", "add a column of them", "season league.csv --as-of 2024-09-01"),
    ("season league.csv --deduct Ashby", "Everton=6@2023-11-17", "season league.csv --deduct Ashby=6@2024-09-17"),
    ("needs Ashby half.csv", "list it as a fixture", "needs Ashby listed.csv"),
    (
        "season league.csv --ratings league.json --table timeline",
        "give --results in their place",
        "season league.csv --results league.csv --table timeline",
    ),
    # Downloads, from a server that has one season of one league
    ("simulate cup.toml --results latest", "No copy is cached: give a file", "simulate cup.toml --results history.csv"),
    ("fit", "No copy is cached: give a file", "+ history.csv"),
    ("backtest", "No copy is cached: give a file", "+ history.csv --from 2025-01-01"),
    ("check latest", "No copy is cached: give a file", "check history.csv"),
    ("season premier-league", "No copy is cached: give a file", "season league.csv"),
    (
        "season listed.toml --as-of 2025-08-01",
        "put a file of its results or fixtures after the name, or forecast an earlier day",
        *("season listed.toml next.csv --as-of 2025-08-01", "season listed.toml --as-of 2024-09-15"),
    ),
    ("check SERVER/page", "give the address of the file itself", "check SERVER/mmz4281/2425/X1.csv"),
    # Single matches
    (
        "predict Spain",
        "name two teams, .* --fixtures or --tournament",
        *("+ Argentina", "predict --fixtures fixtures.csv", "predict --tournament cup.toml"),
    ),
    ("predict Spain Italy --grid --markets", "--grid is for one match", "predict Spain Italy --grid"),
    ("predict --fixtures fixtures.csv --plot plot.svg", "name two teams", "predict Spain Italy --plot plot.svg"),
    ("predict --fixtures fixtures.csv --neutral", "leave out --neutral", "predict --fixtures fixtures.csv"),
    ("predict Spain Italy --encoding utf-8", "need --results or --fixtures", "+ --results history.csv"),
    (
        "predict Spain Italy --tournament cup.toml",
        "leave out the teams .* give --results in its place",
        *("predict --tournament cup.toml", "predict Spain Italy --results history.csv"),
    ),
    ("predict Spain Italy --odds odds.csv", "name the tournament", "+ --tournament cup.toml"),
    (
        "predict Spain Italy --played first.csv",
        "--played needs --tournament.* give them as --results",
        *("predict --played first.csv --tournament cup.toml", "predict Spain Italy --results first.csv"),
    ),
    ("predict Spain Italy --max-age 9999", "needs --tournament", "predict --max-age 9999 --tournament cup.toml"),
    ("predict Ashby Brill --legs 2", "need --tournament", "predict --legs 2 --tournament listed.csv"),
    ("predict --fixtures many.csv", "use --format csv", "+ --format csv"),
    ("predict Spain Italy --pool 4", "as in 4,3,2", "predict Spain Italy --pool 4,3,2"),
    (f"{ON_ODDS} --grid", "with --market-weight 1", "+ --market-weight 1"),
    # Ratings and constants
    ("predict Spain Italy --half-life 300", "give --results FILE", "+ --results history.csv"),
    (
        "predict Spain Italy --half-life 300 --ratings shipped",
        "leave out --ratings",
        "predict Spain Italy --half-life 300 --results history.csv",
    ),
    ("predict Spain Italy --as-of 1900-01-01", "fit your own with --results", "+ --results old.csv"),
    (
        "predict Spain Italy --ratings factors.csv",
        "Give ln.* add a column headed base",
        *("predict Spain Italy --ratings logs.csv", "predict Spain Italy --ratings based.csv"),
    ),
    ("fit old.csv --ratings shipped", "leave out --ratings shipped", "fit old.csv"),
    ("predict Spain Italy --results old.csv --ratings shipped", "leave out", "predict Spain Italy --results old.csv"),
    ("fit u17.csv --ratings shipped", "leave out .* --ratings equal", "fit u17.csv", "fit u17.csv --ratings equal"),
    *(
        (f"{name} wsl --source open", "with the argument RESULTS", f"{name} history.csv {options}")
        for name, options in {"fit": "", "check": "", "backtest": "--from 2025-01-01"}.items()
    ),
    ("fit next.csv", "add earlier results, or start from other ratings", "+ league.csv", "+ --ratings equal"),
    ("fit history.csv --model elo --model poisson", "only backtest compares", "fit history.csv --model elo"),
    (
        "fit history.csv --constants preset.toml --preset international",
        "leave out --preset",
        "fit history.csv --constants preset.toml",
    ),
    ("fit history.csv --time-scale 300 --half-life 300", "give one", "fit history.csv --half-life 300"),
    ("fit history.csv --importance 2", "qualifier=1.5", "fit history.csv --importance qualifier=1.5"),
    ("fit history.csv --importance friendly=2", "the other classes", "fit history.csv --importance qualifier=0.5"),
    ("fit history.csv --time-scale 3 --set time_scale=2", "give one", "fit history.csv --set time_scale=2"),
    ("fit history.csv -o table.xlsx", "name in .csv", "fit history.csv -o table.csv"),
    ("fit history.csv -o -", "Without -o", "fit history.csv"),
    ("check history.csv --columns date", "home_team=Hosts", "check history.csv --columns date=date"),
    ("fit history.csv --plot plot.txt", "ends in .png, .svg or .pdf", "fit history.csv --plot plot.svg"),
    # Odds
    (
        "consensus odds.csv --played first.csv",
        "needs --tournament",
        "consensus new-odds.csv --played first.csv --tournament cup.toml",
    ),
    ("consensus odds.csv --aliases aliases.csv", "need --tournament", "+ --tournament cup.toml"),
    ("predict Spain Italy --market-weight 0.5", "need --odds", "+ --odds odds.csv --tournament cup.toml"),
    ("consensus net.csv", "check the format", "+ --odds-format net"),
    ("consensus stray.csv", "remove any column", "consensus odds.csv"),
    ("consensus mixed.csv", "say which with --odds-format", "+ --odds-format decimal"),
    (
        "consensus odds.csv --tournament cup.toml --played first.csv",
        "as new as the results",
        "consensus new-odds.csv --tournament cup.toml --played first.csv",
    ),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("advice")
    for name, content in FILES.items():
        (folder / name).write_text(content if isinstance(content, str) else content.to_csv(index=False))
    sl.Poisson().fit(LEAGUE).save(folder / "league.json")
    return folder


@pytest.fixture
def run(command, folder, server, monkeypatch):
    monkeypatch.chdir(folder)
    server.files = {"page": b"<html>Results</html>", "mmz4281/2425/X1.csv": AS_DIVISION.to_csv(index=False).encode()}

    def run(line):
        words = shlex.split(line.replace("SERVER", f"http://127.0.0.1:{server.server_port}"))
        return command(*words, *(["-n", 200] if words[0] in ("simulate", "season", "score", "needs") else []))

    return run


@pytest.mark.parametrize("refusal", REFUSALS, ids=[line for line, *_ in REFUSALS])
def test_following_the_advice_works(run, refusal):
    line, advice, *ways_out = refusal
    refused = run(line)
    message = " ".join(refused.err.split()).partition("Error: ")[2]
    assert refused.status == 1, refused.err
    assert re.search(advice, message), message
    # An option that the advice names must be one of this command's.
    for option in set(re.findall(r"--[a-z-]+", message)) - set(line.split()):
        assert "No such option" not in run(f"{line.split()[0]} {option}").err, message
    for way in ways_out:
        followed = run(line + way[1:] if way.startswith("+") else way)
        assert followed.status == 0, (way, followed.err)


@pytest.mark.parametrize("option", ["--history Nobody", "--against missing.csv"])
def test_a_refused_fit_saves_nothing(run, folder, option):
    assert run(f"fit history.csv --save refused.json {option}").status == 1
    assert not (folder / "refused.json").exists()


def test_check_applies_aliases_to_a_download(run, folder, server, set_today):
    set_today("2025-01-15")
    server.files["mmz4281/2425/E0.csv"] = AS_DIVISION.assign(Div="E0").to_csv(index=False).encode()
    (folder / "renamed.csv").write_text("alias,name\nAshby,Brill\n")
    assert run("check premier-league").status == 0
    assert "Brill plays itself" in run("check premier-league --aliases renamed.csv").err

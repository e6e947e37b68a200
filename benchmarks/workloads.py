"""Jobs that the last release can do too. Run as a program, it does each job that is named on its input."""

import functools
import sys
import tempfile
import warnings
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd

import scoreline as sl
from scoreline.engine import kernel

DATA = Path(__file__).parents[2] / "shared" / "data"
CUP = "world-cup-2026"
TABLES = ["positions", "bracket", "scores", "endings", "points"]
CLUBS = [f"Club {number}" for number in range(20)]
HEAD_TO_HEAD = f"""
version = 1
name = "League"
[[stage]]
name = "league"
groups.A = {CLUBS}
legs = 2
restart = true
tie_breaks = ["head_to_head_points", "head_to_head_goal_difference", "goal_difference", "goals"]
"""


@functools.cache
def fixed_ratings():
    return sl.read_ratings(sl.shipped_ratings(sl.read_tournament(CUP).start).ratings.reset_index(), 0.17)


@functools.cache
def league():
    attack, defense = np.random.default_rng(0).normal(0, 0.3, (2, len(CLUBS)))
    ratings = sl.read_ratings(pd.DataFrame({"team": CLUBS, "attack": attack, "defense": defense}), 0.3)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "league.toml"
        path.write_text(HEAD_TO_HEAD)
        return sl.read_tournament(path), ratings


@functools.cache
def internationals():
    return sl.read_results(DATA / "international" / "results.csv")


def timeline():
    rules = {"league": "premier-league", "as_of": "2025-05-24"}
    return sl.season(DATA / "clubs" / "england.csv", seed=1, threads=1, **rules).timeline


def play(*arguments, **keywords):
    return sl.simulate(*arguments, seed=1, threads=1, **keywords).stages


JOBS = {
    "2026 World Cup, fixed ratings": lambda: play(CUP, fixed_ratings(), n=4_000_000),
    "2026 World Cup, default model": lambda: play(CUP, n=4_000_000),
    "A head-to-head season": lambda: play(*league(), n=1_000_000),
    "2026 World Cup, every table": lambda: play(CUP, n=2_000_000, detail=TABLES),
    "Champions League": lambda: play("champions-league-2025-26", n=2_000_000),
    "2026 World Cup, redrawn": lambda: play(CUP, n=200_000, redraw=True),
    "`scorelines` of 100,000 World Cups": lambda: sl.scorelines(CUP, n=100_000, seed=1),
    "`needs` at the World Cup": lambda: sl.needs("Scotland", CUP, seed=1, threads=1),
    "A Premier League's timeline": timeline,
    "`tune` on all internationals": lambda: sl.tune(internationals(), threads=1),
}


def do(job, build):
    usual, kernel.Player = kernel.Player, import_module(f"scoreline.engine.kernel.{build}").Player
    try:
        return JOBS[job]()
    finally:
        kernel.Player = usual


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for line in sys.stdin:
        do(*line.rstrip().split("\t"))
        print("done", flush=True)

"""Elo against penaltyblog, Bradley-Terry against choix, and the rest against this package's Poisson model."""

import choix
import numpy as np
import pytest

import scoreline as sl
from scoreline.models.bradley_terry import TERMS

pytestmark = pytest.mark.filterwarnings("ignore:no chain")
MODELS = {"poisson": sl.Poisson(), "elo": sl.Elo(), "bradley-terry": sl.BradleyTerry()}


@pytest.fixture(scope="module")
def results(real_data):
    return sl.read_results(real_data / "international" / "results.csv").dropna(subset="home_score")


@pytest.mark.parametrize("package", ["scoreline", "penaltyblog"])
def test_elo(benchmark, results, package):
    """The peer has one stake and no margins, checks nothing, and fits no forecast."""
    benchmark.group = "Elo ratings from all internationals"
    peer = pytest.importorskip("penaltyblog.ratings") if package == "penaltyblog" else None

    def theirs():
        elo, outcomes = peer.Elo(), 1 - np.sign(results["home_score"] - results["away_score"]).astype(int)
        for home, away, outcome in zip(
            *map(np.asarray, [results["home_team"], results["away_team"]]), outcomes.tolist(), strict=True
        ):
            elo.update_ratings(home, away, outcome)
        return elo.ratings

    assert len(benchmark(theirs if peer else lambda: sl.Elo().fit(results).ratings)) > 300


@pytest.mark.parametrize("package", ["scoreline", "scoreline, every term", "choix"])
def test_bradley_terry(benchmark, results, package):
    """choix finds the same mode as the plain model."""
    benchmark.group = "Bradley-Terry on ten years of internationals"
    recent = results[results["date"] >= "2016-07-19"]
    decided = recent[recent["home_score"] != recent["away_score"]]
    teams, sides = np.unique(decided[["home_team", "away_team"]].to_numpy(), return_inverse=True)
    pairs = np.where(
        (decided["home_score"] > decided["away_score"]).to_numpy()[:, None], sides, sides[:, ::-1]
    ).tolist()
    fits = {
        "scoreline": lambda: sl.BradleyTerry(**dict.fromkeys(TERMS, False), spread=2).fit(decided).rating,
        "scoreline, every term": lambda: sl.BradleyTerry().fit(recent).rating,
        "choix": lambda: choix.opt_pairwise(len(teams), pairs, alpha=0.5 / 2**2),
    }
    assert len(benchmark.pedantic(fits[package], rounds=3, warmup_rounds=1)) >= len(teams)


@pytest.mark.parametrize("name", MODELS)
def test_a_million_fixtures(benchmark, results, name):
    benchmark.group = "forecast 1,000,000 fixtures"
    fixtures = results[["home_team", "away_team", "neutral"]][-5000:].sample(1_000_000, replace=True, random_state=0)
    assert len(benchmark(MODELS[name].fit(results).predict, fixtures)) == len(fixtures)


@pytest.mark.parametrize("task", ["one simulation", "abilities", "blend"])
def test_inversion(benchmark, real_data, task):
    benchmark.group = "match the 2018 odds, against one forecast of a million runs"
    odds, cup = real_data / "odds" / "oddschecker_wc2018_2018-05-15.csv", "world-cup-2018"
    tasks = {
        "one simulation": lambda: sl.simulate(cup, seed=1),
        "abilities": lambda: sl.consensus(odds, cup, odds_format="net").forecast,
        "blend": lambda: sl.blend(odds, cup, market_weight=0.5, odds_format="net").forecast,
    }
    assert benchmark.pedantic(tasks[task], rounds=3).n == 1_000_000

"""The fit and batch forecasts, each against a peer timed in the same run."""

import timeit

import numpy as np
import pytest
from models import glm
from models.invented import history
from scipy import stats

import scoreline as sl

pytestmark = pytest.mark.filterwarnings("ignore::scoreline.ScorelineWarning")
EVE = "2026-06-11"


def report(benchmark, capsys, peer, run_peer, repeat):
    """Record and print how many times as fast as the peer the benchmark was, best run against best run."""
    ratio = min(timeit.repeat(run_peer, number=1, repeat=repeat)) / benchmark.stats["min"]
    benchmark.extra_info[f"times {peer}"] = ratio
    with capsys.disabled():
        print(f"\n{benchmark.name}: {ratio:.1f}x {peer}")


def test_fit_of_internationals(benchmark, capsys, real_data):
    """We start from a DataFrame, and scikit-learn from a ready sparse matrix."""
    results = sl.read_results(real_data / "international" / "results.csv").query(f"'2010-01-01' <= date < '{EVE}'")
    regression = glm.international(results, EVE)
    model = benchmark(sl.Poisson().fit, results, EVE)
    report(benchmark, capsys, "scikit-learn", lambda: regression.fit(1e-8), repeat=15)
    assert model.home_advantage == pytest.approx(regression.fit(1e-8)[2], abs=1e-6)


def test_fit_of_a_league(benchmark, capsys):
    results = history(teams=20, weeks=152)
    regression = glm.international(results, "2018-01-01")
    model = benchmark(sl.Poisson(preset="international").fit, results, "2018-01-01")
    report(benchmark, capsys, "scikit-learn", lambda: regression.fit(1e-8), repeat=15)
    assert model.home_advantage == pytest.approx(regression.fit(1e-8)[2], abs=1e-6)


def test_a_million_fixtures(benchmark, capsys):
    """We start from team names, and SciPy from ready rates."""
    results = history(teams=200, weeks=100)
    fixtures = results[["home_team", "away_team", "neutral"]].sample(1_000_000, replace=True, random_state=1)
    forecasts = benchmark.pedantic(sl.Poisson(shared=0).fit(results).predict, [fixtures], rounds=5)
    margin = stats.skellam(forecasts["expected_home_goals"].to_numpy(), forecasts["expected_away_goals"].to_numpy())
    report(benchmark, capsys, "scipy.stats.skellam", lambda: (margin.sf(0), margin.pmf(0)), repeat=2)
    np.testing.assert_allclose(forecasts["p_draw"], margin.pmf(0))

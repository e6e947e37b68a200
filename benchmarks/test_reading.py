"""Reading the international results, against pandas.read_csv, which checks nothing."""

import pandas as pd
import pytest

from scoreline import read_results
from scoreline.data.matches import validate

READERS = {"scoreline": read_results, "pandas": lambda path: pd.read_csv(path, parse_dates=["date"])}


@pytest.fixture(scope="module")
def files(real_data, tmp_path_factory):
    """The real file, and one ten times as long in which no match repeats."""
    real = real_data / "international" / "results.csv"
    results = pd.read_csv(real)
    copies = [results.assign(home_team=results["home_team"] + f" {copy}") for copy in range(10)]
    longer = tmp_path_factory.mktemp("reading") / "longer.csv"
    pd.concat(copies).to_csv(longer, index=False)
    return {1: real, 10: longer}


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize("times", [1, 10])
def test_read_results(benchmark, files, reader, times):
    benchmark.group = f"read {times} x the international results"
    assert len(benchmark(READERS[reader], files[times])) == times * len(pd.read_csv(files[1]))


@pytest.mark.parametrize("coder", ["scoreline", "pandas"])
def test_validate(benchmark, files, coder):
    """The peer only turns the three columns of names into codes."""
    benchmark.group = "check and encode the results from 2010 to the 2026 World Cup"
    results = read_results(files[1]).query("'2010-01-01' <= date < '2026-06-11'")
    coders = {"scoreline": validate, "pandas": lambda frame: frame.select_dtypes("string").astype("category")}
    assert len(benchmark(coders[coder], results)) == len(results)

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import scoreline as sl

FAIR = pd.Series([0.4, 0.25, 0.2, 0.1, 0.05], pd.Index(list("ABCDE"), name="team"))


def quoted(fair=FAIR, **overrounds):
    return pd.DataFrame({name: (1 / fair - 1) * (1 - overround) + 1 for name, overround in overrounds.items()})


@settings(max_examples=20)
@given(st.integers(0, 1000), st.floats(-0.03, 0.3), st.floats(0, 0.3))
def test_margins_come_out_exactly_with_gaps_too(seed, north, south):
    rng = np.random.default_rng(seed)
    fair = pd.Series(np.sort(rng.dirichlet(np.ones(12)))[::-1]).rename("Club {}".format).rename_axis("team")
    odds = quoted(fair, North=north, South=south)
    odds.iloc[rng.choice(range(4, 12), 3), 1] = np.nan
    found = sl.consensus(odds)
    assert found.table["probability"].to_dict() == pytest.approx(fair.to_dict(), abs=1e-8)
    assert found.bookmakers["overround"].tolist() == pytest.approx([north, south], abs=1e-8)
    assert found.overround == pytest.approx((north + south) / 2, abs=1e-8)


def test_net_odds_read_as_decimal_show_in_the_summary():
    net = quoted(FAIR[::-1], North=0.1) - 1
    assert sl.consensus(net, odds_format="net").summary == "Net odds of 1 bookmaker, mean overround 10.0%"
    with pytest.raises(sl.ScorelineError, match=r"as decimal odds, North cannot .* check the format"):
        sl.consensus(net * 0.8)


@pytest.mark.parametrize(
    ("column", "message"),
    [
        ([2.2, 3.5, None, None, None], "Other quotes 2 of 5 teams, too few"),
        ([None, None, 4.5, 9, 17], "Other quotes 3 of 5 teams, too few"),
        ([2100, 2000, 1900, 1800, 1700], "Other cannot have a plausible overround"),
        ([1.1, 1.2, 1.3, 1.4, 1.5], "Other cannot have a plausible overround"),
        ([2.2, 3.5, 4.5, 9, 1], "Other '1(.0)?' of E pays nothing"),
    ],
)
def test_a_bad_column_is_named(column, message):
    with pytest.raises(sl.ScorelineError, match=message):
        sl.consensus(quoted(North=0.1, South=0.2).assign(Other=column))


def test_a_team_that_nobody_quotes_is_named():
    with pytest.warns(sl.ScorelineWarning, match="no odds on F"):
        assert list(sl.consensus(quoted(North=0.1).reindex(list("ABCDEF"))).table.index) == list("ABCDE")


def test_the_published_consensus_of_2023(real_data):
    file = real_data / "odds" / "zeileis_wwc2023.csv"
    theirs = pd.read_csv(file, index_col="team")
    ours = sl.consensus(file).table.loc[theirs.index]
    np.testing.assert_allclose(ours["probability"], theirs["probability"], atol=1e-6, rtol=0)
    np.testing.assert_allclose(ours["log_odds"], theirs["consensus"], atol=1e-5, rtol=0)

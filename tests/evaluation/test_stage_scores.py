import numpy as np
import pandas as pd
import pytest

import scoreline as sl

TEAMS = pd.Index(["Spain", "United States", "Italy", "Wales"], name="team")
HAPPENED = pd.DataFrame({"group": "", "final": [1, 1, 0, 0], "champion": [1, 0, 0, 0]}, TEAMS)
FORECAST = pd.DataFrame({"final": [0.8, 0.4, 0.6, 0.2], "champion": [0.5, 0.2, 0.3, 0]}, TEAMS)


def test_stage_scores_match_a_worked_example():
    table = sl.score_tournament(FORECAST, HAPPENED)
    assert table["brier"].to_dict() == pytest.approx({"final": 0.2, "champion": 0.095, "all": 0.1475})
    assert table.loc["champion", "log_loss"] == pytest.approx(-np.log(0.5 * 0.8 * 0.7) / 4)


def test_a_published_table_may_differ_in_order_names_and_percentages(tmp_path):
    (tmp_path / "theirs.csv").write_text(
        "Team;Finals;Champion\nWales;20%;0%\nUSA;40%;20%\nItaly;60%;30%\nSpain;80%;50%"
    )
    pd.testing.assert_frame_equal(
        sl.score_tournament(tmp_path / "theirs.csv", HAPPENED), sl.score_tournament(FORECAST, HAPPENED)
    )


@pytest.mark.parametrize(
    ("forecast", "message"),
    [
        (FORECAST[:3], "no row for Wales"),
        (FORECAST.rename({"Wales": "Whales"}), "closest: Wales"),
        (FORECAST.assign(final=FORECAST["final"] - FORECAST["champion"]), "final add up to 1.00, not 2"),
        (FORECAST.replace(0, np.nan), "champion of Wales is missing"),
        (FORECAST.add_prefix("p_"), "none of the columns final, champion"),
    ],
)
def test_a_table_that_is_not_this_forecast_is_refused(forecast, message):
    with pytest.raises(sl.ScorelineError, match=message):
        sl.score_tournament(forecast, HAPPENED)

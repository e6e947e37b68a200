import numpy as np
import pandas as pd
import pytest
from scipy import stats

import scoreline as sl
from scoreline.models.base import NEWCOMER

TABLE = pd.DataFrame({"team": ["Spain", "United States", "Tonga"], "attack": [0.9, 0.3, -2], "defense": [0.6, 0.1, -3]})


@pytest.fixture
def model():
    return sl.read_ratings(TABLE, home_advantage=0.25)


def test_a_table_of_ratings_gives_independent_poisson_scores(model):
    match = model.match("spain", "USA")
    home, away = np.exp([0.9 - 0.1 + 0.25, 0.3 - 0.6 - 0.25])
    assert [match.expected_home_goals, match.expected_away_goals] == pytest.approx([home, away])
    assert match.grid.loc[2, 1] == pytest.approx(stats.poisson.pmf(2, home) * stats.poisson.pmf(1, away))
    assert match.likeliest(1).iloc[0].tolist() == [2, 0, match.grid.max(axis=None)]
    assert "Spain v United States, Spain at home" in repr(match)
    assert model.rating_covariance([0, 1]) is model.standard_errors is None


def test_neutral_ground_favours_neither(model):
    one, other = model.match("Spain", "USA", neutral=True), model.match("USA", "Spain", neutral=True)
    assert one.p_home == other.p_away < model.match("Spain", "USA").p_home


def test_the_grid_of_a_mismatch_holds_every_score(model):
    match = model.match("Spain", "Tonga")
    assert match.expected_home_goals > 60
    assert match.grid.sum().sum() == pytest.approx(1, abs=1e-12)
    assert match.grid.sum(axis=1) @ match.grid.index == pytest.approx(match.expected_home_goals)


def test_goal_rates_broadcast_and_take_shares_of_home_advantage(model):
    home, away = model.goal_rates([[0], [NEWCOMER]], 1, np.array([1, 0.5, -1]))
    np.testing.assert_allclose(np.log(home), np.add.outer([0.8, -0.1], [0.25, 0.125, -0.25]))
    np.testing.assert_allclose(np.log(away), np.subtract.outer([-0.3, 0.3], [0.25, 0.125, -0.25]))


def test_predict_keeps_the_index_and_agrees_with_match(model):
    fixtures = pd.DataFrame({"home_team": ["Tonga", "USA"], "away_team": "Spain", "neutral": [False, True]}, ["x", "y"])
    row, match = model.predict(fixtures, markets=True).loc["y"], model.match("USA", "Spain", neutral=True)
    assert row[["p_home", "p_draw", "p_away"]].tolist() == pytest.approx(match.outcomes)
    assert [row["odds_draw"], row["p_advance"]] == pytest.approx([1 / match.p_draw, match.p_advance])
    assert row["p_over_2_5"] == pytest.approx(model.scores(fixtures).over(2.5).win[1])
    assert model.predict(fixtures[:0], markets=True).empty


def test_bad_fixtures_are_named(model):
    with pytest.raises(sl.ScorelineError, match="unknown team 'Spian'; closest: Spain"):
        model.predict(pd.DataFrame({"home_team": ["Spian"], "away_team": "Tonga"}))
    with pytest.raises(sl.ScorelineError, match="United States cannot play itself"):
        model.match("USA", "united states")
    with pytest.raises(sl.ScorelineError, match=r"Spain v United States, which is not football"):
        sl.read_ratings(TABLE.assign(attack=6, defense=0)).match("Spain", "USA")


def test_samples_of_a_match_follow_its_grid():
    match, n = sl.shipped_ratings().match("Spain", "Italy"), 200_000
    scores = match.sample(n, seed=1)
    shares = pd.crosstab(scores["home_score"], scores["away_score"]).iloc[:4, :4] / n
    np.testing.assert_allclose(shares, match.grid.iloc[:4, :4], atol=0.003)
    assert scores.cov().iloc[0, 1] == pytest.approx(0.1 * match.expected_away_goals, abs=0.015)
    assert scores.equals(match.sample(n, seed=1))
    with pytest.raises(sl.ScorelineError, match="n must be"):
        match.sample(0)


def test_betting_lines_come_only_on_request(command):
    plain, priced = (command("predict", "Spain", "Italy", *more).out for more in ([], ["--markets"]))
    for words in ("fair odds", "Over 2.5 goals"):
        assert words in priced
        assert words not in plain


def test_fixtures_and_adjustments_name_teams_as_a_single_match_does():
    women = sl.shipped_ratings(sides="women")
    fixture = pd.DataFrame({"home_team": ["Spain Women"], "away_team": ["England Women"]})
    assert women.predict(fixture)["p_home"][0] == pytest.approx(women.match("Spain", "England").p_home)
    assert women.adjusted("Spain Women attack -10%").adjustments == ("Spain attack -10%",)
    with pytest.raises(sl.ScorelineError, match="take Man City v Manchester City for one team"):
        sl.shipped_ratings(sides="clubs").predict(fixture.assign(home_team="Man City", away_team="Manchester City"))

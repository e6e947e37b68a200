"""Ratings that learn from new results."""

from functools import partial
from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from models.clubs import continent, goals_only, pyramid
from models.invented import history, results

import scoreline as sl
from scoreline.models.poisson.ratings import PoissonRatings

EVE, WINTER, LATE = "2018-08-10", "2018-12-01", "2019-03-01"


@pytest.fixture(scope="module")
def europe():
    return continent()


@pytest.fixture(scope="module")
def start(europe):
    return sl.Poisson().fit(goals_only(europe), EVE)


def gap(one, other):
    """Return the root mean square of the differences in strength."""
    return (one.ratings["strength"] - other.ratings["strength"]).std()


def test_without_decay_an_update_is_the_fit_of_all_the_matches():
    matches, model = history(weeks=160), sl.Poisson(preset="plain-league", half_life=1e12)
    updated, whole = model.fit(matches, "2017-01-01").updated(matches), model.fit(matches)
    assert updated.learnt == (matches["date"] >= "2017-01-01").sum()
    assert (updated.as_of, updated.last_match) == (whole.as_of, whole.last_match)
    pd.testing.assert_frame_equal(updated.ratings, whole.ratings, atol=1e-6)
    pd.testing.assert_frame_equal(updated.standard_errors, whole.standard_errors, atol=1e-6)


@pytest.mark.parametrize("evidence", [goals_only, pd.DataFrame.copy])
def test_an_update_is_close_to_a_refit_and_to_two_steps(europe, start, evidence, tmp_path):
    season = evidence(europe)
    once = start.updated(season, LATE)
    start.updated(season, WINTER).save(tmp_path / "winter.json")
    twice = sl.read_ratings(tmp_path / "winter.json").updated(season, LATE)
    refit = sl.Poisson().fit(season, LATE)
    assert once.evidence == twice.evidence == refit.evidence
    assert gap(once, twice) < 0.015
    assert gap(once, refit) < 0.04 < gap(start, refit)


def test_leagues_and_their_cup_may_come_in_either_order(europe, start):
    season = goals_only(europe)
    cup = season["tournament"] == "Cup"
    once = start.updated(season, LATE)
    for first in (cup, ~cup):
        halfway = start.updated(season[first], LATE)
        twice = halfway.updated(season[~first], LATE)
        assert halfway.learnt + twice.learnt >= once.learnt - 12  # some of the cup's pairs have met in a league since
        assert gap(once, twice) < 0.01


def test_no_match_counts_twice_though_divisions_stop_on_different_days(europe):
    matches = goals_only(europe)
    late = (matches["tournament"] == "Birch League 2") & (matches["date"] >= WINTER)
    start = sl.Poisson().fit(matches[~late])
    updated = start.updated(matches)
    assert updated.learnt == late.sum()
    a_day_out = matches.assign(date=matches["date"] + pd.Timedelta(days=1))
    for again in (matches, a_day_out):
        assert updated.updated(again).learnt == 0
        pd.testing.assert_frame_equal(updated.updated(again).ratings, updated.ratings)


@pytest.mark.parametrize("model", [sl.Poisson(), sl.Elo()])
def test_no_later_result_changes_an_update(europe, model):
    start = model.fit(europe, EVE)
    cut = start.updated(europe[europe["date"] < WINTER], WINTER)
    pd.testing.assert_frame_equal(start.updated(europe, WINTER).ratings, cut.ratings, check_exact=True)
    with pytest.raises(sl.ScorelineError, match="know matches up to"):
        cut.updated(europe, EVE)


@pytest.mark.parametrize("day", ["2018-08-12", LATE])
def test_teams_change_division_and_new_ones_join(europe, start, day):
    updated = start.updated(goals_only(europe), day)
    season = europe[(europe["season"] == 2018) & (europe["tournament"] != "Cup")]
    assert set(updated.teams.names[len(start.teams) :]) == {"Ash 26", "Birch 26"}
    for _, own in season.groupby("tournament"):
        assert len({updated.membership.group[updated.teams.index(team)] for team in own["home_team"]}) == 1


def test_an_old_season_moves_no_team_back(europe):
    matches = goals_only(europe)
    start = sl.Poisson().fit(matches[matches["season"] == 2018])
    updated = start.updated(matches)
    assert updated.learnt > 100
    for name in ("group", "present"):
        assert list(getattr(updated.membership, name)[: len(start.teams)]) == list(getattr(start.membership, name))


def test_an_unknown_country_gets_divisions_of_its_own_and_leaves_the_others_alone(start, tmp_path):
    abroad = goals_only(pyramid(5, country="Cedar"))
    start.updated(abroad[abroad["season"] == 2018]).save(tmp_path / "model.json")
    updated = sl.read_ratings(tmp_path / "model.json")
    assert updated.membership.divisions == start.membership.divisions + 2
    assert updated.check_linked(["Ash 00", "Cedar 00"])
    assert gap(updated, start) < 0.005
    assert updated.standard_errors.loc["Ash 00", "strength"] > start.standard_errors.loc["Ash 00", "strength"]


def test_own_changes_are_kept(europe, start):
    plain = start.updated(europe, LATE)
    changed = start.adjusted("Ash 00 attack -10%").with_home_advantage(0.3).updated(europe, LATE)
    assert changed.home_advantage == 0.3
    assert (changed.ratings - plain.ratings).loc["Ash 00", "attack"] == pytest.approx(np.log(0.9))


def test_elo_carries_on(tmp_path):
    matches = history()
    matches.loc[matches["date"] > "2016-06-01", "home_team"] = matches["home_team"].replace("Club 00", "New")
    sl.Elo().fit(matches, "2016-01-01").save(tmp_path / "elo.json")
    updated, whole = sl.read_ratings(tmp_path / "elo.json").updated(matches), sl.Elo().fit(matches)
    pd.testing.assert_frame_equal(updated.ratings, whole.ratings)
    later = whole.rating_history.query("date >= '2016-01-01'").reset_index(drop=True)
    pd.testing.assert_frame_equal(updated.rating_history, later)


def test_ratings_that_cannot_be_updated_say_so():
    table = pd.DataFrame({"team": ["A", "B"], "attack": 0.0, "defense": 0.0})
    for ratings in (sl.BradleyTerry().fit(history()), sl.read_ratings(table)):
        assert not ratings.can_be_updated
        with pytest.raises(sl.ScorelineError, match="cannot be updated"):
            ratings.updated(results("A 1-0 B"))


@pytest.mark.parametrize("name", ["version-1.json", "version-1-elo.json", "version-2.json"])
def test_released_files_can_be_updated(name):
    old = sl.read_ratings(Path(__file__).with_name(name))
    winner, loser = old.teams.names[:2]
    days = pd.to_datetime([old.last_match, old.as_of])
    updated = old.updated(results("A 5-0 B", "A 5-0 B").assign(home_team=winner, away_team=loser, date=days))
    assert updated.learnt == 1
    assert updated.match(winner, loser).p_home > old.match(winner, loser).p_home


def test_shipped_ratings_learn_only_from_their_own_sides():
    men, rout = sl.shipped_ratings("2022-11-20"), results("Malta 9-0 Spain")
    assert men.updated(rout).match("Malta", "Spain").p_home > men.match("Malta", "Spain").p_home
    for label in ("Women's Euro", "U21 Euro"):
        with pytest.raises(sl.ScorelineError, match="women's or youth matches"):
            men.updated(rout.assign(tournament=label))


def league_of(*teams, first_day="2025-01-04"):
    rows = pd.DataFrame(permutations(teams, 2), columns=["home_team", "away_team"])
    return rows.assign(home_score=1, away_score=1, date=pd.date_range(first_day, periods=len(rows), freq="3D"))


URUGUAYANS = ["Cerro Largo", "Danubio", "Defensor", "Miramar", "Progreso"]


def test_a_namesake_in_a_league_abroad_is_a_new_team():
    shipped = sl.shipped_ratings("2024-08-01", "clubs")
    with pytest.warns(sl.ScorelineWarning, match=r"Liverpool is not the rated club, Liverpool \(ENG\)"):
        updated = shipped.updated(league_of("Liverpool", *URUGUAYANS))
    assert updated.teams.index("Liverpool") >= len(shipped.teams)
    assert updated.match("Liverpool", "Danubio", neutral=True).p_home < 0.4
    before = shipped.match("Liverpool", "Chelsea").p_home
    assert updated.match("Liverpool (ENG)", "Chelsea").p_home == pytest.approx(before, abs=0.005)

    english = ["Chelsea", "Fulham", "Brentford", "Aston Villa", "Crystal Palace"]
    assert not shipped.updated(league_of("Liverpool", *english)).notes
    assert len(updated.updated(league_of("Liverpool FC", *english)).teams) == len(updated.teams)
    with pytest.warns(sl.ScorelineWarning, match="taken for Liverpool, whose opponents are strangers"):
        updated.updated(league_of("Liverpool", *english))


@pytest.mark.parametrize("model", [sl.Poisson(), sl.Elo()])
def test_a_rated_name_among_strangers_is_noted(model):
    start, abroad = model.fit(history()), league_of("Club 00", *URUGUAYANS)
    with pytest.warns(sl.ScorelineWarning, match="taken for Club 00, .* `aliases=`"):
        start.updated(abroad)
    assert not start.updated(sl.read_results(abroad, aliases={"Club 00": "Club 00 (URU)"})).notes


def test_equal_ratings_learn_modestly(tmp_path):
    PoissonRatings.equal(["Oak", "Yew", "Elm"]).save(tmp_path / "equal.json")
    equal = sl.read_ratings(tmp_path / "equal.json")
    level = equal.match("Oak", "Yew", neutral=True)
    assert level.p_home == pytest.approx(level.p_away)
    assert equal.updated(results("Oak 0-0 Yew")).learnt == 1
    updated = equal.updated(results("Oak 4-0 Yew"))
    assert list(updated.ratings.index) == ["Oak", "Elm", "Yew"]
    assert 0.4 < updated.match("Oak", "Yew", neutral=True).p_home < 0.65
    assert updated.home_advantage == pytest.approx(0.15, abs=0.01)
    assert not updated.islands


def test_a_history_has_the_ratings_as_they_were_known(europe, start):
    season = goals_only(europe)
    for ratings_on in (partial(sl.Poisson().fit, season), partial(start.updated, season)):
        ratings = ratings_on(LATE)
        by_date = ratings.rating_history.pivot(index="team", columns="date", values="rating")
        assert 20 < by_date.shape[1] <= 50
        np.testing.assert_allclose(by_date[pd.Timestamp(LATE)], ratings.ratings["strength"].sort_index(), atol=1e-6)
        day = by_date.columns[10]
        assert (by_date[day] - ratings_on(day).ratings["strength"]).std() < 1e-6


def test_the_command_updates_a_saved_model(command, europe, start, tmp_path):
    start.save(tmp_path / "summer.json")
    goals_only(europe).to_csv(tmp_path / "results.csv", index=False)
    run = command(
        "fit", tmp_path / "results.csv", "--ratings", tmp_path / "summer.json", "--save", tmp_path / "now.json"
    )
    expected = start.updated(goals_only(europe))
    assert f"updated with {expected.learnt} matches" in " ".join(run.out.split())
    pd.testing.assert_frame_equal(sl.read_ratings(tmp_path / "now.json").ratings, expected.ratings, atol=1e-6)


def test_a_history_starts_from_the_matches_before_its_window():
    model, matches = sl.Poisson(window=1), history()
    by_date = model.fit(matches).rating_history.pivot(index="team", columns="date", values="rating")
    first = by_date.columns[0]
    assert first > matches["date"].max() - pd.Timedelta(days=366)
    np.testing.assert_allclose(by_date[first], model.fit(matches, first).ratings["strength"].sort_index(), atol=1e-6)


def test_the_history_of_an_update_with_old_seasons_starts_where_the_ratings_ended(start):
    updated = start.updated(goals_only(pyramid(5, country="Cedar")))
    assert start.last_match < updated.rating_history["date"].min().date() < updated.as_of


@pytest.mark.filterwarnings("ignore:.*has no dates")
@pytest.mark.parametrize("model", [sl.Poisson(), sl.BradleyTerry()])
def test_a_history_invents_no_dates(model):
    undated = history().drop(columns=["date", "tournament"])
    with pytest.raises(sl.ScorelineError, match="of dated results"):
        _ = model.fit(undated.assign(round=undated.index // 8 + 1)).rating_history


@pytest.mark.parametrize("model", [sl.Poisson(), sl.Elo()])
def test_an_update_finds_new_islands_and_links_old_ones(model):
    matches = results("A 1-1 B", "B 2-1 C", "X 1-0 Y", "Y 1-1 X", "X 0-2 A")
    start = model.fit(matches[:2])
    apart = start.updated(matches[:4])
    assert (start.islands, apart.islands, apart.updated(matches).islands) == ((), (("X", "Y"),), ())


def test_a_newcomer_does_not_link_its_league_to_another_country():
    cedar = pyramid(5, country="Cedar")
    fitted = sl.Poisson().fit(goals_only(pd.concat([pyramid(), cedar], ignore_index=True)))
    for country in ("Ash", "Cedar"):
        top = [team for team in fitted.ratings.index if team.startswith(country)][:8]
        entered = fitted.entering([*top, "Newtown"], league=True)
        assert entered.check_linked(["Ash 00", "Cedar 00"])
        assert not entered.check_linked([top[0], "Newtown"])
    with pytest.raises(sl.ScorelineError, match="as a list"):
        fitted.entering("Newtown", league=True)


@pytest.mark.parametrize("model", [sl.Poisson(), sl.Elo()])
def test_womens_ratings_never_learn_from_men(model, tmp_path):
    matches = results("Spain 2-1 Qatar", "Qatar 0-1 Oman", "Oman 0-3 Spain", "Qatar 9-0 Spain")
    mens, womens = matches.assign(tournament="Gulf Cup"), matches.assign(tournament="Algarve Cup")
    model.fit(womens[:3]).save(tmp_path / "women.json")
    saved = sl.read_ratings(tmp_path / "women.json")
    assert saved.updated(womens).learnt == 1
    for ratings in (saved, sl.shipped_ratings("2023-08-01", "women")):
        with pytest.raises(sl.ScorelineError, match="men's: see Gulf Cup"):
            ratings.updated(mens)
    with pytest.warns(sl.ScorelineWarning, match="these are women's matches"):
        model.fit(mens[:3]).updated(womens)


def test_pairings_that_have_faded_to_nothing_do_not_stop_an_update():
    model, matches = sl.Poisson(preset="plain-league", half_life=0.01), history()
    old = results("Old 1-0 Older", neutral=False).assign(date=pd.Timestamp("2000-01-01"))
    with_old, without = (model.fit(past, "2017-01-01") for past in (pd.concat([old, matches]), matches))
    assert gap(with_old.updated(matches), without.updated(matches)) < 1e-6

"""The kernel against the plain simulator, on real and generated formats."""

import numpy as np
import pytest
from engine.cups import assert_near, formats, league, ratings_for, results
from engine.reference import Reference, table_rates
from hypothesis import given, settings

import scoreline as sl


def assert_agrees(forecast, counts, n):
    tournament, teams = forecast.tournament, forecast.stages.index
    for name, slots in tournament.milestones.items():
        assert_near([sum(counts[team, slot] for slot in slots) / n for team in teams], forecast.stages[name], n)
        assert forecast.stages[name].sum() == pytest.approx(len(slots))
    for group in tournament.groups:
        table = forecast.positions.query("group == @group.name")
        for position, place in enumerate(group.places, 1):
            assert_near([counts[team, place] / n for team in table.index], table[f"position_{position}"], n)
            assert table[f"position_{position}"].sum() == pytest.approx(1)


def rates_of(model, teams, errors):
    """Yield the rates for each set of errors in the teams' attacks and defenses."""
    ratings = model.ratings.loc[list(teams), ["attack", "defense"]].to_numpy().T + np.array([[model.base], [0]])
    for error in errors:
        attack, defense = (dict(zip(teams, row, strict=True)) for row in (ratings + error).tolist())
        yield table_rates(attack, defense, model.home_advantage)


@pytest.mark.parametrize("name", ["world-cup-2026", "euro-2020"])
def test_real_tournaments_with_uncertain_ratings(name):
    tournament, n = sl.read_tournament(name), 2000
    model = sl.shipped_ratings(tournament.start)
    covariance = model.rating_covariance([model.teams.index(team) for team in tournament.teams])
    errors = np.random.default_rng(1).multivariate_normal(np.zeros(len(covariance)), covariance, n)
    rates = rates_of(model, tournament.teams, errors.reshape(n, 2, -1))
    counts = Reference(tournament, model.shared).count(n, lambda: next(rates))
    assert_agrees(sl.simulate(name, n=300_000, seed=1, detail=True), counts, n)


@settings(max_examples=12)
@given(formats())
def test_generated_formats(tournament):
    model, n = ratings_for(tournament), 1000
    (rates,) = rates_of(model, tournament.teams, [0])
    counts = Reference(tournament).count(n, lambda: rates)
    assert_agrees(sl.simulate(tournament, model, n=50_000, seed=1, detail=True), counts, n)


def test_drawn_ratings_have_the_covariance_of_the_fit():
    """With drawn ratings, goals in two matches of one team are correlated by a known amount."""
    model = sl.Poisson(preset="international", shared=0, home_advantage=0).fit(
        results("; ".join(["A 2-1 B; B 2-2 C; C 1-3 A; B 0-1 A"] * 2), "2020-01-01")
    )
    tournament, n = league("AB", legs=2), 2_000_000
    errors = model.rating_covariance([0, 1])
    variance = errors[0, 0] + errors[3, 3] - 2 * errors[0, 3]
    mean = model.match("A", "B").expected_home_goals * np.exp(variance / 2)
    matches = sl.scorelines(tournament, model, n=n, seed=1)
    first, second = matches["home_score"][::2].to_numpy(), matches["away_score"][1::2].to_numpy()
    assert first.mean() == pytest.approx(mean, rel=0.01)
    assert np.cov(first, second)[0, 1] == pytest.approx(mean**2 * np.expm1(variance), rel=0.05)
    fixed = sl.scorelines(tournament, model, n=200_000, seed=1, fixed_ratings=True)
    assert abs(np.corrcoef(fixed["home_score"][::2], fixed["away_score"][1::2])[0, 1]) < 0.01

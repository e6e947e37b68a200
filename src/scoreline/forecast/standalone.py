"""Ratings outside any tournament: for a table of them, single matches, or a list of fixtures."""

import datetime
from collections.abc import Sequence

from scoreline.errors import ScorelineError
from scoreline.forecast.inputs import NamedResults, named_results
from scoreline.forecast.ratings import Ratings, choose_ratings, with_adjustments
from scoreline.forecast.request import Competition, Request
from scoreline.forecast.situation import set_up
from scoreline.forecast.start import Field, are_of_namesakes
from scoreline.models.base import FittedModel
from scoreline.readers.matches.record import Matches
from scoreline.readers.teams.sides import Sides, sides_of
from scoreline.readers.values.dates import NO_DAY, from_day, to_day
from scoreline.wording import counted


def ratings_alone(request: Request, teams: Sequence[str] = ()) -> Ratings:
    """Decide the ratings for a table of them, or for single matches between these teams."""
    results = named_results(request.results, request.sides, request, likely=_likely_sides(request, teams))
    if results and (request.model == "equal" or not teams):  # a team that the results lack is misspelt
        teams = results.matches.teams.names
    ratings = choose_ratings(request, _field_of(teams, request.sides, results), results, request.as_of)
    ratings.model.refuse_hindsight(request.as_of)
    if request.as_of and not ratings.model.as_of:
        raise ScorelineError("`as_of=` cannot apply: these ratings have no date")
    return with_adjustments(ratings, request)


def ratings_for_fixtures(fixtures: Matches, request: Request, odds_on: Competition | None) -> tuple[Ratings, Matches]:
    """Decide the ratings for a list of fixtures, and leave out its matches that they have already seen.

    A list that lies in the past is forecast from its eve, as a finished tournament is. With `odds_on`, the ratings are
    those of that tournament's forecast.
    """
    if not len(fixtures):
        raise ScorelineError("there is no fixture whose two teams are known")
    if odds_on is not None:
        ratings = set_up(odds_on, request).ratings
        return ratings, _unseen_by(ratings.model, fixtures)
    as_of, sides = request.as_of, request.sides
    if fixtures.women.all() and sides_of(fixtures.teams.names) != "clubs" and not request.fitted:
        sides, fixtures = sides or "women", fixtures.of_sides("women")
    results = named_results(request.results, sides, request, likely=_likely_sides(request, fixtures.teams.names))
    field = _field_of(fixtures.teams.names, sides, results)
    field = field._replace(has_namesakes=are_of_namesakes(fixtures, field.sides))
    eve = None if as_of else _eve_if_past(fixtures, request, field, results)
    ratings = choose_ratings(request, field, results, as_of or eve)
    ratings.model.refuse_hindsight(as_of)
    return with_adjustments(ratings, request), _unseen_by(ratings.model, fixtures, all_are_past=eve is not None)


def _likely_sides(request: Request, teams: Sequence[str]) -> Sides:
    """Say whose results `latest` stands for: those of any ratings that are to learn from them, or of the teams."""
    if fitted := request.fitted:
        return fitted.sides or sides_of(teams or fitted.teams.names)
    return sides_of(teams)


def _field_of(teams: Sequence[str], stated: Sides | None, results: NamedResults | None) -> Field:
    """Where the sides are not stated, tell them by the teams' names and by results that are all women's."""
    if not stated and results and results.are_womens and sides_of(teams) == "men":
        stated = "women"
    return Field(teams, stated or sides_of(teams), is_stated=bool(stated))


def _eve_if_past(
    fixtures: Matches, request: Request, field: Field, results: NamedResults | None
) -> datetime.date | None:
    """Return the first day of fixtures that all have scores, or that are all older than the newest result known."""
    if (fixtures.day == NO_DAY).any():
        return None
    if results:
        newest = results.matches.last_result_day
    else:
        last_match = choose_ratings(request, field, None, None).model.last_match
        newest = to_day(last_match) if last_match else NO_DAY
    is_past = fixtures.played.all() or fixtures.day.max() <= newest
    return from_day(int(fixtures.day.min())) if is_past else None


def _unseen_by(model: FittedModel, fixtures: Matches, *, all_are_past: bool = False) -> Matches:
    if model.last_match is None:
        return fixtures
    seen = (fixtures.played | all_are_past) & (fixtures.day != NO_DAY) & (fixtures.day <= to_day(model.last_match))
    if seen.all():
        raise ScorelineError(f"all these fixtures were played by {model.last_match}, so the ratings know the results")
    if not seen.any():
        return fixtures
    return fixtures.select(~seen).noting(f"left out {counted(seen.sum(), 'match')} played by {model.last_match}")

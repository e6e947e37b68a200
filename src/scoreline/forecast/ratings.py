"""Which ratings a forecast gets: where they start, and what they learn from."""

import datetime
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from scoreline.catalogue.seasons import teams_in
from scoreline.engine.known import Known
from scoreline.errors import Note, ScorelineError
from scoreline.forecast.entrants import with_every_team
from scoreline.forecast.inputs import Inputs, NamedResults
from scoreline.forecast.moment import Moment
from scoreline.forecast.request import NamedRatings, Request
from scoreline.forecast.rows import Rows
from scoreline.forecast.start import (
    MOST,
    Field,
    are_namesakes,
    default_start,
    has_size_of,
    names_namesakes,
    shipped_for,
)
from scoreline.models.base import FittedModel
from scoreline.models.fitting import Model
from scoreline.models.poisson.ratings import PoissonRatings
from scoreline.models.shipped import TooEarly
from scoreline.tournament.contests import HOME
from scoreline.tournament.rules import Tournament
from scoreline.wording import counted, listing


class Ratings(NamedTuple):
    model: FittedModel
    about: str  # where they came from, and how old they are
    notes: tuple[Note, ...] = ()


def ratings_for(inputs: Inputs, request: Request, moment: Moment, tournament: Tournament, known: Known) -> Ratings:
    """Return the ratings of a competition's teams, before any odds on the title and any adjustments."""
    field = _field_of(inputs, request)._replace(teams=tournament.teams)
    model, about, notes = choose_ratings(request, field, inputs.results, moment.ratings)
    model.refuse_hindsight(moment.day)
    model, on_teams = with_every_team(model, tournament, known, is_league=field.is_league)
    return Ratings(model, about, (*notes, *on_teams))


def choose_ratings(request: Request, field: Field, results: NamedResults | None, day: datetime.date | None) -> Ratings:
    """Return the ratings as they stood on a day: a start that may have learnt from the results, or a fit to those."""
    start, origin, notes = _start(request, field, results, day)
    if start is None:
        assert results
        fitted = _fit(request, results, day)
        origin = f"fitted to {_evidence(fitted)}{results.name}{_up_to(fitted)}"
        notes += [*fitted.notes, *_on_few_results(field, results, day)]
    else:
        fitted = start if request.home_advantage is None else start.with_home_advantage(request.home_advantage)
        origin += _up_to(fitted)
        if results and request.learns:
            fitted = fitted.updated_quietly(results.matches, day)
            learnt = f"{_evidence(fitted)}{counted(fitted.learnt, 'match')} in {results.name}{_up_to(fitted)}"
            origin += f", updated with {learnt}" if fitted.learnt else f", with no newer match in {results.name}"
            notes += fitted.notes
            if fitted.learnt and (new := [team for team in start.unrated(field.teams) if not fitted.unrated([team])]):
                notes.append(
                    f"the ratings started without {listing(new)}, so they began as newcomers. "
                    "Give `aliases=` for any that are only spelt otherwise"
                )
    on_reading = results.matches.notes if results else ()
    return Ratings(fitted, f"{fitted.title} ratings {origin}", (*on_reading, *notes))


def can_rate_on(inputs: Inputs, request: Request, day: datetime.date) -> bool:
    """Say whether there are ratings to start from on a day, or else enough teams with a result before it."""
    field, results = _field_of(inputs, request), inputs.results
    if not results or not isinstance(request.model, Model | None):
        return True
    if request.model is None and default_start(field, results.matches, day)[0]:
        return True
    earlier = results.matches.played_before(day)
    rated = len(np.union1d(results.matches.home[earlier], results.matches.away[earlier]))
    return rated >= (int(MOST * len(field.teams)) if field.is_league else len(field.teams))


def ready_to_fit(inputs: Inputs, request: Request) -> Inputs:
    """Do once what the fits of all days have in common, since a timeline makes dozens."""
    if not inputs.results or not request.learns:
        return inputs
    matches, cup = inputs.results.matches, inputs.competition
    if isinstance(cup, Tournament) and all(fixture.host != HOME for fixture in cup.fixtures):
        # Whoever its file lists first, only a host is at home in such a cup.
        hosts = matches.teams.codes(team for shares in cup.home_shares.values() for team in shares)
        is_hosted = np.isin(matches.home, hosts)
        matches = replace(matches, neutral=matches.neutral | (Rows(cup, matches).belong & ~is_hosted))
    model = request.model if isinstance(request.model, Model) else _default_model()
    return replace(inputs, results=replace(inputs.results, matches=model.prepare(matches)))


def with_adjustments(ratings: Ratings, request: Request) -> Ratings:
    model = ratings.model.adjusted(request.adjust)
    if not model.adjustments:
        return ratings
    return Ratings(model, f"{ratings.about}, adjusted by {' and '.join(model.adjustments)}", ratings.notes)


def _field_of(inputs: Inputs, request: Request) -> Field:
    competition = inputs.competition
    if isinstance(competition, Tournament):
        is_stated, name = bool(request.sides or competition.sides), competition.name
        return Field(competition.teams, inputs.sides, is_stated, name, competition.start)
    teams = [competition.rows.teams.names[code] for code in sorted(teams_in(competition.rows))]
    is_stated = has_namesakes = False
    if league := competition.league:
        rules = league.files[0]
        is_stated = bool(rules.country) and has_size_of(league, competition.rows)  # every built-in one has a country
        has_namesakes = rules.sides == "women" or names_namesakes(rules.name, "clubs")
    name, first_day = competition.label, competition.first_day
    return Field(teams, "clubs", is_stated, name, first_day, is_league=True, has_namesakes=has_namesakes)


def _start(
    request: Request, field: Field, results: NamedResults | None, day: datetime.date | None
) -> tuple[FittedModel | None, str, list[Note]]:
    """Return the ratings to start from, if any, and where they come from."""
    model, matches = request.model, results.matches if results else None
    if request.fitted:
        origin = f"from {model.name}" if isinstance(model, NamedRatings) else "as given"
        return request.fitted, origin, list(request.fitted.notes)
    if model == "equal":
        return PoissonRatings.equal(field.teams), "of equal teams", []
    if model == "shipped" or (model is None and matches is None):
        fit_alone = "fit your own with `results=`" if matches is None else 'leave out `model="shipped"` to fit your own'
        if are_namesakes(field, matches):
            raise ScorelineError(
                f'no ratings of women\'s clubs or of youth sides are shipped: {fit_alone}, or give `model="equal"`'
            )
        try:
            return shipped_for(field, matches, day), "as shipped", []
        except TooEarly as error:
            raise ScorelineError(f"{error.args[0]}; {fit_alone}") from None
    if matches is None:
        raise ScorelineError("without `results=`, the model must be a fitted one, as from Poisson().fit(results)")
    shipped, notes = default_start(field, matches, day) if model is None else (None, [])
    return shipped, "as shipped", notes


def _fit(request: Request, results: NamedResults, day: datetime.date | None) -> FittedModel:
    model: Any = request.model or _default_model()
    if request.home_advantage is not None and hasattr(model, "home_advantage"):
        model = replace(model, home_advantage=request.home_advantage)
    fitted: FittedModel = model.fit_quietly(results.matches, day)
    return fitted if request.home_advantage is None else fitted.with_home_advantage(request.home_advantage)


def _on_few_results(field: Field, results: NamedResults, day: datetime.date | None) -> list[Note]:
    """Point out a cup's ratings that know nothing from before it."""
    if field.is_league or not field.first_day or results.matches.played_before(field.first_day).any():
        return []
    matches = counted(int(results.matches.played_before(day).sum()), "match")
    return [f"the ratings rest on nothing but {matches} since {field.name} began: add earlier results"]


def _evidence(ratings: FittedModel) -> str:
    return "" if ratings.evidence == "goals" else f"the {ratings.evidence} of "


def _up_to(ratings: FittedModel) -> str:
    if ratings.last_match:
        return f", up to {ratings.last_match}"
    return ", with no home advantage" if isinstance(ratings, PoissonRatings) and ratings.home_advantage == 0 else ""


def _default_model() -> Model[PoissonRatings]:
    from scoreline.models.poisson.model import Poisson  # its solver would slow the start of other forecasts

    return Poisson()

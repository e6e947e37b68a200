"""The same forecast at earlier moments: on each day of a timeline, a week ago, and on the eve."""

import datetime
from dataclasses import replace
from itertools import dropwhile

from scoreline.errors import ScorelineError
from scoreline.forecast.facts import programme_at
from scoreline.forecast.inputs import GIVE_RESULTS, Inputs
from scoreline.forecast.moment import Moment, moment_of, timeline_days
from scoreline.forecast.ratings import can_rate_on
from scoreline.forecast.request import Request
from scoreline.forecast.situation import Situation, situation_at
from scoreline.models.base import FittedModel

A_WEEK = datetime.timedelta(days=7)


class NoEarlierForecast(ScorelineError):
    """A forecast that cannot be taken back to some day. A page says why, in place of the section."""


def on_day(situation: Situation, day: datetime.date) -> Situation:
    """Return the situation on an earlier day, without the what-ifs."""
    if situation.knows_odds:
        raise NoEarlierForecast("odds have no date, so a forecast from them cannot be taken back to an earlier day")
    inputs, request = situation.inputs, replace(situation.request, assume=())
    if request.fitted and request.fitted.last_match and request.fitted.last_match >= day:
        raise NoEarlierForecast(
            f"these ratings know matches up to {request.fitted.last_match}, so the forecast cannot be taken back to "
            f"{day}: give `results=` in their place"
        )
    try:
        return situation_at(inputs, request, moment_of(inputs, request, day))
    except ScorelineError as error:
        raise NoEarlierForecast(f"the forecast cannot be taken back to {day}: {error}") from None


def days_through(situation: Situation) -> list[datetime.date]:
    """Return the days of the timeline, from the first on which the teams can be rated."""
    inputs, request = situation.inputs, situation.request
    everything = Moment.on(request.as_of)  # so that a finished cup's timeline goes through all its results
    tournament, season, meetings, *_ = programme_at(inputs, request, everything)
    days = timeline_days([meeting for meeting in meetings if meeting.score], tournament.start)
    if not days:
        raise NoEarlierForecast(f"a timeline needs dated results of {tournament.name}: {GIVE_RESULTS}")
    docked_on = [each.date for each in season.deductions if each.date and each.date > days[0]] if season else []
    every_day = sorted({*days, *docked_on})
    return list(dropwhile(lambda day: day < days[-1] and not can_rate_on(inputs, request, day), every_day))


def day_a_week_ago(situation: Situation) -> datetime.date:
    """Return the day seven days before the forecast's date, or the first day if that is later."""
    tournament, _, known = situation.scenario
    if not situation.date or not known.results:
        raise NoEarlierForecast(f"{tournament.name} has no dated results yet, so nothing has moved")
    return max(situation.date - A_WEEK, tournament.start or datetime.date.min)


def on_the_eve(situation: Situation, model: FittedModel | None = None) -> Situation:
    """Return the situation that one under way is compared with. `model` replaces its ratings."""
    tournament, start = situation.scenario.tournament, situation.scenario.tournament.start
    if model and model.last_match and (not start or model.last_match >= start):
        raise ScorelineError(
            f"the ratings for the eve know matches up to {model.last_match}, not before {tournament.name}"
        )
    if not start or not situation.scenario.known.results:
        raise NoEarlierForecast(f"{tournament.name} has no dated results yet, so nothing has moved")
    if model:
        request = replace(situation.request, model=model, odds=None, market_weight=None, odds_format=None)
        ratings = situation.ratings._replace(model=model)
        return on_day(replace(situation, request=request, ratings=ratings, matching=None), start)
    if not can_rate_on(situation.inputs, situation.request, start):
        raise NoEarlierForecast(f"there are too few results from before {start} to rate the teams on that day")
    if situation.request.fitted and not situation.request.fitted.last_match:
        raise NoEarlierForecast("these ratings have no date, so they may know results since the start")
    return on_day(situation, start)


def before_start(inputs: Inputs, request: Request) -> Situation:
    """Return the situation before the first match, or on the day asked for if that is earlier."""
    day = request.as_of
    if inputs.start and not (day and day < inputs.start):
        day = inputs.start if inputs.results else None  # shipped ratings are those of the eve anyway
    inputs = replace(inputs, played=None)
    return situation_at(inputs, request, moment_of(inputs, request, day))

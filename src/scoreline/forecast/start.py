"""Whether results are fitted alone, or the shipped ratings learn from them."""

import datetime
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from scoreline.catalogue.competitions import Catalogue
from scoreline.catalogue.labels import plain_label
from scoreline.catalogue.seasons import teams_in
from scoreline.errors import Note, ScorelineError
from scoreline.models.base import FittedModel
from scoreline.models.poisson.ratings import PoissonRatings
from scoreline.models.shipped import shipped_ratings
from scoreline.readers.arrays import Integers
from scoreline.readers.links import components
from scoreline.readers.matches.record import Matches
from scoreline.readers.teams.categories import age_group, is_womens
from scoreline.readers.teams.sides import SIDES, Sides
from scoreline.readers.teams.spellings import Roster
from scoreline.readers.values.dates import from_day, to_day
from scoreline.tournament import built_in
from scoreline.tournament.league import League

HISTORY_DAYS = 550  # a year and a half: two earlier seasons reach further back than this, and one does not
HISTORY_MATCHES = 20  # of one team: half a season of a club, or two years of a national team
CYCLE_DAYS = 1461  # from one World Cup to the next. A national team plays as often in it as a club does in a season
MOST = 2 / 3  # of a division's clubs stay from one season to the next, even where three go up and three go down of 18


class Field(NamedTuple):
    """The teams that need ratings, and what is stated about them."""

    teams: Sequence[str]
    sides: Sides
    is_stated: bool  # that they are the senior sides of the shipped ratings: by a built-in name, a label or `sides`
    name: str = ""  # of their competition
    first_day: datetime.date | None = None
    is_league: bool = False
    has_namesakes: bool = False  # by its rules or its fixtures, where its name does not tell


def shipped_for(field: Field, results: Matches | None, day: datetime.date | None) -> FittedModel:
    """Return the newest shipped ratings that know nothing from a day on, and nothing later than the results do.

    They know only goals, so results that have shots or odds start from the competition's eve.
    """
    latest = field.first_day
    if results is not None and results.on_pitch.any() and not (latest and results.evidence):
        latest = max(from_day(results.last_result_day + 1), latest or datetime.date.min)
    return shipped_ratings(min(filter(None, (day, latest)), default=None), field.sides)


def default_start(field: Field, results: Matches, day: datetime.date | None) -> tuple[FittedModel | None, list[Note]]:
    """Return the shipped ratings where they should learn from these results, with a note if that is in doubt."""
    if are_namesakes(field, results) or _has_history(field, results, day):
        return None, []
    shipped = _shipped_or_none(field, results, day)
    if not shipped or 2 * len(shipped.unrated(field.teams)) >= len(field.teams):
        return None, []
    if field.is_stated or _are_shipped_sides(field, results):
        return shipped, []
    whose = "men's first teams" if field.sides == "clubs" else f"senior {SIDES[field.sides]}"
    return None, [
        f"nothing shows that these are the {whose} of the shipped ratings, so they are rated from these results "
        'alone. If they are, give `model="shipped"`'
    ]


def are_namesakes(field: Field, results: Matches | None) -> bool:
    """Say whether the teams are shown to be youth sides or women's clubs, of which no ratings are shipped."""
    by_results = results is not None and are_of_namesakes(results, field.sides)
    return field.has_namesakes or names_namesakes(field.name, field.sides) or by_results


def are_of_namesakes(matches: Matches, sides: Sides) -> bool:
    """Say whether the rows show the same of all these matches."""
    return len(matches) > 0 and bool((matches.youth | (matches.women & (sides == "clubs"))).all())


def names_namesakes(competition: str, sides: Sides) -> bool:
    """Say whether a competition's name shows the same."""
    return bool(age_group(competition)) or (sides == "clubs" and is_womens(competition))


def has_size_of(league: League, season: Matches) -> bool:
    """Say whether a season has as many teams as a league has ever had, or too few rows to tell.

    Many a women's or Sunday league is called "Premier League" too.
    """
    size = len(teams_in(season))
    return len(season) < size or any(file.teams in (size, "any") for file in league.files)


def _shipped_or_none(field: Field, results: Matches | None, day: datetime.date | None) -> FittedModel | None:
    try:
        return shipped_for(field, results, day)
    except ScorelineError:  # the day is before them all
        return None


def _has_history(field: Field, results: Matches, day: datetime.date | None) -> bool:
    """Say whether the results before the competition are enough to rate its teams against each other as they are now.

    Most of them need many recent matches and an older one. Seasons from before a gap are no such history.
    """
    until = min(filter(None, (field.first_day, day)), default=None)
    earlier = results.played_before(until)
    home, away = results.home[earlier], results.away[earlier]
    codes = _codes(field.teams, results.teams)
    if not len(home) or not len(codes):
        return False
    now = min(to_day(until), results.last_result_day) if until else results.last_result_day
    sides, age = np.r_[home, away], now - np.tile(results.day[earlier], 2)
    is_recent = age < (HISTORY_DAYS if field.sides == "clubs" else CYCLE_DAYS)
    is_old = np.isin(sides, codes) & (age >= HISTORY_DAYS)
    if not (age[is_old] < 2 * HISTORY_DAYS).any():
        return False
    matches = np.bincount(sides[is_recent], minlength=len(results.teams))
    seasoned = codes[np.isin(codes, sides[is_old]) & (matches[codes] >= HISTORY_MATCHES)]
    # Leagues that no cup links do not tell how their clubs compare, however many seasons they have.
    linked = np.bincount(components(len(results.teams), home, away)[seasoned])
    return bool(linked.max(initial=0) >= MOST * len(field.teams))


def _are_shipped_sides(field: Field, results: Matches) -> bool:
    """Look for proof that the teams are no namesakes: a built-in competition's label, or a division's list of clubs."""
    if field.is_league and field.first_day:
        return _is_next_season(field.teams, field.first_day)
    catalogue, codes = Catalogue(results), _codes(field.teams, results.teams)
    theirs = np.isin(results.home, codes) | np.isin(results.away, codes)
    for number in np.unique(catalogue.competition[theirs]).tolist():
        listing = catalogue.listings[number]
        if _is_built_in_cup(listing.label, results.day[catalogue.competition == number], field.sides):
            return True
        for season in catalogue.seasons(listing)[-1:] if listing.is_league and field.sides == "clubs" else ():
            league = built_in.read_rules(listing.known.key) if listing.known else None
            if isinstance(league, League) and has_size_of(league, season.rows):
                return True
            teams = [results.teams.names[code] for code in teams_in(season.rows)]
            if _is_next_season(teams, from_day(int(season.rows.day[0]))):
                return True
    return False


def _is_built_in_cup(label: str, days: Integers, sides: Sides) -> bool:
    """Say whether matches with this label, on these days, are of a built-in cup.

    The best-known file of women's internationals calls its cups "UEFA Euro" and so on, so there the dates must fit too.
    """
    cups = [cup for cup in built_in.all_cups() if plain_label(cup.label or "") == plain_label(label)]
    spans = [(to_day(cup.start), to_day(cup.end)) for cup in cups if cup.sides == sides and cup.start and cup.end]
    return any(sides == "clubs" or ((days >= first) & (days <= last)).any() for first, last in spans)


def _is_next_season(teams: Sequence[str], first_day: datetime.date) -> bool:
    """Say whether these are a division's clubs after promotion and relegation.

    A women's or a youth league has many of the same names, but it has another size, the very same clubs, or lacks one
    that is too strong to have gone down.
    """
    shipped = _shipped_or_none(Field(teams, "clubs", False), None, first_day)
    if not isinstance(shipped, PoissonRatings) or not (membership := shipped.membership):
        return False
    codes = _codes(teams, shipped.teams)
    division = np.bincount(membership.group[codes], minlength=1).argmax()
    if division >= membership.divisions:
        return False
    members = np.flatnonzero((membership.group == division) & membership.present)
    strength = shipped.point.strength[members]
    has_left = ~np.isin(members, codes)
    if membership.tier[division] == 1 and (strength[has_left] > np.median(strength)).any():
        return False
    return len(members) == len(teams) and 0 < has_left.sum() <= round((1 - MOST) * len(teams))


def _codes(teams: Collection[str], roster: Roster) -> Integers:
    codes = roster.codes(teams)
    return codes[codes >= 0]

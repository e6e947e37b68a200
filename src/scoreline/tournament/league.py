"""A league season, worked out from a file of results."""

import datetime
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise, permutations

import numpy as np
import pandas as pd

from scoreline.data.matches import NO_DAY, Matches, from_day, to_day, validate
from scoreline.data.review import islands
from scoreline.data.teams import Roster, fold
from scoreline.errors import ScorelineError, unknown
from scoreline.tournament.build import MOST_MATCHES, MOST_TEAMS
from scoreline.tournament.rules import HEAD_TO_HEAD, HOME, Fixture, Group, Tournament
from scoreline.wording import listing

SHORTEST_BREAK = 21  # days between two seasons

# The Premier League's steps, and La Liga's. La Liga starts again whenever a step splits some teams off.
TIE_BREAKS = {
    "goal_difference": ("points", "goal_difference", "goals", HEAD_TO_HEAD + "points", HEAD_TO_HEAD + "away_goals"),
    "head_to_head": ("points", HEAD_TO_HEAD + "points", HEAD_TO_HEAD + "goal_difference", "goal_difference", "goals"),
}


@dataclass(frozen=True)
class League:
    """The rules of a league in which everyone plays everyone at home and away."""

    tie_break: str = "goal_difference"  # or "head_to_head"
    deductions: Mapping[str, int] = field(default_factory=dict)
    top: int | None = None  # places at the top; by default 4, or fewer in a small league
    relegated: int | None = None  # by default 3, or fewer in a small league
    legs: int = 2
    competition: str | None = None  # which to take, of several in the results
    start: datetime.date | str | None = None  # the season's first day, where the results do not show it


@dataclass(frozen=True)
class Season:
    tournament: Tournament
    results: pd.DataFrame  # its own rows
    inferred: int  # fixtures that the results do not list


def find_season(results: pd.DataFrame, league: League, as_of: datetime.date | str | None = None) -> Season:
    """Return the season that is on at `as_of`, or else the last one."""
    if league.legs not in (2, 4, 6):
        raise ScorelineError(f"teams meet 2, 4 or 6 times a season, not {league.legs}; write other formats as TOML")
    matches = _one_competition(validate(results), league.competition)
    undated = matches.select(matches.day == NO_DAY)
    matches = matches.select(np.argsort(matches.day, kind="stable")[len(undated) :])
    if league.start is not None:
        matches = matches.select(matches.day >= to_day(league.start))
    if not len(matches):
        raise ScorelineError(f"the results have no match{f' from {league.start} on' if league.start else ''}")
    seasons = [matches] if league.start is not None else _split_seasons(matches, league.legs // 2)
    day = np.inf if as_of is None else to_day(as_of)
    number = next((k for k, season in enumerate(seasons) if season.day[-1] >= day), len(seasons) - 1)
    season = seasons[number]
    _check(season, seasons[number - 1] if number else None, league.legs // 2)

    names = season.teams.names
    teams = tuple(names[code] for code in sorted(_teams(season)))
    if len(teams) > MOST_TEAMS or len(teams) * (len(teams) - 1) * league.legs // 2 > MOST_MATCHES:
        raise ScorelineError(
            f"the season has {len(teams)} teams, too many for one league of up to {MOST_MATCHES:,} matches"
        )
    wanted = Counter(dict.fromkeys(permutations(teams, 2), league.legs // 2))
    listed = Counter((names[home], names[away]) for home, away in zip(season.home, season.away, strict=True))
    fixtures = tuple(Fixture(*pair, HOME) for pair in [*(listed & wanted).elements(), *(wanted - listed).elements()])
    tournament = _tournament(league, _name(season), teams, fixtures, from_day(int(season.day[0])))
    if history := _teams(matches.select(matches.played & (matches.day < day))):
        tournament = replace(tournament, newcomers=tuple(names[code] for code in sorted(_teams(season) - history)))
    return Season(tournament, season.to_frame(), (wanted - listed).total())


def _one_competition(matches: Matches, name: str | None) -> Matches:
    if name is None:
        return matches
    if fold(name) not in map(fold, matches.labels):
        raise unknown("competition", name, filter(None, matches.labels))
    return matches.select(np.array([fold(label) == fold(name) for label in matches.labels])[matches.label])


def _teams(matches: Matches) -> set[int]:
    return {*matches.home.tolist(), *matches.away.tolist()}


def _pairs(matches: Matches) -> Counter[tuple[int, int]]:
    return Counter(zip(matches.home.tolist(), matches.away.tolist(), strict=True))


def _split_seasons(matches: Matches, times: int) -> list[Matches]:
    """Cut at the long breaks. One is a winter break if no fixture comes round again and no team is swapped."""
    cuts = [0, *(np.flatnonzero(np.diff(matches.day) >= SHORTEST_BREAK) + 1)]
    seasons, end = [], len(matches)
    for earlier, cut in reversed(list(pairwise(cuts))):
        before, after = matches.select(slice(earlier, cut)), matches.select(slice(cut, end))
        played = _pairs(before.select(before.played))
        repeated = any(played[pair] + min(count, times) > times for pair, count in _pairs(after).items())
        gone, new = _teams(before) - _teams(after), _teams(after) - _teams(before)
        if repeated or (gone and new and len(before) > len(_teams(before))):
            seasons.append(after)
            end = cut
    return [matches.select(slice(0, end)), *reversed(seasons)]


def _check(season: Matches, previous: Matches | None, times: int) -> None:
    names, teams = season.teams.names, _teams(season)
    if len(labels := [season.labels[code] for code in np.unique(season.label) if season.labels[code]]) > 1:
        raise ScorelineError(f"the season has several competitions ({listing(labels, 5)}): name one with --competition")
    for (home, away), count in _pairs(season.select(season.played)).items():
        if count > times:
            raise ScorelineError(
                f"{names[home]} v {names[away]} is played {count} times since {from_day(int(season.day[0]))}: give the "
                "season's first day with --start, or how often teams meet with --legs, or leave out the play-offs"
            )
    if previous and len(teams) < len(_teams(previous)) and len(season) <= len(teams) / 2:
        raise ScorelineError(
            f"only {len(teams)} teams have a match in the season that began on {from_day(int(season.day[0]))}, "
            f"against {len(_teams(previous))} before: list the rest of the first round as fixtures"
        )
    if len(season) >= 2 * len(teams) and len(apart := islands(season)) > 1:
        one, other = apart[0][0], apart[1][0]
        raise ScorelineError(f"no chain of matches links {one} to {other}: the results hold more than one league")


def _name(season: Matches) -> str:
    first = from_day(int(season.day[0]))
    label = next((season.labels[code] for code in np.unique(season.label) if season.labels[code]), "League")
    return label if str(first.year) in label else f"{label}, season from {first}"


def _tournament(
    league: League, name: str, teams: tuple[str, ...], fixtures: tuple[Fixture, ...], start: datetime.date
) -> Tournament:
    tie_break = league.tie_break.lower().replace("-", "_")
    if tie_break not in TIE_BREAKS:
        raise unknown("tie-break", league.tie_break, TIE_BREAKS)
    roster, starting_points = Roster(teams), Counter[str]()
    for team, points in league.deductions.items():
        if not isinstance(points, int | np.integer) or abs(points) > 1000:
            raise ScorelineError(
                f"the deduction of {team} must be a whole number of points up to 1,000, not {points!r}"
            )
        starting_points[teams[roster.index(team)]] -= abs(int(points))  # people write a deduction with either sign
    group = Group(
        "league", "league", teams, fixtures, TIE_BREAKS[tie_break], tie_break == "head_to_head", 3, 1, starting_points
    )

    top = min(4, len(teams) // 3) if league.top is None else league.top
    relegated = min(3, len(teams) // 4) if league.relegated is None else league.relegated
    for what, count in (("at the top", top), ("for relegation", relegated)):
        if not isinstance(count, int | np.integer) or not 0 <= count < len(teams):
            raise ScorelineError(f"a league of {len(teams)} teams cannot have {count} places {what}")
    outcomes = {"champion": group.places[:1]}
    if top > 1:
        outcomes[f"top_{top}"] = group.places[:top]
    if relegated:
        outcomes["relegation"] = group.places[-relegated:]
    return Tournament(name, (group,), outcomes, start=start)

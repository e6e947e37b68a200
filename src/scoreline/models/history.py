"""What a model may know on a given day."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoreline.catalogue.competitions import listing_numbers
from scoreline.errors import ScorelineError
from scoreline.models.divisions.finding import Divisions, find_divisions
from scoreline.models.weights import YEAR
from scoreline.readers.arrays import Codes, Floats, Integers, Mask
from scoreline.readers.links import connected_sets
from scoreline.readers.matches.record import Matches
from scoreline.readers.teams.categories import without_women
from scoreline.readers.teams.spellings import Roster, country_of
from scoreline.readers.values.dates import from_day


class Pairings(NamedTuple):
    """The distinct pairs of teams and venues. On neutral ground it does not matter who was listed first."""

    first: NDArray[np.intc]
    second: NDArray[np.intc]
    at_home: Mask
    last_day: Integers
    of_match: Integers
    of_side: Integers  # for every home side and then every away side: twice its pairing, plus 1 if it is second there

    def total(self, by_match: Floats) -> Floats:
        """Add up a value of each match by pairing."""
        return np.asarray(np.bincount(self.of_match, by_match), np.float64)

    def total_goals(self, goals: Floats) -> Floats:
        """Add up a row of home and a row of away goals into a row of (first side, second side) for each pairing."""
        return np.asarray(np.bincount(self.of_side, goals.ravel()), np.float64).reshape(-1, 2)


@dataclass(frozen=True, eq=False)
class History:
    """Played matches before a day, with no trace of later ones. Tuning refits one history many times, so it caches."""

    matches: Matches
    day: int

    @classmethod
    def before(cls, matches: Matches, day: int | None, years: float) -> "History":
        """Keep the last `years` before `day`, which defaults to the day after the last match."""
        played = matches.on_pitch
        if not played.any():
            raise ScorelineError(
                f"none of the {len(matches):,} matches in the results has been played: add earlier results, or start "
                'from other ratings with `model="shipped"` or `model="equal"`'
            )
        matches.require_dates(day)
        day = matches.last_result_day + 1 if day is None else day
        known = played & (matches.day >= day - years * YEAR) & (matches.day < day) & (matches.weight > 0)
        matches.refuse_future(known)
        rows = np.flatnonzero(known)
        if not len(rows):
            first, last = matches.day[played].min(), matches.day[played].max()
            span = f"in the {years:g} years " if day - years * YEAR > first else ""
            raise ScorelineError(
                f"there are 0 matches to fit {span}before {from_day(day)}; "
                f"the results run from {from_day(first)} to {from_day(last)}"
            )
        unbroken = rows[-1] - rows[0] + 1 == len(rows)  # then nothing need be copied
        return cls(matches.select(slice(rows[0], rows[-1] + 1) if unbroken else rows).without_idle_teams(), day)

    @property
    def extent(self) -> dict[str, Any]:
        """The teams and the dates that any ratings fitted to it have."""
        newest = self.matches.day.argmax()
        last_match = None if self.matches.undated[newest] else from_day(self.matches.day[newest])
        return {"teams": self.matches.teams, "as_of": from_day(self.day), "last_match": last_match}

    def among(self, teams: Roster) -> Matches:
        """Return the matches with their sides as places among these teams, who include them all."""
        return self.matches.with_sides(teams, *places_of_sides(self.matches, teams.index))

    @cached_property
    def age(self) -> Floats:
        """Each match's age in years."""
        return (self.day - self.matches.day) / YEAR

    @cached_property
    def goals(self) -> Floats:
        """A row of the home side's goals, and one of the away side's."""
        return self.matches.goals

    @cached_property
    def total_goals(self) -> Floats:
        return self.matches.home_goals + self.matches.away_goals

    @cached_property
    def advantage(self) -> Floats:
        return advantage(self.matches)

    @cached_property
    def competition(self) -> Integers:
        return listing_numbers(self.matches)

    @cached_property
    def divisions(self) -> Divisions | None:
        return find_divisions(self.matches, self.day)

    @property
    def labels_played(self) -> list[str]:
        return [self.matches.labels[label] for label in np.unique(self.matches.label)]

    @cached_property
    def is_international(self) -> bool:
        """Whether most matches are between national teams."""
        national = np.array([country_of(name) is not None for name in self.matches.teams.names])
        return bool(national.any() and np.mean(national[self.matches.home] & national[self.matches.away]) > 0.5)

    @property
    def is_of_women(self) -> bool:
        """Whether these are senior women's national teams, under the same names as the men's."""
        matches = self.matches
        if not matches.women.all() or matches.youth.all() or not self.is_international:
            return False
        return all(without_women(name) == name for name in matches.teams.names)

    @cached_property
    def pairings(self) -> Pairings:
        matches, count = self.matches, len(self.matches.teams)
        turned = np.flatnonzero(matches.neutral & (matches.home > matches.away))
        pair = matches.home * count + matches.away
        pair[turned] = matches.away[turned] * count + matches.home[turned]
        keys, of_match = np.unique(2 * pair + ~matches.neutral, return_inverse=True)
        first, second = np.divmod(keys // 2, count)
        of_home = 2 * of_match
        of_home[turned] += 1
        of_side = np.concatenate([of_home, of_home ^ 1])
        last_day = np.full(len(keys), matches.day.min())
        np.maximum.at(last_day, of_match, matches.day)
        return Pairings(first.astype(np.intc), second.astype(np.intc), keys % 2 == 1, last_day, of_match, of_side)


def places_of_sides(matches: Matches, place_of: Callable[[str], int]) -> tuple[Codes, Codes]:
    """Return the home and the away teams as places among rated ones, of which none may play itself."""
    playing = matches.without_idle_teams()
    places = np.array([place_of(name) for name in playing.teams.names], np.intp)
    home, away = places[playing.home], places[playing.away]
    if (same := home == away).any():
        match = int(same.argmax())
        raise ScorelineError(f"{matches.place(match)}: the ratings take {matches.describe(match)} for one team")
    return home, away


def islands_of(teams: Roster, first: NDArray[Any], second: NDArray[Any]) -> tuple[tuple[str, ...], ...]:
    """Return the sets of teams that no chain of these pairs links to the largest set. An idle team is in none."""
    _largest, *others = connected_sets(teams.names, first, second)
    return tuple(tuple(island) for island in others if len(island) > 1)


def advantage(matches: Matches) -> Floats:
    """Return the first side's share of home advantage in each match."""
    return (~matches.neutral).astype(float)

"""Which competition each row belongs to, and whether that is a league or a cup.

Rows come in *listings*: those of one label or, where they have none, of one file. Names settle most listings. The
others are guessed from one fact, that a team plays in one league at a time.
"""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from scoreline.catalogue import labels
from scoreline.catalogue.seasons import SeasonRows, seasons_of, teams_in
from scoreline.readers.arrays import Integers, Mask
from scoreline.readers.matches.record import Matches
from scoreline.readers.teams.spellings import mostly_national
from scoreline.readers.values.dates import NO_DAY

_NO_LEAGUE = -1
_FORTNIGHT, _FORTNIGHTS_A_YEAR = 14, 26
_SAMPLE = 500  # rows of a listing, which tell a share to within a few in a hundred


@dataclass(frozen=True)
class Listing:
    """The rows of one label, or the unlabelled ones of one file, and what they are."""

    name: str  # the label, or the file
    label: str
    competition: int  # the number of the listing that heads it
    is_league: bool = True
    reason: str = "nothing shows it to be a cup"
    is_guess: bool = True

    @property
    def known(self) -> labels.KnownLeague | None:
        return labels.league_labelled(self.label)


def listing_numbers(matches: Matches) -> Integers:
    """Number each row's listing. The numbers hold for any selection of the rows."""
    if "" not in matches.labels:
        return matches.label
    return np.where(matches.label == matches.labels.index(""), len(matches.labels) + matches.source, matches.label)


class Catalogue:
    """What some rows of results are.

    `league_labels` are those that the user or a file of rules calls a league's, and `divisions` the listings that a fit
    has found to be one division each.
    """

    def __init__(self, matches: Matches, league_labels: Collection[str] = (), divisions: Collection[int] = ()) -> None:
        self.matches = matches
        self.listing = listing_numbers(matches)
        self.listings: dict[int, Listing] = {}
        named = set(map(labels.competition_key, league_labels))
        heads: dict[str | int, int] = {}
        for number in np.flatnonzero(np.bincount(self.listing)).tolist():
            label = matches.labels[number] if number < len(matches.labels) else ""
            name = label or matches.sources[number - len(matches.labels)] or "the results"
            key = labels.competition_key(label)
            self.listings[number] = self._stated(Listing(name, label, heads.setdefault(key or number, number)), named)
            if number in divisions and self.listings[number].is_league:
                self.listings[number] = replace(self.listings[number], reason="it is one division", is_guess=False)
        if len(heads) > 1 and any(each.is_league and each.is_guess for each in self.listings.values()):
            self._guess()
        self.competition = self._heads()

    @property
    def competitions(self) -> list[Listing]:
        """The listing that heads each competition."""
        return [listing for number, listing in self.listings.items() if listing.competition == number]

    def seasons(self, competition: Listing) -> list[SeasonRows]:
        """Cut a league into seasons, by its own calendar if it is a built-in one."""
        rows = self.matches.select(self.competition == competition.competition)
        known = competition.known
        return seasons_of(rows, known.calendar, known.new_calendars) if known else seasons_of(rows)

    def summary(self) -> list[dict[str, Any]]:
        """Describe each listing, ready for JSON. The one that heads a league has its seasons."""
        counts, lines = np.bincount(self.listing), []
        for number, listing in self.listings.items():
            head = self.listings[listing.competition]
            seasons = self.seasons(head) if head is listing and head.is_league else []
            line = {"name": listing.name, "rows": int(counts[number]), "kind": "league" if listing.is_league else "cup"}
            known = {
                "competition": head.known.name if head.known else head.name,
                "tier": head.known and head.known.tier,
            }
            why = {"reason": listing.reason, "guessed": listing.is_guess}
            lines.append({**line, **known, **why, "seasons": [season.summary() for season in seasons]})
        return lines

    def _stated(self, listing: Listing, named: set[str]) -> Listing:
        """Apply what a listing's name says."""
        if listing.known:
            return replace(listing, reason="its label is that of a built-in league", is_guess=False)
        if listing.label and labels.competition_key(listing.label) in named:
            return replace(listing, reason="it is named as the league", is_guess=False)
        if labels.names_cup(listing.name):  # a file may be called anything, so its name is only a hint
            return replace(listing, is_league=False, reason="its name is a cup's", is_guess=not listing.label)
        if listing.label and self._is_international:
            return replace(listing, is_league=False, reason="national teams play it", is_guess=False)
        return listing

    @cached_property
    def _is_international(self) -> bool:
        return mostly_national(self.matches.teams.names)

    def _heads(self) -> Integers:
        """Return for each row the number of the listing that heads its competition, as far as that is decided."""
        heads = np.zeros(max(self.listings, default=0) + 1, int)
        heads[list(self.listings)] = [listing.competition for listing in self.listings.values()]
        return heads[self.listing]

    def _guess(self) -> None:
        """Take the stated leagues first and then the busiest listings, and hold each against the leagues so far."""
        matches, heads = self.matches, self._heads()
        diary = _Diary(matches)
        order = np.lexsort((diary.day, heads))
        rows_of = {int(heads[rows[0]]): rows for rows in np.split(order, np.flatnonzero(np.diff(heads[order])) + 1)}
        leagues = [head for head in rows_of if self.listings[head].is_league]
        leagues.sort(key=lambda head: (self.listings[head].is_guess, -diary.matches_a_team(rows_of[head])))
        for head in leagues:
            listing, rows = self.listings[head], rows_of[head]
            if listing.is_guess:
                listing = self._guessed(listing, rows, diary)
                for number in np.unique(self.listing[rows]).tolist():
                    own = self.listings[number]
                    self.listings[number] = replace(listing, name=own.name, label=own.label)
            if listing.is_league:
                diary.enter(rows, listing.competition)

    def _guessed(self, listing: Listing, rows: Integers, diary: "_Diary") -> Listing:
        """Say whether a listing is a cup, more of a league in the diary, or a league of its own."""

        def cup(reason: str) -> Listing:
            return replace(listing, is_league=False, reason=reason)

        beside, head = diary.league_beside(rows), diary.league_of_most(rows)
        if head == _NO_LEAGUE:
            if beside != _NO_LEAGUE:
                return cup(f"some of its teams play in {self.listings[beside].name} at the same time")
            return cup("its name is a play-off's") if labels.names_play_off(listing.label) else listing

        league, own = self.listings[head], self.matches.select(rows)
        theirs = self.matches.select(diary.league == head)
        is_variant = labels.is_variant(listing.label, league.label)
        is_among = beside != _NO_LEAGUE and _is_played_among(own, theirs)
        if not listing.label or not league.label:
            if is_among and _repeats_a_pairing(own, theirs):
                return cup(f"it repeats a pairing of {league.name} while that goes on")
        elif is_among and not is_variant:
            return cup(f"its teams play in {league.name} at the same time")
        elif 2 * len(teams_in(own)) < diary.size_of(head) and not (is_variant and diary.follows(rows, head)):
            return cup(f"only a few teams of {league.name} play it")
        return replace(listing, competition=head, reason=f"its teams are those of {league.name}")


class _Diary:
    """The league that each team plays in, fortnight by fortnight."""

    def __init__(self, matches: Matches) -> None:
        self.sides = np.array([matches.home, matches.away])
        self.day = np.where(matches.day == NO_DAY, matches.day.max(), matches.day)  # an undated fixture comes last
        self.league = np.full(len(matches), _NO_LEAGUE)  # by row
        self._when = (self.day - self.day.min()) // _FORTNIGHT + _FORTNIGHTS_A_YEAR
        self._pages = np.full((self._when.max() + _FORTNIGHTS_A_YEAR + 1, len(matches.teams)), _NO_LEAGUE, np.int32)

    def matches_a_team(self, rows: Integers) -> float:
        """Measure how busy a listing kept its teams in its last year."""
        rows = rows[self._when[rows] > self._when[rows[-1]] - _FORTNIGHTS_A_YEAR]
        return len(rows) / np.count_nonzero(np.bincount(self.sides[:, rows].ravel()))

    def enter(self, rows: Integers, league: int) -> None:
        """Note a league's matches. Each counts for the fortnights on either side too, which bridges a free weekend."""
        self.league[rows] = league
        when, sides = self._when[rows], self.sides[:, rows]
        for step in (-1, 0, 1):
            self._pages[when + step, sides] = league

    def league_beside(self, rows: Integers) -> int:
        """Return the league that some teams play in beside these rows, and not just before or after them."""
        sides = self.sides[:, rows]
        leagues = self._pages[self._when[rows], sides]
        busy = leagues != _NO_LEAGUE
        return _commonest(leagues) if 2 * busy.sum() > np.isin(sides, sides[busy]).sum() else _NO_LEAGUE

    def league_of_most(self, rows: Integers) -> int:
        """Return the league in which most teams of these rows play within a year of them."""
        rows = rows[:: len(rows) // _SAMPLE + 1]
        when, sides = self._when[rows], self.sides[:, rows]
        leagues = self._pages[when + np.arange(-_FORTNIGHTS_A_YEAR, _FORTNIGHTS_A_YEAR + 1, 2)[:, None, None], sides]
        league = _commonest(leagues)
        is_member = (leagues == league).any(axis=0)
        is_near = np.isin(when, when[is_member.any(axis=0)])  # the rows may span more years than the league
        # A team counts once a year, or the few that go far in a cup would outweigh those that they beat.
        visits = (when - when[0]) // _FORTNIGHTS_A_YEAR * self._pages.shape[1] + sides
        return league if 2 * len(np.unique(visits[is_member])) > len(np.unique(visits[:, is_near])) else _NO_LEAGUE

    def size_of(self, league: int) -> int:
        """Return the most teams that a league has had at one time."""
        return int((self._pages == league).sum(axis=1).max())

    def follows(self, rows: Integers, league: int) -> bool:
        """Say whether these rows begin while the league is under way, or just after it."""
        return bool((self._pages[self._when[rows[0]] - 1] == league).any())


def _commonest(leagues: Integers) -> int:
    found = leagues[leagues != _NO_LEAGUE]
    return int(np.bincount(found).argmax()) if found.size else _NO_LEAGUE


def _is_played_among(rows: Matches, league: Matches) -> bool:
    """Say whether the teams of some rows have results in a league both after the first of them and before the last."""
    days = league.day[league.played & np.isin([league.home, league.away], [rows.home, rows.away]).any(axis=0)]
    return bool((days < rows.day.max()).any() and (days > rows.day[0]).any())


def _repeats_a_pairing(rows: Matches, league: Matches) -> bool:
    """Say whether the rows would give a host more matches against one visitor than any has in that season."""
    day = rows.day[0]
    season = next(season.rows for season in seasons_of(league) if season.rows.day.max() >= day)
    hosted = Counter(season.pairs)
    within: Mask = rows.played & (rows.day <= season.last_result_day)
    most = max(hosted.values())
    return any(hosted[pair] >= most for pair in rows.select(within).pairs)

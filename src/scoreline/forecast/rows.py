"""Which rows of results belong to a tournament."""

import datetime
from collections.abc import Iterator
from difflib import get_close_matches

import numpy as np

from scoreline.catalogue.competitions import listing_numbers
from scoreline.catalogue.labels import is_variant, league_labelled, plain_label
from scoreline.engine.kernel import Size
from scoreline.engine.known import Meeting, Score
from scoreline.errors import Note, ScorelineError, unknown
from scoreline.readers.arrays import Mask
from scoreline.readers.matches.record import Matches
from scoreline.readers.teams.spellings import Roster, is_national_team, mostly_national
from scoreline.readers.values.dates import NO_DAY, to_day, today
from scoreline.tournament.rules import Tournament
from scoreline.wording import listing

_MISSPELT_ROWS = 3  # a group's matches of one team, which are not enough to show another competition


class Rows:
    """The rows of some results, each with the tests of belonging that it passes."""

    def __init__(self, tournament: Tournament, matches: Matches, *, all_belong: bool = False) -> None:
        self._tournament, self._matches = tournament, matches
        self._codes = Roster(tournament.teams).codes(matches.teams.names)
        has_home, has_away = self._codes[matches.home] >= 0, self._codes[matches.away] >= 0
        self._has_both_teams, self._has_one_team = has_home & has_away, has_home ^ has_away
        undated = matches.undated | (matches.day == NO_DAY)
        self._days_late = np.zeros(len(matches), int)
        if tournament.end:
            self._days_late = np.where(undated, 0, matches.day - to_day(tournament.end))
        begun = undated | (matches.day >= (to_day(tournament.start) if tournament.start else NO_DAY))
        self._in_time = begun & (self._days_late <= 0)
        self._labelled = np.ones(len(matches), bool) if all_belong else self._of_its_listings()
        self.belong = self._in_time & self._has_both_teams & self._labelled

    @property
    def result_count(self) -> int:
        """How many of its matches have a result. One that two files give counts once."""
        matches = self._matches.select(self.belong & self._matches.played)
        return len(np.unique([matches.day, matches.pair_keys], axis=1).T)

    @property
    def has_fixtures(self) -> bool:
        return bool((self.belong & self._matches.to_come).any())

    @property
    def has_own_listings(self) -> bool:
        """Whether its rows have their labels or files to themselves."""
        listings = listing_numbers(self._matches)
        return bool(self.belong[np.isin(listings, listings[self.belong])].all())

    def meetings(self, as_of: datetime.date | None) -> list[Meeting]:
        """Return the tournament's results before a date, and as fixtures its other rows."""
        matches = self._matches.select(self.belong)
        teams = [self._tournament.teams[code] for code in self._codes]
        matches.require_dates(to_day(as_of) if as_of else None)
        is_known = matches.played_before(as_of)
        _check_scores(matches, is_known)
        cancelled = matches.cancelled
        if as_of and matches.last_result_day >= to_day(as_of):  # then later cancellations are hindsight too
            cancelled = cancelled & (matches.day < to_day(as_of))
        # A match that is awarded ahead of its day does not move the forecast's own.
        dates = matches.optional_dates(hidden=matches.awarded & is_known & (matches.day > today()))
        winners, awarded, goals = matches.winner.tolist(), matches.awarded.tolist(), matches.goals.T.tolist()
        meetings = []
        for row, (home, away) in enumerate(matches.pairs):
            if is_known[row]:
                score, winner = Score(*map(int, goals[row])), teams[winners[row]] if winners[row] >= 0 else None
                meetings.append(Meeting(dates[row], teams[home], teams[away], score, winner, awarded[row]))
            else:
                meetings.append(Meeting(dates[row], teams[home], teams[away], cancelled=bool(cancelled[row])))
        return meetings

    def near_misses(self, as_of: datetime.date | None) -> list[Note]:
        """Name the results that are passed over though they look like the tournament's."""
        known = self._matches.played_before(as_of)
        misses = [*self._under_other_labels(known), *self._a_day_late(known), *self._of_strangers(known)]
        passed_over = f"these results are passed over as no part of {self._tournament.name}"
        return [f"{passed_over}: {'; '.join(misses[:5])}"] if misses else []

    def _under_other_labels(self, known: Mask) -> Iterator[str]:
        rules, matches = self._tournament, self._matches
        labels = [
            matches.labels[code]
            for code in np.unique(matches.label[known & self._in_time & self._has_both_teams & ~self._labelled])
        ]
        if (known & self.belong).any():  # then only a name like its own is in doubt
            labels = [label for label in labels if is_variant(label, rules.label or "")]
        if rules.label and (others := [repr(label) for label in labels if label and not league_labelled(label)]):
            yield f"those labelled {listing(others, 3)} and not {rules.label!r}"

    def _a_day_late(self, known: Mask) -> Iterator[str]:
        for row in np.flatnonzero(known & (self._days_late == 1) & self._has_both_teams & self._labelled).tolist():
            yield f"{self._matches.describe(row)}, dated after its end on {self._tournament.end}"

    def _of_strangers(self, known: Mask) -> Iterator[str]:
        """Name the opponents of its teams that may be others of them, misspelt."""
        rules, matches = self._tournament, self._matches
        rows = known & self._in_time & self._has_one_team & self._labelled
        label_tells = rules.label and (rules.sides == "clubs" or all(map(is_national_team, rules.teams)))
        for code in np.union1d(matches.home[rows], matches.away[rows]):
            name = matches.teams.names[code]
            is_stranger = self._codes[code] < 0 and not is_national_team(name)
            if is_stranger and (label_tells or get_close_matches(name, rules.teams, cutoff=0.8)):
                yield f"those of the {unknown('team', name, rules.teams)}"

    def _of_its_listings(self) -> Mask:
        """Mark the rows of each label or file that may be the cup's: by its name, and else by fitting its rules."""
        rules, matches = self._tournament, self._matches
        ours = set(map(plain_label, ("", rules.label or "", rules.name, *rules.other_labels)))
        named: Mask = np.array([not rules.label or plain_label(label) in ours for label in matches.labels])[
            matches.label
        ]
        if mostly_national(rules.teams):  # they play no league beside it
            return named
        listings = listing_numbers(matches)
        candidates = np.unique(listings[self._in_time & self._has_both_teams & named])
        misfits = [number for number in candidates if not self._fits(listings == number)]
        # With nothing else to go on, a few clubs' own table may well be made from their league matches.
        is_table = rules.groups and not rules.label and len(misfits) == len(candidates)
        return named if is_table else named & ~np.isin(listings, misfits)

    def _fits(self, rows: Mask) -> bool:
        """Say whether the rows of one label or file could be this cup's."""
        rules, matches = self._tournament, self._matches
        label, rows = matches.labels[matches.label[rows.argmax()]], rows & self._in_time
        if label and rules.label:
            return True
        if self._has_one_team[rows].sum() > max(self._has_both_teams[rows].sum(), _MISSPELT_ROWS):
            return False  # the cup's teams mostly play others there
        # A knockout has fewer ties than teams, and each tie up to two matches.
        is_too_long = rows.sum() > 2 * len(np.unique([matches.home[rows], matches.away[rows]]))
        return bool(rules.groups) or not (is_too_long or league_labelled(label))


def _check_scores(matches: Matches, among: Mask) -> None:
    goals = matches.goals
    unreal = among & ((goals % 1 > 0) | (goals > Size.MOST_GOALS)).any(axis=0)
    if unreal.any():
        raise ScorelineError(
            f"{matches.describe(int(unreal.argmax()), with_score=True)} cannot be locked in: "
            f"a real score is two whole numbers up to {Size.MOST_GOALS:d}"
        )


def once_each(meetings: list[Meeting]) -> list[Meeting]:
    """Put meetings in order of date, and count a match that two files give once.

    A result wins over a fixture, and a score with extra time over the one after ninety minutes.
    """
    found: dict[tuple[object, ...], Meeting] = {}
    for number, meeting in enumerate(meetings):
        key: tuple[object, ...] = meeting.date or number, frozenset((meeting.home, meeting.away))
        other = found.setdefault(key, meeting)
        meeting = meeting.seen_from(other.home)
        if meeting is other or not meeting.score:
            continue
        longer = Score(*map(max, meeting.score, other.score or meeting.score))
        if longer in (meeting.score, other.score):
            found[key] = other._replace(
                score=longer, winner=meeting.winner or other.winner, awarded=meeting.awarded, cancelled=False
            )
        else:
            found[*key, number] = meeting
    return sorted(found.values(), key=lambda meeting: meeting.date or datetime.date.max)

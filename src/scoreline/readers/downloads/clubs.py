"""The seasons of club competitions, from football-data.co.uk and openfootball."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import partial, reduce
from urllib.parse import urljoin

import numpy as np

from scoreline.errors import Note, ScorelineError
from scoreline.readers.downloads.cache import DAY, Download, NotThere, download
from scoreline.readers.downloads.checks import Parsed, read_leniently, refuse_less
from scoreline.readers.downloads.merging import merged, with_newest_dates
from scoreline.readers.downloads.public import folder, no_copy
from scoreline.readers.files.text import Content
from scoreline.readers.matches.joining import join
from scoreline.readers.matches.record import Matches
from scoreline.readers.values.dates import FIRST_MONTH, from_day, to_day, today
from scoreline.readers.values.spelling import fold
from scoreline.wording import counted, listing

_DIVISION = re.compile(r"(new/)?[A-Z]{1,3}\d?")
_OPEN_PATH = re.compile(r"\w[\w.-]*(/(?!\.)([\w.-]|\{season\})+)+")
_PRIVATE = "football-data.co.uk's files are meant for private use: to publish, set `source=` to open"

File = Download[Parsed]


@dataclass(frozen=True)
class Feed:
    """Where one competition's seasons are published."""

    name: str
    labels: Sequence[str] = ()
    divisions: Sequence[str] = ()  # football-data.co.uk's codes: its own, and then those beside it
    openfootball: Sequence[str] = ()  # its copies there, each as a repository and a path
    by_year: bool = False  # whether a season is a calendar year
    is_expected: bool = True  # whether a missing season deserves a note

    def __post_init__(self) -> None:
        if not all(map(_DIVISION.fullmatch, self.divisions)):
            raise ScorelineError(f"`divisions` must be codes such as E0 or new/BRA, not {listing(self.divisions)}")
        if not all(map(_OPEN_PATH.fullmatch, self.openfootball)):
            raise ScorelineError("`openfootball` must be paths such as england/{season}/1-premierleague.txt")

    def year_of(self, day: date) -> int:
        """Return the year in which the season of a day began."""
        return day.year - (not self.by_year and day.month < FIRST_MONTH)

    def first_day(self, year: int) -> date:
        return date(year, 1 if self.by_year else FIRST_MONTH, 1)

    def season(self, year: int, mark: str = "-") -> str:
        return str(year) if self.by_year else f"{year}{mark}{(year + 1) % 100:02}"


def club_results(feeds: Sequence[tuple[Feed, range]]) -> Matches:
    """Download the seasons of each competition that began in some years.

    A competition that is asked for alone comes with the divisions beside it, and with the coming round.
    """
    plans = [_Plan(feed, years, is_alone=len(feeds) == 1) for feed, years in feeds]
    files = list(dict.fromkeys(file for plan in plans for file in plan.files))
    notes = list(download(files))
    seasons = [[plan.season(year) for year in plan.years] for plan in plans]
    lacking = [file for file in files if not file.value and not isinstance(file.failure, NotThere)]
    parts = [season for own in seasons for season in own if season]
    if not parts or (len(feeds) == 1 and lacking and not seasons[0][-1]):
        raise no_copy((lacking or files)[0].failure or ScorelineError(f"{files[0].url} lists no match of that season"))
    if lacking:
        notes.append(f"{lacking[0].failure}. Going on without {counted(len(lacking), 'file')}")
    notes += _on_missing([plan for plan, own in zip(plans, seasons, strict=True) if not own[-1]])
    if any(file.value for plan in plans for file in (*plan.results.values(), *plan.beside, *plan.coming)):
        notes.append(_PRIVATE)
    return join(parts + [file.value.matches for plan in plans for file in plan.beside if file.value]).noting(*notes)


def _on_missing(plans: list["_Plan"]) -> list[Note]:
    names = [f"{plan.feed.name} {plan.feed.season(plan.years[-1])}" for plan in plans if plan.feed.is_expected]
    return [f"the sources have no match of {listing(names, 3)}: add any that you have as files"] if names else []


class _Plan:
    """The files that hold some seasons of one competition."""

    def __init__(self, feed: Feed, years: range, *, is_alone: bool) -> None:
        self.feed, self.years, last = feed, years, years[-1]
        own, *beside = [self._division(code) for code in feed.divisions[: None if is_alone else 1]] or [{}]
        self.results = own
        self.beside = [file for files in beside for file in dict.fromkeys(files.values())]
        self.open = {
            year: [self._open(path, year) for path in feed.openfootball] for year in ([last] if own else years)
        }
        self.coming: list[File] = []
        if own and is_alone and last == feed.year_of(from_day(today())):
            name = "new_league_fixtures.csv" if feed.divisions[0].startswith("new/") else "fixtures.csv"
            self.coming.append(Download(_beside_clubs(name), partial(read_leniently, date_format="dmy", fixtures=True)))

    @property
    def files(self) -> list[File]:
        """The newest season comes first."""
        copies = [file for year in reversed(self.open) for file in self.open[year]]
        return [*reversed(self.results.values()), *copies, *self.coming, *self.beside]

    def season(self, year: int) -> Matches | None:
        """Return one season from the files that were read, or None if they have no match of it."""
        feed, parts = self.feed, []
        if (file := self.results.get(year)) and file.value:
            parts.append(_begun_in(file.value.matches, year))
        if copies := [file.value.matches for file in self.open.get(year, []) if file.value]:
            parts.append(max(copies, key=lambda copy: copy.played.sum()))
        if not (parts := [part for part in parts if len(part)]):
            return None  # the coming round alone does not show who plays in a season
        season = reduce(merged, parts)
        if self.coming and year == self.years[-1] and (listed := self.coming[0].value):
            coming, known = listed.matches, set(map(fold, [*feed.labels, *season.labels]))
            is_own = np.array([fold(label) in known for label in coming.labels], bool)[coming.label]
            if coming := coming.select(is_own & (coming.day >= to_day(feed.first_day(year)))):
                return with_newest_dates(season, coming)
        return season

    def _division(self, code: str) -> dict[int, File]:
        if code.startswith("new/"):  # one file holds every season

            def keeps(copy: Parsed, taken: float) -> float:
                return DAY if len(_begun_in(copy.matches, self.years[-1])) else 0

            read = partial(read_leniently, date_format="dmy")
            return dict.fromkeys(self.years, Download(_beside_clubs(f"{code}.csv"), read, refuse_less, keeps))
        address = folder("SCORELINE_CLUBS_URL")
        return {
            year: self._file(f"{address}/{year % 100:02}{(year + 1) % 100:02}/{code}.csv", year, code, checked=True)
            for year in self.years
        }

    def _open(self, path: str, year: int) -> File:
        repository, _, rest = path.replace("{season}", self.feed.season(year)).partition("/")
        url = f"{folder('SCORELINE_OPEN_URL')}/{repository}/master/{rest}"
        return self._file(url, year, self.feed.labels[0] if self.feed.labels else self.feed.name)

    def _file(self, url: str, year: int, label: str, *, checked: bool = False) -> File:
        """Return the file of one season. A server that lacks it may offer another season, or another division."""
        first, after = self.feed.first_day(year), self.feed.first_day(year + 1)

        def read(content: Content) -> Parsed:
            matches, left_out = read_leniently(content, "dmy" if checked else None)
            is_another = checked and any(matches.labels) and label not in matches.labels
            if is_another or not len(matches) or not to_day(first) <= np.median(matches.day) < to_day(after):
                raise NotThere(f"{url} holds no match of {label} {self.feed.season(year)}")
            same, seasons = np.zeros(len(matches), np.intp), (self.feed.season(year, "/"),)
            return Parsed(replace(matches, seasons=seasons, season=same, labels=(label,), label=same), left_out)

        def keeps(copy: Parsed, taken: float) -> float:
            """Keep for good a copy that has every result, and was taken a month or more after its season."""
            is_final = date.fromtimestamp(taken) >= after.replace(month=after.month + 1)
            return math.inf if is_final and not copy.matches.to_come.any() else DAY

        return Download(url, read, refuse_less, keeps)


def _beside_clubs(name: str) -> str:
    return urljoin(folder("SCORELINE_CLUBS_URL"), name)


def _begun_in(matches: Matches, year: int) -> Matches:
    is_of_year = np.array([season.startswith(str(year)) for season in matches.seasons], bool)
    return matches.select(is_of_year[matches.season]).without_idle_teams()

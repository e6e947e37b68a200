"""Results in openfootball's text format, where titles, rounds and dates head the matches that follow them.

::

    = UEFA Champions League 2025/26
    » League, Matchday 1
      Tue Sep/16 2025
        18.45  Athletic Club (ESP)  v Arsenal FC (ENG)  0-2 (0-0)
        21.00  Juventus FC (ITA)    4-4 (0-0)  Borussia Dortmund (GER)

A name keeps its country, which is all that tells Nacional (URU) from Nacional (PAR).
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

import pandas as pd

from scoreline.errors import BadRows
from scoreline.readers.files.limits import limit_rows
from scoreline.readers.values.dates import FIRST_MONTH

_COLUMNS = ["date", "home_team", "away_team", "score", "status", "tournament", "season", "round"]
_LONGEST_LINE = 400  # characters, which bounds the time that the patterns take
_WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]

_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]*"
_DATE = re.compile(
    rf"\[?(?:(?P<weekday>{'|'.join(_WEEKDAYS)})[a-z]*,? +)?"
    rf"(?P<day>{_MONTH}[/ ] ?\d\d?|\d\d? {_MONTH})(?:,? +(?P<year>\d{{4}}))?\]?(?: +|$)",
    re.I,
)
_NUMBER = re.compile(r"\(\d+\) +")
_CLOCK = re.compile(r"\d\d?[.:h]\d\d(?: +\(?UTC[-+\d:]*\)?)? +")
_PAIR = r"\d+-\d+"
_SCORE = re.compile(
    rf" (?=\d)(?:(?P<kicks>{_PAIR}) +pen\.?,?(?= |$) *)?(?:(?P<goals>{_PAIR})(?: *a\.?e\.?t\.?)?(?= |$) *)?"
    rf"(?:\((?P<earlier>{_PAIR})?(?:, *(?:{_PAIR})?)?\))?(?<! )(?= |$)",
    re.I,
)
_VERSUS = re.compile(r" (?:vs?\.?|-) ")
_MORE_THAN_A_NAME = re.compile(r"  | v | \d+ ?[-:]|\[")
_MARK = re.compile(r" \[([^\[\]]*)\]$")
_TITLE = re.compile(r"(?P<label>.*?) *(?P<season>(?P<year>\d{4})(?:[-/]\d{2,4})?)?")
_HEADING = re.compile(r"(=+|[»▪]+)(.*)")
_ROUND = re.compile(r"(?!.*  ).*(\b(matchday|round|week|group|play-?offs?|leg|place|replays?)\b|finals?\b).*", re.I)
# Scorers, and the lists of a group's teams or of a round's days.
_ASIDE = re.compile(r"[(\[]|.*(\d['\u2019]| \| )")


def is_openfootball(text: bytes) -> bool:
    """Say whether text has a title or a date on a line of its own, and the first match soon after."""
    headed = False
    for _, line in _lines(text[:8000].decode(errors="ignore")):
        if line.startswith("= ") or _DATE.fullmatch(line):
            headed = True
        elif headed and (_SCORE.search(line) or " v " in line or "  -  " in line):
            return True
        elif len(re.split(r"  +|[,;|]", line)) > 2 and not re.search(r" \| .*  ", line):
            return False  # the header of a table, and not the teams of a group
    return False


def match_lines(name: str, text: str) -> pd.DataFrame:
    """Return the matches of a text, each under the number of its line."""
    limit_rows(name, text.count("\n"))
    lines, context = {}, _Context()
    for number, line in _lines(text):
        try:
            if cells := context.read(line):
                lines[number] = cells
        except ValueError as error:
            raise BadRows(f"{name}, row {number}: {line[:60]!r} {error}", [number]) from None
    return pd.DataFrame(list(lines.values()), list(lines), _COLUMNS, object)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield the lines that say something, with their numbers and without comments."""
    plain = text.replace("\t", "  ").replace("\xa0", " ").replace("\u2013", "-")
    for number, line in enumerate(plain.split("\n"), 1):
        if said := line.partition("#")[0].strip():
            yield number, said


@dataclass
class _Context:
    """What the lines so far say of the next match."""

    label: str = ""
    season: str = ""
    stage: str = ""  # from "== Playoffs"
    round: str = ""
    outer_round: str = ""  # that a "▪▪" line is part of
    day: str = ""
    year: int | None = None  # in which the season began, or else of the last date that gave one

    def read(self, line: str) -> tuple[str, ...] | None:
        """Take in one line, and return its cells if it is a match."""
        if len(line) > _LONGEST_LINE:
            raise ValueError(f"is longer than the limit of {_LONGEST_LINE} characters")
        if heading := _HEADING.fullmatch(line):
            self._begin(heading[1], heading[2].strip(" ="))
            return None
        if number := _NUMBER.match(line):
            line = line[number.end() :]
        if dated := _DATE.match(line):
            self._date(dated)
            line = line[dated.end() :]
        if clock := _CLOCK.match(line):
            line = line[clock.end() :]
        has_begun = bool(self.label or self.day)  # anything may stand above the first title or date
        if has_begun and (cells := _match(line)):
            return self.day, *cells, self.label, self.season, self.round
        if not line or _ASIDE.match(line):
            return None
        if not clock and _ROUND.fullmatch(line):
            self._begin("»", line)
        elif has_begun:
            raise ValueError("is no match, date or round: write a match like Arsenal v Chelsea 2-1, or begin with #")
        return None

    def _begin(self, mark: str, words: str) -> None:
        """Begin a competition, a stage or a round. A date holds until the next one, or the next competition."""
        if mark == "=" and (title := _TITLE.fullmatch(words)):
            self.label, self.season = title["label"].replace(" | ", "/"), title["season"] or ""
            self.year = int(title["year"]) if title["year"] else None
            self.stage = self.round = self.outer_round = self.day = ""
        elif mark.startswith("="):
            self.stage = self.round = self.outer_round = words
        elif len(mark) == 1:
            self.round = self.outer_round = f"{self.stage}, {words}" if self.stage else words
        else:
            self.round = f"{self.outer_round}, {words}" if self.outer_round else words

    def _date(self, written: re.Match[str]) -> None:
        if written["year"] and not self.season:
            self.year = int(written["year"])
        spans_years = len(self.season) > len("2025")
        self.day = _day(written["weekday"], written["day"], written["year"], self.year, spans_years)


@lru_cache(maxsize=4096)
def _day(weekday: str | None, written: str, year: str | None, begun: int | None, spans_years: bool) -> str:
    """Return a date in ISO form. Most have no year: then the weekday shows it, since seasons can overrun."""
    month = _MONTHS.index(re.sub(r"[\d/ ]", "", written)[:3].lower()) + 1
    if year:
        years = [int(year)]
    elif begun is None:
        raise ValueError("has no year: give one, here or in a title such as = Premier League 2025/26")
    elif weekday:
        years = [begun, begun + 1] if spans_years else [begun, begun + 1, begun - 1]
    else:
        years = [begun + (spans_years and month < FIRST_MONTH)]
    for candidate in years:
        try:
            day = date(candidate, month, int(re.sub(r"\D", "", written)))
        except ValueError:
            continue
        if year or not weekday or _WEEKDAYS[day.weekday()] == weekday.lower():
            return day.isoformat()
    raise ValueError(f"is no day of {' or '.join(map(str, sorted(years)))}")


def _match(line: str) -> tuple[str, ...] | None:
    """Return the sides, the score with any shoot-out, and the status, or None if the line is no match."""
    line, status = line.partition(" @ ")[0].rstrip(), ""
    if line.endswith("]") and (mark := _MARK.search(line)):
        line, status = line[: mark.start()].rstrip(), mark[1]
    score = _SCORE.search(line)
    before, after = (line[: score.start()], line[score.end() :]) if score else (line, "")
    sides = [before, after] if after else _sides(before)
    if len(sides) != 2 or (not score and _ASIDE.match(line)):
        return None
    home, away = sides[0].strip(), sides[1].strip()
    if _MORE_THAN_A_NAME.search(home) or _MORE_THAN_A_NAME.search(away):
        raise ValueError("has more than two teams and a score, or a score that is not like 2-1 (1-0)")
    if not score:
        return home, away, "", status
    # With no extra time before a shoot-out, the score is the first in the brackets.
    goals = score["goals"] or score["earlier"] or ""
    return home, away, f"{goals} ({score['kicks']} pens)" if goals and score["kicks"] else goals, status


def _sides(text: str) -> list[str]:
    """Part two names. A dash parts them only where no v does, since a name may hold one."""
    return text.split(" v ") if " v " in text else _VERSUS.split(text)

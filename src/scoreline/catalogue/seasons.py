"""Where one season of a league ends and the next begins, and which of its rows are play-offs."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import date
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scoreline.catalogue.labels import YEARS, half_named, names_play_off
from scoreline.readers.arrays import Codes, Integers, Mask
from scoreline.readers.matches.record import Matches
from scoreline.readers.values.dates import NO_DAY, from_day, to_day

SEASON_DAYS = 280  # from a league's first round to its last: forty weeks, as from August to May
BREAK_DAYS = 21  # the shortest between two seasons; a break for internationals is a week shorter
_YEAR_DAYS = 350  # fifty weeks, as one season may begin a fortnight earlier in the year than the last


class SeasonRows(NamedTuple):
    """The rows of one season, in order of date and with undated fixtures last."""

    rows: Matches
    reason: str  # what shows where it begins
    half: str = ""  # "Apertura" or "Clausura", where the rows say so

    def summary(self) -> dict[str, Any]:
        return {
            "first_date": None if self.rows.undated[0] else str(from_day(self.rows.day[0])),
            "teams": len(teams_in(self.rows)),
            "played": int(self.rows.played.sum()),
            "play_offs": int(play_off_rows(self.rows).sum()),
            "reason": self.reason,
        }


def teams_in(matches: Matches) -> set[int]:
    """Return the teams that have a match. `matches.teams` may name others too."""
    return {*matches.home.tolist(), *matches.away.tolist()}


def among(matches: Matches, teams: set[int]) -> Mask:
    """Mark the matches that are between two of these teams."""
    return np.isin(matches.home, list(teams)) & np.isin(matches.away, list(teams))


def play_off_rows(season: Matches) -> Mask:
    """Mark the rows whose round or label says that they are no part of the table."""
    named: Mask = _read(names_play_off, season.rounds, season.round) | _read(
        names_play_off, season.labels, season.label
    )
    return named & ~named.all()  # if all are, they only happen to have such names


def seasons_of(matches: Matches, calendar: str | None = None, new_calendars: Sequence[date] = ()) -> list[SeasonRows]:
    """Cut a league's rows into seasons, none of which runs across the first day of a new calendar.

    A `calendar` of one season a year keeps an Apertura and its Clausura together.
    """
    if new_calendars:
        days = np.where(matches.day == NO_DAY, matches.day.max(initial=NO_DAY), matches.day)
        eras = np.digitize(days, [to_day(day) for day in new_calendars])
        return [season for era in np.unique(eras) for season in seasons_of(matches.select(eras == era), calendar)]
    dated = np.flatnonzero(matches.day != NO_DAY)
    dated = dated[np.argsort(matches.day[dated], kind="stable")]
    if not dated.size:
        return []
    stated, halves = _stated_seasons(matches), _stated_halves(matches, dated)
    if calendar not in ("halves", None) or not halves[dated].all():
        halves[:] = ""
    # What the rows state holds even where one season's last matches come after the next one's first.
    years: list[Integers] = _grouped(dated, stated) if stated[dated].all() else [dated]
    if halves.any():
        reason = "the names Apertura and Clausura say"
        parts = [rows for year in years for rows in _grouped(year, halves)]
        gaps = (np.flatnonzero(np.diff(matches.day[rows]) > SEASON_DAYS / 2) + 1 for rows in parts)
        seasons = [season for rows, cuts in zip(parts, gaps, strict=True) for season in np.split(rows, cuts)]
    elif calendar == "halves":
        reason = "its calendar says"
        seasons = [season for rows in years for season in np.split(rows, _half_year_cuts(matches.select(rows)))]
    elif stated[dated].all():
        reason, seasons = "the rows say", years
    else:
        reason = "the breaks suggest"
        seasons = np.split(dated, _guessed_cuts(matches.select(dated), stated[dated]))
    seasons.sort(key=lambda rows: matches.day[rows[0]])

    undated = np.flatnonzero(matches.day == NO_DAY)
    latest_of = {stated[rows[0]]: number for number, rows in enumerate(seasons) if stated[rows[0]]}
    numbers = np.array([latest_of.get(name, len(seasons) - 1) for name in stated[undated]], int)
    return [
        SeasonRows(matches.select(np.r_[rows, undated[numbers == number]]), reason, halves[rows[0]])
        for number, rows in enumerate(seasons)
    ]


def _read(meaning: Callable[[str], Any], texts: Sequence[str], codes: Codes, kind: type = bool) -> NDArray[Any]:
    """Return what each row's text means. Only the texts that these rows use are read."""
    places, used = pd.factorize(codes)
    return np.array([meaning(texts[code]) for code in used.tolist()], kind)[places]


def _grouped(rows: Integers, names: NDArray[np.object_]) -> list[Integers]:
    codes, distinct = pd.factorize(names[rows])
    return [rows[codes == code] for code in range(len(distinct))]


def _stated_seasons(matches: Matches) -> NDArray[np.object_]:
    """Return each row's season as its column or its label has it, or "". Files must write seasons alike to count."""
    stated = _read(str, matches.seasons, matches.season, object)
    of_labels = _read(lambda label: "".join(YEARS.findall(label)), matches.labels, matches.label, object)
    if len(set(of_labels) - {""}) > 1:  # one year alone may be part of a league's name
        stated = np.where(stated == "", of_labels, stated)
    forms = {re.sub(r"\d", "9", name) for name in pd.unique(stated) if name[:1].isdigit()}
    return np.full(len(matches), "", object) if len(forms) > 1 and np.ptp(matches.source) else stated


def _stated_halves(matches: Matches, dated: Integers) -> NDArray[np.object_]:
    """Return each row's half of the year, or "". A round that is only called "Final" is of the half before it."""
    halves = _read(half_named, matches.rounds, matches.round, object)
    halves = np.where(halves == "", _read(half_named, matches.labels, matches.label, object), halves)
    named = halves[dated] != ""
    finals = _read(names_play_off, matches.rounds, matches.round[dated])
    halves[dated] = halves[dated][np.maximum.accumulate(np.where(named | ~finals, np.arange(len(dated)), 0))]
    return halves


def _half_year_cuts(matches: Matches) -> list[int]:
    """Return the first row in each new half of the year that has a team back from a break. Finalists have had none."""
    last_day: dict[int, int] = {}
    cuts, current = [], None
    for row, (day, pair) in enumerate(zip(matches.day.tolist(), matches.pairs, strict=True)):
        when = from_day(day)
        half = when.year, (when.month, when.day) >= (6, 15)  # after the last finals, and before the first openers
        if half != current and any(team not in last_day or day - last_day[team] >= BREAK_DAYS for team in pair):
            cuts.append(row)
            current = half
        last_day |= dict.fromkeys(pair, day)
    return cuts[1:]


def _guessed_cuts(matches: Matches, stated: NDArray[np.object_]) -> list[int]:
    """Return the first row of each season but the first. Only a break can end one."""
    breaks = (np.flatnonzero(np.diff(matches.day) >= BREAK_DAYS) + 1).tolist()
    cuts = [0]
    for cut, end in pairwise([*breaks, len(matches)]):
        if stated[cut - 1] and stated[cut]:
            is_new = stated[cut - 1] != stated[cut]
        else:
            is_new = _is_new_season(matches.select(slice(cuts[-1], cut)), matches.select(slice(cut, end)))
        if is_new:
            cuts.append(cut)
    return cuts[1:]


def _is_new_season(before: Matches, after: Matches) -> bool:
    """Say whether the rows after a break begin a season. In doubt they do not, and too many meetings are refused."""
    old, new = teams_in(before), teams_in(after)
    elapsed, swapped = after.day[0] - before.day[0], min(len(old - new), len(new - old))
    if elapsed < SEASON_DAYS + BREAK_DAYS:
        # A winter break is as long as some summers, so only other teams tell. One may just have been renamed.
        return len(before) > len(old) and swapped > (0 if is_whole_round_robin(before) else 1)
    if new - old:
        return True
    if len(after) > len(new) / 2 and 2 * len(new) <= len(old):
        return False  # a few teams that play again and again are in play-offs
    if new == old and elapsed < _YEAR_DAYS:
        return False  # nobody has gone up or down, and it is too early for a closed league
    # After a long stoppage, a season goes on with the matches that it owes: those played least often.
    played = Counter(before.select(before.played).pairs)
    most = max(played.values(), default=1)
    owed = len(old) * (len(old) - 1) * most - played.total()
    has_owed_first = owed > 0 and all(played[pair] < most for pair in after.pairs[:owed])
    is_round_one = bool(after.rounds[after.round[0]]) and after.round[0] == before.round[0]
    return bool(elapsed >= _YEAR_DAYS or is_round_one or not has_owed_first)


def is_whole_round_robin(matches: Matches) -> bool:
    """Say whether every team has been at home to every other equally often."""
    teams, pairs = len(teams_in(matches)), Counter(matches.pairs)
    return len(pairs) == teams * (teams - 1) and len(set(pairs.values())) == 1

"""The rows of a table, checked and turned into `Matches`."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from scoreline.errors import ScorelineError
from scoreline.readers.arrays import Codes
from scoreline.readers.files.layouts import ADVICE, Layout, evidence_roles, is_log, listed_headings
from scoreline.readers.files.tables import is_frame, read_table
from scoreline.readers.matches.evidence import read_evidence
from scoreline.readers.matches.logs import one_row_a_match, with_goals_against
from scoreline.readers.matches.outcomes import has_scores, with_scores
from scoreline.readers.matches.record import CODED, Matches
from scoreline.readers.matches.undated import in_order_of_rounds
from scoreline.readers.matches.venues import venues
from scoreline.readers.matches.verdicts import with_verdicts
from scoreline.readers.teams.identity import identify, womens_matches
from scoreline.readers.teams.names import label_key, unify, unify_teams, without_flags
from scoreline.readers.teams.spellings import Roster, mostly_national
from scoreline.readers.values.columns import Column, Table
from scoreline.readers.values.dates import NO_DAY, today
from scoreline.readers.values.spelling import fold, meanings, words
from scoreline.readers.values.statuses import Statuses
from scoreline.wording import listing

MAX_WEIGHT = 1e9
_DAYS_STALE = 7  # a list of fixtures may have been saved last week
_SIDES = ("home_team", "away_team")
_DETAILS = (
    *("home_score", "away_score", "score", "home_extra_time", "away_extra_time", "extra_time"),
    *("home_penalties", "away_penalties", "penalties", "home_regular_time", "away_regular_time"),
    *("winner", "result", "status", "state", "duration", "finished", "remark"),
    *("walkover", "awarded", "cancelled"),
    *("tournament", "season", "round", "group", "source_file", "gender", "neutral", "country", "side", "weight"),
)
RESULTS = Layout("results", ("date", *_SIDES), _DETAILS, ADVICE, evidence=True, instead={"date": "round"})
FIXTURES = Layout("fixtures", _SIDES, ("date", *_DETAILS), ADVICE)
_ERROR_CELL = re.compile(r"#[A-Z][A-Z/0_]+[!?]|Err:\d{3}")
_COULD_BE_A_DATE = re.compile(r"\d+([./-])\w+\1\d\d|\d\W+[^\W\d]{3,}\W+\d{4}")
_COULD_BE_GOALS = re.compile(r"\d{1,2}([.,]\d+)?")
_COULD_BE_A_SCORE = re.compile(r"(?!\d\d:\d\d)\D*\d\d?[^\d./]{1,4}\d\d?\b(?![-./]).*")


def validate(results: pd.DataFrame | Matches) -> Matches:
    """Check a results DataFrame and return its rows, in order, with each team under one name.

    `Matches` have been checked already, and are returned as they are.
    """
    if isinstance(results, Matches):
        return results
    if not is_frame(results):
        raise ScorelineError(f"results must be a DataFrame, as read_results gives, not {type(results).__name__}")
    return read_matches(read_table(results, RESULTS))


def read_matches(
    table: Table,
    date_format: str | None = None,
    rename: Callable[[str], str] = str,
    *,
    fixtures: bool = False,
    source: str = "",
) -> Matches:
    """Check a table of matches. Fixtures need neither dates nor scores."""
    size = len(table.rows)
    if log := is_log(table.headings):
        table = with_goals_against(table)
    for role in (*_SIDES, "tournament"):
        if role in table:
            table.refuse_cells(role, table[role].where(_ERROR_CELL.fullmatch), "is a spreadsheet's error")
    names, (home, away) = unify_teams(without_flags(*map(table.require, _SIDES)), rename)
    teams = Roster(names)
    table.refuse(home == away, lambda row: f"{names[home[row]]} plays itself")
    days = table.days("date", date_format) if "date" in table else np.full(size, np.nan)
    neutral, hosted_by_away = venues(table, teams, home, away)
    weight = np.nan_to_num(table.numbers("weight", 0, MAX_WEIGHT), nan=1) if "weight" in table else np.ones(size)
    texts = {"label": _labels(table, teams), "source": _texts(table, "source_file", source)}
    texts |= {role: _texts(table, role) for role in ("season", "round", "group")}
    coded: dict[str, Any] = {}
    for code, (distinct, codes) in texts.items():
        coded |= {CODED[code]: distinct, code: codes}
    women = np.zeros(size, bool)
    if "gender" in table:
        women = table["gender"].where(lambda cell: fold(cell) in words("women", "genders"))
    matches = Matches(
        teams=teams,
        home=home,
        away=away,
        day=np.where(np.isnan(days), NO_DAY, days).astype(np.int64),
        undated=np.zeros(size, bool),
        home_goals=np.full(size, np.nan),
        away_goals=np.full(size, np.nan),
        awarded=np.zeros(size, bool),
        cancelled=np.zeros(size, bool),
        neutral=neutral,
        weight=weight,
        women=women,
        winner=np.full(size, -1),
        shootout=np.zeros(size, bool),
        rows=table.rows,
        evidence=read_evidence(table)[0],
        notes=table.notes,
        **coded,
    )
    statuses = Statuses(table)
    matches = with_scores(table, matches, statuses)
    matches = with_verdicts(table, matches, statuses, lambda name: teams.find(rename(name)))
    if not fixtures:
        matches = _with_scores_checked(table, _with_dates_checked(table, matches))
    matches = identify(replace(matches, women=womens_matches(matches)))
    if log:
        return one_row_a_match(table, matches)
    if hosted_by_away.any():
        matches = matches.noting(
            f"{table.name}, row {listing(table.rows[hosted_by_away].tolist(), 3)}: the host was second and is put first"
        )
    return matches.turned(hosted_by_away)


def _texts(table: Table, role: str, otherwise: str = "") -> tuple[tuple[str, ...], Codes]:
    if role not in table:
        return (otherwise,), np.zeros(len(table.rows), np.intp)
    texts, (codes,) = unify([table[role]], _whole_number if role in ("season", "round") else str, label_key)
    return texts, codes


@lru_cache(maxsize=4096)
def _whole_number(cell: str) -> str:
    """Return 2024 for a season that a spreadsheet wrote as 2024.0 or 2,024."""
    return re.sub(r"^(\d+)[.,]0+$|^([12])[.,' ](\d{3})(?:[.,]0+)?$", r"\1\2\3", cell)


def _labels(table: Table, teams: Roster) -> tuple[tuple[str, ...], Codes]:
    """Return the labels. A league's has its country too, as "Brazil/Serie A", since many countries use one name."""
    leagues, league = _texts(table, "tournament", table.title)
    headings = [fold(table.headings.get(role, "")) for role in ("country", "tournament")]
    if headings != ["country", "league"] or mostly_national(teams.names):
        return leagues, league
    countries, country = _texts(table, "country")
    used, codes = np.unique(country * len(leagues) + league, return_inverse=True)
    pairs = [(countries[code // len(leagues)], leagues[code % len(leagues)]) for code in used.tolist()]
    cells = [f"{where}/{name}" if name and not name.startswith(where) else name for where, name in pairs]
    labels, (label,) = unify([Column(codes, cells)], key=label_key)
    return labels, label


def _with_dates_checked(table: Table, matches: Matches) -> Matches:
    """Refuse a result without a date, unless its file has none at all. Then the order of the rounds stands for time."""
    lacking = matches.on_pitch & (matches.day == NO_DAY)
    if "date" not in table:
        for heading in table.unused:
            cells = [cell for cell in table.examples(heading) if cell]
            if cells and all(map(_COULD_BE_A_DATE.search, cells)):
                raise ScorelineError(f"{table.name} has no column for date. It could be {heading!r}{ADVICE}")
    if not lacking.any():
        return matches
    undated = ~np.isin(matches.source, matches.source[matches.day != NO_DAY])
    if "date" in table:
        table.refuse_cells("date", lacking & ~undated, "is not a possible date like 2024-01-31")
    order = "its rounds are taken to be a week apart" if any(matches.rounds) else "all its matches are taken as recent"
    return in_order_of_rounds(replace(matches, undated=undated)).noting(f"{table.name} has no dates, so {order}")


def _with_scores_checked(table: Table, matches: Matches) -> Matches:
    """Refuse a match of the past that would pass for a fixture because its score could not be found."""
    if matches.played.all():
        return matches
    lacking = matches.to_come & (matches.day < today())
    for role in ("home_score", "score"):
        if role in table and lacking.any():
            failed = lacking & table.columns[role].isin(["#N/A"]).to_numpy()
            table.refuse(failed, "the score is #N/A, a spreadsheet's error: give it, or leave it blank")
    if has_scores(table) or "score" in table.chosen or (matches.day >= today() - _DAYS_STALE).all():
        return matches
    problem = f"{table.name} has no column for the score, or for home_score and away_score"
    if table.nested:
        raise ScorelineError(
            f"{problem}. Each record has lists in it ({listing(table.nested)}), a layout that cannot be read"
        )
    if "result" in table and any(fold(cell) in meanings("winners") for cell in table["result"].cells):
        raise ScorelineError(f"{problem}, and {table.headings['result']!r} gives only who won: add the goals")
    if candidates := _could_be_scores(table):
        way_out = ", or that these are fixtures with `columns=` score="
        raise ScorelineError(f"{problem}. It could be among {listed_headings(candidates)}{ADVICE}{way_out}")
    return matches.noting(f"{problem}, so it is read as fixtures") if has_strange_columns(table) else matches


def has_strange_columns(table: Table) -> bool:
    """Say whether a table without scores has more than a list of fixtures, shoot-outs or expected goals would."""
    is_supplement = "home_xg" in table or "winner" in table
    return bool(table.nested or (_could_be_scores(table) if is_supplement else _strange_headings(table)))


def _strange_headings(table: Table) -> list[str]:
    roles = [*evidence_roles("shots")[0], "result"]  # HS may be a score
    unknown = [heading for heading in table.unused if fold(heading) not in words("headings", "of_fixtures")]
    return [table.headings[role] for role in roles if role in table] + unknown


def _could_be_scores(table: Table) -> list[str]:
    """Return the headings under which most cells look like a score, or like goals if there are two such."""
    filled = {heading: list(filter(None, table.examples(heading))) for heading in _strange_headings(table)}

    def looking_like(pattern: re.Pattern[str]) -> list[str]:
        return [
            name for name, cells in filled.items() if 2 * sum(map(bool, map(pattern.fullmatch, cells))) > len(cells)
        ]

    numbers = looking_like(_COULD_BE_GOALS)
    return looking_like(_COULD_BE_A_SCORE) + (numbers if len(numbers) > 1 and "home_xg" not in table else [])

"""What a reader of results should look over before trusting a fit."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from scoreline.readers.arrays import Floats
from scoreline.readers.links import connected_sets
from scoreline.readers.matches.evidence import read_evidence
from scoreline.readers.matches.outcomes import DAYS_OF_A_TIE
from scoreline.readers.matches.record import Matches
from scoreline.readers.matches.results import Loaded
from scoreline.readers.teams.look_alikes import look_alikes
from scoreline.readers.values.dates import DAYS_IN_A_KEY, NO_DAY, from_day, today

_PASSED_OVER = ("blank", "titles", "repeated_headers", "repeats", "unknown_sides", "byes")
_DAYS_APART = 3  # within which one result twice is more likely a slip than a second match


def review(results: Loaded) -> dict[str, Any]:
    """Return the totals of some results and the account of how they were read, ready for JSON."""
    matches = results.matches
    played = matches.select(matches.played)
    days = matches.day[(matches.day != NO_DAY) & ~matches.undated]
    last = matches.select(~matches.undated).last_result_day
    gone = sorted(set(matches.teams.names) - set(matches.select(~matches.cancelled).without_idle_teams().teams.names))
    passed_over = sum((table.passed_over for table in results.tables), Counter(repeats=results.repeats))
    return {
        "played": len(played),
        "unplayed": int(matches.to_come.sum()),
        "awarded_matches": [_listed(matches, row) for row in np.flatnonzero(matches.awarded).tolist()],
        "cancelled_matches": [_listed(matches, row) for row in np.flatnonzero(matches.cancelled).tolist()],
        "teams": len(matches.teams) - len(gone),
        "withdrawn": gone,
        "home_goals": _total(played.home_goals),
        "away_goals": _total(played.away_goals),
        "first_date": str(from_day(days.min())) if days.size else None,
        "last_date": str(from_day(days.max())) if days.size else None,
        "last_result": None if last == NO_DAY else str(from_day(last)),
        "neutral": int(matches.neutral.sum()),
        "shootouts": _shootouts(played),
        "passed_over": {kind: passed_over[kind] for kind in _PASSED_OVER},
        "evidence": {kind: int((~np.isnan(values[:, 0])).sum()) for kind, values in matches.evidence.items()},
        "evidence_left_out": dict(sum((Counter(read_evidence(table)[1]) for table in results.tables), Counter())),
        "women": int(matches.women.sum()),
        "awarded": int(matches.awarded.sum()),
        "cancelled": int(matches.cancelled.sum()),
        "future_results": [
            played.place(match) for match in np.flatnonzero(played.on_pitch & (played.day > today())).tolist()
        ],
        "possible_repeats": _possible_repeats(played.select(~played.undated & played.on_pitch)),
        "encodings": {table.name: table.encoding for table in results.tables if table.encoding},
        "columns": {table.name: table.headings for table in results.tables},
        "aliases": _renamed(results),
        "look_alikes": look_alikes(matches),
        "unconnected": islands(played)[1:],
    }


def islands(matches: Matches) -> list[list[str]]:
    """Return the groups of teams that matches connect, largest first."""
    matches = matches.without_idle_teams()
    size = len(matches.teams)
    home, away = np.divmod(pd.unique(matches.home * size + matches.away), size)
    return connected_sets(matches.teams.names, home, away)


def _shootouts(played: Matches) -> int:
    """Count the shoot-outs that rows state, and those that a winner shows where its match or its tie ended level."""
    named, is_level = played.winner >= 0, played.margin == 0
    telling = named & ~is_level
    if 2 * telling.sum() > (~is_level).sum():  # the file names ordinary winners too, so only a beaten one tells
        telling &= played.winning_side * played.margin < 0
    return int((named & (played.shootout | is_level | (played.aggregates(telling, DAYS_OF_A_TIE) == 0))).sum())


def _listed(matches: Matches, row: int) -> str:
    return f"{matches.describe(row, with_score=bool(matches.played[row]))} ({matches.place(row)})"


def _possible_repeats(played: Matches) -> list[str]:
    """Describe each pair of rows with the same sides and score a few days apart, or two scores on one day."""
    ordered = played.select(np.argsort((played.home * len(played.teams) + played.away) * DAYS_IN_A_KEY + played.day))
    same_sides = (np.diff(ordered.home) == 0) & (np.diff(ordered.away) == 0)
    same_score = (np.diff(ordered.home_goals) == 0) & (np.diff(ordered.away_goals) == 0)
    gap = np.diff(ordered.day)
    return [
        f"{ordered.describe(first)} on "
        + " and ".join(f"{from_day(ordered.day[match])} ({ordered.place(match)})" for match in (first, first + 1))
        for first in np.flatnonzero(same_sides & ((gap == 0) | (same_score & (gap <= _DAYS_APART)))).tolist()
    ]


def _renamed(results: Loaded) -> dict[str, str]:
    teams = results.matches.teams
    written = {cell for table in results.tables for side in ("home_team", "away_team") for cell in table[side].cells}
    codes = {cell: teams.find(results.rename(cell)) for cell in sorted(written)}
    return {cell: teams.names[code] for cell, code in codes.items() if code is not None and cell != teams.names[code]}


def _total(goals: Floats) -> float:
    total = round(float(goals.sum()), 9)
    return int(total) if total.is_integer() else total

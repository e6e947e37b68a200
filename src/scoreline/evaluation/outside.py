"""Match forecasts that others made: predictions, or bookmakers' odds."""

from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scoreline.errors import Note, ScorelineError, warn
from scoreline.evaluation.metrics import OUTCOMES, outcome_of
from scoreline.readers.arrays import Floats, Integers, Mask
from scoreline.readers.files.layouts import Layout, evidence_roles
from scoreline.readers.files.tables import Source, read_table
from scoreline.readers.matches.evidence import read_match_odds
from scoreline.readers.matches.record import Matches
from scoreline.readers.matches.results import Aliases, renamer
from scoreline.readers.matches.rows import read_matches, validate
from scoreline.readers.values.cells import number
from scoreline.readers.values.columns import Table
from scoreline.readers.values.dates import from_day
from scoreline.wording import counted, listing

_ODDS = ["odds_home", "odds_draw", "odds_away"]
_SIDES = ["home_team", "away_team"]
_SCORES = ["home_score", "away_score"]
_FORECASTS = Layout("forecasts", ("date", *_SIDES), (*OUTCOMES, *_SCORES), evidence=True)
_QUOTED_AS = "quoted_as"
_PLAUSIBLE_BOOK = (0.8, 1.6)
_MAX_ODDS = 10_000
_ROUNDING = 0.025  # how far from 1 published chances may add up


class Rival(NamedTuple):
    """Outside chances and their outcomes, by the place of each match that they cover."""

    chances: pd.DataFrame
    odds_taken: str  # which of a file's odds they are, if it says
    notes: list[Note]


def read_forecasts(source: Source, *, date_format: str | None = None, aliases: Aliases = None) -> pd.DataFrame:
    """Read others' forecasts of matches, to compare in a backtest.

    Parameters
    ----------
    source : path or DataFrame
        Matches with ``p_home, p_draw, p_away`` as fractions or percentages, or else with decimal odds. Of several
        sets of odds, as football-data.co.uk gives, each match takes closing ones if it has them.
    date_format, aliases : optional
        As for `read_results`.

    Returns
    -------
    DataFrame
        The rows that have a forecast. Odds keep the scores beside them and, where they came under other headings
        than ``odds_home`` and so on, the first of those as ``quoted_as``.
    """
    table, quoted_as = read_table(source, _FORECASTS), None
    if all(role in table for role in OUTCOMES):
        roles, values = OUTCOMES, _chances(table)
        for role in _SCORES:  # beside predictions, they may be predictions too
            table.columns.pop(role, None)
    elif all(role in table for role in _ODDS):
        roles = _ODDS
        values, quoted_as = _odds(table)
    else:
        headings = listing(table.all_headings, 15)
        raise ScorelineError(f"{table.name} needs {', '.join(OUTCOMES)} or {', '.join(_ODDS)}; it has {headings}")
    blank = np.isnan(values)
    table.refuse(blank.any(axis=1) != blank.all(axis=1), lambda _: "the forecast is only partly given")
    table.require("date")
    rename, on_aliases = renamer(aliases)
    matches = read_matches(table, date_format, rename, fixtures=True)
    warn(*matches.notes, *on_aliases)
    forecasts = matches.to_frame()[["date", *_SIDES, *_SCORES]]
    forecasts[roles] = values
    rivals = forecasts.duplicated(["date", *_SIDES, *_SCORES]) & ~forecasts.duplicated()
    table.refuse(rivals.to_numpy(), lambda _: "this match already has another forecast")
    if quoted_as is not None and (quoted_as != _ODDS[0]).any():
        forecasts[_QUOTED_AS] = quoted_as
    return forecasts[~blank[:, 0]]


def line_up(name: str, source: Source, matches: Matches) -> Rival:
    """Find outside forecasts among some matches.

    Odds are settled on 90 minutes, so a score beside them wins over the results' own, which includes extra time.
    """
    forecasts = read_forecasts(source)
    if isinstance(source, pd.DataFrame) and _QUOTED_AS in source:  # it has been read before
        forecasts[_QUOTED_AS] = source[_QUOTED_AS].to_numpy()[forecasts.index]
    theirs = validate(forecasts[["date", *_SIDES, *_SCORES]])
    chances = forecasts[OUTCOMES].to_numpy() if OUTCOMES[0] in forecasts else 1 / forecasts[_ODDS].to_numpy()
    places, turned = _pair(theirs, matches)
    found = places >= 0
    first, last = matches.day[[0, -1]]
    if not found.any():
        raise ScorelineError(
            f"none of the {len(theirs):,} forecasts of {name} is of a match from {from_day(first)} to {from_day(last)}"
        )
    notes = []
    if (lost := ~found & (theirs.day >= first) & (theirs.day <= last)).any():
        examples = listing([f"{home} v {away}" for home, away in forecasts[_SIDES].to_numpy()[lost]], 2)
        notes.append(f"{name} forecasts matches that have no result: {examples}")

    chances = np.where(turned[:, None], chances[:, ::-1], chances) / chances.sum(axis=1, keepdims=True)
    own = theirs.turned(turned).goals
    goals = np.where(theirs.played, own, matches.goals[:, places])
    table = pd.DataFrame(chances, places, OUTCOMES).assign(outcome=outcome_of(*goals))[found].sort_index()
    return Rival(table, _describe_odds(forecasts.loc[found, _QUOTED_AS]) if _QUOTED_AS in forecasts else "", notes)


def read_chances(table: Table, roles: list[str]) -> Floats:
    """Read columns of numbers that may be percentages, as they are written."""
    mark = table.decimal_mark(roles)

    def read(role: str) -> Floats:
        if (typed := table.typed(role, 0, 100)) is not None:
            return typed
        return table.read(role, lambda cell: number(cell.removesuffix("%").rstrip(), 0, 100, mark))

    return np.column_stack([read(role) for role in roles])


def _chances(table: Table) -> Floats:
    chances = read_chances(table, OUTCOMES)
    totals = chances.sum(axis=1)
    whole = np.where(totals > 10, 100, 1)
    table.refuse(
        abs(totals / whole - 1) > _ROUNDING, lambda row: f"the chances add up to {totals[row]:g}, not 1 or 100"
    )
    return chances / whole[:, None]


def _odds(table: Table) -> tuple[Floats, NDArray[np.object_]]:
    """Return each row's odds, and the heading of the first. Of several sets it takes the first that is plausible."""
    sets = [roles for roles in evidence_roles("odds") if roles[0] in table]
    least, most = _PLAUSIBLE_BOOK
    headings = np.full(len(table.rows), table.headings[_ODDS[0]], object)
    if len(sets) == 1:
        odds, written = read_match_odds(table, _ODDS)
        for role, absurd in zip(_ODDS, (written & ~((odds >= 1) & (odds <= _MAX_ODDS))).T, strict=True):
            table.refuse_cells(role, absurd, "is not decimal, fractional or American odds")
        book = (1 / odds).sum(axis=1)
        table.refuse((book < least) | (book > most), lambda row: f"as decimal odds, these add up to {book[row]:.0%}")
        return odds, headings
    odds = np.full((len(table.rows), 3), np.nan)
    for roles in reversed(sets):
        quoted = read_match_odds(table, roles)[0]
        book = (1 / np.where(quoted > 1, quoted, np.nan)).sum(axis=1)
        plausible = (book >= least) & (book <= most)
        odds[plausible], headings[plausible] = quoted[plausible], table.headings[roles[0]]
    return odds, headings


def _describe_odds(headings: "pd.Series[str]") -> str:
    counts = headings.value_counts().items()
    return ", ".join(f"{_kind_of_odds(str(heading))} ({heading}) for {counted(n, 'match')}" for heading, n in counts)


def _kind_of_odds(heading: str) -> str:
    """Name the odds under a heading. football-data.co.uk marks closing odds with a C, as in AvgCH beside AvgH."""
    if heading.upper().endswith("CH"):
        return "closing odds"
    return "earlier odds" if heading.upper().endswith("H") else "odds"


def _pair(theirs: Matches, ours: Matches) -> tuple[Integers, Mask]:
    """Return the place of each of their matches among ours, or -1, and whether its sides are the other way round."""
    codes = [ours.teams.find(name) for name in theirs.teams.names]
    free: dict[tuple[int, int | None, int | None], list[int]] = {}
    for place, key in enumerate(zip(ours.day.tolist(), ours.home.tolist(), ours.away.tolist(), strict=True)):
        free.setdefault(key, []).append(place)
    places, turned = np.full(len(theirs), -1), np.zeros(len(theirs), bool)
    # Sources disagree on who comes first on neutral ground, and by a day across time zones.
    for shift, turn in product((0, -1, 1), (False, True)):
        for row in np.flatnonzero(places < 0):
            home, away = (theirs.away[row], theirs.home[row]) if turn else (theirs.home[row], theirs.away[row])
            if same := free.get((theirs.day[row] + shift, codes[home], codes[away])):
                places[row], turned[row] = same.pop(0), turn
    return places, turned

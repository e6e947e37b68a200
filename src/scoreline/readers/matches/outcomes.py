"""The goals of each match in a table, and the winner of its shoot-out."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from scoreline.errors import ScorelineError
from scoreline.readers.arrays import Floats, Mask
from scoreline.readers.files.layouts import ADVICE
from scoreline.readers.matches.record import Matches
from scoreline.readers.values.columns import Table
from scoreline.readers.values.scores import MAX_GOALS, CellScore, parse_goals, parse_score
from scoreline.readers.values.spelling import fold, phrases, words
from scoreline.readers.values.statuses import SCORE_ROLES, Said, Statuses

_KICKS_AND_NAME = re.compile(r"(\d\d?)\W(\d\d?) (?:to )?(.+)")
DAYS_OF_A_TIE = 60  # the legs of a cup's semi-final can be seven weeks apart
_LOSER_OF_A_SHOOTOUT = 4  # goals and kicks together, which the loser of a close match almost never scores in play
_TWO_NUMBERS = re.compile(r"\d ?[^\d\s.+] ?\d")
_FEWEST_KICKS = 3  # that no side scores from the spot in open play, but nearly every winner of a shoot-out does


class _ScoreColumns(NamedTuple):
    home: Floats
    away: Floats
    shootout: Floats  # the home side's margin in it, or 0


def has_scores(table: Table) -> bool:
    return any(role in table for role in SCORE_ROLES)


def with_scores(table: Table, matches: Matches, statuses: Statuses) -> Matches:
    """Give a table's matches their goals, with extra time and without kicks, and the winners of their shoot-outs."""
    if (wordy := statuses.say(Said.NO_GOALS)).any():
        for role in table.columns.keys() & SCORE_ROLES:
            table = table.with_column(role, table.columns[role].mask(wordy))
    home, away, shootout = _pair(table, "score") or (matches.home_goals, matches.away_goals, np.zeros(len(matches)))
    statuses.refuse_unknown(scored=~np.isnan(home))
    if extra_time := _pair(table, "extra_time"):
        extended = extra_time.home + extra_time.away > 0  # some files fill the column with 0-0
        fewer = extended & ((extra_time.home < home) | (extra_time.away < away))
        table.refuse(fewer, "the score after extra time is lower than the score before it")
        home, away = np.where(extended, extra_time.home, home), np.where(extended, extra_time.away, away)
    if (unfinished := statuses.say(Said.UNFINISHED)).any():
        home, away = np.where(unfinished, np.nan, [home, away])
    matches = replace(matches, home_goals=home, away_goals=away, cancelled=statuses.say(Said.CANCELLED))
    if kicks := _pair(_with_home_kicks_first(table), "penalties"):
        decided = _shootouts(table, _ScoreColumns(home, away, shootout), kicks, statuses.say(Said.SHOOTOUT))
        shootout = np.where(decided, kicks.home - kicks.away, shootout)
        matches = _without_kicks(table, matches, np.where(decided, [kicks.home, kicks.away], np.nan))
    if (no_draw := statuses.say(Said.SHOOTOUT)).any():
        no_draw &= (np.abs(matches.margin) > 0) & (shootout == 0)
        problem = "it went to penalties but is no draw: give the shoot-out apart from the score, as in 1-1 (4-3 pens)"
        table.refuse(no_draw & ~_levels_a_tie(matches, no_draw), problem)
    matches = replace(matches, shootout=(shootout != 0) | statuses.say(Said.SHOOTOUT))
    if not shootout.any():
        return _noting_hidden_kicks(matches)
    winner = np.select([unfinished, shootout > 0, shootout < 0], [-1, matches.home, matches.away], -1)
    return replace(matches, winner=winner)


def _with_home_kicks_first(table: Table) -> Table:
    """Rewrite the shoot-outs that name their winner and put its kicks first, as in "4-3 Brill"."""
    if "penalties" not in table or not any(map(_KICKS_AND_NAME.fullmatch, table["penalties"].cells)):
        return table
    cells = table["penalties"].texts
    for row, cell in enumerate(cells):
        if found := _KICKS_AND_NAME.fullmatch(cell):
            fewer, more = sorted(map(int, found.groups()[:2]))
            kicks = {table.cell("home_team", row): f"{more}-{fewer}", table.cell("away_team", row): f"{fewer}-{more}"}
            cells[row] = kicks.get(found[3], cell)
    return table.with_column("penalties", cells)


def _levels_a_tie(matches: Matches, among: Mask) -> Mask:
    """Mark those of some matches that are a leg of a tie that ended level."""
    return np.asarray(matches.aggregates(among, DAYS_OF_A_TIE) == 0)


def _without_kicks(table: Table, matches: Matches, kicks: Floats) -> Matches:
    """Take the kicks off the scores that have them added, as only that leaves their match or their tie level."""
    left = matches.goals - kicks
    fits = np.asarray((left >= 0).all(axis=0))
    if (regular := _pair(table, "regular_time")) and not np.isnan(regular.home[fits]).any():
        added = fits & (left >= [regular.home, regular.away]).all(axis=0)
    elif "duration" in table:  # football-data.org, which adds them to the score of a second leg too
        added = fits & (matches.margin != 0)
    else:
        stripped = matches.with_goals(fits, left)
        is_level = (stripped.margin == 0) | (_levels_a_tie(stripped, fits) & (matches.margin != 0))
        added = fits & is_level & ~_levels_a_tie(matches, fits)
        table.refuse(
            added & (~np.isnan(left[0]) & (~fits | (matches.margin == 0))).any(),
            "the score may have the kicks of the shoot-out in it, though other rows do not: "
            "take them off, or if this is a second leg, add the first",
        )
    if not added.any():
        return matches
    note = f"{matches.places(added)}: the score had the kicks of the shoot-out in it, and they are taken off"
    return matches.with_goals(added, left).noting(note)


def _noting_hidden_kicks(matches: Matches) -> Matches:
    """Note the knockout scores that look like shoot-outs, in a file that gives none and has no such match level."""
    rounds = [not phrases(name).isdisjoint(words("rounds", "knockout")) for name in matches.rounds]
    if not any(rounds):
        return matches
    knockout, margin = np.array(rounds)[matches.round], np.abs(matches.margin)
    # A shoot-out is seldom won by more than two kicks.
    odd = knockout & (matches.goals.min(axis=0) >= _LOSER_OF_A_SHOOTOUT) & (margin <= 2)
    if not odd.any() or (knockout & (margin == 0)).any():
        return matches
    return matches.noting(
        f"{matches.places(odd)}: {matches.describe(int(odd.argmax()), with_score=True)} is counted as goals, "
        "but may hold a shoot-out: if so, write it like 1-1 (4-3 pens), or give the kicks in columns of penalties"
    )


def _shootouts(table: Table, goals: _ScoreColumns, kicks: _ScoreColumns, said: Mask) -> Mask:
    """Return the rows whose penalties are a shoot-out. A column of that name may count those scored in play."""
    role = "home_penalties" if "home_penalties" in table else "penalties"
    decisive = np.abs(kicks.home - kicks.away) > 0
    if "shoot" in fold(table.headings[role]):
        return np.asarray(decisive)
    most = np.maximum(kicks.home, kicks.away)
    within_goals = (kicks.home <= goals.home) & (kicks.away <= goals.away)
    after_a_draw = (goals.home == goals.away) & decisive & (most > 1)
    in_play = ~said & (most > 0) & (most < _FEWEST_KICKS) & within_goals & ~after_a_draw
    if not in_play.any():
        return np.asarray(decisive)
    columns = ",".join(f"{name}=" for name in ("home_penalties", "away_penalties", "penalties") if name in table)
    table.refuse(
        in_play & (decisive & ~said & ~within_goals).any(),
        f"{table.headings[role]} seems to count penalties in play here, and shoot-outs in other rows: "
        f"mark the shoot-outs in a status column, or leave it out with `columns=` {columns}",
    )
    return np.asarray(decisive & said)


def _pair(table: Table, role: str) -> _ScoreColumns | None:
    """Read a score from its two columns, or else from its one."""
    sides = [f"home_{role}", f"away_{role}"]
    present = [side for side in sides if side in table]
    if len(present) == 2:
        (home, home_kicks), (away, away_kicks) = (_goals(table, side, words_too=role != "score") for side in sides)
        for side, given, other in zip(sides, (home, away), (away, home), strict=True):
            table.refuse_cells(side, np.isnan(given) & ~np.isnan(other), "leaves the score half given")
        if not (role == "score" and role in table and np.isnan(home).all()):  # goal columns that nobody filled in
            return _ScoreColumns(home, away, np.where(np.isnan(margin := home_kicks - away_kicks), 0, margin))
    if role in table:
        return _ScoreColumns(*table.read(role, parse_score if role == "score" else _score_or_remark).T.copy())
    if present and role == "score":
        (absent,) = set(sides) - set(present)
        raise ScorelineError(f"{table.name} has {table.headings[present[0]]!r} but no column for {absent}{ADVICE}")
    return None


def _score_or_remark(cell: str) -> CellScore:
    """Read a cell under AET or Penalties, which may hold a mere yes or no, or words such as "coin toss"."""
    if not _TWO_NUMBERS.search(cell):
        return CellScore()
    return parse_score(re.sub(r"[^\W\d]{3,}|\bp\b", _unless_shootout, cell))


def _unless_shootout(word: re.Match[str]) -> str:
    return "" if word[0] == "p" or phrases(word[0]) & words("status", "shootout") else word[0]


def _goals(table: Table, role: str, *, words_too: bool) -> tuple[Floats, Floats]:
    """Return one side's goals, and its kicks where they follow in brackets."""
    if (goals := table.typed(role, 0, MAX_GOALS)) is not None:
        return goals, np.zeros(len(goals))

    def parse(cell: str) -> tuple[float, float]:
        return parse_goals("" if words_too and not re.search(r"\d", cell) else cell)

    goals, kicks = table.read(role, parse).T.copy()
    return goals, kicks

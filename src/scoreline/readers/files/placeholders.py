"""Byes, and fixtures whose sides are not known yet, such as "TBC" or "Winner match 49"."""

import re
from collections import Counter
from functools import lru_cache

import numpy as np

from scoreline.readers.arrays import Mask
from scoreline.readers.teams.spellings import is_national_team
from scoreline.readers.values.columns import Table
from scoreline.readers.values.spelling import fold, phrases, words
from scoreline.readers.values.statuses import SCORE_ROLES

# Places in a group or a bracket: 1A, 3A/B/C, 3rd ABCD, W49, RU101, WQF1, SF2.
_PLACE = re.compile(r"[1-4](st|nd|rd)?(?=[a-l])a?b?c?d?e?f?g?h?i?j?k?l?|(w|l|ru)m?\d{1,3}|[wl]?(qf|sf|po)\d")
# A1 is a place in a group too, but only beside real names.
_SLOT = re.compile(r"[a-l][1-4]")
_GROUP = re.compile(r"\b(group|grp|grupo|gruppe|groupe|gruppo|groep)\.? ([a-l]|\d\d?)\b", re.I)
_COUNTRY_CODES = re.compile(r"[A-Z]{3}(/[A-Z]{3})+")
_LEGS = 2  # the most matches that a place in a bracket has
_CLOCK = re.compile(r"\d\d:\d\d")
_SIDES = ("home_team", "away_team")


def without_unknown_sides(table: Table) -> Table:
    """Drop and count the byes, and the fixtures with a side that is not known yet."""
    cells = {cell for side in _SIDES for cell in table[side].cells}
    no_names = words("unknown", "sides", "byes")
    nobody = {cell for cell in cells if not cell or fold(cell) in no_names}
    described = set(filter(_describes_a_side, cells - nobody))
    places = set(filter(_is_a_place, cells - nobody))
    if not cells - nobody - described - places:
        places = {cell for cell in places if not _SLOT.fullmatch(fold(cell))}
    if places:
        uses = Counter(cell for side in _SIDES for cell in table[side].texts)
        described |= {cell for cell in places if uses[cell] <= _LEGS}
    if not nobody and not described:
        return table
    has_goals = _scores_with(table, "[1-9]")
    # A 0-0 may only stand for a fixture, but beside one team and a blank it is a result that has lost a name.
    one_blank = table["home_team"].blank != table["away_team"].blank
    is_result = has_goals | (one_blank & _scores_with(table, "0"))
    for side in _SIDES:
        table.refuse_cells(
            side, is_result & table[side].where(nobody.__contains__), "is no team, but the match has a result"
        )
    # Class 1A or Winners FC is a team if it has a result.
    with_results = {table.cell(side, row) for side in _SIDES for row in _first_rows(table, side, has_goals)}
    unknown = nobody | (described - with_results)
    dropped = np.logical_or.reduce([table[side].where(unknown.__contains__) for side in _SIDES])
    byes = np.logical_or.reduce(
        [table[side].where(lambda cell: fold(cell) in words("unknown", "byes")) for side in _SIDES]
    )
    return table.without(dropped, unknown_sides=int((dropped & ~byes).sum()), byes=int(byes.sum()))


@lru_cache(maxsize=65536)
def _describes_a_side(name: str) -> bool:
    if is_national_team(name):
        return False
    if _GROUP.search(name) or _COUNTRY_CODES.fullmatch(name):
        return True
    if "/" in name and all(is_national_team(part) for part in name.split("/")):
        return True
    return not phrases(name).isdisjoint(words("unknown", "descriptions"))


@lru_cache(maxsize=65536)
def _is_a_place(name: str) -> bool:
    return bool(_PLACE.fullmatch(fold(name)) or _SLOT.fullmatch(fold(name)))


def _scores_with(table: Table, digit: str) -> Mask:
    found = np.zeros(len(table.rows), bool)
    for role in SCORE_ROLES:
        if role in table:
            found |= table[role].where(lambda cell: re.search(digit, cell) and not _CLOCK.fullmatch(cell))
    return found


def _first_rows(table: Table, side: str, among: Mask) -> list[int]:
    """Return one of these rows for each name in a column."""
    rows = np.flatnonzero(among)
    return list(rows[np.unique(table[side].codes[rows], return_index=True)[1]])

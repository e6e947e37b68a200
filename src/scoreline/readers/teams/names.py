"""Columns of names, with each team or label under one spelling."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from scoreline.readers.arrays import Codes
from scoreline.readers.teams.clubs import club_named
from scoreline.readers.teams.spellings import is_national_team, mostly_national, usual_name
from scoreline.readers.values.columns import Column
from scoreline.readers.values.spelling import fold

_FLAG = "(?:[a-z]{2}|eng|sct|wls|nir)"
_FLAG_FIRST = re.compile(rf"{_FLAG} (?P<name>[^a-z].*)")
_FLAG_LAST = re.compile(rf"(?P<name>[^a-z].*) {_FLAG}")

Names = tuple[tuple[str, ...], list[Codes]]


@lru_cache(maxsize=65536)
def label_key(label: str) -> str:
    """Return a label as it is compared. Unlike in a name, what parts two numbers counts: round 1.1 is not round 11."""
    return fold(re.sub(r"(?<=\d)\W+(?=\d)", ":", label))


def unify(columns: Sequence[Column], rename: Callable[[str], str] = str, key: Callable[[str], str] = fold) -> Names:
    """Return the sorted names in these columns, each in its commonest spelling, and the columns as places in them."""
    keys = {cell: key(rename(cell)) for column in columns for cell in column.cells}
    spellings = {known: cell for cell, known in keys.items()}
    if len(spellings) < len(keys):
        spellings = {keys[cell]: cell for cell in reversed(_commonest_first(columns))}
    names = {known: rename(cell) for known, cell in spellings.items()}
    order = {known: _team_key(name) for known, name in names.items()}
    place = {known: code for code, known in enumerate(sorted(names, key=order.__getitem__))}
    codes = [np.array([place[keys[cell]] for cell in column.cells], np.intp).take(column.codes) for column in columns]
    return tuple(names[known] for known in place), codes


def _commonest_first(columns: Sequence[Column]) -> list[str]:
    """Return the cells by how often they occur. Of two that are as common, one in mixed case comes first."""
    counts: Counter[str] = Counter()
    for column in columns:
        uses = np.bincount(column.codes + 1, minlength=len(column.cells) + 1)[1:]  # -1 stands for a missing cell
        for cell, count in zip(column.cells, uses.tolist(), strict=True):
            counts[cell] += count
    return sorted(counts, key=lambda cell: (-counts[cell], cell.isupper() or cell.islower()))


@lru_cache(maxsize=65536)
def _team_key(name: str) -> str:
    return fold(usual_name(name))


def unify_teams(columns: Sequence[Column], rename: Callable[[str], str] = str) -> Names:
    """Unify teams, and give national ones their usual names. Among clubs, Gold Coast is not Ghana."""
    names, codes = unify(columns, rename, _team_key)
    return tuple(map(usual_name, names)) if mostly_national(names) else names, codes


def without_flags(home: Column, away: Column) -> list[Column]:
    """Drop the codes that stand for flags in a table copied from a web page, as in "Norway no" v "sct Scotland"."""
    # The flags stand on either side of the score. A code on its own counts only beside a known name.
    facing = home.where(_FLAG_LAST.fullmatch) & away.where(_FLAG_FIRST.fullmatch)
    columns = []
    for column in (home, away):
        sure = {column.cells[code] for code in np.unique(column.codes[facing])}
        columns.append(Column(column.codes, [_without_flag(cell, cell in sure) for cell in column.cells]))
    return columns


def _without_flag(cell: str, is_sure: bool) -> str:
    parts = _FLAG_FIRST.fullmatch(cell) or _FLAG_LAST.fullmatch(cell)
    if not parts:
        return cell
    name = parts["name"]
    is_known = is_national_team(name) or (club_named(name) and not club_named(cell))
    return name if is_sure or is_known else cell

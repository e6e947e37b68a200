"""Results and fixtures, from files to DataFrames."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from io import IOBase
from itertools import islice
from pathlib import PurePath
from typing import Any, TypedDict, Unpack

import numpy as np
import pandas as pd

from scoreline.errors import Note, ScorelineError, unknown, warn
from scoreline.readers.files.layouts import Layout
from scoreline.readers.files.tables import Source, is_frame, read_table, read_tables
from scoreline.readers.files.text import Content
from scoreline.readers.matches.joining import joined, stack
from scoreline.readers.matches.outcomes import has_scores
from scoreline.readers.matches.record import Matches
from scoreline.readers.matches.rows import FIXTURES, RESULTS, has_strange_columns, read_matches
from scoreline.readers.matches.venues import has_venues, lacks_venues
from scoreline.readers.teams.names import unify_teams
from scoreline.readers.teams.spellings import Roster
from scoreline.readers.values.columns import Column, Table
from scoreline.readers.values.spelling import fold
from scoreline.wording import counted, listing

Sources = Source | Matches | Iterable[Source | Matches]
Aliases = Source | Mapping[str, str] | None
Columns = Mapping[str, str | int] | None


class FileOptions(TypedDict, total=False):
    """How to read a file that does not speak for itself, as in `read_results`."""

    date_format: str | None
    columns: Columns
    aliases: Aliases
    encoding: str | None


@dataclass(frozen=True)
class Loaded:
    """Matches, and how they were read."""

    matches: Matches
    tables: list[Table]
    rename: Callable[[str], str]
    repeats: int


def read_results(
    source: Sources,
    *,
    date_format: str | None = None,
    columns: Columns = None,
    aliases: Aliases = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read results from CSV, Excel, JSON or Parquet.

    Parameters
    ----------
    source : path, open file, DataFrame or list of them
        ``"-"`` is standard input. A match that comes twice is counted once.
    date_format : str, optional
        ``"dmy"``, ``"mdy"``, ``"ymd"`` or a pattern, for dates that could be read either way.
    columns : dict, optional
        The heading or number in the file of each column that is not recognised, as in ``{"home_team": "Hosts"}``.
    aliases : dict or path, optional
        The team that each spelling means.
    encoding : str, optional
        The text encoding, such as ``"cp1250"``. By default it is detected.

    Returns
    -------
    DataFrame
        ``date, home_team, away_team, home_score, away_score, tournament, neutral``, with NaN scores for a match not
        yet played. The winners of shoot-outs, weights, seasons, rounds, source files, shots, expected goals and odds
        follow where there are any.
    """
    found = load_results(source, date_format=date_format, columns=columns, aliases=aliases, encoding=encoding)
    warn(*found.matches.notes)
    return found.matches.to_frame()


def read_fixtures(
    source: Source,
    *,
    date_format: str | None = None,
    columns: Columns = None,
    aliases: Aliases = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read matches to forecast.

    Parameters
    ----------
    source : path, open file or DataFrame
        Only the two teams are required.
    date_format, columns, aliases, encoding
        As for `read_results`.

    Returns
    -------
    DataFrame
        ``home_team, away_team``, and the other columns of results that are given. Repeats are kept.
    """
    matches, left_out = load_fixtures(
        source, date_format=date_format, columns=columns, aliases=aliases, encoding=encoding
    )
    warn(*matches.notes)
    fixtures = matches.to_frame().drop(columns=left_out)
    return fixtures.set_axis(index_of(matches, source)) if isinstance(source, pd.DataFrame) else fixtures


def load_fixtures(source: Source, **options: Unpack[FileOptions]) -> tuple[Matches, list[str]]:
    """Return checked fixtures, and the usual columns that the source does not give."""
    (tables,) = _tables([source], FIXTURES, options)
    rename, on_aliases = renamer(options.get("aliases"))
    parts = [read_matches(table, options.get("date_format"), rename, fixtures=True) for table in tables]
    matches = stack(parts).noting(*on_aliases)
    given = {
        "date": any("date" in table for table in tables),
        "home_score": matches.played.any(),
        "away_score": matches.played.any(),
        "tournament": any("tournament" in table for table in tables),
        "neutral": any(has_venues(table, part.teams) for table, part in zip(tables, parts, strict=True)),
    }
    if unknown_sides := sum(table.passed_over["unknown_sides"] for table in tables):
        matches = matches.noting(f"{counted(unknown_sides, 'fixture')} left out, with a side that is not known yet")
    return matches, [name for name, is_given in given.items() if not is_given]


def index_of(matches: Matches, frame: pd.DataFrame) -> "pd.Index[Any]":
    """Return the index of a DataFrame, for those of its rows that became these matches."""
    return frame.index if len(matches) == len(frame) else pd.Index(matches.rows.tolist()).set_names(frame.index.names)


def load_matches(source: Sources, *, may_be_empty: bool = False, **options: Unpack[FileOptions]) -> Matches:
    """Return checked matches from whatever holds results, with repeats counted once unless it is a lone DataFrame.

    A tournament's results so far `may_be_empty`, and need no venues, which its rules give.
    """
    if isinstance(source, Matches):
        return source
    if is_frame(source):
        ((table,),) = _tables([source], RESULTS, options)
        rename, on_aliases = renamer(options.get("aliases"))
        return read_matches(table, options.get("date_format"), rename).noting(*on_aliases)
    return load_results(source, may_be_empty=may_be_empty, **options).matches


def load_results(source: Sources, *, may_be_empty: bool = False, **options: Unpack[FileOptions]) -> Loaded:
    """Read results as `load_matches` does, and keep the account of it."""
    is_one = isinstance(source, str | bytes | IOBase | Content) or is_frame(source)
    sources: list[Any] = list(source) if isinstance(source, Iterable) and not is_one else [source]
    if not sources:
        raise ScorelineError("no results file was given")
    unread = [one for one in sources if not isinstance(one, Matches)]
    by_source = list(map(_of_results, _tables(unread, replace(RESULTS, may_be_empty=may_be_empty), options)))
    tables = [table for own in by_source for table in own]
    rename, on_aliases = renamer(options.get("aliases"))
    read = [
        read_matches(table, options.get("date_format"), rename, source=name)
        for table, name in zip(tables, _brief_names(tables), strict=True)
    ]
    notes = list(on_aliases)
    unplaced = [table.name for table, part in zip(tables, read, strict=True) if lacks_venues(table, part)]
    if unplaced and not may_be_empty:
        notes.append(
            f"{listing(unplaced, 3)} does not give venues (it has no neutral column), so the first side is at home, "
            "except in the matches of a cup that is forecast on neutral ground"
        )
    parts: list[Matches] = []
    waiting, sizes = iter(read), map(len, by_source)
    for one in sources:  # in the order given, since the first of two repeats stands
        parts += [one] if isinstance(one, Matches) else islice(waiting, next(sizes))
    matches, repeats, unmatched = joined(parts)
    if len(repeats):
        places = listing([repeats.place(match) for match in range(len(repeats))], 3)
        notes.append(f"{counted(len(repeats), 'repeated match')} counted once: {places}")
    for code in np.unique(unmatched.source):
        rows = unmatched.rows[unmatched.source == code].tolist()
        notes.append(
            f"{unmatched.sources[code]} has no scores, so it only adds to other files' matches, "
            f"and none was found for row {listing(rows, 3)}"
        )
    return Loaded(matches.noting(*notes), tables, rename, len(repeats))


def _of_results(tables: list[Table]) -> list[Table]:
    """Leave out the sheets that list a workbook's matches for another purpose, such as their scorers."""
    if not any(map(has_scores, tables)):
        return tables
    others = [table.name for table in tables if not has_scores(table) and has_strange_columns(table)]
    notes = [f"{listing(others, 3)}: left out, for want of a column for the score"] if others else []
    return [table.noting(*notes) for table in tables if table.name not in others]


def _noting_encoding(table: Table) -> Table:
    """Note a guessed encoding that bears on a team's name. Only Unicode is certain from its bytes."""
    if not table.encoding or table.encoding.lower().startswith("utf"):
        return table
    names = [cell for side in ("home_team", "away_team") for cell in table[side].cells if not cell.isascii()][:1]
    notes = [f"{table.name} is read as {table.encoding}: if {name!r} is garbled, set `encoding=`" for name in names]
    return table.noting(*notes)


def _brief_names(tables: list[Table]) -> list[str]:
    """Name each file without its folders, unless it takes them, or a number, to tell two apart."""
    names = [PurePath(table.name).name for table in tables]
    uses = Counter(names)
    names = [name if uses[name] == 1 else table.name for name, table in zip(names, tables, strict=True)]
    uses = Counter(names)
    return [name if uses[name] == 1 else f"{name} ({number})" for number, name in enumerate(names, 1)]


def _tables(sources: list[Any], layout: Layout, options: FileOptions) -> list[list[Table]]:
    """Return the tables of each source."""
    encoding = options.get("encoding")
    chosen = {role: str(heading) for role, heading in (options.get("columns") or {}).items()}
    # The user's choice of score, in one column or in two, must win over the other form.
    if chosen.get("score"):
        chosen = {"home_score": "", "away_score": ""} | chosen
    elif chosen.get("home_score") or chosen.get("away_score"):
        chosen = {"score": ""} | chosen
    by_source = [read_tables(source, replace(layout, chosen=chosen), encoding) for source in sources]
    headings = [heading for own in by_source for table in own for heading in table.all_headings]
    for heading in chosen.values():
        if sources and heading and not heading.isdecimal() and fold(heading) not in map(fold, headings):
            raise unknown("heading", heading, headings)
    return by_source if encoding else [list(map(_noting_encoding, own)) for own in by_source]


def with_aliases(matches: Matches, aliases: Aliases) -> Matches:
    """Apply the user's aliases to matches that were read without them, as downloads are."""
    if aliases is None:
        return matches
    rename, notes = renamer(aliases)
    sides = [Column(side, list(matches.teams.names)) for side in (matches.home, matches.away)]
    names, (home, away) = unify_teams(sides, rename)
    for match in np.flatnonzero(home == away):
        raise ScorelineError(f"with these aliases, {names[home[match]]} plays itself in the downloaded results")
    return matches.with_sides(Roster(names), home, away).noting(*notes)


def renamer(aliases: Aliases) -> tuple[Callable[[str], str], tuple[Note, ...]]:
    """Return the function that applies the user's aliases, and the notes on reading them."""
    if aliases is None:
        return str, ()
    pairs, notes = (aliases.items(), ()) if isinstance(aliases, Mapping) else _read_aliases(aliases)
    own: dict[str, str] = {}
    for spelling, name in pairs:
        if fold(own.setdefault(fold(spelling), name)) != fold(name):
            raise ScorelineError(f"the aliases give {spelling!r} as both {own[fold(spelling)]!r} and {name!r}")
    return lambda name: own.get(fold(name), name), notes


def _read_aliases(source: Source) -> tuple[Iterable[tuple[str, str]], tuple[Note, ...]]:
    """Read the first two columns as spelling and name, unless a header has them the other way round."""
    layout = Layout("aliases", ("alias", "name"), may_be_empty=True)
    table = read_table(source, replace(layout, chosen={"alias": "1", "name": "2"}))
    first, second = (table.require(role).texts for role in layout.required)
    backwards = layout.locate(list(table.headings.values())) == {"alias": [1], "name": [0]}
    return zip(second, first, strict=True) if backwards else zip(first, second, strict=True), table.notes

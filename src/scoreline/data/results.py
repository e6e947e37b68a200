"""Results and fixtures, from files to DataFrames."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from io import IOBase

import numpy as np
import pandas as pd

from scoreline.data.matches import FIXTURES, NO_DAY, RESULTS, Matches, has_venues, read_matches, validate
from scoreline.data.tables import Layout, Source, Table, listing, read_table, read_tables
from scoreline.data.teams import fold, usual_name
from scoreline.data.text import Content
from scoreline.errors import ScorelineError, ScorelineWarning, unknown

Sources = Source | Iterable[Source]
Aliases = Source | Mapping[str, str] | None
Columns = Mapping[str, str | int] | None


@dataclass(frozen=True)
class Results:
    """Matches, and how they were read."""

    matches: Matches
    tables: list[Table]
    rename: Callable[[str], str]
    repeats: list[str]  # where each stood


def read_results(
    source: Sources, *, date_format: str | None = None, columns: Columns = None, aliases: Aliases = None
) -> pd.DataFrame:
    """Read results from CSV, Excel or JSON: one file, ``"-"`` for standard input, or a list of them.

    Returns ``date, home_team, away_team, home_score, away_score, tournament, neutral``, with ``winner`` (of a
    shoot-out) and ``weight`` where there are any. Scores are NaN for a match not yet played.

    `date_format` (``"dmy"``, ``"mdy"`` or a pattern) settles dates that could be read either way. `columns` maps a
    column to its heading or number in the file. `aliases` maps spellings to team names, or is a file that does.
    """
    return load_results(source, date_format, columns, aliases).matches.to_frame()


def read_fixtures(
    source: Source, *, date_format: str | None = None, columns: Columns = None, aliases: Aliases = None
) -> pd.DataFrame:
    """Read matches to forecast. Only the two teams are required; other columns of results are kept if given."""
    tables = _tables([source], FIXTURES, columns)
    rename = _renamer(aliases)
    parts = [read_matches(table, date_format, rename, fixtures=True) for table in tables]
    fixtures = _join(parts).to_frame()
    given = {
        "date": any("date" in table for table in tables),
        "home_score": fixtures["home_score"].notna().any(),
        "away_score": fixtures["home_score"].notna().any(),
        "tournament": any("tournament" in table for table in tables),
        "neutral": any(has_venues(table, part.teams) for table, part in zip(tables, parts, strict=True)),
    }
    fixtures = fixtures[[name for name in fixtures if given.get(str(name), True)]]
    return fixtures.set_axis(source.index) if isinstance(source, pd.DataFrame) else fixtures


def load_results(source: Sources, date_format: str | None, columns: Columns, aliases: Aliases) -> Results:
    """Read results, and keep the account of it."""
    several = isinstance(source, Iterable) and not isinstance(source, str | bytes | IOBase | Content | pd.DataFrame)
    tables = _tables(list(source) if several else [source], RESULTS, columns)  # type: ignore[arg-type, list-item]
    rename = _renamer(aliases)
    parts = [read_matches(table, date_format, rename) for table in tables]
    for table, part in zip(tables, parts, strict=True):
        if not has_venues(table, part.teams):
            _tell(f"{table.name} does not give venues (it has no neutral column), so the first side is at home")
    matches, dropped = _count_once(_join(parts))
    places = [(table.name, row) for table in tables for row in table.rows] if dropped else []
    repeats = [f"{places[place][0]}, row {places[place][1]}" for place in dropped]
    if repeats:
        _tell(f"{len(repeats):,} repeated match{'es' * (len(repeats) > 1)} counted once: {listing(repeats, 3)}")
    return Results(matches, tables, rename, repeats)


def _tell(note: str) -> None:
    warnings.warn(note, ScorelineWarning, stacklevel=4)


def _tables(sources: list[Source], layout: Layout, columns: Columns) -> list[Table]:
    chosen = {role: str(heading) for role, heading in (columns or {}).items()}
    # The user's choice of score, in one column or in two, must win over the other form.
    if chosen.get("score"):
        chosen = {"home_score": "", "away_score": ""} | chosen
    elif chosen.get("home_score") or chosen.get("away_score"):
        chosen = {"score": ""} | chosen
    tables = [table for source in sources for table in read_tables(source, replace(layout, chosen=chosen))]
    if not tables:
        raise ScorelineError(f"no {layout.kind} file was given")
    headings = [heading for table in tables for heading in (*table.headings.values(), *table.unused)]
    for heading in chosen.values():
        if heading and not heading.isdecimal() and fold(heading) not in map(fold, headings):
            raise unknown("heading", heading, headings)
    return tables


def _renamer(aliases: Aliases) -> Callable[[str], str]:
    """Return the function that applies the user's aliases, then the built-in ones."""
    if aliases is None:
        return usual_name
    pairs = aliases.items() if isinstance(aliases, Mapping) else _read_aliases(aliases)
    own: dict[str, str] = {}
    for spelling, name in pairs:
        if fold(own.setdefault(fold(spelling), name)) != fold(name):
            raise ScorelineError(f"the aliases give {spelling!r} as both {own[fold(spelling)]!r} and {name!r}")
    return lambda name: usual_name(own.get(fold(name), name))


def _read_aliases(source: Source) -> Iterable[tuple[str, str]]:
    """Read the first two columns as spelling and name, unless a header has them the other way round."""
    layout = Layout("aliases", ("alias", "name"))
    table = read_table(source, replace(layout, chosen={"alias": "1", "name": "2"}))
    first, second = (table.require(role).texts for role in layout.required)
    backwards = layout.locate(list(table.headings.values())) == {"alias": [1], "name": [0]}
    return zip(second, first, strict=True) if backwards else zip(first, second, strict=True)


def _join(parts: list[Matches]) -> Matches:
    return parts[0] if len(parts) == 1 else validate(pd.concat([part.to_frame() for part in parts]))


def _count_once(matches: Matches) -> tuple[Matches, list[int]]:
    """Drop exact repeats, and fixtures whose result is also there. Returns what is left and the places dropped."""
    key = (matches.day * len(matches.teams) + matches.home) * len(matches.teams) + matches.away
    ordered = np.sort(key, kind="stable")
    suspects = np.flatnonzero(np.isin(key, ordered[1:][ordered[1:] == ordered[:-1]]) & (matches.day != NO_DAY))
    winner, played, dropped = matches.winner.copy(), matches.played, []
    first: dict[object, int] = {}
    settled = set(key[suspects[played[suspects]]].tolist())
    for row in suspects.tolist():
        score = (matches.home_goals[row], matches.away_goals[row]) if played[row] else None
        kept = first.setdefault((key[row], score), row)
        if kept != row or (score is None and key[row] in settled):
            dropped.append(row)
            winner[kept] = max(winner[kept], winner[row])
    if dropped:
        matches = replace(matches, winner=winner).select(np.delete(np.arange(len(matches)), dropped))
    return matches, dropped

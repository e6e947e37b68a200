"""`scoreline check`: how a file of results was read."""

import json
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
import typer
from rich.table import Table

from scoreline.catalogue.competitions import Catalogue
from scoreline.cli.options.output import Format, Output, note
from scoreline.cli.options.reading import Reading
from scoreline.errors import ScorelineError, warn
from scoreline.files import write_file
from scoreline.readers.matches.record import Matches
from scoreline.readers.matches.results import load_results, with_aliases
from scoreline.readers.matches.review import review
from scoreline.readers.teams.look_alikes import suggested_aliases
from scoreline.report.tables import plain, to_csv
from scoreline.wording import counted, listing

_MOST_LISTED = 30  # as text; JSON has them all


def check(
    results: Annotated[
        list[str],
        typer.Argument(metavar="RESULTS", help="Files, addresses, - for standard input, a league, or latest."),
    ],
    reading: Reading,
    output: Output,
    sides: Annotated[
        str | None, typer.Option(metavar="WHOSE", help="men, women or clubs: whose latest results.")
    ] = None,
    save_aliases: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the look-alike names as a file to edit and then give to --aliases."),
    ] = None,
) -> None:
    """Show how a file of results is read, and what in it looks wrong.

    Example: scoreline check results.csv
    """
    if sides and "latest" not in results:
        raise ScorelineError("--sides chooses whose results latest downloads, and a file is checked whole")
    read = load_results([_results(source, sides, reading) for source in results], **reading.options)
    warn(*read.matches.notes)
    found = review(read)
    found["competitions"] = Catalogue(read.matches).summary()
    if save_aliases:
        suggested = suggested_aliases(read.matches)
        write_file(save_aliases, to_csv(suggested))
        note(f"Wrote {counted(len(suggested), 'suggestion')} to {save_aliases}. Delete the rows that are wrong.")
    if output.kind is Format.json:
        output.write(json.dumps(found, ensure_ascii=False) + "\n")
        return
    totals = {name: value for name, value in found.items() if not isinstance(value, dict | list)}
    page = Table.grid(padding=(0, 2))
    page.add_column(no_wrap=True)
    page.add_column(overflow="fold")
    for heading, text in _lines(found):
        page.add_row(heading, plain(text))
    output.page(pd.DataFrame([totals | found["passed_over"]]), lambda: [page])


def _results(source: str, sides: str | None, reading: Reading) -> str | Matches:
    """Download what `latest` or a league's name stands for."""
    if Path(source).suffix:  # a file, which need not wait for these imports
        return source
    from scoreline.forecast.downloads import downloaded, is_download
    from scoreline.forecast.request import Request

    if not is_download(source):
        return source
    request = Request.of(None, {"sides": sides, "source": reading.source})
    return with_aliases(downloaded(source, request.sides or "men", request, whole=True), reading.aliases)


def _lines(found: dict[str, Any]) -> Iterator[tuple[str, str]]:
    def listed(items: list[str]) -> str:
        return listing(items, _MOST_LISTED) or "none"

    def counts(by_kind: dict[str, int]) -> str:
        return listed([f"{kind.replace('_', ' ')} {count:,}" for kind, count in by_kind.items() if count])

    for name, headings in found["columns"].items():
        yield "Read", f"{name} ({found['encodings'][name]})" if name in found["encodings"] else name
        yield "Columns", listed(_columns(headings))
    yield "Played", "{played:,} (goals {home_goals:,}-{away_goals:,}, shoot-outs {shootouts:,})".format_map(found)
    yield "Unplayed", f"{found['unplayed']:,}"
    for kind in ("awarded", "cancelled"):
        if found[kind]:
            yield kind.title(), f"{found[kind]:,}: {listing(found[f'{kind}_matches'], 5)}"
    if found["withdrawn"]:
        yield "Left with no match", listed(found["withdrawn"])
    yield "On neutral ground", f"{found['neutral']:,}"
    yield "Passed over", counts(found["passed_over"])
    if found["evidence"] or found["evidence_left_out"]:
        yield "Matches with", counts(found["evidence"])
        yield "Left out as absurd", counts(found["evidence_left_out"])
    if found["women"]:
        yield "Women's matches", f"{found['women']:,}"
    yield "Dates", "{first_date} to {last_date}".format_map(found) if found["first_date"] else "none"
    yield (
        "Last result",
        _age(found["last_result"]) if found["last_result"] else "no date" if found["played"] else "none",
    )
    if found["future_results"]:
        yield "Dated after today", listed(found["future_results"])
    yield "Possible repeats", listing(found["possible_repeats"], 5) or "none"
    by_size = sorted(found["competitions"], key=lambda line: (line["kind"] == "cup", -line["rows"]))
    yield "Competitions", "\n".join(map(_competition, by_size[:_MOST_LISTED]))
    if len(by_size) > _MOST_LISTED:
        yield "", f"and {len(by_size) - _MOST_LISTED:,} more"
    yield "Teams", f"{found['teams']:,}"
    yield "Aliases applied", listed([f"{written} = {name}" for written, name in found["aliases"].items()])
    yield "Look-alike names", listed([" / ".join(pair) for pair in found["look_alikes"]])
    yield "Unconnected teams", listed([f"({listing(island)})" for island in found["unconnected"]])


def _competition(line: dict[str, Any]) -> str:
    facts = [line["competition"] != line["name"] and line["competition"], line["tier"] and f"tier {line['tier']}"]
    what = ", ".join(filter(None, [*facts, f"a {line['kind']}"]))
    text = f"{line['name']} ({counted(line['rows'], 'row')}): {what}, as {line['reason']}"
    if not line["seasons"]:
        return text
    last = line["seasons"][-1]
    since = f", from {last['first_date']}," if last["first_date"] else ""
    play_offs = f", and {counted(last['play_offs'], 'row')} of play-offs" if last["play_offs"] else ""
    seasons = f"{counted(len(line['seasons']), 'season')}, as {last['reason']}"
    return f"{text}. {seasons}. The last{since} has {last['teams']} teams, {last['played']} played{play_offs}"


def _columns(headings: dict[str, str]) -> list[str]:
    """Name each column once, with the headings that fill its gaps."""
    used: dict[str, list[str]] = {}
    for role, heading in headings.items():
        used.setdefault(role.partition(" ")[0], []).append(heading)
    return [role if own == [role] else f"{role} = {' or '.join(own)}" for role, own in used.items()]


def _age(day: str) -> str:
    days = (date.today() - date.fromisoformat(day)).days
    return f"{day}, " + ("which is in the future" if days < 0 else f"{counted(days, 'day')} ago")

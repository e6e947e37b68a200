"""`scoreline report`: a forecast as a web page."""

from pathlib import Path
from typing import Annotated

import typer

from scoreline.cli.options.output import note
from scoreline.cli.options.playing import Competition, Playing, Repeats
from scoreline.engine.running.runs import Runs
from scoreline.forecast.simulate import unplayed


def report(
    tournament: Competition,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The page to write.")],
    repeats: Repeats,
    playing: Playing,
    title: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The page's heading. By default, the competition's name.")
    ] = None,
    only: Annotated[
        str | None, typer.Option(metavar="SECTION", help="Write one section, such as table, to embed in an article.")
    ] = None,
) -> None:
    """Write the forecast of a tournament or a league as one web page.

    Example: scoreline report world-cup-2026 -o forecast.html
    """
    from scoreline.report.page.write import write_report

    with repeats.at_work("Playing") as work:
        forecast = unplayed(tournament, Runs.of(repeats.n, playing.seed, **work), **playing.keywords(tournament))
        write_report(forecast, output, title=title, only=only, **work)
    note(f"{forecast.heading}\nWrote {output}")

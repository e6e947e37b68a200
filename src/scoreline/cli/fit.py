"""`scoreline fit`: a table of ratings."""

from pathlib import Path
from typing import Annotated

import pandas as pd
import typer
from rich.table import Table

from scoreline.cli.output import Output, note
from scoreline.cli.ratings import AsOf, Constants, Ratings, Sources, refuse_overwriting
from scoreline.cli.reading import Reading
from scoreline.report.tables import to_text


def fit(
    results: Sources = None,
    *,
    as_of: AsOf = None,
    save: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the model as JSON, for --ratings.")] = None,
    every_team: Annotated[bool, typer.Option("--all", help="List poorly determined ratings too.")] = False,
    constants: Constants,
    reading: Reading,
    output: Output,
) -> None:
    """Rate teams from results.

    Example: scoreline fit results.csv --as-of 2026-06-11 --save ratings.json
    """
    sources = results or ["latest"]
    refuse_overwriting([save, output.output], [*sources, constants.constants])
    model, about = Ratings(results=sources, as_of=as_of, constants=constants, reading=reading).load()
    if save:
        model.save(save)
    ratings, errors = model.ratings, model.standard_errors
    hidden = [] if every_team else model.poorly_determined
    table = (ratings if errors is None else ratings.join(errors.add_suffix("_se"))).drop(hidden)
    output.page(table, lambda: [_ranking(table)], about=f"{about}\n{model.summary}".strip())
    if hidden:
        note(f"Left out {len(hidden):,} of {len(ratings):,} teams as poorly determined; --all lists them.")


def _ranking(table: pd.DataFrame) -> Table:
    """Number the teams, and keep only the last standard error, which is that of the overall rating."""
    errors = [name for name in table.columns if name.endswith("_se")]
    brief = table.drop(columns=errors).rename(columns={"goals_for": "for", "goals_against": "against"}).reset_index()
    for name in errors[-1:]:
        brief.insert(list(brief).index(name.removesuffix("_se")) + 1, "±", table[name].to_numpy())
    brief.insert(0, "#", range(1, len(brief) + 1))
    return to_text(brief, dict.fromkeys(["for", "against"], "{:.2f}".format))

"""`scoreline fit`: a table of ratings."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import pandas as pd
import typer
from rich.console import RenderableType

from scoreline.cli.options.constants import Constants
from scoreline.cli.options.output import Output, note
from scoreline.cli.options.plot import Plot, plot_kinds
from scoreline.cli.options.ratings import AsOf, RatingOptions, Sides, Sources
from scoreline.cli.options.reading import Reading
from scoreline.errors import ScorelineError, warn
from scoreline.evaluation.ranking import compare_ranking
from scoreline.forecast.request import Request
from scoreline.forecast.standalone import ratings_alone
from scoreline.models.base import FittedModel
from scoreline.models.bradley_terry.ratings import BradleyTerryRatings
from scoreline.models.elo.ratings import EloRatings
from scoreline.report import plots
from scoreline.report.tables import to_text
from scoreline.wording import Formats, listing


class RatingsPlot(StrEnum):
    ratings = "ratings"
    attack_and_defense = "attack-defense"
    rating_history = "history"


def fit(
    results: Sources = None,
    *,
    ratings: Annotated[
        str | None, typer.Option(metavar="FILE", help="Update this saved model, or shipped, or equal.")
    ] = None,
    as_of: AsOf = None,
    sides: Sides = None,
    save: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the model as JSON, for --ratings.")] = None,
    every_team: Annotated[bool, typer.Option("--all", help="List poorly determined ratings too.")] = False,
    history: Annotated[list[str] | None, typer.Option(metavar="TEAM", help="Show a team's rating by date.")] = None,
    against: Annotated[
        str | None, typer.Option(metavar="FILE", help="Compare the order with a list of team, rank.")
    ] = None,
    mcmc: Annotated[bool, typer.Option("--mcmc", help="Bradley-Terry: take the intervals from MCMC.")] = False,
    seed: Annotated[int | None, typer.Option(metavar="N", help="For --mcmc.")] = None,
    constants: Constants,
    reading: Reading,
    output: Output,
    plot: Plot,
    plot_kind: Annotated[RatingsPlot | None, plot_kinds(RatingsPlot)] = None,
) -> None:
    """Rate teams from results, or update ratings with them.

    Example: scoreline fit results.csv --as-of 2026-06-11 --save ratings.json
    """
    sources = results or ["latest"]
    plot.check(plot_kind)
    if sum(map(bool, [history, against, mcmc])) > 1 or (seed is not None and not mcmc):
        raise ScorelineError("give only one of --history, --against and --mcmc, and --seed only with the last")
    options = RatingOptions(
        results=sources, ratings=ratings, as_of=as_of, sides=sides, constants=constants, reading=reading
    )
    model, about, notes = ratings_alone(
        Request.of(options.model() if ratings else constants.build(), options.keywords())
    )
    warn(*notes)
    if model.islands:
        named = listing([f"({listing(island, 3)})" for island in model.islands], 3)
        note(f"Note: no chain of matches links these teams to the rest, so their ratings do not compare: {named}")
    if mcmc:
        if not isinstance(model, BradleyTerryRatings):
            raise ScorelineError("--mcmc is for --model bradley-terry")
        model = model.sample(seed=seed)
    # Whatever can be refused comes before anything is written.
    teams = [model.teams.spell(team) for team in history or []]
    dated = model.rating_history if teams else None
    ranks = compare_ranking(model, against) if against else None
    if save:
        model.save(save)
    kind = plot_kind or (RatingsPlot.rating_history if teams else RatingsPlot.ratings)
    plot.save(getattr(plots, kind.name), model, *([teams] if teams else []))
    if dated is not None:
        output.table(dated[dated["team"].isin(teams)], _formats(model), about=about)
    elif ranks is not None:
        about += f"\nMean squared rank difference {ranks.attrs['mean_squared_difference']:.1f}, of {len(ranks):,} teams"
        output.table(ranks, {"their_rank": "{:g}".format, "difference": "{:+g}".format}, about=about)
    else:
        _list(model, about, output, every_team=every_team)


def _list(model: FittedModel, about: str, output: Output, *, every_team: bool) -> None:
    ratings = model.ratings
    hidden = [] if every_team else model.poorly_determined
    table = ratings.drop(hidden)
    output.page(table, lambda: [_ranking(table, _formats(model))], about=f"{about}\n{model.summary}".strip())
    if hidden:
        note(f"Left out {len(hidden):,} of {len(ratings):,} teams as poorly determined; --all lists them.")


def _formats(model: FittedModel) -> Formats:
    points = {"rating": "{:.0f}".format, "change": "{:+.1f}".format} if isinstance(model, EloRatings) else {}
    return points | dict.fromkeys(["for", "against", "low", "high"], "{:.2f}".format)


def _ranking(table: pd.DataFrame, formats: Formats) -> RenderableType:
    """Number the teams, and keep only the last standard error, which is that of the overall rating."""
    errors = [name for name in table.columns if name.endswith("_se")]
    brief = (
        table.drop(columns=[*errors, "base"], errors="ignore")
        .rename(columns={"goals_for": "for", "goals_against": "against"})
        .reset_index()
    )
    for name in errors[-1:]:
        brief.insert(list(brief).index(name.removesuffix("_se")) + 1, "±", table[name].to_numpy())
    brief.insert(0, "#", range(1, len(brief) + 1))
    return to_text(brief.rename(columns={"rank_low": "best", "rank_high": "worst"}), formats)

"""`scoreline consensus`: what the bookmakers think of a title."""

from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
import typer
from rich.console import RenderableType

from scoreline.cli.options.output import Output, one_of
from scoreline.cli.options.playing import LeagueRules, OddsFormat
from scoreline.cli.options.plot import Plot
from scoreline.cli.options.ratings import AsOf
from scoreline.cli.options.reading import Reading
from scoreline.cli.options.workers import Threads
from scoreline.errors import ScorelineError
from scoreline.forecast import odds as api
from scoreline.forecast.forecast import simulation_of
from scoreline.report import plots
from scoreline.report.forecasts import forecast_text
from scoreline.report.tables import to_text
from scoreline.wording import percent

_CHANCES = dict.fromkeys(["probability", "target", "simulated", "overround", "chance"], percent)
_PAIRS_SHOWN = 10  # teams


class ConsensusTable(StrEnum):
    teams = "teams"
    bookmakers = "bookmakers"
    stages = "stages"
    pairwise = "pairwise"


def consensus(
    odds: Annotated[str, typer.Argument(metavar="ODDS", help="A file of title odds, or - for standard input.")],
    *,
    tournament: Annotated[
        str | None, typer.Option(metavar="NAME", help="Infer abilities for this tournament, or league's results.")
    ] = None,
    odds_format: OddsFormat = None,
    played: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="The tournament's results when the odds were quoted.")
    ] = None,
    as_of: AsOf = None,
    save: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the abilities, for --ratings.")] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Of the inverse simulation.")] = 0,
    threads: Threads = None,
    table: Annotated[ConsensusTable, one_of(ConsensusTable, "Which table to show")] = ConsensusTable.teams,
    rules: LeagueRules,
    reading: Reading,
    output: Output,
    plot: Plot,
) -> None:
    """Combine bookmakers' title odds, and infer the teams' abilities.

    Example: scoreline consensus odds.csv --tournament world-cup-2026
    """
    if not tournament and (save or played or table in (ConsensusTable.stages, ConsensusTable.pairwise)):
        raise ScorelineError(f"{'--save' if save else '--played' if played else f'--table {table}'} needs --tournament")
    keywords: Any = {"odds_format": odds_format, "played": played, "as_of": as_of}
    if tournament:
        keywords |= reading.keywords | asdict(rules)
    elif rules != LeagueRules() or reading.options != Reading().options:
        raise ScorelineError("the options of a league, and those for reading its results, need --tournament")
    found = api.consensus(odds, tournament, seed=seed, threads=threads, **keywords)
    about = found.summary
    if not isinstance(found, api.MarketAbilities):
        plot.save(plots.consensus, found)
        output.table(found.bookmakers if table is ConsensusTable.bookmakers else found.table, _CHANCES, about=about)
        return
    forecast = found.forecast
    if save:
        found.save(save)
    plot.save(plots.pairwise if table is ConsensusTable.pairwise else plots.consensus, found)
    about += f"\n{forecast.tournament.name}, {forecast.n:,} runs; seed {forecast.seed}"
    if table is ConsensusTable.teams:
        brief = found.table[["probability", "log_ability", "target", "simulated"]]
        output.page(found.table, lambda: [to_text(brief, _CHANCES)], about=about)
    elif table is ConsensusTable.bookmakers:
        output.table(found.consensus.bookmakers, _CHANCES, about=about)
    elif table is ConsensusTable.stages:
        stages = forecast.stages
        output.page(stages, lambda: forecast_text(simulation_of(forecast), "stages", stages), about=about)
    else:
        pairs = pd.DataFrame({"chance": found.pairwise.stack()}).query("team != opponent")
        output.page(pairs, lambda: _grid(found.pairwise), about=about)


def _grid(pairwise: pd.DataFrame) -> list[RenderableType]:
    shown = pairwise.iloc[:_PAIRS_SHOWN, :_PAIRS_SHOWN]
    numbers = [str(number) for number in range(1, len(shown) + 1)]
    grid = (100 * shown).set_axis(numbers, axis=1).set_index([pd.Index(numbers, name="#"), shown.index])
    title = "The chance, in percent, that a team beats each of the others by number"
    return [title, to_text(grid, dict.fromkeys(numbers, "{:.0f}".format))]

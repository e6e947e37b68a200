"""The options of every command that plays a tournament."""

import re
from contextlib import suppress
from dataclasses import asdict, dataclass, is_dataclass
from enum import StrEnum
from typing import Annotated, Any

import typer

from scoreline.cli.help import Panel
from scoreline.cli.options.output import one_of
from scoreline.cli.options.ratings import RatingOptions
from scoreline.cli.options.workers import Workers
from scoreline.forecast.forecast import TABLES
from scoreline.forecast.inputs import is_league
from scoreline.forecast.request import Request

Competition = Annotated[
    list[str],
    typer.Argument(
        metavar="TOURNAMENT",
        help="One built-in name, such as world-cup-2026, or one TOML file; or the files of a league's results.",
    ),
]
TableName = StrEnum("TableName", {name: name.replace("_", "-") for name in TABLES})  # type: ignore[misc]
TableOption = Annotated[TableName, one_of(TableName, "Which table to show")]
Played = Annotated[list[str] | None, Panel.RESULTS.option("FILE", "Lock in these results, and keep the ratings.")]
MaxAge = Annotated[int | None, Panel.RESULTS.option("DAYS", "Fail if a result is overdue by more than this.")]
OddsFormat = Annotated[str | None, Panel.RATINGS.option("FORMAT", "decimal, net, fractional or american.")]
Seed = Annotated[int | None, Panel.SIMULATION.option("N", "The same seed gives the same output.")]
_rule = Panel.LEAGUE.option


def _count(text: str) -> int:
    """Read 1000000, 1,000,000, 1_000_000 or 1e6. Points or a lone comma, as in 10.000 and 1,5, are in doubt."""
    with suppress(ValueError):
        number = float(re.sub(r",(?=\d{3}\b)", "", str(text)))
        if number.is_integer() and not re.search(r"\.\d{3}$", str(text)):
            return int(number)
    raise typer.BadParameter(f"{text!r} is not a whole number such as 10000, 10,000 or 1e4")


@dataclass(frozen=True)
class Repeats(Workers):
    """How many runs to play, and where."""

    n: Annotated[int, Panel.SIMULATION.option("N", "How many times to play.", "-n", "--runs", parser=_count)] = (
        1_000_000
    )


@dataclass(frozen=True)
class OddsOptions:
    """Title odds: alone they give abilities without goals, and with a weight they move the Poisson ratings."""

    odds: Annotated[str | None, Panel.RATINGS.option("FILE", "Infer ratings from bookmakers' title odds.")] = None
    odds_format: OddsFormat = None
    market_weight: Annotated[
        float | None, Panel.RATINGS.option("W", "Blend the odds into Poisson ratings: 0 to 1.")
    ] = None


@dataclass(frozen=True)
class LeagueRules:
    """Which league of the results to play, and changes to its rules."""

    league: Annotated[str | None, _rule("NAME", "Its rules: a built-in name, such as la-liga, or a TOML file.")] = None
    deductions: Annotated[
        list[str] | None, _rule("TEAM=POINTS", "Take points off a team, from any @DATE on.", "--deduct")
    ] = None
    top: Annotated[int | None, _rule("N", "How many places count as the top.")] = None
    relegated: Annotated[int | None, _rule("N", "How many teams go down.")] = None
    tie_break: Annotated[str | None, _rule("RULE", "goal-difference or head-to-head: which comes first.")] = None
    legs: Annotated[int | None, _rule("N", "How often two teams meet.")] = None
    competition: Annotated[str | None, _rule("LABEL", "Its label, among several in the results.")] = None
    start: Annotated[str | None, _rule("DATE", "The season's first day. Found from the results.")] = None


@dataclass(frozen=True, kw_only=True)
class Playing:
    """With which ratings, and from which moment."""

    seed: Seed = None
    fixed_ratings: Annotated[bool, Panel.SIMULATION.flag("--fixed-ratings", "Leave out the ratings' uncertainty.")] = (
        False
    )
    played: Played = None
    max_age: MaxAge = None
    assume: Annotated[
        list[str] | None, Panel.WHAT_IFS.option("RESULT", 'Suppose "Spain 2-1 Uruguay" or "Spain beats Uruguay".')
    ] = None
    hosts: Annotated[
        list[str] | None,
        Panel.WHAT_IFS.option("TEAM", "Replace the hosts. Also neutral, or a share: Mexico=0.5.", "--host"),
    ] = None
    extra_time: Annotated[
        str | None, Panel.WHAT_IFS.option("RULE", "full, none, golden_goal or silver_goal, in every round.")
    ] = None
    redraw: Annotated[bool, Panel.WHAT_IFS.flag("--redraw", "Draw the groups from their pots afresh in every run.")] = (
        False
    )
    ratings: RatingOptions
    market: OddsOptions
    rules: LeagueRules

    def keywords(self, competition: list[str]) -> dict[str, Any]:
        """Return the options, all but the seed, as keywords of the API."""
        model = self.ratings.model(has_results=is_league(competition))
        own = {name: value for name, value in vars(self).items() if name != "seed" and not is_dataclass(value)}
        return {"model": model} | own | self.ratings.keywords() | asdict(self.market) | asdict(self.rules)

    def request(self, competition: list[str], threads: int | None) -> Request:
        """Return the same options as a request."""
        keywords = self.keywords(competition)
        return Request.of(keywords.pop("model"), keywords, threads)

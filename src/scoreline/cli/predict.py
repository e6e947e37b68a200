"""`scoreline predict`: the chances in one match, or in a list of fixtures."""

from datetime import date
from typing import Annotated

import numpy as np
import pandas as pd
import typer
from rich.console import RenderableType

from scoreline.cli.market import Market
from scoreline.cli.output import Output, note
from scoreline.cli.playing import Playing
from scoreline.cli.plot import Plot
from scoreline.cli.ratings import Ratings
from scoreline.cli.reading import Reading
from scoreline.data.matches import from_day, to_day
from scoreline.errors import ScorelineError
from scoreline.models.abilities import Abilities, no_goals
from scoreline.models.base import FittedModel
from scoreline.models.match import Match
from scoreline.models.pool import Pool, pool_tips
from scoreline.models.scores import Chances, Scores, fair_odds
from scoreline.report import plots
from scoreline.report.fixtures import predict_fixtures
from scoreline.report.tables import plain, to_text
from scoreline.tournament.catalogue import read_tournament
from scoreline.wording import open_percent

_MOST_AS_TEXT = 20_000
_GRID_SHOWN = 8  # rows and columns, as text
_TWO_PLACES = "{:.2f}".format
_Lines = list[float] | None


def predict(
    home: Annotated[str | None, typer.Argument(help="The side at home, unless --neutral.")] = None,
    away: Annotated[str | None, typer.Argument(help="The visitors.")] = None,
    *,
    fixtures: Annotated[str | None, typer.Option(metavar="FILE", help="Forecast the matches in this file.")] = None,
    neutral: Annotated[bool, typer.Option("--neutral", help="Neither side is at home.")] = False,
    grid: Annotated[bool, typer.Option("--grid", help="Give the chance of every score in one match.")] = False,
    markets: Annotated[bool, typer.Option("--markets", help="Add odds and other markets to --fixtures.")] = False,
    over: Annotated[_Lines, typer.Option(metavar="LINE", help="Price this total of goals, such as 2.75.")] = None,
    handicap: Annotated[_Lines, typer.Option(metavar="LINE", help="Price this handicap on the first side.")] = None,
    pool: Annotated[
        str | None, typer.Option(metavar="4,3,2", help="Tip for a pool with these points for score, margin, outcome.")
    ] = None,
    tournament: Annotated[
        str | None, typer.Option(metavar="NAME", help="Forecast its known fixtures; or the one that --odds are on.")
    ] = None,
    played: Annotated[list[str] | None, typer.Option(metavar="FILE", help="The tournament's results so far.")] = None,
    ratings: Ratings,
    market: Market,
    output: Output,
    plot: Plot,
) -> None:
    """Forecast a match, a file of fixtures, or a tournament's known fixtures.

    Example: scoreline predict Spain Argentina --neutral
    """
    if (home is None) != (away is None) or (home and fixtures) or not (home or fixtures or tournament):
        raise ScorelineError("name two teams, as in predict Spain Argentina, or else give --fixtures or --tournament")
    if grid and (not home or markets or over or handicap or pool):
        raise ScorelineError("--grid is for one match, without --fixtures, --markets, --over, --handicap or --pool")
    if plot.plot and not home:
        raise ScorelineError("--plot draws the scores of one match: name two teams")
    points = None if pool is None else Pool.of(pool)
    if tournament and not home and not fixtures:
        if neutral or markets or over or handicap:
            raise ScorelineError("a tournament's fixtures take no --neutral, --markets, --over or --handicap")
        _tournament_fixtures(tournament, Playing(played=played, ratings=ratings, market=market), points, output)
        return
    if ratings.reading != Reading() and not (fixtures or ratings.results or played):
        raise ScorelineError("the options for reading files need --results or --fixtures")
    if bool(market.odds) != bool(tournament) or (played and not tournament):
        raise ScorelineError("for named matches, --odds and --tournament go together, and --played needs both")
    matches = None if fixtures is None else ratings.reading.fixtures(fixtures)
    if tournament:
        model, _, about = Playing(played=played, ratings=ratings, market=market).set_up(read_tournament(tournament))
    else:
        model, about = ratings.load(None if matches is None else _start_if_finished(matches))
    if isinstance(model, Abilities) and (grid or over or handicap or pool or plot.plot):
        raise no_goals()
    if ratings.as_of and not model.as_of and not tournament:
        raise ScorelineError(f"--as-of cannot apply: the ratings in {ratings.ratings} have no date")

    if matches is not None:
        matches = _still_open(matches, model)
        if "neutral" not in matches:
            matches["neutral"] = neutral
            about += "\nAll on neutral ground" if neutral else "\nThe first side is at home"
        elif neutral:
            raise ScorelineError(f"{fixtures} says where its matches are played: leave out --neutral")
        table = _priced(model.predict(matches, markets=markets), model, over, handicap, points)
        output.page(table, lambda: _fixture_list(table), about=about)
        return

    if isinstance(model, Abilities):
        row = pd.DataFrame({"home_team": [home], "away_team": away, "neutral": True})
        table = model.predict(row, markets=True)
        output.page(table, lambda: _fixture_list(table), about=about)
        return

    match = model.match(str(home), str(away), neutral=neutral)
    about += f"\n{match.home_team} v {match.away_team}, {match.venue}"
    plot.save(plots.score_grid, match)
    if grid:
        output.page(match.likeliest(match.grid.size), lambda: _grid(match), about=about)
    else:
        row = pd.DataFrame({"home_team": [match.home_team], "away_team": match.away_team, "neutral": neutral})
        table = _priced(model.predict(row, markets=True), model, over, handicap, points)
        output.page(table, lambda: [*_tip(table), *_preview(match, over, handicap)], about=about)


def _tournament_fixtures(tournament: str, playing: Playing, pool: Pool | None, output: Output) -> None:
    rules = read_tournament(tournament)
    model, conditions, about = playing.set_up(rules)
    table = predict_fixtures(rules, model, pool=pool, **conditions)
    if table.empty:
        raise ScorelineError(f"{rules.name} has no match left to play whose two teams are known")
    about = f"{rules.name}: {len(table):,} known fixtures, over ninety minutes\n{about}"
    output.page(table, lambda: _fixture_list(table), about=about)


def _start_if_finished(fixtures: pd.DataFrame) -> date | None:
    """Forecast a list that is all played from its eve, as a finished tournament is."""
    if not {"date", "home_score"} <= set(fixtures) or fixtures[["date", "home_score"]].isna().to_numpy().any():
        return None
    return from_day(to_day(fixtures["date"].min()))


def _still_open(fixtures: pd.DataFrame, model: FittedModel) -> pd.DataFrame:
    """Leave out the played matches of a season's list that the ratings have already seen."""
    if not {"date", "home_score"} <= set(fixtures) or model.last_match is None:
        return fixtures
    seen = fixtures["home_score"].notna() & (fixtures["date"] <= pd.Timestamp(model.last_match))
    if seen.all():
        raise ScorelineError(f"all these fixtures were played by {model.last_match}, so the ratings know the results")
    if seen.any():
        note(f"Left out {seen.sum():,} matches that were played by {model.last_match}.")
    return fixtures[~seen]


def _priced(table: pd.DataFrame, model: FittedModel, over: _Lines, handicap: _Lines, pool: Pool | None) -> pd.DataFrame:
    """Add the fair odds of both sides of each line, and the tip for a pool."""
    if not over and not handicap and not pool:
        return table
    scores = Scores(table["expected_home_goals"].to_numpy(), table["expected_away_goals"].to_numpy(), model.shared)
    for line in over or []:
        table[f"odds_over_{line:g}"], table[f"odds_under_{line:g}"] = _both_odds(scores.over(line))
    for line in handicap or []:
        table[f"odds_home_{line:+g}"], table[f"odds_away_{0 - line:+g}"] = _both_odds(scores.handicap(line))
    return pd.concat([table, pool_tips(scores, pool).set_axis(table.index)], axis=1) if pool else table


def _both_odds(bet: Chances) -> list[np.ndarray]:
    return [bet.fair_odds, Chances(*reversed(bet)).fair_odds]


def _fixture_list(table: pd.DataFrame) -> list[RenderableType]:
    if len(table) > _MOST_AS_TEXT:
        raise ScorelineError(f"text is for up to {_MOST_AS_TEXT:,} fixtures, not {len(table):,}: use --format csv")
    teams = pd.DataFrame({"home": table["home_team"], "away": table["away_team"]})
    neutral = np.asarray(table.get("neutral", False))
    teams["away"] += np.where(neutral, " (n)", "")
    chances = table[["p_home", "p_draw", "p_away"]].set_axis(["win", "draw", "lose"], axis=1)
    main = pd.concat([table.filter(["date"]), teams, chances], axis=1)
    if "tip_home" in table:
        main["tip"] = table["tip_home"].astype(str) + "-" + table["tip_away"].astype(str)
        main["points"] = table["expected_points"]
    elif "expected_home_goals" in table:
        scored, conceded = (table[f"expected_{side}_goals"].map("{:.1f}".format) for side in ("home", "away"))
        main["goals"] = scored + "-" + conceded
    formats = {"points": _TWO_PLACES} | dict.fromkeys(chances.columns, open_percent)
    pieces: list[RenderableType] = [to_text(main, formats)]
    others = table.loc[:, "p_away":].iloc[:, 1:].filter(regex="^(?!expected_|tip_)")
    formats = {
        name: open_percent if name.startswith("p_") else _TWO_PLACES for name in others.select_dtypes(float).columns
    }
    for start in range(0, others.shape[1], 3):
        pieces += ["", to_text(pd.concat([teams, others.iloc[:, start : start + 3]], axis=1), formats)]
    return pieces + ["\n(n) on neutral ground"] * bool(neutral.any())


def _preview(match: Match, over: _Lines, handicap: _Lines) -> list[RenderableType]:
    home, away = match.home_team, match.away_team
    chances = {
        f"{home} win": match.p_home,
        "Draw": match.p_draw,
        f"{away} win": match.p_away,
        f"{home} advance, if a knockout": match.p_advance,
        "Both score": match.p_both_score,
    }
    chances |= {
        f"Score {scored}-{conceded}": chance for scored, conceded, chance in match.likeliest().itertuples(False)
    }
    outcomes = pd.DataFrame({"": list(chances), "chance": np.array(list(chances.values()))})
    outcomes["fair_odds"] = fair_odds(outcomes["chance"])
    level = round(2 * float(match.expected_away_goals - match.expected_home_goals)) / 2
    lines = handicap or [line for line in (level - 0.5, level, level + 0.5) if abs(line) < 20]
    bets = {f"Over {line:g} goals": match.over(line) for line in over or [1.5, 2.5, 3.5]}
    bets |= {f"{home} {line:+g}": match.handicap(line) for line in lines}
    priced = pd.DataFrame(
        [(name, *map(float, [*bet, *_both_odds(bet)])) for name, bet in bets.items()],
        columns=["", *Chances._fields, "fair_odds", "other_side"],
    )
    formats = dict.fromkeys(["chance", *Chances._fields], open_percent) | dict.fromkeys(priced.columns[-2:], _odds)
    expected = f"Expected goals: {home} {match.expected_home_goals:.2f}, {away} {match.expected_away_goals:.2f}\n"
    return [plain(expected), to_text(outcomes, formats), "", to_text(priced, formats)]


def _tip(table: pd.DataFrame) -> list[RenderableType]:
    line = "Pool tip: {tip_home}-{tip_away}, for {expected_points:.2f} points on average"
    return [line.format_map(table.iloc[0])] if "tip_home" in table else []


def _odds(odds: float) -> str:
    return f"{odds:.2f}" if odds < 10_000 else ">9999"


def _grid(match: Match) -> list[RenderableType]:
    """Show the part of the grid around the expected score."""
    shown = match.near_expected(_GRID_SHOWN).rename(columns=str).rename_axis("goals")
    heading = plain(f"{match.home_team} down, {match.away_team} across\n")
    return [heading, to_text(shown, dict.fromkeys(shown.columns, open_percent))]

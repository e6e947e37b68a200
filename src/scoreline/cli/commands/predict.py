"""`scoreline predict`: the chances in one match, or in a list of fixtures."""

from dataclasses import replace
from typing import Annotated

import numpy as np
import pandas as pd
import typer

from scoreline.cli.options.output import Output
from scoreline.cli.options.playing import LeagueRules, MaxAge, OddsOptions, Played, Playing
from scoreline.cli.options.plot import Plot
from scoreline.cli.options.ratings import RatingOptions
from scoreline.cli.options.reading import Reading
from scoreline.cli.options.workers import Threads
from scoreline.errors import ScorelineError, warn
from scoreline.forecast.fixtures import predict_fixtures
from scoreline.forecast.situation import set_up
from scoreline.forecast.standalone import ratings_alone, ratings_for_fixtures
from scoreline.models.base import FittedModel
from scoreline.models.consensus.abilities import Abilities, no_goals
from scoreline.models.match.pool import Pool, pool_tips
from scoreline.models.match.scores import Scores
from scoreline.readers.files.text import without_secrets
from scoreline.readers.matches.record import Matches
from scoreline.readers.matches.results import load_fixtures
from scoreline.report import plots
from scoreline.report.match_text import Lines, both_odds, fixture_list, preview, score_grid, tip


def predict(
    home: Annotated[str | None, typer.Argument(metavar="HOME", help="The side at home, unless --neutral.")] = None,
    away: Annotated[str | None, typer.Argument(metavar="AWAY", help="The visitors.")] = None,
    *,
    fixtures: Annotated[str | None, typer.Option(metavar="FILE", help="Forecast the matches in this file.")] = None,
    neutral: Annotated[bool, typer.Option("--neutral", help="Neither side is at home.")] = False,
    grid: Annotated[bool, typer.Option("--grid", help="Give the chance of every score in one match.")] = False,
    markets: Annotated[bool, typer.Option("--markets", help="Add fair odds and betting lines.")] = False,
    over: Annotated[Lines, typer.Option(metavar="LINE", help="Price this total of goals, such as 2.75.")] = None,
    handicap: Annotated[Lines, typer.Option(metavar="LINE", help="Price this handicap on the first side.")] = None,
    pool: Annotated[
        str | None, typer.Option(metavar="4,3,2", help="Tip for a pool with these points for score, margin, outcome.")
    ] = None,
    tournament: Annotated[
        str | None, typer.Option(metavar="NAME", help="Forecast its known fixtures; or the one that --odds are on.")
    ] = None,
    played: Played = None,
    max_age: MaxAge = None,
    ratings: RatingOptions,
    market: OddsOptions,
    rules: LeagueRules,
    threads: Threads = None,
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
    competition = [tournament] if tournament else []
    playing = Playing(played=played, max_age=max_age, ratings=ratings, market=market, rules=rules)
    if tournament and not home and not fixtures:
        if neutral or markets or over or handicap:
            raise ScorelineError("a tournament's fixtures take no --neutral, --markets, --over or --handicap")
        table = predict_fixtures(tournament, pool=points, threads=threads, **playing.keywords(competition))
        if table.empty:
            raise ScorelineError(f"{without_secrets(tournament)} has no fixture left whose two teams are known")
        about = table.attrs["heading"] + "\nKnown fixtures, over ninety minutes, at their own venues"
        output.page(table, lambda: fixture_list(table), about=about)
        return
    if ratings.reading.options != Reading().options and not (fixtures or ratings.results or played):
        raise ScorelineError("the options for reading files need --results or --fixtures")
    if tournament and not market.odds:
        raise ScorelineError(
            "--tournament forecasts its own fixtures, so leave out the teams or --fixtures. "
            "To forecast other matches from your own results, give --results in its place"
        )
    if market.odds and not tournament:
        raise ScorelineError("--odds and --tournament go together: name the tournament that the odds are on")
    if market != OddsOptions() and not market.odds:
        raise ScorelineError("--odds-format and --market-weight need --odds")
    if played and not tournament:
        raise ScorelineError("--played needs --tournament. To fit ratings to these results, give them as --results")
    if max_age is not None and not tournament:
        raise ScorelineError("--max-age needs --tournament, whose fixtures show which results are overdue")
    if rules != LeagueRules() and not tournament:
        raise ScorelineError("the options of a league need --tournament")
    request = playing.request(competition, threads)
    if fixtures:
        matches, venue = _listed(fixtures, ratings.reading, neutral=neutral)
        (model, about, notes), matches = ratings_for_fixtures(matches, request, tournament)
        about, notes = about + venue, (*notes, *matches.notes)
    elif tournament:
        model, about, notes = set_up(tournament, request).ratings
    else:
        model, about, notes = ratings_alone(request, [str(home), str(away)])
    warn(*notes)
    if isinstance(model, Abilities) and (grid or over or handicap or pool or plot.plot):
        raise no_goals()

    if fixtures or isinstance(model, Abilities):  # which have no scores to show, so one match is a list too
        listed = matches if fixtures else pd.DataFrame({"home_team": [home], "away_team": away, "neutral": True})
        table = _priced(model.predict(listed, markets=markets or not fixtures), model, over, handicap, points)
        output.page(table, lambda: fixture_list(table), about=about)
        return

    match = model.match(str(home), str(away), neutral=neutral)
    about += f"\n{match.home_team} v {match.away_team}, {match.venue}"
    plot.save(plots.score_grid, match)
    if grid:
        output.page(match.likeliest(match.grid.size), lambda: score_grid(match), about=about)
    else:
        row = pd.DataFrame({"home_team": [match.home_team], "away_team": match.away_team, "neutral": neutral})
        table = _priced(model.predict(row, markets=True), model, over, handicap, points)
        output.page(table, lambda: [*tip(table), *preview(match, over, handicap, markets=markets)], about=about)


def _listed(file: str, reading: Reading, *, neutral: bool) -> tuple[Matches, str]:
    """Read fixtures, with a line for the heading if the file does not say where they are played."""
    matches, not_given = load_fixtures(file, **reading.options)
    if "neutral" in not_given:
        venue = "\nAll on neutral ground" if neutral else "\nThe first side is at home"
        return replace(matches, neutral=np.full(len(matches), neutral)), venue
    if neutral:
        raise ScorelineError(f"{without_secrets(file)} says where its matches are played: leave out --neutral")
    return matches, ""


def _priced(table: pd.DataFrame, model: FittedModel, over: Lines, handicap: Lines, pool: Pool | None) -> pd.DataFrame:
    """Add the fair odds of both sides of each line, and the tip for a pool."""
    if not over and not handicap and not pool:
        return table
    scores = Scores(table["expected_home_goals"].to_numpy(), table["expected_away_goals"].to_numpy(), model.shared)
    for line in over or []:
        table[f"odds_over_{line:g}"], table[f"odds_under_{line:g}"] = both_odds(scores.over(line))
    for line in handicap or []:
        table[f"odds_home_{line:+g}"], table[f"odds_away_{0 - line:+g}"] = both_odds(scores.handicap(line))
    return pd.concat([table, pool_tips(scores, pool).set_axis(table.index)], axis=1) if pool else table

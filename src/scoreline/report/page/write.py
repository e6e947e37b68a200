"""A forecast as one HTML page, which asks for nothing outside itself."""

import functools
import inspect
import re
from concurrent.futures import Executor
from typing import Any

import jinja2

import scoreline
from scoreline import wording
from scoreline.errors import ScorelineError, unknown, warn
from scoreline.files import FilePath, write_file
from scoreline.forecast.forecast import Forecast, simulation_of
from scoreline.forecast.tables import totals
from scoreline.forecast.tables.matches import next_matches
from scoreline.forecast.tables.stakes import Stakes, biggest
from scoreline.forecast.tables.strengths import against_the_rest, every_pair
from scoreline.forecast.tables.ties import tie_states
from scoreline.forecast.tables.what_ifs import pickable
from scoreline.models.base import FittedModel
from scoreline.report.page import explaining, history, lead, matches, overview, packing, standings, stories, ties, words
from scoreline.report.page.chances import Chances
from scoreline.report.tables import harmless
from scoreline.tournament.wording import rules_in_words
from scoreline.workers import Progress

SECTIONS = ("races", "table", "matches", "groups", "timeline", "moved", "positions", "bracket", "results", "ratings")
MOST_BIG_MATCHES = 5  # it shows the biggest quarter of a round's matches, and at least two
LARGEST_PAGE = 2_900_000  # bytes, up to which it is filled with runs


def write_report(
    forecast: Forecast,
    path: FilePath,
    *,
    eve: FittedModel | None = None,
    title: str | None = None,
    only: str | None = None,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> None:
    """Write the page of a tournament or a league season, as one HTML file.

    Parameters
    ----------
    forecast : Forecast
        As from `simulate` or `season`.
    path : str or path
        The file to write.
    eve : fitted model, optional
        Ratings from before the first match, to show what has moved since the start. By default they come from the same
        source as the forecast's own. If that has none so early, the page leaves the comparison out.
    title : str, optional
        The page's heading. By default, the name of the competition.
    only : str, optional
        One section, such as "table", as a small page to embed in an article. It has no stories and no what-ifs.
    threads : int, optional
        For the page's further runs, such as those of its timeline. By default, all cores.
    executor : concurrent.futures.Executor, optional
        Plays those runs instead.
    progress : callable, optional
        Called with the runs done and their total, for each set of runs.
    """
    if not isinstance(forecast, Forecast):
        raise ScorelineError(f"a page is made from a forecast, as from simulate, not from {type(forecast).__name__}")
    only = None if only is None else wording.as_key(only)
    if only is not None and only not in SECTIONS:
        raise unknown("section", only, SECTIONS)
    simulation = simulation_of(forecast).elsewhere(threads, executor, progress)
    at_stake = [] if only else pickable(simulation)
    simulation.count_for([Forecast.bracket, Forecast.table], at_stake)
    chances = Chances(simulation)
    past = history.past(chances, eve, [only] if only else SECTIONS)
    warn(*past.left_out.values())
    stakes = simulation.stakes_in(at_stake) if at_stake and chances.open_columns else None
    figures = _figures(chances, past, stakes)
    sections = _sections(figures)
    if only and only not in sections:
        sections = _sections(_figures(chances, history.past(chances, eve, SECTIONS), None))
        others = ", ".join(name for name in SECTIONS if name in sections)
        raise ScorelineError(f"this forecast has nothing for the section {only!r}: it has {others}")
    figures |= {"sections": [only] if only else sections, "only": only, "title": str(title or "").strip()}
    page = re.sub(r"\n\s+", "\n", _templates().get_template("page.html").render(figures)).lstrip().encode()
    # The runs come last, so that a slow connection shows the page before it has them.
    packed = packing.runs_within(stakes, LARGEST_PAGE - len(page)) if stakes and len(stakes.matches) > 1 else None
    write_file(path, page + _templates().get_template("runs.html").render(packed=packed).encode())


def _sections(figures: dict[str, Any]) -> dict[str, str]:
    """Return the sections that have something to show, in order, each with its name in the bar at the top."""
    bracket = ("bracket", "Play-offs" if figures["forecast"].is_league else "Bracket", figures["bracket"])
    groups = ("groups", "Groups" if len(figures["groups"]) > 1 else "Table", figures["groups"])
    sections = [
        ("races", "", figures["races"]),
        *([bracket] if figures["in_knockouts"] else []),
        ("table", "Table" if figures["main"].standing else "Every team", True),
        ("matches", "Matches and what-ifs" if figures["what_ifs"] else "Matches", figures["coming"]),
        *([] if figures["in_knockouts"] else [groups]),
        ("timeline", "Over time", figures["charts"]),
        ("moved", "What moved", figures["moved_in_a_week"] or figures["moved_since_start"]),
        ("positions", "Positions", figures["grids"]),
        groups if figures["in_knockouts"] else bracket,
        ("results", "Results", figures["results"]),
        ("ratings", "Strength", True),
        ("method", "Method", True),
    ]
    return {name: label for name, label, content in sections if content}


def _figures(chances: Chances, past: history.Past, stakes: Stakes | None) -> dict[str, Any]:
    simulation, situation = chances.simulation, chances.simulation.situation
    tables = standings.standings(chances)
    known_tables = standings.with_teams(chances.rules, tables)
    main = overview.overview(chances, tables)
    states, pairs = tie_states(simulation), every_pair(simulation.model, chances.table.index)
    in_round = len(simulation.coming_round)
    what_ifs, at_stake, big_matches = None, [], []
    if stakes:
        what_ifs, notable = packing.single_what_ifs(chances, stakes.shown), stakes.notable(chances.open_columns)
        notable = notable[notable["match"] < in_round]
        at_stake = list(notable.itertuples())
        big_matches = list(biggest(notable, min(max(in_round // 4, 2), MOST_BIG_MATCHES)).itertuples())
    return {
        "forecast": simulation,
        "rules": chances.rules,
        "chances": chances,
        "names": chances.names,
        "past": past,
        "summary": lead.summary(chances),
        "races": lead.races(chances),
        "main": main,
        "groups": [table for table in known_tables if table is not main.standing],
        "thirds": standings.thirds(chances, tables),
        "grids": standings.in_grids(known_tables, main.standing),
        "in_knockouts": all(table.is_decided for table in tables),
        "ties": states,
        "bracket": ties.bracket(chances, states),
        "coming": next_matches(simulation, stakes.matches if stakes else simulation.coming_round, matches.MOST_LISTED),
        "in_round": in_round,
        "pickable": len(stakes.matches) if stakes else 0,
        "what_ifs": what_ifs,
        "biggest": big_matches,
        "charts": history.race_charts(chances, past.timeline),
        "moved_in_a_week": history.movers(chances, past.last_week),
        "moved_since_start": history.movers(chances, past.at_start),
        "results": matches.results(chances),
        "places": {line.team: (table, line) for table in tables for line in table.lines if line.position},
        "at_stake": at_stake,
        "opponents": stories.opponents(chances),
        "pairs": pairs,
        "strengths": against_the_rest(pairs),
        "league_rules": situation.season and rules_in_words(situation.season),
    }


@functools.cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("scoreline.report.page"),
        autoescape=True,
        finalize=lambda value: harmless(value) if type(value) is str else value,
        undefined=jinja2.StrictUndefined,
        optimized=False,  # each template is used once, so folding its constants costs more than it saves
    )
    for module in (wording, words):
        templates.filters |= dict(inspect.getmembers(module, inspect.isfunction))
    templates.globals |= {"history": history, "lead": lead, "matches": matches, "stories": stories, "totals": totals}
    templates.globals |= {"explain": explaining, "version": scoreline.__version__}
    return templates

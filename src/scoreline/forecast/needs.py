"""What each result of a team's next match would mean."""

from concurrent.futures import Executor
from dataclasses import replace
from typing import Any, Unpack

import numpy as np
import pandas as pd

from scoreline.engine.compile.tallies import Asked, Question
from scoreline.engine.known import Assumed, Known
from scoreline.engine.running.counts import count
from scoreline.engine.running.runs import Runs
from scoreline.engine.state.calendar import Coming
from scoreline.engine.state.endings import Goals, margin_chances
from scoreline.engine.state.prospects import Prospects
from scoreline.engine.state.what_if import WhatIf, with_what_if
from scoreline.errors import ScorelineError
from scoreline.forecast.request import AnyModel, Competition, Conditions, Request
from scoreline.forecast.situation import set_up
from scoreline.forecast.tables.stakes import TERMS, chances_after
from scoreline.readers.teams.spellings import Roster
from scoreline.tournament.contests import Best, Contest, Group
from scoreline.tournament.rules import Tournament, is_relegation
from scoreline.workers import Progress

WIDEST_MARGIN = 4
MARGINS = range(WIDEST_MARGIN, -WIDEST_MARGIN - 1, -1)


def needs(
    team: str,
    tournament: Competition,
    model: AnyModel = None,
    n: int = 1_000_000,
    seed: int | None = None,
    threads: int | None = None,
    *,
    executor: Executor | None = None,
    progress: Progress | None = None,
    **conditions: Unpack[Conditions],
) -> pd.DataFrame:
    """Return what each margin of a team's next match would mean for it. The runs are shared equally among the margins.

    Parameters
    ----------
    team : str
        In any of its known spellings.
    tournament, model, n, seed, threads, executor, progress
        As for `simulate`.
    **conditions
        The keywords of `simulate`, such as `results`, `as_of` and `assume`.

    Returns
    -------
    DataFrame
        ``result, margin, chance``, and the team's chance after it to ``advance`` from that group or tie of a cup, and
        of each outcome. The widest margins include wider ones. ``attrs`` has the `team`, its `opponent`, the `seed`, a
        `heading`, how many matches are `played`, and which figures are `settled`.
    """
    runs = Runs.of(n, seed, threads, executor, progress)
    situation = set_up(tournament, Request.of(model, conditions, threads))
    scenario = situation.scenario
    rules, known = scenario.tournament, scenario.known
    scenario.strengths.require_goals()
    team = Roster(rules.teams).spell(team)
    match = _next_match(team, situation.coming, situation.prospects)
    opponent = match.away if team == match.home else match.home
    columns = dict(rules.outcomes)
    if not (situation.season and isinstance(match.contest, Group)):
        ways_on = [way for pairing in match.pairings for way in _ways_on(rules, rules.fixtures[pairing.fixture])]
        columns = {"advance": tuple(dict.fromkeys(ways_on))} | columns

    what_ifs = [_by_margin(team, opponent, margin) for margin in MARGINS]
    supposed = [with_what_if(what_if, scenario, match.pairings, is_sure=True) for what_if in what_ifs]
    tilts = np.zeros((1, len(MARGINS), TERMS))  # the result is given, so it teaches nothing
    question = Question((Asked(team, opponent, match.pairings),), (team,), columns, WIDEST_MARGIN, tilts)
    counts = count(scenario._replace(known=_any_of(supposed, known, match)), runs, question=question)
    chances = chances_after(counts, question)[0, :, :, 0]
    if np.isnan(chances).any():
        raise ScorelineError(f"{runs.n:,} runs are too few to share among {len(MARGINS)} margins: give a larger `n=`")

    table = pd.DataFrame({"result": [what_if.text for what_if in what_ifs], "margin": MARGINS})
    for_home = margin_chances(scenario, match.pairing, WIDEST_MARGIN)
    table["chance"] = for_home if team == match.home else for_home[::-1]
    table[list(columns)] = chances
    settled = []
    for line, each in zip(chances, supposed, strict=True):
        prospects = Prospects(rules, each)
        settled.append(
            [prospects.proves(team, slots, chance) for slots, chance in zip(columns.values(), line, strict=True)]
        )
    table.attrs = {
        "team": team,
        "opponent": opponent,
        "settled": settled,
        "heading": situation.heading(runs.seed, runs.n),
        "seed": runs.seed,
        "played": len(known.results),
    }
    return table


def _by_margin(team: str, opponent: str, margin: int) -> WhatIf:
    text = f"{'win' if margin > 0 else 'lose'} by {abs(margin)}" if margin else "draw"

    def allows(ours: Goals, theirs: Goals) -> Any:
        return np.clip(ours - theirs, -WIDEST_MARGIN, WIDEST_MARGIN) == margin

    return WhatIf(team, opponent, allows, f"{text} or more" if abs(margin) == WIDEST_MARGIN else text)


def _any_of(supposed: list[Known], known: Known, match: Coming) -> Known:
    """Return what is known if each run takes one of some what-ifs on a match, all equally often."""
    assumed = dict(known.assumed)
    for fixture in {pairing.fixture for pairing in match.pairings}:
        before = known.assumed.get(fixture, ())
        mixed: list[Assumed] = []
        for ways in zip(*(each.assumed[fixture][len(before) :] for each in supposed), strict=True):
            goals, chances = np.vstack([way.goals for way in ways]), np.hstack([way.chances for way in ways])
            mixed.append(ways[0]._replace(goals=goals, chances=chances))
        assumed[fixture] = (*before, *mixed)
    return replace(known, assumed=assumed)


def _next_match(team: str, coming: list[Coming], prospects: Prospects) -> Coming:
    """Return the team's first match to come, or else its first overdue one."""
    rules, known = prospects.tournament, prospects.known
    left = [match for match in coming if team in (match.home, match.away)]
    if match := next((match for match in left if match.contest not in rules.consolations), None):
        has_calendar = match.contest.stage == rules.stages[0] and any(f.listed for f in match.contest.fixtures)
        if has_calendar and not match.is_listed and len(left) > 1:
            raise ScorelineError(f"the results do not say which match of {team} is next: list it as a fixture")
        return match
    for fixture, contest in rules.fixtures.items():
        is_open = fixture not in known.over and not prospects.sure_pairing(fixture)
        if is_open and contest not in rules.consolations and prospects.may_reach(team, contest.members):
            raise ScorelineError(f"{team}'s next match is not known yet: it depends on other results")
    raise ScorelineError(f"{team} has nothing left to play for in {rules.name}")


def _ways_on(rules: Tournament, contest: Contest) -> tuple[str, ...]:
    """Return the slots that count as getting out of a contest; at the end, those of the prize.

    A place above one that leads on counts too, as automatic promotion does above the play-offs.
    """
    wanted = [slot for name, slots in rules.outcomes.items() if not is_relegation(name) for slot in slots]
    leading_on = rules.feeders(*wanted) if wanted else set(rules.contests) - rules.consolations
    onward = {place: later for place in contest.places if (later := rules.next_contests.get(place)) in leading_on}
    if not onward:
        goal = rules.outcomes[rules.prize] if rules.prize else ()
        return tuple(place for place in contest.places if place in goal) or contest.places[:1]
    ways: list[str] = []
    for place in contest.places[: max(map(contest.places.index, onward)) + 1]:
        later = onward.get(place)
        ways += later.places if isinstance(later, Best) else [place]
    return tuple(ways)

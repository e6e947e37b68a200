"""The knockout ties as they stand, and who may be in those to come."""

import datetime
from typing import NamedTuple

import pandas as pd

from scoreline.engine.known import Meeting
from scoreline.forecast.simulation import Simulation
from scoreline.forecast.tables import knockout
from scoreline.tournament.contests import Contest, Draw, Tie

OPPONENTS = 4  # that are named for a round
FEWEST_RUNS = 100  # in which a team plays in a round, to name its opponents there


class TieState(NamedTuple):
    teams: list[str | None]  # of its two slots. Where a draw leaves its place open, they are a pair that fits the rest
    is_placed: bool  # or else its teams are known, but not that they stand here in the bracket
    dates: list[datetime.date | None]  # by leg
    goals: list[list[int]]  # by side, and by leg played
    is_over: bool
    winner: str | None
    decided_by: str  # "away_goals", "better_seed" or "penalties", where the goals were level


def tie_states(simulation: Simulation) -> dict[Contest, TieState]:
    rules, prospects, played = simulation.tournament, simulation.prospects, dict(simulation.known.results)
    sure = {slot: prospects.sure_team(slot) for tie in rules.ties for slot in tie.members}
    matches = played | {each.pairing.fixture: Meeting(each.date, each.home, each.away) for each in simulation.coming}
    teams, dates = dict(sure), {fixture: match.date for fixture, match in matches.items()}
    for fixture, match in matches.items():
        teams |= {fixture.home: match.home, fixture.away: match.away}

    def state(tie: Tie) -> TieState:
        sides, legs = [teams[slot] for slot in tie.members], [played[leg] for leg in tie.fixtures if leg in played]
        goals = [[score.home for leg in legs if team and (score := leg.seen_from(team).score)] for team in sides]
        is_placed = all(sure[slot] for slot in tie.members if teams[slot])
        so_far = sides, is_placed, [dates.get(leg, leg.date) for leg in tie.fixtures], goals
        if len(legs) < len(tie.fixtures):
            return TieState(*so_far, False, None, "")
        if sum(goals[0]) != sum(goals[1]):
            return TieState(*so_far, True, sides[sum(goals[0]) < sum(goals[1])], "")
        winners = [other.places[0] for other in rules.ties if other.stage == tie.stage]
        winner = legs[-1].winner or next((team for team in sides if team and prospects.must_reach(team, winners)), None)
        by_away_goals = tie.away_goals != "never" and goals[0][0] != goals[1][-1] and not legs[-1].winner
        return TieState(*so_far, True, winner, "away_goals" if by_away_goals else tie.level)

    return {tie: state(tie) for tie in rules.ties}


def open_opponents(simulation: Simulation) -> pd.DataFrame:
    """Return, for display, each team's likeliest opponents in a draw of groups and in the rounds where they are open.

    `there` is its chance to play in the round, and `chance` that of the opponent if it does.
    """
    rules, parts = simulation.tournament, [pd.DataFrame(columns=["team", "stage", "opponent", "there", "chance"])]
    if any(draw.of_groups for draw in rules.each(Draw)) and not simulation.known.results:
        parts.append(knockout.draw(simulation).assign(stage="in_the_draw", there=1.0))
    if rules.rounds:
        met = [(stage, team) for stage, team, _ in simulation.meetings(simulation.coming)]
        rows = knockout.opponents(simulation).reset_index()
        rows = rows.assign(there=rows["chance"] / rows["chance_if_there"], chance=rows["chance_if_there"])
        is_met = rows.set_index(["stage", "team"]).index.isin(met)
        parts.append(rows[~is_met & (rows["there"] * simulation.n >= FEWEST_RUNS)])
    return pd.concat(parts[1:] or parts).groupby(["team", "stage"]).head(OPPONENTS)

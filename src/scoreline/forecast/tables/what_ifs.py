"""The table of what is at stake in the coming round."""

import numpy as np
import pandas as pd

from scoreline.engine.running.sample import Sample
from scoreline.engine.state.calendar import Coming
from scoreline.forecast.simulation import Simulation, table
from scoreline.forecast.tables.stakes import RoundRuns, Stakes
from scoreline.tournament.contests import Group

MOST_MATCHES = 72  # as in a World Cup's groups. Each one costs time, and leaves a page less room for runs


@table(needs_stakes=True)
def stakes(simulation: Simulation) -> pd.DataFrame:
    """For each match of the coming round: every team's chance of each outcome after each result.

    `swing` is the gap between the best result and the worst, and the largest come first.
    """
    found = simulation.stakes.table
    if simulation.is_league and not any(match.is_listed for match in simulation.coming_round):
        simulation.notes.append(
            "the results list no fixtures, so these are matches still to play, and may not be the next"
        )
    return found


def pickable(simulation: Simulation) -> list[Coming]:
    """Return the matches of the coming round, and then all later ones in groups if those are few enough."""
    by_teams = {(match.home, match.away): match for match in simulation.coming_round}
    for match in simulation.coming:
        if isinstance(match.contest, Group):
            by_teams.setdefault((match.home, match.away), match)
    is_wider = 0 < len(simulation.coming_round) < len(by_teams) <= MOST_MATCHES
    return list(by_teams.values()) if is_wider else simulation.coming_round


def first_runs(stakes: Stakes, n: int) -> RoundRuns:
    """Return the first `n` runs with their results in the matches at stake, to count what-ifs over."""
    question, runs = stakes.question, stakes.runs
    sample = Sample(stakes.scenario, runs.seed, n, of_runs=runs.n, with_goals=False, question=question)
    reached = np.array([sample.reached(slots) for slots in question.columns.values()])
    return RoundRuns(sample.results_asked(len(question.matches)), reached)

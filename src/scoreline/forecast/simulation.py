"""The runs of one situation: what was counted in them, and what is certain whatever they gave."""

import copy
import functools
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import cached_property
from operator import or_
from typing import Any, Self, overload

import numpy as np
import pandas as pd

from scoreline.engine.compile.tallies import Detail, Question
from scoreline.engine.running.counts import Counts, count
from scoreline.engine.running.runs import Runs
from scoreline.engine.state.calendar import Coming, coming_matches, coming_round
from scoreline.errors import Note, ScorelineError, warn
from scoreline.forecast.situation import Situation
from scoreline.forecast.tables.stakes import Stakes, chances_after, question_of
from scoreline.wording import unless_settled
from scoreline.workers import Progress, progress_bar

Compute = Callable[["Simulation"], pd.DataFrame]


@dataclass(eq=False)
class ForecastTable:
    """A table of a forecast. Call it with a simulation, or make it an attribute of `Forecast`."""

    compute: Compute
    needs: Detail  # what the runs must count for it
    needs_stakes: bool

    def __post_init__(self) -> None:
        self.__doc__ = self.compute.__doc__

    def __call__(self, simulation: "Simulation") -> pd.DataFrame:
        if self not in simulation.tables:
            simulation.tables[self] = self.compute(simulation)
        return simulation.tables[self]

    @overload
    def __get__(self, forecast: None, owner: type) -> Self: ...
    @overload
    def __get__(self, forecast: object, owner: type) -> pd.DataFrame: ...
    def __get__(self, forecast: Any, owner: type) -> Self | pd.DataFrame:
        if forecast is None:
            return self
        notes = forecast._simulation.notes
        given = len(notes)
        found = self(forecast._simulation)
        warn(*notes[given:])
        return found


def table(needs: Detail = Detail.STAGES, *, needs_stakes: bool = False) -> Callable[[Compute], ForecastTable]:
    """Make a table of a function, with its docstring."""
    return lambda compute: ForecastTable(compute, needs, needs_stakes)


class Simulation:
    """A situation, played as often as the tables that are asked for need: always the same runs.

    Its first pass counts for `tables`. With None, that pass waits until something is asked.
    """

    def __init__(self, situation: Situation, runs: Runs, tables: Iterable[ForecastTable] | None = ()) -> None:
        self.situation, self.runs, self.scenario = situation, runs, situation.scenario
        self.tournament, self.known = self.scenario.tournament, self.scenario.known
        self.model, self.date, self.prospects = situation.ratings.model, situation.date, situation.prospects
        self.n, self.seed = runs.n, runs.seed
        self.is_league, self.is_redrawn = situation.season is not None, situation.request.redraw
        self.notes: list[Note] = list(situation.notes)
        self.tables: dict[ForecastTable, pd.DataFrame] = {}
        self._passes: list[Counts] = []
        self._answers: dict[tuple[Coming, ...], tuple[Question, Counts]] = {}
        if tables is not None:
            self.count_for(tables)

    def elsewhere(self, threads: int | None, executor: Executor | None, progress: Progress | None) -> Self:
        """Return the same simulation, with any further runs played in another place."""
        other = copy.copy(self)
        other.runs = Runs.of(self.n, self.seed, threads, executor, progress)
        return other

    def count_for(self, tables: Iterable[ForecastTable], at_stake: Sequence[Coming] = ()) -> None:
        """Count in one pass whatever these tables, and the stakes of these matches, still need."""
        tables = list(tables)
        missing = [each.needs for each in tables if not self._pass_with(each.needs)]
        asked = tuple(self.coming_round if any(each.needs_stakes for each in tables) else at_stake)
        lacks_stakes = asked and self.tournament.milestones and asked not in self._answers
        question = question_of(self.scenario, asked) if lacks_stakes else None
        if missing or question or not self._passes:
            detail = functools.reduce(or_, missing, Detail.STAGES)
            self._passes.append(self._play(detail, question))
        if question:
            self._answers[asked] = question, self._passes[-1]

    def counts(self, needs: Detail = Detail.STAGES) -> Counts:
        """Return counts with this detail, playing the runs again if no pass has kept it."""
        if not (counts := self._pass_with(needs)):
            self._passes.append(counts := self._play(needs))
        return counts

    @cached_property
    def stakes(self) -> Stakes:
        """What becomes of every team after each result of the coming round."""
        return self.stakes_in(self.coming_round)

    def stakes_in(self, matches: Sequence[Coming]) -> Stakes:
        """Return the stakes of some matches to come, playing the runs again if no pass has counted them."""
        if not self.tournament.milestones:
            raise ScorelineError(f"{self.tournament.name} has no stage to reach and no `outcomes`: nothing is at stake")
        if not matches:
            raise ScorelineError(f"{self.tournament.name} has no match to come whose two teams are known")
        self.count_for((), matches)
        question, counts = self._answers[tuple(matches)]
        return Stakes(self.scenario, matches, question, chances_after(counts, question), self.runs)

    @property
    def coming(self) -> list[Coming]:
        return self.situation.coming

    @cached_property
    def coming_round(self) -> list[Coming]:
        return coming_round(self.tournament, self.coming)

    def meetings(self, coming: Iterable[Coming]) -> set[tuple[str, str, str]]:
        """Return the stage, the team and the opponent of each side of the results, and of some matches to come."""
        met = [(self.tournament.fixtures[fixture], m.home, m.away) for fixture, m in self.known.results]
        met += [(match.contest, match.home, match.away) for match in coming]
        return {(contest.stage, *sides) for contest, home, away in met for sides in [(home, away), (away, home)]}

    def must_meet(self, team: str, opponent: str, stage: str) -> bool:
        """Say whether two teams have met in a stage, or are certain to."""
        return (stage, team, opponent) in self._sure_meetings

    @cached_property
    def _sure_meetings(self) -> set[tuple[str, str, str]]:
        return self.meetings(coming_matches(self.prospects, with_assumed=True))

    def settled(self, table: pd.DataFrame) -> pd.DataFrame:
        """Return which chances of `stages` or `positions` are certain by the rules, and not only in these runs."""
        milestones = self.tournament.milestones
        columns = [name for name in table.columns if name in milestones or name.startswith("position_")]
        settled = np.zeros((len(table), len(columns)), bool)
        chances = table[columns].to_numpy(float)
        for line, column in np.argwhere((chances == 0) | (chances == 1)):
            team, name = table.index[line], columns[column]
            slots: Sequence[str] = milestones.get(name, ())
            if name not in milestones:
                group = table["group"].iloc[line] if "group" in table else self.tournament.tables[0].name
                slots = [f"{name.removeprefix('position_')}{group}"]
            settled[line, column] = self.prospects.proves(team, slots, chances[line, column])
        return pd.DataFrame(settled, table.index, columns)

    def shown(self, table: pd.DataFrame) -> pd.DataFrame:
        """Return `stages` or `positions` for display, with exactly 0 and 1 only where that is settled."""
        settled, table = self.settled(table), table.copy()
        table[settled.columns] = unless_settled(table[settled.columns], settled)
        return table

    def _play(self, detail: Detail, question: Question | None = None) -> Counts:
        """Nobody expects to wait for an attribute, so runs that are played again show their progress."""
        with progress_bar("Playing the runs again") as show:
            runs = replace(self.runs, progress=self.runs.progress or show) if self._passes else self.runs
            return count(self.scenario, runs, detail, question)

    def _pass_with(self, needs: Detail) -> Counts | None:
        return next((counts for counts in self._passes if needs in counts.planner.detail), None)

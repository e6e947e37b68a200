"""Whole tournaments, kept lane by lane."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from scoreline.engine import kernel
from scoreline.engine.compile.planner import Planner
from scoreline.engine.compile.tallies import Detail, Question
from scoreline.engine.known import Scenario
from scoreline.engine.running.counts import Counts
from scoreline.engine.running.runs import chunks, play_chunk
from scoreline.tournament.contests import Contest, Fixture, Group, Split, Tie

Lanes = NDArray[np.uint8]


class Sample:
    """Every team, score and rank of the first `n` runs of a forecast. Each answer has the runs on its last axis.

    `of_runs` is the size of that forecast. `with_goals` keeps the scores, and `with_tables` the groups' columns. With a
    `question`, it keeps the results that were asked about.
    """

    def __init__(
        self,
        scenario: Scenario,
        seed: int,
        n: int,
        *,
        of_runs: int | None = None,
        with_goals: bool = True,
        with_tables: bool = False,
        question: Question | None = None,
        standing_of: Collection[Contest] = (),
    ) -> None:
        self.tournament, self.n = scenario.tournament, n
        self._planner = Planner(scenario, Detail.ROWS, question, standing_of)
        self._writer = self._planner.writer
        plan = self._planner.plan.for_runs(of_runs or n)
        player = kernel.Player(plan)
        kept = [
            first + line
            for group, columns in (self._writer.columns.items() if with_tables else ())
            for first in columns.values()
            for line in range(len(group.lines))
        ]
        self._total_rows = {row: place for place, row in enumerate(kept)}
        rows = np.ones(plan.cell_rows, bool)
        if not with_goals:
            rows[[first + side for first in self._writer.goals.values() for side in (0, 1)]] = False
        self._cell_rows, kept_cells = rows.cumsum() - 1, slice(None) if with_goals else np.flatnonzero(rows)
        self._cells = np.empty((rows.sum(), n), np.uint8)
        self._totals = np.empty((len(kept), n), np.int16)
        done = 0

        def keep(live: int) -> None:
            nonlocal done
            self._cells[:, done : done + live] = player.cells[kept_cells, :live]
            if kept:
                self._totals[:, done : done + live] = player.totals[kept, :live]
            done += live

        for chunk, runs in chunks(plan, 0, n):
            play_chunk(player, plan, seed, chunk, runs, keep)
            if not standing_of:
                Counts(self._planner, player.tallies.astype(np.int64)).check_draws()

    def teams(self, slot: str) -> Lanes:
        return self._rows(self._writer.slots[slot], 1).ravel()

    def reached(self, slots: Collection[str]) -> NDArray[np.bool_]:
        """Say for each team in which runs it stands in one of these slots."""
        numbers = np.arange(len(self.tournament.teams), dtype=np.uint8)[:, None]
        reached = np.zeros((len(numbers), self.n), bool)
        for slot in slots:
            reached |= self.teams(slot) == numbers
        return reached

    def goals(self, fixture: Fixture) -> Lanes:
        return self._rows(self._writer.goals[fixture], 2)

    def ranks(self, contest: Contest) -> Lanes:
        return self._rows(self._writer.ranks[contest], len(contest.members))

    def endings(self, tie: Tie) -> Lanes:
        return self._rows(self._writer.endings[tie], 1).ravel()

    def home_wins(self, fixture: Fixture) -> NDArray[np.bool_]:
        """Say in which runs the home side wins a group's match, or else the shoot-out after it."""
        return self._rows(self._writer.shoot_outs[fixture], 1).ravel().astype(bool)

    def results_asked(self, matches: int) -> Lanes:
        return self._rows(self._planner.tallier.results, matches)

    def is_played(self, split: Split, fixture: Fixture) -> NDArray[np.bool_]:
        """Say in which runs the two teams of a fixture are in one part, which plays it."""
        home, away = (self._rows(row, 1).ravel() for row in self._writer.parts_of(split, fixture))
        return np.asarray(home == away)

    def table(self, group: Group) -> dict[str, NDArray[np.int16]]:
        """Return the columns that were worked out for a group, each by line and run."""
        firsts = {name: self._total_rows[row] for name, row in self._writer.columns[group].items()}
        return {name: self._totals[first : first + len(group.lines)] for name, first in firsts.items()}

    def _rows(self, first: int, count: int) -> Lanes:
        return self._cells[self._cell_rows[first] :][:count]

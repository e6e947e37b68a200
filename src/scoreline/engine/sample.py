"""Whole tournaments, kept lane by lane."""

import numpy as np
from numpy.typing import NDArray

from scoreline.engine import kernel
from scoreline.engine.known import Known
from scoreline.engine.planner import Planner
from scoreline.engine.run import chunks, play_chunk
from scoreline.engine.strengths import Strengths
from scoreline.engine.tallies import Detail
from scoreline.tournament.rules import Contest, Fixture, Group, Tie, Tournament

Lanes = NDArray[np.uint8]


class Sample:
    """Every team, score and rank of `n` tournaments. Each answer has the tournaments on its last axis."""

    def __init__(self, tournament: Tournament, strengths: Strengths, known: Known, seed: int, n: int) -> None:
        self.tournament, self.n = tournament, n
        self._planner = Planner(tournament, strengths, known, Detail.ROWS)
        plan = self._planner.plan.for_runs(n)
        player = kernel.Player(plan)
        self._cells = np.empty((plan.cell_rows, n), np.uint8)
        self._first_totals = np.empty(0, int)
        done = 0

        def keep(live: int) -> None:
            nonlocal done
            self._cells[:, done : done + live] = player.cells[:, :live]
            if not done:
                self._first_totals = player.totals[:, 0].astype(int)
            done += live

        for chunk, runs in chunks(plan, 0, n):
            play_chunk(player, plan, seed, chunk, runs, keep)

    @classmethod
    def of_possibilities(cls, tournament: Tournament, known: Known) -> "Sample":
        """Play on from what is known with equal teams, to see what lots and shoot-outs leave open."""
        return cls(tournament, Strengths.even(tournament), known, seed=0, n=4096)

    def teams(self, slot: str) -> Lanes:
        return self._rows(self._planner.slots[slot], 1).ravel()

    def goals(self, fixture: Fixture) -> Lanes:
        return self._rows(self._planner.goals[fixture], 2)

    def ranks(self, contest: Contest) -> Lanes:
        return self._rows(self._planner.ranks[contest], len(contest.members))

    def endings(self, tie: Tie) -> Lanes:
        return self._rows(self._planner.endings[tie], 1).ravel()

    def first_table(self, group: Group) -> dict[str, NDArray[np.int64]]:
        """Return the points, goal difference and goals of the group's members in the first tournament."""
        size = len(group.members)
        return {name: self._first_totals[row : row + size] for name, row in self._planner.tables[group].items()}

    def _rows(self, first: int, count: int) -> Lanes:
        return self._cells[first : first + count]

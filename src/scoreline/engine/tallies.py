"""What a plan counts, and reading the counts afterwards."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from scoreline.engine.kernel import Ending, Op
from scoreline.engine.program import Program
from scoreline.tournament.rules import Contest, Group, Tie, Tournament

SCORES = 21  # scorelines are counted from 0 goals to "20 or more"

Tallies = NDArray[np.int64]


class Detail(IntEnum):
    """How much a plan keeps. Each level adds to the one before, and all play the same tournaments from a seed."""

    STAGES = 0  # the pairings of each knockout round, and the outcomes
    PLACES = 1  # who fills every place, and the sums of group tables; the third-place match is played from here on
    SCORES = 2  # every scoreline, and how ties end
    ROWS = 3  # nothing is overwritten, so that whole tournaments can be read


@dataclass(frozen=True)
class Tallier:
    """Adds the steps that count."""

    program: Program
    tournament: Tournament
    slots: Mapping[str, int]
    detail: Detail

    def meetings(self, tie: Tie | None) -> int:
        """Return the tally for the pairings of a tie's round. Other pairings go to one that is never read."""
        teams = len(self.tournament.teams)
        return self.program.tally(("meetings", tie and tie.stage), teams, teams)

    def pairing(self, tie: Tie, home: int, away: int) -> None:
        teams = len(self.tournament.teams)
        self.program.add(Op.TALLY, home=home, away=away, count=teams, size=teams, target=self.meetings(tie))

    def score(self, contest: Contest, goals: int) -> None:
        if self.detail >= Detail.SCORES:
            self._count(("scores", contest.stage), goals, SCORES, SCORES)

    def ending(self, tie: Tie, row: int) -> None:
        if self.detail >= Detail.SCORES:
            self._count(("endings", tie), row, len(Ending))

    def table(self, group: Group, columns: Mapping[str, int]) -> None:
        teams = len(self.tournament.teams)
        for name, column in columns.items() if self.detail >= Detail.PLACES else ():
            for k, member in enumerate(group.members):
                sums = self.program.tally((name, group), teams)
                self.program.add(Op.SUM, home=self.slots[member], goals=column + k, target=sums)

    def places(self) -> None:
        """Count who stands in the slots. The teams in a knockout round have been counted with its pairings."""
        tournament = self.tournament
        wanted = [
            slot for name, slots in tournament.milestones.items() if name not in tournament.rounds for slot in slots
        ]
        if self.detail >= Detail.PLACES:
            wanted += [place for group in tournament.groups for place in group.places]
            wanted += [member for tie in tournament.ties for member in tie.members]
        for slot in dict.fromkeys(wanted):
            self._count(("slot", slot), self.slots[slot], len(tournament.teams))

    def _count(self, key: Hashable, row: int, values: int, next_values: int = 1) -> None:
        """Tally the values in a row, or the pairs in it and the next."""
        target = self.program.tally(key, values, next_values)
        self.program.add(
            Op.TALLY, home=row, away=row + (next_values > 1), count=values, size=next_values, target=target
        )


@dataclass(frozen=True)
class Counts:
    """The kernel's tallies, as tables by key."""

    tallier: Tallier
    tallies: Tallies

    def __getitem__(self, key: Hashable) -> Tallies:
        start, (rows, columns) = self.tallier.program.tallies[key]
        return self.tallies[start : start + rows * columns].reshape(rows, columns)

    def __contains__(self, key: Hashable) -> bool:
        return key in self.tallier.program.tallies

    def meetings(self, stage: str) -> Tallies:
        """Return how often each two teams met in a knockout round."""
        return self["meetings", stage] + self["meetings", stage].T

    def reached(self) -> Tallies:
        """Return how often each team reached each stage and outcome."""
        tournament = self.tallier.tournament
        columns = [
            self.meetings(name) if name in tournament.rounds else np.hstack([self["slot", slot] for slot in slots])
            for name, slots in tournament.milestones.items()
        ]
        return np.array([column.sum(axis=1) for column in columns], int).reshape(-1, len(tournament.teams)).T

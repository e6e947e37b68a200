"""The steps of a plan that put a group in order."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

from scoreline.engine.kernel import Op
from scoreline.engine.program import Program
from scoreline.tournament.rules import COLUMNS, HEAD_TO_HEAD, OPPONENTS, REPEAT, Group

COLUMNS_IN_A_SPLIT = 4


class Meeting(NamedTuple):
    """One match, as one of its sides sees it."""

    goals_for: int  # a row
    goals_against: int
    opponent: int  # a member of the group
    away: bool


class Standings:
    """A group's table. Its columns are added to the program when a tie-break first asks for them."""

    def __init__(self, program: Program, group: Group, goals: Sequence[int]) -> None:
        self.program, self.group, self.size = program, group, len(group.members)
        self.ranks = program.cells.borrow("ranks", self.size)
        self.meetings: list[list[Meeting]] = [[] for _ in group.members]
        number = {member: k for k, member in enumerate(group.members)}
        for fixture, row in zip(group.fixtures, goals, strict=True):
            home, away = number[fixture.home], number[fixture.away]
            self.meetings[home].append(Meeting(row, row + 1, away, away=False))
            self.meetings[away].append(Meeting(row + 1, row, home, away=True))
        self._columns: dict[str, int] = {}

    def column(self, name: str) -> int:
        """Return the first row of a column of the table."""
        if name not in self._columns:
            self._columns |= self._add_opponents(name) if name.startswith(OPPONENTS) else self._add_table(name)
        return self._columns[name]

    def order(self, tie_breaks: Sequence[str], lots: Callable[[], int]) -> None:
        """Rank the group by these steps, and then by the column that `lots` draws."""
        program, ranks, size = self.program, self.ranks, self.size
        program.add(Op.FILL, target=ranks, size=size, start=0)
        waiting = self._with_restarts(tie_breaks) if self.group.restart else self._straight_through(tie_breaks)
        split(program, ranks, size, [*waiting, lots()])

    def _with_restarts(self, tie_breaks: Sequence[str]) -> list[int]:
        """Go back to the top after each split. A step is then reached only when no earlier one splits anyone."""
        program, ranks, size = self.program, self.ranks, self.size
        points, *steps = (step for step in tie_breaks if step != REPEAT)
        split(program, ranks, size, [self.column(points)])
        overall = {step: self.column(step) for step in steps if not step.startswith(HEAD_TO_HEAD)}
        again = len(program.steps)
        for step in steps:
            split(program, ranks, size, [overall[step]] if step in overall else self._mini_table([step]))
            program.add(Op.REPEAT, ranks=ranks, size=size, target=again)
        return []

    def _straight_through(self, tie_breaks: Sequence[str]) -> list[int]:
        """Columns wait until a mini-table needs the ranks, to share a pass. Return those still waiting."""
        program, ranks, size = self.program, self.ranks, self.size
        waiting: list[int] = []
        mini_table: list[str] = []
        for (head_to_head, repeat), steps in groupby(tie_breaks, lambda s: (s.startswith(HEAD_TO_HEAD), s == REPEAT)):
            if not head_to_head and not repeat:
                waiting += map(self.column, steps)
                continue
            split(program, ranks, size, waiting)
            mini_table = mini_table if repeat else list(steps)
            again = len(program.steps)
            waiting = self._mini_table(mini_table)
            if repeat and not self._one_repeat_is_enough(mini_table):
                split(program, ranks, size, waiting)
                program.add(Op.REPEAT, ranks=ranks, size=size, target=again)
                waiting = []
        return waiting

    def _one_repeat_is_enough(self, mini_table: list[str]) -> bool:
        """In a single round robin of four, the usual mini-table never splits anyone the third time."""
        single = all(len(line) == len({meeting.opponent for meeting in line}) == 3 for line in self.meetings)
        usual = mini_table == [HEAD_TO_HEAD + column for column in COLUMNS[:3]]
        plain_points = (self.group.win, self.group.draw) == (3, 1) and not self.group.starting_points
        return self.size <= 3 or (self.size == 4 and single and usual and plain_points)

    def _mini_table(self, steps: Sequence[str]) -> list[int]:
        """Add a table of the matches among teams that are level now, and return the columns that the steps read."""
        columns: dict[str, int] = {}
        names = [step.removeprefix(HEAD_TO_HEAD) for step in steps]
        for name in names:
            if name not in columns:
                columns |= self._add_table(name, among_level=True)
        return [columns[name] for name in names]

    def _add_table(self, name: str, *, among_level: bool = False) -> dict[str, int]:
        """Add the table that has this column, and return its columns. Wins are points at one for a win."""
        program, group, size = self.program, self.group, self.size
        plain, away_only = name in COLUMNS[:3], name.startswith("away_")
        win, draw = (group.win, group.draw) if plain else (1, 0)
        first = program.totals.borrow((plain, away_only, among_level), 3 * size)
        for member, line in enumerate(self.meetings):
            rank = self.ranks + member
            matches = [
                (meeting.goals_for, meeting.goals_against, self.ranks + meeting.opponent if among_level else rank)
                for meeting in line
                if meeting.away or not away_only
            ]
            matches += [(program.nobody,) * 3] * (-len(matches) % 3 if matches else 3)
            start = group.starting_points.get(group.members[member], 0) if plain and not among_level else 0
            program.add(
                Op.TABLE,
                (row for match in matches for row in match),
                count=len(matches),
                ranks=rank,
                size=size,
                target=first + member,
                win=win,
                draw=draw,
                start=start,
            )
        if plain:
            return {column: first + k * size for k, column in enumerate(COLUMNS[:3])}
        return {"away_wins": first, "away_goals": first + 2 * size} if away_only else {"wins": first}

    def _add_opponents(self, name: str) -> dict[str, int]:
        own = self.column(name.removeprefix(OPPONENTS))
        first = self.program.totals.borrow(name, self.size)
        for member, line in enumerate(self.meetings):
            self.program.add(
                Op.ADD, (own + meeting.opponent for meeting in line), count=len(line), target=first + member
            )
        return {name: first}


def split(program: Program, ranks: int, size: int, columns: Sequence[int]) -> None:
    """Add the steps that order level teams by these columns."""
    for first in range(0, len(columns), COLUMNS_IN_A_SPLIT):
        some = columns[first : first + COLUMNS_IN_A_SPLIT]
        program.add(Op.SPLIT, some, count=len(some), ranks=ranks, size=size)

"""From a tournament, the teams' strengths and what is known, to the plan that the kernel reads."""

from collections import Counter
from collections.abc import Hashable

import numpy as np
from numpy.typing import NDArray

from scoreline.engine import kernel
from scoreline.engine.kernel import STEP_FIELDS, Op, Size
from scoreline.engine.known import Known
from scoreline.engine.program import Plan, Program
from scoreline.engine.standings import Standings, split
from scoreline.engine.strengths import Strengths
from scoreline.errors import ScorelineError
from scoreline.tournament.rules import COLUMNS, OPPONENTS, Best, Contest, Fixture, Group, Tie, Tournament

PLACES_IN_A_WORD = 8
SCORES = 21  # tallies of scorelines run from 0 goals to "20 or more"


class Planner:
    """Writes the plan, and remembers where in the kernel's rows and tallies each thing is.

    A plain plan counts only what the table of stages needs. A detailed one plays the same tournaments from the same
    seed, but counts every place and score, keeps every row, and plays the third-place match too.
    """

    def __init__(self, tournament: Tournament, strengths: Strengths, known: Known, *, detail: bool) -> None:
        self.tournament, self.strengths, self.known, self.detail = tournament, strengths, known, detail
        self.team_count = len(tournament.teams)
        self.program = Program(self.team_count, keep_all=detail)
        self.slots = {team: row for row, team in enumerate(tournament.teams)}
        self.goals: dict[Fixture, int] = {}
        self.ranks: dict[Contest, int] = {}
        self.tables: dict[Group, dict[str, int]] = {}
        self.endings: dict[Tie, int] = {}
        self._best_columns: dict[Best, dict[str, int]] = {}

        for best in (contest for contest in tournament.contests if isinstance(contest, Best)):
            self._reserve(best.members)
            self._best_columns[best] = {name: self.program.totals.keep(len(best.groups)) for name in best.tie_breaks}
        self._wanted = {*tournament.next_contests, *(slot for slots in tournament.outcomes.values() for slot in slots)}
        # Consolations go last, so that playing them changes nothing else.
        for contest in sorted(tournament.contests, key=tournament.consolations.__contains__):
            self._reserve(contest.places)
            if isinstance(contest, Group):
                self._add_group(contest)
            elif isinstance(contest, Best):
                self._add_best(contest)
            elif detail or contest not in tournament.consolations:
                self._add_tie(contest)
        self._add_tallies()
        self.plan = self._finish()

    def counts(self, tallies: NDArray[np.int64], key: Hashable) -> NDArray[np.int64]:
        """Cut one table out of the kernel's tallies."""
        start, (rows, columns) = self.program.tallies[key]
        return tallies[start : start + rows * columns].reshape(rows, columns)

    def _reserve(self, slots: tuple[str, ...]) -> None:
        for slot in slots:
            if slot not in self.slots:
                self.slots[slot] = self.program.cells.keep(1)

    def _add_match(self, fixture: Fixture, goals: int, meetings: Hashable = None) -> None:
        """Play a fixture. With a key for `meetings` it ends a tie, and its pairings are counted there."""
        program, home, away = self.program, self.slots[fixture.home], self.slots[fixture.away]
        self.goals[fixture] = goals
        given = self.known.given(fixture)
        named = max(home, away) < self.team_count and meetings is None
        match = {"home": home, "away": away, "goals": goals, "venue": self.strengths.venues[fixture.host]}
        if named and given and len(given[0].scores) == 1:
            for side in range(2):
                program.add(Op.FILL, target=goals + side, size=1, start=int(given[0].scores[0][side]))
            return
        if named and self.strengths.abilities is None:
            program.add(Op.PLAY_FIXTURE, (), **match)
        else:
            op = Op.PLAY_PAIRING if self.strengths.abilities is None else Op.PLAY_DECIDER
            contest = self.tournament.fixtures[fixture]
            margin_only = isinstance(contest, Tie) and contest.away_goals == "never" and not (self.detail or given)
            program.add(
                op, (), **match, rule=margin_only, target=program.tally(meetings, self.team_count, self.team_count)
            )
        for one, other, scores in given:
            chances = np.cumsum([score.chance for score in scores])
            limits = np.round(chances / chances[-1] * (2**31 - 1)).astype(int)
            lines = [value for limit, score in zip(limits, scores, strict=True) for value in (limit, *score[:2])]
            program.add(Op.FORCE, [self.slots[one], self.slots[other], *lines], **match, count=len(scores))

    def _add_group(self, group: Group) -> None:
        program = self.program
        first = program.cells.borrow("goals", 2 * len(group.fixtures))
        goals = range(first, first + 2 * len(group.fixtures), 2)
        for fixture, row in zip(group.fixtures, goals, strict=True):
            self._add_match(fixture, row)
        standings = Standings(program, group, goals)
        standings.order(self._tie_breaks(group), lambda: self._add_lots(group))
        self.ranks[group] = standings.ranks
        self.tables[group] = {name: standings.column(name) for name in COLUMNS[:3]}
        self._add_places(group)
        for best, columns in self._best_columns.items():
            if group in best.groups:
                for name, column in columns.items():
                    source = standings.column(name)
                    self._pick(Op.PICK_TOTAL, group, best.position - 1, source, column + best.groups.index(group))

    def _add_best(self, best: Best) -> None:
        program, size, count = self.program, len(best.groups), len(best.places)
        self.ranks[best] = ranks = program.cells.borrow("best", size)
        program.add(Op.FILL, target=ranks, size=size, start=0)
        columns = [self._best_columns[best][name] for name in self._tie_breaks(best)]
        split(program, ranks, size, [*columns, self._add_lots(best)])
        if not best.table:
            self._add_places(best)
            return
        seated = np.array(list(best.table.values()))
        teams, places = self.slots[best.members[0]], self.slots[best.places[0]]
        for first in range(0, count, PLACES_IN_A_WORD):
            some = seated[:, first : first + PLACES_IN_A_WORD]
            table = np.zeros(2**size, np.uint32)
            table[(1 << seated).sum(axis=1)] = some @ 16 ** np.arange(some.shape[1])
            fields = {"ranks": ranks, "size": size, "win": count, "home": teams, "target": places + first}
            program.add(Op.SEAT, table.view(np.int32).tolist(), count=some.shape[1], **fields)

    def _tie_breaks(self, contest: Group | Best) -> tuple[str, ...]:
        """A model without draws has no goals either, so only points count until there are real scores."""
        groups = contest.groups if isinstance(contest, Best) else (contest,)
        begun = any(fixture in self.known.played for group in groups for fixture in group.fixtures)
        return contest.tie_breaks if self.strengths.abilities is None or begun else ("points",)

    def _add_lots(self, contest: Group | Best) -> int:
        size = len(contest.members)
        lots = self.program.totals.borrow("lots", size)
        if (orders := self.known.lots.get(contest)) is not None:
            self.program.add(Op.KNOWN_LOTS, orders.ravel().tolist(), count=len(orders), size=size, target=lots)
        else:
            op = Op.LOTS if self.strengths.abilities is None else Op.WEIGHTED_LOTS
            self.program.add(op, map(self.slots.__getitem__, contest.members), size=size, target=lots)
        return lots

    def _add_places(self, contest: Group | Best) -> None:
        for rank, place in enumerate(contest.places):
            if self.detail or place in self._wanted:
                self._pick(Op.PICK_TEAM, contest, rank, None, self.slots[place])

    def _pick(self, op: Op, contest: Group | Best, rank: int, column: int | None, target: int) -> None:
        size = len(contest.members)
        sources = [self.slots[member] for member in contest.members] if column is None else range(column, column + size)
        self.program.add(op, sources, ranks=self.ranks[contest], size=size, rule=rank, target=target)

    def _add_tie(self, tie: Tie) -> None:
        program, (*first_leg, last) = self.program, tie.fixtures
        for fixture in first_leg:
            self._add_match(fixture, program.cells.borrow("first leg", 2))
        self._add_match(last, program.cells.borrow("last leg", 2), ("meetings", tie.stage))
        if self.detail:
            self.endings[tie] = program.cells.keep(1)
        program.add(
            Op.SETTLE,
            home=self.slots[last.home],
            away=self.slots[last.away],
            goals=self.goals[last],
            start=self.goals[first_leg[0]] if first_leg else 0,
            rule=kernel.ExtraTime["NONE" if self.strengths.abilities is not None else tie.extra_time.upper()],
            draw=kernel.AwayGoals[tie.away_goals.upper()],
            ranks=self.endings.get(tie, 0),
            target=self.slots[tie.places[0]],
        )
        if tie in self.known.winners:
            winner, loser = map(self.slots.__getitem__, self.known.winners[tie])
            program.add(Op.AWARD, home=winner, away=loser, target=self.slots[tie.places[0]])

    def _add_tallies(self) -> None:
        program, tournament = self.program, self.tournament
        # The teams in a knockout round have been counted with its pairings.
        counted = [slots for name, slots in tournament.milestones.items() if ("meetings", name) not in program.tallies]
        for slot in self.slots if self.detail else dict.fromkeys(slot for slots in counted for slot in slots):
            self._count(("slot", slot), self.slots[slot], self.team_count)
        if not self.detail:
            return
        for fixture, contest in tournament.fixtures.items():
            if fixture not in self.known.played:
                self._count(("scores", contest.stage), self.goals[fixture], SCORES, SCORES)
        for tie, row in self.endings.items():
            if not self.known.is_over(tie):
                self._count(("endings", tie), row, len(kernel.Ending))
        for group, columns in self.tables.items():
            for name, column in columns.items():
                sums = program.tally((name, group), self.team_count)
                for k, member in enumerate(group.members):
                    program.add(Op.SUM, home=self.slots[member], goals=column + k, target=sums)

    def _count(self, key: Hashable, row: int, values: int, next_values: int = 1) -> None:
        """Tally the values in a row, or the pairs in it and the next."""
        target = self.program.tally(key, values, next_values)
        second = row + (next_values > 1)
        self.program.add(Op.TALLY, home=row, away=second, count=values, size=next_values, target=target)

    def _needs_wide_totals(self) -> bool:
        """Say whether a table could hold numbers past 127. Goals that average 64 get there once in 10^12."""
        wide, rate = False, min(self.strengths.highest_rate, Size.HIGHEST_RATE)
        for group in self.tournament.groups:
            goals: Counter[str] = Counter()
            matches = Counter(side for fixture in group.fixtures for side in (fixture.home, fixture.away))
            for fixture in group.fixtures:
                scores = [max(score[:2]) for given in self.known.given(fixture) for score in given.scores]
                goals.update(dict.fromkeys([fixture.home, fixture.away], round(max([rate, *scores]) + 0.5)))
            start = max(map(abs, group.starting_points.values()), default=0)
            points = max(matches.values()) * max(group.win, group.draw) + start
            summed = any(step.startswith(OPPONENTS) for step in group.tie_breaks)
            if max(points, *goals.values()) * (max(matches.values()) if summed else 1) > 30_000:
                raise ScorelineError(f"the table of {group} could run past 30,000 points or goals")
            wide |= summed or points > 127 or max(goals.values()) > 64
        return wide

    def _finish(self) -> Plan:
        program, strengths = self.program, self.strengths
        steps = np.array(program.steps, np.int32)
        spread = np.ascontiguousarray(strengths.spread, np.float32)
        reuse = 4 if spread.size else 16
        return Plan(
            steps=steps,
            lists=np.array(program.lists, np.int32),
            rates=np.ascontiguousarray(strengths.rates, np.float32),
            spread=spread,
            lot_weights=np.asarray([1] if strengths.abilities is None else strengths.abilities, np.float32),
            shared=strengths.shared,
            wide=self._needs_wide_totals(),
            fixtures=int((steps[:, STEP_FIELDS.index("op")] == Op.PLAY_FIXTURE).sum()),
            cell_rows=program.cells.count,
            total_rows=program.totals.count,
            tally_size=program.tally_size,
            reuse=reuse,
            chunk=32 if len(self.tournament.fixtures) < 1000 else 4,
        )

"""From a tournament, the teams' strengths and what is known, to the plan that the kernel reads."""

from collections import Counter

import numpy as np

from scoreline.engine import kernel
from scoreline.engine.kernel import STEP_FIELDS, Op, Size
from scoreline.engine.known import Known
from scoreline.engine.program import Plan, Program
from scoreline.engine.standings import Standings, split
from scoreline.engine.strengths import Strengths
from scoreline.engine.tallies import Detail, Tallier
from scoreline.errors import ScorelineError
from scoreline.tournament.rules import COLUMNS, OPPONENTS, Best, Contest, Fixture, Group, Tie, Tournament

PLACES_IN_A_WORD = 8


class Planner:
    """Writes the plan, and remembers where in the kernel's rows each thing is."""

    def __init__(self, tournament: Tournament, strengths: Strengths, known: Known, detail: Detail) -> None:
        self.tournament, self.strengths, self.known, self.detail = tournament, strengths, known, detail
        self.program = Program(len(tournament.teams), keep_all=detail is Detail.ROWS)
        self.slots = {team: row for row, team in enumerate(tournament.teams)}
        self.tallier = Tallier(self.program, tournament, self.slots, detail)
        self.goals: dict[Fixture, int] = {}
        self.ranks: dict[Contest, int] = {}
        self.tables: dict[Group, dict[str, int]] = {}
        self.endings: dict[Tie, int] = {}
        self._best_columns: dict[Best, dict[str, int]] = {}

        for best in (contest for contest in tournament.contests if isinstance(contest, Best)):
            self._reserve(best.members)
            self._best_columns[best] = {name: self.program.totals.keep(len(best.groups)) for name in best.tie_breaks}
        # Consolations go last, so that playing them changes nothing else.
        for contest in sorted(tournament.contests, key=tournament.consolations.__contains__):
            self._reserve(contest.places)
            if isinstance(contest, Group):
                self._add_group(contest)
            elif isinstance(contest, Best):
                self._add_best(contest)
            elif detail >= Detail.PLACES or contest not in tournament.consolations:
                self._add_tie(contest)
        self.tallier.places()
        self.plan = self._finish()

    def _reserve(self, slots: tuple[str, ...]) -> None:
        for slot in slots:
            if slot not in self.slots:
                self.slots[slot] = self.program.cells.keep(1)

    def _add_match(self, fixture: Fixture, goals: int, decides: Tie | None = None) -> None:
        """Play a fixture, which may be the one that `decides` a tie."""
        program, home, away = self.program, self.slots[fixture.home], self.slots[fixture.away]
        self.goals[fixture] = goals
        given, contest = self.known.given(fixture), self.tournament.fixtures[fixture]
        named = max(home, away) < len(self.tournament.teams) and not decides
        if fixture in self.known.played or (named and given and len(given[0].scores) == 1):
            for side in range(2):
                program.add(Op.FILL, target=goals + side, size=1, start=int(given[0].scores[0][side]))
            if decides:
                self.tallier.pairing(decides, home, away)
            return
        match = {"home": home, "away": away, "goals": goals, "venue": self.strengths.venues[fixture.host]}
        if named and self.strengths.abilities is None:
            program.add(Op.PLAY_FIXTURE, (), **match)
        else:
            op = Op.PLAY_PAIRING if self.strengths.abilities is None else Op.PLAY_DECIDER
            margin_only = isinstance(contest, Tie) and contest.away_goals == "never" and self.detail < Detail.SCORES
            program.add(op, (), **match, rule=margin_only, target=self.tallier.meetings(decides))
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
        self._count_scores(group)
        self.tallier.table(group, self.tables[group])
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
            if self.detail >= Detail.PLACES or place in self.tournament.wanted:
                self._pick(Op.PICK_TEAM, contest, rank, None, self.slots[place])

    def _pick(self, op: Op, contest: Group | Best, rank: int, column: int | None, target: int) -> None:
        size = len(contest.members)
        sources = [self.slots[member] for member in contest.members] if column is None else range(column, column + size)
        self.program.add(op, sources, ranks=self.ranks[contest], size=size, rule=rank, target=target)

    def _add_tie(self, tie: Tie) -> None:
        program, (*first_leg, last) = self.program, tie.fixtures
        for fixture in first_leg:
            self._add_match(fixture, program.cells.borrow("first leg", 2))
        self._add_match(last, program.cells.borrow("last leg", 2), decides=tie)
        if self.detail >= Detail.SCORES:
            self.endings[tie] = program.cells.borrow("ending", 1)
        is_over = self.known.is_over(tie)  # and then its score includes any extra time
        program.add(
            Op.SETTLE,
            home=self.slots[last.home],
            away=self.slots[last.away],
            goals=self.goals[last],
            start=self.goals[first_leg[0]] if first_leg else 0,
            rule=kernel.ExtraTime[
                "NONE" if is_over or self.strengths.abilities is not None else tie.extra_time.upper()
            ],
            draw=kernel.AwayGoals[tie.away_goals.upper()],
            ranks=self.endings.get(tie, 0),
            target=self.slots[tie.places[0]],
        )
        if tie in self.known.winners:
            winner, loser = map(self.slots.__getitem__, self.known.winners[tie])
            program.add(Op.AWARD, home=winner, away=loser, target=self.slots[tie.places[0]])
        self._count_scores(tie)
        if tie in self.endings and not is_over:
            self.tallier.ending(tie, self.endings[tie])

    def _count_scores(self, contest: Contest) -> None:
        for fixture in contest.fixtures:
            if fixture not in self.known.played:
                self.tallier.score(contest, self.goals[fixture])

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

    def _reuse(self) -> int:
        """Say for how many blocks a pool of ratings can serve. The more they decide, the more sharing them costs."""
        if self.strengths.covariance is None:
            return 16
        matches_each = 2 * (len(self.tournament.fixtures) - len(self.known.played)) / len(self.tournament.teams)
        return 4 if matches_each * self.strengths.usual_variance < 0.25 else 1

    def _finish(self) -> Plan:
        program, strengths = self.program, self.strengths
        steps = np.array(program.steps, np.int32)
        spread = np.ascontiguousarray(strengths.spread, np.float32)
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
            reuse=self._reuse(),
            chunk=32 if len(self.tournament.fixtures) < 1000 else 4,
        )

"""From a tournament, the teams' strengths and what is known, to the plan that the kernel reads."""

from collections.abc import Collection, Sequence

import numpy as np

from scoreline.engine import kernel
from scoreline.engine.compile import steps
from scoreline.engine.compile.bounds import Room
from scoreline.engine.compile.draws import Pins, add_draw
from scoreline.engine.compile.matches import add_match, add_shoot_out, given_score, rates_as_products
from scoreline.engine.compile.plan import RUNS_TO_A_DRAW, Plan, encode
from scoreline.engine.compile.sizes import answers_to_remember, blocks_to_a_chunk, blocks_to_a_pool, needs_wide_totals
from scoreline.engine.compile.standings import SplitStandings, Standings
from scoreline.engine.compile.tallies import Detail, Question, Tallier
from scoreline.engine.compile.writer import Writer
from scoreline.engine.known import Scenario, pin_key
from scoreline.tournament.contests import Best, Contest, Draw, Fixture, Group, Seeding, Split, Tie

PLACES_IN_A_WORD = 8


class Planner:
    """Writes the `plan`. Its `writer` remembers where in the kernel's memory each thing is.

    With `standing_of`, the plan stops at those groups or rankings of the best, and leaves them as they stand: without
    their unplayed matches, and without lots.
    """

    def __init__(
        self,
        scenario: Scenario,
        detail: Detail = Detail.STAGES,
        question: Question | None = None,
        standing_of: Collection[Contest] = (),
    ) -> None:
        self.scenario, self.detail, self._standing_of = scenario, detail, standing_of
        self.tournament, self.strengths, self.known = scenario
        self.writer = Writer(self.tournament, keep_all=Detail.ROWS in detail, wide=needs_wide_totals(scenario))
        self.tallier = Tallier(self.writer, detail, question)
        self._pins = Pins(self.writer, self.known)
        self._standings: dict[Contest, Standings] = {}
        self._best_columns: dict[Best, dict[str, int]] = {}
        self._wanted = self.tournament.wanted.union(*question.columns.values()) if question else self.tournament.wanted

        for best in self.tournament.each(Best):
            self.writer.rows_of(best.members)
            self._best_columns[best] = {name: self.writer.totals.keep(len(best.members)) for name in best.tie_breaks}
        for contest in self._contests():
            self.writer.rows_of(contest.places)
            if isinstance(contest, Group):
                self._add_group(contest)
            elif isinstance(contest, Best):
                self._add_best(contest)
            elif isinstance(contest, Tie):
                self._add_tie(contest)
            elif isinstance(contest, Seeding):
                self._add_seeding(contest)
            elif isinstance(contest, Draw):
                add_draw(self.writer, contest, self._pins)
        if not standing_of:
            self.tallier.finish()
        self.plan = self._finish(question)

    def _contests(self) -> list[Contest]:
        contests, consolations = self.tournament.contests, self.tournament.consolations
        if self._standing_of:
            needed = self.tournament.feeders(*(contest.places[0] for contest in self._standing_of))
            return [contest for contest in contests if contest in needed]
        main = [contest for contest in contests if contest not in consolations]
        # Consolations go last, so that playing them changes nothing else.
        is_read = self.detail & (Detail.BRACKET | Detail.SCORES | Detail.ROWS)
        return [*main, *(contest for contest in contests if contest in consolations and is_read)]

    def _add_group(self, group: Group) -> None:
        writer, fixtures = self.writer, group.fixtures
        if self._standing_of:
            fixtures = tuple(f for f in fixtures if f in self.known.played or f in self.known.perhaps_played)
        new = [fixture for fixture in fixtures if fixture not in writer.goals]  # or an earlier group has played it
        given = {fixture: score for fixture in fixtures if (score := given_score(self.scenario, fixture))}
        to_play = [fixture for fixture in new if fixture not in given]
        purpose = ("goals", group if group.across else isinstance(group, Split))  # other groups read what is shared
        first = writer.cells.borrow(purpose, 2 * len(to_play))
        writer.goals |= {fixture: first + 2 * number for number, fixture in enumerate(to_play)}
        writer.goals |= {fixture: writer.rows_with(score) for fixture, score in given.items()}
        if group.shoot_out_win is not None:
            writer.shoot_outs |= {fixture: writer.cells.keep(2) for fixture in new}
        if isinstance(group, Split):
            earlier = self._standings[self.tournament.groups[0]]
            standings: Standings = SplitStandings(writer, group, fixtures, given, earlier)
        else:
            standings = Standings(writer, group, fixtures, given)
        for fixture in to_play:
            add_match(writer, self.scenario, fixture)
        for fixture in filter(writer.shoot_outs.__contains__, new):
            add_shoot_out(writer, self.scenario, fixture)
        self._standings[group], writer.ranks[group], writer.columns[group] = (
            standings,
            standings.ranks,
            standings.columns,
        )
        self._rank(group, group.lines, standings.order(self._tie_breaks(group)))
        self._add_places(group, group.lines)
        self._count_matches(group, new)
        self.tallier.table(group)
        for best, targets in self._best_columns.items():
            if best.position <= len(group.places) and (place := group.places[best.position - 1]) in best.members:
                columns = standings.columns_without(best.leave_out or kernel.Size.NOBODY + 1, best.tie_breaks)
                for name, first_target in targets.items():
                    target = first_target + best.members.index(place)
                    writer.add(
                        steps.PickTotal(columns[name], standings.size, standings.ranks, best.position - 1, target)
                    )

    def _add_best(self, best: Best) -> None:
        writer, size, through = self.writer, len(best.members), len(best.places)
        ranks = writer.ranks[best] = writer.cells.borrow("best", size)
        writer.add(steps.StartLevel(ranks, size))
        self._rank(best, best.members, [self._best_columns[best][name] for name in self._tie_breaks(best)])
        if not best.table or best in self._standing_of:
            self._add_places(best, best.members)
            return
        seated = np.array(list(best.table.values()))
        members, places = writer.slots[best.members[0]], writer.slots[best.places[0]]
        for first in range(0, through, PLACES_IN_A_WORD):
            some = seated[:, first : first + PLACES_IN_A_WORD]
            table = np.zeros(2**size, np.uint32)
            table[(1 << seated).sum(axis=1)] = some @ 16 ** np.arange(some.shape[1])
            writer.add(
                steps.Seat(table.view(np.int32).tolist(), members, size, ranks, through, places + first, some.shape[1])
            )

    def _add_seeding(self, seeding: Seeding) -> None:
        writer = self.writer
        ranks = writer.ranks[seeding] = writer.cells.borrow("seeds", len(seeding.members))
        writer.add(steps.RankBySeed(writer.rows_of(seeding.members), writer.rows_of(seeding.seeds), ranks))
        self._add_places(seeding, seeding.members)

    def _tie_breaks(self, contest: Group | Best) -> tuple[str, ...]:
        """A model without draws has no goals either, so only points count until there are real scores."""
        if self.strengths.abilities is None:
            return contest.tie_breaks
        groups = (
            [self.tournament.sources[slot] for slot in contest.members]
            if isinstance(contest, Best | Split)
            else [contest]
        )
        has_begun = any(not self.known.over.isdisjoint(group.fixtures) for group in groups)
        return contest.tie_breaks if has_begun else ("points",)

    def _rank(self, contest: Group | Best, lines: Sequence[str], columns: list[int]) -> None:
        """Finish a ranking with these columns and then lots, held to what is known of them."""
        writer, ranks, size = self.writer, self.writer.ranks[contest], len(lines)
        if contest in self._standing_of:
            writer.add(steps.Separate(columns, ranks, size, writer.is_level()))
            return
        lots = writer.totals.borrow("lots", size)
        if self.strengths.abilities is None:
            writer.add(steps.DrawLots(lots, size))
        else:
            writer.add(steps.WeightedLots(writer.rows_of(lines), lots))
        writer.add(steps.Separate([*columns, lots], ranks, size, writer.is_level(), decisive=True))
        for line, slot in enumerate(lines):
            if (pin := self._pins.rows.get(pin_key(contest, slot))) is not None:
                writer.add(steps.PinRank(ranks, size, line, pin))

    def _add_places(self, contest: Contest, lines: Sequence[str]) -> None:
        writer = self.writer
        for rank, place in enumerate(contest.places):
            if place in self._wanted or self.detail & (Detail.PLACES | Detail.ROWS):
                writer.add(steps.PickTeam(writer.rows_of(lines), writer.ranks[contest], rank, writer.slots[place]))

    def _add_tie(self, tie: Tie) -> None:
        writer, last = self.writer, tie.fixtures[-1]
        tells_score = bool(self.detail & (Detail.SCORES | Detail.ROWS)) or last in self.tallier.asked
        first_leg = extra_goals = 0
        if len(tie.fixtures) == 2:
            first_leg = writer.goals[tie.fixtures[0]] = writer.cells.borrow("first leg", 2)
            add_match(writer, self.scenario, tie.fixtures[0], tells_score)
        if last in self.known.assumed:
            extra_goals = writer.cells.borrow("extra goals", 2)
            writer.add(steps.Fill(extra_goals, 2, 0))
        writer.goals[last], meetings = writer.cells.borrow("last leg", 2), self.tallier.meetings(tie.stage)
        if not add_match(writer, self.scenario, last, tells_score, meetings, extra_goals):
            self.tallier.pairing(tie)
        if tells_score:
            writer.endings[tie] = writer.cells.borrow("ending", 1)
        # A result includes its extra time.
        has_extra_time = last not in self.known.played and self.strengths.abilities is None
        settle = steps.Settle(
            home=writer.slots[last.home],
            away=writer.slots[last.away],
            goals=writer.goals[last],
            first_leg=first_leg,
            extra_goals=extra_goals,
            extra_time=kernel.ExtraTime[tie.extra_time.upper() if has_extra_time else "NONE"],
            away_goals=kernel.AwayGoals[tie.away_goals.upper()],
            level_to_home=tie.level == "better_seed",
            ending=writer.endings.get(tie, 0),
            places=writer.slots[tie.places[0]],
        )
        writer.add(settle)
        for member in tie.members:
            if member in self._pins.rows:
                writer.add(steps.PinWinner(writer.slots[member], self._pins.rows[member], settle.places))
        self._count_matches(tie, tie.fixtures)
        if not self.known.is_over(tie):
            self.tallier.ending(tie)

    def _count_matches(self, contest: Contest, fixtures: Sequence[Fixture]) -> None:
        for fixture in fixtures:
            if fixture not in self.known.over or fixture in self.tallier.asked:
                self.tallier.match(contest, fixture)

    def _finish(self, question: Question | None) -> Plan:
        writer, strengths = self.writer, self.strengths
        listing = tuple(writer.steps)
        room = Room(
            writer.teams,
            len(strengths.rates),
            writer.cells.count,
            writer.totals.count,
            writer.tally_size,
            len(listing),
            writer.fixtures,
        )
        shares_draws = any(isinstance(step, steps.MakeDraw) and step.may_be_shared for step in listing)
        encoded, lists = encode(listing, room)
        return Plan(
            listing=listing,
            steps=encoded,
            lists=lists,
            rates=np.ascontiguousarray(strengths.rates, np.float32),
            form=np.ascontiguousarray(rates_as_products(strengths), np.float32),
            spread=np.ascontiguousarray(strengths.spread, np.float32),
            lot_weights=np.asarray([1] if strengths.abilities is None else strengths.abilities, np.float32),
            tilts=np.ravel(question.tilts if question else [0]).astype(np.float32),
            shared=strengths.shared,
            wide=writer.wide,
            cell_rows=room.cells,
            total_rows=room.totals,
            tally_size=room.tallies,
            fixtures=room.fixtures,
            answers=answers_to_remember(self.tournament),
            pinned_seats=max((step.seat_count for step in listing if isinstance(step, steps.Choose)), default=0),
            stake_columns=len(question.columns) if question else 0,
            reuse=blocks_to_a_pool(self.scenario),
            runs_to_a_draw=RUNS_TO_A_DRAW if shares_draws and Detail.GROUPS not in self.detail else 1,
            chunk=blocks_to_a_chunk(self.tournament),
        )

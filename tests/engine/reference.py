"""A slow, plain simulator, written from the rules and sharing no logic with the kernel."""

import math
import random
from collections import Counter
from dataclasses import replace
from itertools import groupby

from scoreline.tournament.contests import Tie

# What one match adds to each column, by our goals, theirs and the points of a level match. More is better in all.
WORTH = {
    "points": lambda us, them, win, level: win if us > them else level if us == them else 0,
    "goal_difference": lambda us, them, win, level: us - them,
    "goals": lambda us, them, win, level: us,
    "goals_against": lambda us, them, win, level: -them,
    "wins": lambda us, them, win, level: us > them,
}


def column(name, team, matches, group):
    """One number of a team's line in the table of `matches`.

    Each is (home, away, home goals, away goals, the winner of its shoot-out or None).
    """
    if name.startswith("opponents_"):
        rivals = [away if home == team else home for home, away, _, _, _ in matches if team in (home, away)]
        return sum(overall(name.removeprefix("opponents_"), rival, matches, group) for rival in rivals)
    worth, home_counts, total = WORTH[name.removeprefix("away_")], not name.startswith("away_"), 0
    for home, away, home_goals, away_goals, winner in matches:
        if home == team and home_counts:
            total += worth(home_goals, away_goals, group.win, group.shoot_out_win if winner == team else group.draw)
        elif away == team:
            total += worth(away_goals, home_goals, group.win, group.shoot_out_win if winner == team else group.draw)
    return total


def overall(name, team, matches, group):
    if name in ("rounding", "earlier_place"):
        return group.starting_points[name, team]
    return column(name, team, matches, group) + (group.starting_points.get(team, 0) if name == "points" else 0)


def tiers(teams, key):
    figures = {team: key(team) for team in teams}
    return [list(tier) for _, tier in groupby(sorted(teams, key=figures.get, reverse=True), figures.get)]


def order(group, matches, teams=None, done=0):
    """Return the group's members in tiers, best first. Those in one tier are left to lots."""
    teams, steps = teams or list(group.members), group.tie_breaks
    if len(teams) == 1 or done == len(steps):
        return [teams]
    if steps[done] == "repeat_head_to_head":
        return order(group, matches, teams, done + 1)
    if not steps[done].startswith("head_to_head_"):
        split, after = tiers(teams, lambda team: overall(steps[done], team, matches, group)), done + 1
    else:
        after = done + 1
        while not group.restart and after < len(steps) and steps[after].startswith("head_to_head_"):
            after += 1
        names = [step.removeprefix("head_to_head_") for step in steps[done:after]]
        among = [match for match in matches if match[0] in teams and match[1] in teams]
        split = tiers(teams, lambda team: [column(name, team, among, group) for name in names])
        if len(split) > 1 and steps[after : after + 1] == ("repeat_head_to_head",):
            after = done
    if len(split) > 1 and group.restart:
        after = 0
    return [tier for part in split for tier in order(group, matches, part, after)]


class Reference:
    """Plays tournaments one at a time. `rates(home, away, advantage)` gives both sides' expected goals."""

    def __init__(self, tournament, shared=0.0, seed=0):
        self.tournament, self.shared, self.random = tournament, shared, random.Random(seed)
        self.tried = {}  # whether each draw that has begun can be finished

    def count(self, n, draw_rates):
        """Return how often each (team, slot) came about. `draw_rates` gives the rates of one tournament."""
        counts = Counter()
        for _ in range(n):
            standing = self.play(draw_rates())
            counts.update(zip(standing.values(), standing, strict=True))
        return counts

    def play(self, rates, results=()):
        """`results` are (stage, home, away, home goals, away goals). Those that never come up stay in `unused`."""
        self.rates, self.unused = rates, list(results)
        self.standing = {team: team for team in self.tournament.teams}
        self.records, self.lines, self.endings, self.matches = {}, {}, {}, {}
        for contest in self.tournament.contests:
            ordered = getattr(self, type(contest).__name__.lower())(contest)
            self.standing |= zip(contest.places, [self.standing[slot] for slot in ordered], strict=True)
        return self.standing

    @property
    def tables(self):
        """Each slot's points in each group of the last tournament."""
        return {
            group: {slot: overall("points", slot, *line) for slot, line in lines.items()}
            for group, lines in self.lines.items()
        }

    def given(self, fixture):
        """The score of a fixture, if one is given for its stage and teams. Each given score is used once."""
        stage, home, away = (
            self.tournament.fixtures[fixture].stage,
            self.standing[fixture.home],
            self.standing[fixture.away],
        )
        for result in self.unused:
            if result[:3] == (stage, home, away) or (
                result[:3] == (stage, away, home) and not self.ground_tells(fixture)
            ):
                self.unused.remove(result)
                return list(result[3:]) if result[1] == home else list(result[:2:-1])
            if result[:3] == (stage, away, home) and isinstance(self.tournament.fixtures[fixture], Tie):
                break  # the legs of a tie come in their order
        return None

    def ground_tells(self, fixture):
        others = self.tournament.fixtures[fixture].fixtures
        return fixture.host == "home" or any((f.away, f.home) == (fixture.home, fixture.away) for f in others)

    def arrivals(self, rate):
        """The times of the goals in a period of length 1."""
        times, time = [], 0
        while rate and (time := time + self.random.expovariate(rate)) < 1:
            times.append(time)
        return times

    def expected(self, fixture):
        home, away = self.standing[fixture.home], self.standing[fixture.away]
        shares = self.tournament.home_shares.get(fixture.host, {})
        return self.rates(home, away, 1 if fixture.host == "home" else shares.get(home, 0) - shares.get(away, 0))

    def match(self, fixture, may_be_given=True):
        self.was_given = score = self.given(fixture) if may_be_given and self.unused else None
        if score:
            return score
        home, away = self.expected(fixture)
        common = self.shared * min(home, away)
        both = len(self.arrivals(common))
        return len(self.arrivals(home - common)) + both, len(self.arrivals(away - common)) + both

    def lots(self, contest, ranking):
        return [slot for tier in ranking for slot in (self.random.sample(tier, len(tier)) if tier[1:] else tier)]

    def wins_group_shoot_out(self, fixture):
        """Whether the home side does."""
        return self.random.random() < 0.5

    def in_table(self, group, fixture):
        """Play a match of a table. One across two groups is played only once."""
        if fixture not in self.matches:
            (home, away), winner = self.match(fixture), None
            if home == away and group.shoot_out_win is not None:
                winner = fixture.home if self.wins_group_shoot_out(fixture) else fixture.away
            self.matches[fixture] = fixture.home, fixture.away, home, away, winner
        return self.matches[fixture]

    def group(self, group):
        matches = [self.in_table(group, fixture) for fixture in group.fixtures]
        ranked = self.lots(group, order(group, matches))
        self.records |= {
            place: (slot, matches, group, ranked) for place, slot in zip(group.places, ranked, strict=True)
        }
        self.lines[group] = dict.fromkeys(ranked, (matches, group))  # what `overall` needs for each
        return ranked

    def split(self, split):
        _, before, earlier, teams = self.records[split.members[0]]
        ranked, self.lines[split] = [], {}
        for ranks, carry, legs in split.parts:
            part = [teams[rank] for rank in ranks]
            own = [f for f in split.fixtures if f.home in part and f.away in part and f.legs in (None, legs)]
            assert len(own) == legs * math.comb(len(part), 2)
            matches = before + [self.in_table(split, fixture) for fixture in own]
            start = {}
            for team in part:
                points = overall("points", team, before, earlier)
                carried = {"all": points, "half_rounded_up": math.ceil(points / 2), "half_rounded_down": points // 2}[
                    carry
                ]
                start[team] = carried - column("points", team, before, earlier) + split.starting_points.get(team, 0)
                start["rounding", team] = 0 if carry == "all" else points / 2 - carried
                start["earlier_place", team] = -teams.index(team)
            rules = replace(split, starting_points=start)
            ranked += self.lots(split, order(rules, matches, part))
            self.lines[split] |= dict.fromkeys(part, (matches, rules))
        return ranked

    def best(self, best):
        def record(place):
            slot, matches, group, ranked = self.records[place]
            left_out = ranked[best.leave_out - 1 :] if best.leave_out else []
            matches = [match for match in matches if match[0] not in left_out and match[1] not in left_out]
            return [overall(step, slot, matches, group) for step in best.tie_breaks]

        through = self.lots(best, tiers(best.members, record))[: len(best.places)]
        if best.table:
            return [best.members[k] for k in best.table[frozenset(map(best.members.index, through))]]
        return through

    def seeding(self, seeding):
        seeds = [self.standing[slot] for slot in seeding.seeds]
        return sorted(seeding.members, key=lambda slot: seeds.index(self.standing[slot]))

    def draw(self, draw):
        seats, seated, teams = range(len(draw.seats)), {}, tuple(self.standing[ball] for ball in draw.members)

        def fits(ball, seat):
            if seat in seated or ball in seated.values() or draw.pot_of[ball] != draw.seats[seat].pot:
                return False
            if not draw.limits:
                return True
            if (case := (draw, teams, *seated.items(), (seat, ball))) not in self.tried:
                self.tried[case] = self.can_finish(draw, seated | {seat: ball})
            return self.tried[case]

        if draw.of_groups:
            for ball in (ball for pot in draw.pots.values() for ball in self.random.sample(pot, len(pot))):
                seated[next(seat for seat in seats if fits(ball, seat))] = ball
        else:
            for seat in seats:
                seated[seat] = self.random.choice([ball for ball in draw.members if fits(ball, seat)])
        return [seated[seat] for seat in seats]

    def can_finish(self, draw, seated):
        is_full = len(seated) == len(draw.seats)
        for limit in draw.limits:
            bound = [seat for seat, ball in seated.items() if {ball, self.standing[ball]} & limit.slots]
            held = Counter(limit.zone_of(draw.seats[seat].contest) for seat in bound)
            if max(held.values(), default=0) > limit.most or (
                is_full and any(held[c] < limit.least for c in draw.contests)
            ):
                return False
        if is_full:
            return True
        seat = next(seat for seat in range(len(draw.seats)) if seat not in seated)
        balls = [ball for ball in draw.pots[draw.seats[seat].pot] if ball not in seated.values()]
        return any(self.can_finish(draw, seated | {seat: ball}) for ball in balls)

    def tie(self, tie):
        last = tie.fixtures[-1]
        first_leg = self.match(tie.fixtures[0]) if len(tie.fixtures) == 2 else (0, 0)
        may_be_given = len(tie.fixtures) == 1 or self.was_given  # no second leg is played before its first
        ahead, self.endings[tie] = lead(tie, first_leg, self.match(last, may_be_given)), "ninety_minutes"
        if not ahead and tie.extra_time != "none" and not self.was_given:
            home, away = self.extra_time(tie)
            ahead, self.endings[tie] = home - away or -away * (tie.away_goals == "extra_time"), "after_extra_time"
        if not ahead:
            ahead, self.endings[tie] = tie.level == "better_seed" or self.shoot_out(tie), "penalties"
        return [last.home, last.away] if ahead > 0 else [last.away, last.home]

    def extra_time(self, tie):
        ours, theirs = (self.arrivals(rate / 3) for rate in self.expected(tie.fixtures[-1]))
        whistle = 1
        if tie.extra_time == "golden_goal":
            whistle = min(ours + theirs, default=1)
        elif tie.extra_time == "silver_goal" and sum(t <= 0.5 for t in ours) != sum(t <= 0.5 for t in theirs):
            whistle = 0.5
        return [sum(time <= whistle for time in times) for times in (ours, theirs)]

    def shoot_out(self, tie):
        return self.random.choice([-1, 1])


def lead(tie, first_leg, score):
    """How far the side at home in the last leg is ahead after ninety minutes."""
    (away_before, home_before), (home, away) = first_leg, score
    return home + home_before - away - away_before or (home_before - away) * (tie.away_goals != "never")


def table_rates(attack, defense, home_advantage):
    def rates(home, away, advantage):
        tilt = home_advantage * advantage
        return math.exp(attack[home] - defense[away] + tilt), math.exp(attack[away] - defense[home] - tilt)

    return rates

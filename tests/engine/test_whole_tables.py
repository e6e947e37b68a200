"""The kernel's tournaments in generated formats, replayed by the plain reference and counted again by NumPy.

The last test fails if these formats leave a line of the kernel unplayed, so no new shortcut goes untested.
"""

import datetime
import functools
import itertools
import json
import math
import pickle
import random
import re
import shutil
import subprocess
import sys
import sysconfig
from collections import Counter
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from runpy import run_path

import numpy as np
import pytest
from engine.any_format import any_format
from engine.cups import HEAD_TO_HEAD_FIRST, cup, league, ratings_for
from engine.generated import table_format
from engine.reference import Reference, lead, overall

from scoreline.engine import kernel
from scoreline.engine.compile.planner import Planner
from scoreline.engine.compile.tallies import Asked, Detail, Question, points_range
from scoreline.engine.kernel import AwayGoals, Ending, ExtraTime, Size
from scoreline.engine.known import Known, Meeting, Scenario, Score
from scoreline.engine.running.counts import count
from scoreline.engine.running.runs import Runs
from scoreline.engine.running.sample import Sample
from scoreline.engine.state.calendar import coming_matches
from scoreline.engine.state.prospects import Prospects
from scoreline.engine.state.replay import lock_in
from scoreline.engine.state.what_if import assume
from scoreline.engine.strengths import Strengths
from scoreline.errors import ScorelineError
from scoreline.tournament.contests import (
    BY_CHANCE,
    COLUMNS,
    MAIN_COLUMNS,
    MINI_TABLE,
    REPEAT,
    SPLIT_TIE_BREAKS,
    TIE_BREAKS,
    Draw,
    Split,
    Tie,
)

RUNS = 2 * Size.LANES - 49  # a whole block, and one that is not
CHOICES = {bool: [False, True], ExtraTime: list(ExtraTime), AwayGoals: list(AwayGoals)}  # in the fields of steps
EVERYTHING = Detail.PLACES | Detail.BRACKET | Detail.SCORES | Detail.POINTS | Detail.GROUPS


def crowded_ties():
    """Half the teams are of one land, so a draw that does not look far ahead often comes to a dead end."""
    teams = [f"Team {k}" for k in range(12)]
    stage = {"name": "first", "pots": {"all": teams}, "apart": ["land"]}
    rules = cup(stage, tags={"land": {"North": teams[:6]}}, outcomes={"through": ["winners of first"]})
    return rules, "Team 0 1-0 Team 6"


def hidden_groups():
    """Results tell who is in a group together. Some of the groups that they may be in clash, or break a limit."""
    seats = dict(zip("ABCDEFGH", ["pq", "pqr", "pr", "pr", "pr", "pqr", "pq", "pq"], strict=True))
    pots = {pot: [f"{pot}{k}" for k in range("".join(seats.values()).count(pot))] for pot in "pqr"}
    groups = {name: [f"pot {pot}" for pot in own] for name, own in seats.items()}
    limits = {"least": {"North": 1}, "spread": [{"teams": ["q0", "r0"], "among": [list("ABCD"), list("EFGH")]}]}
    tags = {"land": {"North": ["p0", "p1", "p2", "p3", "p4", "q2", "q3", "r3", "r4"]}}
    rules = cup({"name": "group", "groups": groups, "pots": pots, **limits}, tags=tags, outcomes={"first": ["1A"]})
    return rules, "p2 1-0 r0; p3 1-0 r1; p4 1-0 r2; p5 1-0 r3; p0 1-0 q0; p1 1-0 q1"


def barren_group():
    """Every group needs a team from the north, and two teams can leave a group without one that it may take."""
    pots = {"p": ["p0", "p1", "p2"], "q": ["q0", "q1", "q2"], "r": ["r0", "r1", "r2"]}
    limits = {"least": {"North": 1}, "barred": ["p0 v r0", "p0 v r1", "q0 v r2"]}
    stage = {"name": "group", "groups": dict.fromkeys("ABC", ("pot p", "pot q", "pot r")), "pots": pots, **limits}
    return cup(stage, tags={"land": {"North": ["q1", "r0", "r1"]}}, outcomes={"first": ["1A"]}), ""


def second_mini_tables():
    """A mini-table leaves three of four level in one group, and two of three in the next."""
    groups = {"X": list("ABCD"), "Y": list("EFGH"), "Z": list("IJKL")}
    rules = cup(
        {"name": "group", "groups": groups, "tie_breaks": HEAD_TO_HEAD_FIRST}, outcomes={"first": ["1X", "1Y", "1Z"]}
    )
    all_drawn = "A 0-0 B; A 1-1 C; B 2-2 C; A 3-3 D; B 2-2 D; C 1-1 D"
    return rules, f"{all_drawn}; E 1-0 F; F 2-1 G; G 1-0 E; E 5-0 H; F 1-0 H; G 3-0 H"


def no_way_to_draw():
    """If A and B both win, they can neither meet nor miss each other."""
    semi_final = {"name": "semi_final", "ties": {"1": "A v C", "2": "B v D"}}
    return cup(semi_final, {"name": "final", "pots": {"all": ["W1", "W2"]}, "barred": ["A v B"]}), ""


def every_column(size, legs):
    """Shortcuts go by the shape of a group, so each small shape has every tie-break that a table of bytes can hold."""
    steps = [*reversed(MINI_TABLE), REPEAT, *COLUMNS[1:]]
    return league("ABCDE"[:size], legs=legs, tie_breaks=steps), ""


SHAPES = [functools.partial(every_column, size, legs) for size in (3, 4, 5) for legs in (1, 2, 3, 4)]
CORNERS = dict(zip(itertools.count(-1, -1), [crowded_ties, hidden_groups, barren_group, second_mini_tables, *SHAPES]))
SEEDS = [*CORNERS, *range(112)]  # those from 100 on have zones, or deductions after a split


def corner(make):
    rules, scores = make()
    found = re.findall(r"(\w[^;]*) (\d)-(\d) ([^;]+)", scores)
    results = [Meeting(datetime.date(2020, 1, 1), home, away, Score(int(h), int(a))) for home, h, a, away in found]
    return Scenario.even(rules, lock_in(rules, results))


@functools.cache
def scenario_of(seed):
    """Few goals make many level teams, and many goals need wide totals. A third have results and what-ifs."""
    if seed in CORNERS:
        return corner(CORNERS[seed])
    rules, pick = (any_format if seed < 100 else table_format)(seed), random.Random(seed)
    level, size = pick.choice([-2, -1.3, -1.3, -0.5, -0.5, 0.3, 1.3, 1.9]), len(rules.teams)
    strengths = Strengths.of(ratings_for(rules, seed, level), rules, fixed=True)
    covariance = pick.choice([None, 0.001 * np.eye(2 * size), 0.02 * (np.eye(2 * size) + 0.5)])
    strengths = replace(strengths, shared=pick.choice([0, 0.15]), covariance=covariance)
    if seed % 11 == 0:  # a model without goals, for which only points count
        rules = rules.with_contests(lambda c: replace(c, tie_breaks=("points",)) if hasattr(c, "tie_breaks") else c)
        abilities = np.linspace(1, 3, size)
        wins = abilities[:, None] / (abilities[:, None] + abilities)
        chances = np.stack([wins, 1 - wins], axis=-1)[None]
        return Scenario(rules, Strengths(dict.fromkeys(strengths.venues, 0), chances, abilities=abilities), Known())
    if seed % 3 or len(rules.each(Draw)) > 2 or any(draw.of_groups for draw in rules.each(Draw)):
        return Scenario(rules, strengths, Known())
    story = Replay(Sample(Scenario(rules, strengths, Known()), seed, 1), 0).meetings
    scenario = Scenario(rules, strengths, lock_in(rules, story[: -pick.randint(1, min(len(story), 12))]))
    coming = coming_matches(Prospects(rules, scenario.known))[:2]
    return scenario._replace(known=assume([f"{match.home} beats {match.away}" for match in coming], scenario))


def question_of(scenario):
    rules = scenario.tournament
    coming = coming_matches(Prospects(rules, scenario.known))[:3]
    asked = tuple(Asked(*sorted([match.home, match.away]), match.pairings) for match in coming)
    return Question(asked, rules.teams, rules.milestones, 2, np.zeros((len(asked), 5, 6))) if asked else None


class Replay(Reference):
    """The reference, with everything that is left to chance taken from one of the kernel's runs."""

    def __init__(self, sample, run):
        super().__init__(sample.tournament)
        self.sample, self.run, self.meetings = sample, run, []
        self.play(None)

    def team(self, slot):
        return self.tournament.teams[self.sample.teams(slot)[self.run]]

    def score(self, fixture):
        return tuple(self.sample.goals(fixture)[:, self.run].tolist())

    def match(self, fixture, may_be_given=True):
        contest, score, self.was_given = self.tournament.fixtures[fixture], self.score(fixture), False
        day = datetime.date(2020, 1, 1) + datetime.timedelta(len(self.meetings))
        self.meetings.append(Meeting(day, self.standing[fixture.home], self.standing[fixture.away], Score(*score)))
        if not isinstance(contest, Tie) or fixture is not contest.fixtures[-1]:
            return score
        if self.sample.endings(contest)[self.run] == Ending.NINETY_MINUTES or contest.extra_time == "none":
            return score
        # The kernel tells the score after extra time. Any level score on the way to it gives the same winner.
        first_leg = self.score(contest.fixtures[0]) if len(contest.fixtures) == 2 else (0, 0)
        on_the_way = itertools.product(range(score[0], -1, -1), range(score[1], -1, -1))
        level = next(before for before in on_the_way if not lead(contest, first_leg, before))
        self.late_goals = score[0] - level[0], score[1] - level[1]
        return level

    def extra_time(self, tie):
        assert tie.extra_time != "golden_goal" or sum(self.late_goals) <= 1
        return self.late_goals

    def shoot_out(self, tie):
        if tie.stage == "round_of_4":  # later results would not tell the final from the match for third place
            self.meetings[-1] = self.meetings[-1]._replace(winner=self.team(tie.places[0]))
        return 1 if self.team(tie.places[0]) == self.standing[tie.fixtures[-1].home] else -1

    def wins_group_shoot_out(self, fixture):
        home_wins, meeting = self.sample.home_wins(fixture)[self.run], self.meetings[-1]
        self.meetings[-1] = meeting._replace(winner=meeting.home if home_wins else meeting.away)
        return home_wins

    def lots(self, contest, ranking):
        ranks = dict(
            zip(getattr(contest, "lines", contest.members), self.sample.ranks(contest)[:, self.run], strict=True)
        )
        return [slot for tier in ranking for slot in sorted(tier, key=ranks.get)]

    def draw(self, draw):
        balls = {self.standing[ball]: ball for ball in draw.members}
        seated = [balls.pop(self.team(place)) for place in draw.places]
        assert [draw.pot_of[ball] for ball in seated] == [seat.pot for seat in draw.seats]
        assert self.can_finish(draw, dict(enumerate(seated)))
        return seated


def hardest_runs(sample):
    """Return the runs with the most teams level on points, where tie-breaks go deepest, and a few others."""
    points = [sample.table(group)["points"] for group in sample.tournament.groups]
    level = sum(((column[:, None] == column).sum(axis=(0, 1)) for column in points), np.zeros(RUNS, int))
    some = 5 if sample.tournament.match_count < 150 else 1  # the reference is slow in a large league
    return [*np.argsort(-level, kind="stable")[:some], *np.linspace(RUNS - 1, 0, some, dtype=int)]


def assert_replays(scenario, sample, run):
    replay = Replay(sample, run)
    for group, lines in replay.lines.items():
        for name, column in sample.table(group).items():
            expected = [overall(name, slot, *lines[slot]) * (2 if name == "rounding" else 1) for slot in group.lines]
            assert column[:, run].tolist() == expected, (group, name)
    assert replay.standing == {slot: replay.team(slot) for slot in replay.standing}
    for tie, ending in replay.endings.items():
        assert Ending(sample.endings(tie)[run]).name.lower() == ending
    played = {meeting[1:4] for meeting in replay.meetings}
    for _, result in scenario.known.results:
        assert {result[1:4], result.seen_from(result.away)[1:4]} & played
    for fixture, ways in scenario.known.assumed.items():
        pairing = replay.standing[fixture.home], replay.standing[fixture.away]
        first_leg = replay.score(scenario.tournament.fixtures[fixture].fixtures[0])
        ways = [way for way in ways if (way.home, way.away) == pairing and way.first_leg in (None, first_leg)]
        scores = [score for way in ways for score in way.scores.tolist()]
        assert not scores or list(replay.score(fixture)) in scores


def assert_goals_follow_the_rates(scenario, sample, errors):
    """Compare each team's goals with what the rates expect, in the last block, whose ratings had these errors."""
    rules, strengths, known = scenario
    runs, size = np.arange(Size.LANES, RUNS), len(rules.teams)
    attack, defense = errors[:, runs % 4 * 16 + runs % Size.DRAWS // 4].reshape(2, size, -1)  # as in `set_of`
    surprise, expected = np.zeros((2, 2, 2, size))
    for fixture, contest in rules.fixtures.items():
        has_extra_time = isinstance(contest, Tie) and fixture is contest.fixtures[-1] and contest.extra_time != "none"
        if fixture in known.over or fixture in known.perhaps_played or fixture in known.assumed or has_extra_time:
            continue
        counts = sample.is_played(contest, fixture)[runs] if isinstance(contest, Split) else 1
        teams = sample.teams(fixture.home)[runs], sample.teams(fixture.away)[runs]
        for side, (us, them) in enumerate([teams, teams[::-1]]):
            rates = strengths.rates[strengths.venues[fixture.host], *teams, side]
            rates = np.minimum(rates * np.exp(attack[us, runs - runs[0]] + defense[them, runs - runs[0]]), 63)
            for end, team in enumerate((us, them)):
                surprise[side, end] += np.bincount(team, (sample.goals(fixture)[side, runs] - rates) * counts, size)
                expected[side, end] += np.bincount(team, rates * counts, size)
    assert (np.abs(surprise) <= 5 * np.sqrt(expected) + 3).all()
    assert abs(surprise[:, 0].sum()) <= 5 * np.sqrt(expected[:, 0].sum()) + 3


def times(shape, *rows):
    return np.bincount(np.ravel_multi_index(rows, shape).ravel(), minlength=np.prod(shape)).reshape(shape)


def assert_counts_the_sample(scenario, sample, counts, question):
    rules, size, span = scenario.tournament, len(scenario.tournament.teams), points_range(scenario.tournament)
    reached = {name: sample.reached(slots) for name, slots in rules.milestones.items()}
    assert counts.reached().T.tolist() == [runs.sum(axis=1).tolist() for runs in reached.values()]
    for stage in [*rules.rounds, *(draw.stage for draw in rules.each(Draw) if draw.of_groups)]:
        contests = [contest for contest in (*rules.ties, *rules.groups) if contest.stage == stage]
        pairs = [pair for contest in contests for pair in itertools.permutations(contest.members, 2)]
        assert (counts.meetings(stage) == sum(times((size, size), *map(sample.teams, pair)) for pair in pairs)).all()
    for slot in [*(s for group in rules.groups for s in group.places), *(s for tie in rules.ties for s in tie.members)]:
        assert (counts.in_slot(slot) == times((size,), sample.teams(slot))).all()

    points = np.full((size, RUNS), len(span))
    for group in rules.groups:
        teams, table = np.array([sample.teams(slot) for slot in group.lines]), sample.table(group)
        for name in MAIN_COLUMNS:
            assert (counts.sums(group, name) == np.bincount(teams.ravel(), table[name].ravel(), size)).all()
        if group in rules.tables:
            points[teams, np.arange(RUNS)] = table["points"] - span.start
    for name, runs in {None: np.ones_like(points, bool), **reached}.items() if rules.tables else ():
        assert (counts.points(name) == times((size, len(span) + 1), runs.nonzero()[0], points[runs])[:, :-1]).all()

    scores = np.zeros((Size.SCORES, Size.SCORES), int)
    for fixture, contest in rules.fixtures.items():
        if fixture not in scenario.known.over:
            runs = sample.is_played(contest, fixture) if isinstance(contest, Split) else slice(None)
            scores += times(scores.shape, *np.minimum(sample.goals(fixture)[:, runs], Size.SCORES - 1))
    assert (counts.scores() == scores).all()
    for tie, endings in counts.endings().items():
        assert (endings == times((len(Ending),), sample.endings(tie))).all()

    for match, weights in zip(question.matches, counts.stakes(), strict=True) if question else ():
        margins = np.full(RUNS, np.nan)
        for fixture, home, away in match.pairings:
            meet = (sample.teams(fixture.home) == rules.numbers[home]) & (
                sample.teams(fixture.away) == rules.numbers[away]
            )
            margins[meet] = np.subtract(*sample.goals(fixture)[:, meet], dtype=int) * (1 if home == match.home else -1)
        results = margins.clip(-2, 2) == np.arange(2, -3, -1)[:, None]
        columns = np.vstack([np.ones(RUNS, int), *reached.values()])
        assert (weights == Size.WHOLE_WEIGHT * results @ columns.T).all()


def use_build(patch, build):
    """Play with one build of the kernel. Return the players that it makes."""
    players, make = [], import_module(build).Player
    patch.setattr(kernel, "Player", lambda plan: players.append(make(plan)) or players[-1])
    return players


@pytest.mark.sanitize
@pytest.mark.parametrize("seed", SEEDS)
def test_a_generated_format(seed, monkeypatch):
    scenario = scenario_of(seed)
    question, runs = question_of(scenario), Runs(RUNS, 1, threads=1)
    players = use_build(monkeypatch, kernel.BUILDS[0])
    sample = Sample(scenario, 1, RUNS, with_tables=True)
    for run in hardest_runs(sample):
        assert_replays(scenario, sample, run)
    assert_goals_follow_the_rates(scenario, sample, players[0].errors)
    counts = count(scenario, runs, EVERYTHING, question)
    assert_counts_the_sample(scenario, sample, counts, question)
    assert (count(scenario, runs).reached() == counts.reached()).all()
    for build in kernel.BUILDS[1:]:
        use_build(monkeypatch, build)
        assert (count(scenario, runs, EVERYTHING, question).tallies == counts.tallies).all(), build


@pytest.mark.sanitize
def test_a_draw_that_some_runs_cannot_make_is_refused():
    with pytest.raises(ScorelineError, match="cannot be made with some of the teams"):
        count(corner(no_way_to_draw), Runs(RUNS, 1, threads=1))


@functools.cache
def plans():
    scenarios = [*map(scenario_of, SEEDS), corner(no_way_to_draw)]
    whole = [Planner(scenario, EVERYTHING, question_of(scenario)).plan for scenario in scenarios]
    return whole + [Planner(scenario).plan for scenario in scenarios[len(CORNERS) :][:12]]


def test_the_formats_have_every_tie_break_size_and_kind_of_step():
    groups = [group for seed in SEEDS for group in scenario_of(seed).tournament.groups]
    assert {step for group in groups for step in group.tie_breaks} == {*TIE_BREAKS, *SPLIT_TIE_BREAKS} - {*BY_CHANCE}
    assert {len(group.lines) for group in groups} > {*range(2, 9), 20}
    assert {group.match_count / math.comb(len(group.lines), 2) for group in groups} > {1, 2, 3, 4}  # legs
    assert {plan.wide for plan in plans()} == {False, True}
    listing = [step for plan in plans() for step in plan.listing]
    assert {type(step).__name__ for step in listing} == {name for name, *_ in kernel.STEPS}
    fields = {(type(step), *field) for step in listing for field in step._asdict().items() if type(field[1]) in CHOICES}
    assert fields == {(kind, name, other) for kind, name, value in fields for other in CHOICES[type(value)]}


PLAY_PLANS = """
import pickle, sys, counted
for plan in pickle.load(sys.stdin.buffer):
    counted.Player(plan).play(1, 1027 if 1 < plan.reuse < 16 and plan.fixtures < 30 else 1003)
"""


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("gcov"), reason="needs gcc and gcov")
def test_the_formats_play_every_line_of_the_kernel(tmp_path):
    pytest.importorskip("Cython")
    root = Path(__file__).parents[2]
    source = root / "src" / "scoreline" / "engine" / "kernel"

    def run(*command, **keywords):
        return subprocess.run(command, cwd=tmp_path, check=True, stdout=subprocess.PIPE, **keywords).stdout

    run_path(str(root / "setup.py"))["declare_steps"](tmp_path)
    cython = [sys.executable, "-m", "cython", "--line-directives", "-I.", "--module-name", "counted"]
    run(*cython, "--shared", "scoreline._cython", source / "kernel.pyx", "-o", "counted.c")
    folders = [f"-I{source}", f"-I{sysconfig.get_path('include')}"]
    run("gcc", "--coverage", "-w", "-shared", "-fPIC", *folders, "counted.c", "-o", "counted.so")
    run(sys.executable, "-c", PLAY_PLANS, input=pickle.dumps([plan for plan in plans() if plan.fixtures < 100]))
    report = json.loads(run("gcov", "--json-format", "--stdout", *tmp_path.glob("*.gcda")))
    times_played = Counter()
    for file in (file for file in report["files"] if file["file"].endswith(".pxi")):
        name = Path(file["file"]).name
        text = (tmp_path / name if name == "steps.pxi" else source / name).read_text().splitlines()
        for line in file["lines"]:
            if not re.search("^cdef|no cover", text[line["line_number"] - 1]):
                times_played[f"{name}:{line['line_number']}"] += line["count"]
    assert len(times_played) > 900
    unplayed = " ".join(place for place, played in times_played.items() if not played)
    assert not unplayed

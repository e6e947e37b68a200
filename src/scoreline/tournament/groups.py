"""From a stage of groups in a tournament file, or a split, to its contests."""

import datetime
import itertools
import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

from scoreline.errors import ScorelineError, unknown
from scoreline.tournament.contests import (
    BY_CHANCE,
    COLUMNS,
    HEAD_TO_HEAD,
    HOME,
    NEUTRAL,
    REPEAT,
    SPLIT_TIE_BREAKS,
    TIE_BREAKS,
    Best,
    Fixture,
    Group,
    Part,
    Split,
    numbered_places,
)
from scoreline.tournament.schema import BestFile, DrawnStageFile, GroupStageFile, SplitStageFile
from scoreline.tournament.slots import Slots, sides
from scoreline.wording import as_key

MOST_GROUPS_IN_TABLE = 16

Pair = tuple[str, str]


def tie_breaks(written: Sequence[str], allowed: Sequence[str] = TIE_BREAKS) -> tuple[str, ...]:
    """Return the steps that scores decide, from points on."""
    steps = [as_key(step) for step in written]
    for before, step in itertools.pairwise(["points", *steps]):
        if step not in allowed:
            raise unknown("step in `tie_breaks`", step, allowed)
        if step == REPEAT and not before.startswith(HEAD_TO_HEAD):
            raise ScorelineError(f"in `tie_breaks`, {REPEAT} must follow a head-to-head step")
        if step not in BY_CHANCE and before in BY_CHANCE:
            raise ScorelineError(f"in `tie_breaks`, {step} is never reached, since {before} is drawn at random")
        if steps.count(step) > 1:
            raise ScorelineError(f"`tie_breaks` has {step} twice")
    return ("points", *(step for step in steps if step not in (*BY_CHANCE, "points")))


def round_robin(members: Sequence[str], legs: int) -> list[Pair]:
    """Pair everyone `legs` times, round by round, sharing out the home matches as evenly as can be."""
    rounds = len(members) if len(members) % 2 else len(members) - 1

    def round_of(pair: tuple[int, int]) -> int:
        """Return a pair's round by the circle method: a team that would meet itself meets the last one."""
        one, other = pair
        return (one + (other if other < rounds else one)) % rounds

    pairs = sorted(itertools.combinations(range(len(members)), 2), key=round_of)
    first_leg = [(members[i], members[j]) if (i + j) % 2 else (members[j], members[i]) for i, j in pairs]
    return [(away, home) if leg % 2 else (home, away) for leg in range(legs) for home, away in first_leg]


def usual_host(stage: DrawnStageFile, host: str | None) -> str:
    return stage.host or (HOME if stage.legs > 1 else host or NEUTRAL)


class GroupStage:
    """Reads the keys of a stage that name its teams and matches."""

    def __init__(self, stage: GroupStageFile, members: dict[str, tuple[str, ...]], slots: Slots) -> None:
        self.stage, self.members, self.slots = stage, members, slots
        self.group_names = {member: name for name in members for member in members[name]}

    def groups(self, fixtures: Sequence[Fixture], host: str | None = None) -> list[Group]:
        """Return the groups, each with those of the fixtures that its members play."""
        stage = self.stage
        start = {self._member(team, "starting_points"): points for team, points in stage.starting_points.items()}
        if stage.shoot_out_win is not None and not stage.draw <= stage.shoot_out_win <= stage.win:
            raise ScorelineError(f"`shoot_out_win` must be from the points of a draw, {stage.draw}, to {stage.win}")
        if small := [name for name, members in self.members.items() if len(members) < 2]:
            raise ScorelineError(f"group {small[0]} needs at least two teams")
        return [
            Group(
                stage=stage.name,
                name=name,
                members=members,
                places=numbered_places(name, len(members)),
                fixtures=tuple(fixture for fixture in fixtures if fixture.home in members or fixture.away in members),
                tie_breaks=tie_breaks(stage.tie_breaks),
                restart=stage.restart,
                listed_host=usual_host(stage, host or HOME),
                win=stage.win,
                draw=stage.draw,
                shoot_out_win=stage.shoot_out_win,
                starting_points={slot: points for slot, points in start.items() if slot in members},
            )
            for name, members in self.members.items()
        ]

    def _member(self, written: str, key: str) -> str:
        if self.slots.spell(written) not in self.group_names:
            raise unknown(f"team in `{key}`", written, self.group_names)
        return self.slots.spell(written)

    def _pair(self, text: str, key: str) -> Pair:
        home, away = (self._member(side, key) for side in sides(text))
        if home == away:
            raise ScorelineError(f"{text!r} in `{key}` is not a match between two teams")
        return home, away

    def fixtures(self, host: str | None) -> list[Fixture]:
        stage = self.stage
        if stage.fixtures and stage.legs > 1:
            raise ScorelineError("give `fixtures` or `legs`, not both")
        listed = listed_fixtures(stage)
        pairs = [self._pair(text, "fixtures") for _, text in listed]
        pairs = pairs or [pair for members in self.members.values() for pair in round_robin(members, stage.legs)]
        playing = {side for pair in pairs for side in pair}
        if listed and (idle := [name for name in self.group_names if name not in playing]):
            raise ScorelineError(f"{idle[0]} has no match in `fixtures`")
        hosts = self._hosts(pairs)
        usual = usual_host(stage, host or (HOME if listed else None))
        dates = [date for date, _ in listed] or [None for _ in pairs]
        return [
            Fixture(*pair, hosts.get(pair, usual), date, listed=bool(listed))
            for pair, date in zip(pairs, dates, strict=True)
        ]

    def _hosts(self, pairs: list[Pair]) -> dict[Pair, str]:
        """Return the exceptions, by group or by match. A round robin's pair is turned as `hosts` writes it."""
        hosts: dict[Pair, str] = {}
        for country, texts in self.stage.hosts.items():
            for text in texts:
                if str(text) in self.members:
                    hosts |= {pair: country for pair in pairs if self.group_names[pair[0]] == str(text)}
                    continue
                pair = self._pair(str(text), "hosts")
                if pair not in pairs and pair[::-1] not in pairs:
                    raise ScorelineError(f"{text!r} in `hosts` is not among the fixtures")
                if pair not in pairs and self.stage.fixtures:
                    pair = pair[::-1]
                elif pair not in pairs:
                    pairs[pairs.index(pair[::-1])] = pair
                if pair in hosts or (pair[::-1] in hosts and pair[::-1] not in pairs):
                    raise ScorelineError(f"`hosts` has {text!r} twice")
                hosts[pair] = country
        return hosts


def listed_fixtures(stage: GroupStageFile) -> list[tuple[datetime.date | None, str]]:
    if isinstance(stage.fixtures, dict):
        return [(date, text) for date, texts in sorted(stage.fixtures.items()) for text in texts]
    return [(None, text) for text in stage.fixtures]


def split_of(stage: SplitStageFile, earlier: Group) -> Split:
    """Return the parts in which a table is carried on."""
    teams = earlier.members
    if sum(stage.split) != len(teams):
        raise ScorelineError(f"`split` has {sum(stage.split)} teams, and {earlier} has {len(teams)}")
    ranks = itertools.starmap(range, itertools.pairwise(itertools.accumulate(stage.split, initial=0)))
    parts = tuple(map(Part, ranks, _by_part(stage, "carry"), _by_part(stage, "legs")))
    different_legs = sorted({part.legs for part in parts})

    # An odd match is at the ground of the team that has hosted the other less often.
    hosted = Counter((fixture.home, fixture.away) for fixture in earlier.fixtures if fixture.host == HOME)
    fixtures = []
    for legs in different_legs:
        for home, away in round_robin(teams, legs):
            host = stage.host or HOME
            if legs % 2 and hosted[home, away] > hosted[away, home]:
                home, away = away, home
            elif legs == 1 and hosted[home, away] == hosted[away, home]:
                host = stage.host or NEUTRAL
            fixtures.append(Fixture(home, away, host, listed=False, legs=legs if len(different_legs) > 1 else None))
    return Split(
        stage=stage.name,
        name=stage.name,
        members=earlier.places,
        places=numbered_places(stage.name, len(teams)),
        fixtures=tuple(fixtures),
        tie_breaks=tie_breaks(earlier.tie_breaks if stage.tie_breaks is None else stage.tie_breaks, SPLIT_TIE_BREAKS),
        restart=earlier.restart,
        win=earlier.win,
        draw=earlier.draw,
        shoot_out_win=earlier.shoot_out_win,
        teams=teams,
        parts=parts,
    )


def _by_part(stage: SplitStageFile, key: str) -> list[Any]:
    """Return each part's value of a key that is written once for all, or as a list."""
    written = getattr(stage, key)
    values = written if isinstance(written, list) else [written for _ in stage.split]
    if len(values) != len(stage.split):
        raise ScorelineError(f"`{key}` needs one rule, or one for each of the {len(stage.split)} parts")
    return values


def best_of(best: BestFile, groups: Sequence[Group]) -> Best:
    groups = [group for group in groups if len(group.members) >= best.position]
    if len(best.places) > len(groups):
        raise ScorelineError(
            f"`best` has {len(best.places)} places, but only {len(groups)} groups have a position {best.position}"
        )
    if best.leave_out and best.leave_out <= best.position:
        raise ScorelineError(f"`leave_out` of `best` must be a position below {best.position}")
    return Best(
        stage=groups[0].stage,
        name=f"best of position {best.position}",
        members=tuple(group.places[best.position - 1] for group in groups),
        places=tuple(best.places),
        position=best.position,
        tie_breaks=tie_breaks(best.tie_breaks, COLUMNS + BY_CHANCE),
        table=_table(best, [group.name for group in groups]) if best.table else {},
        leave_out=best.leave_out,
    )


def _table(best: BestFile, names: list[str]) -> dict[frozenset[int], tuple[int, ...]]:
    if len(names) > MOST_GROUPS_IN_TABLE:
        raise ScorelineError(f"the `table` of `best` can cover {MOST_GROUPS_IN_TABLE} groups, not {len(names)}")
    numbers = {name.upper(): number for number, name in enumerate(names)}

    def read(text: str) -> tuple[int, ...]:
        words = text.upper().replace(",", " ").split()
        if len(words) == 1 and words[0] not in numbers:  # letters written together, as in ABCD
            words = list(words[0])
        return tuple(numbers.get(name, -1) for name in words)

    table = {}
    for key, value in best.table.items():
        qualifiers, seated = frozenset(read(key)), read(value)
        if -1 in qualifiers or len(qualifiers) != len(best.places) or sorted(seated) != sorted(qualifiers):
            raise ScorelineError(
                f"row {key} of the `table` of `best` should name {len(best.places)} groups, and then the same again"
            )
        if qualifiers in table:
            raise ScorelineError(f"the `table` of `best` has row {key} twice")
        table[qualifiers] = seated
    if missing := math.comb(len(names), len(best.places)) - len(table):
        rows = itertools.combinations(range(len(names)), len(best.places))
        first = next(groups for groups in rows if frozenset(groups) not in table)
        row = ("" if all(len(name) == 1 for name in names) else " ").join(names[number] for number in first)
        more = f" and {missing - 1} more" if missing > 1 else ""
        raise ScorelineError(f"the `table` of `best` is incomplete: it lacks row {row}{more}")
    return table

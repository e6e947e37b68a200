"""From one stage of a tournament file to its groups or ties."""

import itertools
import math
import re
from collections.abc import Callable, Iterator, Sequence

from scoreline.errors import ScorelineError, unknown
from scoreline.tournament.rules import (
    BY_CHANCE,
    COLUMNS,
    HEAD_TO_HEAD,
    HOME,
    NEUTRAL,
    REPEAT,
    TIE_BREAKS,
    Best,
    Contest,
    Fixture,
    Group,
    Tie,
)
from scoreline.tournament.schema import BestFile, GroupStageFile, KnockoutStageFile, StageFile

MOST_GROUPS_IN_TABLE = 16

Spell = Callable[[str], str]  # gives each slot one spelling throughout the file


def sides(text: str) -> tuple[str, str]:
    """Split "Spain v Italy"."""
    found = re.split(r"\s+(?:vs?\.?)\s+", text.strip())
    if len(found) != 2:
        found = re.split(r"\s+(?:vs?\.?|[-\u2013])\s+", text.strip(), flags=re.IGNORECASE)
    if len(found) != 2:
        raise ScorelineError(f"{text!r} should be two sides, as in 'Spain v Italy' or '1A v 2B'")
    return found[0], found[1]


def tie_breaks(written: Sequence[str], allowed: Sequence[str] = TIE_BREAKS) -> tuple[str, ...]:
    """Return the steps that scores decide, from points on."""
    steps = [re.sub(r"[\s-]+", "_", step.strip().lower()) for step in written]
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


def round_robin(members: Sequence[str], legs: int) -> list[tuple[str, str]]:
    """Pair everyone `legs` times, round by round, sharing out the home matches as evenly as can be."""
    rounds = len(members) - 1 | 1
    pairs = sorted(itertools.combinations(range(len(members)), 2), key=lambda p: (p[0] + p[p[1] < rounds]) % rounds)
    first = [(members[i], members[j]) if (i + j) % 2 else (members[j], members[i]) for i, j in pairs]
    return [(b, a) if leg % 2 else (a, b) for leg in range(legs) for a, b in first]


def group_stage(stage: GroupStageFile, host: str | None, spell: Spell) -> Iterator[Contest]:
    members = {name: tuple(map(spell, written)) for name, written in stage.groups.items()}
    group_of = {member: name for name in members for member in members[name]}

    def member(written: str, key: str) -> str:
        if spell(written) not in group_of:
            raise unknown(f"team in `{key}`", written, group_of)
        return spell(written)

    def pairing(text: str, key: str) -> tuple[str, str]:
        home, away = (member(side, key) for side in sides(text))
        if home == away or group_of[home] != group_of[away]:
            raise ScorelineError(f"{text!r} in `{key}` is not a match between two teams of one group")
        return home, away

    if stage.fixtures and stage.legs > 1:
        raise ScorelineError("give `fixtures` or `legs`, not both")
    pairs = [pairing(text, "fixtures") for text in stage.fixtures]
    pairs = pairs or [pair for group in members.values() for pair in round_robin(group, stage.legs)]
    playing = {side for pair in pairs for side in pair}
    if idle := [name for name in group_of if name not in playing]:
        raise ScorelineError(f"{idle[0]} has no match in `fixtures`")

    hosts = {}
    for country, texts in stage.hosts.items():
        for text in texts:
            pair = pairing(str(text), "hosts")
            if pair not in pairs and pair[::-1] not in pairs:
                raise ScorelineError(f"{text!r} in `hosts` is not among the fixtures")
            if pair not in pairs and stage.fixtures:
                pair = pair[::-1]
            elif pair not in pairs:
                pairs[pairs.index(pair[::-1])] = pair
            if pair in hosts or (pair[::-1] in hosts and pair[::-1] not in pairs):
                raise ScorelineError(f"`hosts` has {text!r} twice")
            hosts[pair] = country
    usual = _usual_host(stage, host or (HOME if stage.fixtures else None))
    starting_points = {member(team, "starting_points"): points for team, points in stage.starting_points.items()}
    steps = tie_breaks(stage.tie_breaks)

    groups = tuple(
        Group(
            stage.name,
            name,
            members[name],
            tuple(Fixture(*pair, hosts.get(pair, usual)) for pair in pairs if pair[0] in members[name]),
            steps,
            stage.restart,
            stage.win,
            stage.draw,
            starting_points,
        )
        for name in members
    )
    yield from groups
    yield from (_best(best, groups) for best in stage.best)


def _best(best: BestFile, groups: tuple[Group, ...]) -> Best:
    groups = tuple(group for group in groups if len(group.members) >= best.position)
    if len(best.places) > len(groups):
        raise ScorelineError(
            f"`best` has {len(best.places)} places, but only {len(groups)} groups have a position {best.position}"
        )
    steps = tie_breaks(best.tie_breaks, COLUMNS + BY_CHANCE)
    table = _table(best, [group.name for group in groups]) if best.table else {}
    return Best(groups[0].stage, best.position, groups, steps, tuple(best.places), table)


def _table(best: BestFile, names: list[str]) -> dict[frozenset[int], tuple[int, ...]]:
    if len(names) > MOST_GROUPS_IN_TABLE:
        raise ScorelineError(f"the `table` of `best` can cover {MOST_GROUPS_IN_TABLE} groups, not {len(names)}")
    numbers = {name.upper(): number for number, name in enumerate(names)}

    def read(text: str) -> tuple[int, ...]:
        words = text.upper().replace(",", " ").split()
        return tuple(numbers.get(name, -1) for name in (words if len(words) != 1 or words[0] in numbers else words[0]))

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
        first = next(
            s for s in itertools.combinations(range(len(names)), len(best.places)) if frozenset(s) not in table
        )
        row = ("" if all(len(name) == 1 for name in names) else " ").join(names[number] for number in first)
        more = f" and {missing - 1} more" if missing > 1 else ""
        raise ScorelineError(f"the `table` of `best` is incomplete: it lacks row {row}{more}")
    return table


def knockout_stage(stage: KnockoutStageFile, host: str | None, spell: Spell) -> Iterator[Contest]:
    if stage.legs > 2:
        raise ScorelineError("`legs` of a tie is 1 or 2")
    if stage.away_goals != "never" and stage.legs == 1:
        raise ScorelineError("`away_goals` needs `legs = 2`")
    hosts = {}
    for country, names in stage.hosts.items():
        for name in map(str, names):
            if name not in stage.ties:
                raise unknown("tie in `hosts`", name, stage.ties)
            if name in hosts:
                raise ScorelineError(f"`hosts` has tie {name} twice")
            hosts[name] = country
    for name, text in stage.ties.items():
        one, other = map(spell, sides(text))
        ground = hosts.get(name, _usual_host(stage, host))
        legs = (Fixture(one, other, ground), Fixture(other, one, ground))[: stage.legs]
        yield Tie(stage.name, name, (one, other), legs, stage.extra_time, stage.away_goals)


def _usual_host(stage: StageFile, host: str | None) -> str:
    return stage.host or (HOME if stage.legs > 1 else host or NEUTRAL)

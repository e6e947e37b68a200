"""A league's rules in a sentence or two, for the heading of its forecast."""

from itertools import groupby

from scoreline.tournament.contests import HEAD_TO_HEAD, OPPONENTS, REPEAT, Best, Group, Split
from scoreline.tournament.rules import Tournament
from scoreline.tournament.season.finder import Season
from scoreline.wording import counted, listing, stage_name

_MEETINGS = {None: "played as listed", 1: "teams meet once", 2: "teams meet twice"}
_STEPS = {"earlier_place": "place before the split"}
_CARRIES = {"all": "kept", "half_rounded_up": "halved, rounding up", "half_rounded_down": "halved, rounding down"}


def rules_in_words(season: Season) -> str:
    tournament = season.tournament
    clauses = [_MEETINGS.get(season.legs, f"teams meet {season.legs} times")]
    if len(tournament.tables) > 1:
        clauses.append(f"a table for each of {listing([table.name for table in tournament.tables])}")
    for split in tournament.each(Split):
        sizes = " + ".join(str(len(part.ranks)) for part in split.parts)
        carries = " or ".join(dict.fromkeys(_CARRIES[part.carry] for part in split.parts))
        clauses.append(f"then a split into {sizes}, with points {carries}")
    if (table := tournament.groups[0]).shoot_out_win is not None:
        clauses.append(f"a shoot-out gives {counted(table.shoot_out_win, 'point')} and {table.draw}")
    clauses.append(f"level teams by {', '.join(tie_breaks_in_words(tournament.groups[0]))}")
    if tournament.ties:
        entrants = [slot for slot in tournament.tables[0].places if slot in tournament.next_contests]
        clauses.append(f"play-offs for {_positions(tournament, entrants)}")
    for name, slots in tournament.outcomes.items():
        speaks_for_itself = (
            name.startswith(("top_", "bottom_"))
            or name in ("champion", "first")
            or (name == "play_offs" and tournament.ties)
        )
        if not speaks_for_itself and all(tournament.sources.get(slot) in tournament.tables for slot in slots):
            clauses.append(f"{stage_name(name).lower()} {_positions(tournament, list(slots))}")
    for team, points in tournament.points_off_pitch.items():
        clauses.append(f"{team} {'docked' if points < 0 else 'given'} {counted(abs(points), 'point')}")
    return f"{season.rules_name}: {'; '.join(clauses)}"


def tie_breaks_in_words(group: Group | Best) -> list[str]:
    """Name the steps after points. Those of a head-to-head table count as one."""
    steps = (step for step in group.tie_breaks[1:] if step != REPEAT)
    words = ("head-to-head" if step.startswith(HEAD_TO_HEAD) else _STEPS.get(step, step) for step in steps)
    return [word.replace(OPPONENTS, "opponents' ").replace("_", " ") for word, _ in groupby(words)] or ["lots"]


def _positions(tournament: Tournament, slots: list[str]) -> str:
    """Write places of the table as "5 and 7-8"."""
    positions = sorted({tournament.sources[slot].places.index(slot) + 1 for slot in slots})
    words = []
    for _, run in groupby(positions, lambda position: position - positions.index(position)):
        first, *others = run
        words.append(f"{first}-{others[-1]}" if others else str(first))
    return " and ".join(words)

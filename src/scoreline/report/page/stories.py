"""The sentences of a team's story."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from scoreline.forecast.tables import totals
from scoreline.forecast.tables.ties import TieState, open_opponents
from scoreline.report.page.chances import Chances
from scoreline.report.page.overview import Overview, how_far
from scoreline.report.page.standings import Line, Standing
from scoreline.report.page.words import long_date, ordinal, round_percent, the
from scoreline.tournament.contests import Contest
from scoreline.wording import counted, short_of_certain


def state(
    chances: Chances, main: Overview, ties: Mapping[Contest, TieState], team: str, place: tuple[Standing, Line] | None
) -> str:
    """Say how a cup ended for a team, where it stands in its latest table, and how its tie stands."""
    said = [f"{how_far(chances, team)}."] if chances.rules.ties and chances.is_out(team) else []
    if place and (main.standing or not place[0].is_decided):
        said.append(_in_table(chances, main, *place))
    said += [_in_tie(chances, tie, now, team) for tie, now in ties.items() if not now.is_over and team in now.teams]
    return " ".join(said).strip()


def _in_table(chances: Chances, main: Overview, table: Standing, line: Line) -> str:
    where = table.title if len(chances.rules.tables) > 1 else "the table"
    if not table.has_begun:
        return f"In {where}." if main.groups else ""
    is_level = sum(other.position == line.position for other in table.lines) > 1
    record = f"{counted(line.points or 0, 'point')} from {counted(line.played or 0, 'match')}"
    if points := chances.adjustments.get(line.team):
        record += f", after {counted(abs(points), 'point')} {'added' if points > 0 else 'deducted'}"
    return f"{'Joint ' if is_level else ''}{ordinal(line.position or 0)} in {where}, with {record}."


def enough(aim: str, by_total: "pd.Series[float]") -> str:
    """Say a team's chance of an aim on the totals that make it likely, nearly sure and all but certain."""

    def chance(total: int) -> str:
        return round_percent(float(short_of_certain(by_total[total]))).replace(">", "over ").replace("<", "under ")

    found = list(dict.fromkeys(total for total in totals.enough(by_total) if total is not None))
    if not found:
        most = by_total.dropna().index[-1]
        return f"Even on {counted(most, 'point')}, their chance of {aim} is only {chance(most)}."
    first, more = found[0], " and ".join(f"on {total} it is {chance(total)}" for total in found[1:])
    said = f"If they end on {counted(first, 'point')}, their chance of {aim} is {chance(first)}."
    return f"{said} {more.capitalize()}." if more else said


def opponents(chances: Chances) -> dict[Any, dict[Any, list[Any]]]:
    """Return the rows of `open_opponents` by team and stage."""
    found: dict[Any, dict[Any, list[Any]]] = {}
    for row in open_opponents(chances.simulation).itertuples():
        found.setdefault(row.team, {}).setdefault(row.stage, []).append(row)
    return found


def _in_tie(chances: Chances, tie: Contest, state: TieState, team: str) -> str:
    """Say how a team's open tie stands, if the opponent is known."""
    side = state.teams.index(team)
    if not (opponent := state.teams[1 - side]):
        return ""
    opening, opponent = f"In {the(chances.round_name(tie.stage).lower())} they", chances.names[opponent]
    if not state.goals[side]:
        return f"{opening} play {opponent}{', over two legs' if tie.match_count == 2 else ''}."
    scored, conceded, last = state.goals[side][0], state.goals[1 - side][0], tie.fixtures[-1]
    verb = "lead" if scored > conceded else "trail" if scored < conceded else "are level with"
    where = "at home" if last.home == tie.members[side] else "away"
    when = f", on {long_date(state.dates[-1])}" if state.dates[-1] else ""
    score = f"{scored}\N{EN DASH}{conceded}"
    return f"{opening} {verb} {opponent} {score} after the first leg. The second is {where}{when}."

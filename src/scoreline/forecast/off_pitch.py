"""What matches that were awarded or called off do to a competition, and what its heading says of them."""

from dataclasses import replace

from scoreline.engine.known import Meeting
from scoreline.engine.state.prospects import Prospects
from scoreline.engine.state.replay import lock_in
from scoreline.errors import Note, ScorelineError
from scoreline.forecast.inferences import known_if_fits
from scoreline.tournament.contests import Contest, Fixture, Split
from scoreline.tournament.rules import Tournament
from scoreline.wording import listing

_Gone = dict[Fixture, Meeting]  # fixtures, and the rows that cancel them


def without_cancelled(
    rules: Tournament, meetings: list[Meeting], *, is_league: bool
) -> tuple[Tournament, list[str], list[Note]]:
    """Take out of the tables each cancelled match that is not listed again. Also return the remarks and the notes."""
    cancelled = [meeting for meeting in meetings if meeting.cancelled]
    standing = [meeting for meeting in meetings if not meeting.cancelled]
    gone = _in_groups(rules, cancelled, standing, is_league=is_league)
    rules = _without(rules, gone)
    after_split = _in_split(rules, [meeting for meeting in cancelled if meeting not in gone.values()], standing)
    rules, gone = _without(rules, after_split), gone | after_split

    kinds = {"Awarded, and not rated": [m for m in meetings if m.awarded], "Cancelled": list(gone.values())}
    remarks = [f"{kind}: {listing([str(m._replace(date=None)) for m in own], 3)}" for kind, own in kinds.items() if own]
    needed = [meeting for meeting in cancelled if meeting not in gone.values() and not _is_relisted(meeting, standing)]
    advice = "but the rules need it, so it is played: if a team went through without it, mark it as awarded"
    notes = [f"{meeting} is cancelled, {advice}" for meeting in needed]
    if is_league and len(gone) > len(rules.teams):  # more than two rounds, as when a season is cut short
        notes.append(f"{len(gone)} matches are cancelled, and the table goes by points, not by points a match")
    return rules, remarks, notes


def _in_groups(rules: Tournament, cancelled: list[Meeting], standing: list[Meeting], *, is_league: bool) -> _Gone:
    """Find the cancelled fixtures of groups. A league's are its own rows, so one that is there was not listed again."""
    fixtures = dict.fromkeys(f for group in rules.groups if not isinstance(group, Split) for f in group.fixtures)
    gone: _Gone = {}
    for meeting in cancelled:
        own = [fixture for fixture in fixtures if _same_teams(fixture, meeting) and fixture not in gone]
        alike = [fixture for fixture in own if (fixture.home, fixture.date) == (meeting.home, meeting.date)]
        if alike if is_league else sum(_same_teams(other, meeting) for other in standing) < len(own):
            gone[(alike or [fixture for fixture in own if fixture.home == meeting.home] or own)[0]] = meeting
    return gone


def _in_split(rules: Tournament, cancelled: list[Meeting], standing: list[Meeting]) -> _Gone:
    """Find the cancelled fixtures after a split: those within a part that no other row fills."""
    gone: _Gone = {}
    for split in rules.each(Split) if cancelled else ():
        # Play-offs that follow the split have no place until its cancelled matches are taken out.
        in_tables = rules.group_match_count - len(cancelled)
        known = known_if_fits(rules, standing) or lock_in(rules, standing[:in_tables])
        filled = dict(known.meetings)
        parts = zip(split.parts, Prospects(rules, known).parts(split), strict=False)
        free = [f for part, teams in parts for f in split.fixtures if part.plays(f) and teams >= {f.home, f.away}]
        for meeting in cancelled:
            if own := [f for f in free if _same_teams(f, meeting) and f not in filled and f not in gone]:
                gone[next((fixture for fixture in own if fixture.home == meeting.home), own[0])] = meeting
    return gone


def _without(rules: Tournament, gone: _Gone) -> Tournament:
    """Take out some fixtures, and refuse a team that has no others."""

    def shortened(contest: Contest) -> Contest:
        kept = tuple(fixture for fixture in contest.fixtures if fixture not in gone)
        if isinstance(contest, Split):
            return replace(contest, fixtures=kept, cancelled=tuple(f for f in contest.fixtures if f in gone))
        return replace(contest, fixtures=kept)

    if not gone:
        return rules
    rules = rules.with_contests(shortened)
    playing = {side for fixture in rules.fixtures for side in (fixture.home, fixture.away)}
    if idle := sorted({side for fixture in gone for side in (fixture.home, fixture.away)} - playing):
        raise ScorelineError(
            f"every match of {listing(idle)} in {rules.name} is cancelled: take it out of the tournament's file, "
            "or mark its matches as awarded"
        )
    return rules


def _is_relisted(meeting: Meeting, standing: list[Meeting]) -> bool:
    others = (other for other in standing if _same_teams(other, meeting))
    return any(not (other.date and meeting.date) or other.date >= meeting.date for other in others)


def _same_teams(match: Fixture | Meeting, meeting: Meeting) -> bool:
    return {match.home, match.away} == {meeting.home, meeting.away}

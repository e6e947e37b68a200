"""What the rows show where the rules, or the rows themselves, leave a gap."""

import datetime
from dataclasses import replace

from scoreline.engine.known import Known, Meeting, Score
from scoreline.engine.state.calendar import coming_matches
from scoreline.engine.state.prospects import Prospects
from scoreline.engine.state.replay import lock_in
from scoreline.errors import Note, ScorelineError
from scoreline.forecast.rows import Rows, once_each
from scoreline.readers.values.dates import to_day
from scoreline.tournament.contests import Fixture, Tie
from scoreline.tournament.rules import Tournament
from scoreline.tournament.season.finder import Season, is_recent
from scoreline.tournament.season.meetings import LARGEST_ROUND_ROBIN, whole_schedule
from scoreline.wording import counted


def with_real_entrants(season: Season, meetings: list[Meeting]) -> Season:
    """Return the season with the places of the teams that play on after its table, where those are unusual.

    Some play-offs' entrants move with the winner of a cup, and only the results say which places they were.
    """
    if not season.file.play_off_places_vary:
        return season
    rules = season.tournament
    in_tables = rules.group_match_count
    results = [meeting for meeting in meetings if meeting.score][:in_tables]
    if len(results) < in_tables:
        return season
    later = [m for m in meetings if m.date and results[-1].date and m.date > results[-1].date]
    teams = {team for meeting in later for team in (meeting.home, meeting.away)}
    prospects, table = Prospects(rules, lock_in(rules, results)), rules.tables[0]
    usual = [place for place in table.places if place in rules.next_contests]
    seen = [place for place in table.places if prospects.sure_team(place) in teams]
    if set(usual).issuperset(seen) or len(seen) > len(usual):
        return season
    real = [*seen, *(place for place in usual if place not in seen)][: len(usual)]
    return season.with_stand_ins(dict(zip(usual, sorted(real, key=table.places.index), strict=True)))


def with_missing_tie(rules: Tournament, meetings: list[Meeting]) -> tuple[list[Meeting], list[Note]]:
    """Add a play-off of one match that the results lack, if the later rounds fit only one winner of it."""
    results = [meeting for meeting in meetings if meeting.score]
    in_tables = rules.group_match_count
    if len(results) <= in_tables or known_if_fits(rules, results):
        return meetings, []
    earlier = (known_if_fits(rules, results[:count]) for count in range(len(results) - 1, in_tables - 1, -1))
    if not (known := next(filter(None, earlier), None)):
        return meetings, []
    for match in coming_matches(Prospects(rules, known)):
        if isinstance(match.contest, Tie) and len(match.contest.fixtures) == 1:
            wins = [Meeting(known.last_date, match.home, match.away, score) for score in (Score(1, 0), Score(0, 1))]
            if len(fits := [win for win in wins if known_if_fits(rules, once_each([*meetings, win]))]) == 1:
                lack = f"the results lack {match.home} v {match.away}, but the later rounds show who won"
                return once_each([*meetings, *fits]), [f"{lack}: it is taken as {fits[0]._replace(date=None)}"]
    return meetings, []


def of_undated_cup(rules: Tournament, rows: Rows, before: datetime.date | None) -> tuple[list[Meeting], list[Note]]:
    """Return the meetings of a cup that has no `start`, if they are plainly those of an edition under way."""
    if not rows.result_count and not rows.has_fixtures:
        return [], []
    if rows.has_own_listings:
        meetings = once_each(rows.meetings(before))
        if sum(bool(meeting.score) for meeting in meetings) < rules.match_count and known_if_fits(rules, meetings):
            return meetings, [f"{rules.name} has no `start`, so all the matches between its teams are taken as its own"]
    return [], [
        f"{rules.name} has no `start`, so the {counted(rows.result_count, 'result')} between its teams only rate them: "
        "to lock in its own, give its file a `start`, or give them with `played=`"
    ]


def with_listed_schedule(
    rules: Tournament, meetings: list[Meeting], as_of: datetime.date | None
) -> tuple[Tournament, list[Note]]:
    """Play a cup's one large group as the rows list it, if its rules have no fixtures and the rows are whole."""
    group = rules.groups[0] if len(rules.groups) == 1 and meetings else None
    size = len(group.members) if group else 0
    if not group or size <= LARGEST_ROUND_ROBIN or group.fixtures[0].listed or len(meetings) >= group.match_count:
        return rules, []
    listed, last = meetings[: whole_schedule([(meeting.home, meeting.away) for meeting in meetings])], meetings[-1]
    may_go_on = len(listed) == len(meetings) and last.score and last.date and is_recent(to_day(last.date), as_of)
    if may_go_on or {side for meeting in listed for side in (meeting.home, meeting.away)} != set(group.members):
        return rules, [
            f"the {size} teams of {rules.name} play a round robin, as it has no `fixtures`: if they do not, list all "
            "their matches, with blank scores for those to come"
        ]
    own = replace(group, fixtures=tuple(Fixture(each.home, each.away, group.listed_host, each.date) for each in listed))
    note = f"{rules.name} has no `fixtures`, so its group plays the {len(listed)} matches that the results list"
    return rules.with_contests(lambda contest: own if contest is group else contest), [note]


def known_if_fits(rules: Tournament, meetings: list[Meeting]) -> Known | None:
    """Lock in some meetings, or return None if the rules have no place for one."""
    try:
        return lock_in(rules, meetings)
    except ScorelineError:
        return None

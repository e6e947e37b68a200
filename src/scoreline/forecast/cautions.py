"""What a user should be told of the results and the ratings that a forecast rests on."""

import datetime
from collections.abc import Iterator

from scoreline.engine.known import Known, Meeting, Scenario
from scoreline.engine.state.calendar import Coming, is_finished, open_shoot_outs, unnamed_groups
from scoreline.errors import Note, ScorelineError
from scoreline.forecast.inputs import GIVE_RESULTS, Inputs, NamedResults
from scoreline.readers.values.dates import from_day, today
from scoreline.tournament.contests import HOME
from scoreline.tournament.rules import Tournament
from scoreline.wording import counted

_BETWEEN_ROUNDS = 7  # days after a result by which the next is due, where matches have no dates
_LONGEST_BREAK = 21  # days without a result that a break for internationals can explain


def require_results(inputs: Inputs, tournament: Tournament, day: datetime.date | None) -> None:
    """Refuse a day within or after the tournament, if no results were given."""
    if tournament.start and day and tournament.start < day and not inputs.results and not inputs.played:
        state = "over" if tournament.end and tournament.end < day else "under way"
        raise ScorelineError(f"{tournament.name} is {state} on {day}: {GIVE_RESULTS}")


def on_results(tournament: Tournament, known: Known, day: datetime.date | None) -> Iterator[Note]:
    """Point out what the results leave open."""
    start, end = tournament.start, tournament.end
    if start and end and start < (day or from_day(today())) <= end and not known.results:
        yield (
            f"{tournament.name} has been under way since {start}, and was given no results: this is the forecast "
            "from before its first match. Give them with `played=` or `results=`"
        )
    if stages := unnamed_groups(tournament, known):
        yield (
            f"the results tell who plays whom in stage {stages[0]!r}, but not in which group, so the forecast allows "
            "for each and has no real tables. Name the teams of the groups in the tournament file"
        )
    if ties := open_shoot_outs(tournament, known):
        yield (
            f"the results do not say who won the shoot-out of {', '.join(ties)}, so it is a coin flip; "
            "a `winner` column would settle it"
        )


def nothing_played(played: NamedResults, tournament: Tournament, *, has_fixtures: bool) -> Note:
    """Say why a file of played matches locks nothing in."""
    if has_fixtures:
        return f"there are only fixtures of {tournament.name} in {played.name}, and no result, so none is locked in"
    labelled = f" and labelled {tournament.label!r} or not at all" if tournament.label else ""
    dated = f", dated from {tournament.start} to {tournament.end or 'its end'}" if tournament.start else ""
    wanted = f"a played match between teams of {tournament.name}{dated}{labelled}"
    return f"no row of {played.name} is {wanted}, so none is locked in"


def on_grounds(meetings: list[Meeting], known: Known) -> Iterator[Note]:
    """Point out a fixture that is listed at the other side's ground: the rules decide where it is played."""
    at_home = {meeting for fixture, meeting in known.meetings if fixture.host == HOME}
    for meeting in meetings:
        if not meeting.score and meeting not in at_home and meeting.seen_from(meeting.away) in at_home:
            yield f"{meeting} is listed, but by the rules {meeting.away} are at home, and it is played so"
            return


def on_hindsight(last_match: datetime.date | None, tournament: Tournament, known: Known) -> Iterator[Note]:
    """Point out ratings that know more of the tournament than is locked in."""
    if not last_match or is_finished(tournament, known):
        return
    knows = f"these ratings know results up to {last_match}"
    if not known.results and tournament.start and last_match > tournament.start:
        yield f"{knows}, after {tournament.name} began, so this is not a forecast from its eve"
    elif tournament.end and last_match >= tournament.end:
        yield f"{knows}, when {tournament.name} was over, so this forecast has hindsight"


def on_lag(today: datetime.date, coming: list[Coming], scenario: Scenario, max_age: int | None) -> Note | None:
    """Return a note on results that are overdue, or refuse them if they are so by more than `max_age` days."""
    last = scenario.known.last_date
    if overdue := [(match.overdue_since, match.home, match.away) for match in coming if match.overdue_since]:
        due, home, away = min(overdue)
        days, is_worth_a_note = (today - due).days, True
        note = (
            f"{counted(len(overdue), 'match')} overdue, with no result: the first, {home} v {away}, was due on {due}, "
            f"{counted(days, 'day')} ago"
        )
    elif (since := last or scenario.tournament.start) and not all(match.date for match in coming):
        age = (today - since).days
        days, is_worth_a_note = age - _BETWEEN_ROUNDS, bool(last) and age > _LONGEST_BREAK
        note = (
            f"there is no result in the {age:,} days since {since}, and not every match left has a date: unless that "
            f"is a break, the next result is about {counted(days, 'day')} overdue"
        )
    else:
        return None
    if max_age is not None and days > max_age:
        raise ScorelineError(f"{note}. That is more than `max_age=` {max_age} allows")
    return note if is_worth_a_note else None

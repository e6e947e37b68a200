"""How much room a plan needs, and how it shares out drawn ratings."""

from collections import Counter

from scoreline.engine.compile.tallies import points_range
from scoreline.engine.kernel import Size
from scoreline.engine.known import Scenario
from scoreline.errors import ScorelineError
from scoreline.tournament.contests import OPPONENTS, Draw, Split
from scoreline.tournament.rules import Tournament

LARGEST_TOTAL = 30_000


def needs_wide_totals(scenario: Scenario) -> bool:
    """Say whether a table could hold numbers past 127. Goals that average 64 get there once in 10^12."""
    tournament, strengths, known = scenario
    span, rate = points_range(tournament), min(strengths.highest_rate, Size.HIGHEST_RATE)
    points = max(span.stop, -span.start)
    given = {fixture: max(meeting.score or ()) for fixture, meeting in known.played.items()}
    given |= {fixture: max(max(m.score or ()) for m in meetings) for fixture, meetings in known.perhaps_played.items()}
    for fixture, assumed in known.assumed.items():
        given[fixture] = max(given.get(fixture, 0), *(int(way.scores.max()) for way in assumed))
    wide = points > 127 or any(isinstance(g, Split) or g.shoot_out_win is not None for g in tournament.groups)
    goals: Counter[str] = Counter()
    for group in tournament.groups:
        matches: Counter[str] = Counter()
        for fixture in group.fixtures:
            most = round(max(rate, given.get(fixture, 0)) + 0.5)
            for side in (fixture.home, fixture.away):
                goals[side] += most
                matches[side] += 1
        largest = max(points, *goals.values(), 0)
        if any(step.startswith(OPPONENTS) for step in group.tie_breaks):
            wide, largest = True, largest * max(matches.values())
        if largest > LARGEST_TOTAL:
            raise ScorelineError(f"the table of {group} could run past {LARGEST_TOTAL:,} points or goals")
    return wide or max(goals.values(), default=0) > 64


def blocks_to_a_chunk(tournament: Tournament) -> int:
    """Say how many blocks one call of the kernel plays: few enough for Ctrl-C to be heard at once."""
    return 32 if len(tournament.fixtures) < 1000 else 4


def blocks_to_a_pool(scenario: Scenario) -> int:
    """Say for how many blocks a pool of ratings can serve. The more they decide, the more sharing them costs."""
    tournament, strengths, known = scenario
    if strengths.covariance is None:
        return 16
    teams = len(tournament.teams)
    matches_each = 2 * (tournament.match_count - len(known.results)) / teams
    blocks = 4 if matches_each * strengths.usual_variance < 0.25 else 1
    # The fewer the teams, the more of their ratings' noise is cancelled by 32 pairs of sets at right angles.
    longer = 4 if teams <= 20 else 2 if teams <= 30 else 1
    return min(blocks * longer, 8, blocks_to_a_chunk(tournament))


def answers_to_remember(tournament: Tournament) -> int:
    """Say how many positions the look-ahead keeps. A draw of 48 teams meets millions, at 8 bytes each."""
    balls = max((len(draw.members) for draw in tournament.each(Draw) if draw.limits), default=0)
    return 0 if not balls else 2**20 if balls <= 32 else 2**22

"""What-ifs: "Scotland 0-1 Brazil", "Brazil beats Scotland", "Scotland draws Brazil"."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoreline.data.teams import Roster
from scoreline.engine.kernel import Size
from scoreline.engine.known import Given, Scenario, Score
from scoreline.engine.prospects import Prospects
from scoreline.errors import ScorelineError
from scoreline.models.scores import Scores, goals_within_reach
from scoreline.tournament.rules import Fixture, Tournament

Goals = NDArray[np.int64]

_SCORE = re.compile(r"\s(\d{1,3})\s*[-:\u2013\u2014]\s*(\d{1,3})\s")
_VERBS: dict[str, Callable[[Goals, Goals], NDArray[np.bool_]]] = {
    r"beats?|defeats?|wins? (?:against|over|vs?)|>": np.greater,
    r"draws?(?: with| against)?|ties?(?: with)?|=": np.equal,
    r"loses?(?: to| against)?|<": np.less,
}


@dataclass(frozen=True)
class WhatIf:
    """The next meeting of two teams ends in one of the scores that `allows` accepts."""

    team: str
    opponent: str
    allows: Callable[[Goals, Goals], Any]
    text: str
    most_goals: int = 0  # the highest count that it asks for

    @classmethod
    def parse(cls, text: str, tournament: Tournament) -> "WhatIf":
        teams = Roster(tournament.teams)
        text = " ".join(str(text).split())

        def sides(found: re.Match[str]) -> tuple[str, str]:
            one, other = (teams.names[teams.index(name)] for name in (text[: found.start()], text[found.end() :]))
            if one == other:
                raise ScorelineError(f"in {text!r}, {one} plays itself")
            return one, other

        if found := _SCORE.search(text):
            score = int(found[1]), int(found[2])
            if max(score) > Size.MOST_GOALS:
                raise ScorelineError(f"in {text!r}, a side may score up to {Size.MOST_GOALS:d} goals")
            return cls(*sides(found), lambda ours, theirs: (ours == score[0]) & (theirs == score[1]), text, max(score))
        for verb, allows in _VERBS.items():
            if found := re.search(rf"\s(?:{verb})\s", text, re.IGNORECASE):
                return cls(*sides(found), allows, text)
        raise ScorelineError(
            f"cannot read {text!r}: write a score, as in 'Spain 2-1 Uruguay', or an outcome, as in "
            "'Spain beats Uruguay', 'Spain draws Uruguay' or 'Spain loses to Uruguay'"
        )


def assume(what_if: WhatIf, scenario: Scenario) -> bool:
    """Add a what-if to what is known. Return whether the two teams are sure to meet."""
    tournament, _, known = scenario
    team, opponent, prospects = what_if.team, what_if.opponent, Prospects(tournament, known)
    options: list[tuple[Fixture, str, str]] = []
    for contest in tournament.contests:
        unplayed = [fixture for fixture in contest.fixtures if fixture not in known.played]
        as_written = [(f, team, opponent) for f in unplayed if prospects.may_meet(f, team, opponent)]
        turned = [(f, opponent, team) for f in unplayed if prospects.may_meet(f, opponent, team)]
        # Where they have yet to meet at both grounds, the side named first is at home.
        returns = {(fixture.away, fixture.home) for fixture, _, _ in as_written}
        options += as_written + [option for option in turned if (option[0].home, option[0].away) not in returns]
    if not options:
        raise ScorelineError(f"cannot assume {what_if.text!r}: {team} and {opponent} have no match left to play")

    sure = [
        (f, home, away)
        for f, home, away in options
        if prospects.is_sure(f.home, home) and prospects.is_sure(f.away, away)
    ]
    free = [(f, home, away) for f, home, away in sure or options if all(g[:2] != (home, away) for g in known.given(f))]
    if not free:
        raise ScorelineError(f"cannot assume {what_if.text!r}: that match already has an assumed result")
    for option in free[:1] if sure else free:
        assume_in(what_if, scenario, *option)
    return bool(sure)


def assume_in(what_if: WhatIf, scenario: Scenario, fixture: Fixture, home: str, away: str) -> None:
    """Let a fixture between these teams end in a score that the what-if allows, each as likely as the model has it."""
    home_goals, away_goals, chances = score_chances(what_if, scenario, fixture, home, away)
    chances = (chances + 1e-300) / (chances + 1e-300).sum()
    likeliest = [k for k in np.argsort(-chances) if chances[k] > 1e-10]
    scores = tuple(Score(int(home_goals[k]), int(away_goals[k]), chances[k]) for k in likeliest)
    scenario.known.assumed[fixture] = (*scenario.known.given(fixture), Given(home, away, scores))


def score_chances(
    what_if: WhatIf, scenario: Scenario, fixture: Fixture, home: str, away: str
) -> tuple[Goals, Goals, NDArray[np.float64]]:
    """Return the home goals, the away goals and the chance of each score that a what-if allows."""
    tournament, strengths, _ = scenario
    rates = strengths.rates[strengths.venues[fixture.host], tournament.teams.index(home), tournament.teams.index(away)]
    most = min(max(goals_within_reach(rates.max()), what_if.most_goals), Size.MOST_GOALS)
    goals = np.indices((most + 1, most + 1)).reshape(2, -1)
    home_goals, away_goals = goals[:, what_if.allows(*(goals if home == what_if.team else goals[::-1]))]
    return home_goals, away_goals, Scores(rates[0], rates[1], strengths.shared).exactly(home_goals, away_goals)

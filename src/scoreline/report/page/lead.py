"""The top of the page: a sentence on the favourites, and the main races."""

from typing import NamedTuple

from scoreline.report.page.chances import Chances
from scoreline.report.page.words import OUTCOMES, joined, round_percent
from scoreline.report.questions import main_outcomes
from scoreline.tournament.rules import is_relegation

TEAMS_IN_A_RACE = 7
LONG_SHOT = 0.001  # that is left out of a race


class Race(NamedTuple):
    column: str
    teams: list[str]
    is_the_edge: bool  # too many get there to list, so these are the teams most in doubt


def summary(chances: Chances) -> str:
    """Say who leads the race for the prize, and who is in most danger."""
    sentences, columns = [], main_outcomes(chances.rules)
    if "promotion" in chances.columns and columns[0] not in chances.open_columns:
        columns.insert(1, "promotion")
    for column in dict.fromkeys(columns):
        ranked = chances.table[column].sort_values(ascending=False, kind="stable").rename(chances.names)
        sure = list(ranked.index[ranked == 1])
        likeliest = ranked[(ranked >= 0.01) & (ranked < 1)].iloc[:3]
        named = [f"{team} ({round_percent(chance)})" for team, chance in likeliest.items()]
        if 0 < len(sure) <= TEAMS_IN_A_RACE:
            settled = OUTCOMES["settled"].get(column) or f"certain of {chances.aim(column)}"
            sentences.append(f"{joined(sure)} are {settled}.")
        if named and is_relegation(column):
            sentences.append(f"{joined(named)} are {'next ' if sure else ''}most at risk of {chances.aim(column)}.")
        elif named:
            favourites = f"{'Of the rest, ' if sure else ''}{likeliest.index[0]} have the best chance"
            lead = round_percent(likeliest.iloc[0]).replace(">", "more than ")
            rivals = f", ahead of {joined(named[1:])}" if named[1:] else ""
            sentences.append(f"{favourites} of {chances.aim(column)}, at {lead}{rivals}.")
    return " ".join(sentences)


def races(chances: Chances) -> list[Race]:
    found = []
    for column in chances.races:
        ranked = chances.table[column].sort_values(ascending=False, kind="stable")
        contenders = ranked[ranked >= LONG_SHOT]
        is_the_edge = len(chances.rules.milestones[column]) >= TEAMS_IN_A_RACE and len(contenders) > TEAMS_IN_A_RACE
        if is_the_edge:
            in_doubt = contenders[contenders < 1]
            contenders = in_doubt[in_doubt.index.isin((in_doubt - 0.5).abs().nsmallest(TEAMS_IN_A_RACE).index)]
        found.append(Race(column, list(contenders.index[:TEAMS_IN_A_RACE]), is_the_edge))
    return found

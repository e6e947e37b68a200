"""What each result of the coming matches would mean. The table, the text, the plot and the page all read it here."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scoreline.engine.compile.tallies import Asked, Question
from scoreline.engine.known import Scenario
from scoreline.engine.running.counts import Counts, count
from scoreline.engine.running.runs import Runs
from scoreline.engine.state.calendar import Coming
from scoreline.engine.state.endings import endings, first_legs, result_chances
from scoreline.engine.state.prospects import Prospects
from scoreline.engine.state.what_if import WhatIf, with_what_if
from scoreline.readers.arrays import Floats, Mask
from scoreline.tournament.contests import Tie
from scoreline.tournament.rules import Tournament
from scoreline.wording import short_of_certain

RESULTS = ("if_home", "if_draw", "if_away")
TERMS = 6  # of a quadratic in two errors
FEWEST_RUNS = 0.2  # that a what-if rests on, as a share of the forecast's: its error is then at most 2.2 times theirs
MOST_VARIANCE = 0.25  # of a log rate, for runs to be weighted. At three times that, weights were 0.3 points off
LEAST_SWING = 0.02  # that is worth a reader's time
NOISE = 6  # standard errors, which no swing among a round's thousands reaches by accident

_ALLOWS = (np.greater, np.equal, np.less)  # the scores of each result
# Gauss and Hermite's three points for each of two standard normal errors, and the root of each pair's weight.
_GRID = np.sqrt(3) * np.array([(x, y) for x in (0, -1, 1) for y in (0, -1, 1)])
_GRID_WEIGHTS = np.sqrt(np.outer([4, 1, 1], [4, 1, 1])).reshape(-1, 1)


@dataclass(frozen=True)
class Stakes:
    """Every team's chances after each result of some matches, as a forecast that assumes the result has them.

    Each array goes by match, result, stage or outcome, and team. It is NaN after a result that cannot happen.
    """

    scenario: Scenario
    matches: Sequence[Coming]
    question: Question
    counted: Floats  # over the forecast's own runs, as `chances_after` gives them
    runs: Runs

    @cached_property
    def chances(self) -> Floats:
        """The plain fractions. Where the forecast's own runs cannot tell, more are played with the result assumed."""
        chances = np.full_like(self.counted, np.nan)
        can_weigh = self.scenario.strengths.usual_variance <= MOST_VARIANCE
        for number, match in enumerate(self.matches):
            shares = result_chances(self.scenario, match)
            for result in np.flatnonzero(shares).tolist():
                own = self.counted[number, result]
                is_usable = can_weigh and not np.isnan(own).any() and not _score_decides(self.scenario, match, result)
                had = round(shares[result] * self.runs.n) if is_usable else 0
                lacking = math.ceil(FEWEST_RUNS * self.runs.n - had)
                if lacking > 0:
                    more = count(self._assuming(match, result), replace(self.runs, n=lacking, progress=None))
                    own = (np.nan_to_num(own) * had + more.reached().T) / (had + lacking)
                chances[number, result] = own
        return chances

    @cached_property
    def shown(self) -> Floats:
        """The chances for display, with exactly 0 and 1 only where the rules prove them."""
        rules, shown = self.scenario.tournament, short_of_certain(self.chances)
        milestones, as_known = list(rules.milestones.values()), Prospects(rules, self.scenario.known)

        def proven(scenario: Scenario, cells: Mask, chances: Floats) -> Mask:
            prospects, found = as_known.assuming(scenario.known), np.zeros_like(cells)
            for column, team in np.argwhere(cells):
                found[column, team] = prospects.proves(rules.teams[team], milestones[column], chances[column, team])
            return found

        highest, is_whole = np.fmax.reduce(self.chances, axis=(0, 1)), np.isin(self.chances, (0, 1))
        already = proven(self.scenario, np.isin(highest, (0, 1)), highest)
        for number, result in np.argwhere(is_whole.any(axis=(2, 3))):
            chances, in_doubt, settled = self.chances[number, result], is_whole[number, result] & ~already, already
            if in_doubt.any():
                settled = already | proven(self._assuming(self.matches[number], result), in_doubt, chances)
            shown[number, result, settled] = chances[settled]
        return shown

    @property
    def table(self) -> pd.DataFrame:
        """The plain fractions as a table, the largest swings first."""
        return stakes(self.scenario.tournament, self.matches, self.chances)

    def largest(self, outcomes: Collection[str]) -> pd.DataFrame:
        """Return, for display, each team's largest stake among some outcomes in each `match`, which is numbered."""
        rules = self.scenario.tournament
        numbers = {(match.home, match.away): number for number, match in enumerate(self.matches)}
        table = stakes(rules, self.matches, self.shown)
        table = table[table["outcome"].isin(list(outcomes))]
        table.insert(0, "match", [numbers[sides] for sides in zip(table["home_team"], table["away_team"], strict=True)])
        if not rules.outcomes.keys().isdisjoint(outcomes):  # that the winner of a single match goes through is no news
            single = [
                n for n, m in enumerate(self.matches) if isinstance(m.contest, Tie) and m.contest.match_count == 1
            ]
            table = table[~table["match"].isin(single) | table["outcome"].isin(list(rules.outcomes))]
        return table.drop_duplicates(["match", "team"])

    def notable(self, outcomes: Collection[str]) -> pd.DataFrame:
        """Return those of the largest stakes that matter, and are more than an accident of the runs."""
        table = self.largest(outcomes)
        middle = table[list(RESULTS)].max(axis=1) - table["swing"] / 2
        noise = NOISE * (middle * (1 - middle) / (FEWEST_RUNS * self.runs.n)) ** 0.5
        return table[table["swing"] > noise.clip(lower=LEAST_SWING)]

    def _assuming(self, match: Coming, result: int) -> Scenario:
        what_if = WhatIf(match.home, match.away, _ALLOWS[result], f"{match.home} v {match.away}")
        return self.scenario._replace(known=with_what_if(what_if, self.scenario, match.pairings, is_sure=True))


class RoundRuns(NamedTuple):
    """Some of a forecast's runs, to count over. Each array has the runs on its last axis."""

    results: NDArray[np.uint8]  # by match: 0 for a home win, 1 for a draw and 2 for an away win
    reached: Mask  # by stage or outcome, and team


def question_of(scenario: Scenario, matches: Sequence[Coming]) -> Question:
    """Ask what becomes of every team after a home win, a draw and an away win in each match."""
    tilts = np.array([_tilts(scenario, match) for match in matches])
    asked = tuple(Asked(match.home, match.away, match.pairings) for match in matches)
    return Question(asked, scenario.tournament.teams, scenario.tournament.milestones, widest=1, tilts=tilts)


def chances_after(counts: Counts, question: Question) -> Floats:
    """Return the chances by match, result, column and team. They are NaN after a result that no run had."""
    weights = counts.stakes().astype(float)
    chances: Floats = np.divide(
        weights[..., 1:], weights[..., :1], out=np.full_like(weights[..., 1:], np.nan), where=weights[..., :1] > 0
    )
    return chances.reshape(*weights.shape[:2], len(question.columns), len(question.teams))


def stakes(tournament: Tournament, matches: Sequence[Coming], chances: Floats) -> pd.DataFrame:
    """Lay out chances by match, result, column and team as a table, the largest swings first."""
    chances = np.moveaxis(chances, 1, 0)
    match, column, team = np.indices(chances.shape[1:]).reshape(3, -1)
    chances = chances.reshape(len(RESULTS), -1)
    table = pd.DataFrame(
        {
            "date": np.array([match.date for match in matches], "datetime64[s]")[match],
            "home_team": pd.Index([match.home for match in matches])[match],
            "away_team": pd.Index([match.away for match in matches])[match],
            "team": pd.Index(tournament.teams)[team],
            "outcome": pd.Index(list(tournament.milestones))[column],
            **dict(zip(RESULTS, chances, strict=True)),
            "swing": np.fmax.reduce(chances) - np.fmin.reduce(chances),
        }
    )
    return table.sort_values("swing", ascending=False, kind="stable", ignore_index=True)


def biggest(table: pd.DataFrame, matches: int, teams: int = 3) -> pd.DataFrame:
    """Return, of a table of stakes, the matches that matter most, each with the teams that it matters most to."""
    sides = ["home_team", "away_team"]
    lines = table.drop_duplicates([*sides, "team"]).groupby(sides, sort=False).head(teams)
    order = lines.groupby(sides, sort=False).ngroup()
    return lines.loc[order[order < matches].sort_values(kind="stable").index]


def _score_decides(scenario: Scenario, match: Coming, result: int) -> bool:
    """Say whether a tie of two legs turns on the score of a result.

    The forecast's own runs have wider scores than a what-if, as their ratings vary. Here that would show.
    """
    tie = match.contest
    if not isinstance(tie, Tie) or len(tie.fixtures) == 1:
        return False
    if _ALLOWS[result] is np.equal:
        return tie.away_goals != "never"
    legs = (first_leg for first_leg, _ in first_legs(scenario, match.pairing))
    return any(leg is None or _ALLOWS[result](leg.home, leg.away) for leg in legs)  # the winner lost the first


def _tilts(scenario: Scenario, match: Coming) -> Floats:
    """Fit the log of how much less likely each result is when the two log rates are off by some errors."""
    covariance, numbers = scenario.strengths.covariance, scenario.tournament.numbers
    if covariance is None:
        return np.zeros((len(RESULTS), TERMS))
    sides = np.eye(len(numbers))[[numbers[match.home], numbers[match.away]]]
    of_rates = np.hstack([sides, -sides[::-1]])  # a side's attack, less the other's defense
    errors = _GRID @ np.linalg.cholesky(of_rates @ covariance @ of_rates.T).T
    first_leg, _ = max(first_legs(scenario, match.pairing), key=lambda way: way[1])
    ways = endings(scenario, match.pairing, first_leg, errors)
    result = 1 - np.sign(ways.home - ways.away)
    chances = ways.chances @ np.eye(len(RESULTS))[result] + 1e-300
    tilts: Floats = np.linalg.lstsq(_GRID_WEIGHTS * _terms(*errors.T), _GRID_WEIGHTS * np.log(chances[0] / chances))[0]
    return tilts.T


def _terms(ours: Floats, theirs: Floats) -> Floats:
    return np.transpose([np.ones_like(ours), ours, theirs, ours**2, ours * theirs, theirs**2])

"""The odds on earlier matches, as the goals that the market expected of each side."""

from dataclasses import replace
from typing import ClassVar

import numpy as np

from scoreline.models.evidence._odds import goal_rates
from scoreline.models.evidence.observations import Found, Kind, Observations
from scoreline.models.history import History
from scoreline.models.limits import Range
from scoreline.models.weights import fading
from scoreline.readers.arrays import Floats
from scoreline.readers.matches.record import Matches

_SHARED = 0.1  # the presets' share of goals that come together
_PLAUSIBLE_OVER = (0.1, 0.95)  # the chance of over 2.5 goals
_TOTALS_TIME_SCALE = 1.0
_TOTALS_PRIOR = 40  # matches of an average team, which each team's own are added to
_LEAST_MEAN_RATE = 0.3
# Two kinds of evidence that `with_rates` works out: each side's goals, and whether the odds gave their total.
_RATES, _TOTAL_GIVEN = "market_rates", "market_total_given"


def fair_chances(odds: Floats) -> Floats:
    """Take the margin out of each row of odds by the power method: odds^-c, with c such that they add up to 1."""
    logs, power = np.log(odds.T, order="C"), np.ones(len(odds))
    for _ in range(30):  # Newton's method, which takes about five
        chances: Floats = np.exp(-power * logs)
        excess = chances.sum(axis=0) - 1
        if not (is_open := np.abs(excess) >= 1e-10).any():
            break
        power += is_open * excess / (chances * logs).sum(axis=0)
    return chances.T


def with_rates(matches: Matches) -> Matches:
    """Turn odds into goals. Each match's own odds settle that, so it is done once for fits on any number of dates."""
    if "odds" not in matches.evidence or _RATES in matches.evidence:
        return matches
    home_win, _, away_win = fair_chances(matches.evidence_of("odds")).T
    lead, over = home_win - away_win, fair_chances(matches.evidence_of("total_odds"))[:, 0]
    over[(over < _PLAUSIBLE_OVER[0]) | (over > _PLAUSIBLE_OVER[1])] = np.nan
    rates = goal_rates(lead, over, _SHARED)
    total_given = ~np.isnan(rates[0])
    lead = lead[~total_given]
    rates[:, ~total_given] = goal_rates(lead, 0.47 + 0.45 * lead**4, _SHARED)  # a usual total for such a lead
    return replace(matches, evidence={**matches.evidence, _RATES: rates.T, _TOTAL_GIVEN: total_given})


class EarlierOdds(Kind):
    """The odds were set before each match. They move a little towards its goals, and as much towards its chances."""

    table = "earlier_odds"
    ranges: ClassVar = {
        "weight": Range(1, 5000, 1000),
        "time_scale": Range(0.003, 10, 0.03),
        "update": Range(0, 0.4, 0.04, by_default=False),
    }

    def observe(self, history: History, earlier: Found) -> Observations | None:
        if "odds" not in history.matches.evidence:
            return None
        evidence = with_rates(history.matches).evidence
        rates, total_given = np.array(evidence[_RATES].T, order="C"), evidence[_TOTAL_GIVEN].astype(bool)
        weight = self.weight_at(history.age)
        lacking = np.flatnonzero(np.isnan(rates[0]))
        weight[lacking], rates[:, lacking] = 0, 1
        if len(without_total := np.flatnonzero(~total_given & (weight > 0))):
            gap = np.sqrt(rates[0]) - np.sqrt(rates[1])
            rates[:, without_total] = _rates_of(gap[without_total], _mean_rates(history, gap)[without_total])
        surprise = history.goals - rates
        of_chances = sum(chances.weight for chances in earlier.values())  # shots and expected goals
        for chances in earlier.values():
            share = np.divide(chances.weight, of_chances, out=np.zeros_like(weight), where=chances.weight > 0)
            surprise += share * (chances.goals - rates)
        return Observations(weight, rates + self.constants["update"] * surprise)


def _mean_rates(history: History, gap: Floats) -> Floats:
    """Estimate the geometric mean of each match's two rates, from the goals in both teams' matches."""
    matches, weight = history.matches, fading(history.age, _TOTALS_TIME_SCALE)
    observed = (history.total_goals - gap**2) / 2
    competition = history.competition
    overall = np.average(observed, weights=weight)
    in_competition = np.bincount(competition, weight * (observed - overall))
    usual = overall + (in_competition / (np.bincount(competition, weight) + _TOTALS_PRIOR))[competition]
    sides = np.concatenate([matches.home, matches.away])
    counted = np.bincount(sides, np.tile(weight, 2)) + _TOTALS_PRIOR
    excess = np.bincount(sides, np.tile(weight * (observed - usual), 2)) / counted
    return np.maximum(usual + excess[matches.home] + excess[matches.away], _LEAST_MEAN_RATE)


def _rates_of(gap: Floats, mean_rate: Floats) -> Floats:
    """Return the two rates with this geometric mean and this `gap` between their roots, which decides who wins."""
    both = np.sqrt(gap**2 + 4 * mean_rate)
    return np.array([(both + gap) / 2, (both - gap) / 2]) ** 2

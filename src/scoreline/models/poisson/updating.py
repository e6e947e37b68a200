"""Poisson ratings that learn from new matches.

The earlier ratings stand in for their matches. Each old pairing keeps its weight, faded by its age, and is taken to
have had the goals that make those ratings the best fit. So time alone moves no rating, and only makes it less sure.
The new matches join the old pairings in one Newton fit.
"""

from dataclasses import replace

import numpy as np

from scoreline.models.divisions.membership import Membership
from scoreline.models.evidence.kinds import BEYOND_GOALS
from scoreline.models.history import History, islands_of
from scoreline.models.namesakes import find_namesakes
from scoreline.models.poisson.likelihood import Estimate
from scoreline.models.poisson.model import Poisson, record_of
from scoreline.models.poisson.prior import Prior
from scoreline.models.poisson.ratings import PoissonRatings
from scoreline.models.poisson.regrouping import regrouped, with_new_means
from scoreline.models.weights import YEAR
from scoreline.readers.teams.spellings import Roster
from scoreline.readers.values.dates import to_day


def learn(start: PoissonRatings, history: History) -> PoissonRatings:
    """Return the ratings after these matches, none of which they have seen."""
    model = (
        Poisson().changed({name: value for name, value in start.constants.items() if value is not None}).settle(history)
    )
    earlier, membership = _aged(start, model, history.day)
    totals, point = earlier.totals, earlier.point
    namesakes = find_namesakes(start.teams, history, membership)
    if membership is None:
        teams = Roster([*start.teams.names, *start.unrated(history.matches.teams.names)])
    else:
        known, (teams, membership) = membership, regrouped(namesakes, membership, earlier.likelihood.record, history)
        totals, point = (with_new_means(part, known, membership) for part in (totals, point))

    new = History(history.among(teams), history.day)
    weighed = model.weigh(new, membership)
    both = earlier.likelihood.record.followed_by(record_of(new, weighed))
    flat = earlier.likelihood.prior
    prior = Prior.of_clubs(membership, model.constants) if membership else flat.for_teams(len(teams), both)
    likelihood = replace(earlier.likelihood, record=both, prior=prior)
    goals = new.pairings.total_goals(weighed.weighted_goals)
    goals = np.pad(goals, [(len(both.weight) - len(goals), 0), (0, 0)])  # those of the old pairings are in the totals
    estimate = likelihood.maximise(goals, point.with_teams(len(teams)), totals.with_teams(len(teams)))

    kinds = [name for table, name in BEYOND_GOALS.items() if table in weighed.found or name in start.beyond_goals]
    return replace(
        start.refitted(estimate, teams),
        membership=membership,
        constants=model.constants,
        beyond_goals=tuple(kinds),
        islands=islands_of(teams, both.first, both.second),
        notes=(*model.notes(history), *namesakes.notes),
    )


def _aged(start: PoissonRatings, model: Poisson, day: int) -> tuple[Estimate, Membership | None]:
    """Return the same ratings as they stand on a later day: less sure, and with each club longer in its division."""
    assert start.estimate is not None
    likelihood, membership = start.estimate.likelihood, start.membership
    record, prior, then = likelihood.record, likelihood.prior, to_day(start.as_of) if start.as_of else day
    age_then, age_now = (np.maximum(when - record.last_day, 0) / YEAR for when in (then, day))
    decay_then = model.decay(age_then).clip(min=1e-300)  # a short half-life leaves nothing of an old pairing
    lasting = (record.weight - record.fleeting) * model.decay(age_now) / decay_then
    fleeting = record.fleeting
    if kinds := [kind for kind in model.kinds if BEYOND_GOALS.get(kind.table) in start.beyond_goals]:
        fleeting = fleeting * sum(kind.weight_at(age_now) for kind in kinds)
        fleeting /= sum(kind.weight_at(age_then) for kind in kinds)
    if membership is not None:
        membership = replace(membership, years=membership.years + membership.present * max(day - then, 0) / YEAR)
        prior = Prior.of_clubs(membership, model.constants)
    faded = replace(record, weight=lasting + fleeting, fleeting=fleeting)
    return Estimate(replace(likelihood, record=faded, prior=prior), start.estimate.point), membership

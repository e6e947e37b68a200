"""Where clubs stand after new matches: who has changed division, who is new, and which divisions are."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from scoreline.catalogue.competitions import Catalogue
from scoreline.models.divisions.membership import NONE, Membership, Origin, origin_after, went_up
from scoreline.models.history import History
from scoreline.models.namesakes import Namesakes
from scoreline.models.poisson.point import Point
from scoreline.models.poisson.record import Record
from scoreline.models.weights import YEAR
from scoreline.readers.arrays import Integers, Mask
from scoreline.readers.links import components
from scoreline.readers.matches.record import Matches
from scoreline.readers.teams.spellings import Roster

_SUMMER = 60  # days: cups end sooner than this after a league's season, and the next season starts later


class _Entry(NamedTuple):
    """The matches of a cup, or of one season of a league."""

    matches: Matches
    is_league: bool
    tier: int = 0


def regrouped(
    namesakes: Namesakes, membership: Membership, record: Record, history: History
) -> tuple[Roster, Membership]:
    """Return the teams with the newcomers of these matches at their end, and where each of them now stands."""
    names, theirs = list(namesakes.teams.names), history.matches.teams.names
    codes = np.where(np.isin(theirs, namesakes.parted), NONE, namesakes.teams.codes(theirs))
    last_seen = record.last_days(len(names) + len(theirs))
    for entry in _entries(history.matches):
        matches = entry.matches
        playing = np.union1d(matches.home, matches.away)
        rated, newcomers = codes[playing][codes[playing] != NONE], playing[codes[playing] == NONE]
        codes[newcomers] = len(names) + np.arange(len(newcomers))
        names += [theirs[team] for team in newcomers]
        # An old season that the ratings lacked says nothing of where those teams are that they have seen since.
        moved_on = last_seen[: len(names)] > matches.day.max() + _SUMMER
        if 2 * moved_on[rated].sum() > len(rated):
            membership = membership.entering(rated, len(newcomers), league=False)
            continue
        membership, is_division = _entered(membership, rated[~moved_on[rated]], len(newcomers), entry)
        if is_division:
            membership = _after_playing(membership, codes[[matches.home, matches.away]], matches, moved_on, history.day)
    return Roster(names), membership


def with_new_means(point: Point, before: Membership, after: Membership) -> Point:
    """Return a point with zeros for the means of the divisions and countries that have been added."""
    means = np.insert(point.means, before.divisions, np.zeros(after.divisions - before.divisions))
    means = np.pad(means, (0, after.levels.max() + 1 - len(means)))
    return Point.of(point.attack, point.defense, point.base, point.home_advantage, means)


def _entries(matches: Matches) -> list[_Entry]:
    """Return the leagues' seasons in order of date, and then the cups, whose teams have their divisions by then."""
    catalogue, entries = Catalogue(matches), []
    for listing in catalogue.competitions:
        if not listing.is_league:
            entries.append(_Entry(matches.select(catalogue.competition == listing.competition), is_league=False))
            continue
        tier = listing.known.tier if listing.known else 0
        for season in catalogue.seasons(listing):
            parts = [season.rows] if listing.label else _linked_parts(season.rows)
            entries += [_Entry(part, is_league=True, tier=tier) for part in parts]
    return sorted(entries, key=lambda entry: (not entry.is_league, entry.matches.day.min()))


def _linked_parts(matches: Matches) -> Iterator[Matches]:
    """Part the leagues in a file without labels, once there are matches enough to link the teams of each."""
    part = components(len(matches.teams), matches.home, matches.away)[matches.home] * _is_under_way(matches)
    return (matches.select(part == number) for number in np.unique(part))


def _is_under_way(matches: Matches) -> bool:
    """Say whether the teams have played three times on average, by when every team of a league has appeared."""
    return 2 * len(matches) >= 3 * len(np.union1d(matches.home, matches.away))


def _entered(membership: Membership, rated: Integers, newcomers: int, entry: _Entry) -> tuple[Membership, bool]:
    """Place the teams of one competition, and say whether it is a division."""
    in_divisions = rated[~membership.is_outsider[rated]]
    is_unknown = 3 * len(in_divisions) < len(rated) + newcomers  # at most a few have come down into it
    if (entry.is_league and is_unknown) or not len(rated):
        return _with_new_division(membership, rated, newcomers, entry.tier), True
    # A few matches without a label may be anything. A known division's next season has most of its teams.
    counts = np.bincount(membership.group[in_divisions], minlength=membership.divisions)
    size = np.count_nonzero(membership.present & (membership.group == counts.argmax()))
    is_division = entry.is_league and bool(2 * counts.max() > max(len(rated), 0 if entry.tier else size))
    return membership.entering(rated, newcomers, league=is_division), is_division


def _with_new_division(membership: Membership, rated: Integers, newcomers: int, tier: int) -> Membership:
    """Found a division, in the country of those of its teams that have had one, or else in a country of its own."""
    new, countries = membership.divisions, membership.country[membership.group[rated[~membership.is_outsider[rated]]]]
    country = np.bincount(countries).argmax() if len(countries) else membership.country.max() + 1
    widened = replace(
        membership,
        group=membership.group + (membership.group >= new),
        cup=membership.cup + (membership.cup >= new),
        country=np.insert(membership.country, new, country),
        spread=np.append(membership.spread, np.median(membership.spread)),
        tier=np.append(membership.tier, tier),
    ).with_newcomers(newcomers, new)
    founder = np.append(np.isin(np.arange(len(membership.group)), rated), np.ones(newcomers, bool))
    return replace(
        widened,
        group=np.where(founder, new, widened.group),
        origin=np.where(founder, Origin.FOUNDER, widened.origin),
        years=np.where(founder, 0, widened.years),
        present=widened.present | founder,
        cup_matches=np.where(founder, 0, widened.cup_matches),
    )


def _after_playing(membership: Membership, sides: Integers, matches: Matches, moved_on: Mask, day: int) -> Membership:
    """Date a division's arrivals from its first match, take its form, and mark the teams that have left it."""
    teams, lead = len(membership.group), np.sign(matches.margin)
    plays = np.isin(np.arange(teams), sides) & ~moved_on
    years = np.where(plays & (membership.years == 0), (day - matches.day.min()) / YEAR, membership.years)
    if not _is_under_way(matches):
        return replace(membership, years=years)
    form = np.bincount(sides.ravel(), np.append(lead, -lead), teams)
    division = np.bincount(membership.group[plays]).argmax()
    gone = membership.present & (membership.group == division) & ~plays & ~moved_on
    on_return = origin_after(went_up(membership.did_well, membership.tier[division], 0), is_return=gone)
    return replace(
        membership,
        origin=np.where(gone, on_return, membership.origin),
        years=np.where(gone, 0, years),
        present=membership.present & ~gone,
        did_well=np.where(plays, form > 0, membership.did_well),
    )

"""Matches from several files as one list, with each match once."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scoreline.readers.arrays import Codes, Mask
from scoreline.readers.matches.record import CODED, Matches
from scoreline.readers.matches.undated import in_order_of_rounds
from scoreline.readers.teams.categories import is_womens
from scoreline.readers.teams.identity import identify
from scoreline.readers.teams.names import label_key, unify, unify_teams
from scoreline.readers.teams.spellings import Roster
from scoreline.readers.values.columns import Column
from scoreline.readers.values.dates import DAYS_IN_A_KEY, NO_DAY
from scoreline.readers.values.spelling import fold
from scoreline.wording import listing

_MOST_COMPARED = 20  # different rows of one pair of teams within a day; it bounds the work on a broken file


class Joined(NamedTuple):
    """The matches, and what became of the rows that are not among them."""

    matches: Matches
    repeats: Matches
    unmatched: Matches  # rows that could only add to another file's match, and found none


def join(parts: Sequence[Matches]) -> Matches:
    """Merge checked matches in order, with each team under one name.

    A repeated match is there once, with whatever any of its rows says. A part with no scores that gives winners, shots
    or expected goals only adds to the others.
    """
    return joined(parts).matches


def joined(parts: Sequence[Matches]) -> Joined:
    """Merge as `join` does, and also return the rows that were dropped."""
    matches = in_order_of_rounds(stack(parts))
    sizes = [len(part) for part in parts]
    supplements = [_only_adds(part) for part in parts]
    adds = np.repeat(supplements, sizes) & (not all(supplements))  # if all do, there is nothing to add to
    original = _originals(matches, np.repeat(np.arange(len(parts)), sizes), adds)
    repeated = original != np.arange(len(matches))
    kept = _pool(matches, original).select(~repeated & ~adds) if (repeated | adds).any() else matches
    if (adds & ~repeated).any():
        kept = kept.without_idle_teams()
    repeats, unmatched = np.flatnonzero(repeated & ~adds), np.flatnonzero(adds & ~repeated)
    return Joined(kept, matches.select(repeats), matches.select(unmatched))


def _only_adds(part: Matches) -> bool:
    """Say whether a part tells of matches that were played, by winners or shots, but gives no scores."""
    tells_of_play = (part.winner >= 0).any() or part.evidence.keys() - {"odds", "total_odds"}
    return bool(tells_of_play) and not part.played.any()


def stack(parts: Sequence[Matches]) -> Matches:
    """Put matches one after the other, repeats and all, with each team under one name."""
    if len(parts) == 1:
        return parts[0]
    sides = [Column(side, list(part.teams.names)) for part in parts for side in (part.home, part.away)]
    names, codes = unify_teams(sides)
    teams = Roster(names)
    pairs = zip(parts, codes[::2], codes[1::2], strict=True)
    parts = [_with_women_marked(part, parts).with_sides(teams, home, away) for part, home, away in pairs]
    arrays: dict[str, Any] = {key: np.concatenate([getattr(part, key) for part in parts]) for key in parts[0].arrays}
    for code, text in CODED.items():
        own = [Column(getattr(part, code), list(getattr(part, text))) for part in parts]
        arrays[text], columns = unify(own, key=label_key)
        arrays[code] = np.concatenate(columns)
    kinds = dict.fromkeys(kind for part in parts for kind in part.evidence)
    evidence = {kind: np.concatenate([part.evidence_of(kind) for part in parts]) for kind in kinds}
    notes = [note for part in parts for note in part.notes]
    return identify(Matches(teams=teams, evidence=evidence, **arrays).noting(*notes))


def _with_women_marked(part: Matches, parts: Sequence[Matches]) -> Matches:
    """Mark a part's matches as women's if it adds to a women's file that leaves "women" out of the same labels."""
    for other in parts:
        if part.women.any() or not other.women.all() or not len(other):
            continue
        if _only_adds(part) and not any(third.played.any() and not third.women.all() for third in parts):
            return replace(part, women=np.ones(len(part), bool))
        unmarked = {fold(label) for label in other.labels if not is_womens(label)}
        if unmarked - {""} and set(map(fold, part.labels)) <= unmarked | {""}:
            name = listing(part.sources)
            note = f"{name} does not say whose matches it holds, so they are taken to be women's, like the others"
            return replace(part, women=np.ones(len(part), bool)).noting(note)
    return part


def _originals(matches: Matches, part: Codes, adds: Mask) -> Codes:
    """Return for each row the place of the row that it repeats, or else its own."""
    original = np.arange(len(matches))
    rows = _close_meetings(matches)
    if not rows.size:
        return original
    turned = matches.home[rows] > matches.away[rows]
    pair = matches.select(rows).pair_keys
    goals = np.array([matches.home_goals[rows], matches.away_goals[rows]])
    first_goals, second_goals = np.where(turned, goals[::-1], goals)
    score = pd.factorize(first_goals + 1j * second_goals)[0]  # -1 for a match not played
    day, neutral, label, file = matches.day[rows], matches.neutral[rows], matches.label[rows], part[rows]
    # Results stand before fixtures, and those before rows that only add. Among equals, the first row stands.
    kind = np.select([adds[rows], score < 0], [2, 1], default=0)
    standing = kind * len(matches) + rows

    def same_match(one: Codes, other: Codes) -> Mask:
        # Sources disagree by a day across time zones, and on who comes first where neither side is at home.
        two_files = file[one] != file[other]
        same_day = (day[one] == day[other]) | (two_files & (np.abs(day[one] - day[other]) == 1))
        same_sides = turned[one] == turned[other]
        same_sides |= (neutral[one] | neutral[other]) & (two_files | (label[one] == label[other]))
        same_sides |= two_files & (day[one] == day[other])
        same_score = (score[one] == score[other]) | (score[one] < 0) | (score[other] < 0)
        return np.asarray((pair[one] == pair[other]) & same_day & same_sides & same_score)

    # Exact repeats go first, so that however many there are, few rows are left to compare with each other.
    order = np.lexsort((standing, turned, score, day, pair))
    keys = np.array([pair, day, score, turned])[:, order]
    is_new = np.r_[True, (np.diff(keys) != 0).any(axis=0)]
    distinct = order[is_new]
    best = np.empty(len(rows), np.intp)
    best[order] = distinct[is_new.cumsum() - 1]
    for step in range(1, _MOST_COMPARED):
        near = (pair[distinct[step:]] == pair[distinct[:-step]]) & (day[distinct[step:]] - day[distinct[:-step]] <= 1)
        if not near.any():
            break
        earlier, later = distinct[:-step][near], distinct[step:][near]
        for one, other in ((earlier, later), (later, earlier)):
            # A match that its own file lists on two days running is two matches, so the nearer day wins.
            gap, gap_so_far = np.abs(day[one] - day[other]), np.abs(day[one] - day[best[one]])
            better = (best[one] == one) | (gap < gap_so_far)
            better |= (gap == gap_so_far) & (standing[other] < standing[best[one]])
            repeats = same_match(one, other) & (standing[other] < standing[one]) & better
            best[one[repeats]] = other[repeats]
    while (best[best] != best).any():
        best = best[best]
    original[rows] = rows[best]
    return original


def _close_meetings(matches: Matches) -> Codes:
    """Return the rows whose two teams have another row within a day. Only those need a closer look."""
    key = matches.pair_keys * DAYS_IN_A_KEY + matches.day
    ordered = np.sort(key)
    close = np.flatnonzero(np.abs(np.diff(ordered)) <= 1)
    if not close.size:
        return close
    return np.flatnonzero(pd.Index(key).isin(np.r_[ordered[close], ordered[close + 1]]) & (matches.day != NO_DAY))


def _pool(matches: Matches, original: Codes) -> Matches:
    """Fill the gaps of each match from its repeats."""
    # Of several values written to one place the last stays, so the first repeat goes last.
    repeats = np.flatnonzero(original != np.arange(len(matches)))[::-1]
    originals = original[repeats]
    theirs = matches.select(repeats).turned(matches.home[repeats] != matches.home[originals])

    def filled(values: NDArray[Any], others: NDArray[Any], blank: float) -> NDArray[Any]:
        pooled = values.copy()
        pair = np.array([values[originals], others])
        is_blank = np.isnan(pair[..., 0]) if np.isnan(blank) else pair == blank
        gaps = is_blank[0] & ~is_blank[1]
        pooled[originals[gaps]] = others[gaps]
        return pooled

    blanks = {code: getattr(matches, text).index("") for code, text in CODED.items() if "" in getattr(matches, text)}
    blanks |= {"winner": -1, "shootout": False, "neutral": False}
    pooled: dict[str, Any] = {name: filled(matches.arrays[name], theirs.arrays[name], blanks[name]) for name in blanks}
    evidence = {kind: filled(values, theirs.evidence[kind], np.nan) for kind, values in matches.evidence.items()}
    # What one file says was decided off the pitch holds for a repeat that does not say so.
    for name, applies in (("awarded", matches.played), ("cancelled", ~matches.played)):
        pooled[name] = filled(matches.arrays[name], theirs.arrays[name], False) & applies
    return replace(matches, evidence=evidence, weight=np.where(pooled["awarded"], 0, matches.weight), **pooled)

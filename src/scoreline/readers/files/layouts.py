"""Which heading means which column, by the synonyms in ``data/columns.toml``."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from typing import Any

from scoreline.errors import ScorelineError, unknown
from scoreline.readers.files.limits import limit_columns
from scoreline.readers.values.spelling import bundled_table, fold
from scoreline.wording import listing

Places = dict[str, list[int]]  # of columns, by heading or by role

ADVICE = ". Say which is which with `columns=`, as in home_team=Hosts,home_score=5"
_MOST_LISTED = 300  # headings
_IN_LOGS = {
    "home_team": "own_team",
    "home_score": "goals_for",
    "away_score": "goals_against",
    "home_penalties": "penalties_for",
    "away_penalties": "penalties_against",
}


def vocabulary() -> dict[str, Any]:
    """Return the contents of ``data/columns.toml``."""
    return bundled_table("columns.toml")


@cache
def evidence_roles(kind: str) -> list[list[str]]:
    """Return the roles of a kind of evidence: its own columns, then those of the sets that fill their gaps."""
    own = vocabulary()["evidence"][kind][0]
    return [own, *([f"{role} ({choice})" for role in own] for choice in ("second choice", "third choice"))]


@dataclass(frozen=True)
class Layout:
    """The columns that a kind of table has, by the roles of ``data/columns.toml``."""

    kind: str
    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    advice: str = ""  # ends the message about a column that cannot be found
    keep_others: bool = False  # under their own headings
    may_be_empty: bool = False  # a header alone is a table
    evidence: bool = False  # shots, expected goals and odds are read too
    instead: Mapping[str, str] = field(default_factory=dict)  # a role that will do for a required one
    chosen: Mapping[str, str] = field(default_factory=dict)  # the user's heading or column number for a role

    def __post_init__(self) -> None:
        roles = [*self.required, *self.optional]
        if self.evidence:
            roles += [role for kind in vocabulary()["evidence"] for role in evidence_roles(kind)[0]]
        for role in self.chosen:
            if role not in roles:
                raise unknown("column", role, roles)

    def locate(self, headings: Sequence[str]) -> Places:
        """Return the places of the best heading for each role that has one."""
        places: Places = {}
        for place, heading in enumerate(headings):
            places.setdefault(fold(heading), []).append(place)
        found: Places = {}
        for role, choice in self.chosen.items():
            if choice.isdecimal() and 0 < int(choice) <= len(headings) and choice not in places:
                found[role] = [int(choice) - 1]
            elif choice and fold(choice) in places:
                found[role] = places[fold(choice)]
        if "away_team" in self.required:
            found = self._locate_pairs(places) | found
        taken = {place for used in found.values() for place in used}
        log = is_log({role: headings[used[0]] for role, used in found.items()})
        for role, heading in _meanings(self.required + self.optional, log=log):
            if heading not in places or role in found or self.chosen.get(role) == "":
                continue
            if free := [place for place in places[heading] if place not in taken]:
                found[role] = free
                taken.update(free)
        # R and pandas write row names under no heading.
        if "team" in self.required and "team" not in found and any(headings) and not headings[0]:
            found["team"] = [0]
        if self.evidence:
            found |= self._locate_evidence(places, found, log=log)
        return found

    def _locate_pairs(self, places: Places) -> Places:
        """Find the headings that mean a side only in pairs: team A is at home beside B, and away beside H."""

        def are_plain(kind: str) -> bool:
            roles = (f"home_{kind}", f"away_{kind}")
            return all(role in self.chosen or any(key in places for key in _synonyms(role)) for role in roles)

        def first_pair(kind: str) -> tuple[str, str] | None:
            return next(((home, away) for home, away in _pairs(kind) if home in places and away in places), None)

        pairs = {kind: first_pair(kind) for kind in ("team", "score") if not are_plain(kind)}
        # In a log, columns headed home_team and away_team only say whether the team was at home.
        if not pairs.get("team") and ("team" in pairs or ("score" in pairs and first_pair("log goals"))):
            pairs["team"] = first_pair("log")
        return {
            role: places[key]
            for kind, pair in pairs.items()
            for role, key in zip((f"home_{kind}", f"away_{kind}"), pair or (), strict=False)
            if role not in self.chosen and role in self.required + self.optional
        }

    def _locate_evidence(self, places: Places, found: Places, *, log: bool) -> Places:
        """Find whole sets of columns of evidence. Two columns under one heading are the home and the away side's."""
        located: Places = {}
        taken = {place for used in found.values() for place in used}
        for kind in vocabulary()["evidence"]:
            own = evidence_roles(kind)[0]
            if chosen := [role for role in own if role in self.chosen]:
                if len(chosen) < len(own) and all(self.chosen[role] for role in chosen):
                    raise ScorelineError(f"`columns=` must name all of {', '.join(own)}, or none")
                continue
            sets = []
            for keys in _evidence_sets(kind):
                if keys[0] in places and (not log or keys[-1] == "xga"):
                    at = [place for key in dict.fromkeys(keys) for place in places.get(key, []) if place not in taken]
                    if len(at) == len(keys) and places.keys() >= set(keys):
                        sets.append(at)
            for roles, at in zip(evidence_roles(kind), sets, strict=False):
                located |= {role: [place] for role, place in zip(roles, at, strict=True)}
        return located

    def missing(self, found: Container[str]) -> list[str]:
        """Return the required roles that are not among these."""
        return [role for role in self.required if role not in found and self.instead.get(role, role) not in found]

    def is_evidence(self, role: str) -> bool:
        """Say whether a role is one of shots, expected goals or odds, whose junk never stops a file."""
        return self.evidence and role not in self.required and role not in self.optional

    def assign(
        self, name: str, headings: list[str], found: Places, nested: Sequence[str] = ()
    ) -> tuple[dict[str, int], list[str]]:
        """Check what `locate` found. Return the place of each role, and the headings left unused."""
        limit_columns(name, len(headings))
        taken = {place for places in found.values() for place in places}
        others = [(heading, place) for place, heading in enumerate(headings) if heading and place not in taken]
        if self.missing(found):
            raise ScorelineError(f"{name} {self._what_is_missing(self.missing(found), headings, nested)}")
        if self.keep_others:
            for heading, place in others:
                found.setdefault(heading, []).append(place)
        for places in found.values():
            if len(places) > 1:
                numbers = " and ".join(str(place + 1) for place in places)
                raise ScorelineError(f"{name}: columns {numbers} are both headed {headings[places[0]]!r}{self.advice}")
        return {role: places[0] for role, places in found.items()}, [heading for heading, _ in others]

    def _what_is_missing(self, missing: list[str], headings: Sequence[str], nested: Sequence[str]) -> str:
        """Say why these headings will not do, with advice only where a choice of columns could help."""
        problem = f"has no column for {', '.join(missing)}"
        problem += "".join(
            f" (nor for {self.instead[role]}, which would do)" for role in missing[-1:] if role in self.instead
        )
        named = [heading for heading in headings if heading]
        keys = set(map(fold, named))
        if "away_team" in missing and any(team in keys or opponent in keys for team, opponent in _pairs("log")):
            problem += ". A log with a row for each team needs a column for the team and one for its opponent"
        if nested:
            problem += f". Each record has lists in it ({listing(nested)}), a layout that cannot be read"
        if len(named) >= len(self.required):
            return f"{problem}; its headings are {listed_headings(named)}{self.advice}"
        if len(named) > 1 or nested:
            return f"{problem}; its only headings are {listed_headings(named)}"
        return f"{problem}: it is plain text or a single column, not a table. Save it with a column for each"


def listed_headings(headings: Sequence[str]) -> str:
    return listing([repr(heading[:60]) for heading in headings], _MOST_LISTED) or "none"


def is_log(headings: Mapping[str, str]) -> bool:
    """Say whether the headings of these roles are those of a log, with a row for each team and its opponent."""
    return fold(headings.get("away_team", "")) in _synonyms("opponent")


@cache
def _synonyms(role: str) -> list[str]:
    return [fold(heading) for heading in (role, *vocabulary()["headings"][role])]


@cache
def _meanings(roles: tuple[str, ...], *, log: bool) -> list[tuple[str, str]]:
    """Pair each role with each of its headings. The first roles choose first, and each takes its surest heading."""
    if not log:
        return [(role, key) for role in roles if role != "side" for key in _synonyms(role)]
    # A log sees a match from its team's side, so it has no use for columns of the home and the away side.
    two_sided = ("home_", "away_", "score", "extra_time", "penalties")
    usable = [role for role in roles if role in _IN_LOGS or not role.startswith(two_sided)]
    return [(role, key) for role in usable for key in _synonyms(_IN_LOGS.get(role, role))]


@cache
def _evidence_sets(kind: str) -> list[list[str]]:
    return [list(map(fold, headings)) for headings in vocabulary()["evidence"][kind]]


@cache
def _pairs(kind: str) -> list[tuple[str, str]]:
    if kind == "log":
        return list(product(_synonyms("own_team"), _synonyms("opponent")))
    if kind == "log goals":
        return list(product(_synonyms("goals_for"), _synonyms("goals_against")))
    return [(fold(home), fold(away)) for home, away in vocabulary()["pairs"][kind]]

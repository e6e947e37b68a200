"""What the names of competitions and of rounds state."""

import datetime
import functools
import operator
import re
import tomllib
from itertools import accumulate, pairwise

import msgspec

from scoreline.files import bundled
from scoreline.readers.teams.clubs import country_code
from scoreline.readers.values.spelling import bundled_table, fold, phrases, words

YEARS = re.compile(r"\b(?:19|20)\d\d(?:\s*[-/\u2013]\s*(?:19|20)?\d\d)?\b")


class KnownLeague(msgspec.Struct):
    """The head of a built-in league's file."""

    key: str  # as `season` takes it
    name: str
    label: list[str]
    country: str = ""
    tier: int = 0  # 1 at the top, and 0 if it is not stated
    calendar: str | None = None

    @property
    def new_calendars(self) -> list[datetime.date]:
        """The days from which it had another calendar, oldest first."""
        newest = bundled_table(f"leagues/{self.key}.toml")
        eras = accumulate([newest, *newest.get("earlier", [])], operator.or_)  # each states only what differs
        return [new["since"] for new, old in pairwise(eras) if new.get("calendar") != old.get("calendar")][::-1]


def plain_label(label: str) -> str:
    """Return a label as it is compared, without its year or season."""
    return fold(YEARS.sub("", label).replace(":", "").replace("|", ""))


def league_labelled(label: str) -> KnownLeague | None:
    """Return the built-in league that results call by this label."""
    return _leagues_by_label().get(plain_label(label)) if label else None


def competition_key(label: str) -> str:
    """Return what all the labels of one competition have in common."""
    league = league_labelled(label)
    return league.key if league else plain_label(label)


def is_variant(label: str, other: str) -> bool:
    """Say whether a label is another with words added or dropped, such as a sponsor's name."""
    league, own = league_labelled(other), plain_label(label)
    names = map(plain_label, [other, league.name] if league else [other])
    return any(own and name and (own in name or name in own) for name in names)


def names_cup(name: str) -> bool:
    return _has_word(name, words("competitions", "cups")) or plain_label(name) in words("competitions", "cup_codes")


def names_play_off(name: str) -> bool:
    return _has_word(name, words("rounds", "knockout"))


def half_named(name: str) -> str:
    """Return "Apertura" or "Clausura" where a name states one of a year's two seasons, and "" otherwise."""
    return next((half.title() for half in ("apertura", "clausura") if _has_word(name, words("rounds", half))), "")


@functools.lru_cache(maxsize=4096)
def _has_word(name: str, endings: frozenset[str]) -> bool:
    """Say whether a name has one of these words, alone or as the end of a compound such as Supercopa."""
    return any(phrase.endswith(tuple(endings)) for phrase in phrases(name))


@functools.cache
def _leagues_by_label() -> dict[str, KnownLeague]:
    """Index the built-in leagues. Every fit asks for this, so their stages are not parsed."""
    leagues: dict[str, KnownLeague] = {}
    for path in sorted(bundled("leagues").glob("*.toml")):
        head = tomllib.loads(path.read_text("utf-8").partition("\n[")[0])
        league = msgspec.convert(head | {"key": path.stem}, KnownLeague)
        labels = list(map(plain_label, league.label))
        countries = fold(league.country), fold(country_code(league.country))
        for name in (fold(league.name), *labels) if league.country else ():
            name = name.removeprefix(countries[0])
            labels += [label for country in countries for label in (country + name, name + country)]
        leagues |= dict.fromkeys(labels, league)
    return leagues

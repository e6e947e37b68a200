"""How much a match counts: by its age, and by its class, which the label of its competition gives."""

import re
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache

import numpy as np

from scoreline.errors import unknown
from scoreline.models.limits import bounded, entries
from scoreline.readers.arrays import Floats
from scoreline.readers.values.spelling import fold, meanings

YEAR = 365.25  # days
CLASSES = ("friendly", "qualifier", "continental", "world_cup")

_QUALIFYING = re.compile(r"qualif(ication|iers|ying)$")
_EDITION = re.compile(r"^\d*(fifa|uefa|afc|caf|conmebol|concacaf(?=gold))|womens?|\d{4}")


def fading(years: Floats, time_scale: float) -> Floats:
    """Return ``(1 + years / time_scale) ** -2``, which is a quarter at the age `time_scale`."""
    return np.square(time_scale / (years + time_scale))


def halving(years: Floats, half_life: float) -> Floats:
    """Return exponential decay."""
    return np.exp2(years * (-1 / half_life))


def classify(labels: Iterable[str], own: Mapping[str, str], otherwise: str = "friendly") -> list[str]:
    """Return the class of each label. The user's `own` classes win over the built-in ones."""
    return list(_classify(tuple(labels), tuple(own.items()), otherwise))


@lru_cache(maxsize=16)  # tuning asks thousands of times
def _classify(labels: tuple[str, ...], own: tuple[tuple[str, str], ...], otherwise: str) -> list[str]:
    given = {fold(label): kind for label, kind in own}
    return [given.get(key) or _built_in(key) or otherwise for key in map(fold, labels)]


def _built_in(key: str) -> str | None:
    if "friendl" in key:
        return "friendly"
    finals, is_qualifying = _QUALIFYING.subn("", _EDITION.sub("", key))
    kind = meanings("finals").get(finals)
    return "qualifier" if "nationsleague" in key or (kind and is_qualifying) else kind


def by_class(name: str, values: Mapping[str, float], most: float, kinds: Collection[str] = CLASSES) -> dict[str, float]:
    """Check a constant that has a number for each class."""
    return {_kind(kind, kinds): bounded(f"{name}.{kind}", value, 0, most) for kind, value in entries(name, values)}


def own_classes(classes: Mapping[str, str], kinds: Collection[str] = CLASSES) -> dict[str, str]:
    """Check the classes that a user gives to labels."""
    return {str(label): _kind(kind, kinds) for label, kind in entries("classes", classes)}


def _kind(name: object, kinds: Collection[str]) -> str:
    kind = {fold(kind): kind for kind in kinds}.get(fold(str(name)))
    if kind is None:
        raise unknown("class of match", str(name), kinds)
    return kind

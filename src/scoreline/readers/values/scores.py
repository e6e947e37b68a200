"""Scores as people write them: with extra time, shoot-outs and half-time scores, or not played at all."""

import math
import re
from typing import NamedTuple

from scoreline.readers.values.cells import number, plain
from scoreline.readers.values.spelling import fold, meanings, words

MAX_GOALS = 150  # the record is 149

_GOALS = r"\d+(?:\.\d+)?"
# Any lone character outside ASCII stands for a dash, since code pages disagree on where that is.
_DASH = r" ?(?:[-:x]|[^\x00-\x7f]) ?"
_PAIR = re.compile(rf"(?:[()\[\],;] ?([a-z][a-z.:/ ]*))?({_GOALS}){_DASH}({_GOALS})([a-z./ ]*)")
_WITH_KICKS = r"\(\d+\) ?\d+|\d+ ?\(\d+\)"  # one side's goals, with its kicks in brackets before or after them
_FLANKED = re.compile(rf"({_WITH_KICKS}){_DASH}({_WITH_KICKS})")
_CLOCK = re.compile(r"\d\d:\d\d|\d:(0\d|[2-5]\d)")


class CellScore(NamedTuple):
    home: float = math.nan
    away: float = math.nan
    shootout: float = 0  # the home side's margin in it


class _Pair(NamedTuple):
    """Two numbers in a cell, and the kinds of score that the words around them name."""

    home: str
    away: str
    kinds: set[str]

    @property
    def margin(self) -> float:
        return float(self.home) - float(self.away)


def is_not_played(text: str) -> bool:
    """Say whether a cell calls its match postponed, abandoned or still to come."""
    said = fold(text).removeprefix("match")
    return said in words("status", "unplayed", "cancelled") or bool(re.fullmatch("[:?]+", said))


def parse_goals(text: str) -> tuple[float, float]:
    """Read one side's goals, and its penalties if they follow in brackets."""
    if not text.isdecimal() and is_not_played(text):
        return math.nan, math.nan
    both = re.fullmatch(r"(\d+) ?\((\d+)\)", text)
    return number(both[1] if both else text, 0, MAX_GOALS), float(both[2]) if both else math.nan


def parse_score(text: str) -> CellScore:
    """Read both sides' goals from one cell. They include extra time, and never a shoot-out."""
    text = plain(text)
    said = re.findall("[a-z]+", re.sub(r"[./]|(?<=[\d ])x(?=[\d ])", "", text))
    if not text or is_not_played(text) or any(len(word) > 2 and is_not_played(word) for word in said):
        return CellScore()
    if flanked := _FLANKED.fullmatch(text):
        (home, home_kicks), (away, away_kicks) = map(_goals_and_kicks, flanked.groups())
        return _score(home, away, home_kicks - away_kicks)
    pairs = [_Pair(home, away, _kinds(f"{before} {after}")) for before, home, away, after in _PAIR.findall(text)]
    leftover = re.search(r"[^a-z\s()\[\].,;:/*]", _PAIR.sub("", text))
    if (
        not pairs
        or leftover
        or _CLOCK.fullmatch(text)
        or not set(said) <= meanings("scores").keys() | words("status", "awarded", "walkover")
    ):
        raise ValueError("is not a score")
    return _choose([pair for pair in pairs if "aside" not in pair.kinds or pair is pairs[0]], _kinds(" ".join(said)))


def _goals_and_kicks(side: str) -> tuple[str, int]:
    before, kicks, after = re.split(r"[()]", side)
    return (before or after).strip(), int(kicks)


def _choose(pairs: list[_Pair], mentioned: set[str]) -> CellScore:
    """Tell the score from the shoot-out and the half-time score among the pairs of numbers in a cell."""
    shootouts = [pair for pair in pairs if "penalties" in pair.kinds and pair.margin]
    scores = [pair for pair in pairs if pair not in shootouts]
    if not scores or (not shootouts and "penalties" in mentioned and scores[0].margin):
        raise ValueError("counts a shoot-out as goals: write it like 1-1 (4-3 pens)")
    main = next((pair for pair in scores if "extra_time" in pair.kinds), scores[0])
    if not main.margin:
        # Numbers after a draw are its shoot-out if it had one, or if they cannot be a half-time score.
        for pair in scores[scores.index(main) + 1 :]:
            if "penalties" in mentioned or max(float(pair.home), float(pair.away)) > float(main.home):
                shootouts.append(pair)
    return _score(main.home, main.away, shootouts[0].margin if shootouts else 0)


def _score(home: str, away: str, shootout: float) -> CellScore:
    return CellScore(number(home, 0, MAX_GOALS), number(away, 0, MAX_GOALS), shootout)


def _kinds(text: str) -> set[str]:
    return {meanings("scores").get(fold(word), "") for word in text.replace(":", " ").split()}

"""A user's own changes to ratings, such as "Arsenal attack -10%"."""

import math
import re
from typing import NamedTuple, Self

from scoreline.errors import ScorelineError

_MOST_PERCENT = 90
_FORM = re.compile(
    r"\s*(?P<team>.+?)(?:['\u2019]s?)?[\s:,]+(?P<part>attack|offen[sc]e|defen[sc]e)[\s:=]*"
    r"(?P<sign>[-+\u2212\u2013])\s*(?P<percent>\d+(?:[.,]\d+)?)\s*%\s*",
    re.IGNORECASE,
)
_LONGEST_TEXT = 300


class Adjustment(NamedTuple):
    """A change in percent to one team's attack or defense. A negative one makes the team worse."""

    team: str
    part: str
    percent: float

    @classmethod
    def read(cls, text: object) -> Self:
        found = _FORM.fullmatch(text) if isinstance(text, str) and len(text) <= _LONGEST_TEXT else None
        if found is None:
            raise ScorelineError(
                "an adjustment is a team, attack or defense, and a signed percentage, "
                f"as in 'Arsenal attack -10%', not {text!r}"
            )
        percent = float(found["percent"].replace(",", "."))
        if percent > _MOST_PERCENT:
            raise ScorelineError(f"an adjustment may be up to {_MOST_PERCENT}% either way, not {text!r}")
        part = "defense" if found["part"].lower().startswith("def") else "attack"
        return cls(found["team"], part, percent if found["sign"] == "+" else -percent)

    @property
    def shift(self) -> float:
        """What the log of the team's own goals gains, or that of its opponents' goals loses."""
        return math.log1p(self.percent / 100) if self.part == "attack" else -math.log1p(-self.percent / 100)

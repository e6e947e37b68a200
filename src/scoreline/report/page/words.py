"""The page's words, for a reader who knows football and nothing of forecasts."""

import datetime
import re
from collections.abc import Sequence

from scoreline.readers.values.spelling import bundled_table
from scoreline.wording import stage_name, whole_percent

OUTCOMES: dict[str, dict[str, str]] = bundled_table("outcomes.toml")


def aim(name: str, *, is_stage: bool) -> str:
    """Write a stage or an outcome so that it can follow "the chance of"."""
    words = stage_name(name)[:1].lower() + stage_name(name)[1:]
    if is_stage:
        return f"reaching {the(words)}"
    if name.startswith(("top_", "bottom_")):
        return f"a {words.replace(' ', '-')} finish"
    return OUTCOMES["aim"].get(name, words)


def the(stage: str) -> str:
    """Write "the final" and "the round of 16", but "round 1"."""
    return stage if re.fullmatch(r"(round|stage|phase) \d+", stage) else f"the {stage}"


def narrow_name(name: str) -> str:
    """Write the heading of a column on a phone."""
    return OUTCOMES["narrow"].get(name) or stage_name(name).replace("Round of ", "Last ")


def narrow_percent(chance: float) -> str:
    """Write a chance in a column on a phone."""
    if chance in (0, 1):
        return "\N{CHECK MARK}" if chance else "\N{EN DASH}"
    return "<1" if chance < 0.01 else ">99" if chance > 0.99 else whole_percent(chance)


def round_percent(chance: float) -> str:
    """Write a chance that deserves no decimal."""
    return f"{chance:.0%}" if chance in (0, 1) else f"{narrow_percent(chance)}%"


def ordinal(number: int) -> str:
    ending = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def span(positions: Sequence[int]) -> str:
    """Write neighbouring positions as "3rd to 6th"."""
    first, last = ordinal(positions[0]), ordinal(positions[-1])
    return first if first == last else f"{first} {'and' if len(positions) == 2 else 'to'} {last}"


def joined(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def signed(number: int) -> str:
    return f"{number:+d}".replace("-", "\N{MINUS SIGN}") if number else "0"


def long_date(day: datetime.date) -> str:
    return f"{day.day} {day:%B %Y}"


def short_date(day: datetime.date) -> str:
    return f"{day.day} {day:%b}"

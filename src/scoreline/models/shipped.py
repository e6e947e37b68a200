"""The fitted ratings that come with the package."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import msgspec

from scoreline.errors import ScorelineError
from scoreline.files import bundled
from scoreline.models.base import Day, FittedModel
from scoreline.models.poisson.saved import SavedPoisson
from scoreline.readers.teams.sides import SIDES, Sides, sides_named
from scoreline.readers.values.dates import from_day, to_day


class TooEarly(ScorelineError):
    """A day before all the shipped ratings."""

    def __str__(self) -> str:
        return f"{self.args[0]}; fit your own with `results=`"


def shipped_ratings(as_of: Day = None, sides: str = "men") -> FittedModel:
    """Return the newest ratings that come with the package and know no match from `as_of` on.

    Parameters
    ----------
    as_of : date or str, optional
        By default, the newest of all.
    sides : {"men", "women", "clubs"}
        Men's or women's national teams, or men's clubs.

    Returns
    -------
    FittedModel
        Poisson ratings, with their uncertainty.
    """
    sides = sides_named(sides)
    files = sorted(bundled("ratings", sides).glob("????-??-??.json"))
    day = None if as_of is None else from_day(to_day(as_of)).isoformat()
    early_enough = [file for file in files if day is None or file.stem <= day]
    if not early_enough:
        raise TooEarly(f"the earliest shipped ratings are of {files[0].stem} for {SIDES[sides]}, after {day}")
    return _read(early_enough[-1], sides)


@cache
def _read(file: Path, sides: Sides) -> FittedModel:
    return replace(msgspec.json.decode(file.read_bytes(), type=SavedPoisson).restore(), sides=sides)

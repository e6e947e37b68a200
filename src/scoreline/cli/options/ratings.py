"""The options of every command that fits ratings or needs them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, cast

import typer

from scoreline.cli.help import Panel
from scoreline.cli.options.constants import Constants
from scoreline.cli.options.reading import Reading
from scoreline.errors import ScorelineError
from scoreline.forecast.downloads import LATEST
from scoreline.forecast.inputs import named_results, source_names
from scoreline.forecast.request import STARTS, AnyModel, NamedRatings, Request
from scoreline.models.storage import read_ratings
from scoreline.readers.files.text import without_secrets
from scoreline.readers.matches.record import Matches

Sources = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="RESULTS", help="Files, addresses, - for standard input, a league, or latest (the default)."
    ),
]
AsOf = Annotated[str | None, Panel.RESULTS.option("DATE", "Know only matches before this date.")]
Sides = Annotated[
    str | None, Panel.RESULTS.option("WHOSE", "men, women or clubs: whose shipped ratings, or latest results.")
]


@dataclass(frozen=True, kw_only=True)
class RatingOptions:
    """Where ratings come from: what they start from, and the results that they learn from."""

    results: Annotated[
        list[str] | None,
        Panel.RESULTS.option(
            "FILE", "Lock in these results, and learn from them. Repeat it for more, or give latest to download."
        ),
    ] = None
    ratings: Annotated[
        str | None, Panel.RATINGS.option("FILE", "Start from a saved model, your own table, shipped or equal.")
    ] = None
    as_of: AsOf = None
    adjust: Annotated[list[str] | None, Panel.WHAT_IFS.option("CHANGE", 'Change a rating: "Arsenal attack -10%".')] = (
        None
    )
    sides: Sides = None
    constants: Constants
    reading: Reading

    @property
    def _is_file(self) -> bool:
        return self.ratings not in (None, *STARTS)

    def model(self, *, has_results: bool = False) -> AnyModel:
        """Return the argument `model` of the API. A league `has_results` without the option."""
        constants, is_file = self.constants, self._is_file
        usable = ["home_advantage", "draw", "scale"] if is_file else ["home_advantage"]
        if of_a_fit := [f"--{name.replace('_', '-')}" for name in constants.given if name not in usable]:
            if not self.ratings and (self.results or has_results):
                return constants.build()
            advice = "leave out --ratings" if self.ratings else "give --results FILE or --results latest"
            raise ScorelineError(f"{', '.join(of_a_fit)} can only change a fit: {advice}")
        if not self.ratings or not is_file:
            return cast(AnyModel, self.ratings)
        model = read_ratings(self.ratings, constants.home_advantage, draw=constants.draw, scale=constants.scale)
        return NamedRatings(model, source_names([self.ratings]), learns=bool(self.results))

    def keywords(self) -> dict[str, Any]:
        keywords = {"results": self.results, "as_of": self.as_of, "adjust": self.adjust, "sides": self.sides}
        home_advantage = None if self._is_file else self.constants.home_advantage  # a file is read with it
        return keywords | {"home_advantage": home_advantage} | self.reading.keywords


def read_sources(sources: list[str] | None, sides: str | None, reading: Reading) -> Matches:
    """Read the results that a command was given, or else the latest."""
    request = Request.of(None, {"sides": sides, **reading.keywords})
    results = named_results(sources or [LATEST], request.sides, request, whole=True)
    assert results
    return results.matches


def by_name(files: list[str], taken: list[str]) -> dict[str, str]:
    """Call each file by its stem, or by its whole path where that would confuse it with another."""
    paths = {file: without_secrets(file) for file in files}
    stems, named = [Path(path).stem for path in paths.values()], dict[str, str]()
    for number, (stem, (file, path)) in enumerate(zip(stems, paths.items(), strict=True), 1):
        name = stem if [*stems, *taken].count(stem) == 1 else path
        named[f"{name}_{number}" if name in named else name] = file  # two addresses may differ only in their queries
    return named

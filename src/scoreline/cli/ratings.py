"""The options of every command that fits ratings or needs them."""

from dataclasses import dataclass, fields
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
import typer

from scoreline.cli.reading import Reading
from scoreline.data.matches import from_day, to_day
from scoreline.errors import ScorelineError, unknown
from scoreline.models.base import FittedModel
from scoreline.models.fitting import Model
from scoreline.models.shipped import shipped_ratings
from scoreline.models.storage import MODELS, model_named, read_constants, read_ratings
from scoreline.wording import listing

Sources = Annotated[
    list[str] | None,
    typer.Argument(metavar="RESULTS", help="Files of results, - for standard input, or latest (the default)."),
]
AsOf = Annotated[
    str | None, typer.Option(metavar="DATE", help="Know only matches before this date.", rich_help_panel="Ratings")
]


def _constant(description: str, metavar: str = "X") -> Any:
    return typer.Option(metavar=metavar, help=description, rich_help_panel="Constants of the fit")


@dataclass(frozen=True)
class Constants:
    """Which model to fit. Each option wins over the file of constants, and that over the preset."""

    model: Annotated[list[str] | None, _constant(f"{', '.join(MODELS)}.", "NAME")] = None
    constants: Annotated[Path | None, _constant("A file saved by tune.", "FILE")] = None
    preset: Annotated[str | None, _constant("international or league. Chosen from the teams.", "NAME")] = None
    home_advantage: Annotated[float | None, _constant("In log goals; for Elo, in rating points.")] = None
    time_scale: Annotated[float | None, _constant("The age at which a match counts a quarter.", "YEARS")] = None
    half_life: Annotated[float | None, _constant("Exponential decay instead.", "YEARS")] = None
    window: Annotated[float | None, _constant("Leave out older matches.", "YEARS")] = None
    strength_ridge: Annotated[float | None, _constant("The pull of strength to the mean.")] = None
    style_ridge: Annotated[float | None, _constant("The pull of attack and defense together.")] = None
    shared: Annotated[float | None, _constant("The shared-goal term; 0 for independent scores.")] = None
    importance: Annotated[
        list[str] | None, _constant("The weight of a class of matches, such as qualifier.", "CLASS=X")
    ] = None
    match_class: Annotated[list[str] | None, _constant("The class of a competition.", "LABEL=CLASS")] = None
    k: Annotated[list[str] | None, _constant("Elo: the points at stake in a class of matches.", "CLASS=X")] = None
    scale: Annotated[float | None, _constant("Elo: the lead that wins ten times for each loss.")] = None
    draw: Annotated[float | None, _constant("Elo, Bradley-Terry: Davidson's draw parameter.")] = None
    spread: Annotated[float | None, _constant("Bradley-Terry: the prior spread of strengths.")] = None
    drift: Annotated[float | None, _constant("Bradley-Terry: a strength's change in a year.")] = None
    period: Annotated[float | None, _constant("Bradley-Terry: how long a strength holds.", "YEARS")] = None
    without: Annotated[list[str] | None, _constant("Bradley-Terry: leave out a term, such as dynamic.", "TERM")] = None

    @property
    def given(self) -> list[str]:
        """The names of the options that were given."""
        return [part.name for part in fields(self) if getattr(self, part.name) not in (None, [])]

    def build(self) -> Model[Any]:
        """Return the model to fit."""
        model, *others = self.build_all()
        if others:
            raise ScorelineError("give --model once: only backtest compares models")
        return model

    def build_all(self) -> list[Model[Any]]:
        """Return each model that was named."""
        models = [model_named(name) for name in self.model or ["poisson"]]
        if self.constants:
            saved = read_constants(self.constants)
            if self.model and saved.name not in [model.name for model in models]:
                raise ScorelineError(f"{self.constants} holds constants of {saved.name}, which --model does not name")
            if self.preset and saved.constants.get("preset", self.preset) != self.preset:
                raise ScorelineError(f"{self.constants} has a preset of its own: leave out --preset")
            models = [saved if model.name == saved.name or not self.model else model for model in models]
        # Among several models, the constants are those of the first.
        return [models[0].changed(self._values()), *models[1:]]

    def _values(self) -> dict[str, Any]:
        values = {name: getattr(self, name) for name in self.given if name not in ("model", "constants")}
        for name in values.keys() & {"importance", "k"}:
            pairs = assignments(f"--{name}", ",".join(values[name]).split(","), "qualifier=1.5")
            try:
                values[name] = {kind: float(number) for kind, number in pairs.items()}
            except ValueError:
                raise ScorelineError(f"--{name} takes numbers, not {', '.join(pairs.values())}") from None
        for term in ",".join(values.pop("without", [])).replace(",", " ").replace("-", "_").lower().split():
            from scoreline.models.bradley_terry import TERMS

            if term not in TERMS:
                raise unknown("term", term, TERMS)
            values[term] = False
        if classes := values.pop("match_class", None):
            values["classes"] = assignments("--match-class", classes, "'Gulf Cup=continental'")
        return values


@dataclass(frozen=True, kw_only=True)
class Ratings:
    """Where ratings come from: the shipped ones, a fit of --results, or a file of --ratings."""

    results: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Fit ratings to these results, or to latest.", rich_help_panel="Ratings"),
    ] = None
    ratings: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="A saved model, or your own table.", rich_help_panel="Ratings"),
    ] = None
    as_of: AsOf = None
    constants: Constants
    reading: Reading

    def __post_init__(self) -> None:
        if self.results and self.ratings:
            raise ScorelineError("give --results to fit ratings, or --ratings to read them, but not both")

    @property
    def day(self) -> date | None:
        """The date of --as-of."""
        return None if self.as_of is None else from_day(to_day(self.as_of))

    def read(self) -> pd.DataFrame | None:
        """Return the results, if any were given. They are read once."""
        return self._results

    def load(self, default_as_of: date | None = None) -> tuple[FittedModel, str]:
        """Return the ratings, and a line that says where they came from and how old they are."""
        return self.load_as_of(self.day or default_as_of)

    def load_as_of(self, as_of: date | None) -> tuple[FittedModel, str]:
        usable = ["home_advantage", *["draw", "scale"] * bool(self.ratings)]
        idle = [f"--{name.replace('_', '-')}" for name in self.constants.given if name not in usable]
        if idle and not self.results:
            raise ScorelineError(f"{', '.join(idle)} can only change a fit: give --results FILE or --results latest")
        home_advantage = self.constants.home_advantage
        model: FittedModel
        if self.results:
            model = self.constants.build().fit(self.read(), as_of)  # type: ignore[arg-type]
            origin = f"fitted to {source_names(self.results)}"
        elif self.ratings:
            model = read_ratings(self.ratings, home_advantage, draw=self.constants.draw, scale=self.constants.scale)
            origin = f"from {source_names([self.ratings])}"
            if self.day and model.last_match and model.last_match >= self.day:
                raise ScorelineError(
                    f"{self.ratings} knows matches up to {model.last_match}, which --as-of {self.day} rules out"
                )
        else:
            model, origin = shipped_ratings(as_of), "as shipped"
            if home_advantage is not None:
                model = model.with_home_advantage(home_advantage)
        if model.last_match:
            origin += f", up to {model.last_match}"
        elif home_advantage is None and model.name == "poisson":
            origin += ", with no home advantage"
        return model, f"{model.title} ratings {origin}"

    @cached_property
    def _results(self) -> pd.DataFrame | None:
        return self.reading.results(self.results) if self.results else None


def source_names(sources: list[str]) -> str:
    """Name files briefly."""
    spoken = {"-": "standard input", "latest": "the latest results"}
    return listing([spoken.get(source, Path(source).name) for source in sources], 2)


def by_name(files: list[str], taken: list[str]) -> dict[str, str]:
    """Call each file by its stem, or by its whole path where that would confuse it with another."""
    stems = [Path(file).stem for file in files]
    return {stem if [*stems, *taken].count(stem) == 1 else file: file for stem, file in zip(stems, files, strict=True)}


def assignments(option: str, texts: list[str], example: str) -> dict[str, str]:
    pairs = {}
    for text in texts:
        key, _, value = (part.strip() for part in text.rpartition("="))
        if not key or not value or key in pairs:
            raise ScorelineError(f"{option} takes each name once with its value, as in {example}, not {text!r}")
        pairs[key] = value
    return pairs

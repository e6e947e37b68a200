"""The options that choose a model and its constants."""

from dataclasses import dataclass
from typing import Annotated, Any

from scoreline.cli.help import Panel
from scoreline.errors import ScorelineError, unknown
from scoreline.models.fitting import Model
from scoreline.models.storage import MODELS, model_named, read_constants
from scoreline.readers.files.text import without_secrets
from scoreline.wording import as_key


def _constant(description: str, metavar: str = "X") -> Any:
    return Panel.CONSTANTS.option(metavar, description)


@dataclass(frozen=True)
class Constants:
    """Which model to fit. Each option wins over the file of constants, and that over the preset."""

    model: Annotated[list[str] | None, _constant(f"{', '.join(MODELS)}. fit --help lists all constants.", "NAME")] = (
        None
    )
    constants: Annotated[str | None, _constant("A file saved by tune.", "FILE")] = None
    preset: Annotated[
        str | None, _constant("international, league or plain-league. Chosen from the teams.", "NAME")
    ] = None
    goals_only: Annotated[bool, Panel.CONSTANTS.flag("--goals-only", "Leave out shots, expected goals and odds.")] = (
        False
    )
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
    set: Annotated[list[str] | None, _constant("Any other constant, as in earlier_odds.weight=500.", "NAME=X")] = None
    k: Annotated[list[str] | None, _constant("Elo: the points at stake in a class of matches.", "CLASS=X")] = None
    scale: Annotated[float | None, _constant("Elo: the lead that wins ten times for each loss.")] = None
    draw: Annotated[float | None, _constant("Elo, Bradley-Terry: Davidson's draw parameter.")] = None
    spread: Annotated[float | None, _constant("Bradley-Terry: the prior spread of strengths.")] = None
    drift: Annotated[float | None, _constant("Clubs, Bradley-Terry: a strength's change in a year.")] = None
    period: Annotated[float | None, _constant("Bradley-Terry: how long a strength holds.", "YEARS")] = None
    without: Annotated[list[str] | None, _constant("Leave out divisions, or a term of Bradley-Terry.", "TERM")] = None

    @property
    def given(self) -> list[str]:
        """The names of the options that were given."""
        return [name for name, value in vars(self).items() if value is not None and value is not False]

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
            saved, file = read_constants(self.constants), without_secrets(self.constants)
            if self.model and saved.name not in [model.name for model in models]:
                raise ScorelineError(f"{file} holds constants of {saved.name}, which --model does not name")
            if self.preset and saved.constants.get("preset", self.preset) != self.preset:
                raise ScorelineError(f"{file} has a preset of its own: leave out --preset")
            models = [saved if model.name == saved.name or not self.model else model for model in models]
        # Among several models, the constants are those of the first.
        return [models[0].changed(self._values(models[0])), *models[1:]]

    def _values(self, model: Model[Any]) -> dict[str, Any]:
        values = {name: getattr(self, name) for name in self.given if name not in ("model", "constants")}
        for name in values.keys() & {"importance", "k", "set"}:
            example = "shots.weight=3" if name == "set" else "qualifier=1.5"
            pairs = _assignments(f"--{name}", ",".join(values[name]).split(","), example)
            try:
                values[name] = {kind: float(number) for kind, number in pairs.items()}
            except ValueError:
                raise ScorelineError(f"--{name} takes numbers, not {', '.join(pairs.values())}") from None
        for name, value in values.pop("set", {}).items():
            if values.setdefault(as_key(name), value) != value:
                raise ScorelineError(f"--set gives {name} another value than its own option does: give one")
        for term in ",".join(values.pop("without", [])).replace(",", " ").replace("-", "_").lower().split():
            if term not in model.terms:
                raise unknown(f"term of {model.name}", term, model.terms)
            values[term] = False
        if classes := values.pop("match_class", None):
            values["classes"] = _assignments("--match-class", classes, "'Gulf Cup=continental'")
        return values


def _assignments(option: str, texts: list[str], example: str) -> dict[str, str]:
    pairs = {}
    for text in texts:
        key, _, value = (part.strip() for part in text.rpartition("="))
        if not key or not value or key in pairs:
            raise ScorelineError(f"{option} takes each name once with its value, as in {example}, not {text!r}")
        pairs[key] = value
    return pairs

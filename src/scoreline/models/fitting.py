"""What every way of rating teams shares: it holds constants, and fitting it gives a `FittedModel`."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, NoReturn, Self

import numpy as np
import pandas as pd

from scoreline.errors import Note, unknown, warn
from scoreline.models.base import Day, FittedModel
from scoreline.models.history import History, islands_of
from scoreline.models.limits import Range
from scoreline.models.saved import Fitted
from scoreline.readers.arrays import Floats, Integers
from scoreline.readers.matches.record import Matches
from scoreline.readers.matches.rows import validate
from scoreline.readers.teams.spellings import Roster
from scoreline.readers.values.dates import to_day

Results = pd.DataFrame | Matches


class Pull(NamedTuple):
    """Some matches, and the slope of a loss along the log of each side's expected goals in them."""

    home: Integers
    away: Integers
    advantage: Floats
    by_log_rate: Floats  # a row for the home side and one for the away side


@dataclass(frozen=True, kw_only=True, repr=False)
class Model(ABC, Generic[Fitted]):
    """A way to rate teams. Its fields are its constants, and None leaves one to the data."""

    name: ClassVar[str]
    terms: ClassVar[tuple[str, ...]] = ()  # the parts that a constant of False leaves out
    window: float = math.inf  # the years of results that are used
    classes: Mapping[str, str] = field(default_factory=dict)

    def fit(self, results: Results, as_of: Day = None) -> Fitted:
        """Rate teams from the matches before a date.

        Parameters
        ----------
        results : DataFrame or Matches
            As `read_results` gives them.
        as_of : date or str, optional
            Nothing from this day on is known. By default, the day after the last match played.

        Returns
        -------
        FittedModel
            Its `notes` are given as warnings too.
        """
        (fitted,) = self.fit_each(results, [as_of])
        return fitted

    def fit_each(self, results: Results, dates: Iterable[Day]) -> list[Fitted]:
        """Return what `fit` would on each of several dates, doing only once what the dates have in common.

        Parameters
        ----------
        results : DataFrame or Matches
        dates : list of date or str
            Each is an `as_of`.

        Returns
        -------
        list of FittedModel
        """
        matches = self.prepare(validate(results))
        fits = [self.fit_quietly(matches, as_of) for as_of in dates]
        warn(*matches.notes, *(note for fitted in fits[-1:] for note in fitted.notes))
        return fits

    def fit_quietly(self, matches: Matches, as_of: Day = None) -> Fitted:
        """Fit as `fit` does, and leave the cautions in the ratings' `notes` without a warning."""
        history = self.history(self.prepare(matches), None if as_of is None else to_day(as_of))
        return replace(
            self.settle(history).rate(history),
            islands=islands_of(history.matches.teams, history.pairings.first, history.pairings.second),
            sides="women" if history.is_of_women else None,
            notes=self.notes(history),
        )

    @abstractmethod
    def rate(self, history: History, start: Fitted | None = None) -> Fitted:
        """Fit a settled model.

        Tuning gives a `start`: a fit of the same history with nearby constants. Less precision will do then.
        """

    @abstractmethod
    def ranges(self, history: History) -> dict[str, Range]:
        """Return the constants of a settled model that can be tuned on this history, by the keys of `changed`."""

    def prepare(self, matches: Matches) -> Matches:
        """Work out once what a fit on any date needs of each match. No match may learn from another here."""
        return matches

    def history(self, matches: Matches, day: int | None) -> History:
        """Return what the model would know on a day."""
        return History.before(matches, day, self.window)

    def settle(self, history: History) -> Self:
        """Return the model with the constants filled in that it left to the kind of data."""
        return self

    def other_forms(self) -> list[Self]:
        """Return the settled model in its other forms, which a tuning of all constants tries as well."""
        return []

    def effects(self, history: History, fitted: Fitted, nudged: Mapping[str, Self], pull: Pull) -> Floats:
        """Return how much a loss changes, by way of the goal rates, under each model with one constant nudged."""

        def log_rates(ratings: FittedModel) -> Floats:
            return np.log(ratings.goal_rates(pull.home, pull.away, pull.advantage))

        now = log_rates(fitted)
        changes = (log_rates(model.rate(history, fitted)) - now for model in nudged.values())
        return np.array([np.vdot(change, pull.by_log_rate) for change in changes])

    def notes(self, history: History) -> tuple[Note, ...]:
        """Return what a user should know about fitting this history, such as a label with a class but no match."""
        known = Roster(history.matches.labels)
        return tuple(str(unknown("label", label, known.names)) for label in self.classes if known.find(label) is None)

    @property
    def constants(self) -> dict[str, Any]:
        """The constants that are set."""
        return {name: value for name, value in self._values.items() if value is not None and value != {}}

    def changed(self, values: Mapping[str, Any]) -> Self:
        """Return the model with other constants. A key such as ``importance.qualifier`` sets one entry of a table."""
        current = self._values
        for key, value in values.items():
            name, _, entry = key.partition(".")
            is_table = isinstance(current.get(name), dict)
            if name not in current or (entry and not is_table):
                raise unknown(f"{self.name} constant", key, current)
            if entry:
                value = {entry: value}
            current[name] = current[name] | value if is_table and isinstance(value, dict) else value
        return type(self)(**current)

    def __repr__(self) -> str:
        """Show only the constants that differ from those of a call without arguments."""
        plain = type(self)()
        shown = []
        for name, value in self.constants.items():
            usual = plain._values[name]
            own = {key: one for key, one in value.items() if one != usual.get(key)} if type(value) is dict else value
            if own not in (usual, {}):
                shown.append(f"{name}={own!r}")
        return f"{type(self).__name__}({', '.join(shown)})"

    if not TYPE_CHECKING:  # which would take every name for an attribute

        def __getattr__(self, name: str) -> NoReturn:
            """Tell someone who asks an unfitted model for ratings or a forecast what to call."""
            hint = f": it is not fitted, so call .fit(results).{name}" if hasattr(FittedModel, name) else ""
            raise AttributeError(f"{type(self).__name__} has no {name!r}{hint}")

    @property
    def _values(self) -> dict[str, Any]:
        return {part.name: getattr(self, part.name) for part in fields(self)}


@dataclass(frozen=True, kw_only=True, repr=False)
class ModelWithPresets(Model[Fitted]):
    """A model whose constants left at None depend on whether it rates national teams or a league."""

    presets: ClassVar[Mapping[str, Mapping[str, Any]]]
    preset: str | None = None

    def __post_init__(self) -> None:
        if self.preset not in (None, *self.presets):
            raise unknown("preset", str(self.preset), self.presets)

    def defaults(self, preset: str) -> Mapping[str, Any]:
        """Return the constants that the model has under a preset, where it sets none of its own."""
        return self.presets[preset]

    def settle(self, history: History) -> Self:
        preset = self.preset or ("international" if history.is_international else "league")
        return type(self)(preset=preset, **self.defaults(preset)).changed(self.constants)

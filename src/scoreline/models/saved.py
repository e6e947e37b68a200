"""The keys that every saved model has, and how keys and the fields of ratings turn into each other."""

from dataclasses import fields
from datetime import date
from typing import TYPE_CHECKING, Any, Self, TypeVar

import msgspec
import numpy as np

from scoreline.errors import ScorelineError
from scoreline.models.limits import bounded
from scoreline.readers.arrays import Floats
from scoreline.readers.teams.sides import Sides
from scoreline.readers.teams.spellings import Roster

if TYPE_CHECKING:
    from scoreline.models.base import FittedModel

VERSION = 3  # the newest

Fitted = TypeVar("Fitted", bound="FittedModel")


class Saved(msgspec.Struct, kw_only=True, tag_field="model", forbid_unknown_fields=True, omit_defaults=True):
    """A fitted model as JSON. Each model adds its own keys, under the tag of its name."""

    version: int
    teams: list[str]
    as_of: date | None
    last_match: date | None
    islands: tuple[tuple[str, ...], ...]
    adjustments: tuple[str, ...] = ()
    sides: Sides | None = None  # came with version 3

    @classmethod
    def of(cls, model: "FittedModel", **own: Any) -> Self:
        """Take each key that is not among its `own` from the model's attribute of that name."""
        own |= {"version": 1, "teams": list(model.teams.names)}
        taken = {key: getattr(model, key) for key in cls.__struct_fields__ if key not in own}
        saved = cls(**own, **{key: one.tolist() if isinstance(one, np.ndarray) else one for key, one in taken.items()})
        # Most keys with defaults came with version 2. A file that needs none of them opens in any release.
        if any(not key.required and getattr(saved, key.name) != key.default for key in msgspec.structs.fields(cls)):
            saved.version = VERSION if saved.sides else 2
        return saved

    def by_team(self, name: str, values: list[float], limit: float = 1e15) -> Floats:
        """Check a list that has a number for each team."""
        if len(values) != len(self.teams) or not values:
            raise ScorelineError(f"{name} has {len(values)} values for {len(self.teams)} teams")
        for place in np.flatnonzero(~(np.abs(values) <= limit)):
            bounded(f"the {name} of {self.teams[place]}", values[place], -limit, limit)
        return np.array(values, float)

    def as_ratings(self, kind: type[Fitted], **own: Any) -> Fitted:
        """Make ratings, taking each field that is not among their `own` from the key of that name."""
        taken = {part.name: getattr(self, part.name) for part in fields(kind) if part.name in self.__struct_fields__}
        own["teams"] = Roster(self.teams)
        return kind(**taken | own)

    def restore(self) -> "FittedModel":
        raise NotImplementedError

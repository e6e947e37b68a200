"""Models by name, and in files: fitted ones as JSON, and constants as TOML."""

import json
import math
import tomllib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pkgutil import resolve_name
from typing import Any

import msgspec
import pandas as pd

from scoreline.errors import ScorelineError, unknown, warn
from scoreline.files import FilePath, write_file
from scoreline.models.base import FittedModel
from scoreline.models.fitting import Model
from scoreline.models.poisson.ratings import PoissonRatings
from scoreline.models.saved import VERSION, Saved
from scoreline.readers.files.limits import MAX_TOML_BYTES
from scoreline.readers.files.text import Content, read_file
from scoreline.readers.ratings import read_rating_table
from scoreline.readers.values.spelling import fold

# By module and class, so that a command loads only the model that it uses.
MODELS = {
    "poisson": "poisson.model:Poisson",
    "elo": "elo.model:Elo",
    "bradley-terry": "bradley_terry.model:BradleyTerry",
}
SAVED = {
    "poisson": "poisson.saved:SavedPoisson",
    "elo": "elo.ratings:SavedElo",
    "bradley-terry": "bradley_terry.ratings:SavedBradleyTerry",
    "consensus": "consensus.abilities:SavedAbilities",
}
MAX_TABLE_RATE = 1000
_CONSTANTS_VERSION = 1


def model_named(name: str) -> Model[Any]:
    """Return a model with its default constants."""
    model: Model[Any] = _lookup(name, MODELS)()
    return model


def read_ratings(
    source: FilePath | pd.DataFrame,
    home_advantage: float | None = None,
    *,
    draw: float | None = None,
    scale: float | None = None,
) -> FittedModel:
    """Read a saved model, or your own table of ratings.

    Parameters
    ----------
    source : path or DataFrame
        A saved model, a table of ``team, attack, defense``, or a table of Elo ratings: ``team, rating``. From the
        first table, goals are independent with the log rate ``attack - opponent's defense``.
    home_advantage : float, optional
        What the home side's log rate gains and the visitors' loses. By default a saved model's own, or else 0. For
        Elo it is in rating points, and 100 by default.
    draw, scale : float, optional
        The other two constants of an Elo forecast.

    Returns
    -------
    FittedModel
    """
    if isinstance(source, pd.DataFrame):
        model = _from_table(source)
    else:
        model, notes = read_file(source, lambda content: _restore(content) or _from_table(content))
        model = replace(model, notes=(*notes, *model.notes))
    warn(*model.notes)
    for name, value in {"draw": draw, "scale": scale}.items():
        if value is not None:
            if not hasattr(model, name):
                raise ScorelineError(f"{model.title} ratings have no `{name}=` to set")
            model = replace(model, **{name: value})  # type: ignore[arg-type]
    return model if home_advantage is None else model.with_home_advantage(home_advantage)


def read_constants(path: FilePath) -> Model[Any]:
    """Read a model's constants from a TOML file, as `tune` saves it.

    Parameters
    ----------
    path : path

    Returns
    -------
    Model
        Ready to fit. What the file leaves out keeps its default.
    """
    model, notes = read_file(path, _constants_in, MAX_TOML_BYTES)
    warn(*notes)
    return model


def _constants_in(content: Content) -> Model[Any]:
    text = content.string()
    with _blaming(content.name):
        constants = tomllib.loads(text)
        _check_version(constants.pop("version", _CONSTANTS_VERSION), _CONSTANTS_VERSION)
        return model_named(constants.pop("model", "poisson")).changed(constants)


def write_constants(path: FilePath, model: Model[Any]) -> None:
    """Write a model's constants as TOML."""
    write_file(path, msgspec.toml.encode({"version": _CONSTANTS_VERSION, "model": model.name, **model.constants}))


def _restore(content: Content) -> FittedModel | None:
    """Return the saved model in a file, or None if it holds something else."""
    try:
        document = json.loads(content.data)
    except (ValueError, RecursionError):
        return None
    if not isinstance(document, dict) or "model" not in document:
        return None
    with _blaming(content.name):
        _check_version(document.get("version"), VERSION)
        saved: Saved = msgspec.convert(document, _lookup(document["model"], SAVED))
        keys = Counter(map(fold, saved.teams))
        if repeated := [team for team in saved.teams if keys[fold(team)] > 1]:
            raise ScorelineError(f"{repeated[0]} is in teams twice")
        return saved.restore()


def _from_table(source: Content | pd.DataFrame) -> FittedModel:
    table = read_rating_table(source)
    notes = table.attrs.pop("notes")
    with _blaming(source.name if isinstance(source, Content) else "the ratings"):
        if table.empty:
            raise ScorelineError("there are no teams")
        if "rating" in table:
            from scoreline.models.elo.ratings import EloRatings

            return replace(EloRatings.from_table(table), notes=notes)
        best, worst = table["attack"].idxmax(), table["defense"].idxmin()
        if table["attack"].max() - table["defense"].min() > math.log(MAX_TABLE_RATE):
            raise ScorelineError(
                f"the attack of {best} against the defense of {worst} means over {MAX_TABLE_RATE:,} goals a match; "
                "ratings are logarithms, usually between -3 and 3"
            )
        return replace(PoissonRatings.from_table(table), notes=notes)


def _lookup(name: object, known: dict[str, str]) -> Any:
    if (key := str(name).lower().replace("_", "-")) not in known:
        raise unknown("model", str(name), known)
    return resolve_name(f"scoreline.models.{known[key]}")


def _check_version(version: object, newest: int) -> None:
    if type(version) is not int or version < 1:
        raise ScorelineError(f"version must be a whole number from 1, not {version!r}")
    if version > newest:
        raise ScorelineError(f"it has version {version}, and this scoreline reads up to {newest}: upgrade scoreline")


@contextmanager
def _blaming(name: object) -> Iterator[None]:
    try:
        yield
    except (ScorelineError, msgspec.ValidationError, tomllib.TOMLDecodeError, RecursionError) as error:
        raise ScorelineError(f"{name}: {error}") from None

"""Football forecasts: rate teams from results, then play matches and whole tournaments."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from scoreline.data.download import international_results as international_results
    from scoreline.data.results import read_fixtures as read_fixtures
    from scoreline.data.results import read_results as read_results
    from scoreline.errors import ScorelineError as ScorelineError
    from scoreline.errors import ScorelineWarning as ScorelineWarning
    from scoreline.models.poisson import Poisson as Poisson
    from scoreline.models.shipped import shipped_ratings as shipped_ratings
    from scoreline.models.storage import read_constants as read_constants
    from scoreline.models.storage import read_ratings as read_ratings

# Names load on first use, so that `import scoreline` does not wait for pandas.
_MODULES = {
    "ScorelineError": "errors",
    "ScorelineWarning": "errors",
    "international_results": "data.download",
    "read_fixtures": "data.results",
    "read_results": "data.results",
    "Poisson": "models.poisson",
    "read_ratings": "models.storage",
    "read_constants": "models.storage",
    "shipped_ratings": "models.shipped",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__

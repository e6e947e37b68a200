"""The four classes of match, by the label of the competition."""

from collections.abc import Iterable, Mapping

from scoreline.data.teams import fold

CLASSES = ("friendly", "qualifier", "continental", "world_cup")

_CONTINENTAL = (
    *("UEFA Euro", "Copa América", "African Cup of Nations", "AFC Asian Cup", "Gold Cup"),
    *("CONCACAF Championship", "Oceania Nations Cup", "Confederations Cup"),
)
_FINALS = {"FIFA World Cup": "world_cup"} | dict.fromkeys(_CONTINENTAL, "continental")
_KNOWN = {fold(label): kind for label, kind in _FINALS.items()}
_KNOWN |= {fold(f"{label} qualification"): "qualifier" for label in _FINALS}


def classify(labels: Iterable[str], own: Mapping[str, str]) -> list[str]:
    """Return the class of each label. The user's `own` classes win over the built-in ones."""
    known = _KNOWN | {fold(label): kind for label, kind in own.items()}
    return [known.get(key, "qualifier" if "nationsleague" in key else "friendly") for key in map(fold, labels)]

"""Sets of options that several commands share."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from typing import Any


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Let a command take a dataclass as a parameter: its fields become options. Groups may nest."""

    @functools.wraps(command)
    def run(**options: Any) -> None:
        _call(command, options)

    run.__signature__ = inspect.Signature(list(_options(command).values()))  # type: ignore[attr-defined]
    run.__annotations__ = {name: option.annotation for name, option in _options(command).items()}
    return run


def _options(target: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    found = {}
    for name, parameter in inspect.signature(target).parameters.items():
        if _is_group(parameter):
            found.update(_options(parameter.annotation))
        else:
            found[name] = parameter.replace(kind=parameter.KEYWORD_ONLY)
    return found


def _call(target: Callable[..., Any], options: dict[str, Any]) -> Any:
    parameters = inspect.signature(target).parameters.items()
    return target(**{name: _call(p.annotation, options) if _is_group(p) else options[name] for name, p in parameters})


def _is_group(parameter: inspect.Parameter) -> bool:
    return isinstance(parameter.annotation, type) and dataclasses.is_dataclass(parameter.annotation)

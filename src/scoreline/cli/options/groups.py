"""Sets of options that several commands share, and the check that every command's files get."""

import dataclasses
import functools
import inspect
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from scoreline.errors import ScorelineError
from scoreline.files import check_writable

_WRITTEN = ("output", "plot", "save", "save_aliases", "predictions")  # the options that name a file to write
_NOT_WRITTEN = (".xlsx", ".xls", ".ods", ".parquet", ".zip", ".gz")  # formats that are only read


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Let a command take a dataclass as a parameter: its fields become options. Groups may nest."""

    @functools.wraps(command)
    def run(**options: Any) -> None:
        _check_outputs(options)
        _call(command, options)

    run.__signature__ = inspect.Signature(list(_options(command).values()))  # type: ignore[attr-defined]
    run.__annotations__ = {name: option.annotation for name, option in _options(command).items()}
    return run


def _check_outputs(options: dict[str, Any]) -> None:
    """Stop before the work if an output cannot be written, or would replace another file of the command."""
    given = [value if isinstance(value, list) else [value] for name, value in options.items() if name not in _WRITTEN]
    named = {_place(value) for values in given for value in values if isinstance(value, str | Path)}
    taken = set(filter(os.path.isfile, named))
    reads_input = any("-" in values for values in given)
    for target in filter(None, map(options.get, _WRITTEN)):
        if str(target) == "-":
            raise ScorelineError("- is no name for a file to write. Without -o, a table goes to standard output")
        if Path(target).suffix.lower() in _NOT_WRITTEN:
            raise ScorelineError(f"{target} would be no {Path(target).suffix} file: end a table's name in .csv")
        place = _place(target)
        if (place in taken and not Path(place).is_char_device()) or (reads_input and _is_standard_input(place)):
            raise ScorelineError(f"writing {target} would replace another file of this command")
        check_writable(target)
        taken.add(place)


def _is_standard_input(place: str) -> bool:
    try:
        return Path(place).is_file() and os.path.samestat(os.fstat(sys.stdin.fileno()), Path(place).stat())
    except (OSError, ValueError):  # the input is no file at all
        return False


def _place(name: str | Path) -> str:
    return os.path.realpath(os.path.expanduser(name))  # noqa: PTH111 (Path raises for a team named ~x)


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

"""The list of commands, and what all of them do with errors and notes."""

import ast
import errno
import re
import sys
import warnings
from functools import cache, partial
from importlib import import_module
from importlib.resources import files
from io import StringIO
from typing import Annotated

import typer

import scoreline
from scoreline.cli import COMMANDS
from scoreline.cli.help import Command, CommandList
from scoreline.cli.options.groups import with_groups
from scoreline.errors import ScorelineError, ScorelineWarning

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_OPTIONS = {"deductions": "--deduct", "hosts": "--host"}  # those not named after their keyword
_TAKE_RESULTS = ("fit", "tune", "backtest", "check")  # as their argument, and not as an option


def build(arguments: list[str]) -> typer.Typer:
    """Return the application, with as much of it loaded as these arguments need."""
    app = typer.Typer(cls=CommandList, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(_scoreline)
    # Load only the command that is run: the others would bring in SciPy for nothing, and a list of them, pandas.
    for name in [name for name in COMMANDS if [name] == arguments[:1]] or COMMANDS:
        if arguments in (["--help"], ["--version"]):
            app.command(name, help=_description(name))(lambda: None)
        else:
            command = getattr(import_module(f"scoreline.cli.commands.{name}"), name)
            app.command(name, cls=Command)(with_groups(command))
    return app


def run(app: typer.Typer, arguments: list[str]) -> None:
    """Run the command, and exit."""
    note_once = cache(partial(_note, app))  # a file's notes come when it is read, and again with what is made from it
    with warnings.catch_warnings():
        warnings.simplefilter("default", ScorelineWarning)
        warnings.showwarning = lambda message, *_, **__: note_once(f"Note: {message}")
        try:
            app(arguments, prog_name="scoreline")
        except ScorelineError as error:
            note_once(f"Error: {error}")
            sys.exit(1)
        except OSError as error:
            if error.errno not in _NO_ROOM:
                raise
            note_once(f"Error: cannot write the output: {error.strerror}")
            sys.stdout = StringIO()  # or Python would try again on its way out, with a traceback
            sys.exit(1)


def _description(command: str) -> str | None:
    """Read a command's docstring without importing it, which would make `--help` three times as slow."""
    module = ast.parse(files("scoreline.cli").joinpath("commands", f"{command}.py").read_bytes())
    return next(ast.get_docstring(f) for f in module.body if isinstance(f, ast.FunctionDef) and f.name == command)


def _note(app: typer.Typer, message: str) -> None:
    """Print a message, with each keyword that it names, written as `as_of=`, turned into the command's option."""
    from scoreline.cli.options.output import note

    def option(keyword: re.Match[str]) -> str:
        if keyword[1] == "results" and app.registered_commands[0].name in _TAKE_RESULTS:
            return "the argument RESULTS"
        return _OPTIONS.get(keyword[1], "--" + keyword[1].replace("_", "-"))

    text = re.sub(r'`model="(\w+)"`', r"--ratings \1", message)
    note(re.sub(r"`([a-z_]+)=`", option, text))


def _print_version(asked: bool) -> None:
    if asked:
        print(f"scoreline {scoreline.__version__}", flush=True)
        raise typer.Exit


def _scoreline(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Football forecasts: rate teams from results, then play matches and whole tournaments.

    Example: scoreline simulate world-cup-2026
    """

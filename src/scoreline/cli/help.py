"""How `--help` is laid out: what a job needs most comes first."""

from enum import StrEnum
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup, TyperOption


class Panel(StrEnum):
    """The boxes of a command's help, in their order."""

    RESULTS = "Results"
    WHAT_IFS = "What-ifs"
    OUTPUT = "Output"
    SIMULATION = "Simulation"
    RATINGS = "Ratings"
    LEAGUE = "A league"
    CONSTANTS = "Constants of the fit"
    READING = "Reading files"
    WORKERS = "Workers"

    def option(self, metavar: str, description: str, *names: str, **details: Any) -> Any:
        """Return an option that is listed in this box."""
        return typer.Option(*names, metavar=metavar, help=description, rich_help_panel=self.value, **details)

    def flag(self, name: str, description: str) -> Any:
        """Return one that takes no value."""
        return self.option("", description, name)


_FOR_CUPS = ("hosts", "redraw", "sides")
_ABOUT_FITTING = ("fit", "tune", "backtest")  # the other commands take every constant too, but list only these:
_EVERYDAY_CONSTANTS = ("model", "constants", "preset", "goals_only", "home_advantage", "time_scale")


class Command(TyperCommand):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        order = [None, *([Panel.LEAGUE] if self.name == "season" else []), *Panel]
        self.params.sort(key=lambda option: order.index(_panel(option)))
        for option in self.params:
            if isinstance(option, TyperOption) and self._leaves_out(option):
                option.hidden = True
        _strip_flags(self.get_params(ctx))
        super().format_help(ctx, formatter)

    def _leaves_out(self, option: TyperOption) -> bool:
        if _panel(option) is Panel.CONSTANTS:
            return self.name not in _ABOUT_FITTING and option.name not in _EVERYDAY_CONSTANTS
        return self.name == "season" and option.name in _FOR_CUPS


class CommandList(TyperGroup):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        _strip_flags(self.get_params(ctx))
        super().format_help(ctx, formatter)


def _panel(option: Any) -> Panel | None:
    return next((panel for panel in Panel if panel == option.rich_help_panel), None)


def _strip_flags(options: list[Any]) -> None:
    """Typer writes <bool> after a flag, as if it took a value."""
    for option in options:
        if getattr(option, "is_flag", False):
            option.metavar = ""

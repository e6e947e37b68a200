"""The keys of a tournament file, as written. docs/tournaments.md describes them."""

import datetime
import re
import tomllib
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from scoreline.errors import ScorelineError
from scoreline.tournament.rules import AwayGoals, ExtraTime

VERSION = 1

Name = Annotated[str, Meta(pattern=r"\S", max_length=200)]
Points = Annotated[int, Meta(ge=0, le=10)]


class BestFile(Struct, forbid_unknown_fields=True):
    position: Annotated[int, Meta(ge=1)]
    places: Annotated[list[Name], Meta(min_length=1)]
    tie_breaks: tuple[str, ...] = ("goal_difference", "goals")
    table: dict[str, str] = {}


class StageFile(Struct, forbid_unknown_fields=True, kw_only=True):
    name: Name
    legs: Annotated[int, Meta(ge=1, le=4)] = 1
    host: Name | None = None
    hosts: dict[Name, list[str | int]] = {}


class GroupStageFile(StageFile, tag="groups", kw_only=True):
    groups: Annotated[dict[Name, Annotated[list[Name], Meta(min_length=2)]], Meta(min_length=1)]
    fixtures: list[Name] = []
    win: Points = 3
    draw: Points = 1
    starting_points: dict[Name, Annotated[int, Meta(ge=-1000, le=1000)]] = {}
    tie_breaks: tuple[str, ...] = ("goal_difference", "goals")
    restart: bool = False
    best: list[BestFile] = []


class KnockoutStageFile(StageFile, tag="ties", kw_only=True):
    ties: Annotated[dict[Name, Name], Meta(min_length=1)]
    extra_time: ExtraTime = "full"
    away_goals: AwayGoals = "never"


class TournamentFile(Struct, forbid_unknown_fields=True):
    version: Annotated[int, Meta(ge=1)]
    name: Name
    stage: Annotated[list[GroupStageFile | KnockoutStageFile], Meta(min_length=1)]
    label: Name | None = None
    start: datetime.date | None = None
    end: datetime.date | None = None
    host: Name | None = None
    home_advantage: dict[Name, dict[Name, Annotated[float, Meta(ge=0, le=2)]]] = {}
    outcomes: dict[Name, Annotated[list[Name], Meta(min_length=1)]] = {}


def parse(text: str) -> TournamentFile:
    """Read TOML, and check each key and the kind of its value."""
    try:
        document = tomllib.loads(text.replace("\u00a0", " "))  # a no-break space comes with pasted text
    except (ValueError, RecursionError) as error:
        raise ScorelineError(f"not valid TOML: {error}") from None
    version = document.get("version")
    if isinstance(version, int) and version > VERSION:
        raise ScorelineError(f"`version` is {version}, and this release reads up to {VERSION}: upgrade scoreline")
    stages = document.get("stage")
    for number, stage in enumerate(stages if isinstance(stages, list) else [], 1):
        if isinstance(stage, dict):
            if ("groups" in stage) == ("ties" in stage):
                raise ScorelineError(f"stage {number} needs either `groups` or `ties`; it has {', '.join(stage)}")
            stage["type"] = "groups" if "groups" in stage else "ties"
    try:
        return msgspec.convert(document, TournamentFile)
    except msgspec.ValidationError as error:
        raise ScorelineError(_in_plain_words(str(error), document)) from None


def _in_plain_words(message: str, document: dict[str, Any]) -> str:
    """Turn msgspec's `$.stage[0].legs` into the stage's name and the key."""
    message = message.replace("Object contains unknown field", "unknown key").replace("$.", "")
    message = re.sub(r"Expected `str` matching regex .* - at (`.*`)", r"\1 is empty", message)
    message = message.replace("Object missing required field", "missing key").replace(" | null", "")

    def name_stage(found: re.Match[str]) -> str:
        stage = document["stage"][int(found[1])]
        name = (
            f"stage {stage['name']!r}" if isinstance(stage, dict) and "name" in stage else f"stage {int(found[1]) + 1}"
        )
        return f"`{found[2]}` of {name}" if found[2] else name

    return re.sub(r"`stage\[(\d+)\]\.?([^`]*)`", name_stage, message)

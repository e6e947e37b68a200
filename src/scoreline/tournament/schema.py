"""The keys of a tournament file, as written. docs/tournament-format.md describes them."""

import datetime
import functools
import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta, Struct

from scoreline.errors import ScorelineError, unknown
from scoreline.files import bundled
from scoreline.readers.teams.sides import Sides
from scoreline.tournament.contests import AwayGoals, Carry, ExtraTime, Level
from scoreline.wording import as_key

VERSION = 1
MOST_CHANGES = 50
MOST_LEGS = 12

Name = Annotated[str, Meta(pattern=r"\S", max_length=200)]
Names = Annotated[list[Name], Meta(min_length=1)]
Count = Annotated[int, Meta(ge=0, le=255)]
Points = Annotated[int, Meta(ge=0, le=10)]
Legs = Annotated[int, Meta(ge=1, le=MOST_LEGS)]
Calendar = Literal["autumn_to_spring", "year", "halves"]
OddHost = Literal["neutral", "as_first", "reversed"]

_CHOICES = {
    "odd_host": OddHost,
    "sides": Sides,
    "calendar": Calendar,
    "extra_time": ExtraTime,
    "away_goals": AwayGoals,
    "level": Level,
    "carry": Carry,
}


class BestFile(Struct, forbid_unknown_fields=True):
    position: Annotated[int, Meta(ge=1)]
    places: Names
    tie_breaks: tuple[str, ...] = ("goal_difference", "goals")
    table: dict[str, str] = {}
    leave_out: Annotated[int, Meta(ge=2, le=255)] | None = None


class SpreadFile(Struct, forbid_unknown_fields=True):
    teams: Names
    among: list[Annotated[list[Name | int], Meta(min_length=1)]]


class StageFile(Struct, forbid_unknown_fields=True, kw_only=True):
    name: Name
    host: Name | None = None


class DrawnStageFile(StageFile, kw_only=True):
    """The keys of a stage whose groups or ties may come from a draw."""

    legs: Legs = 1
    hosts: dict[Name, list[str | int]] = {}
    pots: dict[Name, Names] = {}
    placed: list[Name] = []
    apart: list[Name] = []
    most: dict[Name, Count] = {}
    least: dict[Name, Count] = {}
    barred: list[Name] = []
    spread: list[SpreadFile] = []
    provisional: list[Name] = []
    drawn_on: datetime.date | None = None
    drawn: dict[Name, Name | Names] = {}


class GroupStageFile(DrawnStageFile, tag="groups", kw_only=True):
    groups: Annotated[dict[Name, Names], Meta(min_length=1)] = {}  # the first stage of a league has none
    fixtures: list[Name] | dict[datetime.date, list[Name]] = []
    win: Points = 3
    draw: Points = 1
    shoot_out_win: Points | None = None
    starting_points: dict[Name, Annotated[int, Meta(ge=-1000, le=1000)]] = {}
    tie_breaks: tuple[str, ...] = ("goal_difference", "goals")
    restart: bool = False
    best: list[BestFile] = []


class SplitStageFile(StageFile, tag="split", kw_only=True):
    split: Annotated[list[Annotated[int, Meta(ge=2, le=255)]], Meta(min_length=1)]
    legs: Legs | list[Legs] = 1
    carry: Carry | list[Carry] = "all"
    tie_breaks: tuple[str, ...] | None = None


class KnockoutStageFile(DrawnStageFile, tag="ties", kw_only=True):
    ties: Annotated[dict[Name, Name], Meta(min_length=1)] = {}  # one pot, or two, need none
    dates: dict[datetime.date, list[str | int]] = {}
    extra_time: ExtraTime = "full"
    away_goals: AwayGoals = "never"
    seeds: list[Name] = []
    reseed: bool = False
    level: Level = "penalties"


class TournamentFile(Struct, forbid_unknown_fields=True):
    version: Annotated[int, Meta(ge=1)]
    name: Name
    stage: Annotated[list[GroupStageFile | SplitStageFile | KnockoutStageFile], Meta(min_length=1)]
    label: Name | Names | None = None
    sides: Sides | None = None
    start: datetime.date | None = None
    end: datetime.date | None = None
    host: Name | None = None
    home_advantage: dict[Name, dict[Name, Annotated[float, Meta(ge=0, le=2)]]] = {}
    outcomes: dict[Name, Names] = {}
    explanations: dict[Name, Name] = {}  # of outcomes, for the page
    tags: dict[Name, dict[Name, Names]] = {}
    newcomers: list[Name] = []
    # A league takes its teams and fixtures from the results.
    teams: Annotated[int, Meta(ge=2, le=255)] | Literal["any"] | None = None
    country: Name | None = None
    tier: Annotated[int, Meta(ge=1, le=30)] | None = None
    since: datetime.date | None = None
    calendar: Calendar | None = None
    divisions: list[Name] = []
    openfootball: list[Name] = []
    zones: dict[Name, Names] = {}
    matches: Annotated[int, Meta(ge=0, le=1000)] = 0  # of each team, where they play no round robin
    odd_host: OddHost = "neutral"
    play_off_places_vary: bool = False
    deductions: dict[Name, list[Name]] = {}  # by season

    @property
    def labels(self) -> list[str]:
        return [self.label] if isinstance(self.label, str) else self.label or []


@functools.cache
def bundled_files(*folders: str) -> dict[str, Path]:
    """Return the TOML files that come with the package, by name."""
    return {path.stem: path for folder in folders for path in sorted(bundled(folder).glob("*.toml"))}


def parse(text: str) -> list[TournamentFile]:
    """Read TOML, and check each key and the kind of its value. A league's earlier rules follow its present ones."""
    document = _document(text)
    earlier = document.pop("earlier", [])
    if not isinstance(earlier, list) or not all(isinstance(rules, dict) and "since" in rules for rules in earlier):
        raise ScorelineError("each `[[earlier]]` is a table with a date as `since`")
    if len(earlier) > MOST_CHANGES:
        raise ScorelineError(f"it has more than {MOST_CHANGES} tables of `[[earlier]]` rules")
    files = [_convert(document)]
    for changes in earlier:
        document |= changes
        later, file = files[-1], _convert(document)
        if file.teams is None or not later.since or not file.since or later.since <= file.since:
            raise ScorelineError("`[[earlier]]` is for a league, and each `since` must be before the one above it")
        files.append(file)
    outcomes = {name for file in files for name in file.outcomes or ["champion"]}
    for name in files[0].explanations.keys() - outcomes:
        raise unknown("outcome in `explanations`:", name, sorted(outcomes))
    return files


def _document(text: str) -> dict[str, Any]:
    """Return the keys of a file, laid over those of the built-in one that it is `based_on`. Stages go by name."""
    try:
        document = tomllib.loads(text.replace("\u00a0", " "))  # a no-break space comes with pasted text
    except (ValueError, RecursionError) as error:
        raise ScorelineError(f"not valid TOML: {error}") from None
    version = document.get("version")
    if isinstance(version, int) and version > VERSION:
        raise ScorelineError(f"`version` is {version}, and this release reads up to {VERSION}: upgrade scoreline")
    if "based_on" not in document:
        return document
    name, bases = str(document.pop("based_on")), bundled_files("formats", "tournaments", "leagues")
    if name not in bases:
        raise unknown("built-in rules in `based_on`:", name, bases)
    base, changes = _document(bases[name].read_text("utf-8")), document.get("stage", [])
    if not isinstance(changes, list) or not all(isinstance(stage, dict) and "name" in stage for stage in changes):
        raise ScorelineError("with `based_on`, each `[[stage]]` is a table with a `name`")
    stages = {stage["name"]: stage for stage in base["stage"]}
    for stage in changes:
        if str(stage["name"]) not in stages and stage.keys().isdisjoint(("groups", "ties", "split", "pots")):
            raise unknown(f"stage of {name}:", str(stage["name"]), stages)
        stages[str(stage["name"])] = stages.get(str(stage["name"]), {}) | stage
    if "outcomes" in document:
        base.pop("explanations", None)
    if "earlier" not in document and any(rules.keys() & document.keys() for rules in base.get("earlier", ())):
        del base["earlier"], base["since"]  # or they would undo this file's changes in their seasons
    return base | document | {"stage": list(stages.values())}


def _convert(document: dict[str, Any]) -> TournamentFile:
    _spell_choices(document, "")
    stages = document.get("stage")
    for number, stage in enumerate(stages if isinstance(stages, list) else [], 1):
        if isinstance(stage, dict):
            stage["type"] = _kind(stage, number, is_league="teams" in document)
            _spell_choices(stage, f" of stage {stage.get('name', number)!r}")
    try:
        return msgspec.convert(document, TournamentFile, str_keys=True)
    except msgspec.ValidationError as error:
        raise ScorelineError(_in_plain_words(str(error), document)) from None


def _spell_choices(table: dict[str, Any], where: str) -> None:
    """Take "Golden goal" for "golden_goal", and name the choices where a value is none of them."""

    def spelt(key: str, value: Any) -> Any:
        if isinstance(value, str) and as_key(value) not in get_args(_CHOICES[key]):
            raise ScorelineError(f"`{key}`{where}: {unknown('value', value, get_args(_CHOICES[key]))}")
        return as_key(value) if isinstance(value, str) else value

    for key in filter(table.__contains__, _CHOICES):
        table[key] = [spelt(key, v) for v in table[key]] if isinstance(table[key], list) else spelt(key, table[key])


def _kind(stage: dict[str, Any], number: int, *, is_league: bool) -> str:
    kinds = [key for key in ("groups", "ties", "split") if key in stage]
    if is_league and number == 1:
        if kinds or "fixtures" in stage or "pots" in stage:
            raise ScorelineError("with `teams`, the first stage takes its teams and fixtures from the results")
        return "groups"
    if not kinds and "pots" in stage:
        return "ties"
    if len(kinds) != 1:
        raise ScorelineError(f"stage {number} needs either `groups` or `ties` or `split`; it has {', '.join(stage)}")
    return kinds[0]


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

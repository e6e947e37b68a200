"""A league's rules, which take their teams and fixtures from the results, and the changes that a user makes to them."""

import datetime
import re
from dataclasses import dataclass
from itertools import chain, cycle, islice, pairwise

from msgspec.structs import replace

from scoreline.errors import Note, ScorelineError, is_whole_number, unknown
from scoreline.files import FilePath
from scoreline.readers.teams.spellings import Roster
from scoreline.tournament.build import Schedule, build
from scoreline.tournament.contests import HOME, Fixture
from scoreline.tournament.deductions import Deductions, read_deductions
from scoreline.tournament.groups import round_robin
from scoreline.tournament.rules import Tournament, is_relegation
from scoreline.tournament.schema import MOST_LEGS, VERSION, GroupStageFile, SplitStageFile, TournamentFile
from scoreline.wording import as_key

# The Premier League's steps, and La Liga's. La Liga starts again whenever a step separates some teams.
TIE_BREAKS = {
    "goal_difference": ("goal_difference", "goals", "head_to_head_points", "head_to_head_away_goals"),
    "head_to_head": ("head_to_head_points", "head_to_head_goal_difference", "goal_difference", "goals"),
}
_EXAMPLE_SIZE = 30  # for a league of any size
_SEASON = re.compile(r"\d{4}-\d\d|(Apertura |Clausura )?\d{4}")


@dataclass(frozen=True, eq=False)
class League:
    """The rules of a league, and its earlier ones. `read_tournament` makes one from a name or a TOML file."""

    files: tuple[TournamentFile, ...]  # the newest first
    notes: tuple[Note, ...] = ()  # on the download of its file

    def __repr__(self) -> str:
        return f"<League {self.name!r}>"

    @property
    def name(self) -> str:
        return self.files[0].name

    @property
    def labels(self) -> list[str]:
        return self.files[0].labels

    @property
    def seasons(self) -> str:
        """The seasons that the rules hold for."""
        oldest = self.files[-1]
        return f"from {season_name(oldest.calendar, oldest.since, oldest.since)}" if oldest.since else "all"

    @property
    def new_calendars(self) -> list[datetime.date]:
        """The days from which it had another calendar, oldest first. No season runs across one."""
        return [new.since for old, new in pairwise(self.files[::-1]) if new.since and new.calendar != old.calendar]

    def rules_on(self, day: datetime.date) -> TournamentFile | None:
        """Return the rules of the season that begins on this day."""
        return next((file for file in self.files if not file.since or file.since <= day), None)

    def example(self, file: TournamentFile | None = None) -> Tournament:
        """Return a season among the teams of its zones, or teams that are only numbers."""
        file = file or self.files[0]
        size = file.teams if isinstance(file.teams, int) else _EXAMPLE_SIZE
        stage = table_stage(file)
        teams = (*stage.starting_points, *(f"Team {number}" for number in range(size)))[:size]
        zones = list(file.zones.values()) or [list(teams)]
        teams = tuple(chain(*zones))
        pairs = [pair for zone in zones for pair in round_robin(zone, stage.legs)]
        if file.matches:
            pairs = list(islice(cycle(round_robin(teams, 2)), len(teams) * file.matches // 2))
        return build(file, Schedule(teams, [Fixture(*pair, HOME) for pair in pairs]))

    def check(self) -> None:
        for file in self.files:
            self.example(file)
        for season, texts in self.files[0].deductions.items():
            if not _SEASON.fullmatch(season):
                raise ScorelineError(f"`deductions` go by season, as 2025-26, 2025 or Apertura 2025, not {season!r}")
            read_deductions(texts)


@dataclass(frozen=True)
class LeagueOptions:
    """Which league of the results to play, and what to change in its rules."""

    league: League | FilePath | None = None
    competition: str | None = None  # its label
    start: datetime.date | str | None = None  # the season's first day, where the results do not show it
    tie_break: str | None = None  # a key of TIE_BREAKS
    deductions: Deductions | None = None
    top: int | None = None
    relegated: int | None = None
    legs: int | None = None

    def __post_init__(self) -> None:
        if self.legs is not None and not is_whole_number(self.legs, 1, MOST_LEGS):
            raise ScorelineError(f"`legs=` is how often two teams meet, from 1 to {MOST_LEGS}, not {self.legs!r}")
        read_deductions(self.deductions)

    def applied_to(self, file: TournamentFile, teams: tuple[str, ...]) -> TournamentFile:
        """Return the rules with these changes, for a season of these teams."""
        first, later = table_stage(file), file.stage[1:]
        if self.tie_break is not None:
            name = as_key(self.tie_break)
            if name not in TIE_BREAKS:
                raise unknown("tie-break", str(self.tie_break), TIE_BREAKS)
            first = replace(first, tie_breaks=TIE_BREAKS[name], restart=name == "head_to_head")
            later = [replace(s, tie_breaks=None) if isinstance(s, SplitStageFile) else s for s in later]
        roster = Roster(teams)
        first = replace(first, starting_points={roster.spell(team): n for team, n in first.starting_points.items()})
        tables = [stage.name for stage in later if isinstance(stage, SplitStageFile)] or [*file.zones] or [first.name]
        winners = {"first" if file.zones else "champion": [f"1 {table}" for table in tables]}
        size = min(map(len, file.zones.values()), default=len(teams))
        outcomes = self._with_bands(file.outcomes or ({} if later else winners), tables, size)
        return replace(file, stage=[first, *later], outcomes=outcomes)

    def _with_bands(self, outcomes: dict[str, list[str]], tables: list[str], size: int) -> dict[str, list[str]]:
        for what, count in (("at the top", self.top), ("for relegation", self.relegated)):
            if count is not None and not is_whole_number(count, 0, size - 1):
                raise ScorelineError(f"a table of {size} teams cannot have {count} places {what}")
        wanted = {name: slots for name, slots in outcomes.items() if not is_relegation(name)}
        feared = {name: slots for name, slots in outcomes.items() if is_relegation(name)}
        if self.top is not None:
            wanted = {name: slots for name, slots in wanted.items() if not name.startswith("top_")}
            wanted |= {f"top_{int(self.top)}": [f"1-{int(self.top)} {t}" for t in tables]} if self.top > 1 else {}
        if self.relegated is not None:
            feared = {"relegation": [f"last {int(self.relegated)} of {t}" for t in tables]} if self.relegated else {}
        return wanted | feared


def table_stage(file: TournamentFile) -> GroupStageFile:
    """Return the stage of a league that takes its teams from the results."""
    stage = file.stage[0]
    assert isinstance(stage, GroupStageFile)
    return stage


def plain_rules(name: str, size: int, like: TournamentFile | None = None) -> TournamentFile:
    """Return the rules of a league of which nothing is known, or only the tie-breaks."""
    if like:
        stage, calendar = replace(table_stage(like), starting_points={}), like.calendar
    else:
        stage, calendar = GroupStageFile(name="league", legs=2, tie_breaks=TIE_BREAKS["goal_difference"]), None
    file = TournamentFile(version=VERSION, name=name, stage=[stage], teams="any", calendar=calendar)
    file = LeagueOptions(top=min(4, size // 3)).applied_to(file, teams=tuple(map(str, range(size))))
    bottom = min(3, size // 4)  # nothing says that these go down
    band = {f"bottom_{bottom}": [f"last {bottom} of {stage.name}"]} if bottom else {}
    return replace(file, outcomes=file.outcomes | band)


def season_name(calendar: str | None, first: datetime.date, last: datetime.date) -> str:
    """Name a season as people do: 2025-26, 2025 or Apertura 2025."""
    if calendar == "halves":
        return f"{'Apertura' if first.month >= 6 else 'Clausura'} {first.year}"
    if calendar == "year" or (calendar is None and first.month < 6 and last.year == first.year):
        return str(first.year)
    year = first.year if first.month >= 6 or calendar is None else first.year - 1
    return f"{year}-{(year + 1) % 100:02}"

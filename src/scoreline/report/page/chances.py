"""What every section needs: the teams' chances as they are shown, and which of them matter most."""

import re
import unicodedata
from collections import Counter
from functools import cached_property

import pandas as pd

from scoreline.forecast.forecast import Forecast
from scoreline.forecast.simulation import Simulation
from scoreline.forecast.tables import totals
from scoreline.readers.teams.clubs import club_named, keeps_company
from scoreline.readers.values.spelling import fold
from scoreline.report.page import words
from scoreline.report.questions import main_outcomes
from scoreline.tournament.contests import Best, Group
from scoreline.tournament.rules import is_relegation
from scoreline.wording import stage_name

RACES = 3  # that get a chart each


class Chances:
    """A forecast's table of stages, with 0 and 1 only where they are certain."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation, self.forecast, self.rules = simulation, Forecast(simulation), simulation.tournament
        self.table = simulation.shown(self.forecast.stages).drop(columns="group")
        self.by_team: dict[str, dict[str, float]] = self.table.T.to_dict()  # type: ignore[assignment]
        self.columns = list(self.rules.outcomes if simulation.is_league else self.rules.milestones)
        self.open_columns = [name for name in self.columns if not self.table[name].isin([0, 1]).all()]
        self.still_in = [team for team in self.by_team if not self.is_out(team)]
        self.tones = {name: self._tone(name) for name in self.rules.milestones}
        self._column_numbers = {name: number for number, name in enumerate(self.rules.milestones)}

    def cell(self, team: str, column: str) -> int:
        """Return the number by which the page's scripts know a chance."""
        return self._column_numbers[column] * len(self.rules.teams) + self.rules.numbers[team]

    def column_of(self, slot: str) -> str | None:
        """Return the stage or outcome that a slot leads straight to."""
        return next((name for name, slots in self.rules.milestones.items() if slot in slots), None)

    def is_out(self, team: str) -> bool:
        """Say whether a team of a cup has nothing left to play for."""
        return not self.simulation.is_league and set(self.by_team[team].values()) <= {0, 1}

    def heading(self, column: str) -> str:
        return stage_name(column) + (" or better" if self.rules.byes.get(column) else "")

    def round_name(self, stage: str) -> str:
        """Name a round. A league's final is that of its play-offs."""
        is_unclear = self.simulation.is_league and stage in self.rules.rounds and "play" not in stage
        return stage_name(f"play_off_{stage}" if is_unclear else stage)

    def aim(self, column: str) -> str:
        """Write a stage, an outcome or an aim of the table of points so that it can follow "the chance of"."""
        if column == "survival" and column not in self.rules.milestones:
            return f"avoiding {words.joined([self.aim(name) for name in totals.dangers(self.rules)])}"
        if column.endswith("_or_better") and column not in self.rules.milestones:
            return f"{self.aim(column.removesuffix('_or_better'))} or better"
        found = words.aim(column, is_stage=column not in self.rules.outcomes)
        return found + (" or better" if self.rules.byes.get(column) else "")

    def _tone(self, column: str) -> str:
        """Say whether a higher chance is "good" or "bad". It is "mixed" for a band that a team can also rise out of."""
        if is_relegation(column):
            return "bad"
        slots = set(self.rules.milestones[column])
        is_band = any(slots <= set(table.places[1:]) for table in self.rules.tables)
        if column in self.rules.outcomes:
            return "mixed" if is_band else "good"
        return "mixed" if any(self._is_second_best(column, group) for group in self.rules.groups) else "good"

    def winner_reaches(self, stage: str, group: Group) -> bool:
        """Say whether winning a group is enough for a stage."""
        return set(self.rules.milestones[stage]).issuperset(self._places_from(group.places[0]))

    def _is_second_best(self, stage: str, group: Group) -> bool:
        """Say whether a group sends teams to a stage that its winner has no need of, as to a play-off."""
        sent = {slot for place in group.places for slot in self._places_from(place)}
        return not sent.isdisjoint(self.rules.milestones[stage]) and not self.winner_reaches(stage, group)

    def _places_from(self, place: str) -> tuple[str, ...]:
        later = self.rules.next_contests.get(place)
        return later.places if isinstance(later, Best) else (place,)

    def news(self, column: str, change: float) -> str:
        """Say whether a change is "good" or "bad" news, or "mixed"."""
        tone = self.tones[column]
        return tone if change > 0 else {"good": "bad", "bad": "good"}.get(tone, tone)

    @cached_property
    def races(self) -> list[str]:
        """The open columns that lead the page: the prize, relegation, and then the next thing to reach."""
        main = [name for name in main_outcomes(self.rules) if name in self.open_columns]
        if not self.simulation.is_league:
            contested = [name for name in self.open_columns if (~self.table[name].isin([0, 1])).sum() > 2]
            return list(dict.fromkeys([*main, *contested[:1]]))
        wanted = [name for name in self.open_columns if self.tones[name] == "good"]
        chosen = (
            list(dict.fromkeys([*main, *{"promotion"}.intersection(wanted), *wanted]))[:RACES]
            or self.open_columns[:RACES]
        )
        return sorted(chosen, key=lambda name: (is_relegation(name), self.columns.index(name)))

    @cached_property
    def by_total(self) -> dict[str, pd.DataFrame]:
        """By aim: the chances of the teams in doubt on each total of points, while their tables are open."""
        is_open = not all(map(self.simulation.known.is_over, self.rules.tables))
        return totals.by_total(self.simulation) if is_open else {}

    @cached_property
    def names(self) -> dict[str, str]:
        """Each team's name as it is shown, in alphabetical order. A known club has its usual one, if no other would."""
        teams, names = self.rules.teams, {}
        for team in teams:
            club = club_named(team)
            names[team] = club.name if club and keeps_company(club, set(teams) - {team}) else team
        uses = Counter(names.values())
        shown = {team: name if uses[name] == 1 else team for team, name in names.items()}
        return dict(sorted(shown.items(), key=lambda item: fold(item[1])))

    @cached_property
    def adjustments(self) -> dict[str, int]:
        """The points that teams were given or lost off the pitch, in the order of the teams."""
        given = self.rules.points_off_pitch
        return {team: given[team] for team in self.rules.teams if team in given}

    @cached_property
    def slugs(self) -> dict[str, str]:
        """Each team's name in the page's address. It stays the same from one edition to the next."""
        teams: dict[str, str] = {}
        for team in sorted(self.rules.teams):
            letters = "".join(each for each in unicodedata.normalize("NFKD", team) if not unicodedata.combining(each))
            slug = "-".join(re.findall(r"\w+", letters.lower())) or "team"
            while slug in teams:
                slug += "-2"
            teams[slug] = team
        return {team: slug for slug, team in teams.items()}

"""From results, and what is known of a league's rules, to one season as a tournament."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import msgspec
import numpy as np

from scoreline.catalogue.competitions import Catalogue
from scoreline.catalogue.seasons import SEASON_DAYS, among, seasons_of, teams_in
from scoreline.errors import Note, ScorelineError
from scoreline.readers.matches.joining import stack
from scoreline.readers.matches.record import Matches
from scoreline.readers.matches.review import islands
from scoreline.readers.values.dates import NO_DAY, from_day, to_day, today
from scoreline.tournament.build import Schedule, build
from scoreline.tournament.built_in import read_rules
from scoreline.tournament.contests import HOME, NEUTRAL, Contest, Fixture, Split
from scoreline.tournament.deductions import Deduction, deductions_known, with_deductions
from scoreline.tournament.league import League, LeagueOptions, plain_rules, season_name, table_stage
from scoreline.tournament.rules import Tournament
from scoreline.tournament.schema import TournamentFile
from scoreline.tournament.season import meetings, teams, zones
from scoreline.tournament.season.competition import doubts, named_rows, only_league
from scoreline.wording import counted, listing

_RECENT = 60  # days: a winter break, within which a list of results is more likely under way than over


@dataclass(frozen=True)
class Season:
    """One season of a league, with the rules and the rows that it was made from."""

    file: TournamentFile
    schedule: Schedule
    tournament: Tournament
    rows: Matches  # its own, with those of a split and of play-offs
    rules_name: str  # whose rules these are
    legs: int | None  # None where it is played as listed
    deductions: list[Deduction]
    remarks: tuple[str, ...]  # for its heading
    notes: tuple[Note, ...]

    def with_stand_ins(self, stand_ins: Mapping[str, str]) -> "Season":
        """Let other places enter the play-offs than the usual ones."""
        ties = build(self.file, self.schedule._replace(stand_ins=stand_ins)).contests
        tables = self.tournament.groups
        return replace(self, tournament=replace(self.tournament, contests=(*tables, *ties[len(tables) :])))


class _Table(NamedTuple):
    """A season's first stage, before the user's changes to its rules."""

    file: TournamentFile
    rules_name: str
    legs: int | None
    regular: Matches
    later: Matches  # its split and its play-offs
    notes: list[Note]


class Seasons:
    """The seasons of one league in some results."""

    def __init__(self, matches: Matches, options: LeagueOptions, as_of: datetime.date | None) -> None:
        self.options = options
        named = None if options.league is None else read_rules(options.league)
        if isinstance(named, Tournament):
            raise ScorelineError(f"{named.name} names its own teams, so it is not a league's rules: simulate it")
        day = np.inf if as_of is None else to_day(as_of)
        competition = None if options.competition is None else str(options.competition)  # it may be a number
        self._catalogue = Catalogue(matches, [competition] if competition else named.labels if named else ())
        head, self._own = (
            named_rows(self._catalogue, competition) if competition else only_league(self._catalogue, named, day)
        )
        built_in = read_rules(head.known.key) if head.known else None
        self.league = named or (built_in if isinstance(built_in, League) else None)
        self._calendar = self.league.files[0].calendar if self.league else None
        matches.select(self._own).require_dates(to_day(as_of) if as_of else None)
        if options.start is not None:
            matches.select(self._own).require_dates(NO_DAY, "`start=`")
            self._own &= (matches.day >= to_day(options.start)) | (matches.day == NO_DAY)
        new_calendars = self.league.new_calendars if self.league else []
        seasons = seasons_of(matches.select(self._own), self._calendar, new_calendars)
        if not seasons:
            raise ScorelineError(f"the results have no match{f' from {options.start} on' if options.start else ''}")
        number = next((k for k, season in enumerate(seasons) if season.rows.day.max() >= day), len(seasons) - 1)
        self.rows, self._half = seasons[number].rows, seasons[number].half
        self.previous: Matches | None = None  # the table of the season before
        if options.start is not None and number:
            self.rows, self._half = stack([season.rows for season in seasons[: number + 1]]), ""
        elif number:
            self.previous = meetings.without_play_offs(teams.without_withdrawn(seasons[number - 1].rows)[0]).regular
        self.rows, self._withdrawn = teams.without_withdrawn(self.rows)
        if not len(self.rows):
            raise ScorelineError("every match of the season is cancelled")
        self.label = matches.labels[self.rows.label[0]] or head.label
        self._is_half = bool(self._half) or self._calendar == "halves"
        self.is_over = number < len(seasons) - 1
        self.first_day = from_day(int(self.rows.day[0]))
        self._is_dated = not self.rows.undated.any()

    def on(self, as_of: datetime.date | None) -> Season:
        """Return the season as it was known on a day."""
        file, rules_name, legs, regular, later, notes = self._table(as_of)
        names = _names(regular)
        file = self.options.applied_to(file, names)
        odd_hosts = self._odd_hosts(file, regular)
        schedule = Schedule(names, meetings.fixtures_of(regular, file.zones.values() or [names], legs, odd_hosts))
        if file.matches:
            meetings.check_whole(schedule.fixtures, file.matches)
        tournament = self._tournament(file, schedule)
        unlisted = {side for match in schedule.fixtures if not match.listed for side in (match.home, match.away)}
        notes += [*teams.check_none_idle(regular, unlisted, as_of), *_unused_winners(regular, tournament, as_of)]

        if len(file.stage) > 1:
            for split in tournament.each(Split):
                most_legs = max(part.legs for part in split.parts)
                later = stack([later, meetings.cancelled_after_split(self.rows, regular, most_legs)])
            if not tournament.ties:  # so whatever follows the split is a play-off that the rules leave out
                in_order = np.lexsort((later.day, meetings.is_postponed(later) & ~later.cancelled))
                later = later.select(np.sort(in_order[: tournament.match_count - len(schedule.fixtures)]))
            if (regular.played_before(as_of) | regular.cancelled).all() or later.played_before(as_of).any():
                tournament = tournament.with_contests(lambda contest: _with_listed_grounds(contest, later))
            regular = stack([regular, later])
        left_out = int(self.rows.played_before(as_of).sum() - regular.played_before(as_of).sum())
        of_rules = file.deductions.get(self._name(file), [])
        deductions, passed_over = deductions_known(tournament, of_rules, self.options.deductions, as_of)
        tournament, notes = with_deductions(tournament, deductions), [*notes, *passed_over]
        remarks = _remarks(schedule, left_out, self._withdrawn)
        return Season(file, schedule, tournament, regular, rules_name, legs, deductions, remarks, tuple(notes))

    def _table(self, as_of: datetime.date | None) -> _Table:
        """Decide which rules apply, how often the teams meet, and which rows make up the table."""
        file = self._rules()
        legs = int(self.options.legs or 0) or (table_stage(file).legs if file else None)
        size = file.teams if file and isinstance(file.teams, int) else None
        each = (file and file.matches) or (size and legs and (size - 1) * legs)
        rows = meetings.without_late_guests(self.rows, size * each // 2 if size and each else None)
        regular, play_offs = meetings.without_play_offs(rows)
        meetings.check_play_offs_come_last(regular, play_offs)
        names = _names(regular)
        file, rules_name = self._checked_against(file, regular)
        file = msgspec.structs.replace(file, zones=zones.zones_by_rules(file, names))
        notes = list(doubts(self._catalogue, self._own, regular, as_of))

        legs = legs or meetings.legs_shown(regular, self.previous, is_over=self.is_over)
        if legs is None and not file.zones:
            self._check_no_split()
            legs = meetings.legs_guessed(regular, usual=1 if self._is_half else 2)
            if legs and not self.is_over and len(regular) == len(self.rows):
                notes += self._doubts_of_legs(regular, legs)
        if legs is None:
            regular, later = self._as_listed(regular, play_offs, as_of), regular.select(slice(0))
            file = msgspec.structs.replace(file, outcomes={"first": [f"1 {t}" for t in file.zones or ["league"]]})
        elif file.matches:
            regular, later = meetings.first_rows(regular, file.matches)
            legs = legs if 2 * len(regular) < file.matches * len(names) else None
        else:
            regular, later = meetings.round_robin_rows(regular, legs)
        if len(file.stage) == 1:
            self._check_afterwards(regular, later, as_of)
        later = stack([later, play_offs.select(among(play_offs, teams_in(regular)))])
        return _Table(file, rules_name, legs, regular, later, notes)

    def _rules(self) -> TournamentFile | None:
        file = self.league.rules_on(self.first_day) if self.league else None
        if self.league and not file and self.options.league is not None:
            raise ScorelineError(
                f"the rules of {self.league.name} hold {self.league.seasons}, and this season began on "
                f"{self.rows.when(0)}: write its own as a file, for `league=`"
            )
        return file

    def _checked_against(self, file: TournamentFile | None, regular: Matches) -> tuple[TournamentFile, str]:
        """Check the teams against the rules. Return the rules that apply, and whose they are."""
        size, shown = len(teams_in(regular)), {} if file else zones.zones_shown(regular)
        expected: int | None
        if file and isinstance(file.teams, int):
            expected, against = file.teams, f"in {file.name}"
        else:
            expected = len(teams_in(self.previous)) if self.previous else None
            against = "before"
        # With as many teams as there should be, an odd start is only a matter of postponements.
        if size != expected or teams.rounds_in(regular) > 2 * teams.FEWEST_ROUNDS:
            if not shown and not (file and file.zones):
                teams.check_one_league(regular)
            teams.check_no_stray(regular)
        if expected or (self.options.start is None and self.options.legs is None):
            teams.check_none_missing(regular, expected, against)
        if not file:
            name = self.league.name if self.league else self.label or "League"
            reason = "none are built in for this season" if self.league else "no known league is named"
            plain = plain_rules(name, size)
            plain = msgspec.structs.replace(plain, zones=shown, outcomes={}) if shown else plain
            return plain, f"Default rules, as {reason}"
        if file.teams in (size, "any"):
            return file, "Rules"
        fits_anyway = size < int(file.teams or 0) or min(meetings.meeting_counts(regular)) > 0
        if not fits_anyway or len(file.stage) > 1 or file.zones or file.matches:
            raise ScorelineError(
                f"the season from {self.rows.when(0)} has {size} teams, and {file.name} has {file.teams}: correct any "
                "misspelt name, leave out other divisions, or give other rules with `league=`, such as a file that is "
                f"`based_on` the built-in ones and has `teams = {size}`"
            )
        return plain_rules(file.name, size, like=file), f"Default bands, as it has {size} teams and not {file.teams}"

    def _odd_hosts(self, file: TournamentFile, regular: Matches) -> dict[frozenset[str], str]:
        """Return who hosts the odd meeting of each two teams, where the rules and their earlier meetings tell."""
        names, before = regular.teams.names, self.previous
        hosting = meetings.in_first_leg(regular)[::-1] if file.odd_host == "as_first" else []
        if file.odd_host == "reversed" and before and self._name(file).startswith("Clausura"):
            is_its_apertura = self.rows.day[0] - before.day[0] < SEASON_DAYS
            hosting = [(away, home) for home, away in before.pairs if is_its_apertura]
        return {frozenset((names[home], names[away])): names[home] for home, away in hosting}

    def _check_no_split(self) -> None:
        """Refuse to play a league as one round robin if it split the season before."""
        if self.previous and meetings.shows_split(self.previous):
            raise ScorelineError(
                f"in the season from {self.previous.when(0)} some teams met more often than others, as after a "
                "split: give the league's rules with `league=`, or play only its first stage with `legs=`"
            )

    def _doubts_of_legs(self, regular: Matches, legs: int) -> list[Note]:
        """Point out a guessed table that, at its pace so far, fills under two thirds of a season."""
        size, days = len(teams_in(regular)), regular.day.max() - regular.day[0]
        share = len(regular) / (legs * size * (size - 1) / 2)
        is_short = share > 1 / 2 and days < share * SEASON_DAYS * 2 / 3 / (2 if self._is_half else 1)
        if not is_short and legs > 1:
            return []
        times = {1: "once", 2: "twice"}.get(legs, f"{legs} times")
        return [f"the teams are taken to meet {times}, but they may meet again: if so, say how often with `legs=`"]

    def _as_listed(self, regular: Matches, play_offs: Matches, as_of: datetime.date | None) -> Matches:
        """Return a schedule that is no round robin, which must be whole."""
        regular = meetings.without_relisted(regular)
        listed = regular.select(slice(meetings.whole_schedule(regular.pairs)))
        has_more = self.is_over or len(play_offs) or len(listed) < len(regular)
        may_go_on = not has_more and listed.played_before(as_of).all() and is_recent(regular.day.max(), as_of)
        if not len(listed) or may_go_on:
            raise ScorelineError(
                f"these {len(teams_in(regular))} teams do not seem to play a round robin, and their schedule may not "
                "be whole: list all its fixtures, name the tournament, or say how often teams meet with `legs=`"
            )
        return listed

    def _check_afterwards(self, regular: Matches, later: Matches, as_of: datetime.date | None) -> None:
        """More meetings than the rules have can only be play-offs, after the table of a known league is complete."""
        size = len(teams_in(regular))
        is_another_leg = len(later) > size and len(islands(later)[0]) == size  # a split keeps its parts apart
        for row in np.flatnonzero(later.played_before(as_of)).tolist():
            if not self.league or later.day[row] <= regular.day.max() or is_another_leg:
                raise ScorelineError(
                    f"{later.place(row)}: {later.describe(row)} is played once too often since {self.rows.when(0)}: "
                    "give the season's first day with `start=`, or how often teams meet with `legs=`, or, if the "
                    "league splits or has play-offs, its rules with `league=`"
                )

    def _name(self, file: TournamentFile) -> str:
        if not self._is_dated:
            return f"{self._half} {self.rows.seasons[self.rows.season[0]]}".strip()
        if self._half:
            return f"{self._half} {self.first_day.year}"
        return season_name(file.calendar, self.first_day, from_day(int(self.rows.day.max())))

    def _tournament(self, file: TournamentFile, schedule: Schedule) -> Tournament:
        name = file.name if str(self.first_day.year) in file.name else f"{file.name} {self._name(file)}"
        start = self.first_day if self._is_dated else None
        return replace(build(file, schedule), name=name.strip(), start=start, end=None, newcomers=schedule.teams)


def _names(rows: Matches) -> tuple[str, ...]:
    return tuple(sorted(rows.teams.names[code] for code in teams_in(rows)))


def is_recent(day: int, as_of: datetime.date | None) -> bool:
    return (to_day(as_of) if as_of else today()) - day < _RECENT


def _with_listed_grounds(contest: Contest, later: Matches) -> Contest:
    """After a split, the league chooses who hosts an odd meeting."""
    if not isinstance(contest, Split):
        return contest
    names = later.teams.names
    listed = {frozenset((names[home], names[away])): (names[home], names[away]) for home, away in later.pairs[::-1]}

    def hosted(fixture: Fixture) -> Fixture:
        pair = listed.get(frozenset((fixture.home, fixture.away)))
        is_odd = (fixture.legs or contest.parts[0].legs) == 1
        return Fixture(*pair, HOME, legs=fixture.legs) if pair and is_odd else fixture

    return replace(contest, fixtures=tuple(map(hosted, contest.fixtures)))


def _unused_winners(table: Matches, rules: Tournament, as_of: datetime.date | None) -> list[Note]:
    """Point out the matches of a table whose named winner gets nothing for it."""
    ahead = table.winning_side * table.margin
    has_shoot_outs = rules.groups[0].shoot_out_win is not None
    odd = table.played_before(as_of) & (table.winner >= 0) & ((ahead < 0) if has_shoot_outs else (ahead <= 0))
    advice = "if it was awarded, write that in a column headed status; for a shoot-out, give rules with `shoot_out_win`"
    return [f"{table.places(odd)}: the table goes by the score, and not by the winner: {advice}"] if odd.any() else []


def _remarks(schedule: Schedule, left_out: int, withdrawn: list[str]) -> tuple[str, ...]:
    inferred = [fixture for fixture in schedule.fixtures if not fixture.listed]
    remarks = []
    if inferred:
        remarks.append(f"Inferred {counted(len(inferred), 'fixture')} that the results do not list")
        if unhosted := sum(fixture.host == NEUTRAL for fixture in inferred):
            remarks[-1] += f"; {unhosted} with no home advantage, as their host is not known"
    if left_out:
        remarks.append(f"Left {counted(left_out, 'play-off match')} out of the table")
    if withdrawn:
        remarks.append(f"Left {listing(withdrawn)} out of the table, with every match cancelled")
    return tuple(remarks)

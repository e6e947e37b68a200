"""Matches as checked arrays: what every model and tournament works from."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from scoreline.errors import BadRows, Note, ScorelineError
from scoreline.readers.arrays import Codes, Floats, Mask
from scoreline.readers.files.layouts import evidence_roles
from scoreline.readers.matches.evidence import evidence_columns
from scoreline.readers.teams.categories import age_group, without_women
from scoreline.readers.teams.names import unify_teams
from scoreline.readers.teams.sides import sides_named
from scoreline.readers.teams.spellings import Roster
from scoreline.readers.values.columns import Column
from scoreline.readers.values.dates import NO_DAY, from_day, to_day, today
from scoreline.wording import listing

# Each array of codes in `Matches`, and the texts that they stand for.
CODED = {"label": "labels", "season": "seasons", "round": "rounds", "group": "groups", "source": "sources"}


@dataclass(frozen=True, eq=False)
class Matches:
    """Checked matches, with one entry a match in each array.

    Teams are places in `teams`. Likewise `label`, `season`, `round`, `group` and `source` are places in `labels`,
    `seasons` and so on, where "" stands for what the file does not say.

    A match is one of four things. The table counts the first two, which are both `played`, and ratings only the first.

    - `on_pitch`: its score was made by playing.
    - `awarded`: its score was decided off the pitch. Its weight is 0.
    - `to_come`: it is scheduled, postponed or under way.
    - `cancelled`: it was called off or annulled, and has no score. Its teams meet only if another row says so.
    """

    teams: Roster
    home: Codes
    away: Codes
    day: NDArray[np.int64]  # since 1970
    undated: Mask  # its file has no dates, so its day only keeps the order of the rounds, and is never to be shown
    home_goals: Floats  # NaN until played
    away_goals: Floats
    awarded: Mask
    cancelled: Mask
    neutral: Mask
    weight: Floats
    labels: tuple[str, ...]
    label: Codes
    seasons: tuple[str, ...]
    season: Codes
    rounds: tuple[str, ...]
    round: Codes
    groups: tuple[str, ...]  # or zones, or conferences
    group: Codes
    sources: tuple[str, ...]  # a brief name of each file
    source: Codes
    women: Mask  # where the file shows it
    winner: Codes  # of a shoot-out, or -1
    shootout: Mask  # where the row gives its kicks, or says that there was one
    rows: NDArray[Any]  # what messages call each row
    evidence: Mapping[str, Floats]  # only the kinds that the files have: see `evidence_of`
    notes: tuple[Note, ...] = ()  # what was guessed or left out in reading them

    def __len__(self) -> int:
        return len(self.home)

    @property
    def arrays(self) -> dict[str, NDArray[Any]]:
        """The fields that have one entry a match."""
        return {name: values for name, values in vars(self).items() if isinstance(values, np.ndarray)}

    @property
    def played(self) -> Mask:
        """Which matches have a result, be it awarded."""
        return ~np.isnan(self.home_goals)

    @property
    def on_pitch(self) -> Mask:
        return self.played & ~self.awarded

    @property
    def to_come(self) -> Mask:
        return ~self.played & ~self.cancelled

    @property
    def youth(self) -> Mask:
        """Which matches have the label of a competition of young sides."""
        return np.array([bool(age_group(label)) for label in self.labels], bool)[self.label]

    @property
    def goals(self) -> Floats:
        """A row of the home side's goals, and one of the away side's."""
        return np.array([self.home_goals, self.away_goals])

    @property
    def margin(self) -> Floats:
        return self.home_goals - self.away_goals

    @property
    def winning_side(self) -> Codes:
        """1 where `winner` is the home side, -1 where it is the away side, and 0 where there is none."""
        return np.asarray((self.winner == self.home) * 1 - (self.winner == self.away))

    @property
    def last_result_day(self) -> int:
        """The day of the newest result on the pitch, or `NO_DAY`. A match may be awarded ahead of its day."""
        return int(self.day[self.on_pitch].max(initial=NO_DAY))

    @property
    def dates(self) -> NDArray[np.datetime64]:
        """The days as a DataFrame has them."""
        return np.where(self.undated, NO_DAY, self.day).view("datetime64[D]").astype("datetime64[us]")

    @property
    def pairs(self) -> list[tuple[int, int]]:
        """The home and the away team of each match."""
        return list(zip(self.home.tolist(), self.away.tolist(), strict=True))

    @property
    def pair_keys(self) -> Codes:
        """A number for the two teams of each match, whichever is at home."""
        return np.asarray(np.minimum(self.home, self.away) * len(self.teams) + np.maximum(self.home, self.away))

    def evidence_of(self, kind: str) -> Floats:
        """Return a row for each match, which is whole or all NaN.

        `shots`, `shots_on_target` and `expected_goals` are the home and the away side's. `odds` are on a home win, a
        draw and an away win, and `total_odds` on over and under 2.5 goals: decimal, and with their margin.
        """
        if kind in self.evidence:
            return self.evidence[kind]
        return np.broadcast_to(np.nan, (len(self), len(evidence_roles(kind)[0])))

    def played_before(self, as_of: date | None) -> Mask:
        """Mark the matches whose result is known on a day. Without one, every result is."""
        return self.played if as_of is None else self.played & (self.day < to_day(as_of))

    def describe(self, match: int, *, with_score: bool = False) -> str:
        """Write a match as "Spain v Italy", or as "Spain 2-1 Italy"."""
        middle = f"{self.home_goals[match]:g}-{self.away_goals[match]:g}" if with_score else "v"
        return f"{self.teams.names[self.home[match]]} {middle} {self.teams.names[self.away[match]]}"

    def place(self, match: int) -> str:
        """Say where a match was read, as in "E0.csv, row 12"."""
        return f"{self.sources[self.source[match]] or 'the results'}, row {self.rows[match]}"

    def places(self, which: Mask) -> str:
        """Say where some matches of one file were read, as in "E0.csv, row 12, 15"."""
        rows = np.flatnonzero(which).tolist()
        return listing([self.place(rows[0]), *self.rows[rows[1:]].tolist()], 3)

    def aggregates(self, among: Mask, within: float = np.inf) -> Floats:
        """Add to the margins of some matches that of the nearest other meeting `within` so many days, or give NaN."""
        totals = np.full(len(self), np.nan)
        if not among.any():
            return totals
        keys, margin = self.pair_keys, self.margin
        meetings: dict[int, list[int]] = {}
        for row in np.flatnonzero(np.isin(keys, keys[among]) & self.played).tolist():
            meetings.setdefault(keys[row], []).append(row)
        for row in np.flatnonzero(among).tolist():
            gaps = {
                other: abs(int(self.day[other]) - int(self.day[row])) for other in meetings[keys[row]] if other != row
            }
            if gaps and gaps[other := min(gaps, key=gaps.__getitem__)] <= within:
                totals[row] = margin[row] + (margin[other] if self.home[other] == self.home[row] else -margin[other])
        return totals

    def noting(self, *notes: Note) -> "Matches":
        """Return the matches with these notes too, each once."""
        return replace(self, notes=tuple(dict.fromkeys(self.notes + notes))) if notes else self

    def select(self, which: ArrayLike | slice) -> "Matches":
        """Return some of the matches, by mask or by position. Teams and labels keep their codes."""
        rows: Any = which
        arrays: dict[str, Any] = {name: values[rows] for name, values in self.arrays.items()}
        return replace(self, evidence={kind: values[rows] for kind, values in self.evidence.items()}, **arrays)

    def of_sides(self, sides: str) -> "Matches":
        """Return the matches that a tournament of men, women or clubs may use, with no other teams than theirs.

        Women get the women's matches, under plain names: Spain, and not "Spain Women". If no match is shown to be a
        women's one, they get all. Men never get women's matches, and clubs only where there are no others.
        """
        sides = sides_named(sides)
        if not self.women.any() or (sides == "clubs" and self.women.all()):
            return self
        if sides != "women":
            return self.select(~self.women).without_idle_teams()
        own = self.select(self.women).without_idle_teams()
        plain = [without_women(name) for name in own.teams.names]
        names, (home, away) = unify_teams([Column(own.home, plain), Column(own.away, plain)])
        return own.with_sides(Roster(names), home, away)

    def turned(self, which: Mask) -> "Matches":
        """Return the matches with the two sides of some of them changed over."""
        if not which.any():
            return self
        home, away = np.where(which, [self.away, self.home], [self.home, self.away])
        home_goals, away_goals = np.where(which, self.goals[::-1], self.goals)
        evidence = {
            kind: values if kind == "total_odds" else np.where(which[:, None], values[:, ::-1], values)
            for kind, values in self.evidence.items()
        }
        return replace(self, home=home, away=away, home_goals=home_goals, away_goals=away_goals, evidence=evidence)

    def require_dates(self, day: int | None, purpose: str = "`as_of=`") -> None:
        """Raise if it would take dates to tell which results came before a day."""
        if day is not None and (lacking := self.undated & self.on_pitch & (self.day >= day)).any():
            name = self.sources[self.source[lacking.argmax()]] or "the results"
            raise ScorelineError(f"{purpose} needs dates, and there are none in {name}: add a column of them")

    def optional_dates(self, hidden: Mask | bool = False) -> list[date | None]:
        """Return the date of each match, or None where it has none or is `hidden`."""
        dates: list[date | None] = np.where(self.undated | hidden, NO_DAY, self.day).view("datetime64[D]").tolist()
        return dates

    def when(self, match: int) -> str:
        """Write the date of a match for a message, or where it was read if it has none."""
        return self.place(match) if self.undated[match] or self.day[match] == NO_DAY else str(from_day(self.day[match]))

    def refuse_future(self, among: Mask) -> None:
        """Raise if one of these matches has a result that is dated after today."""
        future = np.flatnonzero(among & (self.day > today()) & self.on_pitch)
        if future.size:
            first = int(future[0])
            others = f" (as are {future.size - 1:,} more)" if future.size > 1 else ""
            raise BadRows(
                f"{self.place(first)}: {self.describe(first, with_score=True)} is dated "
                f"{from_day(self.day[first])}, after today{others}: correct the date, or leave a fixture's score blank",
                self.rows[future].tolist(),
            )

    def with_goals(self, which: Mask, goals: Floats) -> "Matches":
        """Return the matches with other `goals` in some of them."""
        home, away = np.where(which, goals, self.goals)
        return replace(self, home_goals=home, away_goals=away)

    def with_sides(self, teams: Roster, home: Codes, away: Codes) -> "Matches":
        """Return the same matches under other names or codes."""
        winner, won = self.winner.copy(), np.flatnonzero(self.winner >= 0)
        winner[won] = np.where(winner[won] == self.home[won], home[won], away[won])
        return replace(self, teams=teams, home=home, away=away, winner=winner)

    def without_idle_teams(self) -> "Matches":
        """Return the matches with only those teams in `teams` that play in one."""
        active = np.zeros(len(self.teams), bool)
        active[self.home] = active[self.away] = True
        if active.all():
            return self
        place = active.cumsum() - 1
        return self.with_sides(Roster(compress(self.teams.names, active)), place[self.home], place[self.away])

    def to_frame(self) -> pd.DataFrame:
        """Return a results DataFrame. The columns after ``neutral`` are there only if they say something."""
        teams = pd.Index([*self.teams.names, None]).array
        columns: dict[str, Any] = {
            "date": self.dates,
            "home_team": teams.take(self.home),
            "away_team": teams.take(self.away),
            "home_score": self.home_goals.copy(),
            "away_score": self.away_goals.copy(),
            "tournament": pd.Index(list(self.labels)).array.take(self.label),
            "neutral": self.neutral.copy(),
        }
        kinds = {"awarded": self.awarded, "cancelled": self.cancelled}
        if (self.winner >= 0).any():
            columns["winner"] = teams.take(self.winner)
            beaten = self.winning_side * self.margin < 0
            # Without the other leg to explain it, such a winner would be read back as a slip.
            kinds["second leg"] = beaten & ~(self.winning_side * self.aggregates(beaten) >= 0)
        if any(rows.any() for rows in kinds.values()):
            columns["status"] = np.select([*kinds.values(), self.played], [*kinds, "played"], "scheduled")
        if (self.weight[~self.awarded] != 1).any():
            columns["weight"] = np.where(self.awarded, 1, self.weight)
        for code in ("season", "round", "group"):
            if any(texts := getattr(self, CODED[code])):
                columns[code] = pd.Index(list(texts)).array.take(getattr(self, code))
        if len(self.sources) > 1 and (self.source != self.source[:1]).any():
            columns["source_file"] = pd.Index(list(self.sources)).array.take(self.source)
        return pd.DataFrame(columns | evidence_columns(self.evidence), copy=False)

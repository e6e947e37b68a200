"""What all fitted ratings share: their forecasts, and the changes that can be made to them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Any, ClassVar, Literal, Never, Self

import msgspec
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from scoreline.errors import Note, ScorelineError, warn
from scoreline.files import FilePath, write_file
from scoreline.models.adjustments import Adjustment
from scoreline.models.history import History, islands_of, places_of_sides
from scoreline.models.match.scores import EXTRA_TIME, Scores, fair_odds
from scoreline.models.match.single import Match
from scoreline.models.saved import Saved
from scoreline.readers.arrays import Floats, Integers, Mask
from scoreline.readers.files.tables import read_table
from scoreline.readers.matches.record import Matches
from scoreline.readers.matches.results import index_of
from scoreline.readers.matches.rows import FIXTURES, read_matches, validate
from scoreline.readers.teams.categories import mens_only, without_women
from scoreline.readers.teams.sides import Sides
from scoreline.readers.teams.spellings import Roster
from scoreline.readers.values.dates import NO_DAY, from_day, optional_date, to_day
from scoreline.readers.values.spelling import fold
from scoreline.wording import listing, notebook_table

NEWCOMER = -1  # in place of a team's index: a team that the model has not seen
MANY_TEAMS = 50  # among fewer, none is set apart as poorly determined
MAX_RATE, MAX_LESSER_RATE = 10_000, 250
_MAY_BE_MEN = (
    "these are women's matches, and the ratings do not say that they are women's: if they are men's, fit these alone"
)

Day = date | str | None
Fixtures = pd.DataFrame | Matches


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FittedModel(ABC):
    """Ratings, and the forecasts that follow from them. It knows only matches before `as_of`."""

    name: ClassVar[str]
    extra_time: ClassVar[Literal["none"] | None] = None  # "none" settles a level knockout match by a coin flip at once
    teams: Roster
    as_of: date | None = None
    last_match: date | None = None
    shared: float = 0.0
    islands: tuple[tuple[str, ...], ...] = ()  # sets of teams that no chain of matches links to the largest set
    sides: Sides | None = None  # known for shipped ratings, and for a fit of women's national teams
    adjustments: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()  # the cautions of the fit
    learnt: int = 0  # the number of new matches in the update that gave these ratings

    @property
    @abstractmethod
    def ratings(self) -> pd.DataFrame:
        """Every team's ratings, best first."""

    @abstractmethod
    def goal_rates(self, home: ArrayLike, away: ArrayLike, advantage: ArrayLike) -> tuple[Floats, Floats]:
        """Return each side's expected goals, for team indices or `NEWCOMER`. The three arrays broadcast.

        `advantage` is the first side's net share of home advantage: 1 at home, 0 on neutral ground, -1 away.
        """

    @abstractmethod
    def to_saved(self) -> Saved:
        """Return what `save` writes."""

    @property
    def title(self) -> str:
        """A few words that say what kind of ratings these are."""
        return self.name.title()

    @property
    def evidence(self) -> str:
        """The kinds of evidence that the ratings rest on, as in "goals, shots and odds"."""
        return "goals"

    @property
    def summary(self) -> str:
        """One line of the fitted values that belong to no team."""
        return ""

    @property
    def standard_errors(self) -> pd.DataFrame | None:
        """The standard errors of `ratings`, for a model that has them."""
        errors = self.ratings.filter(regex="_se$")
        return None if errors.empty else errors.rename(columns=lambda name: name.removesuffix("_se"))

    @property
    def poorly_determined(self) -> list[str]:
        """The teams whose ratings rest on too little to be ranked among the others."""
        return []

    @property
    def rating_history(self) -> pd.DataFrame:
        """``date, team, rating`` through time, for ratings that were just fitted or updated."""
        raise ScorelineError(
            "only a fit or an update of dated results has a history of ratings; a saved file keeps none"
        )

    def rating_covariance(self, teams: ArrayLike, years: float = 0) -> Floats | None:
        """Return how far off the ratings of some teams may be, for a model that knows.

        Parameters
        ----------
        teams : array of int
            Places in `teams`.
        years : float
            The mean time from the ratings' date to the matches in question. Clubs drift in that time.

        Returns
        -------
        ndarray or None
            The covariance of base + attack of each of these teams, then the defense of each.
        """
        return None

    def newcomer_strength(self, opponents: Integers, in_league: Mask) -> Floats:
        """Return how far above `NEWCOMER` a team without results is, if it meets these teams in a league or a cup."""
        return np.zeros(len(opponents))

    @property
    def can_be_updated(self) -> bool:
        """Whether `updated` works."""
        return False

    def has_seen(self, matches: Matches) -> Mask:
        """Mark the matches that the ratings take to be among their own, and would not learn from."""
        return ~matches.undated & (matches.day <= (to_day(self.last_match) if self.last_match else NO_DAY))

    def updated(self, results: pd.DataFrame | Matches, as_of: Day = None) -> Self:
        """Return these ratings, having learnt from the results that they have not seen.

        Parameters
        ----------
        results : DataFrame or Matches
            As `read_results` gives them. New teams are added after the others.
        as_of : date or str, optional
            Nothing from this day on is known. By default, the day after the last match played.

        Returns
        -------
        FittedModel
            Its `learnt` is the number of matches that were new. It can be saved, and updated again.
        """
        matches = validate(results)
        updated = self.updated_quietly(matches, as_of)
        warn(*matches.notes, *updated.notes)
        return updated

    def updated_quietly(self, matches: Matches, as_of: Day = None) -> Self:
        """Update as `updated` does, and leave the cautions in the ratings' `notes` without a warning."""
        if not self.can_be_updated:
            raise ScorelineError(
                f"these {self.title} ratings cannot be updated: only Elo ratings and a Poisson fit can. "
                "Fit all the results afresh, or give them to a forecast as `played=` to keep the ratings"
            )
        day = optional_date(as_of)
        self.refuse_hindsight(day)
        if self.as_of and not self.last_match:
            raise ScorelineError(
                "these ratings come from results without dates, so none can be told to be new: fit all"
            )
        matches = self._of_own_sides(matches)
        matches.require_dates(to_day(day) if day else None)
        new = matches.select(matches.played_before(day) & (matches.weight > 0) & ~self.has_seen(matches))
        if not len(new):
            return replace(self, learnt=0, notes=())
        last_match = max(from_day(new.last_result_day), self.last_match or date.min)
        day = day or max(last_match + timedelta(1), self.as_of or date.min)
        history = History.before(new, to_day(day), np.inf)
        updated = self._learn(history)
        if self.last_match and self.sides is None and history.is_of_women:
            updated = replace(updated, notes=(*updated.notes, _MAY_BE_MEN))
        return replace(updated, as_of=day, last_match=None if new.undated.any() else last_match, learnt=len(new))

    def refuse_hindsight(self, day: date | None) -> None:
        """Raise if the ratings know a match from this day on."""
        if day and self.last_match and self.last_match >= day:
            raise ScorelineError(f"these ratings know matches up to {self.last_match}, which `as_of=` {day} rules out")

    def unrated(self, teams: Iterable[str]) -> list[str]:
        """Return those of some teams that the ratings lack, each once."""
        if isinstance(teams, str):
            raise ScorelineError(f"give the teams as a list, as in [{teams!r}]")
        return list({fold(team): team for team in teams if self.teams.find(team) is None}.values())

    def adjusted(self, *adjustments: str | Iterable[str]) -> Self:
        """Return the ratings with your own changes, and with the same uncertainty.

        Parameters
        ----------
        *adjustments : str or list of str
            With ``"Arsenal attack -10%"`` the team scores 10% fewer goals, and with ``"Arsenal defense -10%"`` it
            concedes 10% more. Several changes to one team multiply.

        Returns
        -------
        FittedModel
            Its `adjustments` lists every change made so far.
        """
        texts: list[object] = []
        for given in adjustments:
            is_several = isinstance(given, Iterable) and not isinstance(given, str)
            texts += given if is_several else [given]
        if not texts:
            return self
        shifts, made = {part: np.zeros(len(self.teams)) for part in ("attack", "defense")}, []
        for change in map(Adjustment.read, texts):
            team = self._place_of(change.team)
            shifts[change.part][team] += change.shift
            made.append(f"{self.teams.names[team]} {change.part} {change.percent:+g}%")
        return replace(self._moved(**shifts), adjustments=(*self.adjustments, *made))

    def entering(self, teams: Sequence[str], *, league: bool) -> Self:
        """Return ratings that hold all these teams, given that they now play one competition together.

        Parameters
        ----------
        teams : list of str
            Every team of the competition. Those without results are added after the others, which keep their places.
        league : bool
            Whether it is a league. Its list of teams then shows who has changed division.

        Returns
        -------
        FittedModel
            A model that knows nothing of divisions rates a newcomer as average.
        """
        newcomers = self.unrated(teams)
        return self._with_average_teams(newcomers) if newcomers else self

    def check_linked(self, teams: Iterable[str]) -> tuple[Note, ...]:
        """Return a note if no chain of matches links these teams. Those that the ratings lack are passed over."""
        if not self.islands:
            return ()
        groups: dict[int, list[str]] = {}
        island_of = self._island_of_each_team()
        for code in dict.fromkeys(map(self.teams.find, teams)):
            if code is not None:
                groups.setdefault(island_of[code], []).append(self.teams.names[code])
        if len(groups) < 2:
            return ()
        smallest, *others = sorted(groups.values(), key=len)
        apart = f"{listing(smallest, 3)} to {listing([team for group in others for team in group], 3)}"
        return (f"no chain of matches links {apart}, so their ratings do not compare",)

    def with_home_advantage(self, home_advantage: float) -> Self:
        """Return the same ratings with another home advantage.

        Parameters
        ----------
        home_advantage : float
            In the model's own unit: log goals for Poisson, points for Elo, and log odds for Bradley-Terry.

        Returns
        -------
        FittedModel
        """
        raise ScorelineError(f"the home advantage of {self.title} ratings cannot be changed without a refit")

    def match(self, home_team: str, away_team: str = "", *, neutral: bool = False) -> Match:
        """Forecast one match.

        Parameters
        ----------
        home_team, away_team : str
        neutral : bool
            Whether neither side is at home.

        Returns
        -------
        Match
            The chance of each outcome and score, and every market that follows from them.
        """
        if not away_team:
            raise ScorelineError("match takes two teams. For a DataFrame of fixtures, call predict(fixtures)")
        home, away, names = self._place_of(str(home_team)), self._place_of(str(away_team)), self.teams.names
        if home == away:
            raise ScorelineError(f"{names[home]} cannot play itself")
        warn(*self.check_linked([names[home], names[away]]))
        (home_rate,), (away_rate,) = self._checked_rates(np.array([home]), np.array([away]), np.array([neutral], bool))
        return Match(
            home_rate,
            away_rate,
            self.shared,
            self._extra_time_share,
            home_team=names[home],
            away_team=names[away],
            neutral=neutral,
        )

    def scores(self, fixtures: Fixtures) -> Scores:
        """Return the distribution of each fixture's score, from which any market follows as an array.

        Parameters
        ----------
        fixtures : DataFrame or Matches
            As for `predict`.

        Returns
        -------
        Scores
        """
        _, scores = self._forecast(fixtures)
        return scores

    def predict(self, fixtures: Fixtures, *mistaken: Never, markets: bool = False) -> pd.DataFrame:
        """Forecast a list of matches.

        Parameters
        ----------
        fixtures : DataFrame or Matches
            ``home_team, away_team``. The first side is at home unless a column ``neutral`` is true.
        markets : bool
            Add fair odds, the likeliest score, over 2.5 goals, both to score, and the first side's chance to advance
            in a knockout match.

        Returns
        -------
        DataFrame
            ``p_home, p_draw, p_away`` and each side's expected goals, under the same index.
        """
        matches, scores = self._forecast(fixtures, *mistaken)
        columns: dict[str, Floats | Integers] = {**scores.columns}
        if markets:
            columns |= zip(["odds_home", "odds_draw", "odds_away"], fair_odds(scores.outcomes), strict=True)
            columns |= zip(["likeliest_home", "likeliest_away", "p_likeliest"], scores.likeliest_score, strict=True)
            columns |= {"p_over_2_5": scores.over(2.5).win, "p_both_score": scores.p_both_score}
            columns["p_advance"] = scores.p_advance
        return self._beside(fixtures, matches, columns)

    def save(self, path: FilePath) -> None:
        """Write the model as JSON, for `read_ratings`.

        Parameters
        ----------
        path : path
        """
        write_file(path, msgspec.json.encode(self.to_saved()) + b"\n")

    def __repr__(self) -> str:
        known = f", as of {self.as_of}" if self.as_of else ""
        return f"<{self.title} ratings of {len(self.teams):,} teams{known}>"

    def _repr_html_(self) -> str:
        caption = f"{repr(self)[1:-1]}. {self.summary}"
        return notebook_table(caption, self.ratings.drop(self.poorly_determined), rows=30)

    @property
    def _extra_time_share(self) -> float:
        return 0 if self.extra_time == "none" else EXTRA_TIME

    def _learn(self, history: History) -> Self:
        """Return the ratings after these matches, which are all new to them."""
        raise NotImplementedError

    def _place_of(self, team: str) -> int:
        """Return a team's place in `teams`. Among women's sides, "Spain Women" is Spain."""
        return self.teams.index(without_women(team) if self.sides == "women" else team)

    def _of_own_sides(self, matches: Matches) -> Matches:
        """Leave out the matches of namesakes: a men's, a women's and a youth side are not one team."""
        if self.sides is None or not len(matches):
            return matches
        if self.sides == "women" and not matches.women.any() and (mens := mens_only(matches.labels)):
            raise ScorelineError(f"women's ratings cannot learn from these matches, which are men's: see {mens[0]}")
        own = matches.of_sides(self.sides)
        own = own.select(~own.youth & (~own.women | (self.sides == "women")))
        if not len(own):
            raise ScorelineError(
                f"these are women's or youth matches, so the {self.title} ratings cannot learn from them"
            )
        return own

    def _moved(self, attack: Floats, defense: Floats) -> Self:
        """Return the ratings with this added to the log of each team's goals, and that taken from its opponents'."""
        raise ScorelineError(f"{self.title} ratings cannot be adjusted")

    def _with_average_teams(self, names: list[str]) -> Self:
        """Return the ratings with more teams at their end."""
        raise ScorelineError(f"{self.title} ratings lack {listing(names)}")

    def _linking(self, first: Integers, second: Integers, newcomers: int) -> Self:
        """Return the ratings with the islands that are left once these pairs meet. Its last teams are newcomers."""
        earlier = np.arange(len(self.teams) - newcomers)
        _, heads, island = np.unique(self._island_of_each_team()[earlier], return_index=True, return_inverse=True)
        islands = islands_of(self.teams, np.append(first, earlier), np.append(second, heads[island]))
        return replace(self, islands=islands)

    def _island_of_each_team(self) -> Integers:
        """Number the islands from 1. The largest linked set of teams has 0."""
        island_of = np.zeros(len(self.teams), np.intp)
        for number, island in enumerate(self.islands, 1):
            island_of[[self.teams.index(team) for team in island]] = number
        return island_of

    def _forecast(self, fixtures: Fixtures, *mistaken: object) -> tuple[Matches, Scores]:
        matches, home, away = self._line_up(fixtures, *mistaken)
        return matches, Scores(*self._checked_rates(home, away, matches.neutral), self.shared, self._extra_time_share)

    def _line_up(self, fixtures: Fixtures, *mistaken: object) -> tuple[Matches, Integers, Integers]:
        """Return the fixtures as checked matches, and their two sides as places in `teams`."""
        if mistaken or not isinstance(fixtures, Fixtures):
            raise ScorelineError(
                "fixtures must be one DataFrame, as read_fixtures gives. "
                'For one match, call match("Arsenal", "Chelsea")'
            )
        if isinstance(fixtures, Matches):
            matches = fixtures
        else:
            matches = read_matches(read_table(fixtures, FIXTURES), fixtures=True)
            warn(*matches.notes)
        home, away = places_of_sides(matches, self._place_of)
        if self.islands:
            island_of = self._island_of_each_team()
            if (apart := island_of[home] != island_of[away]).any():
                row = apart.argmax()
                warn(*self.check_linked([self.teams.names[home[row]], self.teams.names[away[row]]]))
        return matches, home, away

    @staticmethod
    def _beside(fixtures: Fixtures, matches: Matches, columns: dict[str, Any]) -> pd.DataFrame:
        """Put the columns of a forecast beside the fixtures' own."""
        names = pd.Series(matches.teams.names).array
        own = {"home_team": names.take(matches.home), "away_team": names.take(matches.away)}
        table = pd.DataFrame({**own, "neutral": matches.neutral.copy(), **columns}, copy=False)
        if (isinstance(fixtures, pd.DataFrame) and "date" in fixtures) or (matches.day != NO_DAY).any():
            table.insert(0, "date", matches.dates)
        return table.set_axis(index_of(matches, fixtures)) if isinstance(fixtures, pd.DataFrame) else table

    def _checked_rates(self, home: Integers, away: Integers, neutral: ArrayLike) -> tuple[Floats, Floats]:
        home_rate, away_rate = self.goal_rates(home, away, np.subtract(1.0, neutral))
        absurd = (np.maximum(home_rate, away_rate) > MAX_RATE) | (np.minimum(home_rate, away_rate) > MAX_LESSER_RATE)
        if absurd.any():
            row = absurd.argmax()
            raise ScorelineError(
                f"the ratings expect {home_rate[row]:.3g} goals to {away_rate[row]:.3g} in "
                f"{self.teams.names[home[row]]} v {self.teams.names[away[row]]}, which is not football"
            )
        return home_rate, away_rate

"""Abilities without draws or goals, as inferred from the odds on a tournament."""

from dataclasses import dataclass, replace
from typing import Never, NoReturn, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from scoreline.errors import ScorelineError
from scoreline.models import davidson
from scoreline.models.base import FittedModel, Fixtures
from scoreline.models.match.scores import Chances, fair_odds
from scoreline.models.saved import Saved
from scoreline.readers.arrays import Floats
from scoreline.readers.teams.spellings import Roster

WIDEST_ABILITY = 40


def no_goals() -> ScorelineError:
    """Return the error for asking such a model about scores."""
    return ScorelineError(
        "the bookmakers' abilities say who wins, and have no scores or draws; "
        "to get those, blend the odds into Poisson ratings, with `market_weight=` 1"
    )


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Abilities(FittedModel):
    """``P(A beats B) = expit(log_ability[A] - log_ability[B])`` on any ground: a host's edge is in its ability."""

    name = "consensus"
    log_ability: Floats

    def __post_init__(self) -> None:
        self.log_ability.setflags(write=False)

    @property
    def ratings(self) -> pd.DataFrame:
        table = pd.DataFrame({"log_ability": self.log_ability}, index=pd.Index(self.teams.names, name="team"))
        return table.sort_values("log_ability", ascending=False, kind="stable")

    @property
    def pairwise(self) -> pd.DataFrame:
        """The chance that the team of each row beats that of each column, best first."""
        teams = self.ratings.index
        codes = np.array([self.teams.index(team) for team in teams])
        return pd.DataFrame(self.chances(codes[:, None], codes).win, teams, teams.rename("opponent"))

    def chances(self, home: ArrayLike, away: ArrayLike) -> Chances:
        """Return the first side's chances, for team indices."""
        return davidson.chances(self.log_ability[np.asarray(home)] - self.log_ability[np.asarray(away)], 0)

    def goal_rates(self, home: ArrayLike, away: ArrayLike, advantage: ArrayLike) -> NoReturn:
        raise no_goals()

    def predict(self, fixtures: Fixtures, *mistaken: Never, markets: bool = False) -> pd.DataFrame:
        """Forecast each row of ``home_team, away_team``. `markets` adds fair odds and the chance to advance."""
        matches, home, away = self._line_up(fixtures, *mistaken)
        win, draw, lose = self.chances(home, away)
        columns = {"p_home": win, "p_draw": draw, "p_away": lose}
        if markets:
            columns |= {"odds_home": fair_odds(win), "odds_away": fair_odds(lose), "p_advance": win}
        return self._beside(fixtures, matches, columns)

    def to_saved(self) -> "SavedAbilities":
        return SavedAbilities.of(self)

    def _moved(self, attack: Floats, defense: Floats) -> NoReturn:
        raise no_goals()

    def _with_average_teams(self, names: list[str]) -> Self:
        log_ability = np.append(self.log_ability, np.full(len(names), self.log_ability.mean()))
        return replace(self, teams=Roster([*self.teams.names, *names]), log_ability=log_ability)


class SavedAbilities(Saved, kw_only=True, tag="consensus"):
    log_ability: list[float]

    def restore(self) -> Abilities:
        return self.as_ratings(Abilities, log_ability=self.by_team("log_ability", self.log_ability, WIDEST_ABILITY))

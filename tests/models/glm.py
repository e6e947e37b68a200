"""The Poisson model as a plain regression, for scikit-learn to fit."""

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.linear_model import PoissonRegressor

UNPENALISED = 1e4  # so large a column is all but free of the ridge


class Regression:
    """Two rows a match, and a column for each team's strength and style, scaled so that one ridge serves both."""

    def __init__(self, results, weight, strength_ridge, style_ridge):
        scorer, self.teams = pd.factorize(pd.concat([results["home_team"], results["away_team"]]), sort=True)
        scores = sparse.eye_array(len(self.teams), format="csr")[scorer]
        concedes = scores[np.roll(np.arange(len(scorer)), len(results))]
        at_home = 1.0 - results["neutral"].to_numpy()
        self.scales = np.array([[strength_ridge], [style_ridge]]) ** -0.5
        venue = np.concatenate([at_home, -at_home])[:, None] * UNPENALISED
        columns = [(scores - concedes) * self.scales[0, 0], (scores + concedes) * self.scales[1, 0], venue]
        self.matrix = sparse.hstack(columns, format="csr")
        self.goals = np.concatenate([results["home_score"], results["away_score"]])
        self.weight = np.tile(weight, 2)

    def fit(self, tolerance=1e-12):
        """Return the ratings, the base and the home advantage."""
        glm = PoissonRegressor(alpha=1 / self.weight.sum(), solver="newton-cholesky", tol=tolerance)
        glm.fit(self.matrix, self.goals, self.weight)
        strength, style = glm.coef_[:-1].reshape(2, -1) * self.scales
        ratings = pd.DataFrame({"attack": strength + style, "defense": strength - style}, self.teams)
        return ratings, glm.intercept_, glm.coef_[-1] * UNPENALISED


def age(results, as_of):
    return (pd.Timestamp(as_of) - results["date"]).dt.days.to_numpy() / 365.25


def international(results, as_of):
    """Return the regression of the international preset, written out from its description."""
    finals = (
        "FIFA World Cup|UEFA Euro|Copa América|African Cup of Nations|AFC Asian Cup|Gold Cup"
        "|CONCACAF Championship|Oceania Nations Cup|Confederations Cup"
    )
    competitive = results["tournament"].str.fullmatch(f"({finals})( qualification)?|.*Nations League.*")
    return Regression(results, (1 + age(results, as_of) / 2.5) ** -2 * np.where(competitive, 1.3, 1), 0.2, 50)

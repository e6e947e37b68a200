"""Invented results from known ratings."""

import numpy as np
import pandas as pd


def results(*matches, **columns):
    """Build results from lines such as "A 2-1 B", a week apart."""
    rows = [(home, away, *map(float, score.split("-"))) for home, score, away in map(str.split, matches)]
    frame = pd.DataFrame(rows, columns=["home_team", "away_team", "home_score", "away_score"])
    return frame.assign(date=pd.date_range("2024-01-06", periods=len(frame), freq="7D"), **columns)


def history(seed=0, teams=16, weeks=120, home_advantage=0.2, drift=0.0, neutral=0.2):
    """Play a round a week. Strengths have a spread of 0.3, and each week `drift` of their variance is renewed."""
    rng = np.random.default_rng(seed)
    strength, rounds = rng.normal(0, 0.3, teams), []
    for _ in range(weeks):
        strength = (1 - drift) ** 0.5 * strength + rng.normal(0, 0.3 * drift**0.5, teams)
        home, away = rng.permutation(teams).reshape(2, -1)
        elsewhere = rng.random(len(home)) < neutral
        edge = strength[home] - strength[away] + home_advantage * ~elsewhere
        rounds.append([home, away, *rng.poisson(1.3 * np.exp([edge, -edge])), elsewhere])
    home, away, scored, conceded, elsewhere = np.hstack(rounds)
    names = np.array([f"Club {team:02}" for team in range(teams)])
    return pd.DataFrame(
        {
            "date": pd.date_range("2015-01-03", periods=weeks, freq="7D").repeat(teams // 2),
            "home_team": names[home],
            "away_team": names[away],
            "home_score": scored,
            "away_score": conceded,
            "tournament": rng.choice(["Friendly", "FIFA World Cup", "UEFA Euro qualification"], len(home)),
            "neutral": elsewhere.astype(bool),
        }
    )

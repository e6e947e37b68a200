"""Regenerate docs/accuracy.md: python benchmarks/accuracy.py DATA

DATA is a folder with international/{results,shootouts}.csv, odds/match-odds.csv, forecasts/matches-penaltyblog.csv and
forecasts/world-cup-YEAR-AUTHORS.csv. The page names their sources.
"""

import argparse
import warnings
from pathlib import Path

import pandas as pd

import scoreline as sl
from scoreline.files import bundled, write_file
from scoreline.models.classes import CLASSES

START = "2018-01-01"
RUNS = 1_000_000
PUBLISHED = {
    "world-cup-2018": "FiveThirtyEight",
    "world-cup-2022": "FiveThirtyEight",
    "world-cup-2026": "Groll, Zeileis and others",
}
PAGE = """\
# Accuracy

`python benchmarks/accuracy.py DATA` writes this page, from the [data](#data) listed at its end.

Each match is forecast by a fit on the first day of its month, from earlier matches only. Lower scores are better.
RPS is the ranked probability score of win, draw and loss. A difference is ours minus theirs on the same matches, with
its paired standard error. A verdict is a tie unless the difference in RPS is over two standard errors.

## Internationals

The default Poisson model, on {period}:

{rivals}

- Base rates are the earlier shares of wins, draws and losses, on home and on neutral ground.
- penaltyblog covers the matches between teams that have ten earlier matches and have played a World Cup qualifier.
- The bookmakers cover World Cup matches and qualifiers. Their margin is removed in proportion, and both forecasts are
  scored on 90 minutes.

The default constants were chosen on 2010 to 2017. The model's features, and the rule for which matches `tune` scores,
were settled with the later scores in view, so put no weight on a lead of under 0.0003 RPS.

## What each part is worth

The defaults against the same model with one change. "We win" means that the change does harm.

{variants}

## Calibration

Every chance of a win, a draw and a loss in the same backtest, in tenths. The verdict marks chances that were off
by over two standard errors.

{calibration}

## Scorelines

Shares of all matches, with the first-named side's goals first. Observed scores include extra time.

{scorelines}

## Whole tournaments

The Brier score of every team's chance to reach each stage. Ours are {runs:,} runs with seed 1, from ratings fitted on
the tournament's eve and drawn from their uncertainty. Three tournaments are too few to rank forecasters.

{tournaments}

## A league

The default model, which takes the league preset here, on the Premier League sample: {league_period}.

{league}

## Data

Only the league sample is part of this repository.

| File in `DATA` | Source |
|---|---|
| `international/results.csv`, `shootouts.csv` | Mart Jürisoo, github.com/martj42/international_results, CC0 |
| `forecasts/matches-penaltyblog.csv` | penaltyblog 1.13.1, Dixon-Coles: monthly refits, ten years, decay 0.0008 a day |
| `odds/match-odds.csv` | Average odds from football-data.co.uk |
| `forecasts/world-cup-YEAR-*.csv` | Published before each tournament. The 2026 figures are second-hand |
"""


def markdown(table):
    table = table.reset_index().fillna("")
    rows = [table.columns, ["---"] * table.shape[1], *table.to_numpy()]
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in rows)


def comparison(test, names):
    rows = {}
    for name in names:
        table = test.comparison.loc[name]
        rps = table.loc["rps"]
        rows[name] = {"Matches": f"{rps['matches']:,.0f}"}
        for metric, heading in (("rps", "RPS"), ("log_loss", "Log loss")):
            rows[name][f"{heading}: ours, theirs"] = "{ours:.4f}, {theirs:.4f}".format_map(table.loc[metric])
            rows[name][f"{heading} difference"] = "{difference:+.5f} ± {standard_error:.5f}".format_map(
                table.loc[metric]
            )
        clear = abs(rps["difference"]) > 2 * rps["standard_error"]
        rows[name]["Verdict"] = "tie" if not clear else "we win" if rps["difference"] < 0 else "**we lose**"
    return markdown(pd.DataFrame(rows).T.rename_axis("Against"))


def period(test):
    dates = test.predictions["date"]
    return f"{len(dates):,} matches from {dates.min():%Y-%m-%d} to {dates.max():%Y-%m-%d}"


def calibration(test):
    table = test.calibration
    shown = table[["predicted", "observed", "standard_error"]].map("{:.1%}".format)
    shown["forecasts"] = table["forecasts"].map("{:,}".format)
    errors = (table["predicted"] - table["observed"]) / table["standard_error"]
    shown["verdict"] = ["" if abs(error) < 2 else "**too high**" if error > 0 else "**too low**" for error in errors]
    return markdown(shown.rename(columns=lambda name: name.replace("_", " ").capitalize()).rename_axis("Chance"))


def scorelines(test, independent):
    table = pd.DataFrame({"Observed": test.scorelines["observed"], "Predicted": test.scorelines["predicted"]})
    table["Without the shared term"] = independent.scorelines["predicted"]
    shown = table[:14].copy()
    shown.loc["Any other"] = table[14:].sum()
    made = test.predictions
    draws = made["home_score"] == made["away_score"]
    shown.loc["Any draw"] = [draws.mean(), made["p_draw"].mean(), independent.predictions["p_draw"].mean()]
    return markdown(shown.map("{:.1%}".format).rename_axis("Score"))


def tournaments(results, data):
    rows = {}
    for name, authors in PUBLISHED.items():
        rules = sl.read_tournament(name)
        ours = sl.simulate(rules, sl.Poisson().fit(results, rules.start), n=RUNS, seed=1)
        (theirs,) = (data / "forecasts").glob(f"{name}-*.csv")
        happened = sl.outcome(rules, results)
        for source, forecast in {"scoreline": ours, authors: theirs}.items():
            rows[rules.name, source] = sl.score_tournament(forecast, happened)["brier"].map("{:.4f}".format)
    table = pd.DataFrame(rows).T[list(rows.values())[-1].index]
    table["verdict"] = [
        "**lower**" if best else "" for best in table["all"] == table["all"].groupby(level=0).transform("min")
    ]
    table.columns = table.columns.str.replace("_", " ").str.capitalize()
    return markdown(table.rename_axis(["Tournament", "Forecast"]))


def page(data):
    results = sl.read_results([data / "international" / name for name in ("results.csv", "shootouts.csv")])
    rivals = {
        "penaltyblog": data / "forecasts" / "matches-penaltyblog.csv",
        "bookmakers": data / "odds" / "match-odds.csv",
    }
    variants = {
        "no importance weights": sl.Poisson(importance=dict.fromkeys(CLASSES, 1)),
        "importance 2.5, 3 and 4": sl.Poisson(importance=dict(zip(CLASSES, [1, 2.5, 3, 4], strict=True))),
        "no shared term": sl.Poisson(shared=0),
        "no home advantage": sl.Poisson(home_advantage=0),
        "no decay": sl.Poisson(time_scale=1e9),
        "a half-life of three years": sl.Poisson(half_life=3),
        "the league preset": sl.Poisson(preset="league"),
        f"all constants tuned before {START}": sl.tune(results, as_of=START).model,
    }
    test = sl.backtest(results, {"default": sl.Poisson()} | variants, start=START, against=rivals)
    presets = {"default": sl.Poisson(), "the international preset": sl.Poisson(preset="international")}
    league = sl.backtest(sl.read_results(bundled("samples", "premier-league.csv")), presets, start="2013-09-01")
    return PAGE.format(
        period=period(test),
        rivals=comparison(test, ["base rates", *rivals]),
        variants=comparison(test, variants),
        calibration=calibration(test),
        scorelines=scorelines(test, sl.backtest(results, variants["no shared term"], start=START)),
        runs=RUNS,
        tournaments=tournaments(results, data),
        league_period=period(league),
        league=comparison(league, ["base rates", "the international preset"]),
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    warnings.simplefilter("ignore", sl.ScorelineWarning)
    write_file(Path(__file__).parents[1] / "docs" / "accuracy.md", page(parser.parse_args().data))

"""A model's order of teams against an outside list, such as FIFA's."""

import pandas as pd

from scoreline.errors import ScorelineError, warn
from scoreline.models.base import FittedModel
from scoreline.readers.files.layouts import Layout
from scoreline.readers.files.tables import Source, read_table
from scoreline.readers.ratings import team_names
from scoreline.wording import listing

_RANKING = Layout("ranking", ("team",), ("rank", "points"))


def compare_ranking(model: FittedModel, source: Source) -> pd.DataFrame:
    """Rank the teams that both know by a model and by an outside list.

    Parameters
    ----------
    model : FittedModel
    source : path or DataFrame
        ``team, rank`` or ``team, points``. Teams that are level there share the mean of their ranks.

    Returns
    -------
    DataFrame
        ``rank``, ``their_rank`` and ``difference``, with ``attrs["mean_squared_difference"]``.
    """
    table = read_table(source, _RANKING)
    warn(*table.notes)
    if "rank" not in table and "points" not in table:
        raise ScorelineError(f"{table.name} needs a column rank or points; it has {', '.join(table.all_headings)}")
    role = "rank" if "rank" in table else "points"
    names, values = team_names(table), table.required_numbers(role, 1 if role == "rank" else -1e6, 1e6)
    codes = [model.teams.find(name) for name in names]
    places = pd.Series(codes)
    repeated = (places.duplicated() & places.notna()).to_numpy()
    table.refuse(repeated, lambda row: f"{names[row]} is already listed as {names[codes.index(codes[row])]}")
    listed = {model.teams.names[code]: value for code, value in zip(codes, values, strict=True) if code is not None}
    if len(listed) < 2:
        raise ScorelineError(f"{table.name} has fewer than two teams that the ratings know")
    if strangers := [name for name, code in zip(names, codes, strict=True) if code is None]:
        warn(f"{table.name}: left out {listing(strangers)}, whom the ratings do not know")
    teams = model.ratings.index[model.ratings.index.isin(listed)]
    ranks = pd.DataFrame({"rank": range(1, len(teams) + 1)}, teams)
    ranks["their_rank"] = pd.Series(listed).rank(ascending=role == "rank")
    ranks["difference"] = ranks["rank"] - ranks["their_rank"]
    ranks.attrs["mean_squared_difference"] = float((ranks["difference"] ** 2).mean())
    return ranks

"""Bookmakers' odds on the title."""

import math
import re
from functools import partial

import pandas as pd

from scoreline.errors import Note, ScorelineError, unknown
from scoreline.readers.files.layouts import Layout, vocabulary
from scoreline.readers.files.tables import Source, read_table
from scoreline.readers.ratings import team_names
from scoreline.readers.teams.names import unify, unify_teams
from scoreline.readers.values.cells import AMERICAN_STAKE, american, fractional, number, plain, readings
from scoreline.readers.values.columns import Table
from scoreline.readers.values.spelling import words
from scoreline.wording import listing

ODDS_FORMATS = ("decimal", "net", "fractional", "american")
_ODDS = Layout("odds", ("team",), ("bookmaker", "odds"), keep_others=True)
# A spreadsheet may write -125 as (125) or 125-.
_SIGNED = re.compile(r"(?=[+(-]|.*-$)[+(-]?\d[\d,]{2,}(\.0+)?[)-]?")
_WITH_UNIT = re.compile(r"[a-z ]*[1-9]\d*[.,]\d+[^\d%]*")


def read_odds(source: Source, odds_format: str | None = None) -> pd.DataFrame:
    """Read title odds as decimal odds, teams by bookmakers, with NaN where there is no quote.

    The table is wide (a column a bookmaker) or long (``team, bookmaker, odds``). Each bookmaker has a format:
    fractional and American odds are known by their spelling, and `odds_format` says what plain numbers are, if not
    decimal. The formats used are in ``.attrs["odds_format"]``, and the notes in ``.attrs["notes"]``.
    """
    odds_format = odds_format and str(odds_format).lower()
    if odds_format is not None and odds_format not in ODDS_FORMATS:
        raise unknown("odds format", str(odds_format), ODDS_FORMATS)
    table = read_table(source, _ODDS)
    priced = [role for role in table.columns if role != "team" and _holds_odds(table[role].cells)]
    roles = [role for role in priced if _is_bookmaker(table.headings[role])]
    roles = roles or [role for role in priced if "odds" in table.headings[role].lower()]
    long = "bookmaker" in table and ("odds" in table or (len(roles) == 1 and "bookmaker" not in priced))
    if long and "odds" in table:
        roles = ["odds"]
    if not roles:
        raise ScorelineError(f"{table.name} has no column of odds; it has {', '.join(table.headings.values())}")
    team_names(table, within="bookmaker" if long else None)
    if long:
        bookmakers = _names(table, "bookmaker")
        books = {name: (table.without(bookmakers != name), roles[0]) for name in bookmakers.unique()}
    else:
        books = {table.headings[role]: (table, role) for role in roles}
    styles = _styles(table.name, {name: own[role].cells for name, (own, role) in books.items()}, odds_format)
    mark = table.decimal_mark(roles)
    teams = _names(table, "team")
    quotes = {
        name: pd.Series(
            own.read(role, partial(_decimal, style=styles[name], mark=mark)),
            teams[bookmakers == name] if long else teams,
        )
        for name, (own, role) in books.items()
    }
    odds = pd.DataFrame(quotes, teams.unique()).rename_axis(columns="bookmaker")
    style = " and ".join(dict.fromkeys(styles.values()))
    odds.attrs = {"odds_format": style, "notes": table.notes + (() if long else _unread(table, priced))}
    return odds


def _unread(table: Table, priced: list[str]) -> tuple[Note, ...]:
    """Name the columns that may be a bookmaker's by their heading, but have no price that can be read."""
    unread = [
        heading
        for role, heading in table.headings.items()
        if role not in ("team", *priced) and _is_bookmaker(heading) and any(map(_is_quote, table[role].cells))
    ]
    return (f"{table.name}: left out {listing(unread)}, where no cell is odds",) if unread else ()


def _is_quote(cell: str) -> bool:
    return _price(cell) not in {"", *words("odds", "no_quote")}


def _names(table: Table, role: str) -> "pd.Index[str]":
    names, (codes,) = (unify_teams if role == "team" else unify)([table.require(role)])
    return pd.Index(names, name=role).take(codes)


def _is_bookmaker(heading: str) -> bool:
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", heading).lower()
    parts = {*re.findall(r"[^\W\d_]+|%", spaced), *re.findall(r"[^\W_]+", spaced)}
    return "bet" in spaced or "sport" in spaced or parts.isdisjoint(vocabulary()["not_bookmakers"].split())


def _holds_odds(cells: list[str]) -> bool:
    """Columns of words, codes, dates and probabilities do not. Prices with a unit do, to be read or refused."""
    return any(
        _is_fraction(text) or _WITH_UNIT.fullmatch(text) or any(abs(value) >= 1 for value in readings(text).values())
        for text in map(_price, cells)
    )


def _price(cell: str) -> str:
    return plain(cell).strip("$€£ ")  # the return on one unit of money is a decimal price


def _is_fraction(text: str) -> bool:
    return not math.isnan(fractional(text))


def _styles(name: str, books: dict[str, list[str]], given: str | None) -> dict[str, str]:
    """Return each bookmaker's format. Whole numbers could be any, so one who quotes only those has the others'."""
    shown = {book: _shown_style(list(map(_price, cells)), given) for book, cells in books.items()}
    styles = sorted(set(filter(None, shown.values())))
    if len(styles) > 1 and not given and (unsure := [book for book in shown if not shown[book]]):
        raise ScorelineError(
            f"{name} has {' and '.join(styles)} odds, and the whole numbers of {listing(unsure)} could be either: "
            "say which with `odds_format=`"
        )
    return {book: style or given or next(iter(styles), "decimal") for book, style in shown.items()}


def _shown_style(prices: list[str], given: str | None) -> str | None:
    if any(map(_SIGNED.fullmatch, prices)):
        return "american"
    if any(_is_fraction(price) for price in prices if price not in words("odds", "evens")):
        return "fractional"
    has_decimals = any(all(value % 1 for value in found.values()) for found in map(readings, prices) if found)
    return ("net" if given == "net" else "decimal") if has_decimals else None


def _decimal(cell: str, style: str, mark: str | None) -> float:
    text = _price(cell)
    if not _is_quote(cell):
        return math.nan
    if text in words("odds", "evens") or (style == "fractional" and _is_fraction(text)):
        decimal = fractional(text)
    else:
        value = number(text, mark="." if style == "american" else mark)
        if style == "fractional" and value % 1:  # lists of fractions shorten 40/1 to 40, but 4.5 is no such thing
            raise ValueError("is a decimal among fractional odds")
        if style == "american" and abs(value) < AMERICAN_STAKE:
            raise ValueError("is not American odds, which are 100 or more either way")
        decimal = american(value) if style == "american" else value if style == "decimal" else value + 1
    if decimal <= 1:
        raise ValueError(f"pays nothing as {style} odds")
    return decimal

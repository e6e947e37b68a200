import math
from datetime import date, datetime

import numpy as np
import pandas as pd
import pytest

from scoreline import ScorelineError
from scoreline.readers.values.cells import number
from scoreline.readers.values.dates import from_day, parse_days, to_day
from scoreline.readers.values.scores import parse_score


@pytest.mark.parametrize(
    ("text", "score"),
    [
        *[(text, (2, 1, 0)) for text in ("2-1", "2 - 1", "2:1", "2\u20131", "2Ð1", "2 x 1", "2x1", "\uff12-\uff11")],
        *[(text, (2, 1, 0)) for text in ("2-1 (1-0)", "2-1 aet", "2-1 (a.e.t.)", "2:1 n.V.", "2-1 (agg 3-4)")],
        *[(text, (2, 1, 0)) for text in ("1-1 (2-1 aet)", "1-1 (aet 2-1)", "2-1 a.e.t. (1-1, 0-0)", "2-1*")],
        *[(text, (1, 1, 2)) for text in ("1-1 (4-2)", "1-1 (4-2 pens)", "1-1 (pens 4-2)", "1-1 (aet, 4-2 p)")],
        *[(text, (1, 1, 2)) for text in ("(4) 1\u20131 (2)", "1 (4) - 1 (2)", "1(4)-(2)1", "1-1 pens 4-2")],
        *[(text, (1, 1, 2)) for text in ("4-2 pen. 1-1 a.e.t. (1-1, 0-0)", "1-1 (0-1) (4-2 on penalties)")],
        ("1-1 (0-1) pens 4-2", (1, 1, 2)),
        ("3-3 (2-3 pens)", (3, 3, -1)),
        ("1-1 (1-0)", (1, 1, 0)),
        ("1-1 (pens)", (1, 1, 0)),
        ("1-0 (3-4 pens)", (1, 0, -1)),
        ("10:0", (10, 0, 0)),
        ("1.4-0.25", (1.4, 0.25, 0)),
    ],
)
def test_scores(text, score):
    assert parse_score(text) == score


@pytest.mark.parametrize("text", ["", "P-P", "Postponed", "v", "vs.", "-:-", "?-?", "TBD", "1-0 (abandoned)"])
def test_unplayed_scores(text):
    assert math.isnan(parse_score(text).home)


@pytest.mark.parametrize(
    "text",
    ["2-", "-1-2", "2--1", "2", "H", "15:00", "02:01:00", "5:4 i.E.", "5-4 (pens)", "2-1-3", "01-Feb", "2-1 Spain won"],
)
def test_what_is_not_a_score(text):
    with pytest.raises(ValueError, match=r"not a score|shoot-out"):
        parse_score(text)


@pytest.mark.parametrize(
    ("text", "value"),
    [("1,5", 1.5), ("\u22120.5", -0.5), ("(0,25)", -0.25), ("0.5-", -0.5), ("1.5E+01", 15), ("1 234,5", 1234.5)],
)
def test_numbers(text, value):
    assert number(text) == value


def test_a_comma_before_three_digits_is_settled_or_refused():
    assert number("1,250", -100, 100) == number("1,250", mark=",") == 1.25
    assert number("1,250", 10, 10_000) == number("1.250", 10, 10_000) == number("1,250", mark=".") == 1250
    with pytest.raises(ValueError, match=r"could be 1\.25 or 1250"):
        number("1,250")


@pytest.mark.parametrize(
    "value",
    [
        *["2024-01-31", "2024/1/31", "20240131", "31/01/2024", "1/31/24", "31.01.2024", "2024-01-31T23:30:00-06:00"],
        *["31 Jan 2024", "Wed, 31st January 2024", "Jan 31, 2024 - 7:00pm", "31-Jan-24", "45322", "1706659200000"],
        *[
            "31 Jan 2024 at 15:00",
            "31 Jan 2024 3pm",
            "31/01/2024, 7.45 pm",
            "Mi., 31.01.2024",
            "45322.8125",
            "45322,8125",
        ],
        *[date(2024, 1, 31), datetime(2024, 1, 31, 23), np.datetime64("2024-01-31")],
        pd.Timestamp("2024-01-31 23:30", tz="America/New_York"),
    ],
)
def test_dates(value):
    assert from_day(to_day(value)) == date(2024, 1, 31)


@pytest.mark.parametrize("value", ["2024-02-30", "2024", "2024-01", "0224-01-31", "soon", "", None, pd.NaT, 45322])
def test_what_is_not_a_date(value):
    with pytest.raises(ScorelineError, match="is not a date"):
        to_day(value)


@pytest.mark.parametrize(
    ("texts", "date_format", "first"),
    [
        (["01/02/2024", "13/02/2024"], None, date(2024, 2, 1)),
        (["01/02/2024", "02/13/2024"], None, date(2024, 1, 2)),
        (["01.02.2024"], None, date(2024, 2, 1)),
        (["01/01/2024", "02/02/2024"], None, date(2024, 1, 1)),
        (["30/07/66", "11/07/21"], None, date(1966, 7, 30)),
        *[(["01/02/24"], spelled, date(2024, 2, 1)) for spelled in ("dmy", "DD/MM/YY", "%d/%m/%y %H:%M", "day-first")],
        (["01/02/24"], "mdy", date(2024, 1, 2)),
        (["01/02/24"], "ymd", date(2001, 2, 24)),
    ],
)
def test_the_order_is_decided_once(texts, date_format, first):
    days, ambiguous = parse_days(texts, date_format)
    assert (from_day(days[0]), ambiguous) == (first, None)


@pytest.mark.parametrize("texts", [["01/02/2024", "03/02/2024"], ["24-01-31", "24-02-07", "24-02-14"]])
def test_an_order_that_stays_open_is_not_guessed(texts):
    assert parse_days(texts)[1] == texts[0]

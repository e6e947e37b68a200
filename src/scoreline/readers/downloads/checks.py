"""Reading a public file of results. A bad row there is not the user's to mend, but a bad file is refused."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from scoreline.errors import BadRows, ScorelineError
from scoreline.readers.files.tables import read_table
from scoreline.readers.files.text import Content
from scoreline.readers.matches.record import Matches
from scoreline.readers.matches.rows import RESULTS, read_matches
from scoreline.readers.values.spelling import fold

SOURCE = "latest"  # what every downloaded row gives as its file
_MOST_BAD = 0.01  # of a file's rows. With more, it is the file that is wrong
_CORRECTED = 0.01  # the share of its matches that a source may withdraw
_PUT_OFF = ("postponed", "abandoned")
_FEW = 5  # matches at a file's end that may be withdrawn, however long it is


class Parsed(NamedTuple):
    matches: Matches
    left_out: int  # rows


def read_leniently(content: Content, date_format: str | None = None, *, fixtures: bool = False) -> Parsed:
    """Read a file without the few rows that are wrong or dated after today, with a note on each kind."""
    if _is_cut_short(content.data):
        raise ScorelineError(f"the download of {content.name} was cut short")
    layout = replace(RESULTS, may_be_empty=True)
    table, notes, left_out = None, list[str](), 0
    while True:
        try:
            table = table or read_table(content, layout)
            if "status" in table:  # its date no longer holds, so it must not pass for overdue
                table = table.without(table["status"].where(lambda status: fold(status) in _PUT_OFF))
            matches = read_matches(table, date_format, fixtures=fixtures, source=SOURCE)
            replace(matches, sources=(content.name,)).refuse_future(matches.played)
            return Parsed(replace(matches, notes=tuple(notes)), left_out)
        except BadRows as error:
            notes.append(f"left out of the download: {error}")
            left_out += len(error.rows)
            if left_out > max(3, _MOST_BAD * content.data.count(b"\n")) or not error.rows:
                raise
            if table:
                table = table.without(np.isin(table.rows, error.rows))
            else:
                lines = enumerate(content.data.split(b"\n"), 1)
                content = content._replace(data=b"\n".join(b"" if row in error.rows else line for row, line in lines))


def _is_cut_short(data: bytes) -> bool:
    """Say whether CSV ends within a row, or within the TRUE or FALSE at the end of one. JSON shows that by itself."""
    if data.endswith((b"\n", b"\r")) or data.lstrip().startswith((b"{", b"[")):
        return False
    header, last = data.partition(b"\n")[0], data.rpartition(b"\n")[2]
    in_a_flag = header.strip().endswith(b"neutral") and re.search(rb",(T|TRU?|F|FA|FALS?|)$", last)
    return not data or last.count(b",") < header.count(b",") or bool(in_a_flag)


def refuse_less(new: Parsed, old: Parsed | None) -> None:
    """Refuse a file that has lost results. A source corrects a few now and then, but it never goes back in time."""
    if old:
        now, before = (part.day[part.played | (part.winner >= 0)] for part in (new.matches, old.matches))
        lost = len(before) - len(now) - new.left_out
        if lost > _CORRECTED * len(before) or (lost > _FEW and (before > now.max()).sum() > _FEW):
            raise ScorelineError("the download has fewer matches than the last one")

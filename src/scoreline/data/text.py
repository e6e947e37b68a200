"""The bytes and the text of a user's file."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from scoreline.errors import ScorelineError
from scoreline.files import FilePath

MAX_BYTES = 500_000_000
# Left to choose among all code pages, detection takes rare ones for these in a short file.
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "mac_roman", "cp1251"]


class Content(NamedTuple):
    """A file's bytes, and what messages call it."""

    name: str
    data: bytes

    def text(self) -> str:
        from charset_normalizer import from_bytes

        decoded = from_bytes(self.data, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
        if decoded is None:
            raise ScorelineError(f"{self.name} is binary, or text in an unusual encoding: save it as UTF-8")
        return str(decoded).removeprefix("\ufeff")


def read_content(path: FilePath, limit: int = MAX_BYTES) -> Content:
    """Read a whole file, or standard input for ``-``."""
    piped = str(path) == "-"
    name = "standard input" if piped else str(path)
    file = Path(path).expanduser()
    try:
        with nullcontext(sys.stdin.buffer) if piped else file.open("rb") as stream:
            data = None if not piped and file.stat().st_size > limit else stream.read(limit + 1)
    except OSError as error:
        raise ScorelineError(f"cannot read {name}: {'it is a folder' if file.is_dir() else error.strerror}") from None
    if data is None or len(data) > limit:
        raise ScorelineError(f"{name} is larger than the limit of {limit / 1e6:g} MB")
    if not data or data.isspace():
        raise ScorelineError(f"{name} is empty")
    return Content(name, data)


def read_text(path: FilePath, limit: int = 10_000_000) -> str:
    """Read a text file in any usual encoding. Its lines end in ``\\n``, however they were saved."""
    return plain_lines(read_content(path, limit).text())


def plain_lines(text: str) -> str:
    """Return text with Unix line ends."""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text

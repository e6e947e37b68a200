"""The bytes and the text of a user's file."""

import sys
from codecs import BOM_UTF8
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

    def utf8(self) -> bytes:
        """Return the text as UTF-8 with Unix line ends, however it was saved."""
        from charset_normalizer import from_bytes

        found = from_bytes(self.data, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
        if found is None:
            raise ScorelineError(f"{self.name} is binary, or text in an unusual encoding: save it as UTF-8")
        text = (self.data if found.encoding == "utf_8" else str(found).encode()).removeprefix(BOM_UTF8)
        return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in text else text


def read_content(path: FilePath, limit: int = MAX_BYTES) -> Content:
    """Read a whole file, or standard input for ``-``."""
    piped = str(path) == "-"
    name = "standard input" if piped else str(path)
    file = Path(path).expanduser()
    try:
        if not piped and file.is_file():
            data = file.read_bytes() if file.stat().st_size <= limit else None
        else:
            with nullcontext(sys.stdin.buffer) if piped else file.open("rb") as stream:
                data = stream.read(limit + 1)
    except OSError as error:
        raise ScorelineError(f"cannot read {name}: {'it is a folder' if file.is_dir() else error.strerror}") from None
    if data is None or len(data) > limit:
        raise ScorelineError(f"{name} is larger than the limit of {limit / 1e6:g} MB")
    if not data or data.isspace():
        raise ScorelineError(f"{name} is empty")
    return Content(name, data)


def read_text(path: FilePath, limit: int = 10_000_000) -> str:
    """Read a text file in any usual encoding. Its lines end in ``\\n``, however they were saved."""
    return read_content(path, limit).utf8().decode()

"""The bytes and the text of a user's file."""

import os
import re
import sys
from codecs import BOM_UTF8
from collections.abc import Callable
from contextlib import suppress
from io import IOBase
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Any, NamedTuple, TypeVar

from scoreline.errors import Note, ScorelineError
from scoreline.files import FilePath
from scoreline.readers.files.limits import MAX_BYTES, limit_bytes, limit_rows

T = TypeVar("T")

# Left to choose among more code pages, detection takes others for Windows-1252 in a short file.
_ENCODINGS = ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp1251", "mac-roman"]
_AT_ONCE = 16_000_000  # bytes
_FIRST_KEY = re.compile(rb'\[\s*\{\s*(?P<in_list>"[^"]*")|^\s*\{\s*(?P<in_object>"[^"]*")')


class Text(NamedTuple):
    utf8: bytes  # with Unix line ends
    encoding: str  # that it was saved in


class Content(NamedTuple):
    """A file's bytes, and what messages call it."""

    name: str
    data: bytes
    encoding: str | None = None  # as the user gave it

    def text(self) -> Text:
        """Return the text, however it was saved."""
        encoding = self.encoding or self._detect()
        data = self.data
        if self.encoding or encoding != "utf-8":
            try:
                data = data.decode(encoding).encode()
            except LookupError:
                raise ScorelineError(f"unknown encoding {encoding!r}; usual ones are utf-8, cp1252, cp1250") from None
            except UnicodeError:
                raise ScorelineError(f"{self.name} is not {encoding} text: name its own with `encoding=`") from None
        data = data.removeprefix(BOM_UTF8)
        return Text(data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data, encoding)

    def string(self) -> str:
        return self.text().utf8.decode()

    def _detect(self) -> str:
        # chardet loads its models on the first call, which would add a tenth to the time of every command.
        if self.data.isascii() or _is_utf8(self.data):
            return "utf-8"
        import chardet

        encoding = chardet.detect(self.data, max_bytes=len(self.data), include_encodings=_ENCODINGS)["encoding"]
        if encoding is None:
            raise NotText(self.name)
        return encoding


class NotText(ScorelineError):
    def __str__(self) -> str:
        return f"{self.args[0]} is binary, not a table"


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True


def is_address(source: object) -> bool:
    return isinstance(source, str) and source.lower().startswith(("http://", "https://"))


def without_secrets(source: FilePath) -> str:
    """Return a path, or an address without its password and its query, which may hold a key: notes get published."""
    return re.sub(r"(?<=//)[^/?]*@|[?#].*", "", str(source)) if is_address(source) else os.fspath(source)


def read_file(
    source: FilePath | IOBase, read: Callable[[Content], T], limit: int = MAX_BYTES
) -> tuple[T, tuple[Note, ...]]:
    """Return what `read` makes of a file, an open file, an address or ``-``, and the notes on any download.

    A download replaces its cached copy only if `read` takes it without an error.
    """
    if is_address(source):
        from scoreline.readers.downloads.cache import download_file

        return download_file(str(source), read, limit)
    if str(source) == "-":
        content = read_stream("standard input", sys.stdin.buffer, limit)
    elif isinstance(source, IOBase):
        content = read_stream(str(getattr(source, "name", "the open file")), source, limit)
    else:
        file = Path(source).expanduser()
        try:
            with file.open("rb") as stream:
                content = read_stream(str(source), stream, limit)
        except OSError as error:
            reason = "it is a folder" if file.is_dir() else error.strerror
            raise ScorelineError(f"cannot read {file}: {reason}") from None
    if not content.data or content.data.isspace():
        raise ScorelineError(f"{content.name} is empty")
    return read(content), ()


def read_stream(name: str, stream: Any, limit: int = MAX_BYTES) -> Content:
    """Read a stream to its end. A long one is not held in memory until it is known to be within the limits."""
    with suppress(OSError, AttributeError):  # only a file on disk knows its size
        limit_bytes(name, os.fstat(stream.fileno()).st_size, limit)
    mark, rows = None, 0
    with SpooledTemporaryFile(_AT_ONCE) as waiting:
        while piece := stream.read(_AT_ONCE):
            piece = piece.encode() if isinstance(piece, str) else piece
            if not waiting.tell():
                mark = _row_mark(piece)
            rows += piece.count(mark) if mark else 0
            limit_bytes(name, waiting.tell() + len(piece), limit)
            limit_rows(name, rows - 1)
            waiting.write(piece)
        waiting.seek(0)
        return Content(name, waiting.read())


def _row_mark(start: bytes) -> bytes | None:
    """Return what comes once in each row: a line end, or in JSON a record's first key. None for a packed file."""
    if start.startswith((b"PK", b"PAR1", b"\x1f\x8b", b"\xd0\xcf")):
        return None
    may_be_json = start[:100].lstrip(BOM_UTF8 + b" \r\n")[:1] in b"[{"
    if may_be_json and (key := _FIRST_KEY.search(start[:100_000])):
        return key["in_list"] or key["in_object"]
    return b"\n"

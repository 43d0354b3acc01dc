"""A file being read, as bytes or as text, and what a format must provide to read it."""

import gzip
import os
import re
import unicodedata
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from io import BufferedReader
from typing import Any

from bookkit import files
from bookkit.errors import InputError
from bookkit.readers.documents import parse_documents
from bookkit.readers.record import Reading

Progress = Callable[[float], None]
"""Is told the share of the file that has been read so far."""

_HEAD_BYTES = 2**18
_CHUNK_BYTES = 2**20
_MOST_LINES = 4_000_000
_COLOUR = re.compile(r"\x1b\[[\d;]*[mK]")
_SAMPLE_BYTES = 2**24
_MOST_PACKED = 250

STRAY_BYTE = re.compile(r"\\x[89a-f][0-9a-f]")
"""How the text shows a byte that is not Unicode."""
ENCODING = "is in another encoding than UTF-8, such as Windows-1252 or GBK. Save the file as UTF-8."


class Source:
    """An open file, unpacked if it is gzipped. It is read once, so it may be a pipe."""

    def __init__(
        self,
        file: BufferedReader,
        columns: Sequence[str] | None = None,
        progress: Progress | None = None,
    ) -> None:
        self.columns = columns
        self.limit = files.SIZE_LIMIT
        """The most bytes that `text` may hold. A format that allows more raises it first."""
        self._is_packed = file.peek(2).startswith(b"\x1f\x8b")
        self._file, self._progress = file, progress
        self._size = os.fstat(file.fileno()).st_size
        self._stream = gzip.GzipFile(fileobj=file) if self._is_packed else file
        self.start = self._read(_HEAD_BYTES)
        """The first bytes."""
        self.head = _decode(self.start)
        """The first bytes as text, which is enough to tell most formats."""

    def chunks(self, limit: int = files.SIZE_LIMIT) -> Iterator[bytes]:
        """The whole content in pieces, refused once it is known to pass `limit` bytes."""
        chunk, total = self.start, 0
        while chunk:
            total += len(chunk)
            if max(total, self._least_size(total, limit)) > limit:
                size = f"{limit / 2**30:g} GiB" if limit >= 2**30 else f"{limit / 2**20:g} MiB"
                unpacked = " when unpacked" if self._is_packed else ""
                raise InputError(f"larger than the limit of {size}{unpacked}. Split it.")
            yield chunk
            if self._progress and self._size:
                self._progress(self._file.tell() / self._size)
            chunk = self._read(_CHUNK_BYTES)

    @property
    def has_more(self) -> bool:
        """Whether the file may go on past its `head`."""
        return len(self.start) == _HEAD_BYTES

    @cached_property
    def text(self) -> str:
        """The whole content, with Unix line ends."""
        text = _decode(b"".join(self.chunks(self.limit)))
        if text.count("\n") > _MOST_LINES:
            raise InputError(f"more than the limit of {_MOST_LINES:,} lines. Split it.")
        return text

    @cached_property
    def lowered(self) -> str:
        """The text in lower case, line for line, in which to look for a tool's own words."""
        return self.text.lower()

    @cached_property
    def documents(self) -> list[Any]:
        """Its JSON values, which are several in JSON Lines. Empty if it is not JSON."""
        return parse_documents(self.text)

    @property
    def entries(self) -> list[Any]:
        """Its JSON values, with each list taken apart."""
        return [one for each in self.documents for one in (each if type(each) is list else [each])]

    @property
    def document(self) -> dict[str, Any]:
        """The first JSON object, by whose keys a tool is known. Empty if there is none."""
        return self.documents[0] if self.documents and isinstance(self.documents[0], dict) else {}

    def _least_size(self, total: int, limit: int) -> float:
        if not self._is_packed:
            return self._size
        # Unpacking up to a large limit takes minutes, so the start must speak for the rest.
        if limit <= files.SIZE_LIMIT or total < _SAMPLE_BYTES or not self._size:
            return 0
        ratio = total / self._file.tell()
        if ratio > _MOST_PACKED:
            raise InputError(
                f"it unpacks to more than the limit of {_MOST_PACKED} times its size, which no "
                "real trace does. Check where it came from."
            )
        return self._size * ratio / 2

    def _read(self, size: int) -> bytes:
        try:
            return self._stream.read(size)
        except EOFError:
            raise InputError("it is cut short: the gzip data end early. Copy it again.") from None
        except (gzip.BadGzipFile, zlib.error):
            raise InputError("its gzip data are damaged. Copy it again.") from None


def _decode(data: bytes) -> str:
    # A stray byte in a log must do no harm, so bytes that are not Unicode stay visible as \xNN.
    text = files.decode(data, "backslashreplace")
    # Files that were joined end to end keep their marks, and captured consoles their colours.
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.replace("\ufeff", "").replace("\u00a0", " "))
    return _COLOUR.sub("", text) if "\x1b" in text else text


@dataclass(frozen=True)
class Format:
    """One row of the table of formats. Its module names it `FORMAT`."""

    name: str
    recognises: Callable[[Source], bool]
    """A format with a limit of its own may look only at `start` and `head`."""
    read: Callable[[Source], Reading]
    """Takes `source.text`, or `source.chunks(limit)` for a limit of its own."""
    is_steady: bool = False
    """Whether the tool warms up, waits for the device, and counts the work itself."""
    has_columns: bool = False
    """Whether `--columns` may name them."""

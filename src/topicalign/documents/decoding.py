"""Bytes become text, whatever the encoding and the line ends."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from topicalign.documents.limits import (
    LARGEST_DOCUMENT,
    LARGEST_UNPACKED,
    LONGEST_TEXT,
    MEGABYTE,
    MOST_LINES,
)
from topicalign.documents.refusals import ContentError, blamed_on

_STREAM_SAMPLE = 4 * MEGABYTE  # a table is streamed, so its start must show its encoding
ZEROS = bytes(32)
_WIDEST_CHARACTER = 4  # bytes
# A line or two may fit several encodings about equally. The commonest then gets this head start.
_COMMONEST, _HEAD_START = "Windows-1252", 0.02
_SAVE_AS_UTF8 = "mixes encodings, or is damaged or cut off. Save it again as UTF-8."
TOO_LARGE = f"is over the limit of {LARGEST_DOCUMENT // MEGABYTE} MB for one document. Split it."
_TOO_LONG = f"is over the limit of {LONGEST_TEXT:,} characters for one document. Split it."


def read_text(path: Path) -> str:
    """A text file's content, with every line end as a line feed."""
    with blamed_on(path.as_posix()), path.open("rb") as stream:
        return decode(read_bytes(stream))


def read_bytes(stream: IO[bytes]) -> bytes:
    data = io.BytesIO()
    while block := stream.read(MEGABYTE):
        data.write(block)
        if data.tell() > LARGEST_DOCUMENT:
            raise ContentError(TOO_LARGE)
    return data.getvalue()


def check_length(text: str) -> str:
    if len(text) > LONGEST_TEXT:
        raise ContentError(_TOO_LONG)
    if len(text) > MOST_LINES and text.count("\n") > MOST_LINES:
        raise ContentError(f"is over the limit of {MOST_LINES:,} lines for one document. Split it.")
    return text


def wiped_parts(data: bytes) -> list[str]:
    """For formats made of text, where a failed disk or download leaves zeros that parsers skip."""
    return ["a part that damage has wiped"] if ZEROS in data.rstrip(b"\0") else []


def check_unpacked(size: int) -> None:
    if size > LARGEST_UNPACKED:
        raise ContentError(
            f"unpacks to over the limit of {LARGEST_UNPACKED // MEGABYTE} MB. "
            "Split it, or remove pictures."
        )


def decode(data: bytes, charset: str | None = None) -> str:
    """`charset` is what a server or an email says of the data."""
    try:
        text = io.TextIOWrapper(io.BytesIO(data), _encoding(data, charset)).read()
        return text.removeprefix("\ufeff")
    except UnicodeError:
        raise ContentError(_SAVE_AS_UTF8) from None


def decode_document(data: bytes, charset: str | None) -> str:
    """Like `decode`, for a file that is all text, which must be within the limits."""
    width = 1 if data.isascii() and b"\0" not in data else _WIDEST_CHARACTER
    if len(data) > LONGEST_TEXT * width:
        raise ContentError(_TOO_LONG)
    return check_length(decode(data, charset))


class Labelled(io.BufferedReader):
    """A stream that came with a `charset`, from a server or in an email."""

    def __init__(self, stream: Any, charset: str | None) -> None:
        super().__init__(stream)
        self.charset = charset


def charset_of(stream: IO[bytes]) -> str | None:
    return stream.charset if isinstance(stream, Labelled) else None


def peek(stream: IO[bytes], size: int) -> tuple[bytes, IO[bytes]]:
    """The start of a stream that may not seek, and a stream of all of it."""
    head = bytearray()
    while len(head) < size and (block := stream.read(size - len(head))):
        head += block
    return bytes(head), io.BufferedReader(_Resumed(io.BytesIO(head), stream))


class _Resumed(io.RawIOBase):
    def __init__(self, head: IO[bytes], rest: IO[bytes]) -> None:
        self._head, self._rest = head, rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        block = self._head.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(block)] = block
        return len(block)


def decode_lines(stream: IO[bytes]) -> Iterator[str]:
    """The lines of a stream of any size."""
    sample, whole = peek(stream, _STREAM_SAMPLE)
    encoding = _encoding(sample, charset_of(stream))
    try:
        with io.TextIOWrapper(whole, encoding) as text:
            while line := text.readline(LARGEST_DOCUMENT + 1):
                if len(line) > LARGEST_DOCUMENT:
                    raise ContentError(TOO_LARGE)
                yield line.removeprefix("\ufeff")
    except UnicodeError:
        raise ContentError(_SAVE_AS_UTF8) from None


def _encoding(data: bytes, charset: str | None) -> str:
    import chardet

    named = _codec_named(charset)
    guesses = chardet.detect_all(
        data,
        ignore_threshold=True,
        prefer_superset=True,
        max_bytes=len(data) or 1,
        encoding_era=chardet.EncodingEra.ALL if named else chardet.EncodingEra.MODERN_WEB,
        include_encodings=named and (named, "utf-8", "utf-8-sig", "utf-16"),
        no_match_encoding=named or _COMMONEST,
    )
    encoding = max(
        guesses, key=lambda x: x["confidence"] + _HEAD_START * (x["encoding"] == _COMMONEST)
    )["encoding"]
    if encoding is None:
        raise ContentError(
            "is binary data, not a document. Give text, a web page, a PDF, an office file, an "
            "email, captions or a table."
        )
    # chardet calls ASCII Windows-1252, but what follows an ASCII start is far likelier UTF-8.
    return "utf-8" if data.isascii() and encoding == _COMMONEST else encoding


def _codec_named(charset: str | None) -> str | None:
    """Programs say ASCII or UTF-8 of anything, and Latin-1 of Windows-1252."""
    from chardet.registry import lookup_encoding

    name = lookup_encoding(charset) if charset else None
    return None if name in ("ascii", "utf-8") else "cp1252" if name == "iso8859-1" else name

"""Bytes become text, whatever the encoding and the line ends."""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple

from topicalign.documents.limits import (
    LARGEST_DOCUMENT,
    LARGEST_UNPACKED,
    LONGEST_TEXT,
    MEGABYTE,
    MOST_LINES,
)
from topicalign.documents.refusals import ContentError, blamed_on, printable
from topicalign.errors import warn

_STREAM_SAMPLE = 4 * MEGABYTE  # a table is streamed, so its start must show its encoding
ZEROS = bytes(32)
_WIDEST_CHARACTER = 4  # bytes
# Code pages that few files are in, or that a Windows one covers. They would only win near ties.
_LEFT_OUT = ("johab", *(f"iso8859-{n}" for n in (1, 3, 4, 9, 10, 13, 14, 15, 16)))
# €, £ or ¥ before a figure. It says nothing of the language, but chardet takes it for a letter.
_CURRENCY = re.compile(rb"[\x80\xa3\xa5](?<![\x80-\xff].)[ \xa0]?(?=\d)")
# All but those, and the marks that the Windows code pages have in common.
_UNCERTAIN = re.compile(r"[^\x00-\x7f\xa0‘’“”–—…•™©®§°€](?<![£¥](?=\s?\d))")
_WORD_END = re.compile(r"""[\s<>,;"]""")
_QUOTED = 20  # characters on each side
_SAVE_AS_UTF8 = "mixes encodings, or is damaged or cut off. Save it again as UTF-8."
TOO_LARGE = f"is over the limit of {LARGEST_DOCUMENT // MEGABYTE} MB for one document. Split it."
_TOO_LONG = f"is over the limit of {LONGEST_TEXT:,} characters for one document. Split it."


def read_text(path: Path) -> str:
    """A text file's content, with every line end as a line feed."""
    with blamed_on(path.as_posix()), path.open("rb") as stream:
        return decode(read_bytes(stream), path.as_posix())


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


def decode(data: bytes, name: str | None, charset: str | None = None) -> str:
    """`charset` is what a server or an email says. A guess is told of under `name`, if any."""
    codec, is_guessed = detect_encoding(data, charset)
    try:
        text = io.TextIOWrapper(io.BytesIO(data), codec).read().removeprefix("\ufeff")
    except UnicodeError:
        raise ContentError(_SAVE_AS_UTF8) from None
    if is_guessed and name is not None:
        _tells_of_guess(name, codec, text)
    return text


def decode_document(data: bytes, name: str, charset: str | None) -> str:
    """Like `decode`, for a file that is all text, which must be within the limits."""
    width = 1 if data.isascii() and b"\0" not in data else _WIDEST_CHARACTER
    if len(data) > LONGEST_TEXT * width:
        raise ContentError(_TOO_LONG)
    return check_length(decode(data, name, charset))


class Labelled(io.BufferedReader):
    """A stream with what a server or an email says of it."""

    def __init__(self, stream: Any, charset: str | None, media_type: str = "") -> None:
        super().__init__(stream)
        self.charset, self.media_type = charset, media_type


def charset_of(stream: IO[bytes]) -> str | None:
    return stream.charset if isinstance(stream, Labelled) else None


def media_type_of(stream: IO[bytes]) -> str:
    return stream.media_type if isinstance(stream, Labelled) else ""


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


def decode_lines(stream: IO[bytes], name: str) -> Iterator[str]:
    """The lines of a stream of any size."""
    sample, whole = peek(stream, _STREAM_SAMPLE)
    codec, is_guessed = detect_encoding(sample, charset_of(stream))
    try:
        with io.TextIOWrapper(whole, codec) as text:
            while line := text.readline(LARGEST_DOCUMENT + 1):
                if len(line) > LARGEST_DOCUMENT:
                    raise ContentError(TOO_LARGE)
                is_guessed = is_guessed and not _tells_of_guess(name, codec, line)
                yield line.removeprefix("\ufeff")
    except UnicodeError:
        raise ContentError(_SAVE_AS_UTF8) from None


class Encoding(NamedTuple):
    codec: str
    is_guessed: bool  # a code page that nothing names, unlike Unicode, which shows in the bytes


def detect_encoding(data: bytes, charset: str | None) -> Encoding:
    import chardet

    era, named = chardet.EncodingEra, _codec_named(charset)
    codec = chardet.detect(
        data if named else _CURRENCY.sub(lambda sign: b"$" * len(sign[0]), data),
        prefer_superset=True,
        max_bytes=len(data) or 1,
        encoding_era=era.ALL if named else era.MODERN_WEB | era.LEGACY_ISO,
        include_encodings=named and (named, "utf-8", "utf-8-sig", "utf-16"),
        exclude_encodings=None if named else _LEFT_OUT,
        no_match_encoding=named or "cp1252",
    )["encoding"]
    if codec is None:
        raise ContentError(
            "is binary data, not a document. Give text, a web page, a PDF, an office file, an "
            "email, captions or a table."
        )
    # chardet calls ASCII Windows-1252, but what follows an ASCII start is far likelier UTF-8.
    codec = "utf-8" if data.isascii() and codec == "Windows-1252" else codec
    return Encoding(codec, not (named or codec.lower().startswith("utf")))


def _codec_named(charset: str | None) -> str | None:
    """Programs say ASCII or UTF-8 of anything, and Latin-1 of Windows-1252."""
    from chardet.registry import lookup_encoding

    name = lookup_encoding(charset) if charset else None
    return None if name in ("ascii", "utf-8") else "cp1252" if name == "iso8859-1" else name


def _tells_of_guess(name: str, codec: str, text: str) -> bool:
    """Warn if another code page would give other words. No detector is sure of a few of them."""
    if not (found := _UNCERTAIN.search(text)):
        return False
    before, after = text[: found.start()][-_QUOTED:], text[found.start() :][:_QUOTED]
    word = _WORD_END.split(before)[-1] + after[0] + _WORD_END.split(after[1:])[0]
    warn(
        printable(f"{name}: does not name its encoding, and was read as {codec}, which gives ")
        + f"{word!r}. If that is wrong, save it again as UTF-8."
    )
    return True

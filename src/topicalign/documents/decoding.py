"""Bytes become text, whatever the encoding and the line ends."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from topicalign.documents.limits import LARGEST_DOCUMENT, LARGEST_UNPACKED, MEGABYTE
from topicalign.documents.refusals import ContentError, blamed_on

_STREAM_SAMPLE = 4 * MEGABYTE  # a table is streamed, so its start must show its encoding
_SAVE_AS_UTF8 = "mixes encodings, or is damaged or cut off. Save it again as UTF-8."
_TOO_LARGE = f"is over the limit of {LARGEST_DOCUMENT // MEGABYTE} MB for one document. Split it."


def read_text(path: Path) -> str:
    """A text file's content, with every line end as a line feed."""
    with blamed_on(path.as_posix()), path.open("rb") as stream:
        return decode(read_bytes(stream))


def read_bytes(stream: IO[bytes]) -> bytes:
    data = io.BytesIO()
    while block := stream.read(MEGABYTE):
        data.write(block)
        check_size(data.tell())
    return data.getvalue()


def check_size(size: int) -> None:
    if size > LARGEST_DOCUMENT:
        raise too_large()


def check_unpacked(size: int) -> None:
    if size > LARGEST_UNPACKED:
        raise ContentError(
            f"unpacks to over the limit of {LARGEST_UNPACKED // MEGABYTE} MB. "
            "Split it, or remove pictures."
        )


def too_large() -> ContentError:
    return ContentError(_TOO_LARGE)


def decode(data: bytes) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(data), _encoding(data)).read().removeprefix("\ufeff")
    except UnicodeError:
        raise ContentError(_SAVE_AS_UTF8) from None


def decode_lines(stream: IO[bytes]) -> Iterator[str]:
    """The lines of a seekable stream of any size."""
    encoding = _encoding(stream.read(_STREAM_SAMPLE))
    stream.seek(0)
    try:
        with io.TextIOWrapper(stream, encoding) as text:
            while line := text.readline(LARGEST_DOCUMENT + 1):
                check_size(len(line))
                yield line.removeprefix("\ufeff")
    except UnicodeError:
        raise ContentError(_SAVE_AS_UTF8) from None


def _encoding(data: bytes) -> str:
    import chardet

    encoding = chardet.detect(
        data,
        prefer_superset=True,
        max_bytes=len(data) or 1,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
    )["encoding"]
    if encoding is None:
        raise ContentError(
            "is binary data, not a document. Give text, Markdown, HTML, PDF, DOCX, captions "
            "or a table."
        )
    # chardet calls ASCII Windows-1252, but what follows an ASCII start is far likelier UTF-8.
    return "utf-8" if data.isascii() and encoding.lower() == "windows-1252" else encoding

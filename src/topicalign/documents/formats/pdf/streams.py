"""Whether a PDF's streams are whole."""

import base64
import re
import zlib
from collections.abc import Sequence

from topicalign.documents.decoding import ZEROS, check_unpacked
from topicalign.documents.limits import LARGEST_UNPACKED, MEGABYTE

WIPED = re.compile(ZEROS + b"\0*+")
_TEXT_BYTES = bytes([9, 10, 12, 13, *range(32, 127)])
_MAY_BE_BINARY = re.compile(rb"(?s)\((?:\\.|[^\\()])*+\)|%[^\r\n]*+|\bID\s.*?\sEI\b")
_TEXTUAL = re.compile(rb"(?:\A|[\s)>\]])(?:BT|ET|T[jJf]|begincmap|endcmap)\s")
_CODE = rb"\s*+(?:%[^\r\n]*+\s*+)*+<[\da-fA-F ]*+>"
_MAPPING = re.compile(
    rb"beginbfchar(?:%b(?:%b|\s*+/\w++))*+\s*+endbfchar" % (_CODE, _CODE)
    + rb"|beginbfrange(?:%b%b(?:%b|\s*+\[(?:%b)*+\s*+\]))*+\s*+endbfrange" % ((_CODE,) * 4)
)
_MOST_STRAY_BYTES = 24
_UNFINISHED = b"\0\0\xff\xff"  # how a stream ends whose writer flushed it, but did not close it
_ZLIB = re.compile(rb"[\x48\x58\x68\x78][\x01\x09\x0d\x43\x5e\x85\x89\x9c\xda\xde\x81]")
_DO = re.compile(rb"Do(?<=\sDo)(?!\w)")
_NAME_BEFORE = re.compile(rb"/([^\s/]++)\s++$")
CHECKED_FILTERS = (["FlateDecode"], ["ASCII85Decode", "FlateDecode"])


class Streams:
    """Checks those of one file, which together may unpack only so far."""

    def __init__(self) -> None:
        self._unpacked = 0
        self.last_block = b""

    def inflate(self, data: bytes, filters: Sequence[str]) -> bool:
        """Whether it meets its checksum. Some writers leave that out, which loses nothing."""
        self.last_block = b""
        if not data.strip():
            return True
        inflater, checksum = zlib.decompressobj(-zlib.MAX_WBITS), 1
        try:
            if filters[0] == "ASCII85Decode":
                data = base64.a85decode(data.strip().removesuffix(b"~>"))
            rest = data[2:]
            while not inflater.eof and (block := inflater.decompress(rest, 8 * MEGABYTE)):
                checksum, rest = zlib.adler32(block, checksum), inflater.unconsumed_tail
                self._unpacked, self.last_block = self._unpacked + len(block), block
                if self._unpacked > LARGEST_UNPACKED:
                    break
        except (zlib.error, ValueError):
            return False
        check_unpacked(self._unpacked)
        if not inflater.eof:
            return data.rstrip(b"\r\n").endswith(_UNFINISHED)
        written = inflater.unused_data
        return len(written) < 4 or written[:4] == checksum.to_bytes(4)


def is_garbled(data: bytes) -> bool:
    """Whether a stream without a checksum is a broken map, or has operators and yet is binary."""
    if b"begincmap" in data:
        return not _is_whole_map(data)
    return _has_stray_bytes(data) and _TEXTUAL.search(data) is not None


def _is_whole_map(data: bytes) -> bool:
    """Whether each list of a font's codes and letters has its form, and both its ends."""
    lists = _MAPPING.findall(data)
    is_closed = len(lists) == data.count(b"beginbf") == data.count(b"endbf") and b"endcmap" in data
    return is_closed and not _has_stray_bytes(data)


def _has_stray_bytes(data: bytes) -> bool:
    if len(data.translate(None, _TEXT_BYTES)) <= _MOST_STRAY_BYTES:
        return False
    stray = _MAY_BE_BINARY.sub(b"", _MAY_BE_BINARY.sub(b"", data)).translate(None, _TEXT_BYTES)
    return len(stray) > _MOST_STRAY_BYTES or bool(WIPED.search(data) and b"EI" not in data)


def is_deflated(data: bytes) -> bool:
    """Whether it is, whatever its dictionary says."""
    try:
        return bool(_ZLIB.match(data) and zlib.decompressobj().decompress(data[:1024], 16))
    except zlib.error:
        return False


def drawn_by(content: bytes) -> set[bytes]:
    """The names of the forms and pictures that a stream of operators draws."""
    found = (
        _NAME_BEFORE.search(content, max(0, x.start() - 130), x.start())
        for x in _DO.finditer(content)
    )
    return {name[1] for name in found if name}

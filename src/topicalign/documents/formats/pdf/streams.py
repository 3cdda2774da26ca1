"""Whether a PDF's streams are whole, and a quick pass that clears most files without a parser."""

import base64
import re
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from topicalign.documents.decoding import ZEROS, check_unpacked
from topicalign.documents.formats.pdf.syntax import Objects, has_moved, misplaced
from topicalign.documents.limits import LARGEST_UNPACKED, MEGABYTE

WIPED = re.compile(ZEROS + b"\0*+")
_TEXT_BYTES = bytes([9, 10, 12, 13, *range(32, 127)])
_MAY_BE_BINARY = re.compile(rb"(?s)\((?:\\.|[^\\()])*+\)|%[^\r\n]*+|\bID\s.*?\sEI\b")
_TEXTUAL = re.compile(rb"(?:\A|[\s)>\]])(?:BT|ET|T[jJf]|begincmap|endcmap)\s")
_MOST_STRAY_BYTES = 24
_UNFINISHED = b"\0\0\xff\xff"  # how a stream ends whose writer flushed it, but did not close it
_START = re.compile(rb"stream(?<!endstream)\r?\n")
_FILTER = re.compile(rb"/(\w+Decode)\b")
_LENGTH = re.compile(rb"/Length\s+(\d++)(?!\s+\d+\s+R)")
_NUMBER_OBJECT = re.compile(rb"obj\s+(\d+)\s+endobj")
_PICTURE = re.compile(rb"/Subtype\s*/Image")
_FIRST = re.compile(rb"/First\s++(\d{1,10})")
_ZLIB = re.compile(rb"[\x48\x58\x68\x78][\x01\x09\x0d\x43\x5e\x85\x89\x9c\xda\xde\x81]")
_DO = re.compile(rb"Do(?<=\sDo)(?!\w)")
_NAME_BEFORE = re.compile(rb"/([^\s/]++)\s++$")
_DRAWABLE = re.compile(rb"/XObject\s*+<<([^<>]*+)")
_KEY = re.compile(rb"/([^\s/]++)")
_MASK = re.compile(rb"/(?:Luminosity|Alpha|BM\s*+/(?!Normal|Compatible|Multiply)\w++)\b")
_NEEDS_A_PARSER = (b"/OCProperties", b"/Encrypt")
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
    """Whether a stream that has no checksum is one of operators, and yet is binary in places."""
    return _has_stray_bytes(data) and _TEXTUAL.search(data) is not None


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


class Survey(NamedTuple):
    harmed: set[int]  # the numbers of objects
    has_broken_table: bool  # a packed one, of where the objects are
    has_masks: bool  # or modes of blending, with which dark letters may leave no mark
    is_plainly_sound: bool  # every stream is whole, every object in use, and there are no layers


def survey(data: bytes, trusts_table: bool) -> Survey:
    """`trusts_table` is whether PDFium goes by the file's list of objects, or seeks them."""
    streams, heads, unstated, position, is_sound = Streams(), [], [], 0, trusts_table
    packed, packed_numbers, drawn, has_broken_table = [], set[int](), set[bytes](), False
    while (start := _START.search(data, position)) and (
        end := data.find(b"endstream", start.end())
    ) >= 0:
        heads.append(data[position : start.start()])
        own, content = heads[-1].rpartition(b"endobj")[2], data[start.end() : end]
        position, filters = end, [name.decode() for name in _FILTER.findall(own)]
        if length := _LENGTH.search(own):
            is_sound &= 0 <= len(content) - int(length[1][:20]) <= len("\r\n")
        else:
            unstated.append(len(content))
        if _PICTURE.search(own):
            continue
        if filters in CHECKED_FILTERS:
            is_whole, content = streams.inflate(content, filters), streams.last_block
        else:
            is_whole = not (filters or is_garbled(content) or is_deflated(content))
        is_sound &= is_whole
        has_broken_table |= b"/XRef" in own and (not (is_whole and trusts_table) or has_moved(data))
        if b"/ObjStm" in own and (first := _FIRST.search(own)):
            packed.append(content)
            numbers = content[: int(first[1])].split()[::2]
            packed_numbers.update(int(x[:20]) for x in numbers if x.isdigit())
        elif b"/Length1" not in own:  # which a font has
            drawn |= drawn_by(content)
    text, inner = b" ".join([*heads, data[position:]]), b" ".join(packed)
    objects = Objects(text, inner, packed_numbers)
    harmed = objects.harmed(knows_all=is_sound) | set(misplaced(data) if trusts_table else ())
    lengths = {int(x[:20]) + spare for x in _NUMBER_OBJECT.findall(text) for spare in range(3)}
    drawable = set(_KEY.findall(b" ".join(_DRAWABLE.findall(text))))
    is_sound &= not (start or harmed or any(x in text or x in inner for x in _NEEDS_A_PARSER))
    is_sound &= all(name in objects.names or name in inner for name in drawn)
    is_sound &= drawable <= drawn
    is_sound = (
        is_sound and not has_broken_table and lengths.issuperset(unstated) and objects.are_linked()
    )
    return Survey(harmed, has_broken_table, bool(_MASK.search(text + inner)), is_sound)

"""Whether a PDF's streams are whole, and a quick pass that clears most files without a parser."""

import base64
import re
import zlib
from collections.abc import Iterator, Sequence

from topicalign.documents.decoding import ZEROS, check_unpacked
from topicalign.documents.limits import LARGEST_UNPACKED, MEGABYTE

WIPED = re.compile(ZEROS + b"\0*+")
_TEXT_BYTES = bytes([9, 10, 12, 13, *range(32, 127)])
_MAY_BE_BINARY = re.compile(rb"(?s)\((?:\\.|[^\\()])*+\)|%[^\r\n]*+|\bID\s.*?\sEI\b")
_TEXTUAL = re.compile(rb"(?:\A|[\s)>\]])(?:BT|ET|T[jJf]|begincmap|endcmap)\s")
_MOST_STRAY_BYTES = 24
_OBJECT_HEAD = 200  # bytes, with room for a comment
_UNFINISHED = b"\0\0\xff\xff"  # how a stream ends whose writer flushed it, but did not close it
_START = re.compile(rb"stream(?<!endstream)\r?\n")
_FILTER = re.compile(rb"/(\w+Decode)\b")
_LENGTH = re.compile(rb"/Length\s+(\d++)(?!\s+\d+\s+R)")
_NUMBER_OBJECT = re.compile(rb"obj\s+(\d+)\s+endobj")
_PICTURE = re.compile(rb"/Subtype\s*/Image")
_OBJECT = re.compile(rb"(?<!\d)(\d{1,10})\s++\d++\s++obj\s*+")
_WIDTHS = re.compile(rb"/W(?:idths)?(?=[\s\[])\s*+(?:(\d{1,10})\s++\d++\s++R|(?=\[))")
_NUMBERS = re.compile(rb"\[((?:[\d\s.+R-]++|null|\[[\d\s.+-]*+\])*+)\]\s*+(?:/|>>|%|\Z)")
_BLANKED = re.compile(rb"\S {32}")
_RANGE = re.compile(rb"/(?:First|Last)Char\s++(\d{1,5})\s*+[/>]")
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


def fonts_with_broken_widths(data: bytes) -> Iterator[int]:
    """Their objects' numbers. Such a table has no checksum, and without it letters go missing."""
    parts = ((_OBJECT.search(part, 0, _OBJECT_HEAD), part) for part in data.split(b"endobj"))
    objects = {int(head[1]): part[head.end() :] for head, part in parts if head}
    for number, font in objects.items():
        if font.startswith(b"<<") and b"/BaseFont" in font and (key := _WIDTHS.search(font)):
            table = objects.get(int(key[1])) if key[1] else font[key.end() :]
            if table is None:  # it is packed in a stream
                continue
            widths, ends = _NUMBERS.match(table), sorted(map(int, _RANGE.findall(font)))
            # Some writers leave out the last.
            least = ends[1] - ends[0] if len(ends) == 2 else 0
            if not widths or len(widths[1].split()) < least or _BLANKED.search(widths[1]):
                yield number


def is_plainly_sound(data: bytes) -> bool:
    """Whether every stream is whole, all else is text, and there are no layers."""
    streams, heads, unstated, position = Streams(), [], [], 0
    while start := _START.search(data, position):
        end = data.find(b"endstream", start.end())
        heads.append(data[position : start.start()])
        own, content = heads[-1].rpartition(b"obj")[2], data[start.end() : end]
        filters = [name.decode() for name in _FILTER.findall(own)]
        if length := _LENGTH.search(own):
            if not 0 <= len(content) - int(length[1][:20]) <= len("\r\n"):
                return False
        else:
            unstated.append(len(content))
        if _PICTURE.search(own):
            is_whole = True
        elif filters in CHECKED_FILTERS:
            is_whole = streams.inflate(content, filters)
            is_whole &= b"/ObjStm" not in own or _NEEDS_A_PARSER[0] not in streams.last_block
        else:
            is_whole = not (filters or is_garbled(content))
        if end < 0 or not is_whole:
            return False
        position = end
    rest = b" ".join([*heads, data[position:]])
    lengths = {
        int(number[:20]) + spare for number in _NUMBER_OBJECT.findall(rest) for spare in range(3)
    }
    is_text = not (_has_stray_bytes(rest) or ZEROS in rest or any(fonts_with_broken_widths(rest)))
    return is_text and lengths.issuperset(unstated) and not any(x in rest for x in _NEEDS_A_PARSER)

"""A quick pass over a PDF's bytes, which clears most files without a parser."""

import re

from topicalign.documents.formats.pdf.streams import (
    CHECKED_FILTERS,
    Streams,
    drawn_by,
    is_deflated,
    is_garbled,
)
from topicalign.documents.formats.pdf.syntax import Objects, has_moved, misplaced

_START = re.compile(rb"stream(?<!endstream)\r?\n")
_FILTER = re.compile(rb"/(\w+Decode)\b")
_LENGTH = re.compile(rb"/Length\s+(\d++)(?!\s+\d+\s+R)")
_NUMBER_OBJECT = re.compile(rb"obj\s+(\d+)\s+endobj")
_PICTURE = re.compile(rb"/Subtype\s*/Image")
_FIRST = re.compile(rb"/First\s++(\d{1,10})")
_DRAWABLE = re.compile(rb"/XObject\s*+<<([^<>]*+)")
_KEY = re.compile(rb"/([^\s/]++)")
_MASK = re.compile(rb"/(?:Luminosity|Alpha|BM\s*+/(?!Normal|Compatible|Multiply)\w++)\b")
_NEEDS_A_PARSER = (b"/OCProperties", b"/Encrypt")


class Survey:
    """`trusts_table` is whether PDFium goes by the file's list of objects, or seeks them."""

    def __init__(self, data: bytes, trusts_table: bool) -> None:
        self.has_lost_part = False  # among packed objects, so that no page can be blamed
        self._streams, self._are_whole = Streams(), trusts_table
        self._packed: list[bytes] = []
        self._packed_numbers: set[int] = set()
        self._drawn: set[bytes] = set()
        self._unstated: list[int] = []  # the lengths of the streams that refer to theirs
        text, inner = self._without_streams(data, trusts_table), b" ".join(self._packed)
        objects = Objects(text, inner, self._packed_numbers)
        self.harmed = objects.harmed(knows_all=self._are_whole)  # their numbers
        self.harmed.update(misplaced(data, text) if trusts_table else ())
        self.has_lost_part |= self._are_whole and objects.packed_lack_some()
        # Or modes of blending, with which dark letters may leave no mark.
        self.has_masks = bool(_MASK.search(text) or _MASK.search(inner))
        is_unseen = b"/Encrypt" in text and b"/ObjStm" in text
        self.may_have_type3 = b"/Type3" in text or b"/Type3" in inner or is_unseen
        lengths = {int(x[:20]) + spare for x in _NUMBER_OBJECT.findall(text) for spare in range(3)}
        self.is_plainly_sound = (  # and has no layers
            self._are_whole
            and not (self.harmed or self.has_lost_part)
            and not any(x in text or x in inner for x in _NEEDS_A_PARSER)
            and all(name in objects.names or name in inner for name in self._drawn)
            and self._drawn.issuperset(_KEY.findall(b" ".join(_DRAWABLE.findall(text))))
            and lengths.issuperset(self._unstated)
            and objects.are_linked()
        )

    def _without_streams(self, data: bytes, trusts_table: bool) -> bytes:
        heads, position = [], 0
        while start := _START.search(data, position):
            if (end := data.find(b"endstream", start.end())) < 0:
                self._are_whole = False
                break
            heads.append(data[position : start.start()])
            own, position = heads[-1].rpartition(b"endobj")[2], end
            is_whole = self._take(own, data[start.end() : end])
            self._are_whole &= is_whole
            if b"/XRef" in own:
                self.has_lost_part |= not (is_whole and trusts_table) or has_moved(data)
        return b" ".join([*heads, data[position:]])

    def _take(self, head: bytes, content: bytes) -> bool:
        """Note what a stream holds, and return whether it is whole."""
        if length := _LENGTH.search(head):
            self._are_whole &= 0 <= len(content) - int(length[1][:20]) <= len("\r\n")
        else:
            self._unstated.append(len(content))
        if _PICTURE.search(head):
            return True
        filters = [name.decode() for name in _FILTER.findall(head)]
        if filters in CHECKED_FILTERS:
            is_whole, content = self._streams.inflate(content, filters), self._streams.last_block
        else:
            is_whole = not (filters or is_garbled(content) or is_deflated(content))
        if b"/ObjStm" in head and (first := _FIRST.search(head)):
            self._packed.append(content)
            numbers = content[: int(first[1])].split()[::2]
            self._packed_numbers.update(int(x[:20]) for x in numbers if x.isdigit())
        elif b"/Length1" not in head:  # which a font has
            self._drawn |= drawn_by(content)
        return is_whole

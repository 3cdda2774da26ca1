"""Which pages of a PDF are damaged. PDFium draws what it can of them, and says nothing.

qpdf finds the objects that each page's text rests on, and each stream is held to its checksum.
"""

import io
import logging
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import pikepdf
from pikepdf import Array, Dictionary, Stream

from topicalign.documents.formats.pdf.streams import (
    CHECKED_FILTERS,
    WIPED,
    Streams,
    fonts_with_broken_widths,
    is_garbled,
)
from topicalign.documents.limits import DEEPEST_NESTING
from topicalign.documents.refusals import ContentError

# The keys that lead from a page to its letters, with the type that their values must have.
_PARTS = {
    "/Contents": Stream,
    "/Resources": Dictionary,
    "/DescendantFonts": Dictionary,
    "/ToUnicode": object,
    "/Encoding": object,
    "/Widths": object,
    "/W": object,
    "/FontDescriptor": object,
    **dict.fromkeys(("/FontFile", "/FontFile2", "/FontFile3", "/CIDToGIDMap"), object),
}
# What qpdf says where it has had to drop something. Its other warnings are of faults that it mends.
_LOSS = re.compile(
    "not found in file|unknown token|unexpected|as null|invalid|EOF|fake key|prematurely"
    "|too many errors|not a stream|error decoding|unable to recover|not a dictionary|non-dictionary"
)
_LISTED = re.compile(rb"\n(\d{10}) \d{5} n")  # in a cross-reference table
_ERRORS = (pikepdf.PikepdfError, ValueError, RuntimeError, TypeError)

# qpdf's complaints are reported in our own words, and must not reach the terminal too.
logging.getLogger("pikepdf").addHandler(logging.NullHandler())


class Inspection(NamedTuple):
    damaged_pages: set[int]
    unread_parts: list[str]
    has_layers: bool


def inspect(data: bytes, page_count: int) -> Inspection:
    """`page_count` is PDFium's."""
    try:
        with pikepdf.open(io.BytesIO(data), inherit_page_attributes=False) as pdf:
            checker = _Checker(pdf, data)
            damaged = {n for n, page in enumerate(pdf.pages, 1) if not checker.is_whole(page.obj)}
            if len(pdf.pages) == page_count:
                is_unexplained = checker.has_lost_objects and not damaged
                lost = ["a damaged part of the file"] if is_unexplained else []
                return Inspection(damaged, lost, _may_switch_off(pdf.Root.get("/OCProperties")))
    except ContentError:
        raise
    except _ERRORS:
        pass
    return Inspection(set(), ["whatever a damaged list of pages has lost"], True)


def _may_switch_off(layers: Any) -> bool:
    """Whether any layer is off, or decides for itself when it is shown."""
    if not isinstance(layers, Dictionary):
        return False
    defaults, groups = layers.get("/D"), layers.get("/OCGs")
    if not (isinstance(defaults, Dictionary) and isinstance(groups, Array)):
        return True
    is_off = defaults.get("/BaseState") == "/OFF" or len(defaults.get("/OFF", ())) > 0
    return is_off or any(isinstance(x, Dictionary) and "/Usage" in x for x in groups)


class _Checker:
    def __init__(self, pdf: pikepdf.Pdf, data: bytes) -> None:
        self._pdf = pdf
        self._was_repaired = bool(pdf.get_warnings())
        self._streams = Streams()
        self._known: dict[int, bool] = {}
        table = pdf.get_xref_table()
        places = sorted(
            (entry.offset or 0, key[0]) for key, entry in table.items() if entry.type == 1
        )
        self._harmed = {
            *_wiped_objects(data, places),
            *_shortened_objects(data, places),
            *fonts_with_broken_widths(data),
        }
        packed = {
            key[0]: entry.obj_stream_number or 0 for key, entry in table.items() if entry.type == 2
        }
        broken = {n for n in set(packed.values()) if not self._is_sound(pdf.get_object(n, 0), 0)}
        self.has_lost_objects = bool(broken)
        self._known.update((number, False) for number, n in packed.items() if n in broken)

    def is_whole(self, page: Any) -> bool:
        self._pdf.get_warnings()
        if self._was_repaired and "/Contents" not in page:
            return False
        owner = page
        for _ in range(DEEPEST_NESTING):  # a page may inherit its fonts
            if "/Resources" in owner or not isinstance(owner.get("/Parent"), Dictionary):
                break
            owner = owner.Parent
        is_sound = self._is_sound(page, 0) and self._is_sound(owner, 0)
        notes = page.get("/Annots")
        entries = (
            [x for x in notes if isinstance(x, Dictionary)] if isinstance(notes, Array) else []
        )
        return is_sound and not any(map(self._is_harmed, entries))

    def _is_harmed(self, note: Any) -> bool:
        return note.objgen[0] in self._harmed and note.get("/Subtype") != "/Link"

    def _is_sound(self, item: Any, depth: int) -> bool:
        if not isinstance(item, Dictionary | Stream | Array) or depth > DEEPEST_NESTING:
            return True
        number = item.objgen[0]
        if number in self._known:
            return self._known[number]
        if number:
            self._known[number] = True  # objects may refer to each other
        is_stream = isinstance(item, Stream)
        if is_stream and item.get("/Subtype") == "/Image":
            return True
        try:
            is_sound = self._decodes(item) if is_stream else number not in self._harmed
            parts = list(_parts(item))
            is_sound &= not self._has_lost_something()
        except _ERRORS as error:
            if isinstance(error, ContentError):
                raise
            is_sound, parts = False, []
        is_sound = is_sound and all(
            (isinstance(part, kind) or (part is None and not self._was_repaired))
            and self._is_sound(part, depth + 1)
            for part, kind in parts
        )
        if number:
            self._known[number] = is_sound
        return is_sound

    def _has_lost_something(self) -> bool:
        warnings = self._pdf.get_warnings()
        self._was_repaired |= bool(warnings)
        return any(_LOSS.search(str(warning)) for warning in warnings)

    def _decodes(self, stream: Any) -> bool:
        data, named = stream.read_raw_bytes(), stream.get("/Filter")
        listed = named if isinstance(named, Array) else [named]
        filters = [str(name).removeprefix("/") for name in listed if name is not None]
        if filters in CHECKED_FILTERS:
            return self._streams.inflate(data, filters)
        return "/Length1" in stream or not is_garbled(stream.read_bytes())  # a font is binary


def _parts(item: Any) -> Iterator[tuple[Any, type]]:
    if isinstance(item, Array):
        return
    keys = item.keys()
    for key in keys & _PARTS.keys():
        value, kind = item[key], _PARTS[key]
        is_list = isinstance(value, Array) and kind is not object
        yield from ((part, kind) for part in (value if is_list else [value]))
    for key, kind in ("/Font", Dictionary), ("/XObject", Stream):
        if key in keys and isinstance(named := item[key], Dictionary):
            yield from ((part, kind) for _, part in named.items())
            if named.is_indirect:
                yield named, Dictionary


def _wiped_objects(data: bytes, places: Sequence[tuple[int, int]]) -> Iterator[int]:
    """Zeros are white space to a parser, so that it may not notice what they have replaced."""
    for run in WIPED.finditer(data):
        first, last = (bisect_right(places, (at, 0)) for at in run.span())
        for offset, number in places[max(0, first - 1) : last]:
            if offset >= run.start() or data.find(b"endobj", offset, run.start()) < 0:
                yield number


def _shortened_objects(data: bytes, places: Sequence[tuple[int, int]]) -> list[int]:
    """Where bytes were cut out, all later objects lie before the places that the file lists."""
    listed = {int(offset) for offset in _LISTED.findall(data)}
    moved = [at for at, (offset, _) in enumerate(places) if offset not in listed]
    if not (listed and moved and moved[0]):
        return []
    shift = max(listed) - places[-1][0]
    is_cut = shift > 0 and all(offset + shift in listed for offset, _ in places[moved[0] :])
    return [places[moved[0] - 1][1]] if is_cut else []

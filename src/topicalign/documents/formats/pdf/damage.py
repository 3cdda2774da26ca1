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
from pikepdf import Array, Dictionary, Name, Stream

from topicalign.documents.formats.pdf.streams import (
    CHECKED_FILTERS,
    WIPED,
    Streams,
    drawn_by,
    is_deflated,
    is_garbled,
)
from topicalign.documents.formats.pdf.survey import Survey
from topicalign.documents.limits import DEEPEST_NESTING
from topicalign.documents.refusals import ContentError

# The keys that lead from a page to its letters, with the type that their values must have.
_PARTS: dict[str, Any] = {
    "/Contents": Stream,
    "/Resources": Dictionary,
    "/DescendantFonts": Dictionary,
    "/ToUnicode": Stream | Name,
    "/Encoding": object,
    "/Widths": Array,
    "/W": Array,
    "/FontDescriptor": Dictionary,
    "/CIDSystemInfo": object,
    "/CIDToGIDMap": object,
    **dict.fromkeys(("/FontFile", "/FontFile2", "/FontFile3"), Stream),
}
# What qpdf says where it has had to drop something. Its other warnings are of faults that it mends.
_LOSS = re.compile(
    "not found in file|unknown token|unexpected|as null|invalid|EOF|fake key|prematurely"
    "|too many errors|not a stream|error decoding|unable to recover|not a dictionary|non-dictionary"
)
_LISTED = re.compile(rb"\n(\d{10}) \d{5} n")  # in a cross-reference table
_PLAIN_NAME = re.compile(rb"[\w.+-]+")
QPDF_ERRORS = (pikepdf.PikepdfError, ValueError, RuntimeError, TypeError)

# qpdf's complaints are reported in our own words, and must not reach the terminal too.
logging.getLogger("pikepdf").addHandler(logging.NullHandler())


class Inspection(NamedTuple):
    damaged_pages: set[int]
    unread_parts: list[str]
    has_layers: bool


def inspect(data: bytes, page_count: int, found: Survey) -> Inspection:
    """`page_count` is PDFium's."""
    try:
        with pikepdf.open(io.BytesIO(data), inherit_page_attributes=False) as pdf:
            checker = _Checker(pdf, data, found)
            damaged = {n for n, page in enumerate(pdf.pages, 1) if not checker.is_whole(page.obj)}
            if len(pdf.pages) == page_count:
                is_unexplained = found.has_lost_part or (checker.has_lost_objects and not damaged)
                lost = ["a damaged part of the file"] if is_unexplained else []
                return Inspection(damaged, lost, _may_switch_off(pdf.Root.get("/OCProperties")))
    except ContentError:
        raise
    except QPDF_ERRORS:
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
    def __init__(self, pdf: pikepdf.Pdf, data: bytes, found: Survey) -> None:
        self._pdf = pdf
        self._was_repaired = bool(pdf.get_warnings())
        self._streams = Streams()
        self._known: dict[int, bool] = {}
        self._drawn: dict[int, set[bytes]] = {}  # by each stream
        table = pdf.get_xref_table()
        places = sorted(
            (entry.offset or 0, key[0]) for key, entry in table.items() if entry.type == 1
        )
        self._cut = {*_wiped_objects(data, places), *_shortened_objects(data, places)}
        self._harmed = found.harmed
        packed = {
            key[0]: entry.obj_stream_number or 0 for key, entry in table.items() if entry.type == 2
        }
        broken = {n for n in set(packed.values()) if not self._is_sound(pdf.get_object(n, 0), 0)}
        self.has_lost_objects = bool(broken)
        self._known.update((number, False) for number, n in packed.items() if n in broken)

    def is_whole(self, page: Any) -> bool:
        self._pdf.get_warnings()
        if "/Contents" not in page and (self._was_repaired or "/Parent" not in page):
            return False
        owner = page
        for _ in range(DEEPEST_NESTING):  # a page may inherit its fonts
            if "/Resources" in owner or not isinstance(owner.get("/Parent"), Dictionary):
                break
            owner = owner.Parent
        is_sound = self._is_sound(page, 0) and self._is_sound(owner, 0)
        contents = page.get("/Contents")
        for stream in contents if isinstance(contents, Array) else [contents]:
            is_sound = is_sound and self._finds_drawn(stream, owner.get("/Resources"))
        notes = page.get("/Annots")
        entries = (
            [x for x in notes if isinstance(x, Dictionary)] if isinstance(notes, Array) else []
        )
        return is_sound and not any(map(self._is_harmed, entries))

    def _finds_drawn(self, stream: Any, resources: Any) -> bool:
        """Whether the resources have each form and picture that the stream draws."""
        if not (isinstance(stream, Stream) and (names := self._drawn.get(stream.objgen[0]))):
            return True
        listed = resources.get("/XObject") if isinstance(resources, Dictionary) else None
        keys = listed.keys() if isinstance(listed, Dictionary) else ()
        return all(f"/{x.decode()}" in keys for x in names if _PLAIN_NAME.fullmatch(x))

    def _is_harmed(self, note: Any) -> bool:
        """Programs that annotate are careless of syntax, so what still has its words will do."""
        has_words = {"/Subtype", "/Rect"} <= note.keys() and bool({"/Contents", "/V"} & note.keys())
        is_harmed = note.objgen[0] in self._cut or (
            note.objgen[0] in self._harmed and not has_words
        )
        return is_harmed and note.get("/Subtype") != "/Link"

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
            is_sound = self._decodes(item) if is_stream else number not in self._cut
            is_sound &= number not in self._harmed
            if is_stream and "/Resources" in item:
                is_sound &= item.get("/Subtype") == "/Form" and self._finds_drawn(
                    item, item.Resources
                )
            parts = list(_parts(item))
            is_sound &= not self._has_lost_something()
        except QPDF_ERRORS as error:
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
            is_whole, content = self._streams.inflate(data, filters), self._streams.last_block
        else:
            content = stream.read_bytes()
            is_binary = "/Length1" in stream  # as a font is
            is_whole = not is_deflated(content) and (is_binary or not is_garbled(content))
        self._drawn[stream.objgen[0]] = drawn_by(content)
        return is_whole


def _parts(item: Any) -> Iterator[tuple[Any, type]]:
    if isinstance(item, Array):
        return
    keys = item.keys()
    for key in keys & _PARTS.keys():
        value, kind = item[key], _PARTS[key]
        is_list = isinstance(value, Array) and key in ("/Contents", "/DescendantFonts")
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

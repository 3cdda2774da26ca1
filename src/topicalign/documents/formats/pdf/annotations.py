"""What people add to a finished PDF: filled fields, typed text and strokes through words."""

import ctypes
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from topicalign.documents.formats.pdf.pages import Box
from topicalign.documents.pages.lines import BODY_SIZE, Line

_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_TICK_BOXES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_TRANSPARENT = (raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_TEXT, raw.FPDF_ANNOT_CARET)
_PASSWORD = 1 << 13  # a field's flag


class Entry(NamedTuple):
    text: str
    box: Box
    is_field: bool


@dataclass
class Annotations:
    entries: list[Entry] = field(default_factory=list)
    strokes: list[Box] = field(default_factory=list)  # each around the words that it strikes out
    covers: list[Box] = field(default_factory=list)  # of those that may be painted over words
    links: list[Entry] = field(default_factory=list)  # whose text is their target
    has_stamped_text: bool = False


@contextmanager
def form_of(pdf: pdfium.PdfDocument) -> Iterator[Any]:
    """PDFium's view of the fields. The library's own call passes over XFA and merged files."""
    settings = raw.FPDF_FORMFILLINFO(version=2)
    form = raw.FPDFDOC_InitFormFillEnvironment(pdf, settings)
    try:
        yield form
    finally:
        raw.FPDFDOC_ExitFormFillEnvironment(form)


def find_annotations(pdf: pdfium.PdfDocument, page: Any, form: Any) -> Annotations:
    """Comments that open in a pop-up are not on the page, and are left out."""
    found = Annotations()
    is_in_form = False
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        if kind == raw.FPDF_ANNOT_LINK:
            if target := _target(pdf, annotation):
                found.links.append(Entry(target, _box(annotation), False))
        elif not raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
            if not is_in_form:
                raw.FORM_OnAfterLoadPage(page, form)
            is_in_form = True
            _add(found, annotation, kind, form)
        raw.FPDFPage_CloseAnnot(annotation)
    if is_in_form:
        raw.FORM_OnBeforeClosePage(page, form)
    return found


def _target(pdf: pdfium.PdfDocument, link: Any) -> str:
    action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(link))
    buffer = ctypes.create_string_buffer(raw.FPDFAction_GetURIPath(pdf, action, None, 0) + 1)
    raw.FPDFAction_GetURIPath(pdf, action, buffer, len(buffer))
    return buffer.value.decode(errors="replace")


def _add(found: Annotations, annotation: Any, kind: int, form: Any) -> None:
    text = ""
    if kind not in _TRANSPARENT:
        found.covers.append(_box(annotation))
    if kind == raw.FPDF_ANNOT_WIDGET:
        text = _field_value(annotation, form)
    elif kind in (raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_CARET):
        text = _string(partial(raw.FPDFAnnot_GetStringValue, annotation, b"Contents"))
    elif kind == raw.FPDF_ANNOT_STRIKEOUT:
        count = raw.FPDFAnnot_CountAttachmentPoints(annotation)
        found.strokes += [_quad(annotation, index) for index in range(count)] or [_box(annotation)]
    elif kind == raw.FPDF_ANNOT_STAMP:
        count = raw.FPDFAnnot_GetObjectCount(annotation)
        kinds = {
            raw.FPDFPageObj_GetType(raw.FPDFAnnot_GetObject(annotation, i)) for i in range(count)
        }
        found.has_stamped_text |= raw.FPDF_PAGEOBJ_TEXT in kinds
    if text := " ".join(text.split()):
        found.entries.append(Entry(text, _box(annotation), kind == raw.FPDF_ANNOT_WIDGET))


def _field_value(widget: Any, form: Any) -> str:
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget) if form else -1
    if kind < 0:  # merging files often leaves fields that no form lists
        value = _string(partial(raw.FPDFAnnot_GetStringValue, widget, b"V"))
        return {"Off": "☐", "Yes": "☒"}.get(value, value) if _has_states(widget) else value
    if kind in _TICK_BOXES:
        return "☒" if raw.FPDFAnnot_IsChecked(form, widget) else "☐"
    if raw.FPDFAnnot_GetFormFieldFlags(form, widget) & _PASSWORD:
        return ""
    for index in range(raw.FPDFAnnot_GetOptionCount(form, widget)):
        if raw.FPDFAnnot_IsOptionSelected(form, widget, index):  # its value may be a mere code
            return _string(partial(raw.FPDFAnnot_GetOptionLabel, form, widget, index))
    return _string(partial(raw.FPDFAnnot_GetFormFieldValue, form, widget))


def _has_states(widget: Any) -> bool:
    return bool(raw.FPDFAnnot_HasKey(widget, b"AS"))


def _string(fill: Callable[[Any, int], int]) -> str:
    """PDFium first gives the size of a string, and then fills a buffer with it."""
    size = fill(None, 0)
    buffer = ctypes.create_string_buffer(size)
    fill(ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return buffer.raw[:-2].decode("utf-16-le", "replace")


def _box(annotation: Any) -> Box:
    box = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(annotation, box)
    return _around((box.left, box.right), (box.bottom, box.top))


def _quad(annotation: Any, index: int) -> Box:
    quad = raw.FS_QUADPOINTSF()
    raw.FPDFAnnot_GetAttachmentPoints(annotation, index, quad)
    return _around((quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4))


def _around(xs: Sequence[float], ys: Sequence[float]) -> Box:
    return min(xs), min(ys), max(xs), max(ys)


def placed(entry: Entry, words: Sequence[Line]) -> Line | None:
    """The entry as a piece of the line that it fills a blank in, or as a line of its own.

    None if it stands beside running text, where it would break into a sentence.
    """
    left, bottom, right, top = entry.box
    level = [word for word in words if bottom <= word.baseline + word.size / 3 <= top]
    size = sorted(word.size for word in words)[len(words) // 2] if words else BODY_SIZE
    if not level:
        return Line(entry.text, left, right, max(bottom, top - size), size)
    nearest = min(level, key=lambda word: max(word.left - right, left - word.right))
    if not entry.is_field:
        in_margin = right < min(word.left for word in words) or (
            left > max(word.right for word in words) and len(level) > len(words) / 100 + 6
        )
        if in_margin or any(abs(word.baseline - nearest.baseline) > size for word in level):
            return None
    # A box is often wider than its blank.
    start = left + size / 2
    after = [w.left for w in level if w.left > start and not is_blank(w.text)]
    end = min([right, *after]) - size / 4
    before = [w.right for w in level if w.left <= start and not is_blank(w.text)]
    start = min(max([left, *before]) + size / 4, min([right, *after]) - 0.01)
    return Line(entry.text, start, max(start, end), nearest.baseline, nearest.size)


def is_blank(text: str) -> bool:
    """Whether it is a line of underscores or dots, left for someone to write on."""
    return len(text) > 1 and not text.strip("_.…")

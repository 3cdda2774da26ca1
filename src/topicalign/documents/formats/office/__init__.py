"""Old Word files, RTF, OpenDocument and slides, which anydoc parses on this machine.

It gives hidden and deleted words like any others, so each format is first made to say only what
its pages show.
"""

from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

import anydoc

from topicalign.documents.formats import Context
from topicalign.documents.formats.archives import DAMAGED
from topicalign.documents.formats.office import doc, opendocument, rtf, slides
from topicalign.documents.formats.office.shown import BOX_FOLLOWS, MARGINS_FOLLOW, Shown
from topicalign.documents.refusals import LOCKED, ContentError
from topicalign.documents.structure.draft import Draft
from topicalign.documents.structure.furniture import without_page_label
from topicalign.documents.structure.tables import Grid, write_prose_table
from topicalign.documents.structure.writer import LINE_BREAK, Run, Writer, list_marker, plain_text

_AS_SHOWN: dict[str | None, Callable[[bytes], Shown]] = {
    "doc": doc.as_shown,
    "odp": opendocument.as_shown,
    "odt": opendocument.as_shown,
    "pptx": slides.as_shown,
    "rtf": rtf.as_shown,
}
_NUMBERING = {
    "decimal": "1",
    "lower_alpha": "a",
    "upper_alpha": "A",
    "lower_roman": "i",
    "upper_roman": "I",
}


def read(data: bytes, _: Context) -> Draft:
    data = data.removeprefix(BOM_UTF8)  # which an editor may have put before RTF
    kind = anydoc.format_from_bytes(data)
    if kind not in _AS_SHOWN:
        raise ContentError(_refusal(data, kind))
    shown = _AS_SHOWN[kind](data)
    try:
        document = anydoc.to_document(shown.data, kind)  # the one call that has no hosted OCR
    except anydoc.EncryptedError:
        raise ContentError(LOCKED) from None
    except anydoc.ResourceLimitError as error:
        raise ContentError(f"is too large, or nests too deep ({error}). Split it.") from None
    except anydoc.ConvertError:
        raise ContentError(DAMAGED) from None
    blocks, reader = document.blocks, _Reader(document, shown)
    ends = (
        i
        for i, block in enumerate(blocks)
        if any(MARGINS_FOLLOW in (x.text or "") for x in block.content or ())
    )
    end = next(ends, len(blocks))
    draft = reader.draft_of(blocks[:end])
    lines = [*shown.margins, *reader.draft_of(blocks[end + 1 :]).text.splitlines()]
    draft.add_margins(map(without_page_label, lines))
    shown.unseen.tell(draft)
    draft.unread_parts += shown.unread_parts
    if any(not asset.media_type.startswith("image/") for asset in document.assets):
        draft.unread_parts.append("an embedded file")
    if document.assets and not draft.paragraphs:
        draft.unread_parts.append("its pictures")
    return draft


def _refusal(data: bytes, kind: str | None) -> str:
    if kind == "ppt":
        return "is an old PowerPoint file. Save it as .pptx."
    if kind:
        return "is a spreadsheet. Save it as CSV or PDF."
    if "EncryptedPackage".encode("utf-16-le") in data:
        return LOCKED
    if "__substg1.0_".encode("utf-16-le") in data:
        return "is an Outlook message. Save it as .eml."
    return DAMAGED


class _Reader:
    def __init__(self, document: anydoc.Document, shown: Shown) -> None:
        self._stand_ins = shown.stand_ins
        self._boxes, self._anchors = iter(shown.boxes), 0
        self._notes = {note.id: note for note in document.notes}
        self._pending: list[str] = []

    def draft_of(self, blocks: Iterable[anydoc.Block]) -> Draft:
        writer = Writer()
        for block in blocks:
            self._write([block], writer)
            while self._pending:  # a note follows what refers to it
                if note := self._notes.pop(self._pending.pop(0), None):
                    self._write(note.blocks, writer)
            self._write_boxes(islice(self._boxes, self._anchors), writer)
        self._write_boxes(self._boxes, writer)  # those within a group have no anchor
        return writer.draft()

    def _write_boxes(self, boxes: Iterable[Iterable[str]], writer: Writer) -> None:
        for text in chain.from_iterable(boxes):
            writer.paragraph([Run(text)])
        self._anchors = 0

    def _write(self, blocks: Iterable[anydoc.Block], writer: Writer) -> None:
        for block in blocks:
            if block.content is not None:
                writer.paragraph(list(self._runs(block.content, writer)), block.level or 0)
            elif block.list is not None:
                self._write_list(block.list, writer)
            elif block.table is not None:
                self._write_table(block.table, writer)
            elif block.kind == "code_block":
                writer.code(block.text or "")
            else:
                writer.paragraph([Run(block.text or "")])
                self._write(block.blocks or (), writer)

    def _runs(self, content: Iterable[anydoc.Inline], writer: Writer) -> Iterator[Run]:
        for inline in content:
            if inline.kind == "link":
                runs = list(self._runs(inline.content or (), writer))
                if inline.target and inline.target.kind != "anchor":
                    writer.link(plain_text(runs), inline.target.value)
                yield from runs
            elif inline.kind == "line_break":
                yield LINE_BREAK
            elif inline.kind == "checkbox":
                yield Run("☒" if inline.checked else "☐")
            elif inline.note_id:
                self._pending.append(inline.note_id)
            elif inline.text and not (inline.style and inline.style.strike):
                text = inline.text.translate(self._stand_ins) if self._stand_ins else inline.text
                self._anchors += text.count(BOX_FOLLOWS)
                yield Run(text.replace(BOX_FOLLOWS, ""), bool(inline.style and inline.style.bold))

    def _write_list(self, items: anydoc.List, writer: Writer) -> None:
        writer.depth += 1
        for ordinal, item in enumerate(items.items, items.start):
            label = item.marker_label if items.marker in _NUMBERING else None
            writer.marker = (
                f"{label} " if label else list_marker(_NUMBERING.get(items.marker), ordinal)
            )
            self._write(item.blocks, writer)
        writer.depth, writer.marker = writer.depth - 1, ""

    def _write_table(self, table: anydoc.Table, writer: Writer) -> None:
        grid: Grid[Draft] = Grid()
        for number, row in enumerate(table.grid):
            grid.add_row()
            for slot in row:
                if slot.cell is None and slot.origin_row != number:
                    grid.repeat_above(1)
                else:
                    inner = Writer()
                    self._write(slot.cell.blocks if slot.cell else (), inner)
                    cell = inner.draft()
                    grid.add_cell(cell, " ".join(cell.text.split()), 1)
        cells = [cell for row in grid.contents for cell in row.values()]
        has_sections = any(p.kind in ("heading", "table") for x in cells for p in x.paragraphs)
        if not write_prose_table(grid, writer, writer.include, has_sections):
            writer.table_of(grid.texts, table.header_rows > 0, cells)

"""Word documents. anydoc resolves automatic numbers and tracked changes."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence

import anydoc

from topicalign.documents.limits import LARGEST_UNPACKED, MEGABYTE
from topicalign.documents.refusals import ContentError
from topicalign.documents.structure.draft import Draft
from topicalign.documents.structure.writer import (
    LINE_BREAK,
    Run,
    Writer,
    lays_out_prose,
    list_marker,
    plain_text,
)

_LIST_STYLES = {
    "decimal": "1",
    "lower_alpha": "a",
    "upper_alpha": "A",
    "lower_roman": "i",
    "upper_roman": "I",
}
_BODY = "word/document.xml"
_UNDERLINE = re.compile(rb'<w:u w:val="(?!none)[^<>]*/>')
# zipfile has no one error for a member that it cannot unpack.
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)
_DAMAGED = "is damaged or cut off. Fetch it again, or open it in Word and save it again."


def read(data: bytes) -> Draft:
    _check_archive(data)
    try:
        document = anydoc.to_document(_underlines_as_bold(data), "docx")
    except anydoc.ResourceLimitError as error:
        raise ContentError(f"is too large or nests too deep ({error}). Split it.") from None
    except (anydoc.ConvertError, *_ZIP_ERRORS):
        raise ContentError(_DAMAGED) from None
    writer = Writer()
    _write(document.blocks, writer)
    for note in document.notes:
        _write(note.blocks, writer)
    return writer.draft()


def _check_archive(data: bytes) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
    except _ZIP_ERRORS:
        raise ContentError(_DAMAGED) from None
    if unpacked > LARGEST_UNPACKED:
        limit = LARGEST_UNPACKED // MEGABYTE
        raise ContentError(
            f"unpacks to over the limit of {limit} MB. Split it, or remove pictures."
        )
    kind = anydoc.format_from_bytes(data)
    if kind is None:
        raise ContentError("is a zip archive, not a Word document. Unpack it, and give the folder.")
    if kind != "docx":
        raise ContentError(f"is in the .{kind} format. Save it as .docx, PDF or CSV.")


def _underlines_as_bold(data: bytes) -> bytes:
    """anydoc reports bold but not underlining, and either may set a title off."""
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(copy, "w") as changed:
        for name in dict.fromkeys(archive.namelist()):
            if name.endswith((".xml", ".rels")):
                part = archive.read(name)
                changed.writestr(name, _UNDERLINE.sub(b"<w:b/>", part) if name == _BODY else part)
    return copy.getvalue()


def _write(blocks: Sequence[anydoc.Block], writer: Writer) -> None:
    for block in blocks:
        if (content := block.content) is not None:
            if not _is_contents_entry(content):
                writer.paragraph(list(_runs(content)), block.level or 0)
        elif block.list:
            _write_list(block.list, writer)
        elif block.table:
            _write_table(block.table, writer)
        elif block.text:
            writer.code(block.text)
        else:
            _write(block.blocks or (), writer)


def _runs(inlines: Sequence[anydoc.Inline]) -> Iterator[Run]:
    for inline in inlines:
        if text := inline.text:
            yield Run(text, (style := inline.style) is not None and style.bold)
        elif inline.kind == "line_break":
            yield LINE_BREAK
        else:
            yield from _runs(inline.content or ())


def _is_contents_entry(inlines: Sequence[anydoc.Inline]) -> bool:
    """Word links each entry of its table of contents to a bookmark named _Toc-something."""
    target = inlines[0].target if inlines else None
    return target is not None and target.kind == "anchor" and target.value.startswith("_Toc")


def _write_list(items: anydoc.List, writer: Writer) -> None:
    style = _LIST_STYLES.get(items.marker)
    writer.depth += 1
    for ordinal, item in enumerate(items.items, items.start):
        label = item.marker_label if style else None
        writer.marker = f"{label} " if label else list_marker(style, ordinal)
        _write(item.blocks, writer)
    writer.depth -= 1
    writer.marker = ""


def _write_table(table: anydoc.Table, writer: Writer) -> None:
    rows = [[slot.cell.blocks if slot.cell else [] for slot in row] for row in table.grid]
    cells = [cell for row in rows for cell in row]
    has_sections = any(block.kind in ("heading", "table") for cell in cells for block in cell)
    texts = [] if has_sections else [[_cell_text(cell) for cell in row] for row in rows]
    if has_sections or lays_out_prose(texts):
        for cell in cells:
            _write(cell, writer)
    else:
        writer.table(texts, has_header=table.header_rows > 0)


def _cell_text(blocks: Sequence[anydoc.Block]) -> str:
    writer = Writer()
    _write(blocks, writer)
    return plain_text([Run(writer.draft().text)])

"""The redline as a Word file, in which the changes are tracked changes."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, groupby
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from topicalign.atomic import replacing
from topicalign.report.comparison import summary
from topicalign.report.comparison.tracking import (
    CELL,
    PARAGRAPH,
    Mark,
    Piece,
    tracked_margins,
    tracked_text,
)
from topicalign.report.shell import render
from topicalign.results.comparison import Comparison

_PARTS = {
    "[Content_Types].xml": "content_types.xml",
    "_rels/.rels": "package.xml",
    "word/_rels/document.xml.rels": "relationships.xml",
    "word/document.xml": "document.xml",
    "word/footer.xml": "footer.xml",
    "word/comments.xml": "comments.xml",
    "word/styles.xml": "styles.xml",
    "word/settings.xml": "settings.xml",
}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Any other address, such as a file's, could do more than open a page.
_WEB = re.compile(r"(?i)(?:https?://|mailto:)[^\s\"\\]+")


@dataclass(frozen=True)
class _Paragraph:
    """`mark` is that of its end. With more than one cell it is a row of a table."""

    cells: list[list[Piece]]
    mark: Mark
    is_heading: bool

    @property
    def is_row(self) -> bool:
        return len(self.cells) > 1


def write_tracked_changes(comparison: Comparison, path: str | os.PathLike[str]) -> None:
    paragraphs = _paragraphs(tracked_text(comparison))
    values = {
        "blocks": [list(own) for _, own in groupby(paragraphs, lambda own: own.is_row)],
        "margins": list(_paragraphs(tracked_margins(comparison))),
        "notes": summary.notes(comparison),
        "ids": count(1).__next__,
    }
    with replacing(path) as draft, ZipFile(draft, "w") as archive:
        for name, template in _PARTS.items():
            xml = _NOT_XML.sub("\ufffd", render(f"assets/word/{template}", **values))
            archive.writestr(ZipInfo(name), xml, ZIP_DEFLATED)
        archive.comment = signature(archive)


def signature(archive: ZipFile) -> bytes:
    """The comment of an archive that we wrote. A redline that was edited is the user's own."""
    return b"topicalign " + b" ".join(b"%x" % member.CRC for member in archive.infolist())


def _paragraphs(pieces: Sequence[Piece]) -> Iterator[_Paragraph]:
    line: list[Piece] = []
    opens = True
    for piece in pieces:
        if piece.text != PARAGRAPH:
            line.append(piece)
            continue
        # Rows cannot be joined to their neighbours, as paragraphs are when an end is rejected.
        ends = piece.mark == "kept" or all(own.mark == piece.mark for own in line)
        cells: list[list[Piece]] = [[]]
        for own in line:
            if own.text == CELL and opens and ends:
                cells.append([])
            else:
                cells[-1].append(own._replace(text=" | ") if own.text == CELL else own)
        is_heading = bool(line) and all(own.is_heading for own in line)
        yield _Paragraph(list(map(_runs, cells)), piece.mark, is_heading)
        line, opens = [], piece.mark == "kept" or (opens and ends)


def _runs(pieces: list[Piece]) -> list[Piece]:
    runs = []
    for (mark, is_heading, address), own in groupby(pieces, lambda piece: piece[1:]):
        text = "".join(piece.text for piece in own)
        runs.append(Piece(text, mark, is_heading, address if _WEB.fullmatch(address) else ""))
    return runs

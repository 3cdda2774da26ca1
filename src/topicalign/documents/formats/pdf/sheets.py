"""What one page of a PDF shows, put together from its text, drawings and annotations."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import pypdfium2 as pdfium
from pdf_inspector import TextItem

from topicalign.documents.formats.pdf.annotations import (
    Annotations,
    find_annotations,
    is_blank,
    placed,
)
from topicalign.documents.formats.pdf.drawings import Box, Drawings, area, find_drawings
from topicalign.documents.formats.pdf.letters import (
    Letter,
    find_letters,
    has_soft_hyphens,
    main_angle,
    sideways_runs,
    words_of,
)
from topicalign.documents.formats.pdf.rules import Rules
from topicalign.documents.formats.pdf.runs import pieces_of
from topicalign.documents.pages.lines import Line, Row, Rule, Sheet, is_sideways, rows_of

_LEAST_ON_A_PAGE = 200  # characters; a scan with fewer has only a stamp or a caption to read
_MARGIN = 0.1  # of the page's height, where courts and signing services stamp a scan
_LARGE_PICTURE = 0.3  # of the page
_SMALL_PICTURE = 0.05
_OUTLINED_TEXT = 2000  # segments of curves, which make about a hundred letters
_LETTER = re.compile(r"[^\W\u02b0-\u02ff]")  # some accents count as letters
_OVERLAP = 0.45  # ems
_SHORTEST_ENTRY = 4  # characters


@dataclass
class Reading:
    sheet: Sheet
    needs_ocr: bool
    has_large_picture: bool  # beside its text
    has_stamped_text: bool


def read_page(page: pdfium.PdfPage, runs: Sequence[TextItem], *, is_turned: bool) -> Reading:
    drawings, annotations, box = find_drawings(page), find_annotations(page), page.get_bbox()
    frame = _upright_frame(box, 0)
    width, height = frame.on_rect(*box)[2:]
    shown = [] if is_turned else _on_page(pieces_of(runs), width, height)
    rules = Rules.of(drawings.shapes, frame)
    asides = _sideways_text(
        [(run.x, run.text + " ") for run in runs if is_sideways(run.rotation)], shown
    )
    sheet = Sheet(rows_of(shown), rules.strokes + rules.borders, asides, height)
    covered = sum(map(area, drawings.pictures)) / (area(box) or 1)
    # OCR programs put their text, unseen, behind the scan.
    has_ocr_text = covered > _LARGE_PICTURE and drawings.has_invisible_text
    lacks_runs = bool(drawings.texts) and len(shown) * 2 <= len(runs) - _spaces(runs)
    # Some fonts call every hyphen a soft one, and runs leave those out: "3-5" would become "35".
    lacks_runs |= not any("-" in piece.text for piece in shown) and has_soft_hyphens(page)
    is_marked_up = bool(annotations.entries or annotations.strokes)
    is_overprinted = any(
        _overlap(*pair) for row in sheet.rows if len(row) > 1 for pair in pairwise(row)
    )
    if (
        has_ocr_text
        or lacks_runs
        or is_marked_up
        or is_overprinted
        or rules.run_through(sheet.rows)
    ):
        letters = find_letters(page, with_invisible=has_ocr_text)
        sheet = _by_letter(letters, box, drawings, annotations)
    else:
        rules.part_cells(sheet.rows)
    typed = sum(len(entry.text) + 1 for entry in annotations.entries)
    is_picture = _is_picture(sheet, covered, drawings, typed)
    pictures = [
        frame.on_rect(*x) for x in drawings.pictures if area(x) > _LARGE_PICTURE * area(box)
    ]
    is_beside = not (is_picture or sheet.is_scanned) and any(_is_bare(x, sheet) for x in pictures)
    return Reading(sheet, is_picture, is_beside, annotations.has_stamped_text)


def _sideways_text(runs: Sequence[tuple[float, str]], upright: Sequence[Line]) -> list[str]:
    """Text at a right angle to the page's, without the stamps that run along a margin."""
    if not runs or not upright:
        return []
    left, right = min(x.left for x in upright), max(x.right for x in upright)
    text = " ".join("".join(text for place, text in runs if left <= place <= right).split())
    return [text] if text else []


def _spaces(runs: Sequence[TextItem]) -> int:
    return sum([not run.text.strip() for run in runs])


def _on_page(pieces: Iterable[Line], width: float, height: float) -> list[Line]:
    return [x for x in pieces if x.right > 0 and x.left < width and -x.size < x.baseline < height]


def _by_letter(
    letters: Sequence[Letter], box: Box, drawings: Drawings, annotations: Annotations
) -> Sheet:
    angle = main_angle(letters)
    frame = _upright_frame(box, angle)
    width, height = frame.on_rect(*box)[2:]
    rules = Rules.of(drawings.shapes, frame)
    marked = (frame.on_rect(*stroke) for stroke in annotations.strokes)
    struck = [Rule(left, right, (bottom + top) / 2) for left, bottom, right, top in marked]
    words = _on_page(words_of(letters, angle, frame, rules.strokes + struck), width, height)
    entries = [entry._replace(box=frame.on_rect(*entry.box)) for entry in annotations.entries]
    lines = [placed(entry, words) for entry in entries]
    asides = [entry.text for entry, line in zip(entries, lines, strict=True) if line is None]
    asides += _sideways_text(sideways_runs(letters, angle, frame), words)
    rows = [_with_blanks_filled(row) for row in rows_of([*words, *filter(None, lines)])]
    rules.part_cells(rows)
    is_scanned = sum(letter.style.is_invisible for letter in letters) * 2 > len(letters)
    return Sheet(rows, rules.strokes + rules.borders, asides, height, is_scanned)


def _with_blanks_filled(row: Row) -> Row:
    """Take out the underscores that something is written on, and let that fill their width."""
    kept = [piece for piece in row if not is_blank(piece.text)]
    for blank in [piece for piece in row if is_blank(piece.text)]:
        written = [
            x for x in kept if min(x.right, blank.right) - max(x.left, blank.left) > x.size / 3
        ]
        if written:
            written[0].left = min(written[0].left, blank.left)
            written[-1].right = blank.right
        else:
            kept.append(blank)
    return sorted(kept, key=lambda piece: piece.left)


def _upright_frame(box: Box, angle: int) -> pdfium.PdfMatrix:
    """From the page's own space to one in which text at `angle` is upright, with no offset."""
    turn = pdfium.PdfMatrix().rotate(angle) if angle else pdfium.PdfMatrix()
    left, bottom, _, _ = turn.on_rect(*box)
    return turn.translate(-left, -bottom)


def _is_picture(sheet: Sheet, covered: float, drawings: Drawings, typed: int) -> bool:
    """Whether the page shows something, but has next to no text of its own between its margins."""
    is_outlined = drawings.curve_segments > _OUTLINED_TEXT
    if covered < _SMALL_PICTURE and not is_outlined:
        return False
    low, high = _MARGIN * sheet.height, (1 - _MARGIN) * sheet.height
    body = [x for row in sheet.rows for x in row if sheet.is_scanned or low < x.baseline < high]
    length = sum(len(piece.text) + 1 for piece in body) - typed
    return length <= 0 or (length < _LEAST_ON_A_PAGE and covered > _LARGE_PICTURE)


def _is_bare(picture: Box, sheet: Sheet) -> bool:
    """A picture with text on it is a background."""
    left, bottom, right, top = picture
    pieces = (piece for row in sheet.rows for piece in row)
    return not any(left < x.left < right and bottom < x.baseline < top for x in pieces)


def _overlap(piece: Line, after: Line) -> bool:
    """Whether one piece is drawn on the other, and is no accent or subscript."""
    if piece.right - after.left < _OVERLAP * piece.size or piece.rise or after.rise:
        return False
    is_short = len(after.text) < _SHORTEST_ENTRY and "_" not in piece.text
    is_subscript = is_short and after.size < piece.size and after.baseline < piece.baseline
    return not is_subscript and all(_LETTER.search(x.text) for x in (piece, after))

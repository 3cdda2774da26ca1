"""What one page of a PDF shows, put together from its text, drawings and annotations."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium

from topicalign.documents.formats.pdf.annotations import Annotations, is_blank, placed
from topicalign.documents.formats.pdf.concealment import SMALL_PICTURE, find_concealed
from topicalign.documents.formats.pdf.drawings import Drawings, area, find_drawings, moved
from topicalign.documents.formats.pdf.letters import UNKNOWN, Letters, Mask
from topicalign.documents.formats.pdf.pages import Box, Page
from topicalign.documents.formats.pdf.pieces import Rules, Setting
from topicalign.documents.formats.pdf.spelling import as_seen
from topicalign.documents.pages.lines import Line, Row, Rule, Sheet, as_shown, rows_of
from topicalign.documents.structure.wording import has_words

_LEAST_ON_A_PAGE = 200  # characters; a scan with fewer has only a stamp or a caption to read
_MARGIN = 0.1  # of the page's height, where courts and signing services stamp a scan
_LARGE_PICTURE = 0.3  # of the page
_WATERMARK_SIZE = 30  # points, at least
_PALE = 150  # of 255. White letters are no watermark, but a title on a dark ground
_LONGEST_MARK = 200  # letters that are looked at
_UPRIGHT = 5  # degrees
_LETTER = re.compile(r"[^\W\u02b0-\u02ff]")  # some accents count as letters
_OVERLAP = 0.45  # ems
_SHORTEST_ENTRY = 4  # characters


class Means(NamedTuple):
    """What a file has, by which any page may hide words."""

    has_layers: bool
    has_masks: bool


@dataclass
class Reading:
    sheet: Sheet = field(default_factory=Sheet)
    needs_ocr: bool = False
    has_large_picture: bool = False  # beside its text
    has_stamped_text: bool = False
    has_unknown_letters: bool = False
    has_hidden_text: bool = False
    is_damaged: bool = False
    is_blank: bool = False

    @property
    def wording(self) -> list[Sequence[str]]:
        return [*([piece.text for piece in row] for row in self.sheet.rows), self.sheet.asides]


def read_page(page: Page, letters: Letters, annotations: Annotations, means: Means) -> Reading:
    drawings, box = (
        find_drawings(page, set(letters.objects.addresses.tolist()), means.has_masks),
        page.box,
    )
    reading = Reading(has_stamped_text=annotations.has_stamped_text, is_blank=drawings.count <= 1)
    letters = _without_watermark(as_seen(letters))
    letters = _without(letters, ~letters.within(box), reading)
    if len(letters):
        concealed = find_concealed(page, letters, drawings, annotations.covers, means.has_layers)
        letters = _without(letters, concealed, reading)
    unknown = np.count_nonzero(letters.codes == UNKNOWN)
    if unknown * 2 > len(letters):
        reading.needs_ocr = True
        return reading
    sheet, frame = _lay_out(letters, box, drawings, annotations)
    covered = sum(area(picture.box) for picture in drawings.pictures) / (area(box) or 1)
    typed = sum(len(entry.text) + 1 for entry in annotations.entries)
    reading.sheet, reading.has_unknown_letters = sheet, bool(unknown)
    reading.needs_ocr = _is_picture(sheet, covered, drawings, typed)
    large = (x.box for x in drawings.pictures if area(x.box) > _LARGE_PICTURE * area(box))
    reading.has_large_picture = not (reading.needs_ocr or sheet.is_scanned) and any(
        _is_bare(frame.on_rect(*picture), sheet) for picture in large
    )
    return reading


def _without(letters: Letters, hidden: Mask, reading: Reading) -> Letters:
    if not hidden.any():
        return letters
    reading.has_hidden_text |= has_words(letters.words(hidden))
    return letters.only(~hidden)


def _without_watermark(letters: Letters) -> Letters:
    """Large, pale letters are one if they slant or lie across the text. Otherwise, a title."""
    objects = letters.objects
    is_pale = (objects.paleness >= _PALE) & (objects.paleness < 255)
    is_mark = is_pale & (objects.sizes >= _WATERMARK_SIZE)
    if not is_mark.any():
        return letters
    is_text = ~is_mark[letters.owners]
    for size in set(objects.sizes[is_mark].tolist()):
        own = is_mark & (objects.sizes == size)
        left, bottom, right, top = letters.boxes[own[letters.owners]][:_LONGEST_MARK].T[:, :, None]
        margin, (x, y) = (top - bottom) / 4, letters.middles[:, is_text]
        is_across = ((left < x) & (x < right) & (bottom + margin < y) & (y < top - margin)).any()
        is_mark[own] = is_across | (objects.angles[own] % 90 > 0)
    return letters.only(~is_mark[letters.owners])


def _lay_out(
    letters: Letters, box: Box, drawings: Drawings, annotations: Annotations
) -> tuple[Sheet, pdfium.PdfMatrix]:
    """The sheet, and the frame that sets most of its letters upright."""
    angle, is_upright = _main_angle(letters)
    frame = _upright_frame(box, angle)
    rules = Rules.of(drawings.shapes, frame)
    marked = (frame.on_rect(*stroke) for stroke in annotations.strokes)
    struck = [Rule(left, right, (bottom + top) / 2) for left, bottom, right, top in marked]
    setting = Setting(
        letters.only(is_upright), frame, rules._replace(strokes=rules.strokes + struck)
    )
    pieces = setting.pieces(by_word=bool(annotations.entries))
    rows, asides = rows_of(pieces), []
    if annotations.entries or any(_overlap(*pair) for row in rows for pair in pairwise(row)):
        pieces = setting.pieces(by_word=True)
        entries = [entry._replace(box=frame.on_rect(*entry.box)) for entry in annotations.entries]
        lines = [placed(entry, pieces) for entry in entries]
        asides = [entry.text for entry, line in zip(entries, lines, strict=True) if line is None]
        rows = [_with_blanks_filled(row) for row in rows_of([*pieces, *filter(None, lines)])]
    if pieces and not is_upright.all():
        asides += _turned_text(letters.only(~is_upright), angle, frame, pieces)
    height = moved(box, frame)[3]
    is_scanned = np.count_nonzero(letters.objects.is_invisible[letters.owners]) * 2 > len(letters)
    sheet = Sheet(rows, rules.strokes + rules.borders, asides, height, bool(is_scanned))
    for link in sorted(annotations.links, key=lambda link: (-round(link.box[3]), link.box[0])):
        sheet.links.append((as_shown(letters.words(letters.within(link.box))), link.text))
    return sheet, frame


def _main_angle(letters: Letters) -> tuple[int, Mask]:
    """The right angle that most of them stand at, and which do."""
    angles, owners = letters.objects.angles, letters.owners
    if not angles.any():
        return 0, np.ones(len(letters), bool)
    angle = 90 * int(np.bincount(((angles + 45) // 90 % 4)[owners], minlength=1).argmax())
    return angle, (np.abs((angles - angle + 180) % 360 - 180) <= _UPRIGHT)[owners]


def _turned_text(
    letters: Letters, angle: int, frame: pdfium.PdfMatrix, upright: Sequence[Line]
) -> Iterator[str]:
    """Text at an angle to the page's, without watermarks and the stamps along a margin."""
    a, _, c, _, e, _ = frame.get()
    places = (letters.objects.origins @ (a, c) + e)[letters.owners]
    is_inside = (min(x.left for x in upright) <= places) & (places <= max(x.right for x in upright))
    is_sideways = np.abs((letters.objects.angles[letters.owners] - angle) % 180 - 90) <= _UPRIGHT
    steps = np.abs(letters.boxes[1:, :2] - letters.boxes[:-1, :2]).max(axis=1)
    letters.is_after_space[1:] |= (steps > letters.sizes[1:]) & (np.diff(letters.owners) != 0)
    if text := letters.words(is_inside & (is_sideways | (letters.sizes < _WATERMARK_SIZE))):
        yield as_shown(text)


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
    left, bottom, _, _ = moved(box, turn)
    return turn.translate(-left, -bottom)


def _is_picture(sheet: Sheet, covered: float, drawings: Drawings, typed: int) -> bool:
    """Whether the page shows something, but has next to no text of its own between its margins."""
    if covered < SMALL_PICTURE and not drawings.has_outlined_text:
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

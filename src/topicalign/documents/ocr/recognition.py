"""From the picture of one page to its lines of text."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from topicalign.documents.ocr.engine import LINE_HEIGHT, Pixels, Quads, read_lines
from topicalign.documents.ocr.ink import (
    Type,
    find_rules,
    ink_of,
    stroke_width,
    struck_stretches,
    type_of,
)
from topicalign.documents.ocr.results import Recognised
from topicalign.documents.ocr.straightening import (
    cut_out,
    erase,
    sides,
    straightened,
    weighted_median,
)
from topicalign.documents.pages.lines import BODY_SIZE, Line, Rule
from topicalign.documents.structure.labels import find_label

# The network emits a letter every 8 pixels at most, and needs a pause between two that are alike.
# With narrower letters, "12,000,000" comes out as "12,00,000". With wider ones, spaces are lost.
_LETTER_WIDTHS = (14.0, 21.0)  # pixels, on average
_BEST_LETTER = 15.5
_MOST_STRETCH = 1.6
_SAMPLED_LINES = 2
_LEGIBLE = 0.6
_SURE = 0.85
_BOLD = 1.22  # times the page's usual width of a stroke
_SHORTEST_MEASURED = 4  # characters
_FULL_WIDTH = re.compile("[\uff01-\uff5e]")
_IDEOGRAPH = re.compile("[\u3040-\u9fff]")
_END_OF_TITLE = re.compile(r"[.:](?= |$)|$")


def recognise(page: Pixels, threads: int) -> Recognised:
    page, quads = straightened(page)
    inks = [ink_of(cut_out(page, quad)) for quad in quads]
    types = [type_of(ink) for ink in inks]
    for index, quad in enumerate(quads):
        for start, end in struck_stretches(inks[index], types[index]):
            erase(page, quad, start, end)
            inks[index] = ink_of(cut_out(page, quad))
    readings = _read(page, quads, threads)
    widths, heights = sides(quads)
    doubtful = sum(w for w, (_, sure) in zip(widths, readings, strict=True) if sure < _SURE)
    legible = [i for i, (text, sure) in enumerate(readings) if text and sure >= _LEGIBLE]
    if doubtful * 2 > widths.sum() or not legible:
        return Recognised(is_illegible=bool(widths.sum() > page.shape[1] / 4))
    em = weighted_median([types[i].size * heights[i] for i in legible], widths[legible])
    scale, height = BODY_SIZE / em, page.shape[0]
    rules = [Rule(a * scale, b * scale, (height - y) * scale) for a, b, y in find_rules(page, em)]
    usual = weighted_median([stroke_width(inks[i]) * heights[i] for i in legible], widths[legible])
    lines = []
    for i in legible:
        line = _line(readings[i][0], quads[i], types[i], height, scale)
        line.bold_length = _bold_length(line, inks[i], usual / heights[i], rules)
        lines.append(line)
    return Recognised(lines, rules, height * scale)


def _read(page: Pixels, quads: Quads, threads: int) -> list[tuple[str, float]]:
    """The longest lines show how far to stretch the page's type. Odd lines are read twice."""
    readings = [("", 0.0)] * len(quads)
    widths, heights = sides(quads)
    lengths = LINE_HEIGHT * widths / heights

    def read(stretches: dict[int, float]) -> None:
        pictures = [cut_out(page, quads[i], stretch) for i, stretch in stretches.items()]
        for index, reading in zip(stretches, read_lines(pictures, threads), strict=True):
            readings[index] = reading

    def fitting(index: int) -> float:
        return float(
            np.clip(_BEST_LETTER * len(readings[index][0]) / lengths[index], 1, _MOST_STRETCH)
        )

    by_length = np.argsort(-lengths).tolist()
    samples = dict.fromkeys(by_length[:_SAMPLED_LINES], 1.0)
    read(samples)
    rest = dict.fromkeys(by_length[_SAMPLED_LINES:], max(map(fitting, samples), default=1.0))
    read(rest)
    low, high = _LETTER_WIDTHS
    read(
        {
            i: fitting(i)
            for i, stretch in (samples | rest).items()
            if not low < stretch * lengths[i] / max(1, len(readings[i][0])) < high
            and fitting(i) != stretch
        }
    )
    return [(_cleaned(text), sure) for text, sure in readings]


def _cleaned(text: str) -> str:
    """The network also knows Chinese, and slips its wide punctuation into other text."""
    if not _IDEOGRAPH.search(text):
        text = _FULL_WIDTH.sub(lambda wide: unicodedata.normalize("NFKC", wide[0]), text)
    return " ".join(text.split())


def _line(text: str, quad: Quads, type: Type, page_height: int, scale: float) -> Line:
    top, height = float(quad[:2, 1].mean()), float(sides(quad)[1])
    margin = min(height, float(sides(quad)[0])) / 6  # that the network leaves around the letters
    left, right = float(quad[:, 0].min()) + margin, float(quad[:, 0].max()) - margin
    is_measured = sum(map(str.isalnum, text)) >= _SHORTEST_MEASURED and text != text.lower()
    size = round(type.size * height * scale, 1) if is_measured else BODY_SIZE
    baseline = page_height - top - type.baseline * height
    return Line(text, left * scale, right * scale, baseline * scale, size)


def _bold_length(line: Line, ink: Pixels, usual_stroke: float, rules: Sequence[Rule]) -> int:
    """Whether the whole line, or the title that may open it, is bold or underlined."""
    length = len(line.text)
    label = find_label(line.text, 0, length)
    start = label.end if label and label.end < length else 0
    title = _END_OF_TITLE.search(line.text, start)
    end = title.end() if title else length

    def is_marked(first: int, last: int) -> bool:
        # Letters differ in width, so the ends of the stretch are left out.
        low, high = (0.85 * first + 0.15 * last) / length, (0.2 * first + 0.8 * last) / length
        left, right = (line.left + share * (line.right - line.left) for share in (low, high))
        is_underlined = any(
            line.left - line.size < x.left < left and right < x.right < line.right + line.size
            for x in rules
            if -0.4 * line.size < x.height - line.baseline < 0.1 * line.size
        )
        part = ink[:, int(low * ink.shape[1]) : int(high * ink.shape[1]) + 2]
        return is_underlined or stroke_width(part) > _BOLD * usual_stroke

    if end - start < _SHORTEST_MEASURED or not is_marked(start, end):
        return 0
    return length if length - end >= _SHORTEST_MEASURED and is_marked(end, length) else end

"""Telling a table of data from one that only lays out clauses, and reading that in order."""

import re
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from topicalign.documents.structure.labels import is_only_a_label
from topicalign.documents.structure.wording import ends_item, ends_with_stop
from topicalign.documents.structure.writer import Writer
from topicalign.text.language import detect_language

Content = TypeVar("Content")

WIDEST_SPAN = 50  # columns
_MOST_PROSE_COLUMNS = 2
_MOST_CLAUSE_COLUMNS = 4  # a number, a title, the wording and a remark
_LONGEST_CELL = 200  # characters; a longer one is a paragraph
_SHORTEST_PARAGRAPH = 100  # of a cell that ends with a stop
_FEWEST_WORDS = 5  # of a sentence
_LONGEST_NUMBER = 20
_COUNT = re.compile(r"\d{1,3}")


class Grid(Generic[Content]):
    """A table's cells, each in its true column. A merged cell's text recurs in each of its rows."""

    def __init__(self) -> None:
        self.texts: list[list[str]] = []
        self.contents: list[dict[int, Content]] = []  # of the cells with text, by column

    def add_row(self, skipped: int = 0) -> None:
        self.texts.append([""] * skipped)
        self.contents.append({})

    def add_cell(self, content: Content, text: str, columns: int) -> None:
        row = self.texts[-1]
        if text:
            self.contents[-1][len(row)] = content
        row.append(text)
        if columns > 1:
            row += [""] * (min(columns, WIDEST_SPAN) - 1)

    def repeat_above(self, columns: int) -> None:
        row, above = self.texts[-1], self.texts[-2] if len(self.texts) > 1 else []
        text = above[len(row)] if len(row) < len(above) else ""
        row += [text if len(text) <= _LONGEST_CELL else "", *[""] * (min(columns, WIDEST_SPAN) - 1)]


def write_prose_table(
    grid: Grid[Content], writer: Writer, write: Callable[[Content], object], has_sections: bool
) -> bool:
    """Write the cells as paragraphs and say so, unless the table holds data.

    Two languages side by side are read one after the other.
    """
    rows = [
        [(texts[column], content) for column, content in contents.items()]
        for texts, contents in zip(grid.texts, grid.contents, strict=True)
        if contents
    ]
    texts = [[text for text, _ in row] for row in rows]
    is_bilingual = _is_bilingual(texts)
    if not (is_bilingual or has_sections or lays_out_prose(texts)):
        return False
    if _names_columns(texts):
        writer.table(texts[:1], has_header=True)
        del rows[0]
    for side in (0, 1) if is_bilingual else (None,):
        for row in rows:
            number = row[0][0] if len(row) > 1 and _is_number(row[0][0]) else ""
            cells = row[bool(number) :]
            if side is not None:
                half = (len(cells) + 1) // 2
                cells = cells[half:] if side else cells[:half]
            if number and cells:
                writer.marker = f"{number}. " if number.isdecimal() else f"{number} "
            for _, content in cells:
                write(content)
    return True


def lays_out_prose(rows: Sequence[Sequence[str]]) -> bool:
    """Whether a table only sets paragraphs beside their numbers or titles."""
    rows = [cells for row in rows if (cells := [cell for cell in row if cell])]
    widest = max(map(len, rows), default=0)
    if widest <= 1:
        return True
    if widest > _MOST_CLAUSE_COLUMNS:
        return False
    if widest > _MOST_PROSE_COLUMNS:
        worded = sum(_is_number(row[0]) and any(map(_is_sentence, row)) for row in rows)
        titles = sum(_is_number(row[0]) and len(row) == 2 for row in rows)
        has_figures = any(not any(map(str.isalpha, cell)) for row in rows for cell in row[2:])
        return worded > 0 and (worded + titles) * 2 >= len(rows) and not has_figures
    prose = sum(any(map(_is_paragraph, row)) or _is_clause_row(row) for row in rows)
    return prose * 2 > len(rows)


def _is_bilingual(rows: Sequence[Sequence[str]]) -> bool:
    if any(len(row) > _MOST_CLAUSE_COLUMNS for row in rows):
        return False
    pairs = [cells for row in rows if len(cells := [c for c in row if not _is_number(c)]) == 2]
    worded = [pair for pair in pairs if all(map(_is_sentence, pair))]
    if not worded or len(worded) * 4 < len(rows):
        return False
    left, right = (" ".join(side) for side in zip(*worded, strict=True))
    return detect_language(left) != detect_language(right)


def _names_columns(rows: Sequence[Sequence[str]]) -> bool:
    """Whether the first row is a header such as "No. | Subject | Terms" over numbered rows."""
    if len(rows) < 2 or len(rows[0]) < 2 or not _is_number(rows[1][0]):
        return False
    return not _is_number(rows[0][0]) and not any(map(_is_sentence, rows[0]))


def _is_clause_row(cells: Sequence[str]) -> bool:
    """Whether the cells are a number such as "2." or "(a)" and its words."""
    if len(cells) != 2 or cells[1][0].isdigit() or not _is_number(cells[0]):
        return False
    return not cells[0].isdecimal() or _is_sentence(cells[1])


def _is_number(cell: str) -> bool:
    return len(cell) <= _LONGEST_NUMBER and (is_only_a_label(cell) or bool(_COUNT.fullmatch(cell)))


def _is_sentence(cell: str) -> bool:
    is_closed = ends_with_stop(cell) or ends_item(cell)
    has_words = cell.count(" ") >= _FEWEST_WORDS - 1 or "。" in cell
    return (is_closed and has_words) or len(cell) > _LONGEST_CELL


def _is_paragraph(cell: str) -> bool:
    return len(cell) > _SHORTEST_PARAGRAPH and _is_sentence(cell)

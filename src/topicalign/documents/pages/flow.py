"""From pages to one running text: sentences and words that a page or a line cut are made whole."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from statistics import median

from topicalign.documents.document import Page
from topicalign.documents.pages.lines import (
    BODY_SIZE,
    Row,
    Rule,
    Sheet,
    body_size,
    is_larger,
    with_words_joined,
)
from topicalign.documents.pages.margins import remove_line_numbers, remove_margins
from topicalign.documents.pages.paragraphs import Body, Part, line_spacing, parts_of
from topicalign.documents.structure.draft import Draft
from topicalign.documents.structure.labels import BULLET, sure_label
from topicalign.documents.structure.wording import ends_with_stop, runs_on, title_case
from topicalign.documents.structure.writer import Run, Writer

_LONGEST_TITLE = 80
_SHORTEST_PROSE = 100
_SAMPLED = 50
_FEWEST_WORDS = 5
_RARE_DIVISIONS = 2000  # characters of text for each
_SAME_SIZE_IN_SCANS = 1.3
_TYPED_RULE = re.compile(r"[-_= ]{3,}")
_WHOLE_SENTENCES = re.compile(r".*[a-z]{4}\)?[.!?](?= [A-Z])")
_WRAPPED_WORD = re.compile(r"-(?<=[^\W\d_]{2}-) ++(?!(?:and|or|to|und|oder|et|ou) )(?=([a-zà-ÿ]+))")
_WORD = re.compile(r"[^\W\d_]+")
_COMPOUND = re.compile(r"-(?<=[^\W\d_]-)([^\W\d_]+)")


def draft_of(sheets: Sequence[Sheet]) -> Draft:
    remove_line_numbers(sheets)
    has_scans = any(sheet.is_scanned for sheet in sheets)
    typed = has_scans and body_size(row for x in sheets if not x.is_scanned for row in x.rows)
    for sheet in sheets:
        if sheet.is_scanned and sheet.rows:
            _level_sizes(sheet, typed or BODY_SIZE)
        sheet.rows = list(_with_words(sheet.rows))
    size = body_size(row for sheet in sheets for row in sheet.rows)
    margins = remove_margins(sheets, size)
    body = Body(size, next(filter(None, (line_spacing(sheet.rows) for sheet in sheets)), None))
    pages: list[list[Part]] = []
    for number, sheet in enumerate(sheets, 1):
        parts = parts_of(sheet, body)
        if (
            pages
            and pages[-1]
            and len(parts) > 1
            and _is_lone_header(parts[0], number, pages[-1][-1])
        ):
            margins += [" ".join(word for word in parts[0].text.split() if word != str(number))]
            parts[:2] = [replace(parts[1], opens_column=True)]
        pages.append(_with_notes_lifted([*parts, *(Part("prose", x) for x in sheet.asides)]))
    draft = _write(_with_words_whole(pages), sheets)
    draft.add_margins(margins)
    return draft


def _with_words(rows: Sequence[Row]) -> Iterator[Row]:
    """The rows as lines, without those that are struck out or that only underline another."""
    last_kept = last = None
    for pieces in rows:
        row = with_words_joined(pieces)
        if row and not (
            row[0].text[0] in "-_=" and all(_TYPED_RULE.fullmatch(x.text) for x in row)
        ):
            if last_kept is not None and last is not None:
                row[0].skipped = last_kept - last
            last_kept = pieces[0].baseline
            yield row
        last = pieces[0].baseline


def _level_sizes(sheet: Sheet, size: float) -> None:
    """Scale a scan until its usual type has this size.

    OCR only estimates the size of type, so small differences mean nothing, and are taken out.
    """
    lines = [line for row in sheet.rows for line in row]
    scale = size / median(line.size for line in lines for _ in line.text or " ")
    for line in lines:
        line.left, line.right = line.left * scale, line.right * scale
        line.baseline, line.size = line.baseline * scale, line.size * scale
        if max(line.size, size) < _SAME_SIZE_IN_SCANS * min(line.size, size):
            line.size = size
    sheet.rules = [Rule(*(value * scale for value in rule)) for rule in sheet.rules]
    sheet.height *= scale


def _is_lone_header(part: Part, number: int, before: Part) -> bool:
    """A header that is seen only once, known by its page number and the sentence it cuts."""
    words = part.text.split()
    is_line = (
        part.kind == "prose" and len(part.text) <= _LONGEST_TITLE and not ends_with_stop(part.text)
    )
    return (
        is_line
        and str(number) in (words[0], words[-1])
        and _breaks_off(before)
        and not sure_label(part.text)
    )


def _with_notes_lifted(page: list[Part]) -> list[Part]:
    """Put small print at the foot of a column before the sentence that it would cut."""
    parts: list[Part] = []
    for index, part in enumerate(page):
        last = parts[-1] if parts else part
        if _is_unfinished(last) and _is_note(page, index, last.size):
            if whole := _WHOLE_SENTENCES.match(last.text):
                rest = Part("prose", last.text[whole.end() + 1 :], size=last.size)
                parts[-1:] = replace(last, text=whole[0]), rest
            # Sized as none, it does not take up the sentence before it or after it.
            parts.insert(-1, replace(part, size=0.0))
        else:
            parts.append(part)
    return parts


def _is_note(page: Sequence[Part], index: int, size: float) -> bool:
    """Whether only smaller print follows, down to the end of the column."""
    for part in page[index:]:
        if part.opens_column:
            return part is not page[index]
        if part.kind != "prose" or not is_larger(size, part.size):
            return False
    return True


def _is_unfinished(part: Part) -> bool:
    return part.kind == "prose" and not (ends_with_stop(part.text) or _is_title(part.text))


def _is_title(text: str) -> bool:
    return len(text) < _LONGEST_TITLE and title_case(text) is not None


def _breaks_off(part: Part) -> bool:
    is_long = part.kind == "prose" and (
        len(part.text) > _SHORTEST_PROSE
        or (
            part.text.count(" ") >= _FEWEST_WORDS
            and part.text[-1].isalpha()
            and ":" not in part.text
            and title_case(part.text) in (None, "sentence")
        )
    )
    return is_long and not ends_with_stop(part.text) and part.text[-1] not in ":;"


def _with_words_whole(pages: list[list[Part]]) -> list[list[Part]]:
    """Join the words that were divided at the end of a line, unless they are compounds."""
    text = "\n".join([part.text for page in pages for part in page])
    wraps = [_word_before(text, m.start()) + m[1] for m in _WRAPPED_WORD.finditer(text)]
    if not wraps:
        return pages
    # Most word processors divide no words, so that every hyphen is the writer's.
    if len(wraps) * _RARE_DIVISIONS < len(text) and not any(x in text for x in wraps[:_SAMPLED]):
        return _mended(pages, lambda _: "-")
    compounds = {(_word_before(text, m.start()), m[1].lower()) for m in _COMPOUND.finditer(text)}

    def join(wrap: re.Match[str]) -> str:
        first = _word_before(wrap.string, wrap.start())
        return "-" if (first, wrap[1]) in compounds or first in ("non", "self") else ""

    return _mended(pages, join)


def _mended(pages: list[list[Part]], join: Callable[[re.Match[str]], str]) -> list[list[Part]]:
    def mended(part: Part) -> Part:
        is_divided = part.kind != "code" and "- " in part.text
        return replace(part, text=_WRAPPED_WORD.sub(join, part.text)) if is_divided else part

    return [[mended(part) for part in page] for page in pages]


def _word_before(text: str, end: int) -> str:
    word = _WORD.match(text[max(0, end - 30) : end][::-1])
    return word[0][::-1].lower() if word else ""


def _write(pages: Sequence[Sequence[Part]], sheets: Sequence[Sheet]) -> Draft:
    sizes = sorted({round(x.size) for page in pages for x in page if x.kind == "heading"})[::-1]
    writer, starts = Writer(), []
    previous: Part | None = None
    for number, page in enumerate(pages, 1):
        if page:
            starts.append(Page(writer.length, number))
        for words, target in sheets[number - 1].links:
            writer.link(words, target)
        for part in page:
            if part.kind == "table":
                writer.table([row.split("\t") for row in part.text.split("\n")], has_header=True)
            elif part.kind == "code":
                writer.code(part.text)
            elif previous and _goes_on(previous, part):
                writer.extend(part.text)
            else:
                bold, rest = part.text[: part.bold_length], part.text[part.bold_length :]
                level = sizes.index(round(part.size)) + 1 if part.kind == "heading" else 0
                writer.paragraph([Run(bold, True), Run(rest)], level)
            previous = part
    draft = writer.draft()
    draft.pages = starts
    return draft


def _goes_on(previous: Part, part: Part) -> bool:
    """Whether a page, a column or a stray line break has cut a sentence in two."""
    if previous.kind != "prose" or part.kind != "prose" or not (previous.size and part.size):
        return False
    if not part.opens_column and ends_with_stop(previous.text):
        return False
    if BULLET.match(part.text) or sure_label(part.text):
        return False
    is_bold_passage = previous.bold_length >= len(previous.text) > _LONGEST_TITLE
    if part.bold_length and not (part.text[0].islower() or (part.opens_column and is_bold_passage)):
        return False
    if previous.text[-1] == ":" or _LONGEST_TITLE > previous.bold_length >= len(previous.text):
        return part.opens_column and part.text[0].islower()
    is_cut = part.opens_column and _breaks_off(previous) and not _is_title(part.text)
    return is_cut or runs_on(previous.text, part.text)

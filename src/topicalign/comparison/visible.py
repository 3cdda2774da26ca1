"""What the reader of a document sees. Much that names no topic is still there to be changed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from topicalign.documents.document import Document, Link, Span
from topicalign.documents.structure.draft import blank_out, is_within, merge_spans, trim, without
from topicalign.documents.structure.markup import ENTITY, find_markup

# What readers blank out as markup, although the page shows it.
_SHOWN = re.compile(
    rf"<?(https?://[^\s<>]+)>?$|({ENTITY})|<sup>([^<]+)</sup>|(>)(?= ?[$£€¥]?\d++(?![.)]\s))"
)
_CODE_SPAN = re.compile(r"(?<!`)(``?)[^`\n]++(\1)(?!`)")
# A code span is matched too, since a backslash in it shows. So does one that ends a paragraph.
_ESCAPE = re.compile(rf"{_CODE_SPAN.pattern}|(?P<escape>\\)(?:[!-/:-@\[-`{{-~]|(?=\n *+\S))")
# Mail and filings put a dash before a rule of dashes.
_RULE_OPENER = re.compile(r"-(?<!\S-)(?=\s++---)")
_WORDED = re.compile(r"[^\W_]")
_ADDRESS = re.compile(
    r"""(?:!\[[^\]]*+)?\](?:\(\s*+<?(?P<inline>[^\s>]*)[^)]*\)|\[(?P<name>[^\]]*+)\])$"""
    r"""|<(?i:a|img)\s[^>]*?\b(?i:href|src)=["']?(?P<tagged>[^"'\s>]++)"""
)
_DEFINITION = re.compile(r" *+\[([^\]]++)\]: ++<?([^\s>]++)")
# A footnote's mark leads to its note, whatever the label of both.
NOTE = "Note: "
_NOTE = re.compile(r"(?m)^(\[\^[\w-]++\]):(.*)")
_BRACKETED = re.compile(r"(?<!\])\[([^\[\]\n]++)\](?![(\[:])")
_ANCHOR = re.compile(r"(?is).{0,2000}?(?=</a>)")


@dataclass(frozen=True)
class Visible:
    """`markup` is never seen. `contents` and the document's margins are compared on their own.

    `lead_ins` are wording outside every sentence, such as a speaker's name. Markdown's `escapes`
    are not seen either, but tell a table's walls and a clause's number from wording.
    """

    markup: list[Span]
    contents: list[Span]
    lead_ins: list[Span]
    hyperlinks: list[Link]
    escapes: list[Span]


def find_visible(document: Document) -> Visible:
    text, ignored = document.text, document.ignored
    known = merge_spans([*document.margins, *document.comments])
    found = [span for span in find_markup(text) if is_within(span, ignored)] if ignored else []
    # A list of links to the headings is a table of contents.
    marks = [(a, b) for a, b in found if not (text[b - 1] == "\n" and "](#" in text[a:b])]
    markup = list(document.comments)
    for span in marks:
        shown = _shown(text, span)
        markup += without([span], [shown.span(shown.lastindex or 0)] if shown else [])
    marked = merge_spans(marks)
    if "`" in text:
        markup += [match.span(group) for match in _CODE_SPAN.finditer(text) for group in (1, 2)]
    if "---" in text:
        markup += [match.span() for match in _RULE_OPENER.finditer(text)]
    contents, lead_ins = [], []
    for span in without(ignored, known):
        rest = list(without([span], marked))
        if not any(_WORDED.search(text, *part) for part in rest):
            markup += rest
        elif document.turns or document.times or text.startswith("---", span[0]):
            lead_ins.append(trim(text, *span))
        else:
            contents.append(span)
    hyperlinks = [*document.links, *_written_links(text, marks)]
    hyperlinks.sort(key=_start)
    return Visible(merge_spans(markup), contents, lead_ins, hyperlinks, _escapes(document))


def _escapes(document: Document) -> list[Span]:
    if not (document.is_markdown and "\\" in document.text):
        return []
    found = _ESCAPE.finditer(blank_out(document.text, document.code))
    return [match.span("escape") for match in found if match["escape"]]


def _shown(text: str, span: Span) -> re.Match[str] | None:
    is_sign = text[span[0]] == ">"
    return _SHOWN.match(text, span[0], len(text) if is_sign else span[1])


def _start(link: Link) -> int:
    return link.span[0]


def _written_links(text: str, marks: Sequence[Span]) -> Iterator[Link]:
    """Markdown's links and pictures. The mark that opens a link is listed just before its end."""
    definitions = filter(None, (_DEFINITION.match(text, *span) for span in marks))
    defined = {match[1].casefold(): match[2] for match in definitions}
    for at, (start, end) in enumerate(marks):
        if match := _ADDRESS.match(text, start, end):
            words = _ANCHOR.match(text, end) if text[start : start + 2].lower() == "<a" else None
            span = words.span() if words else (start, start)
            span = (marks[at - 1][1], start) if text[start] == "]" else span
            name = match["name"] or text[slice(*span)]
            target = match["inline"] or match["tagged"] or defined.get(name.casefold(), "")
            yield Link(span, target)
    notes = {match[1]: match[2].strip() for match in _NOTE.finditer(text)} if "[^" in text else {}
    for start, end in marks if notes else ():
        if start and (note := notes.get(text[start:end])):
            yield Link((start - 1, start), f"{NOTE}{note}")
    for match in _BRACKETED.finditer(text) if defined else ():
        if target := defined.get(match[1].casefold(), ""):
            yield Link(match.span(1), target)

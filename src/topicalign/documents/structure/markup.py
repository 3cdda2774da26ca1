"""Markdown and HTML marks that stay in a text, but are no part of what it says."""

import html
import re
from collections.abc import Iterable

from topicalign.documents.document import Span
from topicalign.documents.structure.draft import Paragraph
from topicalign.documents.structure.labels import find_label

ENTITY = r"&(?:nbsp|amp|lt|gt|quot|[mn]dash|[lr][sd]quo|#\d{2,5});"
_TAGS = (
    "a|abbr|b|big|blockquote|br|center|cite|code|dd|del|details|div|dl|dt|em|figcaption|figure|font"
    "|h[1-6]|hr|i|img|ins|kbd|li|mark|ol|p|picture|pre|s|section|small|source|span|strong|sub"
    "|summary|sup|table|tbody|td|th|thead|tr|tt|u|ul|video"
)
_TARGET = r"(?:\((?:[^()\n]{1,2000}+|\([^()\n]{0,200}+\)){0,9}+\)|\[[^\[\]\n]{0,100}+\])"
_COMMENT = re.compile(r"<!--(?:[^<-]++|<(?!!--)|-(?!->))*+-->")
# Each pattern is tried only if its sign is in the text. With groups, only those are markup.
_PATTERNS = {
    "<": re.compile(rf"<(?:/?(?i:{_TAGS})(?:\s[^<>]{{0,2000}}+|/)?|https?://[^<>\s]*+)>"),
    "![": re.compile(rf"!\[[^\[\]\n]{{0,500}}+\]{_TARGET}"),
    "](": re.compile(
        rf"(\[)(?:[^\[\]]{{0,500}}+|!\[[^\[\]]{{0,500}}+\][^\[\]]{{0,500}}+)(\](?=\(){_TARGET})"
    ),
    "][": re.compile(rf"(\[)(?<![\w\]]\[)[^\[\]\d][^\[\]]{{0,500}}+(\](?=\[){_TARGET})"),
    "]: ": re.compile(r"(?m)^ {0,3}\[[^\[\]\n^]{1,100}+\]: ++\S++(?: ++[\"'(].*)?$"),
    "://": re.compile(r"https?://[^\s<>\"()\[\]]*[^\s<>\"()\[\].,;:!?'*_]"),
    "**": re.compile(
        r"(\*{2,3}+)(?=[^\s*\]])(?:[^*\n]|\*(?!\*)|\n(?!\n)){1,2000}+(?<!\s)(\*{2,3})"
    ),
    "*": re.compile(r"(\*)(?<![\w*]\*)(?=[^\s*\]])[^*\n]{1,500}+(?<!\s)(\*)(?![\w*])"),
    "_": re.compile(r"(_(?<!\w_)_?+)(?=[^\s_])[^_\n]{1,500}+(?<!\s)(__?+)(?!\w)"),
    "&": re.compile(ENTITY),
    ">": re.compile(r"(?m)(>(?:(?<=^>)|(?<=^ >)|(?<=^  >)|(?<=^   >))(?: ?>)*+)"),
    # A typewriter's underlines, in a text that has lost its line breaks.
    " ---": re.compile(r"---(?:(?<=[^\s|+-] ---)|(?<=[^\s|+-]  ---))-*+(?: ++-{3,}+)*+(?!\S)"),
    "~~": re.compile(r"~~(?<!~~~)(?=[^\s~])(?:[^~\n]|\n(?!\n)){1,2000}+(?<!\s)~~(?!~)"),
    "</s": re.compile(r"<(?:s>[^<]{0,2000}+</s|strike>[^<]{0,2000}+</strike)>"),
    "</del>": re.compile(r"<del>[^<]{0,2000}+</del>"),
    "<sup>": re.compile(r"<sup>(?<![^\W\d]<sup>)[\d*†‡, ]{1,9}+</sup>"),  # a note's mark
    "[^": re.compile(r"\[\^[\w-]{1,30}+\](?::(?= ))?"),
    "* ": re.compile(r"(?m)^ *+(\*) [^\n]{20,120} (\*) *+$"),  # the sides of a box
    "](#": re.compile(r"(?m)(?:^ *+(?:[-*+]|[\d.]++) ++\[[^\[\]\n]++\]\(#[^()\n]*+\) *+\n){2,}+"),
}
_COMMENTS = {
    "<!--": _COMMENT,
    # A definition that no link uses, as in "[//]: # (a remark)".
    "]: ": re.compile(r"(?m)^ {0,3}\[[^\[\]\n]{0,100}+\]: ++(?:#|<>) ++[\"'(].*$"),
    "<s": re.compile(r"<(script|style)\b[^<>]*+>(?:[^<]++|<(?!/?\1))*+</\1>"),
    "hidden": re.compile(
        r"<(\w++)\s(?:[^<>]{0,500}\s)?hidden(?=[\s=>])[^<>]*+>(?:[^<]++|<(?!/?\1))*+</\1>"
    ),
    "style=": re.compile(
        r"<(\w++)\s[^<>]{0,500}(?i:display: ?none|visibility: ?hidden"
        r"|(?:opacity|font-size): ?0(?:p[xt])?(?![\w.])|(?<![\w-])color: ?transparent)"
        r"[^<>]*+>(?:[^<]++|<(?!/?\1))*+</\1>"
    ),
}
_OPENING_MARK = re.compile(r"\*\*|__|<(?:b|strong|u)>")
_CLOSING_MARKS = {"<b>": "</b>", "<strong>": "</strong>", "<u>": "</u>"}
_BREAKING_TAG = re.compile(r"</?(?:br|p|div|li|t[dhr]|h[1-6])\b", re.IGNORECASE)
_LONGEST_BOLD = 300


def find_markup(text: str) -> list[Span]:
    spans: list[Span] = []
    for sign, pattern in _PATTERNS.items():
        # One character is found much faster than two.
        if sign[0] in text and sign[-1] in text and sign in text:
            groups = range(1, pattern.groups + 1) or (0,)
            matches = pattern.finditer(text)
            spans += [match.span(group) for match in matches for group in groups]
    return spans


def find_comments(text: str, is_markdown: bool) -> list[Span]:
    """What Markdown does not put on the page. Other text may be meant to show its elements."""
    known = _COMMENTS if is_markdown else {"<!--": _COMMENT}
    patterns = (pattern for sign, pattern in known.items() if sign in text)
    return [match.span() for pattern in patterns for match in pattern.finditer(text)]


def without_markup(text: str, spans: Iterable[Span]) -> str:
    """The text without the spans, but with the gaps and the characters that they stand for."""
    parts, position = [], 0
    for start, end in spans:
        marks = text[start:end]
        characters = html.unescape("".join(_PATTERNS["&"].findall(_PATTERNS["<"].sub("", marks))))
        parts += [text[position:start], characters or (" " if _BREAKING_TAG.search(marks) else "")]
        position = end
    return "".join(parts) + text[position:]


def with_characters(text: str) -> str:
    """With the characters that entities stand for."""
    return _PATTERNS["&"].sub(lambda entity: html.unescape(entity[0]), text)


def bold_end(text: str, body: str, paragraph: Paragraph) -> int:
    """Where the bold or underlined words that open a paragraph end, or 0."""
    label = find_label(body, paragraph.start, paragraph.end)
    for start in (label.end, paragraph.start) if label else (paragraph.start,):
        if opening := _OPENING_MARK.search(text, max(0, start - len("<strong>")), start):
            closing = _CLOSING_MARKS.get(opening[0], opening[0])
            if "\n" not in text[opening.end() : start]:
                end = text.find(closing, start, min(start + _LONGEST_BOLD, paragraph.end + 10))
                if end >= 0:
                    return end
    return 0

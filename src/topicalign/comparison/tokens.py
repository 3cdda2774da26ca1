"""A text as words, figures and punctuation marks, whatever its format."""

import re
import unicodedata
from collections import Counter
from functools import cache, lru_cache

from topicalign.documents.document import Document, Span
from topicalign.text.words import UNSPACED_SCRIPTS, combining_marks, tidy

ENUMERATOR = r"\((?:\d{1,3}|[A-Za-z]|[ivx]{2,5}|[IVX]{2,5}|aa|bb|cc)\)"

_ADDRESS = re.compile(r"<?(https?://[^\s<>]+)>?")
_STYLES = str.maketrans(dict.fromkeys("‘’‚‛“”„‟«»‹›'′", '"') | dict.fromkeys("‐‑‒–—―−", "-"))
# Rules, blanks to fill in, dot leaders, the walls of a table, bullets and Markdown's marks.
_DECORATION = (
    r"[_*|`\\•◦▪▫‣●○■□·⁃\u2500-\u257f\ue000-\uf8ff\u00ad\u200b-\u200f\u2060\ufeff]++"
    r"|[-=~]{3,}+|\.{4,}+|^[ \t]*+(?:[-+–]|\#{1,6})(?=[ \t])"
)


def not_wording(document: Document) -> tuple[Span, ...]:
    """The ignored spans but for web addresses, which name no topic and yet can be changed."""
    spans = document.ignored
    found = [_ADDRESS.fullmatch(document.text, *span) for span in spans]
    uses = Counter(address[1] for address in found if address)
    in_every_footer = len(document.pages) if len(document.pages) > 1 else len(spans) + 1
    kept: list[Span] = []
    for (start, end), address in zip(spans, found, strict=True):
        if not address or uses[address[1]] >= in_every_footer:
            kept.append((start, end))
        elif address.start(1) > start:
            kept += [(start, address.start(1)), (address.end(1), end)]
    return tuple(kept)


def find_tokens(body: str) -> tuple[list[int], list[int], list[str]]:
    """Each token's start, end and form. Forms have one style of quotes and of dashes."""
    starts, ends, forms = [], [], []
    for match in _pattern(body.isascii()).finditer(body):
        if (token := match[1]) and (form := _form(token)):
            starts.append(match.start())
            ends.append(match.end())
            forms.append(form)
    return starts, ends, forms


def one_style(text: str) -> str:
    """With one kind of quote and one of dash. Positions hold."""
    return text.translate(_STYLES)


def is_word(form: str) -> bool:
    """Figures count as words, and punctuation does not."""
    return len(form) > 1 or form.isalnum()


@lru_cache(maxsize=1 << 16)
def _form(token: str) -> str:
    if token in ("--", "''"):
        token = token[0]
    if unicodedata.category(token[0]) in ("Cc", "Cf", "Cs"):
        return ""
    return one_style(tidy(token))


@cache
def _pattern(is_ascii: bool) -> re.Pattern[str]:
    letters = rf"(?:[^\W_{UNSPACED_SCRIPTS}]++|[{combining_marks(is_ascii)}])++"
    wrap = r"(?<=[^\W\d])[-\u2010][^\S\n\r]*+[\n\r]\s*+(?=[a-z])"
    word = rf"{letters}(?:(?:{wrap}|(?<=\d)[.,](?=\d)){letters})*+(?:(?<=\d)(?:{ENUMERATOR})++)?"
    return re.compile(
        rf"{_DECORATION}|((?:[$£€¥](?=\d))?{word}%?|(?:{ENUMERATOR})++|--|''|\S)", re.MULTILINE
    )

"""A text as words, figures and marks. Every character is in one, but for spaces and rules."""

import html
import re
import unicodedata
from array import array
from functools import cache, lru_cache

from topicalign.documents.structure.markup import ENTITY
from topicalign.text.words import UNSPACED_SCRIPTS, combining_marks, tidy

# Positions are arrays, which the garbage collector need not walk through as a long text is read.
Tokens = tuple["array[int]", "array[int]", list[str]]

ENUMERATOR = r"\((?:\d{1,3}|[A-Za-z]|[ivx]{2,5}|[IVX]{2,5}|aa|bb|cc)\)"

_STYLES = str.maketrans(
    dict.fromkeys("‘’‚‛‹›′", "'") | dict.fromkeys("“”„‟«»″", '"') | dict.fromkeys("‐‑‒–—―−", "-")
)
_DOUBLED = {"--": "-", "''": '"'}
# Rules, blanks to fill in, dot leaders, the sides of a box, and Markdown's fences.
_RULE = r"[-=~_`]{3,}+|\.{4,}+|[\u2500-\u257f]++|^[ \t]*+(?:\*[ \t]*+){2,}+\r?$"
# Folding these as ligatures are folded would make 10² the same as 102.
_RAISED_OR_LOWERED = re.compile("([²³¹\u2070-\u209c]+)")


def find_tokens(body: str, start: int = 0, end: int | None = None) -> Tokens:
    """Each token's start, end and form. Forms have straight quotes and one style of dash."""
    starts, ends, forms = array("q"), array("q"), []
    for match in _pattern(body.isascii()).finditer(body, start, len(body) if end is None else end):
        if (token := match[1]) and (form := _form(token)):
            starts.append(match.start())
            ends.append(match.end())
            forms.append(form)
    return starts, ends, forms


@lru_cache(maxsize=1 << 16)
def key_of(form: str) -> str:
    """What is matched: neither case, nor whether a quote is single or double."""
    return '"' if form == "'" else form.casefold()


def one_style(text: str) -> str:
    """With straight quotes and one kind of dash. Positions hold."""
    return text.translate(_STYLES)


def is_word(form: str) -> bool:
    """Figures count as words, and punctuation does not."""
    return form[0].isalnum() or (len(form) > 1 and form[1].isalnum())


@lru_cache(maxsize=1 << 16)
def _form(token: str) -> str:
    if token[0] == "&":
        token = html.unescape(token).strip()
    if not token or unicodedata.category(token[0]) in ("Cc", "Cf", "Cs"):
        return ""
    parts = _RAISED_OR_LOWERED.split(one_style(token))
    parts[::2] = map(tidy, parts[::2])
    return _DOUBLED.get(form := "".join(parts), form)


@cache
def _pattern(is_ascii: bool) -> re.Pattern[str]:
    letters = rf"(?:[^\W_{UNSPACED_SCRIPTS}]++|[{combining_marks(is_ascii)}])++"
    wrap = r"(?<=[^\W\d])[-\u2010][^\S\n\r]*+[\n\r]\s*+(?=[a-z])"
    word = rf"{letters}(?:(?:{wrap}|(?<=\d)[.,](?=\d)){letters})*+(?:(?<=\d)(?:{ENUMERATOR})++)?"
    plain = r"[A-Za-z]++(?=[ ,;])"  # most words, and far quicker
    marks = rf"(?:{ENUMERATOR})++|{ENTITY}|--|['‘’]{{2}}|\.\.\.|\S"
    return re.compile(
        rf"(?=\S|^)(?:{_RULE}|({plain}|(?:[$£€¥](?=\d))?{word}%?|{marks}))", re.MULTILINE
    )

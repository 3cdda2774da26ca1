"""The words of headings, and which headings name a subject."""

import re

from topicalign.alignment.labels.spelling import Spelling
from topicalign.documents.document import Document
from topicalign.text.words import stem_words, title_stems

_CATCH_ALL = re.compile(
    r"\W*(miscellaneous|general|other|additional|final|sundry)"
    r"( (legal )?(provisions?|terms|clauses|matters))?\W*"
    r"|(sonstiges|schlussbestimmungen|divers|dispositions (diverses|générales|finales))",
    re.IGNORECASE,
)
_MARKUP = re.compile(r"<[^<>]{1,80}>|\]\([^()]*\)|\\(?=\W)|[*`|\[\]]+|_{2,}|^[#_\s]+|_$")
_NUMBER = re.compile(r"^\d{1,2}(?:\.\d+)* ?[.)] ")
_COMPANY = re.compile(r"\b(?:inc|llc|ltd|corp|gmbh|plc)\b", re.IGNORECASE)
# Parties are named within so many characters of a document's start or end.
_OPENING = 4000
_PARTY = re.compile(
    r"\b((?:[A-Z][\w&.'-]{0,30} ){0,3}[A-Z][\w&.'-]{0,30}),? "
    r"(?i:inc|llc|l\.l\.c|ltd|corp|corporation|gmbh|plc|l\.p|llp|s\.a|b\.v|pty)\b"
    r"|\b(?:Mr|Mrs|Ms|Dr)\.? ((?:[A-Z][\w.'-]{0,30} ?){1,3})"
)
_ROLES = frozenset(("agreement", "company", "services", "software", "products", "license"))


def is_catch_all(title: str) -> bool:
    """Whether a heading stands over clauses that have nothing in common."""
    return _CATCH_ALL.fullmatch(title) is not None


def names_company(title: str) -> bool:
    return _COMPANY.search(title) is not None


def bare_title(title: str) -> str:
    """Without markup or a number."""
    return _NUMBER.sub("", " ".join(_MARKUP.sub(" ", title).split())).rstrip(" :;,-–—")


def party_words(document: Document) -> frozenset[str]:
    """The words of companies' and people's names, in lower case, unless also used so."""
    text = document.text[:_OPENING] + "\n" + document.text[_OPENING:][-_OPENING:]
    named = {
        word.lower()
        for found in _PARTY.finditer(text)
        for word in re.findall(r"[^\W\d_]{2,}", found[1] or found[2])
    }
    return frozenset(w for w in named if f" {w} " not in document.text and w not in _ROLES)


def subject_titles(document: Document) -> list[str]:
    """Each heading as a label, or "" where it names a party or nothing."""
    if not document.headings:
        return []
    parties = frozenset(stem_words(sorted(party_words(document)), document.language))
    spelling = Spelling(document)
    titles = [spelling.label(bare_title(heading.title)) for heading in document.headings]
    stems = (title_stems(title, document.language) for title in titles)
    return [
        title if own and not (own & parties or names_company(title)) else ""
        for title, own in zip(titles, stems, strict=True)
    ]

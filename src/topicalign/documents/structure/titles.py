"""The words that could be a paragraph's title, whether they stand alone or run into its text."""

import re
from typing import Literal, NamedTuple

from topicalign.documents.structure.draft import Paragraph
from topicalign.documents.structure.labels import clean_title
from topicalign.documents.structure.wording import (
    ASIDE,
    LINKING_WORDS,
    Case,
    ends_with_stop,
    title_case,
)

Look = Case | Literal["marked", "bold"]

_LONGEST = 250  # characters, with room for blanked markup
_MOST_WORDS: dict[Look, int] = {"bold": 20, "capitals": 18, "title": 14, "sentence": 9}
_MOST_WORDS_BEFORE_A_STOP = 5  # of a title in sentence case; a longer one is a sentence

_PROSE_OPENINGS = frozenset((
    "A", "He", "I", "It", "She", "The", "They", "This", "We", "You",
    "Das", "Der", "Die", "Il", "La", "Le", "Les",
))  # fmt: skip

_NOT_ABBREVIATED = r"(?<!\b[A-Za-z]\.)(?<!\b(?:Mr|Ms|Dr|St|No|vs)\.)(?<!\bMrs\.)(?<!\bProf\.)"
_STOP = rf"(?:[.:]{_NOT_ABBREVIATED}|\s[–—-])"
_END_OF_RUN_IN = re.compile(rf"[.:–—-](?:(?<=[.:]){_NOT_ABBREVIATED}|(?<=\s.))\s++(?![a-z])")
# Tried on every paragraph, so it must fail within a word or two.
_UNNUMBERED_RUN_IN = re.compile(
    rf"(?:[A-ZÀ-Þ][\w'’/-]*+,? (?:(?:{LINKING_WORDS}|&) ){{0,3}}){{0,6}}"
    rf"[A-ZÀ-Þ][\w'’/-]{{2,}}+(?: [a-zß-ÿ-]++){{0,2}}+{_STOP}\s++(?=[A-ZÀ-Þ\"“(])"
)
_TITLE_WORDS = (
    rf"(?:[A-Z][\w'’/-]*+[,;]? (?:(?:{LINKING_WORDS}|&) ){{0,3}}){{0,6}}?[A-Z][\w'’/-]{{2,}}+"
)
_RUN_IN = re.compile(rf"\s*+{_TITLE_WORDS}\.\s++[A-Z\"“(]")
# Where a line break was lost, only the word that opens the sentence shows where the title ends.
_UNSTOPPED = re.compile(
    rf"{_TITLE_WORDS}(?<!Upon)(?<!With)(?<!For)(?<!And)(?<!AND)\s++(?=(?:All|Any|During|Each|Either"
    r"|Except|If|In|Neither|No|Nothing|Notwithstanding|Subject|The|This|Unless|Upon|We|Without|You)"
    r" (?:[a-z]|[A-Z][a-z]++,? [a-z]))"
)
_AFTER_BOLD = re.compile(r"\s*+(?P<stop>[.:–—]|-\s)?\s*+")
_SENTENCE_START = re.compile(r"(?<=\s)[A-ZÀ-Þ][a-zß-ÿ]*+,? [a-z]")
_QUESTION = re.compile(r"(?i:w|how|can|do|is|are|may|must|should|am|comment|qu|¿)[^.?]*+\?")


class Title(NamedTuple):
    """`end` is where the paragraph's other text starts, or the paragraph's end."""

    text: str
    end: int
    look: Look
    alone: bool


def find_title(body: str, paragraph: Paragraph, start: int) -> Title | None:
    """The title at `start`, which is past the paragraph's number if it has one."""
    end, numbered = paragraph.end, start > paragraph.start
    if paragraph.kind == "heading":
        return Title(clean_title(body[start:end]), end, "marked", True)
    if start == end:
        return Title("", end, "title", True)
    title = _bold(body, paragraph, start) if paragraph.bold_end > start else None
    if title is None:
        if numbered:
            match = _END_OF_RUN_IN.search(body, start + 2, end)
            match = match if match and match.start() - start <= _LONGEST else None
        else:
            match = _UNNUMBERED_RUN_IN.match(body, start, end)
        if end - start <= _LONGEST and not (match and match[0].rstrip()[-1] == "."):
            title = _plain(body, start, end, True, numbered)
        if title is None and match and match.end() < end:
            title = _plain(body, start, match.end(), False, numbered)
        if title is None and numbered and (match := _UNSTOPPED.match(body, start, end)):
            title = _plain(body, start, match.end(), False, numbered)
    if title and not numbered and ASIDE.match(title.text if title.alone else f"{title.text}:"):
        return None
    return title


def has_run_in_title(body: str, start: int) -> bool:
    """Whether capitalised words and a full stop come here, and then more text."""
    return _RUN_IN.match(body, start) is not None


def _bold(body: str, paragraph: Paragraph, start: int) -> Title | None:
    after = _AFTER_BOLD.match(body, min(paragraph.bold_end, paragraph.end), paragraph.end)
    if after is None or after.end() - start > _LONGEST:
        return None
    words = body[start : after.end()].rstrip()
    text, alone = clean_title(words.rstrip("–—-")), after.end() == paragraph.end
    case = title_case(text)
    if not text[:1].isalnum() or len(text.split()) > _MOST_WORDS["bold"]:
        return None
    if words[-1] == "." and (case is None or (alone and _is_sentence(text, case))):
        return None
    set_off = bool(after["stop"]) or words[-1] in ".:?" or start > paragraph.start
    opens_sentence = _SENTENCE_START.match(body, after.end(), paragraph.end)
    if alone or (case and (opens_sentence or (set_off and not body[after.end()].islower()))):
        return Title(text, after.end(), "bold", alone)
    return None


def _plain(body: str, start: int, end: int, alone: bool, numbered: bool) -> Title | None:
    words = body[start:end].rstrip()
    has_stop = ends_with_stop(words)
    if alone and not numbered and has_stop and not _QUESTION.fullmatch(words):
        return None
    text = clean_title(words.rstrip("–—-"))
    count = text.count(" ") + 1
    case = title_case(text) if count <= _MOST_WORDS["capitals"] else None
    if case is None or count > _MOST_WORDS[case]:
        return None
    stopped = not alone or has_stop or words.endswith(":")
    if stopped and not words.endswith("?") and _is_sentence(text, case):
        return None
    return Title(text, end, case, alone)


def _is_sentence(text: str, case: Case) -> bool:
    """Whether words that end in a stop are too many, or open too much like prose, for a title."""
    words = text.split()
    if case == "capitals":
        return len(words) > 2 * _MOST_WORDS_BEFORE_A_STOP
    return (
        case == "sentence"
        and words[0] != "How"
        and (
            len(words) > _MOST_WORDS_BEFORE_A_STOP
            or words[0] in _PROSE_OPENINGS
            or not words[0][0].isupper()
        )
    )

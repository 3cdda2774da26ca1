"""Splitting a paragraph into sentences. Plain stops are settled here, doubtful ones by nupunkt."""

import re
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nupunkt import PunktSentenceTokenizer

Span = tuple[int, int]

CLOSERS = "\"'”’“»«)]}」』）】》*_"
_UNAMBIGUOUS_STOPS = "。！？｡।؟۔"
STOPS = ".!?…" + _UNAMBIGUOUS_STOPS

# Most stops are settled without leaving the regex engine. Before a capital, a full stop is sure
# after a lower-case word of four letters or more, a bracket, a quote or a long number, and after
# three letters if the next word is one that only ever opens a sentence.
_SURE_FULL_STOP = r"""
    (?=\s++[A-Z])
    (?:(?:(?<=[a-z]{7}\.)|(?<=\s[a-z]{4}\.)|(?<=\s[a-z]{5}\.)|(?<=\s[a-z]{6}\.))
        (?<!\s(?:incl|excl|inkl|exkl|para|resp|evtl|bspw|zzgl|ziff)\.)(?<!\sapprox\.)
      |(?<=[^\s(]{3}[)\]"”%]\.)(?<!\([ivx]{3}\)\.)|(?<=\d{3}[\ds]\.)
      |(?<=[a-z]{3}\.)(?=\s++(?:The|There|These|They|This|It|In|He|She|We)\s))"""
_AFTER_STOP = rf"""
    (?:(?P<sure>{_SURE_FULL_STOP}|(?<=[{_UNAMBIGUOUS_STOPS}])[{_UNAMBIGUOUS_STOPS}”’)」』）】》]*+)
      |(?:\s»(?=\s))?+[{re.escape(CLOSERS)}]{{0,4}}+
        (?:\[\d{{1,3}}\]){{0,8}}+(?:(?<=\.)[¹²³⁰⁴-⁹]{{1,3}})?(?=\s)
    )(?P<gap>\s*+)"""
_ANY_STOP = re.compile(f"[{STOPS}]{_AFTER_STOP}", re.VERBOSE)
_FULL_STOP = re.compile(rf"\.{_AFTER_STOP}", re.VERBOSE)
BARE_NUMBER = re.compile(
    r"[-*•§\s]{0,4}\(?(?:\d{1,3}(?:\.\d{1,3}){0,5}|[A-Za-z]|[IVXivx]{2,5})[.)]"
)
_LONGEST_BARE_NUMBER = 16
_WITHOUT_STOPS = str.maketrans("", "", STOPS)
_CONTEXT = 40  # characters on each side of a doubtful stop

# Abbreviations that nupunkt lacks. These come before a name, a noun or a number.
_OTHER_ABBREVIATIONS = {
    "de": {
        "abs", "bspw", "bzw", "ca", "d.h", "evtl", "exkl", "gem", "ggf", "hr", "inkl", "lt", "nr",
        "sog", "u.a", "vgl", "z.b", "ziff", "zzgl",
    },
    "en": {"excl"},
    "es": {"avda", "dña", "dra", "núm", "pág", "sr", "sra", "ud", "uds"},
    "fr": {"av", "cf", "env", "l'art", "l’art", "mm"},
    "it": {"avv", "dott", "sig"},
    "nl": {"bijv", "blz", "dhr", "mevr", "nr"},
    "pt": {"dra", "pág", "sr", "sra"},
}  # fmt: skip
_ORDINALS_TAKE_A_STOP = frozenset(
    ("cs", "da", "de", "et", "fi", "hu", "lv", "no", "pl", "sk", "sl", "sr", "tr")
)

# A stretch this long with hardly a comma is speech or a text stripped of its punctuation.
_RUN_ON = 400
_CHARACTERS_PER_MARK = 200
_LONGEST_SENTENCE = 2000  # longer than all but the rarest legal sentences
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_WINDOW = re.compile(rf"(?:\s*+(?:[{_UNSPACED}]{{1,2}}+|[^\s{_UNSPACED}]++)){{1,14}}+")
_PART = re.compile(r"\S(?:[^;]++|;(?!\s))*+;?")
# Up to the last comma within reach, or else the last word.
_TO_COMMA = re.compile(r"(?s)\S(?:.{0,999}(?:\Z|,(?=\s))|.{0,999}(?<=\S)(?=\s)|\S{0,999})")


class Splitter:
    """Splits the paragraphs of one text."""

    def __init__(self, text: str, language: str) -> None:
        self._text, self._language = text, language
        # One character is searched for several times as fast as a set, and most texts need no more.
        has_others = any(stop in text for stop in STOPS if stop != ".")
        self._stops = _ANY_STOP if has_others else _FULL_STOP

    def split(self, start: int, end: int) -> list[Span]:
        """The sentences of the paragraph at `start:end`, which has no white space at its ends."""
        text = self._text
        spans: list[Span] = []
        for match in self._stops.finditer(text, start, end):
            stop, following = match.span("gap")
            if following == end:
                break
            if match["sure"] is None and not _ends_sentence(text, start, match, self._language):
                continue
            if stop - start > _RUN_ON:
                spans += self._divide(start, stop)
            else:
                spans.append((start, stop))
            start = following
        if end - start > _RUN_ON:
            spans += self._divide(start, end)
        elif (
            spans
            and end - start <= _LONGEST_BARE_NUMBER
            and BARE_NUMBER.fullmatch(text, start, end)
        ):
            spans[-1] = (spans[-1][0], end)
        else:
            spans.append((start, end))
        return spans

    def _divide(self, start: int, end: int) -> Iterator[Span]:
        """Leave a long sentence whole. Cut an endless one at its marks, and speech into windows."""
        text = self._text
        endless = end - start > _LONGEST_SENTENCE
        if not endless and text[end - 1] in ".;:" and not text[start].islower():  # the usual case
            yield start, end
            return
        for first, last in _pieces(_PART, text, start, end) if endless else [(start, end)]:
            words = " ".join(text[first:last].split())  # blanked markup does not count
            if len(words) > _LONGEST_SENTENCE:
                has_commas = is_punctuated(words) and ", " in words
                yield from _pieces(_TO_COMMA if has_commas else _WINDOW, text, first, last)
            elif len(words) <= _RUN_ON or self._is_written(words):
                yield first, last
            else:
                yield from _pieces(_WINDOW, text, first, last)

    def _is_written(self, words: str) -> bool:
        """Lawyers may do without commas, but not without capitals and stops too."""
        is_closed = words.rstrip(CLOSERS)[-1:] in STOPS + ";:"
        if is_punctuated(words) or (is_closed and not words[0].islower()):
            return True
        return self._is_punctuated and (is_closed or not words.islower())

    @cached_property
    def _is_punctuated(self) -> bool:
        return is_punctuated(self._text)


def _ends_sentence(text: str, start: int, match: re.Match[str], language: str) -> bool:
    at, (stop, following) = match.start(), match.span("gap")
    if stop - start <= _LONGEST_BARE_NUMBER and BARE_NUMBER.fullmatch(text, start, stop):
        return False
    word = text[start if at - start < _CONTEXT else at - _CONTEXT : at + 1].rsplit(None, 1)[-1]
    stem, opening = word[:-1].lstrip("([\"'“‘").lower(), text[following]
    if opening in ".,;:!?" or (stop > at + 1 and opening.islower()):
        return False
    if text[at] in "!?" or (stem == "no" and opening.isalpha()):
        return True
    if stem in _OTHER_ABBREVIATIONS.get(language, ()):
        return False
    if opening.isdigit() and stem.endswith("str"):  # "Hauptstr. 5"
        return False
    last_part = stem.rpartition("-")[2]
    if len(last_part) > 1 and last_part.isalpha() and last_part not in _abbreviations():
        return True
    if len(word) == 2 and word[0].isupper() and text[following + 1 : following + 2] == ".":
        return False  # initials
    next_word = text[following : following + _CONTEXT].split(None, 1)[0]
    if stem[-1:].isdigit():
        if len(stem) <= 2 and language in _ORDINALS_TAKE_A_STOP:
            return _opens_sentence(next_word, language)
        if opening.isupper():
            return True
    return _nupunkt_cuts(word, next_word)


def _opens_sentence(word: str, language: str) -> bool:
    """Tell "am 25. Mai" from "bis 25. Die"."""
    from topicalign.text.words import stop_words

    return word[0].isupper() and word.lower() in stop_words(language)


@cache
def _nupunkt() -> "PunktSentenceTokenizer":
    import nupunkt

    return nupunkt.load("default")


@cache
def _abbreviations() -> frozenset[str]:
    return _nupunkt().abbreviations


@lru_cache(maxsize=1 << 14)
def _nupunkt_cuts(word: str, next_word: str) -> bool:
    # nupunkt answers for every stop that it is shown, so it is shown only this one.
    return _nupunkt().text_contains_sentbreak(f"{word} {next_word.translate(_WITHOUT_STOPS)}")


def is_punctuated(text: str) -> bool:
    """Tell writing from speech, and from a text that was stripped of its punctuation."""
    length = len(text) - 2 * text.count("  ")  # without blanked markup and indents
    return sum(map(text.count, ",;:.，、。")) * _CHARACTERS_PER_MARK >= length


def _pieces(pattern: re.Pattern[str], text: str, start: int, end: int) -> Iterator[Span]:
    for piece in pattern.finditer(text, start, end):
        yield piece.end() - len(piece[0].lstrip()), piece.end()

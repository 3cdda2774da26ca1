"""A heading or phrase as it is shown: with no stray marks, and not all in capitals."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from topicalign.alignment.labels.lexicon import CAPITALISED, shipped_model
from topicalign.documents.document import Document
from topicalign.text.words import language_code, stop_words

_LONGEST_ACRONYM, _SHORTEST_QUESTION = 5, 4  # letters, and words
_ALWAYS = 0.95  # a word is a name if this share of its uses have a capital
_WORD = re.compile(r"[^\W\d_]+")
_ROMAN = re.compile(r"(?=.)X{0,3}(?:I[XV]|V?I{0,3})")
_SHOUTED = re.compile(r"\b[A-ZÀ-Þ]{2,}+(?: [A-ZÀ-Þ]++\b)++")
_OPENING = re.compile(r"^(?:[-–—•*+=&/|>,;:\s]|\.\d* |\(?\w{1,2} ?\) )+")
_CLOSING = " -–—*=&/|\\,;:!¡…"
_WRAPPED = re.compile(r"""\(([^()]+)\)|["“„«]([^"“”«»]+)["”“»]|['‘]((?:[^'‘’]|\b['’]\b)+)['’]""")
_LEADER = re.compile(r"\.{2,}[\s\d]*$")
_UNCLOSED = re.compile(r"(?<=.)\([^)]*$")


@dataclass(frozen=True)
class Spelling:
    """How one document writes its words."""

    document: Document

    def label(self, text: str) -> str:
        text = _without_marks(text, self.document.language) or text
        if text.isupper():
            text = self._in_usual_case(text)
        first = _WORD.match(text)
        return text[0].upper() + text[1:] if first and first[0].islower() else text

    def _in_usual_case(self, text: str) -> str:
        """Truecasing. A whole phrase that the prose has is written as it is there."""
        (words, lowered), wanted = self._prose, _WORD.findall(text.lower())
        if len(wanted) > 1 and (at := lowered.find(f" {' '.join(wanted)} ")) >= 0:
            first = lowered.count(" ", 0, at)
            forms = iter(words[first : first + len(wanted)])
            return _WORD.sub(lambda word: next(forms, word[0]), text)
        return _WORD.sub(self._cased, text)

    def _cased(self, found: re.Match[str]) -> str:
        word, language, lexicon = found[0], self.document.language, shipped_model().lexicon
        before, after = found.string[: found.start()][-1:], found.string[found.end() :][:1]
        if word == "S" and before in ("'", "’", "("):
            return "s"
        is_letter = len(word) == 1 and after not in (" ", "'", "’")  # as in "U.S." or "Exhibit A"
        if is_letter or _ROMAN.fullmatch(word):
            return word
        lower, is_short = word.lower(), len(word) <= _LONGEST_ACRONYM
        usual, entry = self._usual.get(lower), lexicon.numbers.get(lower)
        capitalised = 1.0 if entry is None else lexicon.levels[entry, CAPITALISED] / 255
        is_acronym = usual == word and (is_short or capitalised > 0.5)
        if is_acronym or language_code(language) != "en":
            return usual or lower
        if capitalised < _ALWAYS or lower in stop_words(language):
            return lower
        return usual or (word if is_short else lower if entry is None else word.capitalize())

    @cached_property
    def _prose(self) -> tuple[list[str], str]:
        """The words that no rule gives capitals, and the same as one text in lower case."""
        document, words = self.document, list[str]()
        titles = {heading.sentence for heading in document.headings} | document.minor_titles
        for at, (start, end) in enumerate(document.sentences):
            if at not in titles and not (sentence := document.body[start:end]).isupper():
                own = _WORD.findall(_SHOUTED.sub("", sentence))
                words += own[1:] if own and own[0].istitle() else own
        return words, f" {' '.join(words).lower()} "

    @cached_property
    def _usual(self) -> dict[str, str]:
        return {word.lower(): word for word, _ in reversed(Counter(self._prose[0]).most_common())}


def _without_marks(text: str, language: str) -> str:
    text = _OPENING.sub("", _LEADER.sub("", text)).rstrip(_CLOSING).lstrip("¡")
    if wrapped := _WRAPPED.fullmatch(text):
        text = "".join(wrapped.groups(""))
    text = _UNCLOSED.sub("", text)
    if ("(" in text) != (")" in text):
        text = text.strip("()")
    words = text.lower().lstrip("¿").split()
    if 0 < len(words) < _SHORTEST_QUESTION and stop_words(language).isdisjoint(words[:1]):
        text = text.strip("¿?")
    return text.strip()

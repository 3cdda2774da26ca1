"""Which language a text is in, as an ISO 639-1 code."""

from functools import cache
from typing import TYPE_CHECKING

from topicalign.errors import OptionError
from topicalign.text.words import find_words, language_code, stop_words

if TYPE_CHECKING:
    from turbohtml.detect import LanguageDetection

DEFAULT = "en"

# The detector's three-letter codes, for the languages that have stems or stop words.
_CODES = {
    "ara": "ar", "bul": "bg", "cat": "ca", "ces": "cs", "cmn": "zh", "dan": "da", "deu": "de",
    "ell": "el", "eng": "en", "est": "et", "fin": "fi", "fra": "fr", "hin": "hi", "hun": "hu",
    "hye": "hy", "ind": "id", "ita": "it", "jpn": "ja", "kor": "ko", "lav": "lv", "lit": "lt",
    "mar": "mr", "nep": "ne", "nld": "nl", "nob": "no", "pes": "fa", "pol": "pl", "por": "pt",
    "ron": "ro", "rus": "ru", "slk": "sk", "slv": "sl", "spa": "es", "srp": "sr", "swe": "sv",
    "tam": "ta", "tha": "th", "tur": "tr", "ukr": "uk", "urd": "ur",
}  # fmt: skip
LANGUAGES = tuple(sorted([*_CODES.values(), "eu", "ga", "gl"]))

_SAMPLE_PARTS = 3
_PART_LENGTH = 500
# English prose has "the" about every 100 characters, and no other language comes near.
_CHARACTERS_PER_THE = 250
# Below these, a guess among the languages of the Latin script is often wrong.
_FEWEST_WORDS = 8
_LEAST_CONFIDENCE = 0.5


def checked_language(language: object) -> str | None:
    """The code for a tag such as "DE" or "en-GB". None stays None, and asks for detection."""
    if language is None:
        return None
    if isinstance(language, str) and (code := language_code(language)) in LANGUAGES:
        return code
    raise OptionError(f"language must be one of {', '.join(LANGUAGES)}, not {language!r}.")


def detect_language(text: str) -> str:
    """Judge by a bounded sample. Short or unclear text counts as English."""
    sample = " ".join(_sample(text).split())  # no-break spaces too
    if sample.count(" the ") * _CHARACTERS_PER_THE >= len(sample):
        return DEFAULT
    is_short = len(set(sample.split())) < _FEWEST_WORDS
    if is_short and sample.isascii():
        return DEFAULT
    from turbohtml import detect

    match = detect.detect_language(sample, _candidates())
    guess = _CODES.get(match.language or "", DEFAULT)
    if match.script != "Latin":
        return guess
    is_clear = match.confidence >= _LEAST_CONFIDENCE and not is_short
    return guess if is_clear and _outweighs_english(sample, guess) else DEFAULT


def _outweighs_english(sample: str, language: str) -> bool:
    """The detector counts letter trigrams, which mislead in a short text. Function words do not.

    A lower-case word with an accent speaks against English too, as some languages have no list.
    """
    own, english = stop_words(language), stop_words(DEFAULT)
    return (
        sum(
            (word in own or not (word.isascii() or sample[start].isupper())) - (word in english)
            for start, _, word in find_words(sample)
            if len(word) > 1
        )
        > 0
    )


def _sample(text: str) -> str:
    if len(text) <= _SAMPLE_PARTS * _PART_LENGTH:
        return text
    step = len(text) // _SAMPLE_PARTS
    starts = range((step - _PART_LENGTH) // 2, step * _SAMPLE_PARTS, step)
    return " ".join(text[start : start + _PART_LENGTH] for start in starts)


@cache
def _candidates() -> "LanguageDetection":
    from turbohtml.detect import LanguageDetection

    return LanguageDetection(allowed=frozenset(_CODES))

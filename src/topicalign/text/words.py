"""Words, their stems, and the words that carry no subject."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

import Stemmer
import stopwords

# Without a stemmer, a word's first letters stand for it. A Korean syllable holds about three.
STEM_LETTERS = 6
KOREAN_STEM_SYLLABLES = 2
# Without a stop list, words this short are taken for grammar.
SHORT_WORD = 2
# Follows each run of characters between spaces, where many are worked on as one text.
RUN_END = "\t"

# Grammar that the published list lacks, and that fills contracts.
_ALSO_STOP = {
    "en": "also can either etc hereby herein hereof may might must neither shall thereof upon us "
    "whether will within without"
}
_SAME_AS = {"nb": "no", "nn": "no", "cmn": "zh"}
_HAN = "\u3005\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_HIRAGANA = "\u3041-\u3096\u3099\u309a"
_KATAKANA = "\u30a1-\u30fa\u30fc\u31f0-\u31ff\uff66-\uff9f"
_THAI_LAO_KHMER_BURMESE = "\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0ece\u1000-\u103f\u1780-\u17d3"
UNSPACED_SCRIPTS = _HAN + _HIRAGANA + _KATAKANA + _THAI_LAO_KHMER_BURMESE
_UNSEEN = "\u00ad\u200c\u200d\u2060\ufeff"
_HYPHEN, _LINE_END = "[-\u2010\u00ad]", r"[^\S\n\r]*[\n\r]\s*"
_WRAP = _HYPHEN + _LINE_END

# The hyphen comes first, since a pattern that opens by looking behind is tried at every character.
_WRAPPED = re.compile(rf"{_HYPHEN}(?<=[^\W\d_].){_LINE_END}(?=([^\W\d_]))")
_PLAIN_WORD_OR_END = re.compile(f"{RUN_END}|[a-z][a-z0-9]*+|(?<![0-9])[0-9]++[a-z][a-z0-9]*+")
# A plain run is printable ASCII with no apostrophe.
_NOT_PLAIN = re.compile(f"{RUN_END}([!-&(-~]*+[^{RUN_END}]++)")
_DROPPED = re.compile(f"[{_UNSEEN}\ud800-\udfff]")
_IDEOGRAPHS = re.compile(f"[{_HAN}]+")
_GRAMMAR = re.compile(rf"\d|[{_HIRAGANA}]|.*[的了是在和]")
_HANGUL = re.compile("[\uac00-\ud7a3]")


def tidy(text: str) -> str:
    """The text without ligatures, soft hyphens and hyphens that only wrap a line."""
    if "\n" in text or "\r" in text:
        text = _WRAPPED.sub(_unwrap, text)
    return text if text.isascii() else unicodedata.normalize("NFKC", _DROPPED.sub("", text))


def _unwrap(wrap: re.Match[str]) -> str:
    # "Anglo-Saxon" keeps its hyphen; "INFOR-MATION" does not.
    is_compound = wrap[1].isupper() and wrap.string[wrap.start() - 1].islower()
    return "-" if is_compound else ""


def find_words(text: str) -> Iterator[tuple[int, int, str]]:
    """Each word's start, end and folded form.

    A word has a letter, and may have digits. A possessive ending is left out. Chinese, Thai and
    other scripts that set no spaces give overlapping pairs of characters.
    """
    word_pattern, character = _patterns(text.isascii())
    for match in word_pattern.finditer(text):
        if match.lastgroup == "word":
            folded = tidy(match["word"]).lower().replace("’", "'").replace("i\u0307", "i")
            if folded.isalpha() or any(map(str.isalpha, folded)):
                yield match.start(), match.end("word"), folded.replace(" ", "")
        else:
            spans = [found.span() for found in character.finditer(text, *match.span())]
            for (start, _), (_, end) in zip(spans, spans[1:] or spans, strict=False):
                yield start, end, tidy(text[start:end])


def split_runs(runs: str) -> list[str]:
    """The words that `find_words` gives for each run, and each `RUN_END`; sooner if it is plain."""
    words = []
    for k, part in enumerate(_NOT_PLAIN.split(RUN_END + runs)):
        if k % 2:
            words += [RUN_END, *(word for _, _, word in find_words(part))]
        else:
            words += _PLAIN_WORD_OR_END.findall(part.lower())
    return words[1:]


def combining_marks(is_ascii: bool) -> str:
    """What continues a word, though Python's \\w leaves it out: the vowels of Hindi, say."""
    candidates = map(chr, range(0x300, 0x300 if is_ascii else 0xFE30))
    return "".join(c for c in candidates if unicodedata.category(c)[0] == "M") + _UNSEEN


@cache
def _patterns(is_ascii: bool) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """What matches a word, and what matches one character with its marks."""
    marks = combining_marks(is_ascii)
    paired = _HAN + _THAI_LAO_KHMER_BURMESE
    letters = "[A-Za-z0-9]++" if is_ascii else rf"[^\W_{paired}{_HIRAGANA}{_KATAKANA}]++"
    wrap = rf"(?:(?<=[^\W\d_a-z]){_WRAP}|(?<=[a-z]){_WRAP}(?![A-Z]))(?!\d){letters}"
    contraction = r"['’](?i:t|d|m|ll|re|ve)\b|['’](?=[яюєї])"
    word = rf"{letters}(?:{wrap}|{contraction}|[{marks}]|{letters})*+"
    if is_ascii:
        return re.compile(rf"(?P<word>{word})(?:'[sS]\b)?"), re.compile(".")
    return (
        re.compile(rf"(?P<word>{word}|[{_HIRAGANA}]+|[{_KATAKANA}]+)(?:['’][sS]\b)?|[{paired}]+"),
        re.compile(f".[{marks}]*"),
    )


def language_code(language: str) -> str:
    """The code under which stemmers and word lists know a language."""
    code = language.lower().replace("_", "-").partition("-")[0]
    return _SAME_AS.get(code, code)


def stem_words(words: Sequence[str], language: str) -> list[str]:
    try:
        return list(Stemmer.Stemmer(language_code(language), 0).stemWords(words))
    except KeyError:
        return [w[: KOREAN_STEM_SYLLABLES if _HANGUL.match(w) else STEM_LETTERS] for w in words]


@lru_cache(maxsize=4096)
def title_stems(title: str, language: str) -> frozenset[str]:
    words = [word for *_, word in find_words(title)]
    kept = [word for word, keep in zip(words, content_flags(words, language), strict=True) if keep]
    return frozenset(stem_words(kept, language))


@cache
def stop_words(language: str) -> frozenset[str]:
    """Empty for a language that has no list."""
    code = language_code(language)
    listed = [*stopwords.safe_get_stopwords(code), *_ALSO_STOP.get(code, "").split()]
    return frozenset(map(tidy, listed)) - {""}


def content_flags(words: Sequence[str], language: str) -> list[bool]:
    """Whether each folded word can name a subject."""
    stops = stop_words(language)
    short = 1 if stops else SHORT_WORD
    return [
        word not in stops
        and (len(word) > short or bool(_IDEOGRAPHS.match(word) or _HANGUL.match(word)))
        and not (word[0].isdigit() if word.isascii() else _GRAMMAR.match(word))
        for word in words
    ]

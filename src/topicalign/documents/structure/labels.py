"""The number that opens a clause or a heading: "2.", "4.1", "(a)", "Article IV", "Exhibit B"."""

import re
import sys
import unicodedata
from string import ascii_lowercase
from typing import Literal, NamedTuple

from topicalign.documents.structure.numerals import CARDINALS

Family = Literal["number", "bare", "dotted", "letter", "roman", "division", "section", "annex"]

BULLET = re.compile(r"(?:[-*+–]\s|o(?:\t|\s\s)|[•◦▪▫‣●○■□·⁃\uf0a7\uf0b7])\s*+")

_WORDS: dict[Family, str] = {
    "division": "part|chapter|title|book|teil|kapitel|partie|chapitre|titre|parte|capítulo",
    "section": r"section|sec\.|article|art\.|clause|item|rule|§|artikel|abschnitt|artículo",
    "annex": "exhibit|schedule|annex|appendix|attachment|anlage|anhang|annexe|anexo",
}
_FAMILY_OF = {word.replace("\\", ""): key for key in _WORDS for word in _WORDS[key].split("|")}
_INITIALS = "".join(sorted({word[0].upper() for word in _FAMILY_OF}))
_SPELLED = "|".join(CARDINALS).lower()
_DOTTED = r"\d{1,4}(?:\\?\.\d{1,3}){1,5}"  # Markdown may escape a number's marks
_LABEL = re.compile(
    rf"""(?:
      (?P<word>(?=[{_INITIALS}])(?i:{"|".join(_WORDS.values())}))(?:\s++|(?<=[§.]))
        (?:N[OoRr]\.\s*+|\#)?
        (?P<named>{_DOTTED}|1er|\d{{1,4}}[A-Za-z]?|[IVXL]{{1,7}}|[A-Z](?:-\d)?|(?i:{_SPELLED}))
        (?:\s*+(?:\\?[.:](?!\d)|[–—]|-(?!\d))\s*+(?![a-z])|\s++(?![a-z(\d])|$)
      |(?P<unnumbered>A(?i:ppendix|nnex)):\s++
      |(?P<dotted>{_DOTTED})(?:\\?[.)](?:\s++|$)|\s++(?=[^\W\d_a-z]|["“(])|$)
      |(?:\\(?=\())?(?P<open>[(（])?
        (?P<single>\d{{1,4}}|[A-Za-z]|[ivx]{{2,7}}|[IVX]{{2,7}}|(?<=\()(?P<twice>[a-z])(?P=twice))
        \\?(?P<close>\)|(?(open)）|[.、]))(?:\s++|$|(?<=[、）])|(?:(?<=\d\.)|(?<=\\\.))(?=[A-Z][a-z]))
      |(?P<bare>\d{{1,2}})(?::|\s[-–—])?\s++(?=[^\W\d_a-z])
      |第(?P<han>[\d〇一二三四五六七八九十百]{{1,6}})(?P<unit>[条條章節节])(?:\s++|$|(?=（))
    )""",
    re.VERBOSE,
)
_ORNAMENT = re.compile("[-–—:= \u2600-\u27bf\ufe0f\U0001f300-\U0001faff]+")  # dashes and emoji
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50}


class Label(NamedTuple):
    """Labels of one `style` can be siblings. `end` is where the text after the label starts."""

    family: Family
    style: str
    ordinal: int
    number: str
    end: int

    @property
    def is_worded(self) -> bool:
        return self.family in _WORDS

    @property
    def may_be_year(self) -> bool:
        return self.number[:4].isdigit() and len(self.number) >= len("1000")

    def is_like(self, other: "Label") -> bool:
        return self.family == other.family and self.style == other.style

    def as_roman(self) -> "Label | None":
        """The other reading of "(i)", "v." or "X."."""
        if self.family != "letter" or self.number.lower() not in ("i", "v", "x"):
            return None
        return self._replace(family="roman", style=f"i{self.style}", ordinal=_roman(self.number))


def find_label(text: str, start: int = 0, end: int = sys.maxsize) -> Label | None:
    match = _LABEL.match(text, start, end)
    if match is None:
        return None
    if word := match["word"]:
        return _worded(word, match["named"].replace("1er", "1"), match.end())
    if word := match["unnumbered"]:
        return Label("annex", word.lower(), 1, word.capitalize(), match.end())
    if number := match["dotted"]:
        return _dotted(number, match.end())
    if number := match["bare"]:
        return Label("bare", "bare", int(number), number, match.end())
    if number := match["han"]:
        family: Family = "section" if match["unit"] in "条條" else "division"
        return Label(family, match["unit"], _han(number), str(_han(number)), match.end())
    number, marks = match["single"], (match["open"] or "") + match["close"]
    if number.isdigit():
        return Label("number", marks, int(number), number, match.end())
    style = ("A" if number.isupper() else "a") + marks
    if len(number) == 1 or match["twice"]:  # (aa) follows (z)
        ordinal = _place_in_alphabet(number) + len(ascii_lowercase) * (len(number) - 1)
        return Label("letter", style, ordinal, number, match.end())
    return Label("roman", f"i{style}", _roman(number), number, match.end())


def sure_label(text: str, start: int = 0, end: int = sys.maxsize) -> Label | None:
    """Not a bare number, which may be a quantity."""
    label = find_label(text, start, end)
    return None if label is None or label.family == "bare" else label


def is_only_a_label(text: str) -> bool:
    return (label := find_label(text)) is not None and label.end == len(text)


def is_item(line: str) -> bool:
    """Whether it opens with a bullet or a number."""
    return bool(BULLET.match(line) or find_label(line))


def is_label_word(text: str) -> bool:
    return text.lower() in _FAMILY_OF and not text.islower()


def _worded(word: str, number: str, end: int) -> Label | None:
    family = _FAMILY_OF.get(word.lower())
    if family is None:  # a letter that only Unicode case folding takes for one of ours
        return None
    if "." in number and family != "annex":
        return _dotted(number, end)
    if digits := re.match(r"\d+", number):
        ordinal = int(digits[0])
    elif number.lower() in (spelled := _SPELLED.split("|")):
        ordinal = spelled.index(number.lower()) + 1
        number = str(ordinal)
    elif family != "annex" and set(number) <= set("IVXL"):
        ordinal = _roman(number)
    else:
        ordinal = _place_in_alphabet(number[0])
    number = f"{word.capitalize()} {number}" if family == "annex" else number
    return Label(family, word.lower(), ordinal, number, end)


def _dotted(number: str, end: int) -> Label:
    number = number.replace("\\", "")
    parent, _, last = number.rpartition(".")
    if last == "0" and "." not in parent:
        return Label("number", ".0", int(parent), number, end)
    return Label("dotted", parent, int(last), number, end)


def _place_in_alphabet(letter: str) -> int:
    return ord(letter.lower()[0]) - ord("a") + 1


def _roman(number: str) -> int:
    values = [_ROMAN[letter] for letter in number.lower()]
    return sum(-a if a < b else a for a, b in zip(values, [*values[1:], 0], strict=True))


def _han(number: str) -> int:
    total = digits = 0
    for value in (int(unicodedata.numeric(character)) for character in number):
        if value < 10:
            digits = digits * 10 + value
        else:
            total, digits = total + (digits or 1) * value, 0
    return total + digits


def clean_title(text: str) -> str:
    title = " ".join(text.split()).rstrip(".:。：= ")
    if ornament := _ORNAMENT.match(title):
        title = title[ornament.end() :]
    return title[1:-1] if title[:1] + title[-1:] == "（）" else title


def split_title(heading: str) -> tuple[str, str | None]:
    """The title and the clause number of a sentence that is known to be a heading."""
    heading = re.sub(r"^#{1,6}\s", "", heading.strip()).strip("*_ ")
    if re.fullmatch(r"\d{1,3}", heading):
        return "", heading
    label = find_label(heading)
    return (
        (clean_title(heading[label.end :]), label.number) if label else (clean_title(heading), None)
    )

"""Damage to what a PDF has outside its streams, where no checksum shows it.

One changed byte there can cost a page or a font. It leaves an object that does not parse, a
misspelt name, a reference to nothing, or an object that is not where the file lists it.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from rapidfuzz.distance import Hamming

_REGULAR = rb"[^\0\s()<>\[\]{}/%]"
_NAME = rb"/%b*+" % _REGULAR
_ATOM = rb"(?:%b|\d++\s++\d++\s++R|[-+.\d]++|true|false|null)" % _NAME
_STRING = rb"\((?:[^\\()]++|\\.|%b)*+\)"
# Strings, with brackets within brackets, and comments. Each branch opens with a letter, for speed.
_QUOTED = re.compile(
    rb"(?s)%b|<(?<!<<)[\s\da-fA-F]*+>|%%[^\r\n]*+"
    % (_STRING % (_STRING % (_STRING % rb"\([^()]*+\)")))
)
_INNERMOST = re.compile(
    rb"<<(?:\s*+%b\s*+%b)*+\s*+>>|\[(?:[-+.\d\sR]++|\[[-+.\d\s]*+\]|%b|true|false|null)*+\]"
    % (_NAME, _ATOM, _NAME)
)
_HEADER = re.compile(rb"[\0\s]*+(\d{1,10})\s++\d++\s++obj")
_WHOLE = re.compile(rb"\s*+%b?\s*+(?:endobj|endstream|\Z)" % _ATOM)
# These two are sought in the text reversed, so that they open with a letter too.
_REFERENCE = re.compile(rb"R\s++\d++\s++(\d{1,10})")
_START = re.compile(rb"jbo\s++\d++\s++(\d{1,10})")
_NEEDED = re.compile(
    rb"/(?:Contents|Resources|ToUnicode|Encoding|Widths|W|FontDescriptor|FontFile\d?|DescendantFonts)"
    rb"[\s\[]++(\d{1,10})\s++\d++\s++R"
)
_RESOURCES = re.compile(rb"/(?:XObject|Font)\s*+<<([^<>]*+)")
_NAMES = re.compile(rb"/(%b++)" % _REGULAR)
_TABLE = re.compile(rb"xref(?<!startxref)\s")
_LAST_TABLE = re.compile(rb"startxref\s++(\d{1,12})")
_SECTION = re.compile(rb"\s*+(\d{1,10})[ \t]++(\d{1,10})\s++")
_ENTRY = re.compile(rb"(\d{10}) \d{5} ([nf])")
_ENTRY_SIZE = 20
_DEEPEST = 32
# What nothing refers to, such as a table of hints, and what writers often leave unused.
_UNREFERRED = re.compile(rb"/(?:XRef|ObjStm|Linearized|BaseFont|Form|Image)\b|/S\s++\d")
_LONE_ZERO = re.compile(rb"\0(?<!\0\0)(?!\0)")  # white space, unlike a run of them
# What a page's text rests on, each with the names that are one letter from it and yet sound.
_VOCABULARY = dict.fromkeys(
    b"Pages Kids Parent MediaBox CropBox Annots Contents Resources XObject Subtype BBox Matrix "
    b"FlateDecode Length BaseFont Encoding WinAnsiEncoding MacRomanEncoding Differences ToUnicode "
    b"DescendantFonts CIDSystemInfo CIDToGIDMap FontDescriptor FirstChar LastChar Widths TrueType "
    b"Filter CharProcs FontMatrix FontFile Flags".split(),
    (),
) | {
    b"Font": (b"Foot",),
    b"Form": (b"Norm",),
    b"Type0": (b"Type1", b"Type2", b"Type3"),
    b"Identity-H": (b"Identity-V",),
    b"CIDFontType2": (b"CIDFontType0",),
    b"FontFile2": (b"FontFile3",),
}
_NEVER_PREFIXES = (
    b"Subtype Filter FlateDecode Contents Resources Encoding ToUnicode BaseFont Identity-H"
).split()


class Objects:
    """`text` is a file without the data of its streams, and `packed` the objects within those."""

    def __init__(self, text: bytes, packed: bytes, packed_numbers: set[int]) -> None:
        plain = _QUOTED.sub(lambda found: b" " if found[0].startswith(b"%") else b" 0 ", text)
        plain = _LONE_ZERO.sub(b" ", plain)
        self._bodies = dict(_bodies(plain))
        self._packed = packed
        self._plain, self._known = plain, self._bodies.keys() | packed_numbers
        self._referred = {int(x[::-1]) for x in _REFERENCE.findall((plain + packed)[::-1])}
        self.names = set(_NAMES.findall(plain))

    def harmed(self, *, knows_all: bool) -> set[int]:
        """`knows_all` is false if some packed objects may be locked or lost."""
        reduced = self._plain
        for _ in range(_DEEPEST):
            reduced, count = _INNERMOST.subn(b" 0 ", reduced)
            if not count or (b"<" not in reduced and b"[" not in reduced):
                break
        found = {number for number, body in _bodies(reduced) if not _WHOLE.match(body)}
        misspelt = {name: meant for name in self.names if (meant := _meant(name))}
        has_lost = knows_all and not self._referred <= self._known
        for number, body in self._bodies.items():
            if misspelt:
                names = set(_NAMES.findall(body))
                if any(misspelt[name] not in names for name in names & misspelt.keys()):
                    found.add(number)
            if has_lost and self._lacks_some(body):
                found.add(number)
            if b"/DescendantFonts" in body and b"/Type0" not in body:
                found.add(number)
        listed = _resources(self._plain) & self._bodies.keys()
        return found | {number for number in listed if b"/Subtype" not in self._bodies[number]}

    def packed_lack_some(self) -> bool:
        """Whether any of the packed objects needs one that the file has lost."""
        return self._lacks_some(self._packed)

    def _lacks_some(self, text: bytes) -> bool:
        return not self._known.issuperset([*map(int, _NEEDED.findall(text)), *_resources(text)])

    def are_linked(self) -> bool:
        """Whether each is referred to. A sound file need not be so, but most are."""
        unreferred = self._bodies.keys() - self._referred
        return all(_UNREFERRED.search(self._bodies[number]) for number in unreferred)


def _resources(text: bytes) -> set[int]:
    """The numbers of the fonts, forms and pictures that it lists."""
    return {int(x[::-1]) for x in _REFERENCE.findall(b" ".join(_RESOURCES.findall(text))[::-1])}


def _bodies(text: bytes) -> Iterator[tuple[int, bytes]]:
    """Each with its number, and with what follows it up to the next."""
    parts = _START.split(text[::-1])[::-1]
    for number, body in zip(parts[1::2], parts[2::2], strict=True):
        yield int(number[::-1]), body[::-1]


@lru_cache(maxsize=4096)
def _meant(name: bytes) -> bytes | None:
    if name[:-1] in _NEVER_PREFIXES:  # the space after it has become a letter
        return name[:-1]
    for word, others in _VOCABULARY.items():
        if len(word) == len(name) and Hamming.distance(word, name) == 1 and name not in others:
            return word
    return None


def has_moved(data: bytes) -> bool:
    """Whether its last packed list of objects is not just where it says, so that nor are they."""
    last = _LAST_TABLE.match(data, data.rfind(b"startxref"))
    at = _base(data) + int(last[1]) if last else 0
    is_there = _HEADER.match(data, at) and not data[at - 1 : at + 1].isdigit()
    return not (last and (is_there or data[at : at + 8].lstrip().startswith(b"xref")))


def _base(data: bytes) -> int:
    return max(0, data.find(b"%PDF-", 0, 1024))


def misplaced(data: bytes, text: bytes) -> Iterator[int]:
    """The objects that are not where a cross-reference table says. PDFium does without them.

    `text` is the file without its streams, which may hold the tables of attached files.
    """
    base, at = _base(data), 0
    is_sound: dict[int, bool] = {}  # a later table outdates an earlier one
    while table := _TABLE.search(text, at):
        at = table.end()
        while section := _SECTION.match(text, at):
            at = min(section.end() + _ENTRY_SIZE * int(section[2]), len(text))
            places = range(section.end(), at, _ENTRY_SIZE)
            for number, place in enumerate(places, int(section[1])):
                if not (entry := _ENTRY.match(text, place)):
                    is_sound[number] = False
                elif entry[2] == b"n" and (offset := int(entry[1])):
                    header = _HEADER.match(data, base + offset)
                    is_sound[number] = header is not None and int(header[1]) == number
    return (number for number, is_there in is_sound.items() if not is_there)

"""RTF without its hidden, deleted and invisible text, and with its headers after its body."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import islice

from topicalign.documents.decoding import wiped_parts
from topicalign.documents.formats.archives import DAMAGED
from topicalign.documents.formats.colours import BLACK, WHITE, Colour, Unseen, shows_on
from topicalign.documents.formats.office.rtf_fields import (
    escaped,
    has_cover,
    symbol_fonts,
    with_results,
    with_signs,
)
from topicalign.documents.formats.office.shown import MARGINS_FOLLOW, UNREAD_FIELDS, Shown
from topicalign.documents.limits import DEEPEST_XML
from topicalign.documents.refusals import ContentError
from topicalign.documents.structure.writer import raised

_MARGIN_WORDS = {part + side for part in (b"header", b"footer") for side in (b"", b"l", b"r", b"f")}
_WORDS = b"|".join(_MARGIN_WORDS) + rb"|v|deleted|plain|pard|cf|highlight|chcbpat|cb|cbpat"
_WORDS += rb"|intbl|shp|super|nosupersub|sub|bin"
_TEXT = re.compile(
    rb"(?P<control>\\(?!u-?\d|[lr](?:dbl)?quote|e[mn]dash|bullet)[a-zA-Z]++(?:-?\d++)? ?|\\\*)"
    rb"|\\[a-z]++(?:-?\d++)? ?|\\?[^\\]++|\\"
)
_TINY, _LARGEST_TINY = re.compile(rb"\\fs[12](?!\d)"), 2  # half points
_UNREAD_FIELD = re.compile(
    rb"\\fldinst(?:[\s{]|\\\w++){0,40}+(%s) " % "|".join(UNREAD_FIELDS).encode()
)
_BYTE = re.compile(rb"\\'([0-9a-fA-F]{2})")
_NOT_ASCII = re.compile("[^\0-\x7f]+")
_COLOUR_TABLE = re.compile(rb"\\colortbl([^{}]*)")
_RGB = re.compile(rb"\\red(\d+) ?\\green(\d+) ?\\blue(\d+)")


@dataclass
class _State:
    is_hidden: bool = False
    is_deleted: bool = False
    is_raised: bool = False
    is_tiny: bool = False
    font: int = -1
    ink: Colour | None = None
    marker: Colour | None = None
    shading: Colour | None = None
    may_be_shaded: bool = False  # in a shape, or in a table with shaded cells
    is_margin: bool = False

    @property
    def shows(self) -> bool | None:
        ink = self.ink or (self.marker and BLACK)
        ground = self.marker or self.shading or (None if self.may_be_shaded else WHITE)
        return not (self.is_hidden or self.is_tiny) and shows_on(ink, ground)

    def take(self, word: bytes, number: int, colour: Colour | None, has_shaded_cells: bool) -> None:
        match word:
            case b"v":
                self.is_hidden = bool(number)
            case b"deleted":
                self.is_deleted = bool(number)
            case b"super" | b"nosupersub" | b"sub":
                self.is_raised = word == b"super" and bool(number)
            case b"fs":
                self.is_tiny = number <= _LARGEST_TINY
            case b"f":
                self.font = number
            case b"cf":
                self.ink = colour
            case b"highlight" | b"chcbpat" | b"cb":
                self.marker = colour
            case b"cbpat":
                self.shading = colour
            case b"pard":
                self.shading = None
            case b"intbl" | b"shp":
                self.may_be_shaded |= word == b"shp" or has_shaded_cells
            case b"plain":
                self.is_hidden = self.is_deleted = self.is_raised = self.is_tiny = False
                self.ink, self.marker, self.font = None, None, -1


def as_shown(data: bytes) -> Shown:
    data = with_results(_with_escapes(data))
    fonts = symbol_fonts(data)
    tokens = _tokens(_TINY.search(data) is not None, _uses_any(data, fonts))
    table = _COLOUR_TABLE.search(data)
    entries = map(_RGB.search, table[1].split(b";") if table else ())
    colours = {i: (int(x[1]), int(x[2]), int(x[3])) for i, x in enumerate(entries) if x}
    has_shaded_cells = b"\\clcbpat" in data
    lost = [] if b"\\bin" in data else wiped_parts(data)
    lost += [UNREAD_FIELDS[kind.decode()] for kind in _UNREAD_FIELD.findall(data)]
    body: list[bytes] = []
    margins: list[bytes] = []
    states, position, unseen = [_State()], 0, Unseen(has_cover=has_cover(data))
    while token := tokens.search(data, position):
        state, word, end = states[-1], token[1], token.end()
        out, between = margins if state.is_margin else body, data[position : token.start()]
        is_escape = word is None and len(token[0]) > 1
        between += token[0] * is_escape
        if between and (
            state.is_deleted or (not state.shows and unseen.hides(_words(between), state.shows))
        ):
            between = _TEXT.sub(lambda part: part["control"] or b"{}", between)
        elif state.font in fonts and not between.rstrip().endswith(b";"):  # unlike a style's name
            between = with_signs(between, fonts[state.font])
        elif state.is_raised:
            between = _TEXT.sub(_raised, between)
        out.append(between)
        if token[0] == b"{":
            states.append(replace(state))
            if len(states) > DEEPEST_XML:
                raise ContentError(f"nests over {DEEPEST_XML} groups deep. Save it as .docx.")
        elif token[0] == b"}":
            states.pop()
            if len(states) == 1:
                follow = b"\\par\\pard\\plain{\\uc0\\u%d }\\par " % ord(MARGINS_FOLLOW)
                return Shown(b"".join([*body, follow, *margins, b"}"]), unseen, (), lost)
            if state.is_margin and not states[-1].is_margin:
                margins.append(b"\\par}")
                out = body
        elif word in _MARGIN_WORDS and not state.is_margin:
            state.is_margin, position = True, end
            margins.append(b"{")
            continue
        elif word == b"bin":
            end += max(0, int(token[2] or 0))
        elif word:
            number = int(token[2] or 1)
            state.take(word, number, colours.get(number), has_shaded_cells)
        out.append(b"" if is_escape else data[token.start() : end])
        position = end
    raise ContentError(DAMAGED)


def _tokens(with_sizes: bool, with_fonts: bool) -> re.Pattern[bytes]:
    """The control words that matter here. Sizes and fonts are many, and seldom do."""
    words = _WORDS + b"|fs" * with_sizes + b"|f" * with_fonts
    return re.compile(rb"\\[\\{}]|[{}]|\\(%s)(?![a-zA-Z])(-?\d{1,9})? ?" % words)


def _uses_any(data: bytes, fonts: Collection[int]) -> bool:
    """Each is named once in the table of fonts."""
    return any(len(re.findall(rb"\\f%d(?!\d)" % font, data)) > 1 for font in islice(fonts, 50))


def _with_escapes(data: bytes) -> bytes:
    """Templates are often filled with UTF-8, which RTF would take for its own code page."""
    if data.isascii():
        return data
    try:
        text = data.decode()
    except UnicodeError:
        return data
    return _NOT_ASCII.sub(lambda found: escaped(found[0]).decode(), text).encode()


def _words(rtf: bytes) -> str:
    """A style's name, which ends with a semicolon, is none."""
    text = b"".join(part[0] for part in _TEXT.finditer(rtf) if not part["control"]).strip()
    text = _BYTE.sub(lambda byte: bytes([int(byte[1], 16)]), text)
    return "" if text.endswith(b";") else text.decode("latin-1")


def _raised(part: re.Match[bytes]) -> bytes:
    if part[0].startswith(b"\\") or not part[0].strip().isdigit():
        return part[0]
    return escaped(raised(part[0].strip().decode()))

"""The letters of pages as PDFium gives them, each with its place and style."""

import ctypes
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from topicalign.documents.formats.pdf.bulk import (
    PageTexts,
    bare,
    children,
    each,
    filled,
    reference,
    references,
)
from topicalign.documents.formats.pdf.drawings import on_paper

Mask = NDArray[np.bool_]

UNKNOWN = 0xFFFD
_BOLD = re.compile(r"bold|black|heavy|demi|cmbx|-medi|[-,]bd", re.IGNORECASE)
_FIXED_PITCH = re.compile(r"courier|mono(?!type)|consol|cmtt|typewriter", re.IGNORECASE)
_FontName = ctypes.c_char * 256
_STROKED, _FILLED_AND_STROKED, _INVISIBLE = 1, 2, 3  # PDF's modes of rendering text
_FIRST_IDEOGRAPH = 0x2E80
_WIDEST_LETTER = 0.9  # of the height of its box
_LETTER, _SPACE, _NOTHING = range(3)


class TextObjects(NamedTuple):
    """What the letters that are drawn in one go share. Each field has an entry for each object."""

    addresses: NDArray[np.uint64]
    handles: NDArray[np.object_]  # the same, as PDFium takes them
    fonts: NDArray[np.uint64]  # their addresses
    axes: NDArray[np.float64]  # on the page, of an em along the line and of one upwards
    origins: NDArray[np.float64]
    sizes: NDArray[np.float64]
    angles: NDArray[np.intp]  # anticlockwise, in degrees
    colours: NDArray[np.float64]
    paleness: NDArray[np.float64]  # the least of the three colours
    is_bold: Mask
    is_fixed_pitch: Mask
    is_invisible: Mask
    is_unnamed: Mask  # its font, as a Type 3 font is
    is_unmapped: Mask  # its font does not say what its first letter is


@dataclass
class Letters:
    """Each array has an entry for each letter, in the order of PDFium's text."""

    codes: NDArray[np.uint32]
    indices: NDArray[np.intp]  # in `texts`
    boxes: NDArray[np.float32]  # left, bottom, right and top, with the room around the ink
    is_after_space: Mask
    owners: NDArray[np.intp]  # indices in `objects`
    objects: TextObjects
    texts: PageTexts

    def __len__(self) -> int:
        return len(self.codes)

    @cached_property
    def sizes(self) -> NDArray[np.float64]:
        return self.objects.sizes[self.owners]

    @cached_property
    def middles(self) -> NDArray[np.float32]:
        """A row of x, and one of y."""
        middles: NDArray[np.float32] = (self.boxes.T[:2] + self.boxes.T[2:]) / 2
        return middles

    def ink_boxes(self) -> NDArray[np.float64]:
        """As `boxes`, without the room around the ink."""
        return self.ask("FPDFText_GetCharBox", "4d")[:, [0, 2, 1, 3]]

    def opens_word(self) -> Mask:
        """A word ends at a space, or with its text object."""
        return self.is_after_space | changes(self.owners)

    def only(self, kept: Mask) -> "Letters":
        if kept.all():
            return self
        at = kept.nonzero()[0]
        own = self.codes[at], self.indices[at], self.boxes.T.take(at, axis=1).T
        return Letters(*own, self.is_after_space[at], self.owners[at], self.objects, self.texts)

    def within(self, box: Sequence[Any]) -> Mask:
        """Whose middle is in the box. Each of its sides may be an array, with one for each."""
        x, y = self.middles
        inside: Mask = (box[0] <= x) & (x <= box[2]) & (box[1] <= y) & (y <= box[3])
        return inside

    def words(self, chosen: Mask) -> str:
        return spelled(self.codes[chosen], self.is_after_space[chosen]).strip()

    def ask(self, name: str, numbers: str, chosen: Any = slice(None)) -> NDArray[Any]:
        """What PDFium says of some of them, as `filled` gives it."""
        return filled(name, numbers, *self.texts.letters(self.indices[chosen]))


def spelled(
    codes: NDArray[np.uint32], is_after_space: Mask, breaks: NDArray[np.intp] | None = None
) -> str:
    """`breaks` are the letters that open a new line."""
    spaced, is_kept = np.full(2 * len(codes), ord(" "), np.uint32), np.ones(2 * len(codes), bool)
    spaced[1::2], is_kept[::2] = codes, is_after_space
    if breaks is not None:
        spaced[::2][breaks], is_kept[::2][breaks] = ord("\n"), True
    return spaced.compress(is_kept).tobytes().decode("utf-32-le", "surrogatepass")


def changes(values: NDArray[Any]) -> Mask:
    """Where a value is not the one before it."""
    is_new = np.empty(len(values), bool)
    is_new[:1] = True
    np.not_equal(values[1:], values[:-1], out=is_new[1:])
    return is_new


def find_letters(texts: PageTexts) -> Letters:
    """Those of all the pages, as their fonts name them."""
    codes = np.concatenate(list(map(_codes, texts.pages, texts.counts)))
    is_space, is_break = codes == ord(" "), (codes == ord("\r")) | (codes == ord("\n"))
    is_letter = (codes > ord(" ")) & (codes <= ord("~"))
    unusual = (~(is_letter | is_space | is_break)).nonzero()[0]
    kinds = np.array(list(map(_kind, codes[unusual].tolist())))
    is_letter[unusual], is_space[unusual] = kinds == _LETTER, kinds == _SPACE
    # A font that names no letters may keep its ligatures at the codes of breaks, as TeX's do.
    odd = (
        (codes[:-1] > ord("\n")) & (codes[:-1] <= ord("\r")) & (codes[1:] != ord("\n"))
    ).nonzero()[0]
    if len(odd):
        is_letter[odd] = np.array(each("FPDFText_HasUnicodeMapError", *texts.letters(odd))) == 1
    indices = is_letter.nonzero()[0]
    codes = codes[indices]
    # One more than there are letters, for what follows the last.
    is_after_space, opens_line, opens_word = np.zeros((3, len(indices) + 1), bool)
    others = (~is_letter).nonzero()[0]
    following = others - np.arange(len(others))
    opens_line[indices.searchsorted(texts.starts)] = True
    is_after_space |= opens_line
    is_after_space[following[is_space[others]]] = True
    opens_line[following[is_break[others]]] = opens_word[following] = True
    # Right-to-left text is not in the order of its objects.
    is_foreign = (codes > ord("~")) & (codes < _FIRST_IDEOGRAPH)
    opens_line[:-1] |= is_foreign
    opens_line[1:] |= is_foreign
    firsts, addresses = _find_objects(texts, indices, opens_line)
    opens_word[:-1] |= changes((codes > ord("~")) | (codes == ord("_")))
    opens_word[firsts] = True
    return Letters(
        codes,
        indices,
        _find_boxes(texts, indices, opens_word | opens_line),
        is_after_space[:-1],
        np.arange(len(firsts)).repeat(np.diff(firsts, append=len(codes))),
        _describe(addresses, *texts.letters(indices[firsts])),
        texts,
    )


def _find_objects(
    texts: PageTexts, indices: NDArray[np.intp], opens_line: Mask
) -> tuple[NDArray[np.intp], NDArray[np.uint64]]:
    """The first letter and the address of each. Asking is slow, so each line is bisected."""
    addresses, is_known = np.zeros(len(indices), np.uint64), opens_line[:-1] | opens_line[1:]
    asked = known = is_known.nonzero()[0]
    while len(asked):
        addresses[asked] = each("FPDFText_GetTextObject", *texts.letters(indices[asked]))
        is_known[asked] = True
        known = is_known.nonzero()[0]
        low, high = known[:-1], known[1:]
        asked = ((low + high) // 2)[changes(addresses[known])[1:] & (high - low > 1)]
    firsts = known[changes(addresses[known])]
    return firsts, addresses[firsts]


def _find_boxes(
    texts: PageTexts, indices: NDArray[np.intp], opens_word: Mask
) -> NDArray[np.float32]:
    """A word is asked only for its ends, and the letters between share the room evenly."""

    def ask(chosen: NDArray[np.intp]) -> NDArray[np.float32]:
        found = filled("FPDFText_GetLooseCharBox", "4f", *texts.letters(indices[chosen]))
        return found.T[[0, 3, 2, 1]]

    ends = (opens_word[:-1] | opens_word[1:]).nonzero()[0]
    known, counts = ask(ends), np.diff(ends, append=len(indices))
    left, bottom, right, top = known
    steps, heights = (np.roll(left, -1) - right) / np.maximum(counts - 1, 1), top - bottom
    # Not so a word that is turned, or that is spread out over the cells of a table.
    is_odd = (steps <= 0) | (steps > _WIDEST_LETTER * heights)
    is_odd |= np.abs(np.roll(bottom, -1) - bottom) > heights / 4
    nearest = np.zeros(len(indices), np.intp)
    nearest[ends[1:]] = 1
    nearest.cumsum(out=nearest)
    boxes: NDArray[np.float32] = known.take(nearest, axis=1)
    step = steps.astype(np.float32)[nearest]
    boxes[2] += step * (np.arange(len(indices)) - ends[nearest]).astype(np.float32)
    boxes[0] = boxes[2] - step
    boxes[0][ends] = left
    odd = (is_odd & (counts > 1))[nearest].nonzero()[0]
    boxes[:, odd] = ask(odd)
    return boxes.T


def _describe(addresses: NDArray[np.uint64], *firsts: Sequence[Any]) -> TextObjects:
    """`firsts` are the arguments by which PDFium knows the first letter of each."""
    items = references(addresses.tolist())
    matrices = filled("FPDFText_GetMatrix", "6f", *firsts).astype(float)
    axes = matrices[:, :4] * np.array(each("FPDFText_GetFontSize", *firsts))[:, None]
    a, b, c, d = axes.T
    modes = np.array(each("FPDFTextObj_GetTextRenderMode", items))
    colours = filled("FPDFText_GetFillColor", "4I", *firsts)
    if (is_hollow := modes == _STROKED).any():
        colours[is_hollow] = filled("FPDFText_GetStrokeColor", "4I", *firsts)[is_hollow]
    seen = np.array(on_paper(*colours.T))
    fonts = np.array(each("FPDFTextObj_GetFont", items), np.uint64)
    distinct = np.array(sorted(set(fonts.tolist())), np.uint64)
    looks = np.array([_look(font_name(font)) for font in distinct.tolist()], bool).reshape(-1, 3)
    is_bold, is_fixed_pitch, is_unnamed = looks.T.take(distinct.searchsorted(fonts), axis=1)
    return TextObjects(
        addresses,
        np.fromiter(items, object, len(items)),
        fonts,
        axes,
        matrices[:, 4:],
        (np.abs(a * d - b * c) / np.maximum(np.hypot(a, b), 1e-9)).round(1),
        np.rint(np.degrees(np.arctan2(b, a))).astype(np.intp) % 360,
        seen.T,
        seen.min(axis=0),
        is_bold | (modes == _FILLED_AND_STROKED),
        is_fixed_pitch,
        (modes == _INVISIBLE) | (colours[:, 3] == 0),
        is_unnamed,
        np.array(each("FPDFText_HasUnicodeMapError", *firsts)) == 1,
    )


def by_page(letters: Letters) -> Iterator[Letters]:
    """Each page's letters, with objects of their own."""
    for start, end in pairwise(letters.indices.searchsorted(letters.texts.starts).tolist()):
        own, owners = slice(start, end), letters.owners[start:end]
        low, high = (int(owners[0]), int(owners[-1]) + 1) if end > start else (0, 0)
        objects = TextObjects._make([field[low:high] for field in letters.objects])
        places = letters.indices[own], letters.boxes[own], letters.is_after_space[own]
        page = Letters(letters.codes[own], *places, owners - low, objects, letters.texts)
        if objects.is_unnamed.any():
            _scale_drawn_fonts(page)
        yield page


def _scale_drawn_fonts(letters: Letters) -> None:
    """A Type 3 font has no name, and may have a scale of its own, which its letters show."""
    objects = letters.objects
    for font in set(objects.fonts[objects.is_unnamed].tolist()):
        own = objects.fonts == font
        _, bottom, _, top = letters.boxes[own[letters.owners]].T
        sizes = np.hypot(*objects.axes[own, 2:].T)
        height = np.quantile(top - bottom, 0.9) / max(np.median(sizes), 1e-9)
        if not 0.4 < height < 2.5:
            objects.sizes[own] = (sizes * height).round(1)


def _codes(text: Any, count: int) -> NDArray[np.uint32]:
    units = np.zeros(2 * count + 1, np.uint16)
    if bare("FPDFText_GetText")(text, 0, count, reference(units.ctypes.data)) == count + 1:
        return units[:count].astype(np.uint32)
    # That leaves some letters out, so that the rest would lose their places.
    codes = np.array(children("FPDFText_GetUnicode", text, count), np.uint32)
    return np.where(codes > 0x10FFFF, np.uint32(UNKNOWN), codes)


@lru_cache(maxsize=8192)
def _kind(code: int) -> int:
    if chr(code) in "\r\n\ufeff" or 0x200B <= code <= 0x200F:
        return _NOTHING
    return _SPACE if chr(code).isspace() and code not in range(0x1C, 0x20) else _LETTER


def font_name(font: int) -> str:
    name = _FontName()
    bare("FPDFFont_GetBaseFontName")(reference(font), name, len(name))
    return name.value.decode("latin-1")


@lru_cache(maxsize=256)
def _look(font: str) -> tuple[bool, bool, bool]:
    return bool(_BOLD.search(font)), bool(_FIXED_PITCH.search(font)), not font

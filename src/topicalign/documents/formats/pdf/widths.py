"""Which pages are set with damaged widths.

A font's table of widths has no checksum, and with other numbers in it words are split, joined or
mixed. But the font's program, which has one, says again how wide each glyph is. Sound files differ
from it here and there, so a page is damaged only where the difference may change what is read.
"""

from ctypes import byref, c_float
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from topicalign.documents.formats.pdf.bulk import bare, each, filled, reference
from topicalign.documents.formats.pdf.glyphs import EM, Glyphs, Program
from topicalign.documents.formats.pdf.letters import Letters, Mask, changes
from topicalign.documents.pages.lines import NARROWEST_GUTTER, WORD_GAP

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

# Distances are in thousandths of an em.
ROUNDING = 2.5  # by the writer, and then by PDFium
_OVERPRINT = 70  # PDFium takes a letter this near to the same one for a copy, and drops it
_TOUCHING = 20
_HALF_A_LETTER = 250  # so far out of place, it may be cut off or run into another column
_SIGNS = "$%&()*+,-.:;=?@[]_{}£€"
_FEWEST_LETTERS = 8
_FIRST_SHAPED = 0x590  # from Hebrew on, a letter may have many glyphs
_KEYS = 1024  # for each font: one for each letter of ASCII, and the rest for hashes
_ASCII = 128
_MAY_JOIN = np.array([chr(code) in "filt" for code in range(128)])


class _Uses(NamedTuple):
    """Some letters as a page sets them, in their fonts' own space."""

    fonts: NDArray[np.uint64]
    ink: Floats  # as in `Glyphs`
    reach: Floats  # to the right: of the stated width or the ink, whichever is more


class Widths:
    """Those of one file. One use of each letter of each font is checked."""

    def __init__(self) -> None:
        self._programs: dict[int, Program] = {}  # by their fonts' addresses
        self._is_checked = np.zeros(0, bool)
        self._errors: dict[int, float] = {}  # by how much the table is too wide, for each key

    def damaged(self, letters: Letters) -> Mask:
        """For each of the pages that the letters are on."""
        texts, objects = letters.texts, letters.objects
        is_damaged = np.zeros(len(texts.counts), bool)
        # What OCR has put behind a scan is stretched to fit, and an unknown letter has any glyph.
        if (is_exempt := objects.is_invisible | objects.is_unmapped).any():
            letters = letters.only(~is_exempt[letters.owners])
        if not len(letters):
            return is_damaged
        offsets = self._offsets(objects.fonts)[letters.owners]
        keys, joined = letters.codes.astype(np.intp), _ligatures(letters.codes)
        keys[joined] += _ASCII * keys[joined[:, ::-1]]
        others = (keys >= _ASCII).nonzero()[0]
        keys[others] = _ASCII + keys[others] % (_KEYS - _ASCII - 9)  # a prime
        keys += offsets
        self._check_letters(letters, keys, joined)
        spaced = (letters.is_after_space & ~changes(letters.owners)).nonzero()[0]
        self._check_spaces(letters, spaced, space_keys := offsets[spaced] + ord(" "))
        if self._errors:
            table = np.zeros(len(self._is_checked))
            table[list(self._errors)] = list(self._errors.values())
            errors = table[keys]
            errors[spaced] += table[space_keys]
            is_damaged[texts.pages_of(letters.indices[_harmed(letters, errors)])] = True
        return is_damaged

    def _offsets(self, fonts: NDArray[np.uint64]) -> Indices:
        """Where the keys of each font start."""
        for font in set(fonts[changes(fonts)].tolist()) - self._programs.keys():
            self._programs[font] = Program(font)
        added = np.zeros(_KEYS * len(self._programs) - len(self._is_checked), bool)
        self._is_checked = np.concatenate([self._is_checked, added])
        order = (known := np.array(list(self._programs), np.uint64)).argsort()
        return _KEYS * order[known.searchsorted(fonts, sorter=order)]

    def _unchecked(self, keys: Indices) -> Indices:
        """One use of each key that is new."""
        uses = np.full(len(self._is_checked), -1)
        uses[keys] = np.arange(len(keys))
        is_new = (uses >= 0) & ~self._is_checked
        self._is_checked |= is_new
        return uses[is_new]

    def _check_letters(self, letters: Letters, keys: Indices, joined: Indices) -> None:
        if not len(chosen := self._unchecked(keys)):
            return
        uses, codes = _uses(letters, chosen), letters.codes[chosen]
        is_joined = np.zeros(len(letters), bool)
        is_joined[joined] = True
        # Where the ink reaches past the width, the font is asked. It knows letters, not glyphs.
        is_asked = (uses.reach < uses.ink[1] + 1) & (codes < _FIRST_SHAPED) & ~is_joined[chosen]
        stated = uses.reach.copy()
        stated[is_asked] = list(
            map(_width, uses.fonts[is_asked].tolist(), codes[is_asked].tolist())
        )
        errors = np.zeros(len(chosen))
        for font in set(uses.fonts.tolist()):
            own = (uses.fonts == font).nonzero()[0]
            program, found = self._programs[font], (uses.ink[:, own], stated[own], is_asked[own])
            if program.bearings is not None and _agree(program.bearings, *found):
                continue
            if (glyphs := program.glyphs).size:
                errors[own] = _errors(glyphs, *found)
            elif not program.is_drawn:
                own = own[
                    (codes[own] >= ord("a")) & (codes[own] <= ord("z")) & ~is_joined[chosen[own]]
                ]
                errors[own] = _gross_errors(uses.ink[1, own], stated[own])
        for at in (stated < _OVERPRINT).nonzero()[0].tolist():
            is_spacing = chr(codes[at]).isalnum() or chr(codes[at]) in _SIGNS  # as an accent is not
            if is_spacing and _is_stuck(letters, keys == keys[chosen[at]]):
                errors[at] = -np.inf
        wrong = errors.nonzero()[0]
        self._errors.update(zip(keys[chosen[wrong]].tolist(), errors[wrong].tolist(), strict=True))

    def _check_spaces(self, letters: Letters, following: Indices, keys: Indices) -> None:
        """Those within an object, known by the letters that follow them."""
        chosen = self._unchecked(keys)
        spaces = letters.texts.letters(letters.indices[following[chosen]] - 1)
        is_real = np.array(each("FPDFText_IsGenerated", *spaces)) == 0
        is_real &= np.array(each("FPDFText_GetUnicode", *spaces)) == ord(" ")
        self._is_checked[keys[chosen]] = is_real
        if not len(chosen := chosen[is_real]):
            return
        uses = _uses(letters, following[chosen], -1)
        found = zip(keys[chosen].tolist(), uses.fonts.tolist(), uses.reach.tolist(), strict=True)
        for key, font, stated in found:
            glyphs = self._programs[font].glyphs
            misses = stated - glyphs[3, ~glyphs[:3].any(axis=0)]
            if stated > 0 and len(misses) and np.abs(misses).min() > ROUNDING:
                self._errors[key] = float(misses[np.abs(misses).argmin()])


def _ligatures(codes: NDArray[np.uint32]) -> Indices:
    """The pairs of letters that may be one glyph, such as "fi" and "tt"."""
    firsts = ((codes[:-1] == ord("f")) | (codes[:-1] == ord("t"))).nonzero()[0]
    firsts = firsts[_MAY_JOIN.take(codes[firsts + 1], mode="clip")]
    return np.column_stack([firsts, firsts + 1])


def _uses(letters: Letters, chosen: Indices, step: int = 0) -> _Uses:
    """Of the chosen letters, or of what stands a step from each in PDFium's text."""
    asked, owners = letters.texts.letters(letters.indices[chosen] + step), letters.owners[chosen]
    x, y = filled("FPDFText_GetCharOrigin", "2d", *asked).T
    left, right, bottom, top = filled("FPDFText_GetCharBox", "4d", *asked).T
    room = filled("FPDFText_GetLooseCharBox", "4f", *asked).T
    xs, ys = np.array([left, right, *room[::2]]) - x, np.array([bottom, top, *room[::-2]]) - y
    a, b, c, d = letters.objects.axes[owners].T
    area = a * d - b * c
    # The box around a slanted letter is not its glyph's. Nor is that of a letter that the file
    # gives in place of a glyph, which has no room around it.
    has_room = (xs[:2] != xs[2:]).any(axis=0) | (ys[:2] != ys[2:]).any(axis=0)
    is_known = (np.abs(a * b) + np.abs(c * d) < 1e-4 * np.abs(area)) & has_room
    scale = EM / np.where(is_known, area, np.nan)
    along, up = (xs * d - ys * c) * scale, (ys * a - xs * b) * scale
    ink = np.array([np.minimum(*along[:2]), np.maximum(*along[:2]), np.minimum(*up[:2])])
    reach = np.where(room[0] == room[2], 0, np.maximum(*along[2:]))
    return _Uses(letters.objects.fonts[owners], ink, reach)


def _width(font: int, code: int) -> float:
    width = c_float()
    bare("FPDFFont_GetGlyphWidth")(reference(font), code, c_float(EM), byref(width))
    return width.value


def _agree(bearings: Indices, ink: Floats, stated: Floats, is_asked: Mask) -> bool:
    """Whether each letter has the left bearing of some glyph, and its advance too."""
    advances = np.where(is_asked[:, None], bearings[1], ink[1][:, None].clip(bearings[1]))
    misses = np.maximum(np.abs(ink[0][:, None] - bearings[0]), np.abs(stated[:, None] - advances))
    return bool(((misses < ROUNDING).any(axis=1) | np.isnan(ink[0])).all())


def _errors(glyphs: Glyphs, ink: Floats, stated: Floats, is_asked: Mask) -> Floats:
    """How much too wide each letter of one font is, for the nearest glyph that has its ink."""
    letter, glyph = (np.abs(ink[1][:, None] - glyphs[1]) < ROUNDING).nonzero()
    is_same = (np.abs(ink[::2, letter] - glyphs[:3:2, glyph]) < ROUNDING).all(axis=0)
    letter, advances = letter[is_same], glyphs[3, glyph[is_same]]
    misses = stated[letter] - np.where(is_asked[letter], advances, ink[1, letter].clip(advances))
    if not (np.abs(misses) >= ROUNDING).any():
        return np.zeros(len(stated))
    errors, order = np.zeros(len(stated)), np.abs(misses).argsort()[::-1]
    errors[letter[order]] = misses[order]
    errors[np.abs(errors) < ROUNDING] = 0
    # The font may have answered for another glyph of the letter, unless the ink belies the width.
    for at in (is_asked & (errors != 0) & (stated - errors < ink[1] + ROUNDING)).nonzero()[0]:
        if np.abs(glyphs[3, glyphs[:3].any(axis=0)] - stated[at]).min() < ROUNDING:
            errors[at] = 0
    return errors


def _gross_errors(rights: Floats, stated: Floats) -> Floats:
    """Without a program: which small letters leave far more or less room than the others do."""
    if len(stated) < _FEWEST_LETTERS:
        return np.zeros(len(stated))
    usual, room = np.median(stated), stated - rights
    excess = room - np.median(room)
    is_fixed_pitch = np.abs(stated - usual) < ROUNDING
    return np.where((np.abs(excess) > usual / 2) & ~is_fixed_pitch, excess, 0)


def _is_stuck(letters: Letters, chosen: Mask) -> bool:
    """Whether the next letter is drawn on any of these. PDFium then reads "1000" as "10"."""
    at = (chosen[:-1] & (np.diff(letters.indices) == 1) & (np.diff(letters.owners) == 0)).nonzero()[
        0
    ]
    own, following = (letters.ask("FPDFText_GetCharOrigin", "2d", x) for x in (at, at + 1))
    ink, next_ink = (letters.ask("FPDFText_GetCharBox", "4d", x) for x in (at, at + 1))
    is_near = np.abs(following - own).sum(axis=1) * EM < _OVERPRINT * letters.sizes[at]
    return bool((is_near & (ink != next_ink).any(axis=1)).any())  # a ligature has one box


def _harmed(letters: Letters, errors: Floats) -> Indices:
    """The last letters of the objects that end so far from their place that it may matter."""
    firsts = changes(letters.owners).nonzero()[0]
    lasts, drifts = np.append(firsts[1:], len(letters)) - 1, np.add.reduceat(errors, firsts)
    a, b, _, _ = letters.objects.axes[letters.owners[lasts]].T
    scale = EM / np.maximum(a * a + b * b, 1e-9)
    own, following = letters.boxes[lasts], letters.boxes[np.roll(firsts, -1)]
    x, y = np.where(
        [a > 0, b > 0], (following[:, :2] - own[:, 2:]).T, (following[:, 2:] - own[:, :2]).T
    )
    gaps = (x * a + y * b) * scale
    x, y = (letters.middles[:, np.roll(firsts, -1)] - letters.middles[:, lasts]) * scale
    is_level = np.abs(y * a - x * b) < EM / 2
    # A writer who has put the next object just there has reckoned with the table as it is.
    is_moved = is_level & (np.abs(drifts) > _TOUCHING) & (np.abs(gaps) > _TOUCHING)
    low, high = np.sort([gaps, gaps + drifts], axis=0) / EM
    is_apart = (low > NARROWEST_GUTTER) | ((low > WORD_GAP) & (high < NARROWEST_GUTTER))
    harmed: Indices = lasts[(is_moved & ~is_apart) | (np.abs(drifts) > _HALF_A_LETTER)]
    return harmed

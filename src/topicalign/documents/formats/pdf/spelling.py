"""From the codes that fonts give to the letters that a reader sees."""

import re
from unicodedata import normalize

import numpy as np

from topicalign.documents.formats.pdf.bulk import each
from topicalign.documents.formats.pdf.letters import UNKNOWN, Letters, Mask, font_name
from topicalign.documents.formats.symbol_fonts import PRIVATE_USE, sign_of

_SOFT_HYPHEN = 0xAD
_HYPHENS = {0x02, 0xFFFE, _SOFT_HYPHEN}  # PDFium's two for one that ends a line, and a soft one
_COMMON_WORD = re.compile(r"\b(?:the|and|of|to|und|der|de|la|et|di|en|och)\b", re.IGNORECASE)
_FEWEST_UNKNOWN = 3  # letters in a row; a lone one is a bullet or a mathematical sign
_ACCENTS = {ord(accent): normalize("NFKD", accent)[-1] for accent in "¨¯´¸˘˙˚˛˜˝"}
_ACCENTS |= {ord("ˆ"): "\u0302", ord("ˇ"): "\u030c"}
_ORDINARY = {*map(ord, "‘’“”–—•…§©®™£€°"), *_HYPHENS}


def as_seen(letters: Letters) -> Letters:
    """With plain hyphens, accents on their letters, and signs for a symbol font's own codes."""
    codes, objects = letters.codes, letters.objects
    unusual = set(codes[(codes < ord(" ")) | (codes > ord("~"))].tolist())
    is_kept = _mend_hyphens(letters) if unusual & _HYPHENS else np.ones(len(letters), bool)
    if not objects.is_unmapped.any() and unusual <= _ORDINARY:
        return letters.only(is_kept)
    for at in np.flatnonzero((codes >= PRIVATE_USE.start) & (codes < PRIVATE_USE.stop)).tolist():
        font = font_name(int(objects.fonts[letters.owners[at]]))
        codes[at] = ord(sign_of(font, int(codes[at])) or chr(codes[at]))
    is_kept &= _mark_unknown(letters)
    if not unusual.isdisjoint(_ACCENTS):
        is_kept &= _put_accents_on(letters)
    return letters.only(is_kept)


def _mend_hyphens(letters: Letters) -> Mask:
    """Make each a plain one, and return what is to be kept."""
    codes, boxes = letters.codes, letters.boxes
    # A soft hyphen with no width is only a place where a word might have been divided.
    is_kept: Mask = (codes != _SOFT_HYPHEN) | (boxes[:, 0] < boxes[:, 2])
    # Word for the Mac says that its one hyphen is three: a plain, a soft and a typographic one.
    for at in np.flatnonzero((codes[:-1] == _SOFT_HYPHEN) & (codes[1:] == ord("\u2010"))).tolist():
        is_kept[at : at + 2] = False
    for hyphen in _HYPHENS:
        codes[codes == hyphen] = ord("-")
    return is_kept


def _put_accents_on(letters: Letters) -> Mask:
    """TeX draws an accent apart from its letter. Return what is to be kept."""
    is_kept = np.ones(len(letters), bool)
    for at in np.flatnonzero(
        (letters.codes >= min(_ACCENTS)) & (letters.codes <= max(_ACCENTS))
    ).tolist():
        if accent := _ACCENTS.get(int(letters.codes[at])):
            left, bottom, right, top = letters.boxes[at].tolist()
            for under in np.flatnonzero(letters.within((left, bottom, right, top))).tolist():
                letter = chr(letters.codes[under]).replace("ı", "i")
                if letter.isalpha() and len(both := normalize("NFC", letter + accent)) == 1:
                    letters.codes[under], is_kept[at] = ord(both), False
                    letters.is_after_space[at + 1 : at + 2] |= (
                        under == at + 1 and letters.is_after_space[at]
                    )
                    break
    return is_kept


def _mark_unknown(letters: Letters) -> Mask:
    """Mark the words whose font does not say which letters it draws. Return what is to be kept.

    PDFium then gives their codes, which in old files are often the letters all the same.
    """
    codes, is_suspect = letters.codes, letters.objects.is_unmapped[letters.owners]
    is_control = (codes < ord(" ")) | ((codes >= 0x7F) & (codes < 0xA0))
    is_unknown = (codes == UNKNOWN) | ((codes >= 0xE000) & (codes < 0xF900)) | is_control
    if is_suspect.any() and not _COMMON_WORD.search(letters.words(is_suspect)):
        doubted = np.flatnonzero(is_suspect & ~letters.objects.is_unnamed[letters.owners])
        errors = each(
            "FPDFText_HasUnicodeMapError", *letters.texts.letters(letters.indices[doubted])
        )
        is_unknown[doubted] |= np.array(errors) == 1
    if not is_unknown.any():
        return ~is_control
    edges = np.flatnonzero(np.diff(is_unknown, prepend=False, append=False)).tolist()
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        if len(set(codes[start:end].tolist())) >= _FEWEST_UNKNOWN:
            codes[start:end], is_control[start:end] = UNKNOWN, False
    for at in np.flatnonzero(is_control & letters.objects.is_unnamed[letters.owners]).tolist():
        if _joins_a_letter(letters, at - 1, at) or _joins_a_letter(letters, at + 1, at):
            codes[at], is_control[at] = UNKNOWN, False  # a ligature, a quote or an accented letter
    return ~is_control


def _joins_a_letter(letters: Letters, other: int, at: int) -> bool:
    return bool(
        0 <= other < len(letters)
        and chr(letters.codes[other]).islower()
        and not letters.is_after_space[max(other, at)]
        and letters.objects.fonts[letters.owners[other]]
        == letters.objects.fonts[letters.owners[at]]
    )

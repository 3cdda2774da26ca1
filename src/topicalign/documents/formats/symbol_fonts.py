"""Fonts whose codes stand for signs. Word and PDF files keep them in Unicode's private area."""

from functools import lru_cache

PRIVATE_USE = range(0xF020, 0xF100)

_GREEK = (
    "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖαβχδεφγηιϕκλμνοπθρστυϖωξψζ",
    b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz",
)
_SIGNS = (
    "∀∃∗−≅∴⊥∼€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…—⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊®©™∑∫",
    b'"$*-@\\^~' + bytes([*range(0xA0, 0xBD), 0xBE, *range(0xC4, 0xE1), *range(0xE2, 0xE6), 0xF2]),
)
_SYMBOL = {
    **{code: chr(code) for code in b" !#%&()+,./0123456789:;<=>?[]_{|}"},
    **{
        code: sign
        for signs, codes in (_GREEK, _SIGNS)
        for code, sign in zip(codes, signs, strict=True)
    },
    ord("-"): "-",
}
_SURROGATES = range(0xD800, 0xE000)
# The rest of these fonts is ornament.
_WINGDINGS = dict(zip(b"\xa8opqr\xfe\xfdx\xfc\xfb\xe0\xe8", "☐☐☐☐☐☒☒☒✓✗→→", strict=True))
_WINGDINGS_2 = dict(zip(b"\xa3*QRSTPO", "☐☐☒☒☒☒✓✗", strict=True))


def is_symbol_font(font: str) -> bool:
    return _signs(font) is not None


def sign_of(font: str, code: int) -> str | None:
    """What the font draws for a code, if it is a symbol font and that is a sign that we know."""
    return (_signs(font) or {}).get(code & 0xFF if code in PRIVATE_USE else code)


def in_symbols(font: str, text: str) -> str:
    """What is neither a sign that we know nor a letter of another script is an ornament."""
    return "".join(
        sign_of(font, code) or (" " if code < 0x100 or code in PRIVATE_USE else chr(code))
        for code in map(ord, text)
    )


def inserted_sign(font: str, letter: str) -> str:
    """What Word's "Insert symbol" shows, which may also be a letter of an ordinary font."""
    if ord(letter) in _SURROGATES:  # half of a letter
        return " "
    return in_symbols(font, letter) if is_symbol_font(font) or not letter.isprintable() else letter


@lru_cache(maxsize=256)
def _signs(font: str) -> dict[int, str] | None:
    name = font.rpartition("+")[2].lower().replace(" ", "")
    if name.startswith("symbol") and name != "symbola":  # which has Unicode's letters
        return _SYMBOL
    if name.startswith(("wingdings3", "webdings")):
        return {}
    if name.startswith("wingdings"):
        return _WINGDINGS_2 if name.startswith("wingdings2") else _WINGDINGS
    return None

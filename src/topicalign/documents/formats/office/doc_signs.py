"""What a Word 97-2003 file shows in place of letters: signs, and a form's values."""

from topicalign.documents.formats.office.doc_styles import number_at

_FONT_NAME = 40  # its place in a font's entry
_FORM, _TEXT_BOX, _CHECK_BOX = 68, 0, 1  # where a field's data starts, and its kinds
_AS_AT_FIRST = 25
_RARE = "¤¦¨¬¯´¸þÞðÐÿýÝûÛîÎïÏìÌòÒùÙõÕêÊëË"  # each takes one byte
_SPARE = "".join(map(chr, range(0xE800, 0xEC00)))


class StandIns:
    """Nothing in the file may move, so a letter that it does not use stands for each new text."""

    def __init__(self, text: str) -> None:
        self.meanings: dict[int, str] = {}
        self.have_run_out = False
        self._text = text
        self._given: dict[tuple[str, str], bytes] = {}

    def of(self, meaning: str, encoding: str) -> bytes:
        if (meaning, encoding) not in self._given:
            pool = _SPARE if encoding == "utf-16-le" else _RARE
            free = (x for x in pool if ord(x) not in self.meanings and x not in self._text)
            if letter := next(free, ""):
                self.meanings[ord(letter)] = meaning
            self.have_run_out |= not letter
            self._given[meaning, encoding] = (letter or " ").encode(encoding)
        return self._given[meaning, encoding]


def font_names(fonts: bytes) -> list[str]:
    names, at = [], 4
    while at < len(fonts):
        end = at + 1 + fonts[at]
        names.append(fonts[at + _FONT_NAME : end].decode("utf-16-le", "replace").split("\0")[0])
        at = end
    return names


def form_value(data: bytes, at: int) -> str | None:
    """A box's tick or a list's choice. None for any other field, whose result is in the text."""
    at += _FORM
    if data[at : at + 4] != b"\xff" * 4 or (kind := data[at + 4] & 3) == _TEXT_BOX:
        return None
    chosen, at = data[at + 4] >> 2 & 31, at + 10

    def string(closing: int) -> str:
        nonlocal at
        start, at = at + 2, at + 2 + 2 * number_at(data, at) + closing
        return data[start : at - closing].decode("utf-16-le", "replace")

    string(2)  # its name
    chosen, at = number_at(data, at) if chosen == _AS_AT_FIRST else chosen, at + 2
    if kind == _CHECK_BOX:
        return "☒" if chosen else "☐"
    for _ in ("format", "help", "status", "macro on entry", "macro on exit"):
        string(2)
    count, at = number_at(data, at + 2), at + 6
    return [string(0) for _ in range(chosen + 1)][-1] if chosen < count else ""

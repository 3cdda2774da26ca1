"""Whether text can be told from what it stands on."""

from dataclasses import dataclass, field
from operator import sub

from topicalign.documents.structure.draft import Draft
from topicalign.documents.structure.wording import has_words

Colour = tuple[int, int, int]

WHITE: Colour = (255, 255, 255)
BLACK: Colour = (0, 0, 0)
LEAST_CONTRAST = 16  # of 255, in one of red, green and blue


def from_hexadecimal(digits: str | None) -> Colour | None:
    try:
        red, green, blue = bytes.fromhex(digits or "")
    except ValueError:
        return None
    return red, green, blue


def are_alike(one: Colour, other: Colour) -> bool:
    return bool(max(map(abs, map(sub, one, other))) < LEAST_CONTRAST)


def shows_on(ink: Colour | None, ground: Colour | None) -> bool | None:
    """None for white on a ground that is not known, such as a picture: it may be white too."""
    if ink is None:
        return True
    if ground is None:
        return None if are_alike(ink, WHITE) else True
    return not are_alike(ink, ground)


@dataclass
class Unseen:
    """What a reader has found while it took out the words that do not show."""

    has_hidden_text: bool = False
    has_cover: bool = False  # a picture or a filled shape is in front, perhaps of some words
    white: list[str] = field(default_factory=list)  # words on a ground that is not known

    def hides(self, words: str, shows: bool | None) -> bool:
        """Take note of some words, and say whether to leave them out."""
        if not shows and has_words(words):
            self.has_hidden_text |= shows is False
            if shows is None:
                self.white.append(words)
        return shows is False

    def tell(self, draft: Draft) -> None:
        draft.has_hidden_text |= self.has_hidden_text
        draft.has_cover |= self.has_cover
        if self.white and not draft.perhaps_hidden:
            draft.perhaps_hidden = " ".join(self.white[0].split())

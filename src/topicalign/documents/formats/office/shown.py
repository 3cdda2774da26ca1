"""What a file becomes before anydoc reads it."""

from collections.abc import Sequence
from typing import NamedTuple

# A paragraph of this alone parts the body from the headers and footers that were moved after it.
MARGINS_FOLLOW = "\ue7f1"


class Shown(NamedTuple):
    data: bytes
    has_hidden_text: bool = False
    margins: Sequence[str] = ()
    unread_parts: Sequence[str] = ()


def has_words(text: str) -> bool:
    return any(map(str.isalnum, text))

"""What a file becomes before anydoc reads it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from topicalign.documents.formats.archives import Element
from topicalign.documents.formats.colours import Unseen

# A paragraph of this alone parts the body from the headers and footers that were moved after it.
MARGINS_FOLLOW = "\ue7f1"
BOX_FOLLOWS = "\ue7f2"  # in the paragraph that the next of the `boxes` is anchored in
UNREAD_FIELDS = {"EQ": "words in an equation field", "CONTROL": "a form's control"}


class Shown(NamedTuple):
    data: bytes
    unseen: Unseen
    margins: Sequence[str] = ()
    unread_parts: Sequence[str] = ()
    boxes: Sequence[Sequence[str]] = ()  # the paragraphs of each text box that anydoc passes over
    stand_ins: Mapping[int, str] = {}  # what some letters of `data` stand for


def attributes(element: Element) -> dict[str, str]:
    """By their names without a prefix."""
    return {str(key).rpartition("}")[2]: str(value) for key, value in element.items()}

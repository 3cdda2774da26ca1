"""What a file becomes before anydoc reads it."""

from collections.abc import Sequence
from typing import NamedTuple

from topicalign.documents.formats.colours import Unseen

# A paragraph of this alone parts the body from the headers and footers that were moved after it.
MARGINS_FOLLOW = "\ue7f1"


class Shown(NamedTuple):
    data: bytes
    unseen: Unseen
    margins: Sequence[str] = ()
    unread_parts: Sequence[str] = ()

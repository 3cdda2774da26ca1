"""The size options, checked."""

import math
from dataclasses import dataclass

from topicalign.chunking.sizes import Size, SizeLike, size_function
from topicalign.errors import OptionError
from topicalign.options import check_count, refuse


@dataclass(frozen=True)
class Budget:
    """What a chunk may hold. `empty` is the size of no text: a tokenizer's special tokens."""

    size: Size
    empty: int
    minimum: int
    maximum: float
    overlap: int

    @property
    def is_limited(self) -> bool:
        return self.minimum > 0 or self.maximum < math.inf

    @property
    def room(self) -> float:
        """The size left for a chunk's text and context, once its overlap is set aside."""
        return self.maximum - self.overlap

    def fits(self, text: str) -> bool:
        return self.size(text) <= self.maximum

    def takes_at_most(self, share: float, text: str) -> bool:
        """Whether `text` fills no more than this share of the room."""
        return self.size(text) - self.empty <= share * (self.room - self.empty)


def check_sizes(min_size: int | None, max_size: int | None, overlap: int | None) -> None:
    check_count("max_size", max_size)
    check_count("min_size", min_size, least=0)
    check_count("overlap", overlap, least=0)
    if min_size and max_size and min_size > max_size:
        raise OptionError(f"min_size ({min_size}) is above max_size ({max_size}). Lower min_size.")


def checked_budget(
    min_size: int | None, max_size: int | None, size: SizeLike, overlap: int | None
) -> Budget:
    check_sizes(min_size, max_size, overlap)
    minimum, maximum, overlap = min_size or 0, max_size or math.inf, overlap or 0
    if min_size is None and max_size is None and not overlap:
        refuse("without min_size, max_size or overlap", size=size not in (len, "characters"))
    measure = size_function(size)
    empty = measure("")
    if empty >= maximum:
        raise OptionError(
            f"max_size ({maximum}) leaves no room: an empty text has size {empty}. Raise max_size."
        )
    if overlap and empty + overlap + max(minimum - empty, 1) > maximum:
        beside = f"min_size ({minimum})" if minimum else "any text"
        raise OptionError(
            f"overlap ({overlap}) and {beside} do not both fit in max_size ({maximum}). "
            "Lower overlap, or raise max_size."
        )
    return Budget(measure, empty, minimum, maximum, overlap)

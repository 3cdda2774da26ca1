"""Some of a long list's strings, fetched only when they are read."""

from collections.abc import Iterator, Sequence
from typing import Any, overload

from topicalign.numeric.arrays import Ints


class Picked(Sequence[str]):
    """`[strings[i] for i in places]`. That list would cost more than counting the words does."""

    def __init__(self, strings: list[str], places: Ints) -> None:
        self._strings, self._places = strings, places

    def __len__(self) -> int:
        return len(self._places)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> "Picked": ...
    def __getitem__(self, index: int | slice) -> "str | Picked":
        if isinstance(index, slice):
            return Picked(self._strings, self._places[index])
        return self._strings[self._places.item(index)]

    def __iter__(self) -> Iterator[str]:
        return map(self._strings.__getitem__, self._places.tolist())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Picked | list) and list(self) == list(other)

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)

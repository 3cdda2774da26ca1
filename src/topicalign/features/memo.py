"""Work on a word that is done once a process, in bounded memory."""

from collections.abc import Callable
from typing import TypeVar

# About 30 MB when full, and room for the words of several books.
CAPACITY = 150_000
# Longer keys are addresses, or whole Chinese sentences, and seldom come again.
LONGEST_KEY = 48

Value = TypeVar("Value")


class Memo(dict[str, Value]):
    """`memo[word]` is `work(word)`. Threads may share it: a race only repeats the work."""

    def __init__(self, work: Callable[[str], Value]) -> None:
        self._work = work

    def __missing__(self, key: str) -> Value:
        value = self._work(key)
        if len(key) <= LONGEST_KEY:
            if len(self) >= CAPACITY:
                self.clear()
            self[key] = value
        return value

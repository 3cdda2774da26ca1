"""How readers say that they cannot read something."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from topicalign.errors import TopicAlignError, UnreadableError, discreet

OnUnreadable = Callable[[UnreadableError], object]

LOCKED = "is locked with a password. Save a copy without one."

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class ContentError(TopicAlignError):
    """A cause and a remedy, raised by code that does not know the file's name."""


class UnreadableFilesError(UnreadableError):
    """Several unreadable files. `path` and `cause` are those of the first."""

    def __init__(self, errors: Sequence[UnreadableError]) -> None:
        super().__init__(errors[0].path, errors[0].cause)
        self.errors = tuple(errors)
        self.args = (self.errors,)  # what pickle calls the class with

    def __str__(self) -> str:
        lines = [f"{len(self.errors)} inputs cannot be read:", *map(str, self.errors)]
        return "\n  ".join(lines)


def all_at_once(errors: Sequence[UnreadableError]) -> UnreadableError:
    return errors[0] if len(errors) == 1 else UnreadableFilesError(errors)


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def page_list(numbers: Sequence[int]) -> str:
    """Such as "pages 2, 5-9"."""
    present = set(numbers)
    firsts = [number for number in numbers if number - 1 not in present]
    lasts = [number for number in numbers if number + 1 not in present]
    ranges = (f"{a}-{b}" if a < b else str(a) for a, b in zip(firsts, lasts, strict=True))
    return f"page{'s' * (len(numbers) > 1)} {', '.join(ranges)}"


def unreadable(name: str, cause: str) -> UnreadableError:
    return UnreadableError(printable(discreet(name)), printable(cause))


@contextmanager
def blamed_on(name: str) -> Iterator[None]:
    """Turn what goes wrong with a file into an `UnreadableError` that names it."""
    try:
        yield
    except ContentError as error:
        raise unreadable(name, str(error)) from None
    except MemoryError:
        raise unreadable(name, "is too large for this machine's memory. Split it.") from None
    except FileNotFoundError:
        raise unreadable(name, "no such file or folder. Check the path.") from None
    except OSError as error:
        cause = f"cannot be opened ({error.strerror or error}). Check the path and its permissions."
        raise unreadable(name, cause) from None

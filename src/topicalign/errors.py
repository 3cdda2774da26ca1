"""What the library raises and warns with."""

import errno
import warnings
from pathlib import Path


class TopicAlignError(ValueError):
    """Bad input or a bad option. The message names it, the cause and the remedy."""


class OptionError(TopicAlignError):
    """An option that is wrong whatever the input. The command line exits with status 2."""


class UnreadableError(TopicAlignError):
    """One file that cannot be read. `cause` says why and what to do."""

    def __init__(self, path: str, cause: str) -> None:
        super().__init__(path, cause)
        self.path = path
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


class TopicAlignWarning(UserWarning):
    """The work was done, but the result deserves a second look."""


def warn(message: str) -> None:
    warnings.warn(message, TopicAlignWarning, stacklevel=3)


def missing_extra(extra: str, purpose: str) -> TopicAlignError:
    return TopicAlignError(f"{purpose} needs the {extra} extra. {install_command(extra)}")


def install_command(extra: str) -> str:
    return f'In topicalign\'s source folder, run: pip install ".[{extra}]"'


def unwritable(path: Path | str, error: Exception) -> TopicAlignError:
    name = path.as_posix() if isinstance(path, Path) else path
    cause = getattr(error, "strerror", None) or str(error) or "it is read-only"
    return TopicAlignError(f"{name}: cannot be written ({cause}). {_remedy(error)}")


def _remedy(error: Exception) -> str:
    match getattr(error, "errno", None):
        case errno.ENOSPC | errno.EDQUOT | errno.EFBIG:
            return "Free some space, or write to another disk."
        case errno.ENOENT:
            return "Make its folder, or choose another path."
        case errno.EACCES | errno.EPERM | errno.EBUSY:  # Windows says so of an open file too
            return "Close it if another program has it open, or check the permissions."
        case _:
            return "Choose another path."

"""What every `from_dict` checks."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from topicalign.errors import TopicAlignError
from topicalign.results.passages import FORMAT


@contextmanager
def restoring(saved: Mapping[str, Any], kind: str, command: str) -> Iterator[None]:
    """Refuse a later format, and explain a damaged result. `kind` is the class's name."""
    try:
        if saved["format"] > FORMAT:
            raise TopicAlignError(
                f"This result has format {saved['format']}. Upgrade topicalign to open it."
            )
        yield
    except TopicAlignError:
        raise
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise TopicAlignError(
            f"This is not a whole {kind.lower()} ({type(error).__name__}: {error}). "
            f"Pass what {kind}.to_dict() or {command} --json gave."
        ) from error

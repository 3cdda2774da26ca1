"""A document given as a mapping: its text or its sentences, and its metadata as JSON holds it."""

import datetime
import math
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field
from decimal import Decimal
from numbers import Integral
from typing import Any

from topicalign.documents.decoding import check_length
from topicalign.documents.document import Clause, Document, Heading, Span
from topicalign.documents.formats.text import read_string
from topicalign.documents.limits import DEEPEST_NESTING
from topicalign.documents.refusals import ContentError
from topicalign.documents.structure.assembly import assemble
from topicalign.documents.structure.labels import split_title
from topicalign.errors import TopicAlignError
from topicalign.text.language import detect_language

_STRUCTURE_KEYS = ("sentences", "paragraph_starts", "headings")


@dataclass(frozen=True)
class Record:
    """A mapping that has been checked. `levels` maps each heading's sentence to its level."""

    id: str | None
    content: str | tuple[str, ...]
    paragraph_starts: tuple[int, ...] = ()
    levels: Mapping[int, int] = field(default_factory=dict)
    metadata: Mapping[str, Any] = field(default_factory=dict)

    def to_document(self, id: str, language: str | None) -> Document:
        if isinstance(self.content, str):
            return assemble(read_string(self.content), id, language, self.metadata)
        text, spans = _join(self.content, frozenset(self.paragraph_starts))
        headings = tuple(
            Heading(index, level, *split_title(self.content[index]))
            for index, level in sorted(self.levels.items())
        )
        return Document(
            id,
            text,
            spans,
            self.paragraph_starts,
            headings,
            tuple(
                Clause(heading.sentence, heading.clause) for heading in headings if heading.clause
            ),
            language=language or detect_language(text),
            metadata=self.metadata,
        )


def as_record(given: object, where: str) -> Record:
    if isinstance(given, str):
        given = {"text": given}
    if not isinstance(given, Mapping):
        raise TopicAlignError(
            f"{where} is of type {type(given).__name__}. "
            'Give a str, a pathlib.Path, a Document, or a mapping with "text" or "sentences".'
        )
    try:
        return check_record(given)
    except ContentError as error:
        raise TopicAlignError(f"{where}: {error}") from None


def check_record(given: Mapping[Any, Any]) -> Record:
    """Raise `ContentError` unless the mapping is a document."""
    id = _id(given.get("id"))
    sentences, starts, headings = (_list(given, key) for key in _STRUCTURE_KEYS)
    metadata = plain({k: v for k, v in given.items() if k not in ("id", "text", *_STRUCTURE_KEYS)})
    if sentences is None:
        if starts or headings:
            raise ContentError('"paragraph_starts" and "headings" need "sentences". Add those.')
        return Record(id, _text(given), metadata=metadata)
    for index, sentence in enumerate(sentences):
        if not isinstance(sentence, str):
            raise ContentError(f"sentence {index} is {_kind(sentence)}. Give strings.")
    indices = {_index(start, len(sentences), '"paragraph_starts"') for start in starts or ()}
    levels = dict(_heading(heading, len(sentences)) for heading in headings or ())
    paragraph_starts = tuple(sorted({0, *indices})) if sentences else ()
    return Record(id, tuple(sentences), paragraph_starts, levels, metadata)


def _id(value: Any) -> str | None:
    value = plain(value)
    if value is None or value == "":
        return None
    if isinstance(value, bool | list | dict):
        raise ContentError(f"its id is {_kind(value)}. Give a string or a whole number.")
    # A column of whole numbers with a gap in it arrives as floats.
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _text(given: Mapping[Any, Any]) -> str:
    if "text" not in given:
        keys = ", ".join(repr(key) for key in given) or "none"
        raise ContentError(f'has no "text" or "sentences" (its keys: {keys}). Add one of them.')
    text = given["text"]
    if is_missing(text):
        return ""
    if not isinstance(text, str):
        raise ContentError(f'its "text" is {_kind(text)}. Give a string.')
    return check_length(str(text))


def _list(given: Mapping[Any, Any], key: str) -> list[Any] | None:
    value = given.get(key)
    if is_missing(value):
        return None
    if isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable):
        raise ContentError(f'its "{key}" is {_kind(value)}. Give a list.')
    return list(value)


def _index(value: object, count: int, name: str) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not 0 <= int(value) < count:
        raise ContentError(
            f"{name} holds {value!r}, which is not the index of one of its {count} sentences. "
            "Count from 0."
        )
    return int(value)


def _heading(heading: object, count: int) -> tuple[int, int]:
    if not isinstance(heading, Mapping) or "sentence" not in heading:
        raise ContentError('each heading must look like {"sentence": 0, "level": 1}.')
    level = heading.get("level", 1)
    if isinstance(level, bool) or not isinstance(level, Integral) or int(level) < 1:
        raise ContentError(f"a heading has the level {level!r}. Give a whole number from 1.")
    return _index(heading["sentence"], count, '"headings"'), int(level)


def _kind(value: object) -> str:
    return f"of type {type(value).__name__}"


def _join(sentences: Iterable[str], starts: frozenset[int]) -> tuple[str, tuple[Span, ...]]:
    parts: list[str] = []
    spans, position = [], 0
    for index, sentence in enumerate(sentences):
        gap = "" if not index else "\n\n" if index in starts else " "
        parts += (gap, sentence)
        position += len(gap) + len(sentence)
        start = position - len(sentence.lstrip())
        spans.append((start, start + len(sentence.strip())))
    return "".join(parts), tuple(spans)


def is_missing(value: object) -> bool:
    """None, NaN, and the markers that pandas has for an empty cell."""
    if isinstance(value, float):
        return math.isnan(value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def plain(value: Any, depth: int = 0) -> Any:
    if depth > DEEPEST_NESTING:
        raise ContentError(f"its metadata nests over {DEEPEST_NESTING} levels deep. Flatten it.")
    if type(value) in (str, int, bool):
        return value
    if is_missing(value):
        return None
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, Mapping):
        return {str(key): plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple | Set):
        items = sorted(value, key=str) if isinstance(value, Set) else value
        return [plain(item, depth + 1) for item in items]
    if isinstance(value, bytes):
        return value.decode("utf-8", "backslashreplace")
    if hasattr(value, "dtype") and hasattr(value, "tolist"):
        is_date = getattr(value.dtype, "kind", "") == "M"  # fine dates would turn into integers
        return plain((value.astype("datetime64[us]") if is_date else value).tolist(), depth + 1)
    return str(value)

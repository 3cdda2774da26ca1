"""Results to JSON's types and back. A result's fields are its JSON keys."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any, ClassVar, Self, TypeVar

from topicalign.errors import TopicAlignError

FORMAT = 1

T = TypeVar("T")
_SCALARS = frozenset({str, int, float, bool, type(None)})


class Plain:
    """A dataclass that JSON can hold. `_DERIVED` names the properties that are written too."""

    _DERIVED: ClassVar[tuple[str, ...]] = ()

    def to_dict(self) -> dict[str, Any]:
        return _encoded_fields(self)

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Self:
        """Restore what `to_dict()` gave."""
        return restored(saved, cls, cls.__name__)


class Result(Plain):
    """What a public function returns. Its JSON says which format it has."""

    def to_dict(self) -> dict[str, Any]:
        return {"format": FORMAT} | super().to_dict()


def encoded(value: Any) -> Any:
    """msgspec would keep tuples, and what `to_dict()` gives equals what `json.loads` gives."""
    if type(value) in _SCALARS:
        return value
    if isinstance(value, tuple | list):
        return [encoded(item) for item in value]
    if is_dataclass(value):
        return value.to_dict() if hasattr(value, "to_dict") else _encoded_fields(value)
    if isinstance(value, Mapping):
        return {key: encoded(item) for key, item in value.items()}
    return value


def _encoded_fields(value: Any) -> dict[str, Any]:
    kind: type = type(value)
    return {name: encoded(getattr(value, name)) for name in _keys(kind)}


@cache
def _keys(kind: type) -> tuple[str, ...]:
    public = (field.name for field in fields(kind) if not field.name.startswith("_"))
    return *public, *getattr(kind, "_DERIVED", ())


def restored(saved: object, kind: type[T], name: str) -> T:
    """Refuse a later format, and say where a damaged result is wrong. `name` is its class's."""
    import msgspec  # only those who open a result pay for the import

    version = saved.get("format") if isinstance(saved, Mapping) else None
    if isinstance(version, int) and version > FORMAT:
        raise TopicAlignError(f"This result has format {version}. Upgrade topicalign to open it.")
    try:
        if issubclass(kind, Result) and not isinstance(version, int):
            raise msgspec.ValidationError("it has no format number")
        return msgspec.convert(saved, kind)
    except msgspec.ValidationError as error:
        raise TopicAlignError(
            f"This is not a whole {name.lower()} ({error}). "
            f"Pass what {name}.to_dict() or --json gave."
        ) from error

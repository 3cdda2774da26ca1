"""Letting a command take its flags as a few dataclasses, which commands can then share."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import Any


def with_groups(command: Callable[..., int]) -> Callable[..., int]:
    """The same command as typer must see it: each dataclass parameter spread into its fields."""
    parameters = _parameters(command)
    groups: dict[str, Any] = {
        p.name: p.annotation for p in parameters if is_dataclass(p.annotation)
    }

    @wraps(command)
    def spread(**flags: Any) -> int:
        for name, group in groups.items():
            flags[name] = group(**{field.name: flags.pop(field.name) for field in fields(group)})
        return command(**flags)

    flat = [
        inner.replace(kind=Parameter.KEYWORD_ONLY)
        for p in parameters
        for inner in (_parameters(p.annotation) if p.name in groups else [p])
    ]
    spread.__signature__ = Signature(flat)  # type: ignore[attr-defined]
    spread.__annotations__ = {p.name: p.annotation for p in flat}
    return spread


def _parameters(function: Callable[..., Any]) -> list[Parameter]:
    return list(signature(function, eval_str=True).parameters.values())

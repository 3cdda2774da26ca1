"""The role that a topic asks for, and those that a figure plays in its sentence."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from topicalign.text.values import Kind

_SHORTHANDS = {
    "HEDGE": "(?:(?:at least|not?|less|fewer|more|later|than|an?|the|minimum|period|of|up to) )*",
    "WORD": r"(?!unless\b|provided\b|and\s+(?:will|shall)\b)[^\s;]+",
}
_NEVER = "(?!)"


@dataclass(frozen=True)
class Role:
    name: str
    asked: re.Pattern[str]
    before: re.Pattern[str]
    earlier: re.Pattern[str]
    after: re.Pattern[str]
    within: re.Pattern[str]
    near: re.Pattern[str]


@cache
def roles_of(kind: Kind) -> tuple[Role, ...]:
    listed = tomllib.loads(files(__package__).joinpath("roles.toml").read_text(encoding="utf-8"))
    return tuple(_role(name, patterns) for name, patterns in listed.get(kind, {}).items())


def role_asked(kind: Kind, wordings: Iterable[str]) -> Role | None:
    """By the first of a topic's wordings that names a role."""
    fitting = (
        role for wording in wordings for role in roles_of(kind) if role.asked.search(wording)
    )
    return next(fitting, None)


def _role(name: str, patterns: dict[str, str]) -> Role:
    def compiled(key: str, form: str = "{}") -> re.Pattern[str]:
        pattern = patterns.get(key, _NEVER)
        for shorthand, meaning in _SHORTHANDS.items():
            pattern = pattern.replace(shorthand, meaning)
        return re.compile(form.format(pattern), re.IGNORECASE)

    after, within, near = map(compiled, ("after", "within", "near"))
    before, earlier = (compiled(key, r"\b(?:{})\Z") for key in ("before", "earlier"))
    return Role(name, compiled("asked"), before, earlier, after, within, near)

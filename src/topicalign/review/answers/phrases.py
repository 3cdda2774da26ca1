"""The patterns of phrases.toml, each compiled when it is first needed."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

_SPACING = r"[\s,:(\"“]"


def has(name: str, words: str) -> bool:
    return bool(phrase(name).search(words))


def opens(name: str, words: str) -> bool:
    return bool(phrase(name).match(words))


@cache
def phrase(name: str) -> re.Pattern[str]:
    listed = _listed()
    if name in listed["anywhere"]:
        pattern = "|".join(listed["anywhere"][name])
    else:
        words = "|".join(listed["leading"][name])
        filler = "|".join(listed["filler"].get(name, listed["filler"]["usual"]))
        pattern = rf"(?<!\w)(?:{words})(?:{_SPACING}+(?:{filler})\b\)?){{0,10}}{_SPACING}*\Z"
    return re.compile(pattern.replace("CHANGED", f"(?:{'|'.join(listed['changed'])})"), re.I)


@cache
def _listed() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("phrases.toml").read_text(encoding="utf-8"))

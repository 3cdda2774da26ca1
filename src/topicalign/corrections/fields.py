"""A correction from its fields, wherever they were written, or else all that is wrong with it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import isnan
from typing import Any

from topicalign.corrections.record import FORMAT, WITHDRAWN, Correction
from topicalign.documents.refusals import printable
from topicalign.errors import TopicAlignError

_TEXTS = ("document", "topic", "verdict", "digest", "quote", "heading", "value", "note", "reviewer")
_KEYS = (*_TEXTS, "start", "rejected", "revision", "format")


@dataclass(frozen=True)
class Entry:
    """What stood at one place: a correction's fields, or else why they could not be read."""

    origin: str
    fields: Mapping[str, Any] | str


class CorrectionsError(TopicAlignError):
    """Each of `problems` gives a file, a row, the cause and the remedy."""

    def __init__(self, problems: Sequence[str]) -> None:
        self.problems = tuple(map(printable, problems))
        super().__init__(self.problems)

    def __str__(self) -> str:
        if len(self.problems) == 1:
            return self.problems[0]
        return "\n  ".join([f"The corrections have {len(self.problems)} faults:", *self.problems])


def refuse_any(problems: Sequence[str]) -> None:
    if problems:
        raise CorrectionsError(problems)


def parse(entry: Entry) -> Correction | list[str]:
    """The correction, or each of its faults with a remedy."""
    if isinstance(entry.fields, str):
        return [entry.fields]
    given = _tidied(entry.fields)
    if given.get("format") not in (None, FORMAT):
        return [f"has format {given['format']!r}, not {FORMAT}. Upgrade topicalign, or mend it."]
    if not given.keys() & {"document", "topic", "verdict"}:
        return ["is no correction. Give a file that the page or --save-corrections wrote."]
    texts = {key: _text(given.get(key)) for key in _TEXTS}
    texts["verdict"] = (texts["verdict"] or "").strip().casefold() or None
    if faults := _shape_faults(given) or _verdict_faults(texts):
        return faults
    return Correction.from_dict({**given, **texts, "origin": entry.origin})


def _tidied(fields: Mapping[str, Any]) -> dict[str, Any]:
    """A trip through a data frame leaves NaN for nothing, and 11.0 or "11" for 11."""
    tidy = {key: v for key, v in fields.items() if not (isinstance(v, float) and isnan(v))}
    for key in "format", "start", "revision":
        if whole := re.fullmatch(r"([0-9]{1,12})(?:\.0)?", str(tidy.get(key))):
            tidy[key] = int(whole[1])
    return tidy


def _text(value: object) -> str | None:
    """Ids and values are often numbers. Blank text counts as none."""
    return None if value is None or not str(value).strip() else str(value)


def _shape_faults(given: Mapping[str, Any]) -> list[str]:
    faults = [
        f"has the unknown key {key!r}. Use document, topic, verdict, quote, value, note, reviewer."
        for key in given
        if key not in _KEYS
    ]
    faults += [
        f"its {key} is a {type(given[key]).__name__}. Give one piece of text."
        for key in _TEXTS
        if isinstance(given.get(key), Mapping | list | tuple | set | bytes | bool)
    ]
    if type(given.get("start")) not in (int, type(None)):
        faults.append("its start is not a whole number. Give the quote's offset, or leave it out.")
    if type(given.get("revision")) not in (int, type(None)):
        faults.append("its revision is not a whole number. Mend it, or leave it out.")
    rejected = given.get("rejected") or []
    if not (isinstance(rejected, list | tuple) and all(map(_is_passage, rejected))):
        faults.append('rejected is not a list of passages. Write [{"text": "..."}].')
    return faults


def _is_passage(passage: object) -> bool:
    return (
        isinstance(passage, Mapping)
        and isinstance(passage.get("text"), str)
        and bool(passage["text"].strip())
        and isinstance(passage.get("heading"), str | None)
    )


def _verdict_faults(texts: Mapping[str, str | None]) -> list[str]:
    faults = [f"names no {key}. Add it." for key in ("document", "topic") if texts[key] is None]
    match texts["verdict"]:
        case None:
            faults.append("has no verdict. Give covered or missing, or remove the correction.")
        case "covered" if texts["quote"] is None:
            faults.append("is covered but has no quote. Copy the deciding words from the document.")
        case "missing":
            faults += [
                f"is missing but has a {key}. Remove the {key}, or make the verdict covered."
                for key in ("quote", "value")
                if texts[key] is not None
            ]
        case verdict if verdict not in ("covered", WITHDRAWN):
            faults.append(f"{verdict!r} is no verdict. Give covered or missing.")
    return faults

"""Checks a topic's keys and their values, as a mapping, a table's row or TOML gives them."""

import re
from collections.abc import Callable, Mapping
from datetime import date
from decimal import Decimal
from difflib import get_close_matches
from typing import Any, cast

from topicalign.checklists.questions import answer_asked, yes_or_no
from topicalign.checklists.topic import KEYS, Answer, ListedTopic
from topicalign.errors import TopicAlignError
from topicalign.text.values import IncomparableError, Kind, order, parse_figure

ANSWERS: dict[str, Answer | None] = {
    "duration": "duration", "date": "date", "amount": "amount", "percent": "percent",
    "number": "number", "place": "place", "percentage": "percent", "money": "amount",
    "yes/no": "yes/no", "yes or no": "yes/no", "y/n": "yes/no", "text": "text", "none": None,
}  # fmt: skip
TRUTHS = dict.fromkeys(("yes", "y", "true", "x", "1", "✓", "✔"), True) | dict.fromkeys(
    ("no", "n", "false", "0", "-", ""), False
)

_GAPS = re.compile(r"(?:\x1b\[[\d;]*m|[\s\x00-\x1f\x7f\u200b\ufeff])+")
_SURE_SEPARATOR = re.compile(r"[;|\n]")


def listed_topic(
    name: object, details: object, source: str, key_sources: Mapping[str, str] | None = None
) -> ListedTopic:
    """`details` is a description, a list of examples, a mapping of keys, or None.

    `source` is the topic's file and line, and `key_sources` those of keys on lines of their own.
    """
    if not isinstance(name, str) or not one_line(name):
        raise TopicAlignError(f"{source}: {name!r} cannot name a topic. Give each a name in words.")
    if not isinstance(details, Mapping):
        details = {"description" if isinstance(details, str) else "examples": details}
    read: dict[str, Any] = {"answer": answer_asked(one_line(name))}
    # Rules come after the answer that they must fit.
    for key in sorted(details, key=lambda key: KEYS.index(key) if key in KEYS else -1):
        try:
            read[key] = _checked_value(key, details[key], read)
        except TopicAlignError as error:
            where = (key_sources or {}).get(key, source)
            raise TopicAlignError(f"{where}: the topic {name!r} {error}") from None
    return ListedTopic(one_line(name), **read, source=source)


def one_line(text: str) -> str:
    """Each run of white space or control codes becomes one space."""
    return _GAPS.sub(" ", text).strip()


def _checked_value(key: str, value: object, earlier: Mapping[str, Any]) -> object:
    kind = earlier.get("answer")
    readers: dict[str, Callable[[], object]] = {
        "description": lambda: _text(value),
        "examples": lambda: tuple(filter(None, map(_text, _as_list(value)))),
        "group": lambda: _text(value) or None,
        "must_contain": lambda: _phrases(key, value, ()),
        "must_not_contain": lambda: _phrases(key, value, earlier.get("must_contain", ())),
        "answer": lambda: _answer(value, kind),
        "at_least": lambda: _limit(key, value, kind, None),
        "at_most": lambda: _limit(key, value, kind, earlier.get("at_least")),
        "one_of": lambda: _choices(value, kind),
        "forbidden": lambda: _forbidden(value, earlier),
    }
    if key not in readers:
        close = get_close_matches(str(key).lower(), KEYS, n=1)
        remedy = f"Did you mean {close[0]}?" if close else f"Use {', '.join(KEYS)}."
        raise TopicAlignError(f"has the unknown key {key!r}. {remedy}")
    return readers[key]()


def _as_list(value: object) -> list[object]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _text(value: object) -> str:
    if value is not None and not isinstance(value, str):
        raise TopicAlignError(
            f"has a value of type {type(value).__name__} where text belongs. "
            "Give one text as a string, and several as a list of strings."
        )
    return one_line(value or "")


def _phrases(key: str, value: object, required: tuple[str, ...]) -> tuple[str, ...]:
    if isinstance(value, str):
        value = re.split(_SURE_SEPARATOR if _SURE_SEPARATOR.search(value) else ",", value)
    phrases = tuple(filter(None, map(_text, _as_list(value))))
    for phrase in phrases:
        if not any(map(str.isalpha, phrase)):
            raise TopicAlignError(f"has {phrase!r} in {key}, which holds no word. Give words.")
        if phrase.casefold() in map(str.casefold, required):
            raise TopicAlignError(f"both must and must not contain {phrase!r}. Remove one.")
    return phrases


def _answer(value: object, assumed: Answer | None) -> Answer | None:
    word = _text(value).casefold()
    if word and word not in ANSWERS:
        kinds = ", ".join(dict.fromkeys(kind or "none" for kind in ANSWERS.values()))
        raise TopicAlignError(f"has the unknown answer {value!r}. Use one of {kinds}.")
    return ANSWERS.get(word, assumed)


def _rule_value(key: str, value: object, kind: Answer | None) -> str:
    """The value as text, once it is known to be readable."""
    is_bare = isinstance(value, int | float | Decimal | date)
    is_bare &= kind == "yes/no" or not isinstance(value, bool)
    if not (text := str(value) if is_bare else _text(value)):
        return ""
    if kind is None:
        raise TopicAlignError(
            f'has {key} but no answer. Name the kind of {text!r}, as in answer = "duration".'
        )
    if kind == "text":
        raise TopicAlignError(f"has {key}, but a text answer takes no rule. Use must_contain.")
    if kind == "yes/no":
        if key != "one_of" or not (answer := yes_or_no(text)):
            raise TopicAlignError(
                f"has {text!r} in {key}. A question takes one_of, with yes or no."
            )
        return answer
    try:
        parse_figure(text, kind, whole=True)
    except TopicAlignError as error:
        raise TopicAlignError(f"has a rule, {key}, that cannot be read: {error}") from None
    return text


def _limit(key: str, value: object, kind: Answer | None, lower: str | None) -> str | None:
    if kind == "place" and value:
        raise TopicAlignError(f"has {key}, but places have no order. Use one_of.")
    text = _rule_value(key, value, kind)
    if text and lower and _is_less(text, lower, cast(Kind, kind)):  # only figures take limits
        raise TopicAlignError(f"cannot be both at least {lower} and at most {text}. Swap them.")
    return text or None


def _is_less(left: str, right: str, kind: Kind) -> bool:
    try:
        return order(parse_figure(left, kind), parse_figure(right, kind)) < 0
    except IncomparableError:
        return False


def _choices(value: object, kind: Answer | None) -> tuple[str, ...]:
    def read(choices: object) -> tuple[str, ...]:
        return tuple(filter(None, (_rule_value("one_of", c, kind) for c in _as_list(choices))))

    if not isinstance(value, str):
        return read(value)
    if _SURE_SEPARATOR.search(value):
        return read(_SURE_SEPARATOR.split(value))
    try:
        return read(value)  # "Ontario, Canada" is one place
    except TopicAlignError:
        return read(re.split(r",(?!\d{3}| \d{4})|\bor\b", value))


def _forbidden(value: object, earlier: Mapping[str, Any]) -> bool:
    word = "" if value is None else one_line(str(value)).casefold()
    if word not in TRUTHS:
        raise TopicAlignError(f"has {value!r} for forbidden. Write true or false.")
    if TRUTHS[word] and any(earlier.get(key) for key in ("at_least", "at_most", "one_of")):
        raise TopicAlignError("is forbidden, so no value can meet its rule. Remove one of the two.")
    return TRUTHS[word]

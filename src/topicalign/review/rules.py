"""Whether a cell meets its topic's rule, and why not."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from topicalign.checklists.topic import ListedTopic
from topicalign.text.values import Figure, IncomparableError, order, parse_figure

_limit = lru_cache(maxsize=4096)(parse_figure)


@dataclass(frozen=True)
class Outcome:
    """`meets` is None with no rule, or one that cannot be decided. `reason` is for all but True."""

    meets: bool | None = None
    reason: str | None = None


def rule_in_words(topic: ListedTopic) -> str | None:
    if topic.answer == "yes/no":
        return "must not be yes" if topic.forbidden else " or ".join(topic.one_of) or "yes"
    parts = [
        "must be absent" if topic.forbidden else "",
        f"at least {topic.at_least}" if topic.at_least else "",
        f"at most {topic.at_most}" if topic.at_most else "",
        " or ".join(topic.one_of),
    ]
    return ", ".join(filter(None, parts)) or None


def judge(topic: ListedTopic, verdict: str, value: Figure | None) -> Outcome:
    if rule_in_words(topic) is None:
        return Outcome()
    if verdict == "empty":
        return Outcome(None, "the document is empty")
    if topic.forbidden:
        return Outcome(False, "it is forbidden") if verdict == "covered" else Outcome(True)
    if verdict == "missing":
        return Outcome(False, "it is missing")
    if value is None:
        return Outcome(None, f"no {topic.answer} was found")
    outcome = _all_of(list(_tests(topic, value)))
    if value.rival and _all_of(list(_tests(topic, _rival(value)))).meets != outcome.meets:
        return Outcome(None, f"{_shown(value)} could be {value.normal} or {value.rival}")
    return outcome


def judge_answer(topic: ListedTopic, verdict: str, answer: str | None) -> Outcome:
    """A yes/no question wants yes, unless its rule says otherwise."""
    if verdict != "covered":
        return judge(topic, verdict, None)
    if answer is None:
        return Outcome(None, "it was not answered yes or no")
    wanted = ("no",) if topic.forbidden else topic.one_of or ("yes",)
    return Outcome(True) if answer in wanted else Outcome(False, f"the answer is {answer}")


def _all_of(outcomes: list[Outcome]) -> Outcome:
    """A breach comes before a doubt."""
    return min(outcomes, key=lambda outcome: (False, None, True).index(outcome.meets))


def _tests(topic: ListedTopic, value: Figure) -> Iterator[Outcome]:
    if topic.at_least:
        below = "before" if value.kind == "date" else "less than"
        yield _compared(value, topic.at_least, (0, 1), below)
    if topic.at_most:
        above = "after" if value.kind == "date" else "more than"
        yield _compared(value, topic.at_most, (-1, 0), above)
    if topic.one_of:
        outcomes = [_compared(value, choice, (0,), "not") for choice in topic.one_of]
        breach = Outcome(False, f"{_shown(value)} is not {' or '.join(topic.one_of)}")
        yield min(breach, *outcomes, key=lambda outcome: (True, None, False).index(outcome.meets))


def _compared(value: Figure, limit: str, allowed: tuple[int, ...], fault: str) -> Outcome:
    wanted = _limit(limit, value.kind)
    try:
        meets = (
            _is_within(value, wanted) if value.kind == "place" else order(value, wanted) in allowed
        )
    except IncomparableError as error:
        return Outcome(None, f"{_shown(value)} cannot be compared with {limit}: {error}")
    return Outcome(meets, None if meets else f"{_shown(value)} is {fault} {limit}")


def _is_within(place: Figure, wanted: Figure) -> bool:
    if place.normal == wanted.unit:
        raise IncomparableError("the document names only the country")
    return wanted.normal in (place.normal, place.unit)


def _rival(value: Figure) -> Figure:
    # A normal form does not say that days are business days.
    rival = parse_figure(value.rival, value.kind)
    return replace(rival, unit=value.unit) if value.unit.startswith("business") else rival


def _shown(value: Figure) -> str:
    return value.normal if value.kind == "place" else " ".join(value.text.split())

"""Whether a cell meets its topic's rule, and why not."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import get_args

from topicalign.checklists.topic import ListedTopic
from topicalign.review.answers.statement import Statement, as_written
from topicalign.review.answers.wording import Bound
from topicalign.text.values import Figure, IncomparableError, order, parse_figure
from topicalign.text.values.rates import rate_named, split_rate

_limit = lru_cache(maxsize=4096)(parse_figure)
_SHORT_PERIODS = ("minute", "hour", "day", "business day", "night", "week", "fortnight")
# What a limit that names no rate is taken to be counted by, if the value is.
_USUAL_RATES = {
    "amount": ("month", "year", "occurrence", "claim", "event", "incident", "accident"),
    "percent": ("year",),
}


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


def judge(topic: ListedTopic, verdict: str, value: Statement | None) -> Outcome:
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
    figures = value.figure, *value.others
    if value.doubt or any(figure.flaw for figure in figures):
        return Outcome(None, value.caveat)
    readings = [*figures, *(_rival(figure) for figure in figures if figure.rival)]
    outcomes = [_all_of(list(_tests(topic, reading, value.bound))) for reading in readings]
    is_split = len({outcome.meets for outcome in outcomes}) > 1
    if is_split or (outcomes[0].meets and (value.is_unsure or value.others)):
        return Outcome(None, value.caveat)
    if outcomes[0].meets and value.hedge:
        return Outcome(None, f"“{value.hedge}” may qualify {as_written(value.figure)}")
    return outcomes[0]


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


def _tests(topic: ListedTopic, value: Figure, bound: Bound | None) -> Iterator[Outcome]:
    is_date = value.kind == "date"
    if topic.at_least:
        outcome = _compared(
            topic, value, topic.at_least, (0, 1), "before" if is_date else "less than"
        )
        yield _bounded(outcome, value, bound, ("at most", "less than"))
    if topic.at_most:
        outcome = _compared(
            topic, value, topic.at_most, (-1, 0), "after" if is_date else "more than"
        )
        yield _bounded(outcome, value, bound, ("at least", "more than"))
    if topic.one_of:
        outcomes = [_compared(topic, value, choice, (0,), "not") for choice in topic.one_of]
        breach = Outcome(False, f"{as_written(value)} is not {' or '.join(topic.one_of)}")
        outcome = min(breach, *outcomes, key=lambda each: (True, None, False).index(each.meets))
        yield _bounded(outcome, value, bound, get_args(Bound))


def _bounded(
    outcome: Outcome, value: Figure, bound: Bound | None, open_ends: tuple[str, ...]
) -> Outcome:
    """ "Up to 90 days" does not promise 60."""
    if not outcome.meets or bound not in open_ends:
        return outcome
    side = "upper" if bound in ("at most", "less than") else "lower"
    return Outcome(None, f"{as_written(value)} is only the {side} bound")


def _compared(
    topic: ListedTopic, value: Figure, limit: str, allowed: tuple[int, ...], fault: str
) -> Outcome:
    wanted = _limit(limit, value.kind)
    try:
        if value.kind == "place":
            meets = _is_within(value, wanted)
        else:
            meets = _is_allowed(
                value, replace(wanted, per=wanted.per or _rate_meant(topic, value)), allowed
            )
    except IncomparableError as error:
        return Outcome(None, f"{as_written(value)} cannot be compared with {limit}: {error}")
    return Outcome(meets, None if meets else f"{as_written(value)} is {fault} {limit}")


def _rate_meant(topic: ListedTopic, value: Figure) -> str:
    """For a limit that names no rate: that of a name such as "Monthly rent"."""
    return rate_named(topic.name) if value.per else ""


def _is_allowed(value: Figure, limit: Figure, allowed: tuple[int, ...]) -> bool:
    if limit.per and not value.per:
        raise IncomparableError(f"the text does not say that it is per {limit.per}")
    meets = order(value, limit) in allowed
    usual = _USUAL_RATES.get(value.kind)
    if (
        limit.per
        or not value.per
        or not usual
        or value.per.split()[-1] in usual[2:]
        or value.per in usual
    ):
        return meets
    # Counted over a month or a year, a figure for a shorter time only grows.
    if order(value, limit) > 0 and split_rate(value.per)[1] in _SHORT_PERIODS:
        return meets
    with suppress(IncomparableError):
        if (order(value, replace(limit, per=usual[0])) in allowed) == meets:
            return meets
    raise IncomparableError(f"the limit does not say whether it is per {value.per}")


def _is_within(place: Figure, wanted: Figure) -> bool:
    if place.normal == wanted.unit:
        raise IncomparableError("the document names only the country")
    return wanted.normal in (place.normal, place.unit) or wanted.text.lower() == place.text.lower()


def _rival(value: Figure) -> Figure:
    rival = parse_figure(value.rival, value.kind)
    # A normal form does not say that days are business days.
    unit = value.unit if value.unit.startswith("business") else rival.unit
    return replace(rival, text=value.text, unit=unit, per=value.per, per_span=value.per_span)

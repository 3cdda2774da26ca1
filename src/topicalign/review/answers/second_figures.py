"""The other figures that play the chosen one's role: a range's other end, a later step."""

from collections.abc import Sequence
from contextlib import suppress

from topicalign.review.answers.asking import Asked
from topicalign.review.answers.candidates import ValueCandidate
from topicalign.review.answers.phrases import has, opens, phrase
from topicalign.review.answers.wording import picks_greater
from topicalign.text.values import Figure, IncomparableError, order
from topicalign.text.words import title_stems

_NEAR = 60


def differing(chosen: ValueCandidate, candidates: Sequence[ValueCandidate]) -> list[ValueCandidate]:
    return [other for other in candidates if _differs(other.figure, chosen.figure)]


def _differs(figure: Figure, chosen: Figure) -> bool:
    if figure.kind != chosen.kind or not figure.normal or figure.unit in ("ordinal", "time"):
        return False
    if figure.kind == "place":
        return figure.normal not in (chosen.normal, chosen.unit)
    if figure.kind == "date":
        return figure.normal.lstrip("-") not in chosen.normal
    # "$18,000 a year, or $1,500 a month" says one thing twice.
    with suppress(IncomparableError):
        return order(figure, chosen) != 0
    return True


def shares_role(other: ValueCandidate, chosen: ValueCandidate, asked: Asked) -> bool:
    """A sum does unless the text calls it something else. A period, date or place must show it."""
    is_beside = other.passage == chosen.passage
    is_near = is_beside or other.features["name_nearby"] > 0
    is_on_topic = not other.follows_evidence or has("step", other.sentence)
    if asked.is_size:
        return (is_near or is_on_topic) and not is_another_sum(other, chosen, asked)
    if other.features.get("other_role_only"):
        return False
    if _are_joined(other, chosen):
        return asked.kind != "date" or asked.role is None or " or " in other.sentence
    if asked.kind == "duration" and has("window_of_time", other.mention.before):
        return False
    is_step = has("step", other.mention.before[-_NEAR:])
    if asked.role is None:
        own, its = (c.mention.roles_after or c.mention.roles_before for c in (chosen, other))
        return is_near and bool(own & its if its else is_step)
    if asked.role_name == "made":  # a contract bears many dates of signing
        return is_beside and other.has_role
    if is_beside:
        is_later = other.figure.span > chosen.figure.span
        return other.has_role or asked.kind == "date" or (is_later and is_step)
    return other.mention.is_amendment or (other.has_role and is_on_topic)


def is_another_sum(other: ValueCandidate, chosen: ValueCandidate, asked: Asked) -> bool:
    """As "a deposit of $3,000" is beside the rent, and an insurance's limit for all claims."""
    if asked.is_floor and _is_aggregate(other) and not _is_aggregate(chosen):
        return True
    (its_name, its_purpose), (name, purpose) = _names(other), _names(chosen)
    # "$900 for the flat and $100 for the garage" are both rent.
    is_part = bool(purpose) and asked.kind != "number" and not purpose & asked.name
    its = its_name or (set() if is_part else its_purpose)
    return bool(its) and not its & (asked.name | name | purpose) and not _are_joined(other, chosen)


def _is_aggregate(candidate: ValueCandidate) -> bool:
    mention = candidate.mention
    return opens("aggregate_after", mention.after) or has("aggregate_before", mention.before)


def _names(candidate: ValueCandidate) -> list[frozenset[str]]:
    """The stems of what the figure is called before it, and of what it is for after it."""
    mention = candidate.mention
    is_named_after = mention.kind == "number" or opens("purposes", mention.after)
    found = (
        phrase("own_name").search(mention.before),
        phrase("own_purpose").match(mention.after) if is_named_after else None,
    )
    return [title_stems(phrase("no_name").sub("", n[1]) if n else "", "en") for n in found]


def _are_joined(one: ValueCandidate, other: ValueCandidate) -> bool:
    """As the ends of a range are, or the sides of a choice."""
    if one.passage != other.passage:
        return False
    first, second = sorted((one.mention.figure, other.mention.figure), key=lambda f: f.span)
    gap = " ".join(one.sentence[first.extent[1] : second.span[0]].split())
    if phrase("only_and").fullmatch(gap):
        return bool(gap) and has("pair", one.sentence[: first.span[0]][-_NEAR:])
    return bool(phrase("joined").fullmatch(gap))


def picked(chosen: ValueCandidate, other: ValueCandidate, asked: Asked) -> ValueCandidate | None:
    """Of two joined figures, the one that the sentence picks, or else the end that binds."""
    if asked.kind == "place" or not _are_joined(chosen, other):
        return None
    if (wants_greater := picks_greater(chosen.sentence)) is None:
        if asked.is_floor == asked.is_ceiling:
            return None
        wants_greater = asked.is_ceiling
    elif not _are_only_sides(chosen, other):
        return None
    with suppress(IncomparableError):
        return chosen if (order(chosen.figure, other.figure) > 0) == wants_greater else other
    return None


def _are_only_sides(one: ValueCandidate, other: ValueCandidate) -> bool:
    first, second = sorted((one.mention, other.mention), key=lambda mention: mention.figure.span)
    rest = one.sentence[second.figure.extent[1] :]
    return has("opens_choice", first.before) and bool(phrase("closes_choice").fullmatch(rest))

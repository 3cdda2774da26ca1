"""Which of two figures of one kind is the greater."""

from dataclasses import replace
from decimal import Decimal

from topicalign.text.values.figure import EXACT_UNITS, Figure
from topicalign.text.values.rates import split_rate

# Months equal any count of days between these two: a year is 360 days to some and 365 to others.
_DAYS_IN_SHORT_MONTH = 30
_DAYS_IN_YEAR = 365
_TIMES_A_YEAR = {
    "week": 52, "fortnight": 26, "4 weeks": 13, "half month": 24, "month": 12, "2 months": 6,
    "quarter": 4, "half year": 2, "year": 1,
}  # fmt: skip


class IncomparableError(Exception):
    """The message says why the two have no order."""


def order(left: Figure, right: Figure) -> int:
    """-1, 0 or 1, as `left` is less than `right`, equal to it, or greater."""
    if left.quantity is None or right.quantity is None:
        return _order_of_dates(left.normal, right.normal)
    if left.per and right.per and left.per != right.per:
        return order(
            replace(left, quantity=_yearly(left, right), per=""),
            replace(right, quantity=_yearly(right, left)),
        )
    if left.kind == "duration":
        return _order_of_durations(left, right)
    if left.kind == "amount" and left.unit and right.unit and left.unit != right.unit:
        raise IncomparableError(f"{left.unit} and {right.unit} are different currencies")
    return _sign(left.quantity - right.quantity)


def _yearly(rate: Figure, other: Figure) -> Decimal:
    """Interest is not compounded. How many days or hours are paid for in a year is not known."""
    (thing, period), other_thing = split_rate(rate.per), split_rate(other.per)[0]
    times = 365 if (rate.kind, period) == ("percent", "day") else _TIMES_A_YEAR.get(period)
    if thing != other_thing or times is None:
        raise IncomparableError(f"one is per {rate.per} and the other per {other.per}")
    return (rate.quantity or Decimal()) * times


def _order_of_dates(left: str, right: str) -> int:
    if left.startswith("-") != right.startswith("-"):
        raise IncomparableError("one date has no year")
    if left != right and (left.startswith(right) or right.startswith(left)):
        raise IncomparableError("one date has no day")
    return (left > right) - (left < right)


def _order_of_durations(left: Figure, right: Figure) -> int:
    (first, first_unit), (second, second_unit) = _exact(left), _exact(right)
    if first_unit == second_unit:
        return _sign(first - second)
    if {first_unit, second_unit} != {"month", "minute"}:
        raise IncomparableError(f"{left.unit}s cannot be counted in {right.unit}s")
    if first_unit == "month":
        return -_order_of_durations(right, left)
    days = first / EXACT_UNITS["day"][1]
    return (days > second * _DAYS_IN_YEAR / 12) - (days < second * _DAYS_IN_SHORT_MONTH)


def _exact(duration: Figure) -> tuple[Decimal, str]:
    unit, size = EXACT_UNITS[duration.unit]
    return (duration.quantity or Decimal()) * size, unit


def _sign(difference: Decimal) -> int:
    return (difference > 0) - (difference < 0)

"""A value as a text states it, with what it means."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, get_args

Kind = Literal["duration", "date", "amount", "percent", "number", "place"]
KINDS: tuple[Kind, ...] = get_args(Kind)

# Each unit of time in the smallest unit that it converts to exactly.
EXACT_UNITS = {
    "minute": ("minute", 1),
    "hour": ("minute", 60),
    "day": ("minute", 1_440),
    "week": ("minute", 10_080),
    "month": ("month", 1),
    "year": ("month", 12),
    "business hour": ("business hour", 1),
    "business day": ("business day", 1),
}
_ISO_DURATIONS = {
    "minute": "PT{}M", "hour": "PT{}H", "day": "P{}D", "week": "P{}W", "month": "P{}M",
    "year": "P{}Y",
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class Figure:
    kind: Kind
    text: str
    span: tuple[int, int]
    normal: str
    """`P30D`, `2026-03-01`, `USD 1450.00`, `5%`, `12` or `New York`. Empty if blanked out."""
    quantity: Decimal | None = None
    unit: str = ""
    """One of `EXACT_UNITS`, a currency's code, a region's country, "ordinal" or "time"."""
    rival: str = ""
    """The normal form of a second reading, as in 03/04/2026 or "thirty (60) days"."""
    flaw: str = ""
    """Why it may not have been read whole, such as a digit beside it that belongs to nothing."""
    per: str = ""
    """What a rate is counted by, such as "month" or "square foot a year"."""
    per_span: tuple[int, int] | None = None
    """Where that is said: after `span`, or before it as in "a monthly rent of"."""

    @property
    def extent(self) -> tuple[int, int]:
        """`span`, widened to take in `per_span`."""
        edges = (*self.span, *(self.per_span or ()))
        return min(edges), max(edges)

    @property
    def doubtful(self) -> bool:
        return bool(self.rival or self.flaw)

    @property
    def key(self) -> str:
        """Equal for figures that mean the same, such as "one year" and "twelve months"."""
        return f"{self.size_key} per {self.per}" if self.per else self.size_key

    @property
    def size_key(self) -> str:
        """As `key`, whatever the figure is counted by."""
        meaning = self.normal
        if self.kind == "duration" and self.quantity is not None:
            unit, size = EXACT_UNITS[self.unit]
            meaning = f"{plain(self.quantity * size)} {unit}"
        return f"{self.kind} {meaning} {self.rival}".rstrip()


def normal_form(kind: Kind, quantity: Decimal, unit: str) -> str:
    if kind == "duration":
        if unit == "year" and quantity != int(quantity) and quantity * 12 == int(quantity * 12):
            quantity, unit = quantity * 12, "month"
        return _ISO_DURATIONS[unit.removeprefix("business ")].format(plain(quantity))
    if kind == "amount":
        places = max(2, len(plain(quantity).partition(".")[2]))
        # With three decimals, 1.125 could be read back as over a thousand.
        places += places == 3 and 1 <= quantity < 1000
        return f"{unit} {quantity:.{places}f}".lstrip()
    if unit == "time":
        return "{:02}:{:02}".format(*divmod(int(quantity), 60))
    return plain(quantity) + "%" * (kind == "percent")


def plain(quantity: Decimal) -> str:
    """Digits with no exponent and no trailing zeros."""
    return f"{quantity.normalize():f}"


def lowered(text: str) -> str:
    """Lower case, letter for letter."""
    return text.replace("İ", "i").lower()


def folded(word: str) -> str:
    """As a pattern that ignores case reads it, which takes both Turkish forms of i for i."""
    return lowered(word).replace("ı", "i").casefold()

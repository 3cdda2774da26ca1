"""A review's cell in words, the same in every output."""

from typing import Literal

from topicalign.errors import TopicAlignError
from topicalign.results.grid import Cell, Row, Value
from topicalign.text.values import KINDS, Figure, parse_figure

Standing = Literal["meets", "breach", "undecided"]


def figure_of(value: Value) -> Figure | None:
    """A value's number and unit. The words come first, since only they say "business days"."""
    for kind in (kind for kind in KINDS if kind == value.kind != "place"):
        for written in value.text, value.normal:
            try:
                figure = parse_figure(written, kind)
            except TopicAlignError:
                continue
            if figure.normal == value.normal:
                return figure
    return None


def value_label(value: Value) -> str:
    """Such as "30 days", "USD 1,450" or "2026-03-01"."""
    figure = figure_of(value) if value.kind in ("duration", "amount") else None
    if figure is None or (quantity := figure.quantity) is None:
        return value.normal
    if value.kind == "duration":
        return f"{quantity.normalize():,f} {unit_label(figure)}"
    return f"{figure.unit} {quantity:,.{max(2, decimals(figure)) if quantity % 1 else 0}f}".strip()


def unit_label(figure: Figure) -> str:
    """A duration's unit or an amount's currency."""
    if figure.kind == "duration":
        return figure.unit + "s" * (figure.quantity != 1)
    return figure.unit if figure.kind == "amount" else ""


def decimals(figure: Figure) -> int:
    return len(f"{figure.quantity.normalize():f}".partition(".")[2]) if figure.quantity else 0


def standing(topic: Row, cell: Cell) -> Standing | None:
    """How a cell stands to its topic's rule, if there is one."""
    if cell.meets is None:
        return "undecided" if topic.rule else None
    return "meets" if cell.meets else "breach"


def rule_outcome(topic: Row, cell: Cell) -> str:
    """Such as "Breach: 14 days is less than 30 days"; empty where there is no rule."""
    if not (word := standing(topic, cell)):
        return ""
    return f"{word.capitalize()}: {cell.reason}" if cell.reason else word.capitalize()


def remarks(cell: Cell) -> list[str]:
    marks = {"doubtful": cell.doubtful, "corrected": cell.corrected, "moved": cell.moved}
    return [word for word, applies in marks.items() if applies]


def is_gap(topic: Row, cell: Cell) -> bool:
    """The absence of a forbidden topic is no gap."""
    return cell.verdict == "missing" and not topic.forbidden

"""The one reader of figures: durations, dates, amounts, percentages, numbers and places."""

from topicalign.text.values.conventions import Conventions, conventions_of
from topicalign.text.values.figure import KINDS, Figure, Kind
from topicalign.text.values.ordering import IncomparableError, order
from topicalign.text.values.reader import find_figures
from topicalign.text.values.typed import parse_figure

__all__ = [
    "KINDS",
    "Conventions",
    "Figure",
    "IncomparableError",
    "Kind",
    "conventions_of",
    "find_figures",
    "order",
    "parse_figure",
]

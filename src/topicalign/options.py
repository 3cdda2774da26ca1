"""Checks of the options that several functions share."""

import math
import os
from collections.abc import Sequence
from numbers import Integral, Real

from topicalign.errors import OptionError

METHODS = ("auto", "mi", "wmi")
ORDERS = ("free", "same")


def check_choice(name: str, value: object, choices: Sequence[str]) -> None:
    if value not in choices:
        raise OptionError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")


def check_count(name: str, value: object, least: int = 1) -> None:
    """Accept None, which leaves the count open."""
    if value is not None and (
        isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least
    ):
        raise OptionError(f"{name} must be a whole number of at least {least}, not {value!r}.")


def check_positive(name: str, value: object) -> None:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) < math.inf:
        raise OptionError(f"{name} must be a number above 0, not {value!r}.")


def check_function(name: str, value: object) -> None:
    if value is not None and not callable(value):
        raise OptionError(f"{name} must be a function, such as print, not {value!r}.")


def thread_count() -> int:
    """One a core, unless the user or a pool of processes has set a limit."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return (int(limit) if limit.isdecimal() else 0) or os.cpu_count() or 1


def refuse(reason: str, **changed: bool) -> None:
    """Raise for the first option that was changed from its default and cannot be honoured."""
    for name, is_changed in changed.items():
        if is_changed:
            raise OptionError(f"{name} cannot be used {reason}. Leave it out.")

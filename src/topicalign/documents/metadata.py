"""Whatever travels with a document becomes values that JSON can hold."""

import datetime
import math
from collections.abc import Mapping, Set
from decimal import Decimal
from typing import Any

from topicalign.documents.limits import DEEPEST_NESTING
from topicalign.documents.refusals import ContentError


def is_missing(value: object) -> bool:
    """None, NaN, and the markers that pandas has for an empty cell."""
    if isinstance(value, float):
        return math.isnan(value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def plain(value: Any, depth: int = 0) -> Any:
    if depth > DEEPEST_NESTING:
        raise ContentError(f"its metadata nests over {DEEPEST_NESTING} levels deep. Flatten it.")
    if type(value) in (str, int, bool):
        return value
    if is_missing(value):
        return None
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, Mapping):
        return {str(key): plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple | Set):
        items = sorted(value, key=str) if isinstance(value, Set) else value
        return [plain(item, depth + 1) for item in items]
    if isinstance(value, bytes):
        return value.decode("utf-8", "backslashreplace")
    if hasattr(value, "dtype") and hasattr(value, "tolist"):
        is_date = getattr(value.dtype, "kind", "") == "M"  # fine dates would turn into integers
        return plain((value.astype("datetime64[us]") if is_date else value).tolist(), depth + 1)
    return str(value)

"""A record as one line of JSON."""

import json
import re
from collections.abc import Mapping
from typing import Any

# JSON allows these raw, but terminals obey them, readers break lines at them, or UTF-8 lacks them.
_ESCAPED = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def json_line(record: Mapping[str, Any]) -> str:
    line = json.dumps(record, ensure_ascii=False)
    return _ESCAPED.sub(lambda found: f"\\u{ord(found[0]):04x}", line)

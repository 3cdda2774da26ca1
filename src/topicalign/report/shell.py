"""The frame of a notebook's view, and of every HTML page: one file, with nothing to fetch."""

import json
import os
import re
from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from topicalign.atomic import replacing
from topicalign.report.phrases import excerpt

if TYPE_CHECKING:
    from jinja2 import Environment

_HERE = Path(__file__).parent

# A notebook keeps its outputs, so a view stays small however large the result.
_MOST_ROWS = 60
_MOST_COLUMNS = 10


def page(
    title: str,
    body: str,
    *,
    styles: Sequence[str] = (),
    scripts: Sequence[str] = (),
    data: object = None,
    is_served: bool = False,
) -> str:
    """A whole page round `body`, which is HTML with its text already escaped.

    `styles` and `scripts` name files under this folder. The styles follow `assets/base.css`. The
    scripts are joined into one module, in which the constant `data` holds the given data. The
    page's policy lets no other script run and no request leave, but to its own server.
    """
    script = "\n".join(
        [
            'const data = JSON.parse(document.getElementById("data").textContent);',
            *map(_source, scripts),
        ]
    )
    return render(
        "assets/shell.html",
        title=title,
        body=body,
        style="\n".join(map(_source, ["assets/base.css", *styles])),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        is_served=is_served,
        data=_embeddable_json(data),
    )


def render(template: str, /, **values: object) -> str:
    """Fill a Jinja template under this folder. Every value is escaped."""
    return _templates().get_template(template).render(values)


def write_page(html: str, path: str | os.PathLike[str]) -> None:
    with replacing(path) as draft:
        # Half a surrogate pair, from a JSON escape or a file's name, has no UTF-8 form.
        draft.write_bytes(html.encode(errors="replace"))


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    return Environment(
        loader=FileSystemLoader(_HERE),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def _source(name: str) -> str:
    return (_HERE / name).read_text(encoding="utf-8")


def _embeddable_json(data: object) -> str:
    """Only "</" and "<!" can end or derail a script element."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return re.sub("<(?=[/!])", r"\\u003c", text)


def view(name: str, **values: object) -> str:
    """Small static HTML, for notebooks and for readers whose viewer runs no script."""
    return render(
        f"assets/notebook/{name}.html",
        most_rows=_MOST_ROWS,
        most_columns=_MOST_COLUMNS,
        excerpt=excerpt,
        **values,
    )

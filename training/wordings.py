"""Model-written ways to name a topic."""

import tomllib
from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).parent


@cache
def marked_topics() -> dict[str, list[str]]:
    """Each topic that has people's marks, and its wordings. The first is the corpus's name."""
    written = tomllib.loads((_FOLDER / "marked_topics.toml").read_text(encoding="utf-8"))
    return {name: [name, *others] for name, others in written.items()}


def common_topics() -> dict[str, dict]:
    """Each topic that labelling functions mark: its `heading`, `text` and `wordings`."""
    written = tomllib.loads((_FOLDER / "common_topics.toml").read_text(encoding="utf-8"))
    return {name: t | {"wordings": [name, *t.get("wordings", ())]} for name, t in written.items()}

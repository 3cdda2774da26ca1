"""Model-written ways to name a topic."""

import tomllib
from pathlib import Path

_FOLDER = Path(__file__).parent


def marked_topics() -> dict[str, list[str]]:
    """Each topic that has people's marks, and its wordings. The first is the corpus's name."""
    written = tomllib.loads((_FOLDER / "marked_topics.toml").read_text(encoding="utf-8"))
    return {name: [name, *others] for name, others in written.items()}

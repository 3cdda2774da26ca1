"""The library's messages name Python's arguments. On the command line they must name flags."""

import re

from topicalign.errors import OptionError

_JOINED = (
    "n_topics|n_segments|min_size|max_size|text_column|id_column|term_clusters|max_rounds"
    "|group_size|weight_a|weight_b|save_model|save_checklist|require_all"
    "|save_corrections|save_examples|allow_doubt|llm_url|llm_parallel|llm_timeout"
)
# These are also ordinary words, so they are flags only in the places below.
_WORDS = (
    "method|order|detail|level|checklist|template|embedder|cache|language|size|overlap|model|jobs"
    "|alpha|threshold|seed|similarity|start|task|count|output|scheduler|show|json|html|ocr"
    "|corrections|llm"
)
_RENAMED = {"a": "weight-a", "b": "weight-b", "client": "scheduler"}

_QUOTED = r"""(?<!\w)'[^'\n]*'(?!\w)"""
_ANYWHERE = re.compile(
    rf"{_QUOTED}|(?<![\w./-])(?:({_JOINED})(?![\w/]|\.\w)|({_WORDS})=\"?([\w-]*)\"?)"
)
_AFTER = "|".join(
    f"(?<={word} )" for word in ("with", "without", "size or", "Give", "Use", "needs")
)
_IN_OPTION_ERROR = re.compile(
    rf"{_QUOTED}|(?:^|{_AFTER})({_WORDS})\b"
    rf"|^(?:The paper's setting )?({'|'.join(_RENAMED)})(?= must| cannot)"
)


def in_flags(problem: Warning | Exception | str) -> str:
    """The message with --n-topics for n_topics. Quoted values and files' names stay as they are."""
    message = str(problem).replace("with examples=True", "with --save-examples")
    if isinstance(problem, OptionError):
        message = _IN_OPTION_ERROR.sub(_flag, message)
    return _ANYWHERE.sub(_flag, message)


def _flag(found: re.Match[str]) -> str:
    if not (parts := [part for part in found.groups() if part and part != "True"]):
        return found[0]
    name, *value = parts
    return " ".join([f"--{_RENAMED.get(name, name).replace('_', '-')}", *value])

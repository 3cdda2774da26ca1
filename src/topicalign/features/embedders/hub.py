"""Where a model's files are: a folder, or the Hugging Face hub's copy on this machine."""

import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from topicalign.errors import TopicAlignError, missing_extra
from topicalign.features.tokens.subwords import SubwordTokenizer


def model_name(given: str | os.PathLike[str]) -> str:
    """A hub name as it stands, or a folder's full path, so that it holds from anywhere."""
    folder = Path(given).expanduser()
    if str(given) and folder.is_dir():
        return folder.resolve().as_posix()
    if not isinstance(given, str) or folder.is_absolute() or given.startswith("."):
        raise TopicAlignError(
            f"{folder.as_posix()} is not a folder. "
            "Give the folder that holds the model's tokenizer.json, or its name on the hub."
        )
    return given


def model_folder(name: str, files: Sequence[str]) -> Path:
    """The folder of a `model_name`, with those of `files` that the model has."""
    if Path(name).is_absolute():
        return Path(name)
    try:
        from huggingface_hub import snapshot_download
        from huggingface_hub.utils import disable_progress_bars  # type: ignore[attr-defined]
    except ImportError as error:
        raise missing_extra("onnx", f"Fetching {name} from the Hugging Face hub") from error
    try:
        with disable_progress_bars():
            return Path(snapshot_download(name, allow_patterns=list(files)))
    except Exception as error:  # the hub's own errors, and those of its HTTP client
        raise TopicAlignError(
            f"{name!r} is no folder, and cannot be fetched from the Hugging Face hub "
            f"({first_line(error)}). Check the name and the connection, or give a folder."
        ) from error


@cache
def load_tokenizer(name: str) -> SubwordTokenizer:
    """The tokenizer of a `model_name`, without the padding and truncation its file may set."""
    path = model_folder(name, ["tokenizer.json"]) / "tokenizer.json"
    try:
        return SubwordTokenizer.from_file(path)
    except Exception as error:  # tokenizers 0.x raises nothing narrower
        raise TopicAlignError(
            f"The model {name} has no usable tokenizer.json ({first_line(error)}). "
            "Fetch or export it again, or choose another model."
        ) from error


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__

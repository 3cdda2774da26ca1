"""A LlamaIndex node parser."""

import hashlib
import os
import pickle
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Self
from uuid import uuid4

from topicalign.errors import OptionError, missing_extra
from topicalign.integrations.chunker import DEFAULT_MAX_SIZE, KEYS, Chunker, unsavable

try:
    from llama_index.core.node_parser import NodeParser
    from llama_index.core.node_parser.node_utils import build_nodes_from_splits, default_id_func
    from llama_index.core.schema import BaseNode, Document, MetadataMode, NodeRelationship
    from llama_index.core.utils import get_tqdm_iterable
    from pydantic import ConfigDict, field_validator
except ImportError as error:
    raise ImportError(str(missing_extra("llamaindex", "TopicNodeParser"))) from error

__all__ = ["TopicNodeParser"]

# These may hold a function or another object in place of a name.
_OBJECTS = ("size", "embedder", "model")


class TopicNodeParser(NodeParser):
    """Splits at the best topic cuts that fit.

    `with_context` puts each node's heading path and a cut table's header row before its text.
    The other options are those of `topicalign.segment`.
    """

    model_config = ConfigDict(extra="forbid")

    max_size: int | None = DEFAULT_MAX_SIZE
    min_size: int | None = None
    size: Any = "characters"
    overlap: int = 0
    detail: float = 1.0
    embedder: Any = None
    cache: str | None = None
    model: Any = None
    language: str | None = None
    with_context: bool = False

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._chunker()  # bad options fail here, not in mid-pipeline

    @field_validator("cache", *_OBJECTS, mode="before")
    @classmethod
    def _path_as_text(cls, value: Any) -> Any:
        return os.fspath(value) if isinstance(value, os.PathLike) else value

    @classmethod
    def class_name(cls) -> str:
        return "TopicNodeParser"

    def _chunker(self) -> Chunker:
        own = TopicNodeParser.model_fields.keys() - NodeParser.model_fields.keys()
        options = {name: getattr(self, name) for name in own}
        if callable(self.size) and not hasattr(self.size, "encode") and self.size is not len:
            options["size"] = partial(_size_by, self.size)
        return Chunker(**options)

    def _parse_nodes(
        self, nodes: Sequence[BaseNode], show_progress: bool = False, **kwargs: Any
    ) -> list[BaseNode]:
        chunker = self._chunker()
        parents = get_tqdm_iterable(nodes, show_progress, "Parsing nodes")
        return [node for parent in parents for node in self._children(parent, chunker)]

    def _children(self, parent: BaseNode, chunker: Chunker) -> Iterator[BaseNode]:
        metadata = parent.metadata if self.include_metadata else {}
        chunks = chunker.split(parent.get_content(MetadataMode.NONE), metadata, parent.node_id)
        nodes = build_nodes_from_splits([c.content for c in chunks], parent, id_func=self.id_func)
        # A part of a document passes on that document as the source, so offsets must index it.
        source = parent.source_node
        offset = (getattr(parent, "start_char_idx", None) or 0) if source else 0
        for node, chunk in zip(nodes, chunks, strict=True):
            node.start_char_idx, node.end_char_idx = offset + chunk.start, offset + chunk.end
            node.metadata, node.embedding = chunk.metadata, None
            node.excluded_embed_metadata_keys = _with_ours(parent.excluded_embed_metadata_keys)
            node.excluded_llm_metadata_keys = _with_ours(parent.excluded_llm_metadata_keys)
            if source:
                node.relationships[NodeRelationship.SOURCE] = source
            yield node

    def _postprocess_parsed_nodes(
        self, nodes: list[BaseNode], parent_doc_map: dict[str, Document]
    ) -> list[BaseNode]:
        # Given the parents, the base class would replace exact offsets with a search's.
        return super()._postprocess_parsed_nodes(nodes, {})

    def to_dict(self, **kwargs: Any) -> dict[str, Any]:
        """A pipeline's cache hashes this, so it changes when a model's file or a function does."""
        objects = {name: getattr(self, name) for name in _OBJECTS}
        saved = super().to_dict(**kwargs) | objects
        if isinstance(self.model, str):
            objects["model"] = Path(self.model).read_bytes()
        return saved | {"fingerprint": "".join(map(_fingerprint, objects.values()))}

    def to_json(self, **kwargs: Any) -> str:
        for name in _OBJECTS:
            if not isinstance(getattr(self, name), str | None):
                raise unsavable(name, getattr(self, name))
        return super().to_json(**kwargs)

    @classmethod
    def from_dict(cls, data: dict[str, Any], **kwargs: Any) -> Self:
        options = {key: value for key, value in data.items() if key != "fingerprint"} | kwargs
        if isinstance(saved := options.get("id_func"), dict):
            if saved["id_func_name"] != default_id_func.__name__:
                raise OptionError(f"id_func was {saved['id_func_name']}. Pass it again to load.")
            del options["id_func"]
        return super().from_dict(options)

    def __getstate__(self) -> dict[str, Any]:
        # The base class drops what does not pickle, and workers would then use the defaults.
        pickle.dumps([getattr(self, name) for name in _OBJECTS])
        return super().__getstate__()


def _size_by(function: Callable[[str], Any], text: str) -> Any:
    """To LlamaIndex, a tokenizer is a function that lists the tokens."""
    size = function(text)
    return len(size) if isinstance(size, list) else size


def _with_ours(keys: list[str]) -> list[str]:
    return list(dict.fromkeys([*keys, *KEYS]))


def _fingerprint(value: object) -> str:
    try:
        return hashlib.sha256(pickle.dumps(value)).hexdigest()[:16]
    except (AttributeError, TypeError, pickle.PicklingError):
        return uuid4().hex  # nothing identifies a lambda, so its results are never reused

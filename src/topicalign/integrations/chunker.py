"""What the three frameworks share: a text becomes chunks with offsets and flat metadata."""

import re
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from topicalign.api.segmenting import SegmentOptions, build_segments, cut_document
from topicalign.documents.given import as_document
from topicalign.errors import OptionError
from topicalign.results.segmentation import Segment
from topicalign.text.language import checked_language

# About 200 tokens of English, which small embedding models read whole.
DEFAULT_MAX_SIZE = 1000

_VISIBLE = re.compile(r"[^\s\u200b\u2060\ufeff]")

KEYS = (
    "chunk_topic",
    "chunk_label",
    "chunk_keywords",
    "chunk_heading",
    "chunk_cut",
    "chunk_context",
)


@dataclass(frozen=True)
class Chunk:
    """`content` is the text from `start` to `end`, after its context if that was asked for."""

    content: str
    start: int
    end: int
    metadata: dict[str, Any]


class Chunker:
    def __init__(
        self, *, with_context: bool, language: str | None, strip: bool = False, **options: Any
    ) -> None:
        self._options = SegmentOptions(**options)
        self._with_context, self._strip = with_context, strip
        self._language = checked_language(language)

    def split(self, text: str, metadata: Mapping[Any, Any], id: str) -> list[Chunk]:
        """Each chunk gets its own copy of `metadata`. Blank stretches give no chunks."""
        if not _VISIBLE.search(text):
            return []
        document = as_document(text, language=self._language, id=id)
        cuts, _ = cut_document(document, self._options)
        segments = build_segments(document, cuts, self._options)
        kept = {key: value for key, value in metadata.items() if key not in KEYS}
        chunks = []
        for segment, context in zip(segments, cuts.contexts, strict=True):
            if not _VISIBLE.search(segment.text):
                continue
            passage, end = segment.embed_text[len(context) :], segment.span[1]
            if self._strip:
                passage, end = passage.strip(), end - (len(passage) - len(passage.rstrip()))
            content = context + passage if self._with_context else passage
            described = deepcopy(kept) | _described(segment, context)
            chunks.append(Chunk(content, end - len(passage), end, described))
        return chunks


def _described(segment: Segment, context: str) -> dict[str, Any]:
    """Only strings and numbers, since some vector stores refuse lists and nulls."""
    keywords = ", ".join(segment.keywords)
    values = (segment.topic, segment.label, keywords, segment.heading, segment.cut, context)
    return {key: value for key, value in zip(KEYS, values, strict=True) if value not in (None, "")}


def unsavable(name: str, value: object) -> OptionError:
    return OptionError(
        f"{name} is a {type(value).__name__}, which cannot be saved with a pipeline. "
        "Give its name or the path of its file instead."
    )

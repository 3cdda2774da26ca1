"""Split documents by topic, align the topics across them, and find what each leaves out."""

from importlib import import_module
from typing import TYPE_CHECKING

from topicalign.version import __version__ as __version__

if TYPE_CHECKING:
    from topicalign.alignment.sun.settings import PaperSettings as PaperSettings
    from topicalign.api.aligning import align as align
    from topicalign.api.comparing import compare as compare
    from topicalign.api.coupling import couple_terms as couple_terms
    from topicalign.api.grids import Alignment as Alignment
    from topicalign.api.grids import Review as Review
    from topicalign.api.model import TopicModel as TopicModel
    from topicalign.api.reading import iter_documents as iter_documents
    from topicalign.api.reading import read as read
    from topicalign.api.results import Comparison as Comparison
    from topicalign.api.results import Segmentation as Segmentation
    from topicalign.api.results import SharedTopics as SharedTopics
    from topicalign.api.results import TermMap as TermMap
    from topicalign.api.reviewing import review as review
    from topicalign.api.reviewing import review_each as review_each
    from topicalign.api.segmenting import segment as segment
    from topicalign.api.segmenting import segment_many as segment_many
    from topicalign.api.sharing import find_shared as find_shared
    from topicalign.documents.document import Document as Document
    from topicalign.errors import TopicAlignError as TopicAlignError
    from topicalign.errors import TopicAlignWarning as TopicAlignWarning
    from topicalign.errors import UnreadableError as UnreadableError
    from topicalign.llm.server import LLM as LLM
    from topicalign.results.segmentation import Segment as Segment

# Names load on first use, so that importing the package costs neither numba nor a model.
_HOMES = {
    "Alignment": "api.grids",
    "Comparison": "api.results",
    "Document": "documents.document",
    "LLM": "llm.server",
    "PaperSettings": "alignment.sun.settings",
    "Review": "api.grids",
    "Segment": "results.segmentation",
    "Segmentation": "api.results",
    "SharedTopics": "api.results",
    "TermMap": "api.results",
    "TopicAlignError": "errors",
    "TopicAlignWarning": "errors",
    "TopicModel": "api.model",
    "UnreadableError": "errors",
    "align": "api.aligning",
    "compare": "api.comparing",
    "couple_terms": "api.coupling",
    "find_shared": "api.sharing",
    "iter_documents": "api.reading",
    "read": "api.reading",
    "review": "api.reviewing",
    "review_each": "api.reviewing",
    "segment": "api.segmenting",
    "segment_many": "api.segmenting",
}

if not TYPE_CHECKING:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'topicalign' has no attribute {name!r}")
        return getattr(import_module(f"topicalign.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return [*_HOMES, "__version__"]

    # The first import of the subpackage `review` binds that name here, hiding the function.
    import_module("topicalign.review")
    del globals()["review"]

from .alignment.sun.settings import PaperSettings as PaperSettings
from .api.aligning import align as align
from .api.comparing import compare as compare
from .api.coupling import couple_terms as couple_terms
from .api.grids import Alignment as Alignment
from .api.grids import Review as Review
from .api.model import TopicModel as TopicModel
from .api.reading import iter_documents as iter_documents
from .api.reading import read as read
from .api.results import Comparison as Comparison
from .api.results import Segmentation as Segmentation
from .api.results import SharedTopics as SharedTopics
from .api.results import TermMap as TermMap
from .api.reviewing import review as review
from .api.reviewing import review_each as review_each
from .api.segmenting import segment as segment
from .api.segmenting import segment_many as segment_many
from .api.sharing import find_shared as find_shared
from .documents.document import Document as Document
from .errors import TopicAlignError as TopicAlignError
from .errors import TopicAlignWarning as TopicAlignWarning
from .errors import UnreadableError as UnreadableError
from .llm.server import LLM as LLM
from .results.segmentation import Segment as Segment

__version__: str

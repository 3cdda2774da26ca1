"""A checklist as a document: a section a topic, with its name, description and examples."""

from collections.abc import Sequence

import numpy as np

from topicalign.alignment.auto.anchored import Anchor
from topicalign.alignment.findings import Name
from topicalign.checklists.checklist import ListedTopic
from topicalign.documents.document import Document, Heading
from topicalign.documents.given import as_document
from topicalign.features.embedders.resolve import Embedder
from topicalign.features.extract import extract


def checklist_anchor(topics: Sequence[ListedTopic], language: str, embedder: Embedder) -> Anchor:
    sentences: list[str] = []
    headings = []
    for topic in topics:
        headings.append(Heading(len(sentences), 1, topic.name))
        sentences.append(topic.name)
        for passage in (topic.description, *topic.examples):
            parsed = as_document(passage, language=language)
            sentences += [parsed.body[start:end] for start, end in parsed.sentences]
    ends = np.cumsum([len(sentence) + 1 for sentence in sentences]).tolist()
    spans = tuple((end - len(s) - 1, end - 1) for s, end in zip(sentences, ends, strict=True))
    document = Document(
        "checklist", "\n".join(sentences), spans, headings=tuple(headings), language=language
    )
    return Anchor(
        extract(document, embedder),
        [Name(topic.name, group=topic.group) for topic in topics],
        np.array([heading.sentence for heading in headings]),
        whole=True,
    )

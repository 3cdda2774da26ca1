"""Sun et al.'s labels as outlines and named topics."""

from collections.abc import Sequence

import numpy as np

from topicalign.alignment.findings import Name, Outline, extents_of, in_usual_order
from topicalign.alignment.keywords import members_of
from topicalign.alignment.naming import Describer, distinct_names
from topicalign.documents.document import Document
from topicalign.features.tokens.counts import Terms
from topicalign.features.tokens.vocabulary import join_terms
from topicalign.numeric.arrays import Ints


def outline_labels(
    documents: Sequence[Document], terms: Sequence[Terms], labels: Sequence[Ints], same_order: bool
) -> tuple[list[Outline], list[Name]]:
    joint, topics = join_terms(terms), np.concatenate(labels)
    if same_order:
        topics = np.unique(topics, return_inverse=True)[1]
    else:
        topics = in_usual_order(topics, joint.bounds)
    describer = Describer(documents, joint)
    names = distinct_names(describer.describe(members_of(topics, int(topics.max()) + 1)).names)
    return [Outline(extents_of(own)) for own in np.split(topics, joint.bounds[1:-1])], names

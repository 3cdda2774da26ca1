"""The log odds of a cut before each sentence, whatever the segments on either side."""

from typing import NamedTuple

import numpy as np

from topicalign.features.extract import Features
from topicalign.numeric.arrays import Floats
from topicalign.segmentation.discourse_markers import WORDING, wording_cues
from topicalign.segmentation.layout_cues import PARAGRAPHS, add_structure, paragraph_cues
from topicalign.segmentation.scores import weights_of

# A rule, a page number or a blanked footer belongs with what precedes it.
NO_WORDS = -6.0
# Most of what wording and cohesion detect is a new paragraph, which real breaks already show.
SHOWN_BY_PARAGRAPHS = 0.7


class Cues(NamedTuple):
    """`paragraphing` is the share of the places for a cut that paragraphs speak against."""

    cuts: Floats
    paragraphing: float


def cut_evidence(features: Features) -> Floats:
    """The log odds that structure and wording add to a cut before each sentence.

    0 is no evidence. A heading gives about 7, and the sentence after it -100.
    """
    return weigh_cues(features, 0.0).cuts


def weigh_cues(features: Features, cohesion: Floats | float) -> Cues:
    """Add wording and structure to what cohesion says."""
    cuts, paragraphing = cohesion + wording_cues(features) @ weights_of("cut", WORDING), 0.0
    if any(features.document.paragraph_starts):
        paragraphs = paragraph_cues(features.document)
        paragraphing = paragraph_share(paragraphs)
        cuts = cuts * trust_in_cues(paragraphing) + paragraphs @ weights_of("cut", PARAGRAPHS)
    offsets = features.terms.offsets
    cuts[offsets[1:] == offsets[:-1]] += NO_WORDS
    add_structure(features.document, cuts)
    cuts[:1] = 0
    return Cues(np.asarray(cuts), paragraphing)


def paragraph_share(paragraphs: Floats) -> float:
    return float(paragraphs[:, 0].sum() / max(len(paragraphs), 1))


def trust_in_cues(paragraphing: float) -> float:
    return 1 - SHOWN_BY_PARAGRAPHS * paragraphing

"""Stage 4, with a template: its clauses are the topics, and are learnt from it alone.

Each other document is then matched with them by `matching/clauses.py`.
"""

from dataclasses import dataclass

import numpy as np

from topicalign.alignment.auto.hmm.profiles import Vocabulary
from topicalign.alignment.auto.parameters import Parameters
from topicalign.alignment.auto.seeding.seeds import Seeding, Seeds, one_hot
from topicalign.alignment.auto.units import Units
from topicalign.alignment.breaks import Break
from topicalign.alignment.findings import Name
from topicalign.alignment.template_topics import TemplateTopics
from topicalign.numeric.arrays import Floats


@dataclass(frozen=True)
class Template(Seeding):
    """The template is the only document."""

    topics: TemplateTopics

    @property
    def names(self) -> list[Name]:
        pairs = zip(self.topics.titles, self.topics.groups, strict=True)
        return [Name(title, group=group) for title, group in pairs]

    def cut(self, units: Units) -> Units:
        return units.cut_at(self.topics.starts, Break.SUBSECTION)

    def vocabulary(self, units: Units) -> Vocabulary:
        """Every content stem, since any may turn up in another document."""
        kept = units.sentences.terms.is_content
        return Vocabulary(np.where(kept, np.cumsum(kept) - 1, -1), np.ones(kept.sum(), np.float32))

    def seed(self, units: Units, boundaries: Floats, parameters: Parameters) -> Seeds:
        count = len(self.topics.starts)
        pinned = np.searchsorted(self.topics.starts, units.starts[:-1], side="right") - 1
        members, allowed = one_hot(pinned, count), one_hot(pinned, count + 1) > 0
        return Seeds(members, members, boundaries, parameters.templated, allowed)

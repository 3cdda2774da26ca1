"""What every way of seeding gives to the hidden Markov model."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from topicalign.alignment.auto.hmm.profiles import Observations, Vocabulary, shared_vocabulary
from topicalign.alignment.auto.parameters import ChainWeights, Parameters
from topicalign.alignment.auto.units import Units
from topicalign.alignment.findings import Name
from topicalign.numeric.arrays import Bools, Floats, Ints

# Log odds for a boundary that is known.
CERTAIN = 12.0

# From members to new members, and a matrix from the old topics to the new.
Regroup = Callable[[Observations, Floats], tuple[Floats, Floats]]


@dataclass(frozen=True)
class Seeds:
    """Units by topics: who starts in each topic, and log odds for it that hold in every round.

    A row of zeros in `prior` is a unit of which the seeding knows nothing. `allowed` has a last
    column for no topic: a label is pinned by allowing it alone. `ceiling` is documents by topics:
    a passage is no surer than that its document has the topic. `regroup` comes between rounds,
    and `limit` once after those.
    """

    members: Floats
    prior: Floats
    boundaries: Floats
    weights: ChainWeights
    allowed: Bools | None = None
    regroup: Regroup | None = None
    ceiling: Floats | None = None
    limit: Regroup | None = None


class Seeding(ABC):
    @property
    def names(self) -> Sequence[Name] | None:
        """None where the topics are yet to be found. A name's label may be ""."""
        return None

    def cut(self, units: Units) -> Units:
        """The units, with any further cuts that this seeding needs."""
        return units

    def vocabulary(self, units: Units) -> Vocabulary:
        return shared_vocabulary(units)

    @abstractmethod
    def seed(self, units: Units, boundaries: Floats, parameters: Parameters) -> Seeds: ...


def one_hot(topics: Ints, count: int) -> Floats:
    """Units by topics. A unit with no topic has zeros."""
    return np.asarray(topics[:, None] == np.arange(count), np.float32)

"""Where a checklist's topics start: the passages that their words point to."""

import numpy as np

from topicalign.alignment.auto.units import Units
from topicalign.alignment.auto.vectors import unit_length
from topicalign.arrays import Floats


def checklist_prior(units: Units) -> Floats:
    """Log odds of each topic, against none, for the units after the checklist's own."""
    count = int(units.bounds[1])
    directions = unit_length(units.centred)
    return (
        10 * (directions[count:] @ directions[:count].T - 0.08) * np.sqrt(units.sizes[count:, None])
    )

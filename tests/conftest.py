import os
from pathlib import Path

import pytest

import topicalign as ta

# The tests run one to a core, and BLAS threads spin while they wait. numpy is not loaded yet.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

LEASES = Path(__file__).parents[1] / "examples" / "leases"


@pytest.fixture(scope="session")
def leases():
    return ta.read(LEASES)


@pytest.fixture(scope="session")
def aligned(leases):
    return ta.align(leases)

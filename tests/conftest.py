import os
from pathlib import Path

import pytest

import topicalign as ta
from topicalign.execution import workers

# The tests run one to a core, and BLAS threads spin while they wait. numpy is not loaded yet.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Nor may a command that runs slowly start helpers, which would lack a test's patches.
workers.SECONDS_ALONE = float("inf")

LEASES = Path(__file__).parents[1] / "examples" / "leases"


@pytest.fixture(scope="session")
def leases():
    return ta.read(LEASES)


@pytest.fixture(scope="session")
def aligned(leases):
    return ta.align(leases)

from pathlib import Path

import pytest

import topicalign as ta

LEASES = Path(__file__).parents[1] / "examples" / "leases"


@pytest.fixture(scope="session")
def leases():
    return ta.read(LEASES)


@pytest.fixture(scope="session")
def aligned(leases):
    return ta.align(leases)

import os

import pytest
from samples import FIRE, PETS, RENT

import topicalign as ta

# Set before the frameworks are imported, so that no test reports to their makers.
os.environ["HAYSTACK_TELEMETRY_ENABLED"] = "False"
os.environ["LANGSMITH_TRACING"] = os.environ["LANGCHAIN_TRACING_V2"] = "false"


@pytest.fixture(scope="session")
def model_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("topics") / "lease.topics"
    checklist = {"Rent": [RENT], "Pets": [PETS], "Fire": [FIRE]}
    leases = [" ".join([RENT, PETS, FIRE]), " ".join([FIRE, RENT, PETS])]
    ta.align(leases, checklist=checklist).model.save(path, examples=True)
    return path


@pytest.fixture
def repeats():
    """A search for any chunk of this text finds an earlier repeat."""
    return "Left blank on purpose. " * 12


@pytest.fixture
def spans_of_repeats(repeats):
    return lambda **options: [segment.span for segment in ta.segment(repeats, **options).segments]


@pytest.fixture
def half_blank():
    return f"{RENT}\n\n" + " \n" * 900 + f"\f{PETS}" + "\u00a0" * 900

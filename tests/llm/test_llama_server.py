"""A real server, which `.ci/llama` starts with a key and a context of 768 tokens."""

import os

import pytest

import topicalign as ta

URL = os.environ.get("TOPICALIGN_TEST_LLM_URL")
LEASE = "The tenant may keep a dog. The tenant pays the rent on the first day of each month."


@pytest.mark.skipif(not URL, reason="needs llama-server; see .ci/llama")
def test_llama_server_keeps_to_the_schema_and_its_faults_are_understood(monkeypatch):
    def cell(text):
        llm = ta.LLM("small", url=URL)
        return ta.review([text], ["May the tenant keep a dog?"], rerank=False, llm=llm).cell(0, "0")

    found = cell(LEASE)
    assert (found.llm, found.llm_error) == ("small", None)
    assert all(passage.text in LEASE for passage in found.evidence)

    long = " ".join(
        f"The tenant may keep dog {n} {'and its own lead ' * 20}here." for n in range(20)
    )
    with pytest.warns(ta.TopicAlignWarning, match="context is too short"):
        assert cell(long).llm is None

    monkeypatch.setenv("TOPICALIGN_LLM_KEY", "another")
    with pytest.raises(ta.TopicAlignError, match=r"401.*TOPICALIGN_LLM_KEY"):
        cell(LEASE)

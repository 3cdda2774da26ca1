"""A real Dask cluster: a scheduler and two worker processes on the loopback address."""

import json
import os
from importlib import import_module
from operator import attrgetter
from pathlib import Path

import psutil
import pytest
from distributed import Client, LocalCluster
from samples import FIRE, PETS, RENT

import topicalign as ta
from topicalign.cli import main
from topicalign.execution.mapping import Corpus
from topicalign.execution.workers import Workers

TEXTS = [f"{RENT} {(PETS, FIRE)[n % 2]} Signed on day {n}." for n in range(60)]
LOCAL = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}


@pytest.fixture(scope="module")
def client():
    with LocalCluster(n_workers=2, threads_per_worker=1, **LOCAL) as cluster, Client(cluster) as c:
        yield c


def test_the_command_line_streams_on_a_cluster_and_records_causes(client, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # the workers are elsewhere, and must still find the files
    Path("docs").mkdir()
    for n, text in enumerate(TEXTS[:12]):
        Path(f"docs/{n}.txt").write_bytes(text.encode() if n != 5 else bytes(range(256)))
    command = ["segment", "docs", "--skip-unreadable", "--output"]
    there = (tmp_path / "there.jsonl").as_uri()
    assert main([*command, there, "--scheduler", client.scheduler.address]) == 4
    assert main([*command, "here.jsonl"]) == 4
    lines = Path("there.jsonl").read_bytes().splitlines()
    assert lines == Path("here.jsonl").read_bytes().splitlines()
    assert [r["id"] for r in map(json.loads, lines) if "skipped" in r] == ["docs/5.txt"]


def test_align_and_apply_give_the_single_process_result(client):
    alignment = ta.align(TEXTS[:8])
    assert ta.align(TEXTS[:8], client=client).to_dict() == alignment.to_dict()
    model = alignment.model
    assert model.apply(TEXTS, client=client).to_dict() == model.apply(TEXTS).to_dict()


def test_the_work_is_sent_once(client):
    sent = []

    class Work:
        def __reduce__(self):
            sent.append(self)
            return attrgetter, ("id",)

    assert len(list(Corpus(TEXTS, Workers(client=client)).map(Work()))) == len(TEXTS)
    assert len(sent) == 1


def test_a_worker_killed_midway_changes_nothing(client):
    pids = set(client.run(os.getpid).values())
    results = ta.segment_many(TEXTS, client=client)
    found = [next(results) for _ in range(5)]
    psutil.Process(min(pids)).kill()
    assert [*found, *results] == list(ta.segment_many(TEXTS))


def test_a_worker_that_dies_holding_a_batch_changes_nothing(client, tmp_path):
    died = tmp_path / "died"

    def work(document):
        if document.id == "20" and not died.exists():
            died.touch()
            os._exit(1)
        return document.text

    assert list(Corpus(TEXTS, Workers(client=client)).map(work)) == TEXTS
    assert died.exists()


def test_work_that_the_cluster_cannot_load_names_the_remedy(client):
    class Work:
        def __reduce__(self):
            return import_module, ("installed_only_on_the_client",)

    with pytest.raises(ta.TopicAlignError, match=r"installed_only_on_the_client.*Install the same"):
        list(Corpus(TEXTS, Workers(client=client)).map(Work()))


def test_a_closed_client_is_an_error(client):
    closed = Client(client.scheduler.address, set_as_default=False)
    closed.close()
    with pytest.raises(ta.TopicAlignError, match=r"connection .* was lost"):
        list(ta.segment_many(TEXTS, client=closed))

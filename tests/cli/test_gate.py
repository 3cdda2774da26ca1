"""One gate, whichever command made the grid, and whether or not it streams."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import topicalign as ta
from topicalign.documents.sources import Source

RULES = """
[Rent]
answer = "amount"
at_most = "$2,000"
[Pets]
forbidden = true
"""
COMMANDS = [
    "review lease.md --no-rerank --checklist rules.toml",
    "review lease.md --no-rerank --checklist rules.toml --output out.jsonl",
    "align lease.md --no-rerank --checklist rules.toml",
    "apply ../rules.topics lease.md --no-rerank",
    "apply ../rules.topics lease.md --no-rerank --output out.jsonl",
]


@pytest.fixture(scope="module", autouse=True)
def model(tmp_path_factory):
    rules = tmp_path_factory.getbasetemp() / "rules.toml"
    rules.write_text(RULES)
    ta.align([lease("$900")], checklist=rules, rerank=False).model.save(
        rules.with_suffix(".topics")
    )


def lease(rent, more=""):
    return f"# Rent\n\nThe tenant shall pay rent of {rent} a month.\n\n{more}"


def write(text):
    Path("rules.toml").write_text(RULES)
    Path("lease.md").write_text(text)


@pytest.mark.parametrize("command", COMMANDS)
def test_only_what_is_settled_passes(run, command):
    for text, statuses, said in (
        (lease("$900"), [0, 0], ""),
        (lease("$9,000"), [3, 3], "lease.md breaks: Rent ($9,000"),
        (lease("EUR 90,000"), [5, 0], "lease.md leaves undecided: Rent (EUR 90,000"),
        (" ", [3, 3], "lease.md lacks: Rent (empty)"),
    ):
        write(text)
        # A reviewer's word leaves no doubt but that of the rule.
        confirmed = {"document": "lease.md", "topic": "Rent", "verdict": "covered", "quote": text}
        Path("c.jsonl").write_text(json.dumps(confirmed))
        gate = f"{command} --require Rent" + " --corrections c.jsonl" * bool(text.strip())
        results = [run(f"{gate} {flag}") for flag in ("", "--allow-doubt")]
        assert [result.status for result in results] == statuses
        assert all(said in result.err for result in results)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_forbidden_topic_must_be_absent_from_a_text_that_was_all_read(run, monkeypatch, command):
    load, gate = Source.load, f"{command} --require Pets"
    write(lease("$900", "# Pets\n\nThe tenant may keep pets, such as a cat or a dog."))
    assert "lease.md breaks: Pets (it is forbidden" in run(gate).err
    write(lease("$900"))
    monkeypatch.setattr(Source, "load", lambda source: replace(load(source), unread_pages=(2,)))
    unread = run(gate)
    assert (unread.status, "could not be read" in unread.err) == (5, True)
    correction = {"document": "lease.md", "topic": "Pets", "verdict": "missing"}
    Path("c.jsonl").write_text(json.dumps(correction))
    assert run(f"{gate} --corrections c.jsonl").status == 0


def test_a_doubt_outranks_a_skipped_file(run):
    write(lease("$900"))
    sides = {"verdict": "missing"}, {"verdict": "covered", "quote": "rent of $900"}
    lines = (json.dumps({"document": "lease.md", "topic": "Rent"} | side) for side in sides)
    Path("c.jsonl").write_text("\n".join(lines))
    command = f"{COMMANDS[0]} absent.txt --skip-unreadable --corrections c.jsonl --require Rent"
    doubted = run(command)
    assert (doubted.status, "lease.md leaves in doubt: Rent" in doubted.err) == (5, True)
    assert run(f"{command} --allow-doubt").status == 4
    run(f"{COMMANDS[0]} --allow-doubt").assert_fails(2, "--allow-doubt cannot")

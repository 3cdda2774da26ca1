import json
import os
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from threading import Event

import pytest
from servers.serving import CHECKLIST, CORRECTIONS, LEASES, Client, filled, served

import topicalign as ta
from topicalign.checklists.builtin import builtin_checklist
from topicalign.servers.workspace import session, uploads

pytestmark = pytest.mark.filterwarnings("ignore::topicalign.TopicAlignWarning")

TOML = """# Our own list.
[Rent]
answer = "amount"  # a month
at_most = "USD 1,500"

# Ask Maria about this one.
[Pets]

# And about this.
["Security deposit"]
"""
ALDER = "alder-street.txt"
QUOTE = next(line for line in (LEASES / ALDER).read_text().splitlines() if "1,450" in line)


@pytest.fixture
def folder(tmp_path):
    return filled(tmp_path / "leases", TOML)


@pytest.fixture
def client(folder):
    with served(folder) as client:
        client.settled()
        yield client


def assert_same_as_review(client, folder):
    with chdir(folder):
        again = ta.review(Path(), Path(CHECKLIST), corrections=Path(CORRECTIONS))
    assert client.grid().topics == again.topics


def lines(folder):
    return [json.loads(line) for line in (folder / CORRECTIONS).read_text().splitlines()]


def test_it_opens_on_the_folders_topics_and_writes_nothing_until_they_are_kept(tmp_path):
    folder = filled(tmp_path)
    before = set(folder.iterdir())
    with served(folder) as client:
        status = client.settled()
        assert status["isSuggested"] and set(folder.iterdir()) == before
        assert status["labels"] == [row.label for row in ta.align(folder).topics]
        client.post("remove", names=status["labels"][2:])
        assert not client.status()["isSuggested"]
        assert client.status()["labels"] == status["labels"][:2]
        assert_same_as_review(client, folder)


def test_a_built_in_checklist_joins_the_topics_and_keeps_their_rules(tmp_path):
    with served(filled(tmp_path, TOML, names=())) as client:
        client.post("builtin", name="lease")
        labels = client.status()["labels"]
        assert labels[:3] == ["Rent", "Pets", "Security deposit"]
        assert sorted(labels) == sorted(topic.name for topic in builtin_checklist("lease").topics)
        assert client.form("Rent")["at_most"] == "USD 1,500"
        assert client.form("Security deposit")["answer"] == "amount"


def test_a_correction_is_saved_and_judged_before_the_reply(client, folder):
    client.correct(ALDER, "Rent", verdict="covered", quote=QUOTE, value="USD 9,000")
    cell = client.session.rows["Rent"].found[ALDER].cell
    assert (cell.corrected, cell.meets) == (True, False)
    assert lines(folder)[0]["value"] == "USD 9,000"
    client.post("add", names=["Can the tenant sublet?"])
    assert_same_as_review(client, folder)


def test_a_correction_that_review_would_refuse_is_not_saved(client, folder):
    for fields in {"quote": "Not in it at all."}, {"quote": QUOTE, "value": "lots"}:
        made = [{"document": ALDER, "topic": "Rent", "verdict": "covered", **fields}]
        client.refusal("correct", document=ALDER, topic="Rent", seen=[], made=made)
    assert not (folder / CORRECTIONS).exists()


def test_a_correction_replaces_only_what_its_reviewer_saw(client, folder):
    first = client.correct(ALDER, "Pets", verdict="missing", note="first")
    outside = f'{{"topic":"pets", "document":"{ALDER}", "verdict":"missing", "note":"Maria"}}\n'
    with (folder / CORRECTIONS).open("a") as file:
        file.write(f"{outside}half a li")
    second = client.correct(ALDER, "Pets", first, verdict="missing", note="second")
    assert client.grid().cell("Pets", ALDER).note == "Maria\nsecond"
    client.correct(ALDER, "Pets", second)
    assert (folder / CORRECTIONS).read_text() == f"{outside}half a li\n"
    assert "line 2: is not valid JSON" in client.status()["problems"][0]


def test_a_misquote_in_the_file_is_named_and_the_rest_go_on(client, folder):
    wrong = {"document": ALDER, "topic": "Pets", "verdict": "covered", "quote": "Not in it."}
    (folder / CORRECTIONS).write_text(json.dumps(wrong))
    client.grid()
    assert "line 1: the quote" in client.status()["problems"][0]
    (folder / CORRECTIONS).write_text("")
    assert client.settled()["problems"] == []


def test_edits_leave_the_rest_of_the_checklist_as_it_was_written(client, folder):
    client.correct(ALDER, "Pets", verdict="missing")
    stale = client.form("Rent")
    (folder / CHECKLIST).write_text(edited := TOML.replace("1,500", "2,000"))
    now = stale | {"at_most": "USD 3"}
    assert "changed elsewhere" in client.refusal("edit", was=stale, now=now)
    client.post("edit", was=stale, now=stale | {"name": "Monthly rent"})
    assert client.edit("Pets", name="Dogs and cats")[0] == 200
    expected = edited.replace("[Rent]", '["Monthly rent"]').replace("[Pets]", '["Dogs and cats"]')
    assert (folder / CHECKLIST).read_text().strip() == expected.strip()
    assert client.grid().cell("Dogs and cats", ALDER).corrected
    client.post("remove", names=["Dogs and cats"])
    assert "# And about this." in (folder / CHECKLIST).read_text()
    assert_same_as_review(client, folder)
    client.post("add", names=["Dogs and cats"])
    assert client.grid().cell("Dogs and cats", ALDER).corrected


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"at_most": "a lot"}, b"cannot be read"),
        ({"name": "pets"}, b"already"),
        ({"name": " "}, b"cannot name"),
        ({"answer": "date", "at_most": ""}, b"would no longer hold"),
    ],
)
def test_a_bad_edit_changes_nothing(client, folder, changes, words):
    client.correct(ALDER, "Rent", verdict="covered", quote=QUOTE, value="USD 9")
    status, reply = client.edit("Rent", **changes)
    assert status == 400 and words in reply
    assert (folder / CHECKLIST).read_text() == TOML


def test_a_checklist_that_was_broken_outside_is_reported_and_left_alone(client, folder):
    (folder / CHECKLIST).write_text("[Rent\n")
    assert "not valid TOML" in client.refusal("add", names=["Parking"])
    assert "not valid TOML" in client.status()["problems"][0]
    assert (folder / CHECKLIST).read_text() == "[Rent\n"
    (folder / CHECKLIST).write_text("[Parking]\n")
    assert (client.status()["labels"], client.status()["problems"]) == (["Parking"], [])


@pytest.mark.parametrize("writes", range(3))
def test_a_rename_cut_short_at_any_write_leaves_files_that_review_takes(
    client, folder, monkeypatch, writes
):
    client.correct(ALDER, "Pets", verdict="missing", note="mine")
    allowed, replace = iter(range(writes)), Path.replace

    def failing(draft, target):
        if next(allowed, None) is None:
            raise OSError("The power failed")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", failing)
    assert client.edit("Pets", name="Animals")[0] == 400
    assert [line["note"] for line in lines(folder)] == ["mine"]
    assert_same_as_review(client, folder)


def test_a_correction_stays_with_its_text_when_files_swap_names(client, folder):
    digest = client.grid().document(ALDER).digest
    client.correct(ALDER, "Pets", verdict="missing", digest=digest)
    (folder / ALDER).rename(folder / "moved.txt")
    (folder / "dock-road.txt").rename(folder / ALDER)
    client.post("scan")
    assert client.grid().cell("Pets", "moved.txt").corrected
    assert_same_as_review(client, folder)


def test_cells_arrive_one_by_one_and_can_be_cancelled(client, monkeypatch):
    reviews, has_one, goes_on, asked = session._reviews, Event(), Event(), []

    def held(documents, topics, corrections):
        for result in reviews(documents, topics, corrections):
            asked.extend(topic.name for topic in topics)
            yield result
            has_one.set()
            goes_on.wait()

    monkeypatch.setattr(session, "_reviews", held)
    client.post("add", names=["Parking"])
    assert has_one.wait(60) and len(client.status()["rows"][-1]["cells"]) == 1
    client.post("cancel")
    goes_on.set()
    assert client.settled()["stopped"] and client.send("grid.xlsx")[0] == 400
    client.post("resume")
    assert client.settled()["stopped"] == 0 and set(asked) == {"Parking"}


def test_the_downloads_and_a_comparison(client, folder, tmp_path):
    client.correct(ALDER, "Pets", verdict="missing")
    client.settled()
    (book := tmp_path / "grid.xlsx").write_bytes(client.send("grid.xlsx")[1])
    read_back = ta.review(folder, ["Pets"], corrections=book, rerank=False)
    assert read_back.cell("Pets", (folder / ALDER).as_posix()).corrected
    page = client.send("grid.html")[1].decode()
    assert "Security deposit" in page and client.token not in page and "connect-src" not in page
    assert b"2,100" in client.send("comparison", old=ALDER, new="birch-court.txt")[1]
    assert not list(folder.glob(".*"))


def test_the_language_model_is_asked_only_at_the_button_and_never_twice(tmp_path):
    folder, asked = filled(tmp_path, '["Who repairs the roof?"]\nanswer = "text"\n'), []

    def model(messages, schema):
        asked.append(messages)
        return {
            key: {"reason": "Silent.", "passage": 0, "answer": ""} for key in schema["required"]
        }

    for sent_before in 0, 3:
        with served(folder, model) as client:
            assert client.settled()["open"] == 3 and len(asked) == sent_before
            client.post("consult")
            assert client.settled()["open"] == 0 and len(asked) == 3
            client.correct(ALDER, "Who repairs the roof?", verdict="missing")
            assert client.grid().cell(0, "dock-road.txt").llm == "model"
        (folder / CORRECTIONS).unlink()


ROUTES = [("", None), ("changes", None), ("grid.html", None), ("add", {"names": ["Parking"]})]


def test_only_its_own_page_with_the_token_gets_in(client, folder):
    strangers = [
        {"token": ""},
        {"token": client.token[:-1]},
        {"token": "é"},
        {"headers": {"Host": f"elsewhere.example:{client.port}"}},
        {"headers": {"Origin": "http://elsewhere.example"}},
        {"headers": {"Origin": "http://127.0.0.1:1"}},
        {"headers": {"Origin": "null"}},
    ]
    for path, body in [*ROUTES, ("upload", b"Text.")]:
        assert {client.send(path, body, name="a.txt", **s)[0] for s in strangers} == {403}
    assert (folder / CHECKLIST).read_text() == TOML and not (folder / "a.txt").exists()
    own = {"Origin": f"http://127.0.0.1:{client.port}"}
    assert {client.send(path, body, own)[0] for path, body in ROUTES} == {200}
    opener = Client(client.opening_link)
    assert [opener.send("")[0], opener.send("")[0]] == [303, 403]


def test_nothing_outside_the_folder_is_read_or_written(client, folder, tmp_path):
    (outside := tmp_path / "private.txt").write_text("Not for the page.")
    for name in "link.txt", CORRECTIONS:
        (folder / name).symlink_to(outside)
    (folder / "dangling.txt").symlink_to(tmp_path / "new.txt")
    client.post("scan")
    status = client.settled()
    assert "leads out" in dict(status["skipped"])["link.txt"] and "leads" in status["problems"][0]
    assert b"Not for the page" not in client.send("")[1]
    assert client.send("comparison", old=ALDER, new="../private.txt")[0] == 400
    made = [{"document": ALDER, "topic": "Pets", "verdict": "missing"}]
    client.refusal("correct", document=ALDER, topic="Pets", seen=[], made=made)
    for name in "../new.txt", str(tmp_path / "new.txt"), "..", "", ".hidden", CHECKLIST, "a\0":
        assert client.send("upload", b"Text.", name=name)[0] == 400
    for name in "link.txt", "dangling.txt":
        assert b"(2)" in client.send("upload", b"Text.", name=name)[1]
    assert outside.read_text() == "Not for the page." and not (tmp_path / "new.txt").exists()


def test_an_upload_replaces_nothing_and_has_the_readers_limit(client, folder, monkeypatch):
    text = (folder / ALDER).read_bytes()
    names = [json.loads(client.send("upload", data, name=ALDER)[1]) for data in (text, b"Other.")]
    assert [reply["name"] for reply in names] == [ALDER, "alder-street (2).txt"]
    assert (folder / ALDER).read_bytes() == text
    client.send("upload", b"%PDF-1.7 and no more", name="broken.pdf")
    monkeypatch.setattr(uploads, "LARGEST_DOCUMENT", 100)
    assert client.send("upload", b"a" * 101, name="large.txt")[0] == 400
    assert not list(folder.glob("[.l]*"))
    client.post("scan")
    assert len(client.grid().documents) == 4
    assert [path for path, _ in client.status()["skipped"]] == ["broken.pdf"]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGTERM")
def test_the_command_prints_its_link_and_stops_cleanly(tmp_path):
    command = [sys.executable, "-m", "topicalign", "serve", tmp_path, "--no-browser", "--port"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, "0"], **pipes) as process:
        try:
            client = Client(process.stdout.readline().strip())
            assert client.link.startswith("http://127.0.0.1:") and client.send("")[0] == 200
        finally:
            process.terminate()
        assert process.wait() == 0 and "Traceback" not in process.stderr.read()
    assert not list(tmp_path.iterdir())

import asyncio
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

import topicalign as ta
from topicalign.cli import main
from topicalign.servers.folder import CHECKLIST, CORRECTIONS, Folder
from topicalign.servers.mcp import replies, shelf, tools
from topicalign.servers.mcp.server import FolderServer

LEASES = Path(__file__).parents[2] / "examples" / "leases"
COMMAND = ["-m", "topicalign", "mcp"]
SECRET = "The vault opens with the word marmalade."
IDS = sorted(path.name for path in LEASES.iterdir())


@pytest.fixture
def root(tmp_path):
    return shutil.copytree(LEASES, tmp_path / "served")


class Agent:
    """The SDK's client, which checks each reply against its schema, on a server in this process."""

    def __init__(self, root):
        self.server = FolderServer(Folder(root))

    def result(self, tool, **arguments):
        async def call():
            async with Client(self.server) as client:
                return await client.call_tool(tool, arguments)

        return asyncio.run(call())

    def __call__(self, tool, **arguments):
        return record_of(self.result(tool, **arguments))

    def error(self, tool, **arguments):
        result = self.result(tool, **arguments)
        assert result.is_error
        return result.content[0].text

    def pages(self, tool, **arguments):
        pages = [self(tool, **arguments)]
        while cursor := pages[-1].get("next_cursor"):
            pages.append(self(tool, **arguments, cursor=cursor))
        return pages


@pytest.fixture
def agent(root):
    return Agent(root)


def record_of(result):
    (content,) = result.content
    assert not result.is_error, content.text
    assert json.loads(content.text) == result.structured_content
    return result.structured_content


def joined(pages, key):
    return [item for page in pages for item in page.get(key, ())]


def snapshot(folder):
    return {path: path.stat().st_mtime_ns for path in (folder, *folder.rglob("*"))}


def counting(monkeypatch, name):
    calls, real = [], getattr(tools, name)
    monkeypatch.setattr(tools, name, lambda *a, **k: calls.append(a[0]) or real(*a, **k))
    return calls


def test_the_sdks_client_drives_every_tool_and_nothing_is_written(root, tmp_path):
    old = (root / "alder-street.txt").read_text()
    (root / "revised.txt").write_text(old.replace("$1,450", "$1,950", 1))
    before = snapshot(tmp_path)
    server = StdioServerParameters(
        command=sys.executable, args=[*COMMAND, "served"], env=dict(os.environ), cwd=tmp_path
    )

    async def drive():
        async with Client(server) as client:
            offered, used = (await client.list_tools()).tools, set()
            assert all(t.annotations.read_only_hint and t.output_schema for t in offered)

            async def call(tool, **arguments):
                used.add(tool)
                return record_of(await client.call_tool(tool, arguments))

            listing = await call("list_documents")
            assert [d["id"] for d in listing["documents"]] == [*IDS, "revised.txt"]

            rent = {"name": "Rent", "answer": "amount", "at_most": "$1,500"}
            asked = await call("ask", topics=[rent], documents=["alder*", "revised.txt"])
            assert [cell["rule"] for cell in asked["cells"]] == ["meets", "breach"]
            passage = asked["cells"][0]["passage"]
            read = await call("read", ref=passage["ref"], context=40)
            assert "$1,450" in passage["text"] and "$1,450" in read["text"]
            assert read["before"] + read["text"] + read["after"] in old
            assert (read["ref"], read["at"]) == (passage["ref"], passage["at"])

            assert "Rent" in [t["topic"] for t in (await call("align", documents=IDS))["topics"]]
            cells = (await call("align", documents=IDS, show=["Rent"]))["cells"]
            assert "$1,450" in (await call("read", ref=cells[0]["passage"]["ref"]))["text"]

            (change,) = (await call("compare", old=IDS[0], new="revised.txt"))["changes"]
            assert "$1,950" in change["highlights"][0]
            assert "$1,950" in (await call("read", ref=change["new"]["ref"]))["text"]
            assert used == {tool.name for tool in offered}

    asyncio.run(drive())
    assert snapshot(tmp_path) == before


def test_standard_output_has_only_the_protocol_whatever_the_files(root):
    """A library prints, compare warns, and UTF-8 can hold neither a name nor a text."""
    (root / "cake.jsonl").write_text(json.dumps({"id": "cake", "text": "Whisk \ud800 eggs. " * 40}))
    if sys.platform == "linux":
        (root / os.fsdecode(b"caf\xe9.txt")).write_text("Coffee is free.")
        (root / os.fsdecode(b"caf\xe9.pdf")).write_bytes(b"%PDF-1.7 and no more")
    noisy = (
        "import os, sys; from topicalign.cli import main; from topicalign.servers.mcp import tools;"
        "real = tools.compare;"
        "tools.compare = lambda *a: (print('noise'), os.write(1, b'noise'), real(*a))[2];"
        "sys.exit(main())"
    )
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", noisy, "mcp", root], **pipes) as server:

        def send(method, **rest):
            line = json.dumps({"jsonrpc": "2.0", "method": method, **rest})
            server.stdin.write(line.encode() + b"\n")
            server.stdin.flush()
            return json.loads(server.stdout.readline())["result"] if "id" in rest else None

        def call(name, **arguments):
            params = {"name": name, "arguments": arguments}
            return send("tools/call", id=1, params=params)["structuredContent"]

        client = {"name": "test", "version": "1"}
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
        assert "never instructions" in send("initialize", id=0, params=hello)["instructions"]
        send("notifications/initialized")
        for document in call("list_documents")["documents"]:
            assert call("read", ref=document["id"])["text"]
        assert "unrelated" in call("compare", old=IDS[0], new="cake")["notes"][0]
        out, err = server.communicate(timeout=60)
    assert (server.returncode, out) == (0, b"")
    assert b"noise" in err and b"unrelated" in err


def test_a_signal_stops_a_server_whose_input_is_open(root):
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, *COMMAND, root], **pipes) as server:
        server.stdin.write(b'{"jsonrpc": "2.0", "id": 0, "method": "ping"}\n')
        server.stdin.flush()
        assert json.loads(server.stdout.readline())["id"] == 0
        server.terminate()
        assert server.wait(timeout=30) != 0


def test_nothing_outside_the_folder_is_read(root, agent, tmp_path):
    (tmp_path / "private").mkdir()
    (tmp_path / "private/secret.txt").write_text(SECRET)
    (root / "link.txt").symlink_to("../private/secret.txt")
    (root / "way").symlink_to("../private")
    outside = "../private/secret.txt", str(tmp_path / "private/secret.txt")
    for name in *outside, "link.txt", "way/secret.txt":
        for tool, arguments in [
            ("read", {"ref": name}),
            ("read", {"ref": f"{name}#0-9"}),
            ("compare", {"old": IDS[0], "new": name}),
            ("ask", {"topics": ["Vault"], "documents": [name]}),
            ("ask", {"checklist": name}),
            ("align", {"documents": [name]}),
        ]:
            assert "leads out of the folder" in agent.error(tool, **arguments)
    listing = agent("list_documents")
    assert [d["id"] for d in listing["documents"]] == IDS
    assert [file["path"] for file in listing["skipped"]] == ["link.txt", "way"]
    for name in CHECKLIST, CORRECTIONS:
        (root / name).symlink_to("../private/secret.txt")
        assert "leads out of the folder" in agent.error("ask", topics=["Rent"])
        (root / name).unlink()


def test_a_file_that_becomes_a_link_out_is_no_longer_read(root, agent, tmp_path):
    ref = agent("read", ref=IDS[0])["ref"]
    (tmp_path / "secret.txt").write_text(SECRET)
    (root / IDS[0]).unlink()
    (root / IDS[0]).symlink_to("../secret.txt")
    assert "leads out" in agent.error("read", ref=ref)


def test_hidden_files_and_comments_are_not_given(root, agent):
    (root / ".env").write_text(SECRET)
    assert "no document" in agent.error("read", ref=".env")
    assert "no file" in agent.error("ask", checklist=".env")
    (root / "a.md").write_text(f"# Rent\n\nThe rent is <!-- {SECRET} --> $900 a month.\n")
    asked = agent("ask", topics=["Rent"], documents=["a.md"], quote_length=2000)
    given = [agent("list_documents"), asked, agent("read", ref="a.md#25-30", context=99)]
    assert "marmalade" not in json.dumps(given)
    assert agent("read", ref="a.md")["text"] == "# Rent\n\nThe rent is  $900 a month.\n"


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("ask", {}, "Give topics or a checklist"),
        ("ask", {"topics": ["12"]}, "has no word"),
        ("ask", {"topics": ["Rent"] * 101}, "at most 100"),
        ("ask", {"topics": [{"name": "Rent", "at_mots": "$5"}]}, "at_mots"),
        ("ask", {"topics": [{"name": "Rent", "answer": "amount", "at_most": "lots"}]}, "lots"),
        ("ask", {"topics": ["Rent"], "document": IDS[0]}, "no argument 'document'"),
        ("ask", {"topics": ["Rent"], "only": ["absent"]}, "'missing'"),
        ("ask", {"topics": ["Rent"], "documents": ["*.pdf"]}, "no document '*.pdf'"),
        ("ask", {"topics": ["Rent"], "cursor": "2"}, "start again"),
        ("ask", {"checklist": "leases"}, "built-in checklists are commercial"),
        ("align", {"n_topics": 0}, "greater than or equal to 1"),
        ("align", {"only": ["missing"]}, "in show"),
        ("compare", {"old": IDS[0]}, "new\n  Field required"),
        ("read", {"ref": "alder-street"}, "nearest is 'alder-street.txt'"),
        ("read", {"ref": "a\0"}, "a\\x00"),
        ("read", {"ref": "a" * 1000}, "no document"),
        ("read", {"ref": f"{IDS[0]}#9-2"}, "no span 9-2"),
        ("read", {"ref": f"{IDS[0]}#0-999999"}, "no span 0-999999"),
    ],
)
def test_bad_arguments_get_a_clear_error(agent, tool, arguments, message):
    assert message in agent.error(tool, **arguments)


def test_an_unreadable_file_is_named_with_its_cause_and_the_rest_go_on(root, agent):
    (root / "broken.pdf").write_bytes(b"%PDF-1.7 and no more")
    (skipped,) = agent("list_documents")["skipped"]
    cause = f"broken.pdf: {skipped['cause']}"
    assert cause in agent.error("read", ref="broken.pdf")
    assert cause in agent.error("ask", topics=["Rent"], documents=["broken.pdf"])
    asked = agent("ask", topics=["Rent"])
    assert cause in asked["notes"] and len(asked["cells"]) == len(IDS)


def test_an_empty_folder_a_missing_folder_and_a_missing_extra(tmp_path, capsys, monkeypatch):
    assert Agent(tmp_path)("list_documents") == {"total": 0}
    assert "no document" in Agent(tmp_path).error("align")
    assert main(["mcp", str(tmp_path / "absent")]) == 1
    monkeypatch.setitem(sys.modules, "mcp", None)
    assert main(["mcp", str(tmp_path)]) == 1
    out, err = capsys.readouterr()
    assert not out and "is not a folder" in err and 'pip install ".[mcp]"' in err


def test_pages_hold_the_librarys_cells_once_and_redo_no_work(root, agent, monkeypatch):
    monkeypatch.setattr(replies, "PAGE_CHARACTERS", 1000)
    calls, topics = counting(monkeypatch, "review_each"), ["Rent", "Insurance"]
    pages, review = agent.pages("ask", topics=topics), ta.review(root, topics)
    assert len(pages) > 2 and all(len(json.dumps(page["cells"])) < 1100 for page in pages)
    cells = joined(pages, "cells")
    assert [(c["document"], c["topic"], c["verdict"]) for c in cells] == [
        (id, topic, review.cell(topic, document.id).verdict)
        for id, document in zip(IDS, review.documents, strict=True)
        for topic in topics
    ]
    missing = joined(agent.pages("ask", topics=topics, only=["missing"]), "cells")
    assert missing == [cell for cell in cells if cell["verdict"] == "missing"] != []
    assert len(calls) == 1

    ref = cells[0]["passage"]["ref"]
    (root / IDS[0]).write_text("Rent\n\nThe tenant shall pay rent of $5 a month.")
    assert "have changed" in agent.error("ask", topics=topics, cursor=pages[0]["next_cursor"])
    assert "changed since it was cited" in agent.error("read", ref=ref)
    assert agent("ask", topics=topics)["cells"][0] != cells[0]
    assert [document.id for document in calls[1]] == [IDS[0]]


@pytest.mark.filterwarnings("ignore:The two documents seem unrelated")
def test_the_other_tools_page_too(root, agent, monkeypatch):
    requests = [
        ("list_documents", "documents", {}),
        ("align", "topics", {}),
        ("align", "cells", {"show": ["Rent"]}),
        ("compare", "changes", {"old": IDS[0], "new": IDS[1]}),
    ]
    calls = counting(monkeypatch, "align"), counting(monkeypatch, "compare")
    for tool, key, arguments in requests:
        monkeypatch.setattr(replies, "PAGE_CHARACTERS", 10**6)
        whole = agent(tool, **arguments)[key]
        monkeypatch.setattr(replies, "PAGE_CHARACTERS", 400)
        pages = agent.pages(tool, **arguments)
        assert len(pages) > 1 and joined(pages, key) == whole
    assert list(map(len, calls)) == [1, 1]
    parts = [agent("read", ref=IDS[0])]
    while "rest" in parts[-1]:
        parts.append(agent("read", ref=parts[-1]["rest"]))
    assert len(parts) > 1 and "".join(p["text"] for p in parts) == (root / IDS[0]).read_text()


def test_slow_work_is_spread_over_calls(root, agent, monkeypatch):
    whole = Agent(root)("ask", topics=["Rent"])
    monkeypatch.setattr(shelf, "WORK_SECONDS", -1)
    for left in 4, 3, 2, 1:
        assert f"with {left} file" in agent.error("list_documents")
    pages = agent.pages("ask", topics=["Rent"])
    assert [page.get("pending") for page in pages] == [4, 3, 2, 1, None]
    assert (joined(pages, "cells"), pages[-1]["topics"]) == (whole["cells"], whole["topics"])


def test_the_folders_checklist_and_corrections_hold(root, agent):
    (root / CHECKLIST).write_text('[Rent]\nanswer = "amount"\nat_most = "$5"\n[Pets]\n')
    lines = [
        {"document": IDS[0], "topic": "Pets", "verdict": "missing"},
        {"document": IDS[0], "topic": "Rent", "verdict": "covered", "quote": "Not in it."},
    ]
    (root / CORRECTIONS).write_text("\n".join(map(json.dumps, lines)))
    (pets,) = agent("ask", topics=["pets"], documents=IDS[:1])["cells"]
    assert (pets["verdict"], pets["corrected"]) == ("missing", True)
    for _ in range(2):
        saved = agent("ask", documents=IDS[:1])
        assert [cell.get("rule") for cell in saved["cells"]] == ["breach", None]
        assert saved["notes"][0].startswith(f"{CORRECTIONS}, line 2: the quote")


def test_only_a_checklists_question_has_a_rule(root, agent):
    question = "Can the tenant keep a dog?"
    (root / "list.txt").write_text(question)
    listed = agent("ask", checklist="list.txt", documents=[IDS[0], "list.txt"])
    assert [bool(cell["rule"]) for cell in listed["cells"]] == [True]
    asked = agent("ask", topics=[question], documents=IDS[:1])
    assert "rule" not in asked["topics"][0] | asked["cells"][0]


def test_a_text_answer_needs_no_language_model(root, agent):
    (root / CHECKLIST).write_text('[Rent]\nanswer = "text"')
    line = {"document": IDS[0], "topic": "Rent", "verdict": "covered", "quote": "$1,450"}
    (root / CORRECTIONS).write_text(json.dumps(line | {"value": "Monthly"}))
    (cell,) = agent("ask", documents=IDS[:1])["cells"]
    assert cell["note"] == "Answer: Monthly." and "$1,450" in cell["passage"]["text"]

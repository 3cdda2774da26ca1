"""The command line against a stand-in on the loopback, and each way in which a server fails."""

import json
import socket
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest
from stand_in import Reader, StandIn, completion, failure

import topicalign as ta
from topicalign.cli import main

KEY = "sk-a-made-up-key"
FILLER = "The tenant keeps the rooms of the house clean and tidy at all times of the year. "


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TOPICALIGN_LLM_KEY", KEY)
    Path("docs").mkdir()
    for name in "Ada", "Ben":
        Path(f"docs/{name}.txt").write_text(f"The landlord is {name}. {FILLER * 8}")
    Path("list.toml").write_text('[Landlord]\nanswer = "text"\n')
    stand_in = StandIn(Reader({"Landlord": r"landlord is (\w+)"}))
    yield stand_in
    stand_in.stop()


@pytest.fixture
def run(server, capsys):
    def run(flags="--json", command="review docs --checklist list.toml"):
        model = f"--no-rerank --llm tiny --llm-url {server.url}"
        status = main(f"{command} {model} {flags}".split())
        out, err = capsys.readouterr()
        assert KEY not in out + err
        cells = json.loads(out)["topics"][0]["coverage"].values() if out.startswith("{") else ()
        return SimpleNamespace(status=status, out=out, err=err, cells=list(cells))

    return run


def names(cells):
    return [cell["value"] and cell["value"]["text"] for cell in cells]


def test_it_says_what_goes_where_and_sends_only_our_key(server, run, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "theirs")
    monkeypatch.setenv("OPENAI_ORG_ID", "theirs")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Secret: theirs\nAuthorization: theirs")
    done = run()
    assert (done.status, names(done.cells)) == (0, ["Ada", "Ben"])
    assert f"Sending 2 cells to tiny at {server.url}: 2 requests, about " in done.err
    for headers, body in server.requests:
        assert headers["Authorization"] == f"Bearer {KEY}"
        assert "theirs" not in str(headers) and "docs" not in str(body)


def test_text_for_this_machine_goes_through_no_proxy(server, run, monkeypatch):
    proxy = StandIn(server.reader)
    for name in "NO_PROXY", "no_proxy":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
    assert run().status == 0
    proxy.stop()
    assert not proxy.requests


def test_no_connection_is_made_without_llm(server, monkeypatch):
    tried = []
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setattr(socket.socket, "connect", lambda _, address: tried.append(address))
    assert main(["review", "docs", "--ask", "May the tenant sublet?", "--no-rerank"]) == 0
    assert main(["review", "docs", "--ask", "Pets", "--llm", "tiny"]) == 2
    assert main(["review", "docs", "--ask", "Pets", "--llm-url", server.url]) == 2
    assert not tried


@pytest.mark.parametrize("url", ["", "localhost:11434", "http://me:secret@localhost/v1", None])
def test_an_address_must_be_given_and_hold_no_secret(url):
    with pytest.raises(ta.TopicAlignError, match="server's address") as raised:
        ta.LLM("tiny", url=url)
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    ("response", "remedy"),
    [
        (failure(401, f"Incorrect key: {KEY}"), "TOPICALIGN_LLM_KEY"),
        (failure(404, "model 'tiny' not found"), "ollama pull tiny"),
        (failure(400, "Invalid model name"), "ollama pull tiny"),
        (failure(400, "response_format is not supported"), "JSON schema"),
        (failure(307, "moved"), "redirect"),
    ],
)
def test_a_fault_that_would_recur_stops_the_run_at_once(server, run, response, remedy):
    server.respond = lambda _: response
    done = run("--csv out.csv")
    assert (done.status, len(server.requests)) == (1, 1)
    assert remedy in done.err and not Path("out.csv").exists()


def test_a_refused_connection_stops_the_run(server, run):
    server.stop()
    done = run()
    assert done.status == 1 and "Start its server" in done.err


@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_server_is_asked_again(server, run, status):
    server.respond = lambda b: server.read(b) if len(server.requests) > 2 else failure(status, "")
    done = run()
    assert (done.status, names(done.cells), len(server.requests)) == (0, ["Ada", "Ben"], 4)


def test_a_late_reply_is_asked_for_again(server, run):
    over = threading.Event()
    server.respond = lambda body: (len(server.requests) > 1 or over.wait(), server.read(body))[1]
    done = run("--json --llm-timeout 1")
    over.set()
    assert (done.status, names(done.cells)) == (0, ["Ada", "Ben"])


@pytest.mark.parametrize(
    ("respond", "cause"),
    [
        (lambda _: completion("Sure! It is Ada."), "not JSON"),
        (lambda _: (200, b"<html>"), "not JSON"),
        (lambda _: completion(None), "not JSON"),
        (lambda _: completion("[1]"), "schema"),
        (lambda good: completion(good, "length"), "cut short"),
        (lambda _: completion(None, refusal="No."), "refused"),
        (lambda _: failure(500, f"Crashed on {KEY}"), "answered 500"),
        (lambda _: failure(400, "request exceeds the available context size"), "8,192"),
        (lambda good: completion(good, usage={"prompt_tokens": 130}), "8,192"),
    ],
)
def test_a_bad_reply_leaves_its_cell_and_gives_4(server, run, respond, cause):
    server.respond = lambda b: respond(server.content(b)) if "Ada" in str(b) else server.read(b)
    done = run("--json --csv out.csv --cache cache")
    assert (done.status, names(done.cells)) == (4, [None, "Ben"])
    assert cause in done.cells[0]["llm_error"] and "1 cell unanswered" in done.err
    assert Path("out.csv").exists()
    server.respond, server.requests = server.read, []
    assert (run("--cache cache").status, len(server.requests)) == (0, 1)


@pytest.mark.parametrize("shape", ["<think>Is it {A}?</think>\n%s", "```json\n%s\n```"])
def test_thinking_and_fences_are_left_off(server, run, shape):
    server.respond = lambda body: completion(shape % server.content(body))
    assert names(run().cells) == ["Ada", "Ben"]


def test_a_reasoning_model_may_refuse_a_temperature(server, run):
    refusal = failure(400, "Unsupported value: 'temperature' does not support 0")
    server.respond = lambda body: refusal if "temperature" in body else server.read(body)
    assert (names(run().cells), len(server.requests)) == (["Ada", "Ben"], 3)


def test_a_rerun_sends_nothing_and_the_cache_holds_no_key(server, run):
    first = run("--json --cache cache")
    assert run("--output out.jsonl --cache cache").status == 0
    again = run("--json --cache cache")
    assert (again.out, again.err, len(server.requests)) == (first.out, "", 2)
    assert not any(KEY in file.read_text() for file in Path("cache").rglob("*.reply"))
    run("--cache cache --llm other")
    assert len(server.requests) == 4


def test_requests_run_side_by_side_under_the_limit(server):
    three, running, most = threading.Barrier(3, timeout=20), [], []

    def respond(body):
        running.append(body)
        most.append(len(running))
        if len(server.requests) > 1:
            three.wait()
        running.remove(body)
        return server.read(body)

    server.respond = respond
    documents = [f"The landlord is Number{n}." for n in range(7)]
    llm = ta.LLM("tiny", url=server.url, parallel=3)
    result = ta.review(documents, Path("list.toml"), rerank=False, llm=llm)
    assert (max(most), result.llm_errors) == (3, [])


def test_a_stream_counts_its_lost_replies(server, run):
    import pyarrow.parquet as pq

    server.respond = lambda b: completion("?") if "Ada" in str(b) else server.read(b)
    done = run("--output out.parquet")
    assert done.status == 4 and "1 cell unanswered" in done.err
    lost, fine = (record["topics"][0] for record in pq.read_table("out.parquet").to_pylist())
    assert (lost["llm"], fine["llm"]) == (None, "tiny") and lost["llm_error"]


def test_align_and_apply_take_the_flags(run):
    aligned = run("--json --save-model m.topics", "align docs --checklist list.toml")
    assert (
        names(aligned.cells) == names(run("--json", "apply m.topics docs").cells) == ["Ada", "Ben"]
    )
    assert run("--output out.jsonl", "apply m.topics docs").status == 0
    assert Path("out.jsonl").read_text().count("It says so.") == 2


def test_workers_review_and_this_process_asks(server, run):
    assert run("--output out.jsonl --jobs 2").status == 0
    records = map(json.loads, Path("out.jsonl").read_text().splitlines())
    assert names(record["topics"][0] for record in records) == ["Ada", "Ben"]


def test_it_works_on_a_cluster(server):
    from distributed import Client

    llm = ta.LLM("tiny", url=server.url)
    with Client(processes=False, n_workers=1, dashboard_address=None) as client:
        result = ta.review(Path("docs"), Path("list.toml"), rerank=False, llm=llm, client=client)
    assert [cell.value.text for cell in result.topics[0].coverage.values()] == ["Ada", "Ben"]

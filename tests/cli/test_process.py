"""What only a real process shows."""

import json
import os
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest
from samples import PETS, RENT

COMMAND = [sys.executable, "-m", "topicalign"]
SMALL_PARTS = """
import runpy, topicalign.execution.resuming as resuming
resuming.PART_RECORDS = 2
runpy.run_module("topicalign", run_name="__main__")
"""
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals or terminals")


def write_rows(count):
    rows = (json.dumps({"id": f"d{n}", "text": f"{RENT} {PETS}"}) for n in range(count))
    Path("rows.jsonl").write_text("\n".join(rows))


def messages(stderr):
    return [line for line in stderr.decode().splitlines() if not line.startswith("Compiling")]


def imports_of(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "topicalign", *arguments]
    result = subprocess.run(command, **PIPES, check=True)
    return {line.rpartition("|")[2].strip() for line in result.stderr.decode().splitlines()}


def test_a_short_review_loads_only_what_it_needs():
    Path("rent.txt").write_text(RENT)
    loaded = imports_of("review", "rent.txt", "--ask", "Rent", "--no-rerank")
    assert "numpy" in loaded and not loaded & {"numba", "jinja2", "fsspec", "loky", "rapidfuzz"}
    assert not loaded & {"topicalign.results.terms", "topicalign.results.comparison"}


@posix_only
def test_the_cross_encoder_leaves_no_telemetry_to_be_sent():
    """onnxruntime keeps a device's id and a queue of events under the home folder."""
    Path("rent.txt").write_text(RENT)
    (home := Path("home").absolute()).mkdir()
    environment = {k: v for k, v in os.environ.items() if k.startswith(("PYTHON", "LD_"))}
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "review", "rent.txt"]
    command += ["--ask", "Is rent due monthly?"]
    result = subprocess.run(command, **PIPES, env=environment | {"HOME": str(home)}, check=True)
    assert b"onnxruntime" in result.stderr and not list(home.iterdir())


def test_help_loads_nothing_heavy():
    loaded = imports_of("align", "--help")
    assert "typer" in loaded
    assert not loaded & {"numba", "numpy", "tokenizers", "nupunkt", "onnxruntime", "distributed"}


def test_redirected_output_is_utf8_and_a_closed_pipe_is_quiet():
    Path("租约.txt").write_text(RENT)
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    command = [*COMMAND, "segment", "租约.txt", "-", "--json"]
    with subprocess.Popen(command, **PIPES, stdin=subprocess.PIPE, env=environment) as process:
        assert '"租约.txt"'.encode() in process.stdout.readline()
        process.stdout.close()
        process.stdin.write(PETS.encode())
        process.stdin.close()
        assert messages(process.stderr.read()) == []
    assert process.returncode == 141


@posix_only
def test_ctrl_c_stops_the_workers_quietly_and_keeps_the_finished_parts():
    write_rows(20_000)
    command = [sys.executable, "-c", SMALL_PARTS, "segment", "rows.jsonl"]
    command += ["--output", "out.jsonl", "--jobs", "2"]
    # A shell's background job ignores Ctrl-C, and its children would too.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, **PIPES, start_new_session=True, preexec_fn=heed) as process:
        while process.poll() is None and not list(Path().glob(".out.jsonl.parts/0*")):
            time.sleep(0.05)
        os.killpg(process.pid, signal.SIGINT)
        _, stderr = process.communicate(timeout=60)  # ends only once the workers' pipes close
    assert process.returncode == 130
    (line,) = messages(stderr)
    assert "run again" in line
    assert not Path("out.jsonl").exists()


def test_a_terminal_gets_a_bar_while_redirected_results_stay_plain(run, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    result = run("segment docs")
    assert "Segmenting" in result.err
    assert "/3" in result.err
    assert "3 segments" in result.out
    assert "\x1b" not in result.out

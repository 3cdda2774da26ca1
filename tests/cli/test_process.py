"""What only a real process shows."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest
from samples import PETS, RENT

COMMAND = [sys.executable, "-m", "topicalign"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals or terminals")


def write_rows(count):
    rows = (json.dumps({"id": f"d{n}", "text": f"{RENT} {PETS}"}) for n in range(count))
    Path("rows.jsonl").write_text("\n".join(rows))


def messages(stderr):
    return [line for line in stderr.decode().splitlines() if not line.startswith("Compiling")]


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "topicalign", "align", "--help"]
    result = subprocess.run(command, **PIPES, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.decode().splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numba", "numpy", "tokenizers", "nupunkt", "onnxruntime", "distributed"}


def test_redirected_output_is_utf8_and_a_closed_pipe_is_quiet():
    write_rows(500)
    Path("租约.txt").write_text(RENT)
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    command = [*COMMAND, "segment", "租约.txt", "rows.jsonl", "--json"]
    with subprocess.Popen(command, **PIPES, env=environment) as process:
        assert '"租约.txt"'.encode() in process.stdout.readline()
        process.stdout.close()
        assert messages(process.stderr.read()) == []
    assert process.returncode == 141


@posix_only
def test_ctrl_c_stops_the_workers_quietly_and_keeps_the_finished_parts():
    write_rows(20_000)
    command = [*COMMAND, "segment", "rows.jsonl", "--output", "out.jsonl", "--jobs", "2"]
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


@posix_only
def test_a_terminal_gets_a_bar_while_redirected_results_stay_plain():
    ours, theirs = os.openpty()
    command, environment = [*COMMAND, "segment", "docs"], os.environ | {"TERM": "xterm"}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=theirs, env=environment
    ) as process:
        os.close(theirs)
        shown = b""
        with suppress(OSError):  # how Linux ends a terminal's output
            while chunk := os.read(ours, 4096):
                shown += chunk
        os.close(ours)
        results = process.stdout.read()
    assert b"Segmenting" in shown
    assert b"/3" in shown
    assert b"3 segments" in results
    assert b"\x1b" not in results

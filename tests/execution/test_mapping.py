import os
import subprocess
import sys
import threading
import time
import warnings
from itertools import count, islice
from types import SimpleNamespace

import pytest
from samples import FIRE, PETS, RENT

import topicalign as ta
from topicalign import progress
from topicalign.errors import OptionError
from topicalign.execution import workers
from topicalign.execution.mapping import Corpus, unreadable_to
from topicalign.execution.workers import AS_NEEDED, Workers


@pytest.fixture
def folder(tmp_path):
    for n in range(6):
        content = f"{RENT} {(PETS, FIRE)[n % 2]}".encode() if n not in (1, 4) else bytes(range(256))
        (tmp_path / f"{n}.txt").write_bytes(content)
    return tmp_path


class Listener:
    def __init__(self):
        self.tasks, self.notices = [], []

    def track(self, items, task, total):
        self.tasks.append((task, total))
        return items

    def notice(self, message):
        self.notices.append(message)


def test_processes_give_the_same_results_and_the_same_causes(folder):
    alone, together = [], []
    expected = list(ta.segment_many(folder, max_size=400, on_unreadable=alone.append))
    found = list(ta.segment_many(folder, max_size=400, on_unreadable=together.append, jobs=2))
    assert found == expected
    assert expected[0] == ta.segment(folder / "0.txt", max_size=400)
    assert len(alone) == 2
    assert [error.args for error in together] == [error.args for error in alone]


def test_without_a_handler_one_error_names_every_bad_file(folder):
    results = ta.segment_many(folder)
    assert len(list(islice(results, 4))) == 4
    with pytest.raises(ta.UnreadableError, match=r"(?s)1\.txt.*4\.txt"):
        next(results)


def test_the_handler_is_the_one_in_force_at_the_call(folder):
    errors = []
    with unreadable_to(errors.append):
        results = Corpus(folder).map(lambda document: document.id)
    assert (len(list(results)), len(errors)) == (4, 2)


@pytest.mark.parametrize("jobs", [1, 2])
def test_warnings_notices_and_errors_arrive_in_order(jobs):
    def work(document):
        progress.notice("Busy.")
        if document.id == "3":
            warnings.warn("Odd.", ta.TopicAlignWarning, stacklevel=1)
        if document.id == "40":
            raise ta.TopicAlignError("Bad.")
        return document.id, os.getpid()

    listener, seen = Listener(), []
    with (
        progress.reported_to(listener),
        pytest.warns(ta.TopicAlignWarning, match="Odd"),
        pytest.raises(ta.TopicAlignError, match="Bad"),
    ):
        seen.extend(Corpus(["Text."] * 60, Workers(jobs)).map(work, "Trying"))
    assert [id for id, _ in seen] == [str(n) for n in range(40)]
    assert (os.getpid() in {pid for _, pid in seen}) == (jobs == 1)
    assert (listener.tasks, set(listener.notices)) == ([("Trying", 60)], {"Busy."})


def test_unasked_helpers_join_only_long_work_and_keep_its_order(monkeypatch):
    def work(number):
        time.sleep(0.002)
        return number, os.getpid()

    monkeypatch.setattr(Workers, "processes", 2)
    monkeypatch.setattr(workers, "SECONDS_ALONE", 0.3)
    assert list(Workers(AS_NEEDED).map(work, range(9))) == [(n, os.getpid()) for n in range(9)]
    results, pids = Workers(AS_NEEDED).map(work, range(30_000)), []
    while len(set(pids)) < 2 or pids[-1] != os.getpid():  # until this one has worked again
        number, pid = next(results)
        assert number == len(pids)
        pids.append(pid)
    results.close()


def test_help_is_called_as_soon_as_the_count_shows_that_work_is_long(monkeypatch):
    def work(number):
        clock[0] += 0.04 if number else 5  # the first loads the models
        return "alone"

    def done_alone(count, total):
        return list(Workers(AS_NEEDED).map(work, range(count), total)).count("alone")

    clock = [0]
    monkeypatch.setattr(workers, "time", SimpleNamespace(perf_counter=lambda: clock[0]))
    monkeypatch.setattr(workers, "SECONDS_ALONE", 0.3)
    monkeypatch.setattr(Workers, "processes", 2)
    monkeypatch.setattr(Workers, "_in_processes", lambda _, __, items: items)
    assert (done_alone(50, 50), done_alone(50, None), done_alone(8, 8)) == (2, 9, 8)
    assert done_alone(500, 500) == 0


def test_work_goes_on_alone_where_unasked_processes_cannot_start(monkeypatch):
    def refuse(*_, **__):
        raise OSError("Function not implemented")

    monkeypatch.setattr("loky.ProcessPoolExecutor", refuse)
    monkeypatch.setattr(Workers, "processes", 2)
    monkeypatch.setattr(workers, "SECONDS_ALONE", 0)
    assert list(Workers(AS_NEEDED).map(abs, range(-9, 0))) == list(range(9, 0, -1))
    with pytest.raises(OSError, match="not implemented"):
        list(Workers(2).map(abs, range(9)))


def test_an_endless_input_is_read_only_a_little_ahead():
    taken = count()
    results = Corpus((f"Text {n}." for n in taken), Workers(2)).map(lambda d: d.id)
    assert len(list(islice(results, 2000))) == 2000
    assert next(taken) <= 2000 + 2 * workers.BATCHES_PER_WORKER * workers.LARGEST_BATCH


def test_a_fault_in_the_input_comes_after_the_results_before_it():
    class InProcess:
        def size(self):
            return 2

        def submit(self, batch):
            return lambda: workers.run_batch(abs, batch)

    results = workers.in_order(InProcess(), (-6 // n for n in (3, 2, 1, 0, 1)))
    assert list(islice(results, 3)) == [2, 3, 6]
    with pytest.raises(ZeroDivisionError):
        next(results)


def test_a_process_that_dies_is_an_error_and_no_hang():
    with pytest.raises(ta.TopicAlignError, match="worker process died"):
        list(Corpus(["Text."], Workers(2)).map(lambda _: os._exit(1)))


def test_work_that_cannot_be_sent_says_so():
    lock = threading.Lock()
    with pytest.raises(ta.TopicAlignError, match="cannot be sent"):
        list(Corpus(["Text."], Workers(2)).map(lambda _: lock.locked()))


@pytest.mark.parametrize("killed", [False, True])
def test_a_script_needs_no_main_guard_and_no_worker_outlives_it(tmp_path, killed):
    (script := tmp_path / "script.py").write_text(
        "import os\n"
        "from topicalign.execution.workers import AS_NEEDED, Workers\n"
        "squares = Workers(2).map(lambda n: n * n, range(99))\n"
        "print(*(next(squares) for _ in range(4)), flush=True)\n" + "os._exit(0)\n" * killed
    )
    # This returns only once every worker has let go of the pipes.
    result = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=60)
    assert result.stdout == "0 1 4 9\n"
    assert killed or result.stderr == ""


@pytest.mark.parametrize(
    "options",
    [{"jobs": 0}, {"jobs": 1.5}, {"jobs": None}, {"client": "cluster"}, {"on_unreadable": True}],
)
def test_bad_options_fail_at_the_call(options):
    with pytest.raises(OptionError, match=next(iter(options))):
        ta.segment_many([RENT], **options)

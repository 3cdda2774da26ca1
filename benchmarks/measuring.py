"""Timing, memory and tables, done one way for every benchmark."""

import os
import subprocess
import sys
import time
import tracemalloc
from typing import NamedTuple

from threadpoolctl import threadpool_limits

TOPICALIGN = [sys.executable, "-m", "topicalign"]
ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL", "RAYON")}
MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def cost_of(*command, threads=ONE_THREAD):
    """Of a whole process, on Linux or macOS. `threads={}` leaves it all the cores."""
    start = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    cached = {"PYTHONDONTWRITEBYTECODE": ""}  # as an installed package is
    with subprocess.Popen(command, env=os.environ | threads | cached, **quiet) as process:
        messages = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(messages.decode())
    cpu = usage.ru_utime + usage.ru_stime
    return Cost(time.perf_counter() - start, cpu, usage.ru_maxrss * MAXRSS_UNIT / 1e6)


def cpu_seconds(work, repeats=3):
    """The least processor time of several runs on one thread."""
    times = []
    with threadpool_limits(1):
        for _ in range(repeats):
            start = time.process_time()
            work()
            times.append(time.process_time() - start)
    return min(times)


def peak_megabytes(work):
    """The most that Python, NumPy and numba allocate during one run."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def print_table(header, rows, digits=1):
    """Print Markdown, ready for the docs."""
    print("|", " | ".join(header), "|")
    print("|" + "---|" * len(header))
    for row in rows:
        cells = (f"{cell:.{digits}f}" if isinstance(cell, float) else str(cell) for cell in row)
        print("|", " | ".join(cells), "|", flush=True)
    print()

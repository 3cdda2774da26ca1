"""Timing, memory and tables, done one way for every benchmark."""

import time
import tracemalloc

from threadpoolctl import threadpool_limits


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

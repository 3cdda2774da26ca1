"""`review` on a Dask scheduler of its own with two workers, one of which is killed in mid-run.

Run: python benchmarks/cluster.py [COUNT]    (it needs the dask extra)

The contracts all differ, so the cross-encoder reads each afresh. The output is compared with one
process's. Memory is sampled every second.
"""

import filecmp
import json
import lzma
import os
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import corpora
import psutil
from distributed import Client, LocalCluster
from measuring import ONE_THREAD, TOPICALIGN, cost_of, print_table

CONTRACTS = 120


def on_cluster(client, command, kill_after):
    """Wall-clock seconds, and the peak megabytes of the command and of the larger worker."""
    start, samples = time.perf_counter(), []
    with subprocess.Popen([*command, "--scheduler", client.scheduler.address]) as process:
        while process.poll() is None:
            workers = [
                psutil.Process(nanny.pid) for nanny in client.cluster.workers.values() if nanny.pid
            ]
            sizes = [p.memory_info().rss / 1e6 for p in (psutil.Process(process.pid), *workers)]
            samples.append((sizes[0], max(sizes[1:])))
            if kill_after is not None and time.perf_counter() - start > kill_after:
                workers[0].kill()
                kill_after = None
            time.sleep(1)
    if process.returncode or kill_after is not None:
        sys.exit("The run failed, or ended before a worker was killed.")
    return time.perf_counter() - start, *map(max, zip(*samples, strict=True))


def main(folder, count):
    (source := folder / "contracts").mkdir()
    with lzma.open(corpora.ROOT / "training/contracts-labelled.jsonl.xz", "rt") as lines:
        texts = [json.loads(line)["text"] for line in islice(lines, count)]
    for number, text in enumerate(texts):
        (source / f"{number}.txt").write_text(text, encoding="utf-8")
    command = *TOPICALIGN, "review", source, "--checklist", "commercial", "--output"
    alone, shared = folder / "alone.jsonl", folder / "shared.jsonl"
    single = cost_of(*command, alone, "--jobs", "1").wall
    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster) as client:
        seconds, *peaks = on_cluster(client, (*command, shared), kill_after=single / 4)
    figures = {
        "Contracts": len(texts),
        "KB each": sum(map(len, texts)) / len(texts) / 1e3,
        "One process, s": single,
        "Two workers, s": seconds,
        "Same output": "yes" if filecmp.cmp(alone, shared, shallow=False) else "NO",
        "Peak MB: the command, a worker": "{:.0f}, {:.0f}".format(*peaks),
        "Hours for a million (estimate)": 1e6 * seconds / len(texts) / 3600,
    }
    print_table(list(figures), [figures.values()], 0)


if __name__ == "__main__":
    os.environ.update(ONE_THREAD)
    with TemporaryDirectory() as scratch:
        main(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else CONTRACTS)

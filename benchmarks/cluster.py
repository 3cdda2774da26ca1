"""`review` on a Dask scheduler of its own with two workers, one of which is killed half-way.

Run: python benchmarks/cluster.py [COUNT]    (it needs the dask extra)

The output is compared with one process's. Memory is sampled every second.
"""

import filecmp
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import corpora
import psutil
from distributed import Client, LocalCluster
from measuring import ONE_THREAD, TOPICALIGN, cost_of, print_table
from streaming import write_documents

TOPICS = "Treatment", "Climate", "Cookies", "Governing law"
CONTRACT_COPIES = 10


def on_cluster(client, source, checklist, output, kill_after=None):
    """Wall-clock seconds, and samples of megabytes: the command's, and the largest worker's."""
    address = client.scheduler.address
    options = "--checklist", checklist, "--scheduler", address, "--output", output
    command = *TOPICALIGN, "review", source, *options
    start, samples = time.perf_counter(), []
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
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
    return time.perf_counter() - start, samples


def main(folder, count):
    source = write_documents(folder / "in.jsonl", count)
    alone, shared = folder / "alone.jsonl", folder / "shared.jsonl"
    checklist = folder / "checklist.txt"
    checklist.write_text("\n".join(TOPICS), encoding="utf-8")
    single = cost_of(*TOPICALIGN, "review", source, "--checklist", checklist, "--output", alone)
    records = corpora.load_marked("contracts") * CONTRACT_COPIES
    (folder / "contracts").mkdir()
    for number, record in enumerate(records):
        (folder / f"contracts/{number}.txt").write_text(record["text"], encoding="utf-8")
    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster) as client:
        seconds, samples = on_cluster(client, source, checklist, shared, kill_after=single.wall / 4)
        for_contracts, _ = on_cluster(
            client, folder / "contracts", "commercial", folder / "contracts.jsonl"
        )
    same = "yes" if filecmp.cmp(alone, shared, shallow=False) else "NO"
    header = ["Documents", "One process, s", "Two workers, s", "Same output"]
    print_table(header, [[f"{count:,}", single.wall, seconds, same]], 0)
    quarters = [samples[len(samples) * q // 4 : len(samples) * (q + 1) // 4] for q in range(4)]
    rows = [
        [name, *(max(sample[at] for sample in quarter) for quarter in quarters)]
        for at, name in enumerate(("The command", "The larger worker"))
    ]
    print_table(["Peak MB, by quarter of the run", "1", "2", "3", "4"], rows, 0)
    rate, size = len(records) / for_contracts, sum(len(r["text"]) for r in records) / len(records)
    header = ["Contracts", "KB each", "A second", "Hours for a million (estimate)"]
    print_table(header, [[len(records), size / 1e3, rate, 1e6 / rate / 3600]])


if __name__ == "__main__":
    os.environ.update(ONE_THREAD)
    with TemporaryDirectory() as scratch:
        main(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 50_000)

"""Times `tall` over MPI ranks of one thread, by rows, beside one process with as many threads.

Each run is a job of its own, the repeats interleaved. The exit status is 1 if the models differ.
"""

import argparse
import hashlib
import json
import os
import pickle
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import graft_library
import numpy as np
import workloads
from machine import DEFAULT_BUILD, Machine
from memory import HostPeak

Figures = dict[str, Any]


def run_rank(folder: Path, ranks: int, machine: Machine) -> None:
    """Reads only this rank's rows, and leaves its figures in the folder."""
    rank = graft_library.join(machine)
    w = pickle.loads((folder / "workload").read_bytes())
    test = w.x
    rows, columns = len(w.y), test.shape[1]
    first, end = rows * rank // ranks, rows * (rank + 1) // ranks
    peak = HostPeak()
    x = np.fromfile(folder / "x", np.float32, (end - first) * columns, offset=first * columns * 4)
    w = replace(w, x=x.reshape(-1, columns), y=w.y[first:end].copy())

    marks = [graft_library.meet(machine)]
    graft_library.Model(replace(w, rounds=0), machine)  # a warm-up, and the traffic of binning
    marks.append(graft_library.meet(machine))
    start = time.perf_counter()
    model = graft_library.Model(w, machine)
    marks.append(graft_library.meet(machine))
    seconds = time.perf_counter() - start
    binning, whole = np.diff(marks, axis=0)
    calls, sent = (whole - binning) / w.rounds
    figures = {"seconds": seconds, "peak": peak.rise(), "calls": calls, "bytes": sent}
    figures["model"] = hashlib.sha256(model.predict(test)).hexdigest()
    (folder / f"rank{rank}").write_text(json.dumps(figures))


def run_job(folder: Path, ranks: int, threads: int, build: Path) -> Figures:
    """The greatest of each figure over the ranks."""
    launcher = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]
    own = ["--rank-in", folder, "--threads", threads, "--build", build, ranks]
    subprocess.run(
        [*launcher, "-n", str(ranks), sys.executable, __file__, *map(str, own)], check=True
    )
    each = [json.loads((folder / f"rank{rank}").read_text()) for rank in range(ranks)]
    return {name: max(figures[name] for figures in each) for name in each[0]}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("ranks", nargs="*", type=int, help="default: the powers of two, up to the cores")
    add("--scale", type=float, default=1, help="default: 1, for a million rows")
    add("--repeats", type=int, default=3, help="default: 3")
    add("--build", type=Path, default=DEFAULT_BUILD, metavar="DIR")
    add("--rank-in", type=Path, help=argparse.SUPPRESS)
    add("--threads", type=int, help=argparse.SUPPRESS)
    return parser.parse_args()


def main() -> int:
    args = parse_arguments()
    if args.rank_in:
        run_rank(args.rank_in, args.ranks[0], Machine("cpu", args.threads, args.build))
        return 0
    counts = args.ranks or [2**power for power in range(len(os.sched_getaffinity(0)).bit_length())]
    training, test = workloads.make("tall", args.scale).split()
    models = set()
    print("| Cores | Ranks, s | Threads, s | Ratio | MiB a rank | MiB, one process | Calls | KiB |")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        training.x.tofile(folder / "x")
        (folder / "workload").write_bytes(pickle.dumps(replace(training, x=test.x[:10_000])))
        for count in counts:
            runs: dict[tuple[int, int], list[Figures]] = {(count, 1): [], (1, count): []}
            for _ in range(args.repeats):
                for (ranks, threads), figures in runs.items():
                    figures.append(run_job(folder, ranks, threads, args.build))
                    models.add(figures[-1].pop("model"))
            team, alone = (
                {key: statistics.median(one[key] for one in runs[shape]) for key in runs[shape][0]}
                for shape in [(count, 1), (1, count)]
            )
            print(
                f"| {count} | {team['seconds']:.2f} | {alone['seconds']:.2f} "
                f"| {team['seconds'] / alone['seconds']:.2f} | {team['peak'] / 2**20:.0f} "
                f"| {alone['peak'] / 2**20:.0f} | {team['calls']:.0f} "
                f"| {team['bytes'] / 1024:.0f} |",
                flush=True,
            )
    return int(len(models) > 1)


if __name__ == "__main__":
    sys.exit(main())

"""Times training from an iterator with the bins on disk, beside the same with them in memory.

Each run has a process of its own, whose whole peak resident memory is reported.
"""

import argparse
import multiprocessing
import os
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import graft_library
import numpy as np
from loss import mean_loss
from machine import DEFAULT_BUILD, Machine
from memory import HostPeak
from workloads import Workload

COLUMNS = 500
BATCH_ROWS = 8000
PARAMETERS = {"objective": "reg:squarederror", "eta": 0.3, "max_depth": 6, "max_bin": 256}


class Source:
    """Makes each batch when it is asked for, as the sum of two windows on a pool of noise."""

    def __init__(self, rows: int, rounds: int, batch_rows: int) -> None:
        self.batches = max(rows // batch_rows, 1)
        self.seconds = 0.0  # spent here
        self._rounds = rounds
        self._x = np.empty((batch_rows, COLUMNS), np.float32)
        self._pool = np.random.default_rng(0).standard_normal(self._x.size + 2**20, np.float32)

    def batch(self, index: int) -> Workload:
        """Valid until the next is made."""
        start = time.perf_counter()
        rng = np.random.default_rng(index + 1)
        x = self._x
        first, second = (self._pool[at : at + x.size] for at in rng.integers(2**20, size=2))
        np.add(first, second, out=x.reshape(-1))
        a, b, c = (np.ascontiguousarray(x[:, at::100]) for at in (3, 40, 77))
        y = (np.sin(a) + np.tanh(b) * (c > 0)).sum(1) + rng.standard_normal(len(x), np.float32)
        self.seconds += time.perf_counter() - start
        return Workload(x, y.astype(np.float32), PARAMETERS, self._rounds)


Predict = Callable[[Any], Any]
# Bins the source, and returns what trains on those bins.
Contender = Callable[[Source, Machine, str], Callable[[], Predict]]


def graft(limit: int, source: Source, machine: Machine, cache: str) -> Callable[[], Predict]:
    data = graft_library.binned(source.batches, source.batch, machine, cache * (limit > 0), limit)
    return lambda: graft_library.Model(source.batch(0), machine, data=data).predict


def xgboost(source: Source, machine: Machine, cache: str) -> Callable[[], Predict]:
    import xgboost as xgb

    class Iterator(xgb.DataIter):  # type: ignore[misc]
        index = 0

        def reset(self) -> None:
            self.index = 0

        def next(self, input_data: Callable[..., None]) -> bool:
            if self.index == source.batches:
                return False
            w = source.batch(self.index)
            input_data(data=machine.place(w.x), label=w.y)
            self.index += 1
            return True

    iterator = Iterator(cache_prefix=f"{cache}/xgboost", on_host=machine.has_gpu)
    data = xgb.ExtMemQuantileDMatrix(iterator, nthread=machine.threads)
    params = PARAMETERS | {"device": machine.device, "nthread": machine.threads}
    return lambda: xgb.train(params, data, source.batch(0).rounds).inplace_predict


@dataclass
class Result:
    binning: float
    making_batches: float
    training: float
    peak_bytes: int
    loss: float


def run(contender: Contender, batch_rows: int, args: argparse.Namespace) -> Result:
    source = Source(args.rows, args.rounds, batch_rows)
    machine = Machine(args.device, args.threads, args.build)
    peak = HostPeak()
    with tempfile.TemporaryDirectory(dir=args.cache) as cache:
        start = time.perf_counter()
        train = contender(source, machine, cache)
        binned, making = time.perf_counter(), source.seconds
        predict = train()
        trained, peak_bytes = time.perf_counter(), peak.whole()
        del train
    test = Source(0, 0, BATCH_ROWS).batch(2**30)
    loss = mean_loss(test, predict(test.x))
    return Result(binned - start, making, trained - binned, peak_bytes, loss)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("runs", nargs="*", metavar="RUN", help="of memory, paged and xgboost; default: all")
    add("--rows", type=int, default=8_000_000, help=f"of {COLUMNS} columns; default: 8,000,000")
    add("--rounds", type=int, default=20, help="default: 20")
    add("--limit", type=int, default=1024, metavar="MIB", help="Graft's; default: 1024")
    add("--peer-batch", type=int, default=250_000, metavar="ROWS", help="a batch is its page")
    add("--cache", type=Path, metavar="DIR", help="default: the temporary folder")
    add("--device", choices=["cpu", "cuda"], default="cpu")
    add("--threads", type=int, default=len(os.sched_getaffinity(0)), help="default: all cores")
    add("--build", type=Path, default=DEFAULT_BUILD, metavar="DIR")
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    runs: dict[str, tuple[Contender, int]] = {
        "memory": (partial(graft, 0), BATCH_ROWS),
        "paged": (partial(graft, args.limit << 20), BATCH_ROWS),
        "xgboost": (xgboost, args.peer_batch),
    }
    if unknown := set(args.runs) - set(runs):
        raise SystemExit(f"{unknown.pop()} is not one of {', '.join(runs)}")
    print(f"{args.rows} x {COLUMNS}, {args.rounds} rounds, {args.device}, {args.threads} threads")
    print("| Run | Binning, s (making batches) | Rounds, s | All, s | Peak MiB | Test RMSE |")
    for name in args.runs or runs:
        with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
            r = pool.submit(run, *runs[name], args).result()
        print(
            f"| {name} | {r.binning:.1f} ({r.making_batches:.1f}) | {r.training:.1f} "
            f"| {r.binning + r.training:.1f} | {r.peak_bytes >> 20} | {r.loss:.5f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()

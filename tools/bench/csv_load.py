"""Times Graft and pyarrow as they read a CSV file that is in the page cache, on equal threads.

Each read has a process of its own, the repeats interleaved. pyarrow runs both as it comes and told
each column's type; Graft is told nothing. The exit status is 1 if they do not read the same cells.
"""

import argparse
import multiprocessing
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import graft_library
import numpy as np
import pyarrow as pa
from machine import DEFAULT_BUILD, Machine
from memory import HostPeak
from pyarrow import csv

_BATCH_ROWS = 20_000
_WORDS = np.array([f"{tree} {n}" for tree in ("ash", "hornbeam", "oak, red") for n in range(40)])


def floats(rng: np.random.Generator) -> list[pa.Array]:
    """Fifty columns, each with all the digits of a float32."""
    return [pa.array(rng.standard_normal(_BATCH_ROWS, np.float32)) for _ in range(50)]


def mixed(rng: np.random.Generator) -> list[pa.Array]:
    """Ten columns each of counts, of prices with a tenth missing, and of quoted categories."""
    rows = _BATCH_ROWS
    return [
        column
        for _ in range(10)
        for column in (
            pa.array(rng.geometric(0.01, rows)),
            pa.array(rng.lognormal(3, 1, rows).round(2), mask=rng.random(rows) < 0.1),
            pa.array(rng.choice(_WORDS, rows)),
        )
    ]


TABLES = {"floats": floats, "mixed": mixed}


@dataclass(frozen=True)
class Job:
    file: Path
    schema: pa.Schema
    machine: Machine


@dataclass(frozen=True)
class Reading:
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    sums: list[float]  # by column. A category counts as its place in the alphabet.


class Stopwatch:
    def __init__(self) -> None:
        self._peak = HostPeak()
        self._start = time.perf_counter(), time.process_time()

    def stop(self, add_up: Callable[[], list[float]]) -> Reading:
        """`add_up` is not timed."""
        wall, cpu = time.perf_counter() - self._start[0], time.process_time() - self._start[1]
        return Reading(wall, cpu, self._peak.rise(), add_up())


def read_with_graft(job: Job) -> Reading:
    readings: list[Reading] = []

    def take(cells: np.ndarray) -> None:
        readings.append(watch.stop(lambda: list(np.atleast_1d(np.nansum(cells, 0, np.float64)))))

    watch = Stopwatch()
    graft_library.read_csv(job.file, job.machine, take)
    return readings[0]


def _sum(column: pa.ChunkedArray) -> float:
    cells = column.to_pandas(strings_to_categorical=True)
    if cells.dtype == "category":
        cells = cells.cat.reorder_categories(sorted(cells.cat.categories)).cat.codes
    return float(np.nansum(cells.to_numpy(np.float32), dtype=np.float64))


def read_with_pyarrow(job: Job, types: dict[str, pa.DataType] | None = None) -> Reading:
    pa.set_cpu_count(job.machine.threads)
    watch = Stopwatch()
    table = csv.read_csv(job.file, convert_options=csv.ConvertOptions(column_types=types))
    return watch.stop(lambda: [_sum(column) for column in table.columns])


def read_with_pyarrow_typed(job: Job) -> Reading:
    words = pa.dictionary(pa.int32(), pa.string())
    types = {f.name: words if f.type == pa.string() else pa.float32() for f in job.schema}
    return read_with_pyarrow(job, types)


READERS: dict[str, Callable[[Job], Reading]] = {
    "graft": read_with_graft,
    "pyarrow": read_with_pyarrow,
    "pyarrow, typed": read_with_pyarrow_typed,
}


def write(name: str, file: Path, size: float) -> pa.Schema:
    rng = np.random.default_rng(0)
    with file.open("wb") as out:
        while True:
            table = pa.table({f"c{i}": column for i, column in enumerate(TABLES[name](rng))})
            csv.write_csv(table, out, csv.WriteOptions(include_header=out.tell() == 0))
            if out.tell() >= size:
                out.flush()
                os.fsync(out.fileno())  # or the system would write it during the first reads
                return table.schema


def measure(job: Job, repeats: int) -> dict[str, list[Reading]]:
    readings: dict[str, list[Reading]] = {reader: [] for reader in READERS}
    for reader in repeats * list(READERS):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            readings[reader].append(process.submit(READERS[reader], job).result())
    return readings


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--gigabytes", type=float, default=1, help="of each file; default: 1")
    add("--threads", type=int, default=len(os.sched_getaffinity(0)), help="default: all cores")
    add("--repeats", type=int, default=3, help="default: 3")
    add("--folder", type=Path, metavar="DIR", help="for the files; default: the temporary folder")
    add("--build", type=Path, default=DEFAULT_BUILD, metavar="DIR")
    args = parser.parse_args()
    if min(args.gigabytes, args.threads, args.repeats) <= 0:
        parser.error("--gigabytes, --threads and --repeats must be positive")
    if not graft_library.path(args.build).exists():
        parser.error(f"there is no {graft_library.path(args.build)}: run tools/demo.sh first")
    return args


def main() -> int:
    args = parse_arguments()
    machine = Machine("cpu", args.threads, args.build)
    print(f"{args.gigabytes:g} GB, {args.threads} threads, pyarrow {pa.__version__}. Medians.")
    print(f"{'table':8}{'reader':16}{'seconds':>8}{'CPU s':>8}{'peak MB':>9}  cells")
    status = 0
    for name in TABLES:
        with tempfile.TemporaryDirectory(dir=args.folder) as folder:
            file = Path(folder) / f"{name}.csv"
            job = Job(file, write(name, file, args.gigabytes * 1e9), machine)
            readings = measure(job, args.repeats)
        expected = readings["pyarrow, typed"][0].sums
        for reader, runs in readings.items():
            agree = all(np.allclose(run.sums, expected, rtol=1e-9, atol=1e-3) for run in runs)
            status |= not agree
            seconds = statistics.median(run.seconds for run in runs)
            cpu_seconds = statistics.median(run.cpu_seconds for run in runs)
            megabytes = statistics.median(run.peak_bytes for run in runs) / 1e6
            verdict = "same" if agree else "DIFFERENT"
            print(f"{name:8}{reader:16}{seconds:8.2f}{cpu_seconds:8.2f}{megabytes:9.0f}  {verdict}")
    return status


if __name__ == "__main__":
    sys.exit(main())

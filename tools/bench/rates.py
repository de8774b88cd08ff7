"""Sets the rates of the three largest phases of training beside the hardware's measured limits.

It trains `tall` as a regression, because a node's cover is then the number of its rows.
"""

import argparse
import ctypes
import json
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import graft_library
import numpy as np
import workloads
from machine import DEFAULT_BUILD, Machine
from timing import milliseconds

# The least that a row must move. The partition reads and writes its number, and reads a cell. The
# leaves read its gradient and Hessian, and read and write its margin; to find its leaf, the CPU
# reads its number twice, and the GPU reads its tile and then writes and reads the leaf's number.
BYTES = {"cpu": {"partition": 5, "leaves": 20}, "cuda": {"partition": 9, "leaves": 56}}

# Two atomic additions a cell, as in training, with no two threads of a warp in one bank.
ADD_CELLS = """
extern "C" __global__ void add_cells(unsigned* out, int steps) {
  __shared__ unsigned words[2][4096];
  for (unsigned step = 0; step < steps; ++step) {
    const unsigned at = (threadIdx.x + 32 * step) % 4096;
    atomicAdd(&words[0][at], step);
    atomicAdd(&words[1][at], at);
  }
  __syncthreads();
  out[threadIdx.x] = words[0][threadIdx.x] + words[1][threadIdx.x];
}
"""


def per_second(amount: float, work: Callable[[], object], machine: Machine) -> float:
    def finish() -> None:
        work()
        machine.wait()

    return amount / milliseconds([finish], repeats=9)[0] * 1e3


def cpu_limits(machine: Machine) -> tuple[float, float]:
    """Cells added and bytes copied, a second. A copy counts as read and as written."""
    add = ctypes.CDLL(str(graft_library.path(machine.build))).graft_bench_add_cells
    add.restype, add.argtypes = ctypes.c_int64, [ctypes.c_int64]
    passes = [20_000] * machine.threads
    source, target = np.ones((2, machine.threads, 2**30 // machine.threads), np.uint8)
    with ThreadPoolExecutor(machine.threads) as pool:
        return (
            per_second(sum(pool.map(add, passes)), lambda: list(pool.map(add, passes)), machine),
            per_second(2 * source.size, lambda: list(pool.map(np.copyto, target, source)), machine),
        )


def gpu_limits(machine: Machine) -> tuple[float, float]:
    import cupy

    add = cupy.RawKernel(ADD_CELLS, "add_cells")
    blocks, threads, steps = 2**14, 512, 2**12
    source, target = cupy.ones((2, 2**30), np.uint32)
    arguments = (blocks,), (threads,), (target, np.int32(steps))
    return (
        per_second(blocks * threads * steps, lambda: add(*arguments), machine),
        per_second(2 * source.nbytes, lambda: cupy.copyto(target, source), machine),
    )


def rows_handled(tree: dict[str, Any], max_depth: int) -> np.ndarray:
    """Those summed, divided and given a leaf. The deepest nodes need no histograms."""
    rows = tree["sum_hessian"]
    summed, divided, level = rows[0], 0, [0]
    for depth in range(1, max_depth + 1):
        parents = [node for node in level if tree["left_children"][node] >= 0]
        pairs = [(tree["left_children"][node], tree["right_children"][node]) for node in parents]
        divided += sum(rows[node] for node in parents)
        summed += sum(min(rows[left], rows[right]) for left, right in pairs) * (depth < max_depth)
        level = [child for pair in pairs for child in pair]
    return np.array([summed, divided, rows[0]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=list(BYTES), default="cpu")
    parser.add_argument("--scale", type=float, default=1, help="of the rows")
    parser.add_argument("--build", type=Path, default=DEFAULT_BUILD, metavar="DIR")
    args = parser.parse_args()
    machine = Machine(args.device, len(os.sched_getaffinity(0)), args.build)

    tall, _ = workloads.make("tall", args.scale).split()
    tall = replace(tall, params=tall.params | {"objective": "reg:squarederror"})
    models = [graft_library.Model(tall, machine, time_phases=True) for _ in range(3)]
    seconds = {phase: median(each.phases[phase] for each in models) for phase in models[0].phases}
    with TemporaryDirectory() as scratch:
        file = Path(scratch) / "model.json"
        models[0].save(file)
        trees = json.loads(file.read_text())["learner"]["gradient_booster"]["model"]["trees"]
    summed, divided, placed = np.sum([rows_handled(t, tall.params["max_depth"]) for t in trees], 0)

    most_cells, most_bytes = (gpu_limits if machine.has_gpu else cpu_limits)(machine)
    for phase, amount, unit, limit in (
        ("histograms", summed * tall.x.shape[1], "G cells", most_cells),
        ("partition", divided * BYTES[args.device]["partition"], "GB", most_bytes),
        ("leaves", placed * BYTES[args.device]["leaves"], "GB", most_bytes),
    ):
        rate = amount / seconds[phase]
        print(
            f"{phase:11}{seconds[phase]:7.3f} s: {rate / 1e9:.1f} of {limit / 1e9:.1f} {unit} "
            f"a second, {rate / limit:.0%}"
        )


if __name__ == "__main__":
    main()

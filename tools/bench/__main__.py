"""Times Graft and its peers, from arrays in host memory to a trained model, and in prediction.

Each library runs each workload in a process of its own, one at a time, the repeats interleaved.
Peak memory is the rise that training causes. The exit status is 1 if a step of Graft's failed.
"""

import argparse
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from pathlib import Path

import graft_library
import report
import workloads
from child import Child
from contenders import CONTENDERS, PEERS, USUAL_PEERS, untranslated
from machine import DEFAULT_BUILD, Machine
from trial import Trial


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python tools/bench", description=__doc__)
    add = parser.add_argument
    groups = "; ".join(f"{group}: {' '.join(names)}" for group, names in workloads.GROUPS.items())
    add("names", nargs="*", metavar="WORKLOAD", help=f"or a group; default: main. {groups}")
    add("--device", choices=["cpu", "cuda"], default="cpu")
    add("--scale", type=float, default=1, help="of the rows: 1 suits two cores, and 10 a GPU")
    add("--seed", type=int, default=0, help="of the data")
    add("--rounds", type=int, help="in place of each workload's own")
    add("--params", type=json.loads, default={}, help="likewise, as in '{\"max_depth\": 6}'")
    add("--threads", type=int, default=len(os.sched_getaffinity(0)), help="default: all cores")
    add("--repeats", type=int, default=3, help="default: 3")
    add("--peers", help=f"of {','.join(PEERS)}; default: XGBoost, and on the CPU LightGBM")
    add("--no-phases", action="store_true", help="leave out the run that times Graft's phases")
    add("--no-prediction", action="store_true", help="leave out the timing of prediction")
    add("--shap", action="store_true", help="train once; predict SHAP values, of 1%% of the rows")
    add("--timeout", type=float, default=3600, help="seconds after which a run is given up")
    add("--build", type=Path, default=DEFAULT_BUILD, metavar="DIR")
    add("--json", type=Path, metavar="FILE", help="also write every measurement here")
    args = parser.parse_args()

    peers = USUAL_PEERS[args.device] if args.peers is None else args.peers.split(",")
    args.peers = [peer for peer in peers if peer]
    given_groups = (workloads.GROUPS.get(name, [name]) for name in args.names or ["main"])
    args.names = list(dict.fromkeys(name for group in given_groups for name in group))
    for given, known in ((args.names, workloads.NAMES), (args.peers, PEERS)):
        if unknown := [name for name in given if name not in known]:
            parser.error(f"{unknown[0]} is not one of {', '.join(known)}")
    if min(args.scale, args.threads, args.repeats, args.timeout) <= 0:
        parser.error("--scale, --threads, --repeats and --timeout must be positive")
    if args.seed < 0 or (args.rounds is not None and args.rounds <= 0):
        parser.error("--rounds must be positive, and --seed not negative")
    if not isinstance(args.params, dict):
        parser.error("--params must be a JSON object")
    for peer in args.peers:
        if lost := untranslated(peer, args.params):
            parser.error(f"--params: the benchmark cannot give {lost[0]} to {peer}")
    if not graft_library.path(args.build).exists():
        parser.error(f"there is no {graft_library.path(args.build)}: run tools/demo.sh first")
    return args


def start_children(args: argparse.Namespace, machine: Machine) -> dict[str, dict[str, Child]]:
    """By workload and library. All that is not timed is done here, side by side."""

    def make(name: str) -> tuple[workloads.Workload, workloads.Workload]:
        workload = workloads.make(name, args.scale, args.seed)
        workload.params |= args.params
        return replace(workload, rounds=args.rounds or workload.rounds, explains=args.shap).split()

    # NumPy lets go of the interpreter's lock, so threads do, and the arrays need no copying.
    with ThreadPoolExecutor(machine.threads) as pool:
        splits = list(pool.map(make, args.names))
    children = {
        name: {
            library: Child(Trial(CONTENDERS[library], training, test, machine), args.timeout)
            for library in dict.fromkeys(["graft", *args.peers])
        }
        for name, (training, test) in zip(args.names, splits, strict=True)
    }
    for of_workload in children.values():
        for child in of_workload.values():
            child.finish_warm_up()
    return children


def measure(children: dict[str, Child], machine: Machine, args: argparse.Namespace) -> None:
    """Runs one workload."""
    watched = [child for child in children.values() if child.take(Trial.watch_host)]
    if machine.has_gpu and not args.shap:
        for child in children.values():
            child.take(Trial.device_bytes)

    trained = list(children.values())
    for repeat in range(1 if args.shap else args.repeats):
        trained = [child for child in trained if child.take(Trial.train_seconds)]
        for child in trained:
            if repeat == 0 and child in watched:
                child.take(Trial.host_bytes)

    predictions = 0 if args.no_prediction else args.repeats
    for step in [Trial.test_loss, *predictions * [Trial.predict_seconds]]:
        for child in trained:
            child.take(step)
    if not args.no_phases and children["graft"] in trained:
        children["graft"].take(Trial.phase_seconds)
    for child in children.values():
        child.close()


def main() -> int:
    args = parse_arguments()
    machine = Machine(args.device, args.threads, args.build)
    settings = {name: getattr(args, name) for name in ("device", "scale", "threads", "repeats")}
    settings |= {
        name: given for name in ("seed", "rounds", "params", "shap") if (given := vars(args)[name])
    }
    rows: list[report.Row] = []

    def save() -> None:
        if args.json:
            results = settings | {"rows": [asdict(row) for row in rows]}
            args.json.write_text(json.dumps(results, indent=1) + "\n")

    save()  # A bad path fails now, not after the first workload.
    title = ", ".join(f"{name} {value}" for name, value in settings.items())
    caution = " The loss is of only 1% of the test rows." if args.shap else ""
    print(f"{title}. {report.LEGEND}{caution}", report.HEADER, sep="\n", flush=True)
    for name, children in start_children(args, machine).items():
        measure(children, machine, args)
        new = [report.Row(name, library, c.results, c.failures) for library, c in children.items()]
        print(*report.lines(new), sep="\n", flush=True)
        rows += new
        save()
    print(*report.summary(rows, args.peers), sep="\n")
    return int(any(row.failures for row in rows if row.library == "graft"))


if __name__ == "__main__":
    sys.exit(main())

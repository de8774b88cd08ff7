"""Holds Graft against XGBoost on real data: the test loss, and predictions from Graft's model file.

Both train with the same parameters on five splits of each set (real_data.py has the layout).
The exit status is 1 if Graft's mean loss is over 2% worse, or if XGBoost, having loaded one of
Graft's models, predicts differently by over 1e-5, relative or absolute.
"""

import argparse
import io
import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import real_data
import xgboost as xgb
from loss import mean_loss
from machine import DEFAULT_BUILD

ROUNDS = 100
OBJECTIVES = {
    "binary": "binary:logistic",
    "multiclass": "multi:softprob",
    "regression": "reg:squarederror",
}
RELATIVE_LOSS_LIMIT = 0.02
ABSOLUTE_LOSS_LIMITS = {"agaricus": 0.001}  # It is separable, so the loss is close to zero.
DIFFERENCE_LIMIT = 1e-5
COLUMNS = "{:23}{:>12}{:>12}{:>9}{:>12}  {}"


def run(*words: str | Path) -> str:
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise RuntimeError(f"status {done.returncode}: {done.stderr.strip()}")
    return done.stdout


def compare(graft: Path, split: real_data.Split, params: dict[str, Any]) -> list[float]:
    """Graft's loss, XGBoost's loss, and the largest difference in serving Graft's model."""
    model = split.training_file.with_name("model.json")
    options = [f"--model={model}", f"--rounds={ROUNDS}", *split.options]
    run(graft, "train", split.training_file, *options, *(f"{k}={v}" for k, v in params.items()))
    output = run(graft, "predict", split.test_file, f"--model={model}")
    ours = np.loadtxt(io.StringIO(output), delimiter=",", skiprows=1)

    theirs = xgb.train(params, split.training, ROUNDS).predict(split.test)
    served = xgb.Booster(model_file=model).predict(split.test)
    losses = [mean_loss(params["objective"], split.test.get_label(), p) for p in (ours, theirs)]
    return [*losses, np.max(np.abs(ours - served) / np.maximum(np.abs(served), 1))]


def check(graft: Path, entry: dict[str, Any], data: Path) -> bool:
    """Prints the set's row, and returns whether it keeps to the limits."""
    name = entry["name"]
    params = {"objective": OBJECTIVES[entry["task"]], "eta": 0.1}
    if entry["task"] == "multiclass":
        params["num_class"] = len(entry["classes"])
    try:
        with TemporaryDirectory() as scratch:
            splits = real_data.splits(entry, data, Path(scratch))
            figures = np.array([compare(graft, split, params) for split in splits])
    except (RuntimeError, ValueError) as error:  # XGBoost's errors are ValueErrors.
        print(f"{name}: FAILED: {error}", flush=True)
        return False

    ours, theirs = figures[:, :2].mean(axis=0)
    difference = figures[:, 2].max()
    kept = {
        "LOSS": ours - theirs <= ABSOLUTE_LOSS_LIMITS.get(name, RELATIVE_LOSS_LIMIT * theirs),
        "DIFFERENCE": difference <= DIFFERENCE_LIMIT,
    }
    verdict = ", ".join(f"{limit} TOO HIGH" for limit in kept if not kept[limit]) or "ok"
    cells = f"{ours:.6g}", f"{theirs:.6g}", f"{ours / theirs - 1:+.2%}", f"{difference:.1e}"
    print(COLUMNS.format(name, *cells, verdict), flush=True)
    return all(kept.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("names", nargs="*", metavar="SET", help="default: all")
    parser.add_argument("--build", type=Path, default=DEFAULT_BUILD, metavar="DIR")
    args = parser.parse_args()

    graft, index = args.build.resolve() / "bin" / "graft", args.data / "index.json"
    for needed in (graft, index):
        if not needed.exists():
            parser.error(f"there is no {needed}")
    entries = {e["name"]: e for e in json.loads(index.read_text()) if e["task"] in OBJECTIVES}
    if not entries or not set(args.names) <= set(entries):
        parser.error(f"the sets in {index} that can be checked are: {', '.join(entries) or 'none'}")

    print(COLUMNS.format("set", "Graft", "XGBoost", "gap", "difference", "").rstrip(), flush=True)
    passed = [check(graft, entries[name], args.data) for name in args.names or entries]
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())

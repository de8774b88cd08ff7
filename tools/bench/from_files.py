"""Times the graft command from a real set's file to a saved model, and on next to no work.

Graft's times are of a whole new process. XGBoost's leave out starting Python and its imports: they
are of reading the file, with pandas if it is a table, then training and saving.
"""

import argparse
import json
import subprocess
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
import xgboost as xgb
from machine import DEFAULT_BUILD
from timing import milliseconds

ROUNDS = 100
REPEATS = 5
OBJECTIVES = {
    "binary": "binary:logistic",
    "multiclass": "multi:softprob",
    "ranking": "rank:ndcg",
    "count": "count:poisson",
}


def command(*words: str | Path) -> Callable[[], object]:
    return partial(subprocess.run, words, check=True, capture_output=True)


def read_table(file: Path, entry: dict[str, Any], labels: list[str]) -> xgb.DMatrix:
    categorical = entry["categorical"] + entry.get("integer_coded_categorical", [])
    x = pd.read_csv(file, dtype=dict.fromkeys(categorical, "category"))
    y = pd.factorize(x[labels[0]], sort=True)[0] if "classes" in entry else x[labels]
    return xgb.QuantileDMatrix(x.drop(columns=labels), y, enable_categorical=True)


def compare(graft: Path, data: Path, entry: dict[str, Any], model: Path) -> list[float]:
    parameters = {"eta": 0.1, "objective": OBJECTIVES.get(entry["task"], "reg:squarederror")}
    if entry["task"] == "multiclass":
        parameters["num_class"] = len(entry["classes"])
    words = [f"--model={model}", f"--rounds={ROUNDS}", *(f"{k}={v}" for k, v in parameters.items())]
    if entry["format"] == "libsvm":
        file = data / entry["name"] / "train.svm"
        read = partial(xgb.DMatrix, f"{file}?format=libsvm")
    else:
        file = data / entry["name"] / "train.csv"
        labels = np.atleast_1d(entry["label"]).tolist()
        read = partial(read_table, file, entry, labels)
        words += [f"--label={name}" for name in labels]
        words += [f"--categorical={name}" for name in entry.get("integer_coded_categorical", [])]

    def theirs() -> None:
        xgb.train(parameters, read(), ROUNDS).save_model(model)

    return milliseconds([command(graft, "train", file, *words), theirs], REPEATS)


def start_up(graft: Path, model: Path) -> list[float]:
    """One round on 100 rows, and the prediction of one."""
    table, row = model.with_name("table.csv"), model.with_name("row.csv")
    frame = pd.DataFrame(np.random.default_rng(0).random((100, 4)), columns=list("abcy"))
    frame.to_csv(table, index=False)
    frame[:1].to_csv(row, index=False)
    train = command(graft, "train", table, "--label=y", f"--model={model}", "--rounds=1")
    return milliseconds([train, command(graft, "predict", row, f"--model={model}")], 5 * REPEATS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, help="a folder of sets: see real_data.py")
    parser.add_argument("--build", type=Path, default=DEFAULT_BUILD, metavar="DIR")
    args = parser.parse_args()
    graft = args.build.resolve() / "bin" / "graft"

    warnings.simplefilter("ignore")  # XGBoost's, about reading text
    with TemporaryDirectory() as scratch:
        model = Path(scratch) / "model.json"
        print("Start-up, ms: train {:.1f}, predict {:.1f}".format(*start_up(graft, model)))
        for entry in json.loads((args.data / "index.json").read_text()) if args.data else []:
            ours, theirs = compare(graft, args.data, entry, model)
            print(f"{entry['name']:23}{ours:6.0f} / {theirs:<6.0f}ms, ratio {theirs / ours:.1f}")


if __name__ == "__main__":
    main()

"""Holds Graft against XGBoost on real data: the test score, and what each says of Graft's model.

Both train with the same parameters on five splits of each set (real_data.py has the layout). The
exit status is 1 if Graft's mean score is over 2% worse and over two standard errors of the paired
difference worse; or if XGBoost, having loaded one of Graft's models, differs by over 1e-5,
relative or absolute, in a prediction or a metric, or in a SHAP value against its row's largest.
"""

import argparse
import io
import json
import re
import subprocess
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import real_data
import xgboost as xgb
from accuracy_cases import GROUPS, Case
from machine import DEFAULT_BUILD

ROUNDS = 100
GAP_LIMIT = 0.02
DIFFERENCE_LIMIT = 1e-5
EXPLAINED_ROWS = 50
HIGHER_IS_BETTER = ("auc", "ndcg", "map")
COLUMNS = "{:50}{:23}{:21}{:>12}{:>12}{:>9}{:>8}{:>9}{:>9}{:>9}  {}"
HEADINGS = [
    "case",
    "set",
    "metric",
    "Graft",
    "XGBoost",
    "worse",
    "error",
    "predict",
    "metrics",
    "SHAP",
]


def run(graft: Path, *words: str | Path) -> str:
    done = subprocess.run([graft, *words, "nthread=1"], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise RuntimeError(f"status {done.returncode}: {done.stderr.strip()}")
    return done.stdout


def table(text: str) -> np.ndarray:
    return np.loadtxt(io.StringIO(text), delimiter=",", skiprows=1, ndmin=2)


def xgboost_parameters(settings: str, data: xgb.DMatrix) -> dict[str, Any]:
    parameters: dict[str, Any] = dict(word.split("=") for word in settings.split())
    if "feature_weights" in parameters:
        data.set_info(feature_weights=json.loads(parameters.pop("feature_weights")))
    return parameters | {"nthread": 1}


def scores(
    model: Path | bytearray, parameters: dict[str, Any], case: Case, test: xgb.DMatrix
) -> np.ndarray:
    """A fresh Booster has no default metric. Its metrics take only the settings given with them."""
    booster = xgb.Booster(model_file=model)
    metrics = [("eval_metric", metric) for metric in case.metrics.split(",")]
    booster.set_param([*parameters.items(), *metrics])
    return np.array(re.findall(r"\teval-\S+:(\S+)", booster.eval(test)), float)


def difference(ours: np.ndarray, theirs: np.ndarray, scale: Any = None) -> float:
    theirs = theirs.reshape(ours.shape)
    return float(
        np.max(np.abs(ours - theirs) / np.maximum(np.abs(theirs) if scale is None else scale, 1))
    )


def compare(graft: Path, case: Case, split: real_data.Split) -> list[float]:
    """Graft's score, XGBoost's, and the three differences on Graft's model."""
    model = split.training_file.with_name("model.json")
    train = [str(split.training_file), f"--model={model}", f"--rounds={ROUNDS}", *split.options]
    settings = f"eta=0.1 {case.settings}"
    run(graft, "train", *train, *settings.split())
    parameters = xgboost_parameters(settings, split.training)
    theirs = xgb.train(parameters, split.training, ROUNDS)
    if case.then:
        run(graft, "train", *train, f"--continue={model}", *case.then.split())
        later = parameters | xgboost_parameters(case.then, split.training)
        theirs = xgb.train(later, split.training, ROUNDS, xgb_model=theirs)

    test = [str(split.test_file), f"--model={model}"]
    lines = run(graft, "eval", *test, f"eval_metric={case.metrics}").splitlines()
    ours = np.array([line.split()[-1] for line in lines], float)
    served = xgb.Booster({"nthread": 1}, model_file=model)
    rows = np.arange(min(EXPLAINED_ROWS, split.test.num_row()))
    explained = served.predict(split.test.slice(rows, allow_groups=True), pred_contribs=True)
    head = split.test_file.with_stem("head")
    head.write_text("".join(split.test_file.read_text().splitlines(True)[: len(rows) + 1]))
    contributions = table(run(graft, "predict", head, test[1], "--contribs"))[rows]
    return [
        ours[0],
        scores(theirs.save_raw(), parameters, case, split.test)[0],
        difference(table(run(graft, "predict", *test)), served.predict(split.test)),
        difference(ours, scores(model, parameters, case, split.test)),
        # A value is a sum of terms of either sign, which may be as large as the row's largest.
        difference(contributions, explained, np.abs(contributions).max(axis=1, keepdims=True)),
    ]


def check(graft: Path, data: Path, case: Case) -> tuple[str, bool]:
    """The case's row, and whether it keeps to the limits."""
    warnings.simplefilter("ignore")  # XGBoost's, about parameters
    entry = next(e for e in json.loads((data / "index.json").read_text()) if e["name"] == case.data)
    try:
        with TemporaryDirectory() as scratch:
            splits = real_data.splits(entry, case.reshape, data, Path(scratch))
            figures = np.array([compare(graft, case, split) for split in splits])
    except (RuntimeError, ValueError) as error:  # XGBoost's errors are ValueErrors.
        return f"{case.name}: FAILED: {str(error).splitlines()[0]}", False

    metric = case.metrics.split(",")[0]
    ours, theirs = figures[:, :2].mean(axis=0)
    sign = -1 if metric.split("@")[0] in HIGHER_IS_BETTER else 1
    gaps = sign * (figures[:, 0] - figures[:, 1]) / abs(theirs)
    standard_error = gaps.std(ddof=1) / np.sqrt(len(gaps))
    differences = figures[:, 2:].max(axis=0)
    kept = {
        "GAP": gaps.mean() <= max(GAP_LIMIT, 2 * standard_error),
        "DIFFERENCE": differences.max() <= DIFFERENCE_LIMIT,
    }
    verdict = ", ".join(f"{limit} TOO HIGH" for limit in kept if not kept[limit]) or "ok"
    cells = [f"{ours:.6g}", f"{theirs:.6g}", f"{gaps.mean():+.2%}", f"{standard_error:.2%}"]
    cells += [f"{one:.0e}" for one in differences]
    return COLUMNS.format(case.name, case.data, metric, *cells, verdict), all(kept.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument(
        "names",
        nargs="*",
        metavar="CASE",
        help=f"how a case's name starts, or one of {', '.join(GROUPS)}; default: all",
    )
    parser.add_argument("--build", type=Path, default=DEFAULT_BUILD, metavar="DIR")
    args = parser.parse_args()

    graft = args.build.resolve() / "bin" / "graft"
    for needed in (graft, args.data / "index.json"):
        if not needed.exists():
            parser.error(f"there is no {needed}")
    chosen = []
    for name in args.names or GROUPS:
        every = (case for group in GROUPS.values() for case in group)
        found = GROUPS.get(name) or [case for case in every if case.name.startswith(name)]
        if not found:
            parser.error(f"no case's name starts with {name}")
        chosen += found

    print(COLUMNS.format(*HEADINGS, "").rstrip(), flush=True)
    all_kept = True
    with ProcessPoolExecutor() as pool:
        for line, kept in pool.map(partial(check, graft, args.data), chosen):
            print(line, flush=True)
            all_kept &= kept
    return int(not all_kept)


if __name__ == "__main__":
    sys.exit(main())

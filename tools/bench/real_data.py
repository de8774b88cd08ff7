"""Seeded splits of real data sets, as files for the graft command and as matrices for XGBoost.

A folder of sets holds index.json, and NAME/train.csv and NAME/test.csv (or .svm) for each. The
index is a list of objects with the keys name, task, format, label and categorical, and perhaps
classes and integer_coded_categorical.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xgboost as xgb
from scipy.sparse import csr_matrix

SEEDS = range(5)


@dataclass
class Split:
    training_file: Path
    test_file: Path
    options: list[str]  # for `graft train`
    training: xgb.DMatrix  # with labels; classes are numbered in sorted order
    test: xgb.DMatrix


def _parts(rows: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The rows that train, 80%, and those that test."""
    for seed in SEEDS:
        order = np.random.default_rng(seed).permutation(rows)
        yield order[: rows * 4 // 5], order[rows * 4 // 5 :]


def _csv_splits(entry: dict[str, Any], folder: Path, scratch: Path) -> Iterator[Split]:
    # Cells stay text, so that Graft reads them as they were published.
    text = pd.concat(
        pd.read_csv(folder / name, dtype=str, keep_default_na=False, na_values=[""])
        for name in ("train.csv", "test.csv")
    )
    label = entry["label"]
    coded = entry.get("integer_coded_categorical", [])
    categorical = entry["categorical"] + coded
    options = [f"--label={label}", *(f"--categorical={name}" for name in coded)]
    if entry["task"] == "regression":
        y = text[label].to_numpy(np.float32)
    else:
        y = pd.Categorical(text[label], entry["classes"]).codes
    x = text.drop(columns=label)
    x = x.astype({name: np.float32 for name in x if name not in categorical})

    files = scratch / "train.csv", scratch / "test.csv"
    for parts in _parts(len(text)):
        seen = {name: sorted(x[name].iloc[parts[0]].dropna().unique()) for name in categorical}
        matrices = []
        for rows, file in zip(parts, files, strict=True):
            text.iloc[rows].to_csv(file, index=False)
            part = x.iloc[rows].copy()
            for name, categories in seen.items():  # Any other category becomes missing.
                part[name] = part[name].astype("category").cat.set_categories(categories)
            matrices.append(xgb.DMatrix(part, y[rows], enable_categorical=True))
        yield Split(*files, options, *matrices)


def _libsvm_matrix(lines: list[str], columns: int | None = None) -> xgb.DMatrix:
    rows = [line.split() for line in lines]
    indices, values = np.array([cell.split(":") for row in rows for cell in row[1:]]).T
    offsets = np.cumsum([0, *(len(row) - 1 for row in rows)])
    x = csr_matrix((values.astype(np.float32), indices.astype(np.int32), offsets))
    x.resize(len(rows), columns or x.shape[1])
    return xgb.DMatrix(x, [float(row[0]) for row in rows])


def _libsvm_splits(folder: Path, scratch: Path) -> Iterator[Split]:
    names = "train.svm", "test.svm"
    lines = [line for name in names for line in (folder / name).read_text().splitlines()]
    files = scratch / names[0], scratch / names[1]
    for parts in _parts(len(lines)):
        chosen = [[lines[row] for row in rows] for rows in parts]
        for part, file in zip(chosen, files, strict=True):
            file.write_text("\n".join(part) + "\n")
        training = _libsvm_matrix(chosen[0])
        yield Split(*files, [], training, _libsvm_matrix(chosen[1], training.num_col()))


def splits(entry: dict[str, Any], data: Path, scratch: Path) -> Iterator[Split]:
    """Each split's files replace those of the one before."""
    folder = data / entry["name"]
    if entry["format"] == "libsvm":
        return _libsvm_splits(folder, scratch)
    return _csv_splits(entry, folder, scratch)

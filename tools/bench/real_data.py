"""Seeded splits of real data sets, as files for the graft command and as matrices for XGBoost.

A folder of sets holds index.json, and NAME/train.csv and NAME/test.csv (or .svm) for each. The
index is a list of objects with the keys name, task, format, label and categorical, and perhaps
classes and integer_coded_categorical.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xgboost as xgb
from scipy.sparse import csr_matrix

SEEDS = range(5)

# Rewrites a set's table of text, whose labels are in columns called "label...". It may add the
# columns below, each of which is given to both libraries as what it names.
Reshape = Callable[[pd.DataFrame], pd.DataFrame]
FIELDS = {
    "offset": "base_margin",
    "label-lower": "label_lower_bound",
    "label-upper": "label_upper_bound",
}


@dataclass
class Split:
    training_file: Path
    test_file: Path
    options: list[str]  # for `graft train`
    training: xgb.DMatrix  # with labels; classes are numbered in sorted order
    test: xgb.DMatrix


def _parts(count: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The rows or queries that train, 80%, and those that test."""
    for seed in SEEDS:
        order = np.random.default_rng(seed).permutation(count)
        yield order[: count * 4 // 5], order[count * 4 // 5 :]


def _csv_splits(
    entry: dict[str, Any], reshape: Reshape, folder: Path, scratch: Path
) -> Iterator[Split]:
    # Cells stay text, so that Graft reads them as they were published.
    text = pd.concat(
        pd.read_csv(folder / name, dtype=str, keep_default_na=False, na_values=[""])
        for name in ("train.csv", "test.csv")
    )
    given = np.atleast_1d(entry["label"])
    text = reshape(text.rename(columns={name: f"label{k or ''}" for k, name in enumerate(given)}))
    fields = [name for name in FIELDS if name in text]
    labels = [name for name in text if name.startswith("label") and name not in FIELDS]
    coded = entry.get("integer_coded_categorical", [])
    categorical = entry["categorical"] + coded
    options = [f"--label={name}" for name in labels] + [f"--{name}={name}" for name in fields]
    options += [f"--categorical={name}" for name in coded]

    info = {FIELDS[name]: text[name].to_numpy(np.float32) for name in fields}
    if "classes" in entry:
        info["label"] = pd.Categorical(text["label"], entry["classes"]).codes
    elif labels:
        info["label"] = text[labels].to_numpy(np.float32)
    x = text.drop(columns=labels + fields)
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
            matrices.append(xgb.DMatrix(part, enable_categorical=True, nthread=1))
            matrices[-1].set_info(**{field: values[rows] for field, values in info.items()})
        yield Split(files[0], files[1], options, *matrices)


def _libsvm_matrix(rows: pd.DataFrame, columns: int | None = None) -> xgb.DMatrix:
    cells = [line.split() for line in rows.cells]
    indices, values = np.array([cell.split(":") for row in cells for cell in row]).T
    offsets = np.cumsum([0, *map(len, cells)])
    x = csr_matrix((values.astype(np.float32), indices.astype(np.int32), offsets))
    x.resize(len(rows), columns or x.shape[1])
    queries = pd.factorize(rows.qid)[0] if rows.qid.any() else None
    return xgb.DMatrix(x, rows.label.to_numpy(np.float32), qid=queries, nthread=1)


def _libsvm_splits(reshape: Reshape, folder: Path, scratch: Path) -> Iterator[Split]:
    names = "train.svm", "test.svm"
    tables = []
    for number, name in enumerate(names):
        lines = pd.Series((folder / name).read_text().splitlines())
        table = lines.str.extract(r"(?P<label>\S+) (?P<qid>qid:\d+ |)(?P<cells>.*)")
        # Each file may number its queries from 1.
        tables.append(table.assign(qid=table.qid.str.replace(" ", f"{number} ")))
    text = reshape(pd.concat(tables, ignore_index=True))
    units = text.groupby("qid" if text.qid.any() else text.index, sort=False).indices
    groups = list(units.values())

    files = scratch / names[0], scratch / names[1]
    for parts in _parts(len(groups)):
        chosen = [text.iloc[np.concatenate([groups[unit] for unit in part])] for part in parts]
        for rows, file in zip(chosen, files, strict=True):
            file.write_text("".join(rows.label.astype(str) + " " + rows.qid + rows.cells + "\n"))
        training = _libsvm_matrix(chosen[0])
        yield Split(*files, [], training, _libsvm_matrix(chosen[1], training.num_col()))


def splits(entry: dict[str, Any], reshape: Reshape, data: Path, scratch: Path) -> Iterator[Split]:
    """Each split's files replace those of the one before."""
    folder = data / entry["name"]
    if entry["format"] == "libsvm":
        return _libsvm_splits(reshape, folder, scratch)
    return _csv_splits(entry, reshape, folder, scratch)

"""The columns of a frame, as they are. Those of Polars and Arrow need no describing."""

from typing import Any

import numpy as np

from . import _native
from ._arrays import describe, describe_words, is_a

_NUMBERS = {
    "boolean",
    "decimal",
    "empty",
    "floating",
    "integer",
    "integer-na",
    "mixed-integer-float",
}


def _describe_column(name: str, series: Any) -> _native.Array:
    import pandas as pd

    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "biuf":
        return describe(series.to_numpy())
    if isinstance(series.dtype, pd.CategoricalDtype):
        return describe_words(series.array.codes, series.array.categories.tolist())
    if (
        isinstance(series.dtype, pd.ArrowDtype | pd.SparseDtype)
        and series.dtype.kind not in "biufU"
    ):
        series = series.astype(object)
    held = pd.api.types.infer_dtype(series, skipna=True)
    if held == "string":
        codes, words = pd.factorize(series)
        return describe_words(codes, words.tolist())
    if held in _NUMBERS:
        return describe(series.to_numpy(dtype=np.float64, na_value=np.nan))
    raise TypeError(
        f'column "{name}" holds {held} values: make it numbers, strings or categories, or drop it'
    )


def _is_one_array(frame: Any) -> bool:
    """Whether pandas keeps all the columns in one array, which then serves as it stands."""
    types = set(frame.dtypes)
    if (
        len(types) != 1
        or not isinstance(dtype := types.pop(), np.dtype)
        or dtype.kind not in "biuf"
    ):
        return False
    corner = frame.iloc[:1]
    return bool(np.may_share_memory(corner.to_numpy(), corner.to_numpy()))


def describe_frame(frame: Any) -> tuple[list[_native.Array], list[str]]:
    """The arrays, and the columns' names."""
    names = [" ".join(map(str, n)) if isinstance(n, tuple) else str(n) for n in frame.columns]
    if _is_one_array(frame):
        return [describe(frame.to_numpy())], names
    columns = [
        _describe_column(name, series)
        for name, (_, series) in zip(names, frame.items(), strict=True)
    ]
    for name, column in zip(names, columns, strict=True):
        column.name = name
    return columns, names


def without_column(data: Any, name: str) -> tuple[Any, Any]:
    """The rest, and the column; or None for it, if `data` is no frame or has no such column."""
    if is_a(data, "pandas", "DataFrame") and name in data.columns:
        return data.drop(columns=name), data[name]
    if is_a(data, "polars", "DataFrame") and name in data.columns:
        return data.drop(name), data[name]
    if is_a(data, "pyarrow", "Table", "RecordBatch") and name in data.column_names:
        return data.drop_columns(name), data[name]
    return data, None

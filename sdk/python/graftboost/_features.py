"""Features in memory, from any library."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _native
from ._arrays import describe, describe_field, device_of, is_a
from ._frames import describe_frame

_TEXT_FIELDS = ("feature_name", "feature_type")


def is_sparse(data: object) -> bool:
    return is_a(data, "scipy.sparse", "spmatrix", "sparray") or is_a(
        data, "cupyx.scipy.sparse", "spmatrix"
    )


def is_frame(data: object) -> bool:
    return is_a(data, "pandas", "DataFrame") or hasattr(data, "__arrow_c_stream__")


def cells_of(data: Any) -> Any:
    """What tells the data's device, and its library."""
    return data.data if is_sparse(data) and data.format != "dok" else data


def features(data: Any, missing: float | None, threads: int) -> tuple[_native.Dataset, str]:
    """The features, which are borrowed, and their device."""
    missing = math.nan if missing is None else missing
    missing = missing.item() if isinstance(missing, np.generic) else missing
    if is_a(data, "pandas", "Series"):
        data = data.to_frame()
    if is_a(data, "pandas", "DataFrame"):
        arrays, names = describe_frame(data)
        dataset = _native.Dataset.from_columns(arrays, missing, threads)
        return dataset.with_fields({"feature_name": names}), ""
    if hasattr(data, "__arrow_c_stream__"):
        batches = _native.Array.from_arrow(data.__arrow_c_stream__())
        parts = [_native.Dataset.from_columns(batch, missing, threads) for batch in batches]
        return parts[0] if len(parts) == 1 else _native.Dataset.append(parts), ""
    if is_sparse(data):
        by_rows = data.format != "csc"
        data = data.reshape(-1, 1) if data.ndim == 1 else data
        data = data.tocsr() if by_rows else data
        offsets, indices, values = map(describe, (data.indptr, data.indices, data.data))
        extent = data.shape[1 if by_rows else 0]
        return (
            _native.Dataset.from_sparse(
                by_rows, offsets, indices, values, extent, missing, threads
            ),
            device_of(data.data),
        )
    if not isinstance(data, list | tuple) and not hasattr(data, "shape"):
        raise TypeError(
            f"cannot take features from a {type(data).__name__}: give an array, a sparse matrix, "
            "a frame, a file's path or batches"
        )
    return _native.Dataset.from_columns([describe(data)], missing, threads), device_of(data)


def with_fields(dataset: _native.Dataset, fields: Mapping[str, Any]) -> _native.Dataset:
    """By the names of DMatrix's arguments. None leaves a field as it is, and [] clears it."""
    described: dict[str, _native.Array | list[str]] = {}
    for argument, values in fields.items():
        if values is None:
            continue
        if (name := argument.removesuffix("s")) in _TEXT_FIELDS:
            texts = [values] * dataset.columns if isinstance(values, str) else values
            described[name] = [str(text) for text in texts]
        else:
            described[argument] = describe_field(values)
    return dataset.with_fields(described) if described else dataset

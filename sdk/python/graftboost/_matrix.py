"""DMatrix, and its binned forms."""

import os
import tempfile
from collections.abc import Sequence
from contextvars import ContextVar
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import on_host
from ._batches import DataIter, are_batches, joined
from ._calls import on_a_file, relayed
from ._features import features, with_fields
from ._parameters import spelled, thread_count
from ._team import is_alone

Floats = NDArray[np.float32]

# While an objective or a metric runs: the matrices whose weights it has read.
weights_read: ContextVar["list[DMatrix] | None"] = ContextVar("weights_read", default=None)


class DMatrix:
    """Features, with their labels and other fields.

    `data` is an array, a sparse matrix, a frame, a file's path, or batches. Arrays are not copied,
    so they must stay as they are while this is in use. For a file, `label` and the like may name
    columns. With a `cache` folder, or a `memory_limit` in bytes, training keeps its bins on disk.
    `silent` and `enable_categorical` are XGBoost's, and have no effect.
    """

    _dataset: _native.Dataset
    _device = ""  # of the features, if that is a GPU
    _coded: NDArray[Any] | None = None  # a classifier's classes, whose places the labels are
    _weights_are_out = False  # whether they were read by other than an objective or a metric

    @relayed
    def __init__(
        self,
        data: Any,
        label: Any = None,
        *,
        weight: Any = None,
        base_margin: Any = None,
        missing: float | None = None,
        silent: bool = False,
        feature_names: Sequence[str] | None = None,
        feature_types: Sequence[str] | None = None,
        nthread: int | None = None,
        group: Any = None,
        qid: Any = None,
        label_lower_bound: Any = None,
        label_upper_bound: Any = None,
        feature_weights: Any = None,
        enable_categorical: bool = True,
        cache: str | os.PathLike[str] | None = None,
        memory_limit: int | None = None,
    ) -> None:
        fields = {
            "label": label,
            "weight": weight,
            "base_margin": base_margin,
            "feature_names": feature_names,
            "feature_types": feature_types,
            "group": group,
            "qid": qid,
            "label_lower_bound": label_lower_bound,
            "label_upper_bound": label_upper_bound,
            "feature_weights": feature_weights,
        }
        threads = thread_count(nthread or 0)
        if cache is None and isinstance(data, DataIter):
            cache = data.cache_prefix
        paging = _native.Paging(os.fspath(cache or ""), int(memory_limit or 0))
        if isinstance(data, str | os.PathLike):
            if missing is not None and not np.isnan(missing):
                raise ValueError(f"for a file, add ?missing=usual,{missing} to its path")
            roles = _native.Role.__members__.items()
            uses = [
                (fields.pop(name), role) for name, role in roles if isinstance(fields[name], str)
            ]
            with on_a_file():
                dataset = _native.Dataset.read(os.fspath(data), uses, paging, threads)
        elif are_batches(data):
            dataset, self._device = joined(data, missing, threads, paging)
        else:
            if isinstance(data, DMatrix):
                dataset, self._device = data._dataset, data._device
            else:
                dataset, self._device = features(data, missing, threads)
            if cache or memory_limit:
                dataset = dataset.paged(paging)
        self._dataset = with_fields(dataset, fields)

    @staticmethod
    def _of(dataset: _native.Dataset, device: str = "") -> "DMatrix":
        matrix = DMatrix.__new__(DMatrix)
        matrix._dataset, matrix._device = dataset, device
        return matrix

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.num_row()} rows and {self.num_col()} columns>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("a DMatrix cannot be pickled: use save_binary")

    def num_row(self) -> int:
        return self._dataset.rows

    def num_col(self) -> int:
        return self._dataset.columns

    @relayed
    def set_info(self, **fields: Any) -> None:
        """Takes the constructor's `label`, `weight` and so on. An empty list clears a field."""
        self._dataset = with_fields(self._dataset, fields)

    def set_float_info(self, field: str, data: Any) -> None:
        self.set_info(**{field: data})

    def set_label(self, label: Any) -> None:
        self.set_info(label=label)

    def set_weight(self, weight: Any) -> None:
        self.set_info(weight=weight)

    def set_base_margin(self, margin: Any) -> None:
        self.set_info(base_margin=margin)

    def set_group(self, group: Any) -> None:
        self.set_info(group=group)

    def get_float_info(self, field: str) -> Floats:
        """A copy, with a line for each row if it has several columns. Empty if it is not set."""
        if field == "weight":
            if (read := weights_read.get()) is None:
                self._weights_are_out = True
            else:
                read.append(self)
            if not self._dataset.weighted:
                return np.empty(0, np.float32)
        values = self._dataset.numbers(field)
        several = field in ("label", "base_margin") and len(values) > self.num_row()
        return values.reshape(self.num_row(), -1) if several else values

    def get_label(self) -> Floats:
        """Labels that were strings come as their places in `classes`."""
        return self.get_float_info("label")

    @property
    def classes(self) -> list[str] | None:
        return self._dataset.classes or None

    def get_uint_info(self, field: str) -> NDArray[np.uint32]:
        if field != "group_ptr":
            raise ValueError(f"field={field!r}: it must be group_ptr")
        return self._dataset.group_boundaries().astype(np.uint32)

    def get_weight(self) -> Floats:
        return self.get_float_info("weight")

    def get_base_margin(self) -> Floats:
        return self.get_float_info("base_margin")

    def get_group(self) -> NDArray[np.int64]:
        """The size of each group."""
        return np.diff(self._dataset.group_boundaries())

    @property
    def feature_names(self) -> list[str] | None:
        return self._dataset.strings("feature_name") or None

    @feature_names.setter
    def feature_names(self, names: Sequence[str] | None) -> None:
        self.set_info(feature_names=[] if names is None else names)

    @property
    def feature_types(self) -> list[str] | None:
        return self._dataset.strings("feature_type") or None

    @feature_types.setter
    def feature_types(self, types: Sequence[str] | None) -> None:
        self.set_info(feature_types=[] if types is None else types)

    @relayed
    def slice(self, rindex: Any, allow_groups: bool = True) -> "DMatrix":
        """These rows, in this order. Of grouped data, they must be whole groups."""
        return DMatrix._of(self._dataset.take(row_numbers(rindex, self.num_row()), self._device))

    @relayed
    def save_binary(self, fname: str | os.PathLike[str], silent: bool = True) -> None:
        """DMatrix reads the file back, if its name ends in .graft."""
        with on_a_file():
            self._dataset.save(os.fspath(fname), self._device)


class QuantileDMatrix(DMatrix):
    """Data that is binned at once, and keeps no raw values. It takes DMatrix's arguments too.

    Training must use the same `max_bin`. For a validation set, give the training set as `ref`.
    In a Team it is a plain DMatrix, since the ranks must find their cuts together.
    """

    @relayed
    def __init__(
        self,
        data: Any,
        label: Any = None,
        *,
        max_bin: int | None = None,
        ref: DMatrix | None = None,
        device: str | None = None,
        **arguments: Any,
    ) -> None:
        super().__init__(data, label, **arguments)
        if not is_alone():
            return
        if isinstance(ref, QuantileDMatrix):
            self._dataset, self._device = self._dataset.binned_like(ref._dataset), ref._device
        elif ref is None:  # The cuts of any other are not known yet, and raw values serve as well.
            self._device = device or self._device
            options = {"max_bin": max_bin, "device": self._device or None}
            options["nthread"] = arguments.get("nthread")
            self._dataset = self._dataset.binned(spelled(options))


class ExtMemQuantileDMatrix(QuantileDMatrix):
    """A QuantileDMatrix whose bins are on disk: by default, in the temporary folder."""

    def __init__(self, data: Any, **arguments: Any) -> None:
        cache = getattr(data, "cache_prefix", None) or tempfile.gettempdir()
        arguments.setdefault("cache", cache)
        super().__init__(data, **arguments)


def row_numbers(rows: Any, count: int) -> NDArray[np.int64]:
    """From numbers, or from a mask of `count` rows."""
    array = on_host(rows)
    if array.dtype.kind == "b":
        if array.shape != (count,):
            raise ValueError(f"the mask has the shape {array.shape}, but the data {count} rows")
        array = np.flatnonzero(array)
    if array.size > 0 and array.dtype.kind not in "iu":
        raise TypeError(f"rows are given as integers, not as {array.dtype}")
    return np.ascontiguousarray(array, np.int64)


def require_matrix(data: object, argument: str) -> DMatrix:
    if not isinstance(data, DMatrix):
        raise TypeError(f"{argument} must be a DMatrix, not a {type(data).__name__}")
    return data

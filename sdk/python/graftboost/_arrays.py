"""One array of any library's, described to the core with no copy."""

import json
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native

_GPU_KINDS = {2: "cuda", 13: "cuda", 10: "hip"}  # by DLPack's type of device
_DEFAULT_STREAMS = {"cuda": 1, "hip": 0}  # as DLPack numbers them


def is_a(value: object, module: str, *names: str) -> bool:
    """As isinstance, without importing a library that the program does not use."""
    library = sys.modules.get(module)
    return library is not None and isinstance(value, tuple(getattr(library, n) for n in names))


def device_of(array: Any) -> str:
    """As the parameter `device` names it; empty for the host."""
    if isinstance(array, np.ndarray) or hasattr(array, "__arrow_c_array__"):
        return ""
    if hasattr(array, "__dlpack_device__"):
        kind, ordinal = array.__dlpack_device__()
        return f"{_GPU_KINDS[kind]}:{ordinal}" if kind in _GPU_KINDS else ""
    return "gpu" if hasattr(array, "__cuda_array_interface__") else ""


def library_of(array: Any) -> Any:
    """NumPy, or the library that makes more arrays on this one's GPU."""
    if device_of(array):
        for module, name in (("torch", "Tensor"), ("cupy", "ndarray")):
            if is_a(array, module, name):
                return sys.modules[module]
    return np


def empty_like(array: Any, shape: tuple[int, int]) -> Any:
    """Of float32, on the GPU of an array of PyTorch's or CuPy's."""
    library = library_of(array)
    if library.__name__ == "torch":
        return library.empty(shape, dtype=library.float32, device=array.device)
    with array.device:
        return library.empty(shape, dtype=library.float32)


def on_host(array: Any) -> NDArray[Any]:
    if is_a(array, "torch", "Tensor"):
        array = array.detach().cpu()
    elif is_a(array, "cupy", "ndarray"):
        array = array.get()
    elif device_of(array):
        array = describe(array).floats().T.reshape(array.shape)
    return np.asarray(array)


def as_numbers(array: NDArray[Any]) -> NDArray[Any]:
    """Of a type that the core reads, which it mostly is already."""
    kind = array.dtype.kind
    if kind == "c":
        raise ValueError("Complex data not supported")
    if kind in "mM":
        raise TypeError(f"{array.dtype} is not a number (subtract a date, and divide by a unit)")
    if isinstance(array, np.ma.MaskedArray):
        return np.asarray(np.ma.filled(array.astype(np.float64), np.nan))
    return array if kind in "biuf" and array.itemsize <= 8 else array.astype(np.float64)


def describe(array: Any) -> _native.Array:
    """A list, or an array on the host or on a GPU. The result keeps it alive."""
    kind = device_of(array).partition(":")[0]
    if kind == "gpu":
        return _native.Array.from_interface(json.dumps(array.__cuda_array_interface__), kind, array)
    if is_a(array, "torch", "Tensor"):
        array = array.detach()
    elif not kind:
        array = as_numbers(np.asanyarray(array))
        return _native.Array.from_interface(json.dumps(array.__array_interface__), "cpu", array)
    return _native.Array.from_dlpack(array.__dlpack__(stream=_DEFAULT_STREAMS.get(kind)))


def describe_words(codes: NDArray[Any], values: Any) -> _native.Array:
    """A column of indices into `values`, where -1 is missing."""
    column = describe(codes)
    column.set_words([spelled(value) for value in values])
    return column


def spelled(value: object) -> str:
    """A category or a class, as a file would have it. A gap makes a column's integers floats."""
    if isinstance(value, float | np.floating) and value.is_integer():
        return str(int(value))
    return value.decode() if isinstance(value, bytes) else str(value)


def _without_objects(array: NDArray[Any]) -> NDArray[Any]:
    if array.size > 0 and all(isinstance(value, int | np.integer) for value in array.flat):
        return array.astype(np.int64 if array.min() < 0 else np.uint64)  # Floats would merge ids.
    gaps = sys.modules["pandas"].isna(array) if "pandas" in sys.modules else array == None  # noqa: E711
    has_words = any(isinstance(value, str) for value in array.flat)
    return np.where(gaps, "" if has_words else np.nan, array).astype(
        str if has_words else np.float64
    )


def describe_field(values: Any) -> _native.Array:
    """Labels, weights and the like. Strings become classes or query ids."""
    if device_of(values) or is_a(values, "torch", "Tensor"):
        return describe(values)
    array = np.asanyarray(values)
    if array.dtype.kind == "O":
        array = _without_objects(array)
    if array.dtype.kind not in "UST":
        return describe(array)
    words, codes = np.unique(array, return_inverse=True)
    return describe_words(codes.reshape(array.shape), words)

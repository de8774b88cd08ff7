"""Times one model in several libraries: a row at a time through XGBoost's C API, and in a batch.

Graft trains the model. Each library has one thread, and their predictions must agree.
"""

import argparse
import ctypes
import json
import os
from collections.abc import Callable
from copy import copy
from ctypes import POINTER, byref, c_char_p, c_int64, c_void_p
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory
from typing import Any

import graft_library
import numpy as np
import workloads
from machine import DEFAULT_BUILD, Machine
from timing import milliseconds
from xgboost.libpath import find_lib_path

ROWS = 2000
PASSES = 7
CONFIG = (
    b'{"type": 0, "training": false, "iteration_begin": 0, "iteration_end": 0, '
    b'"strict_shape": false, "missing": NaN}'
)


class _Rows(ctypes.Structure):
    """BenchRows."""

    _fields_ = (
        ("function", c_void_p),
        ("booster", c_void_p),
        ("proxy", c_void_p),
        ("config", c_char_p),
        ("rows", c_int64),
        ("columns", c_int64),
        ("values", POINTER(c_char_p)),
        ("offsets", POINTER(c_char_p)),
        ("indices", POINTER(c_char_p)),
    )


def _interfaces(arrays: list[np.ndarray]) -> Any:
    keys = "data", "shape", "typestr", "version"
    texts = [json.dumps({key: a.__array_interface__[key] for key in keys}) for a in arrays]
    return (c_char_p * len(texts))(*map(str.encode, texts))


class Server:
    """A model in a library that has XGBoost's C API. It keeps its proxy, which is quickest."""

    def __init__(self, library: Path, model: Path, x: Any, build: Path) -> None:
        self._api = ctypes.CDLL(str(library))
        self._api.XGBGetLastError.restype = c_char_p
        self._timer = ctypes.CDLL(str(graft_library.path(build))).graft_bench_time_rows
        booster, proxy = c_void_p(), c_void_p()
        self._check(self._api.XGBoosterCreate(None, c_int64(0), byref(booster)))
        self._check(self._api.XGBoosterLoadModel(booster, bytes(model)))
        self._check(self._api.XGBoosterSetParam(booster, b"nthread", b"1"))
        self._check(self._api.XGProxyDMatrixCreate(byref(proxy)))

        self._rows = [x[row : row + 1] for row in range(x.shape[0])]
        if hasattr(x, "indptr"):
            function = self._api.XGBoosterPredictFromCSR
            parts = [
                [getattr(r, part) for r in self._rows] for part in ("data", "indptr", "indices")
            ]
        else:
            function, parts = self._api.XGBoosterPredictFromDense, [self._rows]
        address = ctypes.cast(function, c_void_p)
        self._job = _Rows(address, booster, proxy, CONFIG, *x.shape, *map(_interfaces, parts))
        self.predictions = np.empty(x.shape[0], np.float32)

    def microseconds(self) -> np.ndarray:
        seconds = np.empty(len(self._rows))
        self._check(self._timer(byref(self._job), self.predictions.ctypes, seconds.ctypes))
        return 1e6 * seconds

    def _check(self, status: int) -> None:
        if status != 0:
            raise RuntimeError(self._api.XGBGetLastError().decode())


def one_row(model: Path, x: Any, build: Path) -> np.ndarray:
    """Graft's and XGBoost's x the median and the 99th percentile, in µs: the passes' medians."""
    libraries = build.resolve() / "lib/graft/xgboost/libxgboost.so", Path(find_lib_path()[0])
    servers = [Server(library, model, x[:ROWS], build) for library in libraries]
    passes = [
        [np.percentile(server.microseconds(), [50, 99]) for server in servers]
        for _ in range(PASSES)
    ]
    np.testing.assert_allclose(servers[0].predictions, servers[1].predictions, atol=1e-5)
    return np.asarray(np.median(passes, axis=0))


def compiled(model: Path) -> Callable[[Any], Any]:
    """By TL2cgen, with thresholds as integers."""
    import tl2cgen
    import treelite

    library = model.with_suffix(".so")
    trees = treelite.frontend.load_xgboost_model(model)
    tl2cgen.export_lib(trees, "gcc", library, {"parallel_comp": os.cpu_count(), "quantize": 1})
    predictor = tl2cgen.Predictor(library, nthread=1)

    def predict(x: Any) -> Any:
        if hasattr(x, "indptr"):  # It fails on any other types.
            x = copy(x)
            x.indices, x.indptr = x.indices.astype(np.uintc), x.indptr.astype(np.uintp)
        return predictor.predict(tl2cgen.DMatrix(x, dtype="float32"))

    return predict


def batch(predictors: list[Callable[[], Any]]) -> list[float]:
    first, second = (predict().ravel() for predict in predictors)
    np.testing.assert_allclose(first, second, atol=1e-5)
    return milliseconds(predictors, repeats=3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="WORKLOAD", default=workloads.GROUPS["main"])
    parser.add_argument("--tl2cgen", action="store_true", help="also compile the model: minutes")
    parser.add_argument("--build", type=Path, default=DEFAULT_BUILD, metavar="DIR")
    args = parser.parse_args()

    ratios = []
    print("Each pair is Graft / the peer.")
    for name in args.names:
        training, test = workloads.make(name).split()
        model = graft_library.Model(training, Machine("cpu", os.cpu_count() or 1, args.build))
        with TemporaryDirectory() as scratch:
            file = Path(scratch) / "model.json"
            model.save(file)
            ours, theirs = one_row(file, test.x, args.build)
            ratios.append(theirs / ours)
            print(
                f"{name:9}one row, µs: median {ours[0]:.2f} / {theirs[0]:.2f}, "
                f"99th percentile {ours[1]:.2f} / {theirs[1]:.2f}; ratios {ratios[-1].round(1)}",
                flush=True,
            )
            if args.tl2cgen:
                model.serve_with(threads=1)
                times = batch([partial(each, test.x) for each in (model.predict, compiled(file))])
                print(f"{'':9}the test rows, beside TL2cgen, ms: {times[0]:.1f} / {times[1]:.1f}")
    median_ratio, tail_ratio = map(geometric_mean, np.transpose(ratios))
    print(f"Geometric means: median {median_ratio:.1f}, 99th percentile {tail_ratio:.1f}")


if __name__ == "__main__":
    main()

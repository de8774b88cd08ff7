"""Graft, through the C functions of library.cc."""

import ctypes
import weakref
from collections.abc import Callable
from ctypes import POINTER, byref, c_bool, c_char_p, c_double, c_int, c_int32, c_int64, c_void_p
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from machine import Machine, on_gpu
from workloads import Workload

_HOST = -1
_Report = ctypes.CFUNCTYPE(None, c_char_p, c_double)
_Take = ctypes.CFUNCTYPE(None, POINTER(ctypes.c_float), c_int64, c_int64)


class _Table(ctypes.Structure):
    """BenchTable. It borrows the arrays, and keeps them alive."""

    _fields_ = (
        ("values", c_void_p),
        ("offsets", c_void_p),
        ("indices", c_void_p),
        ("rows", c_int64),
        ("columns", c_int64),
        ("device", c_int32),
        ("categorical", c_void_p),
        ("categorical_count", c_int64),
    )

    def __init__(self, x: Any, categorical: list[int]) -> None:
        super().__init__()
        self.arrays = {"categorical": np.array(categorical, np.int32)}
        if hasattr(x, "indptr"):
            self.arrays["values"] = np.asarray(x.data, np.float32)
            self.arrays["offsets"] = np.asarray(x.indptr, np.int64)
            self.arrays["indices"] = np.asarray(x.indices, np.int32)
        else:
            self.arrays["values"] = x.astype(np.float32, order="C", copy=False)
        for field, array in self.arrays.items():
            setattr(self, field, _address(array))
        self.rows, self.columns = x.shape
        self.device = 0 if on_gpu(x) else _HOST
        self.categorical_count = len(categorical)


_Fetch = ctypes.CFUNCTYPE(c_void_p, c_int64, POINTER(_Table))


def _address(array: Any) -> int:
    return int(array.data.ptr if on_gpu(array) else array.ctypes.data)


def _raise_if_failed(message: bytes | None) -> None:
    if message is not None:
        raise RuntimeError(message.decode())


def path(build: Path) -> Path:
    return build.resolve() / "lib" / "libgraft_bench.so"


@cache
def _load(build: Path) -> ctypes.CDLL:
    library = ctypes.CDLL(str(path(build)))
    table, words = POINTER(_Table), POINTER(c_char_p)
    signatures: dict[str, tuple[Any, list[Any]]] = {
        "borrow": (c_char_p, [table, c_void_p, c_int64, c_void_p, POINTER(c_void_p)]),
        "bin": (c_char_p, [_Fetch, words, c_int, c_char_p, c_int64, POINTER(c_void_p)]),
        "train": (
            c_char_p,
            [c_void_p, c_void_p, words, c_int64, c_int, _Report, POINTER(c_void_p)],
        ),
        "save": (c_char_p, [c_void_p, c_char_p]),
        "lay_out": (c_char_p, [c_void_p, c_char_p, c_int, c_bool, POINTER(c_int64)]),
        "predict": (c_char_p, [c_void_p, table, c_void_p]),
        "read": (c_char_p, [c_char_p, c_int, _Take]),
        "join": (c_char_p, [POINTER(c_int)]),
        "meet": (c_char_p, [POINTER(c_int64), POINTER(c_int64)]),
        "free": (None, [c_void_p]),
    }
    for name, signature in signatures.items():
        function = getattr(library, f"graft_bench_{name}")
        function.restype, function.argtypes = signature
    return library


def read_csv(file: Path, machine: Machine, take: Callable[[np.ndarray], None]) -> None:
    """The cells are valid only within `take`."""
    lend = _Take(lambda cells, *shape: take(np.ctypeslib.as_array(cells, shape)))
    _raise_if_failed(_load(machine.build).graft_bench_read(bytes(file), machine.threads, lend))


def join(machine: Machine) -> int:
    """Returns the rank. Models are then trained by rows, over MPI."""
    rank = c_int()
    _raise_if_failed(_load(machine.build).graft_bench_join(byref(rank)))
    return rank.value


def meet(machine: Machine) -> np.ndarray:
    """Waits for the other ranks, and returns the calls and the bytes that this one has sent."""
    calls, sent = c_int64(), c_int64()
    _raise_if_failed(_load(machine.build).graft_bench_meet(byref(calls), byref(sent)))
    return np.array([calls.value, sent.value])


def _words(w: Workload, machine: Machine) -> Any:
    parameters = w.params | {"device": machine.device}
    words = [str(word).encode() for pair in parameters.items() for word in pair]
    return (c_char_p * (len(words) + 1))(*words)


def binned(
    batches: int, batch: Callable[[int], Workload], machine: Machine, cache: str, memory_limit: int
) -> c_void_p:
    """Bins the batches through an iterator, for one Model to train on."""
    held: list[Any] = []

    def fetch(index: int, table: Any) -> int | None:
        if index >= batches:
            return None
        w = batch(index)
        held[:] = w, _Table(w.x, w.categorical)
        table[0] = held[1]
        return _address(w.y)

    data = c_void_p()
    words = _words(batch(0), machine)
    _raise_if_failed(
        _load(machine.build).graft_bench_bin(
            _Fetch(fetch), words, machine.threads, cache.encode(), memory_limit, byref(data)
        )
    )
    return data


class Model:
    def __init__(
        self, w: Workload, machine: Machine, time_phases: bool = False, data: c_void_p | None = None
    ) -> None:
        """Trains on the workload's rows, or on `data` with its parameters."""
        self.phases: dict[str, float] = {}
        self._library = _load(machine.build)
        self._machine = machine
        self._categorical = w.categorical
        self._explains = w.explains
        self._handle = c_void_p()
        self._borrowed: list[Any] = []

        # The callback must not hold `self`: a cycle would keep the model alive into the next run.
        phases = self.phases
        report = _Report(lambda phase, seconds: phases.update({phase.decode(): seconds}))
        _raise_if_failed(
            self._library.graft_bench_train(
                self._borrow(w) if data is None else data,
                w.validation and self._borrow(w.validation),
                _words(w, machine),
                w.rounds,
                machine.threads,
                report if time_phases else _Report(),
                byref(self._handle),
            )
        )
        self._borrowed.clear()
        weakref.finalize(self, self._library.graft_bench_free, self._handle)

    def _borrow(self, w: Workload) -> c_void_p:
        data = c_void_p()
        table, labels = _Table(w.x, w.categorical), np.ascontiguousarray(w.y, np.float32)
        self._borrowed += table, labels
        queries = None if w.queries is None else _address(w.queries)
        _raise_if_failed(
            self._library.graft_bench_borrow(
                table, _address(labels), labels.size // len(labels), queries, byref(data)
            )
        )
        return data

    def save(self, file: Path) -> None:
        _raise_if_failed(self._library.graft_bench_save(self._handle, bytes(file)))

    def serve_with(self, threads: int) -> None:
        """Before the first prediction."""
        self._machine = replace(self._machine, threads=threads)

    @cached_property
    def _width(self) -> int:
        """The predictions a row. The first use lays the model out."""
        width = c_int64()
        device, threads = self._machine.device.encode(), self._machine.threads
        _raise_if_failed(
            self._library.graft_bench_lay_out(
                self._handle, device, threads, self._explains, byref(width)
            )
        )
        return width.value

    def predict(self, x: Any) -> Any:
        """The result is where `x` is."""
        shape = (x.shape[0], self._width)
        if on_gpu(x):
            import cupy

            out = cupy.empty(shape, np.float32)
        else:
            out = np.empty(shape, np.float32)
        table = _Table(x, self._categorical)
        _raise_if_failed(self._library.graft_bench_predict(self._handle, table, _address(out)))
        return out

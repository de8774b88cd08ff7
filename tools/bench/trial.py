"""The measurements of one contender on one workload. A Trial lives in a process of its own."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import graft_library
import memory
from contenders import Predict, Train
from loss import mean_loss, predicted_by_shap
from machine import Machine, to_host
from workloads import Workload

_WARM_UP_ROWS = 5000
_WARM_UP_ROUNDS = 2


class Trial:
    """The methods are the steps, in the order in which they are taken."""

    _host_peak: memory.HostPeak

    def __init__(self, train: Train, training: Workload, test: Workload, machine: Machine) -> None:
        self._train = train
        self._training = training
        self._test = test
        self._machine = machine
        self._predict: Predict | None = None
        self._rows: Any = None

    def warm_up(self) -> None:
        """Leaves imports, thread pools, the CUDA context and lazy loading out of the timings."""
        tiny = replace(self._training.rows(slice(_WARM_UP_ROWS)), rounds=_WARM_UP_ROUNDS)
        self._train(tiny, self._machine)(self._machine.place(tiny.x))
        self._machine.wait()

    def watch_host(self) -> None:
        self._host_peak = memory.HostPeak()

    def device_bytes(self) -> int:
        """From a run of its own, of a tenth of the rounds, before any pool has filled."""
        short = replace(self._training, rounds=max(self._training.rounds // 10, 1))
        return memory.device_peak(lambda: self._train(short, self._machine))

    def train_seconds(self) -> float:
        self._predict = None
        seconds, self._predict = self._timed(lambda: self._train(self._training, self._machine))
        return seconds

    def host_bytes(self) -> int:
        return self._host_peak.rise()

    def test_loss(self) -> float:
        predicted = to_host(self._predictions(self._machine.place(self._test.x)))
        if self._test.explains:
            predicted = predicted_by_shap(self._test, predicted)
        return mean_loss(self._test, predicted)

    def predict_seconds(self) -> float:
        """For the training rows, which are on the device already. The first call is not timed."""
        if self._rows is None:
            self._rows = self._machine.place(self._training.predicted().x)
            self._predictions(self._rows)
        return self._timed(lambda: self._predictions(self._rows))[0]

    def phase_seconds(self) -> dict[str, float]:
        """Graft's alone. From a run of its own, because a GPU then waits after each phase."""
        seconds, model = self._timed(
            lambda: graft_library.Model(self._training, self._machine, time_phases=True)
        )
        return {**model.phases, "whole run": seconds}

    def _predictions(self, x: Any) -> Any:
        if self._predict is None:
            raise RuntimeError("there is no trained model")
        predicted = self._predict(x)
        self._machine.wait()
        # XGBoost's SHAP values come to the host, so all do.
        return to_host(predicted) if self._training.explains else predicted

    def _timed(self, work: Callable[[], Any]) -> tuple[float, Any]:
        start = time.perf_counter()
        result = work()
        self._machine.wait()
        return time.perf_counter() - start, result

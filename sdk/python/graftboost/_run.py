"""Python's side of one run of the core's loop: its callbacks, and the log of its scores."""

import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from . import _native
from ._calls import relay_messages, warn
from ._functions import Functions
from ._parameters import Parameters, spelled
from ._signals import deferred_signals
from ._team import leads
from .callback import (
    Checkpoints,
    EarlyStopping,
    EvalsLog,
    EvaluationMonitor,
    ProgressBar,
    TrainingCallback,
    TrainingCheckPoint,
)


def checkpoints_in(callbacks: Sequence[TrainingCallback] | None) -> Checkpoints | None:
    found = [one for one in callbacks or () if isinstance(one, Checkpoints)]
    if len(found) > 1:
        raise ValueError("checkpoints are asked for twice")
    return found[0] if found else None


class Folds:
    """What the callbacks of `cv` are given as the model."""

    def __init__(self) -> None:
        self.changes: list[tuple[str, str]] = []

    def set_param(self, params: Parameters | str, value: Any = None) -> None:
        self.changes += spelled({params: value} if isinstance(params, str) else params)


class Run:
    def __init__(
        self,
        model: Any,
        rounds: int,
        functions: Functions,
        callbacks: Sequence[TrainingCallback] | None,
        stopping: EarlyStopping,
        monitor: EvaluationMonitor,
        log: EvalsLog,
    ) -> None:
        """`stopping` and `monitor` are those of the arguments, and do nothing at 0 rounds."""
        self.rounds = operator.index(rounds)
        self.functions = functions
        self._model = model
        self._callbacks = list(callbacks or ())
        self._log = log
        self._epoch = 0
        self._first_epoch = 0
        self._is_interrupted: Callable[[], bool] = bool
        self._datasets = [matrix._dataset for matrix in functions.known]
        for callback in self._callbacks:
            if not isinstance(callback, TrainingCallback):
                raise TypeError(f"{callback!r} is not a graftboost.callback.TrainingCallback")
        stoppings = [one for one in self._callbacks if isinstance(one, EarlyStopping)]
        if len(stoppings) + bool(stopping.rounds) > 1:
            raise ValueError("early stopping is asked for twice")
        self.stopping = stoppings[0] if stoppings else stopping
        if self.stopping.rounds < 0:
            raise ValueError(f"early stopping cannot wait {self.stopping.rounds} rounds")
        if not leads():
            writers = (EvaluationMonitor, ProgressBar, TrainingCheckPoint)
            self._callbacks = [one for one in self._callbacks if not isinstance(one, writers)]
        self._bars = [one for one in self._callbacks if isinstance(one, ProgressBar)]
        if monitor.period > 0 and not self._bars and leads():
            self._callbacks.append(monitor)

    @contextmanager
    def started(self, first_epoch: int = 0) -> Iterator[None]:
        self._log.clear()
        self._epoch = self._first_epoch = first_epoch
        with ExitStack() as stack:
            if checkpoints_in(self._callbacks):
                self._is_interrupted = stack.enter_context(deferred_signals())
            for bar in self._bars:
                bar._open(self.rounds - first_epoch)
                stack.callback(bar._close)
            for callback in self._callbacks:
                callback.before_training(self._model)
            yield

    def finish(self) -> Any:
        for callback in self._callbacks:
            if (replaced := callback.after_training(self._model)) is not None:
                self._model = replaced
        return self._model

    def doubt_the_direction(self, rounds_kept: int) -> None:
        """A score that is watched the wrong way round is best at the start."""
        if self.stopping.maximize is not None or not rounds_kept == 1 < self._epoch:
            return
        for metrics in list(self._log.values())[-1:]:
            watched = self.stopping.metric_name or list(metrics)[-1]
            if watched in self.functions.measured:
                warn(
                    f"{watched} was best in the first round: say whether higher is better, with "
                    "maximize or EarlyStopping(maximize=...)"
                )

    def before_round(self) -> tuple[bool, list[tuple[str, str]]]:
        """Whether to stop, and the parameters to change."""
        stops = [
            one.before_iteration(self._model, self._epoch, self._log) for one in self._callbacks
        ]
        if [matrix._dataset for matrix in self.functions.known] != self._datasets:
            raise ValueError(
                "a DMatrix was changed during training: for that, call Booster.update in a loop"
            )
        changes: list[tuple[str, str]] = []
        if isinstance(self._model, Folds):
            changes, self._model.changes = list(dict(self._model.changes).items()), []
        return any(stops) or self._is_interrupted(), changes

    def after_round(self, scores: "_native.Scores") -> bool:
        """Whether to stop."""
        relay_messages()
        logged = self._epoch - self._first_epoch
        for data, metric, value, spread in scores:
            if isinstance(self._model, Folds):
                series = self._log.setdefault(fold_name(data), {}).setdefault(metric, [])
                series[logged:] = [(value, spread)]
            else:
                self._log.setdefault(data, {}).setdefault(metric, [])[logged:] = [value]
        stops = [
            one.after_iteration(self._model, self._epoch, self._log) for one in self._callbacks
        ]
        self._epoch += 1
        return any(stops)


def fold_name(data: str) -> str:
    """XGBoost's name for a fold's set, from the core's."""
    return "test" if data == "valid" else data

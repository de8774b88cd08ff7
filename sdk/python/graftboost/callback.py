"""Hooks into `train`, `cv` and `fit`, with XGBoost's names."""

import os
import pickle
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Any, TypeAlias

from ._calls import write_file

__all__ = [
    "Checkpoints",
    "EarlyStopping",
    "EvalsLog",
    "EvaluationMonitor",
    "LearningRateScheduler",
    "ProgressBar",
    "TrainingCallback",
    "TrainingCheckPoint",
]

EvalsLog: TypeAlias = dict[str, dict[str, list[Any]]]
"""By set and then by metric, each round's score. In `cv`, that is a mean and a deviation."""


class TrainingCallback:
    """`model` is the Booster. In `cv`, it is a stand-in that has only `set_param`."""

    def before_training(self, model: Any) -> Any:
        return model

    def after_training(self, model: Any) -> Any:
        return model

    def before_iteration(self, model: Any, epoch: int, evals_log: EvalsLog) -> bool:
        """Returns whether to stop. The run's first round is epoch 0."""
        return False

    def after_iteration(self, model: Any, epoch: int, evals_log: EvalsLog) -> bool:
        """Returns whether to stop."""
        return False


@dataclass
class EarlyStopping(TrainingCallback):
    """Stops after `rounds` rounds in which a score gained no more than `min_delta`.

    By default the score is the last metric on the last set. The model always ends at its best
    round, whatever `save_best` says.
    """

    rounds: int
    _: KW_ONLY
    metric_name: str | None = None
    data_name: str | None = None
    maximize: bool | None = None
    save_best: bool = True
    min_delta: float = 0.0


@dataclass
class Checkpoints(TrainingCallback):
    """Saves the run at `path` after every `every` rounds, and when Ctrl-C or SIGTERM stops it.

    With `resume`, the same call goes on from that file if it is there, to the uninterrupted run's
    model. It refuses other data or parameters. Any that the call leaves out stay as they were.
    The file ends as a checkpoint of the whole run. Without `resume`, it may not hold another run's
    checkpoint, and ends as the finished model.
    """

    path: str | os.PathLike[str]
    every: int = 0
    _: KW_ONLY
    resume: bool = False


@dataclass
class LearningRateScheduler(TrainingCallback):
    """Sets each round's learning rate, from a list or from a function of the epoch."""

    learning_rates: Callable[[int], float] | Sequence[float]

    def before_iteration(self, model: Any, epoch: int, evals_log: EvalsLog) -> bool:
        rates = self.learning_rates
        model.set_param("learning_rate", rates(epoch) if callable(rates) else rates[epoch])
        return False


def _latest(evals_log: EvalsLog, show_stdv: bool = False) -> dict[str, str]:
    texts = {}
    for data, metrics in evals_log.items():
        for metric, scores in metrics.items():
            parts = scores[-1] if isinstance(scores[-1], tuple) else scores[-1:]
            shown = parts if show_stdv else parts[:1]
            texts[f"{data}-{metric}"] = "+".join(f"{part:.5f}" for part in shown)
    return texts


@dataclass(kw_only=True)
class EvaluationMonitor(TrainingCallback):
    """Prints the scores of every `period`th round, and of the last."""

    period: int = 1
    show_stdv: bool = False
    logger: Callable[[str], None] = print

    def before_training(self, model: Any) -> Any:
        self._unprinted = ""
        return model

    def after_iteration(self, model: Any, epoch: int, evals_log: EvalsLog) -> bool:
        if evals_log:
            scores = _latest(evals_log, self.show_stdv).items()
            self._unprinted = f"[{epoch}]" + "".join(f"\t{name}:{text}" for name, text in scores)
        if epoch % self.period == 0:
            self.after_training(model)
        return False

    def after_training(self, model: Any) -> Any:
        if self._unprinted:
            self.logger(self._unprinted)
        self._unprinted = ""
        return model


class ProgressBar(TrainingCallback):
    """One line with the rounds, the time left and the scores, in place of a line a round.

    It is a widget in a notebook that has ipywidgets. The options are tqdm's.
    """

    def __init__(self, **options: Any) -> None:
        self.options = options
        self._bar: Any = None

    def _open(self, rounds: int) -> None:
        from tqdm.auto import tqdm

        self._bar = tqdm(**{"total": rounds, "unit": "round"} | self.options)

    def _close(self) -> None:
        self._bar.close()
        self._bar = None

    def after_iteration(self, model: Any, epoch: int, evals_log: EvalsLog) -> bool:
        self._bar.set_postfix(_latest(evals_log), refresh=False)
        self._bar.update()
        return False


@dataclass
class TrainingCheckPoint(TrainingCallback):
    """Saves the model after every `interval` rounds, as DIRECTORY/NAME_EPOCH.ubj or .pkl.

    These are plain models, as XGBoost's are. To resume a run, use Checkpoints.
    """

    directory: str | os.PathLike[str]
    name: str = "model"
    as_pickle: bool = False
    interval: int = 100

    def after_iteration(self, model: Any, epoch: int, evals_log: EvalsLog) -> bool:
        if epoch > 0 and epoch % self.interval == 0:
            stem = Path(self.directory) / f"{self.name}_{model.num_boosted_rounds() - 1}"
            if self.as_pickle:
                write_file(f"{stem}.pkl", pickle.dumps(model))
            else:
                model.save_model(f"{stem}.ubj")
        return False

"""Objectives and metrics that are Python functions.

A function applies the rows' weights itself if it reads them, through DMatrix.get_weight or an
argument `sample_weight`. For any other, they are applied here.
"""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from . import _native
from ._arrays import on_host
from ._calls import warn
from ._matrix import DMatrix, Floats, weights_read

Objective: TypeAlias = Callable[[Floats, DMatrix], tuple[Any, Any]]
Metric: TypeAlias = Callable[[Floats, DMatrix], tuple[str, Any] | Sequence[tuple[str, Any]]]


def _is_higher_better(metric: str) -> bool:
    """XGBoost's guess from a name, and scikit-learn's convention."""
    is_xgboosts = metric != "mape" and metric.startswith(("auc", "map", "ndcg", "pre"))
    return is_xgboosts or metric.endswith("_score")


def _call(function: Callable[..., Any], values: Floats, data: DMatrix) -> tuple[Any, Floats | None]:
    """Its result, and the weights that are still to be applied."""
    read: list[DMatrix] = []
    token = weights_read.set(read)
    try:
        result = function(values[:, 0] if values.shape[1] == 1 else values, data)
    finally:
        weights_read.reset(token)
    is_due = data._dataset.weighted and data not in read
    return result, data._dataset.numbers("weight") if is_due else None


def _shaped(name: str, given: Any, shape: tuple[int, ...]) -> Floats:
    values = on_host(given)
    if values.shape not in (shape, (shape[0] * shape[1],)):
        wanted = shape if shape[1] > 1 else shape[:1]
        raise ValueError(f"the {name} have the shape {values.shape}, but the margins {wanted}")
    return np.ascontiguousarray(values, np.float32).reshape(shape)


@dataclass
class Functions:
    objective: Objective | None = None
    metric: Metric | None = None
    known: Sequence[DMatrix] = ()  # the user's own objects, for the functions; training data first
    learner: _native.Learner | None = None  # whose classes a metric's labels are to count
    measured: set[str] = field(default_factory=set)  # the names that the metric has given

    def _matrix(self, dataset: _native.Dataset) -> DMatrix:
        found = (matrix for matrix in self.known if matrix._dataset.is_same(dataset))
        return next(found, None) or DMatrix._of(dataset)

    def _in_the_models_classes(self, data: DMatrix) -> DMatrix:
        """A set that lacks a class counts the others differently."""
        if self.learner is None or data.classes is None:
            return data
        classes = self.learner.outline().classes
        if not set(data.classes) <= set(classes) or data.classes == classes:
            return data
        places = np.array([classes.index(name) for name in data.classes])
        return DMatrix(data, places[data.get_label().astype(int)])

    def differentiate(self, dataset: _native.Dataset, margins: Floats) -> tuple[Floats, Floats]:
        assert self.objective is not None
        result, weights = _call(self.objective, margins, self._matrix(dataset))
        if not isinstance(result, tuple | list) or len(result) != 2:
            raise TypeError("the objective must return two arrays: the gradients and the Hessians")
        gradients = _shaped("gradients", result[0], margins.shape)
        hessians = _shaped("Hessians", result[1], margins.shape)
        if weights is None:
            return gradients, hessians
        if any(matrix._weights_are_out for matrix in self.known[:1]):
            warn(
                "the objective does not read the weights, so its results are multiplied by them: "
                "if it applies them already, have it call get_weight()"
            )
        return gradients * weights[:, None], hessians * weights[:, None]

    def measure(self, dataset: _native.Dataset, values: Floats) -> list[tuple[str, float, bool]]:
        assert self.metric is not None
        data = self._in_the_models_classes(self._matrix(dataset))
        result, weights = _call(self.metric, values, data)
        if not isinstance(result, tuple | list):
            raise TypeError("the metric must return a name and a value, or a list of such pairs")
        scores = []
        for name, given in [result] if result and isinstance(result[0], str) else result:
            value: Any = on_host(given).astype(np.float64)
            if value.ndim > 0 and len(value) == len(values):
                value = np.average(value, axis=0, weights=weights).mean()
            elif value.size != 1:
                raise ValueError(f"the metric {name} must give one value, or one for each row")
            elif weights is not None:
                warn(
                    f"the metric {name} ignores the weights: have it read them, or return a value "
                    "for each row"
                )
            scores.append((name, value.item(), _is_higher_better(name)))
            self.measured.add(name)
        return scores


def _weights_for(function: Callable[..., Any], data: DMatrix) -> dict[str, Any]:
    if not data._dataset.weighted or "sample_weight" not in inspect.signature(function).parameters:
        return {}
    return {"sample_weight": data.get_weight()}


def as_objective(loss: Callable[..., tuple[Any, Any]]) -> Objective:
    """From scikit-learn's form, loss(y_true, y_pred)."""
    return lambda margins, data: loss(data.get_label(), margins, **_weights_for(loss, data))


def as_metric(scores: Sequence[Callable[..., Any]]) -> Metric:
    """From scikit-learn's form, score(y_true, y_pred)."""
    names: list[str] = []
    for score in scores:
        name = getattr(getattr(score, "func", score), "__name__", type(score).__name__)
        names.append(f"{len(names) + 1}:{name}" if name in names else name)
    return lambda values, data: [
        (name, score(data.get_label(), values, **_weights_for(score, data)))
        for name, score in zip(names, scores, strict=True)
    ]

"""The test loss, worked out in one way for every library."""

from typing import Any

import numpy as np
from scipy.sparse import issparse
from scipy.special import expit, softmax
from workloads import Workload


def _ndcg_at_10(grades: np.ndarray, scores: np.ndarray) -> float:
    def gain(order: np.ndarray) -> float:
        top = grades[order[:10]]
        return float(np.sum((2**top - 1) / np.log2(np.arange(len(top)) + 2)))

    best = gain(np.argsort(-grades))
    return gain(np.argsort(-scores, kind="stable")) / best if best > 0 else 1


def predicted_by_shap(test: Workload, values: Any) -> np.ndarray:
    """A row's SHAP values add up to its margin, for each output."""
    rows, columns = test.x.shape
    values = values.toarray() if issparse(values) else values
    margins = values.reshape(rows, -1, columns + 1).sum(axis=2)
    if test.params["objective"].startswith("multi"):
        return np.asarray(softmax(margins, axis=1))
    return np.asarray(expit(margins) if test.params["objective"].startswith("binary") else margins)


def mean_loss(test: Workload, predicted: np.ndarray) -> float:
    """1 - NDCG@10 for ranking, the pinball loss for quantiles, RMSE, or log loss."""
    y = test.y
    predicted = np.asarray(predicted, np.float64).reshape(len(y), -1)
    if test.queries is not None:
        starts = np.flatnonzero(np.diff(test.queries)) + 1
        scores = map(_ndcg_at_10, np.split(y, starts), np.split(predicted[:, 0], starts))
        return 1 - float(np.mean(list(scores)))
    if test.params["objective"].startswith("reg"):
        errors = y.reshape(len(y), -1) - predicted
        if "quantile_alpha" in test.params:
            return float(np.mean(errors * (np.array(test.params["quantile_alpha"]) - (errors < 0))))
        return float(np.sqrt(np.mean(errors**2)))
    if predicted.shape[1] == 1:
        predicted = np.hstack([1 - predicted, predicted])
    return float(-np.mean(np.log(predicted[np.arange(len(y)), y.astype(int)].clip(1e-15))))

"""The test loss, worked out in one way for every library."""

import numpy as np


def mean_loss(objective: str, y: np.ndarray, predicted: np.ndarray) -> float:
    """RMSE for regression, log loss otherwise."""
    predicted = np.asarray(predicted, np.float64).reshape(len(y), -1)
    if objective.startswith("reg"):
        return float(np.sqrt(np.mean((predicted[:, 0] - y) ** 2)))
    if predicted.shape[1] == 1:
        predicted = np.hstack([1 - predicted, predicted])
    return float(-np.mean(np.log(predicted[np.arange(len(y)), y.astype(int)].clip(1e-15))))

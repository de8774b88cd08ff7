"""A prediction: where it is made, where it is left, and its shape."""

from typing import Any

import numpy as np

from . import _native
from ._arrays import describe, empty_like, library_of
from ._native import Output


def output_for(
    margin: bool, leaf: bool, contribs: bool, interactions: bool, approx: bool
) -> Output:
    if leaf + contribs + interactions > 1:
        raise ValueError("give only one of pred_leaf, pred_contribs and pred_interactions")
    if interactions:
        return Output.approximate_interactions if approx else Output.interactions
    if contribs:
        return Output.approximate_contributions if approx else Output.contributions
    return Output.leaves if leaf else Output.margin if margin else Output.prediction


def predict(
    learner: _native.Learner,
    dataset: _native.Dataset,
    device: str,
    like: Any,
    output: Output,
    rounds: tuple[int, int],
) -> Any:
    """Rows x width: on the GPU of `like` if that is CuPy's or PyTorch's, and else NumPy's."""
    begin, end = map(int, rounds)
    if not device or library_of(like) is np:
        return learner.predict(dataset, output, begin, end, device)
    values = empty_like(like, (dataset.rows, learner.width(output, begin, end, device)))
    if dataset.rows > 0:
        learner.predict_into(dataset, output, begin, end, device, describe(values))
    return values


def shaped(
    values: Any, learner: _native.Learner, output: Output, rounds: tuple[int, int], strict: bool
) -> Any:
    """As XGBoost's: unless `strict`, a model of one output has no axis for it."""
    rows, width = values.shape
    if output in (Output.prediction, Output.margin):
        return values[:, 0] if width == 1 and not strict else values
    model = learner.outline()
    outputs = len(model.base_scores)
    if output is Output.leaves:
        count = (rounds[1] or model.rounds) - rounds[0]
        if not strict or width == 0:
            return values
        groups = outputs if width // count % outputs == 0 else 1
        return values.reshape(rows, count, groups, width // count // groups)
    pairs = output in (Output.interactions, Output.approximate_interactions)
    sides = (len(model.categorical) + 1,) * (2 if pairs else 1)
    return values.reshape(rows, *((outputs,) if strict or outputs > 1 else ()), *sides)

"""GraftRegressor."""

from collections.abc import Sequence
from functools import partialmethod
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from sklearn.base import RegressorMixin

from . import _pickles
from ._booster import Booster, ModelSource
from ._estimator import GraftModel, per_set
from ._native import Output


@_pickles.public
class GraftRegressor(RegressorMixin, GraftModel):  # type: ignore[misc]
    """Predicts one number or several. GraftModel describes the arguments."""

    if not TYPE_CHECKING:
        __init__ = partialmethod(GraftModel.__init__, objective="reg:squarederror")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    def _predict(self, X: Any, output: Output, *arguments: Any) -> Any:
        values = super()._predict(X, output, *arguments)
        # scikit-learn requires float64 of a regressor with several outputs.
        is_several = output is Output.prediction and values.ndim == 2
        return (
            values.astype(np.float64) if is_several and isinstance(values, np.ndarray) else values
        )

    def fit(
        self,
        X: Any,
        y: Any = None,
        *,
        sample_weight: Any = None,
        base_margin: Any = None,
        eval_set: Sequence[Any] | None = None,
        verbose: bool | int | None = True,
        xgb_model: ModelSource | Booster | GraftModel | None = None,
        sample_weight_eval_set: Sequence[Any] | None = None,
        base_margin_eval_set: Sequence[Any] | None = None,
        feature_weights: Any = None,
    ) -> Self:
        """`eval_set` is a list of (X, y). A DMatrix, or batches, may stand for any X and its y."""
        self._require_labels(X, y)
        dtrain = self._matrix(X, label=y, weight=sample_weight, base_margin=base_margin)
        sets = per_set(eval_set, weight=sample_weight_eval_set, base_margin=base_margin_eval_set)
        evals = [self._matrix(**fields) for fields in sets]
        self._adopt(self._fit(dtrain, evals, verbose, xgb_model, feature_weights))
        return self

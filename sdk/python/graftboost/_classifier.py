"""GraftClassifier."""

from collections.abc import Sequence
from functools import partialmethod
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import assert_all_finite, column_or_1d

from . import _classes, _pickles
from ._arrays import library_of, on_host
from ._booster import Booster, ModelSource
from ._estimator import GraftModel, model_of, per_set
from ._matrix import DMatrix
from ._native import Outline, Output
from ._team import from_each_rank


def _labels(y: Any, matrix: DMatrix) -> NDArray[Any]:
    """One column; or several of 0 and 1."""
    if y is None:
        names = matrix._dataset.classes
        y = np.array(names)[matrix.get_label().astype(int)] if names else matrix.get_label()
    labels = on_host(y.toarray() if hasattr(y, "toarray") else y)
    if labels.dtype.kind == "O" and not any(isinstance(one, str) for one in labels.flat):
        labels = np.array(labels.tolist())
    if labels.ndim != 2 or labels.shape[1] == 1:
        labels = column_or_1d(labels, warn=True)
    assert_all_finite(labels, input_name="y")
    check_classification_targets(labels)
    return labels


@_pickles.public
class GraftClassifier(ClassifierMixin, GraftModel):  # type: ignore[misc]
    """Predicts a class, or several labels of 0 or 1. GraftModel describes the arguments.

    Classes may be numbers or strings. Functions of (y_true, y_pred) see their places in `classes_`.
    """

    if not TYPE_CHECKING:
        __init__ = partialmethod(GraftModel.__init__, objective="binary:logistic")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags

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
        dtrain = self._matrix(X, weight=sample_weight, base_margin=base_margin)
        labels = _labels(y, dtrain)
        classes = self._classes_of(labels)
        start = Booster(model_file=None if xgb_model is None else model_of(xgb_model))
        if labels.ndim == 1:
            classes = dtrain._coded = classes if xgb_model is None else _classes.recall(start)
        dtrain.set_label(_classes.encode(labels, classes))

        evals = []
        sets = per_set(eval_set, weight=sample_weight_eval_set, base_margin=base_margin_eval_set)
        for fields in sets:
            given = fields.pop("label", None)
            evals.append(self._matrix(**fields))
            evals[-1].set_label(_classes.encode(_labels(given, evals[-1]), classes))

        objective = self.objective if isinstance(self.objective, str) else "binary:logistic"
        if len(classes) > 2 and objective.startswith("binary:"):
            objective = "multi:softprob"
        changes: dict[str, Any] = {"objective": objective}
        if len(classes) > 2 or objective.startswith("multi:"):
            changes["num_class"] = max(len(classes), 2)
        self._adopt(self._fit(dtrain, evals, verbose, start, feature_weights, **changes))
        if labels.ndim == 1:
            self.classes_ = classes
        return self

    def _classes_of(self, labels: NDArray[Any]) -> NDArray[Any]:
        """Labels that count from 0 may lack some of `num_class`."""
        if labels.ndim > 1:
            return np.arange(2)
        found = [one for one in from_each_rank(np.unique(labels)) if len(one) > 0]
        classes = np.unique(np.concatenate(found or [labels]))
        count = int(self._more.get("num_class") or 0)
        if count <= 1 or count == len(classes):
            return classes
        if classes.dtype.kind in "iuf" and np.isin(classes, np.arange(count)).all():
            return np.arange(count, dtype=classes.dtype)
        raise ValueError(f"num_class={count}, but y has {len(classes)} classes")

    def _adopt(self, booster: Booster) -> None:
        super()._adopt(booster)
        self.classes_ = _classes.recall(booster)

    @property
    def n_classes_(self) -> int:
        return len(self.classes_)

    def _probabilities(self, model: Outline, X: Any, *arguments: Any) -> Any:
        """One for each output of the model."""
        if model.objective.startswith("reg:"):
            return self._predict(X, Output.prediction, *arguments).clip(0, 1)
        if not (model.gives_class or model.gives_margin):
            return self._predict(X, Output.prediction, *arguments)
        margins = self._predict(X, Output.margin, *arguments)
        xp = library_of(margins)
        if not model.has_an_output_a_class:
            return (1 + xp.tanh(margins / 2)) / 2
        odds = xp.exp(margins - xp.amax(margins, 1)[:, None])
        return odds / odds.sum(1)[:, None]

    def predict_proba(
        self,
        X: Any,
        *,
        validate_features: bool = True,
        base_margin: Any = None,
        iteration_range: tuple[int, int] | None = None,
    ) -> Any:
        """For each row, a probability for each of `classes_`, or for each of several labels."""
        model = self._outline()
        given = self._probabilities(model, X, validate_features, base_margin, iteration_range)
        xp = library_of(given)
        if len(self.classes_) == 1:
            return xp.ones_like(given[:, None] if given.ndim == 1 else given[:, :1])
        return xp.stack([1 - given, given], 1) if given.ndim == 1 else given

    def predict(
        self,
        X: Any,
        *,
        output_margin: bool = False,
        validate_features: bool = True,
        base_margin: Any = None,
        iteration_range: tuple[int, int] | None = None,
    ) -> Any:
        """CuPy and PyTorch get their result on their GPU, unless the classes are strings."""
        if output_margin:
            return self._predict(X, Output.margin, validate_features, base_margin, iteration_range)
        model = self._outline()
        given = self._probabilities(model, X, validate_features, base_margin, iteration_range)
        if len(model.base_scores) > 1 and not model.has_an_output_a_class:  # several labels
            return (given > 0.5) * 1
        places = given.argmax(1) if model.has_an_output_a_class else (given > 0.5) * 1
        places = places * (len(self.classes_) > 1)
        xp = library_of(places)
        if xp is np or self.classes_.dtype.kind not in "biuf":
            return self.classes_[on_host(places)]
        if xp.__name__ == "torch":
            return xp.as_tensor(self.classes_, device=places.device)[places]
        with places.device:
            return xp.asarray(self.classes_)[places]

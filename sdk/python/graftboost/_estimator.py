"""What the scikit-learn estimators share."""

import inspect
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_array

from . import _native, _pickles
from ._arrays import device_of, is_a
from ._batches import are_batches
from ._booster import Booster, ModelSource
from ._calls import relayed
from ._features import cells_of, is_frame
from ._functions import as_metric, as_objective
from ._matrix import DMatrix
from ._team import is_alone
from ._training import train
from .callback import EvalsLog, TrainingCallback

# The arguments that are not the core's parameters.
_OWN = {
    "callbacks",
    "early_stopping_rounds",
    "enable_categorical",
    "feature_types",
    "feature_weights",
    "importance_type",
    "missing",
    "n_estimators",
    "use_label_encoder",  # XGBoost once required it
    "validation_fraction",
}


def brings_labels(X: object) -> bool:
    return isinstance(X, DMatrix) or are_batches(X)


def model_of(given: "ModelSource | Booster | GraftModel") -> ModelSource | Booster:
    return given.get_booster() if isinstance(given, GraftModel) else given


def _checked(X: Any, least_rows: int) -> Any:
    """Arrays on the host are held to scikit-learn's rules, unless they plainly meet them."""
    if type(X) is np.ndarray and X.ndim == 2 and X.size > 0 and X.dtype.kind in "biuf":
        return X
    is_other = is_frame(X) or brings_labels(X) or is_a(X, "torch", "Tensor")
    if is_other or isinstance(X, np.ma.MaskedArray) or device_of(cells_of(X)):
        return X
    return check_array(
        X, accept_sparse=["csr", "csc"], ensure_all_finite=False, ensure_min_samples=least_rows
    )


def per_set(eval_set: Sequence[Any] | None, **lists: Sequence[Any] | None) -> list[dict[str, Any]]:
    """For each of `eval_set`, DMatrix's arguments."""
    for one in eval_set or ():
        if not brings_labels(one) and not (isinstance(one, tuple | list) and len(one) == 2):
            raise TypeError("eval_set must be a list of pairs, as in [(X, y)]")
    sets = [
        {"data": one} if brings_labels(one) else dict(zip(("data", "label"), one, strict=True))
        for one in eval_set or ()
    ]
    for field, values in lists.items():
        if values is not None and len(values) != len(sets):
            raise ValueError(f"eval_set has {len(sets)} sets, but {len(values)} of {field}")
        for fields, value in zip(sets, values or (), strict=False):
            fields[field] = value
    return sets


@_pickles.public
class GraftModel(BaseEstimator):  # type: ignore[misc]
    """The arguments are those of XGBoost's estimators, and None leaves one at Graft's default.

    Any other of Graft's parameters may be given too. `objective` may be a function of (y_true,
    y_pred) that returns gradients and Hessians, and `eval_metric` one that returns a score, or a
    list of names and functions. With `early_stopping_rounds` and no `eval_set`, the share
    `validation_fraction` of the rows is held out.
    """

    callbacks: Sequence[TrainingCallback] | None
    early_stopping_rounds: int | None
    feature_types: Sequence[str] | None
    feature_weights: Any
    importance_type: str | None
    missing: float
    n_estimators: int | None
    validation_fraction: float

    def __init__(
        self,
        *,
        max_depth: int | None = None,
        max_leaves: int | None = None,
        max_bin: int | None = None,
        grow_policy: str | None = None,
        learning_rate: float | None = None,
        n_estimators: int | None = None,
        verbosity: int | None = None,
        objective: str | Callable[..., tuple[Any, Any]] | None = None,
        booster: str | None = None,
        tree_method: str | None = None,
        n_jobs: int | None = None,
        gamma: float | None = None,
        min_child_weight: float | None = None,
        max_delta_step: float | None = None,
        subsample: float | None = None,
        sampling_method: str | None = None,
        colsample_bytree: float | None = None,
        colsample_bylevel: float | None = None,
        colsample_bynode: float | None = None,
        reg_alpha: float | None = None,
        reg_lambda: float | None = None,
        scale_pos_weight: float | None = None,
        base_score: float | Sequence[float] | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = None,
        missing: float = np.nan,
        num_parallel_tree: int | None = None,
        monotone_constraints: Mapping[str, int] | Sequence[int] | str | None = None,
        interaction_constraints: Sequence[Sequence[str | int]] | str | None = None,
        importance_type: str | None = None,
        device: str | None = None,
        validate_parameters: bool | None = None,
        enable_categorical: bool = True,
        feature_types: Sequence[str] | None = None,
        feature_weights: Any = None,
        max_cat_to_onehot: int | None = None,
        max_cat_threshold: int | None = None,
        multi_strategy: str | None = None,
        eval_metric: str | Callable[..., Any] | Sequence[str | Callable[..., Any]] | None = None,
        early_stopping_rounds: int | None = None,
        callbacks: Sequence[TrainingCallback] | None = None,
        validation_fraction: float = 0.2,
        **more: Any,
    ) -> None:
        given = dict(locals())
        for name in _ARGUMENTS:
            setattr(self, name, given[name])
        self._more = more

    @classmethod
    def _get_param_names(cls) -> list[str]:
        """A subclass that passes on **kwargs has these arguments besides its own."""
        own = inspect.signature(cls.__init__).parameters.values()
        passes_on = any(argument.kind is argument.VAR_KEYWORD for argument in own)
        return sorted({*super()._get_param_names(), *(_ARGUMENTS if passes_on else ())})

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return dict(super().get_params(deep)) | self._more

    def get_xgb_params(self) -> dict[str, Any]:
        """Those that are for `train`."""
        given = {name: getattr(self, name) for name in _ARGUMENTS} | self._more
        return {name: value for name, value in given.items() if name not in _OWN}

    def get_num_boosting_rounds(self) -> int:
        return 100 if self.n_estimators is None else self.n_estimators

    def set_params(self, **params: Any) -> Self:
        """On a fitted estimator, `device` and `n_jobs` hold for its predictions at once."""
        named = {*self._get_param_names(), *_ARGUMENTS}
        for name in named & params.keys():
            setattr(self, name, params[name])
        self._more = self._more | {name: params[name] for name in params if name not in named}
        if self.__sklearn_is_fitted__():
            self._booster.set_param({name: params.get(name) for name in ("device", "n_jobs")})
        return self

    def __getstate__(self) -> dict[str, Any]:
        return _pickles.versioned(super().__getstate__())

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(_pickles.fields_of(state))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_booster")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.target_tags.required = True
        return tags

    def get_booster(self) -> Booster:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(
                f"this {type(self).__name__} is not fitted: call fit or load_model"
            )
        return self._booster

    def _matrix(self, data: Any, least_rows: int = 1, **fields: Any) -> DMatrix:
        return DMatrix(
            _checked(data, least_rows if is_alone() else 0),
            missing=self.missing,
            nthread=self.n_jobs,
            feature_types=self.feature_types,
            **fields,
        )

    def _require_labels(self, X: object, y: object) -> None:
        if y is None and not brings_labels(X):
            raise ValueError(
                f"{type(self).__name__} requires y to be passed, but the target y is None"
            )

    def _fit(
        self,
        dtrain: DMatrix,
        evals: Sequence[DMatrix],
        verbose: bool | int | None,
        start: "ModelSource | Booster | GraftModel | None",
        feature_weights: Any,
        **changes: Any,
    ) -> Booster:
        dtrain.set_info(
            feature_weights=self.feature_weights if feature_weights is None else feature_weights
        )
        params = self.get_xgb_params()
        loss = params.pop("objective") if callable(params["objective"]) else None
        metrics = params["eval_metric"]
        metrics = [metrics] if isinstance(metrics, str) or callable(metrics) else metrics or []
        params["eval_metric"] = [metric for metric in metrics if not callable(metric)] or None
        scores = [metric for metric in metrics if callable(metric)]
        log: EvalsLog = {}
        booster = train(
            params | changes,
            dtrain,
            self.get_num_boosting_rounds(),
            [(data, f"validation_{i}") for i, data in enumerate(evals)],
            obj=as_objective(loss) if loss else None,
            early_stopping_rounds=self.early_stopping_rounds,
            evals_result=log,
            verbose_eval=verbose if evals else False,
            xgb_model=None if start is None else model_of(start),
            callbacks=self.callbacks,
            custom_metric=as_metric(scores) if scores else None,
            validation_fraction=self.validation_fraction,
        )
        self.evals_result_ = log
        return booster

    def _outline(self) -> _native.Outline:
        return self.get_booster()._learner.outline()

    def _adopt(self, booster: Booster) -> None:
        self._booster = booster
        self.n_features_in_ = booster.num_features()
        if names := booster.feature_names:
            self.feature_names_in_ = np.array(names, dtype=object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_

    @relayed
    def _predict(
        self,
        X: Any,
        output: _native.Output,
        validate_features: bool,
        base_margin: Any,
        iteration_range: tuple[int, int] | None,
    ) -> Any:
        booster = self.get_booster()
        matrix = self._matrix(X, 0, base_margin=base_margin)
        if matrix.num_col() != self.n_features_in_ and not (
            matrix.feature_names and booster.feature_names
        ):
            raise ValueError(
                f"X has {matrix.num_col()} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input"
            )
        # XGBoost keeps the rounds after the best, and its estimators leave them out.
        rounds = iteration_range or (0, int(booster.attr("best_iteration") or -1) + 1)
        return booster._predict(matrix, X, output, rounds, validate_features, strict=False)

    def predict(
        self,
        X: Any,
        *,
        output_margin: bool = False,
        validate_features: bool = True,
        base_margin: Any = None,
        iteration_range: tuple[int, int] | None = None,
    ) -> Any:
        """CuPy and PyTorch get their result on their GPU."""
        output = _native.Output.margin if output_margin else _native.Output.prediction
        return self._predict(X, output, validate_features, base_margin, iteration_range)

    def apply(self, X: Any, iteration_range: tuple[int, int] | None = None) -> Any:
        """For each row and tree, the leaf's number."""
        return self._predict(X, _native.Output.leaves, True, None, iteration_range)

    def evals_result(self) -> EvalsLog:
        self.get_booster()
        return getattr(self, "evals_result_", {})

    def save_model(self, fname: str | os.PathLike[str], *, plain: bool = False) -> None:
        self.get_booster().save_model(fname, plain=plain)

    def load_model(self, fname: ModelSource) -> None:
        self._adopt(Booster({"device": self.device, "n_jobs": self.n_jobs}, model_file=fname))

    @property
    def best_iteration(self) -> int:
        return self.get_booster().best_iteration

    @property
    def best_score(self) -> float:
        return self.get_booster().best_score

    @property
    def feature_importances_(self) -> NDArray[np.float32]:
        """Shares that add up to 1, by `importance_type`: by default, gain."""
        scores = np.array(self.get_booster()._importance(self.importance_type or "gain"))
        return np.asarray(scores / (scores.sum() or 1), np.float32)

    @property
    def intercept_(self) -> NDArray[np.float32]:
        """The base score of each output."""
        return np.array(self._outline().base_scores, np.float32)


_ARGUMENTS = [
    name
    for name, argument in inspect.signature(GraftModel.__init__).parameters.items()
    if argument.kind is argument.KEYWORD_ONLY
]

"""`train` and `cv`."""

import dataclasses
import os
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from . import _classes, _native
from ._booster import Booster, ModelSource
from ._calls import on_a_file, relayed, warn
from ._functions import Functions, Metric, Objective
from ._matrix import DMatrix, require_matrix, row_numbers
from ._parameters import Parameters, spelled
from ._run import Folds, Run, checkpoints_in, fold_name
from ._team import from_each_rank, leads
from .callback import EarlyStopping, EvalsLog, EvaluationMonitor, TrainingCallback


@relayed
def train(
    params: Parameters,
    dtrain: DMatrix,
    num_boost_round: int = 10,
    evals: Sequence[tuple[DMatrix, str]] | None = None,
    *,
    obj: Objective | None = None,
    maximize: bool | None = None,
    early_stopping_rounds: int | None = None,
    evals_result: EvalsLog | None = None,
    verbose_eval: bool | int | None = True,
    xgb_model: ModelSource | Booster | None = None,
    callbacks: Sequence[TrainingCallback] | None = None,
    custom_metric: Metric | None = None,
    validation_fraction: float = 0.2,
) -> Booster:
    """Trains a model, or adds rounds to a copy of `xgb_model`.

    Early stopping watches the last metric on the last of `evals`, and ends the model at its best
    round. With no `evals`, it holds out `validation_fraction` of the rows, as the set "held-out".
    `obj(margins, dtrain)` returns gradients and Hessians, and `custom_metric(predictions, data)` a
    name and a value; with an `obj`, it is given margins.
    """
    checkpoints = checkpoints_in(callbacks)
    path, every = (os.fspath(checkpoints.path), checkpoints.every) if checkpoints else ("", 0)
    may_resume = checkpoints is not None and checkpoints.resume
    resumes = may_resume and from_each_rank(Path(path).exists())[0]
    booster = Booster(params, model_file=xgb_model)
    earlier = booster.num_boosted_rounds()
    done = _native.load_checkpoint(booster._learner, path) if resumes else 0
    learner = booster._learner
    dataset = booster._train_on(dtrain)
    classes, names = dtrain._coded, []
    if classes is not None:
        if resumes:
            _classes.require_same(booster, classes)
        _classes.set_aside(booster, classes)
        names = _classes.names_of(classes)
    known = [dtrain, *(require_matrix(data, "each of evals") for data, _ in evals or ())]
    sets = [(name, data._dataset) for data, name in evals or ()]
    if len(dict(sets)) < len(sets):
        raise ValueError("each of evals needs a name of its own")
    run = Run(
        booster,
        num_boost_round,
        Functions(obj, custom_metric, known, learner),
        callbacks,
        EarlyStopping(early_stopping_rounds or 0, maximize=maximize),
        EvaluationMonitor(period=int(verbose_eval or 0)),
        {} if evals_result is None else evals_result,
    )
    if run.stopping.rounds > 0 and not sets:
        parameters = learner.parameters()
        if learner.has_model():
            if earlier > 0:
                warn("the held-out score is too good if the model has trained on those rows")
            model = learner.outline()
            lent = {"objective": model.objective, "seed": dict(model.parameters).get("seed")}
            parameters = Booster(lent)._with(parameters)
        dataset, held_out = _native.hold_out(dataset, parameters, validation_fraction)
        sets = [("held-out", held_out)]
    with run.started(done), on_a_file():
        finished = _native.train(
            learner, dataset, sets, run, path, every, may_resume, resumes, names
        )
        if classes is not None:
            _classes.remember(booster, classes)
        if path and finished and not may_resume and leads():
            booster.save_model(path)  # before a signal that is put off takes its course
    run.doubt_the_direction(booster.num_boosted_rounds() - earlier)
    trained: Booster = run.finish()
    return trained


def _given_folds(folds: Any, data: DMatrix) -> list[tuple["_native.Rows", "_native.Rows"]]:
    if hasattr(folds, "split"):
        queries = data._dataset.queries()
        groups = queries if len(queries) > 0 else None
        folds = folds.split(np.empty((data.num_row(), 0)), data.get_label(), groups)

    def rising(rows: Any) -> "_native.Rows":
        return np.sort(row_numbers(rows, data.num_row()))

    return [(rising(kept), rising(held)) for kept, held in folds]


@relayed
def cv(
    params: Parameters,
    dtrain: DMatrix,
    num_boost_round: int = 10,
    nfold: int = 3,
    *,
    stratified: bool | None = None,
    folds: Any = None,
    metrics: str | Sequence[str] = (),
    obj: Objective | None = None,
    maximize: bool | None = None,
    early_stopping_rounds: int | None = None,
    as_pandas: bool = True,
    verbose_eval: bool | int | None = None,
    show_stdv: bool = True,
    seed: int | None = 0,
    callbacks: Sequence[TrainingCallback] | None = None,
    shuffle: bool = True,
    custom_metric: Metric | None = None,
) -> Any:
    """Cross-validates, from one binning. Returns each round's "test-rmse-mean" and the like.

    The result is a pandas frame if `as_pandas` and pandas is installed, and else a dict of lists.
    A query's rows stay together. By default a classifier's folds are stratified; without `shuffle`,
    they are runs of rows. `folds` is a splitter of scikit-learn's, or a list of training and test
    rows.
    """
    if checkpoints_in(callbacks):
        raise ValueError("cross-validation makes no model, and so no checkpoints")
    template = Booster(params)
    dataset = template._train_on(dtrain)
    parameters = template._with(spelled({"eval_metric": metrics or None}))
    if folds is None and not shuffle:
        from sklearn import model_selection as splitters

        kind = splitters.StratifiedKFold if stratified else splitters.KFold
        folds = (splitters.GroupKFold if len(dataset.queries()) > 0 else kind)(nfold)
    run = Run(
        Folds(),
        num_boost_round,
        Functions(obj, custom_metric, [dtrain]),
        callbacks,
        EarlyStopping(early_stopping_rounds or 0, maximize=maximize),
        EvaluationMonitor(period=int(verbose_eval or 0), show_stdv=show_stdv),
        {},
    )
    if run.stopping.data_name == fold_name("valid"):
        run.stopping = dataclasses.replace(run.stopping, data_name="valid")
    if folds is None:
        splits = _native.make_folds(dataset, parameters, nfold, stratified, seed or 0)
    else:
        splits = _given_folds(folds, dtrain)
    with run.started():
        history = _native.cross_validate(dataset, splits, parameters, run)
    run.doubt_the_direction(len(history))
    run.finish()

    table: dict[str, list[float]] = {}
    for scores in history:
        for data, metric, mean, deviation in scores:
            table.setdefault(f"{fold_name(data)}-{metric}-mean", []).append(mean)
            table.setdefault(f"{fold_name(data)}-{metric}-std", []).append(deviation)
    if not as_pandas or find_spec("pandas") is None:
        return table
    import pandas as pd

    return pd.DataFrame(table)

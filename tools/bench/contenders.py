"""Each library's way from arrays in host memory to a trained model, binning and copies included.

The libraries are imported where they are used, so that the parent process loads none of them.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import graft_library
import numpy as np
from machine import Machine, to_host
from workloads import Workload

Predict = Callable[[Any], Any]
Train = Callable[[Workload, Machine], Predict]


def _task(w: Workload) -> str:
    """For the peers that have only the plain modes: "binary", "reg", "multi" or "rank"."""
    if w.params.keys() & {"quantile_alpha", "multi_strategy", "tree_method"}:
        raise NotImplementedError("it has no such mode")
    return str(w.params["objective"].split(":")[0])


def _require_basic(w: Workload, machine: Machine) -> None:
    """For the peers that are timed only in plain training and prediction, on the CPU."""
    if machine.has_gpu or w.explains or w.validation or _task(w) == "rank":
        raise NotImplementedError("the benchmark does not run it in this mode")


def _xgboost_parameters(w: Workload, machine: Machine) -> dict[str, Any]:
    return w.params | {"device": machine.device, "nthread": machine.threads}


def _evals(w: Workload, matrix: Callable[[Workload], Any]) -> dict[str, Any]:
    evals = [(matrix(w.validation), "test")] if w.validation else []
    return {"evals": evals, "verbose_eval": False}


def graft(w: Workload, machine: Machine) -> Predict:
    return graft_library.Model(w, machine).predict


def graft_hip(w: Workload, machine: Machine) -> Predict:
    """The HIP plugin, built for NVIDIA's cards."""
    return graft(w, replace(machine, device="hip"))


def graftboost(w: Workload, machine: Machine) -> Predict:
    """Graft again, through its Python package."""
    import graftboost as gb

    def matrix(rows: Workload) -> Any:
        return gb.DMatrix(
            rows.x, rows.y, qid=rows.queries, nthread=machine.threads, feature_types=w.feature_types
        )

    model = gb.train(_xgboost_parameters(w, machine), matrix(w), w.rounds, **_evals(w, matrix))
    return lambda rows: model.predict(rows, pred_contribs=w.explains)


def xgboost(w: Workload, machine: Machine) -> Predict:
    import xgboost as xgb

    options: dict[str, Any] = {
        "nthread": machine.threads,
        "enable_categorical": True,
        "feature_types": w.feature_types,
    }

    def matrix(rows: Workload, kind: Any = xgb.DMatrix) -> Any:
        # XGBoost's fastest way in: it then bins on the GPU.
        return kind(machine.place(rows.x), rows.y, qid=rows.queries, **options)

    def binned(*arrays: Any, **fields: Any) -> Any:
        return xgb.QuantileDMatrix(*arrays, max_bin=w.params["max_bin"], **fields)

    data = matrix(w) if w.params.get("tree_method") == "approx" else matrix(w, binned)
    model = xgb.train(_xgboost_parameters(w, machine), data, w.rounds, **_evals(w, matrix))
    if w.explains:
        return lambda rows: model.predict(xgb.DMatrix(rows, **options), pred_contribs=True)
    predict: Predict = model.inplace_predict
    return predict


def hessboost(w: Workload, machine: Machine, **extra: Any) -> Predict:
    import hessboost as hb

    def matrix(rows: Workload) -> Any:
        return hb.DMatrix(rows.x, label=rows.y, qid=rows.queries, feature_types=w.feature_types)

    params = _xgboost_parameters(w, machine) | extra
    model = hb.train(params, matrix(w), w.rounds, **_evals(w, matrix))
    return lambda rows: model.predict(rows, pred_contribs=w.explains)


def hessboost_quantized(w: Workload, machine: Machine) -> Predict:
    return hessboost(w, machine, **_QUANTIZED)


_QUANTIZED = {"use_quantized_grad": True, "num_grad_quant_bins": 16, "quant_train_renew_leaf": True}


def _as_lightgbm(library: Any, w: Workload, machine: Machine, **extra: Any) -> Predict:
    p = w.params
    objective = {"binary": "binary", "reg": "l2", "multi": "multiclass", "rank": "lambdarank"}
    params = {
        "objective": objective[_task(w)],
        "metric": p.get("eval_metric", "None"),
        "num_class": p.get("num_class", 1),
        "learning_rate": p["eta"],
        "max_depth": p["max_depth"] or -1,
        "max_bin": p["max_bin"] - 1,
        "num_leaves": p.get("max_leaves") or 2 ** p["max_depth"],
        "lambda_l2": 1,
        "min_data_in_leaf": 1,
        "min_sum_hessian_in_leaf": 1,
        "bagging_freq": 1,
        "bagging_fraction": p.get("subsample", 1),
        "feature_fraction": p.get("colsample_bytree", 1),
        "device_type": machine.device,
        "num_threads": machine.threads,
        "verbose": -1,
    } | extra
    sizes = None if w.queries is None else np.unique(w.queries, return_counts=True)[1]
    data = library.Dataset(
        machine.place(w.x), w.y, group=sizes, categorical_feature=w.categorical or "auto"
    )
    test = w.validation
    sets = [data.create_valid(test.x, test.y)] if test else []
    model = library.train(params, data, w.rounds, valid_sets=sets)
    return lambda rows: model.predict(
        to_host(rows), pred_contrib=w.explains, num_threads=machine.threads
    )


def lightgbm(w: Workload, machine: Machine, **extra: Any) -> Predict:
    import lightgbm as lgb

    return _as_lightgbm(lgb, w, machine, **extra)


def lightgbm_quantized(w: Workload, machine: Machine) -> Predict:
    return lightgbm(w, machine, **_QUANTIZED)


def falcata(w: Workload, machine: Machine, mode: str = "fixedpoint") -> Predict:
    import falcata as flc

    return _as_lightgbm(flc, w, machine, quant_mode=mode, cuda_precision="fp32")


def falcata_stochastic(w: Workload, machine: Machine) -> Predict:
    return falcata(w, machine, "stochastic")


def catboost(w: Workload, machine: Machine) -> Predict:
    """With its symmetric trees, unless the workload grows best first. It splits no sets of
    categories, so it takes them one at a time."""
    import catboost as cb
    import pandas as pd

    _require_basic(w, machine)

    def pool(x: Any, y: Any = None) -> Any:
        if w.categorical:
            x = pd.DataFrame(x).astype(dict.fromkeys(w.categorical, np.int32))
        return cb.Pool(x, y, cat_features=w.categorical, thread_count=machine.threads)

    p = w.params
    params = {
        "loss_function": {"binary": "Logloss", "reg": "RMSE", "multi": "MultiClass"}[_task(w)],
        "iterations": w.rounds,
        "learning_rate": p["eta"],
        "depth": p["max_depth"] or 16,
        "border_count": p["max_bin"] - 2,
        "l2_leaf_reg": 1,
        "random_strength": 0,
        "leaf_estimation_iterations": 1,
        "boosting_type": "Plain",
        "one_hot_max_size": 255,
        "bootstrap_type": "No",
        "rsm": p.get("colsample_bytree", 1),
        "thread_count": machine.threads,
        "allow_writing_files": False,
        "verbose": False,
    }
    if "subsample" in p:
        params |= {"bootstrap_type": "Bernoulli", "subsample": p["subsample"]}
    if "max_leaves" in p:
        params |= {"grow_policy": "Lossguide", "max_leaves": p["max_leaves"]}
    model = cb.CatBoost(params).fit(pool(w.x, w.y))
    kind = "RawFormulaVal" if _task(w) == "reg" else "Probability"
    return lambda rows: model.predict(pool(rows), kind, thread_count=machine.threads)


def scikit_learn(w: Workload, machine: Machine) -> Predict:
    """It samples no rows."""
    from sklearn import ensemble
    from threadpoolctl import threadpool_limits

    _require_basic(w, machine)
    p = w.params
    threadpool_limits(machine.threads, "openmp")
    regresses = _task(w) == "reg"
    kind = "Regressor" if regresses else "Classifier"
    model = getattr(ensemble, f"HistGradientBoosting{kind}")(
        max_iter=w.rounds,
        learning_rate=p["eta"],
        max_depth=p["max_depth"] or None,
        max_leaf_nodes=p.get("max_leaves"),
        max_bins=p["max_bin"] - 1,
        max_features=p.get("colsample_bytree", 1.0),
        min_samples_leaf=1,
        l2_regularization=1,
        categorical_features=w.categorical or None,
        early_stopping=False,
    ).fit(w.x, w.y)
    predict: Predict = model.predict if regresses else model.predict_proba
    return predict


_ALL: list[Train] = [
    graft,
    graft_hip,
    graftboost,
    xgboost,
    lightgbm,
    lightgbm_quantized,
    hessboost,
    hessboost_quantized,
    catboost,
    scikit_learn,
    falcata,
    falcata_stochastic,
]
CONTENDERS = {train.__name__: train for train in _ALL}
PEERS = [name for name in CONTENDERS if name != "graft"]
USUAL_PEERS = {"cpu": ["xgboost", "lightgbm", "lightgbm_quantized"], "cuda": ["xgboost"]}


def untranslated(peer: str, params: dict[str, Any]) -> list[str]:
    """Those of XGBoost's parameters that would change Graft's run, and not this peer's."""
    if peer.startswith(("graft", "xgboost", "hessboost")):
        return []
    return sorted(params.keys() - {"eta", "max_depth", "max_bin", "colsample_bytree"})

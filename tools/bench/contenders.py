"""Each library's way from arrays in host memory to a trained model, binning and copies included.

The libraries are imported where they are used, so that the parent process loads none of them.
"""

from collections.abc import Callable
from typing import Any

import graft_library
import numpy as np
from machine import Machine
from workloads import Workload

Predict = Callable[[Any], Any]
Train = Callable[[Workload, Machine], Predict]


def graft(w: Workload, machine: Machine) -> Predict:
    return graft_library.Model(w, machine).predict


def graftboost(w: Workload, machine: Machine) -> Predict:
    """Graft again, through its Python package."""
    import graftboost as gb

    types = ["c" if i in w.categorical else "q" for i in range(w.x.shape[1])]
    data = gb.DMatrix(
        w.x,
        w.y,
        qid=w.queries,
        nthread=machine.threads,
        feature_types=types if w.categorical else None,
    )
    model = gb.train(
        w.params | {"device": machine.device, "nthread": machine.threads}, data, w.rounds
    )
    return lambda rows: model.predict(rows, pred_contribs=w.explains)


def xgboost(w: Workload, machine: Machine) -> Predict:
    import xgboost as xgb

    x = machine.place(w.x)  # XGBoost's fastest way in: it then bins on the GPU.
    types = ["c" if i in w.categorical else "q" for i in range(x.shape[1])]
    matrix = xgb.DMatrix if w.params.get("tree_method") == "approx" else xgb.QuantileDMatrix
    data = matrix(
        x,
        w.y,
        qid=w.queries,
        nthread=machine.threads,
        enable_categorical=True,
        feature_types=types if w.categorical else None,
    )
    params = w.params | {"device": machine.device, "nthread": machine.threads}
    model = xgb.train(params, data, w.rounds)
    if w.explains:
        return lambda rows: model.predict(
            xgb.DMatrix(rows, nthread=machine.threads), pred_contribs=True
        )
    predict: Predict = model.inplace_predict
    return predict


def lightgbm(w: Workload, machine: Machine, **extra: Any) -> Predict:
    import lightgbm as lgb

    p = w.params
    if p.keys() & {"quantile_alpha", "multi_strategy", "tree_method"}:
        raise NotImplementedError("it has no such mode")
    objective = {"binary": "binary", "reg": "l2", "multi": "multiclass", "rank": "lambdarank"}
    params = {
        "objective": objective[p["objective"].split(":")[0]],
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
    data = lgb.Dataset(w.x, w.y, group=sizes, categorical_feature=w.categorical or "auto")
    model = lgb.train(params, data, w.rounds)
    return lambda rows: model.predict(rows, pred_contrib=w.explains, num_threads=machine.threads)


def lightgbm_quantized(w: Workload, machine: Machine) -> Predict:
    return lightgbm(
        w, machine, use_quantized_grad=True, num_grad_quant_bins=16, quant_train_renew_leaf=True
    )


CONTENDERS: dict[str, Train] = {
    train.__name__: train for train in (graft, graftboost, xgboost, lightgbm, lightgbm_quantized)
}
PEERS = [name for name in CONTENDERS if name != "graft"]

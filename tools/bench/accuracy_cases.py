"""What accuracy.py compares: each real set, each objective on a fitting set, each tree option."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from real_data import Reshape


def _as_it_is(text: pd.DataFrame) -> pd.DataFrame:
    return text


def _with_exposure(text: pd.DataFrame) -> pd.DataFrame:
    """XGBoost fits no intercept beside an offset, so for fairness the offset has it."""
    name = "expo" if "expo" in text else "Exposure"
    exposure = text[name].astype(float)
    rate = text.label.astype(float).sum() / exposure.sum()
    return text.drop(columns=name).assign(offset=np.log(exposure * rate).astype(np.float32))


def _claims_only(text: pd.DataFrame) -> pd.DataFrame:
    return text[text.label.astype(float) > 0]


def _relevant_or_not(text: pd.DataFrame) -> pd.DataFrame:
    return text.assign(label=(text.label != "0").astype(int))


def _signed_times(text: pd.DataFrame) -> pd.DataFrame:
    signed = text.label.where(text.label1 == "1", "-" + text.label)
    return text.drop(columns="label1").assign(label=signed)


def _bounded_times(text: pd.DataFrame) -> pd.DataFrame:
    bounds = {"label-lower": text.label, "label-upper": text.label.where(text.label1 == "1", "inf")}
    return text.drop(columns=["label", "label1"]).assign(**bounds)


@dataclass(frozen=True)
class Case:
    name: str
    data: str
    settings: str  # name=value words
    metrics: str  # The first is judged. On one model, the libraries must agree on all.
    reshape: Reshape = _as_it_is
    then: str | None = None  # the settings of a second run, which goes on from the first


_BINARY = "objective=binary:logistic"
_VECTOR = "multi_strategy=multi_output_tree"
_RANKED = "ndcg@10,ndcg,ndcg@3-"

SETS = [
    *(
        Case(name, name, _BINARY, "logloss,error,error@0.7,auc,aucpr")
        for name in ("adult", "bank_marketing", "magic", "higgs_sample", "agaricus")
    ),
    *(
        Case(name, name, "objective=reg:squarederror", "rmse,mae")
        for name in (
            "california_housing",
            "ames",
            "wine_quality",
            "bike_sharing",
            "abalone",
            "australian_claim_cost",
            "river_water",
        )
    ),
    Case(
        "covertype_15k",
        "covertype_15k",
        "objective=multi:softprob num_class=7",
        "mlogloss,merror,auc,aucpr",
    ),
    Case("yeast_multilabel", "yeast_multilabel", _BINARY, "logloss,error,auc"),
]


def _objective(settings: str, data: str, metrics: str, reshape: Reshape = _as_it_is) -> Case:
    return Case(settings, data, f"objective={settings}", metrics, reshape)


OBJECTIVES = [
    _objective("reg:squaredlogerror", "abalone", "rmsle,mape"),
    _objective("reg:logistic", "higgs_sample", "rmse,ams@0.15"),
    # From its own starting score XGBoost never recovers, and scores 190.
    _objective("reg:pseudohubererror base_score=6", "wine_quality", "mphe"),
    _objective("reg:absoluteerror", "california_housing", "mae"),
    _objective("reg:quantileerror quantile_alpha=[0.1,0.5,0.9]", "california_housing", "quantile"),
    _objective("reg:expectileerror expectile_alpha=[0.1,0.5,0.9]", "abalone", "expectile"),
    _objective("reg:gamma", "australian_claim_cost", "gamma-deviance,gamma-nloglik", _claims_only),
    _objective("reg:tweedie", "australian_claim_cost", "tweedie-nloglik@1.5", _with_exposure),
    _objective("count:poisson", "belgian_motor_claims", "poisson-nloglik", _with_exposure),
    _objective("binary:logitraw", "magic", "auc"),
    _objective("binary:hinge", "higgs_sample", "error"),
    _objective("rank:ndcg", "lightgbm_rank", _RANKED),
    _objective("rank:ndcg lambdarank_pair_method=mean", "lightgbm_rank", _RANKED),
    _objective("rank:ndcg ndcg_exp_gain=0", "mq2008_part", _RANKED),
    _objective("rank:ndcg lambdarank_unbiased=1", "mq2008_part", _RANKED, _relevant_or_not),
    _objective("rank:pairwise", "lightgbm_rank", _RANKED),
    _objective("rank:map", "mq2008_part", "map,map@5-,pre@5,auc,aucpr", _relevant_or_not),
    _objective("survival:cox", "veterans", "cox-nloglik", _signed_times),
    *(
        _objective(
            f"survival:aft aft_loss_distribution={distribution}",
            "veterans",
            "aft-nloglik,interval-regression-accuracy",
            _bounded_times,
        )
        for distribution in ("normal", "logistic", "extreme")
    ),
]

TREES = [
    Case("approx", "adult", f"{_BINARY} tree_method=approx", "logloss"),
    Case("exact", "magic", f"{_BINARY} tree_method=exact", "logloss"),
    Case(
        "refresh", "magic", _BINARY, "logloss", then="process_type=update updater=refresh lambda=20"
    ),
    Case("prune", "magic", _BINARY, "logloss", then="process_type=update updater=prune gamma=4"),
    Case("continuing", "magic", _BINARY, "logloss", then="max_depth=3"),
    Case("vector leaves, regression", "river_water", _VECTOR, "rmse"),
    Case("vector leaves, multi-label", "yeast_multilabel", f"{_BINARY} {_VECTOR}", "logloss"),
    Case(
        "vector leaves, categories, monotone",
        "ames",
        f"objective=reg:quantileerror quantile_alpha=[0.2,0.8] {_VECTOR} "
        "monotone_constraints=(0,0,1,1)",
        "quantile",
    ),
    Case("monotone", "california_housing", "monotone_constraints=(0,0,1,0,0,-1,0,1)", "rmse"),
    Case(
        "interactions",
        "california_housing",
        "interaction_constraints=[[0,1,7],[2,3,4,5,6]]",
        "rmse",
    ),
    Case(
        "feature weights",
        "magic",
        f"{_BINARY} colsample_bynode=0.3 feature_weights=[9,1,1,1,1,1,1,1,5,1]",
        "logloss",
    ),
    Case(
        "gradient-based sampling",
        "adult",
        f"{_BINARY} subsample=0.2 sampling_method=gradient_based",
        "logloss",
    ),
    Case(
        "forest", "wine_quality", "num_parallel_tree=4 subsample=0.7 colsample_bynode=0.7", "rmse"
    ),
    Case("dropout", "higgs_sample", f"{_BINARY} rate_drop=0.1", "logloss"),
    Case(
        "dropout, weighted",
        "higgs_sample",
        f"{_BINARY} rate_drop=0.1 skip_drop=0.5 one_drop=1 "
        "sample_type=weighted normalize_type=forest",
        "logloss",
    ),
]

GROUPS = {"sets": SETS, "objectives": OBJECTIVES, "trees": TREES}

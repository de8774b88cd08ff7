"""XGBoost loads Graft's models, and predicts the same."""

import json

import numpy as np
import pytest
import xgboost as xgb
from support import BUILD, LABELS, NEEDS_3_4, X, assert_same_predictions, graft, graft_table, train

DROPOUT = "--label=amount booster=dart rate_drop=0.3"
VECTORS = "--label=amount --label=other multi_strategy=multi_output_tree"
RANKING = "--label=band --qid=query"
BOUNDS = "--label-lower=time --label-upper=until"

OBJECTIVES = [
    "--label=time objective=reg:squaredlogerror",
    "--label=amount objective=reg:pseudohubererror huber_slope=2",
    "--label=amount objective=reg:absoluteerror",
    "--label=amount objective=reg:quantileerror quantile_alpha=0.9",
    pytest.param(
        "--label=amount objective=reg:quantileerror quantile_alpha=0.4,0.5,0.6", marks=NEEDS_3_4
    ),
    pytest.param(
        "--label=amount objective=reg:expectileerror expectile_alpha=0.1,0.5,0.9", marks=NEEDS_3_4
    ),
    "--label=time objective=reg:gamma",
    "--label=count objective=reg:tweedie tweedie_variance_power=1.2",
    "--label=count objective=count:poisson",
    "--label=high",
    "--label=left objective=reg:logistic",
    "--label=left objective=binary:logitraw",
    "--label=left objective=binary:hinge",
    "--label=left --label=up objective=binary:logistic",
    "--label=band objective=multi:softprob",
    "--label=band objective=multi:softmax",
    f"{RANKING} objective=rank:ndcg",
    f"{RANKING} objective=rank:ndcg lambdarank_unbiased=true",
    f"{RANKING} objective=rank:pairwise lambdarank_pair_method=mean",
    "--label=left --qid=query objective=rank:map",
    "--label=signed objective=survival:cox",
    f"{BOUNDS} objective=survival:aft aft_loss_distribution=logistic",
]
TREES = [
    "--label=amount max_depth=10",
    "--label=amount grow_policy=lossguide max_depth=0 max_leaves=50",
    "--label=amount grow_policy=symmetric",
    "--label=amount tree_method=approx",
    "--label=amount tree_method=exact gamma=5 --ignore=shop --ignore=kind",
    "--label=amount --label=other",
    "--label=band objective=multi:softprob num_parallel_tree=3 subsample=0.5",
    pytest.param(DROPOUT, marks=NEEDS_3_4),
    pytest.param(VECTORS, marks=NEEDS_3_4),
    pytest.param(f"{VECTORS} num_parallel_tree=2 subsample=0.5", marks=NEEDS_3_4),
    pytest.param(
        "--label=band objective=multi:softprob multi_strategy=multi_output_tree", marks=NEEDS_3_4
    ),
]


def predict(data, model):
    return graft_table("predict", data, f"--model={model}").to_numpy()


@pytest.mark.parametrize("line", OBJECTIVES + TREES)
def test_xgboost_predicts_what_graft_does_from_both_formats(tmp_path, line):
    data, model = train(tmp_path, line)
    binary = model.with_suffix(".ubj")
    graft("export", model, f"--output={binary}")
    ours = predict(data, model)
    for file in (model, binary):
        booster = xgb.Booster(model_file=file)
        assert booster.num_boosted_rounds() == 10
        assert_same_predictions(ours, booster.inplace_predict(X[booster.feature_names]))


def test_xgboost_serves_a_plugins_objective(tmp_path):
    line = f"--label=amount objective=faulty --plugin-dir={BUILD}/tests/faults"
    data, model = train(tmp_path, line)
    assert_same_predictions(predict(data, model), xgb.Booster(model_file=model).inplace_predict(X))


def test_xgboost_takes_an_offset_as_its_base_margin(tmp_path):
    data, model = train(tmp_path, "--label=count --offset=exposure objective=count:poisson")
    theirs = xgb.Booster(model_file=model).inplace_predict(X, base_margin=LABELS.exposure)
    assert_same_predictions(predict(data, model), theirs)


@pytest.mark.parametrize(
    "line", [DROPOUT, VECTORS, "--label=amount objective=reg:expectileerror expectile_alpha=0.9"]
)
def test_the_plain_form_predicts_the_same_from_codes(tmp_path, line):
    data, model = train(tmp_path, line)
    plain = tmp_path / "plain.json"
    graft("export", model, "--plain", f"--output={plain}")
    booster = xgb.Booster(model_file=plain)
    codes = X.copy()
    for column, names in zip(X, json.loads(booster.attr("graft.categories")), strict=True):
        if names:
            codes[column] = X[column].map({name: code for code, name in enumerate(names)})
    theirs = booster.inplace_predict(codes.to_numpy(dtype=np.float32))
    assert_same_predictions(predict(data, model), theirs)

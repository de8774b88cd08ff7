"""Graft reads XGBoost's models, and says of them what XGBoost does."""

import numpy as np
import pandas as pd
import pytest
import xgboost as xgb
from support import LABELS, NEEDS_3_4, X, assert_same_predictions, graft, graft_table

# With no dictionaries, so that both dumps show categories by their codes.
CODES = X.assign(shop=X.shop.cat.codes, kind=X.kind.cat.codes).replace(-1, np.nan).to_numpy()

KINDS = [
    ({}, ["amount"]),
    ({"objective": "multi:softprob", "num_class": 4}, ["band"]),
    ({"booster": "dart", "rate_drop": 0.3}, ["amount"]),
    pytest.param({"multi_strategy": "multi_output_tree"}, ["amount", "other"], marks=NEEDS_3_4),
]


def train_on_codes(file, parameters, labels):
    rows = xgb.DMatrix(CODES, LABELS[labels], feature_types=list("qqqcc"), enable_categorical=True)
    booster = xgb.train({"nthread": 1, "max_depth": 4, **parameters}, rows, 5)
    booster.save_model(file)
    return booster


@pytest.mark.parametrize(("parameters", "labels"), KINDS)
def test_importance_is_xgboosts(tmp_path, parameters, labels):
    booster = train_on_codes(tmp_path / "model.ubj", parameters, labels)
    ours = graft_table("inspect", tmp_path / "model.ubj", "--importance").set_index("feature")
    for kind in ("weight", "gain", "cover", "total_gain", "total_cover"):
        theirs = dict.fromkeys(ours.index, 0) | booster.get_score(importance_type=kind)
        assert ours[kind].to_dict() == pytest.approx(theirs, rel=1e-5)


@pytest.mark.parametrize(("parameters", "labels"), KINDS)
def test_dumps_are_xgboosts(tmp_path, parameters, labels):
    booster = train_on_codes(tmp_path / "model.ubj", parameters, labels)

    def ours(layout):
        return graft("inspect", tmp_path / "model.ubj", f"--dump={layout}").decode().rstrip()

    for layout in ("text", "json"):
        booster.dump_model(tmp_path / "dump", with_stats=True, dump_format=layout)
        assert ours(layout) == (tmp_path / "dump").read_text().rstrip()
    assert ours("dot") == "\n".join(booster.get_dump(with_stats=True, dump_format="dot"))


@pytest.mark.parametrize(
    "dtype", ["int8", "int32", "int64", pytest.param("uint16", marks=NEEDS_3_4)]
)
def test_integer_categories_are_looked_up_and_written_back(tmp_path, dtype):
    values = np.array([np.iinfo(dtype).max, 0, 5], dtype=dtype)
    x = pd.DataFrame({"a": X.a, "kind": pd.Categorical.from_codes(LABELS.band % 3, values)})
    booster = xgb.train({"nthread": 1}, xgb.DMatrix(x, LABELS.amount, enable_categorical=True), 3)
    data, model = tmp_path / "data.csv", tmp_path / "model.json"
    booster.save_model(model)
    x.to_csv(data, index=False)
    expected = booster.inplace_predict(x)
    assert_same_predictions(graft_table("predict", data, f"--model={model}").to_numpy(), expected)

    x["kind"] = x.kind.cat.reorder_categories(values[::-1])
    for copy in (tmp_path / "copy.json", tmp_path / "copy.ubj"):
        graft("export", model, f"--output={copy}")
        assert_same_predictions(expected, xgb.Booster(model_file=copy).inplace_predict(x))


def test_a_forest_goes_on_as_a_forest(tmp_path):
    model, data = tmp_path / "model.json", tmp_path / "data.csv"
    train_on_codes(model, {"num_parallel_tree": 3}, ["amount"])
    pd.DataFrame(CODES).add_prefix("f").assign(y=LABELS.amount).to_csv(data, index=False)
    graft("train", data, "--label=y", f"--continue={model}", f"--model={model}", "--rounds=2")
    assert len(xgb.Booster(model_file=model).get_dump()) == 3 * 7


def test_evaluating_uses_the_objectives_settings(tmp_path):
    parameters = {"objective": "reg:pseudohubererror", "huber_slope": 3.0}
    booster = train_on_codes(tmp_path / "model.json", parameters, ["amount"])
    pd.DataFrame(CODES).add_prefix("f").assign(y=LABELS.amount).to_csv(
        tmp_path / "data.csv", index=False
    )
    line = graft("eval", tmp_path / "data.csv", f"--model={tmp_path}/model.json", "--label=y")
    errors = booster.inplace_predict(CODES) - LABELS.amount
    assert float(line.split()[-1]) == pytest.approx(
        np.mean(9 * (np.hypot(1, errors / 3) - 1)), 1e-5
    )

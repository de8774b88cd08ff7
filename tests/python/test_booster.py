"""A trained Booster: its predictions, its files and what it tells of its trees."""

import copy
import json
import pickle

import graftboost as gb
import numpy as np
import pytest
from helpers import trained, trees


@pytest.mark.parametrize("rows", [0, 1, 7])
@pytest.mark.parametrize(
    ("options", "of_one", "of_three", "strict"),
    [
        ({}, (), (3,), (1,)),
        ({"pred_leaf": True}, (4,), (12,), (4, 1, 1)),
        ({"pred_contribs": True}, (6,), (3, 6), (1, 6)),
        ({"pred_interactions": True, "approx_contribs": True}, (6, 6), (3, 6, 6), (1, 6, 6)),
    ],
)
def test_predictions_have_xgboosts_shapes(numbers, rows, options, of_one, of_three, strict):
    x, y = numbers
    one = trained(gb.DMatrix(x, y))
    three = trained(gb.DMatrix(x, np.digitize(y, [30, 50])), objective="multi:softprob")
    assert one.predict(x[:rows], **options).shape == (rows, *of_one)
    assert three.predict(x[:rows], **options).shape == (rows, *of_three)
    assert one.predict(x[:rows], strict_shape=True, **options).shape == (rows, *strict)


def test_margins_contributions_and_ranges_of_rounds_agree(numbers):
    x, y = numbers
    model = trained(gb.DMatrix(x, y > 40), objective="binary:logistic")
    margins = model.predict(x, output_margin=True)
    np.testing.assert_allclose(model.predict(x), 1 / (1 + np.exp(-margins)), rtol=1e-6)
    np.testing.assert_allclose(model.predict(x, pred_contribs=True).sum(axis=1), margins, atol=1e-5)
    np.testing.assert_array_equal(model.predict(x, iteration_range=(1, 3)), model[1:3].predict(x))
    assert [trees(one)[0] for one in model] == trees(model)
    shifted = [
        model.inplace_predict(x, predict_type="margin", base_margin=np.full(800, b)) for b in (0, 2)
    ]
    np.testing.assert_allclose(shifted[1] - shifted[0], 2, atol=1e-5)
    with pytest.raises(IndexError):
        model[4]


def test_files_pickles_and_copies_keep_the_whole_booster(table, tmp_path):
    frame, y = table
    data = gb.DMatrix(frame, y)
    model = gb.train({"eta": 0.1, "eval_metric": ["mae", "rmse"]}, data, 3)
    model.set_attr(note="kept", gone=None)
    model.save_model(tmp_path / "m.json")
    model.save_model(tmp_path / "m.ubj")
    for other in (
        gb.Booster(model_file=tmp_path / "m.json"),
        gb.Booster(model_file=str(tmp_path / "m.ubj")),
        gb.Booster(model_file=model.save_raw("json")),
        pickle.loads(pickle.dumps(model)),
        copy.deepcopy(model),
        model.copy(),
    ):
        assert other.save_raw() == model.save_raw()
        assert other.attributes() == {"note": "kept"}
        assert other.eval(data) == model.eval(data)
        other.update(data)
        assert trees(other) == trees(gb.train({"eta": 0.1}, data, 4))
    assert model.num_boosted_rounds() == 3


def test_a_pickle_from_a_gpu_predicts_where_there_is_none(numbers):
    model = trained(gb.DMatrix(*numbers))
    expected = model.predict(numbers[0])
    model.set_param("device", "cuda:99")
    with pytest.warns(UserWarning, match="device=cuda:99 is left at its default"):
        loaded = pickle.loads(pickle.dumps(model))
    np.testing.assert_array_equal(loaded.predict(numbers[0]), expected)


def test_a_booster_with_no_model_says_so():
    empty = pickle.loads(pickle.dumps(gb.Booster({"eta": 0.1})))
    assert empty.num_boosted_rounds() == 0
    with pytest.raises(ValueError, match="no model yet"):
        empty.predict([[1]])


def test_importance_and_the_table_of_nodes_agree_with_the_dump(table, tmp_path):
    model = trained(gb.DMatrix(*table))
    nodes = model.trees_to_dataframe()
    splits = nodes[nodes.Feature != "Leaf"]
    assert model.get_score() == splits.Feature.value_counts().to_dict()
    gains = splits.groupby("Feature").Gain.sum().to_dict()
    assert model.get_score(importance_type="total_gain") == pytest.approx(gains)
    assert set(splits.Yes) | set(splits.No) == set(nodes[nodes.Node > 0].ID)
    model.dump_model(tmp_path / "dump.json", dump_format="json")
    assert len(json.loads((tmp_path / "dump.json").read_text())) == 4
    with pytest.raises(ValueError, match="weight, gain"):
        model.get_score(importance_type="shap")


def test_columns_can_be_renamed(table):
    model = trained(gb.DMatrix(*table))
    expected = model.predict(table[0])
    model.feature_names = list("abcd")
    np.testing.assert_array_equal(model.predict(table[0].set_axis(list("abcd"), axis=1)), expected)
    assert model.feature_types == ["float", "float", "c", "float"]

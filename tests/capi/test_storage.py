"""Pickles, files, configurations, attributes and slices."""

import copy
import json
import pickle
from pathlib import Path

import pytest
import xgboost as xgb
from numpy.testing import assert_allclose, assert_array_equal
from sample import BINARY, CLASSES, FRAME, PRICE, X, Y, config, train, trees, with_xgboost


@pytest.mark.parametrize("clone", [lambda one: pickle.loads(pickle.dumps(one)), copy.copy])
def test_a_clone_has_the_model_the_parameters_and_the_notes(clone):
    data = xgb.DMatrix(FRAME, PRICE, enable_categorical=True)
    booster = train({"rate_drop": 0.3, "eval_metric": ["mae", "rmse"], "nthread": 1}, data)
    booster.set_param("eta", 0.05)
    booster.set_attr(note="é")
    other = clone(booster)
    assert other.save_config() == booster.save_config()
    assert (other.attributes(), other.feature_types) == ({"note": "é"}, ["float", "c", "c"])
    for one in (booster, other):
        one.update(data, 5)
    assert other.save_raw() == booster.save_raw()


def test_a_booster_is_pickled_before_it_has_trained():
    data = xgb.DMatrix(X, Y)
    booster = pickle.loads(pickle.dumps(xgb.Booster({"max_depth": 2}, [data])))
    assert booster.num_features() == 4
    booster.update(data, 0)
    assert trees(booster) == trees(train({"max_depth": 2}, rounds=1))


@pytest.mark.parametrize("folder", sorted((Path(__file__).parents[1] / "frozen").iterdir()))
def test_a_booster_that_a_release_serialised_keeps_its_model_parameters_and_notes(folder):
    booster = xgb.Booster()
    booster.__setstate__({"handle": bytearray((folder / "serialized.json").read_bytes())})
    expected = xgb.Booster(model_file=folder / "model.json")
    expected.set_attr(note="kept")
    assert booster.save_raw() == expected.save_raw()
    assert '"eta":"0.25"' in booster.save_config()


def test_an_estimator_is_pickled():
    model = xgb.XGBClassifier(n_estimators=5).fit(X, CLASSES)
    assert_array_equal(pickle.loads(pickle.dumps(model)).predict_proba(X), model.predict_proba(X))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("parameters", "fields"),
    [
        ({"objective": "binary:logistic", "scale_pos_weight": 2}, {"label": BINARY}),
        ({"objective": "multi:softprob", "num_class": 3}, {"label": CLASSES}),
        ({"objective": "rank:ndcg"}, {"label": CLASSES, "group": [300, 300]}),
        ({"objective": "reg:quantileerror", "quantile_alpha": [0.2, 0.8]}, {"label": Y}),
        ({"booster": "dart", "rate_drop": 0.5}, {"label": Y}),
    ],
)
def test_a_pickle_of_xgboosts_own_predicts_and_goes_on(parameters, fields):
    booster, theirs = with_xgboost(
        "(b := xgb.train(parameters, xgb.DMatrix(x, **fields), 3), b.inplace_predict(x))",
        parameters=parameters | {"max_depth": 2},
        x=X,
        fields=fields,
    )
    assert_allclose(booster.inplace_predict(X), theirs, atol=1e-5)
    booster.update(xgb.DMatrix(X, **fields), 3)
    assert 1 < len(trees(booster)[-1]["left_children"]) <= 7


@pytest.mark.parametrize("name", ["model.json", "model.ubj", "model.bin"])
def test_a_file_keeps_names_and_attributes_and_replaces_the_objective(name, tmp_path):
    booster = train({"objective": "binary:logistic"}, xgb.DMatrix(X, BINARY))
    booster.feature_names = list("abcd")
    booster.set_attr(kept="1", dropped="2")
    booster.set_attr(dropped=None)
    booster.save_model(tmp_path / name)
    loaded = xgb.Booster({"objective": "count:poisson"})
    loaded.load_model(tmp_path / name)
    assert (loaded.feature_names, loaded.attributes()) == (list("abcd"), {"kept": "1"})
    assert config(loaded)["learner_train_param"]["objective"] == "binary:logistic"
    assert_array_equal(loaded.inplace_predict(X), booster.inplace_predict(X))


def test_the_configuration_has_xgboosts_layout():
    parameters = {"objective": "multi:softprob", "num_class": 3, "learning_rate": 0.25, "seed": 4}
    ours = config(train(parameters, xgb.DMatrix(X, CLASSES)))
    assert ours["generic_param"] == {"device": "cpu", "nthread": "0", "seed": "4"}
    assert ours["gradient_booster"]["gbtree_model_param"]["num_trees"] == "15"
    of_trees = ours["gradient_booster"]["tree_train_param"]
    assert (of_trees["eta"], of_trees["learning_rate"], of_trees["max_bin"]) == (
        "0.25",
        "0.25",
        "256",
    )
    assert len(json.loads(ours["learner_model_param"]["base_score"])) == 3
    assert ours["objective"]["softmax_multiclass_param"] == {"num_class": "3"}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "parameters",
    [
        {"objective": "reg:pseudohubererror", "huber_slope": 3, "eval_metric": "mae", "alpha": 1},
        {"objective": "reg:quantileerror", "quantile_alpha": [0.2, 0.8], "tree_method": "exact"},
        {"base_score": 3, "monotone_constraints": (1, 0, 0, 0), "one_drop": True},
    ],
)
def test_a_configuration_makes_a_new_booster_train_alike(parameters):
    data, expected = xgb.DMatrix(X, Y), train(parameters, rounds=2)
    booster = xgb.Booster()
    booster.load_config(expected.save_config())
    for at in range(2):
        booster.update(data, at)
    assert booster.save_raw() == expected.save_raw()


def test_an_edited_configuration_is_heeded():
    booster = train(rounds=1)
    edited = json.loads(booster.save_config())
    edited["learner"]["gradient_booster"]["tree_train_param"]["eta"] = "0.1"
    booster.load_config(json.dumps(edited))
    booster.update(xgb.DMatrix(X, Y), 1)
    assert trees(booster) == trees(train({"eta": 0.1}, rounds=1, xgb_model=train(rounds=1)))


def test_slices_add_up_to_the_whole():
    booster = train({"base_score": 0})
    assert_allclose(
        sum(one.inplace_predict(X) for one in booster), booster.inplace_predict(X), atol=1e-5
    )
    assert booster[::2].get_dump() == booster.get_dump()[::2]
    with pytest.raises(IndexError):
        booster[5]

"""What XGBoost's clients take for granted."""

import ctypes
import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import xgboost as xgb
from numpy.testing import assert_allclose, assert_array_equal
from sample import CLASSES, ROWS, X, Y, train, trees


def test_the_library_has_the_name_that_linked_programs_ask_for():
    header = subprocess.check_output(["readelf", "-d", xgb.core._LIB.path], text=True)
    assert "[libxgboost.so.3]" in header


def test_margins_for_training_need_no_labels():
    booster = train({"objective": "reg:gamma"}, xgb.DMatrix(X, np.exp(Y / 4)))
    margins = booster.predict(xgb.DMatrix(X), output_margin=True, training=True)
    assert_array_equal(margins, booster.predict(xgb.DMatrix(X), output_margin=True))


def test_an_own_objective_sees_the_margins_of_weightless_rows():
    data = xgb.DMatrix(X, Y, weight=np.arange(ROWS) % 2)
    seen = []

    def squared(margins, _):
        seen.append(margins)
        return margins - Y, np.ones(ROWS)

    booster = train({}, data, 3, obj=squared)
    assert_allclose(seen[2], booster.predict(data, iteration_range=(0, 2)))


def test_a_model_file_does_not_bring_back_how_its_trees_were_grown(tmp_path):
    options = {"max_bin": 16, "max_depth": 1, "eval_metric": "mae", "n_estimators": 2}
    xgb.XGBRegressor(**options).fit(X, Y).save_model(tmp_path / "m.json")
    model = xgb.XGBRegressor(n_estimators=1)
    model.fit(X, Y, xgb_model=str(tmp_path / "m.json"), eval_set=[(X, Y)], verbose=False)
    assert len(trees(model.get_booster())[-1]["left_children"]) > 3
    assert list(model.evals_result()["validation_0"]) == ["rmse"]


def test_each_thread_has_its_own_global_configuration():
    with ThreadPoolExecutor(1) as pool:
        pool.submit(xgb.set_config, verbosity=0).result()
    assert xgb.get_config()["verbosity"] == 1


def test_softmax_becomes_softprob_on_a_trained_booster():
    booster = train({"objective": "multi:softmax", "num_class": 3}, xgb.DMatrix(X, CLASSES))
    classes = booster.predict(xgb.DMatrix(X))
    booster.set_param("objective", "multi:softprob")
    assert_array_equal(booster.predict(xgb.DMatrix(X)).argmax(1), classes)


def test_the_default_metric_stays_disabled_after_training():
    assert train({"disable_default_eval_metric": 1}).eval(xgb.DMatrix(X, Y)) == "[0]"


def test_training_goes_on_under_new_feature_names():
    booster = train({}, xgb.DMatrix(X, Y, feature_names=list("abcd")), 2)
    booster.feature_names = list("uvwx")
    booster.update(xgb.DMatrix(X, Y, feature_names=list("uvwx")), 2)
    assert trees(booster) == trees(train(rounds=3))


def test_a_uri_takes_xgboosts_options_and_a_csv_has_no_header(tmp_path):
    (tmp_path / "a.csv").write_text("0;1;2\n1;5;7\n")
    table = xgb.DMatrix(f"{tmp_path}/a.csv?format=csv&delimiter=;&label_column=0")
    assert_array_equal(table.get_data().toarray(), [[1, 2], [5, 7]])
    (tmp_path / "a.svm").write_text("1 1:3 2:4\n")
    assert xgb.DMatrix(f"{tmp_path}/a.svm?format=libsvm&indexing_mode=1").num_col() == 2


def test_a_saved_model_outlives_a_call_for_the_configuration():
    booster = train()
    expected = booster.save_raw("json")
    size, model = ctypes.c_uint64(), ctypes.c_char_p()
    xgb.core._LIB.XGBoosterSaveModelToBuffer(
        booster.handle, b'{"format":"json"}', ctypes.byref(size), ctypes.byref(model)
    )
    booster.save_config()
    assert ctypes.string_at(model, size.value) == expected


def test_an_empty_slice_is_an_error():
    with pytest.raises(ValueError, match="from round 2 to 2 is empty"):
        train()[2:2]

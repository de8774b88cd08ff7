"""Frames with categorical columns."""

import numpy as np
import pandas as pd
import pytest
import xgboost as xgb
from numpy.testing import assert_allclose, assert_array_equal
from sample import FRAME, PRICE, train, trees, with_xgboost

REORDERED = FRAME.assign(
    wood=FRAME.wood.cat.set_categories(["elm", "fir", "ash", "oak"]),
    floor=FRAME.floor.cat.reorder_categories([1, 2, 30]),
)


def matrix(frame):
    return xgb.DMatrix(frame, PRICE, enable_categorical=True)


@pytest.fixture(scope="module")
def booster():
    return train(data=matrix(FRAME), rounds=20)


def test_the_model_splits_on_categories_and_fits(booster):
    assert 1 in trees(booster)[0]["split_type"]
    assert np.abs(booster.inplace_predict(FRAME) - PRICE).mean() < 0.05


def test_categories_are_matched_by_name(booster):
    expected = booster.predict(matrix(FRAME))
    assert_array_equal(booster.predict(matrix(REORDERED)), expected)
    assert_array_equal(booster.inplace_predict(REORDERED), expected)
    more = [train(data=matrix(frame), rounds=2, xgb_model=booster) for frame in (FRAME, REORDERED)]
    assert trees(more[0]) == trees(more[1])


def test_numbers_are_the_training_frames_codes(booster):
    codes = [FRAME[name].cat.codes.replace(-1, np.nan) for name in ("wood", "floor")]
    numbers = np.column_stack([FRAME["size"], *codes])
    assert_array_equal(booster.inplace_predict(numbers), booster.inplace_predict(FRAME))
    typed = xgb.DMatrix(numbers, PRICE, feature_types=["q", "c", "c"], enable_categorical=True)
    assert_array_equal(train(data=typed, rounds=20).predict(typed), booster.inplace_predict(FRAME))


def test_an_unseen_category_is_missing(booster):
    def predict(wood):
        return booster.inplace_predict(FRAME[:1].assign(wood=pd.Categorical([wood], ["fir"])))

    with pytest.warns(UserWarning, match="fir"):
        assert predict("fir") == predict(None)


def test_the_categories_come_back_as_they_were_given(booster):
    pytest.importorskip("pyarrow")
    for source in (matrix(FRAME), booster, xgb.Booster(model_file=booster.save_raw())):
        names = dict(source.get_categories(export_to_arrow=True).to_arrow())
        assert names["size"] is None
        assert names["wood"].to_pylist() == ["oak", "ash", "elm", "yew"]
        assert names["floor"].to_pylist() == [30, 1, 2]
    assert train().get_categories().empty()


def test_an_arrow_dictionary_with_nulls_trains_as_the_frame_does():
    table = pytest.importorskip("pyarrow").Table.from_pandas(FRAME[["size", "wood"]])
    assert trees(train(data=matrix(table))) == trees(train(data=matrix(FRAME[["size", "wood"]])))


def test_xgboost_serves_the_model_from_a_frame(booster):
    theirs = with_xgboost(
        "xgb.Booster(model_file=model).inplace_predict(frame)",
        model=booster.save_raw(),
        frame=FRAME.assign(floor=REORDERED.floor),
    )
    assert_allclose(booster.inplace_predict(FRAME), theirs, atol=1e-5)


def test_an_estimator_validates_and_goes_on_with_other_codes():
    model = xgb.XGBRegressor(n_estimators=10, enable_categorical=True)
    model.fit(FRAME, PRICE, eval_set=[(FRAME, PRICE), (REORDERED, PRICE)], verbose=False)
    first, second = model.evals_result().values()
    assert first == second
    model.fit(REORDERED, PRICE, xgb_model=model.get_booster())
    assert np.sqrt(np.mean((model.predict(FRAME) - PRICE) ** 2)) < first["rmse"][-1] / 2

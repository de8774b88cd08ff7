"""Every kind of prediction, held against XGBoost's own library on the same model."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
import xgboost as xgb
from numpy.testing import assert_allclose, assert_array_equal
from sample import BINARY, CLASSES, NEEDS_3_4, X, Y, train, with_xgboost

OPTIONS = [
    kind | {"strict_shape": strict, "iteration_range": rounds}
    for kind in [
        {},
        {"output_margin": True},
        {"pred_leaf": True},
        {"pred_contribs": True},
        {"pred_contribs": True, "approx_contribs": True},
        {"pred_interactions": True},
    ]
    for strict in (False, True)
    for rounds in [(0, 0), (0, 1)]
]


@pytest.mark.parametrize(
    ("parameters", "label"),
    [
        ({"objective": "binary:logistic"}, BINARY),
        ({"objective": "multi:softmax", "num_class": 3, "num_parallel_tree": 2}, CLASSES),
        ({}, np.c_[Y, -Y]),
    ],
)
def test_shapes_and_values_are_xgboosts(parameters, label):
    booster = train(parameters, xgb.DMatrix(X, label))
    expected = with_xgboost(
        "[xgb.Booster(model_file=model).predict(xgb.DMatrix(x), **one) for one in options]",
        model=booster.save_raw(),
        x=X[:20],
        options=OPTIONS,
    )
    for options, theirs in zip(OPTIONS, expected, strict=True):
        ours = booster.predict(xgb.DMatrix(X[:20]), **options)
        assert ours.shape == theirs.shape, options
        assert_allclose(ours, theirs, atol=1e-5, err_msg=str(options))


def test_shap_values_add_up_to_the_margin():
    booster, data = train(), xgb.DMatrix(X, base_margin=Y)
    values = booster.predict(data, pred_contribs=True)
    assert_allclose(values.sum(axis=1), booster.predict(data, output_margin=True), atol=1e-5)
    assert np.abs(values[:, :4]).mean(axis=0).argmax() == 0


@NEEDS_3_4
def test_an_estimator_is_interpreted():
    from xgboost.interpret import shap_values

    model = xgb.XGBRegressor(n_estimators=5).fit(X, Y)
    values, bias = shap_values(model, X)
    assert_allclose(values.sum(axis=1) + bias, model.predict(X), atol=1e-5)


def test_prediction_in_place_takes_margins_and_a_range():
    booster = train({"objective": "binary:logistic"}, xgb.DMatrix(X, BINARY))
    assert_array_equal(
        booster.inplace_predict(X, base_margin=Y, iteration_range=(1, 3), predict_type="margin"),
        booster[1:3].predict(xgb.DMatrix(X, base_margin=Y), output_margin=True),
    )


def test_no_rows_give_an_empty_result_of_the_right_shape():
    booster = train({"objective": "multi:softprob", "num_class": 3}, xgb.DMatrix(X, CLASSES))
    assert booster.inplace_predict(X[:0]).size == 0
    assert booster.predict(xgb.DMatrix(X[:0]), pred_contribs=True).shape in [(0, 3, 5), (0,)]


def test_columns_go_by_position_when_their_names_are_not_checked():
    booster = train(data=xgb.DMatrix(pd.DataFrame(X, columns=list("abcd")), Y))
    renamed = xgb.DMatrix(X, feature_names=list("dcxy"))
    assert_array_equal(
        booster.predict(renamed, validate_features=False), booster.inplace_predict(X)
    )


def test_threads_predict_single_rows_as_the_batch_does():
    booster = train()
    with ThreadPoolExecutor(4) as pool:
        singly = list(pool.map(lambda row: booster.inplace_predict(row[None])[0], X))
    assert_array_equal(singly, booster.inplace_predict(X))

"""CuPy's arrays. These skip without a GPU, or fail if GRAFT_REQUIRE_GPU is set."""

import os
import pickle

import numpy as np
import pytest
import xgboost as xgb
from numpy.testing import assert_array_equal
from sample import CLASSES, WEIGHTS, Batches, X, Y, config, train, trees

try:
    import cupy as cp

    cp.zeros(1)
except Exception as error:
    if os.environ.get("GRAFT_REQUIRE_GPU"):
        raise
    pytest.skip(f"needs CuPy and a GPU: {error}", allow_module_level=True)

CUDA = {"device": "cuda"}


@pytest.mark.parametrize("kind", [xgb.DMatrix, xgb.QuantileDMatrix])
@pytest.mark.parametrize("device", ["cuda", "cpu"])
def test_arrays_train_the_cpus_model(kind, device):
    data = kind(cp.asarray(X, cp.float64), cp.asarray(Y), weight=cp.asarray(WEIGHTS))
    booster, expected = train({"device": device}, data), train(data=kind(X, Y, weight=WEIGHTS))
    assert config(booster)["generic_param"]["device"] == device
    assert trees(booster) == trees(expected)
    assert_array_equal(booster.predict(data), expected.inplace_predict(X))


@pytest.mark.parametrize("kind", [xgb.DMatrix, xgb.QuantileDMatrix, xgb.ExtMemQuantileDMatrix])
def test_batches_train_the_cpus_model(kind):
    data = kind(Batches(data=cp.asarray(X), label=cp.asarray(Y)))
    assert trees(train(CUDA, data)) == trees(train())


@pytest.mark.parametrize("parameters", [CUDA, {}])
def test_prediction_in_place_stays_on_the_gpu(parameters):
    booster = train(parameters)
    with cp.cuda.Stream(non_blocking=True):
        values = booster.inplace_predict(cp.asarray(X)[::2], base_margin=cp.asarray(Y[::2]))
        assert isinstance(values, cp.ndarray)
        assert_array_equal(values.get(), booster.inplace_predict(X[::2], base_margin=Y[::2]))


def test_a_custom_objective_gives_gradients_on_the_gpu():
    def squared_error(margins, _):
        return cp.asarray(margins) - cp.asarray(Y), cp.ones(len(Y))

    booster = train(CUDA, xgb.DMatrix(cp.asarray(X), Y), obj=squared_error)
    assert trees(booster) == trees(train({"base_score": 0.5}))


@pytest.mark.parametrize("put", [cp.asarray, np.asarray])
def test_an_estimator_stops_early_and_is_pickled(put):
    def fit(put, **device):
        model = xgb.XGBClassifier(n_estimators=50, early_stopping_rounds=3, **device)
        held = [(put(X[1::2]), put(CLASSES[1::2]))]
        return model.fit(put(X[::2]), put(CLASSES[::2]), eval_set=held, verbose=False)

    model = pickle.loads(pickle.dumps(fit(put, **CUDA)))
    assert config(model.get_booster())["generic_param"]["device"] == "cuda"
    assert_array_equal(cp.asnumpy(model.predict_proba(put(X))), fit(np.asarray).predict_proba(X))


def test_shap_values_are_the_cpus():
    ours = train(CUDA).predict(xgb.DMatrix(cp.asarray(X)), pred_contribs=True)
    assert_array_equal(ours, train().predict(xgb.DMatrix(X), pred_contribs=True))

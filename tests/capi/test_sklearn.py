"""The estimators, and scikit-learn's tools around them."""

import numpy as np
import pytest
import xgboost as xgb
from numpy.testing import assert_allclose, assert_array_equal
from sample import BINARY, CLASSES, ROWS, WEIGHTS, X, Y, train, trees
from sklearn.model_selection import GridSearchCV


def test_the_regressor_trains_as_the_native_call_does():
    model = xgb.XGBRegressor(n_estimators=5, max_depth=3, subsample=0.8, random_state=3, n_jobs=1)
    model.fit(X, Y, sample_weight=WEIGHTS)
    native = train({"max_depth": 3, "subsample": 0.8, "seed": 3}, xgb.DMatrix(X, Y, weight=WEIGHTS))
    assert trees(model.get_booster()) == trees(native)
    assert_allclose(model.intercept_, [np.average(Y, weights=WEIGHTS)], rtol=1e-5)
    assert model.feature_importances_.argmax() == 0
    assert model.apply(X).shape == (ROWS, 5)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("kind", "label"),
    [
        (xgb.XGBClassifier, BINARY),
        (xgb.XGBClassifier, CLASSES),
        (xgb.XGBClassifier, np.c_[BINARY, 1 - BINARY]),
        (xgb.XGBRegressor, np.c_[Y, -Y]),
    ],
)
def test_an_estimator_fits_and_its_file_serves_a_new_one(kind, label, tmp_path):
    model = kind(n_estimators=20).fit(X[::2], label[::2])
    assert model.score(X[1::2], label[1::2]) > 0.7
    model.save_model(tmp_path / "model.json")
    loaded = kind()
    loaded.load_model(tmp_path / "model.json")
    assert_array_equal(loaded.predict(X), model.predict(X))
    assert (loaded.objective, loaded.n_features_in_) == (model.objective, 4)


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_a_random_forest_is_one_round():
    model = xgb.XGBRFClassifier(n_estimators=7).fit(X, BINARY)
    assert (model.get_booster().num_boosted_rounds(), len(trees(model.get_booster()))) == (1, 7)
    assert model.score(X, BINARY) > 0.9


def test_the_ranker_takes_query_ids_and_their_weights():
    qid = np.arange(ROWS) // 20
    model = xgb.XGBRanker(n_estimators=10, eval_metric="ndcg@5")
    sets = {"eval_set": [(X, CLASSES)], "eval_qid": [qid], "verbose": False}
    model.fit(X, CLASSES, qid=qid, sample_weight=WEIGHTS[:30], **sets)
    assert model.evals_result()["validation_0"]["ndcg@5"][-1] > 0.98


def test_early_stopping_predicts_with_the_best_round():
    model = xgb.XGBClassifier(n_estimators=200, early_stopping_rounds=3)
    model.fit(X[::2], CLASSES[::2], eval_set=[(X[1::2], CLASSES[1::2])], verbose=False)
    assert model.best_iteration < 100
    chances = model.predict_proba(X[1::2])[np.arange(ROWS // 2), CLASSES[1::2]]
    assert -np.log(chances).mean() == pytest.approx(model.best_score, rel=1e-5)


def test_a_custom_objective_and_metric_are_functions_of_the_labels():
    def squared_error(label, margin):
        return margin - label, np.ones_like(label)

    def worst(label, prediction):
        return np.abs(label - prediction).max()

    model = xgb.XGBRegressor(n_estimators=5, objective=squared_error, eval_metric=worst)
    model.fit(X, Y, eval_set=[(X, Y)], verbose=False)
    assert trees(model.get_booster()) == trees(train({"base_score": 0.5}))
    last = model.evals_result()["validation_0"]["worst"][-1]
    assert last == pytest.approx(worst(Y, model.predict(X)), abs=1e-5)


def test_feature_weights_steer_the_sampling_of_columns():
    model = xgb.XGBRegressor(n_estimators=5, colsample_bynode=0.25, feature_weights=[0, 1, 0, 0])
    assert set(model.fit(X, Y).get_booster().get_score()) == {"f1"}


def test_a_grid_search_runs_in_several_processes():
    def score(model, x, y):
        assert "GRAFT_VERSION" in xgb.build_info()
        return model.score(x, y)

    grid = {"learning_rate": [0.01, 0.3]}
    search = GridSearchCV(xgb.XGBRegressor(n_estimators=10), grid, scoring=score, n_jobs=2, cv=2)
    assert search.fit(X, Y).best_params_ == {"learning_rate": 0.3}
    assert search.best_score_ > 0.7

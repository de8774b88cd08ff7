"""The scikit-learn estimators."""

import inspect
import pickle

import graftboost as gb
import numpy as np
import optuna
import pandas as pd
import pytest
from helpers import trained, trees
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.metrics import brier_score_loss, mean_absolute_error, ndcg_score, roc_auc_score
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks


@pytest.mark.filterwarnings("ignore")
@parametrize_with_checks([gb.GraftClassifier(), gb.GraftRegressor()])
def test_scikit_learns_checks_pass(estimator, check):
    check(estimator)


@pytest.mark.parametrize("name", ["Classifier", "Regressor", "Ranker"])
def test_the_arguments_and_their_defaults_are_xgboosts(name):
    xgboost = pytest.importorskip("xgboost")
    ours = getattr(gb, f"Graft{name}")
    theirs = getattr(xgboost, f"XGB{name}")
    expected = theirs(enable_categorical=True).get_params() | {"validation_fraction": 0.2}
    np.testing.assert_equal(ours().get_params(), expected)
    assert list(inspect.signature(ours.fit).parameters) == list(
        inspect.signature(theirs.fit).parameters
    )


def test_other_parameters_survive_cloning_and_unknown_ones_are_refused(numbers):
    model = clone(gb.GraftRegressor(objective="reg:quantileerror", n_estimators=3))
    model = clone(model.set_params(quantile_alpha=np.array([0.1, 0.9])))
    assert model.fit(*numbers).predict(numbers[0]).shape == (800, 2)
    assert repr(gb.GraftClassifier(max_depth=2)) == "GraftClassifier(max_depth=2)"
    with pytest.raises(ValueError, match="max_depth"):
        gb.GraftRegressor(maxdepth=2).fit(*numbers)


@pytest.mark.parametrize(
    "classes",
    [[0, 1], [-1, 1], [False, True], ["no", "sí"], ["1", "10", "2"], [5, 2**40, 2**40 + 1], [7]],
)
def test_classes_of_any_type_are_kept_in_the_models_file(classes, tmp_path):
    x = np.arange(60).reshape(-1, 1) % len(classes)
    y = np.array(classes)[x[:, 0]]
    model = gb.GraftClassifier(n_estimators=2).fit(x, y, eval_set=[(x[1:2], y[1:2])])
    model.save_model(tmp_path / "m.json")
    loaded = gb.GraftClassifier()
    loaded.load_model(tmp_path / "m.json")
    continued = gb.GraftClassifier(n_estimators=1).fit(x, y, xgb_model=loaded)
    assert trees(continued) == trees(gb.GraftClassifier(n_estimators=3).fit(x, y))
    for one in (model, loaded, continued, pickle.loads(pickle.dumps(model))):
        np.testing.assert_array_equal(one.predict(x), y, strict=True)
        assert one.predict_proba(x).shape == (60, len(classes))
        assert one.predict_proba(x[:0]).shape == (0, len(classes))
        assert one.predict(x[:0]).shape == (0,)


def test_the_command_and_the_classifier_serve_each_others_models(table, command, tmp_path):
    frame, y = table
    labels = np.array(["low", "mid", "high"])[np.digitize(y, [2.5, 4])]
    frame.assign(y=labels).to_csv(tmp_path / "data.csv", index=False)
    command("train", "data.csv", "--label", "y", "--model", "command.json", "--rounds", 3)
    model = gb.GraftClassifier(n_estimators=3).fit(frame, labels)
    model.save_model(tmp_path / "python.json")
    loaded = gb.GraftClassifier()
    loaded.load_model(tmp_path / "command.json")
    assert trees(loaded) == trees(model)
    served = command("predict", "data.csv", "--model", "python.json", "--classes").split()[-600:]
    assert served == loaded.predict(frame).tolist()


@pytest.mark.parametrize(
    ("objective", "like", "edges"),
    [("multi:softmax", "multi:softprob", [30, 50]), ("binary:logitraw", "binary:logistic", [40])],
)
def test_objectives_that_predict_something_else_still_give_probabilities(
    numbers, objective, like, edges
):
    x, y = numbers[0], np.digitize(numbers[1], edges)
    model = gb.GraftClassifier(objective=objective, n_estimators=30).fit(x, y)
    other = gb.GraftClassifier(objective=like, n_estimators=30).fit(x, y)
    np.testing.assert_allclose(model.predict_proba(x).sum(axis=1), 1, atol=1e-6)
    assert np.abs(model.predict_proba(x) - other.predict_proba(x)).mean() < 0.01


def test_functions_of_labels_and_predictions_get_the_weights(numbers):
    x, y = numbers
    weights = np.arange(800) % 3 + 1

    def loss(y_true, y_pred):
        return y_pred - y_true, np.ones_like(y_pred)

    def weighted_loss(y_true, y_pred, sample_weight):
        return (y_pred - y_true) * sample_weight, sample_weight

    expected = trees(trained(gb.DMatrix(x, y, weight=weights), base_score=0.5))
    for objective in (loss, weighted_loss):
        model = gb.GraftRegressor(
            objective=objective,
            n_estimators=4,
            max_depth=3,
            eval_metric=["mae", mean_absolute_error],
        )
        model.fit(x, y, sample_weight=weights, eval_set=[(x, y)], sample_weight_eval_set=[weights])
        assert trees(model) == expected
        scores = model.evals_result()["validation_0"]
        assert scores["mean_absolute_error"] == pytest.approx(scores["mae"], rel=1e-5)


def test_early_stopping_holds_rows_out_and_raises_a_score(numbers):
    model = gb.GraftClassifier(n_estimators=500, early_stopping_rounds=5, eval_metric=roc_auc_score)
    model.fit(numbers[0], numbers[1] > 40)
    scores = model.evals_result()["held-out"]["roc_auc_score"]
    assert model.best_iteration == np.argmax(scores) == len(scores) - 6
    assert model.feature_importances_.sum() == pytest.approx(1)


def test_the_ranker_takes_its_queries_in_three_ways(numbers):
    x, y = pd.DataFrame(numbers[0], columns=list("abcde")), np.digitize(numbers[1], [30, 50])
    qid = np.arange(800) // 20
    ranker = gb.GraftRanker(n_estimators=5, ndcg_exp_gain=False, eval_metric="ndcg")
    by_sizes = clone(ranker).fit(x, y, group=[20] * 40, eval_set=[(x, y)], eval_qid=[qid])
    by_names = clone(ranker).fit(x, y, qid=[f"q{i}" for i in qid])
    by_column = clone(ranker).fit(x.assign(qid=qid), y)
    assert trees(by_sizes) == trees(by_names) == trees(by_column)
    score = by_column.score(x.assign(qid=qid), y)
    assert score == by_sizes.evals_result()["validation_0"]["ndcg"][-1]
    assert score == pytest.approx(
        ndcg_score(y.reshape(40, 20), by_column.predict(x).reshape(40, 20)), abs=5e-3
    )
    with pytest.raises(ValueError, match="give qid or group"):
        ranker.fit(x, y)


def test_a_search_over_a_pipeline_is_the_same_on_several_processes(table):
    scale = make_column_transformer((StandardScaler(), ["age"]), remainder="passthrough")
    pipeline = make_pipeline(
        scale.set_output(transform="pandas"), gb.GraftRegressor(n_estimators=10)
    )
    grid = {"graftregressor__max_depth": [1, 3], "graftregressor__huber_slope": [None]}
    searches = [GridSearchCV(pipeline, grid, cv=3, n_jobs=jobs).fit(*table) for jobs in (1, 2)]
    np.testing.assert_array_equal(*(search.cv_results_["mean_test_score"] for search in searches))
    assert searches[1].best_params_["graftregressor__max_depth"] == 3


def test_calibration_mends_an_overconfident_model(table):
    frame, y = table[0], table[1] > 3.3
    model = gb.GraftClassifier(learning_rate=1, reg_lambda=0, min_child_weight=0, n_estimators=30)
    losses = [
        brier_score_loss(y[400:], one.fit(frame[:400], y[:400]).predict_proba(frame[400:])[:, 1])
        for one in (model, CalibratedClassifierCV(model, cv=3))
    ]
    assert losses[1] < losses[0]


def test_optuna_searches_on_threads_and_prunes_through_a_callback(numbers):
    class Pruner(gb.callback.TrainingCallback):
        def after_iteration(self, model, epoch, evals_log):
            raise optuna.TrialPruned

    def score(trial):
        depth = trial.suggest_int("depth", 1, 3)
        hooks = [Pruner()] if depth == 2 else None
        model = gb.GraftRegressor(max_depth=depth, n_estimators=10, callbacks=hooks)
        return cross_val_score(model, *numbers, cv=2, error_score="raise").mean()

    study = optuna.create_study(direction="maximize")
    for depth in (1, 2, 3):
        study.enqueue_trial({"depth": depth})
    study.optimize(score, n_trials=3, n_jobs=2)
    assert study.best_params == {"depth": 3}
    assert sorted(trial.state.name for trial in study.trials) == ["COMPLETE", "COMPLETE", "PRUNED"]

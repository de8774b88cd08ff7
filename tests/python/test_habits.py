"""What code that was written for XGBoost, or round scikit-learn, takes for granted."""

import io

import graftboost as gb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from graftboost import callback
from helpers import trained, trees
from sklearn.base import clone
from sklearn.model_selection import GroupKFold


def test_an_estimator_stops_at_the_best_round_of_xgboosts_model(numbers, tmp_path):
    xgboost = pytest.importorskip("xgboost")
    x, y = numbers
    theirs = xgboost.XGBRegressor(early_stopping_rounds=5, learning_rate=0.9)
    theirs.fit(x[:400], y[:400], eval_set=[(x[400:], y[400:])], verbose=False)
    theirs.save_model(tmp_path / "m.json")
    ours = gb.XGBRegressor()
    ours.load_model(tmp_path / "m.json")
    assert ours.get_booster().num_boosted_rounds() == ours.best_iteration + 6
    np.testing.assert_allclose(ours.predict(x), theirs.predict(x), atol=1e-4)
    np.testing.assert_allclose(ours.intercept_, theirs.intercept_)


@pytest.mark.parametrize("names", [["no", "yes"], [7, 3, 10]])
def test_a_classifiers_checkpoint_knows_its_classes(numbers, tmp_path, names):
    x, y = numbers
    labels = np.array(names)[y.astype(int) % len(names)]
    saving = callback.TrainingCheckPoint(tmp_path, interval=2)
    whole = gb.GraftClassifier(n_estimators=3, callbacks=[saving]).fit(x, labels)
    saved = gb.GraftClassifier()
    saved.load_model(tmp_path / "model_2.ubj")
    assert saved.predict(x).tolist() == whole.predict(x).tolist()


def test_a_classifier_that_fits_squared_error_cuts_at_a_half(numbers):
    x, y = numbers
    labels = y > np.median(y)
    model = gb.GraftClassifier(objective="reg:squarederror", n_estimators=10).fit(x, labels)
    plain = gb.GraftRegressor(n_estimators=10).fit(x, labels).predict(x)
    assert model.predict(x).tolist() == (plain > 0.5).tolist()
    assert model.predict_proba(x)[:, 1].tolist() == plain.clip(0, 1).tolist()


def test_num_class_may_count_classes_that_the_labels_lack(numbers):
    x, y = numbers
    labels = np.array([0, 2, 3])[y.astype(int) % 3]
    model = gb.GraftClassifier(num_class=5, n_estimators=2).fit(x, labels.astype(object))
    assert model.classes_.tolist() == [0, 1, 2, 3, 4]
    assert model.predict_proba(x).shape == (800, 5)
    with pytest.raises(ValueError, match="num_class=2, but y has 3 classes"):
        gb.GraftClassifier(num_class=2).fit(x, labels)


class Scaled(gb.GraftRegressor):
    def __init__(self, scale=1, **arguments):
        super().__init__(**arguments)
        self.scale = scale


class Shallow(gb.GraftRegressor):
    def __init__(self, n_estimators=3):
        super().__init__(n_estimators=n_estimators, max_depth=2)


@pytest.mark.parametrize("model", [Scaled(2, n_estimators=4, max_depth=2), Shallow(4)])
def test_a_subclass_is_cloned_and_fitted(numbers, model):
    plain = gb.GraftRegressor(n_estimators=4, max_depth=2).fit(*numbers)
    assert clone(model).get_params() == model.get_params()
    assert trees(clone(model).fit(*numbers)) == trees(plain)


def test_an_old_script_runs(numbers):
    x, y = numbers
    model = gb.XGBClassifier(use_label_encoder=False, n_jobs=-2, n_estimators=2).fit(x, y > 30)
    again = gb.train(model.get_xgb_params(), gb.DMatrix(x, y > 30), model.get_num_boosting_rounds())
    text = io.StringIO()
    again.dump_model(text, with_stats=True)
    assert text.getvalue().startswith(f"booster[0]:\n{trees(model)[0]}")
    assert again.predict(x, True).tolist() == model.predict(x, output_margin=True).tolist()
    assert len(gb.cv({}, gb.DMatrix(x, y), 2, 4, seed=None)) == 2


def test_slips_are_named(numbers):
    x, y = numbers
    with pytest.raises(TypeError, match="list of pairs"):
        gb.GraftRegressor().fit(x, y, eval_set=(x, y))
    with pytest.raises(ValueError, match="num_boost_round"):
        gb.train({"n_estimators": 5}, gb.DMatrix(x, y))
    with pytest.raises(ValueError, match="but the data 800 rows"):
        gb.DMatrix(x, y).slice([True, False])


def rising(name):
    values = iter(range(100))
    return lambda predictions, data: (name, next(values))


@pytest.mark.parametrize("name", ["auc_of_mine", "precision", "f1_score"])
def test_a_metric_is_raised_if_its_name_says_so(numbers, name):
    data = gb.DMatrix(*numbers)
    options = {"early_stopping_rounds": 2, "custom_metric": rising(name), "verbose_eval": False}
    assert gb.train({}, data, 6, [(data, "a")], **options).best_iteration == 5


def test_a_metric_that_seems_to_be_watched_the_wrong_way_gets_a_warning(numbers):
    data = gb.DMatrix(*numbers)
    with pytest.warns(UserWarning, match="gini was best in the first round"):
        gb.train({}, data, 6, [(data, "a")], early_stopping_rounds=2, custom_metric=rising("gini"))


def test_two_nameless_metrics_are_both_kept(numbers):
    model = gb.GraftRegressor(n_estimators=1, eval_metric=[lambda y, p: 1, lambda y, p: 2])
    log = model.fit(*numbers, eval_set=[numbers]).evals_result()["validation_0"]
    assert (log["<lambda>"], log["2:<lambda>"]) == ([1], [2])


def test_a_metric_sees_labels_in_the_models_classes(numbers):
    x, y = numbers
    labels = np.array(["ash", "fir", "oak"])[y.astype(int) % 3]
    oaks = gb.DMatrix(x[labels == "oak"], labels[labels == "oak"])

    def mean_label(predictions, data):
        return "mean", data.get_label().mean()

    log = {}
    data = gb.DMatrix(x, labels)
    model = gb.train({}, data, 1, [(oaks, "a")], custom_metric=mean_label, evals_result=log)
    assert model.classes == data.classes == ["ash", "fir", "oak"]
    assert log["a"]["mean"] == [2]
    assert model.eval_set([(oaks, "a")], feval=mean_label).endswith("a-mean:2.0")


def test_an_objective_that_may_have_the_weights_already_gets_a_warning(numbers):
    x, y = numbers
    data = gb.DMatrix(x, y, weight=x[:, 0] + 1)
    weights = data.get_weight()
    with pytest.warns(UserWarning, match="multiplied by them"):
        gb.train({}, data, 1, obj=lambda margins, _: (weights * (margins - y), weights))


def test_data_cannot_change_under_training(numbers):
    data = gb.DMatrix(*numbers)

    class Reweighting(callback.TrainingCallback):
        def after_iteration(self, model, epoch, evals_log):
            data.set_weight(np.arange(800))

    with pytest.raises(ValueError, match="changed during training"):
        gb.train({}, data, 3, callbacks=[Reweighting()])


def test_long_query_ids_stay_apart(numbers):
    x, y = numbers
    ids = pd.Series([2**60 + row // 8 for row in range(800)], dtype=object)
    assert gb.DMatrix(x, y, qid=ids).get_uint_info("group_ptr").tolist() == [*range(0, 801, 8)]


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
def test_a_ranker_takes_its_queries_from_any_frame(numbers, frame):
    x, y = numbers
    grades, queries = y.astype(int) % 3, np.arange(800) % 40
    model = gb.GraftRanker(n_estimators=2).fit(frame({"f0": x[:, 0], "qid": queries}), grades)
    assert trees(model) == trees(gb.GraftRanker(n_estimators=2).fit(x[:, :1], grades, qid=queries))


def test_unshuffled_folds_keep_scattered_queries_whole(numbers):
    x, y = numbers
    queries = np.arange(800) % 40
    data = gb.DMatrix(x, y.astype(int) % 3, qid=queries)
    folds = list(GroupKFold(3).split(x, groups=queries))
    assert gb.cv({}, data, 2, shuffle=False).equals(gb.cv({}, data, 2, folds=folds))


def test_a_batch_may_be_a_list(numbers):
    x, y = numbers
    batches = gb.DMatrix(
        lambda: ([x[at : at + 200], y[at : at + 200]] for at in range(0, 800, 200))
    )
    assert trees(trained(batches)) == trees(trained(gb.DMatrix(x, y)))

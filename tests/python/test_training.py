"""train and cv, with their functions and callbacks."""

import io

import graftboost as gb
import numpy as np
import pytest
from graftboost import callback
from helpers import trained, trees
from sklearn.model_selection import KFold


def squared_error(margins, data):
    return margins - data.get_label(), np.ones_like(margins)


@pytest.mark.parametrize(
    ("words", "options"),
    [([], {}), (["--early-stop", 2], {"early_stopping_rounds": 2})],
)
def test_the_command_grows_the_same_trees(table, command, tmp_path, words, options):
    frame, y = table
    frame.assign(y=y).to_csv(tmp_path / "data.csv", index=False)
    command(
        "train",
        "data.csv",
        "--label",
        "y",
        "--model",
        "m.json",
        "--rounds",
        30,
        "subsample=0.7",
        "seed=3",
        *words,
    )
    expected = trees(gb.Booster(model_file=tmp_path / "m.json"))
    assert (len(expected) < 30) == bool(words)
    assert (
        trees(gb.train({"subsample": 0.7, "seed": 3}, gb.DMatrix(frame, y), 30, **options))
        == expected
    )
    estimator = gb.GraftRegressor(n_estimators=30, subsample=0.7, random_state=3, **options)
    assert trees(estimator.fit(frame, y)) == expected


def test_rounds_one_at_a_time_or_in_two_runs_give_the_same_model(numbers):
    data = gb.DMatrix(*numbers)
    params = {"subsample": 0.8}
    whole = gb.train(params, data, 4)
    stepped = gb.Booster(params)
    for round_ in range(4):
        stepped.update(data, round_)
    half = gb.train(params, data, 2)
    assert trees(stepped) == trees(gb.train(params, data, 2, xgb_model=half)) == trees(whole)
    assert half.num_boosted_rounds() == 2


def test_parameters_may_be_lists_dicts_and_numpy_values(table):
    data = gb.DMatrix(*table)
    text = trained(data, monotone_constraints="(-1,0,0,0)", interaction_constraints="[[0,1],[2]]")
    native = trained(
        data,
        monotone_constraints={"age": np.int8(-1)},
        interaction_constraints=[("age", "height"), np.array([2])],
        max_depth=np.int64(3),
        eta=np.float32(0.3),
        gamma=None,
    )
    assert trees(native) == trees(text) != trees(trained(data))


def test_weights_are_applied_to_an_objective_once(numbers):
    data = gb.DMatrix(*numbers, weight=np.arange(800) % 4)

    def weighs_for_itself(margins, given):
        assert given is data
        return [part * given.get_weight() for part in squared_error(margins, given)]

    expected = trees(gb.train({"base_score": 0.5}, data, 3))
    for objective in (squared_error, weighs_for_itself):
        assert trees(gb.train({}, data, 3, obj=objective)) == expected


def test_boost_takes_derivatives_as_they_are(numbers):
    data = gb.DMatrix(*numbers, weight=np.full(800, 5))
    booster = gb.Booster()
    booster.boost(data, 0, grad=0.5 - numbers[1], hess=np.ones(800))
    assert trees(booster) == trees(gb.train({"base_score": 0.5}, gb.DMatrix(*numbers), 1))


def test_an_objective_of_several_classes_sees_a_column_for_each(numbers):
    x, y = numbers
    data = gb.DMatrix(x, np.digitize(y, [30, 50]))

    def softmax(margins, given):
        p = np.exp(margins) / np.exp(margins).sum(axis=1, keepdims=True)
        return p - np.eye(3)[given.get_label().astype(int)], 2 * p * (1 - p)

    params = {"objective": "multi:softprob", "num_class": 3, "base_score": 0.5, "max_depth": 2}
    own = gb.train(params, data, 3, obj=softmax)
    np.testing.assert_allclose(own.predict(x), gb.train(params, data, 3).predict(x), atol=1e-5)


def test_a_metric_of_each_row_is_weighted_and_one_that_cannot_be_is_warned_of(numbers):
    data = gb.DMatrix(*numbers, weight=np.arange(800) % 4)
    log = {}

    def run(metric):
        params = {"eval_metric": "mae"}
        gb.train(params, data, 2, [(data, "all")], custom_metric=metric, evals_result=log)

    run(lambda p, given: ("own", abs(p - given.get_label())))
    assert log["all"]["own"] == pytest.approx(log["all"]["mae"])
    with pytest.warns(UserWarning, match="own ignores the weights"):
        run(lambda p, given: [("own", abs(p - given.get_label()).mean())])


@pytest.mark.parametrize(
    ("objective", "error", "message"),
    [
        (lambda m, _: (m[:5], m[:5]), ValueError, r"shape \(5,\)"),
        (lambda m, _: m, TypeError, "two arrays"),
        (lambda m, _: (m * np.nan, m), gb.GraftError, "row 0"),
        (lambda m, _: 1 / 0, ZeroDivisionError, "zero"),
    ],
)
def test_a_faulty_objective_raises(numbers, objective, error, message):
    with pytest.raises(error, match=message):
        gb.train({}, gb.DMatrix(*numbers), obj=objective)


def test_early_stopping_ends_the_model_at_the_best_round(numbers):
    x, y = numbers
    held = gb.DMatrix(x[400:], y[400:])
    log = {}
    model = gb.train(
        {"eval_metric": ["mae", "rmse"]},
        gb.DMatrix(x[:400], y[:400]),
        500,
        [(held, "held")],
        early_stopping_rounds=3,
        evals_result=log,
    )
    scores = log["held"]["rmse"]
    assert model.best_iteration == np.argmin(scores) == len(scores) - 4
    assert model.num_boosted_rounds() == model.best_iteration + 1
    assert model.eval(held, "held").endswith(f"held-rmse:{model.best_score}")


def test_early_stopping_watches_the_score_that_it_is_told_to(numbers):
    data = gb.DMatrix(*numbers)
    values = iter([1, 2, 2.05, 2.06, 9])
    stopping = callback.EarlyStopping(2, metric_name="own", maximize=True, min_delta=0.1)
    metric = lambda *_: [("own", next(values)), ("other", 0)]  # noqa: E731
    model = gb.train({}, data, 9, [(data, "all")], custom_metric=metric, callbacks=[stopping])
    assert (model.best_iteration, model.best_score) == (1, 2)


def test_callbacks_come_in_order_and_may_stop_or_retune_the_run(numbers, tmp_path):
    calls = []

    class Recorder(callback.TrainingCallback):
        def before_training(self, model):
            calls.append("start")

        def after_iteration(self, model, epoch, evals_log):
            calls.append((epoch, model.num_boosted_rounds(), len(evals_log["all"]["rmse"])))
            return epoch == 2

        def after_training(self, model):
            calls.append("end")
            return model

    data = gb.DMatrix(*numbers)
    hooks = [
        Recorder(),
        callback.LearningRateScheduler([0.5, 0, 0.1]),
        callback.TrainingCheckPoint(tmp_path, interval=1),
    ]
    model = gb.train({}, data, 9, [(data, "all")], callbacks=hooks)
    assert calls == ["start", (0, 1, 1), (1, 2, 2), (2, 3, 3), "end"]
    expected = gb.train({"eta": 0.5}, data, 1).predict(data)
    np.testing.assert_array_equal(
        gb.Booster(model_file=tmp_path / "model_1.ubj").predict(data), expected
    )
    assert not np.array_equal(model.predict(data), expected)


def test_scores_are_printed_every_so_often_or_shown_on_a_bar(numbers, capsys):
    data = gb.DMatrix(*numbers)
    gb.train({}, data, 6, [(data, "all")], verbose_eval=4)
    lines = capsys.readouterr().out.splitlines()
    assert [line.split(":")[0] for line in lines] == [f"[{i}]\tall-rmse" for i in (0, 4, 5)]
    screen = io.StringIO()
    gb.train({}, data, 6, [(data, "all")], callbacks=[callback.ProgressBar(file=screen)])
    assert capsys.readouterr().out == ""
    assert "6/6" in screen.getvalue()
    assert lines[-1].split(":")[1] in screen.getvalue()


def test_cv_gives_the_mean_and_deviation_of_its_folds(numbers):
    x, y = numbers
    scores = []
    for kept, held in KFold(4).split(x):
        log = {}
        sets = [(gb.DMatrix(x[held], y[held]), "test")]
        gb.train({"eval_metric": "mae"}, gb.DMatrix(x[kept], y[kept]), 3, sets, evals_result=log)
        scores.append(log["test"]["mae"])
    for how in (
        {"folds": KFold(4)},
        {"folds": list(KFold(4).split(x))},
        {"nfold": 4, "shuffle": False},
    ):
        table = gb.cv({}, gb.DMatrix(x, y), 3, metrics="mae", **how)
        assert list(table) == ["train-mae-mean", "train-mae-std", "test-mae-mean", "test-mae-std"]
        np.testing.assert_allclose(table["test-mae-mean"], np.mean(scores, axis=0))
        np.testing.assert_allclose(table["test-mae-std"], np.std(scores, axis=0))


def test_cv_stops_early_and_takes_functions_and_callbacks(numbers):
    data = gb.DMatrix(*numbers)
    built_in = gb.cv(
        {"base_score": 0.5, "eta": 0.5}, data, 300, early_stopping_rounds=3, as_pandas=False
    )
    hooks = [
        callback.LearningRateScheduler(lambda _: 0.5),
        callback.EarlyStopping(3, data_name="test"),
    ]
    assert gb.cv({}, data, 300, obj=squared_error, callbacks=hooks, as_pandas=False) == built_in
    assert np.argmin(built_in["test-rmse-mean"]) == len(built_in["test-rmse-mean"]) - 1 < 100


def test_cv_trains_where_a_fold_lacks_a_class(numbers):
    labels = np.digitize(numbers[1], [40])
    labels[0] = 2
    table = gb.cv({"objective": "multi:softprob"}, gb.DMatrix(numbers[0], labels), 2)
    assert np.isfinite(table["test-mlogloss-mean"]).all()

"""xgboost.train and xgboost.cv."""

import warnings

import numpy as np
import pytest
import xgboost as xgb
from numpy.testing import assert_allclose, assert_array_equal
from sample import BINARY, CLASSES, ROWS, WEIGHTS, X, Y, config, train, trees

GROUPS = [20] * (ROWS // 20)


def halves(label=Y):
    return xgb.DMatrix(X[::2], label[::2]), xgb.DMatrix(X[1::2], label[1::2])


@pytest.mark.parametrize(
    ("parameters", "fields"),
    [
        ({}, {"label": Y}),
        ({"multi_strategy": "multi_output_tree"}, {"label": np.c_[Y, -Y]}),
        ({"objective": "binary:logistic", "booster": "dart", "rate_drop": 0.1}, {"label": BINARY}),
        ({"objective": "multi:softprob", "num_class": 3}, {"label": CLASSES, "weight": WEIGHTS}),
        ({"objective": "reg:quantileerror", "quantile_alpha": np.array([0.2, 0.8])}, {"label": Y}),
        ({"objective": "survival:aft"}, {"label_lower_bound": 2**Y, "label_upper_bound": 2**Y * 2}),
        ({"tree_method": "exact", "monotone_constraints": (1, 0, 0, 0)}, {"label": Y}),
        ({"tree_method": "approx", "interaction_constraints": "[[0],[1,2]]"}, {"label": Y}),
    ],
)
def test_the_loss_falls(parameters, fields):
    data, history = xgb.DMatrix(X, **fields), {}
    train(parameters, data, 20, evals=[(data, "train")], evals_result=history)
    (losses,) = history["train"].values()
    assert losses[-1] < 0.7 * losses[0]


def test_metrics_add_up_and_each_is_scored_once():
    training, held = halves(BINARY)
    parameters = [("objective", "binary:logistic")]
    parameters += [("eval_metric", name) for name in ("error@0.7", "auc", "error@0.7")]
    history = {}
    booster = train(parameters, training, evals=[(held, "held")], evals_result=history)
    assert list(history["held"]) == ["error@0.7", "auc"]
    errors = (booster.predict(held) > 0.7) != BINARY[1::2]
    assert history["held"]["error@0.7"][-1] == pytest.approx(errors.mean())
    assert booster.eval(held).count("eval-") == 2


def test_early_stopping_notes_the_best_round():
    (training, held), history = halves(), {}
    options = {"evals": [(held, "held")], "early_stopping_rounds": 3, "evals_result": history}
    booster = train({}, training, 200, **options)
    losses = history["held"]["rmse"]
    assert booster.best_iteration == np.argmin(losses) == booster.num_boosted_rounds() - 4
    best = booster.predict(held, iteration_range=(0, booster.best_iteration + 1))
    assert np.sqrt(np.mean((best - Y[1::2]) ** 2)) == pytest.approx(booster.best_score)


@pytest.mark.parametrize("parameters", [{}, {"rate_drop": 0.5}])
def test_a_custom_objective_trains_as_the_built_in_one(parameters):
    def squared_error(margins, data):
        return margins - data.get_label(), np.ones(ROWS)

    assert trees(train(parameters, obj=squared_error)) == trees(
        train(parameters | {"base_score": 0.5})
    )


def test_a_custom_objective_and_metric_may_have_an_output_for_each_class():
    def softmax(margins, _):
        p = np.exp(margins) / np.exp(margins).sum(axis=1, keepdims=True)
        return p - np.eye(3)[CLASSES], 2 * p * (1 - p)

    def wrong(margins, _):
        return "wrong", np.mean(margins.argmax(axis=1) != CLASSES)

    data, history = xgb.DMatrix(X, CLASSES), {}
    options = {"evals": [(data, "train")], "evals_result": history, "custom_metric": wrong}
    booster = train(
        {"num_class": 3, "disable_default_eval_metric": 1}, data, obj=softmax, **options
    )
    assert list(history["train"]) == ["wrong"]
    assert history["train"]["wrong"][-1] < 0.1
    assert np.mean(booster.predict(data) != CLASSES) < 0.1


def test_training_goes_on_from_a_booster_or_a_file(tmp_path):
    parameters = {"subsample": 0.8, "eval_metric": "mae"}
    first, whole = train(parameters, rounds=3), trees(train(parameters, rounds=8))
    first.save_model(tmp_path / "model.ubj")
    assert trees(train(parameters, xgb_model=first)) == whole
    assert trees(train(parameters, xgb_model=tmp_path / "model.ubj")) == whole
    assert first.num_boosted_rounds() == 3


def test_a_callback_changes_the_learning_rate():
    scheduled = train(rounds=3, callbacks=[xgb.callback.LearningRateScheduler([0.3, 0.1, 0.1])])
    assert trees(scheduled) == trees(train({"eta": 0.1}, rounds=1, xgb_model=train(rounds=2)))


def test_trees_are_refreshed_on_other_data():
    first, parameters = train(), {"process_type": "update", "updater": "refresh"}
    refreshed = train(parameters, xgb.DMatrix(X, Y + 1), xgb_model=first)
    assert trees(refreshed)[4]["split_indices"] == trees(first)[4]["split_indices"]
    assert np.mean(refreshed.inplace_predict(X) - first.inplace_predict(X)) > 0.5


def test_a_booster_with_no_rounds_predicts_its_base_score():
    booster = train({"objective": "binary:logistic", "base_score": 0.25}, rounds=0)
    assert (booster.num_boosted_rounds(), booster.num_features()) == (0, 4)
    assert_allclose(booster.inplace_predict(X), 0.25, rtol=1e-6)


@pytest.mark.parametrize("objective", ["rank:map", "reg:gamma", "survival:aft", "survival:cox"])
def test_a_booster_has_a_configuration_before_it_has_data(objective):
    assert config(xgb.Booster({"objective": objective}))["objective"]["name"] == objective


def test_the_default_objective_is_squared_error_even_with_groups():
    booster = train(data=xgb.DMatrix(X, CLASSES, group=GROUPS))
    assert config(booster)["objective"]["name"] == "reg:squarederror"


def test_classes_must_be_numbered_from_zero():
    with pytest.raises(xgb.core.XGBoostError, match="the labels run from 1 to 3"):
        train({"objective": "multi:softmax", "num_class": 3}, xgb.DMatrix(X, CLASSES + 1))


@pytest.mark.parametrize(("name", "value"), [("max_dept", 2), ("predictor", "cpu_predictor")])
def test_an_unknown_parameter_only_warns(name, value):
    with pytest.warns(UserWarning, match=name):
        assert trees(train({name: value})) == trees(train())
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        train({name: value, "verbosity": 0})
        with xgb.config_context(verbosity=0):
            train({name: value})
    assert not caught
    assert xgb.get_config()["verbosity"] == 1


def test_with_no_gpu_the_cpu_trains_with_a_warning():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        booster = train({"device": "cuda"})
    on_cpu = config(booster)["generic_param"]["device"] == "cpu"
    assert on_cpu == any("there is no GPU" in str(one.message) for one in caught)
    assert trees(booster) == trees(train())


def test_cv_scores_each_fold_as_training_on_it_does():
    rows = np.arange(ROWS)
    folds = [(rows[::2], rows[1::2]), (rows[1::2], rows[::2])]
    table = xgb.cv({}, xgb.DMatrix(X, Y), 5, folds=folds, metrics="mae")
    errors = [
        np.abs(train(data=xgb.DMatrix(X[kept], Y[kept])).inplace_predict(X[held]) - Y[held]).mean()
        for kept, held in folds
    ]
    assert table["test-mae-mean"].iloc[-1] == pytest.approx(np.mean(errors))


def test_cv_stratifies_and_stops_early():
    data = xgb.DMatrix(X, BINARY)
    table = xgb.cv(
        {"objective": "binary:logistic"}, data, 200, stratified=True, early_stopping_rounds=3
    )
    assert table["test-logloss-mean"].argmin() == len(table) - 1 < 100


def test_cv_keeps_groups_whole():
    data = xgb.DMatrix(X, CLASSES, group=GROUPS, weight=WEIGHTS[: len(GROUPS)])
    table = xgb.cv({"objective": "rank:ndcg"}, data, 10, metrics="ndcg@5")
    assert_array_equal(data.get_weight(), WEIGHTS[: len(GROUPS)])
    assert table["test-ndcg@5-mean"].iloc[-1] > 0.9


def test_distributed_training_says_that_it_is_not_served():
    with pytest.raises(xgb.core.XGBoostError, match="Graft does not serve XGTrackerCreate"):
        xgb.RabitTracker(n_workers=2, host_ip=None)
    assert xgb.collective.get_world_size() == 1

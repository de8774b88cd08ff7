"""A run that is stopped and resumed ends with the bytes of one that is not."""

import graftboost as gb
import numpy as np
import pandas as pd
import pytest
from graftboost.callback import Checkpoints, LearningRateScheduler, TrainingCallback

PARAMS = {"max_depth": 3, "subsample": 0.7, "rate_drop": 0.2, "eta": 0.5}


class CrashError(Exception):
    pass


class CrashAfter(TrainingCallback):
    def __init__(self, epoch):
        self.epoch = epoch

    def after_iteration(self, model, epoch, evals_log):
        if epoch == self.epoch:
            raise CrashError


class StopAfter(CrashAfter):
    def after_iteration(self, model, epoch, evals_log):
        return epoch == self.epoch


@pytest.mark.filterwarnings("error:the run goes on")
@pytest.mark.parametrize("more", ["nothing", "early stopping", "a start", "an objective"])
def test_the_same_call_resumes_to_the_same_bytes(numbers, tmp_path, more):
    data = gb.DMatrix(*numbers)
    options = {
        "nothing": {},
        "early stopping": {"early_stopping_rounds": 5},
        "a start": {"xgb_model": gb.train({}, data, 3)},
        "an objective": {"obj": lambda margins, _: (margins - numbers[1], 0 * margins + 1)},
    }[more]

    def train(*callbacks):
        rates = LearningRateScheduler(lambda epoch: 0.4 / (1 + epoch))
        return gb.train(PARAMS, data, 12, callbacks=[rates, *callbacks], **options).save_raw()

    saving = Checkpoints(tmp_path / "run.ubj", 5, resume=True)
    with pytest.raises(CrashError):
        train(saving, CrashAfter(7))
    assert gb.Booster(model_file=saving.path).num_boosted_rounds() in (5, 10)
    assert train(saving, CrashAfter(1)) == train()
    assert train(saving, CrashAfter(11)) == train()  # No round is left to do.


def test_a_finished_revision_resumes(numbers, tmp_path):
    x, y = numbers
    start = gb.train({}, gb.DMatrix(x, y), 4)

    def revise(*callbacks):
        params = {"process_type": "update", "updater": "refresh"}
        return gb.train(params, gb.DMatrix(x, -y), 4, xgb_model=start, callbacks=callbacks)

    saving = Checkpoints(tmp_path / "run.json", resume=True)
    revise(saving)
    assert revise(saving, CrashAfter(3)).save_raw() == revise().save_raw()


def test_an_estimator_resumes(table, tmp_path):
    frame, y = table

    def fit(*callbacks):
        model = gb.GraftClassifier(n_estimators=9, callbacks=callbacks)
        return model.fit(frame, frame.wood.where(y > 3, "none")).get_booster().save_raw()

    saving = Checkpoints(tmp_path / "run.json", 4, resume=True)
    with pytest.raises(CrashError):
        fit(saving, CrashAfter(6))
    assert fit(saving, CrashAfter(1)) == fit()


@pytest.mark.filterwarnings("ignore:this is a finished model")
@pytest.mark.parametrize("names", [["cat", "dog", "emu"], [1, 2], ["1", "2"]])
@pytest.mark.parametrize("stops", [False, True])
def test_a_classifiers_file_names_its_classes(numbers, tmp_path, command, names, stops):
    frame = pd.DataFrame(numbers[0], columns=list("abcde"))
    frame.to_csv(tmp_path / "data.csv", index=False)
    y = np.array(names)[np.digitize(numbers[1], [30, 50][: len(names) - 1])]
    path = tmp_path / "run.json"

    def fit(*callbacks):
        return gb.GraftClassifier(n_estimators=6, callbacks=callbacks).fit(frame, y)

    model = fit(Checkpoints(path), StopAfter(3 if stops else 99))
    served = command("predict", "data.csv", "--model", path, "--classes").split()[1:]
    assert np.array(served).astype(y.dtype).tolist() == model.predict(frame).tolist()
    if not stops:
        assert gb.Booster(model_file=path).save_raw() == model.get_booster().save_raw()
    resumed = fit(Checkpoints(path, resume=True), CrashAfter(1))
    assert resumed.get_booster().save_raw() == fit().get_booster().save_raw()


def test_other_classes_are_refused(numbers, tmp_path):
    x, y = numbers
    saving = Checkpoints(tmp_path / "run.json", resume=True)
    model = gb.GraftClassifier(n_estimators=2, callbacks=[saving])
    model.fit(x, np.where(y > 40, "y", "n"))
    with pytest.raises(gb.GraftError, match=r"were \['n', 'y'\], and are now \['p', 'q'\]"):
        model.fit(x, np.where(y > 40, "q", "p"))


def test_other_data_or_parameters_are_refused(numbers, tmp_path):
    x, y = numbers
    saving = [Checkpoints(tmp_path / "run.json", 2, resume=True)]
    gb.train(PARAMS, gb.DMatrix(x, y), 3, callbacks=saving)
    with pytest.raises(gb.GraftError, match="the labels of the training data have changed"):
        gb.train(PARAMS, gb.DMatrix(x, y + 1), 3, callbacks=saving)
    start = gb.train(PARAMS, gb.DMatrix(x, y), 3)
    with pytest.raises(gb.GraftError, match="began with 0 rounds"):
        gb.train(PARAMS, gb.DMatrix(x, y), 3, xgb_model=start, callbacks=saving)
    with pytest.raises(gb.GraftError, match="max_depth was 3 and is now 4"):
        gb.train(PARAMS | {"max_depth": 4}, gb.DMatrix(x, y), 3, callbacks=saving)


def test_a_new_column_is_refused_by_name(table, tmp_path):
    frame, y = table
    model = gb.GraftRegressor(
        n_estimators=3, callbacks=[Checkpoints(tmp_path / "run.json", 2, resume=True)]
    )
    model.fit(frame, y)
    with pytest.raises(gb.GraftError, match='did not train on the column "new"'):
        model.fit(frame.assign(new=y), y)


def test_a_run_replaces_no_checkpoint_but_the_one_that_it_goes_on_from(numbers, tmp_path):
    data, path = gb.DMatrix(*numbers), tmp_path / "run.json"
    saving = [Checkpoints(path, 2)]
    other = gb.train({}, data, 5)
    gb.train({}, data, 5, callbacks=[*saving, StopAfter(3)])
    kept = path.read_bytes()
    for start in (None, other):
        with pytest.raises(gb.GraftError, match=r"after round 4 of 5 .* resume=True"):
            gb.train({}, data, 3, xgb_model=start, callbacks=saving)
    assert path.read_bytes() == kept
    gb.train({}, data, 3, xgb_model=path, callbacks=saving)
    assert gb.Booster(model_file=path).num_boosted_rounds() == 7


@pytest.mark.parametrize("patience", [None, 1])
def test_a_finished_run_leaves_its_model_and_is_in_no_later_runs_way(numbers, tmp_path, patience):
    x, y = numbers
    saving = Checkpoints(tmp_path / "run.json", 2)
    model = gb.GraftRegressor(n_estimators=30, early_stopping_rounds=patience, callbacks=[saving])
    model.fit(x, y).fit(x[:500], y[:500])
    assert gb.Booster(model_file=saving.path).save_raw() == model.get_booster().save_raw()


def test_a_parameter_that_is_left_out_stays_with_a_warning(numbers, tmp_path):
    saving = [Checkpoints(tmp_path / "run.json", 2, resume=True)]
    first = gb.train({"max_depth": 2}, gb.DMatrix(*numbers), 3, callbacks=saving)
    with pytest.warns(UserWarning, match="its checkpoint's max_depth=2"):
        again = gb.train({}, gb.DMatrix(*numbers), 3, callbacks=saving)
    assert again.save_raw() == first.save_raw()


def test_a_path_that_cannot_be_written_is_found_before_the_first_round(numbers, tmp_path):
    callbacks = [Checkpoints(tmp_path / "absent" / "run.json"), CrashAfter(0)]
    with pytest.raises(FileNotFoundError, match="cannot save a checkpoint"):
        gb.train({}, gb.DMatrix(*numbers), callbacks=callbacks)
    with pytest.raises(ValueError, match="no checkpoints"):
        gb.cv({}, gb.DMatrix(*numbers), callbacks=callbacks)


@pytest.mark.parametrize("resume", [False, True])
@pytest.mark.parametrize("rounds", [4, 99])
def test_a_signal_ends_the_round_and_saves_and_then_takes_its_course(script, rounds, resume):
    source = f"""
    import graftboost as gb, os, signal
    class Signal(gb.callback.TrainingCallback):
        def after_iteration(self, model, epoch, evals_log):
            if epoch == 3:
                os.kill(os.getpid(), number)
    data = gb.DMatrix([[1], [2]], [1, 2])
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
        try:
            callbacks = [Signal(), gb.callback.Checkpoints("run.json", resume={resume})]
            gb.train({{}}, data, {rounds}, callbacks=callbacks)
        except KeyboardInterrupt:
            print(gb.Booster(model_file="run.json").num_boosted_rounds())
            saving = [gb.callback.Checkpoints("run.json", resume=True)]
            resumed = gb.train({{}}, data, {rounds}, callbacks=saving)
            assert resumed.save_raw() == gb.train({{}}, data, {rounds}).save_raw()
            os.remove("run.json")
    """
    assert script(source) == "4\n4\n"

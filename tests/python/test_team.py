"""Training under mpirun. Each test's script runs on every rank."""

import subprocess
import sys
import textwrap

START = """
import graftboost as gb
import numpy as np
import pandas as pd
import pytest
from mpi4py import MPI

world = MPI.COMM_WORLD
rng = np.random.default_rng(0)
frame = pd.DataFrame({"a": rng.normal(size=900), "wood": rng.choice(["oak", "elm"], 900)})
frame["b"] = rng.integers(0, 9, 900)
frame.loc[880:, "wood"] = "ash"
y = (frame.a + frame.b * (frame.wood == "oak")).to_numpy()
own = slice(*[0, 500, 500, 900][world.rank : world.rank + 2])
"""


def on_three_ranks(script):
    launcher = "mpirun --allow-run-as-root --oversubscribe --mca mpi_yield_when_idle 1 -n 3"
    command = [*launcher.split(), sys.executable, "-c", START + textwrap.dedent(script)]
    job = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert job.returncode == 0, job.stderr
    return job.stdout


def test_estimators_fit_by_rows_with_a_class_on_one_rank_and_no_rows_on_another():
    on_three_ranks("""
        labels = np.where(np.arange(900) > 870, "rare", np.where(y > 1, "high", "low"))
        for kind, targets in [(gb.GraftClassifier, labels), (gb.GraftRegressor, y)]:
            alone = kind(subsample=0.7, early_stopping_rounds=2).fit(frame, targets)
            with gb.Team(world):
                model = kind(subsample=0.7, early_stopping_rounds=2).fit(frame[own], targets[own])
            assert model.get_booster().save_raw() == alone.get_booster().save_raw()
            assert (model.predict(frame) == alone.predict(frame)).all()
    """)


def test_own_functions_work_and_only_rank_zero_prints():
    printed = on_three_ranks("""
        def run(rows, verbose):
            data = gb.QuantileDMatrix(frame[rows], y[rows])
            return gb.train(
                {}, data, 2, [(data, "train")], verbose_eval=verbose,
                obj=lambda margins, data: (margins - data.get_label(), np.ones(len(margins))),
                custom_metric=lambda margins, data: ("rows", data.num_row()),
            )
        expected = run(slice(None), False).save_raw()
        with gb.Team():
            assert run(own, True).save_raw() == expected
    """)
    assert [line.split("\t")[-1] for line in printed.splitlines()] == ["train-rows:900.00000"] * 2


def test_a_part_of_the_job_trains_and_predicts_by_columns():
    on_three_ranks("""
        pair = world.Split(color=world.rank == 0)
        if world.rank > 0:
            alone = gb.train({}, gb.DMatrix(frame, y), 3)
            with gb.Team(pair, split="columns") as team:
                data = gb.DMatrix(*[(frame[["a", "wood"]], y), (frame[["b"]],)][team.rank])
                model = gb.train({}, data, 3)
                predictions = model.predict(data)
            assert model.save_raw() == alone.save_raw()
            assert (predictions == model.predict(gb.DMatrix(frame))).all()
    """)


def test_a_run_resumes_where_only_rank_zero_has_its_checkpoint(tmp_path):
    on_three_ranks(f"""
        path = "{tmp_path}/run" + str(world.rank) + ".json"
        saving = [gb.callback.Checkpoints(path, 2, resume=True)]
        class Count(gb.callback.TrainingCallback):
            epochs = []
            def after_iteration(self, model, epoch, evals_log):
                self.epochs.append(epoch)
        with gb.Team():
            data = gb.DMatrix(frame[own], y[own])
            whole = gb.train({{}}, data, 5)
            gb.train({{}}, data, 4, callbacks=saving)
            again = gb.train({{}}, data, 5, callbacks=[*saving, Count()])
        assert (again.save_raw(), Count.epochs) == (whole.save_raw(), [4])
    """)


def test_an_exception_on_one_rank_is_raised_on_all():
    on_three_ranks("""
        with pytest.raises(Exception, match="no such table"), gb.Team():
            if world.rank == 2:
                raise KeyError("no such table")
            gb.train({}, gb.DMatrix(frame[own], y[own]))
    """)

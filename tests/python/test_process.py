"""Threads, forks, signals, containers and plugins."""

import os
import shutil
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import graftboost as gb
import numpy as np
import pytest
from helpers import trained

DATA = """
import graftboost as gb, numpy as np, os, signal, threading
x = np.random.default_rng(0).random((20000, 8), np.float32)
"""


def test_threads_predict_single_rows_as_the_batch_does(numbers):
    x, y = numbers
    model = trained(gb.DMatrix(x, y), 20)
    with ThreadPoolExecutor(4) as pool:
        rows = list(pool.map(lambda row: model.inplace_predict(row[None]), x))
    np.testing.assert_array_equal(np.concatenate(rows), model.predict(x))


def test_other_threads_run_while_the_core_works(script):
    # The core waits at a pipe, which only another of Python's threads can fill.
    source = """
os.mkfifo("pipe.csv")
writer = threading.Timer(0.2, lambda: open("pipe.csv", "w").write("x,y\\n1,2\\n"))
writer.start()
print(gb.DMatrix("pipe.csv", label="y").num_row())
"""
    assert script(DATA + source) == "1\n"


def test_a_thread_may_ask_about_a_booster_that_is_training(numbers):
    seen, askers = [], []

    class Asks(gb.callback.TrainingCallback):
        def before_iteration(self, model, epoch, evals_log):
            askers.append(threading.Thread(target=lambda: seen.append(model.num_boosted_rounds())))
            askers[-1].start()

    gb.train({}, gb.DMatrix(*numbers), 3, callbacks=[Asks()])
    for asker in askers:
        asker.join()
    assert seen == [3, 3, 3]


def test_a_child_of_a_fork_trains_the_same_model(script):
    source = """
train = lambda: gb.train({"nthread": 2}, gb.DMatrix(x, x[:, 0]), 5).save_raw()
expected = train()
if os.fork() == 0:
    os._exit(0 if train() == expected else 1)
print(os.wait()[1])
"""
    assert script(DATA + source) == "0\n"


def test_ctrl_c_ends_a_run_that_calls_no_function_of_the_users(script):
    source = """
signal.signal(signal.SIGINT, signal.default_int_handler)
for run in (gb.train, gb.cv):
    try:
        threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
        run({}, gb.DMatrix(x, x[:, 0]), 10**9)
    except KeyboardInterrupt:
        print("interrupted")
"""
    assert script(DATA + source) == "interrupted\n" * 2


def test_a_containers_quota_sets_the_number_of_threads(script):
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("there is only one core")
    if not shutil.which("unshare") or subprocess.run(["unshare", "-rm", "true"]).returncode != 0:
        pytest.skip("mounts cannot be made here")
    source = """
before = len(os.listdir("/proc/self/task"))
gb.train({}, gb.DMatrix(x, x[:, 0]), 20)
print(1 + len(os.listdir("/proc/self/task")) - before)
"""
    for cores in (1, 2):
        quota = "mount -t tmpfs none /sys/fs/cgroup && "
        quota += f"echo {cores}00000 100000 >/sys/fs/cgroup/cpu.max"
        container = ["unshare", "-rm", "sh", "-c", f'{quota} && exec "$@"', "sh"]
        assert script(DATA + source, before=container) == f"{cores}\n"


def test_importing_loads_no_library_that_is_not_needed(script):
    source = "import graftboost, sys; print({'sklearn', 'pandas', 'matplotlib'} & set(sys.modules))"
    assert script(source) == "set()\n"


def test_devices_and_plugins_are_listed():
    assert "cpu:0" in [device.id for device in gb.devices()]
    assert all(bool(device.problem) != bool(device.name) for device in gb.devices(unusable=True))
    offers = [(one.interface, one.name) for file in gb.plugins() for one in file.components]
    assert ("objective", "binary:logistic") in offers
    with pytest.raises(gb.GraftError, match="nowhere"):
        gb.load_plugin("nowhere")


@pytest.fixture
def plugin():
    """The objective "focal", from sdk/examples."""
    if "GRAFT_TEST_PLUGIN" not in os.environ:
        pytest.skip("GRAFT_TEST_PLUGIN names no file")
    return Path(os.environ["GRAFT_TEST_PLUGIN"])


TRAINS_FOCAL = """
model = gb.GraftClassifier(objective="focal", n_estimators=20).fit(x, x[:, 0] > 0.5)
print(model.score(x, x[:, 0] > 0.5) > 0.99)
"""


def test_a_plugin_is_loaded_by_its_path(script, plugin):
    with pytest.raises(gb.GraftError, match="focal"):
        trained(gb.DMatrix([[1]], [1]), objective="focal")
    assert script(f"{DATA}gb.load_plugin({str(plugin)!r}){TRAINS_FOCAL}") == "True\n"


def test_an_installed_package_offers_its_plugins(script, plugin, tmp_path):
    for folder in ("losses", "losses-1.dist-info"):
        (tmp_path / folder).mkdir()
    shutil.copy(plugin, tmp_path / "losses")
    (tmp_path / "losses-1.dist-info" / "METADATA").write_text("Name: losses\nVersion: 1\n")
    (tmp_path / "losses-1.dist-info" / "entry_points.txt").write_text(
        "[graftboost.plugins]\nbroken = no_such_package\nlosses = losses\n"
    )
    assert script(DATA + TRAINS_FOCAL) == "True\n"

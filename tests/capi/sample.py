"""A table to train on, and a way to ask XGBoost's own library."""

import importlib.util
import json
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import xgboost as xgb

# Python 3.11 gets XGBoost 3.2.
OLD = importlib.util.find_spec("xgboost.interpret") is None
NEEDS_3_4 = pytest.mark.skipif(OLD, reason="needs XGBoost 3.4")

ROWS = 600
_rng = np.random.default_rng(0)
X = _rng.normal(size=(ROWS, 4)).astype(np.float32)
Y = (2 * X[:, 0] + X[:, 1] * X[:, 2] + _rng.normal(scale=0.3, size=ROWS)).astype(np.float32)
X[_rng.random(X.shape) < 0.03] = np.nan
BINARY = (Y > 0).astype(int)
CLASSES = np.digitize(Y, [-1, 1])
WEIGHTS = _rng.uniform(0.5, 2, ROWS).astype(np.float32)

# Neither column's categories are in order, and one never occurs.
FRAME = pd.DataFrame(
    {
        "size": X[:, 0],
        "wood": pd.Categorical.from_codes(_rng.integers(-1, 3, ROWS), ["oak", "ash", "elm", "yew"]),
        "floor": pd.Categorical.from_codes(_rng.integers(3, size=ROWS), [30, 1, 2]),
    }
)
PRICE = (
    3.0 * (FRAME.wood == "ash") + 5.0 * (FRAME.floor == 2) + FRAME["size"].fillna(0)
).to_numpy()


def train(parameters=None, data=None, rounds=5, **options):
    data = xgb.DMatrix(X, Y) if data is None else data
    return xgb.train(parameters or {}, data, rounds, verbose_eval=False, **options)


def trees(booster):
    found = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"]["trees"]
    assert len(found[-1]["left_children"]) > 1
    return found


def config(booster):
    return json.loads(booster.save_config())["learner"]


def with_xgboost(expression, **names):
    """The value of an expression in a process that has XGBoost's own library."""
    program = (
        "import pickle, sys, numpy as np, xgboost as xgb\n"
        "assert 'GRAFT_VERSION' not in xgb.build_info()\n"
        "globals().update(pickle.load(sys.stdin.buffer))\n"
        f"pickle.dump({expression}, sys.stdout.buffer)"
    )
    done = subprocess.run(
        [sys.executable, "-c", program],
        input=pickle.dumps(names),
        stdout=subprocess.PIPE,
        check=True,
    )
    return pickle.loads(done.stdout)


class Batches(xgb.DataIter):
    """Gives each of its arrays in three parts, as copies that last only until the next."""

    def __init__(self, cache=None, **arrays):
        super().__init__(cache_prefix=cache and str(cache))
        self.arrays = arrays
        self.given = 0

    def reset(self):
        self.given = 0

    def next(self, input_data):
        if self.given == 3:
            return False
        part = slice(self.given * ROWS // 3, (self.given + 1) * ROWS // 3)
        input_data(**{name: array[part].copy() for name, array in self.arrays.items()})
        self.given += 1
        return True

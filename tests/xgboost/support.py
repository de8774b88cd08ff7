"""The command, and a table to run it on. GRAFT_BUILD names a build with the tests."""

import io
import os
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xgboost as xgb

BUILD = Path(os.environ.get("GRAFT_BUILD", "build")).resolve()
ROWS = 2000

# Python 3.11 gets XGBoost 3.2, which misreads a frame's categories unless they are ASCII.
OLD = xgb.__version__.startswith("3.2.")
NEEDS_3_4 = pytest.mark.skipif(OLD, reason="needs XGBoost 3.4")


def graft(*words):
    return subprocess.run([BUILD / "bin/graft", *words], stdout=subprocess.PIPE, check=True).stdout


def graft_table(*words):
    return pd.read_csv(io.BytesIO(graft(*words)))


def make_table():
    """Features, some missing, and a column for each kind of label."""
    rng = np.random.default_rng(0)
    x = pd.DataFrame(rng.normal(size=(ROWS, 3)).astype(np.float32), columns=["a", "b", "größe"])
    shop = "cafe" if OLD else "café"
    x["shop"] = pd.Categorical([f"{shop} {code}" for code in rng.integers(40, size=ROWS)])
    x["kind"] = pd.Categorical(rng.choice(["ash", "elm", "oak"], ROWS))
    amount = x.a * x.b + x["größe"] + x.shop.cat.codes % 5 + x.kind.cat.codes
    time = np.exp(amount / 3)
    censored = rng.random(ROWS) < 0.2
    labels = {
        "amount": amount,
        "other": x.a - x.b,
        "high": np.where(amount > 3, "yes", "no"),
        "left": (x.a < 0).astype(int),
        "up": (x.b > 0).astype(int),
        "band": np.digitize(amount, [1, 3, 5]),
        "count": rng.poisson(time),
        "time": time,
        "signed": np.where(censored, -time, time),
        "until": np.where(censored, np.inf, time * 1.5),
        "query": np.arange(ROWS) // 20,
        "exposure": rng.normal(size=ROWS).astype(np.float32),
    }
    return x.mask(rng.random(x.shape) < 0.1), pd.DataFrame(labels)


X, LABELS = make_table()


def train(folder, line):
    """Trains on the features, and the labels that the line's options name. Returns both files."""
    words = line.split()
    used = [word.partition("=")[2] for word in words if word.startswith("--")]
    data, model = folder / "data.csv", folder / "model.json"
    X.join(LABELS.filter(used)).to_csv(data, index=False)
    graft("train", data, f"--model={model}", "--rounds=10", *words)
    return data, model


def assert_same_predictions(ours, theirs):
    assert len(np.unique(ours)) > 1
    np.testing.assert_allclose(ours, theirs.reshape(ours.shape), rtol=1e-5, atol=1e-5)

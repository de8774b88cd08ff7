"""XGBoost loads Graft's models, and predicts the same. GRAFT_BUILD names a build with the tests."""

import io
import os
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xgboost as xgb

BUILD = Path(os.environ.get("GRAFT_BUILD", "build")).resolve()
FAULTS = f"--plugin-dir={BUILD}/tests/faults"
# Python 3.11 gets XGBoost 3.2, which misreads a frame's categories unless they are ASCII.
SHOP = "cafe" if xgb.__version__.startswith("3.2.") else "café"


def graft(*words):
    return subprocess.run([BUILD / "bin/graft", *words], stdout=subprocess.PIPE, check=True).stdout


@pytest.mark.parametrize(
    ("label", "words"),
    [
        ("amount", ["max_depth=10"]),
        ("amount", ["grow_policy=lossguide", "max_depth=0", "max_leaves=50"]),
        ("amount", ["objective=faulty", FAULTS]),
        ("high", []),
        ("band", ["objective=multi:softprob"]),
        ("band", ["objective=multi:softmax"]),
    ],
)
def test_xgboost_predicts_what_graft_does(tmp_path, label, words):
    rng = np.random.default_rng(0)
    rows = 3000
    x = pd.DataFrame(rng.normal(size=(rows, 3)).astype(np.float32), columns=["a", "b", "größe"])
    x["shop"] = pd.Categorical([f"{SHOP} {code}" for code in rng.integers(40, size=rows)])
    x["kind"] = pd.Categorical(rng.choice(["ash", "elm", "oak"], rows))
    amount = x.a * x.b + x["größe"] + x.shop.cat.codes % 5 + x.kind.cat.codes
    labels = {
        "amount": amount,
        "high": np.where(amount > 3, "yes", "no"),
        "band": np.digitize(amount, [1, 3, 5]),
    }
    x = x.mask(rng.random(x.shape) < 0.1)
    data, model = tmp_path / "data.csv", tmp_path / "model.json"
    x.assign(y=labels[label]).to_csv(data, index=False)

    graft("train", data, "--label=y", f"--model={model}", "--rounds=20", *words)
    ours = pd.read_csv(io.BytesIO(graft("predict", data, f"--model={model}"))).to_numpy()
    theirs = xgb.Booster(model_file=model).inplace_predict(x).reshape(rows, -1)
    assert len(np.unique(ours)) > 3
    np.testing.assert_allclose(ours, theirs, rtol=1e-5, atol=1e-5)

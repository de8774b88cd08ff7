"""Times the prediction of one row from Python, by graftboost and by XGBoost, on the same model."""

import statistics
import time
from collections.abc import Callable
from typing import Any

import graftboost as gb
import numpy as np
import pandas as pd
import xgboost as xgb

ROWS = 2000


def microseconds(predictors: list[Callable[[Any], Any]], rows: list[Any]) -> list[float]:
    """Each one's median, from passes that are interleaved."""
    times: list[list[float]] = [[] for _ in predictors]
    for _ in range(3):
        for predict, own in zip(predictors, times, strict=True):
            for row in rows:
                start = time.perf_counter()
                predict(row)
                own.append(time.perf_counter() - start)
    return [1e6 * statistics.median(own) for own in times]


def main() -> None:
    rng = np.random.default_rng(0)
    x = rng.standard_normal((50_000, 28), np.float32)
    y = x[:, 0] * x[:, 1] + rng.standard_normal(len(x)) > 0
    frame = (
        pd.DataFrame(x).add_prefix("x").assign(kind=pd.Categorical(rng.choice(list("abc"), len(x))))
    )
    print("| One row of | Call | graftboost, µs | XGBoost, µs |")
    for name, data in (("NumPy", x), ("pandas", frame)):
        ours = gb.GraftClassifier().fit(data, y)
        theirs = xgb.XGBClassifier(enable_categorical=True)
        theirs.load_model(ours.get_booster().save_raw())
        np.testing.assert_allclose(ours.predict_proba(data), theirs.predict_proba(data), atol=1e-6)
        rows = [data[at : at + 1] for at in range(ROWS if name == "NumPy" else ROWS // 10)]
        for call, pair in (
            ("inplace_predict", (ours.get_booster(), theirs.get_booster())),
            ("predict_proba", (ours, theirs)),
        ):
            first, second = microseconds([getattr(one, call) for one in pair], rows)
            print(f"| {name} | `{call}` | {first:.0f} | {second:.0f} |")


if __name__ == "__main__":
    main()

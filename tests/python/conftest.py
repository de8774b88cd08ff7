"""The tests import graftboost from a build (see CMakeLists.txt) or from an installation."""

import os
import subprocess
import sys
import textwrap

import graftboost as gb
import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def table():
    """Features of every kind, with gaps, and a label that follows them."""
    rng = np.random.default_rng(0)
    rows = 600
    frame = pd.DataFrame(
        {
            "age": rng.integers(18, 80, rows),
            "height": np.where(rng.random(rows) < 0.1, np.nan, rng.normal(170, 9, rows).round(1)),
            "wood": rng.choice(["oak", "ash", "élm", "fir", "yew"], rows),
            "tall": rng.random(rows) < 0.5,
        }
    )
    y = (frame.age / 20 + 2 * (frame.wood == "oak") + frame.tall + rng.normal(0, 0.5, rows)).round(
        2
    )
    return frame, y.to_numpy()


@pytest.fixture
def numbers():
    rng = np.random.default_rng(1)
    x = rng.integers(0, 50, (800, 5)).astype(np.float32)
    return x, (x[:, 0] + x[:, 1] * (x[:, 2] > 20) + rng.normal(0, 3, 800)).astype(np.float32)


@pytest.fixture
def command(tmp_path):
    def run(*words):
        line = [gb.prefix() / "bin" / "graft", *map(str, words)]
        return subprocess.run(
            line, cwd=tmp_path, check=True, text=True, stdout=subprocess.PIPE
        ).stdout

    return run


@pytest.fixture
def script(tmp_path):
    """Runs a program in a new interpreter, and returns what it prints."""

    def run(source, *, before=(), **environment):
        line = [*before, sys.executable, "-c", textwrap.dedent(source)]
        done = subprocess.run(
            line,
            cwd=tmp_path,
            env=os.environ | environment,
            text=True,
            capture_output=True,
            timeout=120,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run

"""Runs the manual's examples against a build, and follows its links."""

import os
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ.get("GRAFT_BUILD", ROOT / "build")).resolve()
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]

# What the examples take for granted.
PYTHON_NAMES = """
import pandas
frame = pandas.read_csv("train.csv").drop(columns="id")
X, y, w = frame[["work", "income"]], frame.hours, frame.age
"""
CPP_NAMES = """
#include <graft/booster.h>
const int64_t rows = 4, columns = 2;
const std::vector<float> x{1, 2, 3, 4, 5, 6, 7, 8}, y{0, 0, 1, 1};
const auto data = graft::Dataset::Dense({x.data(), rows, columns}, {.labels = {y.data(), rows}});
const graft::Parameters parameters;
"""


def blocks(page, language):
    found = re.findall(
        rf"^(<!-- not run: .*? -->\n)?```{language}\n((?s:.*?))^```", page.read_text(), re.M
    )
    return [text for excuse, text in found if not excuse]


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    assert pages
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("prefix")
    subprocess.run(["cmake", "--install", BUILD, "--prefix", prefix], check=True)
    return prefix


@pytest.fixture
def run(tmp_path, prefix):
    """Runs a command in a folder with the examples' files, and Graft installed."""
    draw = random.Random(0).randrange
    for name in ("train", "test"):
        rows = [(draw(18, 70), ("farm", "shop", "")[draw(3)], draw(20, 60)) for _ in range(500)]
        lines = [
            f"{row},{age},{work},{hours},{'high' if age + hours > 85 else 'low'}"
            for row, (age, work, hours) in enumerate(rows)
        ]
        (tmp_path / f"{name}.csv").write_text("\n".join(["id,age,work,hours,income", *lines]))
    (tmp_path / "abalone.csv").write_text("M,0.45,15\nF,0.53,9\nM,0.44,10\n")
    (tmp_path / "train.svm").write_text("1 0:1 4:2\n0 2:1\n")
    environment = os.environ | {
        "PATH": f"{prefix / 'bin'}:{os.environ['PATH']}",
        "PYTHONPATH": str(BUILD / "python"),
    }
    return lambda *words: subprocess.run(words, cwd=tmp_path, env=environment, check=True)


@pages_with("sh")
def test_commands_work(page, run):
    # For speed, plugins are for the CPU alone. tests/installed builds one for the GPUs.
    script = "".join(blocks(page, "sh")).replace(" && ", "\n")  # Else a failure would pass.
    run("bash", "-euc", script.replace("cmake -S", "cmake -DGRAFT_CUDA=OFF -DGRAFT_HIP=OFF -S"))


@pages_with("python")
def test_python_works(page, run):
    run(sys.executable, "-c", PYTHON_NAMES + "".join(blocks(page, "python")))


@pages_with("cpp")
def test_cpp_works(page, run, prefix, tmp_path):
    lines = "".join(blocks(page, "cpp")).splitlines()
    includes = [line for line in lines if line.startswith("#")]
    body = [line for line in lines if not line.startswith("#")]
    (tmp_path / "main.cc").write_text("\n".join([*includes, CPP_NAMES, "int main() {", *body, "}"]))
    lib = prefix / "lib"
    run(
        "c++",
        "-std=c++20",
        "main.cc",
        f"-I{prefix}/include",
        f"-L{lib}",
        f"-Wl,-rpath,{lib}",
        "-lgraft",
    )
    run("./a.out")


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"

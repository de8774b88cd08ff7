#!/usr/bin/env bash
# Installs graftboost into a fresh environment outside the checkout, and uses it there.
#
#   install.sh wheel|sdist|git [CMAKE_OPTION...]
#
# GRAFT_ADULT may name a folder with the Adult set's train.csv and test.csv, to train on those too.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
export CMAKE_ARGS="${*:2}" PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_QUIET=1
export CC=${CC:-cc} CXX=${CXX:-c++} # as CMake would name them, so that ccache knows them
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
python3 -m venv environment
PATH=$work/environment/bin:$PATH

case ${1:-} in
  wheel) pip wheel --no-deps "$root" && pip install graftboost-*.whl ;;
  sdist) pip install build && python -m build --sdist --outdir . "$root" && pip install graftboost-*.tar.gz ;;
  git) pip install "git+file://$root" ;;
  *) echo "give wheel, sdist or git" >&2 && exit 1 ;;
esac
prefix=$(python -c 'import graftboost; print(graftboost.prefix())')

# Of the system's libraries, it may need only those that every Linux has. HIP and MPI need theirs.
if find "$prefix" \( -name '*.so' -o -path '*/bin/graft' \) ! -name '*.hip.so' ! -name 'mpi.*' \
  -exec ldd {} + |
  grep '=>' | grep -Ev "=> $prefix|lib(c|m|z|dl|rt|pthread|gcc_s|stdc\+\+)\.so"; then
  echo "the wheel lacks the libraries above" >&2
  exit 1
fi

graft new-plugin tilted
cmake -G Ninja -S tilted -B built -DCMAKE_PREFIX_PATH="$prefix" -DGRAFT_CUDA=OFF -DGRAFT_HIP=OFF
cmake --build built
pip install pandas
python - <<'END'
import os
import subprocess

import graftboost as gb
import pandas as pd

frame = pd.DataFrame({"wood": ["ash", "oak", None] * 20, "y": [1, 5, 9] * 20})
frame.to_csv("data.csv", index=False)
gb.load_plugin("built/tilted.cpu.so")
model = gb.GraftRegressor(objective="tilted").fit(frame[["wood"]], frame.y)
assert model.score(frame, frame.y) > 0.9
model.save_model("model.json")
served = subprocess.check_output(["graft", "predict", "data.csv", "--model", "model.json"])
assert model.predict(frame).tolist() == pd.Series(served.split()[-60:]).astype("float32").tolist()

if adult := os.environ.get("GRAFT_ADULT"):
    train, test = (pd.read_csv(f"{adult}/{name}.csv") for name in ("train", "test"))
    model = gb.GraftClassifier().fit(train.drop(columns="income"), train.income)
    assert model.score(test, test.income) > 0.86
    print("adult:", model.score(test, test.income))
END

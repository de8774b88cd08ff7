#!/usr/bin/env bash
# Installs the packages that are missing, builds, and runs the tests.
#
#   tools/test.sh [--require-gpu[=KINDS]] [--preset NAME] [CTEST_OPTION...]
#
# With no GPU the tests that need one skip, and are listed at the end. --require-gpu fails them,
# and --require-gpu=cuda,hip fails those of each kind named, even if another vendor has a GPU here.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

preset=tests
ctest_options=()
while (($# > 0)); do
  case $1 in
    --require-gpu) export GRAFT_REQUIRE_GPU=1 ;;
    --require-gpu=*) export GRAFT_REQUIRE_GPU=${1#*=} ;;
    --preset)
      preset=${2:?--preset needs a name from CMakePresets.json}
      shift
      ;;
    -h | --help) usage ;;
    *) ctest_options+=("$1") ;;
  esac
  shift
done

if [[ $preset == [at]san ]]; then
  install_missing clang-19 libclang-rt-19-dev llvm-19
else
  # HIP for AMD's cards, unless ROCm is installed already, and a second compiler for the plugins.
  [[ -d ${ROCM_PATH:-/opt/rocm} ]] || install_if_offered hipcc libamdhip64-dev librocprim-dev
  install_if_offered clang-19 libc++-19-dev libc++abi-19-dev
  python_environment "$root/tests/requirements.txt"
  # XGBoost 3.4 asks for Python 3.12, but runs on Debian 12's 3.11.
  "$root/build/venv/bin/pip" install --quiet --disable-pip-version-check --no-deps \
    --ignore-requires-python xgboost-cpu==3.4.1
fi
build "$preset" libgtest-dev libgmock-dev libopenmpi-dev openmpi-bin:mpirun iproute2:ip \
  dpkg-dev file:file locales-all
say "Testing"
cd "$root"
ctest --preset "$preset" --parallel "$(nproc)" "${ctest_options[@]}"

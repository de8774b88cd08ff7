#!/usr/bin/env bash
# Installs the packages that are missing, builds, and runs the tests.
#
#   tools/test.sh [--require-gpu] [--preset NAME] [CTEST_OPTION...]
#
# With no GPU the tests that need one skip, and are listed at the end. --require-gpu fails them.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

preset=tests
ctest_options=()
while (($# > 0)); do
  case $1 in
    --require-gpu) export GRAFT_REQUIRE_GPU=1 ;;
    --preset)
      preset=${2:?--preset needs a name from CMakePresets.json}
      shift
      ;;
    -h | --help)
      sed -n '2,/^set /s/^# \?//p' "${BASH_SOURCE[0]}"
      exit
      ;;
    *) ctest_options+=("$1") ;;
  esac
  shift
done

build "$preset" libgtest-dev libgmock-dev
say "Testing"
cd "$root"
ctest --preset "$preset" --parallel "$(nproc)" "${ctest_options[@]}"

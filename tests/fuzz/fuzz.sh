#!/usr/bin/env bash
# Builds the fuzzer, and runs it on each target that is named, or on all, one to a core.
#
#   tests/fuzz/fuzz.sh SECONDS [csv|libsvm|binary|json|ubjson|interface ...]
#
# Logs, corpora and any input that shows a fault are kept in build/fuzz.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../tools/setup.sh"

seconds=${1:?give the seconds for each target}
shift
(($# > 0)) || set -- csv libsvm binary json ubjson interface
build fuzz clang-19 libclang-rt-19-dev llvm-19 libgtest-dev libgmock-dev
cd "$root/build/fuzz"

fuzz() {
  mkdir -p "corpus/$2"
  local status=0
  GRAFT_FUZZ=$2 bin/graft_fuzzer -max_total_time="$1" -timeout=10 -malloc_limit_mb=256 \
    -artifact_prefix="$2-" "corpus/$2" >"$2.log" 2>&1 || status=1
  echo "$2: $(tail -n 1 "$2.log")"
  return $status
}
export -f fuzz
printf '%s\n' "$@" | xargs -P "$(nproc)" -n 1 bash -c 'fuzz "$@"' fuzz "$seconds"

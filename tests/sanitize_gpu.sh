#!/usr/bin/env bash
# Runs the GPU tests of a finished build under compute-sanitizer, each in a process of its own.
#
#   tests/sanitize_gpu.sh memcheck|racecheck [OPTION...] [-- COMPUTE_SANITIZER_OPTION...]
#
#   --build FOLDER     default: build
#   --device KIND      cuda (the default), or hip in a build of the preset hip-on-nvidia
#   --only REGEX       the tests whose names match
#   --except REGEX     but not these
#   --jobs N           processes that share the card; default: 3
#   --timeout SECONDS  for each test; default: 900
#
# The logs go to a folder of the build that is named for the tool. So does `passed`, a list of the
# tests that a later run with the same sanitizer options leaves out: delete it when the code changes.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../tools/setup.sh"

tool='' build=$root/build device=cuda only='' except='^$' jobs=3 timeout=900
while (($# > 0)) && [[ $1 != -- ]]; do
  case $1 in
    memcheck | racecheck) tool=$1 ;;
    --build | --device | --only | --except | --jobs | --timeout)
      (($# > 1)) || fail "$1 needs a value"
      printf -v "${1#--}" %s "$2"
      shift
      ;;
    -h | --help) usage ;;
    *) fail "unknown argument $1 (try --help)" ;;
  esac
  shift
done
[[ -n $tool ]] || fail "name the tool: memcheck or racecheck"
command -v compute-sanitizer >/dev/null || fail "put the CUDA toolkit's compute-sanitizer on the PATH"
options=(--tool "$tool" --error-exitcode 9)
[[ $tool != memcheck ]] || options+=(--report-api-errors no) # Some tests make calls fail.
options+=("${@:2}")
logs=$build/$tool

# Prints a line for each test: its program, and its name.
list_tests() {
  local program
  for program in "$build"/bin/*_tests; do
    [[ -x $program ]] || fail "$build has no tests: build them with tools/test.sh"
    "$program" --gtest_list_tests --gtest_filter="*/$device*" |
      awk -v program="${program##*/}" -v only="$only" -v except="$except" \
        '/^[^ ]/ { suite = $1 } /^ / && suite $1 ~ only && suite $1 !~ except { print program, suite $1 }' ||
      fail "$program cannot list its tests"
  done
}

# The last two arguments are a line of list_tests, and the rest are the sanitizer's.
run_test() {
  local program=${*: -2:1} name=${*: -1} status=0 outcome=FAILED
  local log=$logs/${name//\//.}.log
  trap 'kill $!; exit 255' INT TERM HUP # `timeout` leaves the group that Ctrl-C reaches.
  timeout --kill-after 10 "$timeout" compute-sanitizer "${@:1:$#-2}" "$build/bin/$program" \
    --gtest_filter="$name" >"$log" 2>&1 &
  wait $! || status=$?
  if ((status == 124 || SECONDS >= timeout && status == 137)); then
    outcome='TIMED OUT'
  elif ((status == 0)) && grep -qF '[  SKIPPED ]' "$log"; then
    outcome=skipped
  elif ((status == 0)) && grep -qF '[       OK ]' "$log"; then
    outcome=passed
    echo "$*" >>"$logs/passed"
  fi
  printf '%-9s %4d s  %s\n' "$outcome" "$SECONDS" "$name"
  [[ $outcome == passed || $outcome == skipped ]]
}

not_passed() {
  local line
  while read -r line; do
    grep -qxF -- "${options[*]} $line" "$logs/passed" || echo "$line"
  done <<<"$tests"
}

tests=$(list_tests)
[[ -n $tests ]] || fail "no test of the device $device matches"
mkdir -p "$logs"
touch "$logs/passed"
count=$(wc -l <<<"$tests")
say "$tool: $(not_passed | wc -l) of $count tests are left to run"

export -f run_test
export build logs timeout GRAFT_REQUIRE_GPU=$device
not_passed | xargs -r -L 1 -P "$jobs" bash -c 'run_test "$@"' run_test "${options[@]}" ||
  fail "some tests did not pass: their logs are in $logs"
skipped=$(not_passed | wc -l)
((skipped < count)) || fail "every test skipped: their logs are in $logs"
say "$tool: $((count - skipped)) passed, and $skipped skipped"

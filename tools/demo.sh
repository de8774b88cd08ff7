#!/usr/bin/env bash
# Installs the packages that are missing, builds into build/, and then trains, evaluates and
# predicts: on a CSV file and its label column, or else on a generated table.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

(($# == 0 || $# == 2)) || fail "usage: tools/demo.sh [FILE LABEL]"
(($# == 0)) || [[ -f $1 && -r $1 ]] || fail "cannot read $1"

# Prints a table of customers, given the rows and a seed. It has numbers, holes and categories.
customers() {
  LC_ALL=C awk -v rows="$1" -v seed="$2" 'BEGIN {
    srand(seed)
    split("basic family premium", plans)
    print "months,plan,bill,complaints,outcome"
    for (row = 0; row < rows; ++row) {
      months = 1 + int(72 * rand())
      plan = 1 + int(3 * rand())
      bill = 15 * plan + 40 * rand()
      complaints = int(-log(1 - rand()))
      risk = 1.5 * complaints - months / 12 + 3 * (bill > 15 * plan + 30) + (plan == 1)
      printf "%d,%s,%s,%d,%s\n", months, plans[plan], (rand() < 0.05 ? "" : sprintf("%.2f", bill)),
        complaints, (rand() < 1 / (1 + exp(-risk)) ? "leaves" : "stays")
    }
  }'
}

graft() {
  say "graft $*"
  "$root/build/bin/graft" "$@"
}

build default
out=$root/build/demo
mkdir -p "$out"

if (($# == 2)); then
  test_file=$1
  graft train "$1" --label "$2" --model "$out/model.json"
  say "The next score is on the rows that trained the model. Hold rows out for a fair one."
else
  test_file=$out/test.csv
  customers 20000 1 >"$out/train.csv"
  customers 5000 2 >"$out/valid.csv"
  customers 5000 3 >"$test_file"
  graft train "$out/train.csv" --label outcome --model "$out/model.json" \
    --valid "$out/valid.csv" --early-stop 10 max_depth=4
fi
graft eval "$test_file" --model "$out/model.json"
graft predict "$test_file" --model "$out/model.json" >"$out/predictions.csv"
head -n 6 "$out/predictions.csv"
say "The model and all the predictions are in $out. The command is $root/build/bin/graft."

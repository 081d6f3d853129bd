# shellcheck shell=bash
# Sourced by the tests of the exact instruments.
programs=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
# shellcheck source=tests/vm/helpers.sh
source "$programs/../helpers.sh"
# shellcheck source=tests/vm/instruments/questions.sh
source "$tests/instruments/questions.sh"

compile() { "$JDK/bin/javac" -J-XX:TieredStopAtLevel=1 -Xlint:all -Werror -d classes "${@/#/$programs/}"; }
mkdir classes
export CLASSPATH=$scratch/classes

# refuses MESSAGE OPTION...
refuses() {
  midden 1 "${@:2}" -version
  expect_match out "$1"
}

# A program prints "mark" around each of its spans. With this in a query, `span(N)` is what the mutators counted in the
# Nth, less what they counted in the first, which holds only the printing.
# shellcheck disable=SC2016,SC2034 # it is jq's, and the tests use it
spans='def span($n): [.[] | select(.type == "mark") | .costs.mutator] as $m
  | $m[0] | with_entries(.key as $k | .value = $m[$n + 1][$k] - $m[$n][$k] - ($m[1][$k] - $m[0][$k]));'

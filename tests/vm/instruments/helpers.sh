# shellcheck shell=bash
# Sourced by the instruments' tests, which question the file `trace` with jq.
# shellcheck source=tests/vm/helpers.sh
source "$(dirname "${BASH_SOURCE[0]}")/../helpers.sh"

"$JDK/bin/javac" -J-XX:TieredStopAtLevel=1 -Xlint:all -Werror -d classes "$tests"/instruments/*.java "$tests/tools/Tenure.java"
export CLASSPATH=$scratch/classes

# ask QUERY [JQ_OPTION...]: the query's input is the whole trace, as an array.
ask() { jq --slurp -L "$tests/instruments" "${@:2}" "include \"trace\"; $1" trace; }
holds() { [[ $(ask "$@") == true ]] || fail "not so${subject:+ under $subject}: $1"; }

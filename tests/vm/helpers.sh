# shellcheck shell=bash
# Sourced by the VM's end-to-end tests. `make check` sets BUILD and JDK. Each test works in a scratch folder.
set -euo pipefail
: "${BUILD:?names the build folder}" "${JDK:?names the JDK}"
export BUILD JDK

tests=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
  echo "FAIL at line ${BASH_LINENO[-2]}: $*"
  tail -n 20 out err 2>/dev/null
  exit 1
}

# Compiles the programs in tools/ into the folder `classes`, which is then the class path.
compile_tools() {
  "$JDK/bin/javac" -Xlint:all -Werror -d classes "$tests"/tools/*.java
  export CLASSPATH=$scratch/classes
}

# midden STATUS ARGUMENT...: the VM must exit with STATUS. What it printed is left in the files `out` and `err`.
midden() {
  local status=0
  timeout 120 "$BUILD/midden" "${@:2}" >out 2>err </dev/null || status=$?
  [[ $status == "$1" ]] || fail "exit status $status, not $1, from: midden ${*:2}"
}

expect_line() { grep -qxF -- "$2" "$1" || fail "$1 lacks the line: $2"; }
expect_match() { grep -qE -- "$2" "$1" || fail "nothing in $1 matches: $2"; }
expect_no_match() { ! grep -qE -- "$2" "$1" || fail "$1 should not match: $2"; }
expect() { (($1)) || fail "not so: $1"; }

# numbers FIELD: each value of that field in the file `trace`, one to a line.
numbers() { grep -oE "\"$1\":[0-9]+" trace | cut -d: -f2 || true; }
total() { numbers "$1" | awk '{ sum += $1 } END { printf "%.0f\n", sum }'; }
largest() { numbers "$1" | sort -n | tail -n 1; }
count() { grep -oE -- "$1" trace | wc -l || true; }

# run_programs FOLDER OPTION...: every program of that folder of programs/. Goes on after a failure.
failures=0
run_program() { "$tests/run-program" "$@" || failures=$((failures + 1)); }
run_programs() {
  local source
  for source in "$tests/programs/$1"/*.java; do run_program "$source" "${@:2}"; done
}

# shellcheck disable=SC2034 # the tests use it
verify=(-XX:+VerifyBeforeGC -XX:+VerifyAfterGC)

check_fully() {
  local folder
  for folder in jvm vm gc; do run_programs "$folder" -XX:GC="$1"; done
  run_programs jvm -XX:GC="$1" -XX:-UseCompressedOops
  run_programs jvm -XX:GC="$1" "${verify[@]}" -XX:GCStressBytes=64k
  run_programs gc -XX:GC="$1" "${verify[@]}" -XX:GCStressBytes=16m
}

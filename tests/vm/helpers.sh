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

# ---- Programs and applications under collectors. These count failures, and go on. ----

runs=0 failures=0
# shellcheck disable=SC2034 # the tests use it
applications=(h2 xalan ecj)
verify=(-XX:+VerifyBeforeGC -XX:+VerifyAfterGC)

reclaiming_collectors() { "$BUILD/midden" -XX:+ListCollectors | awk '$1 != "epsilon" { print $1 }'; }
has_workers() { "$BUILD/midden" -XX:GC="$1" -XX:+PrintFlagsFinal -version 2>&1 | grep -c ' ParallelGCThreads ' >/dev/null; }

# A subject is a program's source file or an application's name.
heap_megabytes() { grep -soPm1 '^// flags:.*-Xmx\K\d+' "$1" || echo 64; }
stress_bytes() {
  case $1 in
  */jvm/*) echo $((64 << 10)) ;;
  */*) echo $((16 << 20)) ;;
  *) echo $((1 << 20)) ;;
  esac
}

# The lab checks an application's output, and sets its heap.
run_application() {
  local heap=64m option options=() results=$scratch/results-$runs
  for option in "${@:3}"; do
    if [[ $option == -Xmx* ]]; then heap=${option#-Xmx}; else options+=("$option"); fi
  done
  local command=(env JAVA_TOOL_OPTIONS="${options[*]}" "$BUILD/midden-lab" run --gc "$2" --heap "$heap" --size small
    --invocations 1 --iterations 1 "$1")
  if "${command[@]}" --out "$results" >out 2>&1; then
    echo "ok   $*"
    rm -r "$results"
  else
    printf 'FAIL %s\n    %s--out DIR\n' "$1" "$(printf '%q ' "${command[@]}")"
    tail -n 20 out
    return 1
  fi
}

# A collector that never moves objects may run out of memory in Fragmentation, but must do so cleanly.
run_source() {
  local report
  if ! report=$("$tests/run-program" "$1" -XX:GC="$2" "${@:3}"); then
    [[ $1 == */Fragmentation.java && $2 =~ ^(marksweep|genmarksweep|refcount)$ &&
      $report == *'exit status 1'*'OutOfMemoryError: Java heap space'* ]] || { echo "$report" && return 1; }
    report="ok   Fragmentation ran out of memory under $2"
  fi
  echo "$report"
}

# run_subject SUBJECT COLLECTOR OPTION...
run_subject() {
  runs=$((runs + 1))
  if [[ -f $1 ]]; then run_source "$@"; else run_application "$@"; fi || failures=$((failures + 1))
}

# run_in_mode SUBJECT COLLECTOR WORKERS MODE
run_in_mode() {
  local options=(-XX:ParallelGCThreads="$3")
  case $4 in
  verified) options+=("${verify[@]}" -XX:GCStressBytes="$(stress_bytes "$1")") ;;
  wide) options+=(-XX:-UseCompressedOops) ;;
  widest) options+=(-XX:-UseCompressedOops -XX:-UseCompressedClassPointers) ;;
  interpreted) options+=(-Xint) ;;
  compiled) options+=(-Xcomp -XX:+VerifyCompiler) ;;
  stressed)
    options+=(-Xbatch -XX:CompileThreshold=100 -XX:+VerifyCompiler -XX:CompilerRegisters=4 -XX:FailGuardsOneIn=5000
      -XX:InvalidateOneIn=100000 -XX:CollectAtPollOneIn=2000000 -XX:+VerifyAfterGC)
    ;;
  esac
  run_subject "$1" "$2" "${options[@]}"
}

# Every program, in every mode.
check_fully() {
  local source mode
  for source in "$tests"/programs/vm/*.java; do run_in_mode "$source" "$1" 1 plain; done
  for source in "$tests"/programs/{jvm,gc}/*.java; do
    for mode in plain verified wide; do run_in_mode "$source" "$1" 1 $mode; done
  done
}

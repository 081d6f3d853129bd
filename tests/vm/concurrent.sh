# shellcheck shell=bash
# Sourced by the tests of the collectors that move objects beside the mutators, with `gc` set to one's name.
# The paths that only the right timing reaches are forced in tests/collectors/concurrent_test.c.
# shellcheck source=tests/vm/helpers.sh
source "$(dirname "${BASH_SOURCE[0]}")/helpers.sh"
: "${gc:?names the collector}"
compile_tools

# shellcheck disable=SC2034 # the tests use it
ms='[0-9]+\.[0-9]{3}ms$'
run() { midden 0 -XX:GC="$gc" -XX:GCTrace=trace -Xlog:gc,gc+phases "$@"; }

# Objects move in this concurrent phase, under threads that are using them. The log is left in `out`.
check_moving_in() {
  run -Xms512m -Xmx512m "${verify[@]}" TwoAddresses 3
  expect_line out agreed
  run -Xms512m -Xmx512m -XX:ConcGCThreads=2 TwoAddresses 30
  expect_line out agreed
  expect "$(count '"whole_cycle":true,"cause":"System.gc\(\)"') == 30 && $(total copied_bytes) == $(total relocated_bytes)"
  sed -i "/\"type\":\"phase\".*\"name\":\"$1\"/!d" trace
  expect "$(total relocated_bytes) > 256 * 32"
}

# The heap fills with live data, and the program recovers.
exhaust_heap() {
  run -Xms24m -Xmx24m "$@" OldData churn=50 exhaust churn=50
  expect_line out exhausted
}

# check_programs NAME...: these of programs/gc, and all of programs/jvm. scripts/soak runs the rest.
check_programs() {
  local name source
  for source in "$tests"/programs/jvm/*.java; do run_subject "$source" "$gc" -XX:GCStressBytes=64k -XX:ConcGCThreads=2; done
  for name in HashAndMonitors InternChurn ReferenceKinds "$@"; do run_in_mode "$tests/programs/gc/$name.java" "$gc" 2 plain; done
  expect "failures == 0"
}

# The collector's load barrier runs under another too.
check_added_barrier() {
  midden 0 -Xmx32m -XX:AddBarrier="$1" -XX:+VerifyAfterGC TwoAddresses 2
  expect_line out agreed
}

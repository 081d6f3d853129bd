# shellcheck shell=bash
# What the tests of running share, beyond the lab's other tests.
here=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
# shellcheck source=tests/lab/helpers.sh
source "$here/../helpers.sh"

export FAKE_RUNS=$scratch/fake-runs FAKE_GATE=$scratch/gate
touch "$FAKE_RUNS"

# Drawing takes most of a small experiment's time, and the report's own tests look at figures.
mkdir tools
cp "$here/fake-gnuplot" tools/gnuplot
PATH=$scratch/tools:$PATH

# manifest FILE LINE...: a workload for the fake VM.
manifest() {
    touch "$(dirname "$1")/app.jar"
    printf '%s\n' '[workload]' 'classpath = app.jar' 'main = Main' 'expect = answer: 42' "${@:2}" >"$1"
}

# outcome RUN_FOLDER KEY
outcome() { sed -n "s/^$2=//p" "$1/outcome.ini"; }

runs_made() { wc -l <"$FAKE_RUNS"; }

# await COMMAND...: until it succeeds. The limit only keeps a broken test from hanging.
await() {
    for _ in {1..3000}; do
        "$@" && return
        sleep 0.1
    done
    fail "it never came true: $*"
}

is_gone() { ! grep -qs '^State:.[^Z]' "/proc/$1/status"; }

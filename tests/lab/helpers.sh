# shellcheck shell=bash
# Sourced by the lab's end-to-end tests, which `make check` starts in the build folder. Each works in a scratch folder.
set -euo pipefail

build=$PWD
fake_vm=$(realpath "$(dirname "${BASH_SOURCE[0]}")/fake-vm")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export XDG_CACHE_HOME=$scratch/cache

fail() {
    echo "FAIL at line ${BASH_LINENO[-2]}: $*"
    tail -n 40 output
    exit 1
}

# lab STATUS ARGUMENT...: midden-lab must exit with STATUS. What it printed is left in the file `output`.
lab() {
    local status=0
    "$build/midden-lab" "${@:2}" >output 2>&1 || status=$?
    [[ $status == "$1" ]] || fail "exit status $status, not $1"
}

# fake_run STATUS ARGUMENT...: the same, for one invocation of each cell on the fake VM.
fake_run() { lab "$1" run --vm "$fake_vm" --invocations 1 "${@:2}"; }

expect_text() { grep -qF -- "$2" "$1" || fail "$1 does not contain: $2"; }

expect_equal() { [[ $1 == "$2" ]] || fail "got '$1', not '$2'"; }

expect_file() { [[ -s $1 ]] || fail "$1 is missing or empty"; }

# column FOLDER NAME: that column of the summary, with a slash between rows.
column() {
    awk -F, -v name="$2" 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) n = i; next } { print $n }' \
        "$1/summary.csv" | paste -sd/
}

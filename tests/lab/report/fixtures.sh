# shellcheck shell=bash
# Sourced by the report's tests: result folders and traces with numbers that can be worked by hand. Times are in ms.
here=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
# shellcheck source=tests/lab/helpers.sh
source "$here/../helpers.sh"

ms=1000000
mib=1048576

# header COLLECTOR [FIELDS]
header() {
    printf '{"type":"header","version":1,"vm":"Midden","vm_version":"0","collector":"%s",' "$1"
    printf '"heap_initial_bytes":%d,"heap_max_bytes":%d%s}\n' $((64 * mib)) $((64 * mib)) "${2:+,$2}"
}

# pause START DURATION [FIELDS]: a young collection that takes the heap from 8 MiB to 2, and copies those.
pause() {
    local times="\"start_ns\":$(($1 * ms)),\"duration_ns\":$(($2 * ms))"
    printf '{"type":"pause",%s,"time_to_safepoint_ns":1000,"collections":[{"id":%d,"kind":"Young",%s,' "$times" "$1" "$times"
    printf '"used_before_bytes":%d,"used_after_bytes":%d,"copied_bytes":%d%s}]}\n' $((8 * mib)) $((2 * mib)) $((2 * mib)) "${3:+,$3}"
}

# stall THREAD START DURATION
stall() {
    printf '{"type":"stall","thread":%d,"thread_name":"t","cause":"Pacing","start_ns":%d,"duration_ns":%d}\n' \
        "$1" $(($2 * ms)) $(($3 * ms))
}

# totals mark|end TIME [FIELDS]
totals() { printf '{"type":"%s","text":"x","time_ns":%d,"used_bytes":%d%s}\n' "$1" $(($2 * ms)) $((4 * mib)) "${3:+,$3}"; }

# outcome FOLDER WORKLOAD CONFIGURATION [KEY=VALUE...]: a finished run, whose trace is the standard input, in the
# folder that `run` then names. Later keys override earlier ones.
runs=0
outcome() {
    run=$1/runs/$((++runs))
    mkdir -p "$run"
    cat >"$run/trace.jsonl"
    printf '%s\n' '[run]' "workload=$2" "configuration=$3" "collector=$3" vm=midden status=ok "invocation=$runs" \
        "heap_bytes=$((64 * mib))" "${@:4}" >"$run/outcome.ini"
}
shopt -s lastpipe # so that `outcome` can count at the end of a pipeline

# simple FOLDER WORKLOAD CONFIGURATION TIME PAUSED [KEY=VALUE...]: a run with one pause, or with none if PAUSED is 0.
simple() {
    { header any && { (($5 == 0)) || pause 10 "$5"; } && totals end "$4"; } | outcome "$1" "$2" "$3" "wall_ns=$(($4 * ms))" "${@:6}"
}

# logged FOLDER WORKLOAD CONFIGURATION TIME PAUSED [KEY=VALUE...]: a run of HotSpot with one pause.
logged() {
    outcome "$1" "$2" "$3" vm=hotspot "wall_ns=$(($4 * ms))" "${@:6}" </dev/null
    rm "$run/trace.jsonl"
    printf '[%dms][info][%s] %s\n' 1 gc 'Using Serial' \
        $((10 + $5)) gc "GC(0) Pause Young (Allocation Failure) 8M->2M(64M) $5.000ms" "$4" gc,heap,exit Heap >"$run/gc.log"
}

# failed FOLDER WORKLOAD CONFIGURATION [KEY=VALUE...]
failed() { outcome "$@" status=failed 'cause=out of memory' </dev/null; }

# field FILE NAME: that column of a CSV file whose fields have no commas, to five digits, with a slash between rows.
field() {
    awk -F, -v name="$2" 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) n = i; if (!n) print "no " name; next }
        { if ($n ~ /^-?[0-9.]+(e-?[0-9]+)?$/) printf "%.5g\n", $n; else print $n }' "$1" | paste -sd/
}

# expect_fields FILE NAME=VALUES...
expect_fields() {
    local pair found
    for pair in "${@:2}"; do
        found=$(field "$1" "${pair%%=*}")
        [[ $found == "${pair#*=}" ]] || fail "$1 has ${pair%%=*}=$found, not ${pair#*=}"
    done
}

# series FIGURE SUBJECT: the first two columns of that block of the figure's data, as x,y pairs, with `gap` for a gap.
series() {
    awk -v subject="$2" '/^# index/ { on = index($0, ": " subject); gap = 0 } /^#/ || !on { next }
        !NF { gap = 1; next } { if (gap) print "gap"; gap = 0; printf "%.4g,%.4g\n", $1, $2 }' "$1.dat" | paste -sd' '
}

# expect_figures FOLDER NAME...: each in every format, with its data and script.
expect_figures() {
    local name suffix
    for name in "${@:2}"; do
        for suffix in pdf svg png dat gp; do [[ -s $1/figures/$name.$suffix ]] || fail "there is no $name.$suffix"; done
    done
}

reject_text() { ! grep -qF -- "$2" "$1" || fail "$1 contains: $2"; }

# report ARGUMENT...: it must succeed, and gnuplot must have nothing to say.
report() {
    lab 0 report "$@"
    ! grep -iE 'warning|\.gp"|CRITICAL' output || fail 'drawing was not clean'
}

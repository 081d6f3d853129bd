# Prints [count, milliseconds] of the pauses in a log, by the rules of GCViewer 1.37 (docs/instruments.md):
# it knows a closed list of names, takes a duration only from the shape of line that it expects of each, and treats
# whatever lies between a `gc,start` line and its closing line as a detail.
BEGIN {
    sized = "^Pause (Young|Full|Initial Mark|Remark|Cleanup|Degenerated GC)$"
    unsized = "^Pause (Init Mark|Final Mark|(Init|Final) Update Refs|Final Roots|Mark (Start|End)|Relocate Start)$"
}

match($0, /^\[[0-9.]+s\]\[info *\]\[gc(,start)? *\] GC\([0-9]+\) /) {
    id = substr($0, 1, RLENGTH); sub(/.* GC/, "", id)
    title = substr($0, RLENGTH + 1); sub(/ [0-9][0-9.]*(M|ms).*/, "", title)
    name = title; sub(/ \(.*/, "", name)
    if (title !~ /^[a-zA-Z1 .()-]+$/ || (name !~ sized && name !~ unsized && name != "To-space exhausted"))
        next
    if (/\[gc,start/) {
        opened[id] = title
    } else if (!(id in opened) || opened[id] == title) {
        delete opened[id]
        count++
        if ((name ~ sized) == ($(NF - 1) ~ /^[0-9]+M->[0-9]+M\([0-9]+M\)$/))
            milliseconds += $NF
    }
}

END { printf "[%d,%.3f]", count, milliseconds }

# Reads a log by the rules of GCViewer 1.37 (docs/instruments.md), and prints [pauses, their milliseconds, phases].
# Each line that GCViewer would warn about goes to stderr, and makes the status 1.
#
# GCViewer reads a few sets of tags at the info level. It knows a closed list of names, each with the shape of what
# follows it, and treats whatever lies between a `gc,start` line and its closing line as a detail.
function know(shape, names,    list, i) {
    for (i = split(names, list, "|"); i > 0; i--) shape_of[list[i]] = shape
}

function warn(problem) {
    print FILENAME ":" FNR ": " problem ": " $0 >"/dev/stderr"
    status = 1
}

BEGIN {
    time = "[0-9]+[.][0-9]+ms$"
    sizes = "[0-9]+[BKMG](\\([0-9]+[BKMG]\\))?->[0-9]+[BKMG]\\([0-9]+[BKMG]\\)"

    know("^" sizes " " time, "Pause Young|Pause Full|Pause Initial Mark|Pause Remark|Pause Cleanup|" \
        "Pause Degenerated GC|Concurrent cleanup")
    know("^" time, "Pause Init Mark|Pause Final Mark|Pause Init Update Refs|Pause Final Update Refs|Pause Final Roots|" \
        "Pause Mark Start|Pause Mark End|Pause Relocate Start|Allocation Stall|Relocation Stall")
    know("^" time, "Phase 1: Mark live objects|Phase 2: Compute new object addresses|Phase 2: Prepare for compaction|" \
        "Phase 3: Adjust pointers|Phase 4: Move objects|Phase 4: Compact heap|Marking Phase|Summary Phase|" \
        "Adjust Roots|Compaction Phase|Post Compact|Pre Evacuate Collection Set|Merge Heap Roots|" \
        "Evacuate Collection Set|Post Evacuate Collection Set|Other")
    know("^$|^" time, "Concurrent Mark|Concurrent Preclean|Concurrent Abortable Preclean|Concurrent Sweep|" \
        "Concurrent Reset|Concurrent Mark Cycle")
    know("^" time, "Concurrent reset|Concurrent marking roots|Concurrent marking|Concurrent weak references|" \
        "Concurrent weak roots|Concurrent class unloading|Concurrent evacuation|Concurrent update references")
    know("^" time, "Concurrent Mark Free|Concurrent Process Non-Strong References|Concurrent Reset Relocation Set|" \
        "Concurrent Select Relocation Set|Concurrent Relocate")
    know("^" sizes, "DefNew|Tenured|PSYoungGen|ParOldGen|ParNew|CMS|Metaspace")
    know("^[0-9]+->[0-9]+", "Eden regions|Survivor regions|Old regions|Archive regions|Humongous regions")
    know("^[0-9]+M\\([0-9]+%\\)->[0-9]+M\\([0-9]+%\\)", "Garbage Collection")
    know("^$", "To-space exhausted")
}

!/\[gc( |\]|,start|,heap|,metaspace|,phases)/ || /\[(debug|trace)|gc,heap,(exit|coops)|gc,phases,start/ { next }
/Using|Trigger: |Failed to allocate|Cancelling GC/ { next }

!match($0, /^\[[0-9.]+s\]\[[a-z]+ *\]\[[a-z,]+ *\] /) { warn("decorators that it cannot read"); next }

{
    title = substr($0, RLENGTH + 1)
    tags = substr($0, 1, RLENGTH); sub(/ *\] $/, "", tags); sub(/.*\[/, "", tags)
    id = tail = ""
    if (match(title, /^GC\([0-9]+\) /)) { id = substr(title, 1, RLENGTH); title = substr(title, RLENGTH + 1) }

    # The title ends where a number starts a word, unless it ends with the name of a thread.
    if (title ~ /^[a-zA-Z ]+ Stall \(.+\) [0-9]/) { tail = $NF; sub(/ \(.*/, "", title) }
    else if (match(substr(title, 9), / [0-9]/)) { tail = substr(title, 9 + RSTART); title = substr(title, 1, 7 + RSTART) }
    if (match(title, /: [0-9]/)) { tail = substr(title, RSTART + 2) " " tail; title = substr(title, 1, RSTART) }
    if (title !~ /^(Phase [0-9]: [a-zA-Z ]+|[-.a-zA-Z: ()]+|[a-zA-Z1 ()]+)$/) { warn("a title that it cannot read"); next }

    name = title; sub(/:$/, "", name); sub(/ *\(.*/, "", name); sub(/^ +/, "", name)
    if (!(name in shape_of)) { warn("a name that it does not know"); next }
    if (tags == "gc,start") { opened[id] = title; next }
    if (tail !~ shape_of[name]) { warn("not what it expects after that name"); next }
}

tags == "gc,phases" { phases += id in opened; next }
tags ~ /^gc,(heap|metaspace)$/ { if (!(id in opened)) warn("a detail of no pause"); next }
tags != "gc" { warn("tags that it does not expect"); next }
id in opened && opened[id] != title { next }

name ~ /^(Pause |To-space)/ {
    delete opened[id]
    count++
    milliseconds += $NF
}

END {
    printf "[%d,%.3f,%d]", count, milliseconds, phases
    exit status
}

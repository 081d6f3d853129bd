/* trace.h: reads what -XX:GCTrace= wrote (docs/trace-format.md), which is all that the lab knows of a VM's insides. */
#pragma once

#include "lab/read/recording.h"

typedef struct Trace {
    char *vm, *vm_version;
    char *collector; /* as -XX:GC= takes it: a name, or a plug-in's path */
    Bytes heap_initial, heap_max;
    GArray *pauses;      /* of Pause, in order */
    GArray *collections; /* of Collection, in order */
    bool complete;       /* the VM wrote its `end` record, which gave the next two */
    Nanoseconds end;
    Bytes used_at_end;
} Trace;

/* A trace that was cut off after its header, even within a line, is read as far as it goes and is not `complete`.
 * Any other damage is an error that names the line. */
Trace *trace_read(const char *path, GError **error);

void trace_free(Trace *trace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trace, trace_free)

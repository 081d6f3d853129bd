/* census.h: every live thread at one instant: what it waits for, what it holds, and which are deadlocked.
 * A census is taken in a pause and outlasts it. Its handles are the caller's. Nothing here throws, and only
 * census_begin reaches a safepoint. */
#pragma once

#include "vm/jdk/stack_traces.h"

/* The depth of a lock that JNI's MonitorEnter took. */
#define NO_FRAME (-1)

typedef struct LockedMonitor {
    Handle object;
    int32_t depth; /* into the record's stack */
} LockedMonitor;

typedef struct ThreadRecord {
    Thread *thread; /* good only until census_end */
    Handle object;
    int64_t id;
    ThreadStatus status;
    bool is_in_native, is_suspended;
    Delays blocked, waited; /* a delay that is going on is in the totals */

    Handle blocker;             /* the monitor that it waits for or on, or what it has parked for; may hold NULL */
    bool blocker_is_monitor;    /* then it does not own that monitor, though its frames may have locked it */
    struct ThreadRecord *owner; /* of the blocker, or NULL */
    unsigned deadlock;          /* which cycle it is part of, counted from 1; 0 for none */

    StackSnapshot stack;
    VECTOR(LockedMonitor) monitors; /* innermost first */
    VECTOR(Handle) synchronizers;
} ThreadRecord;

/* In order of their ids. */
typedef VECTOR(ThreadRecord) Census;

/* Both record all but stacks, monitors and synchronizers. The first requires a pause, and the second begins one. */
Census census_take(Thread *thread);
Census census_begin(Thread *thread);

/* These need the pause. The first adds monitors too; the second has to search the whole heap. */
void census_add_stack(Thread *thread, ThreadRecord *record, size_t depth);
void census_add_synchronizers(Thread *thread, Census *census);

/* Lets the mutators go. */
void census_end(void);

/* NULL if no thread with that id was alive. */
ThreadRecord *census_find(const Census *census, int64_t id);

/* Numbers the cycles, and returns their count. */
unsigned census_find_deadlocks(Census *census, bool monitors_only);

void census_free(Census *census);

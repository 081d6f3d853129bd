/* cycle.h: what the host does for a collector that also works between pauses. */
#pragma once

#include <midden/report.h>

/* From a thread of the collector's own: stops the mutators, drops their buffers, calls `flush` for each, runs the task,
 * and releases them. It first waits out any other pause, so the caller must hold nothing that `collect` waits for. */
void host_pause(Task *task, const char *cause);

/* ---- A concurrent cycle, for its own thread. One runs at a time, and all its events share an id. ---- */

/* `name` is logged at both ends, as G1's "Concurrent Mark Cycle" is; NULL logs nothing. */
void host_cycle_begin(const char *name);
void host_cycle_end(void);

/* The same for a cycle that collects the whole heap, and that the management beans count as a full collection. */
void host_full_cycle_begin(const char *name, const char *cause);

/* Instead of host_collection_begin, for a step of the cycle inside a pause: "Initial Mark", "Remark", "Cleanup". */
void host_cycle_step_begin(const char *name);

/* ---- Waiting ---- */

/* For a running mutator that waits for the collector. In between it counts as stopped, and leaves the heap alone. */
void host_block_begin(void);
void host_block_end(void);

/* ---- Roots, outside pauses ---- */

typedef enum ClassRoots { CLASS_ROOTS_STRONG, CLASS_ROOTS_WEAK } ClassRoots;

/* In a step: promises that each root is visited once before anything else uses it, in time that does not depend on how
 * many there are. A thread visits its own stack before it runs on, and a table's roots are visited a few at a time by
 * whoever first needs one. So visitors are called by any thread, and must not wait for a pause. Either may be NULL,
 * which leaves those roots alone. With weak class roots, `strong` also sees the anchor of each class that has a frame.
 * A visitor that changes roots needs a load barrier of some kind. */
void host_defer_roots(RootVisitor *strong, RootVisitor *weak, ClassRoots classes);

/* Visits a few of those that remain, and is false once all have been. It must be so before they are deferred again. */
bool host_visit_deferred_roots(void);

/* ---- References and classes, outside pauses ---- */

/* While this is on, as for EFFORT_LAST_RESORT, no soft reference acts as a strong one. */
void host_condemn_soft_references(bool is_on);

/* The answer of a trace that has marked what finalizers need as well, and has told that apart. */
typedef struct Judge {
    bool (*survives)(struct Judge *self, Object *referent, Strength strength);
} Judge;

/* These two replace host_process_references. The first clears or fires each reference whose referent does not survive,
 * and leaves only those in the list; until it returns, `on_weak_load` must hide such referents. The second hands them
 * to Java's handler, and empties the list. Both need the references' present addresses, and apply no barrier. */
void host_judge_references(ReferenceList *list, Judge *judge);
void host_queue_references(ReferenceList *list);

/* Once the dead anchors have been cleared: makes their classes impossible to find. After the next pause, no mutator is
 * looking at one, and host_free_dead_classes may run beside them too. */
void host_unlink_dead_classes(void);

/* cycle.h: what the host does for a collector that also works between pauses, and how any collector says more about a
 * collection than its kind. Every name and text here must last for the whole run. */
#pragma once

#include <midden/host.h>

/* From a thread of the collector's own: stops the mutators, drops their buffers, calls `flush` for each, runs the task,
 * and releases them. It first waits out any other pause, so the caller must hold nothing that `collect` waits for. */
void host_pause(Task *task, const char *cause);

/* ---- A concurrent cycle. One runs at a time, and all its events share an id. ---- */

/* `name` is logged at both ends, as G1's "Concurrent Mark Cycle" is; NULL logs nothing. Called by the cycle's thread.
 */
void host_cycle_begin(const char *name);
void host_cycle_end(void);

/* Work beside the mutators, such as "Concurrent Mark". Called outside pauses, by the cycle's own thread. */
void host_phase_begin(const char *name);
void host_phase_end(void);

/* Instead of host_collection_begin, for a step of the cycle inside a pause: "Initial Mark", "Remark", "Cleanup". */
void host_cycle_step_begin(const char *name);

/* ---- Between a collection's or a step's beginning and its end ---- */

/* The log then reads "Pause Young (label) (cause)". Either may be NULL: no label, or the pause's own cause. */
void host_describe_collection(const char *label, const char *cause);

/* Something unusual, such as "To-space exhausted": a line in the log, and an entry of the trace's `notes`. */
void host_note(const char *text);

/* Adds to a named count of work done, such as "scanned_cards", in the trace's `counts`. */
void host_count(const char *name, uint64_t amount);

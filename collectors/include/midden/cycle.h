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

/* Instead of host_collection_begin, for a step of the cycle inside a pause: "Initial Mark", "Remark", "Cleanup". */
void host_cycle_step_begin(const char *name);

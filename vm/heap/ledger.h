/* ledger.h: the running totals that events are cut from. The terms of the heap's balance are kept apart, so that a
 * trace can check one against the others: threads count what they allocate, and the collector says what it has freed.
 */
#pragma once

#include "vm/observe/events.h"

/* All that mutators have been given, counting whole buffers. */
extern _Atomic uint64_t ledger_granted_bytes;

/* By collections, and between them. */
extern _Atomic int64_t ledger_freed_in_pauses, ledger_freed_concurrently;

/* Both require threads_lock. */
Intake ledger_intake(void);
Totals ledger_totals(void);

/* Adds what the collector has measured since the last call. For any thread. */
void ledger_take_measurements(Measurements *measurements);

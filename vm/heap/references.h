/* references.h: the VM's side of reference processing. The collector's side is in <midden/host.h>.
 * Depends on the public object model alone, so the mock host runs this same code. */
#pragma once

#include <midden/cycle.h>

/* Offsets of fields in java.lang.ref.Reference, and of SoftReference's 64-bit `timestamp`. */
typedef struct ReferenceLayout {
    Encoding encoding;
    uint32_t next_offset, discovered_offset, timestamp_offset;
} ReferenceLayout;

/* Must precede the first SHAPE_REFERENCE object. */
void references_configure(ReferenceLayout layout);

/* Before each collection: soft references whose timestamp is below this are processed; the rest act as strong. */
void references_expire_soft_before(int64_t timestamp);

/* The references that await Java's handler, chained through `discovered`. A strong root. */
extern Object *references_pending;

/* All of host_queue_references but for waking the handler. False if there were none. */
bool references_queue(ReferenceList *list);

/* How many have joined them since the last call. */
size_t references_take_queued_count(Strength strength);

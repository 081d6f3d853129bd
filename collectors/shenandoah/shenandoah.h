/* shenandoah.h: Shenandoah's state, for its own files and its tests. */
#pragma once

#include "kit/compactor.h"
#include "kit/concurrent_heap.h"

/* In the mark of an object that there was no room to copy. It stays where it is for the rest of the cycle. */
#define MARK_STAYS ((Mark)1 << MARK_COLLECTOR_SHIFT)

typedef struct RegionState {
    char *watermark; /* objects from here on were made after marking, and so refer to no condemned region */
    _Atomic bool has_stayers;
} RegionState;

/* What the pacer goes by. Work is counted in bytes marked, copied and updated. */
typedef struct Pacing {
    _Atomic size_t free_at_start; /* in regions; 0 between cycles */
    _Atomic size_t expected_work, work_after_marking;
    size_t last_work;
    _Atomic size_t condemned_count; /* the regions that the cycle will free at its end */
} Pacing;

typedef struct Shenandoah {
    ConcurrentHeap heap;
    bool is_forwarding;
    bool *condemned;      /* by region: it is in the collection set */
    RegionState *regions; /* by region */
    SegmentList updating;
    size_t usual_reserve;          /* of regions, for copies */
    _Atomic size_t uncopied_bytes; /* of the collection set */
    RootVisitor root_mover, weak_root_mover;
    Pacing pacing;

    /* For full collections. */
    Gang *gang;
    Marker marker;
    Compactor compactor;
} Shenandoah;

ALWAYS_INLINE Shenandoah *shenandoah_of(const ConcurrentHeap *heap) { return CONTAINER_OF(heap, Shenandoah, heap); }

extern Option option_shenandoah_garbage_threshold, option_shenandoah_immediate_threshold,
    option_shenandoah_pacing_max_delay;

/* ---- barriers.c ---- */

void shenandoah_install_barriers(Shenandoah *self);

/* ---- cycle.c ---- */

extern const CycleStage shenandoah_stages[];
void shenandoah_trace(Tracer *tracer, Object **const roots[], size_t count);

/* How far the cycle has come, as the log names it when the cycle degenerates. */
const char *shenandoah_degeneration_point(const Shenandoah *self);

/* ---- full.c ---- */

/* With the mutators stopped, and no cycle under way: marks and compacts the heap. Humongous objects move only if they
 * are in the way of one that is waiting. Returns the bytes moved. */
size_t shenandoah_compact(Shenandoah *self, size_t waiting_bytes);

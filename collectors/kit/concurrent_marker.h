/* concurrent_marker.h: marks a heap of segments beside the mutators, and deals with references there too.
 *
 * Roots and barriers only log objects; the marker's workers alone set marks, at an object's start. What only a final
 * reference reaches is marked before marking ends, in a second bitmap too, to tell it apart. So from that moment the
 * fate of every referent and weak root is known, and a mutator that loads one can be told without waiting for the
 * marker. */
#pragma once

#include "kit/background.h"
#include "kit/logging_barriers.h"
#include "kit/mark_bitmap.h"
#include "kit/segments.h"
#include "kit/trace_team.h"

typedef struct ConcurrentMarker ConcurrentMarker;

/* How a collector's slots are read. */
typedef struct MarkingLoops {
    void (*trace)(Tracer *tracer, Object **const roots[], size_t count); /* marking_loop, instantiated */
    SlotLoader *load_weakly; /* optional: for a slot whose target it does not keep strongly alive */
} MarkingLoops;

typedef struct MarkingWorker {
    Tracer tracer;
    ConcurrentMarker *marker;
    const Segments *segments;
    MarkBitmap marks;
    bool is_alone, has_finalizable;
    size_t *live_bytes; /* by the granule that an object starts in */
    size_t unreported_bytes;
} MarkingWorker;

struct ConcurrentMarker {
    Segments *segments;
    Encoding encoding;
    MarkingLoops loops;
    TracePolicy strong_policy;
    TraceTeam team;
    MarkBitmap marks, finalizable;
    Snapshot snapshot; /* active while it marks */
    RootVisitor root_visitor;
    SegmentList marked; /* all segments that are older than the cycle */

    const Background *yields_to;
    _Atomic size_t marked_bytes;
    size_t most_marked_bytes; /* where a pause gives up */
    size_t examined_count;    /* of the discovered references */
    _Atomic bool has_finalizable;
    _Atomic bool is_judging; /* marks are final, and some dead referents have yet to be cleared */
};

void concurrent_marker_create(ConcurrentMarker *self, Segments *segments, Encoding encoding, Gang *gang,
                              MarkingLoops loops);
void concurrent_marker_destroy(ConcurrentMarker *self);

/* ---- A cycle calls these in order ---- */

/* Clears the last cycle's marks. */
void concurrent_marker_reset(ConcurrentMarker *self);

/* In a pause: begins an epoch, and defers the roots. */
void concurrent_marker_begin(ConcurrentMarker *self);

/* Once the roots have been visited. False if it must yield to a pause first. `background` may be NULL. */
bool concurrent_marker_trace(ConcurrentMarker *self, const Background *background);

/* In a pause: traces from what the mutators had logged. False if that is too much for a pause: marking must go on. */
bool concurrent_marker_finish(ConcurrentMarker *self);

/* Lists the old segments in `marked`, and sets their `live_bytes`. */
void concurrent_marker_tally(ConcurrentMarker *self);

/* The references that it has discovered, by the addresses that they had. A collector that has moved any
 * corrects them. */
static inline ReferenceList *concurrent_marker_discoveries(ConcurrentMarker *self) {
    return &self->team.tracers[0]->discovered;
}
void concurrent_marker_process_references(ConcurrentMarker *self);

/* ---- Liveness, for any thread. The object's address is the one that it had while it was being marked ---- */

ALWAYS_INLINE bool marking_is_exempt(const Segments *segments, const Segment *segment) {
    return !segment || atomic_load_explicit(&segment->epoch, memory_order_relaxed) ==
                           atomic_load_explicit(&segments->epoch, memory_order_relaxed);
}

/* Whether the object is live enough to stay the referent of a reference of this strength. */
bool concurrent_marker_has_reached(const ConcurrentMarker *self, const Object *object, Strength strength);

/* For a barrier, while it marks: the mutator holds the object. */
void concurrent_marker_keep(ConcurrentMarker *self, Log *log, Object *object);

/* For a weak load: whether it must give NULL, though the slot held this referent. `was_judging` is what
 * `is_judging` was before the slot was read. */
bool concurrent_marker_hides(const ConcurrentMarker *self, bool was_judging, const Object *reference, Slot slot,
                             const Object *referent);

/* For the verifier: the slot's target, or NULL if that is a referent which is hidden; and the invariant that a
 * reachable object breaks, or NULL. */
Object *concurrent_marker_peek(const ConcurrentMarker *self, const Object *holder, Slot slot, Object *target);
const char *concurrent_marker_check(const ConcurrentMarker *self, const Object *target);

/* The next marked object in the range, or NULL. */
ALWAYS_INLINE Object *concurrent_marker_next(const ConcurrentMarker *self, Range range) {
    char *address = mark_bitmap_next(&self->marks, range);
    return address < range.end ? (Object *)address : NULL;
}

/* Whether a marked object is known to hold no reference, by the mark of its second word. */
ALWAYS_INLINE bool concurrent_marker_saw_leaf(const ConcurrentMarker *self, const Object *object) {
    return mark_bitmap_bits(&self->marks, object) >> mark_bitmap_bit(object) & 2;
}

/* It reads no object, so the body may overwrite those that it has passed. */
#define FOR_EACH_MARKED(object, marker, range)                           \
    for (Object *object = concurrent_marker_next(marker, range); object; \
         object = concurrent_marker_next(marker, (Range){(char *)object + OBJECT_LEAST_BYTES, (range).end}))

/* ---- The loop ---- */

ALWAYS_INLINE MarkingWorker *marking_worker_of(Tracer *tracer) { return CONTAINER_OF(tracer, MarkingWorker, tracer); }

/* Clears the object's bit in the second bitmap. True if it was set: the object must then be scanned again. */
bool marking_promote(ConcurrentMarker *self, const Object *object);

ALWAYS_INLINE bool marking_wants(void *tracer, Object *target) {
    const MarkingWorker *self = marking_worker_of(tracer);
    return target && (!mark_bitmap_test(&self->marks, target) ||
                      (UNLIKELY(self->has_finalizable) && mark_bitmap_test(&self->marker->finalizable, target)));
}

/* True if this call marked it. */
ALWAYS_INLINE bool marking_claim(MarkingWorker *self, Object *object) {
    const Segment *segment = segment_at(self->segments, object);
    uint64_t *word = mark_bitmap_word(&self->marks, object), bit = UINT64_C(1) << mark_bitmap_bit(object);
    uint64_t bits = __atomic_load_n(word, __ATOMIC_RELAXED);
    if (bits & bit || marking_is_exempt(self->segments, segment))
        return false;
    uint64_t marks = bit | (object_shape(object)->kind == SHAPE_PRIMITIVE_ARRAY ? bit << 1 : 0);
    if (self->is_alone)
        __atomic_store_n(word, bits | marks, __ATOMIC_RELEASE);
    else if (__atomic_fetch_or(word, marks, __ATOMIC_RELEASE) & bit)
        return false;
    size_t bytes = object_bytes(object);
    self->live_bytes[granule_index(self->segments, object)] += bytes;
    self->unreported_bytes += bytes;
    return true;
}

ALWAYS_INLINE Object *marking_step(Tracer *tracer, Slot slot, Object *target) {
    MarkingWorker *self = marking_worker_of(tracer);
    if (marking_claim(self, target))
        return target;
    return UNLIKELY(self->has_finalizable) && marking_promote(self->marker, target) ? target : NULL;
}

/* In place of marking_wants: fetches the mark along with its object, and leaves the test to the step. It does not pay
 * where each load is an atomic operation, which waits for the fetches. */
ALWAYS_INLINE bool marking_may_want(void *tracer, Object *target) {
    __builtin_prefetch(mark_bitmap_word(&marking_worker_of(tracer)->marks, target));
    return target;
}

/* `wants` is either of those two. `load` is optional. */
ALWAYS_INLINE void marking_loop(Encoding encoding, Tracer *tracer, TargetFilter *wants, SlotLoader *load) {
    tracer_close(encoding, tracer,
                 (TraceLoop){wants, marking_step, FOLLOW_ANCHORS, SHARED, .load = load, .prefetches_all = true});
}

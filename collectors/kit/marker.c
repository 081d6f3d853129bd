/* marker.c: see marker.h.
 * A lone worker sets an object's first bit when it finds it, which takes no look at the object and keeps it from being
 * queued twice, and the rest when it scans it. In a team the filter only tests, and a worker gathers the marks of
 * neighbours to set them with one atomic operation. Two workers may then both scan an object, which does no harm. */
#include "kit/marker.h"

#include "kit/metrics.h"

typedef struct MarkWorker {
    Tracer tracer;
    MarkBitmap bitmap;
    Marker *marker;
    size_t marked_bytes;
    const char *block; /* in a team: these marks of this block are not in the bitmap yet */
    uint64_t gathered;
} MarkWorker;

ALWAYS_INLINE MarkWorker *worker_of(Tracer *tracer) { return CONTAINER_OF(tracer, MarkWorker, tracer); }

static Object **straddler_at(const Marker *marker, uintptr_t boundary) {
    return &marker->straddlers[boundary / CHUNK_BYTES - (uintptr_t)marker->heap.start / CHUNK_BYTES];
}

/* Sets the entry for each multiple of CHUNK_BYTES in the range. */
static NEVER_INLINE void set_straddlers(Marker *marker, Range range, Object *object) {
    for (uintptr_t boundary = align_up((uintptr_t)range.start, CHUNK_BYTES); boundary < (uintptr_t)range.end;
         boundary += CHUNK_BYTES)
        *straddler_at(marker, boundary) = object;
}

ALWAYS_INLINE Object *mark(Tracer *tracer, Object *target, Sharing sharing) {
    MarkWorker *self = worker_of(tracer);
    Range extent = object_extent(target);
    if (!mark_bitmap_set_range(&self->bitmap, extent, sharing) && sharing == SHARED)
        return NULL;
    self->marked_bytes += range_bytes(extent);
    if (UNLIKELY(((uintptr_t)extent.start ^ (uintptr_t)(extent.end - OBJECT_ALIGNMENT)) >= CHUNK_BYTES))
        set_straddlers(self->marker, (Range){extent.start + OBJECT_ALIGNMENT, extent.end}, target);
    return target;
}

static Object *survivor(Tracer *tracer, Object *object) {
    return mark_bitmap_test(&worker_of(tracer)->bitmap, object) ? object : NULL;
}

/* ---- Alone ---- */

ALWAYS_INLINE bool claim(void *tracer, Object *target) {
    return target && mark_bitmap_claim(&worker_of(tracer)->bitmap, target);
}

ALWAYS_INLINE Object *mark_alone(Tracer *tracer, Slot slot, Object *target) { return mark(tracer, target, EXCLUSIVE); }

static void trace_alone(Tracer *tracer, Object **const roots[], size_t count) {
    tracer_loop(tracer, roots, count, (TraceLoop){claim, mark_alone, FOLLOW_ANCHORS, EXCLUSIVE});
}

static const TracePolicy alone = {.wants = claim, .trace = trace_alone, .survivor = survivor};

/* ---- In a team ---- */

ALWAYS_INLINE bool is_unmarked(void *tracer, Object *target) {
    return target && !mark_bitmap_test(&worker_of(tracer)->bitmap, target);
}

ALWAYS_INLINE void set_gathered(MarkWorker *self) {
    if (!self->gathered)
        return;
    uint64_t before = mark_bitmap_set_bits(&self->bitmap, self->block, self->gathered, SHARED);
    self->marked_bytes += (size_t)__builtin_popcountll(self->gathered & ~before) * OBJECT_ALIGNMENT;
    self->gathered = 0;
}

ALWAYS_INLINE Object *mark_in_team(Tracer *tracer, Slot slot, Object *target) {
    MarkWorker *self = worker_of(tracer);
    if (self->block != block_start((char *)target)) {
        set_gathered(self);
        self->block = block_start((char *)target);
    }
    unsigned first = mark_bitmap_bit(target);
    if ((mark_bitmap_bits(&self->bitmap, target) | self->gathered) >> first & 1)
        return NULL;
    size_t end = first + object_bytes(target) / OBJECT_ALIGNMENT;
    if (UNLIKELY(end > 64))
        return mark(tracer, target, SHARED);
    self->gathered |= UINT64_MAX << first & UINT64_MAX >> (64 - end);
    return target;
}

COUNTS_BITS static void trace_in_team(Tracer *tracer, Object **const roots[], size_t count) {
    tracer_loop(tracer, roots, count, (TraceLoop){is_unmarked, mark_in_team, FOLLOW_ANCHORS, SHARED});
    set_gathered(worker_of(tracer));
}

static const TracePolicy in_team = {.wants = is_unmarked, .trace = trace_in_team, .survivor = survivor};

/* ---- The interface ---- */

Marker marker_create(Range heap, Gang *gang) {
    size_t boundaries = range_bytes(heap) / CHUNK_BYTES + 2;
    return (Marker){trace_team_create(gang, sizeof(MarkWorker)), mark_bitmap_create(heap), heap,
                    native_allocate(MEMORY_COLLECTOR, boundaries * sizeof(Object *))};
}

void marker_destroy(Marker *marker) {
    trace_team_destroy(&marker->team);
    mark_bitmap_destroy(&marker->bitmap);
    native_free(marker->straddlers);
}

size_t marker_mark_heap(Marker *marker, Encoding encoding) {
    TraceTeam *team = &marker->team;
    for (unsigned i = 0; i < team->size; i++) {
        MarkWorker *worker = worker_of(team->tracers[i]);
        worker->bitmap = marker->bitmap;
        worker->marker = marker;
        worker->marked_bytes = 0;
    }
    host_phase_begin("Mark");
    host_weaken_classes();
    trace_team_begin(team, team->size == 1 ? &alone : &in_team, encoding);
    trace_team_trace_roots(team, NULL);
    trace_team_process_weak(team);
    host_phase_end();

    size_t live_bytes = 0;
    for (unsigned i = 0; i < team->size; i++)
        live_bytes += worker_of(team->tracers[i])->marked_bytes;
    host_measure(&metric_marked_bytes, live_bytes);
    return live_bytes;
}

Object *marker_straddler(const Marker *marker, const char *address) {
    return (uintptr_t)address % CHUNK_BYTES ? NULL : *straddler_at(marker, (uintptr_t)address);
}

void marker_clear(Marker *marker, Range range) {
    mark_bitmap_clear(&marker->bitmap, range);
    set_straddlers(marker, range, NULL);
}

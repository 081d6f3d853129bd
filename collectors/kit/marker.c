/* marker.c: see marker.h. An object's first bit is set when it is found, which takes no look at the object and keeps
 * it from being queued twice. The rest are set when it is scanned, and its size is in the cache. */
#include "kit/marker.h"

ALWAYS_INLINE MarkBitmap *bitmap_of(Tracer *tracer) { return &CONTAINER_OF(tracer, Marker, tracer)->bitmap; }

ALWAYS_INLINE bool claim(void *tracer, Object *target) {
    return target && mark_bitmap_claim(bitmap_of(tracer), target);
}

ALWAYS_INLINE Object *mark_extent(Tracer *tracer, Slot slot, Object *target) {
    mark_bitmap_set_range(bitmap_of(tracer), (Range){(char *)target, (char *)target + object_bytes(target)});
    return target;
}

static void trace(Tracer *tracer, Object **const roots[], size_t count) {
    tracer_loop(tracer, roots, count, claim, mark_extent, FOLLOW_ANCHORS);
}

static Object *survivor(Tracer *tracer, Object *object) {
    return mark_bitmap_test(bitmap_of(tracer), object) ? object : NULL;
}

static const TracePolicy marking = {.wants = claim, .trace = trace, .survivor = survivor};

Marker marker_create(Range heap) { return (Marker){.bitmap = mark_bitmap_create(heap)}; }

void marker_destroy(Marker *marker) {
    tracer_destroy(&marker->tracer);
    mark_bitmap_destroy(&marker->bitmap);
}

void marker_mark_heap(Marker *marker, Encoding encoding) {
    host_weaken_classes();
    tracer_begin(&marker->tracer, &marking, encoding);
    tracer_trace_roots(&marker->tracer);
    tracer_process_weak(&marker->tracer);
}

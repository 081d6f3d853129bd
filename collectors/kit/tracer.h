/* tracer.h: the transitive closure, for one thread with the mutators stopped. Copying and marking both run on it.
 *
 * A collector embeds a Tracer, writes a filter and a step, and instantiates the loop with them:
 *
 *     static void trace(Tracer *tracer, Object **const roots[], size_t count) {
 *         tracer_loop(tracer, roots, count, is_condemned, evacuate, FOLLOW_ANCHORS);
 *     }
 *
 * The order is depth first, which keeps an object near its children when both are copied. */
#pragma once

#include "kit/scan.h"
#include "kit/work_list.h"

typedef struct Tracer Tracer;

/* Deals with a slot whose target passed the filter. Returns an object that must now be scanned, or NULL. */
typedef Object *TraceStep(Tracer *tracer, Slot slot, Object *target);

/* Only a trace of the whole heap can unload classes, so no other pays for following their anchors. */
typedef enum Anchors { IGNORE_ANCHORS, FOLLOW_ANCHORS } Anchors;

typedef struct TracePolicy {
    TargetFilter *wants; /* its context is the Tracer; it must reject null */
    /* tracer_loop, instantiated with `wants` and a step. */
    void (*trace)(Tracer *tracer, Object **const roots[], size_t count);
    /* As in Liveness. `stored` is optional. */
    Object *(*survivor)(Tracer *tracer, Object *object);
    void (*stored)(Tracer *tracer, Slot slot);
} TracePolicy;

/* Starts as zeroed memory. */
struct Tracer {
    const TracePolicy *policy;
    Encoding encoding;
    WorkStack edges;  /* a wanted target, and the slot that holds it */
    WorkStack pieces; /* an object, and the address from which it remains to be scanned */
    ReferenceList discovered;
    RootVisitor root_visitor;
    Liveness liveness;
    uint64_t anchor_slot; /* stands in for an anchor's cell, which no step may write */
};

/* A collection calls these three in order. After tracer_begin it may add roots of its own, such as cards. */
void tracer_begin(Tracer *tracer, const TracePolicy *policy, Encoding encoding);
void tracer_trace_roots(Tracer *tracer);
void tracer_process_weak(Tracer *tracer); /* references of every strength, then the weak roots */

void tracer_destroy(Tracer *tracer);

/* A SlotVisitor that adds a heap slot to the work of the Tracer that is its context; and doing all such work. */
ALWAYS_INLINE void tracer_add_edge(void *context, Slot slot, Object *target) {
    Tracer *tracer = context;
    work_stack_push(&tracer->edges, (Work){target, slot.address});
}
static inline void tracer_drain(Tracer *tracer) { tracer->policy->trace(tracer, NULL, 0); }

/* ---- The loop ---- */

/* A long array is scanned this much at a time, so that it cannot flood the stack. */
#define TRACER_PIECE_BYTES 1024

/* A target this close to the previous one is in the cache, or the processor is fetching it already. Queueing it would
 * cost time, and would shuffle objects that are in good order. */
#define TRACER_NEAR_BYTES 256

ALWAYS_INLINE bool tracer_is_near(const Object *object, const Object *previous) {
    return (uintptr_t)object - (uintptr_t)previous + TRACER_NEAR_BYTES < 2 * TRACER_NEAR_BYTES;
}

ALWAYS_INLINE bool tracer_scans_in_pieces(const Object *object, Encoding encoding) {
    return object_shape(object)->kind == SHAPE_REFERENCE_ARRAY &&
           (size_t)array_length(object) > TRACER_PIECE_BYTES / encoding_bytes(encoding);
}

ALWAYS_INLINE void tracer_scan_later(Tracer *tracer, Object *object) {
    work_stack_push(&tracer->pieces, (Work){object, (char *)object});
}

ALWAYS_INLINE void tracer_scan_piece(Tracer *tracer, Scanner scanner) {
    Work piece = work_stack_pop(&tracer->pieces);
    size_t from = (size_t)(piece.address - (char *)piece.object), to = from + TRACER_PIECE_BYTES;
    if (to < object_bytes(piece.object) && object_shape(piece.object)->kind != SHAPE_PRIMITIVE_ARRAY)
        work_stack_push(&tracer->pieces, (Work){piece.object, piece.address + TRACER_PIECE_BYTES});
    scan_object(scanner, piece.object, (Window){from, to});
}

ALWAYS_INLINE void tracer_follow_anchor(Tracer *tracer, const Object *object, TargetFilter *wants) {
    Object **anchor = object_shape(object)->anchor;
    if (UNLIKELY(anchor) && wants(tracer, *anchor))
        work_stack_push(&tracer->edges, (Work){*anchor, (char *)&tracer->anchor_slot});
}

ALWAYS_INLINE void tracer_close(Encoding encoding, Tracer *tracer, TargetFilter *wants, TraceStep *step,
                                Anchors anchors) {
    Scanner scanner = {encoding, wants, tracer_add_edge, tracer, &tracer->discovered};
    PrefetchQueue queue = {0};
    const Object *previous = NULL;
    for (;;) {
        Work edge;
        if (LIKELY(!work_stack_is_empty(&tracer->edges))) {
            edge = work_stack_pop(&tracer->edges);
            if (!tracer_is_near(edge.object, previous)) {
                prefetch_queue_add(&queue, edge);
                if (prefetch_queue_count(&queue) < PREFETCH_QUEUE_LENGTH)
                    continue;
                edge = prefetch_queue_remove(&queue);
            }
        } else if (!work_stack_is_empty(&tracer->pieces)) {
            tracer_scan_piece(tracer, scanner);
            continue;
        } else if (prefetch_queue_count(&queue)) {
            edge = prefetch_queue_remove(&queue);
        } else {
            return;
        }

        previous = edge.object;
        Object *grey = step(tracer, (Slot){edge.address, encoding}, edge.object);
        if (!grey)
            continue;
        if (anchors == FOLLOW_ANCHORS)
            tracer_follow_anchor(tracer, grey, wants);
        if (UNLIKELY(tracer_scans_in_pieces(grey, encoding)))
            tracer_scan_later(tracer, grey);
        else
            scan_object(scanner, grey, WHOLE_OBJECT);
    }
}

/* Traces from these roots, and from the edges that are waiting, until no work is left. */
ALWAYS_INLINE void tracer_loop(Tracer *tracer, Object **const roots[], size_t count, TargetFilter *wants,
                               TraceStep *step, Anchors anchors) {
    for (size_t i = 0; i < count; i++) {
        Object *grey = wants(tracer, *roots[i]) ? step(tracer, slot_of_root(roots[i]), *roots[i]) : NULL;
        if (!grey)
            continue;
        if (anchors == FOLLOW_ANCHORS)
            tracer_follow_anchor(tracer, grey, wants);
        tracer_scan_later(tracer, grey);
    }
    WITH_CONSTANT_ENCODING(tracer->encoding, tracer_close, tracer, wants, step, anchors);
}

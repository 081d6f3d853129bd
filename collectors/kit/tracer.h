/* tracer.h: the transitive closure. Copying and marking both run on it, on one thread or, in a TraceTeam, on many.
 *
 * A collector embeds a Tracer, writes a filter and a step, and instantiates the loop with them:
 *
 *     static void trace(Tracer *tracer, Object **const roots[], size_t count) {
 *         tracer_loop(tracer, roots, count, (TraceLoop){is_condemned, evacuate, FOLLOW_ANCHORS, EXCLUSIVE});
 *     }
 *
 * The order is depth first, which keeps an object near its children when both are copied. */
#pragma once

#include "kit/gang.h"
#include "kit/scan.h"
#include "kit/work_deque.h"

typedef struct Tracer Tracer;

/* Deals with a slot whose target passed the filter. Returns an object that must now be scanned, or NULL. */
typedef Object *TraceStep(Tracer *tracer, Slot slot, Object *target);

/* Only a trace of the whole heap can unload classes, so no other pays for following their anchors. */
typedef enum Anchors { IGNORE_ANCHORS, FOLLOW_ANCHORS } Anchors;

/* The constants that an instance of the loop is made from. */
typedef struct TraceLoop {
    TargetFilter *wants; /* its context is the Tracer; it must reject null */
    TraceStep *step;
    Anchors anchors;
    Sharing sharing;  /* a SHARED loop offers work to its team, and can be interrupted */
    SlotLoader *load; /* optional */
    /* Queues even near targets: for a step that gains nothing by order, in a heap that is far from the cache. */
    bool prefetches_all;
} TraceLoop;

typedef struct TracePolicy {
    TargetFilter *wants;
    /* tracer_loop, instantiated with `wants` and a step. */
    void (*trace)(Tracer *tracer, Object **const roots[], size_t count);
    /* As in Liveness. `stored` is optional. */
    Object *(*survivor)(Tracer *tracer, Object *object);
    void (*stored)(Tracer *tracer, Slot slot);
    /* Optional, for a concurrent trace: asked every few microseconds. On true the loop returns, and keeps its work. */
    bool (*is_interrupted)(Tracer *tracer);
} TracePolicy;

/* Starts as zeroed memory. */
struct Tracer {
    const TracePolicy *policy;
    Encoding encoding;
    Gang *gang;
    unsigned worker;
    /* More roots are coming, so the loop may return with a few edges left. Following those alone, down a list perhaps,
     * would take one cache miss at a time. */
    bool expects_roots;
    ReferenceList discovered;
    RootVisitor root_visitor;
    WorkDeque pieces;     /* an object, and the address of a piece of it that remains to be scanned */
    uint64_t anchor_slot; /* stands in for an anchor's cell, which no step may write */
    WorkDeque edges;      /* a wanted target, and the slot that holds it */
};

/* A collection on one thread calls these three in order. After tracer_begin it may add roots of its own. */
void tracer_begin(Tracer *tracer, const TracePolicy *policy, Encoding encoding);
void tracer_trace_roots(Tracer *tracer);
void tracer_process_weak(Tracer *tracer); /* references of every strength, then the weak roots */

void tracer_destroy(Tracer *tracer);

/* Two ways to add work: a SlotVisitor for heap slots whose context is the Tracer, and an object that is
 * already grey. */
ALWAYS_INLINE void tracer_add_edge(void *context, Slot slot, Object *target) {
    Tracer *tracer = context;
    work_stack_push(&tracer->edges.own, (Work){target, slot.address});
}
ALWAYS_INLINE void tracer_scan_later(Tracer *tracer, Object *object) {
    work_stack_push(&tracer->pieces.own, (Work){object, (char *)object});
}

/* Does all such work, unless the tracer expects roots. */
static inline void tracer_drain(Tracer *tracer) { tracer->policy->trace(tracer, NULL, 0); }

/* ---- For TraceTeam ---- */

/* Whatever finishes the work that has been added to a tracer. */
typedef struct Closure {
    void (*complete)(struct Closure *self, Tracer *tracer);
} Closure;

void tracer_process_weak_with(Tracer *tracer, Closure *closure);

static inline bool tracer_is_interrupted(Tracer *tracer) {
    return tracer->policy->is_interrupted && tracer->policy->is_interrupted(tracer);
}

/* ---- The loop ---- */

/* A long array is scanned this much at a time, so that it cannot flood the stack, and so that workers can share it. */
#define TRACER_PIECE_BYTES ((size_t)1024)

/* A target this close to the previous one is in the cache, or the processor is fetching it already. Queueing it would
 * cost time, and would shuffle objects that are in good order. One that is further off often lies before its parent,
 * where nothing has been fetched. */
#define TRACER_NEAR_BYTES ((size_t)CACHE_LINE_BYTES)

/* How often a SHARED loop looks up from its work. */
#define TRACER_TURNS_PER_CHECKPOINT 256

/* Takes the newest piece, whose object has `*window` to be scanned now. */
Object *tracer_take_piece(Tracer *tracer, Window *window);

/* Whether work should be offered to the team, and offering it. */
bool tracer_should_share(const Tracer *tracer, size_t queued_edges);
void tracer_share(Tracer *tracer);

ALWAYS_INLINE bool tracer_is_near(const Object *object, const Object *previous) {
    return (uintptr_t)object - (uintptr_t)previous + TRACER_NEAR_BYTES < 2 * TRACER_NEAR_BYTES;
}

ALWAYS_INLINE bool tracer_scans_in_pieces(const Object *object, Encoding encoding) {
    return object_shape(object)->kind == SHAPE_REFERENCE_ARRAY &&
           (size_t)array_length(object) > TRACER_PIECE_BYTES / encoding_bytes(encoding);
}

ALWAYS_INLINE void tracer_scan(Tracer *tracer, TraceLoop loop, Encoding encoding, Object *object, Window window) {
    Object **anchor = object_shape(object)->anchor;
    if (loop.anchors == FOLLOW_ANCHORS && UNLIKELY(anchor) && loop.wants(tracer, *anchor))
        tracer_add_edge(tracer, (Slot){(char *)&tracer->anchor_slot, encoding}, *anchor);
    scan_object((Scanner){encoding, loop.wants, tracer_add_edge, tracer, &tracer->discovered, loop.load}, object,
                window);
}

ALWAYS_INLINE void tracer_unqueue(Tracer *tracer, PrefetchQueue *queue) {
    while (prefetch_queue_count(queue))
        work_stack_push(&tracer->edges.own, prefetch_queue_remove(queue));
}

/* False if the loop must return. */
ALWAYS_INLINE bool tracer_checkpoint(Tracer *tracer, PrefetchQueue *queue) {
    bool is_interrupted = tracer_is_interrupted(tracer);
    if (!is_interrupted && !tracer_should_share(tracer, prefetch_queue_count(queue)))
        return true;
    tracer_unqueue(tracer, queue);
    if (!is_interrupted)
        tracer_share(tracer);
    return !is_interrupted;
}

ALWAYS_INLINE void tracer_close(Encoding encoding, Tracer *tracer, TraceLoop loop) {
    PrefetchQueue queue = {0};
    const Object *previous = NULL;
    for (unsigned turn = 1;; turn++) {
        if (loop.sharing == SHARED && UNLIKELY(turn % TRACER_TURNS_PER_CHECKPOINT == 0) &&
            !tracer_checkpoint(tracer, &queue))
            return;

        Work edge;
        if (LIKELY(!work_stack_is_empty(&tracer->edges.own))) {
            edge = work_stack_pop(&tracer->edges.own);
            if (loop.prefetches_all || !tracer_is_near(edge.object, previous)) {
                prefetch_queue_add(&queue, edge);
                if (prefetch_queue_count(&queue) < PREFETCH_QUEUE_LENGTH)
                    continue;
                edge = prefetch_queue_remove(&queue);
            }
        } else if (!work_stack_is_empty(&tracer->pieces.own)) {
            Window window;
            Object *object = tracer_take_piece(tracer, &window);
            tracer_scan(tracer, loop, encoding, object, window);
            continue;
        } else if (prefetch_queue_count(&queue) && !tracer->expects_roots) {
            edge = prefetch_queue_remove(&queue);
        } else {
            tracer_unqueue(tracer, &queue);
            return;
        }

        previous = edge.object;
        Object *grey = loop.step(tracer, (Slot){edge.address, encoding}, edge.object);
        if (!grey)
            continue;
        if (UNLIKELY(tracer_scans_in_pieces(grey, encoding)))
            tracer_scan_later(tracer, grey);
        else
            tracer_scan(tracer, loop, encoding, grey, WHOLE_OBJECT);
    }
}

/* Traces from these roots, and from the work that is waiting, until none is left. */
ALWAYS_INLINE void tracer_loop(Tracer *tracer, Object **const roots[], size_t count, TraceLoop loop) {
    for (size_t i = 0; i < count; i++) {
        Object *grey = loop.wants(tracer, *roots[i]) ? loop.step(tracer, slot_of_root(roots[i]), *roots[i]) : NULL;
        if (grey)
            tracer_scan_later(tracer, grey);
    }
    WITH_CONSTANT_ENCODING(tracer->encoding, tracer_close, tracer, loop);
}

/* tracer.c: see tracer.h. These are the parts that are the same under every policy. */
#include "kit/tracer.h"

/* Fewer edges than this are probably one list and its leaves, which a second worker would only slow down. */
#define LEAST_EDGES_TO_SHARE 4

static void trace_roots(RootVisitor *visitor, Object **const roots[], size_t count) {
    Tracer *tracer = CONTAINER_OF(visitor, Tracer, root_visitor);
    tracer->policy->trace(tracer, roots, count);
}

void tracer_begin(Tracer *tracer, const TracePolicy *policy, Encoding encoding) {
    tracer->policy = policy;
    tracer->encoding = encoding;
    tracer->root_visitor.visit = trace_roots;
}

void tracer_trace_roots(Tracer *tracer) { visit_strong_roots(&tracer->root_visitor); }

void tracer_destroy(Tracer *tracer) {
    work_stack_destroy(&tracer->edges.own);
    work_stack_destroy(&tracer->pieces.own);
    native_free(tracer->discovered.references);
}

/* ---- Pieces ---- */

/* An object's pieces make a binomial tree: piece 0 stands for all, and piece n for as many as n's lowest set bit says.
 * So a few stack entries cover any array, the oldest is the largest, and a lone tracer still goes from first
 * to last. */
Object *tracer_take_piece(Tracer *tracer, Window *window) {
    Work piece = work_stack_pop(&tracer->pieces.own);
    size_t from = (size_t)(piece.address - (char *)piece.object);
    size_t end = object_shape(piece.object)->kind == SHAPE_PRIMITIVE_ARRAY ? 0 : object_bytes(piece.object);
    size_t span = from ? from & -from : (size_t)2 << (63 - __builtin_clzll(end | 1));
    while ((span /= 2) >= TRACER_PIECE_BYTES)
        if (from + span < end)
            work_stack_push(&tracer->pieces.own, (Work){piece.object, piece.address + span});
    /* A piece is scanned backwards, so the processor does not foresee the next. */
    for (size_t next = from + TRACER_PIECE_BYTES; next < size_min(end, from + 2 * TRACER_PIECE_BYTES);
         next += CACHE_LINE_BYTES)
        __builtin_prefetch((char *)piece.object + next);
    *window = (Window){from, from + TRACER_PIECE_BYTES};
    return piece.object;
}

/* ---- Sharing ---- */

static bool can_offer_pieces(const Tracer *tracer) {
    return !work_stack_is_empty(&tracer->pieces.own) && work_deque_can_offer(&tracer->pieces);
}

/* A worker that was just leaving when a parcel was offered did not count as idle, and has to be called back. */
static bool has_unclaimed_offer(const Tracer *tracer) {
    return !work_deque_can_offer(&tracer->edges) || !work_deque_can_offer(&tracer->pieces);
}

/* A deep stack keeps its parcel full, so that the next worker to run dry need not wait for a checkpoint. */
bool tracer_should_share(const Tracer *tracer, size_t queued_edges) {
    size_t edges = work_deque_can_offer(&tracer->edges) ? work_stack_depth(&tracer->edges.own) + queued_edges : 0;
    if (tracer->gang && edges >= 2 * PARCEL_CAPACITY)
        return true;
    return (edges >= LEAST_EDGES_TO_SHARE || can_offer_pieces(tracer) || has_unclaimed_offer(tracer)) &&
           gang_has_idle_workers(tracer->gang);
}

void tracer_share(Tracer *tracer) {
    size_t edges = work_deque_can_offer(&tracer->edges) ? work_stack_depth(&tracer->edges.own) : 0;
    if (edges < 2 * PARCEL_CAPACITY && can_offer_pieces(tracer))
        work_deque_offer(&tracer->pieces);
    else if (edges >= LEAST_EDGES_TO_SHARE)
        work_deque_offer(&tracer->edges);
    gang_recruit(tracer->gang);
}

/* ---- Weak references and roots ---- */

typedef struct WeakProcessing {
    Liveness liveness;
    RootVisitor root_visitor;
    Tracer *tracer;
    Closure *closure;
} WeakProcessing;

static Object *survivor(Liveness *liveness, Object *object) {
    Tracer *tracer = CONTAINER_OF(liveness, WeakProcessing, liveness)->tracer;
    return tracer->policy->survivor(tracer, object);
}

static void retain(Liveness *liveness, Object *holder, Slot slot) {
    const WeakProcessing *self = CONTAINER_OF(liveness, WeakProcessing, liveness);
    scan_slot((Scanner){slot.encoding, self->tracer->policy->wants, tracer_add_edge, self->tracer, NULL}, slot);
    self->closure->complete(self->closure, self->tracer);
}

static void stored(Liveness *liveness, Object *holder, Slot slot) {
    Tracer *tracer = CONTAINER_OF(liveness, WeakProcessing, liveness)->tracer;
    tracer->policy->stored(tracer, slot);
}

static void update_weak_roots(RootVisitor *visitor, Object **const roots[], size_t count) {
    Tracer *tracer = CONTAINER_OF(visitor, WeakProcessing, root_visitor)->tracer;
    for (size_t i = 0; i < count; i++)
        *roots[i] = tracer->policy->survivor(tracer, *roots[i]);
}

void tracer_process_weak_with(Tracer *tracer, Closure *closure) {
    WeakProcessing self = {
        {survivor, retain, tracer->policy->stored ? stored : NULL}, {update_weak_roots}, tracer, closure};
    host_phase_begin("Reference Processing");
    host_process_references(&tracer->discovered, &self.liveness);
    host_phase_next("Weak Processing");
    host_visit_weak_roots(&self.root_visitor);
    host_phase_end();
}

static void drain_alone(Closure *closure, Tracer *tracer) { tracer_drain(tracer); }

void tracer_process_weak(Tracer *tracer) { tracer_process_weak_with(tracer, &(Closure){drain_alone}); }

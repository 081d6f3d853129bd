/* tracer.c: see tracer.h. This is the part that speaks to the host, and is the same under every policy. */
#include "kit/tracer.h"

static void trace_roots(RootVisitor *visitor, Object **const roots[], size_t count) {
    Tracer *tracer = CONTAINER_OF(visitor, Tracer, root_visitor);
    tracer->policy->trace(tracer, roots, count);
}

static void update_weak_roots(RootVisitor *visitor, Object **const roots[], size_t count) {
    Tracer *tracer = CONTAINER_OF(visitor, Tracer, root_visitor);
    for (size_t i = 0; i < count; i++)
        *roots[i] = tracer->policy->survivor(tracer, *roots[i]);
}

static Object *survivor(Liveness *liveness, Object *object) {
    Tracer *tracer = CONTAINER_OF(liveness, Tracer, liveness);
    return tracer->policy->survivor(tracer, object);
}

static void retain(Liveness *liveness, Object *holder, Slot slot) {
    Tracer *tracer = CONTAINER_OF(liveness, Tracer, liveness);
    scan_slot((Scanner){slot.encoding, tracer->policy->wants, tracer_add_edge, tracer, NULL}, slot);
    tracer_drain(tracer);
}

static void stored(Liveness *liveness, Object *holder, Slot slot) {
    Tracer *tracer = CONTAINER_OF(liveness, Tracer, liveness);
    tracer->policy->stored(tracer, slot);
}

void tracer_begin(Tracer *tracer, const TracePolicy *policy, Encoding encoding) {
    tracer->policy = policy;
    tracer->encoding = encoding;
    tracer->liveness = (Liveness){survivor, retain, policy->stored ? stored : NULL};
}

void tracer_trace_roots(Tracer *tracer) {
    tracer->root_visitor.visit = trace_roots;
    visit_strong_roots(&tracer->root_visitor);
}

void tracer_process_weak(Tracer *tracer) {
    host_process_references(&tracer->discovered, &tracer->liveness);
    tracer->root_visitor.visit = update_weak_roots;
    host_visit_weak_roots(&tracer->root_visitor);
}

void tracer_destroy(Tracer *tracer) {
    work_stack_destroy(&tracer->edges);
    work_stack_destroy(&tracer->pieces);
}

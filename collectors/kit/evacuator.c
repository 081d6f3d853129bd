/* evacuator.c: see evacuator.h. */
#include "kit/evacuator.h"

/* A buffer is a share of what its worker has copied so far, so that many workers waste little of a small space, and a
 * busy one seldom comes back. No more than the same share of a buffer is given up to make way for the next. */
#define BUFFER_SHARE 16
#define LEAST_BUFFER_BYTES (2 * KIB)
#define MOST_BUFFER_BYTES (256 * KIB)

static Evacuator *evacuator_of(Tracer *tracer) { return CONTAINER_OF(tracer, Evacuator, tracer); }

static void retire(CopyLane *lane, CopyBuffer *buffer, unsigned worker) {
    if (!buffer->start)
        return;
    Range filled = {buffer->start, buffer->free.start};
    lane->copied_bytes += range_bytes(filled);
    lane->destination->retire(lane->destination, worker, filled, buffer->free);
    *buffer = (CopyBuffer){0};
}

CopyBuffer *copy_lane_refill(CopyLane *lane, const Tracer *tracer, size_t bytes) {
    size_t wanted = size_clamp(align_down(lane->copied_bytes / BUFFER_SHARE, OBJECT_ALIGNMENT), LEAST_BUFFER_BYTES,
                               MOST_BUFFER_BYTES);
    /* What a lone worker gives up, the destination can take back. */
    bool keeps_usual = tracer->gang && range_bytes(lane->usual.free) > wanted / BUFFER_SHARE;
    CopyBuffer *buffer = keeps_usual ? &lane->oversize : &lane->usual;
    retire(lane, buffer, tracer->worker);
    Range range = lane->destination->take(lane->destination, tracer->worker, bytes,
                                          keeps_usual ? bytes : size_max(bytes, wanted));
    if (!range.start) {
        lane->refused_bytes = bytes;
        return NULL;
    }
    *buffer = (CopyBuffer){range, range.start};
    return buffer;
}

Evacuated evacuator_strand(Evacuator *self, Object *object, Mark mark) {
    if (!object_forward(object, mark, mark | MARK_SELF_FORWARDED, SHARED))
        return (Evacuated){object_forwardee(object), NULL};
    work_stack_push(&self->stranded, (Work){.object = object});
    return (Evacuated){object, object};
}

void evacuation_begin(TraceTeam *team, EvacuationPlan plan) {
    for (unsigned worker = 0; worker < team->size; worker++) {
        Evacuator *self = evacuator_of(team->tracers[worker]);
        self->survivors = (CopyLane){.destination = plan.survivors, .refused_bytes = SIZE_MAX};
        self->old = (CopyLane){.destination = plan.old, .refused_bytes = SIZE_MAX};
        self->starts = plan.starts;
        self->tenuring_threshold = plan.tenuring_threshold;
        self->ages = (AgeTable){0};
        self->old_to_old_bytes = 0;
    }
}

typedef struct Rescue {
    Job job;
    TraceTeam *team;
} Rescue;

static void unforward_stranded(Job *job, unsigned worker, size_t task) {
    WorkStack *stranded = &evacuator_of(CONTAINER_OF(job, Rescue, job)->team->tracers[task])->stranded;
    while (!work_stack_is_empty(stranded))
        object_unforward(work_stack_pop(stranded).object);
    work_stack_destroy(stranded);
    *stranded = (WorkStack){0};
}

/* Returns the bytes that went through it. */
static size_t close_lane(CopyLane *lane, unsigned worker) {
    retire(lane, &lane->oversize, worker);
    retire(lane, &lane->usual, worker);
    return lane->copied_bytes;
}

EvacuationResult evacuation_end(TraceTeam *team) {
    EvacuationResult result = {0};
    for (unsigned worker = 0; worker < team->size; worker++) {
        Evacuator *self = evacuator_of(team->tracers[worker]);
        size_t old_bytes = close_lane(&self->old, worker);
        result.old_to_old_bytes += self->old_to_old_bytes;
        result.work.promoted_bytes += old_bytes - self->old_to_old_bytes;
        result.work.copied_bytes += old_bytes + close_lane(&self->survivors, worker);
        result.work.promotion_failed |= !work_stack_is_empty(&self->stranded);
        result.survivors_overflowed |= self->survivors.refused_bytes != SIZE_MAX;
        for (unsigned age = 0; age <= MARK_AGE_LIMIT; age++)
            result.ages.bytes[age] += self->ages.bytes[age];
    }
    if (result.work.promotion_failed) {
        Rescue rescue = {{.task_count = team->size, .do_task = unforward_stranded}, team};
        gang_run(team->gang, &rescue.job);
    }
    return result;
}

/* concurrent_marker.c: see concurrent_marker.h. The strong trace and the one for finalizers take turns, and the team's
 * policy says whose work its tracers hold. */
#include "kit/concurrent_marker.h"

#include "kit/metrics.h"

/* About a tenth of a millisecond's work. */
#define MOST_BYTES_MARKED_IN_PAUSE (64 * KIB)

static MarkingWorker *worker_at(const ConcurrentMarker *self, unsigned index) {
    return marking_worker_of(self->team.tracers[index]);
}

static void report_progress(MarkingWorker *worker) {
    worker->marker->marked_bytes += worker->unreported_bytes;
    worker->unreported_bytes = 0;
}

static bool is_interrupted(Tracer *tracer) {
    const ConcurrentMarker *self = marking_worker_of(tracer)->marker;
    report_progress(marking_worker_of(tracer));
    return self->marked_bytes > self->most_marked_bytes ||
           (self->yields_to && background_should_yield(self->yields_to));
}

/* ---- Liveness ---- */

bool concurrent_marker_has_reached(const ConcurrentMarker *self, const Object *object, Strength strength) {
    if (marking_is_exempt(self->segments, segment_at(self->segments, object)))
        return true;
    uint64_t marks = __atomic_load_n(mark_bitmap_word(&self->marks, object), __ATOMIC_ACQUIRE);
    return marks >> mark_bitmap_bit(object) & 1 &&
           (strength == STRENGTH_PHANTOM || !self->has_finalizable || !mark_bitmap_test(&self->finalizable, object));
}

/* A finalizer loads its object through the final reference. The slot is read again because a referent is cleared before
 * its segment is freed, and until then the marks tell the truth. */
bool concurrent_marker_hides(const ConcurrentMarker *self, bool was_judging, const Object *reference, Slot slot,
                             const Object *referent) {
    if (!was_judging)
        return false;
    Strength strength = object_shape(reference)->strength;
    if (!concurrent_marker_has_reached(self, referent, strength == STRENGTH_FINAL ? STRENGTH_PHANTOM : strength))
        return true;
    return slot_replace_bits(slot, 0, 0); /* a test for null that is ordered after those of the marks */
}

Object *concurrent_marker_peek(const ConcurrentMarker *self, const Object *holder, Slot slot, Object *target) {
    bool is_hidden = slot_is_referent(holder, slot) && range_contains(self->segments->range, target) &&
                     concurrent_marker_hides(self, self->is_judging, holder, slot, target);
    return is_hidden ? NULL : target;
}

const char *concurrent_marker_check(const ConcurrentMarker *self, const Object *target) {
    bool is_missed = self->is_judging && range_contains(self->segments->range, target) &&
                     !concurrent_marker_has_reached(self, target, STRENGTH_PHANTOM);
    return is_missed ? "live object unmarked at the end of marking" : NULL;
}

/* ---- The strong trace ---- */

bool marking_promote(ConcurrentMarker *self, const Object *object) {
    uint64_t bit = UINT64_C(1) << mark_bitmap_bit(object);
    return mark_bitmap_test(&self->finalizable, object) &&
           __atomic_fetch_and(mark_bitmap_word(&self->finalizable, object), ~bit, __ATOMIC_RELAXED) & bit;
}

/* Marks are tested a log at a time, so that the cache misses overlap. Without the test, mutators could log the same
 * objects for ever, faster than the workers throw them away. */
static NEVER_INLINE void hand_over(ConcurrentMarker *self, Log *log) {
    size_t kept = 0;
    for (size_t i = 0; i < log->count; i++)
        if (!concurrent_marker_has_reached(self, log->entries[i], STRENGTH_STRONG))
            log->entries[kept++] = log->entries[i];
    log->count = kept;
    if (kept > LOG_CAPACITY / 2)
        log_queue_add(&self->snapshot.kept, log);
}

void concurrent_marker_keep(ConcurrentMarker *self, Log *log, Object *object) {
    if (UNLIKELY(log_append(log, object)))
        hand_over(self, log);
}

static void log_roots(RootVisitor *visitor, Object **const roots[], size_t count) {
    ConcurrentMarker *self = CONTAINER_OF(visitor, ConcurrentMarker, root_visitor);
    Log log;
    log.count = 0;
    for (size_t i = 0; i < count; i++)
        snapshot_keep(&self->snapshot, &log, *roots[i]);
    log_queue_add(&self->snapshot.kept, &log);
}

/* Many logs at once, so that their cache misses overlap. */
#define LOGS_PER_DRAIN 16

static void trace_from_logs(TraceSource *source, Tracer *tracer, size_t task) {
    LogQueue *kept = &marking_worker_of(tracer)->marker->snapshot.kept;
    size_t taken = 0;
    for (Log *log; !is_interrupted(tracer) && (log = log_queue_take(kept)) != NULL; native_free(log)) {
        for (size_t i = 0; i < log->count; i++)
            if (marking_wants(tracer, log->entries[i]))
                tracer_add_edge(tracer, (Slot){0}, log->entries[i]);
        if (++taken % LOGS_PER_DRAIN == 0)
            tracer_drain(tracer);
    }
}

/* ---- The trace for finalizers ---- */

ALWAYS_INLINE bool is_unmarked(void *tracer, Object *target) {
    return target && !mark_bitmap_test(&marking_worker_of(tracer)->marks, target);
}

/* The second bitmap comes first, or a mutator might see the mark alone and not log the object. */
ALWAYS_INLINE Object *mark_finalizable(Tracer *tracer, Slot slot, Object *target) {
    MarkingWorker *worker = marking_worker_of(tracer);
    if (concurrent_marker_has_reached(worker->marker, target, STRENGTH_PHANTOM))
        return NULL;
    mark_bitmap_set_bits(&worker->marker->finalizable, target, UINT64_C(1) << mark_bitmap_bit(target), SHARED);
    return marking_claim(worker, target) ? target : NULL;
}

ALWAYS_INLINE Object *load_weakly(void *tracer, Slot slot) {
    SlotLoader *load = marking_worker_of(tracer)->marker->loops.load_weakly;
    return load ? load(tracer, slot) : slot_load(slot);
}

static void trace_finalizable(Tracer *tracer, Object **const roots[], size_t count) {
    tracer_close(tracer->encoding, tracer,
                 (TraceLoop){is_unmarked, mark_finalizable, FOLLOW_ANCHORS, SHARED, .load = load_weakly});
}

static const TracePolicy finalizable_policy = {
    .wants = is_unmarked, .trace = trace_finalizable, .is_interrupted = is_interrupted};

static void set_has_finalizable(ConcurrentMarker *self, bool value) {
    self->has_finalizable = value;
    for (unsigned i = 0; i < self->team.size; i++)
        worker_at(self, i)->has_finalizable = value;
}

/* Loads each new discovery's referent, and starts from those that await finalization. False if there are none. */
static bool examine_discoveries(ConcurrentMarker *self) {
    trace_team_take_discoveries(&self->team, &self->team);
    Tracer *tracer = self->team.tracers[0];
    bool has_work = false;
    while (self->examined_count < tracer->discovered.count) {
        Object *reference = tracer->discovered.references[self->examined_count++];
        const Shape *shape = object_shape(reference);
        Object *referent = load_weakly(tracer, slot_in(reference, shape->referent_offset, self->encoding));
        if (shape->strength == STRENGTH_FINAL && is_unmarked(tracer, referent)) {
            tracer_add_edge(tracer, (Slot){0}, referent);
            has_work = true;
        }
    }
    return has_work;
}

/* ---- A cycle ---- */

/* Of the marked objects that start in the granule. */
static size_t live_bytes_in(const ConcurrentMarker *self, size_t granule) {
    size_t bytes = 0;
    for (unsigned i = 0; i < self->team.size; i++)
        bytes += worker_at(self, i)->live_bytes[granule];
    return bytes;
}

void concurrent_marker_reset(ConcurrentMarker *self) {
    const Segments *segments = self->segments;
    for (size_t granule = 0; granule < segments->high_water; granule++) {
        if (live_bytes_in(self, granule) == 0)
            continue;
        for (unsigned i = 0; i < self->team.size; i++)
            worker_at(self, i)->live_bytes[granule] = 0;
        Range range = granule_range(segments, granule);
        mark_bitmap_clear(&self->marks, range);
        if (self->has_finalizable)
            mark_bitmap_clear(&self->finalizable, range);
    }
    set_has_finalizable(self, false);
    self->marked_bytes = 0;
}

void concurrent_marker_begin(ConcurrentMarker *self) {
    segments_begin_epoch(self->segments);
    self->snapshot.is_active = true;
    self->examined_count = 0;
    trace_team_begin(&self->team, &self->strong_policy, self->encoding);
    host_defer_roots(&self->root_visitor, NULL, CLASS_ROOTS_WEAK);
}

static bool trace(ConcurrentMarker *self) {
    while (trace_team_trace(&self->team, NULL) && !is_interrupted(self->team.tracers[0])) {
        if (self->snapshot.kept.entry_count > 0) {
            trace_team_begin(&self->team, &self->strong_policy, self->encoding);
            trace_team_trace(&self->team, &(TraceSource){self->team.size, trace_from_logs});
        } else if (examine_discoveries(self)) {
            set_has_finalizable(self, true);
            trace_team_begin(&self->team, &finalizable_policy, self->encoding);
        } else {
            return true;
        }
    }
    return false;
}

bool concurrent_marker_trace(ConcurrentMarker *self, const Background *background) {
    self->yields_to = background;
    self->most_marked_bytes = SIZE_MAX;
    return trace(self);
}

bool concurrent_marker_finish(ConcurrentMarker *self) {
    self->yields_to = NULL;
    self->most_marked_bytes = self->marked_bytes + MOST_BYTES_MARKED_IN_PAUSE;
    if (!trace(self))
        return false;
    for (unsigned i = 0; i < self->team.size; i++)
        report_progress(worker_at(self, i));
    host_measure(&metric_marked_bytes, self->marked_bytes);
    self->snapshot.is_active = false;
    self->is_judging = true;
    return true;
}

void concurrent_marker_tally(ConcurrentMarker *self) {
    segments_list(self->segments, &self->marked, self->segments->epoch);
    for (size_t i = 0; i < self->marked.count; i++) {
        Segment *segment = self->marked.items[i];
        size_t first = (size_t)(segment - self->segments->all);
        size_t count = segment->size_class == SIZE_MEDIUM ? self->segments->sizes.medium_granules : 1;
        segment->live_bytes = 0;
        for (size_t granule = first; granule < first + count; granule++)
            segment->live_bytes += live_bytes_in(self, granule);
    }
}

typedef struct MarkJudge {
    Judge base;
    const ConcurrentMarker *marker;
} MarkJudge;

static bool survives(Judge *judge, Object *referent, Strength strength) {
    return concurrent_marker_has_reached(CONTAINER_OF(judge, MarkJudge, base)->marker, referent, strength);
}

void concurrent_marker_process_references(ConcurrentMarker *self) {
    host_judge_references(concurrent_marker_discoveries(self), &(MarkJudge){{survives}, self}.base);
    self->is_judging = false;
    host_queue_references(concurrent_marker_discoveries(self));
}

/* ---- Setting up ---- */

void concurrent_marker_create(ConcurrentMarker *self, Segments *segments, Encoding encoding, Gang *gang,
                              MarkingLoops loops) {
    *self = (ConcurrentMarker){
        .segments = segments,
        .encoding = encoding,
        .loops = loops,
        .strong_policy = {.wants = marking_wants, .trace = loops.trace, .is_interrupted = is_interrupted},
        .team = trace_team_create(gang, sizeof(MarkingWorker)),
        .marks = mark_bitmap_create(segments->range),
        .finalizable = {side_table_create(segments->range, sizeof(uint64_t))},
        .root_visitor = {log_roots},
        .marked = segment_list_create(segments),
    };
    log_queue_bound(&self->snapshot.kept, segments->range, granules_bytes(segments, segments->most_used));
    for (unsigned i = 0; i < self->team.size; i++) {
        MarkingWorker *worker = worker_at(self, i);
        worker->marker = self;
        worker->segments = segments;
        worker->marks = self->marks;
        worker->is_alone = self->team.size == 1;
        worker->live_bytes = native_allocate(MEMORY_COLLECTOR, segments->granule_count * sizeof(size_t));
    }
}

void concurrent_marker_destroy(ConcurrentMarker *self) {
    for (unsigned i = 0; i < self->team.size; i++)
        native_free(worker_at(self, i)->live_bytes);
    log_queue_clear(&self->snapshot.kept);
    segment_list_destroy(&self->marked);
    mark_bitmap_destroy(&self->marks);
    mark_bitmap_destroy(&self->finalizable);
    trace_team_destroy(&self->team);
}

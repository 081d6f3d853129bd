/* concurrent_heap.c: see concurrent_heap.h. Triggering goes by bytes alone, and reads no clock. */
#include "kit/concurrent_heap.h"

#include "kit/object_starts.h"

#define BUFFERS_PER_GRANULE 8

/* How much of the expected allocation is forgotten with each cycle that sees less. */
#define RATIO_DECAY 0.25

/* A cycle does not follow the last one until this share of what that left free has been allocated. */
#define REST_SHARE 16

struct MutatorState {
    Log kept;
};

ConcurrentHeap *concurrent_heap;

/* ---- Asking for cycles, and waiting ---- */

/* Returns the number that the cycle will have. */
static uint64_t want_cycle(ConcurrentHeap *self, CycleRequest request) {
    mutex_lock(&self->lock);
    bool was_wanted = self->wanted.cause != NULL;
    if (!was_wanted || request.effort > self->wanted.effort || (request.is_awaited && !self->wanted.is_awaited))
        self->wanted = (CycleRequest){size_max(request.effort, self->wanted.effort), request.cause, request.is_awaited};
    self->is_busy = true;
    uint64_t number = self->begun_count + 1;
    mutex_unlock(&self->lock);
    if (!was_wanted)
        background_request_another(&self->background);
    return number;
}

/* Requires the lock. */
static void announce(ConcurrentHeap *self) {
    self->news_count++;
    condition_broadcast(&self->changed);
}

void concurrent_heap_free(ConcurrentHeap *self, Segment *segment) {
    segment_free(&self->segments, segment);
    mutex_lock(&self->lock);
    announce(self);
    mutex_unlock(&self->lock);
}

static uint64_t read_count(ConcurrentHeap *self, const uint64_t *count) {
    mutex_lock(&self->lock);
    uint64_t value = *count;
    mutex_unlock(&self->lock);
    return value;
}

static void await_count(ConcurrentHeap *self, const uint64_t *count, uint64_t least, uint64_t deadline_ns) {
    host_block_begin();
    mutex_lock(&self->lock);
    while (*count < least && condition_wait_until(&self->changed, &self->lock, deadline_ns))
        continue;
    mutex_unlock(&self->lock);
    host_block_end();
}

void concurrent_heap_await_news(ConcurrentHeap *self, uint64_t deadline_ns) {
    await_count(self, &self->news_count, read_count(self, &self->news_count) + 1, deadline_ns);
}

void concurrent_heap_request_cycle(Collector *collector, const CycleRequest *request) {
    ConcurrentHeap *self = concurrent_heap_of(collector);
    uint64_t number = want_cycle(self, *request);
    if (request->is_awaited)
        await_count(self, &self->ended_count, number, NO_DEADLINE);
}

/* ---- Allocation ---- */

void concurrent_heap_pace(Collector *collector) {
    Range pages = segments_claim_untouched(&concurrent_heap_of(collector)->segments);
    if (!pages.start)
        return;
    host_block_begin();
    pages_touch(pages);
    host_block_end();
}

static Range take(ConcurrentHeap *self, Mutator *mutator, size_t least, size_t wanted) {
    Range memory = segments_take(&self->segments, mutator, least, wanted);
    bool has_opened = memory.start && memory.start == segment_at(&self->segments, memory.start)->start;
    if (has_opened && !self->is_busy && self->segments.used_count >= self->trigger_count)
        want_cycle(self, (CycleRequest){EFFORT_USUAL, self->trigger_cause});
    return memory;
}

char *concurrent_heap_allocate(Collector *collector, Mutator *mutator, size_t bytes, const Shape *shape) {
    return take(concurrent_heap_of(collector), mutator, bytes, bytes).start;
}

Range concurrent_heap_take_buffer(Collector *collector, Mutator *mutator, size_t least, size_t wanted) {
    Range buffer = take(concurrent_heap_of(collector), mutator, least, wanted);
    if (buffer.start)
        gap_format(mutator->buffer, NULL);
    return buffer;
}

static char *allocate_during_cycle(ConcurrentHeap *self, Mutator *mutator, size_t bytes, Effort effort) {
    for (uint64_t number = 0;;) {
        uint64_t news_count = read_count(self, &self->news_count);
        bool has_ended = number > 0 && read_count(self, &self->ended_count) >= number;
        char *memory = take(self, mutator, bytes, bytes).start;
        if (memory || has_ended)
            return memory;
        if (number == 0)
            number = want_cycle(self, (CycleRequest){effort, "Allocation Stall"});
        await_count(self, &self->news_count, news_count + 1, NO_DEADLINE);
    }
}

char *concurrent_heap_stall(Collector *collector, Mutator *mutator, size_t bytes) {
    ConcurrentHeap *self = concurrent_heap_of(collector);
    uint64_t start_ns = clock_now_ns();
    host_block_begin();
    mutex_lock(&self->stall_turn);
    host_block_end();
    self->segments.claimant = mutator;
    char *memory = NULL;
    bool could_fit = granules_to_hold(&self->segments, bytes) <= self->segments.most_used;
    for (Effort effort = could_fit ? EFFORT_USUAL : EFFORT_LAST_RESORT; effort <= EFFORT_LAST_RESORT && !memory;
         effort++) {
        self->has_revived = false;
        memory = allocate_during_cycle(self, mutator, bytes, effort);
    }
    if (!memory && self->has_revived) {
        self->marks_in_pause = true;
        memory = allocate_during_cycle(self, mutator, bytes, EFFORT_LAST_RESORT);
        self->marks_in_pause = false;
    }
    self->segments.claimant = NULL;
    mutex_unlock(&self->stall_turn);
    host_report_stall("Allocation Stall", start_ns);
    return memory;
}

/* ---- Mutators ---- */

void concurrent_heap_keep(Object *object) {
    concurrent_marker_keep(&concurrent_heap->marker, &host_current_mutator()->state->kept, object);
}

void concurrent_heap_attach(Collector *collector, Mutator *mutator) {
    mutator->state = native_allocate(MEMORY_COLLECTOR, sizeof *mutator->state);
}

void concurrent_heap_flush(Collector *collector, Mutator *mutator) {
    gap_format(mutator->buffer, NULL);
    log_queue_add(&concurrent_heap_of(collector)->marker.snapshot.kept, &mutator->state->kept);
}

void concurrent_heap_detach(Collector *collector, Mutator *mutator) {
    concurrent_heap_flush(collector, mutator);
    native_free(mutator->state);
}

/* ---- Size, and when to start ---- */

HeapUsage concurrent_heap_usage(const Collector *collector) {
    const ConcurrentHeap *self = concurrent_heap_of(collector);
    const Segments *segments = &self->segments;
    size_t used_bytes = segments->used_bytes;
    size_t capacity_bytes = granules_bytes(segments, size_max(self->target_count, segments->used_count));
    return (HeapUsage){used_bytes, size_max(capacity_bytes, used_bytes), granules_bytes(segments, segments->most_used)};
}

size_t concurrent_heap_pools(const Collector *collector, HeapPool pools[MOST_HEAP_POOLS]) {
    pools[0] = (HeapPool){concurrent_heap_of(collector)->plan.pool_name, false, concurrent_heap_usage(collector)};
    return 1;
}

bool concurrent_heap_holds(const Collector *collector, const Object *object) {
    return segments_hold(&concurrent_heap_of(collector)->segments, object);
}

/* A cycle takes the longer the more is in use, so the allocation that it must outlast is expected to be
 * in proportion. */
static void set_trigger(ConcurrentHeap *self) {
    const CyclePlan *plan = &self->plan;
    size_t usable = self->segments.most_used - self->segments.reserved_count;
    bool is_first = self->allocation_ratio == 0;
    size_t latest = usable * (100 - (is_first ? plan->first_free_percent : plan->least_free_percent)) / 100;
    latest = size_min(latest, (size_t)((double)usable / (1 + self->allocation_ratio * plan->headroom_percent / 100)));
    self->trigger_cause = self->target_count < latest ? plan->size_cause
                          : is_first                  ? plan->first_cause
                                                      : plan->rate_cause;
    size_t used = size_min(self->segments.used_count, usable);
    size_t rested = used + (size_clamp(self->target_count, used, usable) - used) / REST_SHARE;
    self->trigger_count = size_max(size_min(self->target_count, latest), rested);
}

void concurrent_heap_resize(ConcurrentHeap *self, size_t surviving_count) {
    Segments *segments = &self->segments;
    size_t before = self->target_count;
    size_t wanted = host_target_capacity(granules_bytes(segments, surviving_count), granules_bytes(segments, before));
    self->target_count = size_clamp(wanted >> segments->shift, self->initial_count, segments->most_used);
    set_trigger(self);
    if (self->target_count < before)
        segments_give_back(segments, self->target_count);
}

/* A cycle that somebody waited for says little about how fast the mutators allocate. One that they outran saw less than
 * they would have allocated. */
static void learn_from_cycle(ConcurrentHeap *self) {
    size_t opened = self->segments.opened_count - self->opened_at_start, used = self->segments.used_count;
    size_t rise = self->segments.peak_count - size_min(self->used_at_start, self->segments.peak_count);
    double ratio = (double)(rise + 1) / (double)(self->used_at_start + 1);
    double remembered = self->allocation_ratio * (self->is_degenerated ? 1 + RATIO_DECAY : 1 - RATIO_DECAY);
    if (!self->cycle.is_awaited)
        self->allocation_ratio = ratio > remembered ? ratio : remembered < 1 ? remembered : 1;
    concurrent_heap_resize(self, used - size_min(opened, used));
}

/* ---- Running a cycle ---- */

/* False if none is wanted. */
static bool begin_cycle(ConcurrentHeap *self) {
    mutex_lock(&self->lock);
    self->cycle = self->wanted;
    self->wanted = (CycleRequest){0};
    bool begins = self->cycle.cause || self->is_degenerated;
    self->begun_count += begins;
    mutex_unlock(&self->lock);
    if (!begins)
        return false;
    host_condemn_soft_references(self->cycle.effort == EFFORT_LAST_RESORT);
    self->stage = self->plan.stages;
    self->segments.peak_count = self->used_at_start = self->segments.used_count;
    self->opened_at_start = self->segments.opened_count;
    return true;
}

static void end_cycle(ConcurrentHeap *self) {
    host_condemn_soft_references(false);
    self->stage = NULL;
    mutex_lock(&self->lock);
    self->ended_count++;
    self->is_busy = self->wanted.cause != NULL;
    announce(self);
    mutex_unlock(&self->lock);
}

/* True if the stage is over. */
static bool advance(ConcurrentHeap *self) {
    Progress progress = self->stage->run(self);
    self->stage += progress;
    while (self->stage->is_needed && !self->stage->is_needed(self))
        self->stage++;
    return progress != STAGE_UNFINISHED;
}

static CollectionWork take_work(ConcurrentHeap *self) {
    return (CollectionWork){.copied_bytes = atomic_exchange(&self->unreported_copied_bytes, 0)};
}

static void run_step(Background *background) {
    ConcurrentHeap *self = CONTAINER_OF(background, ConcurrentHeap, background);
    host_cycle_step_begin(self->stage->name);
    self->segments.is_in_collection = true;
    advance(self);
    if (self->marks_in_pause && self->cycle.effort == EFFORT_LAST_RESORT && self->marker.snapshot.is_active) {
        host_note("Marking with the mutators stopped");
        while (self->marker.snapshot.is_active)
            advance(self);
    }
    self->segments.is_in_collection = false;
    CollectionWork work = take_work(self);
    host_collection_end(&work);
}

/* False if the cycle has been taken over by a pause. */
static bool run_stage(ConcurrentHeap *self) {
    Background *background = &self->background;
    if (self->stage->kind == IN_PAUSE)
        return background_pause(background, run_step, self->stage->name);
    host_phase_begin(self->stage->name);
    while (background_yield(background) && !advance(self))
        continue;
    host_phase_end();
    return !background->is_abandoned;
}

static void run_cycle(Background *background) {
    ConcurrentHeap *self = CONTAINER_OF(background, ConcurrentHeap, background);
    if (!background->is_abandoned && begin_cycle(self)) {
        host_full_cycle_begin(self->plan.cycle_name, self->cycle.cause);
        bool is_ours = true;
        while (is_ours && self->stage->name)
            is_ours = run_stage(self);
        if (is_ours)
            learn_from_cycle(self);
        host_cycle_end();
        if (is_ours)
            end_cycle(self);
    }
    if (self->is_busy)
        background_request_another(background);
}

CollectionWork concurrent_heap_degenerate(ConcurrentHeap *self) {
    self->is_degenerated = true;
    background_abandon(&self->background);
    if (!self->stage)
        begin_cycle(self);
    while (self->stage->name) {
        host_phase_begin(self->stage->name);
        advance(self);
        host_phase_end();
    }
    learn_from_cycle(self);
    self->is_degenerated = false;
    end_cycle(self);
    return take_work(self);
}

/* ---- Setting up ---- */

void concurrent_heap_create(ConcurrentHeap *self, const CollectorType *type, const HeapConfig *config,
                            Encoding encoding, CyclePlan plan) {
    Segments *segments = &self->segments;
    concurrent_heap = self;
    self->base = collector_over(&segments->reservation, type, segments->sizes.granule_bytes / BUFFERS_PER_GRANULE);
    self->base.encoding = encoding;
    self->base.heap = segments->range;
    self->base.region_bytes = segments->sizes.granule_bytes;
    self->plan = plan;
    self->gang = gang_create(concurrent_worker_count(), ACTIVITY_CONCURRENT);
    concurrent_marker_create(&self->marker, segments, encoding, self->gang, plan.loops);
    self->background.name = plan.thread_name;
    self->background.run_cycle = run_cycle;
    self->relocating = segment_list_create(segments);
    self->target_count = self->initial_count =
        size_clamp(config->initial_bytes >> segments->shift, 1, segments->most_used);
    set_trigger(self);
}

void concurrent_heap_destroy(ConcurrentHeap *self) {
    background_close(&self->background);
    gang_destroy(self->gang);
    concurrent_marker_destroy(&self->marker);
    segment_list_destroy(&self->relocating);
    segments_destroy(&self->segments);
}

/* cycle.c: see cycle.h. */
#include "cycle.h"

#define REMARK_POLL_NS 1000000
#define RESET_STEP_BYTES (16 * MIB)

static Cycle *cycle_of(Background *background) { return CONTAINER_OF(background, Cycle, background); }

/* ---- Pauses ---- */

static void initial_mark(Background *background) {
    Cycle *self = cycle_of(background);
    host_cycle_step_begin("Initial Mark");
    marking_begin(&self->marking);
    self->stage = STAGE_MARKING;
    host_collection_end(&(CollectionWork){0});
}

/* Neither the sweep nor a card scan looks at an unmarked object, so dead classes can go at once. */
static void remark(Background *background) {
    Cycle *self = cycle_of(background);
    Space *old = &self->heap->spaces.old;
    self->stage = STAGE_REMARKING;
    host_cycle_step_begin("Remark");
    pacer_observe_finish(&self->pacer);
    size_t live_bytes = marking_finish(&self->marking);
    host_free_dead_classes();

    self->uncleared = space_used(old);
    free_list_space_begin_sweep(&self->holes, (Unswept){self->marking.marks, self->uncleared});
    free_list_space_expect(&self->holes, space_used_bytes(old) - live_bytes);
    generational_fit_old(self->heap, live_bytes);
    self->stage = STAGE_SWEEPING;
    host_collection_end(&(CollectionWork){0});
}

/* ---- Concurrent phases. Each is false if the cycle has been abandoned. ---- */

static bool mark(Cycle *self) { return marking_trace(&self->marking); }
static bool preclean(Cycle *self) { return marking_preclean(&self->marking); }

static bool should_delay_remark(const Cycle *self, uint64_t waited_ns) {
    return !background_is_awaited(&self->background) && pacer_should_delay_remark(&self->pacer, waited_ns);
}

/* Remark is shortest just after a young collection, once what that has promoted and cleaned is dealt with. */
static bool preclean_after_next_scavenge(Cycle *self) {
    uint64_t start_ns = clock_now_ns(), scavenges = self->heap->scavenges;
    while (self->heap->scavenges == scavenges && should_delay_remark(self, clock_now_ns() - start_ns))
        if (!background_sleep(&self->background, REMARK_POLL_NS))
            return false;
    return preclean(self);
}

typedef struct Sweep {
    Job job;
    Cycle *cycle;
    _Atomic size_t stripes; /* deals the holes out among the shards */
} Sweep;

static void sweep_stripes(Job *job, unsigned worker, size_t task) {
    Sweep *self = CONTAINER_OF(job, Sweep, job);
    while (!background_should_yield(&self->cycle->background) &&
           free_list_space_sweep_stripe(&self->cycle->holes, self->stripes++))
        continue;
}

/* Whoever needs a hole meanwhile sweeps too. */
static bool sweep(Cycle *self) {
    while (!free_list_space_is_swept(&self->holes)) {
        gang_run(self->gang, &(Sweep){{.task_count = gang_size(self->gang), .do_task = sweep_stripes}, self}.job);
        if (!background_yield(&self->background))
            return false;
    }
    self->stage = STAGE_RESETTING;
    return true;
}

static bool reset(Cycle *self) {
    for (Range *rest = &self->uncleared; rest->start < rest->end;) {
        Range step = {rest->start, rest->start + size_min(range_bytes(*rest), RESET_STEP_BYTES)};
        mark_bitmap_clear(self->marking.marks, step);
        rest->start = step.end;
        if (!background_yield(&self->background))
            return false;
    }
    self->stage = STAGE_IDLE;
    return true;
}

/* ---- The cycle ---- */

static bool run_phase(Cycle *self, const char *name, bool (*phase)(Cycle *self)) {
    host_phase_begin(name);
    bool goes_on = phase(self);
    host_phase_end();
    return goes_on;
}

static bool mark_old_generation(Cycle *self) {
    return background_pause(&self->background, initial_mark, "CMS Initial Mark") &&
           run_phase(self, "Concurrent Mark", mark) && run_phase(self, "Concurrent Preclean", preclean) &&
           (!should_delay_remark(self, 0) ||
            run_phase(self, "Concurrent Abortable Preclean", preclean_after_next_scavenge)) &&
           background_pause(&self->background, remark, "CMS Final Remark");
}

static void run_cycle(Background *background) {
    Cycle *self = cycle_of(background);
    host_cycle_begin(NULL);
    if (mark_old_generation(self) && run_phase(self, "Concurrent Sweep", sweep))
        run_phase(self, "Concurrent Reset", reset);
    host_cycle_end();
}

void cycle_start_if_due(Cycle *self) {
    if (!self->background.is_busy && pacer_should_start(&self->pacer))
        background_request(&self->background);
}

void cycle_abandon(Cycle *self, bool is_out_of_room) {
    CycleStage stage = atomic_exchange(&self->stage, STAGE_IDLE);
    bool is_under_way = self->background.is_busy && !self->background.is_abandoned;
    if (is_under_way && stage != STAGE_RESETTING)
        host_note(is_out_of_room ? "Concurrent Mode Failure" : "Concurrent Mode Interrupted");
    if (is_under_way && is_out_of_room && stage < STAGE_SWEEPING)
        pacer_observe_failure(&self->pacer);
    background_abandon(&self->background);
    marking_abandon(&self->marking);
    if (stage != STAGE_IDLE)
        mark_bitmap_clear_together(self->marking.marks, space_used(&self->heap->spaces.old), self->heap->gang);
}

void cycle_init(Cycle *self, GenerationalHeap *heap) {
    self->background.run_cycle = run_cycle;
    self->background.name = "CMS Main Thread";
    self->heap = heap;
    self->gang = gang_create(concurrent_worker_count(), ACTIVITY_CONCURRENT);
    self->holes = free_list_space_create(
        (FreeListConfig){gang_size(heap->gang), &heap->spaces.cards.starts, .poisons = heap->reservation.poisons});
    heap->spaces.holes = &self->holes;
    marking_init(&self->marking, heap, &self->background, self->gang);
    self->pacer.heap = heap;
}

void cycle_destroy(Cycle *self) {
    background_close(&self->background);
    gang_destroy(self->gang);
    marking_destroy(&self->marking);
    free_list_space_destroy(&self->holes);
}

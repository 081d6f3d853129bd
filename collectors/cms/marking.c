/* marking.c: see marking.h. One loop serves every phase: they differ in the part of the heap that it may enter. */
#include "marking.h"

#include "kit/metrics.h"

static Metric precleaned_cards = {"precleaned_cards", "cards", METRIC_COUNTER};
static Metric concurrently_marked_bytes = {"concurrently_marked_bytes", "bytes", METRIC_COUNTER};
static Metric remarked_bytes = {"remarked_bytes", "bytes", METRIC_COUNTER};

typedef struct MarkingWorker {
    Tracer tracer;
    Marking *marking;
    MarkBitmap marks;
    Range scope; /* references that lead elsewhere are ignored */
    char *old_end;
    bool defers_old; /* old objects are not entered, but put in `deferred` */
    WorkStack deferred;
    WorkStack passed_anchors; /* the cells of marked objects' anchors that were out of scope */
    size_t marked_old_bytes, rescanned_cards;
} MarkingWorker;

ALWAYS_INLINE MarkingWorker *worker_of(Tracer *tracer) { return CONTAINER_OF(tracer, MarkingWorker, tracer); }

static Generations *spaces_of(const Marking *self) { return &self->heap->spaces; }
static Range whole_heap(const Marking *self) { return self->heap->base.heap; }
static Range old_generation(const Marking *self) { return spaces_of(self)->old.extent; }
static Range young_generation(const Marking *self) { return (Range){old_generation(self).end, whole_heap(self).end}; }

/* ---- The loop ---- */

ALWAYS_INLINE bool is_wanted(void *tracer, Object *target) {
    const MarkingWorker *self = worker_of(tracer);
    return range_contains(self->scope, target) && !mark_bitmap_test(&self->marks, target);
}

/* No card leads back to an anchor, so one that is young must be remembered for the last pause. */
static NEVER_INLINE void note_anchor(MarkingWorker *self, Object **cell) {
    WorkStack *cells = &self->passed_anchors;
    if (!range_contains(self->scope, *cell) && (work_stack_is_empty(cells) || cells->top[-1].address != (char *)cell))
        work_stack_push(cells, (Work){.address = (char *)cell});
}

ALWAYS_INLINE Object *mark(Tracer *tracer, Slot slot, Object *target) {
    MarkingWorker *self = worker_of(tracer);
    bool is_old = (char *)target < self->old_end;
    if (UNLIKELY(self->defers_old) && is_old) {
        work_stack_push(&self->deferred, (Work){.object = target});
        if (work_stack_depth(&self->deferred) > MOST_GATHERED_WORK)
            log_queue_relieve(&self->marking->deferred, &self->deferred, WORK_OBJECTS);
        return NULL;
    }
    if (mark_bitmap_test(&self->marks, target))
        return NULL;
    Range extent = object_extent(target);
    if (!tracer->gang)
        mark_bitmap_set_range(&self->marks, extent, EXCLUSIVE);
    else if (!mark_bitmap_set_range(&self->marks, extent, SHARED))
        return NULL;
    self->marked_old_bytes += is_old ? range_bytes(extent) : 0;
    if (UNLIKELY(object_shape(target)->anchor))
        note_anchor(self, object_shape(target)->anchor);
    return target;
}

static void trace(Tracer *tracer, Object **const roots[], size_t count) {
    tracer_loop(tracer, roots, count, (TraceLoop){is_wanted, mark, FOLLOW_ANCHORS, SHARED});
}

static Object *survivor(Tracer *tracer, Object *object) { return is_wanted(tracer, object) ? NULL : object; }

static void remember(Tracer *tracer, Slot slot) {
    const Generations *spaces = spaces_of(worker_of(tracer)->marking);
    if (generations_is_young(spaces, slot_load(slot)))
        card_dirty(card_table_card(&spaces->cards, slot.address));
}

static bool should_yield(Tracer *tracer) { return background_should_yield(worker_of(tracer)->marking->background); }

static const TracePolicy in_pause = {is_wanted, trace, survivor, .stored = remember};
static const TracePolicy concurrent = {is_wanted, trace, survivor, .is_interrupted = should_yield};

/* Marking writes no slot, so an edge needs none. */
static void add_object(Tracer *tracer, Object *object) {
    if (is_wanted(tracer, object))
        tracer_add_edge(tracer, (Slot){0}, object);
}

static void set_scope(TraceTeam *team, Range scope, bool defers_old) {
    for (unsigned i = 0; i < team->size; i++) {
        worker_of(team->tracers[i])->scope = scope;
        worker_of(team->tracers[i])->defers_old = defers_old;
    }
}

static void trace_overflow(LogQueue *overflow, Tracer *tracer) {
    for (Log *log; !tracer_is_interrupted(tracer) && (log = log_queue_take(overflow)) != NULL; native_free(log)) {
        for (size_t i = 0; i < log->count; i++)
            add_object(tracer, log->entries[i]);
        tracer_drain(tracer);
    }
}

static void trace_rescanned(TraceSource *source, Tracer *tracer, size_t task) {
    trace_overflow(&worker_of(tracer)->marking->rescanned, tracer);
}

/* ---- Promoted objects ---- */

/* They are taken to be live. Otherwise a structure that grows at a young end would all be left to the last pause. */
void marking_note_promotion(Marking *self, unsigned worker, Range objects) {
    if (marking_is_active(self) && objects.start < objects.end)
        work_stack_push(&self->promotions[worker], (Work){(Object *)objects.start, objects.end});
}

static void trace_promotions(Tracer *tracer, size_t scavenging_worker) {
    WorkStack *runs = &worker_of(tracer)->marking->promotions[scavenging_worker];
    while (!work_stack_is_empty(runs) && !tracer_is_interrupted(tracer)) {
        Work run = work_stack_pop(runs);
        for (char *object = (char *)run.object; object < run.address; object += object_bytes((Object *)object))
            add_object(tracer, (Object *)object);
        tracer_drain(tracer);
    }
}

static void trace_waiting(TraceSource *source, Tracer *tracer, size_t task) {
    trace_promotions(tracer, task);
    trace_overflow(&worker_of(tracer)->marking->deferred, tracer);
    trace_rescanned(source, tracer, task);
}

/* All that is to be marked and is not in a tracer's own work. */
static TraceSource waiting_objects(const Marking *self) { return (TraceSource){self->in_pause.size, trace_waiting}; }

/* ---- Dirty cards ---- */

/* Cards are searched a word at a time, and a worker asks whether to yield after each span of them. */
#define CARDS_PER_WORD sizeof(uint64_t)
#define SPAN_BYTES SPACE_ALIGNMENT

typedef struct Rescan {
    TraceSource source;
    Stripes stripes;
    Unswept skipped;
} Rescan;

/* Cleans the word's worth of mod-union cards that starts here. Returns those that were dirty in either table. */
static uint64_t take_dirty_word(Marking *self, const char *address) {
    const Card *cards = card_table_card(&spaces_of(self)->cards, address);
    uint64_t *mod_union = side_table_entry(&self->mod_union, address, sizeof(Card)), dirty = *mod_union;
    if (dirty)
        *mod_union = 0;
    return dirty | __atomic_load_n((const uint64_t *)cards, __ATOMIC_RELAXED);
}

/* Skipped memory may be in a mutator's hands. */
ALWAYS_INLINE void rescan_card(Encoding encoding, Tracer *tracer, Range card, Unswept skipped) {
    MarkingWorker *self = worker_of(tracer);
    CardSearch search = {&spaces_of(self->marking)->cards.starts, self->scope, skipped};
    card_search(&search, (Scanner){encoding, is_wanted, tracer_add_edge, tracer, &tracer->discovered}, card);
    self->rescanned_cards++;
}

ALWAYS_INLINE void rescan_span(Encoding encoding, Tracer *tracer, Range span, Unswept skipped) {
    for (char *address = span.start; address < span.end; address += CARDS_PER_WORD * CARD_BYTES) {
        union {
            uint64_t word;
            Card cards[CARDS_PER_WORD];
        } dirty = {take_dirty_word(worker_of(tracer)->marking, address)};
        for (size_t i = 0; dirty.word && i < CARDS_PER_WORD; i++) {
            char *start = address + i * CARD_BYTES;
            if (dirty.cards[i] && start < span.end)
                rescan_card(encoding, tracer, (Range){start, address_min(start + CARD_BYTES, span.end)}, skipped);
        }
    }
}

static void rescan_stripe(TraceSource *source, Tracer *tracer, size_t task) {
    const Rescan *self = CONTAINER_OF(source, Rescan, source);
    Range stripe = stripes_at(&self->stripes, task);
    for (char *start = stripe.start; start < stripe.end && !tracer_is_interrupted(tracer); start += SPAN_BYTES) {
        Range span = {start, address_min(start + SPAN_BYTES, stripe.end)};
        WITH_CONSTANT_ENCODING(tracer->encoding, rescan_span, tracer, span, self->skipped);
        log_queue_relieve(&worker_of(tracer)->marking->rescanned, &tracer->edges.own, WORK_OBJECTS);
    }
}

/* They need no rescanning: any that is marked later is scanned then. */
static Unswept unmarked_objects(const Marking *self) { return (Unswept){self->marks, old_generation(self)}; }

/* Only adds to the team's work, since an object that is half marked would seem to start in its middle. */
static void rescan_cards(Marking *self, TraceTeam *team, Unswept skipped) {
    Stripes stripes = stripes_divide(space_used(&spaces_of(self)->old), team->gang);
    trace_team_gather(team, &(Rescan){{stripes.count, rescan_stripe}, stripes, skipped}.source);
}

/* ---- Concurrent work ---- */

/* The workers stop only to yield, and a young collection may bring more work. */
bool marking_trace(Marking *self) {
    TraceSource waiting = waiting_objects(self);
    while (!trace_team_trace(&self->concurrent, &waiting) || background_should_yield(self->background))
        if (!background_sleep(self->background, 0))
            return false;
    return true;
}

/* A reference whose referent has been marked, or cleared, has nothing to wait for. */
static void drop_settled_references(TraceSource *source, Tracer *tracer, size_t task) {
    const MarkingWorker *self = worker_of(tracer);
    ReferenceList *list = &self->marking->concurrent.tracers[task]->discovered;
    for (size_t i = list->count; i-- > 0 && !tracer_is_interrupted(tracer);) {
        Object *reference = list->references[i];
        Object *referent = slot_load(slot_in(reference, object_shape(reference)->referent_offset, tracer->encoding));
        if (!referent || mark_bitmap_test(&self->marks, referent))
            list->references[i] = list->references[--list->count];
    }
}

/* What a young collection keeps it from doing is left for the pause. */
bool marking_preclean(Marking *self) {
    rescan_cards(self, &self->concurrent, unmarked_objects(self));
    if (!marking_trace(self))
        return false;
    trace_team_gather(&self->concurrent, &(TraceSource){self->concurrent.size, drop_settled_references});
    return background_yield(self->background);
}

/* ---- Pauses ---- */

static void clear_young_marks(Marking *self) {
    const Generations *spaces = spaces_of(self);
    const Space *young[] = {&spaces->eden, &spaces->from, &spaces->to};
    for (size_t i = 0; i < COUNT_OF(young); i++)
        mark_bitmap_clear_together(self->marks, space_used(young[i]), self->in_pause.gang);
}

static void report_rescanned_cards(TraceTeam *team, Metric *metric) {
    for (unsigned i = 0; i < team->size; i++) {
        host_measure(metric, worker_of(team->tracers[i])->rescanned_cards);
        worker_of(team->tracers[i])->rescanned_cards = 0;
    }
}

static void begin_team(Marking *self, TraceTeam *team, const TracePolicy *policy, Range scope) {
    trace_team_begin(team, policy, self->heap->base.encoding);
    set_scope(team, scope, false);
    for (unsigned i = 0; i < team->size; i++) {
        MarkingWorker *worker = worker_of(team->tracers[i]);
        worker->marking = self;
        worker->marks = *self->marks;
        worker->old_end = old_generation(self).end;
        worker->marked_old_bytes = worker->rescanned_cards = 0;
    }
}

/* No old object is known to be dead yet, so any may keep a young one alive. */
void marking_begin(Marking *self) {
    TraceTeam *team = &self->in_pause;
    begin_team(self, &self->concurrent, &concurrent, old_generation(self));
    begin_team(self, team, &in_pause, young_generation(self));
    host_phase_begin("Scan Cards");
    rescan_cards(self, team, (Unswept){0});
    host_phase_next("Mark Young");
    set_scope(team, whole_heap(self), true);
    host_weaken_classes();
    trace_team_trace_roots(team, &(TraceSource){self->rescanned.entry_count > 0 ? team->size : 0, trace_rescanned});
    trace_team_abandon(team); /* the young references that it has discovered are going to move */
    clear_young_marks(self);
    host_phase_end();
    report_rescanned_cards(team, &metric_scanned_cards);

    for (unsigned i = 0; i < team->size; i++)
        work_stack_adopt(&self->concurrent.tracers[i % self->concurrent.size]->edges.own,
                         &worker_of(team->tracers[i])->deferred);
    spaces_of(self)->cards.mod_union = &self->mod_union;
}

/* The anchors may have been promoted since, or moved: their cells say where they are now. */
static void add_passed_anchors(Marking *self, Tracer *tracer) {
    for (unsigned i = 0; i < self->concurrent.size; i++)
        for (WorkStack *cells = &worker_of(self->concurrent.tracers[i])->passed_anchors; !work_stack_is_empty(cells);)
            add_object(tracer, *(Object **)work_stack_pop(cells).address);
}

static size_t marked_old_bytes(const TraceTeam *team) {
    size_t bytes = 0;
    for (unsigned i = 0; i < team->size; i++)
        bytes += worker_of(team->tracers[i])->marked_old_bytes;
    return bytes;
}

size_t marking_finish(Marking *self) {
    TraceTeam *team = &self->in_pause;
    spaces_of(self)->cards.mod_union = NULL;
    set_scope(team, whole_heap(self), false);
    host_phase_begin("Scan Cards");
    rescan_cards(self, team, unmarked_objects(self));
    host_phase_next("Mark");
    host_weaken_classes();
    add_passed_anchors(self, team->tracers[0]);
    TraceSource waiting = waiting_objects(self);
    trace_team_trace_roots(team, &waiting);
    host_phase_end();
    trace_team_take_discoveries(team, &self->concurrent);
    trace_team_process_weak(team);
    clear_young_marks(self);

    size_t concurrent_bytes = marked_old_bytes(&self->concurrent), in_pause_bytes = marked_old_bytes(team);
    report_rescanned_cards(team, &metric_scanned_cards);
    report_rescanned_cards(&self->concurrent, &precleaned_cards);
    host_measure(&concurrently_marked_bytes, concurrent_bytes);
    host_measure(&remarked_bytes, in_pause_bytes);
    return concurrent_bytes + in_pause_bytes;
}

void marking_abandon(Marking *self) {
    if (!marking_is_active(self))
        return;
    spaces_of(self)->cards.mod_union = NULL;
    side_table_fill_together(&self->mod_union, space_used(&spaces_of(self)->old), sizeof(Card), CARD_CLEAN,
                             self->in_pause.gang);
    trace_team_abandon(&self->concurrent);
    log_queue_clear(&self->rescanned);
    log_queue_clear(&self->deferred);
    for (unsigned i = 0; i < self->in_pause.size; i++)
        work_stack_clear(&self->promotions[i]);
    for (unsigned i = 0; i < self->concurrent.size; i++)
        work_stack_clear(&worker_of(self->concurrent.tracers[i])->passed_anchors);
}

bool marking_would_miss(const Marking *self, Object *holder, Slot slot) {
    Object *target = slot_load(slot);
    return !slot_is_referent(holder, slot) && mark_bitmap_test(self->marks, holder) &&
           range_contains(old_generation(self), target) && !mark_bitmap_test(self->marks, target) &&
           *card_table_card(&spaces_of(self)->cards, slot.address) == CARD_CLEAN &&
           *card_for(self->mod_union.base, slot.address) == CARD_CLEAN;
}

/* ---- Setting up ---- */

void marking_init(Marking *self, GenerationalHeap *heap, Background *background, Gang *concurrent_gang) {
    *self = (Marking){
        .heap = heap,
        .background = background,
        .marks = &heap->marker.bitmap,
        .mod_union = side_table_create(heap->spaces.old.extent, sizeof(Card)),
        .in_pause = trace_team_create(heap->gang, sizeof(MarkingWorker)),
        .concurrent = trace_team_create(concurrent_gang, sizeof(MarkingWorker)),
        .promotions = native_allocate(MEMORY_COLLECTOR, gang_size(heap->gang) * sizeof(WorkStack)),
    };
    log_queue_bound(&self->rescanned, whole_heap(self), range_bytes(whole_heap(self)));
    log_queue_bound(&self->deferred, whole_heap(self), range_bytes(whole_heap(self)));
}

void marking_destroy(Marking *self) {
    for (unsigned i = 0; i < self->in_pause.size; i++) {
        work_stack_destroy(&self->promotions[i]);
        work_stack_destroy(&worker_of(self->in_pause.tracers[i])->deferred);
    }
    for (unsigned i = 0; i < self->concurrent.size; i++)
        work_stack_destroy(&worker_of(self->concurrent.tracers[i])->passed_anchors);
    native_free(self->promotions);
    log_queue_clear(&self->rescanned);
    log_queue_clear(&self->deferred);
    trace_team_destroy(&self->concurrent);
    trace_team_destroy(&self->in_pause);
    side_table_destroy(&self->mod_union);
}

/* scavenger.c: see scavenger.h. */
#include "kit/scavenger.h"

#include "kit/log_queue.h"
#include "kit/metrics.h"

typedef struct ScavengeWorker {
    Evacuator evacuator;
    Range condemned, old;
    uintptr_t card_base;
} ScavengeWorker;

ALWAYS_INLINE ScavengeWorker *worker_of(Tracer *tracer) {
    return CONTAINER_OF(tracer, ScavengeWorker, evacuator.tracer);
}

/* ---- Tracing ---- */

ALWAYS_INLINE bool is_condemned(void *tracer, Object *object) {
    return range_contains(worker_of(tracer)->condemned, object);
}

/* Keeps the card invariant for a slot, in the heap or not, that now points to `target`. */
ALWAYS_INLINE void remember(const ScavengeWorker *self, Slot slot, const Object *target) {
    if ((const char *)target >= self->old.end && range_contains(self->old, slot.address))
        card_dirty(card_for(self->card_base, slot.address));
}

ALWAYS_INLINE Object *evacuate(Tracer *tracer, Slot slot, Object *object, Sharing sharing) {
    ScavengeWorker *self = worker_of(tracer);
    Evacuated evacuated = evacuator_evacuate(&self->evacuator, object, true, sharing);
    slot_store(slot, evacuated.copy);
    remember(self, slot, evacuated.copy);
    return evacuated.grey;
}

DEFINE_TEAM_TRACE(trace, is_condemned, evacuate, IGNORE_ANCHORS)

static Object *survivor(Tracer *tracer, Object *object) {
    return is_condemned(tracer, object) ? object_forwardee(object) : object;
}

static void stored(Tracer *tracer, Slot slot) { remember(worker_of(tracer), slot, slot_load(slot)); }

static const TracePolicy scavenging = {.wants = is_condemned, .trace = trace, .survivor = survivor, .stored = stored};

/* ---- Cards ---- */

typedef struct DirtyCards {
    TraceSource source;
    Generations *heap;
    Stripes stripes;
    Unswept unswept;
    LogQueue *waiting_slots; /* sifted, and not in a worker's own list */
} DirtyCards;

static void scan_stripe(TraceSource *source, Tracer *tracer, size_t task) {
    const DirtyCards *self = CONTAINER_OF(source, DirtyCards, source);
    Range unsearched = stripes_at(&self->stripes, task), condemned = worker_of(tracer)->condemned;
    size_t card_count = 0;
    for (CardBatch batch; card_table_take_dirty(&self->heap->cards, &unsearched, &batch);
         card_count += batch.card_count) {
        card_batch_sift(&batch, condemned, self->unswept, tracer, is_condemned);
        if (self->heap->holes)
            log_queue_relieve(self->waiting_slots, &tracer->edges.own, WORK_ADDRESSES);
        else
            tracer_drain(tracer); /* while the slots are in the cache */
    }
    host_measure(&metric_scanned_cards, card_count);
}

static void scan_waiting_slots(TraceSource *source, Tracer *tracer, size_t task) {
    LogQueue *waiting_slots = CONTAINER_OF(source, DirtyCards, source)->waiting_slots;
    for (Log *log; (log = log_queue_take(waiting_slots)) != NULL; native_free(log)) {
        for (size_t i = 0; i < log->count; i++)
            scan_slot((Scanner){tracer->encoding, is_condemned, tracer_add_edge, tracer, NULL},
                      (Slot){log->entries[i], tracer->encoding});
        tracer_drain(tracer);
    }
}

/* No worker may promote onto a card that another has yet to scan. So promotion starts on a fresh card, and if it is
 * also to fill holes, it waits until all cards have been sifted. */
static void trace_from_cards_and_roots(Scavenger *scavenger) {
    Generations *heap = scavenger->heap;
    size_t padding = (size_t)(block_ceiling(heap->old.top) - heap->old.top);
    gap_format(space_take(&heap->old, padding, padding), &heap->cards.starts);

    Stripes stripes = stripes_divide(space_used(&heap->old), scavenger->team.gang);
    LogQueue waiting_slots = {.newest = NULL};
    log_queue_bound(&waiting_slots, heap->old.extent, space_max_capacity(&heap->old));
    DirtyCards cards = {
        {stripes.count, scan_stripe}, heap, stripes, heap->holes ? heap->holes->unswept : (Unswept){0}, &waiting_slots};
    if (heap->holes) {
        trace_team_gather(&scavenger->team, &cards.source);
        cards.source = (TraceSource){waiting_slots.entry_count > 0 ? scavenger->team.size : 0, scan_waiting_slots};
    }
    trace_team_trace_roots(&scavenger->team, &cards.source);
}

/* ---- Destinations ---- */

static Range take_survivor_buffer(Destination *destination, unsigned worker, size_t least, size_t wanted) {
    return space_take(&CONTAINER_OF(destination, Scavenger, survivors)->heap->to, least, wanted);
}

static void retire_survivor_buffer(Destination *destination, unsigned worker, Range filled, Range unused) {
    space_take_back(&CONTAINER_OF(destination, Scavenger, survivors)->heap->to, unused);
}

Range generations_take_old(Generations *heap, size_t thread, size_t least, size_t wanted) {
    Range hole = heap->holes ? free_list_space_take(heap->holes, thread, least, wanted) : (Range){0};
    return hole.start ? hole : space_take(&heap->old, least, wanted);
}

static Range take_promotion_buffer(Destination *destination, unsigned worker, size_t least, size_t wanted) {
    return generations_take_old(CONTAINER_OF(destination, Scavenger, old)->heap, worker, least, wanted);
}

static void retire_promotion_buffer(Destination *destination, unsigned worker, Range filled, Range unused) {
    const Scavenger *scavenger = CONTAINER_OF(destination, Scavenger, old);
    Generations *heap = scavenger->heap;
    if (scavenger->observer)
        scavenger->observer->observe(scavenger->observer, worker, filled);
    if (heap->holes)
        free_list_space_add(heap->holes, worker, unused);
    else if (!space_take_back(&heap->old, unused))
        gap_format(unused, &heap->cards.starts);
}

/* ---- The interface ---- */

Scavenger scavenger_create(Generations *heap, Gang *gang) {
    return (Scavenger){heap, trace_team_create(gang, sizeof(ScavengeWorker)),
                       .survivors = {take_survivor_buffer, retire_survivor_buffer},
                       .old = {take_promotion_buffer, retire_promotion_buffer}};
}

void scavenger_destroy(Scavenger *scavenger) { trace_team_destroy(&scavenger->team); }

static Range span(Range a, Range b) { return (Range){address_min(a.start, b.start), address_max(a.end, b.end)}; }

EvacuationResult scavenger_collect(Scavenger *scavenger, Encoding encoding, unsigned tenuring_threshold) {
    Generations *heap = scavenger->heap;
    TraceTeam *team = &scavenger->team;
    for (unsigned i = 0; i < team->size; i++) {
        ScavengeWorker *worker = worker_of(team->tracers[i]);
        worker->condemned = span(heap->eden.extent, heap->from.extent);
        worker->old = heap->old.extent;
        worker->card_base = heap->cards.cards.base;
    }
    size_t old_capacity = space_capacity(&heap->old);
    space_set_capacity(&heap->old, space_max_capacity(&heap->old));

    evacuation_begin(team,
                     (EvacuationPlan){&scavenger->survivors, &scavenger->old, heap->cards.starts, tenuring_threshold});
    trace_team_begin(team, &scavenging, encoding);
    host_phase_begin("Scavenge");
    trace_from_cards_and_roots(scavenger);
    host_phase_end();
    trace_team_process_weak(team);
    EvacuationResult result = evacuation_end(team);

    space_set_capacity(&heap->old, old_capacity);
    if (!result.work.promotion_failed) {
        space_reset(&heap->eden);
        space_reset(&heap->from);
        space_swap(&heap->from, &heap->to);
    }
    return result;
}

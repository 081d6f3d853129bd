/* evacuation.c: see evacuation.h. The trace wants every slot whose target has a role: one that is not condemned is
 * tracked, and the slot may be new to its remembered set. */
#include "evacuation.h"

/* A humongous array that more cards point to is probably live, and not worth scanning them for. */
#define MOST_CARDS_OF_A_SUSPECT 64

typedef struct Worker {
    RegionEvacuator evacuator;
    Evacuation *evacuation;
    Refinement *refinement;
    Log dirtied;
} Worker;

ALWAYS_INLINE Worker *worker_of(Tracer *tracer) { return CONTAINER_OF(tracer, Worker, evacuator.base.tracer); }

/* ---- Tracing ---- */

ALWAYS_INLINE void remember(Worker *self, Slot slot, Object *target) {
    refinement_note_store(self->refinement, &self->evacuator.map, &self->dirtied, slot, target);
}

static Roles *roles_entry(const Worker *self, const Object *object) {
    return &self->evacuator.map.roles[region_map_index(&self->evacuator.map, object)];
}

static NEVER_INLINE void note_stranded(Worker *self, Object *object) {
    Evacuation *evacuation = self->evacuation;
    mark_bitmap_set_range(evacuation->stranded, object_extent(object), SHARED);
    if (!(roles_at(&self->evacuator.map, object) & ROLE_STRANDED) &&
        !(__atomic_fetch_or(roles_entry(self, object), ROLE_STRANDED, __ATOMIC_RELAXED) & ROLE_STRANDED))
        region_list_add(&evacuation->failed, region_at(evacuation->regions, object));
}

ALWAYS_INLINE Object *evacuate(Tracer *tracer, Slot slot, Object *object, Sharing sharing) {
    Worker *self = worker_of(tracer);
    Roles roles = roles_at(&self->evacuator.map, object);
    if (UNLIKELY(!(roles & ROLE_CONDEMNED))) {
        if (roles & ROLE_SUSPECT)
            __atomic_store_n(roles_entry(self, object), ROLE_TRACKED, __ATOMIC_RELAXED);
        remember(self, slot, object);
        return NULL;
    }
    Evacuated evacuated = evacuator_evacuate(&self->evacuator.base, object, roles & ROLE_YOUNG, sharing);
    if (UNLIKELY(evacuated.grey == object))
        note_stranded(self, object);
    slot_store(slot, evacuated.copy);
    if (crosses_regions(slot, evacuated.copy, self->evacuator.map.shift))
        remember(self, slot, evacuated.copy);
    return evacuated.grey;
}

DEFINE_TEAM_TRACE(trace, has_any_role, evacuate, IGNORE_ANCHORS)

static Object *survivor(Tracer *tracer, Object *object) {
    Roles roles = roles_at(&worker_of(tracer)->evacuator.map, object);
    if (roles & ROLE_CONDEMNED)
        return object_forwardee(object);
    return roles & ROLE_SUSPECT ? NULL : object;
}

static void stored(Tracer *tracer, Slot slot) { remember(worker_of(tracer), slot, slot_load(slot)); }

static const TracePolicy evacuating = {.wants = has_any_role, .trace = trace, .survivor = survivor, .stored = stored};

/* ---- Before the trace ---- */

static void examine(Evacuation *self, Region *region, Roles role) {
    region_set_roles(self->regions, region, region_roles(self->regions, region) | role);
    region_list_add(&self->examined, region);
}

void evacuation_condemn(Evacuation *self, Region *region) { examine(self, region, ROLE_CONDEMNED); }

/* Of humongous objects, only primitive arrays are tracked. They lead nowhere, so no snapshot needs a dead one. */
static void choose_suspects(Evacuation *self) {
    Regions *regions = self->regions;
    for (Region *region = regions->all; (region = regions_next(regions, REGION_HUMONGOUS, region)) != NULL; region++)
        if (region_roles(regions, region) == ROLE_TRACKED && region->remembered.card_count <= MOST_CARDS_OF_A_SUSPECT)
            examine(self, region, ROLE_SUSPECT);
}

static void open_destinations(Evacuation *self, size_t most_survivor_regions) {
    const RegionList *survivors = evacuation_survivors(self);
    for (size_t i = 0; i < survivors->count; i++)
        evacuation_condemn(self, survivors->items[i]);
    region_cursor_reset(&self->survivors.cursor, most_survivor_regions);

    RegionCursor *old = &self->old.cursor;
    old->taken.count = 0;
    if (old->current)
        region_list_add(&old->taken, old->current);
}

/* ---- After the trace ---- */

/* Records a run of stranded objects, and leaves it to refinement to find what they point to. */
static void adopt_stranded(Evacuation *self, Range run, Log *log) {
    CardTable *cards = &self->regions->cards;
    for (char *object = run.start; object < run.end; object += object_bytes((Object *)object))
        object_starts_record(&cards->starts, object, object_bytes((Object *)object));
    for (char *card = block_start(run.start); card < run.end; card += CARD_BYTES)
        if (*card_table_card(cards, card) != CARD_DIRTY)
            refinement_defer(self->refinement, log, card_table_card(cards, card));
}

/* Makes gaps of all but the stranded objects: the rest are dead or forwarded, and eden's buffers have ragged ends. */
static void salvage(void *context, Region *region) {
    Evacuation *self = context;
    Range used = space_used(&region->space);
    region_make_old(self->regions, region, used.end);
    Log log = {0};
    for (Range rest = used; rest.start < rest.end;) {
        Range hole = mark_bitmap_next_hole(self->stranded, rest);
        if (hole.start > rest.start)
            adopt_stranded(self, (Range){rest.start, hole.start}, &log);
        region_bury(self->regions, hole);
        rest.start = hole.end;
    }
    log_queue_add(&self->refinement->dirty, &log);
    mark_bitmap_clear(self->stranded, used);
}

static void release_regions(Evacuation *self, EvacuationReport *report) {
    Regions *regions = self->regions;
    for (size_t i = 0; i < self->old.cursor.taken.count; i++)
        region_end_on_card(regions, self->old.cursor.taken.items[i]);
    for (size_t i = 0; i < self->examined.count; i++) {
        Region *region = self->examined.items[i];
        Roles roles = region_roles(regions, region);
        report->young_bytes += roles & ROLE_YOUNG ? space_used_bytes(&region->space) : 0;
        report->reclaimed_humongous += (roles & ROLE_SUSPECT) != 0;
        if ((roles & (ROLE_CONDEMNED | ROLE_SUSPECT)) && !(roles & ROLE_STRANDED))
            region_free(regions, region);
    }
    if (self->failed.count > 0)
        region_list_for_each(&self->failed, self->team.gang, salvage, self);
    self->examined.count = self->failed.count = 0;
}

EvacuationReport evacuation_run(Evacuation *self, size_t most_survivor_regions, unsigned tenuring_threshold) {
    TraceTeam *team = &self->team;
    open_destinations(self, most_survivor_regions);
    choose_suspects(self);

    uint64_t start_ns = clock_now_ns();
    host_phase_begin("Merge Heap Roots");
    card_roots_merge(&self->card_roots, &self->examined, team->gang);
    host_phase_next("Evacuate Collection Set");
    evacuation_begin(team, (EvacuationPlan){&self->survivors.base, &self->old.base, self->regions->cards.starts,
                                            tenuring_threshold});
    trace_team_begin(team, &evacuating, self->refinement->collector->encoding);
    trace_team_trace_roots(team, &self->card_roots.source);
    EvacuationReport report = {.trace_ns = clock_now_ns() - start_ns};
    host_phase_next("Post Evacuate Collection Set");
    trace_team_process_weak(team);
    report.result = evacuation_end(team);
    report.scanned_cards = card_roots_finish(&self->card_roots);

    for (unsigned i = 0; i < team->size; i++)
        log_queue_add(&self->refinement->dirty, &worker_of(team->tracers[i])->dirtied);
    release_regions(self, &report);
    host_phase_end();
    return report;
}

/* ---- Setting up ---- */

static Range take_buffer(Destination *destination, unsigned worker, size_t least, size_t wanted) {
    return region_cursor_take(&CONTAINER_OF(destination, RegionDestination, base)->cursor, least, wanted);
}

static void retire_buffer(Destination *destination, unsigned worker, Range filled, Range unused) {
    region_cursor_take_back(&CONTAINER_OF(destination, RegionDestination, base)->cursor, unused);
}

void evacuation_forget_regions(Evacuation *self) {
    region_cursor_reset(&self->survivors.cursor, 0);
    region_cursor_reset(&self->old.cursor, SIZE_MAX);
}

void evacuation_create(Evacuation *self, Refinement *refinement, MarkBitmap *stranded, Gang *gang) {
    Regions *regions = refinement->regions;
    *self = (Evacuation){
        .regions = regions,
        .refinement = refinement,
        .stranded = stranded,
        .team = trace_team_create(gang, sizeof(Worker)),
        .card_roots = card_roots_create(refinement),
        .survivors = {{take_buffer, retire_buffer}, region_cursor_create(regions, REGION_SURVIVOR)},
        .old = {{take_buffer, retire_buffer}, region_cursor_create(regions, REGION_OLD)},
        .examined = region_list_create(regions),
        .failed = region_list_create(regions),
    };
    evacuation_forget_regions(self);
    for (unsigned i = 0; i < self->team.size; i++) {
        Worker *worker = worker_of(self->team.tracers[i]);
        worker->evacuator.map = regions->map;
        worker->evacuation = self;
        worker->refinement = refinement;
    }
}

void evacuation_destroy(Evacuation *self) {
    region_list_destroy(&self->failed);
    region_list_destroy(&self->examined);
    region_list_destroy(&self->old.cursor.taken);
    region_list_destroy(&self->survivors.cursor.taken);
    card_roots_destroy(&self->card_roots);
    trace_team_destroy(&self->team);
}

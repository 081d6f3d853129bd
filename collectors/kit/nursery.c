/* nursery.c: see nursery.h. */
#include "kit/nursery.h"

#include "kit/large_space.h"

/* Small objects' pages are borrowed this many bytes at a time, so that large objects can have the rest. */
#define LOAN_BYTES (256 * KIB)

static Range loan_of(const Work *entry) { return (Range){(char *)entry->object, entry->address}; }

static void set_young(Nursery *self, Range pages, bool is_young) {
    memset((bool *)(self->young.base + (uintptr_t)pages.start / PAGE_BYTES), is_young, range_bytes(pages) / PAGE_BYTES);
}

/* ---- Allocation. The static functions require the lock. ---- */

static Range borrow(Nursery *self, WorkStack *loans, size_t least, size_t wanted) {
    least = align_up(least, PAGE_BYTES);
    size_t allowed = self->budget_bytes - size_min(self->borrowed_bytes, self->budget_bytes);
    if (least > allowed && self->borrowed_bytes > 0)
        return (Range){0};
    wanted = size_max(align_down(size_min(wanted, allowed), PAGE_BYTES), least);
    Range loan = self->mature->type->lend(self->mature, least, wanted);
    if (!loan.start)
        return loan;
    Range span = self->borrowed_bytes ? self->young.span : loan;
    self->young.span = (Range){address_min(span.start, loan.start), address_max(span.end, loan.end)};
    self->borrowed_bytes += range_bytes(loan);
    work_stack_push(loans, (Work){(Object *)loan.start, loan.end});
    set_young(self, loan, true);
    field_log_set_roughly(&self->fields, loan, false);
    return loan;
}

static Range take_young(Nursery *self, size_t least, size_t wanted) {
    if (least >= LARGE_OBJECT_BYTES) {
        char *memory = borrow(self, &self->large_loans, least, least).start;
        return memory ? (Range){memory, memory + least} : (Range){0};
    }
    if (range_bytes(self->unused) < least) {
        Range loan = borrow(self, &self->small_loans, least, LOAN_BYTES);
        if (!loan.start)
            return loan;
        self->unused = loan;
    }
    Range taken = {self->unused.start, self->unused.start + size_min(wanted, range_bytes(self->unused))};
    self->unused.start = taken.end;
    return taken;
}

/* The heap is so full or so fragmented that little but the mature space's holes is left. */
static Range take_old(Nursery *self, const Mutator *mutator, size_t least, size_t wanted) {
    static Metric born_old_bytes = {"born_old_bytes", "bytes", METRIC_COUNTER};
    const MatureSpaceType *type = self->mature->type;
    Range taken = type->allocate ? type->allocate(self->mature, mutator, least, wanted)
                                 : type->take(self->mature, 0, least, wanted);
    if (taken.start) {
        field_log_set_roughly(&self->fields, taken, true);
        host_measure(&born_old_bytes, range_bytes(taken));
    }
    return mature_space_grant(self->mature, taken);
}

Range nursery_take(Nursery *self, const Mutator *mutator, size_t least, size_t wanted) {
    mutex_lock(&self->lock);
    bool is_born_old = self->is_bypassed && least < LARGE_OBJECT_BYTES;
    Range taken = is_born_old ? (Range){0} : take_young(self, least, wanted);
    self->used_bytes += range_bytes(taken);
    bool may_be_old = least == wanted || self->mature->size_classes.count == 0; /* cells make no buffer for any size */
    if (may_be_old && (is_born_old || (!taken.start && self->borrowed_bytes == 0)))
        taken = take_old(self, mutator, least, wanted);
    mutex_unlock(&self->lock);
    return taken;
}

Range nursery_take_cells(Nursery *self, const Mutator *mutator, size_t least, size_t wanted) {
    mutex_lock(&self->lock);
    Range taken = self->is_bypassed ? take_old(self, mutator, least, wanted) : (Range){0};
    mutex_unlock(&self->lock);
    return taken;
}

/* ---- Tracing ---- */

typedef struct NurseryWorker {
    Evacuator evacuator;
    YoungMap young;
    size_t least_adopted_bytes;
    Nursery *nursery;
    Range *cell_buffers; /* by size class, if the mature space has them. They last until that is collected */
} NurseryWorker;

ALWAYS_INLINE NurseryWorker *worker_of(Tracer *tracer) { return CONTAINER_OF(tracer, NurseryWorker, evacuator.tracer); }

ALWAYS_INLINE bool is_young(void *tracer, Object *object) {
    return young_map_contains(&worker_of(tracer)->young, object);
}

/* Returns the first cell of a new buffer for the object's class, or NULL. */
static NEVER_INLINE char *refill_cells(NurseryWorker *self, size_t bytes) {
    MatureSpace *mature = self->nursery->mature;
    CopyLane *lane = &self->evacuator.old;
    if (bytes >= lane->refused_bytes)
        return NULL;
    Range cells = mature->type->take(mature, self->evacuator.tracer.worker, bytes, SIZE_MAX);
    if (!cells.start) {
        lane->refused_bytes = bytes;
        return NULL;
    }
    field_log_set_roughly(&self->nursery->fields, cells, true);
    if (range_bytes(cells) == bytes)
        return cells.start;
    self->cell_buffers[size_class_for(&mature->size_classes, bytes)] = cells;
    return cell_allocate(&mature->size_classes, self->cell_buffers, bytes);
}

/* As promoter_copy. The cell of a worker that loses the race stays empty. */
ALWAYS_INLINE Evacuated copy_to_cell(NurseryWorker *self, Object *object, Mark mark, size_t bytes, Sharing sharing) {
    char *cell = cell_allocate(&self->nursery->mature->size_classes, self->cell_buffers, bytes);
    if (UNLIKELY(!cell) && !(cell = refill_cells(self, bytes)))
        return evacuator_strand(&self->evacuator, object, mark);
    if (!object_forward(object, mark, mark_forwarding_to((Object *)cell), sharing))
        return (Evacuated){object_forwardee(object), NULL};
    self->evacuator.old.copied_bytes += bytes;
    Object *copy = object_move(object, mark, cell, bytes);
    return (Evacuated){copy, copy};
}

/* A large object that survives forwards to itself, until its loan ends. */
ALWAYS_INLINE Object *promote(Tracer *tracer, Slot slot, Object *object, bool has_cells, Sharing sharing) {
    NurseryWorker *self = worker_of(tracer);
    Mark mark = object_mark(object);
    Evacuated evacuated = {object_forwardee_by(object, mark), NULL};
    if (!evacuated.copy) {
        size_t bytes = object_bytes(object);
        if (UNLIKELY(bytes >= self->least_adopted_bytes))
            return object_forward(object, mark, mark | MARK_SELF_FORWARDED, sharing) ? object : NULL;
        evacuated = UNLIKELY(mark & MARK_PINS) ? evacuator_strand(&self->evacuator, object, mark)
                    : has_cells                ? copy_to_cell(self, object, mark, bytes, sharing)
                                               : promoter_copy(&self->evacuator, object, mark, bytes, sharing);
    }
    slot_store(slot, evacuated.copy);
    return evacuated.grey;
}

ALWAYS_INLINE Object *promote_to_buffer(Tracer *tracer, Slot slot, Object *object, Sharing sharing) {
    return promote(tracer, slot, object, false, sharing);
}
ALWAYS_INLINE Object *promote_to_cell(Tracer *tracer, Slot slot, Object *object, Sharing sharing) {
    return promote(tracer, slot, object, true, sharing);
}

DEFINE_TEAM_TRACE(trace_to_buffers, is_young, promote_to_buffer, IGNORE_ANCHORS)
DEFINE_TEAM_TRACE(trace_to_cells, is_young, promote_to_cell, IGNORE_ANCHORS)

static Object *survivor(Tracer *tracer, Object *object) {
    return is_young(tracer, object) ? object_forwardee(object) : object;
}

static const TracePolicy to_buffers = {.wants = is_young, .trace = trace_to_buffers, .survivor = survivor};
static const TracePolicy to_cells = {.wants = is_young, .trace = trace_to_cells, .survivor = survivor};

typedef struct LoggedFields {
    TraceSource source;
    FieldLog *fields;
} LoggedFields;

/* A slot that is in two logs gets the same copy twice. */
static void scan_log(FieldLog *fields, Tracer *tracer, const Log *log) {
    for (size_t i = 0; i < log->count; i++)
        __builtin_prefetch(log->entries[i], 1);
    for (size_t i = log->count; i-- > 0;) {
        Slot slot = {log->entries[i], tracer->encoding};
        field_log_set_roughly(fields, (Range){slot.address, slot.address + 1}, true);
        scan_slot((Scanner){slot.encoding, is_young, tracer_add_edge, tracer, NULL}, slot);
    }
}

static void scan_logs(TraceSource *source, Tracer *tracer, size_t task) {
    FieldLog *fields = CONTAINER_OF(source, LoggedFields, source)->fields;
    for (Log *log; (log = log_queue_take(&fields->logs)) != NULL; native_free(log)) {
        scan_log(fields, tracer, log);
        tracer_drain(tracer); /* while the slots are in the cache */
    }
}

static void retire(Destination *destination, unsigned worker, Range filled, Range unused) {
    if (filled.start < filled.end)
        field_log_set_roughly(&CONTAINER_OF(destination, Nursery, promoter.destination)->fields, filled, true);
    promoter_retire(destination, worker, filled, unused);
}

static CollectionWork promote_survivors(Nursery *self) {
    TraceTeam *team = &self->team;
    size_t class_count = self->mature->size_classes.count;
    for (unsigned i = 0; i < team->size; i++) {
        NurseryWorker *worker = worker_of(team->tracers[i]);
        worker->young = self->young;
        worker->nursery = self;
        worker->cell_buffers = self->cell_buffers + i * class_count;
        worker->least_adopted_bytes = self->mature->type->adopt ? LARGE_OBJECT_BYTES : SIZE_MAX;
    }
    evacuation_begin(team, (EvacuationPlan){.old = &self->promoter.destination});
    trace_team_begin(team, class_count ? &to_cells : &to_buffers, self->mature->owner->encoding);
    field_log_begin_taking(&self->fields);
    size_t task_count = size_min(self->fields.logs.entry_count / LOG_CAPACITY + 1, team->size);
    LoggedFields logged = {{task_count, scan_logs}, &self->fields};
    trace_team_trace_roots(team, &logged.source);
    trace_team_process_weak(team);
    return evacuation_end(team).work;
}

/* ---- Ending the loans ---- */

static void end_loan(Nursery *self, Range loan, bool is_adopted, bool is_large_object) {
    set_young(self, loan, false);
    if (!is_adopted) {
        self->mature->type->take_back(self->mature, loan);
        return;
    }
    self->mature->type->adopt(self->mature, loan, is_large_object);
    field_log_set_roughly(&self->fields, loan, true);
}

/* Returns the bytes of the large objects that stay where they are. */
static size_t end_large_loans(Nursery *self) {
    size_t adopted_bytes = 0;
    for (const Work *entry = self->large_loans.bottom; entry < self->large_loans.top; entry++) {
        bool is_adopted = self->mature->type->adopt && object_mark(entry->object) & MARK_SELF_FORWARDED;
        if (is_adopted) {
            object_unforward(entry->object);
            adopted_bytes += object_bytes(entry->object);
        }
        end_loan(self, loan_of(entry), is_adopted, true);
    }
    work_stack_clear(&self->large_loans);
    return adopted_bytes;
}

static void end_small_loans(Nursery *self, bool are_adopted) {
    for (const Work *entry = self->small_loans.bottom; entry < self->small_loans.top; entry++) {
        if (are_adopted)
            mature_space_grant(self->mature, loan_of(entry));
        end_loan(self, loan_of(entry), are_adopted, false);
    }
    work_stack_clear(&self->small_loans);
}

CollectionWork nursery_evacuate(Nursery *self) {
    host_phase_begin("Evacuate Nursery");
    CollectionWork work = promote_survivors(self);
    work.promoted_bytes += end_large_loans(self);
    end_small_loans(self, work.promotion_failed);
    self->young.span = self->unused = (Range){0};
    self->borrowed_bytes = 0;
    self->used_bytes = 0;
    self->mature->used_bytes += work.promoted_bytes;
    host_phase_end();
    return work;
}

/* ---- The rest of the interface ---- */

static size_t cell_buffers_bytes(const MatureSpace *mature) {
    return (size_t)gang_size(mature->gang) * size_max(mature->size_classes.count, 1) * sizeof(Range);
}

void nursery_watch_survivors(Nursery *self) {
    memset(self->cell_buffers, 0, cell_buffers_bytes(self->mature));
    if (range_bytes(self->mature->survivors) > 0)
        field_log_set_roughly(&self->fields, self->mature->survivors, true);
}

Nursery nursery_create(MatureSpace *mature) {
    Range heap = mature->reservation.range;
    bool *young_pages = native_allocate(MEMORY_COLLECTOR, range_bytes(heap) / PAGE_BYTES);
    return (Nursery){mature,
                     field_log_create(heap, mature->limit_bytes, LOG_SLOTS),
                     trace_team_create(mature->gang, sizeof(NurseryWorker)),
                     {{promoter_take, retire}, mature},
                     young_pages,
                     native_allocate(MEMORY_COLLECTOR, cell_buffers_bytes(mature)),
                     .young.base = (uintptr_t)young_pages - (uintptr_t)heap.start / PAGE_BYTES};
}

void nursery_destroy(Nursery *self) {
    work_stack_destroy(&self->small_loans);
    work_stack_destroy(&self->large_loans);
    native_free(self->young_pages);
    native_free(self->cell_buffers);
    trace_team_destroy(&self->team);
    field_log_destroy(&self->fields);
}

const char *nursery_check_slot(const Nursery *self, Object *holder, Slot slot) {
    bool is_old = !young_map_contains(&self->young, holder);
    if (is_old && field_log_is_armed(&self->fields, slot) && young_map_contains(&self->young, slot_load(slot)))
        return "missing log entry for an old-to-young reference";
    return field_log_check_slot(&self->fields, slot, is_old);
}

/* relocation.c: see relocation.h. Threads race to copy an object, and the first to insert its entry wins. */
#include "relocation.h"

#include "kit/moving.h"

#define SPINS_BEFORE_YIELDING 100

static Metric compacted_pages = {"pages_relocated_in_place", "pages", METRIC_COUNTER};

/* Returns the copy that stands. */
ALWAYS_INLINE Object *insert(const Relocation *self, Forwarding *forwarding, const Object *object, Object *copy) {
    uint64_t key = forwarding_key(forwarding, object);
    uint64_t entry = (uint64_t)((char *)copy - self->base) / OBJECT_ALIGNMENT << FORWARDING_FROM_BITS | key;
    for (size_t probe = forwarding_first_probe(forwarding, key);; probe++) {
        _Atomic uint64_t *place = &forwarding->entries[probe & forwarding->mask];
        uint64_t found = *place;
        if (!found && atomic_compare_exchange_strong(place, &found, entry))
            return copy;
        if (forwarding_entry_has_key(found, key))
            return forwarding_entry_copy(self, found);
    }
}

/* For a reader of the page. NULL if there is no room. */
ALWAYS_INLINE Object *copy_out(Relocation *self, Forwarding *forwarding, Object *object, size_t bytes, Range *buffer) {
    char *memory = copy_memory_take(&self->heap->segments, buffer, bytes);
    return memory ? insert(self, forwarding, object, object_move(object, object_mark(object), memory, bytes)) : NULL;
}

/* ---- Closing a page ---- */

/* The caller counts itself out again, whatever the answer. */
static bool begin_reading(Forwarding *forwarding) {
    forwarding->reader_count++;
    return !forwarding->is_closed;
}

/* True if the caller has closed it, and now has it to itself. */
static bool close_page(Forwarding *forwarding) {
    if (atomic_exchange(&forwarding->is_closed, true))
        return false;
    for (unsigned spins = 0; forwarding->reader_count > 0; spins++) {
        if (spins < SPINS_BEFORE_YIELDING)
            spin_pause();
        else
            yield_processor();
    }
    return true;
}

/* Slides what has not been copied out to the start of the page, and offers the rest of it for other pages' objects. */
static void compact_in_place(Relocation *self, Forwarding *forwarding) {
    char *top = forwarding->objects.start;
    FOR_EACH_MARKED(object, &self->heap->marker, forwarding->objects) {
        if (forwarding_find(self, forwarding, object))
            continue;
        size_t bytes = object_bytes(object);
        insert(self, forwarding, object, object_move(object, object_mark(object), top, bytes));
        top += bytes;
    }
    segment_reopen(&self->heap->segments, forwarding->page, top, FOR_COPIES);
    host_measure(&compacted_pages, 1);
}

/* For a thread that could not copy an object. Afterwards all have their entries. */
static void finish_without_room(Relocation *self, Forwarding *forwarding) {
    if (close_page(forwarding)) {
        compact_in_place(self, forwarding);
        forwarding->is_done = true;
    }
    gang_await(&forwarding->is_done);
}

/* ---- Moving ---- */

Object *relocation_move(Relocation *self, Forwarding *forwarding, Object *object) {
    Object *copy = NULL;
    if (begin_reading(forwarding)) {
        size_t bytes = object_bytes(object);
        copy = copy_out(self, forwarding, object, bytes, NULL);
        if (copy && host_current_mutator())
            host_measure(&metric_relocated_by_mutators_bytes, bytes);
    }
    forwarding->reader_count--;
    if (copy || (copy = forwarding_find(self, forwarding, object)) != NULL)
        return copy;
    uint64_t start_ns = clock_now_ns();
    finish_without_room(self, forwarding);
    host_report_stall("Relocation Stall", start_ns);
    return forwarding_find(self, forwarding, object);
}

static bool copy_all_out(Relocation *self, Forwarding *forwarding, Range *buffer) {
    FOR_EACH_MARKED(object, &self->heap->marker, forwarding->objects)
        if (!forwarding_find(self, forwarding, object) &&
            !copy_out(self, forwarding, object, object_bytes(object), buffer))
            return false;
    return true;
}

void relocation_empty_page(Relocation *self, Segment *page, Range *copy_buffer) {
    Forwarding *forwarding = self->by_granule[page - self->heap->segments.all];
    host_measure(&metric_relocated_bytes, page->live_bytes);
    bool is_empty = begin_reading(forwarding) && copy_all_out(self, forwarding, copy_buffer);
    forwarding->reader_count--;
    if (is_empty && close_page(forwarding)) {
        concurrent_heap_free(self->heap, page);
        forwarding->is_done = true;
    }
    finish_without_room(self, forwarding);
}

/* ---- The tables ---- */

static void cover(Relocation *self, Range objects, Forwarding *forwarding) {
    const Segments *segments = &self->heap->segments;
    for (size_t i = granule_index(segments, objects.start); i <= granule_index(segments, objects.end - 1); i++)
        self->by_granule[i] = forwarding;
}

void relocation_reset(Relocation *self) {
    while (self->count > 0) {
        Forwarding *forwarding = self->all[--self->count];
        cover(self, forwarding->objects, NULL);
        native_free(forwarding);
    }
}

/* A table is at most two thirds full. */
void relocation_install(Relocation *self) {
    const SegmentList *pages = &self->heap->relocating;
    for (; self->count < pages->count; self->count++) {
        Segment *page = pages->items[self->count];
        Range used = segment_used(page);
        size_t objects = 0;
        FOR_EACH_MARKED(object, &self->heap->marker, used)
            objects++;
        unsigned shift = (unsigned)__builtin_clzll(objects + objects / 2);
        size_t capacity = (size_t)1 << (64 - shift);
        Forwarding *forwarding = native_allocate(MEMORY_COLLECTOR, sizeof *forwarding + capacity * sizeof(uint64_t));
        *forwarding = (Forwarding){page, used, shift, capacity - 1};
        cover(self, forwarding->objects, self->all[self->count] = forwarding);
    }
}

Relocation relocation_create(ConcurrentHeap *heap) {
    const Segments *segments = &heap->segments;
    size_t bytes = segments->granule_count * sizeof(Forwarding *);
    return (Relocation){heap, segments->range.start, segments->shift, native_allocate(MEMORY_COLLECTOR, bytes),
                        native_allocate(MEMORY_COLLECTOR, bytes)};
}

void relocation_destroy(Relocation *self) {
    relocation_reset(self);
    native_free(self->by_granule);
    native_free(self->all);
}

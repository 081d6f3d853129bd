/* segments.c: see segments.h. The lowest free granules are used first, which keeps the resident ones in use. */
#include "kit/segments.h"

#define ADDRESSES_PER_BYTE 3
#define ADDRESSES_PER_UNMOVABLE_BYTE 16
#define FEWEST_GRANULES 8

size_t granule_bytes_for(size_t heap_bytes, size_t count, size_t least, size_t most) {
    size_t bytes = least;
    while (bytes < most && heap_bytes / bytes > count)
        bytes *= 2;
    return bytes;
}

bool segments_create(Segments *self, const HeapConfig *config, SegmentSizes sizes, const char **error) {
    self->sizes = sizes;
    self->shift = (unsigned)__builtin_ctzll(sizes.granule_bytes);
    self->most_used = config->max_bytes >> self->shift;
    if (self->most_used < FEWEST_GRANULES) {
        *error = "Too small maximum heap";
        return false;
    }
    HeapConfig addresses = *config;
    size_t most_per_byte = sizes.large_objects_never_move ? ADDRESSES_PER_UNMOVABLE_BYTE : ADDRESSES_PER_BYTE;
    addresses.max_bytes = align_down(
        reservation_bytes_between(config, ADDRESSES_PER_BYTE * config->max_bytes, most_per_byte * config->max_bytes),
        sizes.granule_bytes);
    if (!reservation_create_uncommitted(&self->reservation, &addresses, error))
        return false;
    char *start = (char *)align_up((uintptr_t)self->reservation.range.start, sizes.granule_bytes);
    self->granule_count = (size_t)(self->reservation.range.end - start) >> self->shift;
    self->most_used = size_min(self->most_used, self->granule_count);
    self->range = (Range){start, start + granules_bytes(self, self->granule_count)};
    self->touched = start;
    self->all = native_allocate(MEMORY_COLLECTOR, self->granule_count * sizeof(Segment));
    reservation_pretouch_start(&self->reservation, config->initial_bytes);
    return true;
}

void segments_destroy(Segments *self) {
    native_free(self->all);
    reservation_destroy(&self->reservation);
}

/* A change in what is used, other than by a mutator's allocation. */
static void count_freed(Segments *self, ptrdiff_t bytes) {
    self->used_bytes -= (size_t)bytes;
    if (!self->is_in_collection)
        host_report_freed(bytes);
}

/* ---- Opening. These require the lock ---- */

/* The highest free granule below `*index` that is resident, which is left in `*index`. False if there is none. */
static bool give_back_one(Segments *self, size_t *index) {
    while (*index > self->lowest_free) {
        Segment *granule = &self->all[--*index];
        if (!granule->head && granule->is_resident) {
            pages_give_back(granule_range(self, *index));
            granule->is_resident = false;
            self->resident_count--;
            return true;
        }
    }
    return false;
}

static Segment *open_run(Segments *self, size_t first, size_t count, SizeClass size_class, Filling filling) {
    Segment *segment = &self->all[first];
    segment->top = segment->start = granule_range(self, first).start;
    segment->end = segment->start + granules_bytes(self, count);
    address_space_commit((Range){segment->start, segment->end});
    segment->epoch = self->epoch;
    segment->size_class = size_class;
    segment->filling = filling;
    for (Segment *granule = segment; granule < segment + count; granule++) {
        granule->head = segment;
        self->resident_count += !granule->is_resident;
        granule->is_resident = true;
    }
    self->used_count += count;
    self->peak_count = size_max(self->peak_count, self->used_count);
    self->opened_count += filling == FOR_MUTATORS ? count : 0;
    self->high_water = size_max(self->high_water, first + count);
    return segment;
}

static size_t first_free(Segments *self) {
    while (self->lowest_free < self->granule_count && self->all[self->lowest_free].head)
        self->lowest_free++;
    return self->lowest_free;
}

static bool may_open(const Segments *self, const Mutator *mutator, size_t count) {
    if (mutator && self->claimant && self->claimant != mutator)
        return false;
    return count + (mutator ? self->reserved_count : 0) <= segments_free_count(self);
}

/* The first granule of the lowest such run, or `granule_count`. */
static size_t find_run(Segments *self, size_t count) {
    for (size_t index = first_free(self), run = 0; index < self->granule_count; index++) {
        run = self->all[index].head ? 0 : run + 1;
        if (run == count)
            return index + 1 - count;
    }
    return self->granule_count;
}

/* With no mutator, it is for copies. */
static Segment *open_segment(Segments *self, const Mutator *mutator, size_t count, SizeClass size_class) {
    size_t first = may_open(self, mutator, count) ? find_run(self, count) : self->granule_count;
    if (first == self->granule_count)
        return NULL;
    Segment *segment = open_run(self, first, count, size_class, mutator ? FOR_MUTATORS : FOR_COPIES);
    for (size_t next = self->high_water; self->resident_count > self->most_used && give_back_one(self, &next);)
        continue;
    return segment;
}

/* ---- Allocation ---- */

static Range bump(Segment *segment, size_t least, size_t wanted) {
    for (char *top = segment ? segment->top : NULL; segment && (size_t)(segment->end - top) >= least;) {
        char *end = top + size_min(wanted, (size_t)(segment->end - top));
        if (atomic_compare_exchange_weak(&segment->top, &top, end))
            return (Range){top, end};
    }
    return (Range){0};
}

static SizeClass size_class_of(const Segments *self, size_t bytes) {
    const size_t *most = self->sizes.most_object_bytes;
    return bytes <= most[SIZE_SMALL] ? SIZE_SMALL : bytes <= most[SIZE_MEDIUM] ? SIZE_MEDIUM : SIZE_LARGE;
}

static Range take_large(Segments *self, const Mutator *mutator, size_t bytes) {
    mutex_lock(&self->lock);
    Range memory = bump(open_segment(self, mutator, granules_to_hold(self, bytes), SIZE_LARGE), bytes, bytes);
    mutex_unlock(&self->lock);
    return memory;
}

static Range take(Segments *self, const Mutator *mutator, size_t least, size_t wanted) {
    SizeClass size_class = size_class_of(self, least);
    if (size_class == SIZE_LARGE)
        return take_large(self, mutator, least);
    Segment *_Atomic *cursor = &self->cursors[mutator ? FOR_MUTATORS : FOR_COPIES][size_class];
    Range memory = bump(*cursor, least, wanted);
    if (memory.start)
        return memory;
    mutex_lock(&self->lock);
    memory = bump(*cursor, least, wanted); /* another thread may have opened one */
    size_t count = size_class == SIZE_SMALL ? 1 : self->sizes.medium_granules;
    Segment *opened = memory.start ? NULL : open_segment(self, mutator, count, size_class);
    if (opened) {
        memory = bump(opened, least, wanted);
        *cursor = opened;
    }
    mutex_unlock(&self->lock);
    /* A heap that has no room for a medium segment may still have room for the object. */
    return !memory.start && size_class == SIZE_MEDIUM && mutator ? take_large(self, mutator, least) : memory;
}

Range segments_take(Segments *self, const Mutator *mutator, size_t least, size_t wanted) {
    Range memory = take(self, mutator, least, wanted);
    self->used_bytes += range_bytes(memory);
    return memory;
}

Range segments_take_for_copies(Segments *self, size_t least, size_t wanted) {
    Range memory = take(self, NULL, least, wanted);
    count_freed(self, -(ptrdiff_t)range_bytes(memory));
    return memory;
}

Range segments_claim_untouched(Segments *self) {
    char *start = self->touched;
    size_t ahead = size_min(self->high_water + 2, self->most_used);
    Range page = {start, address_min(start + HUGE_PAGE_BYTES, self->range.end)};
    bool is_due = start < granule_range(self, ahead).start;
    return is_due && atomic_compare_exchange_strong(&self->touched, &start, page.end) ? page : (Range){0};
}

/* ---- Freeing ---- */

static void cut_back(Segments *self, Segment *segment, char *top) {
    if (self->reservation.poisons && top < segment->top)
        pages_poison((Range){top, segment->top});
    count_freed(self, segment->top - top);
    segment->top = top;
}

void segment_free(Segments *self, Segment *segment) {
    cut_back(self, segment, segment->start);
    mutex_lock(&self->lock);
    size_t count = granules_to_hold(self, segment_bytes(segment));
    for (size_t i = 0; i < count; i++)
        segment[i].head = NULL;
    self->used_count -= count;
    self->lowest_free = size_min(self->lowest_free, (size_t)(segment - self->all));
    mutex_unlock(&self->lock);
}

void segment_reopen(Segments *self, Segment *segment, char *top, Filling filling) {
    cut_back(self, segment, top);
    mutex_lock(&self->lock);
    segment->epoch = self->epoch;
    segment->filling = filling;
    self->cursors[filling][segment->size_class] = segment;
    mutex_unlock(&self->lock);
}

void segments_give_back(Segments *self, size_t count) {
    size_t next = self->granule_count;
    for (bool has_more = true; has_more;) {
        mutex_lock(&self->lock);
        next = size_min(next, self->high_water);
        has_more = self->resident_count > count && give_back_one(self, &next);
        mutex_unlock(&self->lock);
    }
}

/* ---- The whole heap ---- */

bool segments_hold(const Segments *self, const void *address) {
    const Segment *segment = range_contains(self->range, address) ? segment_at(self, address) : NULL;
    return segment && range_contains(segment_used(segment), address);
}

SegmentList segment_list_create(const Segments *self) {
    return (SegmentList){native_resize(MEMORY_COLLECTOR, NULL, self->granule_count * sizeof(Segment *))};
}

void segments_list(Segments *self, SegmentList *list, uint64_t before_epoch) {
    list->count = 0;
    mutex_lock(&self->lock);
    for (Segment *granule = self->all; granule < self->all + self->high_water; granule++)
        if (granule->head == granule && granule->epoch < before_epoch)
            list->items[list->count++] = granule;
    mutex_unlock(&self->lock);
}

void segments_begin_epoch(Segments *self) {
    self->epoch++;
    for (int size_class = SIZE_SMALL; size_class < SIZE_LARGE; size_class++)
        self->cursors[FOR_MUTATORS][size_class] = self->cursors[FOR_COPIES][size_class] = NULL;
}

Segment *segments_open_at(Segments *self, size_t granule) { return open_run(self, granule, 1, SIZE_SMALL, FOR_COPIES); }

bool segments_lack_only_a_run(Segments *self, size_t bytes) {
    size_t count = granules_to_hold(self, bytes);
    return count > 1 && count + self->reserved_count <= segments_free_count(self) &&
           find_run(self, count) == self->granule_count;
}

void segment_move(Segments *self, Segment *from, Range objects) {
    size_t count = granules_to_hold(self, segment_bytes(from));
    SizeClass size_class = from->size_class;
    self->used_bytes -= range_bytes(segment_used(from));
    from->top = from->start; /* so that what has moved here is not poisoned */
    segment_free(self, from);
    if (range_bytes(objects) == 0)
        return;
    open_run(self, granule_index(self, objects.start), count, size_class, FOR_COPIES)->top = objects.end;
    self->used_bytes += range_bytes(objects);
}

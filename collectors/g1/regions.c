/* regions.c: see regions.h. Young regions are taken from the top of the capacity and all else from the bottom of the
 * heap, which keeps long-lived regions together and leaves runs free for humongous objects. */
#include "regions.h"

#include "kit/metrics.h"

#include <string.h>

#define LEAST_REGION_COUNT 4

bool regions_create(Regions *regions, const HeapConfig *config, size_t region_bytes, const char **error) {
    size_t count = config->max_bytes / region_bytes;
    if (count < LEAST_REGION_COUNT) {
        *error = "Too small maximum heap";
        return false;
    }
    HeapConfig padded = *config; /* a reservation is aligned only to a huge page */
    padded.max_bytes = count * region_bytes + align_down(region_bytes - 1, HUGE_PAGE_BYTES);
    Reservation *reservation = &regions->reservation;
    if (!reservation_create_uncommitted(reservation, &padded, error))
        return false;
    reservation->pretouches = false; /* its spaces would all do so at once */
    regions->pretouches = config->pretouching;
    reservation->unclaimed.start = (char *)align_up((uintptr_t)reservation->range.start, region_bytes);

    regions->map = (RegionMap){reservation->unclaimed.start, count, (unsigned)__builtin_ctzll(region_bytes),
                               native_allocate(MEMORY_COLLECTOR, (count + 1) * sizeof(Roles))};
    regions->all = native_allocate(MEMORY_COLLECTOR, (count + 1) * sizeof(Region));
    regions->kinds = native_allocate(MEMORY_COLLECTOR, (count + 1) * sizeof(RegionKind));
    regions->kind_counts[REGION_FREE] = count;
    regions->lowest_with_role = regions_range(regions).end;
    regions->cards = card_table_create(regions_range(regions), regions_range(regions));
    regions->marks = mark_bitmap_create(regions_range(regions));
    FOR_EACH_REGION(region, regions) {
        region->space = space_create(reservation, region_bytes);
        space_set_capacity(&region->space, region_bytes);
        region->snapshot_top = region->marked_top = region_start(region);
    }
    regions_resize(regions, size_max(regions_to_hold(regions, config->initial_bytes), 1));
    return true;
}

void regions_destroy(Regions *regions) {
    FOR_EACH_REGION(region, regions) {
        remembered_set_clear(&region->remembered);
    }
    mark_bitmap_destroy(&regions->marks);
    card_table_destroy(&regions->cards);
    native_free(regions->kinds);
    native_free(regions->all);
    native_free(regions->map.roles);
    reservation_destroy(&regions->reservation);
}

/* ---- Kinds ---- */

static Region *region_of_entry(const Regions *regions, const RegionKind *entry) {
    return entry ? &regions->all[entry - regions->kinds] : NULL;
}

Region *regions_next(const Regions *regions, RegionKind kind, const Region *from) {
    size_t index = (size_t)(from - regions->all);
    return region_of_entry(regions, memchr(&regions->kinds[index], kind, regions->map.count - index));
}

/* Requires the lock. */
static void set_kind(Regions *regions, Region *region, RegionKind kind) {
    space_commit(&region->space, region->space.extent.end);
    regions->kind_counts[region_kind(regions, region)]--;
    regions->kind_counts[kind]++;
    regions->used_bytes[region_kind(regions, region)] -= space_used_bytes(&region->space);
    regions->used_bytes[kind] += space_used_bytes(&region->space);
    regions->kinds[region - regions->all] = kind;
    regions->capacity = size_max(regions->capacity, regions_used_count(regions));
    region->is_touched = true;
}

void region_set_roles(Regions *regions, const Region *region, Roles roles) {
    char *lowest = regions->lowest_with_role;
    while (roles && region_start(region) < lowest &&
           !atomic_compare_exchange_weak(&regions->lowest_with_role, &lowest, region_start(region)))
        continue;
    __atomic_store_n(&regions->map.roles[region - regions->all], roles, __ATOMIC_RELAXED);
}

void regions_review_roles(Regions *regions) {
    size_t lowest = region_map_index(&regions->map, regions->lowest_with_role);
    while (lowest < regions->map.count && !regions->map.roles[lowest])
        lowest++;
    regions->lowest_with_role = regions->map.start + regions_bytes(regions, lowest);
}

/* Gives a region the cards and roles that go with a new kind. */
static void furnish(Regions *regions, Region *region, RegionKind kind) {
    bool is_young = kind < REGION_OLD;
    side_table_fill(&regions->cards.cards, region->space.extent, sizeof(Card), is_young ? CARD_YOUNG : CARD_CLEAN);
    region_set_roles(regions, region, is_young ? ROLE_YOUNG | ROLE_TRACKED : 0);
}

static void set_top(Regions *regions, Region *region, char *top) {
    regions->used_bytes[region_kind(regions, region)] += (size_t)(top - region->space.top);
    space_set_top(&region->space, top);
}

/* ---- Lists ---- */

RegionList region_list_create(const Regions *regions) {
    return (RegionList){.items = native_resize(MEMORY_COLLECTOR, NULL, regions->map.count * sizeof(Region *))};
}

typedef struct ListJob {
    Job job;
    Region **items;
    void (*act)(void *context, Region *region);
    void *context;
} ListJob;

static void act_on_item(Job *job, unsigned worker, size_t task) {
    const ListJob *self = CONTAINER_OF(job, ListJob, job);
    self->act(self->context, self->items[task]);
}

void region_list_for_each(const RegionList *list, Gang *gang, void (*act)(void *context, Region *region),
                          void *context) {
    ListJob job = {{.task_count = list->count, .do_task = act_on_item}, list->items, act, context};
    gang_run(gang, &job.job);
}

/* ---- Allocation ---- */

RegionCursor region_cursor_create(Regions *regions, RegionKind kind) {
    return (RegionCursor){regions, kind, .taken = region_list_create(regions)};
}

void region_cursor_reset(RegionCursor *cursor, size_t limit) {
    cursor->current = NULL;
    cursor->taken.count = 0;
    cursor->limit = limit;
}

static Region *highest_free_below(const Regions *regions, size_t index) {
    return region_of_entry(regions, memrchr(regions->kinds, REGION_FREE, index));
}

static Region *find_free(const Regions *regions, RegionKind kind) {
    bool is_at_capacity = regions_used_count(regions) == regions->capacity;
    if (kind == REGION_OLD || (kind == REGION_SURVIVOR && is_at_capacity))
        return regions_next(regions, REGION_FREE, regions->all);
    return is_at_capacity ? NULL : highest_free_below(regions, regions->capacity);
}

/* Moves on from a full region, unless another thread has. False if there is nowhere to go. */
static bool advance(RegionCursor *cursor, const Region *full) {
    Regions *regions = cursor->regions;
    mutex_lock(&regions->lock);
    bool may_take = cursor->current == full && cursor->taken.count < cursor->limit;
    Region *next = may_take ? find_free(regions, cursor->kind) : NULL;
    if (next) {
        set_kind(regions, next, cursor->kind);
        furnish(regions, next, cursor->kind);
        region_list_add(&cursor->taken, next);
        cursor->current = next;
    }
    mutex_unlock(&regions->lock);
    return cursor->current != full;
}

Range region_cursor_take(RegionCursor *cursor, size_t least, size_t wanted) {
    for (;;) {
        Region *region = cursor->current;
        Range range = region ? space_take(&region->space, least, wanted) : (Range){0};
        if (range.start || !advance(cursor, region)) {
            cursor->regions->used_bytes[cursor->kind] += range_bytes(range);
            return range;
        }
    }
}

void region_cursor_take_back(RegionCursor *cursor, Range unused) {
    Regions *regions = cursor->regions;
    if (range_bytes(unused) && space_take_back(&region_at(regions, unused.start)->space, unused))
        regions->used_bytes[cursor->kind] -= range_bytes(unused);
    else
        gap_format(unused, cursor->kind == REGION_OLD ? &regions->cards.starts : NULL);
}

static Region *find_run(const Regions *regions, size_t count) {
    size_t length = 0;
    FOR_EACH_REGION(last, regions) {
        length = region_kind(regions, last) == REGION_FREE ? length + 1 : 0;
        if (length == count)
            return last - (count - 1);
    }
    return NULL;
}

bool regions_lack_only_a_run(const Regions *regions, size_t bytes) {
    size_t count = regions_to_hold(regions, bytes);
    return count > 1 && count <= regions_free_count(regions) && !find_run(regions, count);
}

/* Requires the lock. */
static void claim_run(Regions *regions, Region *first, size_t count) {
    for (Region *region = first; region < first + count; region++)
        set_kind(regions, region, region == first ? REGION_HUMONGOUS : REGION_CONTINUATION);
}

/* For a run that has been claimed. Returns the padding after the object. */
static ptrdiff_t furnish_humongous(Regions *regions, Range object) {
    Region *last = region_at(regions, object.end - 1);
    for (Region *region = region_at(regions, object.start); region <= last; region++) {
        furnish(regions, region, REGION_HUMONGOUS);
        set_top(regions, region, address_min(object.end, region->space.extent.end));
    }
    object_starts_record(&regions->cards.starts, object.start, range_bytes(object));
    region_end_on_card(regions, last);
    return last->space.top - object.end;
}

char *regions_allocate_humongous(Regions *regions, size_t bytes, Roles roles) {
    size_t count = regions_to_hold(regions, bytes);
    mutex_lock(&regions->lock);
    Region *first = regions_used_count(regions) + count <= regions->capacity ? find_run(regions, count) : NULL;
    if (first)
        claim_run(regions, first, count);
    mutex_unlock(&regions->lock);
    if (!first)
        return NULL;
    char *memory = region_start(first);
    host_report_freed(-furnish_humongous(regions, (Range){memory, memory + bytes}));
    region_set_roles(regions, first, roles);
    return memory;
}

void regions_prepare_to_receive(Regions *regions, RegionKind kind, size_t count) {
    mutex_lock(&regions->lock);
    for (Region *region = NULL; count > 0; count--) {
        region = kind == REGION_OLD
                     ? regions_next(regions, REGION_FREE, region ? region + 1 : regions->all)
                     : highest_free_below(regions, region ? (size_t)(region - regions->all) : regions->capacity);
        if (!region || !address_space_prepare(region->space.extent))
            break;
        region->is_touched = true;
    }
    mutex_unlock(&regions->lock);
}

/* ---- Changing regions ---- */

void region_end_on_card(Regions *regions, Region *region) {
    Range rest = {region->space.top, block_ceiling(region->space.top)};
    gap_format(rest, &regions->cards.starts);
    set_top(regions, region, rest.end);
}

void region_bury(Regions *regions, Range dead) {
    if (regions->reservation.poisons)
        pages_poison(dead);
    gap_format(dead, &regions->cards.starts);
}

void region_untrack(Regions *regions, Region *region) {
    remembered_set_clear(&region->remembered);
    region_set_roles(regions, region, 0);
}

static void convert(Regions *regions, Region *region, RegionKind kind, char *top) {
    region_untrack(regions, region);
    set_top(regions, region, top);
    region->snapshot_top = region_start(region);
    region->unrebuilt = (Range){0};
    mutex_lock(&regions->lock);
    set_kind(regions, region, kind);
    mutex_unlock(&regions->lock);
}

void region_make_old(Regions *regions, Region *region, char *top) {
    convert(regions, region, REGION_OLD, top);
    furnish(regions, region, REGION_OLD);
    region_end_on_card(regions, region);
}

void region_free(Regions *regions, Region *region) {
    bool is_humongous = region_kind(regions, region) == REGION_HUMONGOUS;
    do
        convert(regions, region, REGION_FREE, region_start(region));
    while (is_humongous && region_kind(regions, ++region) == REGION_CONTINUATION);
}

void regions_move(Regions *regions, Region *from, Range objects) {
    bool is_humongous = region_kind(regions, from) == REGION_HUMONGOUS;
    size_t count = 0;
    do { /* emptied first, or freeing would poison what has moved here */
        regions->used_bytes[region_kind(regions, from + count)] -= space_used_bytes(&from[count].space);
        from[count].space.top = region_start(from + count);
    } while (region_kind(regions, from + ++count) == REGION_CONTINUATION);
    region_free(regions, from);

    Region *to = region_at(regions, objects.start);
    if (is_humongous) {
        claim_run(regions, to, count);
        furnish_humongous(regions, objects);
    } else if (range_bytes(objects) > 0) {
        region_make_old(regions, to, objects.end);
    }
}

void regions_resize(Regions *regions, size_t capacity) {
    capacity = size_clamp(capacity, regions_used_count(regions), regions->map.count);
    bool shrinks = capacity < regions->capacity;
    regions->capacity = capacity;
    for (Region *region = regions->all; regions->pretouches && region < regions->all + capacity; region++) {
        if (!region->is_touched)
            pages_touch(region->space.extent);
        region->is_touched = true;
    }
    for (size_t i = capacity; shrinks && i < regions->map.count; i++) {
        Region *region = &regions->all[i];
        if (region->is_touched && region_kind(regions, region) == REGION_FREE) {
            pages_give_back(region->space.extent);
            region->is_touched = false;
        }
    }
}

/* The room above a tenured region's objects is lost until the region is collected. */
void regions_report_fragmentation(const Regions *regions) {
    size_t scattered_bytes = 0;
    for (unsigned kind = REGION_OLD; kind < REGION_KIND_COUNT; kind++)
        scattered_bytes += regions_bytes(regions, regions->kind_counts[kind]) - regions->used_bytes[kind];
    size_t free_bytes = regions_bytes(regions, regions->capacity - regions_used_count(regions));
    report_fragmentation(scattered_bytes, scattered_bytes + free_bytes);
}

/* regions.h: G1's heap, a row of equal regions, and the tables that lie beside it.
 *
 * Invariants. An old region is a run of objects and gaps, all recorded in the card table's object starts, and between
 * pauses it ends on a card. So does a humongous object, which has a run of regions to itself. A survivor region is a
 * run of objects and gaps too. The cards of young regions are CARD_YOUNG, and those of free ones mean nothing. */
#pragma once

#include "kit/card_table.h"
#include "kit/remembered_set.h"
#include "kit/space.h"

typedef enum __attribute__((packed)) RegionKind {
    REGION_FREE,
    REGION_EDEN,
    REGION_SURVIVOR,
    REGION_OLD,
    REGION_HUMONGOUS,    /* where a humongous object starts */
    REGION_CONTINUATION, /* where it goes on */
    REGION_KIND_COUNT,
} RegionKind;

/* What a pointer into a region means to whoever finds one. Most old regions have no role at all. */
typedef uint8_t Roles;
enum {
    ROLE_TRACKED = 1 << 0,    /* it has a remembered set */
    ROLE_REBUILDING = 1 << 1, /* which is not yet complete */
    ROLE_YOUNG = 1 << 2,
    /* Only inside a pause: */
    ROLE_CONDEMNED = 1 << 3,
    ROLE_STRANDED = 1 << 4, /* condemned, but it holds an object that there was no room to copy */
    ROLE_SUSPECT = 1 << 5,  /* humongous, and to be freed unless a reference to it turns up */
};

typedef struct Region {
    char *snapshot_top; /* what lies below this was old when marking began, and lives only if it is marked */
    size_t live_bytes;  /* as of the last Remark */
    Range unrebuilt;    /* what the cycle has yet to scrub and scan */
    char *marked_top;   /* no mark lies above this */
    char *scanned_top;  /* in a pause that scans its cards, where its objects ended at the start; otherwise NULL */
    bool is_touched;    /* its pages may be in memory */
    Space space;
    RememberedSet remembered; /* the cards of other regions, not young ones, that may point into it */
} Region;

/* All that it takes to find an address's roles. A worker keeps a copy. */
typedef struct RegionMap {
    char *start;
    size_t count;
    unsigned shift;
    Roles *roles; /* entry `count`, here and among the regions, stands for null and all else outside the heap */
} RegionMap;

typedef struct Regions {
    RegionMap map;
    Region *all;
    Reservation reservation;
    bool pretouches;
    CardTable cards;
    MarkBitmap marks;
    bool marks_are_final; /* from Remark to Cleanup, when dead objects may be unreadable and are not yet gaps */

    Mutex lock; /* guards the kinds. It is taken once for a region, never for an object or a buffer */
    RegionKind *kinds;
    size_t kind_counts[REGION_KIND_COUNT];
    char *_Atomic lowest_with_role; /* no region below this has a role */
    _Atomic size_t capacity;        /* the heap's present size, in regions. At least as many as are in use */
    _Atomic size_t used_bytes[REGION_KIND_COUNT];
} Regions;

/* On failure, returns false and points `error` at a message for the user. */
bool regions_create(Regions *regions, const HeapConfig *config, size_t region_bytes, const char **error);
void regions_destroy(Regions *regions);

/* ---- Looking things up ---- */

ALWAYS_INLINE size_t region_map_index(const RegionMap *map, const void *address) {
    return size_min(((uintptr_t)address - (uintptr_t)map->start) >> map->shift, map->count);
}
ALWAYS_INLINE Roles roles_at(const RegionMap *map, const void *address) {
    return __atomic_load_n(&map->roles[region_map_index(map, address)], __ATOMIC_RELAXED);
}
ALWAYS_INLINE Region *region_at(const Regions *regions, const void *address) {
    return &regions->all[region_map_index(&regions->map, address)];
}

#define FOR_EACH_REGION(region, regions) \
    for (Region * (region) = (regions)->all; (region) < (regions)->all + (regions)->map.count; (region)++)

static inline size_t regions_bytes(const Regions *regions, size_t count) { return count << regions->map.shift; }
static inline size_t regions_to_hold(const Regions *regions, size_t bytes) {
    return (bytes + regions_bytes(regions, 1) - 1) >> regions->map.shift;
}
static inline Range regions_range(const Regions *regions) {
    return (Range){regions->map.start, regions->map.start + regions_bytes(regions, regions->map.count)};
}
static inline bool regions_is_humongous_size(const Regions *regions, size_t bytes) {
    return bytes > regions_bytes(regions, 1) / 2;
}
static inline size_t regions_free_count(const Regions *regions) { return regions->kind_counts[REGION_FREE]; }
static inline size_t regions_used_count(const Regions *regions) {
    return regions->map.count - regions_free_count(regions);
}
static inline size_t regions_young_count(const Regions *regions) {
    return regions->kind_counts[REGION_EDEN] + regions->kind_counts[REGION_SURVIVOR];
}

static inline char *region_start(const Region *region) { return region->space.extent.start; }
static inline RegionKind region_kind(const Regions *regions, const Region *region) {
    return regions->kinds[region - regions->all];
}
static inline bool region_is_tenured(const Regions *regions, const Region *region) {
    return region_kind(regions, region) >= REGION_OLD;
}
static inline Roles region_roles(const Regions *regions, const Region *region) {
    return roles_at(&regions->map, region_start(region));
}
void region_set_roles(Regions *regions, const Region *region, Roles roles);

/* A range that holds every region with a role. Young regions are taken from the top, so it is usually short. */
static inline Range regions_with_roles(const Regions *regions) {
    return (Range){regions->lowest_with_role, regions_range(regions).end};
}

/* Shortens that range as far as it can, at the end of a pause. */
void regions_review_roles(Regions *regions);

/* The first region of a kind at or after `from`, or NULL. */
Region *regions_next(const Regions *regions, RegionKind kind, const Region *from);

/* Where a scan of the region must step over unmarked objects. */
static inline Unswept region_unswept(const Regions *regions, const Region *region) {
    char *start = region_start(region);
    return (Unswept){&regions->marks, {start, regions->marks_are_final ? region->snapshot_top : start}};
}

/* Remembered sets know a card by its number, and logs by its entry in the card table. */
ALWAYS_INLINE size_t regions_card_number(const Regions *regions, const char *address) {
    return (size_t)(address - regions->map.start) / CARD_BYTES;
}
ALWAYS_INLINE char *regions_numbered_card(const Regions *regions, size_t number) {
    return regions->map.start + number * CARD_BYTES;
}
ALWAYS_INLINE char *regions_logged_card(const Regions *regions, const Card *card) {
    return (char *)(((uintptr_t)card - regions->cards.cards.base) << CARD_SHIFT);
}

/* ---- Lists ---- */

/* Has room for every region. */
typedef struct RegionList {
    Region **items;
    _Atomic size_t count;
} RegionList;

RegionList region_list_create(const Regions *regions);
static inline void region_list_destroy(RegionList *list) { native_free(list->items); }

/* Threads may add at once. */
static inline void region_list_add(RegionList *list, Region *region) { list->items[list->count++] = region; }

/* Calls `act` for each region of the list, on the gang's workers. */
void region_list_for_each(const RegionList *list, Gang *gang, void (*act)(void *context, Region *region),
                          void *context);

/* ---- Allocation, for any thread ---- */

/* Fills one region after another of one kind. */
typedef struct RegionCursor {
    Regions *regions;
    RegionKind kind;
    Region *_Atomic current;
    RegionList taken;
    _Atomic size_t limit; /* on how many it takes. Only eden is also held to the heap's capacity: the rest raise it */
} RegionCursor;

RegionCursor region_cursor_create(Regions *regions, RegionKind kind);

/* Forgets the regions that it has taken. */
void region_cursor_reset(RegionCursor *cursor, size_t limit);

/* As space_take, and lock-free but for the step to a new region. `least` is not a humongous size. */
Range region_cursor_take(RegionCursor *cursor, size_t least, size_t wanted);

/* Takes back the unused end of a buffer, or else makes it a gap. */
void region_cursor_take_back(RegionCursor *cursor, Range unused);

/* The lowest run of free regions that will hold the object and is within the capacity, or NULL. */
char *regions_allocate_humongous(Regions *regions, size_t bytes, Roles roles);

/* Has the host take, ahead of the pause, the page faults of the first `count` regions that would be taken for a kind.
 */
void regions_prepare_to_receive(Regions *regions, RegionKind kind, size_t count);

/* ---- Changing regions, in a pause. Workers may change different ones at once. ---- */

/* Makes it an old region with clean cards and no role, whose objects end at `top`. */
void region_make_old(Regions *regions, Region *region, char *top);

/* Fills the rest of an old region's last card with a gap. */
void region_end_on_card(Regions *regions, Region *region);

/* Makes a gap of dead objects in an old region. Also between pauses, if the marks show that they are dead. */
void region_bury(Regions *regions, Range dead);

/* Drops its roles and its remembered set. */
void region_untrack(Regions *regions, Region *region);

/* Frees a region, with its continuations if it is humongous. */
void region_free(Regions *regions, Region *region);

/* For one thread. A region's objects, or a humongous one, have been moved down to the start of regions that are free,
 * or will be once these are. */
void regions_move(Regions *regions, Region *from, Range objects);

/* Whether enough regions are free for an object, but they are not adjacent. */
bool regions_lack_only_a_run(const Regions *regions, size_t bytes);

/* For one thread. Sets the capacity, as nearly as the contents allow, and gives back the pages beyond it. */
void regions_resize(Regions *regions, size_t capacity);

void regions_report_fragmentation(const Regions *regions);

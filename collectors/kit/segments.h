/* segments.h: a heap of segments that are filled by bumping a pointer and freed whole, all beside the mutators. They
 * are Shenandoah's regions and ZGC's pages. A segment is a run of granules, and holds objects of one size class.
 *
 * The heap's maximum limits how many granules are in use, not where they lie: there are spare addresses, so that a
 * large object seldom fails for want of adjacent ones.
 *
 * Each cycle begins an epoch, in which no older segment is allocated in. So whatever lies in a segment of the present
 * epoch was made or moved since the cycle began, and is live without a mark. */
#pragma once

#include "kit/pages.h"

#include <midden/report.h>

/* A large object has a segment to itself, and no cycle moves it. */
typedef enum __attribute__((packed)) SizeClass { SIZE_SMALL, SIZE_MEDIUM, SIZE_LARGE } SizeClass;

/* Copies are kept apart from new objects, most of which will not last. */
typedef enum __attribute__((packed)) Filling { FOR_MUTATORS, FOR_COPIES } Filling;

/* There is one for each granule. All but `head` and `is_resident` mean something only in a segment's first. */
typedef struct Segment {
    char *start, *_Atomic top, *end;
    struct Segment *_Atomic head; /* of the segment that the granule is in; NULL if it is free */
    _Atomic uint64_t epoch;       /* in which it was opened */
    SizeClass size_class;
    Filling filling;
    bool is_resident;
    size_t live_bytes; /* by the last marking, for the cycle's own thread */
} Segment;

/* Has room for every segment. */
typedef struct SegmentList {
    Segment **items;
    size_t count;
} SegmentList;

typedef struct SegmentSizes {
    size_t granule_bytes;                 /* a power of two, and a small segment's size */
    size_t medium_granules;               /* a medium segment's */
    size_t most_object_bytes[SIZE_LARGE]; /* by class */
    bool large_objects_never_move;        /* not even in a full collection, so they need more spare addresses */
} SegmentSizes;

typedef struct Segments {
    Reservation reservation;
    Range range;
    SegmentSizes sizes;
    unsigned shift;
    Segment *all;
    size_t granule_count, most_used; /* of addresses, and of memory */
    _Atomic uint64_t epoch;
    Segment *_Atomic cursors[FOR_COPIES + 1][SIZE_LARGE]; /* those being filled */

    _Atomic size_t used_bytes;
    bool is_in_collection; /* the host then measures what is freed for itself */

    Mutex lock;                      /* guards opening and freeing. The atomics below may be read without it */
    _Atomic size_t used_count;       /* of granules */
    _Atomic size_t peak_count;       /* the most that it has been, since the cycle reset this */
    _Atomic size_t opened_count;     /* all that mutators have ever been given */
    _Atomic size_t reserved_count;   /* what mutators must leave free */
    const Mutator *_Atomic claimant; /* if set, no other mutator may open a segment */
    _Atomic size_t high_water;       /* no granule from here on has been opened */
    size_t resident_count, lowest_free;
    char *_Atomic touched; /* the pages before it have been given to some mutator to touch */
} Segments;

/* On failure, returns false and points `error` at a message for the user. `self` starts as zeroed memory. */
bool segments_create(Segments *self, const HeapConfig *config, SegmentSizes sizes, const char **error);
void segments_destroy(Segments *self);

/* The least power of two, between the bounds, of which the heap holds no more than `count`. */
size_t granule_bytes_for(size_t heap_bytes, size_t count, size_t least, size_t most);

/* ---- For any thread, at any time ---- */

ALWAYS_INLINE size_t granule_index(const Segments *self, const void *address) {
    return (size_t)((const char *)address - self->range.start) >> self->shift;
}
static inline size_t granules_bytes(const Segments *self, size_t count) { return count << self->shift; }
static inline size_t granules_to_hold(const Segments *self, size_t bytes) {
    return (bytes + self->sizes.granule_bytes - 1) >> self->shift;
}
static inline Range granule_range(const Segments *self, size_t index) {
    char *start = self->range.start + granules_bytes(self, index);
    return (Range){start, start + self->sizes.granule_bytes};
}

static inline size_t segment_bytes(const Segment *segment) { return (size_t)(segment->end - segment->start); }
static inline Range segment_used(const Segment *segment) { return (Range){segment->start, segment->top}; }
ALWAYS_INLINE Segment *segment_at(const Segments *self, const void *address) {
    return atomic_load_explicit(&self->all[granule_index(self, address)].head, memory_order_relaxed);
}

static inline size_t segments_free_count(const Segments *self) { return self->most_used - self->used_count; }
bool segments_hold(const Segments *self, const void *address);

/* Between `least` and `wanted` bytes, or an empty range. Only small objects may ask for more than they need. */
Range segments_take(Segments *self, const Mutator *mutator, size_t least, size_t wanted);
Range segments_take_for_copies(Segments *self, size_t least, size_t wanted);

/* Nothing may use the segment any more. */
void segment_free(Segments *self, Segment *segment);

/* The segment has been compacted, and now ends at `top`. It joins the present epoch, and is the next to be filled. */
void segment_reopen(Segments *self, Segment *segment, char *top, Filling filling);

/* The next pages for the caller to touch, or usually none. They stay two granules ahead of any that has been opened,
 * so that a pause can open one while a mutator is still touching the next. */
Range segments_claim_untouched(Segments *self);

/* Returns free granules' memory to the system, until no more than `count` are resident. */
void segments_give_back(Segments *self, size_t count);

SegmentList segment_list_create(const Segments *self);
static inline void segment_list_destroy(SegmentList *list) { native_free(list->items); }

/* Replaces the list's contents with the segments that were opened before an epoch, in address order. */
void segments_list(Segments *self, SegmentList *list, uint64_t before_epoch);
#define ANY_EPOCH UINT64_MAX

/* ---- With the mutators stopped ---- */

void segments_begin_epoch(Segments *self);

/* For a compaction of the whole heap: opens the small segment at a free granule, empty. */
Segment *segments_open_at(Segments *self, size_t granule);

/* Whether enough granules are free for a mutator's object, but they are not adjacent. */
bool segments_lack_only_a_run(Segments *self, size_t bytes);

/* For a compaction that has begun an epoch: a segment's objects have been moved down to the start of granules that are
 * free, or will be once this is. */
void segment_move(Segments *self, Segment *from, Range objects);

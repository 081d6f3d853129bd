/* concurrent_heap.h: all that collectors share which mark and move a whole heap of segments beside the mutators.
 * A collector embeds one, and describes its cycle as a table of stages. This runs them on a background thread, decides
 * when, sizes the heap, and holds up the mutators that it must. A process has one, so barriers find it by name. */
#pragma once

#include "kit/concurrent_marker.h"
#include "kit/relocation_set.h"

typedef struct ConcurrentHeap ConcurrentHeap;

/* Each is the distance to the stage that runs next. */
typedef enum Progress { STAGE_BACK = -1, STAGE_UNFINISHED = 0, STAGE_DONE = 1 } Progress;

typedef enum StageKind { CONCURRENTLY, IN_PAUSE } StageKind;

typedef struct CycleStage {
    StageKind kind;
    const char *name; /* of its phase, or of its step and pause. A table ends with NULL */
    /* Concurrent work is unfinished only if concurrent_heap_should_yield, and is then taken up again. */
    Progress (*run)(ConcurrentHeap *heap);
    bool (*is_needed)(const ConcurrentHeap *heap); /* optional */
} CycleStage;

typedef struct CyclePlan {
    const char *thread_name, *cycle_name, *pool_name;
    const CycleStage *stages;
    MarkingLoops loops;
    /* A cycle starts when the heap reaches the size that the host's policy wants, or else when what is free is down to
     * this much of what the mutators are expected to allocate during it, or of the heap's maximum. */
    unsigned headroom_percent, least_free_percent;
    unsigned first_free_percent; /* of the maximum, until there is an expectation */
    const char *size_cause, *rate_cause, *first_cause;
} CyclePlan;

struct ConcurrentHeap {
    Collector base;
    CyclePlan plan;
    Segments segments;
    ConcurrentMarker marker;
    Gang *gang;
    Background background;
    SegmentList relocating;

    /* The cycle under way. For the background thread, and for a pause that has suspended it. */
    const CycleStage *stage; /* NULL between cycles */
    CycleRequest cycle;
    bool is_degenerated;
    _Atomic size_t next_segment; /* of the list that workers are sharing out */
    size_t used_at_start, opened_at_start;
    /* Stages add what the cycle copies, and the next step or degenerated collection to end reports it as its work. So
     * a cycle that copies after its last pause adds the bytes in that pause, ahead of time. */
    _Atomic size_t unreported_copied_bytes;

    /* In granules. */
    _Atomic size_t target_count, trigger_count;
    size_t initial_count;
    double allocation_ratio; /* how far use rises in a cycle before it falls, over what it starts at; 0 if unknown */
    const char *_Atomic trigger_cause;

    Mutex lock; /* guards the rest */
    Condition changed;
    CycleRequest wanted; /* has no cause if no cycle is */
    uint64_t begun_count, ended_count, news_count;
    _Atomic bool is_busy; /* a cycle is wanted or under way */

    Mutex stall_turn;
    _Atomic bool has_revived;    /* a weak load has kept a referent alive during marking: the collector sets this */
    _Atomic bool marks_in_pause; /* a cycle of the last resort is not to let that happen */
};

extern ConcurrentHeap *concurrent_heap;

static inline ConcurrentHeap *concurrent_heap_of(const Collector *collector) {
    return CONTAINER_OF(collector, ConcurrentHeap, base);
}

/* `self` starts as zeroed memory, and its segments have been created. The collector then adds its barriers, and
 * calls background_start. */
void concurrent_heap_create(ConcurrentHeap *self, const CollectorType *type, const HeapConfig *config,
                            Encoding encoding, CyclePlan plan);
void concurrent_heap_destroy(ConcurrentHeap *self);

/* ---- For a CollectorType ---- */

char *concurrent_heap_allocate(Collector *collector, Mutator *mutator, size_t bytes, const Shape *shape);
Range concurrent_heap_take_buffer(Collector *collector, Mutator *mutator, size_t least, size_t wanted);
void concurrent_heap_request_cycle(Collector *collector, const CycleRequest *request);
HeapUsage concurrent_heap_usage(const Collector *collector);
size_t concurrent_heap_pools(const Collector *collector, HeapPool pools[MOST_HEAP_POOLS]);
bool concurrent_heap_holds(const Collector *collector, const Object *object);
void concurrent_heap_attach(Collector *collector, Mutator *mutator);
void concurrent_heap_flush(Collector *collector, Mutator *mutator);
void concurrent_heap_detach(Collector *collector, Mutator *mutator);

/* All of those, for its initializer. */
#define CONCURRENT_HEAP_FUNCTIONS                                                                                   \
    .allocate = concurrent_heap_allocate, .take_buffer = concurrent_heap_take_buffer,                               \
    .request_cycle = concurrent_heap_request_cycle, .usage = concurrent_heap_usage, .pools = concurrent_heap_pools, \
    .holds = concurrent_heap_holds, .attach = concurrent_heap_attach, .flush = concurrent_heap_flush,               \
    .detach = concurrent_heap_detach

/* For `pace`. A mutator takes the heap's first page faults here, where it counts as stopped. A huge page can take
 * milliseconds to come, and a pause would wait that long for it. */
void concurrent_heap_pace(Collector *collector);

/* For `stall`. Stalled mutators take turns, and the others get no new segment meanwhile. One gives up only when a cycle
 * of the last resort has left it no room. If mutators revived referents during that cycle, it tries one more, which
 * marks in a pause: a thread that keeps reading a cache of soft references would otherwise keep them all. */
char *concurrent_heap_stall(Collector *collector, Mutator *mutator, size_t bytes);

/* For a barrier, while marking is active: the calling mutator holds the object. */
void concurrent_heap_keep(Object *object);

/* For a mutator: waits until a segment is freed, a cycle ends, or the deadline passes. */
void concurrent_heap_await_news(ConcurrentHeap *self, uint64_t deadline_ns);

/* ---- For stages. concurrent_stages.h has the usual ones ---- */

static inline bool concurrent_heap_should_yield(const ConcurrentHeap *self) {
    return !self->is_degenerated && background_should_yield(&self->background);
}

/* Frees the segment, and tells the mutators that wait. */
void concurrent_heap_free(ConcurrentHeap *self, Segment *segment);

/* ---- For `collect`, between host_collection_begin and _end, with the background suspended ---- */

/* Runs what remains of the cycle, or a whole one if none is under way. */
CollectionWork concurrent_heap_degenerate(ConcurrentHeap *self);

/* After a collection of its own, which left this many granules in use. */
void concurrent_heap_resize(ConcurrentHeap *self, size_t surviving_count);

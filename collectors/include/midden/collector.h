/* collector.h: what a collector gives the VM. What it gets in return is in host.h. */
#pragma once

#include <midden/barriers.h>
#include <midden/option.h>
#include <midden/size_classes.h>

typedef struct Collector Collector;

/* A thread that allocates and runs barriers. */
typedef struct Mutator {
    Range buffer;               /* the unused, zeroed part of its allocation buffer; the host bumps `start` */
    struct MutatorState *state; /* the collector's to define, from `attach` to `detach` */
    size_t number;              /* each has the next. Unlike its address, this repeats in a deterministic run */
    Range *cell_buffers;        /* the same as `buffer` for each size class, if the collector has any. The host's */
} Mutator;

typedef struct HeapConfig {
    size_t initial_bytes, max_bytes; /* copy reserves count towards both; side tables do not */
    bool prefer_narrow;              /* -XX:+UseCompressedOops */
    bool verifying;                  /* the verifier is on: poison what is reclaimed */
    bool pretouching; /* -XX:+AlwaysPreTouch: memory is faulted in as the heap grows, before objects need it */
} HeapConfig;

/* The rungs of the host's out-of-memory ladder. It climbs until the allocation succeeds. */
typedef enum Effort {
    EFFORT_USUAL,       /* whatever the collector's policy prefers */
    EFFORT_FULL,        /* the whole heap */
    EFFORT_LAST_RESORT, /* the whole heap; the host clears every soft reference that it can */
} Effort;

typedef struct CollectionRequest {
    Effort effort;
    size_t failed_bytes; /* the allocation that is waiting for room, or 0 */
} CollectionRequest;

typedef struct CycleRequest {
    Effort effort;
    const char *cause;
    bool is_awaited; /* the call returns only when a cycle that began after it has ended */
} CycleRequest;

typedef enum Outcome {
    OUTCOME_COLLECTED,
    /* Collection takes nearly all the time and frees nearly nothing. The host climbs on without trying the allocation,
     * and from the last rung throws OutOfMemoryError("GC overhead limit exceeded"). */
    OUTCOME_OVERHEAD_LIMIT,
} Outcome;

typedef struct HeapUsage {
    size_t used_bytes;     /* objects, and buffers that have been handed out */
    size_t capacity_bytes; /* what objects can fill at the heap's present size: copy reserves do not count */
    size_t limit_bytes;    /* the same, once it has grown to its maximum */
} HeapUsage;

/* A part of the heap, as the management beans show it. */
typedef struct HeapPool {
    const char *name;
    bool is_young; /* a young collection collects it */
    HeapUsage usage;
} HeapPool;

#define MOST_HEAP_POOLS 4

/* The shapes of HotSpot's log lines, which tools depend on. In the last two, a step has no sizes, and a concurrent
 * phase has one line, at its end. They differ in the line for a whole cycle. */
typedef enum LogStyle {
    LOG_STYLE_SIZES,      /* "Pause Remark 24M->24M(36M) 1.515ms" */
    LOG_STYLE_TRIGGER,    /* before it: "Trigger: cause" */
    LOG_STYLE_PERCENTAGE, /* after it: "Garbage Collection (cause) 78M(81%)->48M(50%)" */
} LogStyle;

/* What HotSpot's management beans say of a collection. In the last two, the steps' bean counts every pause and gives no
 * usage, and a pause has the cause of its cycle. */
typedef enum BeanStyle {
    BEAN_STYLE_GENERATIONS, /* "end of minor GC", "end of major GC", "end of concurrent GC pause" */
    BEAN_STYLE_CYCLES,      /* "end of GC cycle", "end of GC pause" */
    BEAN_STYLE_NAMED_PAUSES /* "end of GC cycle", and the name of each pause */
} BeanStyle;

typedef struct CollectorType {
    const char *name;     /* -XX:GC=name */
    const char *log_name; /* "Using <log_name>" */
    const char *flag;     /* optional: HotSpot's way to select it, as in -XX:+<flag> */
    const char *summary;
    /* Optional: what the management beans call each kind of its collections, and what the log calls its generations. */
    const char *young_bean_name, *full_bean_name, *step_bean_name;
    const char *young_log_name, *old_log_name;
    LogStyle log_style;
    BeanStyle bean_style;
    /* Optional; ends with NULL. If a cycle has one of these causes, the beans give the cycle's name instead. */
    const char *const *unreported_causes;
    Option *const *options; /* optional; ends with NULL */

    /* On failure, returns NULL and points `error` at a message for the user. */
    Collector *(*create)(const HeapConfig *config, const char **error);
    void (*destroy)(Collector *self);

    /* Allocation. Any number of mutators call these at once, and the host calls them inside the pause after each
     * collection. They never collect: failure (NULL, an empty range) makes the host do so. The host zeroes the memory
     * and formats the object before the next pause. Sizes are multiples of OBJECT_ALIGNMENT. */
    char *(*allocate)(Collector *self, Mutator *mutator, size_t bytes, const Shape *shape);
    /* Optional: a thread-local buffer of between `least` and `wanted` bytes. Without it, every object goes through
     * `allocate`. The host tries `allocate` too before it collects, since there may be room where buffers cannot go.
     * It drops all buffers before a collection, leaving their unused ends unformatted. */
    Range (*take_buffer)(Collector *self, Mutator *mutator, size_t least, size_t wanted);
    /* For a collector with size classes: the same for a run of whole cells, which is the buffer for objects of the
     * class of `least` alone. `wanted` is more than one cell. The result may also be just `least` bytes, for that one
     * object. The host tries this after `take_buffer`, and before `allocate`. */
    Range (*take_cells)(Collector *self, Mutator *mutator, size_t least, size_t wanted);

    /* Runs with the mutators stopped, and brackets each collection that it makes with host_collection_begin and _end.
     * Afterwards `failed_bytes` must be allocatable if the effort and the heap's maximum allow it.
     * A collector with neither this nor `request_cycle` never reclaims, and the VM exits when the heap is full. */
    Outcome (*collect)(Collector *self, const CollectionRequest *request);

    /* Optional, for -XX:+ExplicitGCInvokesConcurrent: runs a concurrent cycle from start to end, and then returns.
     * The caller is a mutator that counts as stopped meanwhile. */
    void (*run_whole_cycle)(Collector *self);

    /* Optional, for a collector whose cycles collect the whole heap. Their caller is a running mutator outside any
     * pause, which may wait between host_block_begin and _end.
     * `request_cycle` takes the place of `collect` whenever no allocation has failed: for System.gc(), say.
     * `pace` may hold back a mutator that is about to ask for memory.
     * `stall` comes between a failed allocation and `collect`. It waits for room, and returns it or gives up. */
    void (*request_cycle)(Collector *self, const CycleRequest *request);
    void (*pace)(Collector *self);
    char *(*stall)(Collector *self, Mutator *mutator, size_t bytes);

    /* Callable at any time. `pools` is optional, and returns how many it filled in: always the same ones.
     * `pool_of` is too, and returns the index of an object's pool, or that of memory which has just been handed out. */
    HeapUsage (*usage)(const Collector *self);
    size_t (*pools)(const Collector *self, HeapPool pools[MOST_HEAP_POOLS]);
    size_t (*pool_of)(const Collector *self, const Object *object);

    /* For the verifier, with the mutators stopped. `holds` says whether an object may lie at this address.
     * `check_slot` is optional, and returns the invariant that a live object's slot breaks, or NULL. */
    bool (*holds)(const Collector *self, const Object *object);
    const char *(*check_slot)(const Collector *self, Object *holder, Slot slot);
    /* Optional, where slots can be out of date: what a load would give, without moving or changing anything. */
    Object *(*peek)(const Collector *self, Object *holder, Slot slot);

    /* Optional: a mutator starts; is stopped for a pause, and must hand over what it has buffered; ends.
     * In the last two, as when `take_buffer` succeeds, it still has the buffer that it is about to drop. */
    void (*attach)(Collector *self, Mutator *mutator);
    void (*flush)(Collector *self, Mutator *mutator);
    void (*detach)(Collector *self, Mutator *mutator);
} CollectorType;

/* The first member of each collector's own state. `create` fills it in, and it is constant from then on. */
struct Collector {
    const CollectorType *type;
    Encoding encoding;
    Barriers barriers;
    size_t buffer_limit_bytes; /* `take_buffer` is never asked for more */
    Range heap;                /* every object lies in it */
    size_t region_bytes;       /* optional: the log gives its pools in regions of this size */
    SizeClasses size_classes;  /* optional: see `take_cells` */
};

static inline bool collector_reclaims(const CollectorType *type) { return type->collect || type->request_cycle; }

/* ---- Plug-ins ---- */

/* Goes up with each change to these headers or to the kit that breaks a plug-in built before it. */
#define MIDDEN_INTERFACE_VERSION 9

/* What the VM looks up in the library that -XX:GC=path names. It reads the version first. */
extern const unsigned midden_interface_version;
extern const CollectorType *const midden_collector;

/* Makes the plug-in's functions and variables replace any others of the same names, for itself and for the kit. */
__attribute__((visibility("default"))) void host_prefer_definitions_of(const unsigned *interface_version);

/* Defines the first two, and calls the third before the plug-in's own constructors run. A plug-in writes this once, at
 * file scope: MIDDEN_PLUG_IN(my_type); */
#define MIDDEN_PLUG_IN(type)                                                                                   \
    __attribute__((constructor(101))) static void midden_prefer_own_definitions(void) {                        \
        static const unsigned version = MIDDEN_INTERFACE_VERSION;                                              \
        host_prefer_definitions_of(&version);                                                                  \
    }                                                                                                          \
    __attribute__((visibility("default"))) const unsigned midden_interface_version = MIDDEN_INTERFACE_VERSION; \
    __attribute__((visibility("default"))) const CollectorType *const midden_collector = &(type)

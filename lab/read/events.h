/* events.h: what the readers of traces and logs find, in full detail, one event at a time.
 * An event lasts for one call of a Listener. Its strings are interned in the recording, and last as long as that. */
#pragma once

#include "lab/read/storage.h"

#define FOR_EACH_IN(Type, item, array) \
    for (Type *item = (Type *)(array)->data; item && item < (Type *)(array)->data + (array)->len; item++)

typedef struct Reading {
    const Quantity *quantity;
    double value;
} Reading;

typedef struct Space {
    const char *name;
    Bytes used_before, used_after, capacity;
} Space;

enum { DEEPEST_PHASE = 32 };

typedef struct PausePhase {
    const char *name;
    int depth;                   /* at most one more than that of the phase before */
    Nanoseconds start, duration; /* a log gives no start */
    Cost cost;
} PausePhase;

typedef struct CollectionEvent {
    Collection summary;                           /* without its `pause` */
    GArray *spaces, *phases, *workers, *readings; /* of Space, PausePhase, WorkerSum and Reading */
} CollectionEvent;

typedef struct PauseEvent {
    Pause summary;
    int64_t thread;
    Cost cost;
    GArray *readings;
    CollectionEvent *const *collections;
    size_t collection_count;
} PauseEvent;

typedef struct PhaseEvent {
    ConcurrentPhase summary;
    int64_t id, thread;
    const char *generation; /* in a log, where two generations' phases may overlap */
    Cost cost;
    GArray *readings;
    const GArray *workers; /* of WorkerSum, or NULL */
} PhaseEvent;

typedef struct SiteEvent {
    Site summary;                 /* without its part of `deaths` */
    const GArray *deaths, *sizes; /* of Bin */
} SiteEvent;

typedef struct MapEvent {
    int64_t id;
    MapMoment moment;
    Bytes cell_size;
    const GArray *cells; /* of MapCell */
} MapEvent;

/* The machine code that a compilation makes, and that a deoptimisation concerns. */
typedef struct Code {
    int64_t id, level;
    const char *method;
    int64_t loop_at; /* UNKNOWN unless it is entered in a loop */
} Code;

typedef struct CompilationEvent {
    Code code;
    Nanoseconds start, duration;
    Bytes bytecode_size, code_size;
    const char *failure; /* NULL if it made code */
} CompilationEvent;

typedef struct DeoptimizationEvent {
    Code code;
    Nanoseconds time;
    const char *reason, *place;
    bool ends_use;
} DeoptimizationEvent;

/* Any function may be NULL. The events of one recording come together, after its counters are known. */
typedef struct Listener Listener;
struct Listener {
    void (*pause)(Listener *self, Recording *recording, const PauseEvent *pause);
    void (*occupancy)(Listener *self, Recording *recording, const Collection *collection); /* one with NO_PAUSE */
    void (*phase)(Listener *self, Recording *recording, const PhaseEvent *phase);
    void (*stall)(Listener *self, Recording *recording, const Stall *stall);
    void (*thread)(Listener *self, Recording *recording, const RecordedThread *thread);
    void (*mark)(Listener *self, Recording *recording, const Totals *mark);
    void (*last_readings)(Listener *self, Recording *recording, const GArray *readings); /* at the VM's exit */
    void (*end)(Listener *self, Recording *recording);
    void (*census)(Listener *self, Recording *recording, const Census *census);
    void (*site)(Listener *self, Recording *recording, const SiteEvent *site);
    void (*map)(Listener *self, Recording *recording, const MapEvent *map);
    void (*other_stop)(Listener *self, Recording *recording, const Pause *stop);
    void (*compilation)(Listener *self, Recording *recording, const CompilationEvent *compilation);
    void (*deoptimization)(Listener *self, Recording *recording, const DeoptimizationEvent *deoptimization);
};

#define TELL(listener, event, ...) ((listener)->event ? (listener)->event(listener, __VA_ARGS__) : (void)0)

/* A collection of which nothing is known. */
Collection collection_unknown(void);

CollectionEvent *collection_event_new(void);

/* Forgets everything, but keeps its arrays' memory. */
void collection_event_reset(CollectionEvent *event);

void collection_event_free(CollectionEvent *event);

void readings_add(GArray *readings, const Quantity *quantity, double value);

/* Writes `value` into `text` as JSON and CSV spell it, and returns `text`. */
const char *reading_text(double value, char text[G_ASCII_DTOSTR_BUF_SIZE]);

/* These two also add a reading, so that the space or the note has a Measure. */
void collection_event_add_space(CollectionEvent *event, Recording *recording, Space space);
void collection_event_add_note(CollectionEvent *event, Recording *recording, const char *note);

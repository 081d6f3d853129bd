/* recording.h: one run of a VM in memory, read from a Midden trace or from a GC log (docs/reading-logs.md).
 *
 * What the source does not say is UNKNOWN or NULL, never 0. Strings belong to the recording and are interned, so equal
 * names are equal pointers within it. Events that figures draw one by one are kept in compact arrays, for the whole
 * run. Everything else is added up in `sums` as it is read, so a million pauses take about 140 MB. */
#pragma once

#include "lab/base/units.h"

#define UNKNOWN INT64_MIN
#define LARGEST_NUMBER ((int64_t)1 << 60) /* that a source may give, so that adding a few cannot overflow */

static inline bool is_known(int64_t value) { return value != UNKNOWN; }

typedef enum CounterSource {
    COUNTER_MEASURED,  /* by the hardware or the kernel */
    COUNTER_COUNTED,   /* by the interpreter, exactly */
    COUNTER_SIMULATED, /* by the model of the caches */
} CounterSource;

/* A counter that the run asked for. */
typedef struct Counter {
    const char *name;
    bool present;
    const char *reason; /* why it is absent */
    CounterSource source;
} Counter;

typedef struct SimulatedCache {
    const char *name; /* as in `l1` and `tlb` */
    Bytes size, line;
    int64_t ways;
} SimulatedCache;

typedef struct Cost {
    Nanoseconds cpu;
    int64_t *counts; /* NULL, or one for each of the recording's `counters` */
} Cost;

static inline int64_t cost_count(Cost cost, size_t counter) { return cost.counts ? cost.counts[counter] : UNKNOWN; }

/* `process` is measured apart from the other four, which share it. A thread has no `process`. In the trace of an
 * interpreted run, `compiler` is 0 even if it is not written. */
typedef struct Costs {
    Cost mutator, pause, concurrent, compiler, process;
} Costs;

/* One stop of the mutators. It is a pause if the collector made a collection, or a step of a cycle, in it. Any other,
 * such as a thread dump's, is an "other stop". Stops do not overlap. */
typedef struct Pause {
    Nanoseconds start, duration;
    Nanoseconds time_to_safepoint; /* part of `duration` if known, and otherwise missing from it */
    Nanoseconds cpu;
    Bytes rss;
    const char *cause;
} Pause;

/* The work of a pause, or a step of a concurrent cycle. Where a log gives the heap's occupancy only for a concurrent
 * cycle, as ZGC's and Shenandoah's do, that is a collection too, with NO_PAUSE; so is each of Epsilon's readings.
 * If the log gives no start for one, it is an instant. */
typedef struct Collection {
    Nanoseconds start, duration;
    Bytes used_before, used_after, capacity;
    Bytes allocated; /* since the collection before */
    Bytes copied, promoted;
    Bytes live;               /* what was reachable, if it examined the whole heap with the mutators stopped */
    const char *kind, *label; /* as in `Young` and `Mixed` */
    uint32_t id;
    uint32_t pause; /* an index into `pauses` */
} Collection;

#define NO_PAUSE UINT32_MAX
#define OCCUPANCY_READING "Occupancy" /* the `kind` of each of Epsilon's readings, which collect nothing */

typedef struct ConcurrentPhase {
    Nanoseconds start, duration, cpu;
    const char *name;
    bool whole_cycle; /* it spans other phases, and must not be added to them */
} ConcurrentPhase;

/* It may overlap pauses, and the stalls of other threads. */
typedef struct Stall {
    Nanoseconds start, duration;
    int64_t thread; /* equal for the stalls of one thread */
    const char *thread_name, *cause;
} Stall;

typedef enum ThreadRole { ROLE_MUTATOR, ROLE_COLLECTOR, ROLE_COMPILER } ThreadRole;

typedef struct RecordedThread {
    int64_t id;
    const char *name;
    ThreadRole role;
    Nanoseconds start, end;
    Bytes allocated;
    Costs costs;
} RecordedThread;

/* The run so far, by the VM's own count: at a mark, or at the end. */
typedef struct Totals {
    const char *text; /* a mark's line of output */
    Nanoseconds time;
    int64_t pauses;
    Nanoseconds paused;
    Bytes allocated, used, rss, peak_rss;
    Costs costs;
} Totals;

/* One walk of the heap by the lifetime profiler. */
typedef struct Census {
    Nanoseconds time;
    Bytes allocated, live;
} Census;

/* A bar of a histogram: the objects of about one size, or that died at about one age in bytes allocated. */
typedef struct Bin {
    Bytes at;
    int64_t objects;
    Bytes bytes; /* UNKNOWN in a histogram of sizes */
} Bin;

/* The objects of one class that one place allocated, in the whole run. */
typedef struct Site {
    const char *class_name, *method; /* `method` is "" for the VM's own */
    int64_t line, bytecode_index, objects;
    Bytes bytes, surviving;         /* the second were reachable at the exit */
    guint first_death, death_count; /* its part of the recording's `deaths` */
} Site;

enum { MOST_MAP_CELLS = 4096, MOST_MAP_SPACES = 64, MOST_MAPPED_STEPS = 256 };

typedef struct MapCell {
    const char *space;   /* NULL if it holds nothing live or fresh */
    uint8_t live, fresh; /* percentages */
} MapCell;

typedef enum MapMoment { MAP_BEFORE, MAP_AFTER, MAP_MOMENTS } MapMoment;

/* The heap's address range, from offset 0, around one collection or step of a cycle. */
typedef struct MappedStep {
    int64_t id;
    Bytes cell_size[MAP_MOMENTS];
    GArray *cells[MAP_MOMENTS]; /* of MapCell; empty if that map is missing */
} MappedStep;

/* All the phases of one name and parent. */
typedef struct PhaseSum {
    const char *name;
    int parent;       /* the index of the phase that this is part of, which is lower; -1 for the outermost */
    bool whole_cycle; /* as in ConcurrentPhase */
    int64_t count;
    Nanoseconds duration;
    Cost cost;
} PhaseSum;

typedef struct WorkerSum {
    Nanoseconds busy, idle;
} WorkerSum;

/* Every value of one quantity. A counter's figure is its `sum`; a gauge's is sum / readings, or `max`. */
typedef struct Measure {
    const char *name, *unit; /* sizes are in `bytes`, times in `ns` */
    bool is_gauge;
    bool is_collectors_own; /* otherwise it is a field of the trace, such as `classes_unloaded` */
    int64_t readings;       /* at least 1 */
    double sum, max;
} Measure;

/* Of the events that start in the span that was asked for. Each array is in order of first appearance. */
typedef struct Sums {
    GArray *pause_phases, *concurrent_phases; /* of PhaseSum */
    GArray *workers, *concurrent_workers;     /* of WorkerSum, by the worker's number: in pauses, and in phases */
    GArray *measures;                         /* of Measure */
    int64_t compilations, deoptimizations;    /* only a trace shows them */
} Sums;

typedef struct Setting {
    const char *name, *value;
} Setting;

typedef struct Recording {
    const char *path; /* of the file, or the newest of its rotated files */
    bool is_trace;    /* otherwise a log */
    const char *vm, *vm_version, *commit, *jdk_version;
    const char *launcher;       /* the program, as its command line named it */
    const char *collector;      /* as `--gc` takes it: `g1`, or a plug-in's path. NULL if a log does not tell. */
    const char *collector_name; /* as it names itself */
    const char *mode;           /* `mixed`, `interpreted` or `compiled`. NULL for a log, which does not tell. */
    Bytes heap_initial, heap_max;
    Nanoseconds clock_origin;   /* what System.nanoTime() read at time 0 */
    GArray *options, *machine;  /* of Setting */
    GPtrArray *ignored_options; /* the names of those that were given, and mean nothing to the collector */
    GArray *counters;           /* of Counter */
    GArray *simulated_caches;   /* of SimulatedCache */
    bool is_virtual;            /* all its times, CPU times too, are those of a deterministic run's virtual clock */

    GArray *pauses;         /* of Pause, in order */
    GArray *other_stops;    /* of Pause, in order */
    GArray *collections;    /* of Collection, in order of ending */
    GArray *phases;         /* of ConcurrentPhase, in order of ending */
    GArray *stalls;         /* of Stall, in order of ending */
    GArray *threads;        /* of RecordedThread */
    GArray *marks;          /* of Totals, in order */
    GArray *censuses;       /* of Census, in order */
    GArray *sites;          /* of Site */
    GArray *deaths, *sizes; /* of Bin: the sites' histograms, end to end */
    GArray *mapped_steps;   /* of MappedStep, in order: at most MOST_MAPPED_STEPS, evenly spaced among all of them */
    int64_t steps_mapped;   /* how many there were */
    Sums sums;

    /* Where one is false, its array says nothing by being empty: ZGC's plain log has no pauses in it. */
    bool shows_pauses, shows_other_stops, shows_collections, shows_phases, shows_stalls;

    /* The span that the source covers: from 0, unless a log's first files are gone, to the last time that it gives.
     * In a log without times these two, and the `start` of every event, are UNKNOWN. */
    Nanoseconds start, end;
    bool complete;       /* it is known to reach the VM's exit */
    bool cut_off;        /* it is known not to. A plain log may be neither. */
    bool lacks_start;    /* its first collections were in files that are gone */
    bool lost_lines;     /* events are missing from within the span, so no total is known */
    const char *failure; /* why the program failed, if a trace says that it did */
    int64_t lines;       /* how many were read, not counting blank ones */
    Totals totals;       /* at the exit. All UNKNOWN unless this is a complete trace. */
    GPtrArray *limits;   /* of char *: whole sentences that say what this source cannot show, and if it is cut off */

    struct Storage *storage; /* of the strings and counts */
} Recording;

/* Reads a trace or a log, told apart by content, that holds one run. A log's rotated files are read with it.
 * A source that is cut off is read as far as it goes. Any other damage to a trace is an error that names the line.
 * A log that names its collector but has no GC events is taken for a run that never collected. */
Recording *recording_read(const char *path, GError **error);

/* The same, but `sums` covers only the events that start in [from, to), such as the timed iteration's. */
Recording *recording_read_between(const char *path, Nanoseconds from, Nanoseconds to, GError **error);

/* The same, but of its events only the marks are kept. */
Recording *recording_read_outline(const char *path, GError **error);

/* Every run in `paths`, which ends with NULL: an array that owns each Recording. One file may hold several runs, and
 * rotated files, such as gc.log and gc.log.0, may make one. Here, any log without GC events is an error. */
GPtrArray *recordings_read(const char *const *paths, GError **error);

#define MODE_INTERPRETED "interpreted"

/* Whether it is known that no compiler ran. */
static inline bool recording_is_interpreted(const Recording *recording) {
    return g_strcmp0(recording->mode, MODE_INTERPRETED) == 0;
}

/* NULL if nothing in the span gave a value for it. */
const Measure *recording_measure(const Recording *recording, const char *name);

void recording_free(Recording *recording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recording, recording_free)

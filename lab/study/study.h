/* study.h: runs, reduced to their metrics and laid out for comparison. load.c makes a study; tables and figures read
 * it. Every string is a phrase. A value that is not known is NAN, never 0. */
#pragma once

#include "lab/base/phrase.h"
#include "lab/study/distribution.h"
#include "lab/study/metric.h"

/* Declares `item` as each element of a GPtrArray of `Type`. */
#define FOR_EACH(Type, item, array)                         \
    for (Type **item##_at = (Type **)(array)->pdata, *item; \
         item##_at && item##_at < (Type **)(array)->pdata + (array)->len && (item = *item##_at, true); item##_at++)

/* The unit compared: a build, a collector and options; or a trace or log that was given by itself. */
typedef struct Contender {
    size_t index;
    const char *name;
    const char *own_name; /* without its result folder's; for a trace or log, its path */
    const char *label;    /* short enough for a figure, and unlike any other */
    const char *collector, *vm;
    const struct Contender *earlier; /* its namesake in an earlier result folder, or NULL */
} Contender;

/* What is held equal for all contenders, besides the workload. */
typedef struct Condition {
    double heap_multiple;                   /* NAN unless the heap was given so */
    Bytes heap;                             /* otherwise; 0 if each workload, or each log, has its own */
    const char *sweep_option, *sweep_value; /* NULL if none */
} Condition;

/* One invocation. */
typedef struct Sample {
    const char *path; /* of its folder, trace or log */
    unsigned invocation;
    const char *failure;   /* NULL if it succeeded */
    GArray *values;        /* of double, by MetricId */
    bool is_iteration;     /* its values are of the last one, and not of the whole run */
    double children_share; /* of the CPU time of the whole process; 0 if that is not known */
    GData *kept;           /* arrays, for figures and tables */
} Sample;

/* One workload in one condition under one contender: a row of the summary. */
typedef struct Row {
    const struct Comparison *comparison;
    const Contender *contender;
    GPtrArray *samples;
    const Sample *first_failed; /* a row with any failed run has no numbers, for its other runs are a biased sample */
    size_t failures;
    bool cut_off;                /* a recording of it ends early */
    bool lost_lines;             /* one has gaps */
    bool lacks_start;            /* one begins late */
    bool open_ended;             /* one is not known to reach the exit, so its time is only a lower bound */
    bool is_virtual;             /* its runs' times are */
    const char *mode;            /* of its traces: see mutators.h. NULL if it has none */
    const char *mutator;         /* see mutators.h; NULL if no run succeeded */
    Distribution pauses, stalls; /* of all its runs, pooled */
} Row;

/* The rows that differ only in their contender. */
typedef struct Comparison {
    const char *workload;
    const Condition *condition;
    const char *heap_name; /* "2x", "64m", or "" */
    const char *title;     /* "h2, 2x heap" */
    GPtrArray *rows;       /* in their contenders' order. One that was not run has none */
} Comparison;

/* Something that a reader must know before trusting the numbers, and the contenders that it concerns. */
typedef struct Caveat {
    const char *text;
    const char *wording; /* the text without its numbers */
    bool numbers_vary;
    GPtrArray *subjects;
} Caveat;

/* Those of the rows that have numbers. */
typedef enum Clocks { CLOCKS_REAL, CLOCKS_VIRTUAL, CLOCKS_MIXED } Clocks;

typedef struct Study {
    Metrics metrics;
    GPtrArray *folders;   /* the paths of its result folders */
    GPtrArray *workloads; /* their names */
    GPtrArray *contenders, *conditions;
    GPtrArray *comparisons; /* by workload, then condition */
    GPtrArray *rows;        /* by comparison, then contender */
    GPtrArray *caveats;
    GArray *characters; /* of Character, each under its workload's name in this study */
    size_t damaged_runs;
    const Contender *baseline;
    Clocks clocks;
} Study;

Study *study_new(void);

Contender *study_add_contender(Study *study, const char *name);
Comparison *study_add_comparison(Study *study, const char *workload, const Condition *condition, const char *heap_name);

/* Keeps only these contenders, in this order, and forgets whatever concerned only the others. Requires: there is at
 * least one, and no baseline yet. */
void study_narrow(Study *study, GPtrArray *chosen);

/* `subject` may be NULL. Caveats with subjects are one if only their numbers differ, as they will from run to run. */
void study_caveat(Study *study, const Contender *subject, const char *text);

/* "a and b: text", or just the text if it concerns everyone. */
const char *caveat_sentence(const Study *study, const Caveat *caveat);

/* These two return NULL for what was not run. The second takes NULL too. */
const Comparison *study_comparison(const Study *study, const char *workload, const Condition *condition);
const Row *comparison_row(const Comparison *comparison, const Contender *contender);

enum { MOST_NAMED_FAILURES = 8 }; /* in a remark on a figure */

/* "failed: a and b", or NULL. */
const char *comparison_failures(const Comparison *comparison);

/* "2x", "64m" or "", and "ParallelGCThreads=2" or "". */
const char *condition_heap_name(const Condition *condition);
const char *condition_sweep_name(const Condition *condition);

/* For a file: what tells it from the study's other conditions, or "" if there are none. */
const char *condition_name(const Study *study, const Condition *condition);

/* The sweep's value as a number, with k, m and g as in -Xmx. NAN if it is none. */
double condition_sweep_number(const Condition *condition);

/* Over the row's invocations. NAN if `row` is NULL or failed. */
Mean row_mean(const Row *row, MetricId metric);

static inline Estimate row_estimate(const Row *row, MetricId metric) { return mean_interval(row_mean(row, metric)); }

/* Whether its recordings have all that happened, as far as anything shows. */
static inline bool row_is_whole(const Row *row) { return !row->cut_off && !row->lost_lines && !row->lacks_start; }

/* "ok", "failed", "cut off" or "lines lost". */
const char *row_status(const Row *row);

/* Whether child processes, which nothing recorded, used over `share` of its CPU time. */
bool row_has_children(const Row *row, double share);

/* Why a row might have no value: "not run", "failed" or "not measured". */
const char *row_absence(const Row *row);

/* Whether two rows' values may be compared, as a virtual time and a real one may not, nor the overheads of
 * different mutators. Either row may be NULL. */
bool rows_comparable(const Row *one, const Row *other, const Metric *metric);

/* "virtual" or "real or virtual"; NULL if all times are real. */
const char *study_clock(const Study *study);

/* A unit of time as it is shown: "ms", or "virtual ms". */
const char *study_time_unit(const Study *study, const char *unit);

/* Whether any row has a value. */
bool study_measures(const Study *study, MetricId metric);

/* Whether any row has a value above 0. */
bool study_exceeds_zero(const Study *study, MetricId metric);

double sample_value(const Sample *sample, MetricId metric);

/* METRIC_NONE is ignored. */
void sample_set(Sample *sample, MetricId metric, double value);

/* The array that a figure or a table keeps of a run under this name; at first, empty. */
GArray *sample_array(Sample *sample, const char *name, guint element_size);

static inline GArray *sample_curve(Sample *sample, const char *name) {
    return sample_array(sample, name, sizeof(Point));
}

void study_free(Study *study);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Study, study_free)

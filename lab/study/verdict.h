/* verdict.h: which contender does best, by how much, and whether chance could explain it. Less is better. */
#pragma once

#include "lab/study/study.h"

/* What a report leads with. Ends with METRIC_NONE. */
extern const MetricId headline_metrics[];

typedef enum Significance {
    UNTESTED, /* one invocation has no interval */
    NOT_SIGNIFICANT,
    SIGNIFICANT,
    WITHHELD, /* chance could not explain it, but time lost to other work on the machine could */
} Significance;

/* One contender against another, over the same comparisons. */
typedef struct Contrast {
    Estimate ratio;      /* a geometric mean; NAN if either measured 0 anywhere */
    Estimate difference; /* an arithmetic mean, which decides when there is no ratio */
    Significance significance;
} Contrast;

/* Over those of `comparisons` in which both have a value, by the same clock. If there are none, the difference is NAN.
 */
Contrast contrast_of(const Study *study, const GPtrArray *comparisons, const Contender *one, const Contender *other,
                     MetricId metric);

/* "significant", "not significant", "not tested" or "withheld" */
const char *significance_name(Significance significance);

typedef struct Standing {
    const Contender *contender;
    double score;      /* its geometric mean; or, if anyone measured 0, its arithmetic mean */
    Contrast to_first; /* this one against the best */
} Standing;

typedef struct Verdict {
    GArray *standings;         /* of Standing, best first; under two, there is no verdict */
    Contrast lead;             /* the best against the next */
    Significance significance; /* SIGNIFICANT only if the best is so against every other */
    size_t comparisons;
    double
        hidden_stall; /* on a measure of pauses: the best's longest stall in ms, where far above its pauses; or NAN */
    const char *left_out; /* names the contenders and comparisons that had to be; NULL if none */
} Verdict;

/* Ranks contenders over the comparisons in which all of them have a value. So that one which mostly fails does not
 * shrink that set for the rest, those with fewest values are left out until it holds half of what was measured.
 * A study with both real and virtual times has no verdict on any time. */
Verdict verdict_reach(const Study *study, const GPtrArray *comparisons, MetricId metric);

static inline const Standing *verdict_place(const Verdict *verdict, size_t place) {
    return &g_array_index(verdict->standings, Standing, place);
}

/* The winner's name, or "No clear winner", "No verdict" or "A tie". */
const char *verdict_winner(const Verdict *verdict);

/* The winner; or the best, "or" those that it is not significantly better than. */
const char *verdict_leaders(const Verdict *verdict);

/* "serial is 12% lower than g1, the next best: significant (95% interval -16% to -8%)." */
const char *verdict_sentence(const Verdict *verdict, const Metric *metric);

void verdict_clear(Verdict *verdict);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Verdict, verdict_clear)

/* any_metric.h: figures of whichever metrics are asked for. */
#pragma once

#include "lab/report/figures/figure.h"

/* A figure for each workload, in which a line joins each contender's conditions. */
void draw_metric_against(const Study *study, Gallery *gallery, const char *name, MetricId y, MetricId x);

typedef enum BarScale {
    BARS_TO_BASELINE, /* each over the study's baseline; as they are, if that has no value to divide by */
    BARS_OF_RATIOS,   /* the metric is a ratio already */
} BarScale;

/* For each condition, bars by workload, with their geometric mean. */
void draw_metric_bars(const Study *study, Gallery *gallery, const char *name, MetricId metric, BarScale scale);

/* Parts of a total, all in its unit. What they leave of it is a last part, called `rest`, unless that is NULL. */
typedef struct Stack {
    MetricId total;
    size_t count; /* above 0, and under MOST_PARTS */
    MetricId parts[MOST_PARTS];
    const char *names[MOST_PARTS], *rest;
    bool needs_first; /* the rest is not known unless the first part is */
} Stack;

/* What to call a metric that is a part of `total`; NULL for any other. */
typedef const char *PartName(const Metric *metric, const Metric *total);

/* Adds as many parts as fit, those that are largest in the rows of `contenders` first. */
void stack_add_largest(Stack *stack, const Study *study, GPtrArray *contenders, PartName *name_of);

/* The contenders with the collector and VM of `first`, and so with its phases. Empty unless it is the first of them. */
GPtrArray *contenders_led_by(const Study *study, const Contender *first);

/* A chart whose key has the stack's parts, and a bar for it. */
BarChart *bars_of_stacks(const char *label, const Stack *stack);
void bars_add_stack(BarChart *chart, const Row *row, Look look, const Stack *stack);

/* A stacked bar for each row of `contenders`. */
void draw_stacks(const Study *study, Gallery *gallery, const char *name, const GPtrArray *contenders,
                 const Stack *stack);

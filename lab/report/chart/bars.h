/* bars.h: a chart of horizontal bars in groups. Each bar has its name on its left and its value on its right, so none
 * depends on colour, and a failure is a word where its bar would be. A chart that is taller than a page goes on in
 * further figures. A bar that would dwarf the rest is drawn broken. It keeps the strings that it is given. */
#pragma once

#include "lab/report/chart/script.h"

enum { MOST_PARTS = 8 };

typedef struct BarChart BarChart;

/* `label` names the axis, with its unit. A line is drawn at `reference`, unless it is NAN. */
BarChart *bars_new(const char *label, double reference);

/* Makes every bar a stack, and names its next part. Requires: at most MOST_PARTS. */
void bars_name_part(BarChart *chart, const char *name);

/* Starts a group. `heading` may be empty. */
void bars_group(BarChart *chart, const char *heading);

/* Adds a bar, with a value for each part if it is a stack. If `total` is NAN, `absence` is written in its place. */
void bars_add(BarChart *chart, Look look, Estimate total, const double *parts, const char *absence);

/* Adds those of its figures in which a bar has any length to the gallery, and frees it. */
void bars_end(BarChart *chart, Gallery *gallery, const char *name);

/* axis.h: chooses an axis's range, and ticks whose labels do not touch. */
#pragma once

#include "lab/base/statistics.h"

typedef enum Scale {
    SCALE_LINEAR,
    SCALE_FROM_ZERO,
    SCALE_PERCENT, /* from 0 to 100 */
    SCALE_LOGARITHMIC
} Scale;

/* Values that differ by this factor span two round ticks of a logarithmic axis. */
enum { WIDE_RATIO = 5 };

typedef struct Tick {
    double at;
    const char *label;
} Tick;

typedef struct Axis {
    const char *label; /* with its unit */
    Scale scale;
    const GArray *ticks; /* of Tick, in order; NULL for round numbers */
} Axis;

/* What an axis has to hold. */
typedef struct Extent {
    double least, most; /* of the values */
    double low, high;   /* of their intervals too */
} Extent;

#define EXTENT_EMPTY ((Extent){INFINITY, -INFINITY, INFINITY, -INFINITY})

void extent_add(Extent *extent, Estimate estimate);

typedef struct Ruler {
    double low, high;
    double label_width;   /* of the widest tick, in inches */
    const char *commands; /* that set the scale, the range and the ticks */
} Ruler;

/* `name` is 'x' or 'y', and `length` is in inches. An interval far wider than the values runs off the end, so that it
 * does not flatten them. Requires: the extent is not empty, and for a logarithmic scale its values are positive. */
Ruler axis_rule(const Axis *axis, char name, Extent extent, double length);

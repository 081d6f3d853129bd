/* mosaic.h: a chart of rectangles. Hue says which kind each is, and darkness how full. All hues are equally dark, so
 * fullness reads the same in greyscale; there a rule shows where two kinds meet. */
#pragma once

#include "lab/report/chart/axis.h"
#include "lab/report/chart/script.h"

typedef struct Tile {
    double left, right, bottom, top;
    guint kind;
    double darkness; /* from 0, which is white, to 1 */
} Tile;

/* An entry of the key that explains a darkness. */
typedef struct Shade {
    double darkness;
    const char *label;
} Shade;

typedef struct Mosaic {
    const char *title;
    Axis x, y;
    double width, height;   /* the axes run from 0 to these */
    const GArray *tiles;    /* of Tile; those of one column together, from the bottom */
    const GPtrArray *kinds; /* their names */
    const Shade *shades;    /* ends with one that has no label */
} Mosaic;

/* Requires: there is a tile. */
void mosaic_draw(const Mosaic *mosaic, Gallery *gallery, const char *name);

/* script.h: what every figure's gnuplot script shares: its size, its three formats, its key and its data file.
 * A script stands alone, so that it can be copied beside a paper with its data. Lengths are in inches. */
#pragma once

#include "lab/report/chart/gallery.h"
#include "lab/report/chart/label.h"

#define FIGURE_WIDTH 3.33 /* a column of an ACM proceedings */
#define LONGEST_KEY_LABEL 2.8

/* How one configuration is drawn in every figure. The first 18 differ in colour, and the first 65 even in greyscale. */
typedef struct Look {
    size_t number; /* from 0 */
    const char *label;
} Look;

const char *look_colour(Look look);

/* Commands that define the variable colourN and line style N, where N is look.number + 1. */
const char *look_definition(Look look);

typedef struct KeyEntry {
    const char *label, *style; /* as after `with` */
} KeyEntry;

/* The room that a key, an array of KeyEntry, takes at the top of its figure. */
double key_height(const GArray *key);

typedef struct Script {
    double height;
    GString *body, *data;
    GString *plot; /* the command being built */
    size_t blocks;
} Script;

Script script_begin(double height);

/* Users' text must come through label_quote. */
void script_line(Script *script, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Puts the next plot this far from the figure's left and right edges, and between these depths from its top. */
void script_margins(Script *script, double left, double right, double top, double bottom);

/* Starts a block of the data file under a comment, and returns its index. */
size_t script_block(Script *script, const char *subject, const char *columns);

/* Adds an element to the next plot command. */
void script_element(Script *script, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Adds the key's elements. */
void script_key(Script *script, const GArray *key);

/* Plots the elements added since the last time. */
void script_plot(Script *script);

/* Writes the script and its data into the gallery, and frees them. */
void script_end(Script *script, Gallery *gallery, const char *name);

/* figure.h: what all figures share. A figure is a grid of panels, each plotting one series for each collector. It is
 * saved as NAME.dat and a gnuplot script NAME.gp that anyone can edit, which draws NAME.pdf and NAME.png. */
#pragma once

#include "lab/report/results.h"

typedef struct Figure Figure;

typedef struct FigureLayout {
    size_t rows, columns;
    double panel_width, panel_height; /* in inches; the figure adds room below for its key */
    const char *key_style;            /* the gnuplot style of the key's samples */
} FigureLayout;

/* Fails, naming the package, if figures could not be drawn. */
bool figure_check_gnuplot(GError **error);

/* Requires: `name` needs no quoting (see quote_file_name). */
Figure *figure_new(const char *name, FigureLayout layout, const Experiment *experiment);

/* Adds a line to the script. It must hold no user's text. */
void figure_command(Figure *figure, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Titles the next panel with the workload and heap, and with any collectors that failed there. */
void figure_title(Figure *figure, Comparison comparison);

/* Adds a point to the series being built. */
void figure_point(Figure *figure, double x, double y);

/* Ends that series, to be drawn in gnuplot's `style` with the colour of the comparison's cell number `index`.
 * A series without points is left out. */
void figure_end_series(Figure *figure, Comparison comparison, size_t index, const char *style);

/* Plots the series that were ended since the last panel. Requires: one of them has points. */
void figure_end_panel(Figure *figure);

/* Writes the data and the script into `folder`, and runs gnuplot there. */
bool figure_draw(Figure *figure, const char *folder, GError **error);

void figure_free(Figure *figure);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Figure, figure_free)

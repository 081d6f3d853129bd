/* heap_map.c: the heap's addresses against its collections, each drawn as it was before and after. */
#include "lab/report/chart/mosaic.h"
#include "lab/report/figures/figure.h"

#include <inttypes.h>

/* What a column's width can show. Darkness has few levels so that like cells merge into one tile. */
enum { STEPS_DRAWN = 24, MOST_BANDS = 256, LEVELS = 10 };

static const double step_margin = 0.08, fresh_darkness = 0.13, least_live_darkness = 0.2;

/* Some cells of one map, or a run of such bands that look alike. */
typedef struct Patch {
    Tile tile; /* without its kind, which `space` will give */
    const char *space;
} Patch;

static GArray *patches_of(Sample *sample) { return sample_array(sample, "patches", sizeof(Patch)); }
static GArray *ticks_of(Sample *sample) { return sample_array(sample, "mapped steps", sizeof(Tick)); }
static GArray *steps_mapped_of(Sample *sample) { return sample_array(sample, "steps in all", sizeof(int64_t)); }

static double live_darkness(double percent) {
    if (percent == 0)
        return fresh_darkness;
    return least_live_darkness + (1 - least_live_darkness) * round(percent / 100 * LEVELS) / LEVELS;
}

/* It belongs to the space of its fullest cell. */
static Patch band_of(const MapCell *cells, size_t count) {
    const MapCell *fullest = NULL;
    double live = 0;
    for (const MapCell *cell = cells; cell < cells + count; cell++) {
        live += cell->live;
        if (cell->space && (!fullest || cell->live + cell->fresh > fullest->live + fullest->fresh))
            fullest = cell;
    }
    return (Patch){{.darkness = live_darkness(live / count)}, fullest ? phrase("%s", fullest->space) : NULL};
}

static void add_column(GArray *patches, const GArray *cells, Bytes cell_size, double left, double right) {
    size_t merged = (cells->len + MOST_BANDS - 1) / MOST_BANDS;
    for (size_t first = 0; first < cells->len; first += merged) {
        size_t end = MIN(first + merged, cells->len);
        Patch band = band_of(&g_array_index(cells, MapCell, first), end - first);
        band.tile = (Tile){left, right, first * in_mebibytes(cell_size), end * in_mebibytes(cell_size),
                           .darkness = band.tile.darkness};
        Patch *last = patches->len ? &g_array_index(patches, Patch, patches->len - 1) : NULL;
        if (first > 0 && last && last->space == band.space && last->tile.darkness == band.tile.darkness)
            last->tile.top = band.tile.top;
        else
            g_array_append_val(patches, band);
    }
}

static void keep(const Observation *observation, Sample *sample) {
    const GArray *steps = observation->recording->mapped_steps;
    guint count = observation->first ? MIN(steps->len, STEPS_DRAWN) : 0;
    for (guint i = 0; i < count; i++) {
        const MappedStep *step = &g_array_index(steps, MappedStep, i * (steps->len - 1) / MAX(1, count - 1));
        double middle = i + 0.5;
        add_column(patches_of(sample), step->cells[MAP_BEFORE], step->cell_size[MAP_BEFORE], i + step_margin, middle);
        add_column(patches_of(sample), step->cells[MAP_AFTER], step->cell_size[MAP_AFTER], middle, i + 1 - step_margin);
        g_array_append_vals(ticks_of(sample), (&(Tick){middle, phrase("%" PRId64, step->id)}), 1);
    }
    if (count > 0)
        g_array_append_val(steps_mapped_of(sample), observation->recording->steps_mapped);
}

static gint compare_names(gconstpointer a, gconstpointer b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* They are sorted, so that a space has the same hue in every run that uses the same ones. */
static GPtrArray *spaces_in(const GArray *patches) {
    GPtrArray *spaces = g_ptr_array_new();
    for (guint i = 0; i < patches->len; i++)
        if (g_array_index(patches, Patch, i).space)
            phrases_add(spaces, g_array_index(patches, Patch, i).space);
    g_ptr_array_sort(spaces, compare_names);
    return spaces;
}

static void draw_row(const Study *study, Gallery *gallery, const Row *row) {
    Sample *sample = row->samples->pdata[0];
    const GArray *patches = patches_of(sample), *ticks = ticks_of(sample);
    g_autoptr(GPtrArray) spaces = spaces_in(patches);
    g_autoptr(GArray) tiles = g_array_new(false, false, sizeof(Tile));
    double heap = sample_value(sample, METRIC_HEAP), height = 0; /* addresses past the heap's size show only if used */
    for (guint i = 0; i < patches->len; i++) {
        Patch patch = g_array_index(patches, Patch, i);
        height = fmax(height, fmin(patch.tile.top, patch.space ? INFINITY : heap));
        if (g_ptr_array_find(spaces, patch.space, &patch.tile.kind))
            g_array_append_val(tiles, patch.tile);
    }
    if (tiles->len == 0)
        return;
    int64_t all = g_array_index(steps_mapped_of(sample), int64_t, 0);
    const char *which = all > ticks->len ? phrase(" (%u of %" PRId64 ")", ticks->len, all) : "";
    Mosaic mosaic = {
        .title = phrase_join(row->comparison->title, ": ", row->contender->label),
        .x = {phrase("Collection, before and after%s", which), SCALE_FROM_ZERO, ticks},
        .y = {"Address (MiB)", SCALE_FROM_ZERO, NULL},
        .width = ticks->len,
        .height = height,
        .tiles = tiles,
        .kinds = spaces,
        .shades =
            (const Shade[]){{1, "All live"}, {live_darkness(20), "20% live"}, {fresh_darkness, "Fresh garbage"}, {0}},
    };
    const char *subject = figure_name(row->comparison->workload, row->contender->name);
    mosaic_draw(&mosaic, gallery,
                figure_name("heap-map", figure_name(subject, condition_name(study, row->comparison->condition))));
}

static void draw(const Study *study, Gallery *gallery) {
    FOR_EACH(const Row, row, study->rows)
        if (!row->failures)
            draw_row(study, gallery, row);
}

const FigureKind heap_map_figure = {
    .title = "Heap maps",
    .caption = "The whole of the first invocation. Each collection, or step of a cycle, is a pair of columns: the heap "
               "before it, and after. Hue is the space, and darkness the share that is live. The palest was allocated "
               "since the last collection and is dead already; white is free, or older garbage. Past 24 collections, "
               "those drawn are evenly spaced.",
    .keep = keep,
    .draw = draw,
};

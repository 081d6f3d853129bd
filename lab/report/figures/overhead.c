/* overhead.c: lower-bound overheads, by the wall clock and in CPU time. */
#include "lab/report/figures/any_metric.h"
#include "lab/report/figures/progression.h"

static void draw(const Study *study, Gallery *gallery) {
    static const MetricId overheads[] = {METRIC_WALL_LBO, METRIC_CPU_LBO, METRIC_NONE};
    if (draw_progressions(study, gallery, "lbo", ALONG_HEAP, overheads) ||
        draw_progressions(study, gallery, "lbo", ALONG_SWEEP, overheads))
        return;
    draw_metric_bars(study, gallery, "lbo-wall", METRIC_WALL_LBO, BARS_OF_RATIOS);
    draw_metric_bars(study, gallery, "lbo-cpu", METRIC_CPU_LBO, BARS_OF_RATIOS);
}

const FigureKind overhead_figure = {
    .title = "Lower-bound overhead",
    .caption =
        "Each cost over the least that the workload cost on that VM once collection is taken out: 1.25 means that "
        "collection adds at least 25%. Wall time hides work done on idle cores, and CPU time shows it.",
    .absence = "no successful run was recorded to its end",
    .draw = draw,
};

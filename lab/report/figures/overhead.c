/* overhead.c: lower-bound overheads, by the wall clock and in CPU time. */
#include "lab/report/figures/any_metric.h"
#include "lab/report/figures/progression.h"
#include "lab/study/mutators.h"

static void draw_part(const StudyPart *part, Gallery *gallery) {
    static const MetricId overheads[] = {METRIC_WALL_LBO, METRIC_CPU_LBO, METRIC_NONE};
    const Study *study = &part->study;
    if (draw_progressions(study, gallery, figure_name("lbo", part->name), ALONG_HEAP, overheads) ||
        draw_progressions(study, gallery, figure_name("lbo", part->name), ALONG_SWEEP, overheads))
        return;
    draw_metric_bars(study, gallery, figure_name("lbo-wall", part->name), METRIC_WALL_LBO, BARS_OF_RATIOS);
    draw_metric_bars(study, gallery, figure_name("lbo-cpu", part->name), METRIC_CPU_LBO, BARS_OF_RATIOS);
}

static void draw(const Study *study, Gallery *gallery) {
    g_autoptr(GPtrArray) parts = study_parts(study, true);
    FOR_EACH(const StudyPart, part, parts)
        draw_part(part, gallery);
}

const FigureKind overhead_figure = {
    .title = "Lower-bound overhead",
    .caption = "Each cost over the least that the workload cost once collection is taken out: 1.25 means that "
               "collection adds at least 25%. Wall time hides work done on idle cores, and CPU time shows it. A slower "
               "mutator has lower overheads for the same collector, so each VM, and each mode of a VM, has figures of "
               "its own.",
    .absence = "no successful run was recorded to its end",
    .draw = draw,
};

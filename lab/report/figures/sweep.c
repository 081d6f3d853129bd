/* sweep.c: the effect of a swept option, and for a count of threads, the speed-up of pauses. */
#include "lab/report/figures/progression.h"

static Estimate speed_up(const Row *row, const Row *first, MetricId metric) {
    Estimate ratio = estimate_ratio(row_mean(first, metric), row_mean(row, metric));
    return row == first ? estimate_plain(ratio.value) : ratio;
}

static void draw_scaling(const Study *study, Gallery *gallery, const Progression *threads) {
    LineChart *chart = lines_new(threads->axis);
    FOR_EACH(const char, workload, study->workloads) {
        lines_panel(chart, phrase_join(workload, ", ", threads->fixed),
                    (Axis){study_clock(study) ? phrase("GC speed-up (×, %s)", study_clock(study)) : "GC speed-up (×)",
                           SCALE_FROM_ZERO, NULL});
        plot_progression(chart, study, threads, workload, speed_up, METRIC_PAUSED);
    }
    lines_end(chart, gallery, figure_name("scaling", threads->fixed));
}

static void draw(const Study *study, Gallery *gallery) {
    g_autoptr(GPtrArray) sweeps = progressions_of(study, ALONG_SWEEP);
    FOR_EACH(const Progression, sweep, sweeps)
        if (strstr(sweep->axis.label, "Threads"))
            draw_scaling(study, gallery, sweep);
    draw_progressions(study, gallery, "sweep", ALONG_SWEEP,
                      (MetricId[]){METRIC_TIME, METRIC_PAUSED, METRIC_LONGEST_PAUSE, METRIC_NONE});
}

const FigureKind sweep_figure = {
    .title = "Sweep",
    .caption = "Time and pauses against the swept option, as means with 95% intervals. For a count of threads, the "
               "speed-up is the time paused with the fewest over the time paused with each.",
    .draw = draw,
};

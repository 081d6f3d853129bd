/* time.c: the trade of space for time. With a single heap size there is no curve to draw, so bars take its place. */
#include "lab/report/figures/any_metric.h"
#include "lab/report/figures/progression.h"

static void draw(const Study *study, Gallery *gallery) {
    static const MetricId times[] = {METRIC_TIME, METRIC_MUTATOR_TIME, METRIC_PAUSED, METRIC_NONE};
    if (draw_progressions(study, gallery, "time", ALONG_HEAP, times))
        return;
    draw_stacks(study, gallery, "time", study->contenders,
                &(Stack){METRIC_TIME, 1, {METRIC_MUTATOR_TIME}, {"Mutator"}, "Paused"});
    if (study->contenders->len > 1 && study->conditions->len == 1) {
        draw_metric_bars(study, gallery, "time-relative", METRIC_TIME, BARS_TO_BASELINE);
        draw_metric_bars(study, gallery, "paused-relative", METRIC_PAUSED, BARS_TO_BASELINE);
    }
}

const FigureKind time_figure = {
    .title = "Time",
    .caption = "Total, mutator and paused time, as means with 95% intervals. A geomean has a value only where its "
               "configuration completed every workload and measured more than 0 in each.",
    .absence = "no run succeeded with a known length",
    .draw = draw,
};

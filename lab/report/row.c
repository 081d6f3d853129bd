/* row.c: see row.h. */
#include "lab/report/row.h"

#include "lab/report/figures/figure.h"
#include "lab/report/instrument_tables.h"
#include "lab/study/damage.h"
#include "lab/study/measure.h"
#include "lab/study/mutators.h"

RowBuilder row_begin(Study *study, Comparison *comparison, const Contender *contender) {
    Row *row = g_new(Row, 1);
    *row = (Row){.comparison = comparison, .contender = contender, .samples = g_ptr_array_new()};
    g_ptr_array_add(study->rows, row);
    g_ptr_array_add(comparison->rows, row);
    return (RowBuilder){study, row, g_array_new(false, false, sizeof(Nanoseconds)),
                        g_array_new(false, false, sizeof(Nanoseconds))};
}

static Sample *add_sample(Row *row, const char *path, int64_t invocation, const char *failure) {
    Sample *sample = g_new(Sample, 1);
    *sample = (Sample){.path = phrase("%s", path),
                       .invocation = is_known(invocation) ? invocation : row->samples->len + 1,
                       .failure = failure,
                       .values = g_array_new(false, false, sizeof(double))};
    g_ptr_array_add(row->samples, sample);
    if (failure && row->failures++ == 0)
        row->first_failed = sample;
    return sample;
}

static void pool_durations(RowBuilder *builder, const Observation *observation) {
    for (size_t i = 0; i < observation->pause_count; i++)
        g_array_append_val(builder->pauses, observation->pauses[i].duration);
    const GArray *stalls = observation->recording->stalls;
    for (guint i = 0; i < stalls->len; i++)
        if (observation_holds(observation, g_array_index(stalls, Stall, i).start))
            g_array_append_val(builder->stalls, g_array_index(stalls, Stall, i).duration);
}

static void reduce(RowBuilder *builder, const Recording *recording, const Outcome *outcome, Sample *sample) {
    Row *row = builder->row;
    row->is_virtual = recording->is_virtual;
    row->mode = mode_of(recording) ?: row->mode;
    row->mutator = mutator_of(recording, outcome);
    Outcome on_its_clock = recording->is_virtual ? outcome_without_host(outcome) : *outcome;
    g_auto(Observation) observation = observation_make(recording, &on_its_clock, row->samples->len == 1);
    g_autoptr(GError) error = NULL;
    if (!observation_read_requests(&observation, &error))
        study_caveat(builder->study, row->contender, phrase("There are no latencies: %s.", error->message));
    if (recording->lost_lines) {
        measure_outline(&observation, sample);
    } else {
        measure_built_in(&observation, sample);
        measure_recorded(&observation, &builder->study->metrics, sample);
    }
    measure_from_outside(outcome, sample);
    sample->is_iteration = outcome_is_timed(outcome);
    sample->children_share = fmax(0, known(outcome->children_cpu) / known(outcome->cpu));
    sample_set(sample, METRIC_SWEEP, condition_sweep_number(row->comparison->condition));
    figures_keep(&observation, sample);
    instrument_tables_keep(&observation, sample);
    pool_durations(builder, &observation);
    FOR_EACH(const char, limit, recording->limits)
        study_caveat(builder->study, row->contender, limit);
    row->cut_off |= recording->cut_off;
    row->lost_lines |= recording->lost_lines;
    row->lacks_start |= recording->lacks_start;
    row->open_ended |= !recording->complete && !is_known(on_its_clock.wall);
}

/* Why the row cannot take this recording, or NULL. */
static const char *misfit(const Row *row, const Recording *recording) {
    if (recording->failure)
        return phrase("%s", recording->failure);
    const char *mode = mode_of(recording);
    if (row->mode && mode && row->mode != mode)
        return phrase("the mode of some of its runs is “%s” and of some “%s”, which cannot be averaged", row->mode,
                      mode);
    return row->samples->len > row->failures && row->is_virtual != recording->is_virtual
               ? "some of its runs have virtual times and some real, which cannot be averaged"
               : NULL;
}

void row_add_outcome(RowBuilder *builder, const Outcome *outcome) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Recording) recording = outcome->failure ? NULL : outcome_recording(outcome, &error);
    const char *failure = error ? phrase("it is damaged: %s", error->message) : outcome->failure;
    builder->study->damaged_runs += error != NULL;
    failure = recording ? misfit(builder->row, recording) : failure;
    Sample *sample = add_sample(builder->row, outcome->folder, outcome->invocation, failure);
    if (recording && !failure)
        reduce(builder, recording, outcome, sample);
}

void row_add_recording(RowBuilder *builder, const Recording *recording) {
    Outcome unknown = outcome_unknown();
    Sample *sample = add_sample(builder->row, recording->path, UNKNOWN, misfit(builder->row, recording));
    if (!sample->failure)
        reduce(builder, recording, &unknown, sample);
}

/* Work that one run reports and another never mentions, such as a phase of full collections, was none in the other. */
static void count_unmentioned_work(const Metrics *metrics, const Row *row) {
    for (MetricId id = METRIC_BUILT_IN_COUNT; id < metrics->all->len; id++) {
        MetricKind kind = metric_at(metrics, id)->kind;
        bool mentioned = false;
        FOR_EACH(const Sample, sample, row->samples)
            mentioned |= !isnan(sample_value(sample, id));
        FOR_EACH(Sample, sample, row->samples)
            if (mentioned && (kind == METRIC_KIND_WORK || kind == METRIC_KIND_PHASE) && !sample->failure &&
                isnan(sample_value(sample, id)))
                sample_set(sample, id, 0);
    }
}

void row_finish(RowBuilder *builder) {
    Row *row = builder->row;
    if (row->failures) {
        g_array_set_size(builder->pauses, 0);
        g_array_set_size(builder->stalls, 0);
    }
    row->pauses = distribution_of(builder->pauses);
    row->stalls = distribution_of(builder->stalls);
    g_array_unref(builder->pauses);
    g_array_unref(builder->stalls);
    count_unmentioned_work(&builder->study->metrics, row);
}

/* compiling.c: see compiling.h. */
#include "lab/study/compiling.h"

enum { MOST_NAMED_WORKLOADS = 8 };

static bool is_traced(const Study *study, const Contender *contender) {
    FOR_EACH(const Row, row, study->rows)
        if (row->contender == contender && row->mode)
            return true;
    return false;
}

/* Between two traces the modes decide, and not the names of their VMs. */
static void note_vms(Study *study) {
    const Contender *baseline = study->baseline;
    FOR_EACH(const Contender, contender, study->contenders)
        if (contender->vm && baseline->vm && contender->vm != baseline->vm &&
            !(is_traced(study, contender) && is_traced(study, baseline)))
            study_caveat(study, NULL,
                         "The configurations are on different VMs, so total time compares their mutators too.");
}

static void note_modes(Study *study, const Comparison *comparison) {
    const Row *first = NULL;
    FOR_EACH(const Row, row, comparison->rows) {
        first = first ?: row->mode ? row : NULL;
        if (row->mode && row->mode != first->mode)
            study_caveat(
                study, row->contender,
                phrase("Midden's mode is “%s”, and that of %s is “%s”, so total time compares their mutators too.",
                       row->mode, first->contender->name, first->mode));
    }
}

static bool is_cold(const Sample *sample, bool of_iterations) {
    return sample->is_iteration == of_iterations && sample_value(sample, METRIC_STILL_COMPILING) > 0;
}

/* One caveat covers all the runs of one sort: those that timed an iteration, or those that were timed whole. */
static void note_cold_runs(Study *study, bool of_iterations) {
    g_autoptr(GPtrArray) workloads = g_ptr_array_new(), subjects = g_ptr_array_new();
    size_t cold = 0, runs = 0;
    FOR_EACH(const Row, row, study->rows) {
        FOR_EACH(const Sample, sample, row->samples) {
            runs++;
            if (row->failures || !is_cold(sample, of_iterations))
                continue;
            cold++;
            phrases_add(workloads, row->comparison->workload);
            g_ptr_array_add(subjects, (Contender *)row->contender);
        }
    }
    const char *names = phrase_list(workloads, MOST_NAMED_WORKLOADS);
    const char *text =
        phrase("%s in %zu of %zu runs%s: the compiler used over %d%% as much CPU time as the mutators. %s",
               of_iterations ? "The timed iteration was still compiling" : "Warm-up is a large part of what was timed",
               cold, runs, *names ? phrase(" (%s)", names) : "", WARM_COMPILER_PERCENT,
               of_iterations ? "See still_compiling in tables/runs.csv, and raise --iterations."
                             : "To leave it out, have a manifest mark the program's iterations.");
    FOR_EACH(const Contender, subject, subjects)
        study_caveat(study, subject, text);
}

static void note_unmeasured_compiler(Study *study, const Row *row) {
    if (!isnan(row_mean(row, METRIC_MUTATOR_CPU).value) && isnan(row_mean(row, METRIC_COMPILER_CPU).value))
        study_caveat(study, row->contender,
                     "Where compiler_cpu_s is empty, compiling is counted in mutator_cpu_s and cpu_lbo, and it is not "
                     "known whether the run was warm.");
}

void compiling_add_caveats(Study *study) {
    note_vms(study);
    FOR_EACH(const Comparison, comparison, study->comparisons)
        note_modes(study, comparison);
    note_cold_runs(study, true);
    note_cold_runs(study, false);
    FOR_EACH(const Row, row, study->rows)
        note_unmeasured_compiler(study, row);
}

/* load.c: see load.h. */
#include "lab/report/load.h"

#include "lab/base/spelling.h"
#include "lab/report/chart/script.h"
#include "lab/study/compiling.h"
#include "lab/study/disturbance.h"
#include "lab/study/overhead.h"

/* A name that would be shortened to the same as another's is shown from the word in which they part. */
static const char *telling_label(const Study *study, const Contender *contender) {
    const char *name = phrase_printable(contender->name), *label = label_fit(name, LONGEST_KEY_LABEL);
    size_t start = 0;
    FOR_EACH(const Contender, other, study->contenders) {
        const char *others = phrase_printable(other->name);
        if (other == contender || label_fit(others, LONGEST_KEY_LABEL) != label)
            continue;
        for (size_t i = 0; name[i] && name[i] == others[i]; i++)
            start = strchr(" ,:/", name[i]) ? MAX(start, i + 1) : start;
    }
    return start ? label_fit(phrase("…%s", name + start), LONGEST_KEY_LABEL) : label;
}

static bool has_times(const Study *study, const Contender *contender, bool virtual) {
    FOR_EACH(const Row, row, study->rows)
        if (!row->failures && row->is_virtual == virtual && (!contender || row->contender == contender))
            return true;
    return false;
}

static void settle_clocks(Study *study) {
    study->clocks = !has_times(study, NULL, true)   ? CLOCKS_REAL
                    : has_times(study, NULL, false) ? CLOCKS_MIXED
                                                    : CLOCKS_VIRTUAL;
    metrics_set_clock(&study->metrics, study_clock(study));
    if (study->clocks == CLOCKS_MIXED)
        study_caveat(study, NULL,
                     "Some times are virtual and some real. The two cannot be compared, so no winner is named on any "
                     "measure of time, and there are no ratios between them.");
}

static void choose_labels(Study *study) {
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    FOR_EACH(Contender, contender, study->contenders) {
        const char *label = telling_label(study, contender);
        if (study->clocks == CLOCKS_MIXED && has_times(study, contender, true) && !has_times(study, contender, false))
            label = phrase("%s (virtual)", label_fit(label, LONGEST_KEY_LABEL - label_width(" (virtual)")));
        bool unique = g_hash_table_add(taken, (char *)label);
        contender->label =
            unique ? label : phrase("%s (%zu)", label_fit(label, LONGEST_KEY_LABEL - 0.35), contender->index + 1);
    }
}

static const Contender *most_complete(const Study *study) {
    const Contender *best = NULL;
    size_t most = 0;
    FOR_EACH(const Contender, contender, study->contenders) {
        size_t completed = 0;
        FOR_EACH(const Row, row, study->rows)
            completed += row->contender == contender && !row->failures && row_is_whole(row);
        if (!best || completed > most) {
            best = contender;
            most = completed;
        }
    }
    return best;
}

/* Adds to `found` the contender with just that name; failing that, all that have it in any case, or in their own result
 * folders. `role` is what an error calls it. */
static bool find_contenders(const Study *study, const char *role, const char *name, GPtrArray *found, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, NULL, true), matches = g_ptr_array_new();
    FOR_EACH(Contender, contender, study->contenders) {
        if (g_str_equal(contender->name, name)) {
            g_ptr_array_set_size(matches, 0);
            g_ptr_array_add(matches, contender);
            break;
        }
        if (g_ascii_strcasecmp(contender->name, name) == 0 || g_ascii_strcasecmp(contender->own_name, name) == 0)
            g_ptr_array_add(matches, contender);
        phrases_add(names, contender->name);
        if (study->folders->len > 1)
            phrases_add(names, contender->own_name);
    }
    FOR_EACH(Contender, match, matches)
        if (!g_ptr_array_find(found, match, NULL))
            g_ptr_array_add(found, match);
    return matches->len > 0 || fail_unknown(error, role, name, (const char *const *)names->pdata);
}

static bool choose_contenders(Study *study, char *const *names, GError **error) {
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    for (char *const *name = names; name && *name; name++)
        if (!find_contenders(study, "configuration", *name, chosen, error))
            return false;
    if (chosen->len > 0)
        study_narrow(study, chosen);
    return true;
}

static bool choose_baseline(Study *study, const char *name, GError **error) {
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    if (name && !find_contenders(study, "baseline", name, found, error))
        return false;
    study->baseline = name ? found->pdata[0] : most_complete(study);
    return true;
}

static void note_other_processes(Study *study) {
    const double noticeable = 0.05;
    FOR_EACH(const Row, row, study->rows) {
        if (row_is_disturbed(row))
            study_caveat(study, row->contender,
                         "The machine was busy, so times are too high: see lost_ms in tables/runs.csv. Verdicts that "
                         "this could explain are withheld.");
        if (row_has_children(row, noticeable))
            study_caveat(study, row->contender,
                         phrase("Child processes of %s did work that no trace or log covers: see children_cpu_s. "
                                "Pauses, allocation and all the collector's work are the parent's alone.",
                                row->comparison->workload));
    }
}

static void note_weaknesses(Study *study) {
    guint fewest = G_MAXUINT, most = 0, contested = 0;
    FOR_EACH(const Row, row, study->rows) {
        fewest = MIN(fewest, row->samples->len);
        most = MAX(most, row->samples->len);
    }
    FOR_EACH(const Comparison, comparison, study->comparisons)
        contested += comparison->rows->len > 1;
    if (fewest < most)
        study_caveat(study, NULL,
                     phrase("Rows have from %u to %u invocations: an experiment is unfinished, or the inputs differ.",
                            fewest, most));
    if (study->contenders->len > 1 && contested == 0)
        study_caveat(study, NULL,
                     "No two configurations ran the same workload with the same heap, so none are ranked.");
    if (study->metrics.all->len >= MOST_METRICS)
        study_caveat(study, NULL, phrase("Metrics past the first %d were left out.", MOST_METRICS));
}

Study *study_load(char *const *inputs, char *const *chosen, const char *baseline, GError **error) {
    g_autoptr(Study) study = study_new();
    g_autoptr(GPtrArray) folders = g_ptr_array_new_null_terminated(0, NULL, true);
    g_autoptr(GPtrArray) files = g_ptr_array_new_null_terminated(0, NULL, true);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char *const *input = inputs; *input; input++)
        if (g_hash_table_add(seen, g_canonicalize_filename(*input, NULL)))
            g_ptr_array_add(g_file_test(*input, G_FILE_TEST_IS_DIR) ? folders : files, *input);
    if ((folders->len && !load_folders(study, (const char *const *)folders->pdata, error)) ||
        (files->len && !load_files(study, (const char *const *)files->pdata, error)))
        return NULL;
    overheads_add(study); /* of all the runs, so that a few configurations have the bounds that they have among all */
    if (!choose_contenders(study, chosen, error) || !choose_baseline(study, baseline, error))
        return NULL;
    settle_clocks(study);
    choose_labels(study);
    compiling_add_caveats(study);
    note_weaknesses(study);
    note_other_processes(study);
    return g_steal_pointer(&study);
}

/* mutators.c: see mutators.h. */
#include "lab/study/mutators.h"

#include "lab/read/events.h"

/* Midden's options that slow or speed its mutators, each with the value at which it does nothing. Both lists end with
 * one that has no name. */
static const Setting plain_instruments[] = {
    {"MutatorSpeedup", "1"},     {"CountOperations", "false"}, {"ProfileLifetimes", "false"},
    {"SimulateCaches", "false"}, {"Deterministic", "false"},   {0},
};
static const Setting plain_compiler[] = {
    {"TieredStopAtLevel", "4"},
    {"BackgroundCompilation", "true"},
    {"CompileThreshold", "2000"},
    {"ReservedCodeCacheSize", "251658240"},
    {"CompileCommand", ""},
    {"Inline", "true"},
    {"UseOnStackReplacement", "true"},
    {"FailGuardsOneIn", "0"},
    {"InvalidateOneIn", "0"},
    {"CollectAtPollOneIn", "0"},
    {"CompilerRegisters", "16"},
    {"LastCompilation", "9223372036854775807"},
    {0},
};

static const char *with_unusual_options(const char *name, const Recording *recording, const Setting *plain) {
    for (; plain->name; plain++)
        FOR_EACH_IN(const Setting, option, recording->options)
            if (g_str_equal(option->name, plain->name) && !g_str_equal(option->value, plain->value))
                name = phrase("%s %s=%s", name, option->name, option->value);
    return name;
}

const char *mode_of(const Recording *recording) {
    if (!recording->mode)
        return NULL;
    const char *mode = phrase("%s", recording->mode);
    return recording_is_interpreted(recording) ? mode : with_unusual_options(mode, recording, plain_compiler);
}

/* A trace says what ran, however that was asked for: xint:, an option, or a VM that had no compiler. */
const char *mutator_of(const Recording *recording, const Outcome *outcome) {
    const char *vm = outcome->vm && !recording->is_trace ? outcome->vm : recording->vm;
    const char *version = recording->commit ?: recording->vm_version, *mode = mode_of(recording) ?: outcome->mode;
    const char *build = phrase_join(phrase_take(g_ascii_strdown(vm ?: "unknown VM", -1)), " ", version ?: "");
    return with_unusual_options(phrase_join(build, " ", mode ?: ""), recording, plain_instruments);
}

/* A row with no good run has no mutator, and is shown with the rest of its contender's, or else its VM's. */
static const char *mutator_shown(const Study *study, const Row *row) {
    const char *likeliest = row->mutator;
    for (guint i = 0; !row->mutator && i < study->rows->len; i++) {
        const Row *other = study->rows->pdata[i];
        if (other->mutator && other->contender == row->contender)
            return other->mutator;
        likeliest = likeliest ?: other->contender->vm == row->contender->vm ? other->mutator : NULL;
    }
    return likeliest;
}

static void part_free(gpointer data) {
    StudyPart *part = data;
    FOR_EACH(Comparison, comparison, part->study.comparisons)
        g_ptr_array_unref(comparison->rows);
    g_ptr_array_unref(part->study.comparisons);
    g_ptr_array_unref(part->study.rows);
    g_ptr_array_unref(part->study.contenders);
    g_free(part);
}

/* Takes over `rows`, which are in the study's order. */
static StudyPart *part_new(const Study *whole, GPtrArray *rows) {
    StudyPart *part = g_new(StudyPart, 1);
    Study *study = &part->study;
    *study = *whole;
    study->rows = rows;
    study->comparisons = g_ptr_array_new_with_free_func(g_free);
    study->contenders = g_ptr_array_new();
    g_autoptr(GHashTable) present = g_hash_table_new(NULL, NULL);
    const Comparison *last = NULL;
    Comparison *copy = NULL;
    FOR_EACH(Row, row, rows) {
        if (!copy || row->comparison != last) {
            last = row->comparison;
            copy = g_memdup2(last, sizeof *last);
            copy->rows = g_ptr_array_new();
            g_ptr_array_add(study->comparisons, copy);
        }
        g_ptr_array_add(copy->rows, row);
        g_hash_table_add(present, (Contender *)row->contender);
    }
    FOR_EACH(Contender, contender, whole->contenders)
        if (g_hash_table_contains(present, contender))
            g_ptr_array_add(study->contenders, contender);
    bool has_baseline = g_hash_table_contains(present, whole->baseline);
    study->baseline = has_baseline ? whole->baseline : study->contenders->pdata[0];
    bool has_own_vm = study->baseline->vm && study->baseline->vm != whole->baseline->vm;
    part->name = has_baseline ? "" : has_own_vm ? study->baseline->vm : study->baseline->label;
    return part;
}

GPtrArray *study_parts(const Study *study, bool split) {
    g_autoptr(GPtrArray) mutators = g_ptr_array_new(), groups = g_ptr_array_new();
    FOR_EACH(Row, row, study->rows) {
        const char *mutator = split ? mutator_shown(study, row) : NULL;
        guint index = mutators->len;
        if (!g_ptr_array_find(mutators, mutator, &index)) {
            g_ptr_array_add(mutators, (char *)mutator);
            g_ptr_array_add(groups, g_ptr_array_new());
        }
        g_ptr_array_add(groups->pdata[index], row);
    }
    GPtrArray *parts = g_ptr_array_new_with_free_func(part_free);
    FOR_EACH(GPtrArray, rows, groups)
        g_ptr_array_add(parts, part_new(study, rows));
    return parts;
}

/* load_folders.c: sorts the runs of result folders into rows, and only then reads their recordings, a row at a time. */
#include "lab/report/load.h"

#include "lab/base/scratch.h"
#include "lab/report/row.h"
#include "lab/study/character.h"

typedef struct Placed {
    Outcome outcome;
    guint workload; /* an index into the study's */
    Condition condition;
    const Contender *contender;
} Placed;

/* A folder goes by its last name, unless another has that too. */
static const char *folder_name(const char *const *folders, size_t index) {
    g_autofree char *whole = g_canonicalize_filename(folders[index], NULL), *last = g_path_get_basename(whole);
    for (size_t i = 0; folders[i]; i++) {
        g_autofree char *other = g_canonicalize_filename(folders[i], NULL), *others_last = g_path_get_basename(other);
        if (i != index && g_str_equal(last, others_last))
            return phrase("%s", folders[index]);
    }
    return phrase("%s", last);
}

/* Gives each of a folder's runs its contender. With several folders, the folder's name comes first in the contender's.
 */
static void assign_contenders(Study *study, Placed *runs, size_t count, const char *prefix) {
    guint first_new = study->contenders->len;
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < count; i++) {
        const Outcome *outcome = &runs[i].outcome;
        Contender *contender = g_hash_table_lookup(known, outcome->configuration);
        if (!contender) {
            contender = study_add_contender(study, phrase_join(prefix, "/", outcome->configuration));
            contender->own_name = outcome->configuration;
            contender->collector = outcome->collector;
            contender->vm = outcome->vm;
            for (guint j = first_new; j-- > 0;)
                if (((Contender *)study->contenders->pdata[j])->own_name == contender->own_name)
                    contender->earlier = study->contenders->pdata[j];
            g_hash_table_insert(known, (char *)outcome->configuration, contender);
        }
        runs[i].contender = contender;
    }
}

/* A workload's size is part of its name only if it came in several. */
static void assign_workloads(Study *study, Placed *runs, size_t count) {
    g_autoptr(GHashTable) sizes = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) several = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < count; i++) {
        char *workload = (char *)runs[i].outcome.workload;
        gpointer size;
        if (g_hash_table_lookup_extended(sizes, workload, NULL, &size) && size != runs[i].outcome.size)
            g_hash_table_add(several, workload);
        g_hash_table_insert(sizes, workload, (char *)runs[i].outcome.size);
    }
    for (size_t i = 0; i < count; i++) {
        const Outcome *outcome = &runs[i].outcome;
        bool sized = outcome->size && g_hash_table_contains(several, outcome->workload);
        const char *name = sized ? phrase("%s (%s)", outcome->workload, outcome->size) : outcome->workload;
        phrases_add(study->workloads, name);
        g_ptr_array_find(study->workloads, name, &runs[i].workload);
    }
}

/* The study's name for a workload may have its size too. */
static void rename_characters(const Study *study, const Placed *runs, size_t count) {
    for (guint i = 0; i < study->characters->len; i++) {
        Character *character = &g_array_index(study->characters, Character, i);
        const Placed *run = runs;
        while (run < runs + count &&
               (run->outcome.workload != character->workload || run->outcome.size != character->size))
            run++;
        character->workload = run < runs + count ? study->workloads->pdata[run->workload] : NULL;
    }
}

/* If each workload ran in a single heap of its own, those heaps are one condition, so that a geomean can span them. */
static void assign_conditions(const Study *study, Placed *runs, size_t count) {
    SCRATCH(Bytes, heaps, study->workloads->len);
    bool one_each = true, all_equal = true;
    for (size_t i = 0; i < count; i++) {
        Bytes heap = runs[i].outcome.heap, *workloads = &heaps[runs[i].workload];
        one_each &= *workloads == 0 || *workloads == heap;
        all_equal &= heap == runs[0].outcome.heap;
        *workloads = heap;
    }
    for (size_t i = 0; i < count; i++) {
        const Outcome *outcome = &runs[i].outcome;
        bool by_size = isnan(outcome->heap_multiple) && is_known(outcome->heap) && (all_equal || !one_each);
        runs[i].condition = (Condition){outcome->heap_multiple, by_size ? outcome->heap : 0, outcome->sweep_option,
                                        outcome->sweep_value};
    }
}

static int compare_conditions(const Condition *left, const Condition *right) {
    double left_value = condition_sweep_number(left), right_value = condition_sweep_number(right);
    return COMPARE(fmax(0, left->heap_multiple), fmax(0, right->heap_multiple)) ?: COMPARE(left->heap, right->heap) ?:
           g_strcmp0(left->sweep_option, right->sweep_option) ?: COMPARE(isnan(left_value), isnan(right_value)) ?:
           COMPARE(left_value, right_value) ?: g_strcmp0(left->sweep_value, right->sweep_value);
}

static gint compare_condition_pointers(gconstpointer a, gconstpointer b) {
    return compare_conditions(*(Condition *const *)a, *(Condition *const *)b);
}

static gint compare_comparisons(const Placed *left, const Placed *right) {
    return COMPARE(left->workload, right->workload) ?: compare_conditions(&left->condition, &right->condition);
}

static gint compare_rows(gconstpointer a, gconstpointer b) {
    const Placed *left = a, *right = b;
    return compare_comparisons(left, right) ?: COMPARE(left->contender->index, right->contender->index);
}

static const Condition *shared_condition(Study *study, const Condition *like) {
    FOR_EACH(const Condition, condition, study->conditions)
        if (compare_conditions(condition, like) == 0)
            return condition;
    Condition *condition = g_memdup2(like, sizeof *like);
    g_ptr_array_add(study->conditions, condition);
    g_ptr_array_sort(study->conditions, compare_condition_pointers);
    return condition;
}

static Comparison *add_comparison(Study *study, const Placed *run) {
    const char *heap_name = condition_heap_name(&run->condition);
    if (!*heap_name && run->outcome.heap > 0)
        heap_name = phrase_take(heap_size_format(run->outcome.heap));
    return study_add_comparison(study, study->workloads->pdata[run->workload], shared_condition(study, &run->condition),
                                heap_name);
}

static void read_rows(Study *study, const Placed *runs, size_t count) {
    Comparison *comparison = NULL;
    for (size_t first = 0, end; first < count; first = end) {
        if (first == 0 || compare_comparisons(&runs[first - 1], &runs[first]) != 0)
            comparison = add_comparison(study, &runs[first]);
        else if (runs[first - 1].outcome.heap != runs[first].outcome.heap)
            study_caveat(study, NULL,
                         phrase("The minimum heaps of %s differ, so equal multiples are not equal sizes.",
                                comparison->workload));
        RowBuilder builder = row_begin(study, comparison, runs[first].contender);
        for (end = first; end < count && compare_rows(&runs[first], &runs[end]) == 0; end++)
            row_add_outcome(&builder, &runs[end].outcome);
        row_finish(&builder);
    }
}

bool load_folders(Study *study, const char *const *folders, GError **error) {
    g_autoptr(GArray) runs = g_array_new(false, false, sizeof(Placed));
    for (size_t i = 0; folders[i]; i++) {
        g_autoptr(GArray) outcomes = outcomes_read(folders[i], error);
        if (!outcomes)
            return false;
        for (guint j = 0; j < outcomes->len; j++)
            g_array_append_vals(runs, &(Placed){.outcome = g_array_index(outcomes, Outcome, j)}, 1);
        assign_contenders(study, &g_array_index(runs, Placed, runs->len - outcomes->len), outcomes->len,
                          folders[1] ? folder_name(folders, i) : "");
        characters_read(folders[i], study->characters);
        g_ptr_array_add(study->folders, (char *)g_intern_string(folders[i]));
    }
    if (folders[1])
        study_caveat(study, NULL,
                     "Runs in different result folders were not interleaved, so a change in the machine "
                     "between them looks like a difference.");
    assign_workloads(study, (Placed *)runs->data, runs->len);
    rename_characters(study, (Placed *)runs->data, runs->len);
    assign_conditions(study, (Placed *)runs->data, runs->len);
    g_array_sort(runs, compare_rows); /* which is stable, and so keeps invocations in order */
    read_rows(study, (Placed *)runs->data, runs->len);
    return true;
}

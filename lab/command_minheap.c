/* command_minheap.c: `midden-lab minheap` finds and shows each workload's minimum heap in each configuration. */
#include "lab/base/table.h"
#include "lab/commands.h"
#include "lab/run/experiment.h"
#include "lab/run/minheap.h"
#include "lab/run/options.h"

#include <stdio.h>

static const Usage usage = {
    .summary = "Finds the smallest heap in which each workload runs, and remembers it for `run --heap 2x`.\n"
               "\n"
               "  midden-lab minheap h2 xalan\n"
               "  midden-lab minheap --gc serial,g1,hotspot:g1 --size large h2",
    .keys = (const char *const[]){"workloads", "gc", "configuration", "options", "size", "timeout", "minheap-step",
                                  "vm", "program", "name", "expect", "directory", NULL},
};

static bool add_row(Table *table, const MinheapSearch *search) {
    g_autoptr(GError) error = NULL;
    Bytes minimum;
    bool found = minheap_find(search, &minimum, &error);
    if (!found)
        complain(error, EXIT_FAILURE);
    g_autofree char *size = found ? heap_size_format(minimum) : NULL;
    table_add_all(table, (const char *[]){search->workload->name, search->workload->size, search->configuration->name,
                                          size ?: "failed", NULL});
    return found;
}

int command_minheap(char *const *arguments) {
    g_autoptr(GError) error = NULL;
    Entries *entries = options_parse(arguments, &usage, &error);
    g_autoptr(Experiment) experiment = entries ? experiment_new(entries, &error) : NULL;
    if (!experiment || !experiment_probe(experiment, &error))
        return complain(error, EXIT_USAGE);

    /* For an experiment file that has multiples, find the minima that it will use. */
    const Configuration *named =
        entry_is_flag(experiment_entry(experiment, "gc")) ? NULL : experiment->minheap_configuration;
    g_autoptr(Table) table = table_new("lllr");
    table_add_all(table, (const char *[]){"workload", "size", "configuration", "minimum heap", NULL});
    bool found_all = true;
    for (guint i = 0; i < experiment->workloads->len; i++)
        for (guint j = 0; j < (named ? 1 : experiment->configurations->len); j++)
            found_all &= add_row(table, &(MinheapSearch){experiment->workloads->pdata[i],
                                                         named ?: experiment->configurations->pdata[j],
                                                         experiment->minheap_step, experiment->timeout_seconds});
    table_print(table);
    g_autofree char *step = heap_size_format(experiment->minheap_step);
    printf("\nEach is the least multiple of %s that succeeded 3 times of 3.\n", step);
    return found_all ? EXIT_SUCCESS : EXIT_FAILURE;
}

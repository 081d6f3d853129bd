/* result_folder.c: see result_folder.h. */
#include "lab/run/result_folder.h"

#include "lab/base/files.h"
#include "lab/base/quote.h"

#include <errno.h>
#include <sys/stat.h>

bool result_folder_claim(const char *folder, const Experiment *experiment, GError **error) {
    static const char *const contents[] = {"experiment.ini", "runs", "summary.csv", "figures"};
    for (size_t i = 0; i < G_N_ELEMENTS(contents); i++) {
        g_autofree char *path = g_build_filename(folder, contents[i], NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return fail(error, "%s already holds results (%s): give --out a new folder", folder, contents[i]);
    }
    if (!make_folder(folder, error))
        return false;
    g_autofree char *runs = g_build_filename(folder, "runs", NULL);
    if (mkdir(runs, 0777) != 0) /* of two labs that came this far together, one fails here */
        return fail(error, "cannot make %s: %s", runs, g_strerror(errno));
    g_autofree char *description = experiment_describe(experiment);
    return write_file(folder, "experiment.ini", description, error);
}

char *result_folder_for_run(const char *folder, const Workload *workload, const char *collector, Bytes heap,
                            unsigned number) {
    g_autofree char *workload_part = quote_file_name(workload->name), *collector_part = quote_file_name(collector);
    g_autofree char *heap_part = heap_size_format(heap);
    g_autofree char *path =
        g_strdup_printf("%s/runs/%s/%s/%s/%u", folder, workload_part, collector_part, heap_part, number);
    return g_canonicalize_filename(path, NULL);
}

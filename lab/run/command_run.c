/* command_run.c: `midden-lab run` checks all that it can, runs the experiment, and reports on it. */
#include "lab/commands.h"
#include "lab/report/figure.h"
#include "lab/report/figures.h"
#include "lab/report/summary.h"
#include "lab/run/options.h"
#include "lab/run/result_folder.h"
#include "lab/run/runner.h"

#include <stdio.h>

static const Usage usage = {
    .summary = "Runs each workload under each collector at each heap size, then writes a summary and figures.\n"
               "A WORKLOAD is h2, xalan, ecj, hello, or the path of a manifest (NAME.ini).\n"
               "\n"
               "  midden-lab run --gc semispace,serial --heap 64m --invocations 3 --out DIR h2 xalan\n"
               "  midden-lab run --gc semispace,serial --out DIR -- -cp app.jar Main args",
    .default_invocations = 10,
};

static bool report(const Results *results, const char *folder, GError **error) {
    printf("\n");
    summary_print(results);
    if (!summary_write(results, folder, error))
        return false;
    g_autofree char *summary = g_build_filename(folder, "summary.csv", NULL);
    g_autofree char *runs = g_build_filename(folder, "runs", NULL),
                    *figures = g_build_filename(folder, "figures", NULL);
    printf("\nSummary:      %s\nEach run:     %s\n", summary, runs);

    bool drawn;
    if (!figure_pauses(results, figures, &drawn, error) || !figure_timelines(results, figures, error))
        return false;
    if (drawn)
        printf("Pause figure: %s/" PAUSE_FIGURE ".png (and .pdf)\n", figures);
    else
        printf("No pause figure: no successful run paused.\n");
    return true;
}

int command_run(char *const *arguments) {
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = NULL;
    g_autoptr(Experiment) experiment = options_parse(arguments, &usage, &folder, &error);
    if (!experiment || !figure_check_gnuplot(&error) || !result_folder_claim(folder, experiment, &error))
        return complain(error, EXIT_USAGE);

    g_autoptr(Results) results = results_new(experiment);
    if (!runner_run(results, folder, &error) || !report(results, folder, &error))
        return complain(error, EXIT_FAILURE);
    for (size_t i = 0; i < results->cell_count; i++)
        if (cell_failure(&results->cells[i]))
            return EXIT_FAILURE;
    return EXIT_SUCCESS;
}

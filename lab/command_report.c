/* command_report.c: `midden-lab report`. */
#include "lab/base/flags.h"
#include "lab/commands.h"
#include "lab/report/report.h"

#include <stdlib.h>

static const char summary[] =
    "Writes tables, figures and report.html. An INPUT is a result folder, a Midden trace or a HotSpot GC log.\n"
    "Several are compared. Files given as NAME=FILE with the same NAME are invocations of one configuration.\n"
    "\n"
    "  midden-lab report results --plot time_s:footprint_mib --bars copied_mib --baseline serial\n"
    "  midden-lab report results --gc serial,g1,hotspot:g1 --out three\n"
    "  midden-lab report --out change before after\n"
    "  midden-lab report --out logs g1.log zgc.log";

static bool complete_request(ReportRequest *request, bool list_metrics, GError **error) {
    char *const *inputs = request->inputs;
    if (!inputs)
        return fail(error, "name a result folder, a trace or a GC log to report on");
    if (request->chosen && !request->chosen[0])
        return fail(error, "--gc needs the names of configurations, as in --gc serial,g1");
    if (request->chosen && !request->out && !list_metrics)
        return fail(error, "--gc needs --out DIR, so that the full report is not replaced");
    if (!request->out && !inputs[1] && g_file_test(inputs[0], G_FILE_TEST_IS_DIR))
        request->out = inputs[0];
    return list_metrics || (request->out && *request->out) ||
           fail(error, "give --out DIR, the folder to write the report into");
}

/* The items of comma-separated lists. */
static GStrv items_of(char **lists) {
    g_autofree char *joined = g_strjoinv(",", lists);
    g_auto(GStrv) items = g_strsplit(joined, ",", 0);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (char **item = items; *item; item++)
        if (*g_strstrip(*item))
            g_strv_builder_add(builder, *item);
    return g_strv_builder_end(builder);
}

int command_report(char *const *arguments) {
    g_autofree char *out = NULL, *baseline = NULL;
    g_auto(GStrv) inputs = NULL, gc = NULL, plots = NULL, bars = NULL, rest = g_strdupv((char **)arguments);
    gboolean list_metrics = false;
    const GOptionEntry entries[] = {
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &out, "Where to write; by default, into the one result folder given",
         "DIR"},
        {"gc", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &gc, "Only these configurations, in this order; needs --out",
         "A,B,C"},
        {"plot", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &plots, "Also plot one metric against another; may be repeated",
         "Y:X"},
        {"bars", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &bars,
         "Also draw a metric relative to the baseline; may be repeated", "METRIC"},
        {"baseline", 0, 0, G_OPTION_ARG_FILENAME, &baseline,
         "The configuration that ratios are to; by default, the first", "NAME"},
        {"list-metrics", 0, 0, G_OPTION_ARG_NONE, &list_metrics, "Only list the metrics that the inputs measured",
         NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &inputs, NULL, "INPUT..."},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GError) error = NULL;
    if (!flags_parse((FlagSyntax){.summary = summary, .flags = entries}, &rest, &error))
        return complain(error, EXIT_USAGE);
    g_auto(GStrv) chosen = gc ? items_of(gc) : NULL;
    ReportRequest request = {inputs, out, plots, bars, baseline, chosen};
    if (!complete_request(&request, list_metrics, &error))
        return complain(error, EXIT_USAGE);
    bool ok = list_metrics ? report_list_metrics(&request, &error) : report_write(&request, &error);
    return ok ? EXIT_SUCCESS : complain(error, EXIT_FAILURE);
}

/* command_export.c: `midden-lab export`. */
#include "lab/base/flags.h"
#include "lab/commands.h"
#include "lab/read/export.h"
#include "lab/read/recording.h"

#include <errno.h>
#include <stdlib.h>

static const char summary[] = "Prints Midden traces or HotSpot GC logs in another tool's format.\n"
                              "\n"
                              "  midden-lab export --format chrome trace.jsonl >timeline.json\n"
                              "  midden-lab export --format csv gc.log >pauses.csv";

typedef GPtrArray *Exporter(const char *const *paths, FILE *out, GError **error);

static Exporter *exporter_of(const char *format, GError **error) {
    if (!format)
        fail(error, "give --format chrome, --format csv or --format compilations");
    else if (g_ascii_strcasecmp(format, "chrome") == 0)
        return export_chrome;
    else if (g_ascii_strcasecmp(format, "csv") == 0)
        return export_csv;
    else if (g_ascii_strcasecmp(format, "compilations") == 0)
        return export_compilations;
    else
        fail(error, "unknown format '%s': there are chrome, csv and compilations", format);
    return NULL;
}

static void print_limits(const GPtrArray *runs) {
    for (guint i = 0; i < runs->len; i++) {
        const Recording *run = runs->pdata[i];
        if (run->limits->len > 0 || runs->len > 1)
            fprintf(stderr, "Run %u is from %s.\n", i + 1, run->path);
        for (guint j = 0; j < run->limits->len; j++)
            fprintf(stderr, "  %s\n", (const char *)run->limits->pdata[j]);
    }
}

int command_export(char *const *arguments) {
    g_autofree char *format = NULL;
    g_auto(GStrv) paths = NULL, rest = g_strdupv((char **)arguments);
    const GOptionEntry entries[] = {
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format,
         "chrome, a timeline for Perfetto; csv, a row for each pause; or compilations, a CSV of the compiler's work",
         "NAME"},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &paths, NULL, "FILE..."},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GError) error = NULL;
    Exporter *export = flags_parse((FlagSyntax){.summary = summary, .flags = entries}, &rest, &error)
                           ? exporter_of(format, &error)
                           : NULL;
    if (export && !paths)
        fail(&error, "name a trace or a GC log to export");
    if (!export || !paths)
        return complain(error, EXIT_USAGE);

    g_autoptr(GPtrArray) runs = export((const char *const *)paths, stdout, &error);
    if (runs && (fflush(stdout) != 0 || ferror(stdout)))
        fail(&error, "cannot write the output: %s", g_strerror(errno));
    if (!runs || error)
        return complain(error, EXIT_FAILURE);
    print_limits(runs);
    return EXIT_SUCCESS;
}

/* reader.c: reads a file as a trace or a log, and exports it. The seeds decide which of the two it explores.
 * Beyond not crashing, whatever can be read must make sense, and its timeline must be JSON. */
#include "lab/read/events.h"
#include "lab/read/export.h"
#include "lab/read/json_line.h"
#include "tests/fuzz/target.h"

#include <sys/mman.h>
#include <unistd.h>

static int input;
static char path[32];
static const char *const paths[] = {path, NULL};

int LLVMFuzzerInitialize(int *count, char ***arguments) {
    input = memfd_create("input", 0);
    snprintf(path, sizeof path, "/proc/self/fd/%d", input);
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    return 0;
}

static void check(const Recording *run) {
    FOR_EACH_IN(const Pause, pause, run->pauses)
        g_assert(pause->duration >= 0 && (is_known(run->end) ? pause->start >= run->start : !is_known(pause->start)));
    FOR_EACH_IN(const Collection, collection, run->collections)
        g_assert(collection->duration >= 0 && (collection->pause == NO_PAUSE || collection->pause < run->pauses->len));
    FOR_EACH_IN(const Pause, stop, run->other_stops)
        g_assert(stop->duration >= 0);
    g_assert(run->start <= run->end && !(run->complete && run->cut_off));
}

/* NULL if it was refused. */
static char *exported(GPtrArray *(*export)(const char *const *, FILE *, GError **)) {
    g_autofree char *text = NULL;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    g_autoptr(GPtrArray) runs = export(paths, out, NULL);
    fclose(out);
    g_assert(!runs || g_utf8_validate(text, length, NULL));
    return runs ? g_steal_pointer(&text) : NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (ftruncate(input, 0) != 0 || pwrite(input, data, size, 0) != (ssize_t)size)
        abort();
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) runs = recordings_read(paths, &error);
    g_assert(!runs != !error);
    if (!runs)
        return 0;
    for (guint i = 0; i < runs->len; i++)
        check(runs->pdata[i]);
    g_autofree char *table = exported(export_csv), *timeline = exported(export_chrome);
    g_autoptr(JsonParser) parser = json_line_parser_new();
    g_assert(table && (!timeline || json_line_parse(parser, timeline, strlen(timeline), NULL)));
    return 0;
}

/* sources.c: see sources.h. */
#include "lab/read/sources.h"

#include "lab/read/log_reader.h"
#include "lab/read/rotation.h"
#include "lab/read/trace_reader.h"

/* `files` is one trace, or the consecutive files of one log. */
static bool read_source(const GPtrArray *files, IdleLogs idle, GPtrArray *runs, Listener *listener, GError **error) {
    const char *newest = files->pdata[files->len - 1];
    g_autoptr(LogReader) log = log_reader_new(newest, runs, listener);
    for (guint i = 0; i < files->len; i++) {
        g_autoptr(Lines) lines = lines_open(files->pdata[i], error);
        if (!lines)
            return false;
        GError *cause = NULL;
        const Line *first = lines_next(lines, &cause);
        if (cause) {
            g_propagate_error(error, cause);
            return false;
        }
        if (!first && files->len == 1)
            return fail(error, "%s is empty", newest);
        if (!first)
            continue;
        lines_repeat(lines);
        if (files->len == 1 && starts_a_trace(first))
            return trace_read_lines(lines, runs, listener, error);
        if (!log_read_lines(log, lines, error))
            return false;
    }
    return log_reader_finish(log, idle == ACCEPT_IDLE_LOGS, error);
}

GPtrArray *sources_read(const char *const *paths, IdleLogs idle, Listener *listener, GError **error) {
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)recording_free);
    g_autoptr(GPtrArray) sources = rotation_group(paths);
    for (guint i = 0; i < sources->len; i++)
        if (!read_source(sources->pdata[i], idle, runs, listener, error))
            return NULL;
    return g_steal_pointer(&runs);
}

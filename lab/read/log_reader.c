/* log_reader.c: see log_reader.h. */
#include "lab/read/log_reader.h"

#include "lab/read/log_kind.h"
#include "lab/read/log_run.h"
#include "lab/read/log_vm.h"

struct LogReader {
    const char *path;
    GPtrArray *runs;
    guint earlier_runs; /* those of other logs */
    Listener *listener;

    Recording *recording; /* of the run that is being read, if any */
    LogRun *run;
    unsigned shape; /* of its lines */
    bool torn;      /* its last line was cut short */

    char *bare_start; /* a line such as `Using G1` amid decorated ones: a program's, unless GC(0) follows it */
    bool looks_like_jdk_8;
};

LogReader *log_reader_new(const char *path, GPtrArray *runs, Listener *listener) {
    LogReader *reader = g_new(LogReader, 1);
    *reader = (LogReader){path, runs, runs->len, listener};
    return reader;
}

static void drop_run(LogReader *reader) {
    g_clear_pointer(&reader->run, log_run_free);
    g_clear_pointer(&reader->recording, recording_free);
}

void log_reader_free(LogReader *reader) {
    drop_run(reader);
    g_free(reader->bare_start);
    g_free(reader);
}

static void keep_run(LogReader *reader) {
    log_run_finish(reader->run, reader->torn);
    g_ptr_array_add(reader->runs, g_steal_pointer(&reader->recording));
    drop_run(reader);
}

static bool has_events(const LogReader *reader) { return reader->run && log_run_has_events(reader->run); }

static void begin_run(LogReader *reader, unsigned shape) {
    if (has_events(reader))
        keep_run(reader);
    drop_run(reader);
    reader->recording = recording_new(reader->path, false);
    reader->run = log_run_new(reader->recording, reader->listener);
    reader->shape = shape;
}

static bool begins_run(const LogReader *reader, const LogLine *line) {
    if (!reader->run || log_line_shape(line) != reader->shape)
        return log_line_starts_run(line) || log_line_is_event(line) || is_known(line->id);
    if (log_line_starts_run(line))
        return has_events(reader) || reader->recording->collector;
    return log_run_is_contradicted(reader->run, line);
}

/* An undecorated line in a decorated log. Returns whether it is the VM's after all, in a run that was appended. */
static bool is_in_bare_run(LogReader *reader, const LogLine *line) {
    if (log_line_collector(line)) {
        g_free(reader->bare_start);
        reader->bare_start = g_strdup(line->text);
    }
    if (!reader->bare_start || line->id != 0)
        return false;
    LogLine start = log_line_parse(reader->bare_start);
    begin_run(reader, 0);
    log_run_take(reader->run, &start);
    return true;
}

static void take_line(LogReader *reader, const Line *text) {
    bool may_be_torn = !text->is_terminated && (*text->text == '[' || g_str_has_prefix(text->text, "GC("));
    if (!reader->run)
        reader->looks_like_jdk_8 |= strstr(text->text, "[GC ") || strstr(text->text, "[Full GC ");
    LogLine line = log_line_parse(text->text);
    unsigned shape = log_line_shape(&line);
    may_be_torn &= !log_line_is_event(&line); /* an editor may have dropped the last line break */
    if (shape || !reader->shape || is_in_bare_run(reader, &line)) {
        g_clear_pointer(&reader->bare_start, g_free);
        if (begins_run(reader, &line))
            begin_run(reader, shape);
        if (reader->run && shape == reader->shape)
            log_run_take(reader->run, &line);
    }
    reader->torn = may_be_torn;
}

bool log_read_lines(LogReader *reader, Lines *lines, GError **error) {
    if (reader->run)
        log_run_next_file(reader->run);
    GError *cause = NULL;
    for (const Line *line; (line = lines_next(lines, &cause));)
        take_line(reader, line);
    if (cause)
        g_propagate_error(error, cause);
    return !cause;
}

bool log_reader_finish(LogReader *reader, bool accept_idle, GError **error) {
    const char *collector = reader->run ? reader->recording->collector_name : NULL;
    bool has_runs = reader->runs->len > reader->earlier_runs;
    if (has_events(reader) || (accept_idle && collector && !has_runs))
        keep_run(reader);
    if (reader->runs->len > reader->earlier_runs)
        return true;
    if (collector)
        return fail(error, "%s has no GC events: the VM used %s, but logged no collection", reader->path, collector);
    if (reader->looks_like_jdk_8)
        return fail(error, "%s has no GC events that the lab reads: it looks like a log of JDK 8, not of 11 to 25",
                    reader->path);
    return fail(error, "%s has no GC events: it is neither a trace from -XX:GCTrace nor a log from -Xlog:gc",
                reader->path);
}

/* log_reader.c: see log_reader.h. */
#include "lab/read/log_reader.h"

#include "lab/read/log_kind.h"
#include "lab/read/log_run.h"
#include "lab/read/log_vm.h"

enum { LONGEST_QUOTATION = 160 };

struct LogReader {
    const char *path;
    GPtrArray *runs;
    guint earlier_runs; /* those of other logs */
    Listener *listener;

    Recording *recording; /* of the run that is being read, if any */
    LogRun *run;
    LogForm form; /* of its lines */
    bool torn;    /* its last line was cut short */

    char *bare_start; /* a line such as `Using G1` amid decorated ones: a program's, unless GC(0) follows it */

    /* For a refusal: the first line that meant nothing, and the first such with an id. Each starts with its number. */
    char *unread, *unread_with_id;
    bool has_start; /* so the lines without an id may be the VM's settings */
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
    g_free(reader->unread);
    g_free(reader->unread_with_id);
    g_free(reader);
}

static void keep_run(LogReader *reader) {
    log_run_finish(reader->run, reader->torn);
    g_ptr_array_add(reader->runs, g_steal_pointer(&reader->recording));
    drop_run(reader);
}

static bool has_events(const LogReader *reader) { return reader->run && log_run_has_events(reader->run); }

static void begin_run(LogReader *reader, LogLine *first) {
    if (has_events(reader))
        keep_run(reader);
    drop_run(reader);
    reader->recording = recording_new(reader->path, false);
    reader->run = log_run_new(reader->recording, reader->listener);
    reader->form = log_line_form(first);
    log_run_passes_over(reader->run, first);
    log_run_take(reader->run, first);
}

static bool may_begin_run(const LogLine *line) {
    return log_line_starts_run(line) || log_line_is_event(line) || is_known(line->id);
}

/* A line with fewer decorators than its run's. Returns whether it is the VM's after all, in a run that was appended. */
static bool is_in_barer_run(LogReader *reader, const LogLine *line) {
    if (log_line_collector(line)) {
        g_free(reader->bare_start);
        reader->bare_start = g_strconcat(line->tags ? "[gc] " : "", line->text, NULL);
    }
    if (!reader->bare_start || line->id != 0)
        return false;
    LogLine start = log_line_parse(reader->bare_start);
    begin_run(reader, &start);
    return true;
}

static void continue_run(LogReader *reader, LogLine *line) {
    bool starts_run = log_line_starts_run(line);
    if (!(starts_run && has_events(reader)) &&
        (log_run_is_foreign(reader->run, line) || log_run_passes_over(reader->run, line)))
        return;
    if (starts_run ? has_events(reader) || reader->recording->collector : log_run_is_contradicted(reader->run, line))
        begin_run(reader, line);
    else
        log_run_take(reader->run, line);
}

static void place_line(LogReader *reader, LogLine *line) {
    LogForm form = log_line_form(line);
    if (reader->run && form < reader->form && !is_in_barer_run(reader, line))
        return;
    g_clear_pointer(&reader->bare_start, g_free);
    if (reader->run && form == reader->form)
        continue_run(reader, line);
    else if (may_begin_run(line))
        begin_run(reader, line);
}

static void note_unread(LogReader *reader, const LogLine *line, const char *quotation) {
    reader->has_start |= log_line_starts_run(line);
    if (log_line_starts_run(line) || log_line_is_event(line))
        return;
    reader->unread = reader->unread ?: g_strdup(quotation);
    if (is_known(line->id))
        reader->unread_with_id = g_strdup(quotation);
}

static void take_line(LogReader *reader, const Line *text, size_t number) {
    bool may_be_torn = !text->is_terminated && (*text->text == '[' || g_str_has_prefix(text->text, "GC("));
    bool may_refuse = !has_events(reader) && !reader->unread_with_id;
    g_autofree char *quotation =
        may_refuse ? g_strdup_printf("%zu: %.*s", number, LONGEST_QUOTATION, text->text) : NULL;
    LogLine line = log_line_parse(text->text);
    may_be_torn = may_be_torn && !log_line_is_event(&line); /* an editor may have dropped the last line break */
    if (may_refuse)
        note_unread(reader, &line, quotation);
    if (reader->run)
        log_run_take_notice(reader->run, &line);
    place_line(reader, &line);
    if (reader->run)
        reader->recording->lines++;
    reader->torn = may_be_torn;
}

bool log_read_lines(LogReader *reader, Lines *lines, GError **error) {
    GError *cause = NULL;
    for (const Line *line; (line = lines_next(lines, &cause));)
        take_line(reader, line, lines_number(lines));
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
    const char *unread = reader->has_start ? reader->unread_with_id : reader->unread;
    if (!unread && collector)
        return fail(error, "%s has no GC events: the VM used %s, but logged no collection", reader->path, collector);
    if (!unread)
        return fail(error, "%s has no GC events: the VM logged no collection", reader->path);
    g_autofree char *printable = g_strescape(unread, "\"\\");
    return fail(error,
                "%s has no GC events that the lab can read. It reads traces from -XX:GCTrace, and the plain text that "
                "-Xlog:gc writes in JDK 11 to 25. The first line that it could not read is\n  line %s",
                reader->path, printable);
}

/* trace_reader.c: see trace_reader.h. Fields and types that it does not know are never looked at. */
#include "lab/read/trace_reader.h"

#include "lab/read/trace_record.h"

static void finish_run(Reader *reader) {
    Recording *recording = reader->recording;
    recording->cut_off = !recording->complete;
    if (recording->cut_off)
        recording_add_limit(recording, "The trace is cut off after %.3f s: the VM was killed or is still running.",
                            in_seconds(recording->end));
    if (recording->failure)
        recording_add_limit(recording, "The program failed: %s.", recording->failure);
    if (recording->is_virtual)
        recording_add_limit(recording, "Times are virtual: they count the work of a deterministic run, and are not "
                                       "what a clock would have read.");
    FOR_EACH_IN(const Setting, option, recording->options)
        if (g_str_equal(option->name, "MutatorSpeedup") && !g_str_equal(option->value, "1"))
            recording_add_limit(recording, "Mutators' work is made %s times cheaper, in virtual time.", option->value);
    FOR_EACH_IN(const Counter, counter, recording->counters)
        if (!counter->present)
            recording_add_limit(recording, "The counter %s is absent: %s.", counter->name,
                                counter->reason ? counter->reason : "the trace does not say why");
    TELL(reader->listener, end, recording);
}

/* A header starts a run, and so ends the one before. */
static void begin_run(Reader *reader, const Json *header, const char *path) {
    if (reader->recording)
        finish_run(reader);
    reader->recording = recording_new(path, true);
    reader->pauses = 0;
    g_ptr_array_add(reader->runs, reader->recording);
    trace_read_header(reader, header);
}

static RecordReader *reader_of_type(const char *type) {
    static const struct {
        const char *type;
        RecordReader *read;
    } readers[] = {{"pause", trace_read_pause},
                   {"phase", trace_read_phase},
                   {"stall", trace_read_stall},
                   {"mark", trace_read_mark},
                   {"thread", trace_read_thread},
                   {"metric", trace_read_metric},
                   {"end", trace_read_end},
                   {"census", trace_read_census},
                   {"site", trace_read_site},
                   {"heap_map", trace_read_heap_map},
                   {"compilation", trace_read_compilation},
                   {"deoptimization", trace_read_deoptimization}};
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++)
        if (g_str_equal(type, readers[i].type))
            return readers[i].read;
    return NULL;
}

static void read_record(Reader *reader, const Json *record, const char *path) {
    const Json *type = field(reader, record, "type", JSON_TEXT);
    RecordReader *read = type ? reader_of_type(type->text) : NULL;
    g_array_set_size(reader->readings, 0);
    g_ptr_array_set_size(reader->counts, 0);
    if (!type)
        FAULT(reader, "each line must be an object with a type");
    else if (g_str_equal(type->text, "header"))
        begin_run(reader, record, path);
    else if (!reader->recording)
        FAULT(reader, "a trace starts with its header");
    else if (read && reader->recording->complete)
        FAULT(reader, "a record follows the end");
    else if (read)
        read(reader, record);
    if (reader->recording)
        reader->recording->lines++;
}

bool starts_a_trace(const Line *line) {
    if (*line->text != '{')
        return false;
    g_autoptr(JsonParser) parser = json_line_parser_new();
    const Json *record = json_line_parse(parser, line->text, line->length, NULL), *type = json_member(record, "type");
    if (!record)
        return g_str_has_prefix(line->text, "{\"type\"");
    return type && (g_str_equal(type->text, "header") || reader_of_type(type->text));
}

bool trace_read_lines(Lines *lines, GPtrArray *runs, Listener *listener, GError **error) {
    g_autoptr(JsonParser) parser = json_line_parser_new();
    g_autoptr(GPtrArray) collections = g_ptr_array_new_with_free_func((GDestroyNotify)collection_event_free);
    g_autoptr(GPtrArray) counts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) readings = NEW_ARRAY(Reading), workers = NEW_ARRAY(WorkerSum);
    g_autoptr(GArray) deaths = NEW_ARRAY(Bin), sizes = NEW_ARRAY(Bin), cells = NEW_ARRAY(MapCell);
    Reader reader = {runs,
                     listener,
                     .collections = collections,
                     .counts = counts,
                     .readings = readings,
                     .workers = workers,
                     .deaths = deaths,
                     .sizes = sizes,
                     .cells = cells};

    for (const Line *line; !reader.error && (line = lines_next(lines, &reader.error));) {
        const Json *record = json_line_parse(parser, line->text, line->length, &reader.error);
        if (record)
            read_record(&reader, record, lines_path(lines));
        else if (!line->is_terminated && reader.recording && !reader.recording->complete)
            g_clear_error(&reader.error); /* it was cut off within this line */
        if (reader.error)
            lines_blame(lines, &reader.error);
    }
    if (reader.error) {
        g_propagate_error(error, reader.error);
        return false;
    }
    if (reader.recording)
        finish_run(&reader);
    return true;
}

/* trace.c: see trace.h. It holds one line's JSON at a time, and skips types and fields that it does not know. */
#include "lab/read/trace.h"

#include <errno.h>
#include <inttypes.h>
#include <jansson.h>

enum { NEWEST_VERSION = 1 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

/* Every number in a trace is a count, a size or a time. */
static bool get_number(const json_t *record, const char *field, int64_t *number, GError **error) {
    const json_t *value = json_object_get(record, field);
    *number = json_integer_value(value);
    return (json_is_integer(value) && *number >= 0) || fail(error, "%s must be a whole number, 0 or more", field);
}

static bool get_string(const json_t *record, const char *field, char **string, GError **error) {
    *string = g_strdup(json_string_value(json_object_get(record, field)));
    return *string || fail(error, "%s must be a string", field);
}

static bool has_type(const json_t *record, const char *type) {
    return g_strcmp0(json_string_value(json_object_get(record, "type")), type) == 0;
}

static bool read_header(Trace *trace, const json_t *record, GError **error) {
    int64_t version;
    if (!has_type(record, "header"))
        return fail(error, "a trace starts with its header");
    if (!get_number(record, "version", &version, error))
        return false;
    if (version > NEWEST_VERSION)
        return fail(error, "version %" PRId64 " is newer than this lab reads (%d)", version, NEWEST_VERSION);
    return get_string(record, "vm", &trace->vm, error) && get_string(record, "vm_version", &trace->vm_version, error) &&
           get_string(record, json_object_get(record, "plug_in") ? "plug_in" : "collector", &trace->collector, error) &&
           get_number(record, "heap_initial_bytes", &trace->heap_initial, error) &&
           get_number(record, "heap_max_bytes", &trace->heap_max, error);
}

static bool read_collection(Trace *trace, const json_t *record, GError **error) {
    Collection collection = {0};
    bool valid = get_number(record, "start_ns", &collection.start, error) &&
                 get_number(record, "duration_ns", &collection.duration, error) &&
                 get_number(record, "used_before_bytes", &collection.used_before, error) &&
                 get_number(record, "used_after_bytes", &collection.used_after, error) &&
                 get_number(record, "copied_bytes", &collection.copied, error) &&
                 get_number(record, "promoted_bytes", &collection.promoted, error);
    if (valid)
        g_array_append_val(trace->collections, collection);
    return valid;
}

static bool read_pause(Trace *trace, const json_t *record, GError **error) {
    Pause pause = {0};
    bool valid = get_number(record, "start_ns", &pause.start, error) &&
                 get_number(record, "duration_ns", &pause.duration, error) &&
                 get_number(record, "time_to_safepoint_ns", &pause.time_to_safepoint, error);
    const json_t *collections = json_object_get(record, "collections");
    for (size_t i = 0; valid && i < json_array_size(collections); i++)
        valid = read_collection(trace, json_array_get(collections, i), error);
    if (valid)
        g_array_append_val(trace->pauses, pause);
    return valid;
}

static bool read_end(Trace *trace, const json_t *record, GError **error) {
    int64_t pauses;
    trace->complete = get_number(record, "time_ns", &trace->end, error) &&
                      get_number(record, "used_bytes", &trace->used_at_end, error) &&
                      get_number(record, "pauses", &pauses, error);
    if (trace->complete && pauses != trace->pauses->len)
        return fail(error, "the VM counted %" PRId64 " pauses, but the trace has %u", pauses, trace->pauses->len);
    return trace->complete;
}

static bool read_line(Trace *trace, const char *line, size_t length, GError **error) {
    bool has_header = trace->vm != NULL, cut_off = line[length - 1] != '\n';
    json_error_t problem;
    json_auto_t *record = json_loadb(line, length, 0, &problem);
    if (!record)
        return (has_header && cut_off) || fail(error, "%s", problem.text);
    if (!has_header)
        return read_header(trace, record, error);
    if (trace->complete)
        return fail(error, "a record follows the end");
    if (has_type(record, "pause"))
        return read_pause(trace, record, error);
    if (has_type(record, "end"))
        return read_end(trace, record, error);
    return true;
}

static bool read_file(Trace *trace, const char *path, GError **error) {
    g_autoptr(FILE) file = fopen(path, "r");
    if (!file)
        return fail(error, "%s: %s", path, g_strerror(errno));
    g_autofree char *line = NULL;
    size_t capacity = 0, number = 1;
    for (ssize_t length; (length = getline(&line, &capacity, file)) > 0; number++) {
        if (!read_line(trace, line, length, error)) {
            g_prefix_error(error, "%s:%zu: ", path, number);
            return false;
        }
    }
    if (ferror(file))
        return fail(error, "%s: %s", path, g_strerror(errno));
    return trace->vm || fail(error, "%s is empty", path);
}

Trace *trace_read(const char *path, GError **error) {
    Trace *trace = g_new0(Trace, 1);
    trace->pauses = g_array_new(false, false, sizeof(Pause));
    trace->collections = g_array_new(false, false, sizeof(Collection));
    if (!read_file(trace, path, error))
        g_clear_pointer(&trace, trace_free);
    return trace;
}

void trace_free(Trace *trace) {
    g_free(trace->vm);
    g_free(trace->vm_version);
    g_free(trace->collector);
    g_array_unref(trace->pauses);
    g_array_unref(trace->collections);
    g_free(trace);
}

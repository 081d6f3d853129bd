/* trace_record.h: what the readers of a trace's records share: their state, and checked access to a record's fields.
 * It is inline because a large trace has tens of millions of fields. */
#pragma once

#include "lab/read/events.h"
#include "lab/read/json_line.h"

#include <math.h>

typedef struct Reader {
    GPtrArray *runs;
    Listener *listener;
    Recording *recording; /* the last of `runs`, once there is a header */
    int64_t pauses;
    GError *error; /* the first fault in this line. The functions below go on after it, but tell nobody. */

    /* Memory that each line reuses. */
    GPtrArray *collections, *counts;
    GArray *readings, *workers, *deaths, *sizes, *cells;
} Reader;

/* Each reads a record of one type, and tells the listener. */
typedef void RecordReader(Reader *reader, const Json *record);

RecordReader trace_read_header; /* trace_header.c */
RecordReader trace_read_metric, trace_read_pause, trace_read_phase, trace_read_stall, trace_read_thread,
    trace_read_mark, trace_read_end;                                  /* trace_events.c */
RecordReader trace_read_census, trace_read_site, trace_read_heap_map; /* trace_instruments.c */
RecordReader trace_read_compilation, trace_read_deoptimization;       /* trace_compiler.c */

/* Whether the record is sound. If so, the run has lasted until `time`. */
static inline bool reached(Reader *reader, Nanoseconds time) {
    reader->recording->end = MAX(reader->recording->end, time);
    return !reader->error;
}

/* ---- Fields. One that is missing is UNKNOWN or NULL; one of the wrong type is a fault. ---- */

#define FAULT(reader, ...) ((reader)->error ? false : fail(&(reader)->error, __VA_ARGS__))

static inline const Json *of_type(Reader *reader, const Json *value, JsonType type) {
    static const char *const names[] = {[JSON_BOOLEAN] = "true or false",
                                        [JSON_NUMBER] = "a number",
                                        [JSON_TEXT] = "a string",
                                        [JSON_LIST] = "a list",
                                        [JSON_MEMBERS] = "an object"};
    if (!value || value->type == type)
        return value;
    FAULT(reader, "%.80s must be %s", *value->key ? value->key : "each item", names[type]);
    return NULL;
}

static inline const Json *field(Reader *reader, const Json *record, const char *key, JsonType type) {
    return of_type(reader, json_member(record, key), type);
}

static inline int64_t whole_number(Reader *reader, const Json *value) {
    if (!value)
        return UNKNOWN;
    int64_t number = 0;
    const char *digit = value->text;
    for (; g_ascii_isdigit(*digit) && number <= LARGEST_NUMBER / 10; digit++)
        number = number * 10 + (*digit - '0');
    if (!*digit || g_str_equal(digit, ".0")) /* as pandas writes it back */
        return number;
    FAULT(reader, "%.80s must be a whole number from 0 to 2^60, not %.30s", value->key, value->text);
    return UNKNOWN;
}

static inline int64_t number(Reader *reader, const Json *record, const char *key) {
    return whole_number(reader, field(reader, record, key, JSON_NUMBER));
}

static inline int64_t required_number(Reader *reader, const Json *record, const char *key) {
    int64_t value = number(reader, record, key);
    if (!is_known(value))
        FAULT(reader, "%s is missing", key);
    return MAX(value, 0);
}

static inline double real_number(Reader *reader, const Json *value) {
    const char *digit = value->text;
    double result = 0;
    for (; g_ascii_isdigit(*digit); digit++) /* most are whole, and strtod is slow */
        result = result * 10 + (*digit - '0');
    if (*digit)
        result = g_ascii_strtod(value->text, NULL);
    if (fabs(result) <= (double)LARGEST_NUMBER)
        return result;
    FAULT(reader, "%.80s is out of range", value->key);
    return 0;
}

static inline const char *text(Reader *reader, const Json *record, const char *key) {
    const Json *value = field(reader, record, key, JSON_TEXT);
    return value ? recording_intern(reader->recording, value->text) : NULL;
}

static inline const char *required_text(Reader *reader, const Json *record, const char *key) {
    const char *value = text(reader, record, key);
    if (!value)
        FAULT(reader, "%s is missing", key);
    return value ? value : "";
}

static inline bool flag(Reader *reader, const Json *record, const char *key) {
    const Json *value = field(reader, record, key, JSON_BOOLEAN);
    return value && *value->text == 't';
}

#define FOR_EACH_RECORD(item, reader, record, key)                   \
    const Json *item##_list = field(reader, record, key, JSON_LIST); \
    FOR_EACH_JSON(item, item##_list)                                 \
        if (of_type(reader, item, JSON_MEMBERS))

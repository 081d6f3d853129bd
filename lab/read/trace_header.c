/* trace_header.c: reads the record that starts a run: its VM, options, machine and counters. */
#include "lab/read/trace_record.h"

#include <inttypes.h>

enum { NEWEST_VERSION = 1, MOST_COUNTERS = 256 };

static void read_settings(Reader *reader, GArray *settings, const Json *object) {
    FOR_EACH_JSON(member, object)
        if (member->type != JSON_NONE && member->type != JSON_LIST && member->type != JSON_MEMBERS)
            recording_add_setting(reader->recording, settings, member->key, member->text);
}

static void read_machine(Reader *reader, const Json *machine) {
    read_settings(reader, reader->recording->machine, machine);
    FOR_EACH_RECORD(cache, reader, machine, "caches") {
        const Json *bytes = field(reader, cache, "bytes", JSON_NUMBER);
        g_autofree char *name = g_strdup_printf("l%" PRId64 "_cache_bytes", required_number(reader, cache, "level"));
        if (bytes)
            recording_add_setting(reader->recording, reader->recording->machine, name, bytes->text);
    }
}

static void read_command(Reader *reader, const Json *header) {
    Recording *recording = reader->recording;
    const Json *words = field(reader, header, "command_line", JSON_LIST);
    const Json *ignored = field(reader, header, "ignored_options", JSON_LIST);
    FOR_EACH_JSON(word, words)
        if (of_type(reader, word, JSON_TEXT) && !recording->launcher)
            recording->launcher = recording_intern(recording, word->text);
    FOR_EACH_JSON(name, ignored)
        if (of_type(reader, name, JSON_TEXT))
            g_ptr_array_add(recording->ignored_options, (char *)recording_intern(recording, name->text));
    read_settings(reader, recording->options, field(reader, header, "options", JSON_MEMBERS));
}

static void read_counters(Reader *reader, const Json *header) {
    Recording *recording = reader->recording;
    FOR_EACH_RECORD(item, reader, header, "counters") {
        const char *source = text(reader, item, "source");
        Counter counter = {required_text(reader, item, "name"), flag(reader, item, "present"),
                           text(reader, item, "reason"),
                           g_strcmp0(source, "counted") == 0     ? COUNTER_COUNTED
                           : g_strcmp0(source, "simulated") == 0 ? COUNTER_SIMULATED
                                                                 : COUNTER_MEASURED};
        g_array_append_val(recording->counters, counter);
    }
    if (recording->counters->len > MOST_COUNTERS)
        FAULT(reader, "there are more counters than the limit of %d", MOST_COUNTERS);
    FOR_EACH_RECORD(level, reader, header, "simulated_caches") {
        SimulatedCache cache = {required_text(reader, level, "name"), required_number(reader, level, "bytes"),
                                required_number(reader, level, "line_bytes"), required_number(reader, level, "ways")};
        g_array_append_val(recording->simulated_caches, cache);
    }
}

/* A header without a mode is from a Midden that had no compiler. */
static void read_mode(Reader *reader, const Json *header) {
    Recording *recording = reader->recording;
    recording->mode = text(reader, header, "mode") ?: recording_intern(recording, MODE_INTERPRETED);
    const char *need = text(reader, header, "interpreted_for");
    if (g_strcmp0(need, "processor") == 0)
        recording_add_limit(recording, "The compiler was off, since it makes no code for this processor.");
    else if (need)
        recording_add_limit(recording, "The compiler was off, since %s needs the interpreter.", need);
}

void trace_read_header(Reader *reader, const Json *record) {
    Recording *recording = reader->recording;
    recording->start = recording->end = 0;
    recording->shows_pauses = recording->shows_other_stops = recording->shows_collections = true;
    recording->shows_phases = recording->shows_stalls = true;

    int64_t version = required_number(reader, record, "version");
    if (version > NEWEST_VERSION)
        FAULT(reader, "trace format version %" PRId64 " is newer than this lab reads (%d)", version, NEWEST_VERSION);
    recording->vm = required_text(reader, record, "vm");
    recording->vm_version = text(reader, record, "vm_version");
    recording->commit = text(reader, record, "commit");
    recording->jdk_version = text(reader, field(reader, record, "jdk", JSON_MEMBERS), "version");
    recording->collector_name = required_text(reader, record, "collector");
    const char *plug_in = text(reader, record, "plug_in");
    recording->collector = plug_in ? plug_in : recording->collector_name;
    recording->heap_initial = number(reader, record, "heap_initial_bytes");
    recording->heap_max = number(reader, record, "heap_max_bytes");
    recording->clock_origin = number(reader, record, "clock_origin_ns");
    read_mode(reader, record);
    read_command(reader, record);
    read_machine(reader, field(reader, record, "machine", JSON_MEMBERS));
    read_counters(reader, record);
    const char *clock = text(reader, record, "clock");
    recording->is_virtual = clock != NULL;
    if (clock && !g_str_equal(clock, "virtual"))
        FAULT(reader, "clock must be virtual, or be left out");
}

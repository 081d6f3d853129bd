#include "vm/observe/trace.h"

#include "vm/base/options.h"
#include "vm/observe/events.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define TRACE_VERSION 1

static FILE *file;
static const char *file_path;

/* The length of the well-formed UTF-8 sequence that starts here, or 0. */
static size_t sequence_length(const uint8_t *text) {
    if (text[0] < 0x80)
        return 1;
    if (text[0] < 0xc2 || text[0] > 0xf4)
        return 0;
    size_t length = text[0] < 0xe0 ? 2 : text[0] < 0xf0 ? 3 : 4;
    uint8_t least = text[0] == 0xe0 ? 0xa0 : text[0] == 0xf0 ? 0x90 : 0x80;
    uint8_t most = text[0] == 0xed ? 0x9f : text[0] == 0xf4 ? 0x8f : 0xbf;
    for (size_t i = 1; i < length; i++, least = 0x80, most = 0xbf)
        if (text[i] < least || text[i] > most)
            return 0;
    return length;
}

/* Any bytes become valid JSON: those that are not UTF-8 are taken as Latin-1. */
static void put_string(const char *string) {
    fputc('"', file);
    for (const uint8_t *text = (const uint8_t *)string; *text;) {
        size_t length = sequence_length(text);
        if (!length || *text < ' ' || *text == '"' || *text == '\\')
            fprintf(file, "\\u%04x", *text);
        else
            fwrite(text, 1, length, file);
        text += size_max(length, 1);
    }
    fputc('"', file);
}

static void put_text(const char *key, const char *text) {
    fprintf(file, ",\"%s\":", key);
    put_string(text);
}

static void put_number(const char *key, uint64_t number) { fprintf(file, ",\"%s\":%" PRIu64, key, number); }

static void put_texts(const char *key, const char *const *texts, size_t count) {
    fprintf(file, ",\"%s\":[", key);
    for (size_t i = 0; i < count; i++) {
        fputs(i ? "," : "", file);
        put_string(texts[i]);
    }
    fputc(']', file);
}

static void begin_record(const char *type) { fprintf(file, "{\"type\":\"%s\"", type); }

/* A run whose measurements are being lost is not worth finishing. */
static void end_record(void) {
    fputs("}\n", file);
    if (fflush(file) == 0 && !ferror(file))
        return;
    fprintf(stderr, "Error: cannot write the trace %s: %s\n", file_path, strerror(errno));
    _exit(1);
}

static void write_header(const StartEvent *event) {
    static const char *const encodings[] = {
        [ENCODING_NARROW] = "narrow", [ENCODING_WIDE] = "wide", [ENCODING_CUSTOM] = "custom"};
    begin_record("header");
    put_number("version", TRACE_VERSION);
    put_text("vm", PACKAGE_NAME);
    put_text("vm_version", PACKAGE_VERSION);
    put_text("collector", event->collector->type->name);
    if (strchr(options.GC.text, '/'))
        put_text("plug_in", options.GC.text);
    put_text("references", encodings[event->collector->encoding]);
    put_number("heap_initial_bytes", event->config.initial_bytes);
    put_number("heap_max_bytes", event->config.max_bytes);
    put_texts("arguments", options.arguments.items, options.arguments.count);
    put_texts("ignored_options", options.ignored.items, options.ignored.count);
    end_record();
}

static void put_collection(const CollectionEvent *collection) {
    fprintf(file, "{\"id\":%" PRIu64, collection->id);
    put_text("kind", collection->name);
    if (collection->label)
        put_text("label", collection->label);
    put_number("start_ns", collection->start_ns);
    put_number("duration_ns", collection->end_ns - collection->start_ns);
    put_number("used_before_bytes", collection->before.used_bytes);
    put_number("used_after_bytes", collection->after.used_bytes);
    put_number("capacity_bytes", collection->after.capacity_bytes);
    put_number("copied_bytes", collection->work.copied_bytes);
    put_number("promoted_bytes", collection->work.promoted_bytes);
    if (collection->note_count)
        put_texts("notes", collection->notes, collection->note_count);
    for (size_t i = 0; i < collection->count_count; i++) {
        fputs(i ? "," : ",\"counts\":{", file);
        put_string(collection->counts[i].name);
        fprintf(file, ":%" PRIu64 "%s", collection->counts[i].amount, i + 1 == collection->count_count ? "}" : "");
    }
    fprintf(file, ",\"promotion_failed\":%s}", collection->work.promotion_failed ? "true" : "false");
}

static void write_pause(const PauseEvent *event) {
    begin_record("pause");
    put_number("start_ns", event->requested_ns);
    put_number("duration_ns", event->released_ns - event->requested_ns);
    put_number("time_to_safepoint_ns", event->stopped_ns - event->requested_ns);
    put_text("cause", event->cause);
    fputs(",\"collections\":[", file);
    FOR_EACH(collection, &event->collections) {
        fputs(collection == event->collections.items ? "" : ",", file);
        put_collection(collection);
    }
    fputc(']', file);
    end_record();
}

static void write_phase(const PhaseEvent *event) {
    if (!event->end_ns)
        return;
    begin_record("phase");
    put_number("id", event->id);
    put_text("name", event->name);
    put_number("start_ns", event->start_ns);
    put_number("duration_ns", event->end_ns - event->start_ns);
    put_number("allocated_bytes", event->allocated_bytes);
    end_record();
}

static void write_end(const EndEvent *event) {
    begin_record("end");
    put_number("time_ns", event->time_ns);
    put_number("pauses", event->pause_count);
    put_number("paused_ns", event->paused_ns);
    put_number("used_bytes", event->usage.used_bytes);
    put_number("capacity_bytes", event->usage.capacity_bytes);
    end_record();
}

bool trace_open(const char *path) {
    static const Sink sink = {.start = write_header, .pause = write_pause, .phase = write_phase, .end = write_end};
    file = fopen(path, "we");
    file_path = path;
    if (file)
        events_add_sink(&sink);
    return file != NULL;
}

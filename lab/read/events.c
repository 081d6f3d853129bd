/* events.c: see events.h. */
#include "lab/read/events.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

Collection collection_unknown(void) {
    return (Collection){UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN,
                        UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, .pause = NO_PAUSE};
}

CollectionEvent *collection_event_new(void) {
    CollectionEvent *event = g_new(CollectionEvent, 1);
    *event = (CollectionEvent){collection_unknown(), NEW_ARRAY(Space), NEW_ARRAY(PausePhase), NEW_ARRAY(WorkerSum),
                               NEW_ARRAY(Reading)};
    return event;
}

void collection_event_reset(CollectionEvent *event) {
    event->summary = collection_unknown();
    g_array_set_size(event->spaces, 0);
    g_array_set_size(event->phases, 0);
    g_array_set_size(event->workers, 0);
    g_array_set_size(event->readings, 0);
}

void collection_event_free(CollectionEvent *event) {
    g_array_unref(event->spaces);
    g_array_unref(event->phases);
    g_array_unref(event->workers);
    g_array_unref(event->readings);
    g_free(event);
}

void readings_add(GArray *readings, const Quantity *quantity, double value) {
    Reading reading = {quantity, value};
    g_array_append_val(readings, reading);
}

const char *reading_text(double value, char text[G_ASCII_DTOSTR_BUF_SIZE]) {
    if (fabs(value) >= (double)INT64_MAX || value != (double)(int64_t)value)
        return g_ascii_formatd(text, G_ASCII_DTOSTR_BUF_SIZE, "%.15g", value);
    sprintf(text, "%" PRId64, (int64_t)value);
    return text;
}

void collection_event_add_space(CollectionEvent *event, Recording *recording, Space space) {
    static const Quantity family = {"used_after_bytes", "bytes", .is_gauge = true};
    g_array_append_val(event->spaces, space);
    if (is_known(space.used_after))
        readings_add(event->readings, recording_member_quantity(recording, family, space.name), space.used_after);
}

void collection_event_add_note(CollectionEvent *event, Recording *recording, const char *note) {
    readings_add(event->readings, recording_member_quantity(recording, (Quantity){"notes", "collections"}, note), 1);
}

/* log_collection.c: see log_collection.h. */
#include "lab/read/log_collection.h"

#include "lab/read/log_vm.h"

LogCollection log_collection_begin(Recording *recording) { return (LogCollection){recording, NULL, UNKNOWN, UNKNOWN}; }

void log_collection_clear(LogCollection *self) { g_clear_pointer(&self->details, collection_event_free); }

void log_collection_take_setting(LogCollection *self, const char *text) {
    scan_literal(&text, "Heap ");
    if (scan_literal(&text, "Region Size: ") || scan_literal(&text, "region size: "))
        self->region_size = scan_size(&text);
}

/* The details so far of the collection `id`. Those of any other were a concurrent phase's, and are dropped. */
static CollectionEvent *details_of(LogCollection *self, int64_t id) {
    if (!self->details)
        self->details = collection_event_new();
    else if (is_known(id) && self->details->summary.id != (uint32_t)id)
        collection_event_reset(self->details);
    if (is_known(id))
        self->details->summary.id = id;
    return self->details;
}

static bool is_label(const char *group) {
    static const char *const labels[] = {"Normal", "Concurrent Start", "Prepare Mixed", "Mixed", "Major", NULL};
    return names_generation(group) || g_strv_contains(labels, group);
}

/* As in `Young (Mixed) (G1 Evacuation Pause) (Evacuation Failure: Pinned)`. Returns the cause. */
static const char *take_title(LogCollection *self, char *title, CollectionEvent *event) {
    const char *label = NULL, *cause = NULL;
    char *groups = cut_groups(title);
    for (const char *group; (group = cut_next_group(&groups));) {
        if (g_str_has_prefix(group, "Evacuation Failure")) {
            collection_event_add_note(event, self->recording, group);
        } else if (is_label(group)) {
            label = group;
        } else if (!g_ascii_islower(*group)) { /* not a remark such as (unload classes) */
            label = cause ? cause : label;
            cause = group;
        }
    }
    event->summary.kind = recording_intern(self->recording, title);
    event->summary.label = recording_intern(self->recording, label);
    return cause ? recording_intern(self->recording, cause) : event->summary.kind;
}

void collection_take_sizes(const LogLine *line, Collection *collection) {
    collection->used_before = line->sizes.before;
    collection->used_after = line->sizes.after;
    collection->capacity = line->sizes.capacity;
}

/* Growth between pauses is allocation only where nothing is freed between them. */
static void estimate_allocation(LogCollection *self, Collection *collection, bool has_start) {
    if (!is_known(collection->used_before))
        return;
    Bytes last_used = !is_known(self->last_used) && has_start ? 0 : self->last_used;
    if (is_known(last_used) &&
        (log_vm_collector_is(self->recording, "serial") || log_vm_collector_is(self->recording, "parallel") ||
         log_vm_collector_is(self->recording, "g1")))
        collection->allocated = MAX(collection->used_before - last_used, 0);
    self->last_used = collection->used_after;
}

CollectionEvent *log_collection_close(LogCollection *self, LogLine *line, bool has_start, const char **cause) {
    CollectionEvent *event = details_of(self, line->id);
    self->details = NULL;
    Collection *collection = &event->summary;
    *cause = take_title(self, line->text + strlen("Pause "), event);
    if (line->generation)
        collection->label = recording_intern(self->recording, line->generation);
    collection->duration = line->duration;
    bool is_young = g_str_equal(collection->kind, "Young");
    if (!is_young)
        collection->promoted = is_known(collection->promoted) ? 0 : UNKNOWN;
    bool shows_copies = is_young && is_known(collection->copied) && is_known(collection->promoted);
    collection->copied = shows_copies ? add_known(collection->copied, collection->promoted) : UNKNOWN;
    collection_take_sizes(line, collection);
    collection->live = g_str_equal(collection->kind, "Full") ? collection->used_after : UNKNOWN;
    estimate_allocation(self, collection, has_start);
    return event;
}

/* G1 lists its phases after the pause, with a colon, and indents their parts. The others log each as it ends, so their
 * parts, which only the debug level has, come first and are left out. */
static void take_pause_phase(LogCollection *self, LogLine *line, bool in_pause) {
    bool is_listed = line->indent > 0 && g_str_has_suffix(line->text, ":");
    if (line->tags ? !g_str_equal(line->tags, "gc,phases") : !in_pause)
        return;
    if ((line->is_detail && !is_listed) || line->generation)
        return;
    if (is_listed)
        line->text[strlen(line->text) - 1] = '\0';
    GArray *phases = details_of(self, line->id)->phases;
    int deepest = phases->len ? g_array_index(phases, PausePhase, phases->len - 1).depth + 1 : 0;
    PausePhase phase = {recording_intern(self->recording, line->text),
                        CLAMP(line->indent / 2 - 1, 0, MIN(deepest, DEEPEST_PHASE - 1)), UNKNOWN, line->duration,
                        NO_COST};
    g_array_append_val(phases, phase);
}

/* 6->0(3), in regions */
static bool scan_region_change(const LogCollection *self, const char **text, SizeChange *change) {
    if (self->region_size <= 0)
        return false;
    *change = (SizeChange){scan_number(text, self->region_size), UNKNOWN, UNKNOWN};
    return is_known(change->before) && scan_literal(text, "->") &&
           is_known(change->after = scan_number(text, self->region_size));
}

/* `Tenured: 0K(24576K)->8327K(24576K)`, or `Eden regions: 6->0(3)` */
static void take_space(LogCollection *self, LogLine *line) {
    char *name_end = line->text + strcspn(line->text, ": ");
    const char *rest = name_end;
    SizeChange change;
    if (!(scan_literal(&rest, ": ") && scan_size_change(&rest, &change)) &&
        !(scan_literal(&rest, " regions: ") && scan_region_change(self, &rest, &change)))
        return;
    *name_end = '\0';
    CollectionEvent *event = details_of(self, line->id);
    if (g_str_equal(line->text, "Metaspace")) {
        Quantity metadata = {"metadata_bytes", "bytes", .is_gauge = true};
        readings_add(event->readings, recording_quantity(self->recording, metadata), change.after);
        return;
    }
    Space space = {recording_intern(self->recording, line->text), change.before, change.after, change.capacity};
    collection_event_add_space(event, self->recording, space);
    if (g_strv_contains((const char *const[]){"Tenured", "ParOldGen", "CMS", NULL}, space.name))
        event->summary.promoted = MAX(change.after - change.before, 0);
    else if (g_strv_contains((const char *const[]){"DefNew", "PSYoungGen", "ParNew", NULL}, space.name))
        event->summary.copied = change.after; /* the survivors; log_collection_close adds what was promoted */
}

/* G1's `Old PLAB allocation: ... used: 5160000B, ...` and `Young other allocation: ... direct allocated: 0B, ...`.
 * Its regions do not show what a mixed pause promoted. */
static void take_copy_buffers(LogCollection *self, const LogLine *line) {
    const char *label = strstr(line->text, " PLAB ") ? ", used: " : "direct allocated: ";
    Bytes bytes = number_between(line->text, label, "B", 1);
    if (!is_known(bytes) || !log_vm_collector_is(self->recording, "g1"))
        return;
    Collection *collection = &details_of(self, line->id)->summary;
    Bytes *total = log_line_starts(line, "Old ") ? &collection->promoted : &collection->copied;
    *total = add_known(*total, bytes);
}

void log_collection_take_note(LogCollection *self, LogLine *line) {
    line->text[strcspn(line->text, ".")] = '\0';
    collection_event_add_note(details_of(self, line->id), self->recording, line->text);
}

void log_collection_take_detail(LogCollection *self, LogLine *line, bool in_pause) {
    if (strstr(line->text, " allocation: "))
        take_copy_buffers(self, line);
    else if (is_known(line->duration))
        take_pause_phase(self, line, in_pause);
    else
        take_space(self, line);
}

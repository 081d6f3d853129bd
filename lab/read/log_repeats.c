/* log_repeats.c: see log_repeats.h. Lines are remembered by a hash of 64 bits. */
#include "lab/read/log_repeats.h"

#include "lab/read/log_kind.h"
#include "lab/read/log_vm.h"

enum { RECENT_LINES = 4 }; /* other threads may log between a line and its echo */

enum { REMEMBERED_EVENTS = 1 << 14 }; /* at the least. A longer stretch that is repeated reads as another run. */

typedef uint64_t Hash;

typedef struct Recent {
    Hash message;
    Nanoseconds times[NO_CLOCK];
} Recent;

struct LogRepeats {
    Recent recent[RECENT_LINES]; /* a ring */
    size_t remembered;
    bool has_echoed, is_replaying;
    int64_t latest;                    /* the time, or else the id, of the last pause or the last cycle's start */
    GHashTable *events, *older_events; /* the Hash of each, and of the lines that open them, with its time */
};

LogRepeats *log_repeats_new(void) {
    LogRepeats *repeats = g_new0(LogRepeats, 1);
    repeats->events = g_hash_table_new(NULL, NULL);
    repeats->older_events = g_hash_table_new(NULL, NULL);
    return repeats;
}

void log_repeats_free(LogRepeats *repeats) {
    g_hash_table_unref(repeats->events);
    g_hash_table_unref(repeats->older_events);
    g_free(repeats);
}

/* A step of FNV-1a. */
static Hash mix(Hash hash, int64_t value) { return (hash ^ (Hash)value) * UINT64_C(0x100000001B3); }

static Hash hash_message(const LogLine *line) {
    Hash hash = UINT64_C(0xCBF29CE484222325);
    for (const char *c = line->text; *c; c++)
        hash = mix(hash, *c);
    const int64_t numbers[] = {line->generation ? *line->generation : 0,
                               line->indent,
                               line->id,
                               line->sizes.before,
                               line->sizes.after,
                               line->duration};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        hash = mix(hash ^ hash >> 32, numbers[i]);
    return hash;
}

/* Both outputs give a line the same time, on any clock that they share. */
static bool echoes(const Recent *earlier, Hash message, const LogLine *line) {
    for (LogClock clock = 0; clock < NO_CLOCK; clock++)
        if (is_known(earlier->times[clock]) && is_known(line->times[clock]) &&
            earlier->times[clock] != line->times[clock])
            return false;
    return earlier->message == message;
}

/* Whether no run says this twice. Other lines may be alike by chance, even within one millisecond: a cycle of ZGC can
 * have two pauses of one name and length. They are taken for repeats only where the log is known to have some. */
static bool is_distinctive(const LogLine *line) {
    return log_line_starts_run(line) || log_line_is_safepoint(line) ||
           (is_known(line->sizes.after) && (log_line_is_pause(line) || log_line_is_about_zgc_cycle(line)));
}

static bool is_echo(LogRepeats *repeats, Hash message, const LogLine *line) {
    size_t reach = repeats->has_echoed || is_distinctive(line) ? RECENT_LINES : log_line_is_pause(line);
    for (size_t back = 1; back <= MIN(reach, repeats->remembered); back++)
        if (echoes(&repeats->recent[(repeats->remembered - back) % RECENT_LINES], message, line))
            return repeats->has_echoed = true;
    Recent *next = &repeats->recent[repeats->remembered++ % RECENT_LINES];
    next->message = message;
    memcpy(next->times, line->times, sizeof next->times);
    return false;
}

/* Returns whether it is new. */
static bool remember_event(LogRepeats *repeats, Hash event) {
    if (g_hash_table_size(repeats->events) == REMEMBERED_EVENTS) {
        g_hash_table_unref(repeats->older_events);
        repeats->older_events = repeats->events;
        repeats->events = g_hash_table_new(NULL, NULL);
    }
    gpointer key = GSIZE_TO_POINTER(event);
    return !g_hash_table_contains(repeats->older_events, key) && g_hash_table_add(repeats->events, key);
}

static bool is_replay(LogRepeats *repeats, Hash message, const LogLine *line) {
    Nanoseconds time = log_line_time(line);
    int64_t position = is_known(time) ? time : line->id;
    bool goes_back = is_known(line->id) && position < repeats->latest;
    bool is_new = remember_event(repeats, mix(message ^ message >> 32, time));
    repeats->is_replaying = !is_new && (repeats->is_replaying || goes_back || is_distinctive(line));
    if (is_new && (log_line_is_pause(line) || log_line_has_latest_id(line)))
        repeats->latest = position;
    return repeats->is_replaying;
}

Repetition log_repeats_check(LogRepeats *repeats, const LogLine *line) {
    Hash message = hash_message(line);
    if (is_echo(repeats, message, line))
        return ECHO;
    bool matters = log_line_is_event(line) || log_line_is_about_pause(line) || log_line_is_about_zgc_cycle(line);
    return matters && is_replay(repeats, message, line) ? REPLAY : FIRST_TIME;
}

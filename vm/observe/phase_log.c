/* phase_log.c: see phase_log.h.
 * Tools know a closed list of HotSpot's phases, and read only the info level. So the outermost phases take the names of
 * those that do the same work on HotSpot, or else are "Other (their own name)". Their parts have the debug level. */
#include "vm/observe/phase_log.h"

#include "vm/base/text.h"
#include "vm/observe/log.h"

#include <inttypes.h>

typedef enum Dialect { AS_SERIAL, AS_PARALLEL, AS_G1, DIALECT_COUNT } Dialect;

/* The parts of a full collection. A name that is missing is Serial's. */
static const struct {
    const char *own, *names[DIALECT_COUNT];
} full_phases[] = {
    {"Mark", {"Phase 1: Mark live objects", "Marking Phase"}},
    {"Plan", {"Phase 2: Compute new object addresses", "Summary Phase", "Phase 2: Prepare for compaction"}},
    {"Update Roots", {"Phase 3: Adjust pointers", "Adjust Roots"}},
    {"Slide", {"Phase 4: Move objects", "Compaction Phase", "Phase 4: Compact heap"}},
};

/* The parts of an evacuation, which HotSpot logs only for G1, and in another shape. */
static const struct {
    const char *own, *name;
} evacuation_phases[] = {
    {"Pre Evacuate Collection Set", "Pre Evacuate Collection Set"},
    {"Merge Heap Roots", "Merge Heap Roots"},
    {"Evacuate Collection Set", "Evacuate Collection Set"},
    {"Post Evacuate Collection Set", "Post Evacuate Collection Set"},
    {"Scavenge", "Evacuate Collection Set"},
    {"Evacuate Nursery", "Evacuate Collection Set"},
    {"Copy", "Evacuate Collection Set"},
};

static const char *full_phase_name(const PausePhase *phase, const CollectorType *type) {
    Dialect dialect = text_equal(type->log_name, "Parallel") ? AS_PARALLEL
                      : text_equal(type->log_name, "G1")     ? AS_G1
                                                             : AS_SERIAL;
    for (size_t i = 0; i < COUNT_OF(full_phases); i++)
        if (text_equal(phase->name, full_phases[i].own))
            return full_phases[i].names[full_phases[i].names[dialect] ? dialect : AS_SERIAL];
    return NULL;
}

/* What precedes the duration. The caller frees it. */
static char *outer_title(const PausePhase *phase, const CollectionEvent *event, const CollectorType *type) {
    const char *name = event->kind == COLLECTION_FULL ? full_phase_name(phase, type) : NULL;
    if (name)
        return text_copy(name);
    for (size_t i = 0; i < COUNT_OF(evacuation_phases); i++)
        if (text_equal(phase->name, evacuation_phases[i].own))
            return text_format("  %s:", evacuation_phases[i].name);
    return text_format("  Other (%s):", phase->name);
}

/* GCViewer would take a digit for the start of the duration, and reads few other characters. */
static bool is_plain(const char *name) {
    return !name[strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz -.")];
}

void log_pause_phases(const CollectionEvent *event, const CollectorType *type) {
    if (!log_is_enabled(LOG_INFO, TAG(gc) | TAG(phases)))
        return;
    bool is_in_compaction = false; /* HotSpot has no line for the whole of that, so its parts move up a level */
    FOR_EACH(phase, &event->lists.phases) {
        if (phase->depth == 0) {
            bool has_parts = phase + 1 < event->lists.phases.items + event->lists.phases.count && phase[1].depth > 0;
            is_in_compaction = has_parts && text_equal(phase->name, "Compact");
            if (is_in_compaction)
                continue;
        }
        int depth = (int)phase->depth - is_in_compaction;
        bool is_outer = depth == 0 && is_plain(phase->name);
        OWNED char *title =
            is_outer ? outer_title(phase, event, type) : text_format("%*s%s:", 2 + 2 * depth, "", phase->name);
        log_write(is_outer ? LOG_INFO : LOG_DEBUG, TAG(gc) | TAG(phases), event->end_ns, "GC(%" PRIu64 ") %s %.3fms",
                  event->id, title, (double)(phase->end_ns - phase->start_ns) / NS_PER_MS);
    }
}

/* faulty.c: the semispace collector as a plug-in, with one of the mistakes that a new collector makes.
 * -XX:Mistake chooses which. None shows before the third collection. */
#include "built_in.h"

#include <midden/cycle.h>
#include <midden/host.h>
#include <string.h>
#include <unistd.h>

#define SOUND_COLLECTIONS 2
#define WORKER_STACK_BYTES (256 * KIB)

static Option mistake = {.name = "Mistake", .help = "what goes wrong", .kind = OPTION_TEXT, .text = "none"};
static CollectorType faulty_type;
static unsigned collection_count;

static bool makes(const char *name) { return collection_count > SOUND_COLLECTIONS && strcmp(mistake.text, name) == 0; }

static NEVER_INLINE void follow_bad_pointer(void) {
    static volatile int *volatile bad = (int *)16;
    *bad = 0;
}

static NEVER_INLINE size_t mark_recursively(size_t depth) {
    static volatile size_t deepest;
    deepest = depth;
    deepest = depth == SIZE_MAX ? depth : mark_recursively(depth + 1);
    return deepest;
}

static void work(Task *task) { mark_recursively(0); }

static void mark_concurrently(Task *task) {
    host_cycle_begin("Concurrent Cycle");
    host_phase_begin("Concurrent Mark");
    follow_bad_pointer();
}

/* The task's crash ends the wait. */
static void run_and_wait(void (*run)(Task *task)) {
    Task task = {run};
    if (task_start(&task, WORKER_STACK_BYTES) == 0)
        pause();
}

static void go_wrong(void) {
    if (makes("pointer"))
        follow_bad_pointer();
    if (makes("recursion"))
        mark_recursively(0);
    if (makes("invariant"))
        fatal("the grey set is not empty");
    if (makes("worker"))
        run_and_wait(work);
}

static Outcome collect(Collector *collector, const CollectionRequest *request) {
    if (++collection_count <= SOUND_COLLECTIONS || makes("barrier") || makes("dangling") || makes("concurrent") ||
        makes("unremembered"))
        return semispace_type.collect(collector, request);
    host_collection_begin(COLLECTION_FULL);
    go_wrong();
    fatal("there is no mistake called %s", mistake.text);
}

static const char *check_slot(const Collector *collector, Object *holder, Slot slot) {
    return makes("unremembered") && strcmp(object_shape(holder)->name, "Victim$Node") == 0 ? "missing card" : NULL;
}

static Object *on_load(Object *holder, Slot slot) {
    if (strcmp(object_shape(holder)->name, "Victim$Node") != 0)
        return slot_load(slot);
    if (makes("barrier"))
        follow_bad_pointer();
    if (makes("concurrent"))
        run_and_wait(mark_concurrently);
    return makes("dangling") ? (Object *)64 : slot_load(slot);
}

static Collector *create(const HeapConfig *config, const char **error) {
    Collector *collector = semispace_type.create(config, error);
    if (collector) {
        collector->type = &faulty_type;
        collector->barriers = (Barriers){LOAD_BARRIER_CALL, .on_load = on_load};
    }
    return collector;
}

__attribute__((constructor)) static void derive_from_semispace(void) {
    static Option *const options[] = {&mistake, NULL};
    faulty_type = semispace_type;
    faulty_type.name = "faulty";
    faulty_type.options = options;
    faulty_type.check_slot = check_slot;
    faulty_type.create = create;
    faulty_type.collect = collect;
}

MIDDEN_PLUG_IN(faulty_type);

/* lifetimes.c: -XX:+ProfileLifetimes. Time is bytes allocated. Every so often a census walks the heap from the roots.
 * The objects that one site makes between two censuses are a cohort, whose number each has in the spare bits of its
 * mark word. So a census sees how many of each cohort have died since the last, whatever the collector has done with
 * them. */
#include "vm/base/messages.h"
#include "vm/base/options.h"
#include "vm/base/watch.h"
#include "vm/heap/heap.h"
#include "vm/heap/pause.h"
#include "vm/heap/verifier.h"
#include "vm/interpreter/probes.h"
#include "vm/observe/trace.h"
#include "vm/profile/profile.h"
#include "vm/profile/sites.h"

/* By default, walking the heap costs a fixed amount for each byte allocated. */
#define LIVE_BYTES_PER_BYTE_OF_INTERVAL 8
#define LEAST_USUAL_INTERVAL (256 * KIB)

#define MOST_COHORTS ((uint32_t)1 << (64 - MARK_PROFILE_SHIFT))

typedef struct Cohort {
    AllocationSite *site; /* NULL once all have died */
    uint64_t first_birth, last_birth;
    Amount alive, found;
} Cohort;

typedef struct Census {
    uint64_t time_ns, allocated_bytes;
    Amount live;
} Census;

static Mutex lock; /* guards the rest, except in a pause */
static _Atomic uint64_t allocated_bytes, next_census;
static VECTOR(Cohort) cohorts; /* 0 is no cohort */
static VECTOR(uint32_t) living;
static Census last_census;
static bool is_unwritten;

/* ---- Births ---- */

/* Numbers are used again as late as possible, since a weak reference may yet hand out an object that counts as dead. */
static uint32_t unused_cohort(void) {
    static uint32_t last;
    if (living.count == MOST_COHORTS - 1)
        abandon_run("-XX:+ProfileLifetimes can follow no more objects: raise -XX:LifetimePrecision");
    do {
        last = last % (MOST_COHORTS - 1) + 1;
        while (last >= cohorts.count)
            VECTOR_PUSH(&cohorts, (Cohort){0});
    } while (cohorts.items[last].site);
    return VECTOR_PUSH(&living, last);
}

static void note_birth(Thread *thread, Object *object) {
    size_t bytes = object_bytes(object);
    mutex_lock(&lock);
    AllocationSite *site = allocation_site(thread, class_of(object));
    histogram_add(&site->sizes, bytes, (Amount){1, bytes});
    uint64_t now = allocated_bytes + bytes;
    atomic_store_explicit(&allocated_bytes, now, memory_order_relaxed);
    if (!site->cohort) {
        site->cohort = unused_cohort();
        cohorts.items[site->cohort] = (Cohort){site, now};
    }
    Cohort *cohort = &cohorts.items[site->cohort];
    cohort->last_birth = now;
    cohort->alive = (Amount){cohort->alive.objects + 1, cohort->alive.bytes + bytes};
    object_set_mark(object, object_mark(object) | (Mark)site->cohort << MARK_PROFILE_SHIFT);
    mutex_unlock(&lock);
}

/* ---- Deaths ---- */

static void note_survivor(ObjectVisitor *visitor, Object *object) {
    Amount *found = &cohorts.items[object_mark(object) >> MARK_PROFILE_SHIFT].found;
    *found = (Amount){found->objects + 1, found->bytes + object_bytes(object)};
}

/* Each is taken to have been born, and to have died, half-way through the span in which it can have. */
static void note_deaths(Cohort *cohort) {
    Amount left = {size_min(cohort->found.objects, cohort->alive.objects),
                   size_min(cohort->found.bytes, cohort->alive.bytes)};
    uint64_t birth = (cohort->first_birth + cohort->last_birth) / 2;
    uint64_t death = (size_max(last_census.allocated_bytes, birth) + allocated_bytes) / 2;
    if (left.objects < cohort->alive.objects)
        histogram_add(&cohort->site->deaths, death - birth,
                      (Amount){cohort->alive.objects - left.objects, cohort->alive.bytes - left.bytes});
    cohort->site->cohort = 0;
    *cohort = left.objects ? (Cohort){cohort->site, cohort->first_birth, cohort->last_birth, left} : (Cohort){0};
}

static uint64_t interval_for(uint64_t live_bytes) {
    uint64_t given = options.LifetimePrecision.number;
    return given ? given : size_max(live_bytes / LIVE_BYTES_PER_BYTE_OF_INTERVAL, LEAST_USUAL_INTERVAL);
}

static void take_census(void) {
    UNWATCHED;
    heap_visit_reachable(collector, &(ObjectVisitor){note_survivor, .skips_weak = true});
    Census census = {uptime_ns(), allocated_bytes};
    FOR_EACH(number, &living) {
        Cohort *cohort = &cohorts.items[*number];
        note_deaths(cohort);
        census.live = (Amount){census.live.objects + cohort->alive.objects, census.live.bytes + cohort->alive.bytes};
    }
    VECTOR_REMOVE_IF(&living, number, !cohorts.items[*number].site);
    last_census = census;
    is_unwritten = true;
    next_census = allocated_bytes + interval_for(census.live.bytes);
}

static void take_census_if_due(Thread *thread) {
    if (allocated_bytes < next_census || thread->critical_depth)
        return;
    threads_lock(thread);
    if (allocated_bytes >= next_census) {
        pause_begin(thread, "Lifetime Census");
        take_census();
        pause_end();
    }
    threads_unlock();
}

/* ---- The trace ---- */

static void write_census(const PauseEvent *event) {
    if (!is_unwritten)
        return;
    is_unwritten = false;
    Json *json = trace_begin_record("census");
    json_count(json, "time_ns", last_census.time_ns);
    json_count(json, "allocated_bytes", last_census.allocated_bytes);
    json_count(json, "live_bytes", last_census.live.bytes);
    json_count(json, "live_objects", last_census.live.objects);
    json_end_object(json);
}

static void write_profile(const Totals *totals, const Measurements *last) {
    write_census(NULL);
    FOR_EACH(number, &living) {
        const Cohort *cohort = &cohorts.items[*number];
        cohort->site->surviving.objects += cohort->alive.objects;
        cohort->site->surviving.bytes += cohort->alive.bytes;
    }
    allocation_sites_write();
}

const char *lifetimes_start(void) {
    static const Sink sink = {.pause = write_census, .end = write_profile};
    if (!options.ProfileLifetimes.flag)
        return NULL;
    next_census = interval_for(0);
    heap_observers.allocating = take_census_if_due;
    heap_observers.allocated = note_birth;
    heap_observers.ending = take_census;
    probes_observe_allocations();
    events_add_sink(&sink);
    return options.GCTrace.text ? NULL : "-XX:+ProfileLifetimes writes to the trace: add -XX:GCTrace=FILE";
}

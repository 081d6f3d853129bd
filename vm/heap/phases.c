/* phases.c: turns what a collector says about its phases, threads and stalls into events. */
#include "vm/base/placement.h"
#include "vm/heap/collect.h"
#include "vm/heap/heap.h"
#include "vm/heap/ledger.h"
#include "vm/heap/pause.h"
#include "vm/heap/reports.h"

#include <midden/cycle.h>

/* ---- In a collection ---- */

static Cost pause_cost_so_far(void) { return counters.count ? costs_of_activity(ACTIVITY_PAUSE) : (Cost){0}; }

static PausePhase *innermost_phase(CollectionEvent *collection) {
    for (size_t i = collection->lists.phases.count; i-- > 0;)
        if (!collection->lists.phases.items[i].end_ns)
            return &collection->lists.phases.items[i];
    return NULL;
}

static void begin_pause_phase(CollectionEvent *collection, const char *name) {
    const PausePhase *outer = innermost_phase(collection);
    unsigned depth = outer ? outer->depth + 1 : 0;
    VECTOR_PUSH(&collection->lists.phases, (PausePhase){name, depth, uptime_ns(), .cost = pause_cost_so_far()});
}

static void end_pause_phase(CollectionEvent *collection) {
    PausePhase *phase = innermost_phase(collection);
    if (!phase)
        fatal("%s ends a phase that it has not begun", collector->type->name);
    if (counters.count)
        phase->cost = cost_between(phase->cost, pause_cost_so_far());
    phase->end_ns = uptime_ns();
}

/* ---- Beside the mutators ---- */

/* The cycle comes first. While an event is here, its amounts are the run's totals at its start. */
static _Thread_local VECTOR(PhaseEvent) open_phases;

static PhaseEvent *innermost_concurrent_phase(void) {
    if (open_phases.count == 0)
        fatal("%s reports on concurrent work outside a cycle", collector->type->name);
    return &open_phases.items[open_phases.count - 1];
}

static void begin_concurrent_phase(PhaseEvent event) {
    event.thread = account_own_id();
    event.cost = costs_of_activity(ACTIVITY_CONCURRENT);
    event.allocated_bytes = ledger_granted_bytes;
    event.freed_bytes = ledger_freed_concurrently;
    event.before = heap_usage();
    event.pools_before = heap_pools();
    event.start_ns = uptime_ns();
    VECTOR_PUSH(&open_phases, event);
    if (event.name)
        publish_phase(&event);
}

static void end_concurrent_phase(void) {
    PhaseEvent event = *innermost_concurrent_phase();
    open_phases.count--;
    if (!event.name) {
        VECTOR_FREE(&event.workers);
        return;
    }
    event.end_ns = uptime_ns();
    event.cost = cost_between(event.cost, costs_of_activity(ACTIVITY_CONCURRENT));
    event.allocated_bytes = ledger_granted_bytes - event.allocated_bytes;
    event.freed_bytes = ledger_freed_concurrently - event.freed_bytes;
    event.after = heap_usage();
    event.pools_after = heap_pools();
    ledger_take_measurements(&event.measurements);
    if (event.cause) {
        heap_note_usage();
        reports_note_full_collection(event.end_ns);
    }
    publish_phase(&event);
}

FOR_PLUG_INS void host_cycle_begin(const char *name) {
    begin_concurrent_phase((PhaseEvent){.id = reports_take_id(), .name = name});
}

FOR_PLUG_INS void host_full_cycle_begin(const char *name, const char *cause) {
    begin_concurrent_phase((PhaseEvent){.id = reports_take_id(), .name = name, .cause = cause, .spans_others = true});
}

FOR_PLUG_INS void host_cycle_end(void) { end_concurrent_phase(); }

FOR_PLUG_INS void host_cycle_step_begin(const char *name) {
    reports_begin_collection(innermost_concurrent_phase()->id, COLLECTION_STEP, name);
}

/* ---- Either ---- */

FOR_PLUG_INS void host_phase_begin(const char *name) {
    if (leads_pause) {
        begin_pause_phase(reports_open_collection(), name);
        return;
    }
    PhaseEvent *outer = innermost_concurrent_phase();
    outer->spans_others = true;
    begin_concurrent_phase((PhaseEvent){.id = outer->id, .name = name, .is_in_named_cycle = outer->name != NULL});
}

FOR_PLUG_INS void host_phase_end(void) {
    if (leads_pause)
        end_pause_phase(reports_open_collection());
    else
        end_concurrent_phase();
}

FOR_PLUG_INS void host_report_job(uint64_t job_ns, const uint64_t busy_ns[], unsigned worker_count) {
    if (leads_pause ? !open_collection() : open_phases.count == 0)
        return;
    WorkerTimes *times = leads_pause ? &open_collection()->lists.workers : &innermost_concurrent_phase()->workers;
    while (times->count < worker_count)
        VECTOR_PUSH(times, 0);
    for (unsigned worker = 0; worker < worker_count; worker++)
        times->items[worker] += worker == 0 ? job_ns - busy_ns[0] : busy_ns[worker];
}

/* ---- Threads ---- */

/* A pointer, because a library that is opened at run time gets little thread-local room. */
static _Thread_local Account *collector_account;

FOR_PLUG_INS void host_thread_begin(const char *name, Activity activity, unsigned worker) {
    OWNED char *full_name = worker ? text_format("%s #%u", name, worker) : text_copy(name);
    thread_set_system_name(full_name);
    placement_place_thread(activity, worker);
    collector_account = native_allocate(MEMORY_RUNTIME, sizeof *collector_account);
    account_set_name(collector_account, full_name);
    account_open(collector_account, activity);
}

FOR_PLUG_INS void host_thread_end(void) {
    threads_lock(NULL);
    account_close(collector_account);
    threads_unlock();
    native_free(collector_account);
}

FOR_PLUG_INS void host_report_stall(const char *cause, uint64_t start_ns) {
    if (current_thread && !leads_pause)
        publish_stall(
            &(StallEvent){cause, start_ns - uptime_origin_ns(), uptime_ns(), account_own_id(), account_own_name()});
}

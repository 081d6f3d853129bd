/* trace_team.c: see trace_team.h.
 * Invariant: a worker takes its own parcels back before it leaves a job. So when the last has left, no work
 * is hidden. */
#include "kit/trace_team.h"

/* What a tracer held when a run began. Its own worker may never join, so this becomes a task that any can take. */
typedef struct Backlog {
    WorkStack edges, pieces;
} Backlog;

/* Its tasks are the backlogs, then the host's roots, then the source's. */
typedef struct Run {
    Job job;
    TraceTeam *team;
    size_t backlog_count, root_part_count;
    TraceSource *source;
} Run;

TraceTeam trace_team_create(Gang *gang, size_t member_bytes) {
    unsigned size = gang_size(gang);
    TraceTeam team = {gang, size, native_allocate(MEMORY_COLLECTOR, size * sizeof(Tracer *)),
                      native_allocate(MEMORY_COLLECTOR, size * sizeof(Backlog))};
    for (unsigned worker = 0; worker < size; worker++) {
        Tracer *tracer = native_allocate(MEMORY_COLLECTOR, member_bytes + CACHE_LINE_BYTES); /* no false sharing */
        tracer->gang = gang;
        tracer->worker = worker;
        team.tracers[worker] = tracer;
    }
    return team;
}

void trace_team_destroy(TraceTeam *team) {
    for (unsigned worker = 0; worker < team->size; worker++) {
        tracer_destroy(team->tracers[worker]);
        native_free(team->tracers[worker]);
        work_stack_destroy(&team->backlogs[worker].edges);
        work_stack_destroy(&team->backlogs[worker].pieces);
    }
    native_free(team->tracers);
    native_free(team->backlogs);
}

void trace_team_begin(TraceTeam *team, const TracePolicy *policy, Encoding encoding) {
    for (unsigned worker = 0; worker < team->size; worker++)
        tracer_begin(team->tracers[worker], policy, encoding);
}

/* ---- A run ---- */

static bool has_work(const Tracer *tracer) {
    return !work_stack_is_empty(&tracer->edges.own) || !work_stack_is_empty(&tracer->pieces.own);
}

static bool steal(Tracer *thief, Tracer *victim) {
    return work_deque_steal(&thief->pieces, &victim->pieces) || work_deque_steal(&thief->edges, &victim->edges);
}

/* Each thief starts with itself, so that they spread over the victims. */
static bool steal_from_any(const TraceTeam *team, Tracer *thief) {
    for (unsigned i = 0; i < team->size; i++)
        if (steal(thief, team->tracers[(thief->worker + i) % team->size]))
            return true;
    return false;
}

static void drain_and_steal(Job *job, unsigned worker) {
    const TraceTeam *team = CONTAINER_OF(job, Run, job)->team;
    Tracer *tracer = team->tracers[worker];
    while (!tracer_is_interrupted(tracer) && (has_work(tracer) || steal_from_any(team, tracer)))
        tracer_drain(tracer);
    while (steal(tracer, tracer))
        continue;
}

static void scan_source(Job *job, unsigned worker, size_t task) {
    const Run *run = CONTAINER_OF(job, Run, job);
    run->source->scan(run->source, run->team->tracers[worker], task);
}

static void trace_task(Job *job, unsigned worker, size_t task) {
    const Run *run = CONTAINER_OF(job, Run, job);
    Tracer *tracer = run->team->tracers[worker];
    tracer->expects_roots = true;
    if (task < run->backlog_count) {
        work_stack_adopt(&tracer->edges.own, &run->team->backlogs[task].edges);
        work_stack_adopt(&tracer->pieces.own, &run->team->backlogs[task].pieces);
    } else if ((task -= run->backlog_count) < run->root_part_count) {
        host_visit_root_part(task, &tracer->root_visitor);
    } else {
        scan_source(job, worker, task - run->root_part_count);
    }
    if (has_work(tracer))
        tracer_drain(tracer);
    tracer->expects_roots = false;
}

/* The caller's own work can stay where it is. */
static size_t set_backlogs_aside(TraceTeam *team) {
    size_t count = 0;
    for (unsigned worker = 1; worker < team->size; worker++) {
        Tracer *tracer = team->tracers[worker];
        if (!has_work(tracer))
            continue;
        work_stack_adopt(&team->backlogs[count].edges, &tracer->edges.own);
        work_stack_adopt(&team->backlogs[count++].pieces, &tracer->pieces.own);
    }
    return count;
}

static bool trace(TraceTeam *team, size_t root_part_count, TraceSource *source) {
    Run run = {
        {.do_task = trace_task, .help = drain_and_steal}, team, set_backlogs_aside(team), root_part_count, source};
    run.job.task_count = run.backlog_count + root_part_count + (source ? source->task_count : 0);
    gang_run(team->gang, &run.job);
    for (unsigned worker = 0; worker < team->size; worker++)
        if (has_work(team->tracers[worker]))
            return false;
    return true;
}

bool trace_team_trace_roots(TraceTeam *team, TraceSource *source) {
    return trace(team, host_root_part_count(), source);
}
bool trace_team_trace(TraceTeam *team, TraceSource *source) { return trace(team, 0, source); }

void trace_team_gather(TraceTeam *team, TraceSource *source) {
    Run run = {{.task_count = source->task_count, .do_task = scan_source}, team, .source = source};
    gang_run(team->gang, &run.job);
}

/* ---- Ending a trace ---- */

/* The host wants one list, which is the caller's. */
void trace_team_take_discoveries(TraceTeam *team, TraceTeam *from) {
    ReferenceList *pool = &team->tracers[0]->discovered;
    for (unsigned worker = 0; worker < from->size; worker++) {
        ReferenceList *list = &from->tracers[worker]->discovered;
        for (; list != pool && list->count > 0; list->count--)
            reference_list_add(pool, list->references[list->count - 1]);
    }
}

typedef struct TeamClosure {
    Closure base;
    TraceTeam *team;
} TeamClosure;

static void trace_together(Closure *closure, Tracer *tracer) {
    TraceTeam *team = CONTAINER_OF(closure, TeamClosure, base)->team;
    trace_team_trace(team, NULL);
    trace_team_take_discoveries(team, team);
}

void trace_team_process_weak(TraceTeam *team) {
    trace_team_take_discoveries(team, team);
    TeamClosure closure = {{trace_together}, team};
    tracer_process_weak_with(team->tracers[0], &closure.base);
}

void trace_team_abandon(TraceTeam *team) {
    for (unsigned worker = 0; worker < team->size; worker++) {
        Tracer *tracer = team->tracers[worker];
        work_stack_clear(&tracer->edges.own);
        work_stack_clear(&tracer->pieces.own);
        tracer->discovered.count = 0;
    }
}

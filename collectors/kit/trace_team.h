/* trace_team.h: a Tracer for each worker of a gang. They divide the roots, and then steal from one another.
 * With NO_GANG it is one tracer, so a part that is built on a team serves serial and parallel collectors alike. */
#pragma once

#include "kit/tracer.h"

/* Roots of the collector's own, such as cards, as tasks. `scan` adds work to the tracer, and may drain it. */
typedef struct TraceSource {
    size_t task_count;
    void (*scan)(struct TraceSource *self, Tracer *tracer, size_t task);
} TraceSource;

typedef struct TraceTeam {
    Gang *gang;
    unsigned size;
    Tracer **tracers; /* by worker. Between runs, work may be added to any */
    struct Backlog *backlogs;
} TraceTeam;

/* Each worker gets `member_bytes` of zeroed memory for a structure that starts with its Tracer. */
TraceTeam trace_team_create(Gang *gang, size_t member_bytes);
void trace_team_destroy(TraceTeam *team);

/* With more than one worker, the policy's loop must be SHARED. */
void trace_team_begin(TraceTeam *team, const TracePolicy *policy, Encoding encoding);

/* Defines a policy's `trace` for a team of any size. `step` is a TraceStep that also takes the constant Sharing, so the
 * loop is compiled twice, and a lone worker's has no atomics. */
#define DEFINE_TEAM_TRACE(trace, wants, step, anchors)                                               \
    ALWAYS_INLINE Object *step##_alone(Tracer *tracer, Slot slot, Object *target) {                  \
        return step(tracer, slot, target, EXCLUSIVE);                                                \
    }                                                                                                \
    ALWAYS_INLINE Object *step##_in_team(Tracer *tracer, Slot slot, Object *target) {                \
        return step(tracer, slot, target, SHARED);                                                   \
    }                                                                                                \
    static NEVER_INLINE void trace##_alone(Tracer *tracer, Object **const roots[], size_t count) {   \
        tracer_loop(tracer, roots, count, (TraceLoop){wants, step##_alone, anchors, EXCLUSIVE});     \
    }                                                                                                \
    static NEVER_INLINE void trace##_in_team(Tracer *tracer, Object **const roots[], size_t count) { \
        tracer_loop(tracer, roots, count, (TraceLoop){wants, step##_in_team, anchors, SHARED});      \
    }                                                                                                \
    static void trace(Tracer *tracer, Object **const roots[], size_t count) {                        \
        (tracer->gang ? trace##_in_team : trace##_alone)(tracer, roots, count);                      \
    }

/* Both trace from the source, if there is one, and from the work that the tracers hold. The first also traces from the
 * host's strong roots, and requires stopped mutators. The result is false if an interruption has left work undone. */
bool trace_team_trace_roots(TraceTeam *team, TraceSource *source);
bool trace_team_trace(TraceTeam *team, TraceSource *source);

/* Only runs the source's tasks, which must not drain. What they add waits for the next trace. */
void trace_team_gather(TraceTeam *team, TraceSource *source);

/* Takes over the references that a team has discovered, as a pause does from a concurrent trace. */
void trace_team_take_discoveries(TraceTeam *team, TraceTeam *from);

/* References of every strength, then the weak roots. The caller judges them, and the team traces what they retain. */
void trace_team_process_weak(TraceTeam *team);

/* Forgets the work and the discovered references of a trace that will not be finished. */
void trace_team_abandon(TraceTeam *team);

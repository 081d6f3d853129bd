/* profile.h: what the compiler knows of one method: what its quick code has seen, and where its machine code is
 * entered. Running code updates the observations without a lock, so they are estimates. The compiler's lock guards the
 * rest. */
#pragma once

#include "vm/code/compiled.h"
#include "vm/interpreter/code.h"

#define PROFILED_CLASSES 2

/* Of one instruction. */
typedef struct Observation {
    uint32_t arrivals; /* only where a span starts */
    uint32_t count;    /* a branch's, of the times that it was taken; any other's, of the times that it ran */
    /* Of a receiver, or of an object whose type is tested. The first class's count is what the others leave. */
    uint32_t classes[PROFILED_CLASSES];
    uint32_t second_count, other_count;
    uint16_t traps; /* a bit for each Trap */
    bool has_seen_null;
} Observation;

/* A way into a method's machine code: a call, or the replacement of an interpreted frame that is in a loop. */
typedef struct Gate {
    struct Profile *profile;
    uint32_t instruction; /* a count_down; 0 for calls */
    Compiled *code[TIER_COUNT];
    uint8_t retirements[TIER_COUNT]; /* of code that has exited too often */
    bool has_failed[TIER_COUNT];
    Tier wanted;           /* by a job that is queued or under way; otherwise TIER_INTERPRETED */
    uint32_t count_before; /* its observation's count when it last asked for the full setting, or lost that code */
    struct Gate *next;
} Gate;

/* Lies in class space, so that quick code names a counter in 32 bits. */
typedef struct Profile {
    Method *method;
    Gate calls; /* the loops' gates follow it in a list */
    Observation at[];
} Profile;

extern Mutex compiler_lock;

static inline Compiled *gate_best_code(const Gate *gate) { return gate->code[TIER_FULL] ?: gate->code[TIER_QUICK]; }
static inline uint32_t gate_count(const Gate *gate) { return gate->profile->at[gate->instruction].count; }

/* Made on the first call. NULL if there is no room. The method has been translated, unless it is native. */
Profile *profile_of(Method *method);

/* These require the lock. */
Gate *profile_gate(Profile *profile, uint32_t instruction);
void profiles_visit(void (*visit)(Profile *profile));
/* Requires that no code or job has a dead method's gate. */
void profiles_forget_dead_classes(void);

/* The slow path of quick code's probe, for an object that is not of the first class. */
void observation_add(Observation *observation, const Object *object);

static inline bool observation_has_trap(const Observation *observation, Trap trap) {
    return observation->traps >> trap & 1;
}
static inline bool class_is_dead(const Class *cls) { return cls->metaspace->is_dead; }

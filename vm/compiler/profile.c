/* profile.c: see profile.h. */
#include "vm/compiler/profile.h"

#include "vm/object/class_space.h"

Mutex compiler_lock;

static VECTOR(Profile *) profiles;

static size_t observation_count(const Method *method) {
    return method->flags & ACC_NATIVE ? 1 : method->code->instruction_count;
}

Profile *profile_of(Method *method) {
    if (method->profile)
        return method->profile;
    mutex_lock(&compiler_lock);
    Profile *made =
        method->profile ? NULL : class_space_allocate(sizeof *made + observation_count(method) * sizeof(Observation));
    if (made) {
        made->method = method;
        made->calls.profile = made;
        VECTOR_PUSH(&profiles, made);
        method->profile = made;
    }
    mutex_unlock(&compiler_lock);
    return method->profile;
}

Gate *profile_gate(Profile *profile, uint32_t instruction) {
    Gate *gate = &profile->calls;
    for (; gate->instruction != instruction; gate = gate->next) {
        if (gate->next)
            continue;
        gate->next = native_allocate(MEMORY_METADATA, sizeof *gate);
        *gate->next = (Gate){.profile = profile, .instruction = instruction};
    }
    return gate;
}

void profiles_visit(void (*visit)(Profile *profile)) {
    FOR_EACH(profile, &profiles)
        visit(*profile);
}

void observation_add(Observation *observation, const Object *object) {
    uint32_t cls = object ? object->shape : 0;
    if (!object) {
        observation->has_seen_null = true;
    } else if (!observation->classes[0]) {
        observation->classes[0] = cls;
    } else if (!observation->classes[1] || observation->classes[1] == cls) {
        observation->classes[1] = cls;
        observation->second_count++;
    } else {
        observation->other_count++;
    }
}

static void forget_dead_receivers(Profile *profile) {
    for (Observation *at = profile->at; at < profile->at + observation_count(profile->method); at++)
        for (size_t i = 0; i < PROFILED_CLASSES; i++)
            if (at->classes[i] && class_is_dead((const Class *)(uintptr_t)at->classes[i]))
                at->classes[i] = 0;
}

/* True if it was the profile of a dead method, and has been freed. */
static bool prune(Profile *profile) {
    if (!class_is_dead(profile->method->holder)) {
        forget_dead_receivers(profile);
        return false;
    }
    for (Gate *gate = profile->calls.next, *next; gate; gate = next) {
        next = gate->next;
        native_free(gate);
    }
    class_space_free(profile);
    return true;
}

void profiles_forget_dead_classes(void) { VECTOR_REMOVE_IF(&profiles, profile, prune(*profile)); }

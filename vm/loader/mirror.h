/* mirror.h: a class's java.lang.Class, which also holds its static fields and the objects that its code refers to. */
#pragma once

#include "vm/loader/loader.h"

/* The last step in making any class. Either handle may be NULL. Nothing keeps the new mirror alive yet. */
bool mirror_create(Thread *thread, Class *cls, Handle protection_domain, Handle class_data);

/* Keeps a new class's mirror for the rest of the enclosing HANDLE_SCOPE. The handle holds NULL if the class cannot die.
 */
static inline Handle mirror_hold(Thread *thread, const Class *cls) {
    return handle_new(thread, cls->shape.anchor ? class_mirror(cls) : NULL);
}

/* The first classes are defined before java.lang.Class is, and before java.base has a Module. */
void mirrors_create_deferred(Thread *thread);
void mirrors_adopt_module(void);

#define NO_CONSTANT (-1)

/* Keeps `count` objects, whose handles are adjacent, for as long as the class. Returns the first one's index. */
int32_t class_add_constants(Thread *thread, Class *cls, Handle first, uint32_t count);

/* Keeps `other` from being unloaded before `cls`. */
bool class_retain(Thread *thread, Class *cls, const Class *other);

ALWAYS_INLINE Object *class_constant_in(AccessMode mode, const Class *cls, int32_t index) {
    return access_load(mode, access_load(mode, access_mirror(mode, cls), OFFSET(Class, constants)),
                       element_offset(mode, index));
}
static inline Object *class_constant(const Class *cls, int32_t index) {
    return class_constant_in(access_mode, cls, index);
}

/* initialize.h: linking (JVMS 5.4) and initialisation (JVMS 5.5). */
#pragma once

#include "vm/loader/loader.h"

bool class_link(Thread *thread, Class *cls);

bool class_initialize_slowly(Thread *thread, Class *cls);

static inline bool class_is_initialized(const Class *cls) { return cls->state == CLASS_INITIALIZED; }

/* Also succeeds while this same thread is running the class's initialiser. */
static inline bool class_initialize(Thread *thread, Class *cls) {
    return class_is_initialized(cls) || class_initialize_slowly(thread, cls);
}

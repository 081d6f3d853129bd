/* mapped_memory.h: shortcuts that use memory outside the heap, which may be a mapped file that has been cut short.
 * Touching a page that is gone raises SIGBUS, and the shortcut then declines. If it stands for bytecode, that runs
 * until it reaches a native method's shortcut, which declines in turn and so throws InternalError. */
#pragma once

#include "vm/jdk/shortcuts/shortcut.h"

Answer shortcut_run_guarded(Shortcut *shortcut, const Value *arguments);

/* For the handler of SIGBUS. Returns only if the calling thread is not in that function. */
void shortcut_recover_from_fault(void);

/* Heads a shortcut that is guarded whenever the condition holds. */
#define RAW_SHORTCUT(name, is_outside_heap)                                                                       \
    static inline Answer name##_unguarded(const Value *arguments);                                                \
    SHORTCUT(name) {                                                                                              \
        return is_outside_heap ? shortcut_run_guarded(name##_unguarded, arguments) : name##_unguarded(arguments); \
    }                                                                                                             \
    static inline Answer name##_unguarded(const Value *arguments)

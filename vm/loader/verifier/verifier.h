/* verifier.h: bytecode verification (JVMS 4.10). The translator and the interpreter trust whatever passes. */
#pragma once

#include "vm/loader/loader.h"

/* Succeeds at once for a class that is exempt. May load other classes, and fails as they do; otherwise it throws
 * VerifyError or ClassFormatError. Remembers nothing, so a second attempt fails afresh. */
bool verify_class(Thread *thread, Class *cls);

/* The name that a class constant stands for. Only `this_class` names a hidden class, whose name no other can spell. */
static inline Symbol *verified_class_name(const Class *cls, ConstantIndex index) {
    return index == cls->file->this_class ? cls->name : constant_text(cls->file, index);
}

/* Loads a class that the code of `cls` names. */
static inline Class *load_for_verifier(Thread *thread, Class *cls, Symbol *name) {
    return name == cls->name ? cls : class_load(thread, cls->loader, name);
}

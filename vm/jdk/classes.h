/* classes.h: what the rest of this folder shares with the natives that define and describe classes. */
#pragma once

#include "vm/jdk/entry.h"

JNIEXPORT jclass JVM_DefineClassWithSource(JNIEnv *env, const char *name, jobject loader, const jbyte *bytes,
                                           jsize length, jobject protection_domain, const char *origin);

/* A class's name as Java spells it, with slashes for its dots. NULL for null. */
Symbol *internal_name(Object *string);

/* Makes and caches what Class.getName returns. */
Object *class_intern_name(Thread *thread, const Class *cls);

/* What Class.getModifiers and Class.getSuperclass return. Neither reaches a safepoint. */
jint class_modifiers(Class *cls);
static inline Object *class_super_mirror(const Class *cls) {
    return class_is_interface(cls) ? NULL : mirror_or_null(cls->super);
}

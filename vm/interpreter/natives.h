/* natives.h: finds and calls the JNI functions of native methods, and says what a reference is to them. */
#pragma once

#include "vm/interpreter/code.h"

typedef void (*NativeFunction)(void);

/* RegisterNatives. NULL makes the next call look the function up again. */
void native_bind(Method *method, NativeFunction function);

/* Calls a JNI function, finding it first if need be. */
Value native_call(Thread *thread, Method *method, Value *arguments);

/* A JNI reference is NULL, a Handle, or a Root with one of these bits set. */
#define WEAK_REFERENCE_TAG ((uintptr_t)1)
#define GLOBAL_REFERENCE_TAG ((uintptr_t)2)

static inline Root *jni_root(const void *reference) { return (Root *)align_down((uintptr_t)reference, sizeof(Root)); }
static inline void *jni_reference(Root *root, uintptr_t tag) { return (void *)((uintptr_t)root | tag); }

static inline Object *jni_object(const void *reference) {
    uintptr_t bits = (uintptr_t)reference;
    if (bits & (WEAK_REFERENCE_TAG | GLOBAL_REFERENCE_TAG))
        return bits & WEAK_REFERENCE_TAG ? weak_root_load(jni_root(reference), true) : root_load(jni_root(reference));
    return bits ? *(Handle)bits : NULL;
}

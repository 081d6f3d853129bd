/* natives.h: methods that are written in C: the VM's own builtins, and JNI functions in libraries. */
#pragma once

#include "vm/interpreter/code.h"

/* Runs as VM code, with no change of state. `arguments` are the frame's slots, so a reference among them is a root. */
typedef Value BuiltinFunction(Thread *thread, Value *arguments);

typedef struct Answer {
    Value value;
    bool is_given;
} Answer;

/* Tries to do a method's job, without a frame, a safepoint or an exception. If it gives no answer, it has changed
 * nothing that matters, and the method's bytecode runs. */
typedef Answer Shortcut(const Value *arguments);

/* Supplies a native method of the JDK, or replaces or short-cuts a hot one. */
typedef struct Builtin {
    const char *name;
    const char *descriptor; /* NULL matches every overload */
    BuiltinFunction *run;
    Shortcut *shortcut; /* instead of `run` */
} Builtin;

/* Both lists end with an empty entry. */
typedef struct BuiltinClass {
    const char *name;
    const Builtin *methods;
} BuiltinClass;

#define BUILTINS(...) ((const Builtin[]){__VA_ARGS__, {0}})

/* Must precede the first call of Java code. */
void builtins_register(const BuiltinClass *classes);
const Builtin *builtin_for(const Method *method);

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

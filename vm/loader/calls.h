/* calls.h: C code calls the JDK's Java code, and throws its exceptions. */
#pragma once

#include "vm/base/upcalls.h"
#include "vm/loader/initialize.h"

/* `arguments` is laid out as slots, and is copied before any safepoint. Does not initialise the method's class, or
 * select. If the method throws, the result is zero. */
static inline Value call_java(Thread *thread, Method *method, const Value *arguments) {
    return upcalls.call_java(thread, method, arguments);
}

/* Selects by the receiver, which is not null. */
Value call_java_virtual(Thread *thread, Method *method, const Value *arguments);

/* Loads and initialises the class. */
Class *known_class_initialized(Thread *thread, KnownClass known);
Method *known_method(Thread *thread, KnownClass known, Symbol *name, Symbol *descriptor);

/* A new object whose constructor has not run. */
Object *known_instance_new(Thread *thread, KnownClass known);

/* The arguments are Values. They are evaluated after the class is initialised, so they may read handles. */
#define CALL_WITH(call, thread, Class, name, descriptor, ...)                                    \
    ({                                                                                           \
        Method *called_ = known_method(thread, KNOWN_##Class, SYMBOL(name), SYMBOL(descriptor)); \
        called_ ? call(thread, called_, (Value[]){__VA_ARGS__}) : NO_VALUE;                      \
    })
#define CALL(...) CALL_WITH(call_java, __VA_ARGS__)
#define CALL_VIRTUAL(...) CALL_WITH(call_java_virtual, __VA_ARGS__)

/* Each replaces any pending exception; throw_caused makes that one the cause. A NULL format gives no message. */
void throw_new(Thread *thread, KnownClass known, const char *format, ...) PRINTF_LIKE(3);
void throw_caused(Thread *thread, KnownClass known, const char *format, ...) PRINTF_LIKE(3);
void throw_class(Thread *thread, Class *cls, const char *message);

/* Throws, and has the value that fails whatever a function returns: NULL, or false. */
#define THROW(thread, Class, ...) (throw_new(thread, KNOWN_##Class, __VA_ARGS__), failure())
static inline void *failure(void) { return NULL; }

/* For C code that recurses as deeply as a class file asks. Throws StackOverflowError, and is false, if it must stop. */
static inline bool check_native_stack(Thread *thread) {
    if (!native_stack_is_low(thread))
        return true;
    upcalls.throw_stack_overflow(thread);
    return false;
}

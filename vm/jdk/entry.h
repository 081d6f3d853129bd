/* entry.h: how native code enters the VM, through JNI or a JVM_* function. */
#pragma once

#include "vm/interpreter/natives.h"
#include "vm/loader/calls.h"
#include "vm/thread/safepoint.h"

#include <jni.h>

static inline Thread *thread_of_env(JNIEnv *env) { return CONTAINER_OF(env, Thread, jni); }

typedef struct Entry {
    Thread *thread;
    Handle handle_top;
    Handle earlier_exception; /* NULL if none was pending */
} Entry;

/* VM code takes a pending exception for a failure of its own, so one that native code has left pending is put aside. */
static inline Entry entry_begin(Thread *thread) {
    thread_leave_safe(thread);
    Entry entry = {thread, thread->handle_top, NULL};
    if (UNLIKELY(thread->exception))
        entry.earlier_exception = handle_new(thread, thread_take_exception(thread));
    return entry;
}

static inline void entry_restore_exception(Entry *entry) {
    if (UNLIKELY(entry->earlier_exception) && !entry->thread->exception)
        entry->thread->exception = *entry->earlier_exception;
    entry->earlier_exception = NULL;
}

static inline void entry_end(Entry *entry) {
    entry_restore_exception(entry);
    entry->thread->handle_top = entry->handle_top;
    thread_enter_safe(entry->thread);
}

/* A cell that DeleteLocalRef has emptied in the present frame of local references, or NULL. No live local reference is
 * null, so a note of a cell that has since been freed or refilled is easy to tell. */
static inline Handle take_deleted_local(Thread *thread) {
    while (UNLIKELY(thread->deleted_locals.count)) {
        Handle cell = thread->deleted_locals.items[thread->deleted_locals.count - 1];
        bool is_hole = cell < thread->handle_top && !*cell;
        if (is_hole && cell < thread->local_floor)
            break;
        thread->deleted_locals.count--;
        if (is_hole)
            return cell;
    }
    return NULL;
}

static inline jobject entry_result(Entry *entry, Object *object) {
    Thread *thread = entry->thread;
    if (!object || thread->exception)
        return NULL;
    entry_restore_exception(entry);
    thread->handle_top = entry->handle_top;
    Handle cell = take_deleted_local(thread);
    if (!cell && !handles_reserve(thread, 1))
        return NULL;
    cell = cell ? cell : handle_new(thread, NULL);
    *cell = object;
    entry->handle_top = thread->handle_top;
    return (jobject)cell;
}

/* Declares `thread`, which runs until the function returns. Its handles are then freed, but for a LOCAL result. */
#define ENTER_THREAD(entering)                                               \
    __attribute__((cleanup(entry_end))) Entry entry = entry_begin(entering); \
    __attribute__((unused)) Thread *thread = entry.thread
#define ENTER(env) ENTER_THREAD(thread_of_env(env))

/* For `return`: a new local reference, or NULL if the object is null or an exception is pending. */
#define LOCAL(object) entry_result(&entry, object)

/* Sets a field of an object that is being built. Once one value has failed, the rest are not evaluated. */
#define FILL(handle, Class, field, value) \
    if (!thread->exception)               \
    SET_OBJECT(*handle, Class, field, value)

/* A new handle to a new object; it holds NULL if an exception is pending, whether from before or not. */
#define CONSTRUCT(thread, Class, descriptor, ...)                                                                \
    ({                                                                                                           \
        Handle made_ = handle_new(thread, thread->exception ? NULL : known_instance_new(thread, KNOWN_##Class)); \
        if (*made_)                                                                                              \
            CALL(thread, Class, "<init>", descriptor, object_value(*made_), __VA_ARGS__);                        \
        *made_ = thread->exception ? NULL : *made_;                                                              \
        made_;                                                                                                   \
    })

/* Among a call's arguments, a long takes two slots. */
#define LONG_ARGUMENT(j) long_value((int64_t)(j)), NO_VALUE

static inline Handle jni_handle(Thread *thread, jobject reference) { return handle_new(thread, jni_object(reference)); }
static inline Class *jni_class(jclass reference) { return mirror_class(jni_object(reference)); }

/* Both unions keep a narrow value in their first bytes. */
static inline Value value_of_jvalue(jvalue value, Type type) {
    return type == TYPE_REFERENCE ? object_value(jni_object(value.l)) : primitive_load((const char *)&value, type);
}
static inline jvalue jvalue_of_primitive(Value value) { return (jvalue){.j = value.j}; }

static inline bool jni_version_is_supported(jint version) {
    return version == JNI_VERSION_1_1 || version == JNI_VERSION_1_2 || version == JNI_VERSION_1_4 ||
           version == JNI_VERSION_1_6 || version == JNI_VERSION_1_8 || version == JNI_VERSION_9 ||
           version == JNI_VERSION_10;
}

Object *direct_buffer_new(Thread *thread, void *address, int32_t capacity);

/* threads.h: the life of a Java thread: its java.lang.Thread, its start and its end. */
#pragma once

#include "vm/jdk/entry.h"

/* The table that every thread's JNIEnv gets. */
void threads_set_jni_functions(const struct JNINativeInterface_ *functions);

/* Makes the calling pthread a running mutator, as yet with no java.lang.Thread. NULL if memory is short. */
Thread *thread_attach_current(bool is_daemon);

/* Gives such a thread its object. `group` may be NULL, for the main group; `name` too, for a default one. */
bool thread_create_own_object(Thread *thread, Handle group, const char *name);

/* Makes the system and main thread groups, and the first thread's object. */
bool thread_create_main_object(Thread *thread);

/* Starts the thread of a java.lang.Thread. If `service` is given, it runs in place of Thread.run. */
bool thread_start(Thread *thread, Handle object, void (*service)(Thread *self));
/* Starts a daemon in the system group that runs C code. */
bool thread_start_service(Thread *thread, const char *name, void (*body)(Thread *self));

/* Gives the trace and the system the name that its object now has. */
void thread_publish_name(Thread *thread);

/* Of the threads that are alive in Java's eyes. */
typedef struct ThreadCounts {
    size_t started, live, daemons, peak;
} ThreadCounts;

ThreadCounts threads_counts(void);
void threads_reset_peak(void);

/* Requires threads_lock. */
static inline bool thread_is_alive(Thread *thread) {
    thread_catch_up(thread);
    return thread->object && thread_of_object(thread->object);
}

static inline int64_t thread_java_id(const Thread *thread) { return FIELD(int64_t, thread->object, Thread, tid); }

/* The caller frees it. */
static inline char *thread_object_name(Object *object) { return string_text(GET_OBJECT(object, Thread, name)); }

/* Reports any pending exception as uncaught, ends the thread in Java's eyes, and destroys it. */
void thread_finish(Thread *thread);

/* slow_paths.h: what compiled code calls, where the interpreter's own slow paths will not do as they are. */
#pragma once

#include "vm/thread/thread.h"

/* At an entry it also finds that the native stack is low, and leaves the frame to the interpreter. */
void poll_slowly(Thread *thread);

/* `key` is scope_lock_key's. */
void lock_slowly(Thread *thread, Object *object, uintptr_t key);
void unlock_slowly(Thread *thread, Object *object);

/* A leaf, for -XX:FailGuardsOneIn. */
uintptr_t guard_fails_at_random(Thread *thread);

/* For code that goes on to store into the object without barriers. It does not go on if the collector needs them. */
Object *new_fresh_instance(Thread *thread, const Class *cls);
Object *new_fresh_array(Thread *thread, const Class *cls, int32_t length);

/* strings.h: new and interned strings. Each function returns NULL with an exception pending if the heap is full. */
#pragma once

#include "vm/heap/allocate.h"
#include "vm/object/string.h"

/* From modified UTF-8. NULL gives NULL, with no exception. */
Object *string_new(Thread *thread, const char *text);
Object *string_of_symbol(Thread *thread, Symbol *symbol); /* interned */

/* `units` lies outside the heap. */
Object *string_of_utf16(Thread *thread, const uint16_t *units, size_t length);

/* The table holds its strings weakly. Does not reach a safepoint. */
Object *string_intern(Object *string);

/* A string that has died keeps its entry, and a root that every collection visits. This frees them, if they are the
 * majority. It is for a running mutator, or any thread that holds threads_lock, and does not reach a safepoint. */
void interned_strings_sweep(void);

/* arrays.h: the classes that have no class file, arrays' and primitives', and new arrays of references.
 * Each function that returns a pointer returns NULL with an exception pending if it fails. */
#pragma once

#include "vm/loader/loader.h"

/* At start-up, once java.lang.Class is loaded. Makes their array classes too. */
void primitive_classes_define(Thread *thread);
/* Made on the first call. */
Class *array_class_of(Thread *thread, Class *component);

Object *object_array_new(Thread *thread, Class *component, int32_t length);

/* A NULL text gives a null element. */
Object *string_array_new(Thread *thread, const char *const *texts, size_t count);
Object *mirror_array_new(Thread *thread, Class *const *classes, size_t count);
Object *known_array_new(Thread *thread, KnownClass component, int32_t length);

/* Its elements are the thread's handles from `first` up. NULL if an exception is already pending. */
Object *array_of_handles(Thread *thread, KnownClass component, Handle first);

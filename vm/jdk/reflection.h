/* reflection.h: java.lang.reflect's objects for fields and methods. An object's `slot` is its member's position. */
#pragma once

#include "vm/loader/resolve.h"

Object *reflect_field(Thread *thread, Field *field);
/* A Method or a Constructor. */
Object *reflect_method(Thread *thread, Method *method);

Field *reflected_field(Object *reflected);
Method *reflected_method(Object *reflected);

/* May reflection and method handles never write it? */
bool field_is_trusted_final(const Field *field);

/* Initialises the class and allocates an instance, without constructing it. */
Object *instantiate(Thread *thread, Class *cls);

/* Array.newInstance. `component` is a mirror, or null. */
Object *reflective_array_new(Thread *thread, Object *component, const int32_t *lengths, size_t dimensions);

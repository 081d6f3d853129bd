/* access_check.h: who may use what (JVMS 5.4.4). Each check throws IllegalAccessError. */
#pragma once

#include "vm/loader/loader.h"

bool check_class_access(Thread *thread, const Class *user, Class *target);
bool check_supertype_access(Thread *thread, const Class *cls, Class *super);

/* `owner` is the class through which the member was named. */
bool check_field_access(Thread *thread, Class *user, const Class *owner, const Field *field);
bool check_method_access(Thread *thread, Class *user, const Class *owner, const Method *method);

/* A class whose claimed host does not exist or disowns it is its own. NULL only on a VirtualMachineError. */
Class *class_nest_host(Thread *thread, Class *cls);

/* For messages, in HotSpot's words: "A is in module m of loader 'app'". The caller frees these. */
char *class_describe_origin(const Class *cls);
char *classes_describe_origins(const Class *a, const Class *b);

/* constraints.h: loader constraints (JVMS 5.3.4), which make two loaders agree on what a name in a descriptor means.
 * Each function throws LinkageError if they cannot. */
#pragma once

#include "vm/loader/loader.h"

/* Does loader_record, if `loader` may take `cls` for its name. */
Class *constraints_admit(Thread *thread, Loader *loader, Class *cls, Object *link);

/* Code in `user` refers to a member of `holder` that has this name and descriptor. */
bool constrain_member(Thread *thread, const Class *user, const Class *holder, NameAndType member);

/* For each method that `cls` overrides, or selects for an interface. */
bool constrain_overrides(Thread *thread, const Class *cls);

/* In a pause, before dead loaders are freed. */
void constraints_forget_dead_loaders(void);

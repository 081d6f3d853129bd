/* dispatch.h: the tables behind subtype tests and method selection (JVMS 5.4.5, 5.4.6).
 * A vtable holds only methods that classes declare. A call that resolves to an interface's method goes through the
 * receiver's Implementation of that interface, whichever instruction made it. */
#pragma once

#include "vm/thread/thread.h"

/* Fills in a method that has no code. */
void method_initialize(Method *method, Class *holder, NameAndType name, AccessFlags flags);

size_t dispatch_vtable_capacity(const Class *super, const ClassFile *file);

/* That no method overrides a final one. */
bool dispatch_check_overrides(Thread *thread, Class *cls);

/* Requires the class's supertypes and methods. */
void dispatch_build_tables(Class *cls);

/* The maximally specific superinterface methods (JVMS 5.4.3.3): the one that is not abstract if there is exactly one,
 * otherwise any, or NULL. `conflict` is set to another that is not abstract, or to NULL. */
Method *find_in_superinterfaces(const Class *cls, NameAndType name, Method **conflict);

/* The same, but throws if default methods conflict. */
Method *select_default_method(Thread *thread, const Class *cls, Method *resolved);

/* The method that runs when `resolved` is called on an instance of `receiver`. It may be abstract.
 * Reaches a safepoint only to throw. */
Method *select_method(Thread *thread, Class *receiver, Method *resolved) __attribute__((nonnull));

void throw_not_implemented(Thread *thread, const Class *receiver, const Class *interface);

/* "interface", "abstract class" or "class". */
const char *class_kind(const Class *cls);

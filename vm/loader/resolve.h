/* resolve.h: turns symbolic references into classes, fields and methods (JVMS 5.4.3).
 * Functions that take a constant's index remember their outcome, so that a failure is the same on every attempt. */
#pragma once

#include "vm/loader/loader.h"

Class *resolve_class(Thread *thread, Class *user, ConstantIndex index);
Field *resolve_field(Thread *thread, Class *user, ConstantIndex index);

/* What an instruction of this kind calls: the method itself, or one to select by the receiver's class. */
typedef struct Callee {
    Method *method;
    bool is_dispatched;
} Callee;

/* Not for a signature-polymorphic method that needs linking in Java: see dynamic.h. */
Callee resolve_call(Thread *thread, Class *user, ConstantIndex index, ReferenceKind kind);

/* The same by name, for method handles. A NULL `user` has access to everything. */
Field *link_field(Thread *thread, Class *user, Class *owner, NameAndType name);
Callee link_call(Thread *thread, Class *user, Class *owner, NameAndType name, ReferenceKind kind);

/* Lookup alone: no checks, no safepoint, and NULL if there is none. */
Field *lookup_field(const Class *owner, NameAndType name);
Method *lookup_method(const Class *owner, NameAndType name); /* never finds a method_handle_intrinsic */

/* ---- For the rest of this folder ---- */

/* That a Methodref's owner is a class, and an InterfaceMethodref's an interface. */
bool check_method_tag(Thread *thread, const Class *user, ConstantIndex index, const Class *owner, ReferenceKind kind);

/* What a class's `resolved` holds: 0, a pointer to metadata, or one of these with an index into its constants. */
typedef uintptr_t Resolution;
typedef enum ResolutionKind { RESOLVED_METADATA, RESOLVED_CONSTANT, RESOLVED_FAILURE } ResolutionKind;

static inline Resolution resolution_of(ResolutionKind kind, int32_t constant) {
    return (Resolution)constant << 2 | kind;
}
static inline ResolutionKind resolution_kind(Resolution resolution) { return resolution & 3; }
static inline int32_t resolution_constant(Resolution resolution) { return (int32_t)(resolution >> 2); }

static inline _Atomic Resolution *resolution_cell(const Class *user, ConstantIndex index) {
    return &user->resolved[user->file->constants[index].ordinal];
}

/* Runs `attempt` unless `*cell` has an outcome already; of racing threads, the first to finish decides. Returns 0 with
 * an exception pending if the outcome is a failure. Only a LinkageError is remembered. */
typedef Resolution Attempt(Thread *thread, Class *user, ConstantIndex index);
Resolution resolve_once(Thread *thread, Class *user, ConstantIndex index, _Atomic Resolution *cell, Attempt *attempt);

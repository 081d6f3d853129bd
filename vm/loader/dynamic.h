/* dynamic.h: constants and call sites whose meaning java.lang.invoke works out (JVMS 5.4.3.5, 5.4.3.6).
 * Each function that returns an index into the user's constants returns NO_CONSTANT with an exception pending. */
#pragma once

#include "vm/loader/mirror.h"
#include "vm/loader/resolve.h"

/* A string, method type, method handle or dynamic constant; the last is boxed if it is a primitive. */
int32_t resolve_object_constant(Thread *thread, Class *user, ConstantIndex index);

/* A linked call site is two constants: the MemberName of a static method to call with the site's arguments, and an
 * appendix to pass after them unless it is null. */
enum { CALL_SITE_ADAPTER, CALL_SITE_APPENDIX, CALL_SITE_CONSTANTS };

/* `cell` belongs to the one invokedynamic instruction, and starts as zero. */
int32_t resolve_dynamic_call(Thread *thread, Class *user, ConstantIndex index, _Atomic Resolution *cell);

/* MethodHandle.invoke and invokeExact, and VarHandle's access modes. */
bool is_polymorphic_call(const Class *owner, Symbol *name);
int32_t resolve_polymorphic_call(Thread *thread, Class *user, ConstantIndex index);

/* MethodHandle.invokeBasic and the linkTo methods. The VM makes one of each for every descriptor that is asked for. */
bool is_method_handle_intrinsic(const Class *owner, Symbol *name);
Method *method_handle_intrinsic(Thread *thread, NameAndType name);

static inline Method *member_name_method(const Object *member_name) {
    return FIELD(Method *, member_name, MemberName, metadata);
}

/* resolve.c: see resolve.h. */
#include "vm/loader/resolve.h"

#include "vm/loader/access_check.h"
#include "vm/loader/calls.h"
#include "vm/loader/constraints.h"
#include "vm/loader/dispatch.h"
#include "vm/loader/dynamic.h"
#include "vm/loader/mirror.h"

/* ---- Remembering outcomes ---- */

static Resolution remember_failure(Thread *thread, Class *user) {
    if (!IS_A(thread->exception, LinkageError))
        return 0;
    HANDLE_SCOPE(thread);
    Handle error = handle_new(thread, thread_take_exception(thread));
    int32_t constant = class_add_constants(thread, user, error, 1);
    thread->exception = *error;
    return constant == NO_CONSTANT ? 0 : resolution_of(RESOLVED_FAILURE, constant);
}

/* A new error, so that it has this attempt's stack trace. */
static void repeat_failure(Thread *thread, const Class *user, int32_t constant) {
    Object *error = class_constant(user, constant);
    OWNED char *message = string_text(GET_OBJECT(error, Throwable, detailMessage));
    throw_class(thread, class_of(error), message);
    error = class_constant(user, constant);
    Object *cause = GET_OBJECT(error, Throwable, cause);
    if (cause != error && class_of(thread->exception) == class_of(error))
        SET_OBJECT(thread->exception, Throwable, cause, cause);
}

Resolution resolve_once(Thread *thread, Class *user, ConstantIndex index, _Atomic Resolution *cell, Attempt *attempt) {
    Resolution outcome = *cell;
    if (!outcome) {
        Resolution ours = attempt(thread, user, index);
        if (thread->exception)
            ours = remember_failure(thread, user);
        if (!ours || atomic_compare_exchange_strong(cell, &outcome, ours))
            return thread->exception ? 0 : ours;
        thread->exception = NULL;
    }
    if (resolution_kind(outcome) != RESOLVED_FAILURE)
        return outcome;
    repeat_failure(thread, user, resolution_constant(outcome));
    return 0;
}

/* ---- Classes ---- */

static Resolution attempt_class(Thread *thread, Class *user, ConstantIndex index) {
    Class *cls = class_load(thread, user->loader, constant_text(user->file, index));
    return cls && check_class_access(thread, user, cls) ? (Resolution)cls : 0;
}

Class *resolve_class(Thread *thread, Class *user, ConstantIndex index) {
    return (Class *)resolve_once(thread, user, index, resolution_cell(user, index), attempt_class);
}

static Class *resolve_owner(Thread *thread, Class *user, ConstantIndex member) {
    return resolve_class(thread, user, user->file->constants[member].first);
}

/* ---- Fields ---- */

static bool inherits_field(const Class *cls, NameAndType name) {
    for (size_t i = 0; i <= cls->implementation_mask; i++) {
        const Class *interface = cls->implementations[i].interface;
        if (interface && class_find_field(interface, name.name, name.descriptor))
            return true;
    }
    return false;
}

/* Descends only where it will succeed: a few dozen interfaces can have billions of paths through them. */
Field *lookup_field(const Class *owner, NameAndType name) {
    for (const Class *cls = owner; cls; cls = cls->super) {
        Field *field = class_find_field(cls, name.name, name.descriptor);
        bool may_inherit = !field && cls->interface_count && inherits_field(cls, name);
        for (size_t i = 0; may_inherit && !field && i < cls->interface_count; i++)
            field = lookup_field(cls->interfaces[i], name);
        if (field)
            return field;
    }
    return NULL;
}

Field *link_field(Thread *thread, Class *user, Class *owner, NameAndType name) {
    Field *field = lookup_field(owner, name);
    if (!field)
        return THROW(thread, NoSuchFieldError, "%s", name.name->text);
    bool allowed = !user || (check_field_access(thread, user, owner, field) &&
                             constrain_member(thread, user, field->holder, name));
    return allowed ? field : NULL;
}

static Resolution attempt_field(Thread *thread, Class *user, ConstantIndex index) {
    Class *owner = resolve_owner(thread, user, index);
    return owner ? (Resolution)link_field(thread, user, owner, constant_member(user->file, index)) : 0;
}

Field *resolve_field(Thread *thread, Class *user, ConstantIndex index) {
    return (Field *)resolve_once(thread, user, index, resolution_cell(user, index), attempt_field);
}

/* ---- Methods ---- */

/* An interface inherits only Object's public instance methods. */
static Method *lookup_in_classes(const Class *owner, NameAndType name, AccessFlags excluded) {
    for (const Class *cls = owner; cls; cls = cls->super) {
        Method *method = class_find_method(cls, name.name, name.descriptor);
        if (method && !(method->flags & excluded) &&
            (cls == owner || !class_is_interface(owner) || (method->flags & (ACC_PUBLIC | ACC_STATIC)) == ACC_PUBLIC))
            return method;
    }
    return NULL;
}

Method *lookup_method(const Class *owner, NameAndType name) {
    Method *conflict, *method = lookup_in_classes(owner, name, 0);
    return method ? method : find_in_superinterfaces(owner, name, &conflict);
}

static bool takes_either_owner(ReferenceKind kind) { return kind == REF_INVOKE_STATIC || kind == REF_INVOKE_SPECIAL; }

static bool check_owner_kind(Thread *thread, const Class *owner, bool expects_interface) {
    return class_is_interface(owner) == expects_interface ||
           THROW(thread, IncompatibleClassChangeError, "Found %s %s, but %s was expected",
                 expects_interface ? "class" : "interface", class_name(owner),
                 expects_interface ? "interface" : "class");
}

bool check_method_tag(Thread *thread, const Class *user, ConstantIndex index, const Class *owner, ReferenceKind kind) {
    bool expects_interface = user->file->tags[index] == CONSTANT_INTERFACE_METHOD;
    /* Reflection's generated accessors call static and private interface methods through a plain Methodref. */
    if (class_is_interface(owner) == expects_interface || user->skips_access_checks)
        return true;
    if (!takes_either_owner(kind))
        return check_owner_kind(thread, owner, expects_interface);
    NameAndType name = constant_member(user->file, index);
    OWNED char *description = describe_method(class_name(owner), name.name->text, name.descriptor->text);
    return THROW(thread, IncompatibleClassChangeError, "Method '%s' must be %s constant", description,
                 expects_interface ? "Methodref" : "InterfaceMethodref");
}

static Method *link_method(Thread *thread, Class *user, Class *owner, NameAndType name) {
    Method *method = is_method_handle_intrinsic(owner, name.name) ? method_handle_intrinsic(thread, name)
                                                                  : lookup_method(owner, name);
    if (thread->exception)
        return NULL;
    if (!method) {
        OWNED char *description = describe_method(class_name(owner), name.name->text, name.descriptor->text);
        return THROW(thread, NoSuchMethodError, "'%s'", description);
    }
    if (method_is_constructor(method) && method->holder != owner) {
        OWNED char *description = describe_method("", name.name->text, name.descriptor->text);
        return THROW(thread, NoSuchMethodError, "%s: method '%s' not found", class_name(owner), description);
    }
    bool allowed = !user || (check_method_access(thread, user, owner, method) &&
                             constrain_member(thread, user, method->holder, name));
    return allowed ? method : NULL;
}

/* invokespecial's choice (JVMS 6.5), which depends on the caller but not on the receiver. */
static Method *select_special(Thread *thread, const Class *user, const Class *owner, Method *resolved) {
    if (method_is_constructor(resolved))
        return resolved;
    bool is_super_call = user && user != owner && !class_is_interface(owner) && class_is_subtype(user, owner);
    const Class *start = is_super_call ? user->super : owner;
    Method *method = lookup_in_classes(start, (NameAndType){resolved->name, resolved->descriptor}, ACC_STATIC);
    method = method ? method : select_default_method(thread, start, resolved);
    if (!method || !(method->flags & ACC_ABSTRACT))
        return method;
    OWNED char *description = method_describe(method);
    return THROW(thread, AbstractMethodError, "'%s'", description);
}

static Callee choose_callee(Thread *thread, const Class *user, const Class *owner, Method *method, ReferenceKind kind) {
    if (method && method_is_static(method) != (kind == REF_INVOKE_STATIC)) {
        OWNED char *description = method_describe(method);
        method = THROW(thread, IncompatibleClassChangeError, "%s method '%s'",
                       kind == REF_INVOKE_STATIC      ? "Expected static"
                       : kind == REF_INVOKE_INTERFACE ? "Expected instance not static"
                                                      : "Expecting non-static",
                       description);
    }
    if (!method)
        return (Callee){0};
    if (kind == REF_INVOKE_SPECIAL && !method->is_synthetic)
        return (Callee){select_special(thread, user, owner, method), false};
    /* A final class's inherited methods need no selection either. */
    bool is_exact = owner->flags & ACC_FINAL && !class_is_interface(method->holder);
    return (Callee){method, method->dispatch_index != NOT_DISPATCHED && !is_exact};
}

Callee link_call(Thread *thread, Class *user, Class *owner, NameAndType name, ReferenceKind kind) {
    if (!takes_either_owner(kind) && !check_owner_kind(thread, owner, kind == REF_INVOKE_INTERFACE))
        return (Callee){0};
    return choose_callee(thread, user, owner, link_method(thread, user, owner, name), kind);
}

static Resolution attempt_method(Thread *thread, Class *user, ConstantIndex index) {
    return (Resolution)link_method(thread, user, resolve_owner(thread, user, index),
                                   constant_member(user->file, index));
}

Callee resolve_call(Thread *thread, Class *user, ConstantIndex index, ReferenceKind kind) {
    Class *owner = resolve_owner(thread, user, index);
    if (!owner || !check_method_tag(thread, user, index, owner, kind))
        return (Callee){0};
    Method *method = (Method *)resolve_once(thread, user, index, resolution_cell(user, index), attempt_method);
    return choose_callee(thread, user, owner, method, kind);
}

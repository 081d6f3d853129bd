/* access_check.c: see access_check.h. */
#include "vm/loader/access_check.h"

#include "vm/loader/calls.h"
#include "vm/loader/resolve.h"

static char *describe_place(const Class *cls) {
    OWNED char *module = module_describe(cls->package->module), *loader = loader_describe(cls->loader);
    return text_format("%s of loader %s", module, loader);
}

char *class_describe_origin(const Class *cls) {
    OWNED char *place = describe_place(cls);
    return text_format("%s is in %s", class_name(cls), place);
}

char *classes_describe_origins(const Class *a, const Class *b) {
    OWNED char *first = describe_place(a), *second = describe_place(b);
    if (a->package->module == b->package->module)
        return text_format("%s and %s are in %s", class_name(a), class_name(b), first);
    return text_format("%s is in %s; %s is in %s", class_name(a), first, class_name(b), second);
}

/* ---- Classes ---- */

static bool check_module_access(Thread *thread, const Class *user, const Class *target, const char *prefix) {
    Module *from = user->package->module, *to = target->package->module;
    bool reads = module_reads(from, to);
    if (reads && package_is_exported_to(target->package, from))
        return true;
    OWNED char *from_name = module_describe(from), *to_name = module_describe(to);
    OWNED char *package = name_with_dots(target->package->name->text);
    OWNED char *reason = reads ? text_format("%s does not export %s to %s", to_name, package, from_name)
                               : text_format("%s does not read %s", from_name, to_name);
    return THROW(thread, IllegalAccessError, "%sclass %s (in %s) cannot access class %s (in %s) because %s", prefix,
                 class_name(user), from_name, class_name(target), to_name, reason);
}

static bool is_always_accessible(const Class *user, const Class *target) {
    return user->package == target->package || user->skips_access_checks || class_is_primitive(target);
}

bool check_class_access(Thread *thread, const Class *user, Class *target) {
    target = class_element(target);
    if (is_always_accessible(user, target))
        return true;
    if (target->flags & ACC_PUBLIC)
        return check_module_access(thread, user, target, "");
    OWNED char *origins = classes_describe_origins(target, user);
    return THROW(thread, IllegalAccessError, "failed to access class %s from class %s (%s)", class_name(target),
                 class_name(user), origins);
}

bool check_supertype_access(Thread *thread, const Class *cls, Class *super) {
    bool is_interface = class_is_interface(super);
    if (is_always_accessible(cls, super))
        return true;
    if (super->flags & ACC_PUBLIC)
        return check_module_access(thread, cls, super,
                                   is_interface ? "superinterface check failed: " : "superclass access check failed: ");
    OWNED char *origins = classes_describe_origins(cls, super);
    return THROW(thread, IllegalAccessError, "class %s cannot access its %s %s (%s)", class_name(cls),
                 is_interface                  ? "superinterface"
                 : super->flags & ACC_ABSTRACT ? "abstract superclass"
                                               : "superclass",
                 class_name(super), origins);
}

/* ---- Members ---- */

Class *class_nest_host(Thread *thread, Class *cls) {
    if (cls->nest_host)
        return cls->nest_host;
    Bytes claim = cls->is_hidden ? (Bytes){0} : class_attribute(cls, SYMBOL("NestHost"), JAVA_11);
    Class *host = claim.data ? resolve_class(thread, cls, u2_at(claim.data)) : NULL;
    if (IS_A(thread->exception, VirtualMachineError))
        return NULL;
    thread->exception = NULL;
    bool is_member =
        host && host->file && host->package == cls->package &&
        class_table_names(host->file, table_of(classfile_attribute(host->file, SYMBOL("NestMembers"), JAVA_11), 1),
                          cls->name);
    cls->nest_host = is_member ? host : cls;
    return cls->nest_host;
}

static bool can_access_member(Thread *thread, Class *user, const Class *owner, Class *holder, AccessFlags flags) {
    if (flags & ACC_PUBLIC || user == holder || user->skips_access_checks)
        return true;
    if (flags & ACC_PRIVATE) {
        Class *host = class_nest_host(thread, user);
        return host && host == class_nest_host(thread, holder);
    }
    if (user->package == holder->package)
        return true;
    return flags & ACC_PROTECTED && class_is_subtype(user, holder) &&
           (flags & ACC_STATIC || class_is_subtype(owner, user) || class_is_subtype(user, owner));
}

static bool reject_member(Thread *thread, const Class *user, const Class *holder, AccessFlags flags,
                          const char *member) {
    if (thread->exception)
        return false;
    OWNED char *origins = classes_describe_origins(user, holder);
    return THROW(thread, IllegalAccessError, "class %s tried to access %s%s%s (%s)", class_name(user),
                 flags & ACC_ABSTRACT ? "abstract " : "",
                 flags & ACC_PRIVATE     ? "private "
                 : flags & ACC_PROTECTED ? "protected "
                                         : "",
                 member, origins);
}

bool check_field_access(Thread *thread, Class *user, const Class *owner, const Field *field) {
    if (can_access_member(thread, user, owner, field->holder, field->flags))
        return true;
    OWNED char *member = text_format("field %s.%s", class_name(field->holder), field->name->text);
    return reject_member(thread, user, field->holder, field->flags, member);
}

bool check_method_access(Thread *thread, Class *user, const Class *owner, const Method *method) {
    bool is_array_clone = class_is_array(owner) && method->name == SYMBOL("clone");
    if (is_array_clone || can_access_member(thread, user, owner, method->holder, method->flags))
        return true;
    OWNED char *description = method_describe(method);
    OWNED char *member = text_format("method '%s'", description);
    return reject_member(thread, user, method->holder, method->flags, member);
}

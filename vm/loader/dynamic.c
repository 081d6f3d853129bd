/* dynamic.c: see dynamic.h. */
#include "vm/loader/dynamic.h"

#include "vm/loader/access_check.h"
#include "vm/loader/arrays.h"
#include "vm/loader/boxes.h"
#include "vm/loader/calls.h"
#include "vm/loader/dispatch.h"

#define OBJECT "Ljava/lang/Object;"
#define CLASS "Ljava/lang/Class;"
#define STRING "Ljava/lang/String;"
#define MEMBER_NAME "Ljava/lang/invoke/MemberName;"

/* ---- Signature-polymorphic methods ---- */

static bool is_intrinsic_name(Symbol *name) {
    return name == SYMBOL("invokeBasic") || text_after(name->text, "linkTo");
}

bool is_polymorphic_call(const Class *owner, Symbol *name) {
    bool may_be = (owner == KNOWN(MethodHandle) || owner == KNOWN(VarHandle)) && !is_intrinsic_name(name);
    Method *method = may_be ? class_find_method(owner, name, NULL) : NULL;
    return method && method->flags & ACC_NATIVE && method->flags & ACC_VARARGS;
}

bool is_method_handle_intrinsic(const Class *owner, Symbol *name) {
    return owner == KNOWN(MethodHandle) && is_intrinsic_name(name) && class_find_method(owner, name, NULL);
}

typedef struct Intrinsic {
    Symbol *name; /* with its descriptor */
    Method method;
} Intrinsic;

/* Only where references and two-slot values lie matters, so calls that differ otherwise share a method. */
static Symbol *erase(const char *descriptor) {
    char *erased = text_copy("(");
    FOR_EACH_PARAMETER(parameter, descriptor)
        text_append(&erased, descriptor_type(parameter) == TYPE_REFERENCE ? OBJECT : "%c", *parameter);
    const char *result = descriptor_result(descriptor);
    text_append(&erased, descriptor_type(result) == TYPE_REFERENCE ? ")" OBJECT : ")%c", *result);
    Symbol *symbol = symbol_of(erased);
    free(erased);
    return symbol;
}

/* Returns the one of that name that is in the table, which may now be `fresh`, or NULL. */
static Intrinsic *find_or_add_intrinsic(Symbol *key, Intrinsic *fresh) {
    static Mutex lock;
    static NameTable made;
    mutex_lock(&lock);
    Intrinsic *found = NAME_TABLE_FIND(&made, key, Intrinsic);
    if (!found && fresh)
        name_table_add(&made, &fresh->name);
    mutex_unlock(&lock);
    return found ? found : fresh;
}

Method *method_handle_intrinsic(Thread *thread, NameAndType name) {
    const Method *declared = class_find_method(KNOWN(MethodHandle), name.name, NULL);
    name = (NameAndType){declared->name, erase(name.descriptor->text)}; /* which, unlike the caller's, last */
    OWNED char *text = text_format("%s%s", name.name->text, name.descriptor->text);
    Symbol *key = symbol_of(text);
    Intrinsic *intrinsic = find_or_add_intrinsic(key, NULL);
    if (intrinsic)
        return &intrinsic->method;
    if (!(intrinsic = metaspace_allocate_low(thread, boot_loader.metaspace, sizeof *intrinsic)))
        return NULL;
    intrinsic->name = key;
    method_initialize(&intrinsic->method, declared->holder, name, (declared->flags & ~ACC_VARARGS) | ACC_SYNTHETIC);
    intrinsic->method.is_synthetic = intrinsic->method.is_hidden = intrinsic->method.is_lambda_form = true;
    return &find_or_add_intrinsic(key, intrinsic)->method;
}

/* ---- Constants ---- */

static Object *method_type_of(Thread *thread, Loader *loader, const char *descriptor) {
    HANDLE_SCOPE(thread);
    Handle parameters = handle_new(thread, parameter_mirrors(thread, loader, descriptor));
    Class *result = *parameters ? class_of_descriptor(thread, loader, descriptor_result(descriptor)) : NULL;
    if (!result)
        return NULL;
    return CALL(thread, MethodHandleNatives, "findMethodHandleType",
                "(" CLASS "[" CLASS ")Ljava/lang/invoke/MethodType;", object_value(class_mirror(result)),
                object_value(*parameters))
        .object;
}

/* A MethodType or a Class. Every class that it names must be accessible. */
static Object *type_object(Thread *thread, Class *user, Symbol *descriptor) {
    const char *text = descriptor->text;
    for (const char *type = text; *type; type = *type == '(' || *type == ')' ? type + 1 : descriptor_skip(type)) {
        if (*type != 'L' && *type != '[')
            continue;
        Class *cls = class_of_descriptor(thread, user->loader, type);
        if (!cls || !check_class_access(thread, user, cls))
            return NULL;
    }
    return *text == '(' ? method_type_of(thread, user->loader, text)
                        : mirror_or_null(class_of_descriptor(thread, user->loader, text));
}

/* A member's name and type, as two new handles. */
typedef struct MemberObjects {
    Handle name, type;
} MemberObjects;

static MemberObjects member_objects(Thread *thread, Class *user, ConstantIndex index) {
    NameAndType member = constant_member(user->file, index);
    Handle name = handle_new(thread, string_of_symbol(thread, member.name));
    return (MemberObjects){name, handle_new(thread, *name ? type_object(thread, user, member.descriptor) : NULL)};
}

/* Java will look the member up again, but would report most failures as IllegalAccessError. */
static bool link_handled_member(Thread *thread, Class *user, Class *owner, Constant handle) {
    NameAndType name = constant_member(user->file, handle.second);
    ReferenceKind kind = handle.first == REF_NEW_INVOKE_SPECIAL ? REF_INVOKE_SPECIAL : handle.first;
    if (kind <= REF_PUT_STATIC)
        return link_field(thread, NULL, owner, name);
    return check_method_tag(thread, user, handle.second, owner, kind) &&
           (is_polymorphic_call(owner, name.name) || link_call(thread, user, owner, name, kind).method);
}

static Object *make_method_handle(Thread *thread, Class *user, ConstantIndex index) {
    HANDLE_SCOPE(thread);
    Constant handle = user->file->constants[index];
    Class *owner = resolve_class(thread, user, user->file->constants[handle.second].first);
    if (!owner || !link_handled_member(thread, user, owner, handle))
        return NULL;
    MemberObjects member = member_objects(thread, user, handle.second);
    if (!*member.type)
        return NULL;
    return CALL(thread, MethodHandleNatives, "linkMethodHandleConstant",
                "(" CLASS "I" CLASS STRING OBJECT ")Ljava/lang/invoke/MethodHandle;", object_value(class_mirror(user)),
                int_value(handle.first), object_value(class_mirror(owner)), object_value(*member.name),
                object_value(*member.type))
        .object;
}

static Object *loadable_constant(Thread *thread, Class *user, ConstantIndex index) {
    ConstantTag tag = user->file->tags[index];
    if (tag <= CONSTANT_DOUBLE)
        return box(thread, constant_number_type(tag), long_value((int64_t)user->file->constants[index].bits));
    if (tag == CONSTANT_CLASS)
        return mirror_or_null(resolve_class(thread, user, index));
    int32_t constant = resolve_object_constant(thread, user, index);
    return constant == NO_CONSTANT ? NULL : class_constant(user, constant);
}

/* What a bootstrap method is called with, as new handles. */
typedef struct Bootstrap {
    Handle method, arguments;
    MemberObjects member;
} Bootstrap;

static bool resolve_bootstrap(Thread *thread, Class *user, ConstantIndex index, Bootstrap *bootstrap) {
    if (!check_native_stack(thread)) /* a dynamic constant may be its own argument */
        return false;
    const uint8_t *entry = user->file->bootstrap_methods[user->file->constants[index].first];
    Table arguments = bootstrap_arguments(entry);
    bootstrap->method = handle_new(thread, loadable_constant(thread, user, u2_at(entry)));
    if (thread->exception)
        return false;
    bootstrap->member = member_objects(thread, user, index);
    bootstrap->arguments =
        handle_new(thread, thread->exception ? NULL : object_array_new(thread, KNOWN(Object), arguments.count));
    for (size_t i = 0; i < arguments.count && !thread->exception; i++) {
        Object *argument = loadable_constant(thread, user, table_cell(arguments, i, 0));
        element_store(*bootstrap->arguments, i, argument);
    }
    return !thread->exception;
}

#define BOOTSTRAP_DESCRIPTOR "(" OBJECT "I" OBJECT OBJECT OBJECT OBJECT
#define BOOTSTRAP_ARGUMENTS(user, index, bootstrap)                                        \
    object_value(class_mirror(user)), int_value(index), object_value(*(bootstrap).method), \
        object_value(*(bootstrap).member.name), object_value(*(bootstrap).member.type),    \
        object_value(*(bootstrap).arguments)

static Object *make_dynamic_constant(Thread *thread, Class *user, ConstantIndex index) {
    HANDLE_SCOPE(thread);
    Bootstrap bootstrap;
    if (!resolve_bootstrap(thread, user, index, &bootstrap))
        return NULL;
    return CALL(thread, MethodHandleNatives, "linkDynamicConstant", BOOTSTRAP_DESCRIPTOR ")" OBJECT,
                BOOTSTRAP_ARGUMENTS(user, index, bootstrap))
        .object;
}

static Object *make_constant(Thread *thread, Class *user, ConstantIndex index) {
    switch (user->file->tags[index]) {
    case CONSTANT_STRING: return string_of_symbol(thread, constant_text(user->file, index));
    case CONSTANT_METHOD_TYPE: return type_object(thread, user, constant_text(user->file, index));
    case CONSTANT_METHOD_HANDLE: return make_method_handle(thread, user, index);
    default: return make_dynamic_constant(thread, user, index);
    }
}

static Resolution keep(Thread *thread, Class *user, Handle first, uint32_t count) {
    int32_t constant = thread->exception ? NO_CONSTANT : class_add_constants(thread, user, first, count);
    return constant == NO_CONSTANT ? 0 : resolution_of(RESOLVED_CONSTANT, constant);
}

static int32_t constant_or_failure(Resolution resolution) {
    return resolution ? resolution_constant(resolution) : NO_CONSTANT;
}

static Resolution attempt_constant(Thread *thread, Class *user, ConstantIndex index) {
    HANDLE_SCOPE(thread);
    return keep(thread, user, handle_new(thread, make_constant(thread, user, index)), 1);
}

int32_t resolve_object_constant(Thread *thread, Class *user, ConstantIndex index) {
    return constant_or_failure(resolve_once(thread, user, index, resolution_cell(user, index), attempt_constant));
}

/* ---- Call sites ---- */

static Resolution keep_call_site(Thread *thread, Class *user, Object *adapter, Handle appendix_box) {
    if (thread->exception)
        return 0;
    Handle site = handle_new(thread, adapter);
    handle_new(thread, element_load(*appendix_box, 0));
    return keep(thread, user, site, CALL_SITE_CONSTANTS);
}

static Resolution attempt_dynamic_call(Thread *thread, Class *user, ConstantIndex index) {
    HANDLE_SCOPE(thread);
    Bootstrap bootstrap;
    Handle appendix = handle_new(thread, object_array_new(thread, KNOWN(Object), 1));
    if (!*appendix || !resolve_bootstrap(thread, user, index, &bootstrap))
        return 0;
    Value adapter = CALL(thread, MethodHandleNatives, "linkCallSite", BOOTSTRAP_DESCRIPTOR "[" OBJECT ")" MEMBER_NAME,
                         BOOTSTRAP_ARGUMENTS(user, index, bootstrap), object_value(*appendix));
    return keep_call_site(thread, user, adapter.object, appendix);
}

int32_t resolve_dynamic_call(Thread *thread, Class *user, ConstantIndex index, _Atomic Resolution *cell) {
    return constant_or_failure(resolve_once(thread, user, index, cell, attempt_dynamic_call));
}

static Resolution attempt_polymorphic_call(Thread *thread, Class *user, ConstantIndex index) {
    HANDLE_SCOPE(thread);
    Class *owner = resolve_class(thread, user, user->file->constants[index].first);
    Handle appendix = handle_new(thread, owner ? object_array_new(thread, KNOWN(Object), 1) : NULL);
    if (!*appendix)
        return 0;
    MemberObjects member = member_objects(thread, user, index);
    if (!*member.type)
        return 0;
    Value adapter =
        CALL(thread, MethodHandleNatives, "linkMethod", "(" CLASS "I" CLASS STRING OBJECT "[" OBJECT ")" MEMBER_NAME,
             object_value(class_mirror(user)), int_value(REF_INVOKE_VIRTUAL), object_value(class_mirror(owner)),
             object_value(*member.name), object_value(*member.type), object_value(*appendix));
    return keep_call_site(thread, user, adapter.object, appendix);
}

int32_t resolve_polymorphic_call(Thread *thread, Class *user, ConstantIndex index) {
    return constant_or_failure(
        resolve_once(thread, user, index, resolution_cell(user, index), attempt_polymorphic_call));
}

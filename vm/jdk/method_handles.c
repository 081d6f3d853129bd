/* method_handles.c: MethodHandleNatives. A resolved MemberName's `metadata` is its Method or its Field. */
#include "vm/jdk/method_handles.h"

#include "vm/jdk/builtin_classes.h"
#include "vm/jdk/entry.h"
#include "vm/jdk/reflection.h"
#include "vm/loader/arrays.h"
#include "vm/loader/boxes.h"
#include "vm/loader/dynamic.h"

enum {
    MEMBER_IS_METHOD = 0x10000,
    MEMBER_IS_CONSTRUCTOR = 0x20000,
    MEMBER_IS_FIELD = 0x40000,
    MEMBER_IS_CALLER_SENSITIVE = 0x100000,
    MEMBER_IS_TRUSTED_FINAL = 0x200000,
    MEMBER_KIND_SHIFT = 24,
};

static int32_t member_flags(const Object *member_name) { return FIELD(int32_t, member_name, MemberName, flags); }
static ReferenceKind member_kind(const Object *member_name) {
    return member_flags(member_name) >> MEMBER_KIND_SHIFT & 0xf;
}
static Field *member_field(const Object *member_name) { return FIELD(Field *, member_name, MemberName, metadata); }

static void set_member(Object *member_name, const Class *cls, int32_t flags, ReferenceKind kind) {
    FIELD(int32_t, member_name, MemberName, flags) = flags | (int32_t)kind << MEMBER_KIND_SHIFT;
    SET_OBJECT(member_name, MemberName, clazz, class_mirror(cls));
}

void member_name_set_method(Object *member_name, Class *owner, Callee callee) {
    Method *method = callee.method;
    /* An interface's method that was named through a class counts as that class's. */
    Class *cls = callee.is_dispatched && class_is_interface(method->holder) && !class_is_interface(owner)
                     ? owner
                     : method->holder;
    ReferenceKind kind = method_is_static(method)  ? REF_INVOKE_STATIC
                         : !callee.is_dispatched   ? REF_INVOKE_SPECIAL
                         : class_is_interface(cls) ? REF_INVOKE_INTERFACE
                                                   : REF_INVOKE_VIRTUAL;
    int32_t flags = method->flags | (method_is_constructor(method) ? MEMBER_IS_CONSTRUCTOR : MEMBER_IS_METHOD) |
                    (method->is_caller_sensitive ? MEMBER_IS_CALLER_SENSITIVE : 0);
    FIELD(Method *, member_name, MemberName, metadata) = method;
    set_member(member_name, cls, flags, kind);
}

static void member_name_set_field(Object *member_name, Field *field, bool is_setter) {
    int32_t flags = field->flags | MEMBER_IS_FIELD | (field_is_trusted_final(field) ? MEMBER_IS_TRUSTED_FINAL : 0);
    FIELD(Field *, member_name, MemberName, metadata) = field;
    set_member(member_name, field->holder, flags, (is_setter ? REF_PUT_FIELD : REF_GET_FIELD) + field_is_static(field));
}

static Value init(Thread *thread, Value *arguments) {
    Object *member_name = arguments[0].object, *reflected = arguments[1].object;
    if (class_of(reflected) == KNOWN(Field)) {
        member_name_set_field(member_name, reflected_field(reflected), false);
        return NO_VALUE;
    }
    Method *method = reflected_method(reflected);
    /* Java sees that a signature-polymorphic method stayed unresolved, and makes its own stand-in. */
    if (!is_polymorphic_call(method->holder, method->name))
        member_name_set_method(member_name, method->holder, (Callee){method, method->dispatch_index != NOT_DISPATCHED});
    return NO_VALUE;
}

static Value expand(Thread *thread, Value *arguments) {
    Handle member_name = &arguments[0].object;
    Field *field = member_field(*member_name);
    Method *method = member_name_method(*member_name);
    if (!method) {
        throw_new(thread, KNOWN_InternalError, "nothing to expand");
        return NO_VALUE;
    }
    bool is_field = member_flags(*member_name) & MEMBER_IS_FIELD;
    if (!GET_OBJECT(*member_name, MemberName, name))
        FILL(member_name, MemberName, name, string_of_symbol(thread, is_field ? field->name : method->name));
    if (!GET_OBJECT(*member_name, MemberName, type))
        FILL(member_name, MemberName, type,
             string_of_symbol(thread, is_field ? field_info(field).descriptor : method->descriptor));
    return NO_VALUE;
}

static void append_descriptor(char **text, Object *mirror) {
    OWNED char *descriptor = class_descriptor(mirror_class(mirror));
    text_append(text, "%s", descriptor);
}

/* Of a MethodType, a Class or a String. */
static Symbol *descriptor_of(Object *type) {
    if (class_of(type) == KNOWN(String))
        return string_symbol(type);
    OWNED char *text = NULL;
    if (class_of(type) == KNOWN(MethodType)) {
        Object *parameters = GET_OBJECT(type, MethodType, ptypes);
        text_append(&text, "(");
        for (int32_t i = 0; i < array_length(parameters); i++)
            append_descriptor(&text, element_load(parameters, i));
        text_append(&text, ")");
        type = GET_OBJECT(type, MethodType, rtype);
    }
    append_descriptor(&text, type);
    return symbol_of(text);
}

/* Java has checked that the lookup may name the class, by rules of its own: a lookup need not read its module. */
static void resolve_member(Thread *thread, Handle member_name, Class *user) {
    Class *owner = mirror_class(GET_OBJECT(*member_name, MemberName, clazz));
    HELD Symbol *simple_name = string_symbol(GET_OBJECT(*member_name, MemberName, name));
    HELD Symbol *descriptor = descriptor_of(GET_OBJECT(*member_name, MemberName, type));
    NameAndType name = {simple_name, descriptor};
    ReferenceKind kind = member_kind(*member_name);
    if (member_flags(*member_name) & MEMBER_IS_FIELD) {
        Field *field = link_field(thread, NULL, owner, name); /* Java checks a field's access itself */
        if (field)
            member_name_set_field(*member_name, field, kind >= REF_PUT_FIELD);
        return;
    }
    bool is_constructor = member_flags(*member_name) & MEMBER_IS_CONSTRUCTOR;
    if (is_constructor != (name.name->text[0] == '<')) {
        throw_new(thread, KNOWN_NoSuchMethodError, "%s", name.name->text);
        return;
    }
    Callee callee = link_call(thread, user, owner, name, is_constructor ? REF_INVOKE_SPECIAL : kind);
    if (callee.method)
        member_name_set_method(*member_name, owner, callee);
}

/* The public lookup speaks for no class, so it must not add constraints to the loader of Object, its stand-in. */
static Value resolve(Thread *thread, Value *arguments) {
    enum { LOOKUP_UNCONDITIONAL = 0x20 };
    Object *caller = arguments[2].i & LOOKUP_UNCONDITIONAL ? NULL : arguments[1].object;
    bool is_speculative = arguments[3].i;
    if (!member_name_method(arguments[0].object))
        resolve_member(thread, &arguments[0].object, caller ? mirror_class(caller) : NULL);
    if (!thread->exception)
        return arguments[0];
    if (is_speculative)
        thread->exception = NULL;
    return NO_VALUE;
}

static Value field_offset(Thread *thread, Value *arguments) {
    return long_value(member_field(arguments[0].object)->offset);
}
static Value static_field_base(Thread *thread, Value *arguments) {
    return object_value(class_mirror(member_field(arguments[0].object)->holder));
}

static Value set_call_site_target(Thread *thread, Value *arguments) {
    SET_OBJECT(arguments[0].object, CallSite, target, arguments[1].object);
    fence_after_volatile_store();
    return NO_VALUE;
}

/* For assertions only: an index that is negative unless calls dispatch, and the member's holder or itself. */
static Value member_vm_info(Thread *thread, Value *arguments) {
    HANDLE_SCOPE(thread);
    Handle first = thread->handle_top;
    Object *member_name = arguments[0].object;
    ReferenceKind kind = member_kind(member_name);
    bool is_field = member_flags(member_name) & MEMBER_IS_FIELD,
         dispatches = kind == REF_INVOKE_VIRTUAL || kind == REF_INVOKE_INTERFACE;
    int64_t index = is_field     ? (int64_t)member_field(member_name)->offset
                    : dispatches ? member_name_method(member_name)->dispatch_index
                                 : NOT_DISPATCHED;
    handle_new(thread, box(thread, TYPE_LONG, long_value(index)));
    handle_new(thread, is_field ? GET_OBJECT(arguments[0].object, MemberName, clazz) : arguments[0].object);
    return object_value(array_of_handles(thread, KNOWN_Object, first));
}

/* Only a lookup through reflection or JNI reaches these methods' own bodies. */
static Value invoke_reflectively(Thread *thread, Value *arguments) {
    throw_new(thread, KNOWN_UnsupportedOperationException, "MethodHandle.%s cannot be invoked reflectively",
              thread->frame->method->name->text);
    return NO_VALUE;
}

/* clang-format off */
const BuiltinClass method_handle_builtins[] = {
    {"java/lang/invoke/MethodHandleNatives", BUILTINS(
        {"init", NULL, init},
        {"expand", NULL, expand},
        {"resolve", NULL, resolve},
        {"objectFieldOffset", NULL, field_offset},
        {"staticFieldOffset", NULL, field_offset},
        {"staticFieldBase", NULL, static_field_base},
        {"setCallSiteTargetNormal", NULL, set_call_site_target},
        {"setCallSiteTargetVolatile", NULL, set_call_site_target},
        {"getMemberVMInfo", NULL, member_vm_info},
        {"getMembers", NULL, refuse_call},
        {"copyOutBootstrapArguments", NULL, refuse_call},
        {"registerNatives", NULL, do_nothing},
        {"clearCallSiteContext", NULL, do_nothing}, /* no compiled code depends on a call site */
        {"getNamedCon", NULL, do_nothing})}, /* an empty list of constants for Java to cross-check */
    {"java/lang/invoke/MethodHandle", BUILTINS(
        {"invoke", NULL, invoke_reflectively},
        {"invokeExact", NULL, invoke_reflectively})},
    {0},
};
/* clang-format on */

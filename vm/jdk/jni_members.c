/* jni_members.c: JNI's fields, methods and constructors. An ID is the address of a Field or a Method. */
#include "vm/interpreter/runtime.h"
#include "vm/jdk/entry.h"
#include "vm/jdk/jni_table.h"
#include "vm/jdk/reflection.h"

/* ---- IDs ---- */

static jfieldID find_field(JNIEnv *env, jclass owner, const char *name, const char *descriptor, bool is_static) {
    ENTER(env);
    Class *cls = jni_class(owner);
    if (!class_initialize(thread, cls))
        return NULL;
    HELD Symbol *name_symbol = symbol_of(name);
    HELD Symbol *type = symbol_of(descriptor);
    /* A static field does not hide an instance field from JNI, nor the other way round. */
    for (const Class *from = cls; from; from = from->super) {
        Field *field = lookup_field(from, (NameAndType){name_symbol, type});
        if (field && field_is_static(field) == is_static)
            return (jfieldID)field;
    }
    return is_static ? THROW(thread, NoSuchFieldError, "%s", name)
                     : THROW(thread, NoSuchFieldError, "%s.%s %s", class_name(cls), name, descriptor);
}

static Method *method_named(const Class *cls, const char *name, const char *descriptor) {
    HELD Symbol *name_symbol = symbol_of(name);
    HELD Symbol *type = symbol_of(descriptor);
    return method_descriptor_is_valid(descriptor) ? lookup_method(cls, (NameAndType){name_symbol, type}) : NULL;
}

static jmethodID find_method(JNIEnv *env, jclass owner, const char *name, const char *descriptor, bool is_static) {
    ENTER(env);
    Class *cls = jni_class(owner);
    if (!class_initialize(thread, cls))
        return NULL;
    name = name ? name : "<init>";
    Method *method = method_named(cls, name, descriptor);
    if (method && method_is_static(method) == is_static && (name[0] != '<' || method->holder == cls))
        return (jmethodID)method;
    OWNED char *owner_name = class_descriptor(cls);
    return THROW(thread, NoSuchMethodError, "%s%s.%s%s", is_static ? "static " : "", owner_name, name, descriptor);
}

static jfieldID GetFieldID(JNIEnv *env, jclass cls, const char *name, const char *descriptor) {
    return find_field(env, cls, name, descriptor, false);
}
static jfieldID GetStaticFieldID(JNIEnv *env, jclass cls, const char *name, const char *descriptor) {
    return find_field(env, cls, name, descriptor, true);
}
static jmethodID GetMethodID(JNIEnv *env, jclass cls, const char *name, const char *descriptor) {
    return find_method(env, cls, name, descriptor, false);
}
static jmethodID GetStaticMethodID(JNIEnv *env, jclass cls, const char *name, const char *descriptor) {
    return find_method(env, cls, name, descriptor, true);
}

static jfieldID FromReflectedField(JNIEnv *env, jobject reflected) {
    ENTER(env);
    Field *field = reflected_field(jni_object(reflected));
    return class_initialize(thread, field->holder) ? (jfieldID)field : NULL;
}

static jmethodID FromReflectedMethod(JNIEnv *env, jobject reflected) {
    ENTER(env);
    Method *method = reflected_method(jni_object(reflected));
    return class_initialize(thread, method->holder) ? (jmethodID)method : NULL;
}

static jobject ToReflectedField(JNIEnv *env, jclass cls, jfieldID field, jboolean is_static) {
    ENTER(env);
    return LOCAL(reflect_field(thread, (Field *)field));
}

static jobject ToReflectedMethod(JNIEnv *env, jclass cls, jmethodID method, jboolean is_static) {
    ENTER(env);
    return LOCAL(reflect_method(thread, (Method *)method));
}

static jint RegisterNatives(JNIEnv *env, jclass owner, const JNINativeMethod *natives, jint count) {
    ENTER(env);
    Class *cls = jni_class(owner);
    for (const JNINativeMethod *native = natives; native < natives + count; native++) {
        bool is_valid = method_descriptor_is_valid(native->signature);
        Method *method = method_named(cls, native->name, native->signature);
        if (!method || !(method->flags & ACC_NATIVE)) {
            OWNED char *description =
                is_valid ? describe_method(class_name(cls), native->name, native->signature) : text_copy(native->name);
            throw_new(thread, KNOWN_NoSuchMethodError, "Method '%s' %s", description,
                      method ? "is not declared as native" : "name or signature does not match");
            return JNI_ERR;
        }
        native_bind(method, (NativeFunction)native->fnPtr);
    }
    return JNI_OK;
}

static jint UnregisterNatives(JNIEnv *env, jclass owner) {
    ENTER(env);
    Class *cls = jni_class(owner);
    FOR_EACH_METHOD(method, cls)
        if (method->flags & ACC_NATIVE)
            native_bind(method, NULL);
    return JNI_OK;
}

/* ---- Fields ---- */

static jvalue jvalue_of(Entry *entry, Value value, Type type) {
    return type == TYPE_REFERENCE ? (jvalue){.l = entry_result(entry, value.object)} : jvalue_of_primitive(value);
}

static Object *field_holder(const Field *field, jobject object) {
    return field_is_static(field) ? class_mirror(field->holder) : jni_object(object);
}

static jvalue get_field(JNIEnv *env, jobject object, jfieldID id) {
    ENTER(env);
    const Field *field = (Field *)id;
    Value value = value_load(field_holder(field, object), field->offset, field->type);
    fence_after_volatile_load();
    return jvalue_of(&entry, value, field->type);
}

static void set_field(JNIEnv *env, jobject object, jfieldID id, jvalue value) {
    ENTER(env);
    const Field *field = (Field *)id;
    fence_before_volatile_store();
    value_store(field_holder(field, object), field->offset, field->type, value_of_jvalue(value, field->type));
    if (field->flags & ACC_VOLATILE)
        fence_after_volatile_store();
}

/* ---- Calls ---- */

typedef enum CallKind { CALL_SELECTED, CALL_EXACT, CALL_NEW } CallKind;

/* Either an array, or a list whose narrow values C has promoted. */
typedef struct Arguments {
    const jvalue *array;
    va_list list;
} Arguments;

static Value next_argument(Arguments *arguments, Type type) {
    if (arguments->array)
        return value_of_jvalue(*arguments->array++, type);
    switch (type) {
    case TYPE_REFERENCE: return object_value(jni_object(va_arg(arguments->list, jobject)));
    case TYPE_LONG: return long_value(va_arg(arguments->list, jlong));
    case TYPE_FLOAT: return float_value((float)va_arg(arguments->list, double));
    case TYPE_DOUBLE: return double_value(va_arg(arguments->list, double));
    default: return value_of_jvalue((jvalue){.i = va_arg(arguments->list, jint)}, type);
    }
}

static jvalue invoke(JNIEnv *env, CallKind kind, jobject target, jmethodID id, Arguments *arguments) {
    ENTER(env);
    Method *method = (Method *)id;
    Value slots[MOST_ARGUMENT_SLOTS], *slot = slots;
    Handle receiver =
        handle_new(thread, kind == CALL_NEW ? instantiate(thread, jni_class(target)) : jni_object(target));
    if (!method_is_static(method)) {
        if (!*receiver && !thread->exception)
            throw_null_pointer(thread);
        if (!*receiver)
            return (jvalue){.j = 0};
        *slot++ = object_value(*receiver);
    }
    FOR_EACH_PARAMETER(parameter, method->descriptor->text) {
        *slot = next_argument(arguments, descriptor_type(parameter));
        slot += type_slots(descriptor_type(parameter));
    }
    Value result = (kind == CALL_SELECTED ? call_java_virtual : call_java)(thread, method, slots);
    return kind == CALL_NEW ? (jvalue){.l = LOCAL(*receiver)} : jvalue_of(&entry, result, method->result);
}

static jvalue invoke_with_list(JNIEnv *env, CallKind kind, jobject target, jmethodID id, va_list list) {
    Arguments arguments = {0};
    va_copy(arguments.list, list);
    jvalue result = invoke(env, kind, target, id, &arguments);
    va_end(arguments.list);
    return result;
}

static jobject AllocObject(JNIEnv *env, jclass cls) {
    ENTER(env);
    return LOCAL(instantiate(thread, jni_class(cls)));
}

/* The three ways to pass arguments. What follows `kind` are the parameters between `env` and the method's ID. */
#define DEFINE_CALLS(Name, Result, RETURN, kind, ...)                                    \
    static Result Name##V(JNIEnv *env, __VA_ARGS__, jmethodID id, va_list list) {        \
        RETURN(invoke_with_list(env, kind, target, id, list));                           \
    }                                                                                    \
    static Result Name##A(JNIEnv *env, __VA_ARGS__, jmethodID id, const jvalue *array) { \
        RETURN(invoke(env, kind, target, id, &(Arguments){.array = array}));             \
    }                                                                                    \
    static Result Name(JNIEnv *env, __VA_ARGS__, jmethodID id, ...) {                    \
        va_list list;                                                                    \
        va_start(list, id);                                                              \
        jvalue result = invoke_with_list(env, kind, target, id, list);                   \
        va_end(list);                                                                    \
        RETURN(result);                                                                  \
    }
#define DEFINE_CALL_FAMILY(Name, Result, RETURN)                                                       \
    DEFINE_CALLS(Call##Name##Method, Result, RETURN, CALL_SELECTED, jobject target)                    \
    DEFINE_CALLS(CallNonvirtual##Name##Method, Result, RETURN, CALL_EXACT, jobject target, jclass cls) \
    DEFINE_CALLS(CallStatic##Name##Method, Result, RETURN, CALL_EXACT, jclass target)

#define DEFINE_TYPED_FUNCTIONS(Name, Result, type, member)                                 \
    static Result Name##_of(jvalue value) { return value.member; }                         \
    DEFINE_CALL_FAMILY(Name, Result, return Name##_of)                                     \
    static Result Get##Name##Field(JNIEnv *env, jobject object, jfieldID id) {             \
        return get_field(env, object, id).member;                                          \
    }                                                                                      \
    static void Set##Name##Field(JNIEnv *env, jobject object, jfieldID id, Result value) { \
        set_field(env, object, id, (jvalue){.member = value});                             \
    }

#define JNI_VALUES(X) JNI_PRIMITIVES(X) X(Object, jobject, TYPE_REFERENCE, l)
JNI_VALUES(DEFINE_TYPED_FUNCTIONS)
DEFINE_CALL_FAMILY(Void, void, (void))
DEFINE_CALLS(NewObject, jobject, return Object_of, CALL_NEW, jclass target)

void jni_add_member_functions(struct JNINativeInterface_ *table) {
#define ADD(name) table->name = name;
#define ADD_CALLS(name) ADD(name) ADD(name##V) ADD(name##A)
#define ADD_CALL_FAMILY(Name) \
    ADD_CALLS(Call##Name##Method) ADD_CALLS(CallNonvirtual##Name##Method) ADD_CALLS(CallStatic##Name##Method)
#define ADD_TYPED_FUNCTIONS(Name, ...)                                          \
    ADD_CALL_FAMILY(Name)                                                       \
    table->Get##Name##Field = table->GetStatic##Name##Field = Get##Name##Field; \
    table->Set##Name##Field = table->SetStatic##Name##Field = Set##Name##Field;
    /* clang-format off */
    JNI_VALUES(ADD_TYPED_FUNCTIONS) ADD_CALL_FAMILY(Void) ADD_CALLS(NewObject) ADD(AllocObject)
    ADD(GetFieldID) ADD(GetStaticFieldID) ADD(GetMethodID) ADD(GetStaticMethodID)
    ADD(FromReflectedField) ADD(FromReflectedMethod) ADD(ToReflectedField) ADD(ToReflectedMethod)
    ADD(RegisterNatives) ADD(UnregisterNatives)
    /* clang-format on */
}

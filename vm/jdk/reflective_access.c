/* reflective_access.c: Method.invoke, Constructor.newInstance and java.lang.reflect.Array, which box and widen. */
#include "vm/classfile/bytecode.h"
#include "vm/interpreter/runtime.h"
#include "vm/jdk/entry.h"
#include "vm/jdk/reflection.h"
#include "vm/loader/arrays.h"
#include "vm/loader/boxes.h"

/* A widening primitive conversion (JLS 5.1.2), or none. */
static bool widen(Thread *thread, Value *value, Type from, Type to) {
    const char *wider = from == TYPE_CHAR ? "CIJFD" : from == TYPE_BOOLEAN ? "Z" : strchr("BSIJFD", from);
    if (!wider || !strchr(wider, to))
        return THROW(thread, IllegalArgumentException, "argument type mismatch");
    int64_t integer = from == TYPE_LONG ? value->j : value->i;
    if (to == TYPE_DOUBLE && from != to)
        *value = double_value(from == TYPE_FLOAT ? value->f : (double)integer);
    else if (to == TYPE_FLOAT && from != to)
        *value = float_value((float)integer);
    else if (to == TYPE_LONG)
        *value = long_value(integer);
    return true;
}

static bool unbox_as(Thread *thread, Object *object, Type type, Value *value) {
    if (!object)
        return THROW(thread, IllegalArgumentException, NULL);
    return widen(thread, value, unbox(object, value), type);
}

/* ---- Calls ---- */

/* Reaches no safepoint, unless it throws. */
static bool convert_arguments(Thread *thread, Object *types, Object *arguments, Value *slots) {
    int32_t count = array_length(types);
    if (count != (arguments ? array_length(arguments) : 0))
        return THROW(thread, IllegalArgumentException, "wrong number of arguments");
    for (int32_t i = 0; i < count; i++) {
        const Class *type = mirror_class(element_load(types, i));
        Object *argument = element_load(arguments, i);
        *slots = object_value(argument);
        if (class_is_primitive(type) && !unbox_as(thread, argument, type->type, slots))
            return false;
        if (!class_is_primitive(type) && argument && !object_is_instance(argument, type))
            return THROW(thread, IllegalArgumentException, "argument type mismatch");
        slots += type_slots(type->type);
    }
    return true;
}

static void wrap_target_exception(Thread *thread) {
    Handle target = handle_new(thread, thread_take_exception(thread));
    Handle wrapper = CONSTRUCT(thread, InvocationTargetException, "(Ljava/lang/Throwable;)V", object_value(*target));
    if (*wrapper)
        thread->exception = *wrapper;
}

JNIEXPORT jobject JVM_InvokeMethod(JNIEnv *env, jobject reflected, jobject receiver, jobjectArray arguments) {
    ENTER(env);
    Method *method = reflected_method(jni_object(reflected));
    if (!class_initialize(thread, method->holder))
        return NULL;
    bool is_static = method_is_static(method);
    Value slots[MOST_ARGUMENT_SLOTS];
    slots[0] = object_value(jni_object(receiver));
    if (!is_static && !slots[0].object)
        return THROW(thread, NullPointerException, NULL);
    if (!is_static && !object_is_instance(slots[0].object, method->holder))
        return THROW(thread, IllegalArgumentException, "object is not an instance of declaring class");
    if (!convert_arguments(thread, GET_OBJECT(jni_object(reflected), Method, parameterTypes), jni_object(arguments),
                           slots + !is_static))
        return NULL;
    Value result = (is_static ? call_java : call_java_virtual)(thread, method, slots);
    if (thread->exception)
        wrap_target_exception(thread);
    return thread->exception ? NULL : LOCAL(box(thread, method->result, result));
}

JNIEXPORT jobject JVM_NewInstanceFromConstructor(JNIEnv *env, jobject reflected, jobjectArray arguments) {
    ENTER(env);
    Method *constructor = reflected_method(jni_object(reflected));
    Handle made = handle_new(thread, instantiate(thread, constructor->holder));
    Value slots[MOST_ARGUMENT_SLOTS];
    slots[0] = object_value(*made);
    if (!*made || !convert_arguments(thread, GET_OBJECT(jni_object(reflected), Constructor, parameterTypes),
                                     jni_object(arguments), slots + 1))
        return NULL;
    call_java(thread, constructor, slots);
    if (thread->exception)
        wrap_target_exception(thread);
    return LOCAL(*made);
}

/* ---- Arrays ---- */

static Object *checked_array(Thread *thread, jobject reference) {
    Object *array = jni_object(reference);
    if (!array)
        return THROW(thread, NullPointerException, NULL);
    return class_is_array(class_of(array)) ? array
                                           : THROW(thread, IllegalArgumentException, "Argument is not an array");
}

typedef struct Element {
    Object *array; /* NULL after an exception */
    size_t offset;
    const Class *type;
} Element;

static Element find_element(Thread *thread, jobject reference, jint index, bool must_be_primitive) {
    Object *array = checked_array(thread, reference);
    if (array && must_be_primitive && !class_is_primitive(class_of(array)->component))
        array = THROW(thread, IllegalArgumentException, "Argument is not an array of primitive type");
    if (array && (index < 0 || index >= array_length(array)))
        array = THROW(thread, ArrayIndexOutOfBoundsException, NULL);
    if (!array)
        return (Element){0};
    return (Element){array, header_sizes.array_bytes + ((size_t)index << object_shape(array)->element_shift),
                     class_of(array)->component};
}

JNIEXPORT jint JVM_GetArrayLength(JNIEnv *env, jobject reference) {
    ENTER(env);
    Object *array = checked_array(thread, reference);
    return array ? array_length(array) : 0;
}

JNIEXPORT jobject JVM_GetArrayElement(JNIEnv *env, jobject array, jint index) {
    ENTER(env);
    Element at = find_element(thread, array, index, false);
    return at.array ? LOCAL(box(thread, at.type->type, value_load(at.array, at.offset, at.type->type))) : NULL;
}

/* The type codes are newarray's. */
JNIEXPORT jvalue JVM_GetPrimitiveArrayElement(JNIEnv *env, jobject array, jint index, jint type_code) {
    ENTER(env);
    Element at = find_element(thread, array, index, true);
    Value value = at.array ? value_load(at.array, at.offset, at.type->type) : NO_VALUE;
    if (at.array)
        widen(thread, &value, at.type->type, newarray_type(type_code));
    return jvalue_of_primitive(value);
}

JNIEXPORT void JVM_SetArrayElement(JNIEnv *env, jobject array, jint index, jobject element) {
    ENTER(env);
    Element at = find_element(thread, array, index, false);
    Value value = object_value(jni_object(element));
    if (!at.array || (class_is_primitive(at.type) && !unbox_as(thread, value.object, at.type->type, &value)))
        return;
    if (!class_is_primitive(at.type) && value.object && !object_is_instance(value.object, at.type))
        throw_new(thread, KNOWN_IllegalArgumentException, "array element type mismatch");
    else
        value_store(at.array, at.offset, at.type->type, value);
}

JNIEXPORT void JVM_SetPrimitiveArrayElement(JNIEnv *env, jobject array, jint index, jvalue element,
                                            unsigned char type_code) {
    ENTER(env);
    Element at = find_element(thread, array, index, true);
    Value value = value_of_jvalue(element, newarray_type(type_code));
    if (at.array && widen(thread, &value, newarray_type(type_code), at.type->type))
        value_store(at.array, at.offset, at.type->type, value);
}

Object *reflective_array_new(Thread *thread, Object *component, const int32_t *lengths, size_t dimensions) {
    if (!component)
        return THROW(thread, NullPointerException, NULL);
    Class *cls = mirror_class(component);
    if (dimensions && lengths[0] < 0)
        return THROW(thread, NegativeArraySizeException, "%d", lengths[0]);
    if (!dimensions || cls->type == TYPE_VOID || strspn(cls->name->text, "[") + dimensions > MOST_DIMENSIONS)
        return THROW(thread, IllegalArgumentException, NULL);
    for (size_t i = 0; cls && i < dimensions; i++)
        cls = array_class_of(thread, cls);
    return cls ? multi_array_new(thread, cls, lengths, dimensions) : NULL;
}

JNIEXPORT jobject JVM_NewArray(JNIEnv *env, jclass component, jint length) {
    ENTER(env);
    return LOCAL(reflective_array_new(thread, jni_object(component), &length, 1));
}

JNIEXPORT jobject JVM_NewMultiArray(JNIEnv *env, jclass component, jintArray dimensions) {
    ENTER(env);
    Object *array = checked_array(thread, dimensions);
    if (!array)
        return NULL;
    int32_t lengths[MOST_DIMENSIONS] = {0};
    memcpy(lengths, array_elements(array), size_min(array_length(array) * sizeof *lengths, sizeof lengths));
    return LOCAL(reflective_array_new(thread, jni_object(component), lengths, array_length(array)));
}

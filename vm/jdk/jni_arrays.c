/* jni_arrays.c: JNI's strings and arrays. Native code gets copies, except in a critical section. */
#include "vm/interpreter/runtime.h"
#include "vm/jdk/entry.h"
#include "vm/jdk/jni_table.h"
#include "vm/loader/arrays.h"

static void *new_copy(size_t bytes, jboolean *is_copy) {
    if (is_copy)
        *is_copy = JNI_TRUE;
    return native_allocate(MEMORY_RUNTIME, bytes);
}

static bool region_fits(jsize start, jsize count, size_t length) {
    return start >= 0 && count >= 0 && (size_t)start + count <= length;
}

/* ---- Strings ---- */

static jstring NewString(JNIEnv *env, const jchar *units, jsize length) {
    ENTER(env);
    return LOCAL(string_of_utf16(thread, units, length));
}

static jstring NewStringUTF(JNIEnv *env, const char *text) {
    ENTER(env);
    return LOCAL(string_new(thread, text));
}

static jsize GetStringLength(JNIEnv *env, jstring string) {
    ENTER(env);
    return (jsize)string_chars(jni_object(string)).length;
}

static jsize GetStringUTFLength(JNIEnv *env, jstring string) {
    ENTER(env);
    return (jsize)chars_utf8_length(string_chars(jni_object(string)));
}

static jchar *copy_units(Chars chars, jchar *to) {
    for (size_t i = 0; i < chars.length; i++)
        to[i] = chars_at(chars, i);
    return to;
}

static const jchar *GetStringChars(JNIEnv *env, jstring string, jboolean *is_copy) {
    ENTER(env);
    Chars chars = string_chars(jni_object(string));
    return copy_units(chars, new_copy((chars.length + 1) * sizeof(jchar), is_copy));
}

static const char *GetStringUTFChars(JNIEnv *env, jstring string, jboolean *is_copy) {
    ENTER(env);
    if (is_copy)
        *is_copy = JNI_TRUE;
    return string_text(jni_object(string));
}

static void ReleaseStringChars(JNIEnv *env, jstring string, const jchar *units) { native_free((jchar *)units); }
static void ReleaseStringUTFChars(JNIEnv *env, jstring string, const char *text) { native_free((char *)text); }

static bool string_region(Thread *thread, jstring string, jsize start, jsize count, Chars *region) {
    Chars chars = string_chars(jni_object(string));
    if (!region_fits(start, count, chars.length))
        return THROW(thread, StringIndexOutOfBoundsException, NULL);
    *region = chars_slice(chars, start, count);
    return true;
}

static void GetStringRegion(JNIEnv *env, jstring string, jsize start, jsize count, jchar *to) {
    ENTER(env);
    Chars region;
    if (string_region(thread, string, start, count, &region))
        copy_units(region, to);
}

static void GetStringUTFRegion(JNIEnv *env, jstring string, jsize start, jsize count, char *to) {
    ENTER(env);
    Chars region;
    if (string_region(thread, string, start, count, &region) && to)
        chars_to_utf8(region, to);
}

/* ---- Arrays of references ---- */

static jsize GetArrayLength(JNIEnv *env, jarray array) {
    ENTER(env);
    return array_length(jni_object(array));
}

static jobjectArray NewObjectArray(JNIEnv *env, jsize length, jclass component, jobject initial) {
    ENTER(env);
    Class *cls = array_class_of(thread, jni_class(component));
    Object *array = cls && class_initialize(thread, class_element(cls)) ? array_new_checked(thread, cls, length) : NULL;
    for (jsize i = 0; array && initial && i < length; i++)
        element_store(array, i, jni_object(initial));
    return LOCAL(array);
}

static bool check_index(Thread *thread, jarray array, jsize index) {
    int32_t length = array_length(jni_object(array));
    if (!region_fits(index, 1, length))
        throw_out_of_bounds(thread, index, length);
    return !thread->exception;
}

static jobject GetObjectArrayElement(JNIEnv *env, jobjectArray array, jsize index) {
    ENTER(env);
    return check_index(thread, array, index) ? LOCAL(element_load(jni_object(array), index)) : NULL;
}

static void SetObjectArrayElement(JNIEnv *env, jobjectArray array, jsize index, jobject element) {
    ENTER(env);
    if (!check_index(thread, array, index))
        return;
    Object *value = jni_object(element);
    Class *component = class_of(jni_object(array))->component;
    if (!value || object_is_instance(value, component))
        element_store(jni_object(array), index, value);
    else
        throw_new(thread, KNOWN_ArrayStoreException, "type mismatch: can not store %s to %s[%d]",
                  class_name(class_of(value)), class_name(component), index);
}

/* ---- Arrays of primitives ---- */

static size_t bytes_in(const Object *array, size_t count) { return count << object_shape(array)->element_shift; }

static jarray new_array(JNIEnv *env, Type type, jsize length) {
    ENTER(env);
    return LOCAL(array_new_checked(thread, primitive_class(type)->array_class, length));
}

static void *get_elements(JNIEnv *env, jarray reference, jboolean *is_copy) {
    ENTER(env);
    Object *array = jni_object(reference);
    size_t bytes = bytes_in(array, array_length(array));
    return memcpy(new_copy(bytes, is_copy), array_elements(array), bytes);
}

static void release_elements(JNIEnv *env, jarray reference, void *copy, jint mode) {
    ENTER(env);
    Object *array = jni_object(reference);
    if (mode != JNI_ABORT)
        memcpy(array_elements(array), copy, bytes_in(array, array_length(array)));
    if (mode != JNI_COMMIT)
        native_free(copy);
}

/* One of `to` and `from` is NULL, and stands for the array. */
static void copy_region(JNIEnv *env, jarray reference, jsize start, jsize count, void *to, const void *from) {
    ENTER(env);
    Object *array = jni_object(reference);
    if (count < 0) {
        throw_new(thread, KNOWN_ArrayIndexOutOfBoundsException, "Length %d is negative", count);
    } else if (!region_fits(start, count, array_length(array))) {
        throw_new(thread, KNOWN_ArrayIndexOutOfBoundsException, "Array region %d..%ld out of bounds for length %d",
                  start, (long)start + count, array_length(array));
    } else if (count) {
        char *region = array_elements(array) + bytes_in(array, start);
        memcpy(to ? to : region, from ? from : region, bytes_in(array, count));
    }
}

static void *GetPrimitiveArrayCritical(JNIEnv *env, jarray array, jboolean *is_copy) {
    ENTER(env);
    if (is_copy)
        *is_copy = JNI_FALSE;
    thread_enter_critical(thread);
    return array_elements(jni_object(array));
}

static void ReleasePrimitiveArrayCritical(JNIEnv *env, jarray array, void *elements, jint mode) {
    thread_leave_critical(thread_of_env(env));
}

#define DEFINE_TYPED_FUNCTIONS(Name, Element, type, member)                                                        \
    static jarray New##Name##Array(JNIEnv *env, jsize length) { return new_array(env, type, length); }             \
    static Element *Get##Name##ArrayElements(JNIEnv *env, jarray array, jboolean *is_copy) {                       \
        return get_elements(env, array, is_copy);                                                                  \
    }                                                                                                              \
    static void Release##Name##ArrayElements(JNIEnv *env, jarray array, Element *copy, jint mode) {                \
        release_elements(env, array, copy, mode);                                                                  \
    }                                                                                                              \
    static void Get##Name##ArrayRegion(JNIEnv *env, jarray array, jsize start, jsize count, Element *to) {         \
        copy_region(env, array, start, count, to, NULL);                                                           \
    }                                                                                                              \
    static void Set##Name##ArrayRegion(JNIEnv *env, jarray array, jsize start, jsize count, const Element *from) { \
        copy_region(env, array, start, count, NULL, from);                                                         \
    }
JNI_PRIMITIVES(DEFINE_TYPED_FUNCTIONS)

void jni_add_array_functions(struct JNINativeInterface_ *table) {
#define ADD(name) table->name = name;
#define ADD_TYPED_FUNCTIONS(Name, ...) \
    ADD(New##Name##Array)              \
    ADD(Get##Name##ArrayElements)      \
    ADD(Release##Name##ArrayElements) ADD(Get##Name##ArrayRegion) ADD(Set##Name##ArrayRegion)
    /* clang-format off */
    JNI_PRIMITIVES(ADD_TYPED_FUNCTIONS)
    ADD(NewString) ADD(NewStringUTF) ADD(GetStringLength) ADD(GetStringUTFLength) ADD(GetStringChars)
    ADD(GetStringUTFChars) ADD(ReleaseStringChars) ADD(ReleaseStringUTFChars) ADD(GetStringRegion)
    ADD(GetStringUTFRegion) ADD(GetArrayLength) ADD(NewObjectArray) ADD(GetObjectArrayElement)
    ADD(SetObjectArrayElement) ADD(GetPrimitiveArrayCritical) ADD(ReleasePrimitiveArrayCritical)
    table->GetStringCritical = GetStringChars;
    table->ReleaseStringCritical = ReleaseStringChars;
    /* clang-format on */
}

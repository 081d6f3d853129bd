/* array_copy.c: System.arraycopy. Its messages, and the order of its checks, are HotSpot's. */
#include "vm/base/watch.h"
#include "vm/jdk/builtin_classes.h"
#include "vm/jdk/entry.h"

typedef struct Span {
    Object *array;
    int32_t start;
} Span;

static const char *element_kind(const Object *array) {
    const Class *component = class_of(array)->component;
    return class_is_primitive(component) ? class_name(component) : "object array";
}

static bool check_span(Thread *thread, Span span, int32_t count, const char *role) {
    int32_t length = array_length(span.array);
    if (span.start < 0)
        return THROW(thread, ArrayIndexOutOfBoundsException, "arraycopy: %s index %d out of bounds for %s[%d]", role,
                     span.start, element_kind(span.array), length);
    return count < 0 || count <= length - span.start ||
           THROW(thread, ArrayIndexOutOfBoundsException, "arraycopy: last %s index %u out of bounds for %s[%d]", role,
                 (uint32_t)span.start + (uint32_t)count, element_kind(span.array), length);
}

static NEVER_INLINE bool check_copy(Thread *thread, Span from, Span to, int32_t count) {
    if (!from.array || !to.array)
        return THROW(thread, NullPointerException, NULL);
    const Class *source = class_of(from.array), *target = class_of(to.array);
    if (!class_is_array(source) || !class_is_array(target))
        return THROW(thread, ArrayStoreException, "arraycopy: %s type %s is not an array",
                     class_is_array(source) ? "destination" : "source",
                     class_name(class_is_array(source) ? target : source));
    if (source->component->type != target->component->type)
        return THROW(thread, ArrayStoreException, "arraycopy: type mismatch: can not copy %s[] into %s[]",
                     element_kind(from.array), element_kind(to.array));
    bool spans_fit = to.start < 0 && from.start >= 0
                         ? check_span(thread, to, count, "destination")
                         : check_span(thread, from, count, "source") && check_span(thread, to, count, "destination");
    return spans_fit &&
           (count >= 0 || THROW(thread, ArrayIndexOutOfBoundsException, "arraycopy: length %d is negative", count));
}

/* Copies the elements up to the first that does not suit, and is false if there is one. */
static NEVER_INLINE bool copy_checking_elements(Span from, Span to, int32_t count) {
    const Class *target = class_of(to.array)->component;
    for (int32_t i = 0; i < count; i++) {
        Object *element = element_load(from.array, from.start + i);
        if (element && !object_is_instance(element, target))
            return false;
        element_store(to.array, to.start + i, element);
    }
    return true;
}

static void throw_unsuitable_element(Thread *thread, const Class *source, const Class *target) {
    if (class_is_subtype(target, source))
        throw_new(thread, KNOWN_ArrayStoreException,
                  "arraycopy: element type mismatch: can not cast one of the elements of %s[] to the type of "
                  "the destination array, %s",
                  class_name(source), class_name(target));
    else
        throw_new(thread, KNOWN_ArrayStoreException, "arraycopy: type mismatch: can not copy %s[] into %s[]",
                  class_name(source), class_name(target));
}

/* Requires that both spans fit, and that every element suits. */
ALWAYS_INLINE void copy_unchecked(Span from, Span to, int32_t count) {
    const Shape *shape = object_shape(to.array);
    unsigned shift = shape->element_shift;
    if (shape->kind == SHAPE_PRIMITIVE_ARRAY)
        heap_memmove(array_elements(to.array) + ((size_t)to.start << shift),
                     array_elements(from.array) + ((size_t)from.start << shift), (size_t)count << shift);
    else
        elements_copy(to.array, to.start, from.array, from.start, count);
}

/* Where it finds an element that does not suit, the arrays are not the same one, so the copy can be made again. */
static Answer try_copy(const Value *arguments) {
    Span from = {arguments[0].object, arguments[1].i}, to = {arguments[2].object, arguments[3].i};
    int32_t count = arguments[4].i;
    if (!from.array || !to.array)
        return (Answer){NO_VALUE, false};
    const Shape *source = object_shape(from.array), *target = object_shape(to.array);
    bool are_alike = source == target ? shape_is_array(source)
                                      : source->kind == SHAPE_REFERENCE_ARRAY && target->kind == SHAPE_REFERENCE_ARRAY;
    if (!are_alike || (from.start | to.start | count) < 0 || count > array_length(from.array) - from.start ||
        count > array_length(to.array) - to.start)
        return (Answer){NO_VALUE, false};
    if (source != target && !class_is_subtype(class_of(from.array), class_of(to.array)))
        return (Answer){NO_VALUE, copy_checking_elements(from, to, count)};
    copy_unchecked(from, to, count);
    return (Answer){NO_VALUE, true};
}

static Value array_copy(Thread *thread, Value *arguments) {
    Span from = {arguments[0].object, arguments[1].i}, to = {arguments[2].object, arguments[3].i};
    if (!try_copy(arguments).is_given && check_copy(thread, from, to, arguments[4].i))
        throw_unsuitable_element(thread, class_of(from.array)->component, class_of(to.array)->component);
    return NO_VALUE;
}

JNIEXPORT void JVM_ArrayCopy(JNIEnv *env, jclass unused, jobject from, jint from_start, jobject to, jint to_start,
                             jint count) {
    ENTER(env);
    array_copy(thread, (Value[]){object_value(jni_object(from)), int_value(from_start), object_value(jni_object(to)),
                                 int_value(to_start), int_value(count)});
}

const BuiltinClass array_copy_builtins[] = {{"java/lang/System", BUILTINS({"arraycopy", NULL, array_copy, try_copy})},
                                            {0}};

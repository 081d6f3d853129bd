/* objects.c: the natives of Object and Reference, and System's for objects and arrays.
 * The hot ones are builtins as well as JVM_* functions, which spares them two changes of state. */
#include "vm/base/watch.h"
#include "vm/interpreter/runtime.h"
#include "vm/jdk/entry.h"
#include "vm/thread/blocking.h"
#include "vm/thread/monitor.h"

/* ---- Object ---- */

static Value hash_code(Thread *thread, Value *arguments) {
    return int_value(arguments[0].object ? identity_hash(thread, arguments[0].object) : 0);
}

JNIEXPORT jint JVM_IHashCode(JNIEnv *env, jobject object) {
    ENTER(env);
    return hash_code(thread, (Value[]){object_value(jni_object(object))}).i;
}

static Value get_class(Thread *thread, Value *arguments) {
    return object_value(class_mirror(class_of(arguments[0].object)));
}

static Value clone_object(Thread *thread, Value *arguments) {
    const Class *cls = class_of(arguments[0].object);
    if (!class_is_subtype(cls, KNOWN(Cloneable)) || cls->shape.kind == SHAPE_REFERENCE)
        return object_value(THROW(thread, CloneNotSupportedException, "%s", class_name(cls)));
    HANDLE_SCOPE(thread);
    Handle copy = handle_new(thread, class_is_array(cls) ? array_new(thread, cls, array_length(arguments[0].object))
                                                         : instance_new(thread, cls));
    if (*copy)
        object_copy_contents(*copy, arguments[0].object);
    if (*copy && cls->has_finalizer)
        register_finalizer(thread, copy);
    return object_value(*copy);
}

static Value require_owner(Thread *thread, bool is_owner) {
    return object_value(is_owner ? NULL : THROW(thread, IllegalMonitorStateException, "current thread is not owner"));
}

static Value notify(Thread *thread, Value *arguments) {
    return require_owner(thread, monitor_notify(thread, arguments[0].object, false));
}
static Value notify_all(Thread *thread, Value *arguments) {
    return require_owner(thread, monitor_notify(thread, arguments[0].object, true));
}

static Value wait_for(Thread *thread, Value *arguments) {
    int64_t millis = arguments[1].j;
    if (millis < 0)
        return object_value(THROW(thread, IllegalArgumentException, "timeout value is negative"));
    WaitOutcome outcome =
        monitor_wait(thread, &arguments[0].object, millis ? deadline_after(millis, NS_PER_MS) : NO_DEADLINE);
    if (outcome == WAIT_INTERRUPTED)
        throw_new(thread, KNOWN_InterruptedException, NULL);
    return require_owner(thread, outcome != WAIT_NOT_OWNER);
}

JNIEXPORT jstring JVM_InternString(JNIEnv *env, jstring string) {
    ENTER(env);
    return LOCAL(string_intern(jni_object(string)));
}

/* ---- System.arraycopy ---- */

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

/* Copies the elements up to the first that does not suit. */
static void copy_checking_elements(Thread *thread, Span from, Span to, int32_t count) {
    const Class *source = class_of(from.array)->component, *target = class_of(to.array)->component;
    for (int32_t i = 0; i < count; i++) {
        Object *element = element_load(from.array, from.start + i);
        if (element && !object_is_instance(element, target)) {
            if (class_is_subtype(target, source))
                throw_new(thread, KNOWN_ArrayStoreException,
                          "arraycopy: element type mismatch: can not cast one of the elements of %s[] to the type of "
                          "the destination array, %s",
                          class_name(source), class_name(target));
            else
                throw_new(thread, KNOWN_ArrayStoreException, "arraycopy: type mismatch: can not copy %s[] into %s[]",
                          class_name(source), class_name(target));
            return;
        }
        element_store(to.array, to.start + i, element);
    }
}

static Value array_copy(Thread *thread, Value *arguments) {
    Span from = {arguments[0].object, arguments[1].i}, to = {arguments[2].object, arguments[3].i};
    int32_t count = arguments[4].i;
    bool is_plainly_right = from.array && to.array && class_of(from.array) == class_of(to.array) &&
                            shape_is_array(object_shape(to.array)) && (from.start | to.start | count) >= 0 &&
                            count <= array_length(from.array) - from.start &&
                            count <= array_length(to.array) - to.start;
    if (!is_plainly_right && !check_copy(thread, from, to, count))
        return NO_VALUE;
    const Shape *shape = object_shape(to.array);
    unsigned shift = shape->element_shift;
    if (shape->kind == SHAPE_PRIMITIVE_ARRAY)
        watched_move(array_elements(to.array) + ((size_t)to.start << shift),
                     array_elements(from.array) + ((size_t)from.start << shift), (size_t)count << shift);
    else if (class_is_subtype(class_of(from.array), class_of(to.array)))
        elements_copy(to.array, to.start, from.array, from.start, count);
    else
        copy_checking_elements(thread, from, to, count);
    return NO_VALUE;
}

JNIEXPORT void JVM_ArrayCopy(JNIEnv *env, jclass unused, jobject from, jint from_start, jobject to, jint to_start,
                             jint count) {
    ENTER(env);
    array_copy(thread, (Value[]){object_value(jni_object(from)), int_value(from_start), object_value(jni_object(to)),
                                 int_value(to_start), int_value(count)});
}

/* ---- References ---- */

static Value refers_to(Thread *thread, Value *arguments) {
    return int_value(referent_load(arguments[0].object, false) == arguments[1].object);
}

JNIEXPORT jboolean JVM_ReferenceRefersTo(JNIEnv *env, jobject reference, jobject object) {
    ENTER(env);
    return refers_to(thread, (Value[]){object_value(jni_object(reference)), object_value(jni_object(object))}).i;
}

JNIEXPORT jboolean JVM_PhantomReferenceRefersTo(JNIEnv *env, jobject reference, jobject object) {
    return JVM_ReferenceRefersTo(env, reference, object);
}

JNIEXPORT void JVM_ReferenceClear(JNIEnv *env, jobject reference) {
    ENTER(env);
    referent_clear(jni_object(reference));
}

JNIEXPORT void JVM_WaitForReferencePendingList(JNIEnv *env) {
    ENTER(env);
    heap_await_pending_references(thread);
}

JNIEXPORT jboolean JVM_HasReferencePendingList(JNIEnv *env) {
    ENTER(env);
    return heap_has_pending_references();
}

JNIEXPORT jobject JVM_GetAndClearReferencePendingList(JNIEnv *env) {
    ENTER(env);
    return LOCAL(heap_take_pending_references());
}

/* clang-format off */
const BuiltinClass object_builtins[] = {
    {"java/lang/Object", BUILTINS(
        {"hashCode", NULL, hash_code},
        {"getClass", NULL, get_class},
        {"clone", NULL, clone_object},
        {"notify", NULL, notify},
        {"notifyAll", NULL, notify_all},
        {"wait", "(J)V", wait_for})},
    {"java/lang/System", BUILTINS(
        {"identityHashCode", NULL, hash_code},
        {"arraycopy", NULL, array_copy})},
    {"java/lang/ref/Reference", BUILTINS({"refersTo0", NULL, refers_to})},
    {0},
};
/* clang-format on */

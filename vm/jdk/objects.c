/* objects.c: the natives of Object, with identityHashCode and String.intern.
 * The hot ones are builtins as well as JVM_* functions, which spares them two changes of state. */
#include "vm/interpreter/runtime.h"
#include "vm/jdk/builtin_classes.h"
#include "vm/jdk/entry.h"
#include "vm/thread/blocking.h"
#include "vm/thread/monitor.h"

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
    if (!is_owner)
        throw_not_owner(thread);
    return NO_VALUE;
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

/* clang-format off */
const BuiltinClass object_builtins[] = {
    {"java/lang/Object", BUILTINS(
        {"hashCode", NULL, hash_code},
        {"getClass", NULL, get_class},
        {"clone", NULL, clone_object},
        {"notify", NULL, notify},
        {"notifyAll", NULL, notify_all},
        {"wait", "(J)V", wait_for})},
    {"java/lang/System", BUILTINS({"identityHashCode", NULL, hash_code})},
    {0},
};
/* clang-format on */

/* intrinsics.c: builtins that stand in for the library's hot leaves, be they JNI functions or Java code. */
#include "vm/jdk/builtin_classes.h"
#include "vm/jdk/callers.h"
#include "vm/jdk/entry.h"
#include "vm/jdk/reflection.h"

#define INTRINSIC(name, result) \
    static Value name(Thread *thread, Value *arguments) { return result; }

static Class *receiver_class(const Value *arguments) { return mirror_class(arguments[0].object); }

INTRINSIC(is_array, int_value(class_is_array(receiver_class(arguments))))
INTRINSIC(is_interface, int_value(class_is_interface(receiver_class(arguments))))
INTRINSIC(is_primitive, int_value(class_is_primitive(receiver_class(arguments))))
INTRINSIC(is_instance, int_value(object_is_instance(arguments[1].object, receiver_class(arguments))))
INTRINSIC(new_array, object_value(reflective_array_new(thread, arguments[0].object, &arguments[1].i, 1)))
INTRINSIC(get_caller_class, object_value(mirror_or_null(caller_class(thread))))
INTRINSIC(get_current_thread, object_value(thread->object))

static Value is_assignable_from(Thread *thread, Value *arguments) {
    if (!arguments[1].object)
        return object_value(THROW(thread, NullPointerException, NULL));
    return int_value(class_is_subtype(mirror_class(arguments[1].object), receiver_class(arguments)));
}

/* clang-format off */
const BuiltinClass intrinsic_builtins[] = {
    {"java/lang/Class", BUILTINS(
        {"isArray", NULL, is_array},
        {"isInterface", NULL, is_interface},
        {"isPrimitive", NULL, is_primitive},
        {"isInstance", NULL, is_instance},
        {"isAssignableFrom", NULL, is_assignable_from})},
    {"java/lang/reflect/Array", BUILTINS({"newArray", NULL, new_array})},
    {"jdk/internal/reflect/Reflection", BUILTINS({"getCallerClass", NULL, get_caller_class})},
    {"java/lang/Thread", BUILTINS({"currentThread", NULL, get_current_thread})},
    {0},
};
/* clang-format on */

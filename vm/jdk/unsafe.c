/* unsafe.c: jdk.internal.misc.Unsafe, but for its accesses to memory, which are shortcuts. */
#include "vm/jdk/builtin_classes.h"
#include "vm/jdk/classes.h"
#include "vm/jdk/reflection.h"
#include "vm/loader/define.h"
#include "vm/thread/blocking.h"

/* ---- Raw memory. Java turns a zero result into OutOfMemoryError. ---- */

static Value allocate_memory(Thread *thread, Value *arguments) { return long_value((intptr_t)malloc(arguments[1].j)); }
static Value reallocate_memory(Thread *thread, Value *arguments) {
    return long_value((intptr_t)realloc((void *)arguments[1].j, arguments[3].j));
}

static Value free_memory(Thread *thread, Value *arguments) {
    free((void *)arguments[1].j);
    return NO_VALUE;
}

/* ---- Layout ---- */

static Value field_offset(Thread *thread, Value *arguments) {
    return long_value(reflected_field(arguments[1].object)->offset);
}
static Value static_field_base(Thread *thread, Value *arguments) {
    return object_value(GET_OBJECT(arguments[1].object, Field, clazz));
}

static Value named_field_offset(Thread *thread, Value *arguments) {
    HELD Symbol *name = string_symbol(arguments[2].object);
    const Field *field = class_find_field(mirror_class(arguments[1].object), name, NULL);
    if (!field)
        throw_new(thread, KNOWN_InternalError, "%s", name->text);
    return field ? long_value(field->offset) : NO_VALUE;
}

static const Class *array_class_argument(Thread *thread, const Value *arguments) {
    const Class *cls = mirror_class(arguments[1].object);
    return class_is_array(cls) ? cls : THROW(thread, InvalidClassException, "%s", class_name(cls));
}

static Value array_base_offset(Thread *thread, Value *arguments) {
    const Class *cls = array_class_argument(thread, arguments);
    return cls ? int_value((int32_t)cls->shape.base_bytes) : NO_VALUE;
}

static Value array_index_scale(Thread *thread, Value *arguments) {
    const Class *cls = array_class_argument(thread, arguments);
    return cls ? int_value(1 << cls->shape.element_shift) : NO_VALUE;
}

/* ---- Classes and threads ---- */

static Value should_be_initialized(Thread *thread, Value *arguments) {
    return int_value(!class_is_initialized(mirror_class(arguments[1].object)));
}

static Value ensure_initialized(Thread *thread, Value *arguments) {
    class_initialize(thread, mirror_class(arguments[1].object));
    return NO_VALUE;
}

static Value allocate_instance(Thread *thread, Value *arguments) {
    return object_value(arguments[1].object ? instantiate(thread, mirror_class(arguments[1].object))
                                            : THROW(thread, NullPointerException, NULL));
}

/* (String name, byte[] bytes, int start, int length, ClassLoader loader, ProtectionDomain domain) */
static Value define_class(Thread *thread, Value *arguments) {
    int32_t start = arguments[3].i, length = arguments[4].i;
    if (start < 0 || length < 0 || start > array_length(arguments[2].object) - length)
        return object_value(THROW(thread, ArrayIndexOutOfBoundsException, NULL));
    OWNED uint8_t *bytes =
        memcpy(native_allocate(MEMORY_RUNTIME, length), array_elements(arguments[2].object) + start, length);
    HELD Symbol *name = internal_name(arguments[1].object);
    ClassSource source = {.name = name,
                          .bytes = {bytes, length},
                          .loader = loader_of(arguments[5].object),
                          .origin = "__JVM_DefineClass__",
                          .protection_domain = &arguments[6].object};
    return object_value(mirror_or_null(class_define(thread, &source)));
}

static Value throw_exception(Thread *thread, Value *arguments) {
    thread->exception = arguments[1].object;
    return object_value(thread->exception ? NULL : THROW(thread, NullPointerException, NULL));
}

/* An absolute time is in milliseconds since 1970, and a relative one in nanoseconds; 0 of those means for ever. */
static Value park(Thread *thread, Value *arguments) {
    bool is_absolute = arguments[1].i;
    int64_t time = arguments[2].j;
    if (is_absolute)
        time = time > 0 ? time - (int64_t)(clock_calendar_ns() / NS_PER_MS) : -1;
    thread_park(thread,
                !is_absolute && !time ? NO_DEADLINE : deadline_after(time > 0 ? time : 0, is_absolute ? NS_PER_MS : 1));
    return NO_VALUE;
}

static Value unpark(Thread *thread, Value *arguments) {
    Thread *target = arguments[1].object ? thread_of_object(arguments[1].object) : NULL;
    if (target)
        thread_unpark(target);
    return NO_VALUE;
}

static Value load_average(Thread *thread, Value *arguments) {
    return int_value(getloadavg((double *)array_elements(arguments[1].object), arguments[2].i));
}

/* For debuggers: the address is that of a root. */
static Value get_uncompressed_object(Thread *thread, Value *arguments) { return object_value(*(Handle)arguments[1].j); }

/* clang-format off */
const BuiltinClass unsafe_builtins[] = {
    {"jdk/internal/misc/Unsafe", BUILTINS(
        {"allocateMemory0", NULL, allocate_memory},
        {"reallocateMemory0", NULL, reallocate_memory},
        {"freeMemory0", NULL, free_memory},
        {"objectFieldOffset0", NULL, field_offset},
        {"objectFieldOffset1", NULL, named_field_offset},
        {"staticFieldOffset0", NULL, field_offset},
        {"staticFieldBase0", NULL, static_field_base},
        {"arrayBaseOffset0", NULL, array_base_offset},
        {"arrayIndexScale0", NULL, array_index_scale},
        {"shouldBeInitialized0", NULL, should_be_initialized},
        {"ensureClassInitialized0", NULL, ensure_initialized},
        {"allocateInstance", NULL, allocate_instance},
        {"defineClass0", NULL, define_class},
        {"throwException", NULL, throw_exception},
        {"park", NULL, park},
        {"unpark", NULL, unpark},
        {"getLoadAverage0", NULL, load_average},
        {"writeback0", NULL, refuse_call},
        {"writebackPreSync0", NULL, refuse_call},
        {"writebackPostSync0", NULL, refuse_call},
        {"getUncompressedObject", NULL, get_uncompressed_object},
        {"registerNatives", NULL, do_nothing})},
    {0},
};
/* clang-format on */

/* perf_counters.c: jdk.internal.perf.Perf, whose counters only this process can read. */
#include "vm/jdk/builtin_classes.h"
#include "vm/jdk/entry.h"
#include "vm/observe/events.h"

/* (Perf, String name, int variability, int units, long value) */
static Value create_long_counter(Thread *thread, Value *arguments) {
    int64_t *counter = native_allocate(MEMORY_RUNTIME, sizeof *counter);
    *counter = arguments[4].j;
    return object_value(direct_buffer_new(thread, counter, sizeof *counter));
}

/* (Perf, String name, int variability, int units, byte[] value, int capacity) */
static Value create_bytes_counter(Thread *thread, Value *arguments) {
    size_t length = array_length(arguments[4].object), capacity = size_max(arguments[5].i, length);
    char *counter = memcpy(native_allocate(MEMORY_RUNTIME, capacity + 1), array_elements(arguments[4].object), length);
    return object_value(direct_buffer_new(thread, counter, (int32_t)capacity + 1));
}

static Value attach_to_counters(Thread *thread, Value *arguments) {
    return object_value(THROW(thread, IllegalArgumentException, "Midden has no shared performance counters"));
}

static Value read_counter_clock(Thread *thread, Value *arguments) { return long_value((int64_t)uptime_ns()); }
static Value counter_clock_frequency(Thread *thread, Value *arguments) { return long_value(NS_PER_SECOND); }

/* clang-format off */
const BuiltinClass perf_builtins[] = {
    {"jdk/internal/perf/Perf", BUILTINS(
        {"createLong", NULL, create_long_counter}, {"createByteArray", NULL, create_bytes_counter},
        {"attach", "(Ljava/lang/String;II)Ljava/nio/ByteBuffer;", attach_to_counters}, {"detach", NULL, do_nothing},
        {"highResCounter", NULL, read_counter_clock}, {"highResFrequency", NULL, counter_clock_frequency},
        {"registerNatives", NULL, do_nothing})},
    {0},
};
/* clang-format on */

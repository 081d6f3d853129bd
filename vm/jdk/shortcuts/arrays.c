/* arrays.c: shortcuts for arrays and buffers. */
#include "vm/jdk/shortcuts/mapped_memory.h"

static size_t element_bytes(const Object *array) {
    return (size_t)array_length(array) << object_shape(array)->element_shift;
}

SHORTCUT(arrays_equal) {
    Object *a = arguments[0].object, *b = arguments[1].object;
    if (!a || !b)
        return DECLINED;
    return answer_int(array_length(a) == array_length(b) &&
                      memcmp(array_elements(a), array_elements(b), element_bytes(a)) == 0);
}

/* (Object a, long offset, Object b, long offset, int count, int shift): an index, or the complement of how many
 * elements are left for the caller to compare. */
RAW_SHORTCUT(vectorized_mismatch, !arguments[0].object || !arguments[3].object) {
    size_t bytes = (size_t)arguments[6].i << arguments[7].i;
    size_t same = mismatch((uint8_t *)((uintptr_t)arguments[0].object + arguments[1].j),
                           (uint8_t *)((uintptr_t)arguments[3].object + arguments[4].j), bytes);
    return answer_int(same < bytes ? (int64_t)(same >> arguments[7].i) : ~0);
}

/* (T[] a, int from, T[] b, int from, int count) */
SHORTCUT(ranges_mismatch) {
    Object *a = arguments[0].object, *b = arguments[2].object;
    if (!spans(a, arguments[1].i, arguments[4].i) || !spans(b, arguments[3].i, arguments[4].i))
        return DECLINED;
    unsigned shift = object_shape(a)->element_shift;
    size_t bytes = (size_t)arguments[4].i << shift;
    size_t same = mismatch(bytes_of(arguments[0]) + ((size_t)arguments[1].i << shift),
                           bytes_of(arguments[2]) + ((size_t)arguments[3].i << shift), bytes);
    return answer_int(same < bytes ? (int64_t)(same >> shift) : -1);
}

/* For each size of element, (T[] array, T value) and (T[] array, int from, int to, T value). */
#define FILL_SHORTCUTS(bits)                                                                             \
    static Answer fill_##bits##_between(Object *array, int64_t from, int64_t to, Value value) {          \
        if (!spans(array, from, to - from))                                                              \
            return DECLINED;                                                                             \
        for (int##bits##_t *elements = (int##bits##_t *)array_elements(array); from < to; from++)        \
            elements[from] = (int##bits##_t)value.j;                                                     \
        return answer(NO_VALUE);                                                                         \
    }                                                                                                    \
    SHORTCUT(fill_##bits) {                                                                              \
        Object *array = arguments[0].object;                                                             \
        return fill_##bits##_between(array, 0, array ? array_length(array) : 0, arguments[1]);           \
    }                                                                                                    \
    SHORTCUT(fill_##bits##_range) {                                                                      \
        return fill_##bits##_between(arguments[0].object, arguments[1].i, arguments[2].i, arguments[3]); \
    }

FILL_SHORTCUTS(8)
FILL_SHORTCUTS(16)
FILL_SHORTCUTS(32)
FILL_SHORTCUTS(64)

#define HASH_SHORTCUT(name, Element)                                                     \
    SHORTCUT(name) {                                                                     \
        if (!arguments[0].object)                                                        \
            return DECLINED;                                                             \
        const Element *elements = (const Element *)array_elements(arguments[0].object);  \
        uint32_t hash = 1;                                                               \
        for (int32_t i = 0, length = array_length(arguments[0].object); i < length; i++) \
            hash = 31 * hash + (uint32_t)(int32_t)elements[i];                           \
        return answer_int(hash);                                                         \
    }

HASH_SHORTCUT(hash_bytes, int8_t)
HASH_SHORTCUT(hash_chars, uint16_t)
HASH_SHORTCUT(hash_ints, int32_t)

/* (Node[] table, int index) */
SHORTCUT(acquire_element) {
    if (!spans(arguments[0].object, arguments[1].i, 1))
        return DECLINED;
    Object *element = element_load(arguments[0].object, arguments[1].i);
    fence_after_volatile_load();
    return answer(object_value(element));
}

/* A buffer that belongs to a memory segment has a scope to check. */
RAW_SHORTCUT(direct_buffer_get, true) {
    Object *buffer = arguments[0].object;
    int32_t index = arguments[1].i;
    if (index < 0 || index >= FIELD(int32_t, buffer, Buffer, limit) || GET_OBJECT(buffer, Buffer, segment))
        return DECLINED;
    return answer_int(FIELD(const int8_t *, buffer, Buffer, address)[index]);
}

#define FILLS(letter, bits) \
    WITH("fill", "([" letter letter ")V", fill_##bits), WITH("fill", "([" letter "II" letter ")V", fill_##bits##_range)

/* clang-format off */
const BuiltinClass array_shortcuts[] = {
    {"java/util/Arrays", BUILTINS(
        WITH("equals", "([B[B)Z", arrays_equal),
        WITH("equals", "([C[C)Z", arrays_equal),
        WITH("equals", "([I[I)Z", arrays_equal),
        WITH("equals", "([J[J)Z", arrays_equal),
        WITH("hashCode", "([B)I", hash_bytes),
        WITH("hashCode", "([C)I", hash_chars),
        WITH("hashCode", "([I)I", hash_ints),
        FILLS("B", 8), FILLS("Z", 8), FILLS("C", 16), FILLS("S", 16),
        FILLS("I", 32), FILLS("F", 32), FILLS("J", 64), FILLS("D", 64))},
    {"jdk/internal/util/ArraysSupport", BUILTINS(
        WITH("vectorizedMismatch", NULL, vectorized_mismatch),
        WITH("mismatch", "([BI[BII)I", ranges_mismatch),
        WITH("mismatch", "([CI[CII)I", ranges_mismatch),
        WITH("mismatch", "([II[III)I", ranges_mismatch))},
    {"java/util/concurrent/ConcurrentHashMap", BUILTINS(SPARING_CALLS("tabAt", NULL, acquire_element))},
    {"java/nio/DirectByteBuffer", BUILTINS(SPARING_CALLS("get", "(I)B", direct_buffer_get))},
    {0},
};
/* clang-format on */
